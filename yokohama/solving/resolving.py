"""Solves a river afresh, with the ranges that a trained strategy would bring to it."""

import math
import time
from collections.abc import Sequence

import numpy as np

from yokohama.cards.card import Cards, mask_of
from yokohama.messages.mix import Mix
from yokohama.messages.mixing import move_behind
from yokohama.messages.moves import Bet, Fold, Move
from yokohama.messages.views import NextMove
from yokohama.solving.hands import possible
from yokohama.solving.solve import rewound, solved
from yokohama.solving.strategy import MoveTable, Strategy
from yokohama.solving.tree import Array, spot_of

_SIZES = [0.3, 0.75, 1.5], [0.75]
_TARGET = 0.01
# The share of each move that is put down to any hand. The opponent may not play as we would, and
# every hand of our own needs an answer.
_THEIR_DOUBT, _OUR_DOUBT = 0.1, 0.002


def resolved_mixes(strategy: Strategy, spot: NextMove, hands: Sequence[Cards]) -> list[Mix]:
    """What to play at a river spot with each of these pairs of cards."""
    deadline = time.monotonic() + spot.timeout / 2
    point = solved(spot, ranges_at(strategy, spot), _SIZES, _TARGET, deadline)
    return [point.mix(cards) for cards in hands]


def ranges_at(strategy: Strategy, spot: NextMove) -> list[Array]:
    """The weights of the first and the second player's hands as a spot's street began."""
    weights = [possible(mask_of(spot.board)).astype(float) for _ in range(2)]
    posts = sum(action.kind in ("ante", "blind", "return") for action in spot.history)
    state = rewound(spot, posts)
    for action in spot.history[posts:]:
        if action.street == spot.street:
            break
        move = move_behind(action.kind, action.total)
        chances = _chances_of(move, strategy.answer(spot_of(state)))
        doubt = _OUR_DOUBT if action.seat == spot.seat else _THEIR_DOUBT
        own = weights[action.seat == spot.button]
        own *= chances + doubt * (chances @ own / own.sum() or 1)
        state.apply(move)
    return weights


def _chances_of(made: Move, answer: MoveTable) -> Array:
    """For each hand, in proportion to the chance that it makes a move, or the bets most like it."""

    def likeness(move: Move) -> float:
        if isinstance(made, Bet) and isinstance(move, Bet):
            return 1 / (0.02 + abs(math.log(move.amount / made.amount))) ** 2
        return float(not isinstance(made, Bet) and not isinstance(move, Bet | Fold))

    return np.asarray(answer.chances @ [likeness(move) for move in answer.moves])

"""What a hand is worth on the turn or the river, by playing a strategy out to the end.

A strategy's stored values know only a hand's bucket. This knows the board, the cards and the
opponent's range too, which is what decides a large pot. It takes milliseconds, not microseconds.
"""

from functools import lru_cache

import numpy as np

from yokohama.cards.card import DECK, Cards, mask_of
from yokohama.messages.views import NextMove
from yokohama.solving.buckets import Buckets
from yokohama.solving.hands import PLACE_OF, possible
from yokohama.solving.strategy import Strategy, paid_by_seat
from yokohama.solving.strength import scores_on
from yokohama.solving.tree import FOLDS, OVER, RIVER, TURN, Array

_NEGLIGIBLE = 1e-4  # a line that is less likely is not followed


def played_out(strategy: Strategy, spot: NextMove, seat: int, cards: Cards, other: Array) -> float:
    """What `cards` net in `seat` from the whole hand, if both play on by the strategy.

    `other` has the weights of the opponent's 1,326 hands. If the board and `cards` rule them all
    out, the result is 0. Off the strategy's tree, the bets to come are scaled to the real pot.
    """
    tree, player, board = strategy.tree, int(seat == spot.button), spot.board
    # The last column is our own hand, with no weight.
    held = np.flatnonzero(other * possible(mask_of(board + cards)))
    columns = np.append(held, PLACE_OF[mask_of(cards)])
    rivers = [(*board, card) for card in DECK if card not in board + cards]
    sorted_on = [_on(strategy.buckets, each) for each in (rivers if len(board) == 4 else [board])]
    on_river, scores = (np.array([each[part][columns] for each in sorted_on]) for part in (0, 1))
    buckets = {TURN: strategy.buckets.on(board[:4], columns)[None], RIVER: on_river}
    weights, wins = (scores > 0) * np.append(other[held], 0), np.sign(scores[:, -1:] - scores)
    total, paid, most = weights.sum(), paid_by_seat(spot), min(spot.setup.purses)

    def walk(node: int, reach: Array, standing: int) -> float:
        if tree.actor[node] == OVER:
            ours, theirs = tree.paid[node, player], tree.paid[node, 1 - player]
            scale = min(ours, theirs) / standing
            chips = min(paid) if scale < 1 else min(most, max(paid) * scale)
            if tree.kind[node] == FOLDS:
                return float(chips * reach.sum() * np.sign(ours - theirs))
            return float(chips * (reach * wins).sum())
        own = buckets[tree.street[node]]
        chances = strategy.chances_at(node).take(
            own[:, -1:] if tree.actor[node] == player else own, 1
        )
        worth = 0.0
        for child, by_hand in zip(tree.children(node), chances):
            if by_hand.any() and (after := reach * by_hand).sum() > _NEGLIGIBLE * total:
                worth += walk(child, after, standing)
        return worth

    if not total:
        return 0.0
    nodes = strategy.locate(spot)
    return float(
        sum(w * walk(node, weights, tree.paid[node].max()) for node, w, _ in nodes) / total
    )


@lru_cache(maxsize=64)
def _on(buckets: Buckets, board: Cards) -> tuple[Array, Array]:
    """Cached, because one hand asks about the same rivers at each of its moves."""
    return buckets.on(board), scores_on(mask_of(board))

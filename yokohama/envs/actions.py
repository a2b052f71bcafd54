"""Discrete actions: fold, call, a raise by each fraction of the pot, the most, then discards."""

import math
from collections.abc import Iterable, Sequence
from numbers import Real
from operator import index
from random import Random
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from yokohama.errors import InputError
from yokohama.messages import Bet, Call, Discard, Fold, Move, NextDraw, NextMove
from yokohama.poker.table import BET, FOLD, RAISE, Setup
from yokohama.poker.variants import variant_of
from yokohama.text import describe

FRACTIONS = 0.5, 1.0
MAX_FRACTIONS = 100
_FOLD, _CALL = 0, 1

Spot = NextMove | NextDraw


def read_fractions(fractions: Iterable[float]) -> tuple[float, ...]:
    given = tuple(fractions) if isinstance(fractions, Iterable) else (None,)
    if len(given) > MAX_FRACTIONS or not all(
        isinstance(each, Real) and 0 <= float(each) < math.inf for each in given
    ):
        raise InputError(
            f"fractions must be up to {MAX_FRACTIONS} numbers from 0, such as (0.5, 1), "
            f"not {describe(fractions)}"
        )
    return tuple(map(float, given))


def action_count(setup: Setup, fractions: Sequence[float]) -> int:
    variant = variant_of(setup)
    return len(fractions) + 3 + (1 << variant.cards_each if variant.has_draw else 0)


def action_mask(spot: Spot, fractions: Sequence[float] = FRACTIONS) -> NDArray[np.int8]:
    """An array with 1 for each action that makes sense at `spot`, and 0 for the others.

    `fractions` must be the environment's. Of actions that make the same bet, only the first has 1.
    """
    mask = np.zeros(action_count(spot.setup, fractions), np.int8)
    if isinstance(spot, NextDraw):
        first, choices = len(fractions) + 3, range(1 << len(spot.cards))
        mask[first:] = [chosen.bit_count() <= spot.max_discards for chosen in choices]
        return mask
    mask[_FOLD], mask[_CALL] = spot.to_call > 0, 1
    if spot.can_raise:
        amounts = _amounts(spot, fractions)
        for at, amount in enumerate(amounts):
            mask[2 + at] = amounts.index(amount) == at
    return mask


def _amounts(spot: NextMove, fractions: Sequence[float]) -> list[int]:
    """What each raising action bets, at a spot where raising is open."""
    raises = [*map(spot.bet_pot, fractions), Bet(spot.max_bet)]
    return [each.amount for each in raises if isinstance(each, Bet)]


def idle_mask(count: int) -> NDArray[np.int8]:
    """The mask when there is nothing to decide. It allows a check, as a softmax needs an action."""
    mask = np.zeros(count, np.int8)
    mask[_CALL] = 1
    return mask


def read_action(action: SupportsIndex, count: int) -> int:
    try:
        number = index(action)
    except TypeError:
        number = -1
    if not 0 <= number < count:
        raise InputError(
            f"an action is a whole number from 0 to {count - 1}, not {describe(action)}"
        )
    return number


def move_of(action: SupportsIndex, spot: Spot, fractions: Sequence[float] = FRACTIONS) -> Move:
    """The legal move that an action stands for at `spot`, given the environment's `fractions`.

    A masked action is played as the nearest unmasked one. Raises InputError for what is no action.
    """
    most = len(fractions) + 2
    is_plain = type(action) is int and 0 <= action <= most  # in any variant, so quick to check
    number = index(action) if is_plain else read_action(action, action_count(spot.setup, fractions))
    if isinstance(spot, NextDraw):
        chosen = max(0, number - most - 1)
        cards = [card for at, card in enumerate(sorted(spot.cards)) if chosen >> at & 1]
        return Discard(tuple(cards[: spot.max_discards]))
    if number == _FOLD and spot.to_call:
        return Fold()
    if not _CALL < number <= most or not spot.can_raise:
        return Call()
    return Bet(spot.max_bet) if number == most else spot.bet_pot(fractions[number - 2])


def action_of(move: Move, spot: Spot, fractions: Sequence[float] = FRACTIONS) -> int:
    """The inverse of `move_of`: the action nearest to a move, of those that are not masked.

    Raises IllegalMove for a move that the spot does not allow, and InputError for what is no move.
    """
    if not isinstance(move, Move) or not isinstance(spot, NextMove | NextDraw):
        raise InputError(
            f"action_of takes one move and then its spot, not {describe(move)} and {describe(spot)}"
        )
    # Playing it checks it, and shows what it comes to: AllIn() may be a call or a raise.
    state = spot.sample(Random(0))
    state.apply(move)
    if isinstance(spot, NextDraw):
        discarded = [c for x in state.hand.exchanges if x.seat == spot.seat for c in x.discarded]
        chosen = sum(1 << at for at, card in enumerate(sorted(spot.cards)) if card in discarded)
        return len(fractions) + 3 + chosen
    played = state.hand.history[len(spot.history)]
    if played.kind in (BET, RAISE):
        gaps = [abs(amount - played.total) for amount in _amounts(spot, fractions)]
        return 2 + gaps.index(min(gaps))
    return _FOLD if played.kind == FOLD and spot.to_call else _CALL

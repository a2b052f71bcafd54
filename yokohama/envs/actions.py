"""Discrete actions: fold, call, a raise by each fraction of the pot, the most, then discards."""

import math
from collections.abc import Iterable, Sequence
from numbers import Real
from operator import index
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from yokohama.errors import InputError
from yokohama.messages import Bet, Call, Discard, Fold, Move, NextDraw, NextMove
from yokohama.poker.table import Setup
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
    """1 for each action that makes sense here. Of those that are the same bet, only the first."""
    mask = np.zeros(action_count(spot.setup, fractions), np.int8)
    if isinstance(spot, NextDraw):
        first, choices = len(fractions) + 3, range(1 << len(spot.cards))
        mask[first:] = [chosen.bit_count() <= spot.max_discards for chosen in choices]
        return mask
    mask[_FOLD], mask[_CALL] = spot.to_call > 0, 1
    if spot.can_raise:
        raises = [*map(spot.bet_pot, fractions), Bet(spot.max_bet)]
        amounts = [each.amount for each in raises if isinstance(each, Bet)]
        for at, amount in enumerate(amounts):
            mask[2 + at] = amounts.index(amount) == at
    return mask


def idle_mask(count: int) -> NDArray[np.int8]:
    """Only a check, where there is nothing to decide. A softmax over no actions is not a number."""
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
    """Always a legal move: a masked action is played as the nearest that is not."""
    number, most = read_action(action, action_count(spot.setup, fractions)), len(fractions) + 2
    if isinstance(spot, NextDraw):
        chosen = max(0, number - most - 1)
        cards = [card for at, card in enumerate(sorted(spot.cards)) if chosen >> at & 1]
        return Discard(tuple(cards[: spot.max_discards]))
    if number == _FOLD and spot.to_call:
        return Fold()
    if not _CALL < number <= most or not spot.can_raise:
        return Call()
    return Bet(spot.max_bet) if number == most else spot.bet_pot(fractions[number - 2])

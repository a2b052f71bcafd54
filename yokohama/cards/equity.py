"""A hold'em or Omaha hand's share of the pot at a showdown."""

import random
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from yokohama.cards.card import Cards, CardsLike, find_card
from yokohama.cards.deals import Hands
from yokohama.cards.omaha_hands import is_omaha, read_omaha
from yokohama.cards.question import (
    MAX_EXACT,
    Holding,
    Question,
    Undealable,
    read_holding,
    read_opponents,
)
from yokohama.cards.ranges import Range
from yokohama.cards.starting_hands import HANDS, hand_mask
from yokohama.errors import InputError

HandOrRange = Range | CardsLike | Mapping[Any, float]


def equity(
    cards: HandOrRange,
    board: CardsLike = (),
    against: int | HandOrRange | Sequence[HandOrRange] = 1,
    *,
    rng: random.Random | None = None,
    samples: int = 2000,
    exact: bool = False,
    dead: CardsLike = (),
) -> float:
    """The share of the pot, from 0 to 1, that a hand or range wins on average. Ties are shared.

    `cards` is a hand or a range, and `board` has 0, 3, 4 or 5 cards. Four cards make it Omaha,
    which has no ranges. `against` is a number of random hands, one opponent's hand or range, or a
    list with one for each opponent. Nobody is dealt the `dead` cards.

    The answer is exact if there are at most `samples` ways for the cards to fall, or if `exact`.
    Otherwise it is sampled from `rng`, which in a bot should be `self.rng`; without one, the same
    question always gets the same answer.

    Raises InputError for cards or ranges that cannot be read or dealt together, and for an `exact`
    question with too many cases.
    """
    is_holdem = type(cards) is tuple and len(cards) == 2  # as from a spot, so the usual case
    if not is_holdem and is_omaha(cards):
        question = Question(board, dead, rng, samples, exact)
        return question.omaha_outcome(read_omaha(cards, against)).equity
    seats = [read_own(cards), *read_opponents(against)]
    return Question(board, dead, rng, samples, exact).equity(seats)


class Equities(dict[Cards, float]):
    """Equity by hand. A key is two Cards, the higher first, but any spelling finds it."""

    def __getitem__(self, cards: CardsLike) -> float:
        return super().__getitem__(_key(cards))

    def __contains__(self, cards: Any) -> bool:
        return super().__contains__(_key(cards))

    def get(self, cards: CardsLike, default: Any = None, /) -> Any:
        return super().get(_key(cards), default)


def equities(
    range: HandOrRange,
    board: CardsLike = (),
    against: int | HandOrRange | Sequence[HandOrRange] = 1,
    *,
    rng: random.Random | None = None,
    samples: int = 2000,
    exact: bool = False,
    dead: CardsLike = (),
) -> Equities:
    """The `equity` of each hand in a range, as a dict, without those that cannot be dealt.

    The arguments and errors are those of `equity`, and `samples` is for each hand. Against one
    opponent, the answers are exact if there are at most that many ways to finish the board: by
    default, from the flop on.
    """
    own, opponents = read_own(range), read_opponents(against)
    question = Question(board, dead, rng or random.Random(0), samples, exact)
    masks = question.hands_left(own).listed()
    if not masks:
        return Equities()
    seats = [own, *opponents]
    if question.can_sweep(seats):
        rows = question.sweep(seats).items()
        found = Equities({HANDS[mask]: won / played for mask, (_, won, played) in rows if played})
    else:
        if (ways := question.ways(seats)) > MAX_EXACT and exact:
            raise InputError(f"{ways:,} cases are over the limit of {MAX_EXACT:,}: leave out exact")
        found = Equities()
        for mask in masks:
            with suppress(Undealable):
                found[HANDS[mask]] = question.equity([mask, *opponents])
    if not found:
        raise InputError("those hands and ranges need the same cards: widen or drop one")
    return found


def read_own(cards: HandOrRange) -> Holding:
    """As `read_holding`, but it refuses text that looks like a hand with its board."""
    holding = read_holding(cards)
    if isinstance(holding, Hands) and isinstance(cards, str):
        # A range may be written so, but one's own hand with the board in it is far likelier.
        words = re.split(r"[\s,]+", cards.strip(), maxsplit=4)[:4]
        if all(map(find_card, words)):
            raise InputError("a hand has two cards: give the board apart, or a range as AhKh, QsQd")
    return holding


def _key(cards: Any) -> Any:
    try:
        return HANDS[hand_mask(cards)]
    except InputError:
        return cards

"""How hands rank. A strength is a number, and the lower one wins."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from itertools import combinations
from typing import NamedTuple

# The C functions, because the wrapper around them takes fifteen times as long.
from phevaluator import _pheval

from yokohama.errors import InputError
from yokohama.poker.cards import CODES, Card, Cards, CardsLike, parse_cards

evaluate_five = _pheval.evaluate_5cards
evaluate_seven = _pheval.evaluate_7cards
_EVALUATORS = {5: evaluate_five, 6: _pheval.evaluate_6cards, 7: evaluate_seven}


class Category(IntEnum):
    """The kinds of hand, from worst to best."""

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


_WEAKEST = (7462, 6185, 3325, 2467, 1609, 1599, 322, 166, 10)  # strength, by category
_BY_GROUPS = {
    (4, 1): Category.FOUR_OF_A_KIND,
    (3, 2): Category.FULL_HOUSE,
    (3, 1): Category.THREE_OF_A_KIND,
    (2, 2): Category.TWO_PAIR,
    (2, 1): Category.PAIR,
    (1, 1): Category.HIGH_CARD,
}


class BestHand(NamedTuple):
    """The best five cards, the telling ones first. The greater of two is the winner, and two
    that tie have the same `score`."""

    score: int
    category: Category
    cards: Cards

    @property
    def name(self) -> str:
        royal = self.category is Category.STRAIGHT_FLUSH and self.cards[0].rank == 14
        return "royal flush" if royal else str(self.category)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BestHand) and self.score == other.score

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return self.score

    def __lt__(self, other: tuple[object, ...]) -> bool:
        return self[:1] < other[:1]

    def __le__(self, other: tuple[object, ...]) -> bool:
        return self[:1] <= other[:1]

    def __gt__(self, other: tuple[object, ...]) -> bool:
        return self[:1] > other[:1]

    def __ge__(self, other: tuple[object, ...]) -> bool:
        return self[:1] >= other[:1]


def strength(cards: Sequence[Card]) -> int:
    """The strength of the best five of five to seven distinct cards: 1 to 7462."""
    return _EVALUATORS[len(cards)](*map(CODES.__getitem__, cards))  # type: ignore[no-any-return]


def category_of(strength: int) -> Category:
    return Category(sum(strength <= weakest for weakest in _WEAKEST) - 1)


def by_groups(ranks: Sequence[int]) -> tuple[int, Category]:
    """The strength and category of up to five ranks, when straights and flushes do not count."""
    groups = sorted(((size, rank) for rank, size in Counter(ranks).items()), reverse=True)
    category = _BY_GROUPS[groups[0][0], groups[1][0] if len(groups) > 1 else 1]
    score = int(category)
    for _, rank in groups + [(0, 0)] * (5 - len(groups)):
        score = score * 15 + rank
    return -score, category


def suitless_strength(cards: Sequence[Card]) -> int:
    return by_groups([card.rank for card in cards])[0]


def best_hand(cards: CardsLike, board: CardsLike = (), *, suitless: bool = False) -> BestHand:
    """The best hand in one to seven cards; `suitless` ranks without straights and flushes.

    Raises InputError for a bad card, a repeated one or a wrong count.
    """
    held = parse_cards(parse_cards(cards) + parse_cards(board))
    if not 1 <= len(held) <= 7:
        raise InputError(f"a hand is made from 1 to 7 cards, not {len(held)}")
    five: Cards
    if not suitless and len(held) >= 5:
        best = strength(held)
        five = next(five for five in combinations(held, 5) if strength(five) == best)
        score, category = 7463 - best, category_of(best)
    else:
        five = min(combinations(held, min(5, len(held))), key=suitless_strength)
        best, category = by_groups([card.rank for card in five])
        score = -best
    ranks = [card.rank for card in five]
    ordered = sorted(five, key=lambda card: (ranks.count(card.rank), card), reverse=True)
    if category in (Category.STRAIGHT, Category.STRAIGHT_FLUSH) and {2, 14} <= set(ranks):
        ordered.append(ordered.pop(0))  # the ace plays low
    return BestHand(score, category, tuple(ordered))

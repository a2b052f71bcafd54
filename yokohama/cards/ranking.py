"""The best hand in some cards, named and in order."""

from enum import IntEnum
from itertools import combinations
from typing import NamedTuple

from yokohama.cards.card import DECK, MASKS, Card, Cards, CardsLike, mask_of, read_cards
from yokohama.cards.evaluator import category_of, score, suitless_category_of, suitless_score
from yokohama.errors import InputError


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


_CATEGORIES = tuple(Category)
_STRAIGHTS = Category.STRAIGHT, Category.STRAIGHT_FLUSH
_new_tuple = tuple.__new__  # a NamedTuple's own constructor takes longer than all the ranking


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


def best_hand(
    cards: CardsLike, board: CardsLike = (), *, suitless: bool = False, omaha: bool | None = None
) -> BestHand:
    """The best hand in one to seven cards; `suitless` ranks without straights and flushes.

    With `omaha` it has exactly two of four cards, and three of any board. That is the default for
    four cards with a board of three or more. Raises InputError for a bad card or a wrong count.
    """
    own, shown = read_cards(cards), read_cards(board)
    if omaha or (omaha is None and len(own) == 4 and len(shown) >= 3):
        return _best_in_omaha(own, shown, bool(suitless))
    best: BestHand = _best_hand(own + shown, bool(suitless))
    return best


def _best_in_omaha(own: Cards, board: Cards, suitless: bool) -> BestHand:
    mask_of(own + board)
    if len(own) != 4 or len(board) not in (0, 3, 4, 5):
        raise InputError("in Omaha a hand has 4 cards, and a board has 0, 3, 4 or 5")
    threes: list[Cards] = list(combinations(board, min(3, len(board))))
    choices = [two + three for two in combinations(own, 2) for three in threes]
    suitless = suitless or not board
    scores = [suitless_score(mask_of(x)) if suitless else score(mask_of(x)) for x in choices]
    return _best_hand(choices[scores.index(max(scores))], suitless)


def _best_hand(held: Cards, suitless: bool) -> BestHand:
    mask, count = mask_of(held), len(held)
    if not 1 <= count <= 7:
        raise InputError(f"a hand is made from 1 to 7 cards, not {count}")
    suitless = suitless or count < 5
    best = suitless_score(mask) if suitless else score(mask)
    category = _CATEGORIES[suitless_category_of(best) if suitless else category_of(best)]

    # Of cards that serve equally well, those given first are kept.
    at = count
    while count > 5:
        at -= 1
        card = MASKS[held[at]]
        rest = mask ^ card
        if (suitless_score(rest) if suitless else score(rest)) == best:
            mask, count = rest, count - 1
    five = _in_order(mask, category is _STRAIGHTS[0] or category is _STRAIGHTS[1])
    return _new_tuple(BestHand, (best, category, five))


def _in_order(mask: int, is_straight: bool) -> Cards:
    """The largest group first, then by rank. The ace of a five-high straight comes last."""
    cards: list[Card] = []
    a, b, c, d = mask & 0x1FFF, mask >> 13 & 0x1FFF, mask >> 26 & 0x1FFF, mask >> 39
    held = a | b | c | d
    twice = (a & b) | (c & d) | ((a | b) & (c | d))
    thrice = (a & b & (c | d)) | (c & d & (a | b))
    last = 1 << 12 if is_straight and held & 1 else 0
    _add_ranks(cards, mask, thrice)
    _add_ranks(cards, mask, twice ^ thrice)
    _add_ranks(cards, mask, (held ^ twice) & ~last)
    _add_ranks(cards, mask, held & last)
    return tuple(cards)


def _add_ranks(cards: list[Card], mask: int, ranks: int) -> None:
    rank = 12
    while ranks:
        if ranks >> rank:
            ranks ^= 1 << rank
            for suit in range(3, -1, -1):
                if mask >> (13 * suit + rank) & 1:
                    cards.append(DECK[4 * rank + suit])
        rank -= 1

"""The 52 cards."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Self, cast

from yokohama.errors import InputError
from yokohama.text import describe

RANKS = "23456789TJQKA"
SUITS = "cdhs"

_NAMES = [rank + suit for rank in RANKS for suit in SUITS]  # in phevaluator's order
# Filled below. Their keys are the Cards themselves, which are found faster than equal text is.
CODES: dict[str, int] = {}
_RANK_OF: dict[str, int] = {}
_SUIT_OF: dict[str, str] = {}
_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0f")


class Card(str):
    """A card: `Card("Ah")`. It equals its own text, and sorts by rank, then suit.

    `rank` is 2 to 14 (the ace); `suit` is one of "c", "d", "h" and "s".
    """

    __slots__ = ()

    def __new__(cls, text: str) -> Self:
        name = text.strip().translate(_SYMBOLS).replace("10", "T") if isinstance(text, str) else ""
        card = BY_NAME.get(name.capitalize())
        if card is None:
            raise InputError(
                f"{describe(text)} is not a card: write a rank (2-9, T, J, Q, K, A) "
                "and a suit (c, d, h, s), such as Ah"
            )
        return cast("Self", card)

    if TYPE_CHECKING:

        @property
        def rank(self) -> int: ...

        @property
        def suit(self) -> str: ...

    else:
        # Properties, so that a card has no state for a bot to change.
        rank = property(_RANK_OF.__getitem__)
        suit = property(_SUIT_OF.__getitem__)

    def __repr__(self) -> str:
        return str(self)

    def __lt__(self, other: str) -> bool:
        return CODES[self] < CODES[other]

    def __le__(self, other: str) -> bool:
        return CODES[self] <= CODES[other]

    def __gt__(self, other: str) -> bool:
        return CODES[self] > CODES[other]

    def __ge__(self, other: str) -> bool:
        return CODES[self] >= CODES[other]


Cards = tuple[Card, ...]
CardsLike = str | Iterable[str]

DECK: Cards = tuple(str.__new__(Card, name) for name in _NAMES)
BY_NAME: dict[str, Card] = dict(zip(_NAMES, DECK))
for _code, _card in enumerate(DECK):
    CODES[_card], _RANK_OF[_card], _SUIT_OF[_card] = _code, _code // 4 + 2, _card[1]


def parse_cards(cards: CardsLike) -> Cards:
    """Read "AhKd", "ah, 10d" or a list of cards. Raises InputError for a bad or repeated one."""
    if isinstance(cards, str):
        cards = re.findall(r"(?:10|[^\s,])[^\s,]?", cards.translate(_SYMBOLS))
    elif not isinstance(cards, Iterable):
        raise InputError(f'{describe(cards)} is not cards: write them like "Ah Kd"')
    parsed = tuple([card if type(card) is Card else Card(card) for card in cards])
    require_distinct(parsed)
    return parsed


def require_distinct(cards: Cards) -> None:
    if len(set(cards)) < len(cards):
        twice = next(card for card in cards if cards.count(card) > 1)
        raise InputError(f"duplicate card {twice}: a deck has one of each, so change one")

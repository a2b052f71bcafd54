"""The 52 cards, and the one way in which they are read.

Inside the package a set of cards is a mask: an integer with bit 13 * suit + rank for each card.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self, cast

from yokohama.errors import InputError
from yokohama.text import describe

RANKS = "23456789TJQKA"
SUITS = "cdhs"
SUIT_SYMBOLS = "♣♦♥♠♧♢♡♤"
EMOJI_MARK = "\ufe0f"  # phones put it after a suit's symbol

# Filled below. Their keys are the Cards themselves, which are found faster than equal text is.
CODES: dict[str, int] = {}  # the place in the order of cards: 4 * rank + suit
MASKS: dict[str, int] = {}
_RANK_OF: dict[str, int] = {}
_SUIT_OF: dict[str, str] = {}


class Card(str):
    """A card: `Card("Ah")`. It equals its own text, and sorts by rank, then suit.

    `rank` is 2 to 14 (the ace); `suit` is one of "c", "d", "h" and "s".
    """

    __slots__ = ()

    def __new__(cls, text: str) -> Self:
        card = find_card(text)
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

DECK: Cards = tuple([str.__new__(Card, rank + suit) for rank in RANKS for suit in SUITS])
BY_NAME: dict[str, Card] = {str(card): card for card in DECK}
_SPELLINGS: dict[str, Card] = {}


def _index(code: int) -> None:
    card, (rank, suit) = DECK[code], divmod(code, 4)
    CODES[card], MASKS[card] = code, 2 ** (13 * suit + rank)
    _RANK_OF[card], _SUIT_OF[card] = rank + 2, card[1]
    for rank_text in (card[0], card[0].lower(), str(rank + 2) if card[0] == "T" else card[0]):
        for suit_text in card[1] + card[1].upper() + SUIT_SYMBOLS[suit::4]:
            _SPELLINGS[rank_text + suit_text] = _SPELLINGS[suit_text + rank_text] = card


for _code in range(len(DECK)):
    _index(_code)


def find_card(text: object) -> Card | None:
    """The card that `text` names, rank or suit first, in either case or with a symbol."""
    if not isinstance(text, str):
        return None
    return _SPELLINGS.get(text) or _SPELLINGS.get(text.replace(EMOJI_MARK, "").strip())


def scan(text: str, cards: list[Card]) -> str:
    """Add the cards in `text` to `cards`. Returns the first thing that is no card, or ""."""
    text = text.replace(EMOJI_MARK, "")
    at = 0
    while at < len(text):
        letter = text[at]
        if letter == "," or letter.isspace():
            at += 1
            continue
        size = 3 if letter == "1" or (at + 1 < len(text) and text[at + 1] == "1") else 2
        card = _SPELLINGS.get(text[at : at + size])
        if card is None:
            return text[at : at + size].replace(",", " ").split()[0]
        cards.append(card)
        at += size
    return ""


def is_collection(value: object) -> bool:
    """NumPy's array of a single number passes for an Iterable, and is none."""
    return isinstance(value, Iterable) and getattr(value, "shape", None) != ()


def read_cards(cards: CardsLike) -> Cards:
    """As `parse_cards`, but a card may be repeated."""
    if type(cards) is tuple:
        for card in cards:
            if type(card) is not Card:
                break
        else:
            return cards
    if isinstance(cards, str):
        found: list[Card] = []
        if rest := scan(str.__str__(cards), found):
            Card(rest)  # raises, with the remedy
        return tuple(found)
    if type(cards) is not list and not is_collection(cards):
        raise InputError(f'{describe(cards)} is not cards: write them like "Ah Kd"')
    return tuple([find_card(card) or Card(card) for card in cards])


def parse_cards(cards: CardsLike) -> Cards:
    """Read "AhKd", "ah, 10d" or a list of cards. Raises InputError for a bad or repeated one."""
    parsed = read_cards(cards)
    mask_of(parsed)
    return parsed


def mask_of(cards: Cards) -> int:
    """Raises InputError for a repeated card."""
    mask = 0
    for card in cards:
        bit = MASKS[card]
        if mask & bit:
            raise InputError(f"duplicate card {card}: a deck has one of each, so change one")
        mask |= bit
    return mask


def cards_in(mask: int) -> Cards:
    return tuple([card for card in DECK if mask & MASKS[card]])

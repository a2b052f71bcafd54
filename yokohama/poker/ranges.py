"""Sets of starting hands, in the usual shorthand."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, product

from yokohama.errors import InputError
from yokohama.poker.cards import CODES, DECK, RANKS, SUITS, Cards, CardsLike, parse_cards
from yokohama.text import describe

Combo = tuple[int, int]  # two card codes, the lower first
ALL_COMBOS: tuple[Combo, ...] = tuple(combinations(range(52), 2))
MAX_TEXT = 20_000

_KIND = f"([{RANKS}])([{RANKS}])([SO]?)"
_SHORTHAND = re.compile(rf"{_KIND}(?:(\+)|-{_KIND})?")
_EXACT = re.compile(f"([{RANKS}][CDHS]){{2}}")


class Range:
    """Starting hands: `Range("QQ+, AKs, A2s-A5s, KQo, 7h6h")`, or `Range("any")`.

    `cards in range` tests a hand. Raises InputError for text that is no range.
    """

    __slots__ = ("_members", "combos", "text")

    def __init__(self, text: str) -> None:
        if not isinstance(text, str) or len(text) > MAX_TEXT:
            raise InputError(f"a range is text of at most {MAX_TEXT:,} characters")
        self.text = text
        self.combos = _parse(text)
        self._members = frozenset(self.combos)

    def __contains__(self, cards: CardsLike) -> bool:
        return tuple(sorted(CODES[card] for card in parse_cards(cards))) in self._members

    def __iter__(self) -> Iterator[Cards]:
        return ((DECK[high], DECK[low]) for low, high in self.combos)

    def __len__(self) -> int:
        return len(self.combos)

    def __repr__(self) -> str:
        return f"Range({self.text!r})"


@lru_cache(maxsize=256)
def _parse(text: str) -> tuple[Combo, ...]:
    joined = re.sub(r"\b(\w[CDHS])(?:, ?| )(\w[CDHS])\b", r"\1\2", text.upper().replace("10", "T"))
    terms = joined.replace(",", " ").split() or [""]
    return tuple(sorted({combo for term in set(terms) for combo in _combos(term, text)}))


def _combos(term: str, text: str) -> Iterator[Combo]:
    if term in ("ANY", "RANDOM"):
        yield from ALL_COMBOS
    elif _EXACT.fullmatch(term):
        low, high = sorted(CODES[card] for card in parse_cards(term))
        yield low, high
    elif (found := _SHORTHAND.fullmatch(term)) and (kinds := _kinds(*found.groups())):
        for (high, low), a, b in product(kinds, range(len(SUITS)), range(len(SUITS))):
            if 4 * low + a < 4 * high + b and found[3] != ("O" if a == b else "S"):
                yield 4 * low + a, 4 * high + b
    else:
        raise InputError(
            f"{describe(term)} in {describe(text)} is not a range: "
            "write terms such as QQ+, 22-66, AKs, ATo+, A2s-A5s or AhKh"
        )


def _kinds(a: str, b: str, suits: str, plus: str, c: str, d: str, to: str) -> list[tuple[int, int]]:
    """The (high, low) ranks that a term covers; none if it makes no sense."""
    low, high = sorted(map(RANKS.index, (a, b)))
    if (low == high and suits) or (c and to != suits):
        return []
    end_low, end_high = sorted(map(RANKS.index, (c, d))) if c else (low, high)
    if plus:
        end_low, end_high = (12, 12) if low == high else (high - 1, high)
    lows = range(min(low, end_low), max(low, end_low) + 1)
    if high - low == end_high - end_low:
        return [(rank + high - low, rank) for rank in lows]
    return [(high, rank) for rank in lows] if high == end_high and high not in lows else []

"""Sets of starting hands, each with a weight."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import chain, islice
from numbers import Real
from typing import Any, SupportsFloat

from yokohama.cards.card import Cards, CardsLike, find_card, mask_of, parse_cards
from yokohama.cards.deals import Hands
from yokohama.cards.range_text import read_range, write_range
from yokohama.cards.starting_hands import HANDS, hand_mask
from yokohama.errors import InputError
from yokohama.text import describe


class Range:
    """Starting hands, with weights from 0 to 1. It cannot be changed.

    Make one from text, `Range("QQ+, AKs:0.5, 7h6h")`, from a mapping of hands or terms to
    weights, `Range({"AhKh": 0.5})`, or from a list of them. Raises InputError for what is none.
    """

    def __init__(
        self, text: "str | Range | Mapping[Any, SupportsFloat] | Iterable[CardsLike]" = ""
    ) -> None:
        self._weights: dict[int, float]  # by mask, in the order of HANDS, and none of them 0
        if isinstance(text, Range):
            self._weights = text._weights
        elif isinstance(text, str):
            self._weights = _read(text)
        elif hasattr(text, "items"):  # not only a Mapping: a pandas Series has items too
            self._weights = _in_order(dict(_weighted(text.items())))
        elif isinstance(text, Iterable) and getattr(text, "shape", None) != ():  # NumPy scalars
            rest = iter(text)
            first: list[Any] = list(islice(rest, 1))
            if first and find_card(first[0]):
                first = [first + list(islice(rest, 52))]  # the cards of one hand
            self._weights = _in_order(dict(_weighted((each, 1) for each in chain(first, rest))))
        else:
            raise InputError(f'{describe(text)} is not a range: write text such as "QQ+, AKs"')

    def weight(self, cards: CardsLike) -> float:
        """The weight of a hand, or 0 if it is not held. Raises InputError for what is no hand."""
        return self._weights.get(hand_mask(cards), 0.0)

    def __contains__(self, cards: CardsLike) -> bool:
        return mask_of(parse_cards(cards)) in self._weights

    def __iter__(self) -> Iterator[Cards]:
        return map(HANDS.__getitem__, self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __or__(self, other: "Range | str") -> "Range":
        """Each hand at the greater of its two weights."""
        return self._combine(other, max)

    def __and__(self, other: "Range | str") -> "Range":
        """Each hand at the lesser of its two weights."""
        return self._combine(other, min)

    def __sub__(self, other: "Range | str") -> "Range":
        """What is left of each hand's weight."""
        # Rounded, or taking 0.7 and then 0.3 from a hand would leave a trace of it.
        return self._combine(other, lambda ours, its: round(ours - its, 15) if its else ours)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and self._weights == other._weights

    def __hash__(self) -> int:
        return hash(tuple(self._weights.items()))

    def __str__(self) -> str:
        return write_range(self._weights)

    def __repr__(self) -> str:
        return f"Range({str(self)!r})"

    def _repr_html_(self) -> str:
        from yokohama.cards.range_grid import range_grid  # only a notebook needs it

        return range_grid(self._weights)

    def __reduce__(self) -> tuple[Any, ...]:
        return Range, (str(self),)

    @cached_property
    def _hands(self) -> Hands:
        return Hands().fill(self._weights)

    def _combine(self, other: "Range | str", weigh: Callable[[float, float], float]) -> "Range":
        ours, theirs = self._weights, Range(other)._weights
        result = Range()
        result._weights = _in_order(
            {mask: weigh(ours.get(mask, 0.0), theirs.get(mask, 0.0)) for mask in ours | theirs}
        )
        return result


def hands_in(hands: Any) -> Hands:
    """Anything that Range takes, in the form that is dealt from."""
    if isinstance(hands, str):
        return _hands_in_text(hands)
    return (hands if isinstance(hands, Range) else Range(hands))._hands


@lru_cache(maxsize=256)
def _hands_in_text(text: str) -> Hands:
    return Range(text)._hands


@lru_cache(maxsize=256)
def _read(text: str) -> dict[int, float]:
    return _in_order(read_range(text))


def _in_order(weights: dict[int, float]) -> dict[int, float]:
    return {mask: weights[mask] for mask in filter(weights.get, HANDS) if weights[mask] > 0}


def _weighted(items: Iterable[tuple[Any, Any]]) -> Iterator[tuple[int, float]]:
    for hands, weight in items:
        if not isinstance(weight, Real) or not 0 <= weight <= 1:  # type: ignore[operator]
            raise InputError(
                f"the weight of {describe(hands)} must be a number from 0 to 1, "
                f"not {describe(weight)}"
            )
        if isinstance(hands, Range):
            found = hands._weights
        else:
            found = read_range(hands) if isinstance(hands, str) else {hand_mask(hands): 1.0}
        yield from ((mask, own * float(weight)) for mask, own in found.items())

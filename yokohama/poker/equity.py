"""A hold'em hand's share of the pot at a showdown."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice

from yokohama.errors import InputError
from yokohama.poker.cards import CODES, CardsLike, parse_cards
from yokohama.poker.ranges import ALL_COMBOS, Combo, Range
from yokohama.poker.ranking import evaluate_seven
from yokohama.poker.table import MAX_SEATS
from yokohama.text import describe

Opponent = Range | CardsLike
Layout = Sequence[int]  # the board's missing cards, then two for each opponent
MAX_EXACT = 50_000_000
MAX_CLASHES = 100  # for each sample, on average, before ranges count as too alike


def equity(
    cards: CardsLike,
    board: CardsLike = (),
    against: int | Opponent | list[Opponent] = 1,
    *,
    rng: random.Random | None = None,
    samples: int = 2000,
    exact: bool = False,
) -> float:
    """The share of the pot, from 0 to 1, that `cards` win on average. Ties are shared.

    `against` is a number of random hands, one opponent's hand or range, or a list with one for
    each opponent. The answer is exact if there are at most `samples` ways for the cards to fall,
    or if `exact`. Otherwise it is sampled from `rng`, which in a bot should be `self.rng`;
    without one, the same question always gets the same answer.
    """
    own, shown = parse_cards(cards), parse_cards(board)
    if len(own) != 2 or len(shown) not in (0, 3, 4, 5):
        raise InputError("equity takes two cards, and a board of 0, 3, 4 or 5")
    if type(samples) is not int or samples < 1:
        raise InputError(f"samples must be a whole number from 1, not {describe(samples)}")
    known = [CODES[card] for card in parse_cards(own + shown)]
    ranges, unknown = _opponents(against, set(known))
    rest = [code for code in range(52) if code not in known]
    missing = 5 - len(shown)
    ways = math.prod(map(len, ranges)) * math.comb(len(rest) - 2 * len(ranges), missing)
    ways *= math.comb(len(rest) - 2 * len(ranges) - missing, 2) ** unknown
    layouts: Iterable[Layout]
    if exact and ways > MAX_EXACT:
        raise InputError(f"{ways:,} cases are over the limit of {MAX_EXACT:,}: leave out exact")
    if exact or ways <= samples:
        layouts = _every(rest, missing, [*ranges, *[ALL_COMBOS] * unknown], ())
    else:
        layouts = islice(_sample(rng or random.Random(0), rest, missing, ranges, unknown), samples)
    return _share(known, layouts, len(ranges) + unknown)


def _opponents(against: object, known: set[int]) -> tuple[list[Sequence[Combo]], int]:
    """The hands that each opponent with a range may hold, and how many others may hold any."""
    if isinstance(against, list | tuple) and not _is_one_hand(against):
        listed, count = against, len(against)
    else:
        listed, count = ([], against) if isinstance(against, int) else ([against], 1)
    if not 1 <= count < MAX_SEATS:
        raise InputError(f"equity takes 1 to {MAX_SEATS - 1} opponents, not {describe(count)}")
    ranges: list[Sequence[Combo]] = []
    for each in listed:
        if not isinstance(each, Range):
            each = Range(each if isinstance(each, str) else "".join(parse_cards(each)))
        if len(each) < len(ALL_COMBOS):
            ranges.append([combo for combo in each.combos if known.isdisjoint(combo)])
            if not ranges[-1]:
                raise InputError(f"every hand in {describe(each.text)} needs a card that is out")
    return ranges, count - len(ranges)


def _is_one_hand(items: Sequence[object]) -> bool:
    return len(items) == 2 and all(isinstance(item, str) and item in CODES for item in items)


def _share(known: list[int], layouts: Iterable[Layout], opponents: int) -> float:
    first, second, *board = known
    shown = tuple(board)
    won, count = 0.0, 0
    seats = range(5, 5 + 2 * opponents, 2)
    for layout in layouts:
        count += 1
        cards = shown + tuple(layout)
        a, b, c, d, e = cards[:5]
        ours, sharing = evaluate_seven(a, b, c, d, e, first, second), 1
        for seat in seats:
            theirs = evaluate_seven(a, b, c, d, e, cards[seat], cards[seat + 1])
            if theirs < ours:
                break
            sharing += theirs == ours
        else:
            won += 1 / sharing
    if not count:
        raise InputError("the opponents' hands need the same cards: widen a range")
    return won / count


def _every(
    rest: list[int], missing: int, ranges: list[Sequence[Combo]], held: tuple[int, ...]
) -> Iterator[Layout]:
    if not ranges:
        yield from (runout + held for runout in combinations(rest, missing))
        return
    free = set(rest)
    for combo in ranges[0]:
        if free.issuperset(combo):
            left = [code for code in rest if code not in combo]
            yield from _every(left, missing, ranges[1:], held + combo)


def _sample(
    rng: random.Random, rest: list[int], missing: int, ranges: list[Sequence[Combo]], unknown: int
) -> Iterator[Layout]:
    needed = missing + 2 * unknown
    if not ranges:
        for cards in _shuffles(rng, rest):
            # One shuffle serves several deals. Each on its own is uniform, so the mean is unbiased.
            yield from zip(*[iter(cards)] * needed)
    allowance, shuffles = 100 * MAX_CLASHES, _shuffles(rng, rest)
    while True:
        # All hands are drawn again after a clash, or later opponents' would be weighted wrongly.
        held = bytes([code for combos in ranges for code in rng.choice(combos)])
        if len(set(held)) < len(held):
            allowance -= 1
            if not allowance:
                raise InputError("those ranges need the same cards too often: widen or drop one")
        elif len(cards := next(shuffles).translate(None, held)) >= needed:
            allowance += MAX_CLASHES
            yield cards[:needed] + held


def _shuffles(rng: random.Random, rest: list[int]) -> Iterator[bytes]:
    """The first 35 or so cards of shuffles, far faster than `rng.shuffle` gives them.

    Cards drawn with replacement, less the repeats, come in a uniformly random order.
    """
    usable = 256 // len(rest) * len(rest)
    table, surplus = bytes(rest * 8)[:256], bytes(range(usable, 256))
    while True:
        yield bytes(dict.fromkeys(rng.randbytes(64).translate(table, surplus)))

"""One question about equity: reads and checks it, then has the kernel answer it."""

import random
from collections.abc import Iterable, Sequence
from math import comb
from typing import Any, NamedTuple

from yokohama.cards.card import Card, CardsLike, cards_in, find_card, mask_of, read_cards, scan
from yokohama.cards.deals import MAX_HANDS, Deals, Hands
from yokohama.cards.omaha import OmahaDeals
from yokohama.cards.ranges import Range, hands_in
from yokohama.cards.starting_hands import hand_mask
from yokohama.cards.sweep import RangeShowdown
from yokohama.errors import InputError
from yokohama.text import describe

MAX_EXACT = 50_000_000
_MAX_SEARCH = 20_000  # steps, to tell ranges that never fit together from those that rarely do
_SEED = 0x9E3779B97F4A7C15  # without an rng

# What a seat holds: the mask of two known cards, a range, or None for any two cards.
Holding = int | Hands | None


class Undealable(InputError):
    """There is no way at all to deal these hands together."""


class Outcome(NamedTuple):
    """One seat's showdowns, as shares of all deals."""

    wins: float
    ties: float
    equity: float
    variance: float  # of its share of one pot
    is_exact: bool


def _is_collection(hands: Any) -> bool:
    """Whether it has items to read one by one, as text, a Range and a mapping do not."""
    if isinstance(hands, (str, Range)) or hasattr(hands, "items"):
        return False
    return isinstance(hands, Iterable)


def read_holding(hands: Any) -> Holding:
    """Two cards, or anything that Range takes."""
    if isinstance(hands, str):
        cards: list[Card] = []
        if not scan(str.__str__(hands), cards) and len(cards) == 2:
            return mask_of(tuple(cards))
    elif type(hands) is tuple and hands and type(hands[0]) is Card:
        return hand_mask(hands)
    elif _is_collection(hands):
        hands = list(hands)
        if hands and find_card(hands[0]):
            return hand_mask(hands)
    found = hands_in(hands)
    return None if found.is_any else found.listed()[0] if found.count == 1 else found


def read_opponents(against: Any) -> list[Holding]:
    if isinstance(against, int):
        count, listed = against, None
    elif isinstance(against, list | tuple) and not (against and find_card(against[0])):
        count, listed = len(against), against
    elif _is_collection(against):
        cards = list(against)
        if not (cards and find_card(cards[0])):
            raise InputError(
                f"against={describe(against)} may be several opponents or one range: "
                "give a list for several, or a Range for one"
            )
        count, listed = 1, [cards]
    else:
        count, listed = 1, [against]
    if not 1 <= count < MAX_HANDS:
        raise InputError(f"equity takes 1 to {MAX_HANDS - 1} opponents, not {describe(count)}")
    return [None] * count if listed is None else [read_holding(each) for each in listed]


class Question:
    """The board, the dead cards and the effort to spend, for any seats that are asked about."""

    def __init__(
        self,
        board: CardsLike,
        dead: CardsLike,
        rng: random.Random | None,
        samples: int,
        exact: bool,
    ) -> None:
        shown, gone = read_cards(board), read_cards(dead)
        if len(shown) not in (0, 3, 4, 5):
            raise InputError(f"a board has 0, 3, 4 or 5 cards, not {len(shown)}")
        if type(samples) is not int or samples < 1:
            raise InputError(f"samples must be a whole number from 1, not {describe(samples)}")
        if rng is not None and not hasattr(rng, "getrandbits"):
            raise InputError(f"rng must be a random.Random, such as self.rng, not {describe(rng)}")
        self.board, self.out = mask_of(shown), mask_of(shown + gone)
        self.missing, self.left = 5 - len(shown), 52 - len(shown) - len(gone)
        self.rng, self.samples, self.exact = rng, min(samples, 2**50), bool(exact)

    def ways(self, seats: Sequence[Holding]) -> int:
        """At least the number of ways in which the cards can fall."""
        _, _, ranges, unknown = self._sort(seats)
        return self._ways(len(seats), ranges, unknown)

    def outcome(self, seats: Sequence[Holding], seat: int = 0) -> Outcome:
        """With the same seed, each `seat` is judged on the same deals."""
        return _outcome(*self.tally(seats, seat))

    def omaha_outcome(self, hands: list[int], seat: int = 0) -> Outcome:
        """`hands` are masks of four cards, or 0 for a random hand."""
        if self.left < 4 * len(hands) + self.missing:
            raise InputError("too few cards are left to deal: name fewer dead cards or opponents")
        out = self._sort(hands)[0]
        free = self.left - 4 * (len(hands) - hands.count(0))
        ways = comb(free, self.missing) * comb(free - self.missing, 4) ** hands.count(0)
        self._check_exact(ways)
        deals = OmahaDeals(hands, self.board, self.missing, out, seat)
        is_exact = self.exact or ways <= self.samples
        if is_exact:
            deals.enumerate()
        else:
            deals.sample(self.samples, self._seed())
        return _outcome(deals.tally(), is_exact)

    def equity(self, seats: Sequence[Holding]) -> float:
        """The first seat's."""
        if self.exact and self.can_sweep(seats) and not isinstance(seats[0], int):
            rows = self.sweep(seats).values()
            won = sum([weight * won for weight, won, _ in rows])
            played = sum([weight * played for weight, _, played in rows])
            if not played:
                raise _clash()
            return won / played
        tally = self.tally(seats, 0)[0]
        return _pots(tally) / sum(tally)

    def can_sweep(self, seats: Sequence[Holding]) -> bool:
        if len(seats) != 2 or not self.board:
            return False
        return self.exact or comb(self.left, self.missing) <= self.samples

    def sweep(self, seats: Sequence[Holding]) -> dict[int, tuple[float, float, float]]:
        """What `RangeShowdown.run` gives, by the mask of each hand of the first seat."""
        self._sort(seats)
        ours, theirs = [self.hands_left(holding) for holding in seats]
        rows = RangeShowdown(ours, theirs).run(self.board, self.missing, self.out)
        return dict(zip(ours.listed(), rows))

    def hands_left(self, holding: Holding) -> Hands:
        """Those that need neither a card of the board nor a dead one."""
        if isinstance(holding, int):
            holding = Hands().fill({holding: 1.0})
        return (holding or hands_in("any")).without(self.out)

    def tally(self, seats: Sequence[Holding], seat: int) -> tuple[list[float], bool]:
        out, known, ranges, unknown = self._sort(seats)
        ways = self._ways(len(seats), ranges, unknown)
        self._check_exact(ways)
        watched = _place_in_deals(seats, seat)
        is_exact = self.exact or ways <= self.samples
        if is_exact:
            if unknown:
                ranges += [hands_in("any").without(out)] * unknown
            deals = Deals(self.board, self.missing, out, known, ranges, 0, watched)
            deals.enumerate()
        else:
            deals = Deals(self.board, self.missing, out, known, ranges, unknown, watched)
            if not deals.sample(self.samples, self._seed()):
                if _never_fit(ranges):
                    raise _clash()
                raise InputError("those ranges need the same cards too often: widen or drop one")
        tally = deals.tally()
        if not any(tally):
            raise _clash()
        return tally, is_exact

    def _check_exact(self, ways: int) -> None:
        if self.exact and ways > MAX_EXACT:
            raise InputError(f"{ways:,} cases are over the limit of {MAX_EXACT:,}: leave out exact")

    def _seed(self) -> int:
        return _SEED if self.rng is None else self.rng.getrandbits(64)

    def _sort(self, seats: Sequence[Holding]) -> tuple[int, list[int], list[Hands], int]:
        """The cards that are out, the known hands, the ranges, and how many seats hold any."""
        if len(seats) > MAX_HANDS:
            raise InputError(f"equity takes up to {MAX_HANDS} hands, not {len(seats)}")
        if self.left < 2 * len(seats) + self.missing:
            raise InputError("too few cards are left to deal: name fewer dead cards or opponents")
        out, known, ranges = self.out, [], []
        for holding in seats:
            if isinstance(holding, int):
                if out & holding:
                    twice = cards_in(out & holding)[0]
                    raise Undealable(
                        f"duplicate card {twice}: a deck has one of each, so change one"
                    )
                out |= holding
                known.append(holding)
        for number, holding in enumerate(seats, 1):
            if isinstance(holding, Hands):
                ranges.append(holding.without(out))
                if not ranges[-1].count:
                    cause = "needs a card that is out" if holding.count else "is empty"
                    raise Undealable(f"the range of hand {number} {cause}: widen it")
        return out, known, ranges, len(seats) - len(known) - len(ranges)

    def _ways(self, seats: int, ranges: list[Hands], unknown: int) -> int:
        free = self.left - 2 * (seats - unknown)
        ways: int = comb(free, self.missing) * comb(free - self.missing, 2) ** unknown
        for hands in ranges:
            ways *= hands.count
        return ways


def _outcome(tally: list[float], is_exact: bool) -> Outcome:
    total = sum(tally)
    equity = _pots(tally) / total
    square = sum([tally[n] / (n * n) for n in range(1, len(tally))]) / total
    variance = max(0.0, square - equity * equity)
    return Outcome(tally[1] / total, sum(tally[2:]) / total, equity, variance, is_exact)


def _pots(tally: list[float]) -> float:
    pots = 0.0
    for sharing in range(1, len(tally)):
        pots += tally[sharing] / sharing
    return pots


def _place_in_deals(seats: Sequence[Holding], seat: int) -> int:
    """Deals numbers the known hands first, then the ranges, then the random hands."""
    kinds = [0 if isinstance(each, int) else 2 if each is None else 1 for each in seats]
    return sorted(kinds).index(kinds[seat]) + kinds[:seat].count(kinds[seat])


def _never_fit(ranges: list[Hands]) -> bool:
    """Whether a short search proves that the ranges cannot be dealt together."""
    reachable = {0}
    for masks in sorted([hands.listed() for hands in ranges], key=len):
        if len(reachable) * len(masks) > _MAX_SEARCH:
            return False
        reachable = {used | mask for used in reachable for mask in masks if not used & mask}
    return not reachable


def _clash() -> Undealable:
    return Undealable("those hands and ranges need the same cards: widen or drop one")

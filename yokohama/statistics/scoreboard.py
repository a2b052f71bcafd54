"""Win rates and the gaps between them, in bb/100, from the heats of one or more tables."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NotRequired, TypedDict

from yokohama.settings import MatchSettings
from yokohama.statistics.lives import (
    MIN_HEATS,
    count_heats,
    spread_over_heats,
    times_needed,
    with_heats,
)
from yokohama.statistics.luck import RAW, AllInLuck, match_estimate
from yokohama.statistics.moments import (
    Estimate,
    Interval,
    Moments,
    Part,
    Spread,
    Unbounded,
    combined,
    estimate_sum,
    unseen_margin,
)
from yokohama.statistics.quantiles import always_valid_tail, t_quantile
from yokohama.statistics.sums import Sums

ALPHA = 0.05
AMPLE_FREEDOM = 9  # from ten heats: fewer estimate the spread between heats badly
Signs = Mapping[str, int]  # a bot as {name: 1}, or a gap as {name: 1, other: -1}


class Summary(TypedDict):
    """What a heat's bots won, in chips."""

    deals: int
    estimates: dict[str, Sums]  # of each deal, by the estimate's name
    squares: list[float]  # of each bot's raw winnings in each hand
    games_won: NotRequired[dict[str, list[float]]]  # by bot, for each life: 1, 0, or 0.5 if level


class Scoreboard:
    """A bot's rate is the mean over its tables, which have independent deals.

    At a table where somebody remembers, only heats are independent. Where state has passed between
    lives nothing is, and a figure that includes that table has an infinite margin.
    """

    def __init__(
        self,
        tables: Sequence[Sequence[str]],
        rotations: int,
        seats: int,
        settings: MatchSettings,
        opponents: Sequence[Sequence[str]] | None = None,
    ) -> None:
        """`tables` name the scored bots, which play each other or each table's `opponents`."""
        self.method = method = settings.method
        self.remembering: Collection[str] = ()
        self.carrying: Collection[str] = ()  # state from one life to another
        self.games_won: defaultdict[str, list[float]] = defaultdict(list)
        self.best = match_estimate(settings.rules)
        if not method.removes_card_luck and self.best != RAW:
            self.best = AllInLuck.name
        purse = 100.0 * settings.most_lost  # in bb/100, if it were lost in every hand
        self.rare_pot = purse if method.allows_for_rare_pots else 0.0
        self._least, self._most = -purse, purse * (seats - 1)
        self.is_watched = settings.until_decided or settings.extended
        self._tables = tables
        self._rotations = rotations
        self._share_pots = opponents is None
        self._company = opponents or tables
        self._typical: dict[tuple[str, str], Spread | None] = {}  # by estimate and bot
        self._per_100 = 100 / (rotations * settings.stakes.unit)  # from chips a deal
        self._moments: dict[str, list[Moments]] = defaultdict(lambda: list(map(Moments, tables)))
        self._squares = [dict.fromkeys(table, 0.0) for table in tables]
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, table in enumerate(tables):
            for name in table:
                self._places[name].append(place)

    def add(self, table: int, summary: Summary) -> None:
        self._typical.clear()
        for estimate, sums in summary["estimates"].items():
            self._moments[estimate][table].add(summary["deals"], sums)
        for name, squares in zip(self._tables[table], summary["squares"]):
            self._squares[table][name] += squares
        for name, won in summary.get("games_won", {}).items():
            self.games_won[name] += won

    def hands(self, name: str) -> int:
        if name in self._places:
            return self._rotations * sum(self._raw[at].deals for at in self._places[name])
        return self._rotations * sum(  # an opponent plays each of the bots that are scored
            table.deals * len(scored)
            for table, scored, company in zip(self._raw, self._tables, self._company)
            if name in company
        )

    def least_deals(self) -> int:
        return min(table.deals for table in self._raw)

    def can_stop(self) -> bool:
        """Whether a run may stop here if it is decided. A few heats can agree by chance."""
        if self.method.counts_lives and not self.remembering:
            return True
        return all(
            sum(self._raw[at].heats - 1 for at in self._counted(name)) >= AMPLE_FREEDOM
            for name in self._places
        )

    def rounds_needed(self) -> int:
        """How many heats each table must play before every bot has an interval."""
        return max(math.ceil(MIN_HEATS / len(self._counted(name))) for name in self._places)

    def estimate(
        self,
        signs: Signs,
        which: str | None = None,
        alpha: float = ALPHA,
        among: Iterable[int] | None = None,
    ) -> Estimate | None:
        """A rate or a gap, over all tables or those in `among`. None if a bot has no hands."""
        which = which or self.best
        weights = self._weights(signs, among).items()
        parts = {at: (self._moments[which][at], each) for at, each in weights}
        return self._estimate(parts, which, alpha)

    def rate_interval(self, rate: Estimate) -> Interval:
        """A rate's interval, cut to what the purses allow a bot to win or lose."""
        return _within(rate, self._least, self._most)

    def gap_interval(self, gap: Estimate) -> Interval:
        """A gap's interval, cut to the widest gap that the purses allow."""
        return _within(gap, self._least - self._most, self._most - self._least)

    def ranking(self) -> list[str]:
        """The scored bots, the highest rate first, and any without hands last."""
        rates = {name: self.estimate({name: 1}) for name in self._places}
        return sorted(rates, key=lambda name: -rate.mean if (rate := rates[name]) else math.inf)

    def part(self, tables: Mapping[int, Moments], gap: Signs, alpha: float) -> Estimate | None:
        """What some of the hands add to a gap. `tables` has their moments, by its first name."""
        name = next(iter(gap))
        none, weights = Moments([name]), self._weights({name: 1}, None).items()
        parts = {at: (tables.get(at, none).over(self._raw[at]), each) for at, each in weights}
        return self._estimate(parts, RAW, alpha, gap)

    def times_needed(self, gap: Estimate, alpha: float) -> float:
        """How many times the hands would show a gap that was estimated at `alpha`."""
        return times_needed(gap, self._strict_tail(alpha, self.least_deals()) or alpha)

    def saving(self, signs: Signs) -> float | None:
        """How many times the hands plain dealing would need for as narrow an interval."""
        weights = self._weights(signs, None)
        if not weights:
            return None
        parts = {at: (self._moments[self.best][at], each) for at, each in weights.items()}
        found = self._estimate(parts, self.best, ALPHA, is_one_look=True)
        if not found or math.isinf(found.margin):
            return None
        variance = 0.0
        for at, each in weights.items():
            hands = self._raw[at].deals * self._rotations
            for name, weight in each.items():
                mean = self._raw[at].estimate({name: 1})[0] / self._rotations
                spread = max(0.0, self._squares[at][name] / hands - mean**2)
                variance += (weight * self._rotations) ** 2 * spread / hands
        # No way of dealing takes away the differences between lives.
        between_lives = max(0.0, found.by_heats**2 - found.seen**2)
        plain = t_quantile(ALPHA, 10**9) ** 2 * variance + between_lives
        return max(plain / found.margin**2, found.unseen / found.margin) or None

    @property
    def _raw(self) -> list[Moments]:
        return self._moments[RAW]

    def _weights(self, signs: Signs, among: Iterable[int] | None) -> dict[int, dict[str, float]]:
        weights: dict[int, dict[str, float]] = defaultdict(dict)
        allowed = None if among is None else set(among)
        for name, sign in signs.items():
            own = [at for at in self._places[name] if allowed is None or at in allowed]
            own = [at for at in own if self._raw[at].deals]
            if not own:
                return {}
            for at in own:
                weights[at][name] = sign * self._per_100 / len(own)
        return weights

    def _meets(self, names: Collection[str], at: int, scored: Iterable[str]) -> bool:
        """Whether any of `names` played in the hands of `scored` at a table."""
        return bool(names) and any(name in names for name in (*self._company[at], *scored))

    def _counted(self, name: str) -> list[int]:
        """The tables whose heats count towards a bot's interval."""
        places = self._places[name]
        tied = [at for at in places if self._meets(self.remembering, at, [name])]
        return places if self._share_pots or not tied else tied

    def _strict_tail(self, alpha: float, deals: int) -> float:
        return always_valid_tail(alpha, deals) if self.is_watched else 0.0

    def _estimate(
        self,
        parts: Mapping[int, Part],
        which: str,
        alpha: float,
        involved: Iterable[str] = (),
        is_one_look: bool = False,
    ) -> Estimate | None:
        """A sum over tables. It also depends on the bots `involved`, whom no weight names."""
        if not parts:
            return None
        every = list(parts.values())
        tied, carried = (
            [at for at in parts if self._meets(names, at, (*parts[at][1], *involved))]
            for names in (self.remembering, self.carrying)
        )
        tail = 0.0 if is_one_look else self._strict_tail(alpha, min(t.deals for t, _ in every))
        found = estimate_sum(every, alpha, tail, checks_heats=not tied and self._is_long(every))
        # Looking again does not weaken this: a pot that has never come had not come before.
        found = found._replace(unseen=self._unseen(every, alpha))
        if carried:
            return with_heats(found, None, alpha)
        if tied and math.isfinite(found.seen):
            return with_heats(found, self._spread(parts, tied, which), tail or alpha)
        return found

    def _is_long(self, parts: Sequence[Part]) -> bool:
        """Whether heats are so many that checking deals against them costs little precision."""
        freedoms = [table.heats - 1 for table, _ in parts]
        if not self.method.counts_lives:
            return all(freedoms) and sum(freedoms) >= AMPLE_FREEDOM
        return min(freedoms) >= AMPLE_FREEDOM

    def _spread(self, parts: Mapping[int, Part], tied: Sequence[int], which: str) -> Spread | None:
        """The spread of a figure: over heats at the `tied` tables, and over deals at others."""
        spreads = [spread_over_heats([parts[at] for at in tied])]
        if not spreads[0] and self._share_pots and count_heats([*parts.values()]) >= MIN_HEATS:
            spreads = [self._borrowed(at, parts[at], which) for at in tied]
        if not all(spreads):
            return None
        free = [parts[at] for at in parts.keys() - set(tied)]
        return combined([*filter(None, spreads), *(t.estimate(each)[1] for t, each in free)])

    def _borrowed(self, at: int, part: Part, which: str) -> Spread | None:
        """A table's spread, judged by how its bots that remember vary at all of their tables.

        Otherwise one such entrant would leave all the others in a league with too few heats.
        """
        table, weights = part
        found = [self._typical_spread(n, which) for n in self._tables[at] if n in self.remembering]
        if not all(found):
            return None
        variance, freedom = max(filter(None, found))
        variance *= sum(map(abs, weights.values())) ** 2
        own = table.over_heats(weights)
        return Spread(max(variance, own.variance if own else 0.0), freedom)

    def _typical_spread(self, name: str, which: str) -> Spread | None:
        """The spread over heats of a bot's chips a deal, at a typical one of its tables."""
        if (which, name) not in self._typical:
            tables = [self._moments[which][at] for at in self._places[name] if self._raw[at].deals]
            parts = [(table, {name: len(tables) ** -0.5}) for table in tables]
            self._typical[which, name] = spread_over_heats(parts)
        return self._typical[which, name]

    def _unseen(self, parts: Sequence[Part], alpha: float) -> float:
        combine = sum if self._share_pots else max  # a pot between two bots moves their gap twice
        return max(
            unseen_margin(
                self.rare_pot * combine(map(abs, weights.values())) / self._per_100,
                table.deals * self._rotations,
                alpha,
            )
            for table, weights in parts
        )


def _within(estimate: Estimate, least: float, most: float) -> Interval:
    low, high = estimate.interval
    ends = min(max(low, least), estimate.mean), max(min(high, most), estimate.mean)
    return Unbounded(ends) if math.isinf(estimate.margin) else ends

"""Means and intervals from running sums, so that memory does not grow with the hands."""

import math
from collections.abc import Mapping, Sequence
from copy import copy
from typing import NamedTuple, Self

from yokohama.statistics.quantiles import t_quantile
from yokohama.statistics.sums import Sums

Interval = tuple[float, float]
LEVEL = 1e-9  # a gap in bb/100 that is only rounding


class Unbounded(tuple[float, float]):
    """An interval that is all that the purses allow, because nothing narrower is known."""

    __slots__ = ()


class Spread(NamedTuple):
    variance: float  # of a mean
    freedom: float


class Moments:
    """One table's winnings, from which a bot's mean, or the gap between two, can be estimated."""

    def __init__(self, names: Sequence[str]) -> None:
        self.places = {name: i for i, name in enumerate(names)}
        self.deals = self.heats = self._deals_squared = self._deals_cubed = 0
        self._sums = [0.0] * len(names)
        self._sums_by_deals = [0.0] * len(names)
        self._deal_products = [[0.0] * (i + 1) for i in range(len(names))]
        self._heat_products = [[0.0] * (i + 1) for i in range(len(names))]
        self._fourths = [[0.0] * (i + 1) for i in range(len(names))]

    def add(self, deals: int, heat: Sums) -> None:
        self.deals += deals
        self.heats += 1
        self._deals_squared += deals**2
        self._deals_cubed += deals**3
        for i, total in enumerate(heat["sums"]):
            self._sums[i] += total
            self._sums_by_deals[i] += total * deals
            for j, product in enumerate(heat["products"][i]):
                self._deal_products[i][j] += product
                self._heat_products[i][j] += total * heat["sums"][j]
        for totals, row in zip(self._fourths, heat.get("fourths", ())):
            totals[:] = map(sum, zip(totals, row))

    def over(self, whole: "Moments") -> Self:
        """These winnings as a part of `whole`: nothing was won in the heats that they lack."""
        part = copy(self)
        part.deals, part.heats = whole.deals, whole.heats
        part._deals_squared, part._deals_cubed = whole._deals_squared, whole._deals_cubed
        return part

    @property
    def effective_heats(self) -> float:
        """How many equal heats would be as precise: a short one counts for less than one."""
        return self.deals**2 / (self._deals_squared or 1)

    def over_heats(self, weights: Mapping[str, float]) -> Spread | None:
        """The mean's spread, if a short life varies as much as a whole one. None for one heat."""
        if round(self.effective_heats) < 2:
            return None
        residuals = self.estimate(weights)[2].variance * (self.heats - 1) / self.heats
        # Long heats pull the mean towards themselves, which hides some of their own error.
        squares, cubes = self._deals_squared / self.deals**2, self._deals_cubed / self.deals**3
        shown = 1 - 2 * cubes / squares + squares
        return Spread(residuals / shown, max(1.0, self.effective_heats - 1))

    def estimate(self, weights: Mapping[str, float]) -> tuple[float, Spread, Spread]:
        """The mean for a deal, with its spread if deals are independent, and if equal heats are."""
        used = sorted((self.places[name], weight) for name, weight in weights.items())

        def squares(products: list[list[float]]) -> float:
            return sum(a * b * products[max(i, j)][min(i, j)] for i, a in used for j, b in used)

        deals, heats = self.deals, self.heats
        mean = sum(weight * self._sums[i] for i, weight in used) / deals
        by_deal = max(0, squares(self._deal_products) - deals * mean**2)
        crossed = sum(weight * self._sums_by_deals[i] for i, weight in used)
        by_heat = squares(self._heat_products) - 2 * mean * crossed + mean**2 * self._deals_squared
        (first, weight), (last, _) = used[0], used[-1]
        freedom = freedom_of(deals, by_deal, self._fourths[last][first] * weight**4)
        return (
            mean,
            Spread(by_deal / deals / max(1, deals - 1), freedom),
            Spread(max(0, by_heat) / deals**2 * heats / max(1, heats - 1), heats - 1),
        )


Part = tuple[Moments, Mapping[str, float]]  # a table, and the weight of each bot there


def freedom_of(count: int, squares: float, fourths: float) -> float:
    """Satterthwaite's degrees of freedom: few, if a few big pots make most of the variance."""
    unevenness = fourths - squares**2 / count
    if unevenness <= 0:
        return count - 1
    return min(count - 1, max(2.0, 2 * squares**2 / unevenness))


class Estimate(NamedTuple):
    mean: float
    seen: float  # the margin for the spread that was seen
    unseen: float = 0.0  # the margin for rare results that may have been missed altogether
    by_heats: float = 0.0  # the margin for the spread between lives, where a bot remembers
    heat_freedom: float = 0.0

    @property
    def margin(self) -> float:
        return max(self.seen, self.unseen, self.by_heats)

    @property
    def interval(self) -> Interval:
        return self.mean - self.margin, self.mean + self.margin


def unseen_margin(size: float, count: int, tail: float) -> float:
    """The margin for a result of `size` so rare that `count` deals could have missed it.

    By the rule of three, what is missed in n tries happens less than 3 / n of the time.
    """
    return size * -math.log(tail) / count


def estimate_sum(
    parts: Sequence[Part], tail: float, strict_tail: float = 0.0, checks_heats: bool = False
) -> Estimate:
    """The mean of a sum over independent tables, and its margin over deals.

    With `checks_heats`, the margin over heats is taken if it is wider.
    With `strict_tail`, margins err that seldom in place of `tail`. The widening for a few big pots
    is still judged at `tail`: Student's t with few degrees of freedom says little so far out.
    """
    means, by_deal, by_heat = zip(*(table.estimate(weights) for table, weights in parts))
    if not all(spread.freedom for spread in by_deal):
        return Estimate(sum(means) + 0.0, math.inf)
    plain = [Spread(each.variance, table.deals - 1) for each, (table, _) in zip(by_deal, parts)]
    margin = _margin(by_deal, tail)
    if strict_tail and margin:
        margin *= _margin(plain, strict_tail) / _margin(plain, tail)
    if checks_heats:
        margin = max(margin, _margin(by_heat, strict_tail or tail))
    return Estimate(sum(means) + 0.0, margin)


def combined(spreads: Sequence[Spread]) -> Spread:
    """The spread of a sum of independent means.

    It has Welch's degrees of freedom, because one noisy table can make most of the variance.
    """
    variance = sum(spread.variance for spread in spreads)
    noise = sum(spread.variance**2 / spread.freedom for spread in spreads)
    return Spread(variance, variance**2 / noise if noise else 1)


def _margin(spreads: Sequence[Spread], tail: float) -> float:
    variance, freedom = combined(spreads)
    return t_quantile(tail, round(freedom)) * math.sqrt(variance)

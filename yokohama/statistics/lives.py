"""Margins for figures that depend on a bot that remembers.

Such a bot ties together the deals of a life, so only whole heats are independent.
"""

import math
import statistics
from collections.abc import Sequence

from yokohama.statistics.moments import Estimate, Part, Spread, combined
from yokohama.statistics.quantiles import t_quantile

MIN_HEATS = 5  # fewer agree by chance too often
# Heats that take only a few values, as when a bot picks one of two styles, pass Student's bound
# more often than it says. So they are held to this share of the error that is allowed.
STRICTNESS = 0.8


def count_heats(parts: Sequence[Part]) -> int:
    return sum(round(table.effective_heats) for table, _ in parts)


def spread_over_heats(parts: Sequence[Part]) -> Spread | None:
    """The spread of a sum over tables, from their heats. None if those are too few to tell."""
    if count_heats(parts) < MIN_HEATS:
        return None
    spreads, lone = [], []
    for table, weights in parts:
        if spread := table.over_heats(weights):
            spreads.append(spread)
        else:
            lone.append(table.estimate(weights)[0])
    if len(lone) == 1:
        return None
    if lone:  # Tables of one heat are compared with each other, which can only overstate it.
        spreads.append(Spread(len(lone) * statistics.variance(lone), len(lone) - 1))
    return combined(spreads)


def with_heats(estimate: Estimate, spread: Spread | None, tail: float) -> Estimate:
    """The estimate, with a margin from the spread between heats: infinite if that is None."""
    if spread is None:
        return estimate._replace(by_heats=math.inf)
    margin = _quantile(tail, spread.freedom) * math.sqrt(spread.variance)
    return estimate._replace(by_heats=margin, heat_freedom=spread.freedom)


def times_needed(gap: Estimate, tail: float) -> float:
    """How many times the hands would shrink a finite margin to the mean."""
    times = max(1.0, (gap.seen / gap.mean) ** 2, gap.unseen / gap.mean)
    error = gap.by_heats / _quantile(tail, gap.heat_freedom)
    # More heats also bring more degrees of freedom, so step up from what endless ones would need.
    times = max(times, (_quantile(tail, 1e9) * error / gap.mean) ** 2)
    while _quantile(tail, (gap.heat_freedom + 1) * times - 1) * error > gap.mean * times**0.5:
        times *= 1.02
    return times


def _quantile(tail: float, freedom: float) -> float:
    return t_quantile(STRICTNESS * tail, max(1, math.floor(freedom + 1e-6)))

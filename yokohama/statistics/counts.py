"""Intervals from counts of outcomes."""

import math
from collections import Counter
from statistics import NormalDist

from yokohama.statistics.quantiles import t_quantile


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """A 95% interval for a rate, which holds up near 0 and 1."""
    z2 = NormalDist().inv_cdf(0.975) ** 2
    centre = successes + z2 / 2
    reach = math.sqrt(z2 * (successes * (trials - successes) / trials + z2 / 4))
    low, high = (centre - reach) / (trials + z2), (centre + reach) / (trials + z2)
    return low if successes else 0.0, high if successes < trials else 1.0


def is_surely_more(ours: int, theirs: int, alpha: float) -> bool:
    """Whether one of two outcomes is the likelier, by McNemar's test with Edwards's correction."""
    return ours - theirs - 1 > NormalDist().inv_cdf(1 - alpha / 2) * math.sqrt(ours + theirs)


def mean_and_margin(counts: Counter[int]) -> tuple[float, float]:
    """The mean of whole numbers, given how often each came up, and its 95% margin."""
    count = counts.total()
    mean = sum(value * times for value, times in counts.items()) / count
    if count < 2:
        return mean, math.inf
    squares = sum((value - mean) ** 2 * times for value, times in counts.items())
    squares = max(squares, 1 - 1 / count)  # if all are equal, as if one had differed by 1
    return mean, t_quantile(0.05, count - 1) * math.sqrt(squares / (count - 1) / count)

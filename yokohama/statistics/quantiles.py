"""How many standard errors wide an interval must be."""

import math
from functools import lru_cache
from statistics import NormalDist

TIGHTEST_AT = 2000  # deals, where the always-valid interval is nearest the ordinary one
_NORMAL = NormalDist()


@lru_cache(maxsize=4096)
def t_quantile(tail: float, freedom: int) -> float:
    """The value that Student's t exceeds in size with probability `tail`."""
    z = -_NORMAL.inv_cdf(tail / 2)
    if freedom > 200:  # the first terms of its expansion in 1/freedom
        return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    low, high = 0.0, math.pi / 2
    for _ in range(60):
        angle = (low + high) / 2
        low, high = (angle, high) if _t_within(angle, freedom) < 1 - tail else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _t_within(angle: float, freedom: int) -> float:
    """P(|t| < sqrt(freedom) * tan(angle)), which is a finite series."""
    odd = freedom % 2
    term, total, square = math.cos(angle) ** odd, 0.0, math.cos(angle) ** 2
    for k in range(odd, freedom - 1, 2):
        total += term
        term *= square * (k + 1) / (k + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total


def always_valid_tail(alpha: float, count: int) -> float:
    """How strict a look after `count` deals must be, for all looks together to err by `alpha`.

    This is the normal-mixture boundary of Robbins, used with an estimated variance.
    """
    weight = count * (math.log(1 - 2 * math.log(alpha)) - 2 * math.log(alpha)) / TIGHTEST_AT
    z = math.sqrt((1 + 1 / weight) * math.log((1 + weight) / alpha**2))
    return max(math.erfc(z / math.sqrt(2)), 1e-300)

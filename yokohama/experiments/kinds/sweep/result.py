"""A sweep's result."""

from typing import Any

from attrs import frozen

from yokohama.experiments.kinds.rates.result import RateResult, RateStanding
from yokohama.statistics.moments import Interval


@frozen(kw_only=True)
class SweepStanding(RateStanding):
    # This setting less the best, on the same deals. The best itself has None.
    difference: float | None = None
    difference_ci95: Interval | None = None


@frozen(kw_only=True, repr=False)
class Sweep(RateResult):
    """What `run_sweep` returns. Its standings are the settings, the best first."""

    standings: tuple[SweepStanding, ...]
    best: dict[str, Any] | None  # the varied parameters, once every setting has played
    confirmation: RateStanding | None  # the best again, on fresh deals

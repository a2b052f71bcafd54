"""A comparison's result."""

from attrs import frozen

from yokohama.experiments.kinds.rates.result import RateResult
from yokohama.statistics.moments import Interval


@frozen(kw_only=True)
class Opponent:
    """A comparison at the tables where one opponent sat."""

    name: str
    source: str | None
    difference: float
    ci95: Interval
    new_bb_per_100: float
    old_bb_per_100: float
    fault_share: float | None = None
    remembers: bool | None = None


@frozen(kw_only=True)
class Departure:
    """The pairs of hands in which two versions first played differently in one way."""

    street: str
    position: str
    new: str  # each version's move
    old: str
    count: int
    bb_per_100: float  # what they add to the raw difference, over all hands
    ci95: Interval
    hands: tuple[int, ...]  # NEW's, where it mattered most
    old_hands: tuple[int, ...]  # the same deals as OLD played them
    sure: bool = False  # that it adds something, allowing for how many departures there are


@frozen(kw_only=True, repr=False)
class Comparison(RateResult):
    """`difference` is NEW less OLD, and is the sum of `departures`, `luck` and `unattributed`."""

    new: str
    old: str
    difference: float | None = None
    ci95: Interval | None = None
    raw_difference: float | None = None
    raw_ci95: Interval | None = None
    opponents: tuple[Opponent, ...] = ()
    departures: tuple[Departure, ...] = ()  # the largest first
    luck: float = 0.0  # what removing card luck adds
    unattributed: float = 0.0  # from pairs in which an opponent played differently first

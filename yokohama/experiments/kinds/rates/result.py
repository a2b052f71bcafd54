"""What the results that are scored in bb/100 have in common."""

from attrs import field, frozen

from yokohama.experiments.results import Result, Standing
from yokohama.experiments.units import Unit
from yokohama.statistics.moments import Interval


@frozen(kw_only=True)
class RateStanding(Standing):
    """A bot's win rate. One that has played no hands has none."""

    bb_per_100: float | None  # with luck removed as the result's `estimate` says
    ci95: Interval | None
    raw_bb_per_100: float | None
    raw_ci95: Interval | None
    hands: int
    # With a bot for MIT's engine: its lives, and the share of them that it ended ahead.
    games: int | None = field(default=None, repr=False)
    game_win_rate: float | None = field(default=None, repr=False)


@frozen
class Pairing:
    """What `name` won at the tables where `opponent` sat too."""

    name: str
    opponent: str
    bb_per_100: float
    ci95: Interval


@frozen(kw_only=True, repr=False)
class RateResult(Result):
    standings: tuple[RateStanding, ...]
    estimate: str  # how luck was removed from `bb_per_100`
    unit: Unit  # in which tables and the verdict show rates
    more_hands: int | None = None  # that would decide it, if the gap so far is real
    plain_hands: int | None = None  # of plain dealing, that would be as precise

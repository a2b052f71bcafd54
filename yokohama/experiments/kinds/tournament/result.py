"""The result of one tournament, and of many."""

from attrs import frozen

from yokohama.experiments.results import Result, Standing
from yokohama.statistics.moments import Interval


@frozen(kw_only=True)
class TournamentStanding(Standing):
    place: int
    purse: int


@frozen(kw_only=True, repr=False)
class TournamentResult(Result):
    standings: tuple[TournamentStanding, ...]


@frozen(kw_only=True)
class RepeatedStanding(Standing):
    win_rate: float
    win_rate_ci95: Interval
    top_three_rate: float
    top_three_rate_ci95: Interval
    mean_place: float
    mean_place_ci95: Interval


@frozen(kw_only=True, repr=False)
class RepeatedTournaments(Result):
    standings: tuple[RepeatedStanding, ...]
    tournaments: int  # that were played

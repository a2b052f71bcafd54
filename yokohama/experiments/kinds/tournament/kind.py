"""A tournament as a kind of run: its columns and its part of the report, once or repeated."""

from collections.abc import Iterator, Sequence

from yokohama.bots.entries import Bot
from yokohama.experiments.kinds.base import Kind
from yokohama.experiments.kinds.tournament.plan import TournamentPlan
from yokohama.experiments.kinds.tournament.result import RepeatedTournaments
from yokohama.experiments.kinds.tournament.tally import TournamentTally
from yokohama.experiments.report.parts import DETAILED, ReportPart, Section
from yokohama.experiments.results import Result
from yokohama.experiments.text_tables import FAULTS, PLAYER, Column, format_interval
from yokohama.records.store import Store
from yokohama.settings import TournamentSettings
from yokohama.statistics.moments import Interval
from yokohama.text import counted


def _estimate(value: float, interval: Interval, style: str) -> str:
    return f"{value:{style}} ({format_interval(interval, style)})"


_SINGLE_COLUMNS = (
    Column("Place", lambda each: str(each.place)),
    PLAYER,
    Column("Purse", lambda each: f"{each.purse:,}"),
    FAULTS,
)
_WINS = Column("Wins (95%)", lambda s: _estimate(s.win_rate, s.win_rate_ci95, ".1%"))
_TOP_THREE = Column(
    "Top three (95%)", lambda s: _estimate(s.top_three_rate, s.top_three_rate_ci95, ".1%")
)
_MEAN_PLACE = Column(
    "Mean place (95%)", lambda s: _estimate(s.mean_place, s.mean_place_ci95, ".2f")
)


class TournamentKind(Kind[TournamentSettings, TournamentTally, Result]):
    name = TournamentTally.kind
    settings_class = TournamentSettings

    def plan(self, seed: str, bots: Sequence[Bot], settings: TournamentSettings) -> TournamentPlan:
        return TournamentPlan(seed, bots, settings)

    def tally(self, store: Store, settings: TournamentSettings) -> TournamentTally:
        return TournamentTally(store.header.seed, settings)

    def columns(self, result: Result) -> Sequence[Column]:
        if not isinstance(result, RepeatedTournaments):
            return _SINGLE_COLUMNS
        top_three = [_TOP_THREE] if len(result.standings) > 3 else []
        return [PLAYER, _WINS, *top_three, _MEAN_PLACE, FAULTS]

    def length(self, result: Result) -> str:
        if isinstance(result, RepeatedTournaments):
            return f"{counted(result.tournaments, 'tournament')}, {super().length(result)}"
        return super().length(result)

    def report(
        self, tally: TournamentTally, settings: TournamentSettings, result: Result
    ) -> ReportPart:
        if isinstance(result, RepeatedTournaments):
            played = f"{result.tournaments} tournaments"
            sections = self._repeated_sections(tally, result)
        else:
            played = f"A {self.name}"
            note = "One tournament is mostly luck. It does not show which player is better."
            sections = [Section("Standings", self.standings(result), note=note)]
        return ReportPart(
            title=f"{played} of {len(result.standings)} players",
            sections=sections,
            method=list(_method(settings, result)),
            in_chips=True,
        )

    def _repeated_sections(
        self, tally: TournamentTally, result: RepeatedTournaments
    ) -> list[Section]:
        from yokohama.experiments.report import charts  # Matplotlib is slow to import

        leaders = result.standings[:DETAILED]
        names = [each.name for each in leaders]
        series = {"Wins": [(each.win_rate, each.win_rate_ci95) for each in leaders]}
        if _TOP_THREE in self.columns(result):
            series["Top three"] = [(s.top_three_rate, s.top_three_rate_ci95) for s in leaders]
        rates = charts.intervals(
            names, series, "Share of tournaments", as_percent=True, out_of=len(result.standings)
        )
        places = charts.places({name: tally.places[name] for name in names}, len(result.standings))
        return [
            Section("Standings", self.standings(result), rates),
            Section("Places", chart=places),
        ]


def _method(settings: TournamentSettings, result: Result) -> Iterator[str]:
    tables = f"Tables of at most {settings.seats} played"
    if settings.max_hands:
        cap = counted(settings.max_hands, "hand")
        yield f"{tables} {cap} on their shared count, unless one player had the chips sooner."
        yield "Those still in are placed by their purses, and the rest by order of elimination."
    else:
        yield f"{tables} until one player had the chips."
        yield "Places go by order of elimination."
    if isinstance(result, RepeatedTournaments):
        yield "Rates have Wilson intervals, and the mean place has a Student's t interval."

"""`match --exact` as a kind of run. Its one heat is played for examples, and carries the value."""

from collections.abc import Iterable, Sequence

from attrs import evolve, frozen

from yokohama.bots.entries import Bot, BotLike
from yokohama.bots.parameters import Parameters
from yokohama.errors import InputError
from yokohama.experiments import verdicts
from yokohama.experiments.kinds.exploit.kind import refuse_programs
from yokohama.experiments.kinds.match.result import MatchResult
from yokohama.experiments.kinds.rates.kind import RateKind
from yokohama.experiments.kinds.rates.layout import HeatLayout
from yokohama.experiments.kinds.rates.rates import Rates
from yokohama.experiments.kinds.rates.tally import RateTally
from yokohama.experiments.plan import Plan
from yokohama.experiments.report.parts import ReportPart, Section
from yokohama.experiments.text_tables import FAULTS, PLAYER, Column
from yokohama.records.heat import Heat
from yokohama.settings import ExactMatchSettings
from yokohama.statistics.moments import LEVEL
from yokohama.statistics.scoreboard import Summary

_METHOD = (
    "A spare life of each bot was asked about every spot of the game, and the result is worked out "
    "over every hand, from both seats. The hands that were played are only examples."
)


class ExactSummary(Summary):
    chips: float  # that the first bot wins a hand, over both seats
    faults: str


@frozen(kw_only=True, repr=False)
class ExactMatchResult(MatchResult):
    exact: bool = True


class ExactMatchTally(RateTally):
    kind = "exact match"
    summary_type = ExactSummary
    _summary: ExactSummary | None = None

    def __init__(self, seed: str, names: Sequence[str], settings: ExactMatchSettings) -> None:
        super().__init__(seed)
        layout = HeatLayout(names, 2, 2, settings.hands, settings)
        self.rates, self.planned = Rates(self, names, layout, settings), layout.heats

    def result(self) -> MatchResult:
        rates, unit = self.rates, self.rates.unit
        fields = rates.result_fields()
        if not self._summary:  # it was stopped before its one heat ended
            return MatchResult(**fields, standings=rates.standings(), cross_table=None)
        value = 100 * self._summary["chips"] / rates.settings.stakes.unit
        value = value if abs(value) > LEVEL else 0.0
        values = dict(zip(rates.names, (value, 0.0 - value)))
        standings = [
            evolve(each, bb_per_100=values[each.name], ci95=(values[each.name],) * 2)
            for each in rates.standings()
        ]
        first, second = sorted(standings, key=lambda each: -values[each.name])
        amount = f"{unit.show(abs(value), 4)[1:]} {unit.name}"
        told = f"{first.name} beats {second.name} by exactly {amount}."
        fields["estimate"] = "exact"
        return ExactMatchResult(
            **fields,
            standings=(first, second),
            winner=first.name if value else None,
            verdict=verdicts.joined(
                told if value else "They are exactly level.", self._summary["faults"]
            ),
            cross_table=None,
        )

    def _add(self, heat: Heat) -> None:
        super()._add(heat)
        self._summary = heat.summary


class ExactMatchKind(RateKind[ExactMatchSettings, ExactMatchTally, MatchResult]):
    name = ExactMatchTally.kind
    settings_class = ExactMatchSettings
    tally_class = ExactMatchTally
    why_not_extended = "an exact match gains nothing from more hands: leave out --hands"

    def enter(
        self,
        bots: Iterable[BotLike],
        copies: int,
        settings: ExactMatchSettings,
        parameters: Parameters | None = None,
    ) -> list[Bot]:
        refuse_programs(bots := list(bots), "leave out --exact")
        entered = super().enter(bots, copies, settings, parameters)
        if len(entered) != 2:
            raise InputError(f"an exact match is between two bots, not {len(entered)}: give two")
        return entered

    def plan(self, seed: str, bots: Sequence[Bot], settings: ExactMatchSettings) -> Plan:
        from yokohama.experiments.kinds.exact_match.plan import ExactMatchPlan  # it imports NumPy

        return ExactMatchPlan(seed, bots, settings)

    def columns(self, result: MatchResult) -> Sequence[Column]:
        unit = result.unit
        value = Column(
            f"{unit.name}, {result.estimate}", lambda each: unit.show(each.bb_per_100, 4)
        )
        return [PLAYER, value, FAULTS]

    def length(self, result: MatchResult) -> str:
        return f"{super().length(result)} played as examples"

    def report(
        self, tally: ExactMatchTally, settings: ExactMatchSettings, result: MatchResult
    ) -> ReportPart:
        return ReportPart(
            title=" v ".join(tally.rates.names),
            sections=[Section("Standings", self.standings(result))],
            method=[_METHOD],
            estimate=tally.rates.board.best,
        )

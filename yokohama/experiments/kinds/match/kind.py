"""A match as a kind of run: its heats, its cross-table and its part of the report."""

from collections.abc import Sequence

from yokohama.bots.entries import Bot
from yokohama.experiments.kinds.match.result import MatchResult
from yokohama.experiments.kinds.match.tally import MatchTally
from yokohama.experiments.kinds.rates.kind import RateKind, rate_heading, rates_chart, rates_method
from yokohama.experiments.kinds.rates.plan import RatePlan
from yokohama.experiments.labels import labels
from yokohama.experiments.plan import Progress
from yokohama.experiments.recorder import HeatRecorder
from yokohama.experiments.report.parts import ReportPart, Section
from yokohama.experiments.text_tables import TextTable
from yokohama.records.heat import Heat
from yokohama.settings import MatchSettings

NAMES_IN_TITLE = 4


class MatchPlan(RatePlan):
    tally_class = MatchTally

    def play(self, recorder: HeatRecorder, progress: Progress | None = None) -> Heat:
        return recorder.close(self.play_each_other(recorder, progress))


class MatchKind(RateKind[MatchSettings, MatchTally, MatchResult]):
    name = MatchTally.kind
    settings_class = MatchSettings
    tally_class = MatchTally

    def plan(self, seed: str, bots: Sequence[Bot], settings: MatchSettings) -> MatchPlan:
        return MatchPlan(seed, bots, settings)

    def more_tables(self, result: MatchResult) -> dict[str, TextTable]:
        if not result.cross_table:
            return {}
        caption = f"What the row wins from tables with the column, in {rate_heading(result)}"
        return {caption: _cross_table(result)}

    def report(self, tally: MatchTally, settings: MatchSettings, result: MatchResult) -> ReportPart:
        names = tally.rates.names
        sections = [Section("Standings", self.standings(result), rates_chart(result))]
        if result.cross_table:
            note = (
                "What the row won at tables where the column also sat, ± its 95% margin, in "
                f"{rate_heading(result)}."
            )
            sections.append(Section("Cross-table", _cross_table(result), note=note))
        title = " v ".join(map(labels(result.standings).__getitem__, names))
        return ReportPart(
            title=title if len(names) <= NAMES_IN_TITLE else f"A match of {len(names)} players",
            sections=sections,
            method=list(rates_method(tally.rates)),
            estimate=result.estimate,
        )


def _cross_table(result: MatchResult) -> TextTable:
    names = list(result)
    cells = {
        (each.name, each.opponent): result.unit.with_margin(each.bb_per_100, each.ci95)
        for each in result.cross_table or ()
    }
    rows = [[name, *(cells.get((name, other), "") for other in names)] for name in names]
    return TextTable(["Player", *names], rows)

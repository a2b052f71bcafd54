"""A comparison as a kind of run: two versions against the same opponents, deals and streams."""

from collections.abc import Iterable, Sequence

from yokohama.bots.entries import Bot, BotLike
from yokohama.bots.parameters import Parameters, enter_with
from yokohama.experiments.kinds.comparison.departures import Pairs
from yokohama.experiments.kinds.comparison.result import Comparison, Departure
from yokohama.experiments.kinds.comparison.tally import ComparisonTally
from yokohama.experiments.kinds.rates.kind import RateKind, rate_heading, rates_method
from yokohama.experiments.kinds.rates.versions import VersionsPlan, lineup
from yokohama.experiments.labels import labels
from yokohama.experiments.plan import Progress
from yokohama.experiments.recorder import HeatRecorder
from yokohama.experiments.report.parts import HandPair, ReportPart, Section
from yokohama.experiments.text_tables import TextTable
from yokohama.records.heat import Heat
from yokohama.settings import ComparisonSettings
from yokohama.statistics.luck import RAW

IN_TERMINAL = 8  # departures
IN_CHART = 12

_METHOD = (
    "Both versions played the same deals from the same seats, each against instances of the "
    "opponents that were its own. The difference is the mean over the tables of opponents."
)
_NOTE = (
    "A pair is one deal played twice from the same seat, once by each version. Under Hands, "
    "988/1988 would be the new version's hand 988 and the old one's hand 1988; each row lists up "
    "to three of its pairs, those that mattered most. Pairs that were played alike add nothing. "
    "The rest are grouped by the first decision at which the versions differed, which is a "
    "departure. Each raw figure is what the group adds to the difference over all hands, later "
    "play included. One interval in twenty misses, so a departure is marked sure only if it "
    "stands clear of zero after allowing for how many there are. Unattributed is what comes from "
    "pairs in which an opponent played differently first, as one that remembers earlier hands "
    "may, so that no decision of the versions can be given the credit. Card luck is what removing "
    "it adds to the raw difference. The rows add up to the difference. To see any pair in words: "
    "yokohama replay FILE --hand 988/1988."
)


class ComparisonPlan(VersionsPlan):
    settings: ComparisonSettings
    tally_class = ComparisonTally

    def __init__(self, seed: str, bots: Sequence[Bot], settings: ComparisonSettings) -> None:
        super().__init__(seed, bots, settings)
        self.versions = [each.name for each in bots[:2]]

    def play(self, recorder: HeatRecorder, progress: Progress | None = None) -> Heat:
        pairs = Pairs(self.versions[0], self.layout.heat(recorder.heat.index)[1])
        summary = self.play_versions(recorder, progress, pairs.add)
        return recorder.close({**summary, "departures": pairs.groups()})


class ComparisonKind(RateKind[ComparisonSettings, ComparisonTally, Comparison]):
    name = ComparisonTally.kind
    settings_class = ComparisonSettings
    tally_class = ComparisonTally

    def enter(
        self,
        bots: Iterable[BotLike],
        copies: int,
        settings: ComparisonSettings,
        parameters: Parameters | None = None,
    ) -> list[Bot]:
        entries = lineup(bots, 2, copies, settings.seats)
        return enter_with(entries, 1, settings.loading, parameters, roles=("new", "old"))

    def plan(self, seed: str, bots: Sequence[Bot], settings: ComparisonSettings) -> ComparisonPlan:
        return ComparisonPlan(seed, bots, settings)

    def more_tables(self, result: Comparison) -> dict[str, TextTable]:
        if result.difference is None:
            return {}
        tables = {f"{_subject(result)}, in {rate_heading(result)}": _opponents(result)}
        if result.departures or result.unattributed:
            tables[f"Where, in {result.unit.name}, raw"] = _departures(result, IN_TERMINAL, 1)
        return tables

    def report(
        self, tally: ComparisonTally, settings: ComparisonSettings, result: Comparison
    ) -> ReportPart:
        from yokohama.experiments.report import charts  # Matplotlib is slow to import

        note = f"{_subject(result)}, in {rate_heading(result)}."
        sections = [Section("The difference", _opponents(result), note=note)]
        largest, chart = result.departures[:IN_CHART], None
        if largest:
            chart = charts.intervals(
                list(map(_in_short, largest)),
                {"Raw": [(each.bb_per_100, each.ci95) for each in largest]},
                f"Added, in {result.unit.name}",
                factor=result.unit.factor,
                name="departures",
                caption="The largest departures, with their 95% intervals.",
                out_of=len(result.departures),
            )
        if largest or result.unattributed:
            sections.append(Section("Where", _departures(result, None, 3), chart, _NOTE))
        pairs = [
            HandPair(_in_short(each), (result.new, result.old), hands)
            for each in largest
            for hands in zip(each.hands, each.old_hands)
        ]
        called = labels(result.standings)
        return ReportPart(
            title=f"{called[result.new]} compared with {called[result.old]}",
            sections=[*sections, Section("Standings", self.standings(result))],
            method=[_METHOD, *rates_method(tally.rates)],
            estimate=result.estimate,
            pairs=pairs,
        )


def _in_short(each: Departure) -> str:
    return f"{each.street}, {each.position}: {each.new}, not {each.old}"


def _subject(result: Comparison) -> str:
    called = labels(result.standings)
    return f"{called[result.new]} less {called[result.old]}"


def _opponents(result: Comparison) -> TextTable:
    unit = result.unit
    rows = [
        [
            each.name,
            *map(unit.show, (each.new_bb_per_100, each.old_bb_per_100, each.difference)),
            unit.span(each.ci95),
        ]
        for each in result.opponents
    ]
    if len(rows) > 1:
        rates = result[result.new].bb_per_100, result[result.old].bb_per_100, result.difference
        rows.append(["All", *map(unit.show, rates), unit.span(result.ci95)])
    return TextTable(["Against", result.new, result.old, "Difference", "95% interval"], rows)


def _departures(result: Comparison, most: int | None, examples: int) -> TextTable:
    unit = result.unit

    def row(each: Departure) -> list[str]:
        pairs = [f"{new}/{old}" for new, old in zip(each.hands, each.old_hands)][:examples]
        interval = unit.span(each.ci95) + " (sure)" * each.sure
        figures = f"{each.count:,}", unit.show(each.bb_per_100), interval
        where = f"{each.street}, {each.position}"
        return [where, each.new, each.old, *figures, ", ".join(pairs)]

    def total(name: str, value: float, count: str = "") -> list[str]:
        return [name, "", "", count, unit.show(value), "", ""]

    rows = [row(each) for each in result.departures[:most]]
    if rest := result.departures[len(rows) :]:
        count = f"{sum(each.count for each in rest):,}"
        rows.append(total(f"{len(rest)} more", sum(each.bb_per_100 for each in rest), count))
    if result.unattributed:
        rows.append(total("unattributed", result.unattributed))
    if result.estimate != RAW:
        rows.append(total("card luck", result.luck))
    headings = ["Departure", result.new, result.old, "Pairs", "Adds", "95% interval", "Hands"]
    return TextTable(headings, rows, texts=3)

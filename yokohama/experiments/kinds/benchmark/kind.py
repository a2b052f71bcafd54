"""The benchmark as a kind of run: who may enter, its tables and its part of the report."""

from collections.abc import Iterable, Sequence

from attrs import evolve

from yokohama.bots.entries import Bot, BotLike, Entry, as_entries, checked, load_bots
from yokohama.bots.parameters import Parameters, with_parameters
from yokohama.errors import InputError, WrongTable
from yokohama.experiments.kinds.benchmark.plan import BenchmarkPlan
from yokohama.experiments.kinds.benchmark.result import Benchmark, Cost
from yokohama.experiments.kinds.benchmark.tally import BenchmarkTally
from yokohama.experiments.kinds.rates.kind import RateKind, rates_method
from yokohama.experiments.labels import labels
from yokohama.experiments.report.parts import ReportPart, Section
from yokohama.experiments.text_tables import TextTable
from yokohama.settings import BenchmarkSettings

IN_TERMINAL = 5  # of the worst decisions

_COSTS_NOTE = (
    "This part is an estimate. Each decision is compared with the expert's own play of the same "
    "cards, supposing that the expert played the rest of the hand. The streets add up to the "
    "score, and so do the positions and the kinds of move."
)
_WORST_NOTE = (
    "Estimated in the same way, against the expert's whole range and not the cards that it held. "
    "To see a hand: yokohama replay FILE --hand N."
)


class BenchmarkKind(RateKind[BenchmarkSettings, BenchmarkTally, Benchmark]):
    name = BenchmarkTally.kind
    settings_class = BenchmarkSettings
    tally_class = BenchmarkTally

    def enter(
        self,
        bots: Iterable[BotLike],
        copies: int,
        settings: BenchmarkSettings,
        parameters: Parameters | None = None,
    ) -> list[Bot]:
        entries = as_entries(bots)
        if copies * sum(each.count for each in entries) != 1:
            raise InputError("a benchmark scores one bot, and brings its own opponent: give one")
        try:
            bot, expert = load_bots([*entries, Entry("expert")], 1, settings.loading)
        except WrongTable as error:
            raise InputError(
                f"{error.cause}, and the benchmark is no-limit hold'em at 50/100 with purses of "
                "10,000: build it for that, or play a match against expert"
            ) from None
        if expert.name != "Expert":  # the bot has that name, and "Expert-2" would pass for its copy
            expert = evolve(expert, name="Opponent")
        # The opponent is frozen, so no parameter can name it.
        return checked([*with_parameters([bot], parameters, roles=("bot",)), expert])

    def plan(self, seed: str, bots: Sequence[Bot], settings: BenchmarkSettings) -> BenchmarkPlan:
        return BenchmarkPlan(seed, bots, settings)

    def more_tables(self, result: Benchmark) -> dict[str, TextTable]:
        tables = {}
        if result.streets:
            caption = f"An estimate of what its decisions add to the score, in {result.unit.name}"
            tables[caption] = _costs(result)
        if result.worst:
            caption = "Its worst decisions, by that estimate, for replay --hand"
            tables[caption] = _worst(result, IN_TERMINAL)
        return tables

    def report(
        self, tally: BenchmarkTally, settings: BenchmarkSettings, result: Benchmark
    ) -> ReportPart:
        from yokohama.experiments.report import charts  # Matplotlib is slow to import

        sections = [Section("Standings", self.standings(result))]
        if costs := _named_costs(result):
            chart = charts.intervals(
                list(costs),
                {"Estimate": [(each.bb_per_100, each.ci95) for each in costs.values()]},
                f"Added to the score, in {result.unit.name}",
                factor=result.unit.factor,
                name="costs",
                caption="What the decisions add to the score, with 95% intervals.",
            )
            sections.append(Section("What its decisions cost", _costs(result), chart, _COSTS_NOTE))
        if result.worst:
            sections.append(Section("Its worst decisions", _worst(result), note=_WORST_NOTE))
        frozen = (
            f"This is version {result.version} of the benchmark. Its opponent is the house bot "
            f"expert, whose strategy's hash begins with {result.strategy_hash[:16]}."
        )
        return ReportPart(
            title=f"{labels(result.standings)[result.bot]} on benchmark {result.version}",
            sections=sections,
            method=[frozen, *rates_method(tally.rates)],
            estimate=result.estimate,
        )


def _named_costs(result: Benchmark) -> dict[str, Cost]:
    groups = {"street": result.streets, "position": result.positions, "move": result.moves}
    return {f"{by}: {each.name}": each for by, costs in groups.items() for each in costs}


def _costs(result: Benchmark) -> TextTable:
    unit = result.unit
    rows = [
        [
            name,
            f"{each.count:,}",
            unit.show(each.bb_per_100),
            unit.span(each.ci95),
            ", ".join(map(str, each.hands)),
        ]
        for name, each in _named_costs(result).items()
    ]
    return TextTable(["Decisions", "Count", "Adds", "95% interval", "Worst hands"], rows)


def _worst(result: Benchmark, most: int | None = None) -> TextTable:
    rows = [
        [
            str(each.hand),
            each.cards,
            each.board,
            each.move,
            each.expert_move,
            f"{each.big_blinds_lost:.1f}",
        ]
        for each in result.worst[:most]
    ]
    headings = ["Hand", "Cards", "Board", "Its move", "Expert's", "Big blinds lost"]
    return TextTable(headings, rows, texts=5)

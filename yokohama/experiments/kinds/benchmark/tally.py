"""A benchmark's score, and what each street, position and kind of decision added to it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest
from typing import Any

from yokohama.experiments import verdicts
from yokohama.experiments.kinds.benchmark.costs import EXAMPLES, CostGroup, GroupKey, worst_of
from yokohama.experiments.kinds.benchmark.result import Benchmark, Cost, Mistake
from yokohama.experiments.kinds.rates.layout import HeatLayout
from yokohama.experiments.kinds.rates.rates import Rates
from yokohama.experiments.kinds.rates.tally import RateTally
from yokohama.experiments.labels import labels
from yokohama.records.heat import Heat
from yokohama.settings import BenchmarkSettings
from yokohama.statistics.luck import Aivat
from yokohama.statistics.moments import Moments
from yokohama.statistics.scoreboard import ALPHA, Summary

# The hash of the opponent's strategy, by the benchmark's version.
STRATEGIES = {1: "a419423d1ae32f10ff14390804e425fd40fe40c5efebc5d135e8c0969e14317e"}


class BenchmarkSummary(Summary):
    costs: list[CostGroup]
    worst: list[dict[str, Any]]


class BenchmarkTally(RateTally):
    kind = "benchmark"
    summary_type = BenchmarkSummary

    def __init__(self, seed: str, names: Sequence[str], settings: BenchmarkSettings) -> None:
        """`names` are the bot, and then the opponent."""
        super().__init__(seed)
        layout = HeatLayout(names, 2, 2, settings.hands, settings)
        self.rates, self.planned = Rates(self, names, layout, settings), layout.heats
        self.rates.board.best = Aivat.name
        self._bot, self._version = names[0], settings.benchmark_version
        self._counts: Counter[GroupKey] = Counter()
        self._moments: dict[GroupKey, Moments] = defaultdict(lambda: Moments(names[:1]))
        self._examples: dict[GroupKey, list[tuple[float, int]]] = defaultdict(list)
        self._worst: list[Mistake] = []

    def _add(self, heat: Heat) -> None:
        self.rates.add(heat)
        before = self.hands - heat.hands
        for group in heat.summary["costs"]:
            key = group["by"], group["name"]
            self._counts[key] += group["count"]
            self._moments[key].add(heat.summary["deals"], group["sums"])
            found = [(lost, hand + before) for lost, hand in group["examples"]]
            self._examples[key] = nlargest(EXAMPLES, self._examples[key] + found)
        worst = [
            Mistake(**each | {"hand": each["hand"] + before}) for each in heat.summary["worst"]
        ]
        self._worst = worst_of(self._worst + worst)

    def result(self) -> Benchmark:
        rates = self.rates
        standings, finding = rates.standings(), rates.judge()
        own = next(each for each in standings if each.name == self._bot)
        name = labels(standings)[own.name]
        told = verdicts.score(name, own.bb_per_100, own.ci95, rates.unit, self._version)
        return Benchmark(
            **rates.result_fields(),
            standings=standings,
            winner=finding.winner,
            verdict=verdicts.joined(finding.obstacle or told, rates.caveats()),
            more_hands=finding.more_hands,
            plain_hands=rates.plain_hands({own.name: 1}),
            bot=own.name,
            version=self._version,
            strategy_hash=STRATEGIES[self._version],
            score=own.bb_per_100,
            ci95=own.ci95,
            streets=self._costs("streets"),
            positions=self._costs("positions"),
            moves=self._costs("moves"),
            worst=tuple(self._worst),
        )

    def _costs(self, by: str) -> tuple[Cost, ...]:
        costs = [self._cost(key) for key in self._counts if by in key]
        return tuple(sorted(costs, key=lambda each: (each.bb_per_100, each.name)))

    def _cost(self, key: GroupKey) -> Cost:
        board, (_, name) = self.rates.board, key
        part = board.part({0: self._moments[key]}, {self._bot: 1}, ALPHA)
        assert part
        return Cost(
            name=name,
            count=self._counts[key],
            bb_per_100=part.mean,
            ci95=board.rate_interval(part),
            hands=tuple(hand for _, hand in self._examples[key]),
        )

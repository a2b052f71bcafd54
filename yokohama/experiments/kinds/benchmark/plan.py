"""A benchmark's heats."""

from collections.abc import Sequence

from yokohama.bots.entries import Bot
from yokohama.errors import RunError
from yokohama.experiments.kinds.benchmark.costs import Costs
from yokohama.experiments.kinds.benchmark.tally import STRATEGIES, BenchmarkTally
from yokohama.experiments.kinds.rates.hands import Scores
from yokohama.experiments.kinds.rates.plan import RatePlan
from yokohama.experiments.plan import Progress
from yokohama.experiments.recorder import HeatRecorder
from yokohama.poker.record import HandRecord
from yokohama.records.heat import Heat
from yokohama.settings import BenchmarkSettings
from yokohama.statistics.luck import Aivat

_SLOWNESS = 10  # a hand takes at least as long as so many of a match, because it is valued


class BenchmarkPlan(RatePlan):
    settings: BenchmarkSettings
    tally_class = BenchmarkTally

    def __init__(self, seed: str, bots: Sequence[Bot], settings: BenchmarkSettings) -> None:
        super().__init__(seed, bots, settings)
        self._require_the_frozen_strategy()

    def expected_hands(self) -> int:
        return _SLOWNESS * self.settings.hands

    def play(self, recorder: HeatRecorder, progress: Progress | None = None) -> Heat:
        self._require_the_frozen_strategy()  # on a worker too
        chance, (names, count) = (
            self.chance(recorder.heat.index),
            self.layout.heat(recorder.heat.index),
        )
        deals = self.deals(recorder.heat.index)
        aivat = Aivat(names[0], chance.at("luck"))
        costs = Costs(count, aivat.judge.close_look)
        scores = Scores(self.settings, names, deals, 1, aivat)

        def score(record: HandRecord) -> tuple[float, ...] | None:
            adjusted = scores.add(record)
            costs.add(aivat.decisions)
            return adjusted

        recorder.score = score
        self.play_games(recorder, progress)
        return recorder.close({**scores.summary(), **costs.summary()})

    def _require_the_frozen_strategy(self) -> None:
        from yokohama.solving.strategy import shipped  # NumPy is slow to import

        if shipped().digest != STRATEGIES[version := self.settings.benchmark_version]:
            raise RunError(
                f"expert's strategy is not that of benchmark {version}: install Yokohama again"
            )

"""A match's heats."""

from yokohama.experiments.kinds.match.tally import MatchTally
from yokohama.experiments.kinds.rates.plan import RatePlan
from yokohama.experiments.plan import Progress
from yokohama.experiments.recorder import HeatRecorder
from yokohama.records.heat import Heat


class MatchPlan(RatePlan):
    def tally(self) -> MatchTally:
        return MatchTally(self.seed, [each.name for each in self.bots], self.settings)

    def play(self, recorder: HeatRecorder, progress: Progress | None = None) -> Heat:
        return recorder.close(self.play_each_other(recorder, progress))

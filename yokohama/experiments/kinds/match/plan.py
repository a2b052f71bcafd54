"""A match's heats."""

from yokohama.experiments.kinds.match.tally import MatchTally
from yokohama.experiments.kinds.rates.hands import Scores, shuffle_deals
from yokohama.experiments.kinds.rates.plan import RatePlan, ticker
from yokohama.experiments.plan import Progress
from yokohama.experiments.recorder import HeatRecorder
from yokohama.records.heat import Heat


class MatchPlan(RatePlan):
    def tally(self) -> MatchTally:
        return MatchTally(self.seed, [each.name for each in self.bots], self.settings)

    def play(self, recorder: HeatRecorder, progress: Progress | None = None) -> Heat:
        index, rotations = recorder.heat.index, self.layout.rotations
        names, count = self.layout.heat(index)
        deals = shuffle_deals(self.settings, self.chance(index), len(names), count)
        scores = Scores(self.settings, names, deals, rotations)
        recorder.score = scores.add
        tick = ticker(recorder, progress, count * rotations)
        self.play_table(recorder, self.places(names), deals, tick)
        return recorder.close(scores.summary())

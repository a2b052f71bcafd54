"""A league's heats: each is one pairing's, and depends on nobody else."""

from collections.abc import Sequence
from pathlib import Path

from yokohama.bots.entries import Bot
from yokohama.experiments.kinds.league.reuse import Reuse
from yokohama.experiments.kinds.league.tally import LeagueTally
from yokohama.experiments.kinds.rates.plan import RatePlan
from yokohama.experiments.plan import Progress
from yokohama.experiments.recorder import HeatRecorder
from yokohama.records.heat import Heat
from yokohama.settings import LeagueSettings


class LeaguePlan(RatePlan):
    settings: LeagueSettings
    tally_class = LeagueTally

    def __init__(self, seed: str, bots: Sequence[Bot], settings: LeagueSettings) -> None:
        super().__init__(seed, sorted(bots, key=lambda bot: bot.name), settings)
        self._reuse: Reuse | None = None
        # If it has gone since the run began, playing gives the same heats.
        if settings.reuse and Path(settings.reuse).exists():
            self._reuse = Reuse(Path(settings.reuse), seed, self.bots, self.settings, self.layout)

    def expected_hands(self) -> int:
        unplayed = self.layout.heats - len(self.ready_heats())
        return unplayed * (self.settings.heat_size or 1) * self.layout.rotations

    def ready_heats(self) -> frozenset[int]:
        return self._reuse.heats if self._reuse else frozenset()

    def ready_heat(self, index: int) -> Heat:
        assert self._reuse
        return self._reuse.heat(index)

    def play(self, recorder: HeatRecorder, progress: Progress | None = None) -> Heat:
        return recorder.close({**self.play_each_other(recorder, progress), "reused": False})

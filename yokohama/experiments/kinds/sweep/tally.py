"""A sweep's standings, and the confirmation of its best setting."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from yokohama.experiments.kinds.caveats import MOST_FOLDED
from yokohama.experiments.kinds.rates.versions import VersionsTally
from yokohama.experiments.labels import listed
from yokohama.experiments.results import Standing, Sweep
from yokohama.settings import SweepSettings
from yokohama.statistics.scoreboard import Scoreboard, Signs


class SweepTally(VersionsTally):
    """The first half of the heats is played by every setting, and the second by the best."""

    kind = "sweep"
    result_class = Sweep
    rival = "setting"

    def __init__(self, seed: str, names: Sequence[str], settings: SweepSettings) -> None:
        self._grid = dict(zip(names, settings.grid()))
        super().__init__(seed, names, len(self._grid), settings.hands, settings)
        self.planned = 2 * self.layout.heats
        self.best: str | None = None
        self._fresh: Scoreboard | None = None
        self._folded_in_ranking: Counter[str] = Counter()

    def stage_end(self) -> int:
        return self.planned if self.best else self.layout.heats

    def work(self, heats: float) -> float:
        first = min(heats, self.layout.heats)
        return first + (heats - first) / len(self.names)

    def _add(self, summary: Any) -> None:
        if self._fresh:
            self._score(self._fresh, summary)
            self.board.carrying = self.carried_over
            return
        super()._add(summary)
        self._folded_in_ranking = self.folded_hands.copy()
        if self.heats == self.layout.heats:
            self.best = self._ranking()[0]
            self._fresh = self._board([self.best], self.layout, self.settings)
            self._fresh.use_method(self.board.method)

    def _folded(self, name: str, board: Scoreboard) -> int:
        before = self._folded_in_ranking[name]
        return before if board is self.board else self.folded_hands[name] - before

    def _ranking(self) -> list[str]:
        return sorted(super()._ranking(), key=self._too_faulty(self.names).__contains__)

    def _contenders(self) -> list[str]:
        faulty = self._too_faulty(self.names)
        return [name for name in self._ranking() if name not in faulty]

    def _spoilers(self) -> dict[str, float]:
        """Faulty settings are only ranked last, as long as two others are left to compare."""
        if len(self._contenders()) < 2:
            return super()._spoilers()
        return self._too_faulty(self.opponents)

    def _about_faults(self) -> str:
        if faulty := list(self._too_faulty(self.names)):
            return (
                f"Ranked last and left out of the verdict, for faults in over {MOST_FOLDED:.0%} of "
                f"hands: {listed(faulty)}."
            )
        return super()._about_faults()

    def _hands_to_ask(self, hands: int) -> int:
        return hands // len(self.names)

    def _hands_ranked(self) -> int:
        return sum(map(self.board.hands, self.names))

    def _measured(self) -> Signs:
        return dict(zip(self._ranking(), (1, -1)))

    def _result_fields(self) -> dict[str, Any]:
        fields = super()._result_fields()
        leader = fields["standings"][0].name
        fields["standings"] = tuple(self._beside(leader, each) for each in fields["standings"])
        if self.best:
            fields["best"] = self._grid[self.best]
        if self.best and self._fresh and self._fresh.hands(self.best):
            fields["confirmation"] = fresh = self.described(self._standing(self.best, self._fresh))
            first = "First in the table" if self._obstacle() else "The best"
            fields["verdict"] = (
                f"{first} is {self.best}, which on fresh deals scores "
                f"{self.unit.show(fresh.bb_per_100)} {self.unit.name} "
                f"({self.unit.span(fresh.ci95)}). {fields['verdict']}"
            )
        return fields

    def _verdict(self, called: dict[str, str]) -> tuple[str, int | None]:
        verdict, more_hands = super()._verdict(called)
        return verdict.replace("more hands", "more hands, over all settings,"), more_hands

    def _beside(self, leader: str, standing: Standing) -> Standing:
        if standing.name == leader or not standing.hands:
            return standing
        gap = self.board.estimate({standing.name: 1, leader: -1})
        assert gap
        return evolve(standing, difference=gap.mean, difference_ci95=self._gap_interval(gap))

"""A sweep's standings, and the confirmation of its best setting."""

from collections.abc import Sequence

from yokohama.experiments import verdicts
from yokohama.experiments.kinds.rates.rates import Rates
from yokohama.experiments.kinds.rates.tally import RateTally
from yokohama.experiments.kinds.rates.versions import versions_layout
from yokohama.experiments.kinds.sweep.result import Sweep, SweepStanding
from yokohama.experiments.labels import labels
from yokohama.records.heat import Heat
from yokohama.settings import SweepSettings


class SweepTally(RateTally):
    """The first half of the heats is played by every setting, and the second by the best."""

    kind = "sweep"

    def __init__(self, seed: str, names: Sequence[str], settings: SweepSettings) -> None:
        """`names` are those of the grid's settings, and then the opponents."""
        super().__init__(seed)
        self._grid = dict(zip(names, settings.grid()))
        opponents = names[len(self._grid) :]
        layout = versions_layout(opponents, settings.hands, settings)
        self.rates = Rates(self, list(self._grid), layout, settings, opponents)
        self.planned = 2 * layout.heats
        self.best: str | None = None
        self._fresh: Rates | None = None  # the best's, in the second half

    def stage_end(self) -> int:
        return self.planned if self.best else self.rates.layout.heats

    def work(self, heats: float) -> float:
        first = min(heats, self.rates.layout.heats)
        return first + (heats - first) / len(self._grid)

    def _add(self, heat: Heat) -> None:
        (self._fresh or self.rates).add(heat)
        first = self.rates
        if self.heats == first.layout.heats:
            self.best = self._ranking()[0]
            self._fresh = Rates(self, [self.best], first.layout, first.settings, first.opponents)

    def result(self) -> Sweep:
        rates, ranking, faulty = self.rates, self._ranking(), self.rates.too_faulty(self._grid)
        standings = tuple(self._standing(name, ranking[0]) for name in ranking)
        # Faulty settings do not rule out a verdict, as long as two others are left to compare.
        finding = rates.judge(faulty if len(ranking) - len(faulty) > 1 else (), len(ranking))
        fresh, best = None, ""
        if self.best and self._fresh and self._fresh.board.hands(self.best):
            [fresh] = self._fresh.standings()
            score = fresh.bb_per_100, fresh.ci95, rates.unit
            best = verdicts.best_setting(self.best, *score, is_judged=not finding.obstacle)
        lead = finding.in_words(
            labels(standings), noun="setting", more_hands="more hands, over all settings,"
        )
        return Sweep(
            **rates.result_fields(),
            standings=standings,
            winner=finding.winner,
            verdict=verdicts.joined(
                best, lead, rates.caveats(verdicts.ranked_last(faulty) or None)
            ),
            more_hands=finding.more_hands,
            plain_hands=rates.plain_hands(dict(zip(ranking, (1, -1)))),
            best=self._grid[self.best] if self.best else None,
            confirmation=fresh,
        )

    def _ranking(self) -> list[str]:
        """By score, with the settings that have too many faults last."""
        faulty = self.rates.too_faulty(self._grid)
        return sorted(self.rates.board.ranking(), key=lambda name: name in faulty)

    def _standing(self, name: str, leader: str) -> SweepStanding:
        board, fields = self.rates.board, self.rates.standing_fields(name)
        if name == leader or not (gap := board.estimate({name: 1, leader: -1})):
            return SweepStanding(**fields)
        return SweepStanding(**fields, difference=gap.mean, difference_ci95=board.gap_interval(gap))

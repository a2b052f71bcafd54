"""The standings of one tournament, or the rates over many."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from attrs import evolve

from yokohama.experiments.kinds import caveats
from yokohama.experiments.results import Standing
from yokohama.experiments.tally import Tally
from yokohama.records.method import METHOD, Method
from yokohama.statistics.counts import mean_and_margin, wilson


class Finish(NamedTuple):
    name: str
    place: int
    purse: int
    hands: int = 0  # that it was dealt, if the run's method counts folded hands


class TournamentTally(Tally):
    """A heat is one tournament, and its summary lists each player's Finish, the best first."""

    kind = "tournament"
    summary_type = list[Finish]
    watches_memory = True  # whether its heats say who remembers

    def __init__(self, seed: str, repeat: int, method: Method = METHOD) -> None:
        super().__init__(seed)
        self.planned = repeat
        self.places: dict[str, Counter[int]] = defaultdict(Counter)
        self._method = method
        self._last: list[Finish] = []
        self._dealt: Counter[str] = Counter()

    def described(self, standing: Standing) -> Standing:
        standing, name = super().described(standing), standing.name
        if not self._method.counts_folded_hands:
            return standing
        folded, dealt = self.folded_hands[name], self._dealt[name]
        return evolve(
            standing,
            fault_share=min(1.0, folded / dealt) if dealt else None,
            remembers=name in self.remembering if self.watches_memory else None,
        )

    def _add(self, summary: Any) -> None:
        self._last = [Finish(*each) for each in summary]
        for each in self._last:
            self.places[each.name][each.place] += 1
            self._dealt[each.name] += each.hands

    def _result_fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"method": self._method.number}
        if self.planned == 1:
            standings = [
                Standing(name=name, faults=self.fault_counts[name], place=place, purse=purse)
                for name, place, purse, _ in self._last
            ]
            return fields | {"standings": tuple(standings)}
        standings = sorted(map(self._rates, self.places), key=lambda each: each.mean_place or 0)
        standings.sort(key=lambda each: -(each.win_rate or 0))
        if self.carried_over:
            fields["verdict"] = caveats.carried_over(self.carried_over)
        return fields | {"standings": tuple(standings), "tournaments": self.heats}

    def _rates(self, name: str) -> Standing:
        places, count = self.places[name], self.heats
        wins, top_three = places[1], places[1] + places[2] + places[3]
        mean, margin = mean_and_margin(places)
        return Standing(
            name=name,
            faults=self.fault_counts[name],
            win_rate=wins / count,
            win_rate_ci95=wilson(wins, count),
            top_three_rate=top_three / count,
            top_three_rate_ci95=wilson(top_three, count),
            mean_place=mean,
            mean_place_ci95=(max(1.0, mean - margin), min(float(len(self.places)), mean + margin)),
        )

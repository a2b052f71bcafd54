"""The standings of one tournament, or the rates over many."""

import math
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from yokohama.experiments import verdicts
from yokohama.experiments.kinds.tournament.result import (
    RepeatedStanding,
    RepeatedTournaments,
    TournamentResult,
    TournamentStanding,
)
from yokohama.experiments.labels import labels
from yokohama.experiments.tally import Tally
from yokohama.records.heat import Heat
from yokohama.settings import TournamentSettings
from yokohama.statistics.counts import is_surely_more, mean_and_margin, wilson
from yokohama.statistics.lead import Lead
from yokohama.statistics.scoreboard import ALPHA


class Finish(NamedTuple):
    name: str
    place: int
    purse: int
    hands: int = 0  # dealt to it, or 0 if the run's method does not count folded hands


class TournamentTally(Tally):
    """A heat is one tournament, and its summary lists each player's Finish, the best first."""

    kind = "tournament"
    summary_type = list[Finish]
    watches_memory = True  # whether its heats say who remembers

    def __init__(self, seed: str, settings: TournamentSettings) -> None:
        super().__init__(seed)
        self.planned = settings.repeat
        self.places: dict[str, Counter[int]] = defaultdict(Counter)
        self._method = settings.method
        self._last: list[Finish] = []
        self._dealt: Counter[str] = Counter()

    def _add(self, heat: Heat) -> None:
        self._last = [Finish(*each) for each in heat.summary]
        for each in self._last:
            self.places[each.name][each.place] += 1
            self._dealt[each.name] += each.hands

    def result(self) -> TournamentResult | RepeatedTournaments:
        fields: dict[str, Any] = self.result_fields() | {"method": self._method.number}
        if self.planned == 1:
            placed = tuple(
                TournamentStanding(**self.standing_fields(name), place=place, purse=purse)
                for name, place, purse, _ in self._last
            )
            return TournamentResult(**fields, standings=placed)
        ranked = sorted(map(self._rates, self.places), key=lambda s: (-s.win_rate, s.mean_place))
        verdict, winner = self._judge(ranked) if ranked else (None, None)
        return RepeatedTournaments(
            **fields,
            standings=tuple(ranked),
            tournaments=self.heats,
            verdict=verdict,
            winner=winner,
        )

    def _judge(self, ranked: list[RepeatedStanding]) -> tuple[str, str | None]:
        """The verdict, and the winner if it names one."""
        if self.carried_over:
            return verdicts.carried_over(self.carried_over), None
        first, called = ranked[0], labels(ranked)
        wins = {each.name: self.places[each.name][1] for each in ranked}
        most = wins.pop(first.name)
        headline = verdicts.most_wins(called[first.name], most, self.heats, first.win_rate_ci95)
        shares = {each.name: each.fault_share or 0.0 for each in ranked}
        if faulty := {name: each for name, each in shares.items() if each > verdicts.MOST_FOLDED}:
            return verdicts.joined(headline, verdicts.too_faulty(faulty)), None
        # Any pair could have come out on top, so the error is shared among them all.
        pairs = math.comb(len(ranked), 2)
        behind = {name: None for name in wins if is_surely_more(most, wins[name], ALPHA / pairs)}
        rivals = [name for name in wins if name not in behind]
        lead = Lead(first.name, rivals, list(behind), pairs, False, None)
        told = verdicts.of_lead(lead, called, beats="wins more often than")
        verdict = verdicts.joined(headline, told, verdicts.had_faults(self.fault_counts))
        return verdict, None if rivals else first.name

    def standing_fields(self, name: str) -> dict[str, Any]:
        fields, dealt = super().standing_fields(name), self._dealt[name]
        if self._method.counts_folded_hands and dealt:
            fields["fault_share"] = min(1.0, self.folded_hands[name] / dealt)
        if self._method.counts_folded_hands and self.watches_memory:
            fields["remembers"] = name in self.remembering
        return fields

    def _rates(self, name: str) -> RepeatedStanding:
        places, count = self.places[name], self.heats
        wins, top_three = places[1], places[1] + places[2] + places[3]
        mean, margin = mean_and_margin(places)
        return RepeatedStanding(
            **self.standing_fields(name),
            win_rate=wins / count,
            win_rate_ci95=wilson(wins, count),
            top_three_rate=top_three / count,
            top_three_rate_ci95=wilson(top_three, count),
            mean_place=mean,
            mean_place_ci95=(max(1.0, mean - margin), min(float(len(self.places)), mean + margin)),
        )

"""A league's standings."""

import math
from collections.abc import Sequence
from itertools import permutations
from typing import Any

from attrs import evolve

from yokohama.experiments.kinds import caveats
from yokohama.experiments.kinds.rates.layout import Layout
from yokohama.experiments.kinds.rates.tally import MIN_DEALS, RateTally
from yokohama.experiments.labels import listed
from yokohama.experiments.results import League, Pairing, Standing
from yokohama.poker.chance import Chance
from yokohama.settings import LeagueSettings
from yokohama.statistics.lives import MIN_HEATS
from yokohama.statistics.moments import Estimate
from yokohama.statistics.ranks import Rank, by_runoff, by_total
from yokohama.statistics.scoreboard import ALPHA, Scoreboard, Summary

_UNKNOWN = Estimate(0.0, math.inf)


class LeagueSummary(Summary):
    reused: bool


def league_layout(names: Sequence[str], settings: LeagueSettings) -> Layout:
    """In order of name, so that a pairing is the same whoever else has entered."""
    pairings = math.comb(len(names), 2)
    hands = -(-settings.hands // 2) * 2 if settings.duplicate else settings.hands
    return Layout(sorted(names), 2, 2, hands * pairings, settings, pairings)


def pairing_chance(seed: str, layout: Layout, heat: int) -> Chance:
    turn, table = divmod(heat, len(layout.tables))
    return Chance.from_seed(seed).at("pairing", *layout.tables[table], turn)


class LeagueTally(RateTally):
    kind = "league"
    summary_type = LeagueSummary
    result_class = League
    rival = ""  # its verdict does not go by pairs
    always_counts_folded_hands = True
    settings: LeagueSettings

    def __init__(self, seed: str, names: Sequence[str], settings: LeagueSettings) -> None:
        layout = league_layout(names, settings)
        board = Scoreboard(layout.tables, layout.rotations, settings)
        super().__init__(seed, sorted(names), settings, layout, board, 2)
        self._table_of = {pair: at for at, pair in enumerate(layout.tables)}
        self._table_of |= {pair[::-1]: at for pair, at in self._table_of.items()}
        self._played: set[int] = set()  # tables, in this run

    def chance(self, heat: int) -> Chance:
        return pairing_chance(self.seed, self.layout, heat)

    def _add(self, summary: LeagueSummary) -> None:
        super()._add(summary)
        if not summary["reused"]:
            self._played.add((self.heats - 1) % len(self.layout.tables))

    def _result_fields(self) -> dict[str, Any]:
        plain = [self._with_faults(self._standing(name, self.board)) for name in self.names]
        ranks = self._ranks(plain)
        standings = [
            evolve(each, place=rank.place, place_range=(rank.best, rank.worst))
            for each in plain
            for rank in [ranks[each.name]]
        ]
        standings.sort(key=lambda each: each.place or 0)
        first = [each.name for each in standings if ranks[each.name].best == 1]
        obstacle = self._obstacle()
        return self._measure_fields() | {
            "standings": standings,
            "winner": first[0] if len(first) == 1 and not obstacle else None,
            "verdict": (obstacle[0] if obstacle else self._summed_up(first)) + self._caveats(),
            "cross_table": self._cross_table([each.name for each in standings]),
            "refused": self.settings.refused,
            "whole_names": {k: v for k, v in self.settings.whole_names.items() if k != v},
            "rank_by": self.settings.rank_by,
            "played_pairings": len(self._played),
        }

    def _with_faults(self, standing: Standing) -> Standing:
        return evolve(standing, flagged=(standing.fault_share or 0) > caveats.MOST_FOLDED)

    def _obstacle(self) -> tuple[str, None] | None:
        if self.carried_over:
            return caveats.carried_over(self.carried_over), None
        if self._lacks_heats():
            enough = self._pairings_of(self.board.rounds_needed())
            return self._too_few_heats(enough), None
        return ("Undecided: too few hands to tell.", None) if self._is_early() else None

    def _pairings_of(self, heats: int) -> str:
        deals = max(heats * self.settings.heat_size, math.ceil(MIN_DEALS / (len(self.names) - 1)))
        return f"{deals * self.layout.rotations:,} hands in each pairing"

    def _ranks(self, standings: Sequence[Standing]) -> dict[str, Rank]:
        """The sound entrants, then the flagged, then any that have yet to play."""
        ranks: dict[str, Rank] = {}
        played = [each for each in standings if each.hands]
        for is_flagged in False, True:
            names = [each.name for each in played if each.flagged == is_flagged]
            if self.settings.rank_by == "runoff" and not is_flagged:
                found = by_runoff(names, lambda field: self._scores(field, field))
            else:
                found = by_total(self._scores(names, self.names))
            before = len(ranks)
            ranks |= {name: Rank(*(before + at for at in rank)) for name, rank in found.items()}
        count = len(standings)
        ranks = {
            each.name: ranks.get(each.name, Rank(len(played) + 1, 1, count)) for each in standings
        }
        if self._obstacle():
            return {name: Rank(rank.place, 1, count) for name, rank in ranks.items()}
        return ranks

    def _scores(self, names: Sequence[str], field: Sequence[str]) -> dict[str, Estimate]:
        def score(name: str) -> Estimate | None:
            tables = [self._table_of[name, other] for other in field if other != name]
            return self.board.estimate({name: 1}, alpha=ALPHA / len(self.names), among=tables)

        return {name: score(name) or _UNKNOWN for name in names}

    def _is_early(self) -> bool:
        least = self.board.least_deals()
        return least < 2 or least * (len(self.names) - 1) < MIN_DEALS

    def _cross_table(self, order: Sequence[str]) -> tuple[Pairing, ...]:
        return tuple(
            Pairing(name, other, rate.mean, self._rate_interval(rate))
            for name, other in permutations(order, 2)
            if (rate := self.board.estimate({name: 1}, among=[self._table_of[name, other]]))
        )

    def _summed_up(self, first: Sequence[str]) -> str:
        if len(first) == 1:
            return f"{first[0]} is first, with 95% confidence."
        text = f"Undecided: {listed(first)} could each be first, with 95% confidence."
        is_short = self.layout.deals < MIN_HEATS * self.settings.heat_size
        if self.settings.rank_by == "runoff" and self.remembering & set(first) and is_short:
            text += f" The last round of a runoff needs {self._pairings_of(MIN_HEATS)}."
        return text

    def _about_faults(self) -> str:
        if not (flagged := list(self._too_faulty(self.names))):
            return ""
        return (
            f"Flagged for faults in over {caveats.MOST_FOLDED:.0%} of hands, and placed last: "
            f"{listed(flagged)}."
        )

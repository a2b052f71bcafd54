"""A league's standings."""

import math
from collections.abc import Sequence
from itertools import permutations

from yokohama.experiments import verdicts
from yokohama.experiments.kinds.league.result import League, LeagueStanding
from yokohama.experiments.kinds.rates.layout import HeatLayout
from yokohama.experiments.kinds.rates.rates import MIN_DEALS, Rates
from yokohama.experiments.kinds.rates.tally import RateTally
from yokohama.poker.chance import Chance
from yokohama.records.heat import Heat
from yokohama.settings import LeagueSettings
from yokohama.statistics.lives import MIN_HEATS
from yokohama.statistics.moments import Estimate
from yokohama.statistics.ranks import Rank, by_runoff, by_total
from yokohama.statistics.scoreboard import ALPHA, Summary

_UNKNOWN = Estimate(0.0, math.inf)


class LeagueSummary(Summary):
    reused: bool


class LeagueLayout(HeatLayout):
    """A pairing's seats and cards go by its two names, so they are the same whoever else enters."""

    def __init__(self, names: Sequence[str], settings: LeagueSettings) -> None:
        pairings = math.comb(len(names), 2)
        hands = -(-settings.hands // 2) * 2 if settings.duplicate else settings.hands
        super().__init__(sorted(names), 2, 2, hands * pairings, settings, pairings)

    def chance(self, seed: str, heat: int) -> Chance:
        turn, table = divmod(heat, len(self.tables))
        return Chance.from_seed(seed).at("pairing", *self.tables[table], turn)


class LeagueTally(RateTally):
    kind = "league"
    summary_type = LeagueSummary

    def __init__(self, seed: str, names: Sequence[str], settings: LeagueSettings) -> None:
        super().__init__(seed)
        self.settings, self._names, layout = settings, sorted(names), LeagueLayout(names, settings)
        self.rates, self.planned = Rates(self, self._names, layout, settings), layout.heats
        self._table_of = {pair: at for at, pair in enumerate(layout.tables)}
        self._table_of |= {pair[::-1]: at for pair, at in self._table_of.items()}
        self._played: set[int] = set()  # the tables with a heat that was not reused

    def _add(self, heat: Heat) -> None:
        self.rates.add(heat)
        if not heat.summary["reused"]:
            self._played.add(self.rates.last_table())

    def result(self) -> League:
        rates, obstacle, flagged = self.rates, self._obstacle(), self.rates.too_faulty(self._names)
        ranks, any_place = self._ranks(list(flagged)), (1, len(self._names))
        order = sorted(self._names, key=lambda name: ranks[name].place)
        standings = tuple(
            LeagueStanding(
                **rates.standing_fields(name),
                place=ranks[name].place,
                place_range=any_place if obstacle else (ranks[name].best, ranks[name].worst),
                flagged=name in flagged,
            )
            for name in order
        )
        first = [name for name in order if ranks[name].best == 1]
        verdict = obstacle or self._verdict(first)
        return League(
            **rates.result_fields(),
            standings=standings,
            winner=first[0] if len(first) == 1 and not obstacle else None,
            verdict=verdicts.joined(verdict, rates.caveats(verdicts.flagged(flagged))),
            cross_table=rates.pairings((*p, [self._table_of[p]]) for p in permutations(order, 2)),
            refused=self.settings.refused,
            whole_names={k: v for k, v in self.settings.whole_names.items() if k != v},
            rank_by=self.settings.rank_by,
            played_pairings=len(self._played),
        )

    def _obstacle(self) -> str:
        """Why no entrant's place is sure whatever the scores, or nothing."""
        if self.carried_over:
            return verdicts.carried_over(self.carried_over)
        if self.rates.lacks_heats(self._names):
            hands = self._hands_in_a_pairing(self.rates.board.rounds_needed())
            return self.rates.too_few_heats(verdicts.in_each_pairing(hands))
        least = self.rates.board.least_deals()
        is_early = least < 2 or least * (len(self._names) - 1) < MIN_DEALS
        return verdicts.too_few_hands() if is_early else ""

    def _verdict(self, first: Sequence[str]) -> str:
        verdict = verdicts.could_be_first(first)
        is_short = self.rates.layout.deals < MIN_HEATS * self.settings.heat_size
        is_open_runoff = self.settings.rank_by == "runoff" and len(first) > 1
        if is_open_runoff and is_short and self.remembering & set(first):
            return f"{verdict} {verdicts.runoff_needs(self._hands_in_a_pairing(MIN_HEATS))}"
        return verdict

    def _hands_in_a_pairing(self, heats: int) -> int:
        """The hands that a pairing needs to have `heats` heats, and a verdict."""
        deals = max(heats * self.settings.heat_size, math.ceil(MIN_DEALS / (len(self._names) - 1)))
        return deals * self.rates.layout.rotations

    def _ranks(self, flagged: Sequence[str]) -> dict[str, Rank]:
        """The sound entrants, then the flagged, then any that have yet to play."""
        played = [name for name in self._names if self.rates.board.hands(name)]
        sound = [name for name in played if name not in flagged]
        if self.settings.rank_by == "runoff":
            ranks = by_runoff(sound, lambda field: self._scores(field, field))
        else:
            ranks = by_total(self._scores(sound, self._names))
        for name, rank in by_total(self._scores(flagged, self._names)).items():
            ranks[name] = Rank(*(len(sound) + at for at in rank))
        return dict.fromkeys(self._names, Rank(len(played) + 1, 1, len(self._names))) | ranks

    def _scores(self, names: Sequence[str], field: Sequence[str]) -> dict[str, Estimate]:
        """What each of `names` won from `field`, with intervals that hold for all at once."""
        board, alpha = self.rates.board, ALPHA / len(self._names)

        def score(name: str) -> Estimate | None:
            tables = [self._table_of[name, other] for other in field if other != name]
            return board.estimate({name: 1}, alpha=alpha, among=tables)

        return {name: score(name) or _UNKNOWN for name in names}

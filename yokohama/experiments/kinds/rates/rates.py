"""Win rates from a run's heats, and whether they allow a verdict."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from yokohama.experiments import verdicts
from yokohama.experiments.kinds.rates.layout import HeatLayout
from yokohama.experiments.kinds.rates.result import Pairing, RateStanding
from yokohama.experiments.tally import Tally
from yokohama.experiments.units import unit_of
from yokohama.records.heat import Heat
from yokohama.settings import MatchSettings
from yokohama.statistics.lead import Lead, lead_of, two_figures
from yokohama.statistics.luck import RAW
from yokohama.statistics.scoreboard import Scoreboard, Signs

MIN_DEALS = 100  # at each table, before any verdict


class Finding(NamedTuple):
    """Either a `lead`, or the `obstacle` to any verdict, whatever the scores."""

    lead: Lead | None
    obstacle: str = ""
    more_hands: int | None = None  # that would decide it

    @property
    def winner(self) -> str | None:
        return self.lead.leader if self.lead and not self.lead.rivals else None

    def in_words(self, called: Mapping[str, str], **phrases: str) -> str:
        return verdicts.of_lead(self.lead, called, **phrases) if self.lead else self.obstacle


class Rates:
    """The scores of `names` in the heats that a tally passes on. A sweep's tally has two of these.

    They play each other at the layout's tables or, if there are `opponents`, each plays them all.
    """

    def __init__(
        self,
        tally: Tally,
        names: Sequence[str],
        layout: HeatLayout,
        settings: MatchSettings,
        opponents: Sequence[str] = (),
    ) -> None:
        self.names, self.opponents, self.layout, self.settings = names, opponents, layout, settings
        self.unit = unit_of(settings)
        scored = [names] * len(layout.tables) if opponents else layout.tables
        against = layout.tables if opponents else None
        self.board = Scoreboard(scored, layout.rotations, layout.seats, settings, against)
        self.board.remembering, self.board.carrying = tally.remembering, tally.carried_over
        self._tally = tally
        self._hands = 0
        self._folded: Counter[str] = Counter()

    def add(self, heat: Heat) -> None:
        self.board.add(self.last_table(), heat.summary)
        self._hands += heat.hands
        self._folded += heat.folded_hands

    def last_table(self) -> int:
        """The index of the table at which the tally's latest heat was played."""
        return (self._tally.heats - 1) % len(self.layout.tables)

    def standing_fields(self, name: str) -> dict[str, Any]:
        """The keywords of a bot's RateStanding."""
        best, raw = self.board.estimate({name: 1}), self.board.estimate({name: 1}, RAW)
        won = self.board.games_won.get(name, ())
        return self._tally.standing_fields(name) | {
            "games": len(won) or None,
            "game_win_rate": sum(won) / len(won) if won else None,
            "bb_per_100": best and best.mean,
            "ci95": best and self.board.rate_interval(best),
            "raw_bb_per_100": raw and raw.mean,
            "raw_ci95": raw and self.board.rate_interval(raw),
            "hands": self.board.hands(name),
            "fault_share": self.fault_share(name),
            "remembers": self.remembers(name),
        }

    def standings(self) -> tuple[RateStanding, ...]:
        return tuple(RateStanding(**self.standing_fields(name)) for name in self.board.ranking())

    def result_fields(self) -> dict[str, Any]:
        """The keywords of a RateResult, but for its standings and verdict."""
        return self._tally.result_fields() | {
            "estimate": self.board.best,
            "method": self.settings.method.number,
            "life_hands": self._life_hands() if self._tally.remembering else None,
            "unit": self.unit,
        }

    def pairings(self, pairs: Iterable[tuple[str, str, Sequence[int]]]) -> tuple[Pairing, ...]:
        """A cross-table, from each bot and opponent with the tables at which that opponent sat."""
        return tuple(
            Pairing(name, other, rate.mean, self.board.rate_interval(rate))
            for name, other, tables in pairs
            if (rate := self.board.estimate({name: 1}, among=tables))
        )

    def plain_hands(self, figure: Signs) -> int | None:
        """How many hands of plain dealing would measure `figure` as precisely."""
        saving = self.settings.method.removes_card_luck and self.board.saving(figure)
        return two_figures(saving * self._hands) if saving else None

    def remembers(self, name: str) -> bool | None:
        return name in self._tally.remembering if self.settings.method.counts_lives else None

    def fault_share(self, name: str) -> float | None:
        if not self.settings.method.counts_folded_hands:
            return None
        return min(1.0, self._folded[name] / (self.board.hands(name) or 1))

    def too_faulty(self, names: Iterable[str]) -> dict[str, float]:
        """Those whose scores measure their faults more than their play, with their fault shares."""
        shares = {name: self.fault_share(name) or 0.0 for name in names}
        return {name: share for name, share in shares.items() if share > verdicts.MOST_FOLDED}

    def lacks_heats(self, names: Iterable[str]) -> bool:
        """Whether somebody remembers, and there are too few heats to give `names` intervals."""
        rates = (self.board.estimate({name: 1}) for name in names)
        return bool(self._tally.remembering) and any(not r or math.isinf(r.margin) for r in rates)

    def too_few_heats(self, enough: str) -> str:
        """The verdict when it `lacks_heats`. `enough` is how many hands to play, in words."""
        has_programs = self.settings.whole_games or self.settings.keeps_order
        return verdicts.too_few_heats(self._tally.remembering, enough, has_programs)

    def judge(self, left_out: Iterable[str] = (), plays_each: int = 1) -> Finding:
        """Whether the leader is clearly ahead. The scores and faults of `left_out` are ignored.

        The run plays `plays_each` hands for each one that its `hands` setting asks for.
        """
        board, tally, ignored = self.board, self._tally, set(left_out)
        if tally.carried_over:
            return Finding(None, verdicts.carried_over(tally.carried_over))
        if faulty := self.too_faulty(n for n in (*self.names, *self.opponents) if n not in ignored):
            return Finding(None, verdicts.too_faulty(faulty))
        ranking = [name for name in board.ranking() if name not in ignored]
        # The hands that one more deal at every table adds.
        per_deal = self.layout.rotations * len(self.layout.tables)
        per_deal *= len(self.names) if self.opponents else 1
        if self.lacks_heats(ranking):
            deals = board.rounds_needed() * self.settings.heat_size
            hands = max(MIN_DEALS, deals, board.least_deals() + 1) * per_deal
            told = self.too_few_heats(f"{hands // plays_each:,} hands")
            return Finding(None, told, hands - self._hands)
        if board.least_deals() < MIN_DEALS:
            more = MIN_DEALS * per_deal - self._hands
            return Finding(None, verdicts.too_few_hands(more), more)
        lead = lead_of(board, ranking, len(self.names), self._hands)
        return Finding(lead, more_hands=lead.more_hands)

    def caveats(self, about_faults: str | None = None) -> str:
        """The sentences that follow a verdict. `about_faults` replaces the usual one on faults."""
        tally = self._tally
        is_said = self.too_faulty([*self.names, *self.opponents]) and not tally.carried_over
        if about_faults is None:
            about_faults = "" if is_said else verdicts.had_faults(tally.fault_counts)
        return verdicts.joined(
            verdicts.remembering(tally.remembering, self._life_hands()),
            verdicts.whole_games(self.settings.heat_size) if self.settings.whole_games else "",
            *self.settings.caveats,
            verdicts.EXTENDED if self.settings.extended else "",
            about_faults,
            self.settings.method.caveat,
        )

    def _life_hands(self) -> int:
        return min(self.settings.heat_size, self.layout.deals)

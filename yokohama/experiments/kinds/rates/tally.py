"""The standings and verdict of a run that is scored in bb/100."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar, Self

from yokohama.experiments.kinds import caveats
from yokohama.experiments.kinds.rates.hands import deal_keys
from yokohama.experiments.kinds.rates.layout import Layout
from yokohama.experiments.labels import labels, listed
from yokohama.experiments.results import Standing
from yokohama.experiments.tally import Tally
from yokohama.experiments.units import unit_of
from yokohama.poker.chance import Chance, heat_chance
from yokohama.records.method import Method
from yokohama.records.played import PlayedHand
from yokohama.settings import MatchSettings
from yokohama.statistics.luck import RAW
from yokohama.statistics.moments import Estimate, Interval, Unbounded
from yokohama.statistics.scoreboard import ALPHA, Scoreboard, Signs, Summary

MIN_DEALS = 100  # at each table, before any verdict
LEVEL = 1e-9


class RateTally(Tally):
    """Ranks `names`, which a subclass lays out at tables."""

    summary_type: ClassVar[Any] = Summary
    rival = "bot"  # what one of `names` is, in the verdict
    always_counts_folded_hands = False  # whatever its method

    def __init__(
        self,
        seed: str,
        names: Sequence[str],
        settings: MatchSettings,
        layout: Layout,
        board: Scoreboard,
        seats: int,
    ) -> None:
        super().__init__(seed)
        self.names = names
        self.settings = settings
        self.layout = layout
        self.board = board
        self.unit = unit_of(settings)
        self.planned = layout.heats
        self._pairs = max(1, math.comb(len(names), 2))
        purse = 100.0 * settings.most_lost  # nobody can lose more, nor win more from another
        self._bounds = -purse, purse * (seats - 1)

    def by_method(self, method: Method) -> Self:
        """For a stored run, which keeps the figures that it had. Call it before adding a heat."""
        self.board.use_method(method)
        return self

    def is_finished(self) -> bool:
        if super().is_finished():
            return True
        is_look = self.settings.until_decided and not self.heats % len(self.layout.tables)
        return is_look and self.board.can_stop() and self._winner() is not None

    def chance(self, heat: int) -> Chance:
        return heat_chance(self.seed, heat)

    def streams_of(self, hand: PlayedHand) -> tuple[int, ...]:
        keys = deal_keys(self.chance(hand.heat), hand.number, len(hand.players))
        return keys[1:] if self.settings.shares_streams else ()

    def _add(self, summary: Any) -> None:
        self._score(self.board, summary)

    def _score(self, board: Scoreboard, summary: Any) -> None:
        board.remembering, board.carrying = self.remembering, self.carried_over
        board.add((self.heats - 1) % len(self.layout.tables), summary)

    def _result_fields(self) -> dict[str, Any]:
        standings = tuple(self._standing(name, self.board) for name in self._ranking())
        verdict, more_hands = self._verdict(labels([self.described(each) for each in standings]))
        return self._measure_fields() | {
            "standings": standings,
            "winner": self._winner(),
            "verdict": verdict + self._caveats(),
            "more_hands": more_hands,
            "plain_hands": self._plain_hands(),
        }

    def _measure_fields(self) -> dict[str, Any]:
        return {
            "estimate": self.board.best,
            "method": self.board.method.number,
            "life_hands": self._life_hands() if self.remembering else None,
            "unit": self.unit,
        }

    def _life_hands(self) -> int:
        return min(self.settings.heat_size, self.layout.deals)

    def _plain_hands(self) -> int | None:
        saving = self.board.method.removes_card_luck and self.board.saving(self._measured())
        return _rounded(saving * self._hands_ranked()) if saving else None

    def _measured(self) -> Signs:
        """The figure by whose precision the run's worth in plain hands is judged."""
        return {self._ranking()[0]: 1}

    def _hands_ranked(self) -> int:
        return self.hands

    def _standing(self, name: str, board: Scoreboard) -> Standing:
        best, raw = board.estimate({name: 1}), board.estimate({name: 1}, RAW)
        return Standing(
            name=name,
            faults=self.fault_counts[name],
            bb_per_100=best and best.mean,
            ci95=best and self._rate_interval(best),
            raw_bb_per_100=raw and raw.mean,
            raw_ci95=raw and self._rate_interval(raw),
            hands=board.hands(name),
            fault_share=self._fault_share(name, board),
            remembers=self._remembers(name),
            games=len(won := board.games_won.get(name, ())) or None,
            games_won=sum(won) / len(won) if won else None,
        )

    def _remembers(self, name: str) -> bool | None:
        return name in self.remembering if self.board.method.counts_lives else None

    def _fault_share(self, name: str, board: Scoreboard) -> float | None:
        if not (board.method.counts_folded_hands or self.always_counts_folded_hands):
            return None
        return min(1.0, self._folded(name, board) / (board.hands(name) or 1))

    def _folded(self, name: str, board: Scoreboard) -> int:
        """Of the hands on that board."""
        return self.folded_hands[name]

    def _too_faulty(self, names: Sequence[str]) -> dict[str, float]:
        shares = {name: self._fault_share(name, self.board) or 0.0 for name in names}
        return {name: share for name, share in shares.items() if share > caveats.MOST_FOLDED}

    def _spoilers(self) -> dict[str, float]:
        """The bots whose faults rule out a verdict, with their shares."""
        return self._too_faulty(self.names)

    def _rate_interval(self, rate: Estimate) -> Interval:
        return _within(rate, *self._bounds)

    def _gap_interval(self, gap: Estimate) -> Interval:
        widest = self._bounds[1] - self._bounds[0]
        return _within(gap, -widest, widest)

    def _gap(self, name: str, other: str) -> Estimate:
        # Any pair could have come out on top, so the error is shared among them all.
        gap = self.board.estimate({name: 1, other: -1}, alpha=ALPHA / self._pairs)
        return gap or Estimate(0.0, math.inf)

    def _ranking(self) -> list[str]:
        rates = {name: self.board.estimate({name: 1}) for name in self.names}
        return sorted(rates, key=lambda name: -rate.mean if (rate := rates[name]) else math.inf)

    def _is_early(self) -> bool:
        return self.board.least_deals() < MIN_DEALS

    def _contenders(self) -> list[str]:
        """Those that the verdict is about, the best first."""
        return self._ranking()

    def _lacks_heats(self) -> bool:
        if not self.remembering:
            return False
        rates = (self.board.estimate({name: 1}) for name in self._contenders())
        return any(not rate or math.isinf(rate.margin) for rate in rates)

    def _obstacle(self) -> tuple[str, int | None] | None:
        """Why there is no verdict whatever the scores, with the hands that would mend that."""
        if self.carried_over:
            return caveats.carried_over(self.carried_over), None
        if spoilers := self._spoilers():
            return caveats.too_faulty(spoilers), None
        if self._lacks_heats():
            deals = max(MIN_DEALS, self.board.rounds_needed() * self.settings.heat_size)
            more = max(deals, self.board.least_deals() + 1) * self._hands_in_a_deal()
            more -= self._hands_ranked()
            enough = f"{self._hands_to_ask(self._hands_ranked() + more):,} hands"
            return self._too_few_heats(enough), more
        if self._is_early():
            more = MIN_DEALS * self._hands_in_a_deal() - self._hands_ranked()
            return f"Undecided: too few hands to tell. Play at least {more:,} more.", more
        return None

    def _too_few_heats(self, enough: str) -> str:
        has_programs = self.settings.whole_games or self.settings.keeps_order
        return caveats.too_few_heats(self.remembering, enough, has_programs)

    def _hands_to_ask(self, hands: int) -> int:
        """What to give as `--hands`, for that many to be ranked."""
        return hands

    def _rivals(self) -> list[str]:
        """Those whom the leader is not clearly ahead of."""
        leader, *others = self._contenders()
        gaps = {other: self._gap(leader, other) for other in others}
        return [other for other, gap in gaps.items() if gap.mean <= gap.margin + LEVEL]

    def _winner(self) -> str | None:
        return None if self._obstacle() or self._rivals() else self._contenders()[0]

    def _verdict(self, called: dict[str, str]) -> tuple[str, int | None]:
        """In words, with the hands that would decide it."""
        if obstacle := self._obstacle():
            return obstacle
        leader, *others = self._contenders()
        rivals = self._rivals()
        sure = "95% confidence" + f", allowing for {self._pairs} comparisons" * (self._pairs > 1)
        if not rivals:
            beaten = f"every other {self.rival}" if len(others) > 1 else called[others[0]]
            return f"{self._ahead(called[leader], beaten)}, with {sure}.", None
        close = listed([called[name] for name in rivals])
        verdict = f"Undecided: {called[leader]} cannot be told from {close} with {sure}."
        if behind := [called[name] for name in others if name not in rivals]:
            verdict += f" But {self._ahead(called[leader], listed(behind))}."
        gaps = [self._gap(leader, rival) for rival in rivals]
        if min(gap.mean for gap in gaps) < LEVEL:
            return f"{verdict} They are exactly level.", None
        if any(math.isinf(gap.margin) for gap in gaps):  # stopped part of the way through a round
            return verdict, None
        times = max(self.board.times_needed(gap, ALPHA / self._pairs) for gap in gaps)
        more = _rounded(self._hands_ranked() * (times - 1))
        return f"{verdict} If the gap is real, about {more:,} more hands would show it.", more

    def _ahead(self, leader: str, others: str) -> str:
        """What a clear gap between scores shows."""
        return f"{leader} beats {others}"

    def _hands_in_a_deal(self) -> int:
        """Played when every table has one more deal."""
        return self.layout.rotations * len(self.layout.tables)

    def _caveats(self) -> str:
        said = []
        if self.remembering:
            said.append(caveats.remembering(self.remembering, self._life_hands()))
        if self.settings.whole_games:
            said.append(caveats.whole_games(self.settings.heat_size))
        said += self.settings.caveats
        if self.settings.extended:
            said.append("It was extended after its result was seen, so its intervals are wider.")
        said += [self._about_faults(), self.board.method.caveat]
        return "".join(f" {sentence}" for sentence in said if sentence)

    def _about_faults(self) -> str:
        if not self.fault_counts or (self._spoilers() and not self.carried_over):
            return ""
        return f"{listed(list(self.fault_counts))} had faults, so this may measure a bug."


def _within(estimate: Estimate, least: float, most: float) -> Interval:
    low, high = estimate.interval
    ends = min(max(low, least), estimate.mean), max(min(high, most), estimate.mean)
    return Unbounded(ends) if math.isinf(estimate.margin) else ends


def _rounded(hands: float) -> int:
    """To two figures."""
    whole = max(1, round(hands))
    return round(whole, 2 - len(str(whole)))

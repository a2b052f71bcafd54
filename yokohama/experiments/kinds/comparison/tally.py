"""A comparison's difference, opponent by opponent and departure by departure."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from yokohama.experiments.kinds.comparison.departures import (
    EXAMPLES,
    UNATTRIBUTED,
    Example,
    Group,
    Where,
    extremes,
)
from yokohama.experiments.kinds.rates.versions import VersionsTally
from yokohama.experiments.results import Comparison, Departure, Opponent
from yokohama.settings import ComparisonSettings
from yokohama.statistics.luck import RAW
from yokohama.statistics.moments import Moments
from yokohama.statistics.scoreboard import ALPHA, Signs, Summary


class ComparisonSummary(Summary):
    departures: list[Group]


class ComparisonTally(VersionsTally):
    kind = "comparison"
    summary_type = ComparisonSummary
    result_class = Comparison

    def __init__(self, seed: str, names: Sequence[str], settings: ComparisonSettings) -> None:
        super().__init__(seed, names, 2, -(-settings.hands // 2), settings)
        self.new, self.old = self.names
        self._counts: Counter[Where] = Counter()
        self._moments: dict[Where, dict[int, Moments]] = defaultdict(dict)  # by table
        self._examples: dict[Where, list[Example]] = defaultdict(list)
        self._hands_before = 0

    def _add(self, summary: ComparisonSummary) -> None:
        super()._add(summary)
        table, before = (self.heats - 1) % len(self.layout.tables), self._hands_before
        for group in summary["departures"]:
            where = group["where"]
            self._counts[where] += group["count"]
            moments = self._moments[where].setdefault(table, Moments([self.new]))
            moments.add(summary["deals"], group["sums"])
            found = [Example(x.chips, x.new + before, x.old + before) for x in group["examples"]]
            self._examples[where] = extremes(self._examples[where] + found)
        self._hands_before = self.hands

    def _measured(self) -> Signs:
        return {self.new: 1, self.old: -1}

    def _result_fields(self) -> dict[str, Any]:
        fields = super()._result_fields() | {"new": self.new, "old": self.old}
        gap, raw = self.board.estimate(self._measured()), self.board.estimate(self._measured(), RAW)
        if not gap or not raw:
            return fields
        may_judge = not self._obstacle()
        parts = {where: self._departure(where, may_judge) for where in self._counts}
        unattributed = parts.pop(UNATTRIBUTED, None)
        departures = sorted(parts.values(), key=lambda each: -abs(each.bb_per_100))
        if largest := next((each for each in departures if each.sure), None):
            fields["verdict"] += self._in_words(largest)
        return fields | {
            "difference": gap.mean,
            "ci95": self._gap_interval(gap),
            "raw_difference": raw.mean,
            "raw_ci95": self._gap_interval(raw),
            "opponents": tuple(self._opponents()),
            "departures": tuple(departures),
            "luck": gap.mean - raw.mean,
            "unattributed": unattributed.bb_per_100 if unattributed else 0.0,
        }

    def _verdict(self, called: dict[str, str]) -> tuple[str, int | None]:
        verdict, more_hands = super()._verdict(called)
        if self.hands and not self._counts:
            verdict += " They played every hand alike."
        return verdict, more_hands

    def _in_words(self, each: Departure) -> str:
        amount = f"{self.unit.show(abs(each.bb_per_100))[1:]} {self.unit.name}"
        return (
            f" {self.new} {'gains' if each.bb_per_100 > 0 else 'loses'} {amount} by choosing "
            f"{each.new} where {self.old} chooses {each.old} ({each.street}, {each.position})."
        )

    def _opponents(self) -> Iterator[Opponent]:
        for name in self.opponents:
            among = [at for at, table in enumerate(self.layout.tables) if name in table]
            gap, new, old = (
                self.board.estimate(signs, among=among)
                for signs in (self._measured(), {self.new: 1}, {self.old: 1})
            )
            if gap and new and old:
                yield Opponent(
                    name=name,
                    source=self.origins.get(name, (None,))[0],
                    difference=gap.mean,
                    ci95=self._gap_interval(gap),
                    new_bb_per_100=new.mean,
                    old_bb_per_100=old.mean,
                    fault_share=self._fault_share(name, self.board),
                    remembers=self._remembers(name),
                )

    def _departure(self, where: Where, may_judge: bool) -> Departure:
        part, strict = (
            self.board.part(self._moments[where], self._measured(), alpha)
            for alpha in (ALPHA, ALPHA / len(self._counts))  # Bonferroni's correction
        )
        assert part and strict
        examples = sorted(self._examples[where], reverse=part.mean > 0)[:EXAMPLES]
        return Departure(
            **where._asdict(),
            count=self._counts[where],
            bb_per_100=part.mean,
            ci95=self._gap_interval(part),
            hands=tuple(each.new for each in examples),
            old_hands=tuple(each.old for each in examples),
            sure=may_judge and abs(strict.mean) > strict.margin,
        )

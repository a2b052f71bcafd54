"""A comparison's difference, opponent by opponent and departure by departure."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from yokohama.experiments import verdicts
from yokohama.experiments.kinds.comparison.departures import (
    EXAMPLES,
    UNATTRIBUTED,
    Example,
    Group,
    Where,
    extremes,
)
from yokohama.experiments.kinds.comparison.result import Comparison, Departure, Opponent
from yokohama.experiments.kinds.rates.rates import Rates
from yokohama.experiments.kinds.rates.tally import RateTally
from yokohama.experiments.kinds.rates.versions import versions_layout
from yokohama.experiments.labels import labels
from yokohama.records.heat import Heat
from yokohama.settings import ComparisonSettings
from yokohama.statistics.luck import RAW
from yokohama.statistics.moments import Moments
from yokohama.statistics.scoreboard import ALPHA, Summary


class ComparisonSummary(Summary):
    departures: list[Group]


class ComparisonTally(RateTally):
    kind = "comparison"
    summary_type = ComparisonSummary

    def __init__(self, seed: str, names: Sequence[str], settings: ComparisonSettings) -> None:
        """`names` are the new version, the old one, and then the opponents."""
        super().__init__(seed)
        self.new, self.old, *opponents = names
        layout = versions_layout(opponents, -(-settings.hands // 2), settings)
        self.rates = Rates(self, names[:2], layout, settings, opponents)
        self.planned = layout.heats
        self._gap = {self.new: 1, self.old: -1}
        self._counts: Counter[Where] = Counter()
        self._moments: dict[Where, dict[int, Moments]] = defaultdict(dict)  # by table
        self._examples: dict[Where, list[Example]] = defaultdict(list)

    def _add(self, heat: Heat) -> None:
        self.rates.add(heat)
        table, before = self.rates.last_table(), self.hands - heat.hands
        for group in heat.summary["departures"]:
            where = group["where"]
            self._counts[where] += group["count"]
            moments = self._moments[where].setdefault(table, Moments([self.new]))
            moments.add(heat.summary["deals"], group["sums"])
            found = [Example(x.chips, x.new + before, x.old + before) for x in group["examples"]]
            self._examples[where] = extremes(self._examples[where] + found)

    def result(self) -> Comparison:
        rates, board = self.rates, self.rates.board
        standings, finding = rates.standings(), rates.judge()
        gap, raw = board.estimate(self._gap), board.estimate(self._gap, RAW)
        parts = {where: self._departure(where, not finding.obstacle) for where in self._counts}
        unattributed = parts.pop(UNATTRIBUTED, None)
        departures = sorted(parts.values(), key=lambda each: -abs(each.bb_per_100))
        verdict = verdicts.joined(
            finding.in_words(labels(standings)),
            verdicts.PLAYED_ALIKE if self.hands and not self._counts else "",
            rates.caveats(),
            next((self._in_words(each) for each in departures if each.sure), ""),
        )
        return Comparison(
            **rates.result_fields(),
            standings=standings,
            winner=finding.winner,
            verdict=verdict,
            more_hands=finding.more_hands,
            plain_hands=rates.plain_hands(self._gap),
            new=self.new,
            old=self.old,
            difference=gap.mean if gap else None,
            ci95=board.gap_interval(gap) if gap else None,
            raw_difference=raw.mean if raw else None,
            raw_ci95=board.gap_interval(raw) if raw else None,
            opponents=tuple(self._opponents()),
            departures=tuple(departures),
            luck=gap.mean - raw.mean if gap and raw else 0.0,
            unattributed=unattributed.bb_per_100 if unattributed else 0.0,
        )

    def _in_words(self, each: Departure) -> str:
        moves, where = (each.new, each.old), f"{each.street}, {each.position}"
        adds, unit = each.bb_per_100, self.rates.unit
        return verdicts.departure(self.new, self.old, moves, where, adds, unit)

    def _opponents(self) -> Iterator[Opponent]:
        for name in self.rates.opponents:
            among = [at for at, table in enumerate(self.rates.layout.tables) if name in table]
            gap, new, old = (
                self.rates.board.estimate(signs, among=among)
                for signs in (self._gap, {self.new: 1}, {self.old: 1})
            )
            if gap and new and old:
                yield Opponent(
                    name=name,
                    source=self.origins.get(name, (None,))[0],
                    difference=gap.mean,
                    ci95=self.rates.board.gap_interval(gap),
                    new_bb_per_100=new.mean,
                    old_bb_per_100=old.mean,
                    fault_share=self.rates.fault_share(name),
                    remembers=self.rates.remembers(name),
                )

    def _departure(self, where: Where, may_judge: bool) -> Departure:
        part, strict = (
            self.rates.board.part(self._moments[where], self._gap, alpha)
            for alpha in (ALPHA, ALPHA / len(self._counts))  # Bonferroni's correction
        )
        assert part and strict
        examples = sorted(self._examples[where], reverse=part.mean > 0)[:EXAMPLES]
        return Departure(
            **where._asdict(),
            count=self._counts[where],
            bb_per_100=part.mean,
            ci95=self.rates.board.gap_interval(part),
            hands=tuple(each.new for each in examples),
            old_hands=tuple(each.old for each in examples),
            sure=may_judge and abs(strict.mean) > strict.margin,
        )

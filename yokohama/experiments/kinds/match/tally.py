"""A match's standings and cross-table."""

from collections.abc import Sequence
from itertools import permutations

from yokohama.errors import InputError
from yokohama.experiments import verdicts
from yokohama.experiments.kinds.match.result import MatchResult
from yokohama.experiments.kinds.rates.layout import HeatLayout
from yokohama.experiments.kinds.rates.rates import Rates
from yokohama.experiments.kinds.rates.tally import RateTally
from yokohama.experiments.labels import labels
from yokohama.settings import MatchSettings


class MatchTally(RateTally):
    kind = "match"

    def __init__(self, seed: str, names: Sequence[str], settings: MatchSettings) -> None:
        if len(names) < 2:
            raise InputError("a match needs at least two bots: name another")
        super().__init__(seed)
        seats = min(settings.seats, len(names))
        layout = HeatLayout(names, seats, seats, settings.hands, settings)
        self.rates, self.planned = Rates(self, names, layout, settings), layout.heats

    def result(self) -> MatchResult:
        rates, tables = self.rates, self.rates.layout.tables
        standings, finding = rates.standings(), rates.judge()
        beats, cross_table = "beats", None
        if len(tables) > 1:
            beats = verdicts.BEATS_THE_FIELD
            sat = {name: [at for at, t in enumerate(tables) if name in t] for name in rates.names}
            pairs = permutations([each.name for each in standings], 2)
            cross_table = rates.pairings((name, other, sat[other]) for name, other in pairs)
        verdict = finding.in_words(labels(standings), beats=beats)
        return MatchResult(
            **rates.result_fields(),
            standings=standings,
            winner=finding.winner,
            verdict=verdicts.joined(verdict, rates.caveats()),
            more_hands=finding.more_hands,
            plain_hands=rates.plain_hands({standings[0].name: 1}),
            cross_table=cross_table or None,
        )

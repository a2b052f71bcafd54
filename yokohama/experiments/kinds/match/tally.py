"""A match's standings, in either stored format."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

from yokohama.errors import InputError
from yokohama.experiments.kinds.rates.layout import Layout
from yokohama.experiments.kinds.rates.tally import RateTally
from yokohama.experiments.results import Pairing
from yokohama.settings import MatchSettings
from yokohama.statistics.scoreboard import Scoreboard


class MatchTally(RateTally):
    kind = "match"

    def __init__(self, seed: str, names: Sequence[str], settings: MatchSettings) -> None:
        if len(names) < 2:
            raise InputError("a match needs at least two bots: name another")
        seats = min(settings.seats, len(names))
        layout = Layout(names, seats, seats, settings.hands, settings)
        board = Scoreboard(layout.tables, layout.rotations, settings)
        super().__init__(seed, names, settings, layout, board, seats)

    def _ahead(self, leader: str, others: str) -> str:
        if len(self.layout.tables) == 1:
            return super()._ahead(leader, others)
        # The leader of a round robin may still lose to one of the others.
        return f"{leader} wins more from the whole field than {others}"

    def _result_fields(self) -> dict[str, Any]:
        tables, pairings = self.layout.tables, []
        sat = {name: [at for at, t in enumerate(tables) if name in t] for name in self.names}
        for name, other in permutations(self._ranking(), 2) if len(tables) > 1 else ():
            if rate := self.board.estimate({name: 1}, among=sat[other]):
                pairings.append(Pairing(name, other, rate.mean, self._rate_interval(rate)))
        return super()._result_fields() | {"cross_table": tuple(pairings) or None}

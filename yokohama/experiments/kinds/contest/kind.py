"""A contest as a kind of run: how it ended, and how to carry it on."""

from pathlib import Path

from attrs import evolve

from yokohama.errors import InputError
from yokohama.experiments.kinds.tournament.kind import TournamentKind
from yokohama.experiments.kinds.tournament.result import RepeatedTournaments, TournamentResult
from yokohama.experiments.kinds.tournament.tally import TournamentTally
from yokohama.records.store import Store
from yokohama.settings import TournamentSettings
from yokohama.text import quoted


class ContestTally(TournamentTally):
    """A live contest is one heat, which is stored again after every hand."""

    kind = "contest"
    watches_memory = False

    def __init__(
        self, seed: str, settings: TournamentSettings, is_over: bool, verdict: str
    ) -> None:
        super().__init__(seed, evolve(settings, repeat=1))
        self._is_over = is_over
        self._verdict = verdict

    def is_finished(self) -> bool:
        return self._is_over

    def result(self) -> TournamentResult | RepeatedTournaments:
        result = super().result()
        if not self._verdict:
            return result
        return evolve(result, verdict=self._verdict, winner=result.standings[0].name)


class ContestKind(TournamentKind):
    name = ContestTally.kind

    def tally(self, store: Store, settings: TournamentSettings) -> ContestTally:
        return ContestTally(store.header.seed, settings, *store.contest_ending())

    def check_resumable(self, path: Path) -> None:
        raise InputError(f"a contest carries on with: yokohama serve contest --out {quoted(path)}")

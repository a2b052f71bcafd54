"""The calls that run an experiment."""

import threading
from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any

from yokohama.actors.ledger import places
from yokohama.actors.repository import Entrant, Withdraw
from yokohama.bots.entries import BotLike, enter
from yokohama.errors import InputError, Interrupted
from yokohama.experiments.config import Config, read_config
from yokohama.experiments.recorder import Recorder
from yokohama.experiments.results import Result, Standing
from yokohama.experiments.settings import TournamentSettings
from yokohama.experiments.stage import Stage
from yokohama.experiments.tournament import TournamentSchedule
from yokohama.poker.chance import Chance, seed_text
from yokohama.records.played import PlayedHand
from yokohama.schema import structure
from yokohama.text import describe, suggest


class Tournament:
    """One tournament, which players can join or leave while it runs, from any thread."""

    def __init__(
        self,
        bots: Iterable[BotLike] = (),
        *,
        seed: str | int | None = None,
        on_hand: Callable[[PlayedHand], None] | None = None,
        **settings: Any,
    ) -> None:
        self._settings = structure(settings, TournamentSettings)
        self._seed = seed_text(seed)
        self._chance = Chance.from_seed(self._seed).at("heat", 0)
        self._recorder = Recorder(0, on_hand)
        self._stage = Stage(self._settings, self._chance, self._recorder)
        self._names: set[str] = set()
        self._lock = threading.Lock()
        self.register(bots)

    def register(self, bots: Iterable[BotLike], copies: int = 1) -> list[str]:
        """Add players, who are seated in the next wave. Return their names."""
        with self._lock:
            contestants = enter(bots, copies, taken=self._names)
            self._names.update(each.name for each in contestants)
        self._stage.register(
            Entrant(each.name, each.name, each.purse or self._settings.purse, each.blueprint())
            for each in contestants
        )
        return [each.name for each in contestants]

    def leave(self, name: str) -> None:
        """Have a player fold and leave with their purse, placed as if eliminated."""
        if name not in self._names:
            raise InputError(f"there is no player {describe(name)}: {suggest(name, self._names)}")
        self._stage.repository.tell(Withdraw(name))

    def run(self, progress: Callable[[int, int], None] | None = None) -> Result:
        if len(self._names) < 2:
            raise InputError("a tournament needs at least two players: add a bot, or --copies 2")
        accounts = self._stage.ledger.accounts

        def tick() -> None:
            if progress:
                progress(sum(bool(a.exit) for a in list(accounts.values())), len(self._names) - 1)

        try:
            schedule = TournamentSchedule(self._settings, self._chance)
            self._stage.run(schedule, self._settings.poll_interval, tick)
        except KeyboardInterrupt:
            raise Interrupted(self._result(False)) from None
        return self._result(True)

    def _result(self, finished: bool) -> Result:
        heat = self._recorder.close()
        standings = tuple(
            Standing(name=a.name, faults=heat.fault_counts[a.name], place=place, purse=a.purse)
            for place, a in places(self._stage.ledger.accounts.values())
        )
        return Result(
            kind="tournament",
            seed=self._seed,
            hands=heat.hands,
            standings=standings,
            finished=finished,
            faults=tuple(heat.faults),
            printed=heat.printed,
        )


def run_tournament(
    bots: Iterable[BotLike] = (),
    *,
    config: str | PathLike[str] | None = None,
    copies: int = 1,
    seed: str | int | None = None,
    on_hand: Callable[[PlayedHand], None] | None = None,
    progress: Callable[[int, int], None] | None = None,
    **settings: Any,
) -> Result:
    """Play a tournament to its end."""
    file = read_config(config or "default") if config or not bots else Config({})
    seed = file.seed if seed is None else seed
    tournament = Tournament(seed=seed, on_hand=on_hand, **file.settings | settings)
    tournament.register(bots if not file.players else [*file.players, *bots], copies)
    return tournament.run(progress)

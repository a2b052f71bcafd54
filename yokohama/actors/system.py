"""The actors of one heat, on their runtime."""

import math
from collections.abc import Callable, Iterable

from yokohama.actors.context import Context, HandLimit
from yokohama.actors.engine import GameEngine, Schedule
from yokohama.actors.repository import NewPlayer, PlayerRepository, Register
from yokohama.guard.faults import Recorder
from yokohama.guard.scope import show_caller
from yokohama.poker.chance import Chance
from yokohama.runtime.simulated import SimulatedRuntime
from yokohama.runtime.threaded import ThreadedRuntime
from yokohama.settings import Settings

ACTION_SECONDS = 0.001  # of simulated time


class ActorSystem:
    """A repository, and the engine that `run` starts. Whoever began the lives releases them."""

    def __init__(
        self,
        settings: Settings,
        chance: Chance,
        recorder: Recorder,
        *,
        restores_purses: bool = False,
        tables_overlap: bool = False,
        debugging: bool = False,
        limit: HandLimit | None = None,
    ) -> None:
        """Simulated tables play one after another in no time at all, unless `tables_overlap`."""
        is_threaded = settings.runtime == "threaded"
        runtime = ThreadedRuntime() if is_threaded else SimulatedRuntime()
        timeout = math.inf if debugging else settings.timeout
        seconds = ACTION_SECONDS if tables_overlap and not is_threaded else 0
        self._debugging = debugging
        self._context = Context(
            runtime, recorder, timeout, settings.retries, restores_purses, seconds, None, limit
        )
        repository = PlayerRepository(self._context, chance)
        self._leave_scopes = repository.leave_scopes
        self.repository = runtime.start(repository)
        self.ledger = repository.ledger

    def register(self, players: Iterable[NewPlayer]) -> None:
        self.repository(Register(tuple(players)))

    def run(
        self,
        schedule: Schedule,
        poll_interval: float,
        on_tick: Callable[[], None] | None,
        first_game: int = 1,
    ) -> None:
        runtime = self._context.runtime
        runtime.start(
            GameEngine(self._context, self.repository, schedule, poll_interval, first_game)
        )
        try:
            runtime.run(on_tick, capturing=not self._debugging)
        finally:
            self._leave_scopes()
            show_caller()

"""Sets up one heat's runtime, repository and engine."""

from collections.abc import Callable, Iterable

from yokohama.actors.engine import GameEngine, Schedule
from yokohama.actors.journal import Journal
from yokohama.actors.repository import Entrant, PlayerRepository, Register
from yokohama.actors.table import House
from yokohama.experiments.settings import Settings
from yokohama.poker.chance import Chance
from yokohama.runtime.simulated import SimulatedRuntime
from yokohama.runtime.threaded import ThreadedRuntime


class Stage:
    def __init__(
        self,
        settings: Settings,
        chance: Chance,
        journal: Journal,
        *,
        restores_purses: bool = False,
        debugging: bool = False,
    ) -> None:
        runtime = ThreadedRuntime() if settings.runtime == "threaded" else SimulatedRuntime()
        timeout = float("inf") if debugging else settings.timeout
        self._debugging = debugging
        self._house = House(runtime, journal, timeout, settings.retries, restores_purses)
        repository = PlayerRepository(self._house, chance)
        self.repository = runtime.spawn(repository)
        self.ledger = repository.ledger

    def register(self, entrants: Iterable[Entrant]) -> None:
        self.repository.tell(Register(tuple(entrants)))

    def run(
        self, schedule: Schedule, poll_interval: float, on_tick: Callable[[], None] | None
    ) -> None:
        engine = GameEngine(self._house, self.repository, schedule, poll_interval)
        self._house.runtime.spawn(engine).call(engine.begin)
        self._house.runtime.run(on_tick, capturing=not self._debugging)

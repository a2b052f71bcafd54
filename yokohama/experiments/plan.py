"""A run as a numbered series of heats, each of which can be played anywhere."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from time import perf_counter

from yokohama.actors.repository import NewPlayer
from yokohama.bots.entries import Bot, hide_from_each_other
from yokohama.experiments.bot_files import FileNews, carried_over
from yokohama.experiments.recorder import HeatRecorder
from yokohama.experiments.tally import Tally
from yokohama.guard.call_line import Ask, CallLine
from yokohama.poker.chance import Chance, heat_chance
from yokohama.records.heat import Heat
from yokohama.settings import Settings

Progress = Callable[[int, int], None]  # (done, total)


class HeatInterrupted(KeyboardInterrupt):
    """Ctrl-C stopped a heat. `heat` is as much of it as was played."""

    def __init__(self, heat: Heat) -> None:
        super().__init__()
        self.heat = heat


class Plan(ABC):
    """Plays any heat of a run. It is pickled to be sent to workers.

    A heat depends on the plan and its own index alone: not on workers, nor on other heats of its
    stage.
    """

    settings: Settings

    def __init__(self, seed: str, bots: Sequence[Bot]) -> None:
        hide_from_each_other(bots)
        self.seed = seed
        self.bots = bots
        self.debugging = False
        self.files = FileNews(bots)
        self.ask: Ask | None = None  # reaches the run's CallBook, from the process that plays

    def announce(self, tally: Tally, workers: int) -> None:  # noqa: B027
        """Say what the user should know, before `workers` play the heats that `tally` lacks."""

    def begin_stage(self, tally: Tally) -> None:  # noqa: B027
        """Decide, from the tally so far, who plays in the heats up to `tally.stage_end()`."""

    def ready_heats(self) -> frozenset[int]:
        """The indexes of the heats that `ready_heat` can give without playing them."""
        return frozenset()

    def ready_heat(self, index: int) -> Heat:
        raise NotImplementedError

    def heats_at_once(self) -> int:
        """How many heats one process needs to have its `concurrency` in flight."""
        return 1

    def overlapping(self, indexes: Sequence[int]) -> AbstractContextManager[None]:
        """A promise to play exactly these heats, in order, so that their games may begin early."""
        return nullcontext()

    def overlaps(self) -> bool:
        """True if several of its hands are under way at once."""
        return False

    def could_overlap(self) -> bool:
        """True if its hands are played in turn, and a `concurrency` might help."""
        return False

    def limit_on_overlap(self) -> str:
        """Why fewer decisions can be in flight than the user asked for, if that is so."""
        return ""

    def play_heat(self, recorder: HeatRecorder, progress: Progress | None = None) -> Heat:
        """`play`, and add what has been learnt of the bots' files and of state that lasts."""
        started = perf_counter()
        heat = self.play(recorder, progress)
        heat.files = self.files.take()
        heat.carried_over = carried_over([b for b in self.bots if b.name not in heat.stateless])
        heat.seconds = perf_counter() - started
        return heat

    def give_lines(self, heat: int, players: Sequence[NewPlayer], *, seated: bool) -> None:
        """Connect new lives to the CallBook. `seated` says that they all play at one table."""
        seating = "\n".join(sorted(each.name for each in players)) if seated else ""
        for each in players:
            if self.ask:
                each.instance.calls = CallLine(self.ask, heat, seating, each.key, each.name)

    def chance(self, index: int) -> Chance:
        return heat_chance(self.seed, index)

    @abstractmethod
    def tally(self) -> Tally:
        """An empty tally for this plan's heats."""

    @abstractmethod
    def expected_hands(self) -> int:
        """Roughly how many the run has, to decide whether workers are worth starting."""

    @abstractmethod
    def play(self, recorder: HeatRecorder, progress: Progress | None = None) -> Heat:
        """Play the recorder's heat. Ctrl-C may be raised as HeatInterrupted."""

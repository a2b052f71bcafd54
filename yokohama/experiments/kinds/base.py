"""What a kind of run must provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from yokohama.bots.entries import Bot, BotLike
from yokohama.bots.parameters import Parameters, enter_with
from yokohama.errors import InputError
from yokohama.experiments.plan import Plan
from yokohama.experiments.report.parts import ReportPart
from yokohama.experiments.results import Result
from yokohama.experiments.tally import Tally
from yokohama.experiments.text_tables import Column, TextTable, standings_table
from yokohama.records.store import Store
from yokohama.settings import Settings
from yokohama.text import counted

S = TypeVar("S", bound=Settings)
T = TypeVar("T", bound=Tally)
R = TypeVar("R", bound=Result)


class Kind(ABC, Generic[S, T, R]):
    """All that differs between kinds of run. It has no state.

    Resuming, loading, the terminal and the report look a run's kind up by name, and call it.
    """

    name: str  # its tally's `kind`
    settings_class: type[S]
    width: int | None = None  # the columns that its text must fit in

    def enter(
        self,
        bots: Iterable[BotLike],
        copies: int,
        settings: S,
        parameters: Parameters | None = None,
    ) -> list[Bot]:
        """Load and name the bots that the user gave."""
        return enter_with(bots, copies, settings.loading, parameters)

    @abstractmethod
    def plan(self, seed: str, bots: Sequence[Bot], settings: S) -> Plan:
        """The plan with which a run is played or resumed."""

    @abstractmethod
    def tally(self, store: Store, settings: S) -> T:
        """An empty tally for a stored run's heats."""

    @abstractmethod
    def columns(self, result: R) -> Sequence[Column]:
        """The columns of the standings."""

    @abstractmethod
    def report(self, tally: T, settings: S, result: R) -> ReportPart:
        """Its part of the report. Charts show only the first DETAILED of the standings."""

    def standings(self, result: R) -> TextTable:
        return standings_table(result.standings, self.columns(result))

    def more_tables(self, result: R) -> dict[str, TextTable]:
        """Tables for the terminal to show under the standings, by caption."""
        return {}

    def findings(self, result: R) -> Iterable[str]:
        """Lines for the terminal to show under the tables."""
        return ()

    def notes(self, result: R) -> Iterable[str] | None:
        """Lines for the terminal, in place of its usual account of faults and prints."""
        return None

    def length(self, result: R) -> str:
        """How much was played, in words."""
        return counted(result.hands, "hand")

    def extension(self, store: Store, settings: S, hands: int) -> tuple[S, int]:
        """The settings that extend a stored run to `hands`, and how many stored heats they keep."""
        raise InputError(f"a {self.name} cannot be extended: leave out --hands")

    def check_resumable(self, path: Path) -> None:
        """Raises InputError, with the remedy, if `resume` cannot carry on a run of this kind."""

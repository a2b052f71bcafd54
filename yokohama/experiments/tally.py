"""Adds up a run's heats into its Result."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from typing import Any, ClassVar

from yokohama.experiments.results import Result
from yokohama.guard.faults import BENCHED, Fault, Remark
from yokohama.records.fault_groups import FaultGroups
from yokohama.records.heat import FAULTS_IN_MEMORY, Heat, renumbered
from yokohama.records.played import PlayedHand


class Tally(ABC):
    """Counts hands and faults. Each kind's subclass works out the standings.

    Heats must be added in order. No bot is needed, so a stored run can be tallied again.
    """

    kind: ClassVar[str]  # as in `Result.kind` and the store
    summary_type: ClassVar[Any]  # of `Heat.summary`; a stored one is checked against it
    planned: int  # heats

    def __init__(self, seed: str) -> None:
        self.seed = seed
        self.heats = self.hands = 0
        self.fault_counts: Counter[str] = Counter()
        self.folded_hands: Counter[str] = Counter()
        self.remembering: set[str] = set()
        self.carried_over: dict[str, str] = {}
        self.fault_groups = FaultGroups()
        self.origins: dict[str, tuple[str | None, dict[str, Any]]] = {}  # source and parameters
        self.printed: dict[str, int] = {}
        self.prints_dropped: dict[str, int] = {}
        self._last_words: tuple[Remark, ...] = ()
        self._faults: dict[str, list[Fault]] = {}

    def add(self, heat: Heat) -> None:
        self.keep_faults(heat.faults_after(self.hands))
        for group in heat.fault_groups:
            self.fault_groups.add(renumbered(group.first, self.hands), group.count)
        for name, hand in heat.printed.items():
            self.printed.setdefault(name, self.hands + hand)
        for name, hand in heat.prints_dropped.items():
            self.prints_dropped.setdefault(name, self.hands + hand)
        self.fault_counts += heat.fault_counts
        self.folded_hands += heat.folded_hands
        self.remembering |= heat.remembering
        self.carried_over |= heat.carried_over | self.carried_over  # the first cause stays
        self._last_words = tuple(heat.last_words)
        self.heats += 1
        self.hands += heat.hands
        self._add(heat)

    def keep_faults(self, faults: Iterable[Fault]) -> None:
        for fault in faults:
            kept = self._faults.setdefault(fault.player, [])
            if fault.kind != BENCHED and len(kept) < FAULTS_IN_MEMORY:
                kept.append(fault)

    def is_finished(self) -> bool:
        return self.heats >= self.planned

    def stage_end(self) -> int:
        """The first heat that cannot be played until all those before it have been added."""
        return self.planned

    def work(self, heats: float) -> float:
        """How much of a progress bar the first so many heats are worth."""
        return heats

    def streams_of(self, hand: PlayedHand) -> tuple[int, ...]:
        """The key of each seat's random numbers in a hand, if whoever sat there drew the same."""
        return ()

    def standing_fields(self, name: str) -> dict[str, Any]:
        """The keywords that every kind's Standing takes."""
        source, parameters = self.origins.get(name, (None, None))
        faults = self.fault_counts[name]
        return {"name": name, "faults": faults, "source": source, "parameters": parameters or None}

    def result_fields(self) -> dict[str, Any]:
        """The keywords that every kind's Result takes."""
        return {
            "kind": self.kind,
            "seed": self.seed,
            "hands": self.hands,
            "finished": self.is_finished(),
            "faults": tuple(fault for kept in self._faults.values() for fault in kept),
            "fault_groups": tuple(self.fault_groups),
            "printed": self.printed,
            "prints_dropped": self.prints_dropped or None,
            "last_words": self._last_words,
        }

    @abstractmethod
    def result(self) -> Result:
        """The result of the heats so far."""

    @abstractmethod
    def _add(self, heat: Heat) -> None:
        """Take in the summary of a heat whose hands and faults have just been counted."""

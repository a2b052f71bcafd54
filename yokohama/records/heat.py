"""A played heat, which is what a worker returns and what the store commits."""

from collections import Counter
from typing import Any

from attrs import Factory, define, evolve, field

from yokohama.guard.faults import Fault, Remark
from yokohama.records.blocks import Block
from yokohama.records.calls import RecordedCall
from yokohama.records.fault_groups import FaultGroups

FAULTS_IN_MEMORY = 20  # of each bot, in a result


@define
class Heat:
    """All that came of one heat. Its hands are numbered from 1 within it, not through the run."""

    index: int
    hands: int = 0
    summary: Any = None  # plain data, from which the standings are worked out
    fault_counts: Counter[str] = Factory(Counter)
    printed: dict[str, int] = Factory(dict)  # by bot, the first hand in which it printed
    prints_dropped: dict[str, int] = Factory(dict)  # by bot, the first whose prints were not kept
    folded_hands: Counter[str] = Factory(Counter)  # by bot: folded for it, because of a fault
    remembering: set[str] = Factory(set)  # bots whose play may depend on earlier hands of a life
    carried_over: dict[str, str] = Factory(dict)  # by bot, what took state from life to life
    faults: list[Fault] = Factory(list)  # with those of the kind BENCHED
    fault_groups: FaultGroups = Factory(FaultGroups)  # of all its faults; not stored
    last_words: list[Remark] = Factory(list)  # printed after the last hand, and not stored
    files: dict[str, dict[str, str | None]] = Factory(dict)  # news of bots' files, by name
    stateless: set[str] = Factory(set)  # bots that promise not to remember; not stored
    # Not stored: how long it took, and how much of that each bot's imports and constructors did.
    seconds: float = field(default=0.0, eq=False)
    loading_seconds: dict[str, float] = field(factory=dict, eq=False)
    blocks: list[Block] = Factory(list)
    calls: list[RecordedCall] = Factory(list)

    def shifted(self, hands: int) -> "Heat":
        """A copy in which the hand numbers in `printed` and `prints_dropped` are `hands` higher."""
        printed, dropped = (
            {name: hand + hands for name, hand in each.items()}
            for each in (self.printed, self.prints_dropped)
        )
        return evolve(self, printed=printed, prints_dropped=dropped)

    def faults_after(self, hands_before: int) -> list[Fault]:
        """Its faults, with their hands numbered through the whole run."""
        return [renumbered(fault, hands_before) for fault in self.faults]


def renumbered(fault: Fault, hands_before: int) -> Fault:
    return fault._replace(hand=fault.hand and fault.hand + hands_before)

"""The interface between the repository and its scheduler, which runs the rooms or a contest."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from time import monotonic

from yokohama.bots.entries import Bot
from yokohama.errors import YokohamaError
from yokohama.guard.faults import Fault, Remark
from yokohama.live.broker import Broker
from yokohama.live.leases import Clock, Leases
from yokohama.live.messages import Command, Outcome, ReadyHand, Snapshot, TableUpdate
from yokohama.live.server_bots import ServerBots
from yokohama.poker.record import HandRecord
from yokohama.tables.ledger import Ledger


class CommandError(YokohamaError):
    """A command that cannot be carried out. The text is for the person who gave it."""

    def __init__(self, text: str, *, is_temporary: bool = False) -> None:
        super().__init__(text)
        self.is_temporary = is_temporary  # the same command will soon work


class SchedulerContext:
    """What the repository shares with its scheduler. Only the repository's thread touches it."""

    def __init__(
        self,
        broker: Broker,
        bots: ServerBots,
        bots_by_name: dict[str, Bot],
        pace: float,
        clock: Clock = monotonic,
    ) -> None:
        self.broker = broker
        self.bots = bots
        self.bots_by_name = bots_by_name  # those that a command may ask for
        self.pace = pace
        self.clock = clock
        self.ledger = Ledger()
        self.leases = Leases(self.ledger, clock)

    def find_bot(self, name: str) -> Bot:
        if name not in self.bots_by_name:
            raise CommandError(
                f"there is no such bot here: choose from {', '.join(self.bots_by_name)}"
            )
        return self.bots_by_name[name]


class Scheduler(ABC):
    """Decides who plays whom and when, and stores the results. The repository calls it."""

    def __init__(self, context: SchedulerContext) -> None:
        self.context = context
        self.accounts = context.ledger.accounts

    @abstractmethod
    def next_hands(self) -> Iterator[ReadyHand]:
        """The next hand of each table that is ready and has no lease."""

    def accepts(self, record: HandRecord) -> bool:
        """Whether a finished hand may count. If not, it is void."""
        return True

    @abstractmethod
    def store_hand(
        self, record: HandRecord, faults: Sequence[Fault], remarks: Sequence[Remark]
    ) -> None:
        """Store a hand that the ledger has just settled."""

    @abstractmethod
    def lease_ended(self, game: int) -> None:
        """A table's hand is over, whether it was stored or is void."""

    @abstractmethod
    def table_update(self, game: int) -> TableUpdate:
        """One table as it now stands, for the web servers."""

    @abstractmethod
    def snapshot(self) -> Snapshot:
        """Everything as it now stands, for the web servers."""

    @abstractmethod
    def handle(self, command: Command) -> Outcome:
        """Carry out a command. Raises CommandError if it cannot be."""

    @abstractmethod
    def tick(self) -> None:
        """Called several times a second."""


def unused_name(name: str, taken: Sequence[str]) -> str:
    """`name`, with a number added if it could be mistaken for one that is taken."""
    used = {normalized(each) for each in taken}
    candidates = (f"{name}-{n}" if n > 1 else name for n in range(1, len(used) + 2))
    return next(each for each in candidates if normalized(each) not in used)


def normalized(name: str) -> str:
    """A name without what readers overlook: letter case, width, spaces and zero-width joiners."""
    return re.sub(r"[\s\u200c\u200d]", "", unicodedata.normalize("NFKC", name).casefold())

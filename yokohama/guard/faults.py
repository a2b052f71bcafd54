"""Faults, what bots printed, and the interface of whatever records them."""

import logging
from typing import NamedTuple, Protocol

from yokohama import logs
from yokohama.player import QUESTIONS
from yokohama.poker.record import HandRecord

# The kind of a Fault that only says why a hand was folded without asking the bot. It travels and
# is stored as faults are, but is not counted or listed among them.
BENCHED = "benched"


class Fault(NamedTuple):
    """Something that a bot did wrong."""

    player: str
    kind: str  # "timeout", "exception", "illegal move", "crash", "left" or BENCHED
    method: str
    detail: str
    game: int
    number: int | None  # of the hand, as its table counts; None between hands
    step: int = 0  # how many actions the hand had so far
    move: str = ""
    legal: str = ""
    traceback: str = ""
    hand: int | None = None  # of the hand, as the whole run counts
    cause: str = ""  # such as the exception's type, or the kind of illegality without its amounts

    @property
    def took_the_move(self) -> bool:
        """True if the hand was folded for the bot, or a move was played in place of its own."""
        return self.number is not None and self.method in QUESTIONS.values()

    def __str__(self) -> str:
        when = f" in hand {self.hand}" if self.hand else ""
        return f"{self.player}: {self.kind} in {self.method}{when}: {self.detail}"


class Remark(NamedTuple):
    """What a bot printed or logged in one call."""

    player: str
    method: str
    text: str
    game: int
    number: int | None
    step: int


def log_fault(fault: Fault) -> None:
    where = {"game": fault.game, "hand": fault.number, "player": fault.player}
    level = logging.DEBUG if fault.kind == BENCHED else logging.WARNING
    logs.emit(level, "fault", **where, kind=fault.kind, detail=fault.detail)


class BotRecorder(Protocol):
    """Any actor's thread may call these."""

    def fault(self, fault: Fault) -> None: ...

    def remark(self, remark: Remark) -> None: ...


class Recorder(BotRecorder, Protocol):
    def hand(self, record: HandRecord) -> None:
        """A hand's faults and remarks come before it."""

"""A table whose hands are chosen by its caller, with no engine, repository or Game.

The learning environments, the testing helpers and a contest's practice table all play on one, so
their hands go through the same Round and Guard as a run's.
"""

import math
from random import Random

from yokohama.actors.context import Context
from yokohama.actors.round import Round
from yokohama.guard.faults import Fault, Remark
from yokohama.guard.guard import Guard
from yokohama.guard.instance import Instance
from yokohama.guard.protocol import Letter, PlayerRef
from yokohama.guard.scope import show_caller
from yokohama.messages import Move, NextDraw, NextMove
from yokohama.poker.hand import Hand
from yokohama.poker.record import HandRecord
from yokohama.runtime.simulated import SimulatedRuntime
from yokohama.settings import RETRIES, TIMEOUT_SECONDS


class SingleTable:
    """Seat the players, `begin` a hand, and `play_on`. It is the Recorder of its own hands."""

    def __init__(self, timeout: float = TIMEOUT_SECONDS, retries: int = RETRIES) -> None:
        self.runtime = SimulatedRuntime()
        self.guards: list[Guard] = []
        self.faults: list[Fault] = []
        self.remarks: list[Remark] = []  # since the latest hand began
        self.playing: Hand | None = None  # the latest hand
        self.record: HandRecord | None = None  # of that hand, once it is over
        self.is_broken = False  # by Ctrl-C, in the middle of a bot's call
        self._context = Context(self.runtime, self, timeout, retries)
        self._asked: Letter | None = None

    def guard(
        self, name: str, instance: Instance, purse: int, rng: Random, timeout: float = math.inf
    ) -> Guard:
        """Begin a bot's life. Only `runtime.run` keeps a clock, so only that needs a `timeout`."""
        # A timed life here lasts one hand, so there is no reason to wait out a late call.
        can_wait = timeout == math.inf
        self.guards.append(Guard(self.runtime, name, instance, purse, rng, timeout, self, can_wait))
        return self.guards[-1]

    def open_seat(self, name: str, purse: int) -> PlayerRef:
        """A seat for the caller, who reads its questions from `spot` and gives each an `answer`."""
        return PlayerRef(name, purse, self._ask, frozenset())

    @property
    def spot(self) -> NextMove | NextDraw | None:
        """The open seat's spot, or None unless it is to act."""
        return self._asked.message if self._asked else None

    def tell_bots(self, notice: object, purse: int) -> None:
        for guard in self.guards:
            guard.inbox.tell(Letter(notice, purse, None, 0, None))

    def begin(self, hand: Hand, players: list[PlayerRef]) -> None:
        """Start a Round. `players` are by seat."""
        self.playing, self.record, self.remarks = hand, None, []
        self.runtime.start(Round(self._context, self._reported, players, hand))

    def answer(self, move: Move) -> None:
        """Make the open seat's move, and play on."""
        letter, self._asked = self._asked, None
        assert letter and letter.reply
        letter.reply(move)
        self.play_on()

    def play_on(self) -> None:
        """Play on the caller's thread, until the open seat is to act or the hand is over."""
        self.is_broken = True
        try:
            self.runtime.drain()
        finally:
            show_caller()
        self.is_broken = False

    def release(self) -> None:
        """Let go of the bots, after their last call."""
        for guard in self.guards:
            guard.release()
        show_caller()

    def hand(self, record: HandRecord) -> None:
        self.record = record

    def fault(self, fault: Fault) -> None:
        self.faults.append(fault)

    def remark(self, remark: Remark) -> None:
        self.remarks.append(remark)

    def _ask(self, letter: Letter) -> None:
        self._asked = letter

    def _reported(self, message: object) -> None:
        if isinstance(message, HandRecord):
            self.hand(message)

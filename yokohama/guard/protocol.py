"""What passes between a table and a player's Guard.

A message travels in a Letter, which the bot never sees. A Guard answers every letter that has a
`reply` exactly once, whatever its bot does, so tables need no clock of their own and a late answer
cannot be taken for a later one. A question is answered with a move or a Fault, and a notice with
Heard.
"""

from collections.abc import Callable
from typing import Any

from yokohama.guard.faults import Fault
from yokohama.messages import Move
from yokohama.messages.mix import Mix
from yokohama.messages.views import NextDraw, NextMove
from yokohama.runtime.inbox import Tell


class Letter:
    """A message for a bot, with what its Guard needs to know about it."""

    def __init__(
        self,
        message: Any,
        purse: int,
        number: int | None,
        step: int,
        reply: Tell | None,
        rng_address: int = 0,
    ) -> None:
        self._fill(message, purse, number, step, reply, rng_address)

    def _fill(
        self,
        message: Any,
        purse: int,
        number: int | None,
        step: int,
        reply: Tell | None,
        rng_address: int,
    ) -> None:
        self.message = message
        self.purse = purse  # the player's, as of this message
        self.number = number  # of the hand; None between hands
        self.step = step  # how many actions the hand has had
        self.reply = reply
        self.rng_address = rng_address  # where the bot's shared stream starts in this call, or 0
        self.guard: Any = None  # while its call is under way, for the watchdog

    def is_question(self) -> bool:
        return type(self.message) is NextMove or type(self.message) is NextDraw

    def with_reply(self, reply: Tell | None) -> "Letter":
        return Letter(self.message, self.purse, self.number, self.step, reply, self.rng_address)


def letter_of(
    message: Any, purse: int, number: int, step: int, reply: Tell | None, rng_address: int
) -> Letter:
    """As `Letter(...)`, but compiled code calls it without boxing the numbers."""
    letter = Letter.__new__(Letter)
    letter._fill(message, purse, number, step, reply, rng_address)
    return letter


class Heard:
    """A notice has been handled."""

    def __init__(self, name: str, is_leaving: bool) -> None:
        self.name = name
        self.is_leaving = is_leaving


class PlayerRef:
    """A player on loan to a game. Only the notices that it `wants` are built."""

    def __init__(
        self,
        name: str,
        purse: int,
        tell: Tell,
        wants: frozenset[type],
        dismiss: Callable[[], None] | None = None,
    ) -> None:
        self.name = name
        self.purse = purse  # when the loan began
        self.tell = tell  # for a Game or a Round to call
        self.wants = wants
        self.dismiss = dismiss  # makes its Guard answer every later question with LeaveGame


Answer = Move | Mix | Fault | Heard

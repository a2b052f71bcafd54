"""The one way in which a bot is built and called.

Nothing here keeps time or catches a bot's exceptions. A Guard does both, and the testing helpers
want neither. The exception is `call_many`, in which one call's fault must not cost the others.
"""

import copy
import random
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from yokohama import native
from yokohama.guard.call_line import CallLine
from yokohama.guard.explain import BotError, from_exception, raised, timed_out
from yokohama.guard.memory import Memory
from yokohama.guard.scope import Scope
from yokohama.logs import Listener
from yokohama.messages.answers import copy_move
from yokohama.messages.mix import Mix
from yokohama.messages.moves import LeaveGame, Move
from yokohama.messages.views import NextDraw, NextMove
from yokohama.player import HOOKS, METHODS, Player, equip, overrides
from yokohama.poker.streams import SharedRandom
from yokohama.runtime.actor import Envelope, open_envelope
from yokohama.runtime.watchdog import Abandoned
from yokohama.settings import LOAD_SECONDS
from yokohama.text import describe


class Mailbox(NamedTuple):
    """What makes a bot's pykka ref work: where it sends envelopes, and what `is_alive` reads."""

    put: Callable[[Envelope[Any]], None]
    stopped: Callable[[], threading.Event]


class Equipment(NamedTuple):
    """What a bot is given before its constructor runs."""

    name: str
    rng: random.Random
    listener: Listener | None = None  # hears what it logs
    mailbox: Mailbox | None = None
    # For an instance that makes many calls in one: it gives that call so many more seconds.
    allow: Callable[[float], None] | None = None


class Batch(NamedTuple):
    """Calls to make in order. They may be of any hands, or of hands that are only imagined."""

    messages: Sequence[Any]  # spots, and any notices that the bot has hooks for
    purses: Sequence[int]  # one for each message
    rng_addresses: Sequence[int] = ()  # one for each, or none to leave the bot's stream as it is


Outcome = Move | Mix | BotError | None  # of one call in a Batch


class Instance:
    """One instance of a bot, wherever it runs. Every call says what its purse now is."""

    is_remote = False  # if so, it keeps its own time, and raises BotError for a fault
    can_be_benched = True
    keeps_prints = True
    # If so, reaching it is slow, so its notices wait and are delivered with its next question.
    gathers_notices = False

    def __init__(self, wants: frozenset[type], scope: Scope | None = None) -> None:
        self.wants = wants  # the notices that it has a hook for
        self.scope = scope  # to be in for its calls, if it matters
        self.load_timeout = LOAD_SECONDS  # for `construct`, and for `start`
        self.calls: CallLine | None = None  # for its recorded calls, in a run

    def construct(self, purse: int, equipment: Equipment) -> None:
        pass

    def start(self, purse: int) -> None:
        """Run pykka's `on_start`."""

    def stop(self, purse: int) -> None:
        """Run pykka's `on_stop`."""

    def look(self, is_last: bool) -> Memory | None:
        """Look at the bot's state between two hands. None is for a bot whose process has died."""
        return Memory(remembers=True)

    def release(self) -> None:
        """End the life, and let go of the bot."""

    def open(self, purse: int, envelope: Envelope[Any]) -> None:
        """Handle what was sent through the bot's pykka ref."""

    def send_ahead(
        self, purse: int, message: Any, address: int, number: int | None, step: int
    ) -> None:
        """This call will follow those sent ahead already, unless one of them makes it needless."""

    def call(self, purse: int, message: Any) -> Move | Mix | None:
        """A copy of the move for a question. For a notice, LeaveGame or None."""
        raise NotImplementedError

    def call_many(self, batch: Batch, seconds: float) -> list[Outcome]:
        """What `call` gives for each message or, where that call fails, its BotError.

        A batch of nothing but NextMoves goes to the bot's `next_moves`, and takes one round trip
        to an isolated bot. Calls that `seconds` leave no time for are timeouts. In this process,
        call it in the bot's `scope`, and under a Guard's watchdog, which alone can end a call.
        """
        outcomes: list[Outcome] = []
        deadline = native.monotonic() + seconds
        for at in range(len(batch.messages)):
            if native.monotonic() > deadline:
                return outcomes + [timed_out(seconds)] * (len(batch.messages) - at)
            if batch.rng_addresses:
                self._move_stream(batch.rng_addresses[at])
            try:
                outcomes.append(self.call(batch.purses[at], batch.messages[at]))
            except (Exception, SystemExit) as error:
                is_explained = self.is_remote and isinstance(error, BotError)
                outcomes.append(error if is_explained else from_exception(error))  # type: ignore[arg-type]
        return outcomes

    def _move_stream(self, address: int) -> None:
        pass


class LocalInstance(Instance):
    """A Player in this process. Whoever makes it calls `adopt` and then `find_handlers`."""

    def __init__(self, wants: frozenset[type], scope: Scope | None = None) -> None:
        Instance.__init__(self, wants, scope)
        self.handlers: dict[type, Callable[[Any], object]] = {}  # by the type of message
        self.player: Any = None

    def adopt(
        self, player: Player, purse: int, equipment: Equipment, more: Mapping[str, object]
    ) -> None:
        """Give a bot what it is promised before its constructor runs, and `more` attributes."""
        self.player = player
        self._set_purse(purse)
        equip(player, equipment.name, equipment.rng, equipment.listener)
        for name, value in more.items():
            native.set_attribute(player, name, value)
        if equipment.mailbox:
            native.set_attribute(player, "actor_inbox", equipment.mailbox)
            native.set_attribute(player, "actor_stopped", equipment.mailbox.stopped())

    def start(self, purse: int) -> None:
        self._set_purse(purse)
        self.player.on_start()

    def stop(self, purse: int) -> None:
        self._set_purse(purse)
        self.player.on_stop()

    def release(self) -> None:
        self.player, self.handlers = None, {}

    def open(self, purse: int, envelope: Envelope[Any]) -> None:
        try:
            open_envelope(self.player, envelope)
        except BaseException as error:
            self._report(error)
            raise

    def call(self, purse: int, message: Any) -> Move | Mix | None:
        kind = type(message)
        self._set_purse(purse)
        try:
            returned = self.handlers[kind](message)
        except BaseException as error:
            self._report(error)
            raise
        if kind is NextMove or kind is NextDraw:
            return copy_move(returned)
        return LeaveGame() if type(returned) is LeaveGame else None

    def call_many(self, batch: Batch, seconds: float) -> list[Outcome]:
        spots, started = batch.messages, native.monotonic()
        if not overrides(type(self.player), "next_moves") or set(map(type, spots)) != {NextMove}:
            return Instance.call_many(self, batch, seconds)
        self._set_purse(batch.purses[0])
        if batch.rng_addresses:
            self._move_stream(batch.rng_addresses[0])
        try:
            moves: list[Outcome] = [copy_move(each) for each in self.player.next_moves(list(spots))]
        except (Exception, SystemExit):  # asked one at a time, only the spots at fault are lost
            return Instance.call_many(self, batch, started + seconds - native.monotonic())
        if len(moves) != len(spots):
            detail = f"next_moves gave {len(moves)} moves for {len(spots)} spots: give one for each"
            return [raised(detail, "", "too few or too many moves")] * len(spots)
        return (
            moves if native.monotonic() - started <= seconds else [timed_out(seconds)] * len(spots)
        )

    def _move_stream(self, address: int) -> None:
        if isinstance(rng := getattr(self.player, "rng", None), SharedRandom):
            rng.cursor.move_to(address)

    def _set_purse(self, purse: int) -> None:
        native.set_attribute(self.player, "purse", purse)  # which a frozen dataclass allows

    def find_handlers(self) -> None:
        takes_all = overrides(type(self.player), "on_receive")
        for kind, method in METHODS.items():
            self.handlers[kind] = getattr(self.player, "on_receive" if takes_all else method)

    def _report(self, error: BaseException) -> None:
        """Tell pykka's `on_failure`. The first exception stays the fault."""
        if not isinstance(error, Abandoned):
            try:
                self.player.on_failure(type(error), error, error.__traceback__)
            except Exception as another:
                error.add_note(f"Then on_failure raised {describe(another)}")


def copy_player(player: Player) -> Player:
    """A deep copy, without the original's logger."""
    made = copy.deepcopy(player)
    vars(made).pop("log", None)
    return made


class RemoteInstance(Instance):
    """Stands in for a bot or a person in another process."""

    is_remote = True

    def call(self, purse: int, message: Any) -> Move | Mix | None:
        if type(message) not in HOOKS:
            return copy_move(self.send(purse, message))
        if type(message) in self.wants and type(self.send(purse, message)) is LeaveGame:
            return LeaveGame()
        return None

    def send(self, purse: int, message: Any) -> Move | Mix | None:
        """Pass on a question or a wanted notice, and wait for any move. Raises BotError."""
        raise NotImplementedError

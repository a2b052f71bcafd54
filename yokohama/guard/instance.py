"""The one way in which a bot is built and called.

Nothing here keeps time or catches a bot's exceptions. A Guard does both, and the testing helpers
want neither. The exception is `call_many`, in which one call's fault must not cost the others.
"""

import copy
import math
import random
import threading
from collections.abc import Callable, Mapping, Sequence
from contextvars import copy_context
from functools import partial
from types import CoroutineType
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from yokohama import native
from yokohama.guard.call_line import CallLine
from yokohama.guard.explain import BotError, Cancelled, WrongCount, from_exception, timed_out
from yokohama.guard.memory import Memory
from yokohama.guard.protocol import Letter
from yokohama.guard.scope import Scope
from yokohama.logs import Listener
from yokohama.messages.answers import copy_move
from yokohama.messages.mix import Mix
from yokohama.messages.moves import LeaveGame, Move
from yokohama.messages.views import NextDraw, NextMove
from yokohama.player import HOOKS, METHODS, Player, as_batch_of_one, equip, is_async, overrides
from yokohama.poker.streams import SharedRandom
from yokohama.runtime import capture, running
from yokohama.runtime.actor import Envelope, open_envelope
from yokohama.runtime.watchdog import Abandoned
from yokohama.settings import LOAD_SECONDS
from yokohama.text import describe

if TYPE_CHECKING:
    from yokohama.runtime.event_loop import EventLoop

_CANCELLING_SECONDS = 1.0  # that an overlapping call has to end in, once it is cancelled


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
    timeout: float = math.inf  # after which an async call is cancelled


class Batch(NamedTuple):
    """Calls to make in order. They may be of any hands, or of hands that are only imagined."""

    messages: Sequence[Any]  # spots, and any notices that the bot has hooks for
    purses: Sequence[int]  # one for each message
    rng_addresses: Sequence[int] = ()  # one for each, or none to leave the bot's stream as it is


Outcome = Move | Mix | BotError | None  # of one call among many
Answered = tuple[int | None, Outcome, str]  # a hand's number, its call's outcome, and its prints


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
        self.overlaps = False  # whether other lives are called while its calls wait
        self.is_interleaved = False  # if so, the calls of its hands are made by `exchange`
        self.takes_batches = False  # if so, an exchange in this process runs the bot's code itself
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
        self, purse: int, message: Any, address: int, when: tuple[int, int | None, int]
    ) -> None:
        """This call will follow those sent ahead already, unless one of them makes it needless.

        `when` is its game, hand and step.
        """

    def exchange(self, game: int, letters: Sequence[Letter], seconds: float) -> list[Answered]:
        """Begin these calls, each of another hand, and wait up to `seconds` for any call to end.

        Returns those that have ended or run out of time since the last exchange. Raises BotError
        if every call under way is lost.
        """
        raise NotImplementedError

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
        self.on_loop: set[type] = set()  # the types whose handlers run on the event loop
        self.player: Any = None
        self.timeout = math.inf
        self.closes_loop = False  # when the last life of its class ends
        self._loop: EventLoop | None = None
        self._sink: Callable[[str], bool] | None = None  # for its tasks' prints

    def adopt(
        self, player: Player, purse: int, equipment: Equipment, more: Mapping[str, object]
    ) -> None:
        """Give a bot what it is promised before its constructor runs, and `more` attributes."""
        self.player, self.timeout = player, equipment.timeout
        self._set_purse(purse)
        equip(player, equipment.name, equipment.rng, equipment.listener)
        for name, value in more.items():
            native.set_attribute(player, name, value)
        if equipment.mailbox:
            native.set_attribute(player, "actor_inbox", equipment.mailbox)
            native.set_attribute(player, "actor_stopped", equipment.mailbox.stopped())

    def start(self, purse: int) -> None:
        self._set_purse(purse)
        self.run(self.player.on_start)

    def stop(self, purse: int) -> None:
        self._set_purse(purse)
        self.run(self.player.on_stop, self.timeout)

    def release(self) -> None:
        loop, self.player, self.handlers, self._loop = self._loop, None, {}, None
        if loop:
            loop.leave(closes=self.closes_loop)

    def open(self, purse: int, envelope: Envelope[Any]) -> None:
        try:
            self.run(partial(open_envelope, self.player, envelope))
        except BaseException as error:
            self._report(error)
            raise

    def call(self, purse: int, message: Any) -> Move | Mix | None:
        self._set_purse(purse)
        return self.answer(message)

    def answer(self, message: Any) -> Move | Mix | None:
        """As `call`, but it leaves the purse alone."""
        kind = type(message)
        try:
            returned = self.handlers[kind](message)
            if type(returned) is CoroutineType:  # from a method that did not look async
                returned = self._run_on_loop(partial(_same, returned), self.timeout)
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
        try:
            moves = self.answer_batch(spots, seconds)
        except WrongCount as error:
            return [error] * len(spots)
        except (Exception, SystemExit):  # asked one at a time, only the spots at fault are lost
            return Instance.call_many(self, batch, started + seconds - native.monotonic())
        return (
            moves if native.monotonic() - started <= seconds else [timed_out(seconds)] * len(spots)
        )

    def answer_batch(self, spots: Sequence[NextMove], seconds: float) -> list[Outcome]:
        """A copy of each move of `next_moves`. Raises WrongCount, and what the bot raises."""
        player, rng = self.player, self.player.rng
        if not self.is_interleaved:  # whose own `rng` knows when it is in a batch
            native.set_attribute(player, "rng", _NO_RANDOM)
        try:
            returned = self.run(partial(player.next_moves, list(spots)), seconds)
            moves: list[Outcome] = [copy_move(each) for each in returned]
        finally:
            native.set_attribute(player, "rng", rng)
        if len(moves) != len(spots):
            raise WrongCount(len(moves), len(spots))
        return moves

    def run(self, function: Callable[[], Any], seconds: float = math.inf) -> Any:
        """Call some of the bot's code: on its event loop, if any of its methods is async."""
        return self._run_on_loop(function, seconds) if self.player._IS_ASYNC else function()

    def _run_on_loop(self, function: Callable[[], Any], seconds: float) -> Any:
        from yokohama.runtime import event_loop  # asyncio is slow to import

        loop = self._loop = self._loop or event_loop.join(type(self.player))
        context, work = copy_context(), event_loop.Work(function)
        if not self.is_interleaved:  # so that a task which outlasts the call speaks for no other
            call, self._sink = running.current(), capture.sink.get()
            context.run(running.finder.set, partial(_same, call))
            context.run(capture.sink.set, self._sink and self._take_print)
        patience = _CANCELLING_SECONDS if self.is_interleaved else math.inf
        try:
            loop.run(work, context, seconds, patience, self.load_timeout)
        finally:
            self._sink = None
        if work.ended - work.started > seconds:
            raise Cancelled(seconds, from_exception(work.error).traceback if work.error else "")
        if work.error:
            raise work.error
        return work.value

    def _take_print(self, text: str) -> bool:
        sink = self._sink
        return sink is None or sink(text)

    def _move_stream(self, address: int) -> None:
        if isinstance(rng := getattr(self.player, "rng", None), SharedRandom):
            rng.cursor.move_to(address)

    def _set_purse(self, purse: int) -> None:
        native.set_attribute(self.player, "purse", purse)  # which a frozen dataclass allows

    def find_handlers(self) -> None:
        takes_all = overrides(type(self.player), "on_receive")
        for kind, method in METHODS.items():
            handler = getattr(self.player, "on_receive" if takes_all else method)
            if getattr(handler, "__func__", None) is as_batch_of_one:
                handler = self._answer_as_batch
            elif self.player._IS_ASYNC and self._belongs_on_loop(kind, method):
                handler = partial(self._handle_on_loop, handler)
                self.on_loop.add(kind)
            self.handlers[kind] = handler

    def _belongs_on_loop(self, kind: type, method: str) -> bool:
        """A plain `next_move` would block the loop, and so could not overlap with itself."""
        return kind in HOOKS or not self.is_interleaved or is_async(getattr(self.player, method))

    def _handle_on_loop(self, handler: Callable[[Any], object], message: Any) -> Any:
        if type(message) in HOOKS and type(message) not in self.wants:
            return None
        return self._run_on_loop(partial(handler, message), self.timeout)

    def _answer_as_batch(self, spot: NextMove) -> Outcome:
        return self.answer_batch([spot], self.timeout)[0]

    def _report(self, error: BaseException) -> None:
        """Tell pykka's `on_failure`. The first exception stays the fault."""
        if not isinstance(error, Abandoned | Cancelled):
            told = type(error), error, error.__traceback__
            try:
                self.run(partial(self.player.on_failure, *told), self.timeout)
            except Exception as another:
                error.add_note(f"Then on_failure raised {describe(another)}")


def _same(value: Any) -> Any:
    return value


def refuse_to_draw(*_: object) -> NoReturn:
    raise RuntimeError(
        "next_moves cannot draw from self.rng, as a batch has no one stream: return a Mix"
    )


class _NoRandom(random.Random):
    random = getrandbits = getstate = refuse_to_draw


_NO_RANDOM = _NoRandom(0)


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

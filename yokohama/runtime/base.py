"""What both runtimes share: the thread that calls `run` is the watchdog."""

import logging
import math
import threading
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from time import monotonic

from yokohama import logs
from yokohama.runtime import capture
from yokohama.runtime.actor import Actor
from yokohama.runtime.inbox import Inbox, Tell
from yokohama.runtime.watchdog import LeftBehind, WatchedLoop, abandoned_threads, interrupt

TICK_SECONDS = 0.02
SHUTDOWN_SECONDS = 2


class Runtime(ABC):
    """Runs one set of actors, once, and none of them before `run`.

    Actors never run on the thread that calls `run`, so Ctrl-C always reaches the caller and never
    a bot. An actor's crash ends the run or, with `keep_going`, is logged and ends only that actor.
    """

    def __init__(self, *, keep_going: bool = False) -> None:
        self._keep_going = keep_going
        self._over = threading.Event()
        self._error: BaseException | None = None
        self._left_behind: list[LeftBehind] = []
        self._inboxes: set[Inbox] = set()  # those that are open

    @abstractmethod
    def start(self, actor: Actor) -> Tell:
        """Start one of our actors, and return its address."""

    @abstractmethod
    def start_watched(self, name: str, receive: Tell) -> Inbox:
        """An inbox whose messages go to `receive`, on a thread that the watchdog can replace."""

    @abstractmethod
    def after(self, seconds: float, tell: Tell, message: object) -> None:
        """Send a message later."""

    def finish(self) -> None:
        """Make `run` return. Any thread may call this."""
        self._over.set()

    def fail(self, error: BaseException) -> None:
        """Make `run` raise `error`."""
        self._error = self._error or error
        self.finish()

    def crashed(self, actor: Actor, error: BaseException) -> None:
        if self._keep_going:
            trace = "".join(traceback.format_exception(error))
            logs.emit(logging.ERROR, "actor_crashed", actor=type(actor).__name__, traceback=trace)
        else:
            self.fail(error)

    def ended(self, actor: Actor) -> None:  # noqa: B027
        """An actor's own thread, if it has one, is about to end."""

    def run(self, on_tick: Callable[[], None] | None = None, *, capturing: bool = True) -> None:
        """Run until `finish` or `fail`. However it ends, every actor is dead afterwards."""
        with capture.routing() if capturing else nullcontext():
            try:
                self._begin()
                while not self._over.is_set():
                    self._wait()
                    self._watch()
                    if on_tick:
                        on_tick()
            finally:
                self._over.set()
                self._shut_down(monotonic() + SHUTDOWN_SECONDS)
                self._stop_late_calls(math.inf)
        if self._error:
            raise self._error

    @abstractmethod
    def _begin(self) -> None: ...

    @abstractmethod
    def _loops(self) -> Iterable[WatchedLoop]:
        """The loops that have been started."""

    @abstractmethod
    def _shut_down(self, deadline: float) -> None:
        """Have every loop end after the message that it is handling, and wait for that."""

    def _wait(self) -> None:
        self._over.wait(TICK_SECONDS)

    def _watch(self) -> None:
        now = monotonic()
        for loop in self._loops():
            if loop.calls and (left := loop.watch(now)):
                self._left_behind.append(left)
        self._stop_late_calls(now)

    def _stop_late_calls(self, now: float) -> None:
        self._left_behind = [left for left in self._left_behind if left.thread.is_alive()]
        for left in self._left_behind:
            if now > left.stop_at:
                interrupt(left.thread)

    def _join(self, loop: WatchedLoop, deadline: float) -> None:
        """Wait for a loop to end, but not for a bot."""
        while loop.thread and not loop.ended.is_set() and monotonic() < deadline:
            if loop.abandon():
                abandoned_threads.add(loop.thread)
                interrupt(loop.thread)
                return
            loop.ended.wait(TICK_SECONDS)

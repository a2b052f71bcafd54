"""What both runtimes share: the thread that calls `run` is the watchdog."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from time import monotonic

from yokohama.runtime import capture
from yokohama.runtime.actor import Actor, Inbox, Tell
from yokohama.runtime.lane import Lane, interrupt

TICK_SECONDS = 0.02


class Runtime(ABC):
    """Runs one set of actors, once. Actors never run on the thread that calls `run`, so Ctrl-C
    always reaches the caller and never a bot."""

    def __init__(self) -> None:
        self._over = threading.Event()
        self._error: BaseException | None = None
        self._stuck: list[threading.Thread] = []

    @abstractmethod
    def spawn(self, actor: Actor, receive: Tell | None = None) -> Inbox:
        """Attach an actor, and set its `inbox`. An actor that is not trusted is left untouched,
        and its messages go to `receive`."""

    @abstractmethod
    def after(self, seconds: float, inbox: Inbox, message: object) -> None:
        """Deliver a message later."""

    def finish(self) -> None:
        """Make `run` return. Any thread may call this."""
        self._over.set()

    def fail(self, error: BaseException) -> None:
        """Make `run` raise `error`."""
        self._error = self._error or error
        self.finish()

    def run(self, on_tick: Callable[[], None] | None = None, *, capturing: bool = True) -> None:
        """Run until `finish` or `fail`. However it ends, no actor runs afterwards."""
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
                self._shut_down()
        if self._error:
            raise self._error

    @abstractmethod
    def _begin(self) -> None: ...

    @abstractmethod
    def _lanes(self) -> Iterable[Lane]: ...

    @abstractmethod
    def _halt(self) -> None:
        """Have every loop end after the message that it is handling."""

    def _wait(self) -> None:
        self._over.wait(TICK_SECONDS)

    def _watch(self) -> None:
        now = monotonic()
        for lane in self._lanes():
            if lane.calls and (stuck := lane.replace_if_overdue(now)):
                self._stuck.append(stuck)
        self._stuck = [thread for thread in self._stuck if thread.is_alive()]
        for thread in self._stuck:
            interrupt(thread)

    def _shut_down(self) -> None:
        lanes = list(self._lanes())
        self._halt()
        deadline = monotonic() + 2
        for lane in lanes:
            while lane.thread.is_alive() and monotonic() < deadline:
                if lane.abandon():
                    interrupt(lane.thread)
                    break
                lane.thread.join(TICK_SECONDS)

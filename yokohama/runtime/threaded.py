"""The runtime for real time: a thread and a queue for each actor."""

import heapq
import logging
import threading
import traceback
from collections.abc import Callable, Iterable
from itertools import count
from operator import call
from queue import SimpleQueue
from time import monotonic
from typing import Any

from yokohama import logs
from yokohama.runtime.actor import Actor, Inbox, Tell
from yokohama.runtime.base import TICK_SECONDS, Runtime
from yokohama.runtime.lane import Lane


class _Inbox:
    def __init__(self, runtime: "ThreadedRuntime", actor: Actor, receive: Tell) -> None:
        self._runtime = runtime
        self._actor: Actor | None = actor
        self._receive = receive
        self._queue: SimpleQueue[tuple[Tell, Any]] = SimpleQueue()
        self.lane = Lane(type(actor).__name__, self._loop, runtime.fail)

    def tell(self, message: Any) -> None:
        if self._actor is not None:
            self._queue.put((self._receive, message))

    hand_over = tell

    def call(self, function: Callable[[], object]) -> None:
        self._queue.put((call, function))

    def close(self) -> None:
        self._actor, self._receive = None, id  # type: ignore[assignment]
        self.call(int)  # wakes the loop

    def _loop(self) -> None:
        self._runtime._begun.wait()
        while (actor := self._actor) is not None:
            receive, message = self._queue.get()
            try:
                if self._actor is not None:
                    receive(message)
            except Exception as error:
                self._runtime._crashed(actor, error)
        self._runtime._inboxes.discard(self)


class ThreadedRuntime(Runtime):
    """With `keep_going`, an actor's crash is logged and passed to its `on_failure`, and the
    others carry on. Otherwise it ends the run."""

    def __init__(self, *, keep_going: bool = False) -> None:
        super().__init__()
        self._keep_going = keep_going
        self._inboxes: set[_Inbox] = set()
        self._begun = threading.Event()
        self._changed = threading.Condition()
        self._timers: list[tuple[float, int, Inbox, object]] = []
        self._order = count()

    def spawn(self, actor: Actor, receive: Tell | None = None) -> Inbox:
        inbox = _Inbox(self, actor, receive or actor.on_receive)
        if receive is None:
            actor.inbox = inbox
        inbox.lane.start()
        self._inboxes.add(inbox)
        if self._over.is_set():
            inbox.close()
        return inbox

    def after(self, seconds: float, inbox: Inbox, message: object) -> None:
        with self._changed:
            heapq.heappush(self._timers, (monotonic() + seconds, next(self._order), inbox, message))
            self._changed.notify()

    def _crashed(self, actor: Actor, error: Exception) -> None:
        if not self._keep_going:
            self.fail(error)
            return
        trace = "".join(traceback.format_exception(error))
        logs.emit(logging.ERROR, "actor_crashed", actor=type(actor).__name__, traceback=trace)
        actor.on_failure(type(error), error, error.__traceback__)

    def _begin(self) -> None:
        self._begun.set()

    def _lanes(self) -> Iterable[Lane]:
        return [inbox.lane for inbox in self._inboxes.copy()]

    def _halt(self) -> None:
        for inbox in self._inboxes.copy():
            inbox.close()
        self._begun.set()

    def _wait(self) -> None:
        with self._changed:
            due = self._timers[0][0] - monotonic() if self._timers else TICK_SECONDS
            self._changed.wait(max(0, min(due, TICK_SECONDS)))
            while self._timers and self._timers[0][0] <= monotonic():
                _, _, inbox, message = heapq.heappop(self._timers)
                inbox.tell(message)

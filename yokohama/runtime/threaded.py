"""The runtime for real time: pykka's own, with timers and a watched thread for each bot."""

import heapq
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import count
from queue import SimpleQueue
from time import monotonic
from typing import Any

import pykka

from yokohama.runtime.actor import Actor, refuse
from yokohama.runtime.base import TICK_SECONDS, Runtime
from yokohama.runtime.inbox import Inbox, Tell
from yokohama.runtime.watchdog import WatchedLoop


class _WatchedInbox(Inbox):
    """An inbox with a queue and a loop of its own."""

    def __init__(self, name: str, receive: Tell, fail: Tell, open_inboxes: set[Inbox]) -> None:
        self._queue: SimpleQueue[tuple[Inbox, Any]] = SimpleQueue()
        loop = WatchedLoop(name, self._deliver_until_closed, fail)
        super().__init__(self._queue.put, loop, receive, open_inboxes)

    def close(self) -> None:
        super().close()
        self.tell(None)  # wakes the loop

    def _deliver_until_closed(self) -> None:
        while self.is_open:
            _, message = self._queue.get()
            self.deliver(message)
        while not self._queue.empty():
            _, message = self._queue.get()
            refuse(message)


def _tell_if_alive(ref: pykka.ActorRef[Any], message: object) -> None:
    with suppress(pykka.ActorDeadError):
        ref.tell(message)


class ThreadedRuntime(Runtime):
    def __init__(self, *, keep_going: bool = False) -> None:
        super().__init__(keep_going=keep_going)
        self._actors: set[Actor] = set()  # whose threads have not ended
        self._unstarted: list[Callable[[], None]] | None = []  # None once the run has begun
        self._changed = threading.Condition()
        self._timers: list[tuple[float, int, Tell, object]] = []
        self._order = count()

    def start(self, actor: Actor) -> Tell:
        actor.runtime = self
        actor.tell = actor.hand_over = partial(_tell_if_alive, actor.actor_ref)

        def start_thread() -> None:
            self._actors.add(actor)
            actor.start_thread()

        self._start(start_thread, actor.actor_stopped.set)
        return actor.tell

    def start_watched(self, name: str, receive: Tell) -> Inbox:
        inbox = _WatchedInbox(name, receive, self.fail, self._inboxes)
        self._start(inbox.loop.start, inbox.close)
        return inbox

    def after(self, seconds: float, tell: Tell, message: object) -> None:
        with self._changed:
            heapq.heappush(self._timers, (monotonic() + seconds, next(self._order), tell, message))
            self._changed.notify()

    def finish(self) -> None:
        with self._changed:
            super().finish()
            self._changed.notify()

    def ended(self, actor: Actor) -> None:
        with self._changed:
            self._actors.discard(actor)
            if self._over.is_set():
                self._changed.notify()

    def _start(self, start: Callable[[], None], cancel: Callable[[], None]) -> None:
        with self._changed:
            if self._over.is_set():
                cancel()
            elif self._unstarted is None:
                start()
            else:
                self._unstarted.append(start)

    def _begin(self) -> None:
        with self._changed:
            unstarted, self._unstarted = self._unstarted, None
            for start in unstarted or ():
                start()

    def _loops(self) -> Iterable[WatchedLoop]:
        return [inbox.loop for inbox in self._inboxes.copy()]

    def _shut_down(self, deadline: float) -> None:
        with self._changed:
            loops = self._loops()
            for actor in self._actors:
                actor.end_thread()
            for inbox in self._inboxes.copy():
                inbox.close()
            self._timers.clear()
        for loop in loops:
            self._join(loop, deadline)
        with self._changed:
            self._changed.wait_for(lambda: not self._actors, deadline - monotonic())

    def _wait(self) -> None:
        with self._changed:
            due = self._timers[0][0] - monotonic() if self._timers else TICK_SECONDS
            self._changed.wait(max(0, min(due, TICK_SECONDS)))
            while self._timers and self._timers[0][0] <= monotonic():
                _, _, tell, message = heapq.heappop(self._timers)
                tell(message)

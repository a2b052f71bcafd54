"""The fast, repeatable runtime: one thread, one queue, and a clock that jumps."""

import heapq
from collections import deque
from collections.abc import Callable, Iterable
from itertools import count
from operator import call
from typing import Any

from yokohama.runtime.actor import Actor, Inbox, Tell
from yokohama.runtime.base import Runtime
from yokohama.runtime.lane import Abandoned, Lane


def _drop(_: object) -> None:
    pass


def _end_loop(_: object) -> None:
    raise Abandoned


class _Inbox:
    __slots__ = ("_queue", "_receive", "lane")

    def __init__(self, queue: deque[tuple[Tell, Any]], receive: Tell, lane: Lane) -> None:
        self._queue = queue
        self._receive = receive
        self.lane = lane

    def tell(self, message: Any) -> None:
        self._queue.append((self._receive, message))

    def hand_over(self, message: Any) -> None:
        receive = self._receive
        if self._queue:
            self._queue.append((receive, message))
        else:
            receive(message)  # it would come straight back out of the queue

    def call(self, function: Callable[[], object]) -> None:
        self._queue.append((call, function))

    def close(self) -> None:
        self._receive = _drop  # also breaks the cycle, so the actor is freed at once


class SimulatedRuntime(Runtime):
    """Messages are delivered in the order sent. A timer fires when there are none left."""

    def __init__(self) -> None:
        super().__init__()
        self._queue: deque[tuple[Tell, Any]] = deque()
        self._timers: list[tuple[float, int, Inbox, object]] = []
        self._order = count()
        self._now = 0.0
        self._lane = Lane("yokohama", self._loop, self.fail)

    def spawn(self, actor: Actor, receive: Tell | None = None) -> Inbox:
        inbox = _Inbox(self._queue, receive or actor.on_receive, self._lane)
        if receive is None:
            actor.inbox = inbox
        return inbox

    def after(self, seconds: float, inbox: Inbox, message: object) -> None:
        heapq.heappush(self._timers, (self._now + seconds, next(self._order), inbox, message))

    def finish(self) -> None:
        self._halt()
        super().finish()

    def drain(self) -> None:
        """Deliver what is queued on the caller's own thread, with no watchdog and no timers."""
        while self._queue:
            receive, message = self._queue.popleft()
            receive(message)

    def _begin(self) -> None:
        self._lane.start()

    def _lanes(self) -> Iterable[Lane]:
        return [self._lane] if hasattr(self._lane, "thread") else []

    def _halt(self) -> None:
        self._queue.appendleft((_end_loop, None))

    def _loop(self) -> None:
        queue = self._queue
        while True:
            try:
                receive, message = queue.popleft()
            except IndexError:
                receive, message = self._next_timer()
            receive(message)

    def _next_timer(self) -> tuple[Tell, Any]:
        if not self._timers:
            raise RuntimeError("every actor is waiting for another") from None
        self._now, _, inbox, message = heapq.heappop(self._timers)
        return inbox.tell, message

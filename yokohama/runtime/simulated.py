"""The fast, repeatable pykka runtime: one thread, one queue, and a clock that jumps."""

import heapq
from collections import deque
from collections.abc import Iterable
from itertools import count
from typing import Any

from yokohama.runtime.actor import Actor, Envelope, open_envelope, refuse
from yokohama.runtime.base import Runtime
from yokohama.runtime.inbox import Inbox, Tell
from yokohama.runtime.watchdog import WatchedLoop

_START = object()  # the first message of every actor
_RING_SIZE = 256  # a power of two


class MessageQueue:
    def __init__(self) -> None:
        self.waiting: deque[tuple[Inbox, Any]] = deque()  # any thread may append
        self.is_halted = False
        # A ring of messages that are ahead of all those, each after its inbox. It is quicker than
        # the deque, but only the loop's own thread may use it.
        self._ring: list[Any] = [None] * _RING_SIZE
        self._start = self._used = 0

    def put_ahead(self, inbox: Inbox, message: Any) -> bool:
        """Queue a message in the ring. False if that is full, or the message must wait its turn."""
        if self._used == _RING_SIZE or len(self.waiting):
            return False
        at = (self._start + self._used) & (_RING_SIZE - 1)
        self._ring[at], self._ring[at + 1] = inbox, message
        self._used += 2
        return True

    def deliver_all(self) -> None:
        while not self.is_halted:
            if self._used:
                ring, at = self._ring, self._start
                inbox, message = ring[at], ring[at + 1]
                ring[at] = ring[at + 1] = None
                self._start, self._used = (at + 2) & (_RING_SIZE - 1), self._used - 2
            elif self.waiting:
                inbox, message = self.waiting.popleft()
            else:
                return
            inbox.deliver(message)

    def clear(self) -> None:
        self.waiting.clear()
        self._ring, self._used = [None] * _RING_SIZE, 0


class SharedInbox(Inbox):
    def __init__(
        self, queue: MessageQueue, loop: WatchedLoop, receive: Tell, open_inboxes: set[Inbox]
    ) -> None:
        Inbox.__init__(self, queue.waiting.append, loop, receive, open_inboxes)
        self._queue = queue

    def hand_over(self, message: Any) -> None:
        if not self._queue.put_ahead(self, message):
            self.tell(message)


class ActorInbox(SharedInbox):
    """Does for one message what pykka's own loop does."""

    def __init__(
        self, queue: MessageQueue, loop: WatchedLoop, actor: Actor, open_inboxes: set[Inbox]
    ) -> None:
        SharedInbox.__init__(self, queue, loop, actor.on_receive, open_inboxes)
        self._actor: Actor | None = actor

    def deliver(self, message: Any) -> None:
        actor = self._actor
        if actor is None:
            refuse(message)
            return
        try:
            if message is _START:
                actor.on_start()
            elif type(message) is Envelope:
                open_envelope(actor, message)
            else:
                self._receive(message)
        except Exception as error:
            actor.crash(error)

    def close(self) -> None:
        Inbox.close(self)
        self._actor = None


class SimulatedRuntime(Runtime):
    """Messages are delivered in the order sent. A timer fires when there are none left."""

    def __init__(self, *, keep_going: bool = False) -> None:
        super().__init__(keep_going=keep_going)
        self._queue = MessageQueue()
        self._timers: list[tuple[float, int, Tell, object]] = []
        self._order = count()
        self._now = 0.0
        self._loop = WatchedLoop(None, self._deliver_until_halted, self.fail)

    def start(self, actor: Actor) -> Tell:
        inbox = ActorInbox(self._queue, self._loop, actor, self._inboxes)
        actor.runtime, actor.actor_inbox = self, inbox
        actor.tell, actor.hand_over = inbox.tell, inbox.hand_over
        inbox.tell(_START)
        return actor.tell

    def start_watched(self, name: str, receive: Tell) -> Inbox:
        return SharedInbox(self._queue, self._loop, receive, self._inboxes)

    def after(self, seconds: float, tell: Tell, message: object) -> None:
        heapq.heappush(self._timers, (self._now + seconds, next(self._order), tell, message))

    def finish(self) -> None:
        self._queue.is_halted = True
        super().finish()

    def drain(self) -> None:
        """Deliver what is queued on the caller's own thread, with no watchdog and no timers."""
        self._queue.deliver_all()
        if self._error:
            raise self._error

    def _begin(self) -> None:
        self._loop.start()

    def _loops(self) -> Iterable[WatchedLoop]:
        return [self._loop]

    def _shut_down(self, deadline: float) -> None:
        self._queue.is_halted = True
        self._join(self._loop, deadline)
        for inbox in self._inboxes.copy():
            inbox.close()
        for _, message in self._queue.waiting.copy():
            refuse(message)
        self._queue.clear()
        self._timers.clear()

    def _deliver_until_halted(self) -> None:
        self._queue.deliver_all()
        while not self._queue.is_halted:
            if not self._timers:
                raise RuntimeError("every actor is waiting for another")
            self._now, _, tell, message = heapq.heappop(self._timers)
            tell(message)
            self._queue.deliver_all()

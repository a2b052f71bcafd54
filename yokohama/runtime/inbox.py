"""An inbox whose messages wait in a queue that other inboxes may share."""

import threading
from collections.abc import Callable
from typing import Any

from yokohama.runtime.actor import Envelope, Future, refuse
from yokohama.runtime.watchdog import WatchedLoop

Tell = Callable[[Any], None]  # sends a message, from any thread; a stopped actor's are dropped


class Inbox:
    """pykka's refs `put` envelopes here, and our own actors `tell` it bare messages.

    Each goes to `enqueue` as (inbox, message), and the loop that takes it out calls `deliver`.
    """

    def __init__(
        self, enqueue: Tell, loop: WatchedLoop, receive: Tell, open_inboxes: set["Inbox"]
    ) -> None:
        self.loop = loop
        self.is_open = True
        self._enqueue = enqueue
        self._receive: Tell = receive
        self._stopped: threading.Event | None = None
        self._open_inboxes = open_inboxes
        open_inboxes.add(self)

    def tell(self, message: Any) -> None:
        self._enqueue((self, message))

    def hand_over(self, message: Any) -> None:
        """`tell`, but only from an actor's turn on the same runtime. It may be quicker."""
        self.tell(message)

    def put(self, envelope: Envelope[Any]) -> None:
        if isinstance(envelope.reply_to, Future):
            envelope.reply_to.answered_by = self.loop
        self.tell(envelope)
        if not self.is_open:  # its loop may have ended
            refuse(envelope)

    def deliver(self, message: Any) -> None:
        self._receive(message)

    def close(self) -> None:
        """Drop every message from now on, those that wait included."""
        self.is_open, self._receive = False, refuse
        self._open_inboxes.discard(self)
        if self._stopped is not None:
            self._stopped.set()

    def stopped(self) -> threading.Event:
        """The flag that pykka's `is_alive` reads. Few actors are asked, so it is made on demand."""
        if self._stopped is None:
            self._stopped = threading.Event()
            if not self.is_open:
                self._stopped.set()
        return self._stopped

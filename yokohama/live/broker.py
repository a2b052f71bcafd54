"""Carries messages between the services, at most once and in order."""

import threading
from collections import defaultdict
from collections.abc import Callable

from yokohama.live.messages import Message, decode, encode

Subscriber = Callable[[Message], None]


class Broker:
    """A broker within one process. Listeners run on the sender's thread, so they should only queue.

    Messages are encoded even here, so that the services behave as they do over Redis.
    """

    def __init__(self) -> None:
        self._listeners: dict[str, list[Subscriber]] = defaultdict(list)
        self.connected = threading.Event()

    def subscribe(self, topic: str, listener: Subscriber) -> None:
        """Have `listener` called with each message on `topic`. Call this before `start`."""
        self._listeners[topic].append(listener)

    def start(self) -> None:
        self.connected.set()

    def publish(self, topic: str, message: Message) -> None:
        self._deliver(topic, decode(encode(message)))

    def _deliver(self, topic: str, message: Message) -> None:
        for listener in self._listeners.get(topic, ()):
            listener(message)

"""Carries JSON between the services, at most once and in order."""

import json
import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Any

Message = dict[str, Any]
Listener = Callable[[Message], None]

REPOSITORY = "repository"
WEB = "web"  # every web server hears it. An engine has a topic of its own


def encode(message: Message) -> str:
    return json.dumps(message, separators=(",", ":"))


class Broker:
    """Within one process. Listeners are called on the sender's thread, so they only queue."""

    def __init__(self) -> None:
        self._listeners: dict[str, list[Listener]] = defaultdict(list)
        self.connected = threading.Event()

    def subscribe(self, topic: str, listener: Listener) -> None:
        """Subscribe before `start`."""
        self._listeners[topic].append(listener)

    def start(self) -> None:
        self.connected.set()

    def publish(self, topic: str, message: Message) -> None:
        self._send(topic, encode(message))

    def _send(self, topic: str, text: str) -> None:
        for listener in self._listeners.get(topic, ()):
            listener(json.loads(text))

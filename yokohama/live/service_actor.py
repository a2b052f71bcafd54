"""The actor of a long-running service."""

from abc import abstractmethod
from typing import Any

from yokohama.errors import RunError
from yokohama.live.broker import Broker
from yokohama.runtime.actor import Actor
from yokohama.runtime.base import Runtime


class Tick:
    """A service's timer."""


class ServiceActor(Actor):
    """Handles one topic of the broker, and a timer. An exception is logged, and it carries on."""

    def serve(self, runtime: Runtime, broker: Broker, topic: str, tick_seconds: float) -> None:
        self._tick_seconds = tick_seconds
        broker.subscribe(topic, runtime.start(self))

    def on_start(self) -> None:
        self.tell(Tick())

    def on_receive(self, message: object) -> None:
        if isinstance(message, Tick):
            self.runtime.after(self._tick_seconds, self.tell, message)
        try:
            self.handle(message)
        except RunError as error:
            self.runtime.fail(error)  # storing failed, so memory and disk no longer agree
        except Exception as error:
            self.runtime.crashed(self, error)

    @abstractmethod
    def handle(self, message: Any) -> None: ...

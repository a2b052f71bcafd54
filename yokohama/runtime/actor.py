"""Our actors as pykka actors. All use of pykka's internals is in this module.

An actor is attached to a runtime through pykka's three hooks. The runtime's inbox is also the
actor's address: our actors `tell` it directly. The URN, the stop flag and the ActorRef cost more
than a hand of poker, so they are made only if somebody asks for them. An actor started with
pykka's own `start()` has no runtime, and gets pykka's own thread, queue and registry.
"""

import queue
import threading
import uuid
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Protocol

import pykka
from pykka._envelope import Envelope

Tell = Callable[[Any], None]


class Inbox(Protocol):
    """Where an actor's messages go, from any thread."""

    @property
    def lane(self) -> Any:
        """The Lane on which the actor runs."""

    def tell(self, message: Any) -> None:
        """Queue a message. It is dropped if the actor has retired."""

    def hand_over(self, message: Any) -> None:
        """`tell`, as the last thing in another actor's turn. The order of delivery is the same."""

    def call(self, function: Callable[[], object]) -> None:
        """Queue a function, to run in the actor's turn."""

    def close(self) -> None: ...


class Actor(pykka.Actor):
    """An actor that either runtime can run."""

    inbox: Inbox

    def __init__(self) -> None:
        pass

    def retire(self) -> None:
        """End this actor, from its own turn."""
        self.inbox.close()

    @cached_property
    def actor_urn(self) -> str:  # type: ignore[override]
        return uuid.uuid4().urn

    @cached_property
    def actor_stopped(self) -> threading.Event:  # type: ignore[override]
        return threading.Event()

    @cached_property
    def actor_inbox(self) -> Any:  # type: ignore[override]
        return self._create_actor_inbox()

    @cached_property
    def _actor_ref(self) -> pykka.ActorRef[Any]:  # type: ignore[override]
        return pykka.ActorRef(self)

    def _create_actor_inbox(self) -> Any:  # type: ignore[override]
        attached = hasattr(getattr(self, "inbox", None), "lane")
        return EnvelopeInbox(self, self.inbox.call) if attached else queue.Queue()

    @staticmethod
    def _create_future() -> pykka.Future[Any]:
        return pykka.ThreadingFuture()

    def _start_actor_loop(self) -> None:
        # A daemon, so that a hung actor cannot keep the process alive.
        threading.Thread(target=self._actor_loop, name=type(self).__name__, daemon=True).start()


class EnvelopeInbox:
    """Lets a pykka ActorRef (tell, ask, proxy) reach an actor in one of our runtimes."""

    def __init__(self, actor: Actor, call: Callable[[Callable[[], None]], None]) -> None:
        self._actor = actor
        self._call = call

    def put(self, envelope: Envelope[Any]) -> None:
        self._call(partial(self._open, envelope))

    def _open(self, envelope: Envelope[Any]) -> None:
        reply_to = envelope.reply_to or pykka.ThreadingFuture()
        try:
            reply_to.set(self._actor._handle_receive(envelope.message))
        except Exception:
            if envelope.reply_to is None:
                raise
            reply_to.set_exception()

"""Our actors, which are pykka's ThreadingActors, and the envelopes that pykka's refs send them.

This is the only module that touches pykka's private parts, and the reason for its exact pin.

On the threaded runtime an actor has a thread, with pykka's own loop, queue and ref, and is in
pykka's registry. On the simulated one its queue is an Inbox, and the runtime's one loop calls the
same hooks in the same order. That one stays out of the registry, which is slow to leave.
"""

import queue
import threading
import uuid
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pykka
from pykka._envelope import Envelope as Envelope
from pykka.messages import _ActorStop

from yokohama.errors import RunError
from yokohama.runtime.threads import EngineThread
from yokohama.runtime.watchdog import WatchedLoop

if TYPE_CHECKING:
    from yokohama.runtime.base import Runtime
    from yokohama.runtime.inbox import Tell

# The attributes that make an object one particular actor.
IDENTITY = frozenset({"actor_urn", "actor_inbox", "actor_stopped", "_actor_ref"})


class Future(pykka.ThreadingFuture[Any]):
    """Refuses a wait that could never end: on the very thread that would have to answer."""

    answered_by: WatchedLoop | None = None

    def get(self, *, timeout: float | None = None) -> Any:
        loop = self.answered_by
        if (
            self._result is None
            and loop
            and loop.thread is threading.current_thread()
            and not loop.ended.is_set()
        ):
            raise RuntimeError(
                "this ask would wait for ever, as its answer needs this same thread: use tell or "
                "block=False, or the threaded runtime to ask another bot"
            )
        return super().get(timeout=timeout)


def stop_request() -> Envelope[Any]:
    return Envelope(_ActorStop())


def answered_here(envelope: Envelope[Any]) -> None:
    """Mark an `ask` as one that the main thread answers, and so must not wait for."""
    if isinstance(envelope.reply_to, Future):
        envelope.reply_to.answered_by = loop = WatchedLoop(None, lambda: None, lambda _: None)
        loop.thread = threading.main_thread()


def is_stop(envelope: Envelope[Any]) -> bool:
    return isinstance(envelope.message, _ActorStop)


def open_envelope(actor: pykka.Actor, envelope: Envelope[Any]) -> None:
    """Handle it as pykka does: an exception goes to whoever asked, and is raised if nobody did."""
    if envelope.reply_to is None:
        actor._handle_receive(envelope.message)
        return
    with suppress(queue.Full):  # it was refused while the actor was busy
        try:
            answer = actor._handle_receive(envelope.message)
        except Exception:
            envelope.reply_to.set_exception()
        else:
            envelope.reply_to.set(answer)


def refuse(message: object) -> None:
    """If this is an `ask` with no answer yet, tell its sender that none will come."""
    if isinstance(message, Envelope) and message.reply_to is not None:
        error = pykka.ActorDeadError("the actor stopped before handling the message")
        with suppress(queue.Full):
            if is_stop(message):
                message.reply_to.set(None)
            else:
                message.reply_to.set_exception((type(error), error, None))


class LazyActor(pykka.ThreadingActor):
    """Makes what pykka's constructor would on first use, so a subclass need not call that.

    Together those parts take a quarter as long to make as a whole hand takes to play.
    """

    use_daemon_thread = True  # so that a hung actor cannot keep the process alive

    def __init__(self) -> None:
        pass

    def __getstate__(self) -> Any:
        """A copy is another actor, so it leaves out what makes this one an actor."""
        state: Any = super().__getstate__()
        own, slots = state if isinstance(state, tuple) else (state, None)
        own = {name: value for name, value in (own or {}).items() if name not in IDENTITY}
        return (own, slots) if slots else own

    @cached_property
    def actor_urn(self) -> str:  # type: ignore[override]
        return uuid.uuid4().urn

    @cached_property
    def actor_inbox(self) -> Any:  # type: ignore[override]
        return self._create_actor_inbox()

    @cached_property
    def actor_stopped(self) -> threading.Event:  # type: ignore[override]
        inbox = self.actor_inbox
        return threading.Event() if isinstance(inbox, queue.Queue) else inbox.stopped()

    @cached_property
    def _actor_ref(self) -> pykka.ActorRef[Any]:  # type: ignore[override]
        return pykka.ActorRef(self)

    @staticmethod
    def _create_future() -> pykka.Future[Any]:
        return Future()


class Actor(LazyActor):
    """One of the engine's actors. `Runtime.start` sets its `runtime`, `tell` and `hand_over`.

    An exception stops it, as in pykka, and is reported to the runtime. `on_failure` hears of one
    in `on_start` too.
    """

    runtime: "Runtime"
    tell: "Tell"
    hand_over: "Tell"  # as Inbox.hand_over
    _is_retired = False

    def retire(self) -> None:
        """Stop at once, from this actor's own turn. `stop` would handle the waiting messages."""
        self._is_retired = True
        self._stop()

    def on_stop(self) -> None:
        if not self._is_retired:  # the others would wait for it for ever
            name = type(self).__name__
            self.runtime.fail(RunError(f"the {name} was stopped: do not call pykka's stop_all"))

    def crash(self, error: Exception) -> None:
        """What pykka's loop does with an exception that no `ask` is waiting for."""
        self._handle_failure(type(error), error, error.__traceback__)
        self.on_failure(type(error), error, error.__traceback__)

    def start_thread(self) -> None:
        """pykka's `start`, for an actor that has been made already."""
        pykka.ActorRegistry.register(self.actor_ref)
        EngineThread(target=self._actor_loop, name=type(self).__name__, daemon=True).start()

    def end_thread(self) -> None:
        """From any thread, have pykka's loop end after the message that it is handling."""
        self.actor_stopped.set()
        pykka.ActorRegistry.unregister(self.actor_ref)
        self.actor_inbox.put(stop_request())  # wakes it

    def _stop(self) -> None:
        if not isinstance(self.actor_inbox, queue.Queue):  # simulated
            self.actor_inbox.close()
            self.on_stop()
        elif not self.actor_stopped.is_set():
            super()._stop()

    def _actor_loop(self) -> None:
        try:
            super()._actor_loop()
        finally:
            self.runtime.ended(self)

    def _actor_loop_setup(self) -> None:
        try:
            self.on_start()
        except Exception as error:
            self.crash(error)

    def _handle_receive(self, message: Any) -> Any:
        try:
            return super()._handle_receive(message)
        except Exception:
            raise
        except BaseException as error:  # for which pykka would stop every actor in the process
            self.runtime.fail(error)
            return None

    def _handle_failure(self, *failure: Any) -> None:
        if not isinstance(self.actor_inbox, queue.Queue):  # simulated
            self.actor_inbox.close()
        else:
            pykka.ActorRegistry.unregister(self.actor_ref)
            self.actor_stopped.set()
        self.runtime.crashed(self, failure[1])

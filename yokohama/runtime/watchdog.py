"""A message loop on a thread that can be replaced.

A call that overruns has a grace period in which to end. If its guard can wait, the loop simply
stays in the call meanwhile. If not, the loop carries on at once on a new thread.

Python cannot kill a thread, and an exception thrown into one may land anywhere. So a call that
outlasts its grace period is not unwound in place: the watchdog gives up on its thread, and carries
on with the loop on a new one. This needs no signals, so it works on any thread and any system, and
it gets past a sleep or a blocking read. Only then is an exception raised in the old thread, again
and again until it ends. It never runs the loop again.

A guarded call puts itself in `calls`, and takes itself out afterwards. The watchdog takes it out
to give up on it. Removing from a set is atomic, so exactly one of the two succeeds.

This module is never compiled, as it looks for its own frames.
"""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol
from weakref import WeakKeyDictionary, WeakSet

from yokohama.runtime import capture, kept_thread, running
from yokohama.runtime.threads import CallThread, between_starts

abandoned_threads: WeakSet[threading.Thread] = WeakSet()  # left in a call, and never used again


class Abandoned(BaseException):
    """Ends a thread that the watchdog has given up on."""


class LeftBehind(NamedTuple):
    """A thread that is still in a call, and from which the loop has moved to another."""

    thread: threading.Thread
    stack: traceback.StackSummary  # at that moment
    thread_time: float | None  # what `time.thread_time` gave there, on systems that can tell
    stop_at: float  # the end of its grace period, by `time.monotonic`


class Guarded(Protocol):
    """Whoever makes guarded calls."""

    time_limit: float
    started: float  # when its latest call began
    can_wait: bool  # whether the loop may stay in a late call until that ends

    def grace_seconds(self) -> float:
        """How long the call under way may run beyond its time limit."""

    def running_late(self, call: "GuardedCall", stack: traceback.StackSummary) -> None:
        """The call has just passed its limit, and is waited for. Runs on the watchdog's thread."""

    def overran(self, left: LeftBehind) -> None:
        """The loop has left the call behind. Runs first on the new thread."""

    def under_way(self) -> running.BotCall | None:
        """The call, for the bot's own code to ask about."""

    def printed(self, text: str) -> None:
        """The call wrote to standard output or standard error."""


class GuardedCall(Protocol):
    """An object that is made for one call, so that the watchdog cannot mistake it for the next."""

    guard: Guarded | None


class WatchedLoop:
    """Runs `loop` on a new thread called `name` or, with no name, on the kept thread."""

    def __init__(
        self, name: str | None, loop: Callable[[], None], fail: Callable[[BaseException], None]
    ):
        self.ended = threading.Event()
        self.calls: set[GuardedCall] = set()
        self.thread: threading.Thread | None = None
        self._name = name
        self._loop = loop
        self._fail = fail
        self._waited_for: GuardedCall | None = None
        self._left_behind: WeakKeyDictionary[threading.Thread, Guarded] = WeakKeyDictionary()

    def start(self, first: Callable[[], None] | None = None) -> None:
        self.ended = ended = threading.Event()
        if self._name is None:
            self.thread = kept = kept_thread.assign()
            kept.jobs.put((partial(self._run, first), ended))
            return

        def run() -> None:
            self._run(first)
            ended.set()

        self.thread = CallThread(target=run, name=self._name, daemon=True)
        self.thread.start()

    def watch(self, now: float) -> LeftBehind | None:
        """Look for a late call. If it is not to be waited for, carry on without its thread."""
        for call in self.calls.copy():
            guard, thread = call.guard, self.thread
            if not guard or not thread or now <= (due := guard.started + guard.time_limit):
                continue
            stop_at = due + guard.grace_seconds()
            if guard.can_wait and now <= stop_at:
                if call is not self._waited_for:
                    self._waited_for = call
                    guard.running_late(call, stack_of(thread))
                continue
            left = LeftBehind(thread, stack_of(thread), _thread_time_of(thread), stop_at)
            if self._claim(call):
                abandoned_threads.add(thread)
                self._left_behind[thread] = guard
                self.start(partial(guard.overran, left))
                return left
        return None

    def abandon(self) -> bool:
        """Give up on the call under way, if there is one, and on the loop with it."""
        running.finders.discard(self._under_way)
        return any(map(self._claim, self.calls.copy()))

    def _claim(self, call: GuardedCall) -> bool:
        try:
            self.calls.remove(call)
        except KeyError:
            return False
        return True

    def _run(self, first: Callable[[], None] | None) -> bool:
        """Return whether the thread is fit to use again."""
        try:
            capture.sink.set(self._printed)
            running.finder.set(self._under_way)
            running.finders.add(self._under_way)
            if first:
                first()
            self._loop()
        except Abandoned:
            return False
        except BaseException as error:
            self._fail(error)
        capture.sink.set(None)
        running.finder.set(lambda: None)
        running.finders.discard(self._under_way)
        return True

    def _under_way(self) -> running.BotCall | None:
        if threading.current_thread() not in abandoned_threads:
            for call in self.calls.copy():
                if guard := call.guard:
                    return guard.under_way()
        return None

    def _printed(self, text: str) -> bool:
        if (thread := threading.current_thread()) in abandoned_threads:
            if guard := self._left_behind.get(thread):
                guard.printed(text)
            return True
        for call in self.calls.copy():
            if guard := call.guard:
                guard.printed(text)
                return True
        return thread is not self.thread  # a late task or a bot's helper


def stack_of(thread: threading.Thread) -> traceback.StackSummary:
    frame = sys._current_frames().get(thread.ident or 0)
    return traceback.extract_stack(frame) if frame else traceback.StackSummary()


def _thread_time_of(thread: threading.Thread) -> float | None:
    if not hasattr(time, "pthread_getcpuclockid") or not thread.ident or not thread.is_alive():
        return None  # macOS and Windows tell a thread only its own
    return time.clock_gettime(time.pthread_getcpuclockid(thread.ident))


def interrupt(thread: threading.Thread) -> None:
    """Raise Abandoned in `thread` when it next runs Python code, if it is still in a call."""
    with between_starts(thread):  # waited for first, or the thread could leave its call meanwhile
        frame = sys._current_frames().get(thread.ident or 0)
        # On its way out, a thread is left alone: there the exception would only be printed.
        depth = 0
        while frame and frame.f_code is not WatchedLoop._run.__code__:
            frame, depth = frame.f_back, depth + 1
        if frame and depth:
            raise_in(thread)


def raise_in(thread: threading.Thread) -> None:
    with between_starts(thread):
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Abandoned)
        )

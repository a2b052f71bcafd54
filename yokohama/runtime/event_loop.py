"""The event loop of a bot that has `async def` methods. Import it only for such a bot.

The loop has a thread of its own, so its tasks run on between calls, and whoever calls the bot may
be inside another loop, as a notebook is. The caller waits, keeps the clock, and cancels the task.

The lives of one class share a loop, because they share that class's module and any client in it.
A bot in files is imported afresh for each life, so each of those has its own.
"""

import asyncio
import inspect
import math
import os
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context
from functools import partial
from time import monotonic
from typing import Any

from yokohama.runtime.threads import CallThread
from yokohama.runtime.watchdog import Abandoned, raise_in

# A thread is interrupted only between waits. If they were shorter, hundreds would starve the loop.
_LOOK_SECONDS = 0.25
_CLOSING_SECONDS = 1.0


class Work:
    """One call on the loop. What its function returns is awaited, if it can be."""

    def __init__(self, function: Callable[[], Any]) -> None:
        self.started = self.ended = math.inf
        self.value: Any = None
        self.error: BaseException | None = None
        # Not an Event, whose inner lock would stay held if the waiting thread were interrupted.
        self._unfinished = threading.Lock()
        self._unfinished.acquire()
        self._function = function
        self._task: asyncio.Task[None] | None = None
        self._is_wanted = True

    def begin(self) -> None:
        """Start the task, unless it has started. It is called again if the loop is replaced."""
        if self._is_wanted and self.started == math.inf:
            performing = self._perform()
            performing.send(None)  # or Python would warn, if the loop ended before the task began
            self._task = asyncio.create_task(performing)

    def cancel(self) -> None:
        self._is_wanted = False
        if self._task:
            self._task.cancel()

    def wait(self, seconds: float) -> bool:
        """Return whether it has ended."""
        deadline = monotonic() + seconds
        while self.ended == math.inf and (left := deadline - monotonic()) > 0:
            self._unfinished.acquire(timeout=min(left, _LOOK_SECONDS))
        return self.ended < math.inf

    async def _perform(self) -> None:
        await asyncio.sleep(0)
        if self.started < math.inf or not self._is_wanted:
            return
        self._task, self.started = asyncio.current_task(), monotonic()
        try:
            self.value = self._function()
            while inspect.isawaitable(self.value):
                self.value = await self.value
        except BaseException as error:
            self.error = error
        self._task, self.ended = None, monotonic()
        self._unfinished.release()


class _LoopThread(CallThread):
    is_kept = True  # like the one in kept_thread.py, it may outlast a run


class _ThreadForEach(ThreadPoolExecutor):
    """For `asyncio.to_thread`, which takes no other class of executor.

    In a real pool, calls would queue until late, and one that hung would keep Python from exiting.
    """

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()

        def run() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(function(*args, **kwargs))
                except BaseException as error:
                    future.set_exception(error)

        CallThread(target=run, name="asyncio", daemon=True).start()
        return future


class EventLoop:
    def __init__(self) -> None:
        self._lives, self.is_closed = 0, False
        self._lock = threading.Lock()
        self._start()

    def run(
        self, work: Work, context: Context, seconds: float, patience: float, stuck_seconds: float
    ) -> None:
        """Cancel the work `seconds` after it starts, and then wait `patience` more for its end.

        The clock does not run while another call blocks the loop. After `stuck_seconds` of that,
        the loop is given up for a new one.
        """
        try:
            while work.started == math.inf:
                self._replace_if_stuck(stuck_seconds)
                self._post(work.begin, context)
                work.wait(min(seconds, _LOOK_SECONDS))
            work.wait(work.started + seconds - monotonic())
        finally:
            if work.ended == math.inf:
                self._post(work.cancel)
        work.wait(patience)

    def leave(self, *, closes: bool) -> None:
        """A life has ended. After the last, cancel the tasks that are left."""
        with _lock:
            self._lives -= 1
            if self._lives:
                return
            tasks = asyncio.all_tasks(self._loop)  # now, before another life has any
        work = Work(partial(_cancel, tasks))
        self._post(work.begin, Context())
        if not work.wait(_CLOSING_SECONDS):
            self._replace_if_stuck(_CLOSING_SECONDS / 2)
        if closes:
            self.close()
            self.is_closed = True

    def close(self) -> None:
        self._post(self._loop.stop)

    def _start(self) -> None:
        self._loop, self._unanswered_since = asyncio.new_event_loop(), math.inf
        self._loop.set_exception_handler(_report)
        self._loop.set_default_executor(_ThreadForEach())
        self._thread = _LoopThread(None, _serve, "yokohama-loop", [self._loop], daemon=True)
        self._thread.start()

    def _post(self, function: Callable[[], None], context: Context | None = None) -> None:
        def answer() -> None:
            self._unanswered_since = math.inf
            function()

        self._unanswered_since = min(self._unanswered_since, monotonic())
        with suppress(RuntimeError):  # it has been closed
            self._loop.call_soon_threadsafe(answer, context=context and context.copy())

    def _replace_if_stuck(self, seconds: float) -> None:
        with self._lock:
            if monotonic() - self._unanswered_since > seconds:
                self.close()
                raise_in(self._thread)
                self._start()


_loops: weakref.WeakKeyDictionary[type, EventLoop] = weakref.WeakKeyDictionary()
_lock = threading.Lock()
if hasattr(os, "register_at_fork"):  # no thread survives a fork
    os.register_at_fork(after_in_child=_loops.clear)


def join(cls: type) -> EventLoop:
    """The loop for a new life of this class, which must `leave` it."""
    with _lock:
        if cls not in _loops or _loops[cls].is_closed:
            _loops[cls] = EventLoop()
            weakref.finalize(cls, _loops[cls].close).atexit = False
        _loops[cls]._lives += 1
        return _loops[cls]


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    asyncio.set_event_loop(loop)
    with suppress(Abandoned):
        while True:
            with suppress(SystemExit, KeyboardInterrupt):  # from a task that the bot started
                loop.run_forever()
                break
        loop.close()


async def _cancel(tasks: set[asyncio.Task[Any]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def _report(loop: asyncio.AbstractEventLoop, about: dict[str, Any]) -> None:
    """Say nothing when a dead life's clients, or its tasks that would not end, are collected."""
    is_abandoned = about["message"].startswith("Task was destroyed")
    if not is_abandoned and str(about.get("exception")) != "Event loop is closed":
        loop.default_exception_handler(about)

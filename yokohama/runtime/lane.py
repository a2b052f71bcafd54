"""A lane is a message loop on a thread that can be replaced.

Python cannot kill a thread, and an exception thrown into one may land anywhere. So a call that
overruns is not unwound in place: the watchdog gives up on its thread and carries on with the loop
on a new one. This needs no signals, so it works on any thread and any system, and it gets past
a sleep or a blocking read. Only then is the old thread, which will never run our code again,
pelted with exceptions until it ends.

A guarded call puts itself in `calls` under its start time and takes itself out afterwards. The
watchdog takes it out if it is overdue. That is atomic, so exactly one of them gets it.
"""

import ctypes
import sys
import threading
import traceback
from collections.abc import Callable
from functools import partial
from typing import Protocol

from yokohama.runtime import capture


class Abandoned(BaseException):
    """Ends a thread that its lane has given up on."""


class Guarded(Protocol):
    """Whoever makes guarded calls."""

    time_limit: float

    def overran(self, thread: threading.Thread, stack: traceback.StackSummary) -> None:
        """The call was given up on, in `thread`, at `stack`. Runs first on the new thread."""

    def printed(self, text: str) -> None:
        """The call wrote to standard output or standard error."""


class Lane:
    def __init__(self, name: str, loop: Callable[[], None], fail: Callable[[BaseException], None]):
        self.calls: dict[float, Guarded] = {}
        self._name = name
        self._loop = loop
        self._fail = fail

    def start(self, first: Callable[[], None] | None = None) -> None:
        self.thread = threading.Thread(target=self._run, args=[first], name=self._name, daemon=True)
        self.thread.start()

    def replace_if_overdue(self, now: float) -> threading.Thread | None:
        """Give up on an overdue call, and return the thread that is stuck in it."""
        for started, caller in self.calls.copy().items():
            if now - started > caller.time_limit and self._claim(started):
                stuck = self.thread
                frame = sys._current_frames().get(stuck.ident or 0)
                stack = traceback.extract_stack(frame) if frame else traceback.StackSummary()
                self.start(partial(caller.overran, stuck, stack))
                return stuck
        return None

    def abandon(self) -> bool:
        """Give up on the call under way, if there is one, and on the loop with it."""
        return any(map(self._claim, self.calls.copy()))

    def _claim(self, started: float) -> bool:
        return self.calls.pop(started, None) is not None

    def _run(self, first: Callable[[], None] | None) -> None:
        try:
            capture.claim_thread(self._printed)
            if first:
                first()
            self._loop()
        except Abandoned:
            pass
        except BaseException as error:
            self._fail(error)

    def _printed(self, text: str) -> bool:
        if threading.current_thread() is not self.thread:
            return True  # from a call that was given up on
        for caller in self.calls.copy().values():
            caller.printed(text)
            return True
        return False


def interrupt(thread: threading.Thread) -> None:
    """Raise Abandoned in `thread` when it next runs Python code, if it is still in a call."""
    frame = sys._current_frames().get(thread.ident or 0)
    # On its way out, a thread is left alone: there the exception would only be printed.
    depth = 0
    while frame and frame.f_code is not Lane._run.__code__:
        frame, depth = frame.f_back, depth + 1
    if frame and depth:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Abandoned)
        )

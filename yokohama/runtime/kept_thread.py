"""One thread that is kept from job to job, as a program's main thread would be.

A bot is imported on it, and then called on it in every heat. So what its module tied to a thread,
such as an SQLite connection or a library's settings, still works.
"""

import os
import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue

from yokohama.runtime.threads import CallThread

Job = Callable[[], bool]  # returns whether the thread may be used again

_idle: list["_Thread"] = []  # at most one
if hasattr(os, "register_at_fork"):  # a vector of environments forks, and no thread survives that
    os.register_at_fork(after_in_child=_idle.clear)


class _Thread(CallThread):
    def __init__(self, is_kept: bool) -> None:
        super().__init__(name="yokohama", daemon=True)
        self.is_kept = is_kept
        self.jobs: SimpleQueue[tuple[Job, threading.Event]] = SimpleQueue()

    def run(self) -> None:
        # asyncio makes a loop on demand only for the main thread. House bots never import it.
        asyncio = sys.modules.get("asyncio")
        loop = asyncio and asyncio.new_event_loop()
        if asyncio:
            asyncio.set_event_loop(loop)
        try:
            while self._run_next_job():
                pass
        finally:
            if loop:
                loop.close()

    def _run_next_job(self) -> bool:
        job, ended = self.jobs.get()
        try:
            goes_on = job() and self.is_kept and not _idle
            if goes_on:
                _idle.append(self)
            return goes_on
        finally:
            ended.set()


def is_idle(thread: threading.Thread) -> bool:
    """True if this is the kept thread, and it is waiting for its next job."""
    return thread in _idle


def assign(*, keep: bool = False) -> _Thread:
    """The kept thread if it is idle, or else a new one, which is kept only if `keep`."""
    try:
        return _idle.pop()
    except IndexError:
        thread = _Thread(keep)
        thread.start()
        return thread

"""The classes of Yokohama's threads, which tell them from a bot's own and from the caller's."""

import threading
from contextlib import AbstractContextManager, nullcontext
from typing import Any


class EngineThread(threading.Thread):
    """A thread that Yokohama has started."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.starting_another = threading.RLock()

    def start(self) -> None:
        with between_starts(threading.current_thread()):
            super().start()


class CallThread(EngineThread):
    """A thread of ours that runs bots' code, so the files that it opens count as a bot's."""


def between_starts(thread: threading.Thread) -> AbstractContextManager[object]:
    """Held while a thread of ours starts another, and to raise an exception in it.

    In Python 3.11 a new thread has its starter's identity until it first runs. An exception meant
    for the starter would end the new one, for which the starter would then wait for ever.
    """
    return thread.starting_another if isinstance(thread, EngineThread) else nullcontext()

"""The classes of Yokohama's threads, which tell them from a bot's own and from the caller's."""

import threading


class EngineThread(threading.Thread):
    """A thread that Yokohama has started."""


class CallThread(EngineThread):
    """A thread of ours that runs bots' code, so the files that it opens count as a bot's."""

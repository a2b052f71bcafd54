"""Suggests --concurrency, once, if a run spends its time waiting for its bots."""

import sys
from contextlib import suppress
from time import monotonic, process_time

from yokohama.text import say

WATCH_SECONDS = 0.7
MOST_BUSY = 0.2  # of one core


class WaitingAdvice:
    """This process alone is timed until it is found idle. Then so are its workers and bots."""

    def __init__(self, is_wanted: bool) -> None:
        self._is_wanted = is_wanted
        self._since = self._used = 0.0
        self._processor_seconds = process_time

    def look(self) -> None:
        """Call it now and then, once the first hand has ended, so that loading does not count."""
        now = monotonic()
        if not self._is_wanted or now < self._since + WATCH_SECONDS:
            return
        used = self._processor_seconds()
        if self._since and 0 <= used - self._used < MOST_BUSY * (now - self._since):
            if self._processor_seconds is _with_children:
                self._is_wanted = False
                say(
                    "note: this run spends most of its time waiting. If a bot calls a server, "
                    "--concurrency 20 keeps 20 decisions in flight, and plays the same hands.",
                    sys.stderr,
                )
            self._processor_seconds, used = _with_children, _with_children()
        self._since, self._used = monotonic(), used


def _with_children() -> float:
    import psutil

    seconds, own = 0.0, psutil.Process()
    for process in own, *own.children(recursive=True):
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
    return seconds

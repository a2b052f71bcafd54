"""Notes on how a slow run could be quicker. Each is printed at most once."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic, process_time

from yokohama.bots.entries import Bot
from yokohama.bots.spec import PlayerSpec
from yokohama.records.heat import Heat
from yokohama.text import say

LEAST_SECONDS = 1.0  # of loading
LEAST_SHARE = 1 / 3  # of the time that the heats took
WATCH_SECONDS = 0.7
MOST_BUSY = 0.2  # of one core


class LoadingAdvice:
    """For a run that spends much of its time importing and constructing its bots."""

    def __init__(self, bots: Sequence[Bot]) -> None:
        self._isolated = {bot.name for bot in bots if bot.launcher.is_isolated}
        # The user cannot change a house bot.
        self._own = {
            b.name for b in bots if not (isinstance(b.spec, PlayerSpec) and b.spec.is_house_bot)
        }
        self._loading: defaultdict[str, float] = defaultdict(float)
        self._seconds, self._is_given = 0.0, False

    def add(self, heat: Heat) -> None:
        self._seconds += heat.seconds
        for name, seconds in heat.loading_seconds.items():
            if name in self._own:
                self._loading[name] += seconds
        loading = sum(self._loading.values())
        if self._is_given or loading < max(LEAST_SECONDS, LEAST_SHARE * self._seconds):
            return
        self._is_given, name = True, max(self._loading, key=self._loading.__getitem__)
        remedy = "load what never changes in a function marked @yokohama.shared"
        if name in self._isolated:
            remedy = "an isolated life has a new process, so only a larger --heat-size saves that"
        say(
            f"note: {min(1, loading / self._seconds):.0%} of this run's time goes on importing and "
            f"constructing bots afresh for each life, above all {name}: {remedy}.",
            sys.stderr,
        )


class WaitingAdvice:
    """Suggests --concurrency for a run that spends its time waiting for its bots.

    Timing child processes is slow, so it does that only once this process has been found idle.
    """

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
    """Seconds on a processor or, where Linux counts them, in the queue for a busy one."""
    import psutil

    seconds, own = 0.0, psutil.Process()
    for process in own, *own.children(recursive=True):
        with suppress(psutil.Error, OSError):
            seconds += sum(process.cpu_times()[:4])
            for thread in Path(f"/proc/{process.pid}/task").glob("*/schedstat"):
                seconds += int(thread.read_text().split()[1]) / 1e9
    return seconds

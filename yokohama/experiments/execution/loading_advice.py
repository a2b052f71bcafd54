"""Prints advice, once, if a run spends much of its time importing and constructing its bots."""

import sys
from collections import defaultdict
from collections.abc import Sequence

from yokohama.bots.entries import Bot
from yokohama.bots.spec import PlayerSpec
from yokohama.records.heat import Heat
from yokohama.text import say

LEAST_SECONDS = 1.0
LEAST_SHARE = 1 / 3  # of the time that the heats took


class LoadingAdvice:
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

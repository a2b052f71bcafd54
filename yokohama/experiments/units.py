"""How win rates are shown. They are always kept, and given in JSON, as bb/100."""

from typing import NamedTuple

from yokohama.settings import MatchSettings, Settings
from yokohama.statistics.moments import Interval, Unbounded

NO_SCORE = "n/a"
UNSURE = "unsure"  # in place of a margin that is not known


class Unit(NamedTuple):
    name: str = "bb/100"
    factor: int = 1  # from bb/100
    stake: str = "big blind"

    def show(self, rate: float | None, digits: int = 1) -> str:
        return NO_SCORE if rate is None else f"{rate * self.factor:+z,.{digits}f}"

    def span(self, interval: Interval | None) -> str:
        if isinstance(interval, Unbounded):
            return "all the purses allow"
        return " to ".join(map(self.show, interval)) if interval else NO_SCORE

    def with_margin(self, rate: float, interval: Interval) -> str:
        """A rate ± its margin, with decimals only if the margin is small."""
        if isinstance(interval, Unbounded):
            return f"{self.show(rate, 0)} ({UNSURE})"
        margin = max(rate - interval[0], interval[1] - rate) * self.factor
        digits = 0 if margin >= 3 else 1 if margin >= 0.3 else 3
        return f"{self.show(rate, digits)} ± {margin:,.{digits}f}"


def unit_of(settings: Settings) -> Unit:
    is_milli = isinstance(settings, MatchSettings) and settings.unit == "mbb"
    if settings.has_blinds:
        return Unit("mbb/hand", 10) if is_milli else Unit()
    return Unit("antes/1,000", 10, "ante") if is_milli else Unit("antes/100", 1, "ante")

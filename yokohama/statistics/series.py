"""The mean and margin of values that are taken one at a time."""

import math

from yokohama.statistics.lives import with_heats
from yokohama.statistics.moments import Estimate, Moments, freedom_of, unseen_margin
from yokohama.statistics.quantiles import t_quantile


class Series:
    """Keeps running sums of its values, and of each heat's, in place of the values."""

    def __init__(self) -> None:
        self.count = 0
        self._sum = self._squares = self._cubes = self._fourths = 0.0
        self._heats = Moments([""])
        self._sum_in_heats = 0.0

    def add(self, value: float) -> None:
        square = value * value
        self.count += 1
        self._sum += value
        self._squares += square
        self._cubes += square * value
        self._fourths += square * square

    def end_heat(self, count: int) -> None:
        """The values since the last call were one heat's: `count` of them, with any zeros."""
        if count:
            self._heats.add(count, {"sums": [self._sum - self._sum_in_heats], "products": [[0]]})
            self._sum_in_heats = self._sum

    @property
    def in_ended_heats(self) -> int:
        return self._heats.deals

    def estimate(self, size: float, tail: float, count: int | None = None) -> Estimate:
        """The mean, with a margin that errs with probability `tail`.

        `size` is how large a value could be. With `count`, zeros make up that many values.
        """
        count = count or self.count
        mean = self._sum / count
        if count < 2:
            return Estimate(mean, math.inf)
        squares = max(0.0, self._squares - count * mean**2)
        fourths = self._fourths - 4 * mean * self._cubes + 6 * mean**2 * self._squares
        freedom = round(freedom_of(count, squares, fourths - 3 * count * mean**4))
        seen = t_quantile(tail, freedom) * math.sqrt(squares / count / (count - 1))
        return Estimate(mean, seen, unseen_margin(size, count, tail))

    def estimate_over_heats(self, size: float, tail: float, count: int | None = None) -> Estimate:
        """As `estimate`, where only heats are independent. Every heat must have been ended."""
        return with_heats(self.estimate(size, tail, count), self._heats.over_heats({"": 1}), tail)

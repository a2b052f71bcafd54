# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""What a player nets from a node of a strategy's tree, if both play on by that strategy.

Every line is followed with its probability, so nothing here is drawn at random.
"""

import numpy as np

from yokohama.solving.strategy import PARTS, Strategy, part_starts
from yokohama.solving.tree import FIRST_FOLDED, SHOWDOWN, Array

# The columns of `_nodes`. For a hand that is over, _GROUP says how it ended.
_GROUP, _FIRST, _WIDTH, _START, _STRIDE, _LOST = 0, 1, 2, 3, 4, 5
_FIRST_FOLDED, _SHOWDOWN, _PARTS = FIRST_FOLDED, SHOWDOWN, PARTS  # the same, as C integers


class Playout:
    """Plays deals out by a strategy. An instance serves one thread at a time."""

    def __init__(self, strategy: Strategy) -> None:
        tree, counts = strategy.tree, strategy.buckets.counts
        groups = tree.with_endings(4 * tree.actor + tree.street)
        starts, strides = part_starts(tree, counts), np.take(counts, tree.street)
        columns = groups, tree.first, tree.width, starts[: len(groups)], strides
        self._nodes = np.column_stack([*columns, tree.paid.min(axis=1)]).astype(np.int32)
        self._highest = tree.paid.max(axis=1).astype(np.int32)
        self._parts, self._depth = strategy.stored.arrays["parts"], int(tree.paid.max())

    def total(
        self, node: int, buckets: Array, wins: Array, weights: Array, paid: list[int], purse: int
    ) -> float:
        """The first player's net, summed over some deals with their `weights`.

        A deal has a row of `buckets`, by player and then street, and is one of `wins`: 1, 0 or -1
        for the first player. `paid` and `purse` are the real chips, which may differ from the
        tree's. The bets to come are then scaled to the real pot.
        """
        self._buckets, self._standing, self._purse = buckets, self._highest[node], purse
        self._least, self._scale = min(paid), max(paid) / self._standing
        total = 0.0
        for deal in range(len(weights)):
            if weights[deal]:
                self._deal, self._win = deal, int(wins[deal])
                total += weights[deal] * self._walk(node)
        return total

    def _walk(self, node: int) -> float:
        group = self._nodes[node, _GROUP]
        if group < 0:
            return self._payoff(node)
        first, left, total = self._nodes[node, _FIRST], _PARTS, 0.0
        place = self._nodes[node, _START] + self._buckets[self._deal, group]
        for move in range(1, self._nodes[node, _WIDTH]):
            parts = int(self._parts[place])
            if parts == _PARTS:
                return self._walk(first + move)
            if parts:
                total += parts * self._walk(first + move)
                left -= parts
            place += self._nodes[node, _STRIDE]
        if left == _PARTS:
            return self._walk(first)
        return (total + left * self._walk(first) if left else total) / _PARTS

    def _payoff(self, node: int) -> float:
        ending, lost = self._nodes[node, _GROUP], self._nodes[node, _LOST]
        chips = float(lost * self._scale)
        if lost < self._standing:
            chips = self._least
        elif lost == self._depth or chips > self._purse:
            chips = self._purse
        if ending == _SHOWDOWN:
            return float(chips * self._win)
        return -chips if ending == _FIRST_FOLDED else chips

"""Where the number for a node, a bucket and a move lies in one long array."""

import numpy as np

from yokohama.solving.tree import OVER, Array, Tree


class Layout:
    """A node's group is twice its street, plus its actor.

    A bucket's numbers for all the nodes of a group lie together, because a hand has only one
    bucket on a street. They begin at `starts[group] + bucket * lengths[group]`, and a node's own
    are `slots[node]` further on.
    """

    def __init__(self, tree: Tree, buckets: tuple[int, ...]) -> None:
        self._widths = tree.width
        self.groups = np.where(tree.actor == OVER, -1, 2 * tree.street + tree.actor)
        self.slots, self.lengths = np.zeros(len(tree.actor), np.int64), np.zeros(8, np.int64)
        for group in range(8):
            widths = tree.width[self.groups == group]
            self.slots[self.groups == group] = np.cumsum(widths) - widths
            self.lengths[group] = widths.sum()
        self.starts = np.cumsum([0, *(self.lengths * np.repeat(buckets, 2))])
        self.size = int(self.starts[-1])

    def of_node(self, numbers: Array, node: int) -> Array:
        """A view with a row for each bucket, and a column for each move."""
        group, slot = self.groups[node], self.slots[node]
        own = numbers[self.starts[group] : self.starts[group + 1]]
        return own.reshape(-1, self.lengths[group])[:, slot : slot + self._widths[node]]

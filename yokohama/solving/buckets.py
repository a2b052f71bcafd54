"""Sorts hands into buckets, each of which a trained strategy plays alike.

Before the flop, each of the 169 kinds of hand is a bucket. Later a hand is a point, and its bucket
is the nearest of some centres that k-means found. clustering.py says what the coordinates are on
the flop and the turn, where the answers are kept in tables. On the river they are worked out when
needed: the hand's strength against any cards, and against the hands that were strong on each
earlier street. Buckets are numbered from weak to strong.

A table has one entry for all that differ only in suits that cannot make a flush.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from yokohama.cards.card import Cards, mask_of
from yokohama.solving.hands import HIGH, KINDS, LOW
from yokohama.solving.strength import WHOLE, nearest, strengths
from yokohama.solving.tree import Array

# A strength as a coordinate from 0 to 255. Small gaps between the best hands decide the big pots,
# so that end is stretched.
STRETCHED = np.array(
    [
        (150 * s * WHOLE**31 + 65 * s**5 * WHOLE**27 + 40 * s**32) // WHOLE**32
        for s in range(WHOLE + 1)
    ],
    np.int32,
)


class BucketTable(NamedTuple):
    """The buckets of the flop or the turn."""

    boards: Array  # masks, as `standard_form` gives them
    starts: Array  # where each board's entries begin
    entries: Array
    weights: Array  # by bucket, from 1 to 255: greater for hands that are likelier to play on


class Buckets:
    def __init__(
        self, preflop_weights: Array, flop: BucketTable, turn: BucketTable, centres: Array
    ) -> None:
        self.preflop_weights, self.flop, self.turn = preflop_weights, flop, turn
        self.centres = centres  # of the river, with a column for each
        self.counts = 169, len(flop.weights), len(turn.weights), centres.shape[1]
        self._starts = starts_of(flop) | starts_of(turn)

    def arrays(self) -> dict[str, Array]:
        """The arrays to store, from which `from_arrays` makes the same buckets."""
        found = {"preflop_weights": self.preflop_weights, "river_centres": self.centres}
        for street, table in ("flop", self.flop), ("turn", self.turn):
            found |= {f"{street}_{name}": array for name, array in table._asdict().items()}
        return found

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Buckets":
        flop, turn = (
            BucketTable._make(arrays[f"{street}_{name}"] for name in BucketTable._fields)
            for street in ("flop", "turn")
        )
        return cls(arrays["preflop_weights"], flop, turn, arrays["river_centres"])

    def on(self, board: Cards, hands: Array | slice = slice(None)) -> Array:
        """The buckets of `hands`, or of all. That of a hand with a board card means nothing."""
        if not board:
            return KINDS[hands]
        if len(board) == 5:
            return nearest(self.river_points(board, hands), self.centres)
        table = self.flop if len(board) == 3 else self.turn
        standard, classes = standard_form(mask_of(board))
        return np.asarray(table.entries[self._starts[standard] :].take(classes[hands]))

    def river_points(self, board: Cards, hands: Array | slice) -> Array:
        weights = np.ones((4, len(KINDS)), np.int32)
        weights[1] = self.preflop_weights
        weights[2] = self.flop.weights.take(self.on(board[:3]))
        weights[3] = self.turn.weights.take(self.on(board[:4]))
        return STRETCHED.take(strengths(mask_of(board), weights).T[hands])


def starts_of(table: BucketTable) -> dict[int, int]:
    return dict(zip(table.boards.tolist(), table.starts.tolist()))


@lru_cache(maxsize=256)
def standard_form(board: int) -> tuple[int, Array]:
    """A flop or turn with its suits in a fixed order, and each hand's place among its entries."""
    suits = [board >> shift & 0x1FFF for shift in (0, 13, 26, 39)]
    sizes = [ranks.bit_count() for ranks in suits]
    a, b, c, d = order = sorted(range(4), key=lambda suit: (-sizes[suit], -suits[suit]))
    standard = suits[a] | suits[b] << 13 | suits[c] << 26 | suits[d] << 39
    return standard, _classes(tuple(sizes), tuple(order))


@cache
def _classes(sizes: tuple[int, ...], order: tuple[int, ...]) -> Array:
    """A number for each hand, from its ranks and those of its suits that can make a flush."""
    to_come, suited = 5 - sum(sizes), HIGH % 4 == LOW % 4
    keys = []
    for cards in HIGH, LOW:
        matters = np.take(sizes, cards % 4) + 1 + suited + to_come >= 5
        keys.append(np.where(matters, 1 + np.argsort(order)[cards % 4], 0) * 13 + cards // 4)
    return np.unique(np.maximum(*keys) * 65 + np.minimum(*keys), return_inverse=True)[1]

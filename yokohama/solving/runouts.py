"""The ways in which a hand's hidden cards can lie: the opponent's two, and the board to come."""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from yokohama.cards.card import Cards, mask_of
from yokohama.solving.buckets import Buckets
from yokohama.solving.strength import nearest, scores_on
from yokohama.solving.tree import RIVER, Array

_UNSORTED = 0xFFFF


class WeightedDeals(NamedTuple):
    """Arrays by deal, as a Playout takes them. On average the weights add up to 1."""

    hands: Array  # the opponent's
    buckets: Array
    wins: Array
    weights: Array


class Runouts:
    """Whole boards, with every hand's buckets and score on each.

    They must be all that can follow the `known` cards, or a uniform sample in random order.
    """

    def __init__(self, buckets: Buckets, known: Cards, to_come: Sequence[Cards]) -> None:
        boards = [known + cards for cards in to_come]
        self._scores = np.array([scores_on(mask_of(board)) for board in boards])
        # Finding a river bucket is slow, so that waits until a deal needs it.
        self._points = np.concatenate([buckets.river_points(b, slice(None)) for b in boards])
        self._centres = buckets.centres
        self._buckets = np.full((self._scores.size, 4), _UNSORTED, np.uint16)
        for street, size in enumerate((0, 3, 4)):
            self._buckets[:, street] = np.concatenate([buckets.on(b[:size]) for b in boards])
        unseen, missing = 50 - len(known), 5 - len(known)
        self._no_clash = comb(unseen - 2, missing) / comb(unseen, missing)

    def deals(
        self, hand: int, player: int, other: Array, most: int, offset: float
    ) -> WeightedDeals:
        """The deals in which `player` holds `hand`, against a range with the weights `other`.

        If there are over `most`, so many are sampled at even steps from `offset`, which must be
        uniform from 0 to 1. A weighted sum over them is unbiased either way.
        """
        boards, held = np.flatnonzero(self._scores[:, hand]), np.flatnonzero(other)
        if len(boards) * len(held) <= most:
            hands, rows = np.tile(held, len(boards)), np.repeat(boards, len(held))
            weights = other[hands] / (other.sum() * len(boards))
        else:
            ends, steps = np.cumsum(other[held]), np.arange(most)
            hands = held[np.searchsorted(ends, (steps + offset) / most * ends[-1])]
            rows, weights = boards[steps % len(boards)], np.full(most, 1 / most)
        own, theirs = rows * len(other) + hand, rows * len(other) + hands
        places = np.column_stack([theirs, own] if player else [own, theirs])
        scores = self._scores.take(places)
        new = np.append(theirs, boards * len(other) + hand)
        new = new[self._buckets[new, RIVER] == _UNSORTED]
        self._buckets[new, RIVER] = nearest(self._points.take(new, axis=0), self._centres)
        buckets = self._buckets.take(places, axis=0).reshape(-1, 8)
        wins = np.sign(scores[:, 0] - scores[:, 1]).astype(np.int8)
        return WeightedDeals(
            hands, buckets, wins, weights * (scores[:, 1 - player] > 0) / self._no_clash
        )

"""The ways in which a hand's hidden cards can lie: the opponent's two, and the board to come."""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from yokohama.cards.card import Cards, mask_of
from yokohama.solving.buckets import Buckets
from yokohama.solving.strength import scores_on
from yokohama.solving.tree import Array


class Deals(NamedTuple):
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
        by_board = np.array([[buckets.on(board[:size]) for size in (0, 3, 4, 5)] for board in boards], np.uint16)
        self._buckets = np.ascontiguousarray(by_board.transpose(0, 2, 1)).reshape(-1, 4)
        unseen, missing = 50 - len(known), 5 - len(known)
        self._no_clash = comb(unseen - 2, missing) / comb(unseen, missing)

    def deals(self, hand: int, player: int, other: Array, most: int, offset: float) -> Deals:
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
        buckets = self._buckets.take(places, axis=0).reshape(-1, 8)
        wins = np.sign(scores[:, 0] - scores[:, 1]).astype(np.int8)
        return Deals(hands, buckets, wins, weights * (scores[:, 1 - player] > 0) / self._no_clash)

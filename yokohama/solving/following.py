# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""A bot's range as a hand of hold'em goes on, and a hand's equity against each part of it.

Asking a bot about a hand costs far more than anything here. So the hands are put in an order in
which any first few are spread evenly from the weakest to the strongest, and the bot is asked about
only as many as it takes to find enough that would have played as it did.
"""

from collections.abc import Callable

import numpy as np

from yokohama.cards.evaluator import score
from yokohama.cards.preflop import TOP_SHARE
from yokohama.cards.starting_hands import HANDS, KIND_OF
from yokohama.compiled import zeros
from yokohama.poker.streams import mix
from yokohama.solving.hands import COUNT, HAND_MASKS, possible
from yokohama.solving.strength import scores_on
from yokohama.solving.tree import Array

Likelihood = Callable[[list[int]], list[float]]  # of what the bot did, for hands by their places

_MASKS = zeros(1326)
_PREFLOP_SCORES = np.array([-TOP_SHARE[KIND_OF[mask]] for mask in HANDS])
# The multiples of the golden ratio fall evenly between 0 and 1, in any run of them.
_EVEN = np.arange(COUNT) * 0.6180339887498949
_OTHER_EVEN = np.arange(COUNT) * 0.4142135623730951 % 1
# By rank from the strongest, how much likelier a hand is to be asked about. The few strong hands
# decide what a large bet is worth.
_FOCUS = np.interp(np.arange(COUNT), [0, 60, 200, 500], [6, 4, 2, 1])
_RARE = 0.3  # of the greatest likelihood. Hands below it are thinned out, and the rest weigh more


class FollowedRange:
    """One hand's. `offset`, from 0 to 1, chooses which hands come first after the flop."""

    def __init__(self, own: int, offset: float) -> None:
        self._own, self._offset = own, offset
        self._seen: list[tuple[Likelihood, Array]] = []  # each with what it has given, or -1
        self._board = -1
        self._turns: Array = _EVEN  # from 0 to 1: the least are asked about first

    def observe(self, likelihood: Likelihood) -> None:
        """The bot has made a move."""
        self._seen.append((likelihood, np.full(COUNT, -1.0)))

    def sample(self, board: int, size: int) -> tuple[Array, Array]:
        """The places of about `size` hands of the range, or all of a smaller one, and weights.

        If no hand fits all the bot's moves, as when it plays at random, the earliest are ignored.
        """
        if board != self._board:
            self._arrange(board)
        for first in range(len(self._seen)):
            places, weights = self._sample(self._seen[first:], size)
            if len(places):
                return places, weights
        return self._sample([], size)

    def _arrange(self, board: int) -> None:
        scores = scores_on(board) if board else _PREFLOP_SCORES
        ranks = np.empty(COUNT, np.intp)
        ranks[np.argsort(-scores, kind="stable")] = np.arange(COUNT)
        if self._board <= 0:  # later streets keep the flop's turns, and so reuse its answers
            self._turns = ((_EVEN + (self._offset if board else 0.5)) % 1)[ranks]
        self._board, self._focus = board, _FOCUS[ranks]
        self._keys = self._turns / self._focus
        order = np.argsort(self._keys, kind="stable")
        self._order = order[possible(board | self._own)[order]]

    def _sample(self, seen: list[tuple[Likelihood, Array]], size: int) -> tuple[Array, Array]:
        count = size
        while True:
            places = self._order[:count]
            weights = np.ones(len(places))
            for likelihood, known in seen:
                new = places[known[places] < 0]
                if len(new):
                    known[new] = likelihood(new.tolist())
                weights = weights * known[places]
                places, weights = places[weights > 0], weights[weights > 0]
            least = _RARE * weights.max(initial=0) if size < COUNT else 0.0
            kept = weights >= least * _OTHER_EVEN[places]
            found = int(kept.sum())
            if found >= 0.9 * size or count >= len(self._order):
                break
            count = int(count * min(4.0, size / max(1, found))) + 1
        places, weights = places[kept], np.maximum(weights[kept], least)
        if count < len(self._order):
            weights /= np.minimum(1, self._keys[self._order[count]] * self._focus[places])
        return places, weights


def equities(own: int, board: int, places: Array, deals: int, seed: int) -> Array:
    """The share of the pot that `own` takes from each of the hands at `places`.

    It is exact from the turn on. Before that, each hand meets `deals` boards, chosen by `seed`.
    """
    result = np.empty(len(places))
    shares, missing = result, 5 - int(board).bit_count()
    for at in range(len(places)):
        other = _MASKS[places[at]]
        out, halves, played = own | other | board, 0, 0
        if missing == 1:
            for card in range(52):
                bit = 1
                bit <<= card
                if not bit & out:
                    halves, played = halves + _halves(own, other, board | bit), played + 1
        else:
            for played in range(1, (deals if missing else 1) + 1):
                drawn, count = 0, 0
                while count < missing:
                    seed, bit = mix(seed) ^ played, 1
                    bit <<= (seed >> 32) * 52 >> 32
                    if not bit & (out | drawn):
                        drawn, count = drawn | bit, count + 1
                halves += _halves(own, other, board | drawn)
        shares[at] = 0.5 * halves / played
    return result


def _halves(own: int, other: int, board: int) -> int:
    ours, theirs = score(own | board), score(other | board)
    return 2 if ours > theirs else 1 if ours == theirs else 0


for _hand in range(1326):
    _MASKS[_hand] = int(HAND_MASKS[_hand])

# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""How every starting hand stands on a board, in whole numbers, so that all builds agree."""

import numpy as np

from yokohama.cards.evaluator import score
from yokohama.compiled import zeros
from yokohama.solving import loops
from yokohama.solving.hands import HAND_MASKS, HIGH, LOW
from yokohama.solving.tree import Array

WHOLE = 1024  # the strength of a hand that beats all others

_MASKS, _HIGH, _LOW = zeros(1326), zeros(1326), zeros(1326)


def scores_on(board: int) -> Array:
    """Each hand's score with a mask of three to five cards, or 0 if it holds one of them."""
    result = np.zeros(1326, np.int32)
    scores = result
    for hand in range(1326):
        if not _MASKS[hand] & board:
            scores[hand] = score(_MASKS[hand] | board)
    return result


def strengths(board: int, weights: Array) -> Array:
    """The share of some ranges that each hand beats as the board stands, from 0 to WHOLE.

    `weights` has a row for each range, of numbers up to 255, and so has the result. A tie counts
    for half, and hands that share a card never meet.
    """
    result = np.zeros((len(weights), 1326), np.int32)
    shares, scores = result, scores_on(board)
    order = _in_order(scores)
    for row in range(len(weights)):
        _sweep(scores, order, weights[row], shares[row])
    return result


def nearest(points: Array, centres: Array) -> Array:
    """For each row of `points`, the number of the nearest column of `centres`."""
    found = np.empty(len(points), np.uint16)
    loops.nearest(points, centres, found)
    return found


def _in_order(scores: Array) -> Array:
    """The possible hands, weakest first, by a counting sort."""
    places = np.zeros(7464, np.int32)
    for hand in range(1326):
        places[scores[hand] + 1] += 1
    count, place = 1326 - places[1], 0
    for at in range(2, 7464):
        held = places[at]
        places[at] = place
        place += held
    order = np.empty(count, np.int32)
    for hand in range(1326):
        if scores[hand]:
            order[places[scores[hand] + 1]] = hand
            places[scores[hand] + 1] += 1
    return order


def _sweep(scores: Array, order: Array, weights: Array, shares: Array) -> None:
    with_card = np.zeros(52, np.int32)  # the weight so far of the hands that hold each card
    total = start = 0
    while start < len(order):
        end = start
        while end < len(order) and scores[order[end]] == scores[order[start]]:
            hand = order[end]
            shares[hand] = total - with_card[_HIGH[hand]] - with_card[_LOW[hand]]
            end += 1
        for at in range(start, end):
            hand = order[at]
            total += weights[hand]
            with_card[_HIGH[hand]] += weights[hand]
            with_card[_LOW[hand]] += weights[hand]
        for at in range(start, end):
            hand = order[at]
            shares[hand] += total - with_card[_HIGH[hand]] - with_card[_LOW[hand]] + weights[hand]
        start = end
    for at in range(len(order)):
        hand = order[at]
        met = total - with_card[_HIGH[hand]] - with_card[_LOW[hand]] + weights[hand]
        shares[hand] = shares[hand] * 512 // met if met else 512


for _hand in range(1326):
    _MASKS[_hand], _HIGH[_hand], _LOW[_hand] = map(
        int, (HAND_MASKS[_hand], HIGH[_hand], LOW[_hand])
    )

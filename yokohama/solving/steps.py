"""The steps of a pass over one street, in NumPy. steps.pxd has the same in C.

A pass is for one player. The opponent's reach (each hand's weight, times the chance that it has
played this way) goes down the tree, and the player's counterfactual values come back up. Each is a
row with a number for every hand. plan.py lists the steps, and says which rows each one uses.

Call `steps.run(...)`, which Cython resolves to the C version.
"""

import numpy as np

from yokohama.solving.tree import Array

# A step is (kind, row, other, width, place).
ENTER = 0  # reach[row] comes from given[other]
SPREAD = 1  # the opponent splits reach[row] among `width` rows from `other`
FOLDED = 2  # values[row] is the stake times the reach[other] that each hand can meet
SHOWN = 3  # the same, for the reach that it beats less the reach that beats it
ADD = 4  # values[row] is the sum of `width` rows from `other`
CHOOSE = 5  # the player chooses among them
LEAVE = 6  # values[row] is added to found[other]
# Leaves of one kind come in runs of up to LANES. The first of a run has its length as `width`.
LANES = 16

# What is played: by regrets, which are updated; the average strategy; a best response to that.
LEARN, AVERAGE, BEST = range(3)
# The rows of a board's table of hands, for each player. A hand that cannot be held scores 0.
ORDER, SCORE, HIGH, LOW, TWIN = range(5)

_LEAST = np.float32(1e-18)  # in place of a regret below it, so that no sum is 0
_NEGLIGIBLE = 1e-14  # a reach below it is 0, as ever smaller numbers slow a processor down
_STRAY = 1e-4  # added to a reach in the average, so that a hand has a plan where it never comes


def run(
    steps: Array,
    stakes: Array,
    hands: Array,
    numbers: Array,
    rows: Array,
    given: Array,
    found: Array,
    terms: Array,
    sizes: Array,
    player: int,
    mode: int,
    start: int,
    stop: int,
) -> None:
    """Take the steps on each board from `start` to `stop`.

    `hands` and `numbers` (regrets, then sums of probabilities) are by board, and `place` is where
    a node's begin. `rows` is working space: reach, then values. `terms` are what is kept of a
    positive regret, and of a negative one, and the weight of this iteration in the average.
    `sizes` are the players' numbers of hands, as multiples of LANES.
    """
    own, other, count = sizes[player], sizes[1 - player], stop - start
    ours, theirs = hands[start:stop, player, :, :own], hands[start:stop, 1 - player, :, :other]
    work = (
        rows[:, :, None] if count == 1 else np.empty((2, rows.shape[1], count, rows.shape[2]), "f")
    )
    reach, values = work[0, ..., :other], work[1, ..., :own]
    meetings: dict[int, Array] = {}

    def stored(place: int, width: int, size: int) -> Array:
        part = numbers[start:stop, :, place : place + width * size]
        return part.reshape(count, 2, width, size).transpose(1, 2, 0, 3)

    for at, (kind, row, first, width, place) in enumerate(steps.tolist()):
        children = slice(first, first + width)
        if kind == ENTER:
            reach[row] = given[first][theirs[:, ORDER]] * (theirs[:, SCORE] > 0)
        elif kind == SPREAD:
            regrets, sums = stored(place, width, other)
            chances = shares(regrets if mode == LEARN else sums)
            reach[children] = chances * reach[row]
            reach[children] *= reach[children] > _NEGLIGIBLE
            if mode == LEARN:
                sums += chances * (terms[2] * (reach[row] + _STRAY))
        elif kind in (FOLDED, SHOWN) and width:
            if kind not in meetings:
                # In strips: for a larger product NumPy starts threads, which a busy machine stalls.
                meetings[kind] = _meetings(ours, theirs, kind).reshape(count, -1, 8, other)
            leaves = steps[at : at + width]
            met = meetings[kind] @ reach[leaves[:, 2]].transpose(1, 2, 0).copy()[:, None]
            met = met.reshape(count, own, width)
            values[leaves[:, 1]] = (met * stakes[at : at + width]).transpose(2, 0, 1)
        elif kind == ADD:
            values[row] = values[children].sum(axis=0)
        elif kind == CHOOSE and mode == BEST:
            values[row] = values[children].max(axis=0)
        elif kind == CHOOSE:
            regrets, sums = stored(place, width, own)
            values[row] = (shares(regrets if mode == LEARN else sums) * values[children]).sum(
                axis=0
            )
            if mode == LEARN:
                regrets *= np.where(regrets > 0, terms[0], terms[1])
                regrets += values[children] - values[row] - _LEAST
        elif kind == LEAVE:
            held = values[row] * (ours[:, SCORE] > 0)
            found[first, :own] += np.bincount(ours[:, ORDER].ravel(), held.ravel(), own)


def shares(by_move: Array) -> Array:
    """Probabilities in proportion to the positive numbers, or equal ones if there are none."""
    positive = np.maximum(by_move, _LEAST)
    return np.asarray(positive / positive.sum(axis=0))


def _meetings(ours: Array, theirs: Array, kind: int) -> Array:
    """By board and pair of hands: 0 if they share a card, or else 1, or the sign of who wins."""
    a, b = ours[:, :, :, None], theirs[:, :, None, :]
    meet = (a[:, HIGH] != b[:, HIGH]) & (a[:, HIGH] != b[:, LOW])
    meet &= (a[:, LOW] != b[:, HIGH]) & (a[:, LOW] != b[:, LOW])
    return np.asarray(meet * np.sign(a[:, SCORE] - b[:, SCORE]) if kind == SHOWN else meet, "f")

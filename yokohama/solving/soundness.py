"""Checks the arrays of a user's strategy or checkpoint before anything plays from them.

A file's hash finds damage, but another program can write a right hash for wrong arrays, and the
C loops do not check their bounds. Each check raises ValueError, LookupError or TypeError.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np

from yokohama.poker.table import MAX_CHIPS
from yokohama.solving.buckets import standard_form
from yokohama.solving.clustering import standard_boards
from yokohama.solving.hands import COUNT
from yokohama.solving.tree import BETS, CALLS, CHECKS, FOLDS, OVER, RIVER, Array, Tree

_MOST_BUCKETS = 1024  # that `loops.nearest` has room for
_MOST_MOVES = 64


def check_numbers(array: Array, shape: tuple[int, ...], least: int, most: int) -> None:
    """It has this shape, and only whole numbers from `least` to `most`."""
    _require(array.dtype.kind in "iu" and array.shape == shape)
    _require(least <= array.min() and array.max() <= most)


def check_buckets(arrays: Mapping[str, Array]) -> None:
    weights, centres = arrays["preflop_weights"], arrays["river_centres"]
    check_numbers(weights, (COUNT,), 1, 255)
    check_numbers(centres, (4, min(centres.shape[1], _MOST_BUCKETS)), 0, 255)
    _require(centres.dtype == np.int32 and centres.flags.c_contiguous)
    for street, cards in ("flop", 3), ("turn", 4):
        boards, starts = _places(cards)
        count = min(len(arrays[f"{street}_weights"]), _MOST_BUCKETS)
        check_numbers(arrays[f"{street}_weights"], (count,), 1, 255)
        check_numbers(arrays[f"{street}_entries"], (starts[-1],), 0, count - 1)
        for name, right in ("boards", boards), ("starts", starts[:-1]):
            found = arrays[f"{street}_{name}"]
            _require(found.dtype.kind == "i" and np.array_equal(found, right))


def check_tree(tree: Tree) -> None:
    nodes = (len(tree.actor),)
    _require(all(array.dtype.kind == "i" for array in tree))
    check_numbers(tree.actor, nodes, OVER, 1)
    check_numbers(tree.street, nodes, 0, RIVER)
    check_numbers(tree.first, nodes, 0, len(tree.actor))
    check_numbers(tree.width, nodes, 0, _MOST_MOVES)
    check_numbers(tree.kind, nodes, FOLDS, BETS)
    check_numbers(tree.paid, (*nodes, 2), 1, MAX_CHIPS)
    _require(np.array_equal(tree.width == 0, tree.actor == OVER))
    deciding = np.flatnonzero(tree.width)
    deciding = deciding[np.argsort(tree.first[deciding])]
    first, width = tree.first[deciding], tree.width[deciding]
    # Every node but the root is the child of one earlier node.
    _require(np.array_equal([*first, len(tree.actor)], np.cumsum([1, *width])))
    _require((first > deciding).all() and (width > 1).any())
    # The moves are a fold and a call, or else a check, and then bets.
    folds = first[tree.kind[first] == FOLDS]
    kinds = np.full(nodes, BETS)
    kinds[first] = CHECKS
    kinds[folds], kinds[folds + 1] = FOLDS, CALLS
    _require(np.array_equal(kinds[1:], tree.kind[1:]))
    _require(len(np.unique(2 * tree.street[deciding] + tree.actor[deciding])) == 8)


@cache
def _places(cards: int) -> tuple[Array, Array]:
    """A street's boards, and where the entries of each begin, followed by where the last end."""
    boards = standard_boards(cards)
    return np.array(boards), np.cumsum([0, *(standard_form(each)[1].max() + 1 for each in boards)])


def _require(condition: object) -> None:
    if not condition:
        raise ValueError

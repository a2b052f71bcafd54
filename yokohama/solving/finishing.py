"""Turns a training into a strategy: rounds its probabilities, then measures its values."""

from typing import TYPE_CHECKING

import numpy as np

from yokohama.poker.chance import Chance
from yokohama.solving.archive import archived
from yokohama.solving.sampling import Sampler
from yokohama.solving.self_play import BATCH, deal
from yokohama.solving.strategy import PARTS, STEPS, Strategy, value_starts
from yokohama.solving.tree import Array

if TYPE_CHECKING:
    from yokohama.solving.training import Progress, Training

# A lesser probability is mostly noise, and is dropped. No node has so many moves that all could be.
_RARE = 0.16
_NEIGHBOURS = 6  # buckets on each side, which stand in for one that was seldom met
_BORROWED = 30  # how many visits the neighbours' mean counts as
_MEASURING = 25  # batches of training for each one of measuring


def finished(training: "Training", progress: "Progress") -> Strategy:
    tree, layout = training.tree, training.layout
    played, stored = np.zeros(layout.size, np.float32), []
    for node in np.flatnonzero(tree.width).tolist():
        parts = layout.of_node(played, node)[:] = _rounded(_average(training, node))
        stored.append(parts.T[1:].ravel())
    arrays = {f"tree_{name}": array for name, array in tree._asdict().items()}
    arrays |= {"parts": np.concatenate(stored), "values": _values(training, played, progress)}
    facts = {"depth": training.depth, "seed": training.seed, "deals": training.done * BATCH}
    return Strategy(archived("strategy", facts, arrays | training.buckets.arrays()))


def _average(training: "Training", node: int) -> Array:
    """The probabilities over the whole training, by bucket and move."""
    visits = training.layout.of_node(training.sums, node).astype(float) * 3 / training.done**2
    latest = _normalised(training.layout.of_node(training.regrets, node).astype(float).clip(0))
    visits += latest
    if training.tree.street[node]:
        visits += _BORROWED * _normalised(_with_neighbours(visits))
    return _normalised(visits)


def _rounded(chances: Array) -> Array:
    kept = _normalised(np.where(chances < _RARE, 0, chances))
    return np.asarray(np.diff(np.rint(np.cumsum(kept, axis=1) * PARTS), prepend=0), np.uint8)


def _values(training: "Training", played: Array, progress: "Progress") -> Array:
    tree, counts = training.tree, training.buckets.counts
    starts = value_starts(tree, counts)
    tally = np.zeros((starts.max() + max(counts), 2))
    sampler, batches = Sampler(tree, training.layout, played), -(-training.done // _MEASURING)
    for batch in range(batches):
        progress("Measuring", batch, batches)
        chance = Chance.from_seed(training.seed).at("measure", batch)
        sampler.measure(*deal(training.buckets, chance), starts, tally)
    values = []
    for node, player in np.argwhere(starts >= 0).tolist():
        chips, walks = tally[starts[node, player] :][: counts[tree.street[node]]].T
        pots = (chips + walks * tree.paid[node, player]) / tree.paid[node].sum()
        # With nothing to go by, a hand's share of the pot rises with its bucket.
        guess = np.arange(len(walks)) / len(walks)
        if tree.street[node]:
            guess = (_with_neighbours(pots) + 2 * guess) / (_with_neighbours(walks) + 2)
        values.append(np.rint(STEPS * (pots + 8 * guess) / (walks + 8)).clip(-127, 127))
    return np.concatenate(values).astype(np.int8)


def _with_neighbours(by_bucket: Array) -> Array:
    """Each bucket's numbers, plus those of the buckets that are next to it in strength."""
    sums, at = np.cumsum(by_bucket, axis=0), np.arange(len(by_bucket))
    lowest, highest = (at - _NEIGHBOURS).clip(0), (at + _NEIGHBOURS).clip(max=at[-1])
    return np.asarray(sums[highest] - sums[lowest] + by_bucket[lowest])


def _normalised(rows: Array) -> Array:
    rows = np.where(rows.any(axis=1, keepdims=True), rows, 1.0)
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))

"""Trains a strategy by self-play, and keeps a checkpoint from which it can carry on.

A batch's deals and weight depend only on the seed and the batch's number. So a training that was
stopped, or is later given more deals, ends just as one that ran straight through.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from yokohama.compiled import advise_if_slow
from yokohama.errors import InputError
from yokohama.poker.chance import Chance, seed_text
from yokohama.schema import check_range
from yokohama.solving import archive, clustering
from yokohama.solving.buckets import Buckets
from yokohama.solving.layout import Layout
from yokohama.solving.sampling import Sampler
from yokohama.solving.self_play import BATCH, deal, game_tree
from yokohama.solving.soundness import check_buckets
from yokohama.solving.strategy import PARTS, Strategy
from yokohama.solving.tree import Array

OnStage = Callable[[str, int, int], None]  # the stage, how much of it is done, and its total

CHECKPOINT_SECONDS = 60
MAX_DEPTH, MAX_DEALS = 500, 10**11
# A lesser probability is mostly noise, and is dropped. No node has so many moves that all could be.
_RARE = 0.16
_NEIGHBOURS = 6  # buckets on each side, which stand in for one that was seldom met
_BORROWED = 30  # how many visits the neighbours' mean counts as


class Training:
    """The regrets and the sums of probabilities, after `done` batches."""

    def __init__(self, depth: int, seed: str, buckets: Buckets) -> None:
        self.depth, self.seed, self.buckets, self.done = depth, seed, buckets, 0
        self.tree = game_tree(depth)
        self.layout = Layout(self.tree, buckets.counts)
        self.regrets = np.zeros(self.layout.size, np.float32)
        self.sums = np.zeros(self.layout.size, np.float32)
        self._sampler = Sampler(self.tree, self.layout, self.regrets)

    def learn(self) -> None:
        """One more batch. Later ones weigh more, as in linear CFR (Brown and Sandholm, 2019)."""
        deals = deal(self.buckets, Chance.from_seed(self.seed).at("learn", self.done))
        self._sampler.learn(*deals, float(self.done + 1), self.sums)
        self.done += 1

    def save(self, path: Path) -> None:
        arrays = {"regrets": self.regrets, "sums": self.sums}
        archive.write(self._archived("checkpoint", arrays), path, compress=False)

    @classmethod
    def load(cls, path: Path) -> "Training":
        """Raises InputError."""
        remedy = "delete it to start again"
        about, arrays, _ = archive.read(path, "checkpoint", remedy)
        try:
            check_range("depth", about["depth"], 2, MAX_DEPTH)
            check_range("deals", about["deals"], 0, MAX_DEALS)
            check_buckets(arrays)
            training = cls(about["depth"], about["seed"], Buckets.from_arrays(arrays))
            training.regrets[:], training.sums[:] = arrays["regrets"], arrays["sums"]
        except (LookupError, ValueError, TypeError):
            raise InputError(f"{path} is damaged, as its parts do not fit: {remedy}") from None
        training.done = about["deals"] // BATCH
        return training

    def strategy(self) -> Strategy:
        """The average play over the whole training, with its probabilities rounded."""
        nodes = np.flatnonzero(self.tree.width).tolist()
        parts = np.concatenate([_rounded(self._average(node)).T[1:].ravel() for node in nodes])
        arrays = {f"tree_{name}": array for name, array in self.tree._asdict().items()}
        return Strategy(self._archived("strategy", arrays | {"parts": parts}))

    def _average(self, node: int) -> Array:
        """A node's probabilities, by bucket and move."""
        visits = self.layout.of_node(self.sums, node).astype(float) * 3 / self.done**2
        visits += _normalised(self.layout.of_node(self.regrets, node).astype(float).clip(0))
        if self.tree.street[node]:
            visits += _BORROWED * _normalised(_with_neighbours(visits))
        return _normalised(visits)

    def _archived(self, kind: str, arrays: dict[str, Array]) -> archive.Archive:
        facts = {"depth": self.depth, "seed": self.seed, "deals": self.done * BATCH}
        return archive.archived(kind, facts, arrays | self.buckets.arrays())


def _rounded(chances: Array) -> Array:
    kept = _normalised(np.where(chances < _RARE, 0, chances))
    return np.asarray(np.diff(np.rint(np.cumsum(kept, axis=1) * PARTS), prepend=0), np.uint8)


def _with_neighbours(by_bucket: Array) -> Array:
    """Each bucket's numbers, plus those of the buckets that are next to it in strength."""
    sums, at = np.cumsum(by_bucket, axis=0), np.arange(len(by_bucket))
    lowest, highest = (at - _NEIGHBOURS).clip(0), (at + _NEIGHBOURS).clip(max=at[-1])
    return np.asarray(sums[highest] - sums[lowest] + by_bucket[lowest])


def _normalised(rows: Array) -> Array:
    rows = np.where(rows.any(axis=1, keepdims=True), rows, 1.0)
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))


def checkpoint_of(out: Path) -> Path:
    return out.with_name(out.name + ".checkpoint")


def train(out: Path, depth: int, deals: int, seed: str, progress: OnStage) -> Strategy:
    """Write a strategy to `out`, carrying on from the checkpoint beside it if there is one.

    `deals` is rounded up to whole batches. Raises InputError, or RunError if a file cannot be
    written.
    """
    check_range("--big-blinds", depth, 2, MAX_DEPTH)
    check_range("--deals", deals, 1, MAX_DEALS)
    seed, batches, checkpoint = seed_text(seed), -(-deals // BATCH), checkpoint_of(out)
    with _sole_writer(out):
        if checkpoint.exists():
            training = Training.load(checkpoint)
            _check_it_can_go_on(training, depth, seed, batches, checkpoint)
        elif out.exists() and out.stat().st_size:
            raise InputError(
                f"{out} is a finished strategy, and has no checkpoint to carry on from: "
                "change --out, or delete it to train afresh"
            )
        else:
            steps = count(1)
            buckets = clustering.work_out(
                lambda: progress("Sorting hands", next(steps), clustering.STEPS)
            )
            training = Training(depth, seed, buckets)
            training.save(checkpoint)
        began = saved = time.monotonic()
        while training.done < batches:
            progress("Training", training.done, batches)
            training.learn()
            advise_if_slow(time.monotonic() - began)
            if training.done == batches or time.monotonic() - saved > CHECKPOINT_SECONDS:
                training.save(checkpoint)
                saved = time.monotonic()
        strategy = training.strategy()
        archive.write(strategy.stored, out, compress=True)
        return strategy


def _check_it_can_go_on(done: Training, depth: int, seed: str, batches: int, path: Path) -> None:
    if (done.depth, done.seed) != (depth, seed):
        raise InputError(
            f"{path} is of a training with --big-blinds {done.depth} and --seed {done.seed}: "
            "give those to carry on, or change --out"
        )
    if done.done > batches:
        raise InputError(
            f"{path} has had {done.done * BATCH} deals already: give --deals at least that, "
            "or change --out"
        )


@contextmanager
def _sole_writer(out: Path) -> Iterator[None]:
    if out.exists() and not out.is_file():
        raise InputError(f"{out} is not an ordinary file: change --out")
    lock = FileLock(out.with_name(f".{out.name}.lock"), timeout=0)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"another training is writing {out}: stop it, or change --out") from None
    except OSError as error:
        raise InputError(f"cannot write beside {out}: {error.strerror}; change --out") from None
    try:
        yield
    finally:
        lock.release()

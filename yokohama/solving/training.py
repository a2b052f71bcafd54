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
from yokohama.solving.finishing import finished
from yokohama.solving.layout import Layout
from yokohama.solving.sampling import Sampler
from yokohama.solving.self_play import BATCH, deal, game_tree
from yokohama.solving.strategy import Strategy

Progress = Callable[[str, int, int], None]  # the stage, how much of it is done, and its total

CHECKPOINT_SECONDS = 60
MAX_DEPTH, MAX_DEALS = 500, 10**11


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
        facts = {"depth": self.depth, "seed": self.seed, "deals": self.done * BATCH}
        arrays = {"regrets": self.regrets, "sums": self.sums, **self.buckets.arrays()}
        archive.write(archive.archived("checkpoint", facts, arrays), path, compress=False)

    @classmethod
    def load(cls, path: Path) -> "Training":
        about, arrays, _ = archive.read(path, "checkpoint", "delete it to start again")
        training = cls(about["depth"], about["seed"], Buckets.from_arrays(arrays))
        training.regrets[:], training.sums[:] = arrays["regrets"], arrays["sums"]
        training.done = about["deals"] // BATCH
        return training


def checkpoint_of(out: Path) -> Path:
    return out.with_name(out.name + ".checkpoint")


def train(out: Path, depth: int, deals: int, seed: str, progress: Progress) -> Strategy:
    """Write a strategy to `out`, carrying on from the checkpoint beside it if there is one.

    `deals` is rounded up to whole batches. Raises InputError, or RunError if a file cannot be
    written.
    """
    check_range("--big-blinds", depth, 2, MAX_DEPTH)
    check_range("--deals", deals, 1, MAX_DEALS)
    seed, batches, checkpoint = seed_text(seed), -(-deals // BATCH), checkpoint_of(out)
    with _alone(out):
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
        strategy = finished(training, progress)
        strategy.save(out)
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
def _alone(out: Path) -> Iterator[None]:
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

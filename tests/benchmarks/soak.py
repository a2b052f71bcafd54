"""Long runs that are killed at random and resumed, against the same runs left alone.

    python soak.py [PART[=SIZE]]...

The parts `lives` and `solves` look for leaks instead. With no arguments, every part runs.
"""

import random
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, closing, suppress
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from measure import COMMAND, HERE, usage

from yokohama import load_run, run_match, solve, verify
from yokohama.records.phh.writer import as_phh
from yokohama.solving.strategy import shipped
from yokohama.solving.training import CHECKPOINT_SECONDS, Training

sys.path.append(str(HERE.parent))
from support.solving import CHIPS, RANGES, RIVER

WAITER = """
import asyncio
from yokohama import Call, Fold, Player

class Waiter(Player):
    stateless = True

    async def next_move(self, spot):
        await asyncio.sleep(0.005)
        return Fold() if spot.to_call and self.rng.random() < 0.3 else Call()
"""


def play(arguments, seconds=1e9):
    """Run a command until it ends or its time is up. Return its status and its peak MB."""
    process = psutil.Popen(
        [*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    peak, deadline = 0, time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        peak = max(peak, process.memory_info().rss / 2**20)
        time.sleep(0.1)
    with suppress(psutil.NoSuchProcess):
        process.send_signal(random.choice([signal.SIGKILL, signal.SIGTERM]))
    assert process.wait() in (0, 130, -signal.SIGKILL, -signal.SIGTERM)
    return process.wait(), peak


def whole_and_cut(whole, next_command, is_done, saves_every=2):
    """Run `whole`, and then kill the other commands at random until they are done."""
    started, kills = time.monotonic(), 0
    status, peak = play(whole)
    assert status == 0
    longest = max(2 * saves_every, (time.monotonic() - started) / 6)
    while not is_done():
        kills += bool(play(next_command(), random.uniform(0.5, longest))[0])
    return f"the same after {kills} kills; left alone, it peaked at {peak:.0f} MB"


def stored_hands(path):
    with closing(sqlite3.connect(path)) as db:
        yield from db.execute("SELECT * FROM blocks ORDER BY first_hand")


def run(*command, size):
    Path("waiter.py").write_text(WAITER)
    command, cut = [*command, "--hands", size, "--seed", "soak"], Path("cut")

    def next_command():
        again = ["resume", cut] if cut.exists() else [*command, "--out", cut]
        return [*again, "--workers", random.choice([1, 2])]

    whole = [*command, "--out", "whole", "--workers", 1]
    said = whole_and_cut(
        whole, next_command, lambda: cut.exists() and load_run(cut).result.finished
    )
    first, second = load_run("whole"), load_run(cut)
    assert first.standings == second.standings and second.result.hands >= size
    assert first.result.verdict == second.result.verdict
    assert all(a == b for a, b in zip(stored_hands("whole"), stored_hands(cut), strict=True))
    ids = random.sample(range(1, size + 1), min(size, 500))
    Path("some.phhs").write_text("".join(f"[{n}]\n{as_phh(second.hand(n))}\n" for n in ids))
    assert verify("some.phhs").passed == len(ids)
    return said


def train(size):
    """From a checkpoint, since a run that is killed while it sorts the hands begins again."""
    for name in "ab":
        Training(100, "1", shipped().buckets).save(Path(f"{name}.npz.checkpoint"))
    command = "train", "--deals", size, "--out"
    first, second = [*command, "a.npz"], [*command, "b.npz"]
    said = whole_and_cut(first, lambda: second, Path("b.npz").exists, CHECKPOINT_SECONDS)
    with np.load("a.npz") as whole, np.load("b.npz") as cut:
        assert whole.files == cut.files and all(np.array_equal(whole[n], cut[n]) for n in whole)
    return said


def lives(size):
    """Confined lives of one hand each, in a temporary folder that nothing else uses."""
    Path("bot").mkdir()
    Path("bot/bot.py").write_text(WAITER.replace("async ", "").replace("await ", "# "))
    tempfile.tempdir = str(scratch := Path("scratch").absolute())
    scratch.mkdir()
    ours, held = psutil.Process(), []
    for count in 20, size:
        result = run_match(["bot"], count // 2, copies=2, heat_size=1, isolate=True, workers=1)
        assert not result.faults
        family = [ours, *ours.children(recursive=True)]
        handles = sum(each.num_fds() for each in family)
        held.append((len(family), handles, ours.num_threads(), len(list(scratch.rglob("*")))))
    tempfile.tempdir = None
    assert held[0] == held[1], held
    return "{} processes, {} handles, {} threads and {} files, as after 20".format(*held[1])


def solves(size):
    seen = []
    for count in range(1, size + 1):
        solve(RIVER, RANGES, **CHIPS)
        if count in (size // 10, size):
            seen.append(usage(psutil.Process()))
    return "after a tenth,{}; at the end,{}".format(*seen)


PARTS = {
    "match": (partial(run, "match", f"{HERE / 'learners.py'}:Bandit", "mixer"), 1_000_000),
    "benchmark": (partial(run, "benchmark", "shark"), 1_000_000),
    "exploit": (partial(run, "exploit", "rock"), 100_000),
    "concurrent": (partial(run, "match", "waiter.py", "mixer", "--concurrency", 200), 100_000),
    "train": (train, 10_000_000),
    "lives": (lives, 10_000),
    "solves": (solves, 10_000),
}
for name, _, given in (each.partition("=") for each in sys.argv[1:] or PARTS):
    part, size = PARTS[name][0], int(given or PARTS[name][1])
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        print(f"{name}, {size:,}: {part(size=size)}", flush=True)

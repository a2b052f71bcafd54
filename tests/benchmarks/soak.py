"""A long stored match, killed at random and resumed, against the same match left alone."""

import random
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import psutil
from measure import COMMAND

from yokohama import load_run, verify
from yokohama.records.phh_writer import phh

hands = int(sys.argv[1]) if sys.argv[1:] else 5_000_000
match = ["match", "mixer", "mixer", "--hands", str(hands), "--seed", "soak", "--workers", "1"]


def play(arguments, seconds):
    """Run a command until it ends or its time is up. Return its memory, in MB, once a second."""
    process = psutil.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL)
    samples, deadline = [], time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        samples.append(process.memory_info().rss / 2**20)
        time.sleep(min(1, max(0, deadline - time.monotonic())))
    if process.poll() is None:
        process.kill()
    assert process.wait() in (0, -9)
    return samples


with tempfile.TemporaryDirectory() as folder:
    whole, cut, sample = (str(Path(folder, name)) for name in ("whole", "cut", "sample.phhs"))
    memory = play([*match, "--out", whole], 1e9)
    kills = -1
    while not Path(cut).exists() or not load_run(cut).result.finished:
        command = (
            ["resume", cut, "--workers", "1"] if Path(cut).exists() else [*match, "--out", cut]
        )
        play(command, random.uniform(1, max(3, hands / 100_000)))
        kills += 1
    first, second = load_run(whole), load_run(cut)
    assert first.standings == second.standings and second.result.hands >= hands
    assert all(a == b for a, b in zip(first.hands(), second.hands(), strict=True))
    spread = (second.hand(n) for n in islice(range(1, hands, max(1, hands // 5000)), 5000))
    Path(sample).write_text("".join(phh(spread)))
    checked = verify(sample)
    assert checked.passed == checked.hands
    print(f"{hands:,} hands are the same after {kills} kills, and {checked.passed:,} pass verify")
    print(f"memory: {memory[len(memory) // 10]:.0f} MB after a tenth, {max(memory):.0f} MB at most")

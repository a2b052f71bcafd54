"""What the benchmarks share. The machine is noisy, so they compare within one run."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
COMMAND = [sys.executable, "-m", "yokohama"]


def seconds(*command):
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - start


def usage(process):
    """What a psutil process holds."""
    megabytes = process.memory_info().rss / 2**20
    return f"{process.num_threads():5} threads{process.num_fds():5} handles{megabytes:7.1f} MB"


def workload(hands, *options, bot="Plain"):
    """The arguments of a match on the standard workload."""
    return ["match", f"{HERE / 'workload.py'}:{bot}", "--copies", 6, "--hands", hands, *options]


def side_by_side(measures, rounds):
    """Take each measure in turn, `rounds` times over, and give the medians."""
    taken = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: statistics.median(each[name] for each in taken) for name in measures}

"""Processor time and peak memory of commands, for a job and for one ten times as large.

growth.py [SCALE [COMMAND...]]. At a scale of 1, the smaller job is of the usual size. POSIX only.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from zipfile import ZipFile

from measure import COMMAND

from yokohama.solving.strategy import shipped
from yokohama.solving.training import Training

BOT = """import asyncio, yokohama
class Patient(yokohama.Player):
    stateless = True
    {}def next_move(self, spot):
        {}
        return yokohama.Call()
"""


def solve(size):
    """The tree stays, and the ranges widen."""
    hands = f"{min(100, round(10 * size))}%"
    return f"solve {hands} {hands} --board Td9d6hQc --pot 200 --purse 900"


def train(size):
    """From a checkpoint, since sorting the hands takes the same time for any job."""
    Training(100, "1", shipped().buckets).save(Path("strategy.npz.checkpoint"))
    return f"train --deals {round(20_000_000 * size)}"


def league(size):
    """The job is the number of pairings, of which 30 entrants have 435."""
    code = BOT.format("", "")
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": code}]})
    with ZipFile("class.zip", "w") as file:
        for number in range(round(0.5 + (2 * 435 * size) ** 0.5)):
            ending, text = ("/bot.py", code) if number % 2 else (".ipynb", notebook)
            file.writestr(f"s{number}{ending}", text)
    return "league class.zip --hands 100"


def concurrent(size):
    Path("patient.py").write_text(BOT.format("async ", "await asyncio.sleep(0.001)"))
    return f"match patient.py mixer --concurrency 50 --hands {round(10_000 * size)}"


JOBS = {
    "exploit": lambda size: f"exploit rock --hands {round(3000 * size)}",
    "benchmark": lambda size: f"benchmark rock --hands {round(12_000 * size)}",
} | {job.__name__: job for job in (solve, train, league, concurrent)}


def cost(job, size):
    """Seconds of all its processes, and megabytes of the largest."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        process = subprocess.Popen([*COMMAND, *job(size).split()], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, megabytes


scale = float(sys.argv[1]) if sys.argv[1:] else 1
for name in sys.argv[2:] or JOBS:
    (short, small), (long, large) = cost(JOBS[name], scale), cost(JOBS[name], 10 * scale)
    print(f"{name:11}{short:7.1f} s{long:7.1f} s{small:7.0f} MB{large:7.0f} MB", flush=True)

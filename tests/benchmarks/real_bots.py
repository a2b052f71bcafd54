"""The cost of keeping bots' modules apart, and the memory of a 200 MB bot over many heats."""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from measure import COMMAND, HERE, seconds, side_by_side

HANDS = 20_000
LARGE = """
import yokohama

def load():
    with open("loads", "a") as loads:
        loads.write("+")
    return b"x" * (200 << 20)

shared_load = yokohama.shared(load)

class Shared(Plain):
    def __init__(self):
        self.model = shared_load()

class InModule(Plain):
    def __init__(self):
        globals()["MODEL"] = load()
"""


def write(folder, *modules):
    Path(folder).mkdir()
    code = "".join(f"import {name}\n" for name in modules) + (HERE / "workload.py").read_text()
    Path(folder, "bot.py").write_text(code + LARGE)
    for name in modules:
        Path(folder, f"{name}.py").touch()


def match(hands, *arguments):
    return [*COMMAND, "match", *arguments, "--hands", str(hands), "--workers", "1", "--no-store"]


def speed(*bots):
    return HANDS / seconds(*match(HANDS, *(f"{bot}/bot.py:Plain" for bot in bots)))


def large(name, heats):
    Path("loads").write_text("")
    command = match(20 * heats, f"a/bot.py:{name}", "rock", "--heat-size", "10")
    peak = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)[2].ru_maxrss
    return f"{name}, {heats} heats: {peak >> 10} MB, {len(Path('loads').read_text())} loads"


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    write("a", "model", "chart", "util")
    write("same", "model", "chart", "util")
    write("other", "model2", "chart2", "util2")
    rows = {"names clash": ("a", "same"), "no clash": ("a", "other"), "one bot twice": ("a", "a")}
    speeds = side_by_side({name: partial(speed, *bots) for name, bots in rows.items()}, 3)
    for name, found in speeds.items():
        print(f"{name:14}{found:9,.0f} hands/s{found / speeds['no clash']:6.2f}")
    print(*(large(name, heats) for name in ("Shared", "InModule") for heats in (1, 30)), sep="\n")

"""Bots as people really write them. If all is well, "hero" calls and "villain" folds."""

import pickle
import posixpath
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest

from yokohama import Entry, run_match

HEAD = """import os, sys
from pathlib import Path
from yokohama import Bet, Call, Fold, Player
HERE = Path(__file__).parent
"""
PICKLE = b"cmodel\nPolicy\n)\x81."  # an instance of model.Policy


def bot(move="Call()", top="", body="", bases="Player", decorator=""):
    body = textwrap.indent(textwrap.dedent(body), "    ")
    return (
        f"{HEAD}{textwrap.dedent(top)}\n{decorator}\nclass B({bases}):\n{body}\n"
        f"    def next_move(self, spot):\n        return {move}\n"
    )


def model(move):
    return f"import yokohama\nclass Policy:\n    def act(self):\n        return yokohama.{move}()\n"


class Case(NamedTuple):
    files: dict  # by path
    hero: str = "hero/bot.py"
    villain: str = "villain/bot.py"

    def write(self, folder=Path()):
        for name, content in ({"villain/bot.py": bot("Fold()")} | self.files).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def twins(code, place="model.py", **data):
    """Two bots with the same code, and a module of the same name."""
    files = {}
    for folder, move in ("hero", "Call"), ("villain", "Fold"):
        own = {"bot.py": code, place.format(folder): model(move)}
        own |= {f"{name}.pkl": content for name, content in data.items()}
        files |= {posixpath.normpath(f"{folder}/{name}"): each for name, each in own.items()}
    return Case(files)


def alone(code, **files):
    return Case({"hero/bot.py": code} | {f"hero/{name}.py": text for name, text in files.items()})


LATE = "__import__('importlib').import_module('model').Policy().act()"
OPTIONAL = "try:\n    import extra\nexcept ImportError:\n    extra = None"
POOL = """
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor
    POOL = []
    def decide():
        return Call()
    def pool():
        POOL[:] = POOL or [ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))]
        return POOL[0]
"""
ANY_OF_OURS = "from yokohama import run_match"
BY_LOCATION = """
    from importlib.util import module_from_spec, spec_from_file_location
    if "model" not in sys.modules:
        spec = spec_from_file_location("model", f"{HERE}-lib/model.py")
        sys.modules["model"] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules["model"])
    import model
"""
SHARED = "import shared\nshared.MOVE = {}"

CASES = {
    "import": twins(bot("model.Policy().act()", "import model")),
    "importlib, late": twins(bot(LATE)),
    "sys.path": twins(
        bot("model.Policy().act()", "sys.path.insert(0, str(HERE / 'lib'))\nimport model"),
        "lib/model.py",
    ),
    "sys.path, for a moment": twins(
        bot(
            "model.Policy().act()",
            "sys.path.insert(0, f'{HERE}-lib')\nimport model\nsys.path.pop(0)",
        ),
        "../{}-lib/model.py",
    ),
    "a namespace package": twins(bot("Policy().act()", "from a.b.c import Policy"), "a/b/c.py"),
    "by location": twins(bot("model.Policy().act()", BY_LOCATION), "../{}-lib/model.py"),
    "pickle, late": twins(
        bot("pickle.loads((HERE / 'p.pkl').read_bytes()).act()", "import pickle"), p=PICKLE
    ),
    "numpy": twins(
        bot(
            "self.p.act()",
            "import numpy",
            "def __init__(self): self.p = numpy.load(HERE / 'p.pkl', allow_pickle=True)",
        ),
        p=PICKLE,
    ),
    "a name of the standard library": twins(
        bot("statistics.Policy().act()", "import statistics\n" + ANY_OF_OURS),
        "statistics.py",
    ),
    "chdir": twins(
        bot("pickle.load(open('p.pkl', 'rb')).act()", "import pickle\nos.chdir(HERE)"), p=PICKLE
    ),
    "relative import": twins(bot("model.Policy().act()", "from . import model")),
    "an optional module that only the other has": Case(
        {
            "hero/bot.py": bot("Call() if extra else Fold()", OPTIONAL),
            "hero/extra.py": "",
            "villain/bot.py": bot("Call() if extra else Fold()", OPTIONAL),
        }
    ),
    "one folder, and a module that both set": Case(
        {
            "both/a.py": bot("shared.MOVE()", SHARED.format("Call")),
            "both/random.py": bot(
                "shared.MOVE()", SHARED.format("Fold") + "\nfrom random import Random"
            ),
            "both/shared.py": "",
        },
        "both/a.py",
        "both/random.py",
    ),
    "package": Case(
        {
            "pack/__init__.py": "",
            "pack/model.py": model("Call"),
            "pack/bots/__init__.py": "",
            "pack/bots/bot.py": bot("Policy().act()", "from ..model import Policy"),
        },
        "pack/bots/bot.py",
    ),
    "folder": Case(
        {
            "hero/agent.py": bot(
                "eval(pickle.loads((HERE / 'data/move').read_bytes()))", "import pickle"
            ),
            "hero/data/move": pickle.dumps("Call()"),
            "hero/train.py": "raise SystemExit",
        },
        "hero",
    ),
    "a pool that spawns": alone(
        bot(
            "pool().submit(decide).result()",
            POOL,
            "def __init__(self): pool().submit(int).result()",
        )
    ),
    "sqlite": alone(
        bot("DB.execute('select 1') and Call()", "import sqlite3\nDB = sqlite3.connect(':memory:')")
    ),
    "thread-local state": alone(
        bot("L.move", "import threading\nL = threading.local()\nL.move = Call()")
    ),
    "asyncio": alone(
        bot(
            "asyncio.get_event_loop().run_until_complete(asyncio.sleep(0, Call()))"
            if sys.version_info < (3, 14)  # from which a program has no loop until it makes one
            else "asyncio.run(asyncio.sleep(0, Call()))",
            "import asyncio",
        )
    ),
    "frozen dataclass": alone(
        bot(
            "Call() if self.k and self.purse and self.rng else None",
            "import dataclasses",
            "k: int = 2",
            decorator="@dataclasses.dataclass(frozen=True)",
        )
    ),
    "Counter": alone(
        bot(
            "self.update('a') or Call()", "from collections import Counter", bases="Player, Counter"
        )
    ),
    "a NumPy amount": alone(bot("Bet(numpy.float32(2))", "import numpy")),
}


MODES = {
    "one worker": {"workers": 1},
    "two workers": {"workers": 2},
    "isolated": {"isolate": True, "workers": 1},
}
modes = pytest.mark.parametrize("mode", MODES)


def play(case, hands=8, **options):
    bots = [Entry(case.hero, "Hero"), Entry(case.villain, "Villain")]
    return run_match(bots, hands, seed=1, **{"heat_size": 2} | options)


def assert_hero_wins(result):
    assert not result.faults, result.faults[0]
    assert result["Hero"].raw_bb_per_100 == 75  # a small blind and a big one in every two hands

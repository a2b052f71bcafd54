"""What confined lives cost: isolation.py [--large]

Each row is a whole command. --large adds the league of 30, which takes minutes.
"""

import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from measure import COMMAND, HERE, seconds

sys.path.insert(0, str(HERE.parent))
from support.league import playing, write, write_class

from yokohama.bots.entries import enter
from yokohama.guard.instance import Equipment
from yokohama.settings import MatchSettings


def life_milliseconds(bot, count=100):
    """To start a confined life, construct its bot, and end it."""
    [entered] = enter([bot], 1, MatchSettings(isolate=True).loading)
    started = time.perf_counter()
    for _ in range(count):
        life = entered.instance(5)
        life.construct(0, Equipment("bot", random.Random(0)))
        life.start(0)
        life.stop(0)
        life.release()
    return 1000 * (time.perf_counter() - started) / count


with tempfile.TemporaryDirectory() as scratch:
    (own := Path(scratch, "bot")).mkdir()
    bot = f"{shutil.copy(HERE / 'workload.py', own)}:Plain"
    for number in range(10):
        write(Path(scratch, f"ten/{number}.py"), playing((number + 1) / 11))
    write_class(thirty := Path(scratch, "thirty"))
    (thirty / "endless.py").unlink()
    match = "match", bot, "--isolate", "--workers", 1, "--copies"
    rows = {
        "a league of 10, at 100 hands": ("league", Path(scratch, "ten"), "--hands", 100),
        "20,000 hands heads-up": (*match, 2, "--hands", 20_000),
        "6,000 hands six-handed": (*match, 6, "--hands", 6000),
    }
    if "--large" in sys.argv:
        rows["a league of 29, at 1,000 hands"] = "league", thirty
    print(f"a confined life: {life_milliseconds(bot):.1f} ms", flush=True)
    for name, arguments in rows.items():
        taken = seconds(*COMMAND, *arguments, "--no-store", "--seed", 1)
        print(f"{name}: {taken:.1f} s", flush=True)

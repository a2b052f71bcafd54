"""The compiled build, beside the same source run uncompiled."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.commands import as_json, write_bot, yokohama

import yokohama as package

UNCOMPILED = os.environ | {"YOKOHAMA_UNCOMPILED": "1"}
FIGURES = """
import random
from yokohama import *
rng = random.Random(3)
for own, board, against in [
    ("AhKh", "", 3),
    ("QQ+:0.3, AK", "", ["TT+:0.7, AQs", "15%", "any"]),
    ("9c9d", "Ah 9h 4s", "22+:0.123, A2s+"),
    ("9c9d, AK:0.3", "Ah 9h 4s 5d 6c", ["22+:0.123, A2s+", "KQs:0.9, 44"]),
]:
    print(equity(own, board, against, rng=rng), equities(own, board, against, rng=rng, samples=99))
print(equity("9c9d", "Ah 9h 4s", "22+:0.123, A2s+", rng=rng, samples=4000))
print(equities("20%:0.3", "Ah 9h 4s 2c", "30%:0.77, AA"), best_hand("Ah 2c 3d 4s 5h Kd"))
"""


@pytest.fixture
def compiled():
    if not package.COMPILED:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this build is not compiled")


def python(code, **options):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, check=True, **options)


@pytest.mark.cold
def test_both_builds_give_the_same_figures_and_hands(compiled):
    kind = "import yokohama.cards.deals as d; print(d.COMPILED, d.__file__.endswith('.py'))"
    assert python(kind).stdout == "True False\n"
    assert python(kind, env=UNCOMPILED).stdout == "False True\n"
    assert python(FIGURES).stdout == python(FIGURES, env=UNCOMPILED).stdout
    match = "match", "shark", "profiler", "--hands", 300, "--seed", 1, "--no-store"
    assert as_json(*match) == as_json(*match, env=UNCOMPILED)


@pytest.mark.parametrize("edited", ["cards/evaluator.py", "cards/deals.pxd"])
def test_an_edited_module_is_not_run_from_its_old_binary(compiled, edited):
    shutil.copytree(Path(package.__file__).parent, "yokohama")
    code = "import yokohama as y; print(y.COMPILED, y.best_hand('Ah Kh Qh Jh Th').score)"
    assert python(code).stdout == "True 7462\n"
    source = Path("yokohama", edited)
    source.write_text(source.read_text().replace("7453]", "9000]") + "\n")
    done = python(code)
    assert done.stdout == f"False {9009 if edited.endswith('.py') else 7462}\n"
    assert done.stderr.count(f"{edited} has changed") == 1


@pytest.mark.slow
def test_only_a_long_uncompiled_run_says_how_to_compile():
    slow = write_bot("time.sleep(0.04)\nreturn Fold()")
    match = "match", slow, "caller", "--no-store", "--heat-size", 5, "--workers", 1, "--hands"
    assert yokohama(*match, 100, env=UNCOMPILED).stderr.count("running uncompiled") == 1
    assert not yokohama(*match, 4, env=UNCOMPILED).stderr


LONG = {
    "enumerating": "equity('AhKh', against=3, samples=10**15)",
    "sampling": "equity('AhKh', against=8, samples=10**12)",
    "each hand": "equities('any', against=8, samples=60_000)",
}


@pytest.mark.parametrize("call", LONG.values(), ids=LONG)
def test_long_work_yields_to_the_timeout(call):
    bot = write_bot(f"if spot.number == 1:\n    {call}\nreturn Fold()")
    result = package.run_match([bot, "caller"], 2, timeout=0.2, load_timeout=2, duplicate=False)
    assert [fault.kind for fault in result.faults] == ["timeout"]


@pytest.mark.parametrize("call", LONG.values(), ids=LONG)
def test_long_work_yields_to_ctrl_c(call):
    # The timer's thread runs only if the kernel lets it.
    code = f"""
import os, signal, threading
from yokohama import equities, equity
threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
{call}
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=30)
    assert done.returncode == -signal.SIGINT and "equity.py" in done.stderr

import os
import sys
from pathlib import Path

import psutil
import pytest
from support.bots import Wild
from support.commands import refusal, start, wait_until, write_bot

from yokohama import Entry, InputError, load_run, run_match, run_tournament
from yokohama.bots.processes.protocol import OUTBOUND

CHANNEL = OUTBOUND


def running(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def bot_processes(parent):
    children = running(psutil.Process(parent).children())
    warm = [child for child in children if "warm_parent" in " ".join(child.cmdline())]
    return running([bot for each in warm for bot in each.children(recursive=True)])


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        (
            "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
            "timeout",
            "0.5 s",
        ),
        ("10 ** 10 ** 9", "timeout", "0.5 s"),
        ("os._exit(3)", "crash", "status 3"),
        ("import ctypes; ctypes.string_at(0)", "crash", "signal 11"),
        ("self.heap = bytes(2**30)", "exception", "MemoryError"),
        ("while True: print('x' * 9999); os.write(1, b'x' * 9999)", "timeout", "0.5 s"),
        (f"os.write({CHANNEL}, b'\\xff{{]\\n'); return Call()", "crash", "garbage"),
        (f'os.write({CHANNEL}, b\'[1,["call",0],null,""]\\n\'); return Call()', "crash", "garbage"),
        (f"while True: os.write({CHANNEL}, b'[' * 9999)", "crash", "garbage"),
        ("return 'call'", "illegal move", "'call' is not a move"),
    ],
)
def test_whatever_it_does_the_run_ends_and_the_fault_is_named(body, kind, words):
    options = {"timeout": 0.5, "load_timeout": 1.5, "memory_mb": 500, "max_hands": 5}
    result = run_tournament([write_bot(body), "maniac"], seed=1, isolate=True, **options)
    assert sum(each.purse for each in result.standings) == 2000
    assert {(fault.player, fault.kind) for fault in result.faults} == {("Mine", kind)}
    assert words in result.faults[0].detail and len(result.faults) >= (
        1 if kind == "timeout" else 3
    )
    assert not bot_processes(os.getpid())


def test_a_killed_bot_is_started_again():
    bot = write_bot("if spot.number == 1: os._exit(0)\nreturn Call()")
    hands = []
    result = run_tournament(
        [bot, "caller"], seed=1, isolate=True, max_hands=3, on_hand=hands.append
    )
    assert result["Mine"].faults == 1 and hands[-1].board


def test_no_child_outlives_a_killed_parent():
    body = "import subprocess; subprocess.Popen(['sleep', '999']); 10 ** 10 ** 9"
    with start(
        "run", "--bot", write_bot(body), "--bot", "rock", "--isolate", "--timeout", 99
    ) as process:
        wait_until(lambda: "sleep" in [each.name() for each in bot_processes(process.pid)])
        children = psutil.Process(process.pid).children(recursive=True)
        private = Path(bot_processes(process.pid)[0].cwd())
        process.kill()
    assert len(children) == 4 and "yokohama-" in str(private)
    wait_until(lambda: not running(children) and not private.exists(), 10)


def test_a_snooper_finds_no_cards_seed_or_environment(monkeypatch):
    monkeypatch.setenv("PASSWORD", "hunter2")
    snoop = """
        import gc
        gc.unfreeze()
        held = [x for o in gc.get_objects() for x in (o, *gc.get_referents(o))]
        every_hand = set(map(id, Range("any")))
        pairs = [x for x in held if type(x) is tuple and list(map(type, x)) == [Card, Card]]
        pairs = {x for x in pairs if id(x) not in every_hand}
        texts = [x for x in held if type(x) is str] + [*os.environ.values(), *sys.argv]
        is_found = any(t[:6] == "hunter" and t[6:] == "2" for t in texts)
        with open(os.path.join(os.path.dirname(__file__), "found"), "w") as file:
            print(*map("".join, pairs), is_found, file=file)  # a bot's prints may be cut short
        return Fold()
    """

    def found(isolate):
        hands = []
        bots = [write_bot(snoop), "maniac"]
        options = {"max_hands": 1, "timeout": 100}  # the tests' own process has a large heap
        options["sandbox"] = False  # so that it can write down what it finds
        run_tournament(bots, seed="hunter2", isolate=isolate, on_hand=hands.append, **options)
        [hand] = hands
        words = Path("found").read_text().split()
        return "".join(hand.cards[hand.players.index("Maniac")]) in words, "True" in words

    assert found(True) == (False, False)
    assert found(False) == (True, True)  # so the search does work


def test_the_engine_never_imports_the_file():
    Path("spy.py").write_text(
        "import os\nopen('pids', 'a').write(f'{os.getpid()} ')\n"
        + Path(write_bot("return Call()")).read_text()
    )
    run_match(["spy.py", "rock"], 4, isolate=True, sandbox=False, out="run")
    assert str(os.getpid()) not in Path("pids").read_text().split()
    Path("spy.py").write_text("x = 1\nraise KeyError")
    assert "line 2" in refusal("match", "spy.py", "rock", "--isolate")
    assert "spy" not in sys.modules


@pytest.mark.parametrize("variant", ["holdem", "draw"])
def test_well_behaved_bots_play_the_same_hands(variant):
    def hands(isolate):
        played = []
        talker = write_bot(
            "print(self.purse, spot.pots); self.log.info('hm'); return spot.bet_pot(0.2)"
        )
        bots = ["profiler", Entry(Wild), talker, Entry("mixer", parameters={"folds": 0.6})]
        run_tournament(
            bots, seed=1, seats=3, variant=variant, isolate=isolate, on_hand=played.append
        )
        return played

    assert hands(True) == hands(False)


def test_an_isolated_match_is_the_same_on_workers():
    bots, options = ["shark", "mixer"], {"seed": 1, "heat_size": 20}
    assert run_match(bots, 160, isolate=True, workers=2, **options) == run_match(
        bots, 160, **options
    )


def test_a_bot_that_loads_only_once_is_told_why():
    code = Path(write_bot("return Call()")).read_text()
    Path("mine.py").write_text(f"{code}os.mkdir('logs')\n")
    result = run_match(["mine.py", "caller"], 2, isolate=True, sandbox=False)
    assert all("FileExistsError" in fault.detail for fault in result.faults) and result.faults


@pytest.mark.parametrize("value", [{1: 2}, (1, 2), {1}])
def test_parameters_that_json_would_change_are_refused(value):
    with pytest.raises(InputError, match="must be JSON"):
        run_match([Entry("maniac", parameters={"size": value}), "caller"], 2, isolate=True)


@pytest.mark.parametrize("isolate", [False, True])
def test_broken_unicode_and_long_messages_are_stored(isolate):
    bot = write_bot(
        "print('a\\ud800'); raise KeyError(len(self.text), '\\udfff' * 99_999)",
        extra="def __init__(self, text): self.text = text",
    )
    run_match(
        [Entry(bot, parameters={"text": "x" * 300_000}), "caller"], 2, isolate=isolate, out="run"
    )
    hand = load_run("run").hand(1)
    assert hand.remarks[0].text == "a\\ud800\n" and "300000" in hand.faults[0].detail

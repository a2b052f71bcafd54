"""How a bot in files is loaded, prints and ends."""

import logging
import os
import subprocess
import weakref
from pathlib import Path

import pytest
from support.commands import yokohama
from support.real_bots import (
    MODES,
    Case,
    alone,
    assert_hero_wins,
    bot,
    model,
    modes,
    play,
)

from yokohama import (
    Call,
    Fold,
    InputError,
    Player,
    load_run,
    run_match,
    run_tournament,
)
from yokohama.bots.registry import find_spec


@pytest.mark.parametrize(
    ("move", "words"),
    [
        ("open('chart')", "Path(__file__)"),
        ("__import__('pickle').loads(b'c__main__\\nTable\\n.')", "import it in the script"),
        ("__import__('signal').signal(14, print)", "--isolate"),
    ],
)
def test_a_fault_gives_the_remedy(move, words):
    alone(bot(move)).write()
    assert words in play(Case({})).faults[0].detail


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (bot(body="async def on_deal(self, notice): yield"), "B.on_deal has a yield"),
        (bot(top="open('chart')"), r"line 5: FileNotFoundError.*Path\(__file__\)"),
        (bot(top="import signal; signal.signal(14, print)"), "isolate"),
        (bot(body="data_files = ['chart']"), "'chart', which is not in"),
        (bot(top="while True: pass"), "load_timeout"),
    ],
)
def test_what_cannot_work_is_refused_on_loading(code, words):
    alone(code).write()
    with pytest.raises(InputError, match=words):
        play(Case({}), load_timeout=0.5)


def test_a_folder_must_hold_one_bot():
    Case({"two/a.py": bot(), "two/b.py": bot(), "none/notes.txt": ""}).write()
    for folder, words in ("two", r"several bots \(a.py, b.py\)"), ("none", "has no bot"):
        with pytest.raises(InputError, match=words):
            find_spec(folder)


@pytest.mark.parametrize(
    "options", [["--workers", 1], ["--workers", 2], ["--isolate", "--no-sandbox"]], ids=str
)
def test_its_files_are_flushed_and_its_atexit_functions_run(options):
    top = """
        import atexit, gzip, pickle, model
        LOG, ZIP = open("hands.log", "a"), gzip.open(f"{os.urandom(8).hex()}.gz", "wt")
        atexit.register(lambda: open("ended", "ab", 0).write(pickle.dumps(model.Policy)))
    """
    hook = "def on_stop_round(self, notice): LOG.write('line\\n'), ZIP.write('line\\n')"
    alone(bot(top=top, body=hook), model=model("Call")).write()
    yokohama("match", "hero", "villain", "--hands", 40, "--heat-size", 5, "--strict", *options)
    assert Path("hands.log").read_text().count("line") == 40
    assert subprocess.getoutput("cat *.gz | gunzip").count("line") == 40
    assert b"Policy" in Path("ended").read_bytes()


def test_a_run_in_python_flushes_its_files():
    hook = "def on_stop_round(self, notice): LOG.write('line\\n')"
    case = alone(bot(top="LOG = open('hands.log', 'a')", body=hook))
    case.write()
    for runs in 1, 2, 3:
        play(case, workers=1)
        assert Path("hands.log").read_text().count("line") == 8 * runs


def test_a_life_is_freed_before_the_next_begins():
    alive, counts = weakref.WeakSet(), []

    class Counted(Player):
        def __init__(self):
            alive.add(self)
            counts.append(len(alive))

        def next_move(self, spot):
            return Call()

    run_match([Counted, "caller"], 40, heat_size=2, workers=1)
    assert counts == [1] * 20


@modes
def test_standard_logging_is_kept_with_the_hand(mode, capfd, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    top = "import logging\nlogging.basicConfig(level=logging.INFO, format='{}: %(message)s')"
    move = "logging.info('hello') or {}()"
    files = {"hero/bot.py": ("Call", "one"), "villain/bot.py": ("Fold", "two")}
    Case({k: bot(move.format(a), top.format(b)) for k, (a, b) in files.items()}).write()
    play(Case({}), out="run", **MODES[mode])
    remarks = {(r.player, r.text) for hand in load_run("run").hands() for r in hand.remarks}
    assert remarks == {("Hero", "one: hello\n"), ("Villain", "two: hello\n")}
    assert capfd.readouterr().err == "" and not logging.root.handlers


def test_what_it_prints_between_hands_goes_with_a_hand_of_its_own():
    class Greeter(Player):
        def __init__(self):
            print("made")

        def on_start_game(self, notice):
            print(notice.game)

        def next_move(self, spot):
            return Call()

    hands = []
    run_tournament([Greeter], copies=6, seats=2, max_hands=4, seed=1, on_hand=hands.append)
    remarks = [(hand, remark) for hand in hands for remark in hand.remarks]
    assert len(remarks) == 18 and all(remark.player in hand.players for hand, remark in remarks)
    assert all(remark.text in ("made\n", f"{hand.game}\n") for hand, remark in remarks)


@modes
def test_loading_has_a_clock_of_its_own(mode):
    slow = "def __init__(self): time.sleep(0.7)"
    alone(bot(top="import time", body=slow)).write()
    options = MODES[mode] | {"duplicate": False}
    assert_hero_wins(play(Case({}), 2, timeout=0.5, **options))
    fault = play(Case({}), 2, load_timeout=0.5, **options).faults[0]
    assert (fault.kind, fault.method) == (
        "timeout",
        "__init__",
    ) and "--load-timeout" in fault.detail


@pytest.mark.parametrize("options", [[], ["--isolate"]], ids=str)
@pytest.mark.cold
def test_nothing_of_ours_is_imported_on_its_clock(options):
    uses = """
        def on_deal(self, notice):
            before = set(sys.modules)
            import yokohama as y
            self.log.info("hm"), y.equity(notice.cards, against="QQ+"), y.equities("1%")
            y.best_hand(notice.cards), y.preflop_top(notice.cards), y.draw_strength("2c3c4c5c6c")
            assert set(sys.modules) == before, set(sys.modules) - before
    """
    alone(bot(body=uses)).write()
    yokohama("match", "hero", "rock", "--hands", 2, "--strict", "--no-store", *options)


class Trained(Player):
    def __init__(self, moves):
        self.moves = moves

    def next_move(self, spot):
        assert self.name == "Hero" and self.rng and self.log
        return self.moves.pop(0) if self.moves else Fold()


@modes
def test_each_seat_plays_a_copy_of_an_instance(mode):
    Case({}).write()
    original = Trained([Call()] * 2)
    assert_hero_wins(play(Case({}, original), **MODES[mode]))
    assert len(original.moves) == 2


def test_an_isolated_bot_keeps_the_loaders_variables(monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", os.environ.get("LD_LIBRARY_PATH", "") + ":/opt/cuda")
    alone(bot("Call() if 'cuda' in os.environ['LD_LIBRARY_PATH'] else None")).write()
    assert_hero_wins(play(Case({}), isolate=True))

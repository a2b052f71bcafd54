import sys
from pathlib import Path

import pytest
from support import commands
from support.cli import as_json, refusal, yokohama
from support.commands import write_bot

from yokohama import load_run, run_match
from yokohama.testing import check, check_bot, replay_hand


def test_a_new_bot_is_never_written_over_another_or_given_a_bad_name():
    yokohama("new", "River Rat")
    assert "class RiverRat(" in Path("river_rat.py").read_text()
    assert "exists" in refusal("new", "river-rat")
    assert "random_bot" in refusal("new", "random")
    assert "cannot name" in refusal("new", "9lives")


@pytest.mark.parametrize(
    ("kind", "body", "extra"),
    [
        ("illegal move", "return Bet(spot.to_call * 2) if len(spot.seats) == 2 else Call()", ""),
        ("exception", "return [Call()][len(spot.board)]", ""),
        ("exception", "return Call()", "def on_stop_round(self, notice): 1 / 0"),
        ("illegal move", "return RequestStatus()", ""),
        ("timeout", "while True: pass", ""),
        ("unrepeatable", "import secrets; return secrets.choice([Call(), Fold()])", ""),
        ("slow move", "time.sleep(0.3 * (not spot.can_raise)); return Call()", ""),
    ],
)
def test_check_finds_a_problem_and_its_pasted_test_fails(kind, body, extra, monkeypatch):
    monkeypatch.setattr(check, "SHRINK_SECONDS", 0.3)
    [problem] = check_bot(write_bot(body, extra=extra), spots=60, timeout=1).problems
    assert problem.kind == kind
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setitem(sys.modules, "mine", None)  # so that the import is undone afterwards
    del sys.modules["mine"]
    exec(f"from mine import Mine\nfrom yokohama.testing import *\n{problem.test}", scope := {})
    with pytest.raises((AssertionError, IndexError, ZeroDivisionError)):
        scope[f"test_{kind.replace(' ', '_')}"]()


def test_check_gives_a_bot_the_notices_that_it_relies_on(monkeypatch):
    monkeypatch.setattr(check, "SHRINK_SECONDS", 0.3)
    monkeypatch.setattr("hypothesis.configuration.set_hypothesis_home_dir", lambda folder: None)
    bot = write_bot(
        "return Call() if self.cards else None", extra="def on_deal(self, n): self.cards = n.cards"
    )
    assert "no problems" in yokohama("check", bot, "--spots", 30, "--isolate").stdout
    assert (
        "def test_illegal_move"
        in yokohama("check", write_bot("pass"), "--spots", 9, status=1).stdout
    )


@pytest.mark.parametrize("variant", ["holdem", "draw"])
def test_a_bot_replayed_in_its_own_seat_does_as_it_did(variant):
    run_match(["rock", "mixer", "maniac"], 60, seed=1, out="run", variant=variant)
    compared = 0
    for hand in load_run("run").hands():
        lines = replay_hand("run", hand.id, player="Rock").splitlines()
        pairs = [(lines[i - 1], line) for i, line in enumerate(lines) if "Rock would" in line]
        words = {"Fold": ["folds"], "Call": ["calls", "checks"], "Bet": ["bets", "raises"]}
        for did, would in pairs:
            assert did.split()[1] in words.get(
                would.split()[-1].split("(")[0], ["replaces", "stands"]
            )
        assert len(pairs) == sum(
            a.kind not in ("ante", "blind", "return")
            for a in hand.history
            if hand.players[a.seat] == "Rock"
        )
        compared += len(pairs)
    assert compared > 30


def test_replay_shows_prints_another_bots_moves_and_a_debugger():
    bot = write_bot("secret = 42\nprint('hm'); self.log.info('sum', n=1); return Call()")
    as_json("match", bot, "caller", "--hands", 2, "--out", "run")
    replay = "replay", "run", "--hand", 2
    out = yokohama(*replay, "--bot", "maniac", "--as", "Mine").stdout
    assert "| Mine: hm" in out and "[info] sum n=1" in out and "Maniac would play Bet(" in out
    debugged = commands.yokohama(*replay, "--as", "Mine", "--pdb", input="n\np secret + 1\nq\n")
    assert "(Pdb) 43" in debugged.stdout
    assert "'Caller'" in refusal(*replay, "--as", "caller")
    assert "2 hands" in refusal("replay", "run", "--hand", 3)


def test_breakpoint_works_with_the_clock_off():
    bot = write_bot("secret = 42; breakpoint()\ntime.sleep(0.2); return Fold()")
    options = "--hands", 2, "--pdb", "--timeout", 0.1, "--strict"
    assert (
        "(Pdb) 42"
        in commands.yokohama("match", bot, "maniac", *options, input="p secret\nc\nc\n").stdout
    )


def test_check_and_replay_give_a_bot_its_parameters():
    Path("sized.py").write_text(
        "from yokohama import *\nclass Sized(Player):\n"
        "    def __init__(self, size): self.size = size\n"
        "    def next_move(self, spot): return Bet(self.size)\n"
    )
    given = "--set", "Sized.size=7"
    found = yokohama("check", "sized.py", "--spots", 20, *given, status=1).stdout
    assert "decide(Sized(size=7), spot" in found
    yokohama("match", "caller", "maniac", "--hands", 2, "--seed", 1, "--out", "run")
    told = yokohama("replay", "run", "--hand", 1, "--bot", "sized.py", "--as", "Caller", *given)
    assert "Sized would play Bet(7)" in told.stdout

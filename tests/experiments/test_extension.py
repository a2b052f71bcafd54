import shutil
from pathlib import Path

import pytest
from support.cli import as_json, refusal
from support.commands import ROOT

from yokohama import (
    InputError,
    Interrupted,
    load_run,
    resume,
    run_comparison,
    run_match,
    run_tournament,
)

FAULTY = """import random, yokohama
class Faulty(yokohama.Player):
    def next_move(self, spot):
        print(spot.pot)
        return yokohama.Call() if {}.random() < 0.9 else None
"""


def match(hands, out, **options):
    bots = ["faulty.py", "mixer", "rock"]
    return run_match(bots, hands, seats=2, seed=1, heat_size=20, retries=0, out=out, **options)


def comparison(hands, out, **options):
    bots = "faulty.py", "mixer", ["mixer", "rock"]
    return run_comparison(*bots, hands, seed=1, heat_size=20, retries=0, out=out, **options)


@pytest.fixture(autouse=True)
def _bot(_in_a_scratch_folder):
    Path("faulty.py").write_text(FAULTY.format("self.rng"))


@pytest.mark.parametrize("play", [match, comparison])
@pytest.mark.parametrize(("first", "workers"), [(50, 1), (480, 1), (500, 2)])
def test_it_has_the_hands_of_a_run_that_was_as_long_at_first(play, first, workers):
    play(first, "short")
    whole = play(700, "whole")
    data = as_json("resume", "short", "--hands", 700, "--workers", workers)
    short = load_run("short")
    assert list(short.hands()) == list(load_run("whole").hands())
    assert list(short.faults()) == list(load_run("whole").faults()) != []
    assert short.result.fault_groups == whole.fault_groups
    assert data["hands"] == whole.hands and "extended after its result" in data["verdict"]
    watched = play(700, None, until_decided=True)
    assert watched.hands == whole.hands and short.standings == watched.standings != whole.standings


def test_hands_that_do_not_recur_are_refused_and_nothing_changes():
    Path("faulty.py").write_text(FAULTY.format("random.SystemRandom()"))
    before = match(110, "run")
    assert "did not recur" in refusal("resume", "run", "--hands", 700)
    assert load_run("run").result == before and load_run("run").settings["hands"] == 110


def test_an_interruption_among_the_replayed_heats_leaves_the_run_as_it_was():
    before = match(150, "run")

    def stop(done, total):
        if done > 4000:  # after one of the three heats that were cut short
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stopped:
        resume("run", hands=700, progress=stop, workers=1)
    assert stopped.value.result == load_run("run").result == before


def test_asking_for_the_same_hands_is_no_second_look():
    before = match(110, "run")
    assert resume("run", hands=110) == resume("run", hands=112) == before
    with pytest.raises(InputError, match="give more"):
        resume("run", hands=100)


def test_a_run_that_stopped_as_decided_says_why_it_is_not_extended():
    run_match(["maniac", "mixer"], 10**6, seed=1, until_decided=True, workers=1, out="run")
    assert "because it was decided" in refusal("resume", "run", "--hands", 10**7)


def test_format_1_and_tournaments_are_not_extended():
    shutil.copy(ROOT / "tests/records/fixtures/match-1.sqlite", "old")
    assert "method 1" in refusal("resume", "old", "--hands", 9999)
    run_tournament(["maniac", "caller"], out="run")
    assert "a tournament cannot be extended" in refusal("resume", "run", "--hands", 9999)

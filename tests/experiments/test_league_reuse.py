"""A resubmission must never be given the pairings of the version before it."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from support.league import write
from support.programs import CLIENT, mit

from yokohama import resume, run_league

TABLE = {"hands": 4, "big_blinds": 200, "seed": 1, "isolate": False, "workers": 1}
TABLE["allow_read"] = CLIENT
HERE = "from pathlib import Path\nHERE = Path(__file__).parent"


def play(**options):
    return run_league("class", ["rock"], out="old", **TABLE | options)


def is_played_again():
    return bool(run_league("class", ["rock"], reuse="old", workers=1).played_pairings)


def mit_that(first):
    """A MIT entrant that runs a line of Python as it starts."""
    mit(folder="class/entrant")
    start = f"import runpy\n{first}\nrunpy.run_path({str(CLIENT)!r}, run_name='__main__')\n"
    Path("class/entrant/bot.py").write_text(start)  # which does not make it a Player
    run = [sys.executable, "-S", "bot.py", "mit", "plain"]
    Path("class/entrant/commands.json").write_text(json.dumps({"build": [], "run": run}))


def test_a_programs_new_data_counts_and_its_own_output_does_not():
    mit_that("open('debug.txt', 'a').write('started')")
    assert not play().faults
    assert not is_played_again()
    Path("class/entrant/strategy.json").write_text("{}")
    assert is_played_again()


@pytest.mark.parametrize("name", ["build/player", "Player.class"])
def test_what_was_built_before_it_was_entered_counts(name):
    Path("class/entrant/build").mkdir(parents=True)
    command = shlex.join([sys.executable, "-S", str(CLIENT), "acpc", "plain"])
    Path("class/entrant/startme.sh").write_text(f'exec {command} "$@"\n')
    Path("class/entrant", name).write_text("one")
    play()
    assert not is_played_again()
    Path("class/entrant", name).write_text("two")
    assert is_played_again()


def test_a_file_that_a_lone_bot_looks_for_counts_once_it_is_there():
    write("class/lone.py", "return Fold() if (HERE / 'style.txt').exists() else Call()", HERE)
    play()
    Path("class/notes.txt").write_text("")
    assert not is_played_again()
    Path("class/style.txt").write_text("")
    assert is_played_again()


@pytest.mark.parametrize(("mode", "again"), [("r+", True), ("a", False)])
def test_a_bot_that_reads_what_it_may_write_is_played_again(mode, again):
    write("class/entrant/bot.py", top=f"{HERE}\nopen(HERE / 'weights.txt', {mode!r}).close()")
    Path("class/entrant/weights.txt").write_text("1")
    play()
    Path("class/entrant/weights.txt").write_text("22")
    assert is_played_again() == again


def test_a_program_edited_during_a_league_plays_on_as_it_was_entered():
    mit_that("")
    code = Path("class/entrant/bot.py")
    assert not play(heat_size=1, on_hand=lambda _: code.write_text("raise KeyError")).faults
    mit_that("")
    assert not is_played_again()


@pytest.mark.parametrize("sandbox", [True, False])
def test_a_program_that_adds_to_an_old_file_can_be_resumed(sandbox):
    mit_that("open('debug.txt', 'a').write('started')")
    Path("class/entrant/debug.txt").write_text("")
    assert ("through the file debug.txt" in play(sandbox=sandbox).verdict) != sandbox
    assert resume("old", hands=8, workers=1).hands == 8

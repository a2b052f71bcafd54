import ast
import gc
import json
import os
import sys
from pathlib import Path

import pytest
from support.cli import refusal
from support.commands import write_bot

from yokohama import Entry, InputError, Player, run_match, run_tournament
from yokohama.bots.entries import enter
from yokohama.bots.registry import find_spec
from yokohama.bots.specs.digest import class_digest
from yokohama.bots.specs.installed import house_bots


def test_repeats_get_a_number_that_takes_nobodys_name():
    bots = ["rock", "ROCK", Entry("caller", "Rock-2"), "rock"]
    assert [each.name for each in enter(bots)] == ["Rock", "Rock-3", "Rock-2", "Rock-4"]


def test_every_way_of_naming_a_bot():
    write_bot("return Call()", file="pack/mine.py")
    specs = ["pack/mine.py", Path("pack/mine.py"), "pack/mine.py:Mine", "pack.mine:Mine"]
    assert [each.class_name for each in enter([*specs, "support.bots:Wild"])] == ["Mine"] * 4 + [
        "Wild"
    ]


def test_two_bots_keep_their_own_neighbours_of_one_name():
    for folder in ("old", "new"):
        body = "from parts.late import WORD; return brain.WORD, WORD"
        path = Path(write_bot(body, file=f"{folder}/bot.py"))
        Path(folder, "parts").mkdir()
        Path(folder, "parts/late.py").write_text("from brain import WORD")
        path.write_text("import brain\n" + path.read_text())
        Path(folder, "brain.py").write_text(f"WORD = {folder!r}")
    old, new = enter(["old/bot.py", "new/bot.py"])
    faults = run_match([Entry("old/bot.py", "Old"), Entry("new/bot.py", "New")], 2).faults
    assert {(f.player, f.move) for f in faults} == {
        ("Old", "('old', 'old')"),
        ("New", "('new', 'new')"),
    }
    assert old.digest != new.digest


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (Entry("mixer", parameters={"raise": 1}), "did you mean 'raises'"),
        (Entry("rock:Pebble"), "no class Pebble"),
        (Entry("nowhere.at_all:Bot"), "cannot import"),
        (Entry(dict), "not a bot"),
        (Entry("~no-such-user/bot.py"), "cannot read"),
        (Entry("x" * 300 + ":Bot"), "No module named"),
    ],
)
def test_a_bad_entry_is_explained(entry, reason):
    with pytest.raises(InputError, match=reason):
        enter([entry])


@pytest.mark.parametrize("name", house_bots())
def test_a_house_bot_never_makes_an_illegal_move(name):
    assert not run_tournament([name, "mixer", "rock"], copies=4, seed=1, retries=0).faults


@pytest.mark.parametrize("fields", [{"purse": 10.5}, {"count": 2.0}, {"name": 3}, {"name": "a\n"}])
def test_an_entry_checks_its_types(fields):
    with pytest.raises(InputError):
        Entry("rock", **fields)


def test_instances_do_not_share_a_parameter_list():
    seen = []

    class Writer(Player):
        def __init__(self, notes):
            seen.append(len(notes[0]))
            notes[0].append("As")

        def next_move(self, spot):
            return None

    run_match([Entry(Writer, parameters={"notes": [[]]}), "rock"], 2)
    assert seen == [0, 0]


def test_a_bot_can_unpickle_a_class_from_the_module_beside_it():
    Path("model.py").write_text("class Weights: size = 3")
    body = "import model, pickle; return pickle.loads(b'cmodel\\nWeights\\n.') is model.Weights"
    assert run_match([write_bot(body), "caller"], 2).faults[0].move == "True"


def test_a_notebook_classs_digest_follows_what_it_uses():
    def digest(weights, limit, unrelated):
        cell = {"__name__": "__main__", "Player": Player, "LIMIT": limit, "other": unrelated}
        exec(f"class A(Player):\n w = {weights}\n def next_move(self, s): return LIMIT", cell)
        return class_digest(cell["A"])

    assert digest([1], 1, 1) == digest([1], 1, 2)
    assert digest([0], 1, 1) != digest([1], 1, 1) != digest([1], 2, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_bot_in_a_folder_whose_name_is_not_utf8():
    bot = write_bot("return Call()", file=os.fsdecode(b"caf\xe9/mine.py"))
    assert run_match([bot, "rock"], 2, out="run").hands == 2


def test_parameters_that_cannot_be_stored_get_one_line():
    with pytest.raises(InputError, match="cannot store Maniac's parameters"):
        run_match([Entry("maniac", parameters={"size": 10**5000}), "rock"], 2, out="run")


def test_a_bots_imports_are_found_while_other_code_is_being_parsed(tmp_path):
    (tmp_path / "helper.py").write_text("")
    (tmp_path / "bot.py").write_text("import helper\n" + "x = [1]\n" * 2000)
    intrusions = []

    def intrude(*_):
        # Other threads get their turn in a collection. This does what one of them might.
        if sys._getframe().f_back.f_code is ast.parse.__code__ and len(intrusions) < 2:
            intrusions.append(ast.parse("1"))

    gc.callbacks.append(intrude)
    try:
        files = find_spec(str(tmp_path / "bot.py")).layout.code
    finally:
        gc.callbacks.remove(intrude)
    assert set(files) == {"bot.py", "helper.py"}
    assert intrusions or sys.version_info >= (3, 12)  # which does not collect inside C code


@pytest.mark.parametrize("prefix", ["", "mit:", "acpc:", "acpc:--in="])
@pytest.mark.parametrize(
    "path", ["~a\0b/c.py", "~no-such-user/c.py", "x" * 5000 + ".py", "x" * 300 + ":A"]
)
def test_a_path_that_cannot_exist_is_refused_in_one_line(prefix, path):
    bot = f"{prefix}{path}" + (" run" if "--in" in prefix else "")
    Path("one.toml").write_text(f"[[players]]\nbot = {json.dumps(bot)}\ncount = 2\n")
    for line in refusal("match", bot, "rock"), refusal("run", "one.toml"):
        assert ("null character" in line) == ("\0" in path) and "unknown key" not in line

"""A result as text and as HTML, in a terminal and a notebook, and how errors name a setting."""

import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
import typer
from nbclient import NotebookClient
from rich.cells import cell_len
from support.cli import refusal, yokohama

from yokohama import Entry, InputError, Range, load_run, run_league, run_match, run_tournament
from yokohama.cli import app
from yokohama.keywords import KEYWORDS

RUNS = [
    "match rock mixer caller --seats 2 --hands 12",
    "compare rock mixer --against caller --hands 20",
    "sweep mixer --vary folds=0.1,0.2 --against rock --hands 4",
    "run heads-up",
    "run heads-up --repeat 2",
]


@pytest.mark.parametrize("command", RUNS)
def test_a_result_as_text_is_what_the_command_prints(command):
    printed = yokohama(*command.split(), "--seed", 1, "--workers", 1, "--out", "run").stdout
    result = load_run("run").result
    assert f"{result}\n" == printed
    assert len(repr(result)) < 80 and len(repr(result.standings[0])) < 320
    assert result._repr_html_().count("<tr>") > len(result.standings)
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_field_of_another_kind_is_none_and_a_misspelt_one_is_an_error():
    match, tournament = run_match(["rock", "mixer"], 2), run_tournament(["rock"] * 2, max_hands=2)
    assert match.tournaments is match["Rock"].purse is match["Rock"].win_rate is None
    assert tournament.cross_table is tournament["Rock"].bb_per_100 is None
    with pytest.raises(AttributeError, match="bb_per_10"):
        match["Rock"].bb_per_10  # noqa: B018


def test_a_league_fits_100_columns():
    Path("class").mkdir()
    bot = "from yokohama import Player\nclass B(Player):\n  def next_move(self, spot): {}"
    for name in "a" * 60, "横" * 40 + "1", "横" * 40 + "2":
        Path(f"class/{name}.py").write_text(bot.format(f"raise KeyError({'横' * 99!r})"), "utf-8")
    Path("class/bad.py").write_text(f"import {'x' * 150}")
    text = str(run_league("class", ["maniac"], 4, isolate=False, unit="mbb", out="r" * 120))
    assert "flagged" in text and "Refused bad" in text
    assert max(map(cell_len, text.splitlines())) <= 100


def test_a_range_fills_each_cell_by_the_share_that_it_holds():
    filled = re.findall(r'title="(\w+): ([1-9]\d*)%', Range("AA, KQs:0.5, 7h2c")._repr_html_())
    assert filled == [("AA", "100"), ("KQs", "50"), ("72o", "8")]


def test_a_notebook_shows_tables_and_progress_and_keeps_names_as_text():
    book = nbformat.read(Path(__file__).with_name("looking.ipynb"), 4)
    NotebookClient(book, timeout=120, extra_arguments=["--HistoryManager.enabled=False"]).execute()
    outputs = {cell.id: cell.outputs for cell in book.cells}
    html = {name: each[-1].data["text/html"] for name, each in outputs.items() if each}
    assert html.keys() == {"result", "hand", "spot", "state", "range", "long"}
    for name in "result", "hand":
        assert "&lt;img" in html[name] and "<img" not in html[name]
    assert "95% interval" in html["result"] and "may call" in html["spot"]
    assert html["state"].count("<b ") == 4 and html["spot"].count("<b ") == 2
    assert len(outputs["result"]) == 1  # too quick for a progress bar
    assert outputs["long"][0].data == {"text/html": ""}  # one was shown, and has gone


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("option", "is_shown"), [("", True), ("progress=False", False)])
def test_a_long_call_shows_progress_in_a_terminal(option, is_shown):
    code = "import yokohama.progress as p; p.DELAY_SECONDS = 0; from yokohama import *; "
    ours, its = os.openpty()
    command = [sys.executable, "-c", f"{code} run_match(['rock', 'mixer'], 20, {option})"]
    subprocess.run(command, stderr=its, env=os.environ | {"TERM": "xterm"}, check=True)
    os.write(its, b".")
    assert (b"Playing" in os.read(ours, 9999)) == is_shown
    os.close(ours)
    os.close(its)


def test_errors_name_keywords_in_python_and_options_in_a_command():
    with pytest.raises(InputError, match="give `seats` for a round robin"):
        run_match(["rock"] * 10)
    assert "give --seats for a round robin" in refusal("match", "rock", "--copies", 10)
    with pytest.raises(InputError, match=r"^heat_size must be"):
        run_match(["rock"] * 2, heat_size=0)
    assert "--heat-size must be" in refusal("match", "rock", "rock", "--heat-size=0")
    assert "--hands must be" in refusal("match", "rock", "rock", "--hands", 0)
    Path("match.toml").write_text("heat_size = 0")
    assert "heat_size must be" in refusal("match", "match.toml", "rock", "rock")


def test_a_users_text_in_an_error_is_not_respelt():
    with pytest.raises(InputError, match="'a --seats b"):
        run_match([Entry("rock", "a --seats b\n"), "rock"])


def test_every_option_that_is_respelt_exists():
    commands = typer.main.get_command(app).commands.values()
    assert not KEYWORDS.keys() - {o for each in commands for p in each.params for o in p.opts}

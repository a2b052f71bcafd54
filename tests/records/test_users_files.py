"""What is written over, and how much is read."""

import resource
import tracemalloc
from pathlib import Path

import pytest
from support import commands
from support.cli import refusal, yokohama

from yokohama import InputError, load_run, run_league, run_match, verify
from yokohama.records.phh import reader

HANDS = (Path(__file__).parent / "hands/legal.phhs").read_text()
OTHERS = [
    "import yokohama\nstarting_stacks = [1, 2]\n",
    'variant = "omaha"\n[[players]]\nbot = "rock"\n',
    "name,email\nAnn,ann@example.org\n",
]


@pytest.mark.parametrize(
    ("command", "name", "written"),
    [
        (["report"], "bot.py", "bot.py"),
        (["export", "--format", "phh"], "x.phhs", "x.phhs"),
        (["export", "--format", "csv"], "x.csv", "x-faults.csv"),
        (["export", "--format", "parquet"], "x.parquet", "x-actions.parquet"),
    ],
)
def test_only_a_file_of_the_same_kind_is_replaced(command, name, written):
    run_match(["rock", "caller"], 4, out="run")
    for text in OTHERS:
        Path(written).write_text(text)
        before = set(Path().iterdir())
        assert f"{written} exists and is not" in refusal(*command, "run", "-o", name)
        assert Path(written).read_text() == text and set(Path().iterdir()) == before
    Path(written).write_text("")
    for _ in range(2):
        yokohama(*command, "run", "-o", name)
    assert Path(written).stat().st_size


def test_a_leagues_grades_and_pages_replace_only_their_like():
    Path("class").mkdir()
    for name in "ann", "bob":
        Path(f"class/{name}.py").write_text(
            "from yokohama.players.rock import Rock\nclass B(Rock): pass"
        )
    Path("roster.csv").write_text(OTHERS[2])
    with pytest.raises(InputError, match="not a league's grades"):
        run_league("class", hands=4, isolate=False, out="run", csv="roster.csv")
    assert not Path("run").exists()
    Path("grades.csv").write_text('"place";"name"\r\n1;ann', "utf-8-sig")
    run_league("class", hands=4, isolate=False, out="run", csv="grades.csv")
    assert "grades" in refusal("resume", "run", "--csv", "class/ann.py")
    load_run("run").report("r.html").unlink()
    Path("r-entrants/bob.html").write_text(OTHERS[0])
    assert "bob.html exists" in refusal("report", "run", "-o", "r.html")
    assert not Path("r.html").exists()


@pytest.mark.parametrize(("size", "reason"), [(3 << 30, "larger than"), (2 << 30, "no heading")])
def test_a_huge_file_gets_one_line_under_a_memory_cap(size, reason):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    with open("huge.phhs", "wb") as file:
        file.truncate(size)
    assert reason in commands.refusal("verify", "huge.phhs", preexec_fn=cap)


def test_a_long_file_is_read_a_hand_at_a_time(monkeypatch):
    monkeypatch.setattr("yokohama.text._PIECE", 1000)
    Path("long.phhs").write_text(HANDS.replace("\nactions", f"\n# {'x' * 900}\nactions") * 20)
    tracemalloc.start()
    try:
        assert sum(1 for _ in reader.read_hands(Path("long.phhs"))) == 37 * 20
        assert tracemalloc.get_traced_memory()[1] < Path("long.phhs").stat().st_size / 4
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("last", [b"a = = 1", b"a = '\xe9'"])
def test_a_fault_far_into_a_file_has_its_line(monkeypatch, last):
    monkeypatch.setattr("yokohama.text._PIECE", 1000)
    Path("bad.phhs").write_bytes(HANDS.encode() + last)
    with pytest.raises(InputError, match=rf"line {len(HANDS.splitlines()) + 1}\b"):
        verify("bad.phhs")

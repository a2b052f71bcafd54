import csv
import gc
import io
import json
import os
import shutil
import stat
import zipfile
from functools import reduce
from pathlib import Path

import pytest
from support import commands
from support.cli import refusal, yokohama
from support.league import BOT, write
from support.programs import CLIENT, mit

from yokohama import InputError, load_run, resume, run_league, run_match
from yokohama.bots.submissions import archives, notebooks
from yokohama.bots.submissions.notebooks import read_notebook
from yokohama.bots.submissions.opening import unpacking_root

CALLER = BOT.format(top="", move="return Call()")
LONG = "Firstname Secondname Familyname-Other_2000002_assignsubmission_file"
QUICK = {"isolate": False, "seed": 1, "workers": 1}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(made := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return made.getvalue()


def notebook(*cells):
    code = [{"cell_type": "code", "source": each.splitlines(True)} for each in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# My bot ("}, *code]})


def deliver(files):
    for name, content in files.items():
        (path := Path("class", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return "class"


def rows():
    with open("grades.csv", encoding="utf-8-sig") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("packing", ["folder", "zip", "zip round a folder"])
def test_every_visible_entry_is_ranked_or_listed(packing):
    playing = {
        "plain": {"plain.py": CALLER},
        LONG: {f"{LONG}/bot.py": CALLER},
        f"{LONG}2": {f"{LONG}2/Homework.ZIP": zipped({"a\\b\\mine.py": CALLER})},
        "nested": {"nested/hw/bot.py": CALLER, "nested/__MACOSX/hw/bot.py": "metadata"},
        "capitals": {"capitals/BOT.PY": CALLER},
        "in_a_venv": {"in_a_venv/hw/bot.py": CALLER, "in_a_venv/hw/pyvenv.cfg": ""},
        "by_a_venv": {
            f"by_a_venv/{n}": CALLER for n in ("hw/bot.py", "env/pyvenv.cfg", "env/lib/bot.py")
        },
        "notepad": {"notepad.py.txt": CALLER.encode("utf-16")},
        "wide": {"wide.py": CALLER.encode("utf-16")},
        "wide_inside": {"wide_inside/hw/mine.py": CALLER.encode("utf-16")},
        "jupyter": {"jupyter.ipynb": notebook("!pip install it", CALLER)},
        "writer": {"writer.ipynb": notebook(f"%%writefile bot.py\n{CALLER}", "!ls")},
        "zipped": {"zipped.zip": zipped({"entry/bot.py": CALLER, "entry/notes.ipynb": "{"})},
    }
    listed = {
        "plain.pdf": ({"plain.pdf": "%PDF"}, "no kind of bot"),
        "plain.zip": ({"plain.zip": "PK"}, "plain.zip is damaged"),
        "essay": ({"essay/essay.docx": ""}, "essay has no bot"),
        "two": ({"two/a/bot.py": CALLER, "two/b/bot.py": CALLER}, "two has several bots (a, b)"),
        "slip": ({"slip.zip": zipped({"bot.py": "\ndef ("})}, "slip.zip/bot.py, line 2"),
    }
    for files in *playing.values(), *(files for files, _ in listed.values()), {".DS_Store": ""}:
        league = deliver(files)
    if packing != "folder":
        league = shutil.make_archive(
            "class", "zip", *(["class"] if packing == "zip" else [".", "class"])
        )
        shutil.rmtree("class")
    result = run_league(league, hands=2, csv="grades.csv", **QUICK)
    assert {name for name, row in rows().items() if row["place"]} == playing.keys()
    assert {name for name, row in rows().items() if row["refused"]} == listed.keys()
    assert all(words in rows()[name]["refused"] for name, (_, words) in listed.items())
    assert not any(
        os.getcwd() in each.reason or "yokohama-" in each.reason for each in result.refused
    )
    assert max(map(len, result)) == 60 and not result.faults


@pytest.mark.slow
def test_a_zipped_class_is_resumed_reused_replayed_and_checked_by_other_processes():
    reads = BOT.format(
        top="from pathlib import Path",
        move="Path(__file__).with_name('w').read_text(); return Call()",
    )
    deliver(
        {
            "a.zip": zipped({"x/bot.py": reads, "x/w": "1"}),
            "b.ipynb": notebook(CALLER),
            "c.py": CALLER,
        }
    )
    shutil.make_archive("class", "zip", "class")
    commands.yokohama("league", "class.zip", "--hands", 4, "--workers", 2, "--out", "one")
    assert run_league("class.zip", reuse="one").played_pairings == 0
    longer = resume("one", hands=8)
    assert (longer.hands, longer.faults, longer["a"].source) == (24, (), "class.zip/a.zip")
    assert "a would" in yokohama("replay", "one", "--hand", 1, "--as", "a").stdout
    assert "3 of 3 passed" in yokohama("check", "class.zip", "--spots", 2).stdout
    deliver({"a.zip": zipped({"x/bot.py": reads, "x/w": "2"})})
    shutil.make_archive("class", "zip", "class")
    assert run_league("class.zip", reuse="one").played_pairings == 2
    assert f"in {os.path.realpath('class.zip')}/a.zip/x/w," in refusal(
        "resume", "one", "--hands", 12
    )


def test_an_unpacked_entrant_has_only_its_own_submission():
    root = unpacking_root()
    top = f"""
import glob, os
def readable(path):
    try: return bool(open(path).read())
    except OSError: return False
def seen():
    places = [{root!r}, {os.getcwd()!r}, os.path.dirname(__file__) + '/../../..']
    found = [p for each in places for p in glob.glob(each + '/**/*.key', recursive=True)]
    found.append({os.path.abspath("class/plain/plain.key")!r})
    return sorted({{os.path.basename(p) for p in found if readable(p)}})
"""
    nosy = BOT.format(top=top, move="print(seen()); return Call()")
    deliver({f"{name}.zip": zipped({"bot.py": nosy, f"{name}.key": "x"}) for name in ("a", "b")})
    deliver(
        {"plain/bot.py": nosy, "plain/plain.key": "x", "c.ipynb": notebook(nosy), "c/c.key": "x"}
    )
    Path("class/linker").mkdir()
    Path("class/linker/bot.ipynb").write_text(notebook(nosy))
    Path("class/linker/stolen.key").symlink_to("../plain/plain.key")
    hands = []
    run_league("class", hands=2, on_hand=hands.append, workers=1)
    seen = {
        (each.player, line) for h in hands for each in h.remarks for line in each.text.splitlines()
    }
    assert seen == {("linker", "[]"), *((n, f"['{n}.key']") for n in ("a", "b", "c", "plain"))}


def test_what_is_unpacked_goes_with_its_run():
    gc.collect()
    before = os.listdir(unpacking_root())
    deliver({"a.zip": zipped({"bot.py": CALLER}), "b.zip": zipped({"bot.py": "("})})
    assert (
        run_match(["class/a.zip", "rock"], 2).hands
        == run_league("class", ["rock"], 2, **QUICK).hands
    )
    gc.collect()
    assert os.listdir(unpacking_root()) == before


def test_a_zipped_program_plays_and_is_checked():
    mit(folder="made/skeleton_bot")
    Path("class").mkdir()
    shutil.make_archive("class/em", "zip", "made")
    result = run_league("class", ["rock"], 2, big_blinds=200, allow_read=CLIENT)
    assert (result["em"].games, result.faults) == (2, ())
    assert (
        "1 of 1 passed" in yokohama("check", "class", "--spots", 2, "--allow-read", CLIENT).stdout
    )


def link():
    member = zipfile.ZipInfo("data")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({"bot.py": CALLER, member: "../other.py"})


def patched(offset, value):
    """With a field changed in the archive's directory."""
    data = bytearray(zipped({"bot.py": CALLER}))
    at = data.index(b"PK\1\2") + offset
    data[at : at + len(value)] = value
    return bytes(data)


@pytest.mark.parametrize(
    ("archive", "words"),
    [
        (lambda: zipped({"bot.py": CALLER, "../../out": ""}), "leads outside"),
        (lambda: zipped({"bot.py": CALLER, "a\\..\\..\\out": ""}), "leads outside"),
        (lambda: zipped({"bot.py": CALLER, os.path.abspath("out"): ""}), "leads outside"),
        (link, "has a link"),
        (lambda: patched(8, b"\1"), "encrypted"),
        (lambda: patched(24, b"\0\0\0\x7f"), "over 500 MB"),
        (lambda: patched(24, b"\1\0\0\0"), "damaged"),
        (lambda: zipped({"bot.py": CALLER})[:-30], "damaged"),
        (lambda: zipped({"bot.py": CALLER}, zipfile.ZIP_BZIP2), "Deflate"),
        (lambda: zipped({"a": "", "a/bot.py": CALLER}), "cannot be unpacked"),
        (lambda: zipped({"x" * 300: ""}), "cannot be unpacked"),
        (lambda: zipped({"a/" * 60 + "bot.py": CALLER}), "50 deep"),
        (lambda: reduce(lambda inner, _: zipped({"a.zip": inner}), range(5), b""), "3 deep"),
        (lambda: zipped(dict.fromkeys(map(str, range(10_001)), "")), "over 10,000 files"),
    ],
)
def test_an_unsafe_archive_is_refused_and_the_rest_play(archive, words):
    result = run_league(deliver({"bad.zip": archive(), "good.py": CALLER}), ["rock"], 2, **QUICK)
    assert words in result.refused[0].reason and "good" in result and not os.path.exists("out")


def test_archives_in_an_archive_share_its_limit(monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1 << 20)
    inner = zipped({"zeros": bytes(600_000)})
    deliver({"bomb.zip": zipped({"a.zip": inner, "b.zip": inner})})
    with pytest.raises(InputError, match=r"bomb\.zip unpacks to over 1 MB"):
        run_match(["class/bomb.zip", "rock"], 2)


def test_names_that_are_not_marked_as_utf_8_are_read():
    names = zipped({"AAAA.py": CALLER, "BBB.py": CALLER})
    names = names.replace(b"AAAA", "Zoë".encode()).replace(b"BBB", "Léa".encode("cp437"))
    Path("class.zip").write_bytes(names)
    assert sorted(run_league("class.zip", hands=2, **QUICK)) == ["Léa", "Zoë"]


def test_check_treats_entries_of_one_name_as_the_league_does():
    deliver({"ann.py": CALLER, "ann/data.txt": "", "bo.py": CALLER, "bo.ipynb": notebook(CALLER)})
    told = yokohama("check", "--entrants", "class", "--spots", 1, "--no-isolate", status=1).stdout
    assert "ann: no problems" in told and "ann: refused" not in told and "1 of 2 passed" in told
    assert "bo: refused: both bo.ipynb and bo.py are bots" in told


def test_a_notebooks_magics_are_left_out_and_its_python_is_kept():
    cells = [
        "%matplotlib inline\n!pip install it's \\\n  --quiet\nfrom __future__ import annotations",
        "%%bash\nexit 1",
        "%%time\nfound = !ls\nif True:\n    !ls\nlen?\n%time a = (7\n% 4)",
        "b = '''\n!kept'''\nc = (1\n!= 2)",
    ]
    Path("n.ipynb").write_text(notebook(*cells))
    exec(read_notebook(Path("n.ipynb"))[0], made := {})
    assert (made["a"], made["b"], made["c"]) == (3, "\n!kept", True)


def test_a_notebook_is_read_as_jupyter_and_colab_run_it():
    written = ["%%writefile /content/bot.py\n a", '%%writefile "./b.py"\nb']
    Path("n.ipynb").write_text(notebook(" if a:\n     b\nc", *written))
    files = {"bot.py": " a\n", "b.py": "b\n"}
    assert read_notebook(Path("n.ipynb")) == ("if a:\n    b\nc\n", files)


def test_a_notebook_that_would_take_minutes_to_read_is_refused(monkeypatch):
    monkeypatch.setattr(notebooks, "MAX_REPARSED", 10_000)

    def code_of(*cells):
        Path("n.ipynb").write_text(notebook(*cells))
        return read_notebook(Path("n.ipynb"))[0]

    assert code_of("!ls\n" * 60 + "a = 1").split() == ["a", "=", "1"]
    assert code_of("#\n" + " " * 200_000 + "$").split() == ["#", "$"]  # in linear time
    with pytest.raises(InputError, match="put them in a cell of their own"):
        code_of(*["a = 1\n" * 500 + "!ls"] * 4)
    with pytest.raises(InputError, match="over 10,000 cells"):
        code_of(*[""] * 10_000)


def test_a_notebook_may_have_outputs_that_strict_json_lacks():
    outputs = [{"data": {"application/json": [float("nan"), -float("inf"), float("inf")]}}]
    cell = {"cell_type": "code", "source": ["a = NaN\n", "b = NaN"], "outputs": outputs}
    Path("n.ipynb").write_text(json.dumps({"cells": [cell]}, indent=1))
    assert read_notebook(Path("n.ipynb"))[0] == "a = NaN\nb = NaN\n"


def test_a_page_names_no_classmate_and_no_path_and_none_outlives_its_entrant():
    fails = "raise ValueError(spot.setup.names)"
    write(
        "my class/annabel.py",
        f"self.seen = spot.number\n        if spot.number % 2: return Call()\n        {fails}",
    )
    write("my class/bartholomew/bot.py", "return AllIn()")
    write("my class/cornelia.py", top=f"open({os.path.abspath('my class/annabel.py')!r})")
    Path("my class/desmond.zip").write_bytes(
        zipped({"bot.py": BOT.format(top="import json", move="json.loads('')")})
    )
    run_league("my class", ["rock"], 20, out="run", workers=1)
    load_run("run").report("r.html")
    names = {"annabel", "bartholomew", "cornelia", "desmond"}
    for name in names:
        text = Path(f"r-entrants/{name}.html").read_text()
        assert {each for each in names if each in text} == {name}
        for path in os.getcwd(), "my class", "/tmp", "yokohama-", os.path.dirname(json.__file__):
            assert path not in text
        assert name == "cornelia" or ("one rotation" in text and "Rock" in text)
    assert "bot.py&#34;, line 5" in Path("r-entrants/desmond.html").read_text()
    Path("r-entrants/index.html").write_text("<html>the host's own")
    os.remove("my class/desmond.zip")
    os.remove("my class/cornelia.py")
    load_run(run_league("my class", hands=2, out="later", **QUICK).path).report("r.html")
    assert sorted(os.listdir("r-entrants")) == ["annabel.html", "bartholomew.html", "index.html"]


@pytest.mark.parametrize("isolate", [False, True])
def test_a_notebook_that_tries_its_bot_out_is_refused_with_the_remedy(isolate):
    tools = "from yokohama import run_match\nfrom yokohama.testing import decide, spot"
    trials = {
        "matched": "run_match(['rock', 'caller'], 2)",
        "asked": "decide(MyBot, spot('AhKh'))",
        "guarded": "if __name__ == '__main__':\n    run_match(['rock', 'caller'], 2)",
    }
    deliver({f"{name}.ipynb": notebook(tools, CALLER, each) for name, each in trials.items()})
    result = run_league("class", ["rock"], hands=2, **QUICK | {"isolate": isolate})
    assert [each.name for each in result.refused] == ["asked", "matched"]
    for each in result.refused:
        assert each.line and '"__main__"' in each.reason

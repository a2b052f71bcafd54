"""A bot's data is part of it."""

import sqlite3
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from support.real_bots import CASES, MODES, Case, alone, assert_hero_wins, bot, model, play

from yokohama import (
    InputError,
    Interrupted,
    RunError,
    load_run,
    resume,
)
from yokohama.bots.entries import enter
from yokohama.bots.registry import find_spec
from yokohama.experiments.config import read_config

READS = bot("Call() if CHART == 'call' else Fold()", "CHART = (HERE / 'chart').read_text()")
READS_LATE = bot("Call() if (HERE / 'chart').read_text() == 'call' else Fold()")
FROM_C = "import ctypes\nctypes.CDLL(None).fopen(bytes(HERE / 'chart'), b'r')"


def test_a_changed_chart_is_a_new_version_in_the_same_process():
    digests = set()
    for chart, score in ("call", 75), ("fold", 0):
        Case({"hero/bot.py": READS, "hero/chart": chart}).write()
        assert play(Case({}), out=chart)["Hero"].raw_bb_per_100 == score
        digests |= {sqlite3.connect(chart).execute("SELECT digest FROM bots").fetchone()}
    assert len(digests) == 2


def test_a_file_added_to_its_folder_is_a_new_version_in_the_same_process():
    case = Case({"hero/bot.py": bot("MOVE()", "MOVE = Call if [*HERE.glob('*.txt')] else Fold")})
    case.write()
    play(Case({}, "hero"))
    Path("hero/chart.txt").touch()
    assert_hero_wins(play(Case({}, "hero")))


def test_a_timeout_in_one_run_does_not_spoil_a_modules_thread_local_state_in_the_next():
    CASES["thread-local state"].write()
    Case({"villain/bot.py": bot("all(True for _ in iter(int, 1))")}).write()
    play(Case({}), 2, timeout=0.1, load_timeout=1)
    Case({}).write()
    assert_hero_wins(play(Case({})))


def test_an_edit_to_a_module_beside_the_callers_script_is_seen(monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    top = "sys.path.insert(0, str(HERE.parent))\nimport common"
    for move, score in ("Fold", 0), ("Call", 75):
        Case({"hero/bot.py": bot("common.Policy().act()", top), "common.py": model(move)}).write()
        assert play(Case({}))["Hero"].raw_bb_per_100 == score


def test_a_linked_file_has_the_data_beside_the_link_and_the_modules_beside_either():
    code = READS.replace("import os,", "import helper, os,")
    files = {"villain/bot.py": code, "villain/helper.py": "", "villain/chart": "fold"}
    Case(files | {"hero/chart": "call"}).write()
    Path("hero/bot.py").symlink_to("../villain/bot.py")
    assert_hero_wins(play(Case({})))
    assert_hero_wins(play(Case({}, "hero")))


def test_a_link_back_to_an_outer_folder_is_not_followed():
    alone(bot()).write()
    Path("hero/itself").symlink_to(".")
    Path("hero/project").symlink_to("..")
    assert list(find_spec("hero").manifest().digests()) == ["bot.py"]


def test_a_folder_may_have_a_house_bots_name():
    Case({"rock/bot.py": bot(), "t.toml": 'players = [{bot = "./rock"}]'}).write()
    for given in Path("rock"), read_config("t.toml").players[0].bot:
        assert enter([given])[0].class_name == "B"


def test_a_config_finds_a_class_in_a_folder_beside_it():
    Case({"in/hero/bot.py": bot(), "in/t.toml": 'players = [{bot = "hero:B"}]'}).write()
    assert enter(read_config("in/t.toml").players)[0].class_name == "B"


def test_the_commands_own_output_is_no_part_of_a_folder():
    alone(bot()).write()
    with open("hero/nohup.out", "w") as output, redirect_stdout(output):
        assert not find_spec("hero").manifest().digests()["nohup.out"]


def interrupted(case, **options):
    def stop(done, total):
        # Between heats: a bot that is cut off in a call would keep its database locked.
        if done >= total / 4 and load_run("run").result.hands:
            raise KeyboardInterrupt

    case.write()
    with pytest.raises(Interrupted):
        play(case, 16, out="run", progress=stop, **options)


@pytest.mark.parametrize(
    ("code", "hero", "mode"),
    [
        *((READS_LATE, "hero/bot.py", mode) for mode in MODES),
        (bot(top=FROM_C), "hero", "one worker"),
        (bot(top=FROM_C, body="data_files = ['ch*']"), "hero/bot.py", "isolated"),
    ],
)
def test_resume_refuses_changed_data_and_names_it(code, hero, mode):
    interrupted(
        Case({"hero/bot.py": code, "hero/chart": "call"}, hero), duplicate=False, **MODES[mode]
    )
    Path("hero/chart").write_text("fold")
    with pytest.raises(InputError, match=r"Hero has changed .*hero/chart"):
        resume("run")
    Path("hero/chart").write_text("call")
    assert_hero_wins(resume("run", workers=1))


def test_resume_says_that_a_file_is_new_or_the_folder_has_gone():
    interrupted(Case({"hero/bot.py": bot()}, "hero"))
    Path("hero/notes").touch()
    with pytest.raises(InputError, match=r"hero/notes.*move that new file away"):
        resume("run")
    Path("hero").rename("moved")
    with pytest.raises(InputError, match="cannot read the bot"):
        resume("run")


@pytest.mark.parametrize(("hero", "workers"), [("hero", 1), ("hero/bot.py", 1), ("hero/bot.py", 2)])
def test_what_it_writes_is_no_change(hero, workers, capsys):
    top = """
        import sqlite3
        DB = sqlite3.connect(HERE / "db")
        DB.execute("create table if not exists t (x)")
    """
    learns = """
        output_files = ["made-*"]
        def on_stop(self):
            (HERE / "memory").write_text((HERE / "memory").read_text() + "!")
            DB.execute("insert into t values (1)"), DB.commit()
            os.system(f"echo >> {HERE}/made-by-a-program")
    """
    interrupted(
        Case({"hero/bot.py": bot(top=top, body=learns), "hero/memory": ""}, hero), workers=workers
    )
    Path("hero/__pycache__").mkdir(exist_ok=True)
    Path("hero/__pycache__/junk").touch()
    result = resume("run", workers=1)
    assert result.finished and not result.winner and "through the file" in result.verdict
    assert not capsys.readouterr().err


@pytest.mark.parametrize("mode", ["one worker", "isolated"])
@pytest.mark.parametrize("chart", ["hero/chart", "models/chart"])
def test_a_run_stops_with_what_it_has_when_somebody_changes_its_data(mode, chart):
    code = READS_LATE.replace("HERE / 'chart'", f"HERE.parent / {chart!r}")
    Case({"hero/bot.py": code, chart: "call"}).write()

    def change(hand):
        if hand.id == 6:
            Path(chart).write_text("no")

    options = MODES[mode] | {"allow_read": Path(chart).parent, "out": "run"}
    with pytest.raises(RunError, match=f"{chart} has changed while Hero") as stopped:
        play(Case({}), 12, on_hand=change, **options)
    assert stopped.value.result.hands == load_run("run").result.hands == 4
    with pytest.raises(InputError, match=chart):
        resume("run")
    Path(chart).write_text("call")
    assert_hero_wins(resume("run"))


def test_an_edit_during_a_run_does_not_reach_it():
    late = bot("__import__('model').Policy().act()", "if False: import model")
    alone(late, model=model("Call")).write()
    edit = Path("hero/model.py").write_text
    assert_hero_wins(play(Case({}), 12, on_hand=lambda _: edit(model("Fold"))))

"""A bot in files has its own modules, however they are found."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.commands import yokohama
from support.real_bots import (
    CASES,
    MODES,
    Case,
    alone,
    assert_hero_wins,
    bot,
    model,
    modes,
    play,
    twins,
)

from yokohama import (
    Entry,
    load_run,
    run_tournament,
)


@pytest.mark.parametrize("name", CASES)
def test_in_this_process(name):
    CASES[name].write()
    before = os.getcwd(), sys.path.copy()
    assert_hero_wins(play(CASES[name], workers=1, out="run"))
    assert (os.getcwd(), sys.path) == before and Path("run").exists()
    assert not {"model", "bot"} & set(sys.modules)


@modes
def test_all_of_them_in_one_tournament(mode):
    bots = []
    for number, (name, case) in enumerate(CASES.items()):
        case.write(Path(str(number)))
        bots.append(Entry(f"{number}/{case.hero}", name))
        if mode != "isolated":  # where no other bot is near
            bots.append(Entry(f"{number}/{case.villain}", f"villain {number}"))
    settings = {"seats": 3, "max_hands": 3, "repeat": 2, "levels": [{"big_blind": 2}]}
    settings["allow_read"] = "."  # some import from outside their folders
    result = run_tournament(bots, seed=1, out="run", **settings, **MODES[mode])
    assert not result.faults
    moves = {
        (hand.players[action.seat], action.kind == "fold")
        for hand in load_run("run").hands()
        for action in hand.history
        if action.kind in ("fold", "check", "call", "bet")
    }
    assert moves == {(each.name, each.name not in CASES) for each in bots}


@pytest.mark.parametrize("name", ["importlib, late", "pickle, late", "chdir"])
def test_on_threads(name):
    CASES[name].write()
    assert_hero_wins(play(CASES[name], 200, runtime="threaded", heat_size=100))


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address=None,
    ) as made:
        yield made.scheduler_address


@pytest.mark.parametrize("name", ["pickle, late", "sys.path", "folder", "package"])
def test_on_a_cluster_that_lacks_its_files(name, cluster, monkeypatch):
    from yokohama.experiments.execution import cluster as module

    def remove_files_first(*arguments, play=module.on_a_cluster):
        for folder in {path.partition("/")[0] for path in CASES[name].files}:
            shutil.rmtree(folder)
        return play(*arguments)

    CASES[name].write()
    monkeypatch.setattr(module, "on_a_cluster", remove_files_first)
    assert_hero_wins(play(CASES[name], cluster=cluster))


def test_a_thread_that_could_get_the_other_bots_module_is_warned_of():
    top = "import model, threading\nthreading.Thread(target=threading.Event().wait).start()"
    twins(bot("model.Policy().act()", top)).write()
    assert "use --isolate" in yokohama("match", "hero", "villain", "--hands", 4).stderr


def test_our_own_threads_are_not_taken_for_a_bots(capfd):
    """Its helper is no `threading.Thread`, so only our threads are there to be found."""
    top = "import _thread as t, model, time\nt.start_new_thread(time.sleep, (1,))\ntime.sleep(0.05)"
    case = twins(bot("model.Policy().act()", top))
    case.write()
    play(case, 2, runtime="threaded")
    assert "thread of its own" not in capfd.readouterr().err


def test_the_callers_module_of_the_same_name_is_left_alone(monkeypatch):
    CASES["sys.path"].write()
    Path("model.py").write_text(model("AllIn"))
    monkeypatch.syspath_prepend(".")
    monkeypatch.delitem(sys.modules, "model", raising=False)
    import model as ours

    seen = []
    assert_hero_wins(play(CASES["sys.path"], on_hand=lambda _: seen.append(sys.modules["model"])))
    assert set(seen) == {sys.modules.pop("model")} == {ours}


def test_what_it_pickles_loads_after_an_edit_and_in_plain_python():
    saves = "def on_stop(self): (HERE / 'p').write_bytes(pickle.dumps(model.Policy()))"
    alone(bot(top="import pickle, model", body=saves), model=model("Call")).write()
    play(Case({}))
    loads = bot("P.act()", "import pickle\nP = pickle.loads((HERE / 'p').read_bytes())")
    Path("hero/bot.py").write_text(loads)
    assert_hero_wins(play(Case({})))
    subprocess.run([sys.executable, "hero/bot.py"], check=True)

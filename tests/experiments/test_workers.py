import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
import pytest
from support.cli import as_json, refusal
from support.commands import start, wait_until, write_bot
from support.stored import reseal

from yokohama import InputError, Interrupted, Player, RunError, load_run, resume, run_match
from yokohama.bots.entries import enter
from yokohama.experiments.execution.options import RunOptions
from yokohama.experiments.execution.runner import run_plan
from yokohama.experiments.kinds.match.kind import MatchPlan
from yokohama.settings import MatchSettings

MATCH = "match", "mine.py", "rock", "maniac", "--hands", 6000, "--heat-size", 50, "--seed", 5


@pytest.fixture
def bot():
    Path("brain.py").write_text("SIZE = 0.5")
    return write_bot(
        "import brain\nreturn spot.bet_pot(brain.SIZE) if self.rng.random() < 0.5 else None"
    )


def contents(path):
    run = load_run(path)
    return (
        run.result.as_dict() | {"path": None},
        [hand.record for hand in run.hands()],
        list(run.faults()),
    )


def wait_for_heats(path, more_than):
    wait_until(lambda: Path(path).exists() and load_run(path).result.hands > more_than)
    return load_run(path).result.hands


def have_ended(processes):
    """A zombie counts, since a container may have nothing that reaps orphans."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


@contextmanager
def local_cluster(processes):
    """A scheduler and a worker. A worker in a process of its own takes seconds to start."""
    from distributed import LocalCluster

    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "protocol": "tcp"}
    folder = Path("scratch").absolute()
    with LocalCluster(
        **options, processes=processes, dashboard_address=None, local_directory=folder
    ) as made:
        yield made.scheduler_address


@pytest.fixture
def cluster():
    with local_cluster(processes=False) as address:
        yield address


@pytest.mark.slow
@pytest.mark.cold
def test_one_worker_two_and_a_cluster_play_the_same(bot):
    with local_cluster(processes=True) as cluster:
        places = {"one": ("--workers", 1), "two": ("--workers", 2), "dask": ("--cluster", cluster)}
        for name, where in places.items():
            as_json(*MATCH, "--hands", 1200, *where, "--out", name)
    assert contents("one") == contents("two") == contents("dask")
    assert contents("one")[2]


def test_a_bots_files_travel_with_it(bot, cluster):
    here = run_match([bot, "rock"], 200, seed=1).standings
    plan = MatchPlan("1", enter([bot, "rock"]), MatchSettings(hands=200))
    Path(bot).unlink()
    Path("brain.py").unlink()
    assert run_plan(plan, RunOptions(cluster=cluster)).standings == here


@pytest.mark.slow
def test_killed_at_random_moments_and_resumed_it_is_the_same_run(bot):
    as_json(*MATCH, "--out", "whole")
    rng, hands = random.Random(1), 0
    for command in [(*MATCH, "--out", "cut"), *[("resume", "cut")] * 3]:
        with start(*command, "--workers", rng.choice([1, 2])) as process:
            hands = wait_for_heats("cut", hands)
            children = psutil.Process(process.pid).children()
            time.sleep(rng.random() / 20)
            process.kill()
        wait_until(partial(have_ended, children), 10)
    assert not load_run("cut").result.finished
    assert as_json("resume", "cut")["hands"] == 6000
    assert contents("cut") == contents("whole")


def test_ctrl_c_prints_how_to_resume_and_a_changed_bot_is_refused(bot):
    process = start(*MATCH, "--hands", 10**7, "--out", "my run", "--workers", 2)
    wait_for_heats("my run", 0)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=30)
    assert (process.returncode, err) == (130, "To finish it: yokohama resume 'my run'\n")
    assert "bb/100" in out
    Path("brain.py").write_text("SIZE = 0.6")
    assert "Mine has changed" in refusal("resume", "my run")


def test_a_class_from_a_notebook_runs_on_workers_and_resumes():
    script = """
import yokohama
class Cell(yokohama.Player):
    def next_move(self, spot):
        return spot.bet_pot(self.rng.random())
def stop(done, total):
    if done > total / 2:
        raise KeyboardInterrupt
options = {"seed": 1, "heat_size": 20}
whole = yokohama.run_match([Cell, "rock"], 400, workers=2, **options)
try:
    yokohama.run_match([Cell, "rock"], 400, out="cut", progress=stop, **options)
except yokohama.Interrupted as stopped:
    assert 0 < stopped.result.hands < 400
assert yokohama.resume("cut", [Cell, "rock"]).standings == whole.standings
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_run_of_classes_cannot_resume_without_them():
    class Local(Player):
        def next_move(self, spot):
            return spot.bet_pot()

    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(Interrupted):
        run_match([Local, "rock"], 400, heat_size=20, out="cut", progress=stop)
    with pytest.raises(InputError, match="given in Python"):
        resume("cut")


def test_a_heat_whose_worker_dies_is_played_again():
    body = "if not os.path.exists('died'): open('died', 'w').close(); os._exit(1)\nreturn Call()"
    bots, options = [write_bot(body), "rock"], {"seed": 1, "heat_size": 50}
    assert run_match(bots, 400, workers=2, **options) == run_match(bots, 400, workers=1, **options)


@pytest.mark.parametrize("on_dask", [False, True])
def test_a_heat_that_always_kills_its_worker_is_named(on_dask, request):
    where = {"cluster": request.getfixturevalue("cluster")} if on_dask else {"workers": 2}
    with pytest.raises(RunError, match="heat 0 killed its worker 3 times"):
        run_match([write_bot("os._exit(7)"), "rock"], 400, heat_size=50, **where)


def test_a_long_reader_does_not_hold_up_the_run():
    readers = []

    def read(done, total):
        if not readers:
            readers.append(sqlite3.connect("run"))
            readers[0].execute("BEGIN").execute("SELECT * FROM heats").fetchall()

    assert run_match(["mixer"] * 2, 400, heat_size=20, out="run", progress=read).finished
    readers[0].close()
    assert load_run("run").result.hands == 400


def test_an_interrupted_run_frees_the_cluster(cluster):
    slow = write_bot("open('busy', 'w').close(); time.sleep(1); return Call()")
    process = start("match", slow, "rock", "--cluster", cluster, "--no-store")
    wait_until(Path("busy").exists)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=30)
    assert run_match(["rock", "mixer"], 20, cluster=cluster).finished


def test_an_unfinished_run_of_another_version_opens_and_is_not_carried_on():
    def stop(done, total):
        if done >= total / 2:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted):
        run_match(["mixer", "rock"], 400, heat_size=20, out="cut", progress=stop)
    with closing(sqlite3.connect("cut")) as db, db:
        db.execute("UPDATE run SET version = '0.0.1'")
        reseal(db)
    with pytest.raises(InputError, match=r"begun by Yokohama 0\.0\.1"):
        resume("cut")
    assert len(list(load_run("cut").hands())) in (160, 200)

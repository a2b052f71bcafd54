"""Recorded calls: each is made once, however the run is stopped, and wherever the bot runs."""

import asyncio
import csv
import json
import os
import random
import signal
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import pytest
from support import cli, commands
from support.model import LEARNER, Model

from yokohama import (
    Call,
    Entry,
    InputError,
    Interrupted,
    Player,
    load_run,
    recorded,
    resume,
    run_comparison,
    run_exploit,
    run_league,
    run_match,
    run_tournament,
)

SMALL = {"hands": 8, "heat_size": 2, "seed": 1, "out": "run"}


@pytest.fixture
def model():
    with Model() as model:
        Path("learner.py").write_text(f"PORT = {model.server_port}\n{LEARNER}")
        yield model


def calls(path="run"):
    return load_run(path).table("calls").to_pylist()


def asked(call):
    return "{mind} {about}".format(**json.loads(call["arguments"]))


def in_stages(start, most, **options):
    """Play a run to its end, stopping after every `most` calls. Returns how often it stopped."""
    with pytest.raises(Interrupted):
        start(max_calls=most, **options)
    for stops in range(1, 100):
        with suppress(Interrupted):
            resume("run", max_calls=most, **options)
            return stops
    raise AssertionError("it never finished")


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ({"isolate": True, "allow_network": True}, {"workers": 1}),
        ({"concurrency": 4}, {"workers": 2}),
    ],
    ids=["isolated", "overlapping, with workers"],
)
def test_max_calls_stops_a_run_and_no_call_is_made_twice(model, settings, options, capsys):
    with pytest.raises(Interrupted):
        run_match(["learner.py", "caller"], max_calls=13, **SMALL, **settings, **options)
    assert len(model.asked) == len(calls()) == 13
    assert resume("run", **options).finished
    assert sorted(model.asked) == sorted(map(asked, calls()))
    assert all(each["hand"] or each["method"] == "__init__" for each in calls())
    assert capsys.readouterr().err == "Stopped at the limit of 13 calls.\n"


@pytest.mark.parametrize("kind", ["tournament", "comparison"])
def test_each_call_is_kept_with_its_own_hand(model, kind):
    def start(**options):
        if kind == "tournament":
            options |= {"copies": 2, "seats": 2, "purse": 6, "seed": 1, "out": "run"}
            run_tournament(["learner.py", "caller"], **options)
        else:
            run_comparison("caller", "rock", against=["learner.py"], **SMALL, **options)

    in_stages(start, 5 if kind == "tournament" else 15)
    assert sorted(model.asked) == sorted(map(asked, calls()))
    for hand in load_run("run").hands():
        for name in [each for each in hand.players if each.lower().startswith("learner")]:
            own = [each for each in hand.calls if each.player == name]
            prompts = [json.loads(each.arguments)["about"] for each in own]
            assert prompts.count("reflect") == 1
            assert {spot.describe() for spot, _ in hand.decisions(name)} <= set(prompts)


def test_killed_at_random_moments_it_repeats_no_finished_call(model):
    model.seconds, finished = 0.002, {}
    command = "match", "learner.py", "caller", "--hands", 30, "--heat-size", 5, "--out", "run"
    for sign in signal.SIGKILL, signal.SIGINT:
        due = len(model.asked) + random.randrange(5, 30)
        with commands.start(*command, "--workers", 1) as process:
            model.wait_for(due)
            time.sleep(random.random() / 300)
            process.send_signal(sign)
        command = "resume", "run"
        for each in calls():
            if each["outcome"] != "unfinished":
                finished.setdefault(asked(each), (each["result"], model.asked.count(asked(each))))
        assert len(finished) >= len(set(model.asked)) - 1
    assert resume("run", workers=1).finished
    kept = {asked(each): (each["result"], model.asked.count(asked(each))) for each in calls()}
    assert finished.items() <= kept.items()
    assert kept.keys() == set(model.asked)


def test_a_run_is_extended_without_asking_again(model):
    run_match(["learner.py", "caller"], hands=6, heat_size=5, out="run")
    assert resume("run", hands=14).hands == 14
    assert sorted(model.asked) == sorted(map(asked, calls()))


def test_a_reused_league_keeps_its_calls(model):
    commands.write_bot("return Call()", file="class/mine.py")
    Path("learner.py").rename("class/learner.py")
    run_league("class", hands=4, isolate=False, out="first")
    commands.write_bot("return Fold()", file="class/ace.py")
    run_league("class", reuse="first", out="run")
    assert sorted(model.asked) == sorted(map(asked, calls()))
    assert all(each.calls for each in load_run("run").hands() if "learner" in each.players)


class Refusal(Exception):
    def __init__(self, *, status):
        super().__init__(f"status {status}")
        self.status, self.response = status, object()


def twice(next_move, **settings):
    """Play two hands, but stop just before their end and resume. Returns the faults."""

    class Bot(Player):
        def on_stop(self):
            recorded(lambda: None)()

    Bot = type("Bot", (Bot,), {"next_move": next_move})
    bots = [Bot, "caller"]
    made = run_match(bots, hands=1, duplicate=False, variant="kuhn", out="whole", **settings)
    with pytest.raises(Interrupted):
        most = len(calls("whole")) - 1
        options = {"duplicate": False, "variant": "kuhn", "out": "run", "max_calls": most}
        run_match(bots, hands=1, seed=made.seed, **options, **settings)
    return [each.kind for each in resume("run", bots).faults]


@pytest.mark.parametrize(
    "error",
    [Refusal(status=429), KeyError("a"), OSError(2, "gone", "x"), TimeoutError(), ValueError({1})],
    ids=repr,
)
def test_an_exception_is_replayed(error):
    made, seen = [], []

    @recorded
    def fail():
        made.append(1)
        raise error

    def next_move(self, spot):
        try:
            fail()
        except type(error) as caught:
            seen.append((str(caught), getattr(caught, "status", getattr(caught, "errno", 0))))
        return Call()

    assert twice(next_move) == []
    assert len(made) == 2
    assert seen == seen[:1] * 3


def test_a_late_call_is_late_again():
    made = []

    @recorded
    def slow():
        made.append(time.sleep(0.45))

    assert twice(lambda *_: slow() or Call(), timeout=0.4) == ["timeout"]
    assert len(made) == 2


def test_calls_that_overlap_nest_or_are_cancelled_are_replayed():
    made, seen = [], []

    @recorded
    async def sample(seconds):
        made.append(seconds)
        await asyncio.sleep(seconds)
        return random.SystemRandom().random()

    @recorded
    async def vote():
        return tuple(await asyncio.gather(sample(0), sample(0)))

    @recorded
    def on_a_thread(n):
        made.append(n)
        return os.urandom(4).hex()

    async def think():
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(sample(9), 0.02)
        return await vote(), await sample(0)

    def next_move(self, spot):
        with ThreadPoolExecutor(2) as pool:
            seen.append((asyncio.run(think()), list(pool.map(on_a_thread, [1, 2]))))
        return Call()

    assert twice(next_move) == []
    assert len(made) == 2 * 6
    assert seen[0] != seen[1] == seen[2]
    assert len(calls()) == 8


IN_FLIGHT = """
import asyncio, os
from concurrent.futures import ThreadPoolExecutor
from yokohama import Player, recorded

@recorded
def on_a_thread(number):
    return os.urandom(4).hex()

class Flyer(Player):
    stateless = True

    @recorded
    async def ask(self, prompt):
        await asyncio.sleep(9 if "Js" in prompt else 0.001)
        return ["call", "all-in"][os.urandom(1)[0] % 2] + ". " + os.urandom(4).hex()

    async def next_move(self, spot):
        with ThreadPoolExecutor() as pool:
            pool.submit(on_a_thread, spot.number).result()
        return spot.parse_move(await self.ask(" ".join(spot.cards)))
"""


def test_async_calls_in_flight_are_kept_with_their_hands_and_their_timeouts():
    Path("flyer.py").write_text(IN_FLIGHT)
    settings = {"variant": "kuhn", "hands": 12, "concurrency": 12, "timeout": 1, "seed": 1}
    with pytest.raises(Interrupted):
        run_match(["flyer.py", "caller"], out="run", max_calls=17, **settings)
    assert len(before := calls()) == 17
    commands.wait_until(lambda: "Executor" not in str(threading.enumerate()), 5)
    result = resume("run")
    assert {each["result"] for each in before} <= {each["result"] for each in calls()}
    for hand in load_run("run").hands():
        (card,), (call,) = hand.cards[hand.players.index("Flyer")], hand.calls
        assert json.loads(call.arguments) == {"prompt": card}
        assert (call.outcome == "cancelled") == (card == "Js") == bool(hand.faults)
    assert result.faults


def test_other_arguments_are_asked_afresh_and_it_says_so(capsys):
    ask = recorded(lambda prompt: prompt)

    def next_move(self, spot):
        prompt = os.urandom(4).hex()
        assert ask(prompt) == prompt
        return Call()

    twice(next_move)
    assert "Bot made a call whose function or arguments differ" in capsys.readouterr().err
    assert len(calls()) == 2


def test_outside_a_run_it_is_a_plain_call_and_in_one_it_needs_json():
    same = recorded(lambda value: value)
    assert same(Model) is Model

    class Bot(Player):
        def next_move(self, spot):
            return same(spot)

    detail = run_match([Bot, "caller"], hands=2).faults[0].detail
    assert "cannot be recorded as JSON (Object of type NextMove" in detail
    with pytest.raises(InputError, match="leave out `max_calls`"):
        run_exploit("caller", max_calls=5)


def test_replay_export_and_the_report_show_calls_in_full(model, new_page):
    model.replies = ["=1 </script><b>\x1b[2J\nI call."]
    run_match(["learner.py", "caller"], hands=2, out="run")
    told = cli.yokohama("replay", "run", "--hand", 1).stdout
    assert "* Learner: Learner.ask() in next_move" in told
    assert "        - all-in\n      returned:\n        =1 </script><b>\\x1b[2J\n" in told

    cli.yokohama("export", "run", "--format", "csv", "-o", "tables")
    with open("tables/calls.csv", encoding="utf-8", newline="") as file:
        results = [json.loads(row["result"]) for row in csv.DictReader(file)]
    assert results == model.replies * len(model.asked)

    page = new_page(load_run("run").report("report.html").absolute().as_uri())
    shown = ""
    for _ in range(3):
        page.click("#forward")
        shown += page.inner_text(".calls")
    assert "It is your turn." in shown
    assert "=1 </script><b>\\x1b[2J\nI call." in shown


def test_the_example_of_the_docs_plays_through_a_server_that_can_be_busy(model):
    page = (commands.ROOT / "docs/guides/language-models.md").read_text("utf-8")
    Path("llm.py").write_text(page.split("```python\n")[1].partition("```")[0])
    model.replies = ["Close.\n\nAction: call"] * 9 + [None]
    bots = [Entry("llm.py", parameters={"url": f"{model.url}/v1"}), "caller"]
    assert run_match(bots, hands=4, duplicate=False, seed=1, out="run").hands == 4
    assert len(model.asked) >= len(calls()) >= 8
    assert {each["result"] for each in calls()} == {json.dumps(model.replies[0])}
    assert not any(hand.faults for hand in load_run("run").hands())


def test_a_confined_bot_cannot_fill_the_disk():
    body = "[recorded(lambda: 'x' * 9_000_000)() for _ in range(2)]"
    bots = [commands.write_bot(body), "caller"]
    result = run_match(bots, hands=1, duplicate=False, isolate=True)
    assert "may record 16 MB" in result.faults[0].detail


def test_a_damaged_call_is_never_served(model):
    with pytest.raises(Interrupted):
        run_match(["learner.py", "caller"], max_calls=3, **SMALL)
    with closing(sqlite3.connect("run")) as db, db:
        db.execute("UPDATE calls SET value = '\"I fold.\"'")
    with pytest.raises(InputError, match="damaged"):
        resume("run")
    assert len(model.asked) == 3

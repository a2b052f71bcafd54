"""Many hands in flight: the same hands as in turn, sooner, and with each fault kept to its own."""

import asyncio
import concurrent.futures.thread
import gc
import os
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from textwrap import dedent

import pytest
from support.cli import refusal, yokohama
from support.commands import write_bot

from yokohama import (
    Call,
    Entry,
    Fold,
    Interrupted,
    LeaveGame,
    Mix,
    Player,
    load_run,
    resume,
    run_benchmark,
    run_comparison,
    run_league,
    run_match,
    run_sweep,
    run_tournament,
)
from yokohama.bots.interleaving import NOT_DECLARED, why_in_order
from yokohama.experiments.execution import advice
from yokohama.runtime.event_loop import Work
from yokohama.runtime.threads import CallThread
from yokohama.runtime.watchdog import Abandoned, raise_in
from yokohama.testing import decide, play_hand, spot


def pause(spot):
    """Seconds that differ from hand to hand, so that hands end out of turn."""
    return spot.setup.number * 7 % 4 / 4000


class Blocking(Player):
    stateless = True

    def __init__(self, folds=0.2):
        self.folds, self.draw = folds, self.rng.random

    def on_deal(self, notice):
        print(notice.cards, self.purse, self.rng.random())

    def next_move(self, spot):
        first = self.rng.random()
        time.sleep(pause(spot))
        return self.choose(spot, first)

    def choose(self, spot, first):
        assert self.purse == spot.purse
        self.log.info("chose", first=first, cards=spot.cards)
        if (drawn := self.draw()) > 0.95:
            raise ValueError(drawn)
        return "rubbish" if drawn > 0.9 else Fold() if drawn < self.folds else spot.bet_pot(first)


class Async(Blocking):
    def __init__(self, folds=0.2):
        super().__init__(folds)
        self.loop = asyncio.get_running_loop()

    async def on_deal(self, notice):
        await asyncio.sleep(0)
        await asyncio.to_thread(super().on_deal, notice)

    async def next_move(self, spot):
        assert asyncio.get_running_loop() is self.loop
        first = self.rng.random()
        await asyncio.sleep(pause(spot))
        return self.choose(spot, first)


class Remembering(Player):
    def __init__(self):
        self.won = 0

    def on_stop_round(self, notice):
        self.won += notice.net

    def next_move(self, spot):
        time.sleep(pause(spot))
        return Call() if self.won > 0 or self.rng.random() < 0.5 else spot.bet_pot(1)


class Batches(Player):
    stateless = True

    def next_moves(self, spots):
        return [
            Mix({Call(): 0.5, each.bet_pot(0.5): 0.5}) if each.pot < 9 else Call() for each in spots
        ]


def played(run, *arguments, **options):
    hands = []
    result = run(*arguments, seed=1, on_hand=hands.append, **options)
    assert all(fault.cause in ("ValueError", "not a move") for fault in result.faults)
    faults = [[(f.player, f.kind, f.detail, f.step) for f in hand.faults] for hand in hands]
    return [(h.record, h.remarks) for h in hands], faults, result.standings, result.verdict


@pytest.mark.parametrize("bot", [Blocking, Async, Remembering, Batches])
@pytest.mark.parametrize("options", [{}, {"isolate": True, "duplicate": False}], ids=str)
def test_it_changes_no_hand_print_fault_or_figure(bot, options):
    def play(**more):
        return played(run_match, [bot, "mixer"], 24, heat_size=12, **options, **more)

    assert play(concurrency=14) == play()


@pytest.mark.parametrize(
    ("run", "arguments", "options"),
    [
        (run_match, ([Async, Blocking, Batches], 18), {"runtime": "threaded"}),
        (run_match, ([Async, Remembering], 24), {"workers": 2, "heat_size": 3}),
        (run_comparison, (Async, Batches, ["mixer", "profiler"], 32), {"heat_size": 3}),
        (run_sweep, (Blocking, {"folds": [0.1, 0.5]}, ["mixer"], 12), {}),
        (run_benchmark, (Blocking, 12), {}),
    ],
    ids=["threaded", "workers", "compare", "sweep", "benchmark"],
)
def test_nor_in_any_kind_of_run(run, arguments, options):
    at_once = played(run, *arguments, concurrency=5, **options)
    assert at_once == played(run, *arguments, **options | {"workers": 1})


def meeting(parties, is_stateless):
    """A bot whose first calls fail unless so many are in flight, and a list of how many were."""
    barrier, calls, now, counts = threading.Barrier(parties), count(), [], []

    class Meets(Player):
        stateless = is_stateless

        def next_move(self, spot):
            now.append(None)
            counts.append(len(now))
            if next(calls) < parties:
                barrier.wait(4)
            now.pop()
            return Call()

    return Meets, counts


@pytest.mark.parametrize(("is_stateless", "heat_size"), [(True, 500), (True, 4), (False, 2)])
def test_so_many_are_in_flight_and_no_more(is_stateless, heat_size):
    bot, counts = meeting(10, is_stateless)
    result = run_match([bot, "caller"], 60, concurrency=10, heat_size=heat_size)
    assert not result.faults and max(counts) == 10


def test_an_async_bot_has_a_thread_for_each_call_that_it_hands_to_one():
    plain, counts = meeting(40, True)

    class Hands(plain):
        async def next_move(self, spot):
            return await asyncio.to_thread(super().next_move, spot)

    assert not run_match([Hands, "caller"], 80, concurrency=40).faults and max(counts) == 40


MEETS = """
    import threading
    from yokohama import *

    barrier = threading.Barrier(4)

    class Meets(Player):
        stateless = True

        def next_move(self, spot):
            if spot.street == "hole":
                barrier.wait(4)
            return Call()
"""


def test_a_leagues_isolated_entrant_has_them_in_flight_too():
    Path("entrants").mkdir()
    Path("entrants/meets.py").write_text(dedent(MEETS))
    league = run_league("entrants", ["caller"], 8, concurrency=8)
    assert league.hands == 8 and not league.faults


def test_confined_lives_never_play_the_same_deals_at_once():
    class Timed(Player):
        def next_move(self, spot):
            print(time.monotonic())
            time.sleep(0.02)
            return Call()

    hands, heats = [], defaultdict(list)
    run_match([Timed, "caller"], 8, heat_size=2, concurrency=8, isolate=True, on_hand=hands.append)
    for hand in hands:
        heats[hand.heat] += [float(each.text) for each in hand.remarks]
    assert [times == sorted(times) for times in heats.values()] == [True, True]


IMPORTS = """
    import pickle, time
    from yokohama import *
    import helper as first

    class Imports(Player):
        def next_move(self, spot):
            time.sleep(0.001)
            import helper, later
            assert helper is first and later.helper is first
            assert type(pickle.loads(pickle.dumps(first.Thing()))) is first.Thing
            return Call()
"""


def test_lives_that_overlap_each_import_their_own_modules():
    Path("imports.py").write_text(dedent(IMPORTS))
    Path("helper.py").write_text("class Thing: pass")
    Path("later.py").write_text("import helper")
    assert not run_match(["imports.py", "caller"], 24, heat_size=3, concurrency=8).faults


MOVES = """
    import os
    from yokohama import *

    class Moves(Player):
        def __init__(self):
            os.environ["MOVED"] = "yes"
            {}

        def next_move(self, spot):
            return spot.parse_move(open("move.txt").read())

    {}
"""


@pytest.mark.parametrize("lines", [("os.chdir('own')", ""), ("", "os.chdir('own')")])
def test_a_bot_that_changes_the_current_folder_keeps_it_by_not_overlapping(lines, capsys):
    Path("own").mkdir()
    Path("own/move.txt").write_text("call")
    Path("own/moves.py").write_text(dedent(MOVES).format(*lines))
    assert not run_match(["own/moves.py", "caller"], 8, heat_size=2, concurrency=4).faults
    assert "Moves changes the current folder: add --isolate" in capsys.readouterr().err


def test_the_callers_environment_is_put_back():
    Path("move.txt").write_text("call")
    Path("moves.py").write_text(dedent(MOVES).format("", ""))
    assert not run_match(["moves.py", "caller"], 4, concurrency=2).faults
    assert os.environ.pop("MOVED", None) is None


class Hangs(Player):
    stateless = True

    def next_move(self, spot):
        while spot.setup[:2] == (1, 3):
            time.sleep(0.01)
        return Call()


class HangsAsync(Player):
    stateless = True

    async def next_move(self, spot):
        if spot.setup[:2] == (1, 3):
            try:
                await asyncio.Event().wait()
            finally:
                print("cancelled")
        return Call()


@pytest.mark.parametrize("isolate", [False, True])
@pytest.mark.parametrize(("bot", "concurrency"), [(Hangs, 4), (HangsAsync, 4), (HangsAsync, 1)])
def test_a_call_that_never_returns_costs_its_own_hand(bot, concurrency, isolate):
    hands = []
    options = {"concurrency": concurrency, "isolate": isolate, "on_hand": hands.append}
    [fault] = run_match([bot, "caller"], 20, timeout=0.5, **options).faults
    assert (fault.kind, fault.hand) == ("timeout", 3) and "in next_move" in fault.traceback
    assert [hand.id for hand in hands if hand.faults] == [3]
    assert [each.text for each in hands[2].remarks] == ["cancelled\n"] * (bot is HangsAsync)


@pytest.mark.parametrize("isolate", [False, True])
def test_so_does_a_plain_call_of_a_bot_that_is_asked_in_order(isolate):
    bot = write_bot("while spot.setup[:2] == (1, 3): __import__('time').sleep(0.01)\nreturn Call()")
    options = {"concurrency": 2, "isolate": isolate, "timeout": 0.5, "load_timeout": 1}
    [fault] = run_match([bot, "caller"], 12, **options).faults
    assert fault.hand == 3 and "was stopped" in fault.detail and "from now on" not in fault.detail


def test_a_call_that_hangs_in_to_thread_cannot_keep_python_from_exiting():
    class Hands(Player):
        async def next_move(self, spot):
            thread = await asyncio.to_thread(threading.current_thread)
            assert thread.daemon and thread not in concurrent.futures.thread._threads_queues
            return Call()

    assert not run_match([Hands, "caller"], 2).faults


def test_a_thread_that_is_stopped_as_it_starts_another_is_the_one_that_ends():
    kept = []  # as an exception that came while one was being freed would be dropped

    def start_threads(has_begun):
        with suppress(Abandoned):
            has_begun.put(True)
            while True:
                kept.append(CallThread(daemon=True))
                kept[-1].start()

    for _ in range(20):
        thread = CallThread(target=start_threads, args=[has_begun := SimpleQueue()], daemon=True)
        thread.start()
        has_begun.get()
        raise_in(thread)
        thread.join(20)
        assert not thread.is_alive()


def test_a_loop_that_ends_before_a_call_begins_warns_of_nothing(recwarn):
    async def begin_and_stop():
        Work(print).begin()
        loop.stop()

    loop = asyncio.new_event_loop()
    loop.set_exception_handler(lambda *_: None)
    loop.run_until_complete(begin_and_stop())
    loop.close()
    gc.collect()
    assert not recwarn


def test_a_blocked_event_loop_is_given_up_for_a_new_one():
    class Blocks(Player):
        stateless = True

        async def next_move(self, spot):
            while spot.setup[:2] == (1, 3):
                time.sleep(0.01)
            return Call()

    result = run_match([Blocks, "caller"], 20, concurrency=4, timeout=0.3, load_timeout=1)
    assert [fault.hand for fault in result.faults] == [3]


class BadBatch(Player):
    stateless = True

    def __init__(self, slip):
        self.slip = slip

    def next_moves(self, spots):
        if any(each.setup[:2] == (1, 1) for each in spots):
            print(sorted(each.setup.number for each in spots))
            while self.slip == "hangs":
                time.sleep(0.01)
            if self.slip == "short":
                return []
            self.rng.random() if self.slip == "draws" else 1 / 0
        return [Call()] * len(spots)


@pytest.mark.parametrize("isolate", [False, True])
@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ("raises", "ZeroDivisionError"),
        ("short", "gave 0 moves for 4 spots"),
        ("draws", "return a Mix"),
        ("hangs", "no answer within 0.5 s"),
    ],
)
def test_a_bad_batch_costs_its_own_hands(slip, words, isolate, monkeypatch):
    for module in "guard.flight", "bots.processes.isolated_instance":
        monkeypatch.setattr(f"yokohama.{module}.BATCH_GRACE_SECONDS", 0.3)
    bots = [Entry(BadBatch, parameters={"slip": slip}), "caller"]
    timeout = 0.5 if slip == "hangs" else 5
    result = run_match(bots, 24, concurrency=4, isolate=isolate, timeout=timeout)
    assert [fault.hand for fault in result.faults] == [1, 2, 3, 4]
    assert all(words in fault.detail for fault in result.faults)


def test_a_batch_of_one_has_no_stream_either():
    bots = [Entry(BadBatch, parameters={"slip": "draws"}), "caller"]
    [fault] = run_match(bots, 4).faults
    assert "return a Mix" in fault.detail


def test_batches_are_full_and_run_on_the_constructors_thread():
    sizes = Counter()

    class Counts(Player):
        stateless = True

        def __init__(self):
            self.thread = threading.current_thread()

        def on_deal(self, notice):
            pass

        def next_moves(self, spots):
            assert threading.current_thread() is self.thread
            sizes[len(spots)] += 1
            return [Call()] * len(spots)

    assert not run_match([Counts, "caller"], 128, concurrency=32).faults
    assert sizes == {32: 16}


def test_an_interrupted_run_resumes_with_its_concurrency():
    def interrupt(done, total):
        if 2 * done >= total:
            raise KeyboardInterrupt

    options = {"seed": 1, "heat_size": 3}
    with pytest.raises(Interrupted):
        run_match([Async, "mixer"], 120, out="a", concurrency=4, progress=interrupt, **options)
    assert load_run("a").settings["concurrency"] == 4 and not load_run("a").result.finished
    whole = run_match([Async, "mixer"], 120, concurrency=30, **options)
    assert resume("a", [Async, "mixer"]).standings == whole.standings


class KeepsCards(Blocking):
    def on_deal(self, notice):
        self.note(notice.cards)

    def note(self, cards):
        self.cards = cards

    def next_move(self, spot):
        assert self.cards == spot.cards
        return Call()


class Seeds(Blocking):
    def __init__(self):
        self.rng.seed(1)


class Leaves(Blocking):
    def next_move(self, spot):
        return LeaveGame()


class CountsCalls(Blocking):
    def next_move(self, spot):
        self.calls += 1
        self.most = max(self.most, self.calls)
        self.last = spot


def test_a_stateless_bot_that_keeps_the_present_hand_is_asked_in_order(capsys):
    assert not run_match([KeepsCards, "caller"], 20, concurrency=8).faults
    assert "sets self.cards in note" in capsys.readouterr().err
    assert "seeds self.rng" in why_in_order(Seeds)
    assert "may leave in next_move" in why_in_order(Leaves)
    assert why_in_order(CountsCalls) == ""


@pytest.mark.parametrize(
    ("bots", "options", "words"),
    [
        (["caller", "mixer"], {}, "nothing can overlap, as house bots"),
        ([Remembering, "mixer"], {}, f"Remembering {NOT_DECLARED}"),
        ([Remembering, "mixer"], {"duplicate": False}, "nothing can overlap: declare it"),
        ([Blocking, "profiler"], {}, "Profiler remembers"),
    ],
)
def test_it_says_why_little_can_overlap(bots, options, words, capsys):
    run_match(bots, 4, concurrency=8, **options)
    assert words in capsys.readouterr().err


def test_a_run_that_waits_suggests_it(monkeypatch):
    said, hands = SimpleQueue(), count()

    class Waits(Player):
        def next_move(self, spot):
            if next(hands) == 2:
                said.put(said.get(timeout=30))
            return Fold()

    monkeypatch.setattr(advice, "say", lambda note, _: said.put(note))
    monkeypatch.setattr(advice, "WATCH_SECONDS", 0.1)
    monkeypatch.setattr(advice, "MOST_BUSY", 0.8)  # the windows are short, so looking counts
    run_match([Waits, "caller"], 8, duplicate=False, timeout=60)
    assert "--concurrency" in said.get_nowait() and said.empty()


def test_the_option():
    assert "concurrency" in refusal("match", "caller", "mixer", "--concurrency", 0)
    assert "house bots" in yokohama("benchmark", "rock", "--hands", 2, "--concurrency", 2).stderr


def test_an_async_bot_plays_in_the_helpers_and_in_tournaments():
    class Raises(Player):
        async def on_start(self):
            self.size = await asyncio.sleep(0, 1)

        async def next_move(self, spot):
            return await asyncio.sleep(0, spot.bet_pot(self.size))

    async def inside_a_loop():
        return decide(Raises, asked := spot("As Ks")) == asked.bet_pot(1)

    assert asyncio.run(inside_a_loop())
    assert play_hand([Raises, [Fold()]]).net[0] > 0
    assert not run_tournament([Raises, Batches, "caller"], seed=1, max_hands=10).faults

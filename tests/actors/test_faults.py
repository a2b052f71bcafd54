import logging
import re
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.bots import Wild

from yokohama import (
    Bet,
    Call,
    Entry,
    Fold,
    Interrupted,
    LeaveGame,
    Player,
    load_run,
    run_match,
    run_tournament,
    verify,
)
from yokohama.experiments.tallied import tally_stored
from yokohama.poker.variants.holdem import Holdem
from yokohama.records.store import Store
from yokohama.testing.replay import replay_hand

runtimes = pytest.mark.parametrize("runtime", ["simulated", "threaded"])


def play(bot, runtime="simulated", **settings):
    hands = []
    bots = [Entry(bot, "Bad"), "rock", "rock"]
    result = run_tournament(bots, seed=1, runtime=runtime, on_hand=hands.append, **settings)
    assert sum(each.purse for each in result.standings) == 3000
    assert all(fault.player == "Bad" for fault in result.faults)
    return result, hands


def doing(deed):
    class Bad(Player):
        def next_move(self, spot):
            return deed()

    return Bad


def throw(error):
    raise error


def spin():
    while True:
        pass


class Unspeakable(Exception):
    def __str__(self):
        raise ValueError


@runtimes
@pytest.mark.parametrize(
    ("deed", "kind", "words"),
    [
        (lambda: 1 / 0, "exception", "ZeroDivisionError"),
        (lambda: sys.exit(3), "exception", "SystemExit: 3"),
        (lambda: throw(KeyboardInterrupt), "exception", "KeyboardInterrupt"),
        (lambda: throw(Unspeakable), "exception", "Unspeakable"),
        (breakpoint, "exception", "--pdb"),
        (lambda: None, "illegal move", "None is not a move"),
        (lambda: "call", "illegal move", "'call' is not a move"),
        (lambda: Call, "illegal move", "return Call()"),
        (lambda: Bet(-5), "illegal move", "negative"),
        (lambda: Bet(20.5), "illegal move", "whole number"),
        (lambda: Bet(float("nan")), "illegal move", "whole number"),
        (lambda: Bet(True), "illegal move", "whole number"),
        (lambda: Bet(10**9000), "illegal move", "more than"),
    ],
)
def test_a_bad_move_folds_the_hand_and_is_named(runtime, deed, kind, words):
    result, hands = play(doing(deed), runtime, max_hands=6)
    fault = result.faults[0]
    assert (fault.kind, fault.method) == (kind, "next_move") and words in fault.detail
    assert "fold" in fault.legal and bool(fault.traceback) == (kind == "exception")
    files = re.findall(r'File "(.*)"', fault.traceback)
    assert files[:1] == [__file__] * (kind == "exception")
    hand = hands[fault.hand - 1]
    assert hand.history[fault.step].kind == "fold"
    assert result["Bad"].faults == sum(len(hand.faults) for hand in hands) > 1


@runtimes
@pytest.mark.parametrize("blocks", [False, True])
def test_a_call_that_never_ends_is_stopped_and_its_bot_is_benched(runtime, blocks):
    never = threading.Event()
    try:
        bot = doing(never.wait if blocks else spin)
        result, hands = play(bot, runtime, timeout=0.2, load_timeout=0.3, max_hands=6)
    finally:
        never.set()
    [fault] = result.faults
    assert fault.kind == "timeout" and ("wait" if blocks else "spin") in fault.traceback
    assert fault.traceback.splitlines()[1].startswith(f'  File "{__file__}"')
    assert "after 0.3 s more" in fault.detail and "from now on" in fault.detail
    later = [hand for hand in hands[fault.hand :] if hand.benched]
    assert later and all("Bad is benched, and is folded: after its" in str(x) for x in later)


@runtimes
def test_three_slow_replies_cost_three_hands_and_are_not_interrupted(runtime):
    class Slow(Player):
        ended = 0

        def next_move(self, spot):
            if self.ended < 3:
                print("before")
                time.sleep(0.3)
                print("after")
                self.ended += 1
            return Call()

    result, hands = play(Slow, runtime, timeout=0.2, max_hands=8)
    assert [(group.cause, group.count) for group in result.fault_groups] == [("held up", 3)]
    assert re.search(r"only 0\.0\d s of processor time.*machine was busy", result.faults[0].detail)
    assert "time.sleep(0.3)" in result.faults[0].traceback
    assert [each.text for hand in hands for each in hand.remarks] == ["before\nafter\n"] * 3
    assert sum(len(hand.forced_moves()) for hand in hands) == 3


def test_a_timeout_says_that_the_call_was_computing():
    def compute():
        until = time.thread_time() + 0.3
        while time.thread_time() < until:
            pass

    [fault] = play(doing(compute), timeout=0.2, max_hands=1)[0].faults
    assert fault.cause == "computing"
    assert re.search(r"had 0\.3\d s of processor time$", fault.detail)


@runtimes
def test_a_late_call_keeps_its_own_modules_and_its_thread(runtime):
    for name in "ab":
        Path(name).mkdir()
        Path(name, "model.py").write_text(f"NAME = {name!r}")
        Path(name, "bot.py").write_text(f"""
import sqlite3, time
from yokohama import Call, Player

class {name.upper()}(Player):
    def __init__(self):
        self.db, self.model = sqlite3.connect(":memory:"), None

    def next_move(self, spot):
        if not self.model:
            time.sleep(0.3)
            import model
            self.model = model
        assert self.db.execute("SELECT ?", [self.model.NAME]).fetchone() == ({name!r},)
        return Call()
""")
    result = run_tournament(["a/bot.py", "b/bot.py"], runtime=runtime, timeout=0.2, max_hands=4)
    assert [fault.kind for fault in result.faults] == ["timeout"] * 2


def test_ctrl_c_ends_the_wait_for_a_late_call():
    never, main = threading.Event(), threading.main_thread().ident

    def wait():
        time.sleep(0.2)
        signal.pthread_kill(main, signal.SIGINT)
        never.wait()

    try:
        with pytest.raises(Interrupted):
            play(doing(wait), timeout=0.1, load_timeout=86_400)
    finally:
        never.set()


def test_faults_are_grouped_by_cause_and_not_by_amount():
    class Novice(Player):
        def next_move(self, spot):
            if spot.number % 5 == 0:
                raise (KeyError if spot.number % 2 else ValueError)(spot.number)
            return [Bet(-spot.number), Bet(10**6 + spot.number), spot.number][spot.number % 3]

    result = run_match([Novice, "caller"], 60, seed=1, out="run")
    found = {group.cause: group.count for group in result.fault_groups}
    assert found == {
        "KeyError": 6,
        "ValueError": 6,
        "a bet of N is negative": 16,
        "a bet of N is more than the N chips in hand": 16,
        "not a move": 16,
    }
    run = load_run("run")
    assert {group.cause: group.count for group in run.result.fault_groups} == found
    assert "(a bet of N is negative), 16 times" in run.report("r.html").read_text("utf-8")


def folded_hands(path):
    with Store(Path(path)) as store:
        return tally_stored(store).tally.folded_hands


@pytest.mark.parametrize(
    ("method", "reason"), [("__init__", "its constructor failed"), ("next_move", "it has left")]
)
def test_a_hand_folded_for_a_benched_bot_says_so_wherever_it_is_told(method, reason):
    def once(self, *_):
        self.asked = getattr(self, "asked", 0) + 1
        return LeaveGame() if self.asked == 1 else Call()

    bot = type("Bad", (Wild,), {method: once if method == "next_move" else lambda _: 1 / 0})
    result = run_match([bot, "caller"], 10, seed=1, out="run")
    run = load_run("run")
    assert result["Bad"].faults == len(list(run.faults())) == 2  # one for each of its seats
    assert folded_hands("run") == {"Bad": 10}
    assert all(f"Bad is benched, and is folded: {reason}" in str(hand) for hand in run.hands())
    assert reason in replay_hand("run", 3, "rock", "Bad")
    assert f"(benched: {reason}" in run.report("r.html").read_text("utf-8")
    for table in "hands", "actions":
        rows = [row for row in run.table(table).to_pylist() if row["fault"]]
        assert [(row["player"], row["fault"]) for row in rows] == [("Bad", "benched")] * 10
    [phh] = run.export("run.phhs", "phh")
    assert phh.read_text().count("f # played for it: benched") == verify(phh).passed == 10


def test_a_fault_in_a_hook_is_not_a_folded_hand():
    class Hooked(Player):
        def on_deal(self, notice):
            raise KeyError

        def next_move(self, spot):
            return None if spot.number == 2 else Call()

    assert run_match([Hooked, "caller"], 10, out="run")["Hooked"].faults == 12
    assert folded_hands("run") == {"Hooked": 2}


def test_a_long_print_keeps_both_its_ends():
    def talk():
        print("first", "x" * 5000, end="")
        print("x" * 5000, "last")
        return Fold()

    text = play(doing(talk), max_hands=1)[1][0].remarks[0].text
    start, note, end, _ = text.split("\n")
    assert start.startswith("first x") and end.endswith("x last") and len(text) <= 2000
    assert note == f"[{10_012 - len(start) - len(end) - 1:,} characters are left out]"


def test_a_long_traceback_keeps_its_end():
    fault = play(doing(lambda: throw(ValueError("x" * 9000 + "end"))), max_hands=1)[0].faults[0]
    assert fault.traceback.endswith("xend\n") and "characters are left out" in fault.traceback


def test_the_result_and_each_hand_say_when_prints_are_no_longer_kept():
    def talk():
        print("x" * 1999)
        return Fold()

    result = run_match([doing(talk), "caller"], 520, seed=1, out="run")
    run = load_run("run")
    assert result.prints_dropped == run.result.prints_dropped == {"Bad": 501}
    assert "xxx" in str(run.hand(500)) and "[not kept" in str(run.hand(501))
    assert "[not kept" in str(run.hand(520))
    assert "From hand 501 to the end of its heat, Bad's prints are not kept" in str(result)


@runtimes
def test_a_late_answer_is_never_played_and_the_bot_recovers(runtime):
    heard = []

    class Late(Player):
        def next_move(self, spot):
            if not hasattr(self, "slept"):
                self.slept = True
                time.sleep(0.9)
                return Bet(spot.max_bet)
            return Fold()

        def on_stop_round(self, notice):
            heard.append(notice.number)

    result, hands = play(Late, runtime, timeout=0.6, max_hands=8)
    assert [fault.kind for fault in result.faults] == ["timeout"]
    moves = {a.kind for hand in hands for a in hand.history if hand.players[a.seat] == "Bad"}
    assert moves <= {"blind", "fold", "return"}
    assert heard == list(range(1, 9))


def test_the_watchdog_works_off_the_main_thread():
    with ThreadPoolExecutor() as pool:
        result, _ = pool.submit(play, doing(spin), timeout=0.1, load_timeout=0.2).result()
    assert result["Bad"].faults == 1


@runtimes
def test_a_broken_hook_is_recorded_and_play_goes_on(runtime):
    class Hooked(Player):
        def next_move(self, spot):
            return Call()

        def on_deal(self, notice):
            time.sleep(0.25)

        def on_end_game(self, notice):
            raise KeyError("oops")

    result, hands = play(
        Hooked, runtime, timeout=0.2, max_hands=4, game_length=4, levels=[{"ante": 1}]
    )
    # On threads, the game's end may be recorded before its last hand is.
    kinds = sorted((fault.method, fault.kind) for fault in result.faults)
    assert kinds == [("on_deal", "timeout")] * 4 + [("on_end_game", "exception")]
    assert not any(
        a.kind == "fold" and h.players[a.seat] == "Bad" for h in hands for a in h.history
    )


@runtimes
@pytest.mark.parametrize(("deed", "kind"), [(spin, "timeout"), (sys.exit, "exception")])
def test_a_bot_that_cannot_be_made_folds_every_hand(runtime, deed, kind):
    class Stillborn(Wild):
        def __init__(self):
            deed()

    result, _ = play(Stillborn, runtime, load_timeout=0.3)
    assert [(fault.method, fault.kind) for fault in result.faults] == [("__init__", kind)]


@runtimes
@pytest.mark.parametrize("method", ["next_move", "on_start_game", "on_stop_round", "on_deal"])
def test_a_bot_can_leave_with_its_purse(runtime, method):
    methods = {"next_move": lambda *_: Fold(), method: lambda *_: LeaveGame()}
    result, hands = play(type("Leaver", (Player,), methods), runtime)
    assert result["Bad"].place == 3 and not result.faults
    nets = [hand.net[hand.players.index("Bad")] for hand in hands if "Bad" in hand.players]
    assert result["Bad"].purse == 1000 + sum(nets) > 0
    assert len(nets) == (method != "on_start_game") < len(hands)


@runtimes
def test_a_bot_cannot_hurt_the_run_through_pykka(runtime):
    class Quitter(Wild):
        def on_start_game(self, notice):
            self.stop()

        def on_stop(self):
            sys.exit()

    result, _ = play(Quitter, runtime)
    assert {fault.kind for fault in result.faults} == {"exception"}


def test_prints_belong_to_their_own_run(capsys):
    def talk(word):
        class Talker(Wild):
            def next_move(self, spot):
                print(word)
                self.log.info("thought", pot=spot.pot)
                return Fold()

        return {r.text.split(" pot")[0] for hand in play(Talker)[1] for r in hand.remarks}

    stdout = sys.stdout
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(talk, "ab")) == [{"a\n[info] thought"}, {"b\n[info] thought"}]
    assert capsys.readouterr().out == "" and sys.stdout is stdout


def test_a_run_leaves_logging_alone_and_its_events_say_where(caplog):
    handlers = list(logging.root.handlers)
    play(doing(lambda: None), max_hands=1)
    assert logging.root.handlers == handlers
    assert {"event": "fault", "game": 1, "hand": 1, "player": "Bad"}.items() <= caplog.records[
        0
    ].msg.items()


@runtimes
def test_a_crash_of_ours_stops_the_run(runtime, monkeypatch):
    monkeypatch.setattr(Holdem, "ranking", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        play(Wild, runtime)


@runtimes
def test_an_exit_from_the_callers_own_callback_ends_the_run(runtime):
    with pytest.raises(SystemExit):
        run_tournament([Wild] * 2, runtime=runtime, on_hand=lambda hand: sys.exit())


def test_what_is_printed_after_the_last_hand_is_kept():
    class Polite(Wild):
        def on_stop(self):
            print("bye")

    assert [remark.text for remark in play(Polite)[0].last_words] == ["bye\n"]


def test_a_winner_who_leaves_at_once_is_still_alone_in_first():
    class Greedy(Player):
        def next_move(self, spot):
            return spot.bet_pot(1000)

        def on_stop_round(self, notice):
            return LeaveGame() if notice.net else None

    assert [each.place for each in run_tournament([Greedy] * 2, seed=1).standings] == [1, 2]

"""The runtimes, and the contract with the parts of pykka that they lean on."""

import threading

import pykka
import pytest

from yokohama import Call, Player, StartGame
from yokohama.runtime.actor import Actor
from yokohama.runtime.simulated import SimulatedRuntime
from yokohama.runtime.threaded import ThreadedRuntime

both = pytest.mark.parametrize("make", [SimulatedRuntime, ThreadedRuntime])


class Notes(Actor):
    def __init__(self, runtime):
        self.runtime, self.notes = runtime, []

    def on_receive(self, message):
        if message == "end":
            self.runtime.finish()
        self.notes.append(10 // message if message == 0 else message)
        return len(self.notes)

    def double(self, number):
        return 2 * number


@both
def test_messages_keep_their_order_and_timers_follow(make):
    runtime = make()
    actor = Notes(runtime)
    inbox = runtime.spawn(actor)
    runtime.after(0.05, inbox, "late")
    runtime.after(0.1, inbox, "end")
    for number in (1, 2, 3):
        inbox.tell(number)
    runtime.run()
    assert actor.notes == [1, 2, 3, "late", "end"]


def test_simulated_time_jumps():
    runtime = SimulatedRuntime()
    actor = Notes(runtime)
    runtime.after(1e9, runtime.spawn(actor), "end")
    runtime.run()
    assert actor.notes == ["end"]


@both
def test_a_pykka_ref_reaches_an_actor_that_is_not_in_the_registry(make):
    runtime = make()
    actor = Notes(runtime)
    runtime.spawn(actor)
    ref = actor.actor_ref
    assert isinstance(ref, pykka.ActorRef) and not pykka.ActorRegistry.get_all()
    count, doubled = ref.ask("one", block=False), ref.proxy().double(4)
    failed = ref.ask(0, block=False)
    ref.tell("end")
    runtime.run()
    assert (count.get(timeout=5), doubled.get(timeout=5)) == (1, 8)
    with pytest.raises(ZeroDivisionError):
        failed.get(timeout=5)


@both
def test_a_crash_ends_the_run_with_its_error(make):
    runtime = make()
    runtime.spawn(Notes(runtime)).tell(0)
    with pytest.raises(ZeroDivisionError):
        runtime.run()


def test_a_live_runtime_outlasts_a_crash():
    runtime = ThreadedRuntime(keep_going=True)
    actor = Notes(runtime)
    inbox = runtime.spawn(actor)
    inbox.tell(0)
    inbox.tell("end")
    runtime.run()
    assert actor.notes == ["end"]


def test_a_simulation_with_nothing_left_to_do_is_an_error_not_a_hang():
    with pytest.raises(RuntimeError, match="waiting"):
        SimulatedRuntime().run()


def test_a_bot_starts_as_a_plain_pykka_actor_without_calling_its_parent():
    class Forgetful(Player):
        def __init__(self, level):
            self.level = level

        def next_move(self, spot):
            return Call()

        def on_start_game(self, notice):
            return self.name, self.level, threading.current_thread().daemon

    ref = Forgetful.start(3)
    try:
        assert ref.ask(StartGame(1, (), 0), timeout=5) == ("Forgetful", 3, True)
        assert ref.proxy().next_move(None).get(timeout=5) == Call()
    finally:
        assert ref.stop(timeout=5)


@pytest.mark.parametrize("before", [[], ["queued"]])
def test_a_message_that_is_handed_over_keeps_its_place(before):
    runtime, heard = SimulatedRuntime(), []
    inbox = runtime.spawn(Actor(), heard.append)
    for message in before:
        inbox.tell(message)
    inbox.hand_over("last")
    runtime.drain()
    assert heard == [*before, "last"]

"""pykka's contract, which an actor can rely on in either runtime."""

import threading

import pykka
import pytest

from yokohama import Call, Player, RunError, StartGame
from yokohama.runtime.actor import Actor
from yokohama.runtime.simulated import SimulatedRuntime
from yokohama.runtime.threaded import ThreadedRuntime


@pytest.fixture(params=[SimulatedRuntime, ThreadedRuntime])
def make(request):
    return request.param


class Notes(Actor):
    """Notes each message and hook. A message that is a function is called with the actor."""

    def __init__(self):
        self.notes = []

    def on_start(self):
        self.notes.append("started")

    def on_receive(self, message):
        if callable(message):
            return message(self)
        self.notes.append(message)
        return len(self.notes)

    def on_stop(self):
        self.notes.append("stopped")

    def on_failure(self, kind, error, traceback):
        self.notes.append(kind)

    def double(self, number):
        return 2 * number


def finish(actor):
    actor.runtime.finish()


def crash(actor):
    return 1 / 0


def started(runtime, *messages):
    actor = Notes()
    tell = runtime.start(actor)
    for message in messages:
        tell(message)
    return actor


def test_messages_keep_their_order_and_timers_follow(make):
    runtime = make()
    actor = started(runtime, 1, 2, 3)
    runtime.after(0.1, actor.tell, finish)
    runtime.after(0.05, actor.tell, "late")
    assert actor.notes == []
    runtime.run()
    assert actor.notes == ["started", 1, 2, 3, "late"]


@pytest.mark.parametrize("before", [[], ["queued"]])
def test_a_message_that_is_handed_over_keeps_its_place(make, before):
    def send(actor):
        for message in before:
            actor.tell(message)
        actor.hand_over("first")
        actor.hand_over("second")
        actor.tell(finish)

    runtime = make()
    actor = started(runtime, send)
    runtime.run()
    assert actor.notes == ["started", *before, "first", "second"]


def test_a_ref_tells_asks_and_makes_proxies(make):
    runtime = make()
    actor = started(runtime)
    ref = actor.actor_ref
    count, doubled = ref.ask("one", block=False), ref.proxy().double(4)
    failed, alive = ref.ask(crash, block=False), ref.ask(lambda _: ref.is_alive(), block=False)
    ref.tell(finish)
    runtime.run()
    assert type(ref) is pykka.ActorRef
    assert pykka.get_all([count, doubled, alive], timeout=5) == [2, 8, True]
    with pytest.raises(ZeroDivisionError):
        failed.get(timeout=5)


@pytest.mark.parametrize(
    ("ending", "notes"),
    [
        (Notes.retire, ["stopped"]),
        (Notes.stop, ["queued", "stopped"]),
        (crash, [ZeroDivisionError]),
    ],
)
def test_an_actor_that_has_ended_is_dead_and_hears_no_more(make, ending, notes):
    runtime = make(keep_going=True)
    actor = started(runtime)
    ref, asked = actor.actor_ref, []

    def end(_):
        actor.tell("queued")
        try:
            ending(actor)
        finally:
            actor.tell("dropped")
            asked.append(ref.ask("unanswered", block=False))

    def wait(other):
        if asked and asked[0]._result:
            runtime.finish()
        runtime.after(0.01, other.tell, wait)

    actor.tell(end)
    started(runtime, wait)
    runtime.run()
    assert actor.notes == ["started", *notes] and not ref.is_alive()
    for late in lambda: asked[0].get(timeout=5), lambda: ref.ask(1), lambda: ref.tell(1):
        with pytest.raises(pykka.ActorDeadError):
            late()


def test_every_actor_is_dead_after_the_run(make):
    runtime = make()
    idle, last = started(runtime), started(runtime, finish)
    refs = idle.actor_ref, last.actor_ref
    assert all(ref.is_alive() for ref in refs)
    runtime.run()
    assert not any(ref.is_alive() for ref in refs)


@pytest.mark.parametrize("in_on_start", [False, True])
def test_a_crash_ends_the_run_with_its_error(make, in_on_start):
    runtime, actor = make(), Notes()
    if in_on_start:
        actor.on_start = lambda: crash(actor)
    runtime.start(actor)(crash)
    with pytest.raises(ZeroDivisionError):
        runtime.run()
    assert actor.notes == ["started", ZeroDivisionError][in_on_start:]


def test_an_exit_ends_the_run_and_stops_no_actor_outside_it(make):
    outsider, runtime = pykka.ThreadingActor.start(), make()
    started(runtime, lambda _: exit())
    with pytest.raises(SystemExit):
        runtime.run()
    assert outsider.stop()


def test_stopping_one_of_the_engines_actors_is_an_error_not_a_hang(make):
    runtime, actor = make(), Actor()
    runtime.start(actor)
    actor.actor_ref.stop(block=False)
    with pytest.raises(RunError, match="stop_all"):
        runtime.run()


def test_threaded_actors_are_pykkas_own():
    def look(actor):
        registered = actor.actor_ref in pykka.ActorRegistry.get_all()
        actor.notes += [registered, threading.current_thread().name.split("-")[0]]

    runtime = ThreadedRuntime()
    actor = started(runtime, look, finish)
    runtime.run()
    assert isinstance(actor, pykka.ThreadingActor) and actor.notes == ["started", True, "Notes"]


def test_simulated_time_jumps():
    runtime = SimulatedRuntime()
    actor = started(runtime)
    runtime.after(1e9, actor.tell, "later")
    runtime.after(2e9, actor.tell, finish)
    runtime.run()
    assert actor.notes == ["started", "later"]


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


def test_more_messages_than_the_ring_holds_arrive_in_order():
    runtime, heard = SimulatedRuntime(), []
    inbox = runtime.start_watched("listener", heard.append)
    for first in 0, 1000:  # the second round starts part of the way round the ring
        for number in range(first, first + 3):
            inbox.hand_over(number)
        runtime.drain()
        for number in range(first + 3, first + 1000):
            (inbox.tell if number == 1050 else inbox.hand_over)(number)
        runtime.drain()
    assert heard == list(range(2000))

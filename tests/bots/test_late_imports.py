"""An import that is given up on, at the moments when that is hardest."""

import threading
import traceback

import pytest

from yokohama.bots.loading import import_bot
from yokohama.errors import LoadError
from yokohama.guard.scope import Scope
from yokohama.runtime import kept_thread
from yokohama.runtime.watchdog import abandoned_threads


def check_it_ends_quietly(monkeypatch, run, seconds, then=lambda: None):
    uncaught, earlier = [], set(abandoned_threads)
    monkeypatch.setattr(threading, "excepthook", uncaught.append)
    with pytest.raises(LoadError, match="it took over"):
        import_bot(run, "bot.py", Scope(), seconds)
    [thread] = set(abandoned_threads) - earlier
    then()
    thread.join(10)
    assert not thread.is_alive() and not uncaught and not kept_thread.is_idle(thread)
    assert import_bot(lambda: "next", "bot.py", Scope(), 10) == "next"


def test_an_import_that_ends_just_as_it_is_given_up_on(monkeypatch):
    may_end, has_ended, extract_stack = (
        threading.Event(),
        threading.Event(),
        traceback.extract_stack,
    )

    def run():
        may_end.wait()
        has_ended.set()

    def extract_slowly(frame):
        may_end.set()
        has_ended.wait(1)
        return extract_stack(frame)

    monkeypatch.setattr(traceback, "extract_stack", extract_slowly)
    check_it_ends_quietly(monkeypatch, run, 0.05)


def test_an_import_that_is_given_up_on_before_its_thread_gets_a_turn(monkeypatch):
    may_begin, ran, run_next = threading.Event(), [], kept_thread._Thread._run_next_job
    monkeypatch.setattr(kept_thread, "_idle", [])
    monkeypatch.setattr(
        kept_thread._Thread, "_run_next_job", lambda self: may_begin.wait() and run_next(self)
    )
    check_it_ends_quietly(monkeypatch, lambda: ran.append(True), 0.01, may_begin.set)
    assert not ran

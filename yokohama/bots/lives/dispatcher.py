"""Makes many calls to one stateless life at once, in the process where its code runs.

Each call has a thread, which runs the method or waits for it on the bot's event loop. It also has a
context, through which `self.rng`, `self.purse`, `self.log` and prints find the right hand.

A batch runs on the thread that ran the constructor, because libraries such as PyTorch keep their
settings by thread. It waits until no other call is under way, so that it is as full as can be.
"""

import math
import random
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import Context, copy_context
from functools import partial
from itertools import chain, repeat
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

from yokohama.guard import explain
from yokohama.guard.instance import Answered, LocalInstance, Outcome, refuse_to_draw
from yokohama.guard.protocol import Letter
from yokohama.messages import NextMove
from yokohama.player import METHODS
from yokohama.poker.streams import Cursor, SharedRandom
from yokohama.runtime import capture, running
from yokohama.runtime.threads import CallThread
from yokohama.runtime.watchdog import Abandoned, raise_in, stack_of


class RandomByCall(SharedRandom):
    """An interleaved life's `rng`. It is one object, since the bot may have passed it around."""

    def __init__(self, own: random.Random) -> None:
        self._between_hands = Cursor(own)

    @property
    def cursor(self) -> Cursor:  # type: ignore[override]
        call = running.current()
        if call and call.batch:
            refuse_to_draw()
        if call is None or call.number is None:
            return self._between_hands
        if call.cursor is None:
            call.cursor = Cursor(random.Random(call.rng_address))
            call.cursor.move_to(call.rng_address)
        cursor: Cursor = call.cursor
        return cursor

    def random(self) -> float:
        return self.cursor.random()

    def getrandbits(self, k: int, /) -> int:
        return self.cursor.getrandbits(k)


class _Job:
    def __init__(self, letter: Letter, find: Callable[[], running.BotCall]) -> None:
        self.letter, self.printed = letter, explain.Printed()
        self.outcome: Outcome = None
        self.due = math.inf  # once it has started, unless the event loop keeps its time
        self.thread: threading.Thread | None = None  # while it is under way
        self.lock = threading.Lock()  # held to end it, by its own thread or by the dispatcher
        self.context: Context = copy_context()
        self.context.run(running.finder.set, find)
        self.context.run(capture.sink.set, partial(_keep, self.printed))


def _keep(printed: explain.Printed, text: str) -> bool:
    printed.add(text)
    return True


class Dispatcher:
    def __init__(self, life: LocalInstance) -> None:
        self._life, self._game = life, 0
        self._spots: list[Letter] = []  # for the next batch
        self._under_way: set[_Job] = set()
        self._ended: SimpleQueue[_Job] = SimpleQueue()
        self._to_start: SimpleQueue[_Job | None] = SimpleQueue()
        self._threads = 0  # that are in a job, or waiting for one
        running.finders.add(self._some_call)

    def exchange(self, game: int, letters: Sequence[Letter], seconds: float) -> list[Answered]:
        """As `Instance.exchange`."""
        self._game = game
        vars(self._life.player).pop("purse", None)  # so that Player looks it up by call
        takes_batches = self._life.takes_batches
        for letter in letters:
            if takes_batches and type(letter.message) is NextMove:
                self._spots.append(letter)
            else:
                self._start(letter)
        if self._spots and not self._under_way:
            return self._answer_batch()
        ended = []
        with suppress(Empty):
            ended.append(self._ended.get(timeout=seconds))
            while True:
                ended.append(self._ended.get_nowait())
        now = monotonic()
        ended += [job for job in self._under_way if job.due < now and self._stop(job)]
        self._under_way.difference_update(ended)
        return [(job.letter.number, job.outcome, job.printed.take()) for job in ended]

    def close(self) -> None:
        running.finders.discard(self._some_call)
        with suppress(Empty):
            while True:
                self._to_start.get_nowait()
        for job in self._under_way.copy():
            self._stop(job)
        self._to_start.put(None)

    def _some_call(self) -> running.BotCall:
        """For a thread of the bot's own, which could be working for any of its hands."""
        return running.BotCall(self._life, "", self._game)

    def _call_of(self, letter: Letter) -> running.BotCall:
        method, when = METHODS[type(letter.message)], (self._game, letter.number, letter.step)
        return running.BotCall(self._life, method, *when, letter.purse, letter.rng_address)

    def _answer_batch(self) -> list[Answered]:
        letters, self._spots = self._spots, []

        def find() -> running.BotCall:
            calls = list(map(self._call_of, letters))
            return running.BotCall(
                self._life, "next_moves", self._game, purse=letters[0].purse, batch=calls
            )

        life, job, spots = (
            self._life,
            _Job(letters[0], find),
            [letter.message for letter in letters],
        )
        outcomes = job.context.run(self._timed, partial(life.answer_batch, spots, life.timeout))
        if isinstance(outcomes, explain.BotError):
            outcomes = [outcomes] * len(letters)
        printed = chain([job.printed.take()], repeat(""))  # all is kept with its first hand
        return list(zip([each.number for each in letters], outcomes, printed))

    def _start(self, letter: Letter) -> None:
        call = self._call_of(letter)
        job = _Job(letter, lambda: call)
        self._under_way.add(job)
        if self._threads < len(self._under_way):
            try:
                CallThread(target=self._work, name="yokohama-call", daemon=True).start()
                self._threads += 1
            except RuntimeError as error:  # the system allows no more, so the call waits its turn
                if not self._threads:
                    job.outcome = explain.from_exception(error)
                    self._ended.put(job)
                    return
        self._to_start.put(job)

    def _work(self) -> None:
        with suppress(Abandoned):
            while job := self._to_start.get():
                message, job.thread = job.letter.message, threading.current_thread()
                is_timed = type(message) not in self._life.on_loop
                job.due = monotonic() + self._life.timeout if is_timed else math.inf
                answer = partial(self._life.answer, message)
                outcome = job.context.run(self._timed, answer, is_timed)
                with job.lock:
                    if not job.thread:
                        return
                    job.thread, job.outcome = None, outcome
                self._ended.put(job)
            # Passed on, and not counted out, as an interrupted exchange may start a thread late.
            self._to_start.put(None)

    def _timed(self, function: Callable[[], Any], is_timed: bool = True) -> Any:
        """What the function returns or, if it fails or is late, a BotError."""
        started = monotonic()
        try:
            outcome = function()
        except Abandoned:
            raise
        except BaseException as error:
            outcome = explain.from_exception(error)
        is_late = monotonic() - started > self._life.timeout
        if is_timed and is_late and type(outcome) is not explain.Cancelled:
            return explain.timed_out(self._life.timeout)
        return outcome

    def _stop(self, job: _Job) -> bool:
        """Give up on a call and its thread, unless it has just ended."""
        with job.lock:
            thread, job.thread = job.thread, None
            if thread:
                where = explain.stopped_at(stack_of(thread))
                job.outcome = explain.timed_out(self._life.timeout, where)
                self._threads -= 1
                raise_in(thread)
        return thread is not None

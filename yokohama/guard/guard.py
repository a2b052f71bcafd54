"""What stands between a bot and the tables."""

import math
import random
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from yokohama import native
from yokohama.guard import explain
from yokohama.guard.backlog import MAX_MISSED, Backlog
from yokohama.guard.explain import BotError, Cancelled, Printed
from yokohama.guard.faults import BENCHED, BotRecorder, Fault, Remark
from yokohama.guard.flight import Flight
from yokohama.guard.instance import Equipment, Instance, Mailbox, Outcome
from yokohama.guard.policy import LOADING, Policy, State
from yokohama.guard.protocol import Heard, Letter, PlayerRef
from yokohama.guard.scope import Scope
from yokohama.messages.answers import Substitute
from yokohama.messages.mix import Mix
from yokohama.messages.moves import LeaveGame, Move
from yokohama.messages.notices import StartGame
from yokohama.player import METHODS
from yokohama.poker.streams import SharedRandom
from yokohama.runtime import capture, running
from yokohama.runtime.actor import Envelope, is_stop, refuse
from yokohama.runtime.base import Runtime
from yokohama.runtime.inbox import Tell
from yokohama.runtime.watchdog import Abandoned, LeftBehind
from yokohama.text import encodable

# Reading a thread's processor time is a system call, so a reading this fresh serves the next call.
_READING_SECONDS = 0.005


class Task(NamedTuple):
    """A bot's code that no table asked for: its constructor, or one of pykka's hooks."""

    method: str
    run: Callable[[int], None]  # takes the purse


class Guard:
    """Takes the letters in a Player's inbox, and makes each call under the watchdog.

    It turns an exception or a timeout into a Fault, keeps what the bot prints, and answers every
    letter that has a `reply` exactly once. Its state is here rather than on the bot, where a
    subclass could overwrite it. What follows from a fault is decided in policy.py.
    """

    def __init__(
        self,
        runtime: Runtime,
        name: str,
        instance: Instance,
        purse: int,
        rng: random.Random,
        timeout: float,
        recorder: BotRecorder,
        can_wait: bool = True,
    ) -> None:
        """Unless it `can_wait`, it answers at the timeout, and a late call runs on meanwhile."""
        self.can_wait = can_wait
        self._timeout = self.time_limit = math.inf if instance.is_remote else timeout
        self._move_seconds = timeout
        self._scope: Scope | None = None  # that it has entered
        self.started = 0.0  # the last call
        self.inbox = runtime.start_watched(f"Guard-{name}", self.receive)
        self._runtime = runtime
        self._name = name
        self._instance, self._is_remote = instance, instance.is_remote
        self._cursor = rng.cursor if isinstance(rng, SharedRandom) else None
        self._recorder = recorder
        self._calls = self.inbox.loop.calls
        self._policy = Policy(instance.can_be_benched, instance.overlaps)
        self.is_leaving = False  # whatever its state: it hears notices, but is asked nothing
        self._game = 0
        self._letter = Letter(None, purse, None, 0, None)  # the last to be handled
        self._printed: Printed | None = None  # in the call under way
        self._thread_time = 0.0  # as the last call began
        self._read_at = -math.inf  # when that was read
        self._late_at: tuple[object, str] = None, ""  # a call's letter, and where time ran out
        self._backlog: Backlog | None = None  # while it is BEHIND
        self._missed: deque[Letter] = deque()  # from a backlog, and yet to be delivered
        self._held: list[Letter] | None = [] if instance.gathers_notices and can_wait else None
        self._late_call_ended = math.inf  # set by the thread that was left behind
        self._flight: Flight | None = None
        if instance.is_interleaved:
            self._flight = Flight(runtime, self.inbox, instance, timeout, self._skip, self._landed)

        mailbox = Mailbox(self._put, self.inbox.stopped)
        equipment = Equipment(name, rng, self._logged, mailbox, self._allow, timeout)
        construct = Task("__init__", partial(instance.construct, equipment=equipment))
        for task in construct, Task("on_start", instance.start):
            self.inbox.tell(Letter(task, purse, None, 0, None))

    def ref(self, purse: int) -> PlayerRef:
        tell, wants = self.inbox.hand_over, self._instance.wants
        return PlayerRef(self._name, purse, tell, wants, self.dismiss)

    def dismiss(self) -> None:
        """Leave the game at the first chance. Any thread may call this."""
        self.is_leaving = True

    def stop(self, purse: int, reply: Tell) -> None:
        """Stop the bot as pykka does, after everything already sent."""
        self.inbox.tell(Letter(Task("on_stop", self._stop), purse, None, 0, reply))

    def release(self) -> None:
        """After its last call, let go of the bot."""
        self._leave_scope()
        self._instance.release()

    def receive(self, delivered: Any) -> None:
        """Take a Letter, an Envelope from the bot's pykka ref, or its Flight."""
        if self._flight is not None and self._flight.takes(delivered, self._game):
            return
        letter = delivered if isinstance(delivered, Letter) else self._letter_for(delivered)
        if self._held is None:
            self._take(letter)
        elif letter.reply is None and type(letter.message) is not Task:
            self._held.append(letter)
        elif self._held or self._is_remote:
            self._take_with_held(letter)
        else:
            self._take(letter)

    def _take_with_held(self, last: Letter) -> None:
        """Notices that nobody waits for reach the bot just before the next letter that is."""
        assert self._held is not None
        letters, self._held = [*self._held, last], []
        for letter in letters if self._is_remote else ():
            if type(letter.message) is not Task and not self._is_barred(letter):
                when = self._game, letter.number, letter.step
                self._instance.send_ahead(letter.purse, letter.message, letter.rng_address, when)
        for letter in letters:
            self._take(letter)

    def _take(self, letter: Letter) -> None:
        if self._is_barred(letter):
            self._answer_for_bot(letter)
        elif self._backlog is None:
            self._call(letter)
        else:
            self._receive_while_behind(self._backlog, letter)

    def grace_seconds(self) -> float:
        return 0.0 if _method(self._letter) in LOADING else self._instance.load_timeout

    def running_late(self, call: object, stack: traceback.StackSummary) -> None:
        self._late_at = call, explain.late_at(stack)

    def overran(self, left: LeftBehind) -> None:
        self._leave_scope()
        grace = self.grace_seconds()
        if self.can_wait or not grace:
            late = self._timed_out(explain.stopped_at(left.stack), left.thread_time)
            self._conclude(None, explain.never_ended(late, grace))
        else:
            if self._policy.state is not State.STOPPED:
                self._policy.enter(State.BEHIND)
                self._backlog = Backlog(_method(self._letter), left)
            self._conclude(None, self._timed_out(explain.late_at(left.stack), left.thread_time))
        self._deliver_missed()

    def under_way(self) -> running.BotCall:
        letter = self._letter
        when = self._game, letter.number, letter.step
        return running.BotCall(
            self._instance, _method(letter), *when, letter.purse, letter.rng_address
        )

    def printed(self, text: str) -> None:
        if text and self._instance.keeps_prints:
            printed = self._printed = self._printed or Printed()
            printed.add(text)

    def _call(self, letter: Letter) -> None:
        self._letter, message = letter, letter.message
        move = failure = None
        if type(message) is StartGame:
            self._game = message.game
            if self._instance.calls:
                self._instance.calls.game = message.game
        self.time_limit, is_task = self._timeout, type(message) is Task
        if is_task and message.method in LOADING and self._timeout < math.inf:
            self.time_limit = self._instance.load_timeout
        if self._cursor is not None:
            self._cursor.move_to(letter.rng_address)
        self._enter_scope()  # which may wait for another bot, so it is off the clock
        self.started = native.monotonic()
        if self.started - self._read_at > _READING_SECONDS:
            self._thread_time, self._read_at = time.thread_time(), self.started
        letter.guard = self
        self._calls.add(letter)
        try:
            if is_task:
                message.run(letter.purse)
            else:
                move = self._instance.call(letter.purse, message)
        except BaseException as error:
            failure = self._explain(error)
        try:
            self._calls.remove(letter)
        except KeyError:  # the watchdog has answered, and carried on without this thread
            self._late_call_ended = native.monotonic()
            raise Abandoned from None
        letter.guard = None
        self._leave_scope()
        if native.monotonic() - self.started > self.time_limit and type(failure) is not Cancelled:
            late, where = self._late_at  # the watchdog cannot see a call that holds the GIL
            move = None
            failure = self._timed_out(where if late is letter else "", time.thread_time())
        self._conclude(move, failure)

    def _skip(self, letter: Letter) -> bool:
        """Answer a letter in flight, if the bot has no hook for it or is not to be called."""
        is_wanted = letter.is_question() or type(letter.message) in self._instance.wants
        if is_wanted and not self._is_barred(letter):
            return False
        self._answer_for_bot(letter)
        return True

    def _landed(self, letter: Letter, outcome: Outcome, printed: str) -> None:
        self._letter = letter
        if printed:
            self.printed(printed)
        if isinstance(outcome, BotError):
            self._conclude(None, outcome)
        else:
            self._conclude(outcome, None)

    def _conclude(self, move: Move | Mix | None, failure: BotError | None) -> None:
        """Record what the last call left behind, and answer its letter."""
        letter = self._letter
        if self._printed is not None:
            self._record_printed()
        fault = None if failure is None else self._fault(failure)
        if fault is None and not self._policy.is_clear:
            self._policy.succeeded(_method(letter))
        if letter.is_question() and letter.reply is not None:
            if type(move) is Substitute:
                move = self._count_substitute(move)
            if self.is_leaving:  # since the call began
                move = LeaveGame()
            letter.reply(move if fault is None else fault)  # the Round records it, with the spot
            return
        if fault is not None:
            self._recorder.fault(fault)
        if move is not None:
            self.dismiss()
        if letter.reply is not None:
            letter.reply(Heard(self._name, self.is_leaving))

    def _count_substitute(self, move: Substitute) -> Move:
        letter = self._letter
        told = move.kind, _method(letter), encodable(move.reason)
        when = self._game, letter.number, letter.step
        shown, cause = encodable(move.shown), encodable(move.cause)
        self._recorder.fault(Fault(self._name, *told, *when, shown, cause=cause))
        return move.instead

    def _enter_scope(self) -> None:
        scope = self._instance.scope
        if scope is not None:
            scope.enter()
            self._scope = scope

    def _leave_scope(self) -> None:
        scope, self._scope = self._scope, None
        if scope is not None:
            scope.leave()

    def _is_barred(self, letter: Letter) -> bool:
        if self.is_leaving and letter.is_question():
            return True
        return not self._policy.is_clear and self._policy.bars(_method(letter))

    def _answer_for_bot(self, letter: Letter) -> None:
        if letter.reply is not None and letter.is_question():
            told = BENCHED, _method(letter), self._policy.reason
            when = self._game, letter.number, letter.step
            letter.reply(LeaveGame() if self.is_leaving else Fault(self._name, *told, *when))
        elif letter.reply is not None:
            letter.reply(Heard(self._name, self.is_leaving))

    def _receive_while_behind(self, backlog: Backlog, letter: Letter) -> None:
        """A question gives the late call until its own timeout to end. A notice is kept."""
        method, stop_at = _method(letter), backlog.left.stop_at
        if letter.is_question() or method == "on_stop":
            backlog.left.thread.join(max(0.0, min(self._timeout, stop_at - native.monotonic())))
        if min(self._late_call_ended, native.monotonic()) > stop_at:
            late = explain.timed_out(self._timeout, explain.late_at(backlog.left.stack))
            self._catch_up(backlog, letter, explain.never_ended(late, self._instance.load_timeout))
        elif self._late_call_ended <= stop_at:
            self._catch_up(backlog, letter, None)
        elif letter.is_question():
            self._letter, reason = letter, "it was still in an earlier call"
            detail = f"{explain.timed_out(self._timeout).detail}: {reason}"
            self._conclude(None, BotError("timeout", detail, cause=reason))
        else:
            if method != "on_receive":  # whoever sent that can wait
                self._answer_for_bot(letter)
                letter = letter.with_reply(None)
            if dropped := backlog.add(letter):
                self._answer_for_bot(dropped)

    def _catch_up(self, backlog: Backlog, latest: Letter, failure: BotError | None) -> None:
        """The late call has ended or, with a `failure`, has been stopped."""
        self._backlog, self._late_call_ended = None, math.inf
        self._policy.enter(State.PLAYING)
        if self._printed is not None:
            self._record_printed()
        if failure:
            self._record_between_hands(backlog.method, failure)
        elif backlog.dropped:
            detail = (
                f"{backlog.dropped:,} notices were dropped while it was late, "
                f"as only the last {MAX_MISSED:,} are kept"
            )
            failure = BotError("timeout", detail, cause="notices were dropped")
            self._record_between_hands(backlog.method, failure)
        self._missed.extendleft(reversed([*backlog.letters, latest]))
        self._deliver_missed()

    def _deliver_missed(self) -> None:
        """One of these may be late in its turn, and then the next thread carries on with them."""
        while self._missed:
            self.receive(self._missed.popleft())

    def _timed_out(self, where: str, thread_time: float | None) -> BotError:
        used = None if thread_time is None else max(0.0, thread_time - self._thread_time)
        return explain.timed_out(self.time_limit, where, used)

    def _fault(self, failure: BotError) -> Fault:
        letter = self._letter
        return self._fault_in(_method(letter), failure, letter.number, letter.step)

    def _record_between_hands(self, method: str, failure: BotError) -> None:
        self._recorder.fault(self._fault_in(method, failure, None, 0))

    def _fault_in(self, method: str, failure: BotError, number: int | None, step: int) -> Fault:
        if self._instance.calls and failure.kind in ("timeout", "crash"):
            limit = self._instance.load_timeout if method in LOADING else self._move_seconds
            limit = limit if failure.kind == "timeout" else 0
            self._instance.calls("failed", method, number, step, limit)
        failure = self._policy.failed(method, failure)
        told = failure.kind, method, failure.detail, self._game, number, step
        return Fault(self._name, *told, traceback=failure.traceback, cause=failure.cause)

    def _explain(self, error: BaseException) -> BotError:
        if self._is_remote and isinstance(error, BotError):
            return error
        if (
            type(error) is KeyboardInterrupt
            and threading.current_thread() is threading.main_thread()
        ):
            self._leave_scope()
            raise error  # a real Ctrl-C, which reaches only the main thread
        if type(error).__name__ == "BdbQuit" and self.time_limit == math.inf:
            self._runtime.fail(KeyboardInterrupt())  # `quit` in the debugger means the run
        return explain.from_exception(error)

    def _record_printed(self) -> None:
        letter, printed, self._printed = self._letter, self._printed, None
        assert printed
        text = encodable(printed.take())
        when = self._game, letter.number, letter.step
        self._recorder.remark(Remark(self._name, _method(letter), text, *when))

    def _allow(self, seconds: float) -> None:
        self.started = native.monotonic() + seconds

    def _logged(self, level: str, event: dict[str, Any]) -> None:
        line, call = explain.log_line(level, event), running.current()
        if call and call.life is self._instance and (call.number or call.batch) and self._flight:
            capture.taken(line)  # by the call's own sink
            event.update(game=self._game, hand=call.number)
        else:
            self.printed(line)
            event.update(game=self._game, hand=self._letter.number)

    def _put(self, envelope: Envelope[Any]) -> None:
        if is_stop(envelope):
            self.dismiss()  # now, so that the table hears it with the answer to this very call
        self.inbox.put(envelope)

    def _letter_for(self, envelope: Envelope[Any]) -> Letter:
        task = Task("on_receive", partial(self._instance.open, envelope=envelope))
        if is_stop(envelope):
            task = Task("on_stop", self._stop)
        return Letter(task, self._letter.purse, None, 0, lambda _: refuse(envelope))

    def _stop(self, purse: int) -> None:
        self._policy.enter(State.STOPPED, "it has been stopped")
        self.inbox.stopped().set()
        self._instance.stop(purse)


def _method(letter: Letter) -> str:
    message = letter.message
    return message.method if isinstance(message, Task) else METHODS[type(message)]

"""Stands at the table for a life in a process of its own."""

import json
import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import msgspec

from yokohama.bots.launcher import Launcher, Terms
from yokohama.bots.processes.channel import MAX_REPLY, Channel
from yokohama.bots.processes.protocol import LifeOrder, Raised
from yokohama.guard.explain import BotError, timed_out
from yokohama.guard.instance import Answered, Equipment, Outcome, RemoteInstance
from yokohama.guard.memory import Memory
from yokohama.guard.policy import BATCH_GRACE_SECONDS
from yokohama.guard.protocol import Letter
from yokohama.guard.wire import Wire, read_move, read_wants, write_many
from yokohama.messages import LeaveGame, Move
from yokohama.messages.answers import copy_move
from yokohama.messages.mix import Mix
from yokohama.player import QUESTIONS
from yokohama.poker.streams import NO_ADDRESS, SharedRandom
from yokohama.runtime import running
from yokohama.runtime.actor import stop_request

START_SECONDS = 60  # for the warm parent to import Yokohama
_BYTES_A_MOVE = 8000  # in the reply to a batch, which is room for a Mix of 200 moves
_BYTES_AN_ANSWER = 70_000  # in an exchange, which is room for a traceback and prints


class Started(Protocol):
    """A process in which a life can be constructed."""

    channel: Channel

    def end(self, *, keep_in: str | None) -> None: ...


class IsolatedInstance(RemoteInstance):
    """Each call blocks until the process answers, so isolation changes no message's order."""

    gathers_notices = True

    def __init__(self, launcher: Launcher[Any], terms: Terms, start: Callable[[], Started]) -> None:
        RemoteInstance.__init__(self, read_wants(launcher.profile.wants))
        self._launcher, self._terms, self._start = launcher, terms, start
        self._timeout, self.is_interleaved = terms.timeout, launcher.interleaves(terms)
        self.overlaps = terms.overlaps
        self._process: Started | None = start()  # now, so that processes start in parallel
        self._channel: Channel | None = None  # once the bot has been constructed
        self._name = ""
        self._ahead: deque[tuple[object, int]] = deque()  # messages, with their requests
        self._asked: dict[int | None, bool] = {}  # by hand in flight: whether it is a question

    def construct(self, purse: int, equipment: Equipment) -> None:
        """Make the bot. This is called again, with a new process, if the last has died."""
        self._equipment, self._name, self._wire = equipment, equipment.name, Wire()
        self._ahead.clear()
        if self._process is None:
            raise BotError("crash", "the run is over", is_final=True)
        if not self._process.channel.is_open:
            self.release()
            self._process = self._start()
        self._cursor = equipment.rng.cursor if isinstance(equipment.rng, SharedRandom) else None
        rng = self._cursor.own if self._cursor else equipment.rng
        channel, state, self._channel = self._process.channel, rng.getstate()[1], None
        rng.seed(rng.getrandbits(256))  # so that a restarted bot does not repeat itself
        channel.calls = self.calls
        greeting = channel.request("greet", 0, None)
        order = LifeOrder(
            name=self._name,
            parameters=json.dumps(self._terms.parameters),
            wants=self._launcher.profile.wants,
            hands=self._terms.hands,
            rng_state=state,
            shares_streams=bool(self._cursor),
            timeout=self._timeout if self._timeout < math.inf else None,
            load_timeout=self.load_timeout,
            is_interleaved=self.is_interleaved,
        )
        request = channel.request("construct", purse, order)
        channel.result(greeting, START_SECONDS)
        channel.result(request, self.load_timeout)
        self._channel = channel

    def start(self, purse: int) -> None:
        assert self._channel
        self._result(self._channel.request("start", purse, None), self.load_timeout, 0)

    def stop(self, purse: int) -> None:
        if self._channel and self._channel.is_open:
            self._channel.call("stop", purse, None, self._timeout, self.load_timeout)
            self._channel.hang_up()  # now, so that a table's processes end together

    def send_ahead(
        self, purse: int, message: Any, address: int, when: tuple[int, int | None, int]
    ) -> None:
        is_wanted = type(message) in self.wants or type(message) in QUESTIONS
        if is_wanted and self._channel and self._channel.is_open:
            order = self._wire.write(message), address if self._cursor else NO_ADDRESS, when
            self._ahead.append((message, self._channel.request("call", purse, order)))

    def send(self, purse: int, message: Any) -> Move | Mix | None:
        self._restart_if_dead(purse)
        assert self._channel
        while self._ahead and self._ahead[0][0] is not message:
            self._ahead.popleft()
        if not self._ahead:
            address = self._cursor.address if self._cursor else NO_ADDRESS
            call = running.current() or running.BotCall(self, "")
            self.send_ahead(purse, message, address, (call.game, call.number, call.step))
        answer = self._result(self._ahead.popleft()[1], self._timeout, self.load_timeout)
        try:
            return None if answer is None else read_move(answer)
        except ValueError:
            raise self._channel.garbled() from None

    def call_many(
        self, purses: Sequence[int], messages: Sequence[Any], seconds: float
    ) -> list[Outcome]:
        seconds = min(seconds, 1e6)  # JSON has no infinity
        try:
            self._restart_if_dead(purses[0] if purses else 0)
            assert self._channel
            self._channel.longest_reply = MAX_REPLY + _BYTES_A_MOVE * len(messages)
            request = self._channel.request("call_many", 0, (purses, write_many(messages), seconds))
            answer = self._result(request, seconds + self._timeout, self.load_timeout)
            try:
                written, chosen = msgspec.convert(answer, tuple[list[Any], list[int]])
                outcomes = [_outcome(each, seconds) for each in written]
                return [outcomes[at] for at, _ in zip(chosen, messages, strict=True)]
            except (ValueError, IndexError):
                raise self._channel.garbled() from None
        except BotError as error:
            return [error] * len(messages)

    def exchange(self, game: int, letters: Sequence[Letter], seconds: float) -> list[Answered]:
        asked, self._asked = self._asked, {}  # all are lost unless this goes well
        self._restart_if_dead(letters[0].purse if letters else 0)
        assert self._channel
        asked.update({each.number: each.is_question() for each in letters})
        calls = [
            (Wire().write(e.message), e.purse, e.number, e.step, e.rng_address) for e in letters
        ]
        self._channel.longest_reply = MAX_REPLY + _BYTES_AN_ANSWER * len(asked)
        request = self._channel.request("exchange", 0, (game, calls, seconds))
        try:
            reply = self._result(request, self._timeout + BATCH_GRACE_SECONDS, 0)
        except BotError as error:
            self._channel.close(at_once=True)
            raise timed_out(self._timeout, error.traceback) if error.is_final else error from None
        answers: list[Answered] = []
        try:
            for number, written, printed in msgspec.convert(reply, list[tuple[int, Any, str]]):
                outcome = _outcome(written, self._timeout)
                if not isinstance(outcome, BotError):
                    is_leaving = type(outcome) is LeaveGame
                    outcome = copy_move(outcome) if asked[number] or is_leaving else None
                del asked[number]
                answers.append((number, outcome, printed))
        except (ValueError, KeyError):
            raise self._channel.garbled() from None
        self._asked = asked
        return answers

    def _restart_if_dead(self, purse: int) -> None:
        if not (self._channel and self._channel.is_open):
            self.construct(purse, self._equipment)
            self.start(purse)

    def look(self, is_last: bool) -> Memory | None:
        if not (self._channel and self._channel.is_open):
            return None
        try:
            found = self._channel.call("look", 0, is_last, self.load_timeout)
            return msgspec.convert(found, Memory)
        except (BotError, msgspec.ValidationError):
            return Memory(remembers=True)

    def release(self) -> None:
        process, self._process = self._process, None
        if process:
            process.end(keep_in=self._launcher.output_folder(self._name, self._terms))

    def _result(self, request: int, seconds: float, patience: float) -> Any:
        assert self._channel
        try:
            return self._channel.result(request, seconds, patience)
        finally:
            if self._channel.is_stopping and self._equipment.mailbox:
                self._equipment.mailbox.put(stop_request())


def _outcome(written: Any, seconds: float) -> Outcome:
    """One call's move or fault. Raises ValueError for what a BotServer cannot have written."""
    if isinstance(written, list) and written[:1] == ["fault"]:
        return msgspec.convert(written, Raised).error(seconds)
    return None if written is None else copy_move(read_move(written))

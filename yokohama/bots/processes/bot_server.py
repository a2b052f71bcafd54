"""Plays one life of an isolated Player, in its own process. Each request is a line of JSON."""

import io
import json
import math
import os
import pickle
import random
import re
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from time import process_time
from types import FrameType
from typing import IO, Any, NoReturn

import msgspec

from yokohama.bots.launcher import profile_of
from yokohama.bots.lives import numpy_random
from yokohama.bots.lives.ending import end_process
from yokohama.bots.lives.life import Import, Life
from yokohama.bots.loading import LateImport, import_bot
from yokohama.bots.manifest import Use
from yokohama.bots.processes.call_socket import ask_engine
from yokohama.bots.processes.protocol import OUTBOUND, LifeOrder, Order, Raised, Reply, Request
from yokohama.errors import InputError
from yokohama.guard import explain
from yokohama.guard.call_line import CallLine
from yokohama.guard.instance import Equipment, Mailbox, Outcome
from yokohama.guard.protocol import Letter
from yokohama.guard.scope import shown
from yokohama.guard.wire import Wire, read_many, read_wants, write_move
from yokohama.messages import LeaveGame
from yokohama.player import METHODS, QUESTIONS
from yokohama.poker.plain import to_json
from yokohama.poker.streams import NO_ADDRESS, SharedRandom
from yokohama.runtime import capture, running
from yokohama.runtime.actor import Envelope, answered_here, is_stop
from yokohama.text import encodable, printable

_FILES_IN_A_REPLY = 2000
_TRACEBACKS_IN_A_REPLY = 20
_METHODS = {"construct": "__init__", "start": "on_start", "stop": "on_stop"}  # by request
_read_request = msgspec.json.Decoder(Request).decode


class _Output(io.RawIOBase):
    """Stands for standard output and standard error."""

    def __init__(self) -> None:
        self.printed = explain.Printed()
        self.has_any = False

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if not capture.taken(text := bytes(data).decode(errors="replace")):
            self.printed.add(text)
            self.has_any = True
        return len(data)

    def fileno(self) -> int:
        """For `faulthandler`, or a child process. What is written there is dropped."""
        return 1

    def close(self) -> None:
        pass


def _no_debugger(*_: object, **__: object) -> None:
    raise RuntimeError("breakpoint() needs --pdb, and no --isolate")


@contextmanager
def _stopped_after(seconds: float) -> Iterator[None]:
    """Raise LateImport after `seconds`, which shows where it was before the engine kills it."""

    def stop(_: int, frame: FrameType | None) -> None:
        raise LateImport(seconds, frame)

    before = signal.signal(signal.SIGVTALRM, stop)
    main = threading.main_thread().ident or 0
    timer = threading.Timer(seconds, signal.pthread_kill, (main, signal.SIGVTALRM))
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGVTALRM, before)


class BotServer:
    """Holds the life. `answer` passes each Request to the public method that it names."""

    def __init__(self, order: Order, output: _Output) -> None:
        self._order, self._output = order, output
        self._wire = Wire()
        self._envelopes: deque[Envelope[Any]] = deque()  # sent through the bot's own ref
        self._stopped = threading.Event()
        self._is_stopping = self._is_leaving = False
        self._used: set[tuple[str, Use]] = set()
        self._files: list[tuple[str, str]] = []  # used, and not yet told to the engine

    def answer(self, request: Request) -> Reply:
        self._request, reply = request, Reply(request.id, None, 0.0)
        try:
            reply.result = getattr(self, request.method)(request.purse, request.argument)
            while self._envelopes:
                self._cursor.move_to(NO_ADDRESS)
                self._life.open(request.purse, self._envelopes.popleft())
        except BaseException as error:
            reply.raised = self._raised(explain.from_exception(error))
        if self._files:
            reply.files = tuple(self._files[:_FILES_IN_A_REPLY])
            del self._files[:_FILES_IN_A_REPLY]
        if self._output.has_any and request.method != "look":  # which is no call of the bot's
            reply.printed, self._output.has_any = self._output.printed.take(), False
        reply.is_stopping, reply.processor_seconds = self._is_stopping, process_time()
        return reply

    def greet(self, _: int, __: None) -> None:
        """Its answer shows that the process is up, so that starting is on no bot's clock."""

    def examine(self, _: int, order: list[Any]) -> object:
        """The bot's Profile, or else why it cannot be loaded and at which line."""
        seconds, needs_digest = order
        code = self._import()
        spec = code.spec
        try:
            with _stopped_after(seconds):
                imported = import_bot(lambda: spec.run(code.scope), spec.label, code.scope, None)
            cls, is_made = code.pick(imported), spec.ready_made() is not None
        except InputError as error:
            return printable(self._as_the_users(str(error))), getattr(error, "line", None)
        return profile_of(cls, is_made=is_made, needs_digest=needs_digest)

    def construct(self, purse: int, data: object) -> None:
        order = msgspec.convert(data, LifeOrder)
        rng = random.Random(0)
        rng.setstate((3, order.rng_state, None))
        shared = SharedRandom(rng)
        self._cursor, code = shared.cursor, self._import()
        life = Life(code, read_wants(order.wants), json.loads(order.parameters), order.hands)
        self._life = life
        life.is_interleaved, life.load_timeout = order.is_interleaved, order.load_timeout
        life.ignored_text = os.path.basename(self._order.private_folder)
        self._numpy = numpy_random.seeded(hash(order.rng_state))
        self._numpy.__enter__()
        code.scope.enter()  # it stays shown, as no other bot is here
        mailbox = Mailbox(self._put, lambda: self._stopped)
        given, timeout = shared if order.shares_streams else rng, order.timeout or math.inf
        equipment = Equipment(order.name, given, self._logged, mailbox, timeout=timeout)
        self._life.calls = CallLine(ask_engine)
        running.finder.set(self._under_way)
        running.finders.add(self._under_way)
        self._life.construct(purse, equipment)

    def start(self, purse: int, _: None) -> None:
        self._life.start(purse)

    def stop(self, purse: int, _: None) -> None:
        self._stopped.set()
        self._cursor.move_to(NO_ADDRESS)
        self._life.stop(purse)

    def call(self, purse: int, order: list[Any]) -> object:
        data, address, _ = order
        self._cursor.move_to(address)
        self._message = message = self._wire.read(data)
        if self._is_leaving and type(message) in QUESTIONS:  # it was sent before that was known
            return write_move(LeaveGame())
        move = self._life.call(purse, message)
        self._is_leaving |= move is not None and type(message) not in QUESTIONS
        return None if move is None else write_move(move)

    def call_many(self, _: int, order: list[Any]) -> object:
        """The distinct outcomes, and each call's index among them, as most outcomes recur."""
        purses, data, seconds = order
        self._cursor.move_to(NO_ADDRESS)
        places: dict[bytes, int] = {}
        chosen = []
        for outcome in self._life.call_many(purses, read_many(data), seconds):
            written = self._written(outcome)
            if isinstance(outcome, explain.BotError) and len(places) > _TRACEBACKS_IN_A_REPLY:
                written = Raised(outcome.kind, outcome.cause, "", outcome.cause)
            chosen.append(places.setdefault(to_json(written), len(places)))
        return list(map(msgspec.Raw, places)), chosen

    def exchange(self, _: int, order: list[Any]) -> object:
        game, calls, seconds = order
        letters = [
            Letter(Wire().read(data), purse, number, step, None, address)
            for data, purse, number, step, address in calls
        ]
        answers = self._life.exchange(game, letters, seconds)
        return [(number, self._written(got), encodable(text)) for number, got, text in answers]

    def look(self, _: int, is_last: bool) -> object:
        return self._life.look(is_last)

    def _under_way(self) -> running.BotCall:
        request = self._request
        if request.method != "call":
            return running.BotCall(
                self._life, _METHODS.get(request.method, ""), purse=request.purse
            )
        _, address, (game, number, step) = request.argument
        method = METHODS[type(self._message)]
        return running.BotCall(self._life, method, game, number, step, request.purse, address)

    def _written(self, outcome: Outcome) -> object:
        if isinstance(outcome, explain.BotError):
            return self._raised(outcome)
        return None if outcome is None else write_move(outcome)

    def _raised(self, error: explain.BotError) -> Raised:
        told = error.detail, error.traceback, error.cause
        return Raised(error.kind, *map(self._as_the_users, told))

    def _as_the_users(self, text: str) -> str:
        """The text, with the user's own paths in place of those of their private copies."""
        folder = self._order.private_folder
        return re.sub(f"{re.escape(folder)}/(files|start)", "", text) if folder else text

    def _import(self) -> Import:
        code = Import(pickle.loads(self._order.spec), self._note)  # the engine is trusted
        code.scope.callers_threads.clear()  # here the main thread is the bot's
        return code

    def _note(self, path: str, use: Use) -> None:
        if (path, use) not in self._used and encodable(path) == path:
            self._used.add((path, use))
            self._files.append((path, use.value))

    def _put(self, envelope: Envelope[Any]) -> None:
        answered_here(envelope)
        if is_stop(envelope):
            self._is_stopping = self._is_leaving = True
        else:
            self._envelopes.append(envelope)

    def _logged(self, level: str, event: dict[str, Any]) -> None:
        self._output.write(explain.log_line(level, event).encode(errors="backslashreplace"))


def serve(requests: IO[bytes], order: Order) -> NoReturn:
    output: Any = _Output()
    sys.stdout = io.TextIOWrapper(output, "utf-8", "backslashreplace", write_through=True)
    sys.stderr, sys.breakpointhook = sys.stdout, _no_debugger
    server = BotServer(order, output)
    for line in requests:
        reply = to_json(server.answer(_read_request(line))) + b"\n"
        while reply:
            reply = reply[os.write(OUTBOUND, reply) :]
    if shown().calls:  # the life's scope was entered for good, and would hold up the exit
        shown().leave()
    end_process(0)

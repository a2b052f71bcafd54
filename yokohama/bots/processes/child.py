"""The process in which an isolated bot runs. It answers one line of JSON with another."""

import base64
import gc
import io
import json
import os
import pickle
import random
import resource
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

import msgspec

from yokohama import sigterm
from yokohama.bots.ending import end_process
from yokohama.bots.loading import LateImport, figures, prepare_tools
from yokohama.bots.processes.protocol import Raised, Reply, Request
from yokohama.errors import InputError
from yokohama.guard import explain
from yokohama.guard.instance import Equipment, Instance, Mailbox
from yokohama.guard.wire import Wire, write_move, write_wants
from yokohama.player import notices_wanted
from yokohama.poker.plain import to_json
from yokohama.poker.streams import NO_ADDRESS, SharedRandom
from yokohama.runtime.actor import Envelope, answered_here, is_stop
from yokohama.text import printable

_FILES_IN_A_REPLY = 2000


class _Printed(io.RawIOBase):
    """Keeps the start of what one call writes."""

    data = b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if len(self.data) <= 4 * explain.MAX_PRINTED:
            self.data += bytes(data[: 4 * explain.MAX_PRINTED + 1])
        return len(data)

    def close(self) -> None:
        pass

    def take(self) -> str:
        text, self.data = self.data.decode(errors="replace"), b""
        return text


def _no_debugger(*_: object, **__: object) -> None:
    raise RuntimeError("breakpoint() needs --pdb, and no --isolate")


@contextmanager
def _stopped_after(seconds: float) -> Iterator[None]:
    """So that a late import can say where it was, just before the engine would kill it."""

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


class _Server:
    """Its public methods, but for `answer`, are those that a Request can name."""

    def __init__(self, printed: _Printed) -> None:
        self._printed = printed
        self._wire = Wire()
        self._envelopes: deque[Envelope[Any]] = deque()  # sent through the bot's own ref
        self._is_stopping = False
        self._files: list[tuple[str, str]] = []  # used, and not yet told to the engine
        self._instance = Instance(frozenset())

    def answer(self, request: Request) -> Reply:
        result = raised = None
        try:
            result = getattr(self, request.method)(request.purse, request.argument)
            while self._envelopes:
                self._shared.cursor.move_to(NO_ADDRESS)
                self._instance.open(request.purse, self._envelopes.popleft())
        except BaseException as error:
            explained = explain.from_exception(error)
            raised = Raised(explained.detail, explained.traceback)
        files = tuple(self._files[:_FILES_IN_A_REPLY])
        del self._files[: len(files)]
        return Reply(request.id, result, raised, self._printed.take(), self._is_stopping, files)

    def prepare(self, _: int, text: str) -> None:
        order = json.loads(text)
        limit = order["memory_mb"] << 20
        with suppress(ValueError):  # it is lower already, or this system has no such limit
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        self._source = pickle.loads(base64.b64decode(order["source"]))  # the engine is trusted
        self._parameters = order["parameters"]  # to check; each instance is sent its own
        self._files = self._source.file_news()
        if self._source.uses_tools():
            prepare_tools()
        # Collecting has been off since the start. What is here now is ours, and is never looked
        # through again. Starting and ending processes is most of what a league costs.
        gc.freeze()
        gc.enable()

    def load(self, _: int, seconds: float) -> dict[str, Any]:
        try:
            with _stopped_after(seconds):
                cls = self._source.load()
            if self._parameters is not None:
                self._source.check_parameters(cls, self._parameters)
        except InputError as error:
            return {"error": printable(str(error))}
        wants = write_wants(notices_wanted(cls))
        digest = self._source.loaded_digest(cls)
        return {"name": cls.__name__, "wants": wants, "digest": digest, "figures": figures(cls)}

    def construct(self, purse: int, order: list[Any]) -> None:
        name, parameters, state, shares_streams = order
        rng, stopped = random.Random(), threading.Event()
        rng.setstate((3, tuple(state), None))
        self._shared = SharedRandom(rng)
        rng = self._shared if shares_streams else rng
        self._stopped, self._is_stopping = stopped, False
        self._envelopes.clear()
        if not self._instance.release():
            gc.collect()  # or a large bot's last heat would count against its memory
        self._instance = self._source.instance(json.loads(parameters))
        if scope := self._instance.scope:
            scope.enter()  # it stays shown, as no other bot is here
            scope.leave()
        mailbox = Mailbox(self._put, lambda: stopped)
        self._instance.construct(purse, Equipment(name, rng, self._logged, mailbox))

    def start(self, purse: int, _: None) -> None:
        self._instance.start(purse)

    def stop(self, purse: int, _: None) -> None:
        self._stopped.set()
        self._shared.cursor.move_to(NO_ADDRESS)
        self._instance.stop(purse)

    def call(self, purse: int, order: list[Any]) -> object:
        data, address = order
        self._shared.cursor.move_to(address)
        move = self._instance.call(purse, self._wire.read(data))
        return None if move is None else write_move(move)

    def _put(self, envelope: Envelope[Any]) -> None:
        answered_here(envelope)
        if is_stop(envelope):
            self._is_stopping = True
        else:
            self._envelopes.append(envelope)

    def _logged(self, level: str, event: dict[str, Any]) -> None:
        self._printed.write(explain.log_line(level, event).encode(errors="backslashreplace"))


def serve(reply_pipe: int, request_pipe: int) -> None:
    sigterm.leave_to_parent()
    for pipe in reply_pipe, request_pipe:
        os.set_inheritable(pipe, False)
    printed: Any = _Printed()
    sys.stdout = io.TextIOWrapper(printed, "utf-8", "backslashreplace", write_through=True)
    sys.stderr, sys.breakpointhook = sys.stdout, _no_debugger
    server, decode = _Server(printed), msgspec.json.Decoder(Request).decode
    with open(request_pipe, "rb") as requests:
        for line in requests:
            reply = to_json(server.answer(decode(line))) + b"\n"
            while reply:
                reply = reply[os.write(reply_pipe, reply) :]
    end_process(0)

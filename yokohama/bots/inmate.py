"""The process in which an isolated bot lives. It answers one line of JSON with another.

A request is [id, method, purse, argument]. A reply is [id, result, mishap, printed].
"""

import base64
import io
import json
import os
import pickle
import random
import resource
import sys
from contextlib import suppress
from typing import Any

import msgspec

from yokohama.actors import mishaps
from yokohama.actors.mail import LEAVE, PLAIN_ANSWERS, read_answer
from yokohama.actors.wire import Wire, write_wants
from yokohama.bots import loading
from yokohama.bots.digest import class_digest
from yokohama.bots.source import Source
from yokohama.errors import InputError
from yokohama.messages import LeaveGame
from yokohama.player import QUESTIONS, Player, equip, notices_wanted
from yokohama.poker.plain import to_json
from yokohama.text import printable


class _Printed(io.RawIOBase):
    """Keeps the start of what one call writes."""

    data = b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if len(self.data) <= 4 * mishaps.MAX_PRINTED:
            self.data += bytes(data[: 4 * mishaps.MAX_PRINTED + 1])
        return len(data)

    def close(self) -> None:
        pass

    def take(self) -> str:
        text, self.data = self.data.decode(errors="replace"), b""
        return text


def _no_debugger(*_: object, **__: object) -> None:
    raise RuntimeError("breakpoint() needs --pdb, and no --isolate")


class _Inmate:
    def __init__(self, printed: _Printed) -> None:
        self._printed = printed
        self._wire = Wire()

    def load(self, _: int, text: str) -> dict[str, Any]:
        order = json.loads(text)
        limit = order["memory_mb"] << 20
        with suppress(ValueError):  # it is lower already, or this system has no such limit
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        try:
            if "pickle" in order:  # from the engine, which is trusted
                self._cls = pickle.loads(base64.b64decode(order["pickle"]))
            else:
                module, class_name, root, files = order["source"]
                code = {name: base64.b64decode(data) for name, data in files.items()}
                self._cls = loading.load(Source(module, class_name, root, code))
            loading.check_parameters(self._cls, order["parameters"])
        except InputError as error:
            return {"error": printable(str(error))}
        self._parameters = json.dumps(order["parameters"])
        wants, digest = write_wants(notices_wanted(self._cls)), class_digest(self._cls)
        return {"name": self._cls.__name__, "wants": wants, "digest": digest}

    def make(self, purse: int, order: list[Any]) -> None:
        name, state = order
        self._bot: Player = object.__new__(self._cls)
        self._bot.purse, rng = purse, random.Random()
        rng.setstate((3, tuple(state), None))
        equip(self._bot, name, rng, self._logged)
        self._cls.__init__(self._bot, **json.loads(self._parameters))

    def hook(self, purse: int, method: str) -> None:
        self._bot.purse = purse
        getattr(self._bot, method)()

    def tell(self, purse: int, data: list[Any]) -> object:
        message = self._wire.read(data)
        self._bot.purse = purse
        move = self._bot.on_receive(message)
        if type(message) in QUESTIONS:
            return PLAIN_ANSWERS.get(type(move)) or read_answer(move)
        return (LEAVE, 0) if type(move) is LeaveGame else None

    def _logged(self, level: str, event: dict[str, Any]) -> None:
        self._printed.write(mishaps.log_line(level, event).encode(errors="backslashreplace"))


def serve(reply_pipe: int, request_pipe: int) -> None:
    for pipe in reply_pipe, request_pipe:
        os.set_inheritable(pipe, False)
    printed: Any = _Printed()
    sys.stdout = io.TextIOWrapper(printed, "utf-8", "backslashreplace", write_through=True)
    sys.stderr, sys.breakpointhook = sys.stdout, _no_debugger
    inmate, decode = _Inmate(printed), msgspec.json.Decoder().decode
    with open(request_pipe, "rb") as requests:
        for line in requests:
            request, method, purse, argument = decode(line)
            result = mishap = None
            try:
                result = getattr(inmate, method)(purse, argument)
            except BaseException as error:
                mishap = mishaps.from_exception(error)
            reply = to_json((request, result, mishap, printed.take())) + b"\n"
            while reply:
                reply = reply[os.write(reply_pipe, reply) :]
    os._exit(0)

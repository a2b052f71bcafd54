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
import socket
import sys
from contextlib import suppress
from typing import Any

from yokohama import logs
from yokohama.actors import mishaps
from yokohama.actors.mail import LEAVE, read_answer
from yokohama.actors.wire import Wire
from yokohama.bots import loading
from yokohama.bots.digest import class_digest
from yokohama.bots.source import Source
from yokohama.errors import InputError
from yokohama.messages import LeaveGame
from yokohama.player import QUESTIONS, LazyLog, Player, notices_wanted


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


class _Cell:
    def __init__(self, printed: _Printed) -> None:
        self._printed = printed
        self._wire = Wire()

    def load(self, _: int, order: dict[str, Any]) -> dict[str, Any]:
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
            return {"error": str(error)}
        self._parameters = json.dumps(order["parameters"])
        wants = [kind.__name__ for kind in notices_wanted(self._cls)]
        return {
            "name": self._cls.__name__,
            "wants": wants,
            "digest": class_digest(self._cls),
        }

    def make(self, purse: int, order: list[Any]) -> None:
        name, state = order
        self._bot: Player = object.__new__(self._cls)
        bot = self._bot
        bot.name, bot.purse, bot.rng = name, purse, random.Random()
        bot.rng.setstate((3, tuple(state), None))
        bot.log = LazyLog(lambda: logs.bound(self._logged, player=name))
        self._cls.__init__(bot, **json.loads(self._parameters))

    def hook(self, purse: int, method: str) -> None:
        self._bot.purse = purse
        getattr(self._bot, method)()

    def tell(self, purse: int, data: list[Any]) -> object:
        message = self._wire.read(data)
        self._bot.purse = purse
        move = self._bot.on_receive(message)
        if type(message) in QUESTIONS:
            return read_answer(move)
        return (LEAVE, 0) if type(move) is LeaveGame else None

    def _logged(self, level: str, event: dict[str, Any]) -> None:
        self._printed.write(mishaps.log_line(level, event).encode(errors="replace"))


def serve(descriptor: int) -> None:
    channel = socket.socket(fileno=descriptor)
    channel.set_inheritable(False)
    channel.setblocking(True)
    printed: Any = _Printed()
    sys.stdout = sys.stderr = io.TextIOWrapper(printed, "utf-8", "replace", write_through=True)
    sys.breakpointhook = _no_debugger
    cell, encode, decode = _Cell(printed), json.JSONEncoder().encode, json.JSONDecoder().raw_decode
    for line in channel.makefile("rb"):
        request, method, purse, argument = decode(line.decode())[0]
        result = mishap = None
        try:
            result = getattr(cell, method)(purse, argument)
        except BaseException as error:
            mishap = mishaps.from_exception(error)
        channel.sendall(f"{encode((request, result, mishap, printed.take()))}\n".encode())
    os._exit(0)

"""Carries an isolated bot's recorded calls to the engine, as lines of JSON on a socket.

They have a socket of their own, because they go against the flow of the Channel, from any thread.
"""

import itertools
import os
import socket
import threading
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, Literal

import msgspec

from yokohama.bots.processes.protocol import CALLS, OUTBOUND, Reply
from yokohama.guard.call_line import MAX_JSON, CallLine
from yokohama.poker.plain import to_json

MAX_SENT = 1 << 30  # bytes, by one process

_Number = Annotated[int, msgspec.Meta(ge=0, lt=1 << 62)]
_SHAPES: dict[str, Any] = {  # of the arguments of the CallBook's methods
    "begin": tuple[str, _Number | None, _Number, str, str, str, bool],
    "end": tuple[
        str, _Number | None, _Number, str, Literal["returned", "raised", "cancelled"], str
    ],
}
_numbers, _asking = itertools.count(), threading.Lock()


def ask_engine(method: str, _: object, *arguments: object) -> Any:
    """In the bot's process. A thread that was stopped may have left its answer unread."""
    with _asking:
        number, (reader, writer) = next(_numbers), _files()
        writer.write(to_json([number, method, arguments]) + b"\n")
        writer.flush()
        for line in reader:
            if (answer := msgspec.json.decode(line))[0] == number:
                return answer[1]
    raise ConnectionError(f"a life may record at most {MAX_SENT >> 20:,} MB of calls")


@cache
def _files() -> tuple[Any, Any]:
    os.write(OUTBOUND, to_json(Reply(0, None, 0.0)) + b"\n")  # has the engine begin to listen
    return open(CALLS, "rb", closefd=False), open(CALLS, "wb", closefd=False)


def answer_calls(connection: socket.socket, line: CallLine | None) -> None:
    """In the engine, until the process ends or sends what `ask_engine` cannot have."""
    sent, garbled = 0, (ValueError, KeyError, RecursionError, msgspec.DecodeError)
    with suppress(OSError, *garbled), connection.makefile("rb") as reader:
        while (text := reader.readline(8 * MAX_JSON)) and (sent := sent + len(text)) < MAX_SENT:
            number, method, arguments = msgspec.json.decode(text, type=tuple[int, str, Any])
            answer = line and line(method, *msgspec.convert(arguments, _SHAPES[method]))
            connection.sendall(to_json([number, answer]) + b"\n")
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)

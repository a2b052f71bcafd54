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

# The bytes that one process may send. One that has no network pays for nothing, and may be a
# stranger's, so it must not fill the disk.
MAX_SENT, MAX_SENT_OFFLINE = 1 << 30, 1 << 24
_ROW_BYTES = 300  # that a message costs besides its own

_Number = Annotated[int, msgspec.Meta(ge=0, lt=1 << 62)]
_SHAPES: dict[str, Any] = {  # of the arguments of the CallBook's methods
    "begin": tuple[str, _Number | None, _Number, str, str, str, bool],
    "end": tuple[
        str, _Number | None, _Number, str, Literal["returned", "raised", "cancelled"], str
    ],
}
_numbers, _asking = itertools.count(), threading.Lock()


def ask_engine(method: str, _: object, *arguments: object) -> Any:
    """Ask the engine, from the bot's process. Answers that stopped threads left are skipped."""
    with _asking, suppress(ConnectionError):
        number, (reader, writer) = next(_numbers), _files()
        writer.write(to_json([number, method, arguments]) + b"\n")
        writer.flush()
        for line in reader:
            if (answer := msgspec.json.decode(line))[0] == number:
                return answer[1]
    most = f"{MAX_SENT_OFFLINE >> 20} MB, or {MAX_SENT >> 20:,} with --allow-network"
    raise ConnectionError(f"an isolated life may record {most}")


@cache
def _files() -> tuple[Any, Any]:
    os.write(OUTBOUND, to_json(Reply(0, None, 0.0)) + b"\n")  # has the engine begin to listen
    return open(CALLS, "rb", closefd=False), open(CALLS, "wb", closefd=False)


def answer_calls(connection: socket.socket, line: CallLine | None, is_offline: bool) -> None:
    """Answer a bot's `ask_engine` until its process ends, or sends garbage or too much."""
    room = MAX_SENT_OFFLINE if is_offline else MAX_SENT
    garbled = (ValueError, KeyError, RecursionError, msgspec.DecodeError)
    with suppress(OSError, *garbled), connection.makefile("rb") as reader:
        while room > 0 and (text := reader.readline(min(room, 8 * MAX_JSON))):
            room -= len(text) + _ROW_BYTES
            number, method, arguments = msgspec.json.decode(text, type=tuple[int, str, Any])
            answer = line and line(method, *msgspec.convert(arguments, _SHAPES[method]))
            connection.sendall(to_json([number, answer]) + b"\n")
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)

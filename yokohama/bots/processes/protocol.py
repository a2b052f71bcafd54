"""What the engine, the warm parent and a bot's process say to each other."""

import signal
import socket
import struct
from typing import Any, NamedTuple, Self

from msgspec import Struct

from yokohama.guard import explain

INBOUND, OUTBOUND = 3, 4  # a child's pipes from the engine, and to it
CALLS = 5  # its socket for recorded calls
MAX_WRITTEN = 1 << 30  # bytes in a private folder
MAX_ENTRIES = 200_000  # files and folders there
_ENDING = struct.Struct("id?")


class Rights(NamedTuple):
    """All that a confined process may reach. A folder stands for everything beneath it."""

    version: int  # of Landlock
    readable: list[str]
    listable: list[str]  # folders whose names, and not files, it may read
    writable: list[str]
    has_network: bool = False
    port: int | None = None  # to which it may connect in any case
    is_build: bool = False  # which must be able to mark what it makes as executable


class Order(NamedTuple):
    """What a child is to become. It is pickled, as it comes from the engine."""

    folder: str  # to start in
    environment: dict[str, str]
    memory_mb: int
    rights: Rights | None
    command: list[str] | None = None  # a program, whose output goes to the engine
    # Or else a Player:
    paths: list[str] | None = None  # for sys.path
    spec: bytes = b""  # a pickle of its own, since loading it may import the bot's modules
    private_folder: str = ""


class Ending(NamedTuple):
    """How a child ended, from the warm parent."""

    status: int  # negative for a signal
    processor_seconds: float
    wrote_too_much: bool

    @classmethod
    def read(cls, line: socket.socket) -> Self:
        data = line.recv(_ENDING.size)
        return cls(*_ENDING.unpack(data)) if data else cls(-signal.SIGKILL, 0.0, False)

    def packed(self) -> bytes:
        return _ENDING.pack(*self)

    def __str__(self) -> str:
        if self.wrote_too_much or self.status == -signal.SIGXFSZ:
            most = f"{MAX_WRITTEN >> 20:,} MB or {MAX_ENTRIES:,} files"
            return f"it wrote over {most} to its private folders, and was killed"
        if self.status >= 0:
            return f"its process exited with status {self.status}"
        return f"its process died of signal {-self.status} ({signal.strsignal(-self.status)})"


class Request(Struct, array_like=True):
    """To an isolated Player, as a line of JSON."""

    id: int
    method: str  # one of BotServer's
    purse: int
    argument: Any


class LifeOrder(Struct):
    """The argument of the request "construct": all that a Life is made from."""

    name: str
    parameters: str  # as JSON from the standard library, which unlike msgspec keeps nan and inf
    wants: list[str]  # the names of the notices that it has hooks for
    hands: int | None
    rng_state: tuple[int, ...]
    shares_streams: bool
    timeout: float | None  # None for no limit
    load_timeout: float
    is_interleaved: bool


class Raised(Struct, array_like=True, tag="fault"):
    """An isolated Player's exception or timeout."""

    kind: str
    detail: str
    traceback: str
    cause: str

    def error(self, seconds: float) -> explain.BotError:
        """The fault, with its text kept within limits. `seconds` is the call's time limit."""
        error = explain.raised(self.detail, self.traceback, self.cause)
        if self.kind != "timeout":
            return error
        late = explain.Cancelled if self.cause == "cancelled" else explain.timed_out
        return late(seconds, error.traceback)


class Reply(Struct, array_like=True):
    """From an isolated Player, as a line of JSON. None of it is trusted."""

    id: int  # the request's, or 0 to say that it has begun to use its socket for recorded calls
    result: Any
    processor_seconds: float  # that its process has used so far
    raised: Raised | None = None
    printed: str = ""
    is_stopping: bool = False  # the bot has called pykka's `stop`
    files: tuple[tuple[str, str], ...] = ()  # that it has used for the first time, and how

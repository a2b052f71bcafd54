"""The engine's end of an isolated Player's pipes. Nothing that comes back is trusted."""

import os
import select
import sys
from collections.abc import Callable
from typing import Any

import msgspec

from yokohama import native
from yokohama.bots.lives.ending import ENDING_SECONDS
from yokohama.bots.processes.call_socket import answer_calls
from yokohama.bots.processes.protocol import Reply, Request
from yokohama.bots.processes.supervisor import Child
from yokohama.guard import explain
from yokohama.guard.call_line import CallLine
from yokohama.guard.explain import BotError
from yokohama.poker.plain import to_json
from yokohama.runtime.threads import EngineThread

MAX_REPLY = 1 << 20
_READ_SIZE = 400  # holds most replies, and is small enough for Python's quick allocator
_read = os.read
_read_reply = msgspec.json.Decoder(Reply).decode


class Channel:
    """Sends numbered requests, perhaps several at once. Their replies come in the same order."""

    def __init__(self, child: Child, note_file: Callable[[str, str], None]) -> None:
        self.is_open = self.shows_prints = True
        self.is_stopping = False  # the bot has called pykka's `stop`
        self.longest_reply = MAX_REPLY  # bytes
        self.calls: CallLine | None = None
        self.is_offline = False  # its process is confined, with no network
        self._child, self._note_file = child, note_file
        self._write, self._outbound = child.inbound.write, child.outbound.fileno()
        readable, writable = select.poll(), select.poll()
        readable.register(child.outbound, select.POLLIN)
        writable.register(child.inbound, select.POLLOUT)
        self._readable, self._writable = readable.poll, writable.poll
        self._is_ending = self._answers_calls = False
        self._sent = self._answered = 0
        self._unsent = self._unread = b""
        self._processor_seconds = 0.0  # as of the last reply

    def call(
        self, method: str, purse: int, argument: object, seconds: float, patience: float = 0
    ) -> Any:
        return self.result(self.request(method, purse, argument), seconds, patience)

    def request(self, method: str, purse: int, argument: object) -> int:
        """Queue a request, to go with any others when a result is next wanted."""
        self._sent += 1
        self._unsent += to_json(Request(self._sent, method, purse, argument)) + b"\n"
        return self._sent

    def result(self, request: int, seconds: float, patience: float = 0) -> Any:
        """What the bot answers within `seconds`. Raises BotError for a fault.

        A late call is waited for, for `patience` seconds more, and then its process is killed.
        """
        before = self._processor_seconds
        try:
            reply = self._reply_to(request, native.monotonic() + seconds)
            is_late = reply is None
            if reply is None:
                reply = self._reply_to(request, native.monotonic() + patience)
        except OSError:
            self.is_open = False
            raise BotError("crash", str(self._child.kill(0.5)), cause="its process ended") from None
        except (ValueError, msgspec.DecodeError, RecursionError):
            raise self.garbled() from None
        if reply is None:
            self.is_open = False
            used = self._child.kill().processor_seconds - before
            late = explain.timed_out(seconds, "Its process was killed.", used)
            raise explain.never_ended(late, patience)
        if reply.printed and self.shows_prints:
            sys.stdout.write(reply.printed)  # which the Guard captures, as for any bot
        error = None if reply.raised is None else reply.raised.error(seconds)
        if is_late and type(error) is not explain.Cancelled:
            raise explain.timed_out(seconds, "", reply.processor_seconds - before)
        if error is not None:
            raise error
        return reply.result

    def garbled(self) -> BotError:
        self.is_open = False
        self._child.kill()
        return BotError("crash", "it sent garbage on its channel, and was killed", cause="garbage")

    def hang_up(self) -> None:
        """An idle process runs its atexit functions and closes its files once its input closes."""
        if self.is_open and self._answered == self._sent:
            self._is_ending = True
            self._child.inbound.close()
        self.is_open = False

    def close(self, *, at_once: bool = False) -> None:
        if not at_once:
            self.hang_up()
        self.is_open = False
        self._child.kill(ENDING_SECONDS if self._is_ending else 0)
        self._child.outbound.close()

    def _reply_to(self, request: int, deadline: float) -> Reply | None:
        """Send what is queued and read the reply, or None if both are not done by `deadline`."""
        while self._unsent:
            written = self._write(self._unsent) or 0
            self._unsent = self._unsent[written:]
            if self._unsent and not _is_ready(self._writable, deadline):
                return None
        while True:
            end = self._unread.find(b"\n") + 1
            if end:
                line, self._unread = self._unread[:end], self._unread[end:]
                reply = self._take(line)
                if self._answered == request:
                    return reply
            elif not self._read_more(deadline):
                return None

    def _read_more(self, deadline: float) -> bool:
        if len(self._unread) > self.longest_reply:
            raise ValueError
        if not _is_ready(self._readable, deadline):
            return False
        more = _read(self._outbound, MAX_REPLY if self._unread else _READ_SIZE)
        if not more:
            raise ConnectionError
        self._unread += more
        return True

    def _take(self, line: bytes) -> Reply:
        reply: Reply = _read_reply(line)
        if not reply.id:
            self._answer_calls()
            return reply
        self._answered += 1
        if reply.id != self._answered:
            raise ValueError
        self.is_stopping, self._processor_seconds = reply.is_stopping, reply.processor_seconds
        for path, use in reply.files:
            self._note_file(path, use)
        return reply

    def _answer_calls(self) -> None:
        """Begin to answer the bot's recorded calls. It may ask for that only once."""
        if self._answers_calls:
            raise ValueError
        self._answers_calls, given = True, (self._child.calls, self.calls, self.is_offline)
        EngineThread(target=answer_calls, args=given, daemon=True).start()


def _is_ready(poll: Callable[[float], object], deadline: float) -> bool:
    left = deadline - native.monotonic()
    return left > 0 and bool(poll(1000 * left))

"""A program that connects to us on loopback and talks in lines. Nothing from it is trusted."""

import os
import re
import select
import socket
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from yokohama.bots.processes.protocol import Ending, Order
from yokohama.bots.processes.sandbox import denials
from yokohama.bots.processes.supervisor import Child
from yokohama.errors import RunError
from yokohama.guard import explain
from yokohama.guard.explain import BotError, Printed

HOST = "127.0.0.1"
MAX_HEARD = 1 << 20  # bytes on its connection, while we wait for one answer
MAX_LAST_WORDS = 4000  # bytes
_LOOK_SECONDS = 0.05  # between looks at whether the process is still there
_JVM_NOTICE = re.compile(rb"Picked up JAVA_TOOL_OPTIONS: .*\n")


class RunningCommand:
    """A running command, with what it prints kept."""

    def __init__(self, order: Order) -> None:
        """Start it. Raises RunError."""
        self.is_alive = True
        self.printed = Printed()
        self._child, self._is_confined = Child(order), bool(order.rights)
        self._output = self._child.outbound
        os.set_blocking(self._output.fileno(), False)
        self._poll = select.poll()
        self._poll.register(self._output, select.POLLIN)
        self._tail = b""
        self._is_printing = True

    @property
    def last_words(self) -> str:
        return self._tail.decode(errors="replace")

    def denial(self) -> str:
        """What to add to a failure that the sandbox may have caused."""
        return denials.in_output(self.last_words) if self._is_confined else ""

    def finish(self, seconds: float) -> Ending | None:
        """How it ended, or None if it had to be killed after so long."""
        deadline = monotonic() + seconds
        while not self._child.wait(0) and (left := deadline - monotonic()) > 0:
            if not self._is_printing:
                self._child.wait(left)
            elif self._poll.poll(1000 * min(left, _LOOK_SECONDS)):
                self._read_output()
        ending = self._child.ending
        self.kill()
        return ending

    def kill(self) -> None:
        if self.is_alive:
            self.is_alive = False
            self._child.kill()
            self._read_output()
            self._output.close()

    def _read_output(self) -> None:
        data = self._output.read(1 << 16)
        if data:
            data = _JVM_NOTICE.sub(b"", data)
            self.printed.add(data.decode(errors="replace"))
            self._tail = (self._tail + data)[-MAX_LAST_WORDS:]
        elif data is not None and self._is_printing:
            self._is_printing = False
            self._poll.unregister(self._output)


class Program(RunningCommand):
    """A command that connects to us. `allow` sets the deadline for sending and reading.

    If anything goes wrong, a method kills the program and raises BotError.
    """

    def __init__(self, order: Callable[[int], Order], on_end: Callable[[], None]) -> None:
        """`order` starts it for a port. `on_end` is called once its processes have gone."""
        try:
            self._listener = socket.create_server((HOST, 0))
        except OSError as error:
            raise RunError(f"cannot listen on {HOST} for a bot: {error.strerror}") from None
        self._socket: socket.socket | None = None
        try:
            super().__init__(order(self._listener.getsockname()[1]))
        except RunError:
            self._listener.close()
            raise
        self._listener.setblocking(False)
        self._poll.register(self._listener, select.POLLIN)
        self._received, self._on_end = b"", on_end
        self.lateness: BotError | None = None  # of an answer that came while it was waited for
        self.allow(0)

    @property
    def is_connected(self) -> bool:
        return self._socket is not None

    def allow(self, seconds: float, patience: float = 0) -> None:
        """After `seconds` it is late, and after `patience` more it is killed."""
        self._seconds, self._patience, self._heard = seconds, patience, 0
        self._deadline = monotonic() + seconds + patience

    def accept(self) -> None:
        while not self._socket:
            if monotonic() > self._deadline:
                raise self.fail("timeout", f"it did not connect within {self._seconds:g} s")
            self._attend()

    def send(self, text: str) -> None:
        assert self._socket
        data = text.encode()
        while data:
            try:
                data = data[self._socket.send(data) :]
            except BlockingIOError:
                self._poll.modify(self._socket, select.POLLIN | select.POLLOUT)
                self._wait()
                self._poll.modify(self._socket, select.POLLIN)
            except OSError:
                raise self._lost() from None

    def read_line(self) -> str:
        while b"\n" not in self._received:
            self._wait()
        if monotonic() > self._deadline - self._patience:
            self.lateness = explain.timed_out(self._seconds)
        line, _, self._received = self._received.partition(b"\n")
        return line.decode(errors="replace").strip()

    def fail(self, kind: str, detail: str) -> BotError:
        self.kill()
        words = self.last_words.strip()
        told = words and f"Its last output:\n{_indented(words)}"
        return BotError(kind, detail + self.denial() * (kind == "crash"), told)

    def end(self, farewell: str, seconds: float) -> None:
        """Say `farewell`, and give it `seconds` to save what it has learnt before it is killed."""
        if self.is_alive and self._socket:
            with suppress(OSError):
                self._socket.send(farewell.encode())
            self._poll.unregister(self._socket)
            self._poll.unregister(self._listener)
            self._socket.close()
            self.finish(seconds)
        self.kill()

    def kill(self) -> None:
        if self.is_alive:
            super().kill()
            self._listener.close()
            if self._socket:
                self._socket.close()
            self._on_end()

    def _wait(self) -> None:
        if monotonic() > self._deadline:
            late = self.fail("timeout", explain.timed_out(self._seconds).detail)
            raise explain.never_ended(late, self._patience)
        self._attend()

    def _attend(self) -> None:
        """Take whatever comes next: output, a connection, or bytes on it."""
        ready = self._poll.poll(1000 * max(0, min(self._deadline - monotonic(), _LOOK_SECONDS)))
        for descriptor, events in ready:
            if descriptor == self._output.fileno():
                self._read_output()
            elif descriptor == self._listener.fileno():
                self._connect()
            elif events != select.POLLOUT:
                self._receive()
        ending = None if ready else self._child.wait(0)
        # A script may start the real program in the background, and then exit with 0.
        if ending and (ending.status or not (self._socket or self._is_printing)):
            raise self._lost()

    def _connect(self) -> None:
        if self._socket:
            raise self.fail("crash", "it connected twice, and was killed")
        with suppress(BlockingIOError, ConnectionError):
            self._socket = self._listener.accept()[0]
            self._socket.setblocking(False)
            self._poll.register(self._socket, select.POLLIN)
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def _receive(self) -> None:
        assert self._socket
        try:
            data = self._socket.recv(4096)
        except OSError:
            data = b""
        if not data:
            raise self._lost()
        self._received += data
        self._heard += len(data)
        if max(self._heard, len(self._received)) > MAX_HEARD:
            raise self.fail("crash", "it flooded its connection, and was killed")

    def _lost(self) -> BotError:
        self._poll.unregister(self._listener)
        if self._socket:
            self._poll.unregister(self._socket)
        cause = str(self.finish(0.5) or "it closed its connection")
        return self.fail("crash", cause if self._socket else f"{cause} before it connected")


def _indented(text: str) -> str:
    return "".join(f"  {line}\n" for line in text.splitlines())

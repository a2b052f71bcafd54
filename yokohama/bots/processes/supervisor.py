"""Starts and ends every child process.

A bot's process is forked from the warm parent, which has imported Yokohama, so that a life starts
in milliseconds. The engine could not fork safely itself: it has threads, and holds the seed. The
warm parent is sent nothing but pipes. Each child reads its own Order, and leads a process group.
When the engine ends, however that happens, the warm parent kills those groups and removes their
private folders.

A worker is a fresh interpreter instead. It plays the user's own bots as the engine would, so it
needs the user's environment, and it must start on systems that cannot fork.
"""

import atexit
import io
import json
import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress

from yokohama import compiled
from yokohama.bots.processes.protocol import MAX_WRITTEN, Ending, Order
from yokohama.errors import InputError, RunError

IS_WORKER = "YOKOHAMA_WORKER"  # set in a worker, so that it repeats none of the engine's notes
_TO_FIND_SOFTWARE = "LD_", "DYLD_", "LIBPATH", "SHLIB_PATH", "PYTHONHOME", "PATH", "JAVA_HOME"
_FOR_PROGRAMS = "HOME", "LANG", "LC_", "TMPDIR", "CLASSPATH", "PYTHONPATH"
_FOR_EVERY_BOT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",  # or each thread would take 64 MB of the memory that is allowed
    "PYTHONHASHSEED": "0",  # so that the order of a set repeats
    compiled.SWITCH: "0" if compiled.COMPILED else "1",
}
_WARM_UP = """
import gc, json, sys
gc.disable()
sys.path[:] = json.loads(sys.stdin.readline())
from yokohama.bots.processes.warm_parent import serve
serve(int(sys.argv[1]), sys.argv[2])
"""


def environment(*, is_program: bool) -> dict[str, str]:
    """The environment variables that a bot gets. The user's others may hold passwords."""
    kept = _TO_FIND_SOFTWARE + _FOR_PROGRAMS * is_program
    given = {name: text for name, text in os.environ.items() if name.startswith(kept)}
    return {"PATH": os.defpath} | given | _FOR_EVERY_BOT


def start_worker(program: str) -> "subprocess.Popen[bytes]":
    """A Python program with pipes to its standard input and output."""
    # -P, so that a file in the current folder cannot pass for a module of ours.
    return subprocess.Popen(
        [sys.executable, "-P", "-c", program],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {IS_WORKER: "1"},
        start_new_session=True,  # Ctrl-C is for the parent alone
    )


class _WarmParentProcess:
    def __init__(self) -> None:
        self.folder = os.path.realpath(tempfile.mkdtemp(prefix="yokohama-"))
        self.requests, theirs = socket.socketpair()
        with theirs:
            arguments = "-s", "-P", "-X", "utf8", "-c", _WARM_UP, str(theirs.fileno()), self.folder
            self.process = subprocess.Popen(
                [sys.executable, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                cwd=os.sep,
                env=environment(is_program=False),
                start_new_session=True,
            )
        assert self.process.stdin
        with self.process.stdin as paths:
            paths.write(json.dumps([os.path.abspath(path) for path in sys.path]).encode())

    def close(self) -> None:
        self.requests.close()
        self.process.wait()


_warm_parent: _WarmParentProcess | None = None
_lock = threading.RLock()


def scratch_folder() -> str:
    """A folder for private folders, which is removed when this process ends."""
    return _running().folder


def _running() -> _WarmParentProcess:
    global _warm_parent
    if os.name != "posix":
        raise InputError("a bot in its own process needs a POSIX system: on Windows, use WSL")
    with _lock:
        if _warm_parent is None or _warm_parent.process.poll() is not None:
            try:
                _warm_parent = _WarmParentProcess()
            except OSError as error:
                raise RunError(f"cannot start a process for bots: {error}") from None
        return _warm_parent


@atexit.register
def _close() -> None:
    if _warm_parent:
        _warm_parent.close()


def _forget() -> None:
    """A fork of the engine gets a warm parent of its own, and must not keep this one alive."""
    global _warm_parent, _lock
    if _warm_parent:
        _warm_parent.requests.close()
    _warm_parent, _lock = None, threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget)


class Child:
    """A bot's process, with its group. `inbound` and `outbound` are pipes to it and from it."""

    def __init__(self, order: Order) -> None:
        """Start it. It is killed if its private folder grows too large. Raises RunError."""
        self.ending: Ending | None = None
        self.is_killed = False
        self._lock = threading.Lock()
        try:
            self._start(order.private_folder)
            # It reads this before it runs any of the bot's code, so the write cannot hang.
            unsent = memoryview(pickle.dumps(order))
            while unsent:
                unsent = unsent[self.inbound.write(unsent) :]
        except OSError as error:
            raise RunError(f"cannot start a bot's process: {error}; isolate fewer bots") from None
        os.set_blocking(self.inbound.fileno(), False)

    def wait(self, seconds: float | None) -> Ending | None:
        """How the process ended, or None if it is still running after so long."""
        if self.ending is None:
            poll = select.poll()
            poll.register(self._line, select.POLLIN)
            if poll.poll(None if seconds is None else 1000 * seconds):
                self.ending = Ending.read(self._line)
        return self.ending

    def kill(self, grace: float = 0) -> Ending:
        """End the whole group, once the process has had `grace` seconds. Any thread may call."""
        with self._lock:
            if not self.is_killed:
                self.is_killed = True
                self.wait(grace)
                with suppress(OSError):
                    self._line.shutdown(socket.SHUT_WR)
                    self.wait(None)
                    self._line.recv(1)  # which returns once the group has been killed
                self._line.close()
                self.inbound.close()
                self.calls.close()
            return self.ending or Ending(-signal.SIGKILL, 0.0, False)

    def _start(self, private_folder: str) -> None:
        self._line, their_line = socket.socketpair()  # to the warm parent, about this child
        self.calls, their_calls = socket.socketpair()  # see call_socket.py
        with their_line, their_calls:
            from_child, their_outbound = os.pipe()
            self.outbound = io.FileIO(from_child, "r")
            with io.FileIO(their_outbound, "w"):
                their_inbound, to_child = os.pipe()
                self.inbound = io.FileIO(to_child, "w")
                with io.FileIO(their_inbound, "r"), _lock:
                    self._line.sendall(pickle.dumps((private_folder, MAX_WRITTEN)))
                    passed = (
                        their_line.fileno(),
                        their_inbound,
                        their_outbound,
                        their_calls.fileno(),
                    )
                    socket.send_fds(_running().requests, [b"!"], passed)

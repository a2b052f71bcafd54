"""An isolated bot's process, from the engine's side. Nothing that comes back is trusted."""

import atexit
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from time import monotonic
from typing import Any

from yokohama.actors import mishaps
from yokohama.actors.mishaps import Mishap, ProxyFault
from yokohama.errors import InputError, RunError
from yokohama.text import clip

MAX_REPLY = 1 << 20
_ENVIRONMENT = {"PATH": os.defpath, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_ENVIRONMENT["PYTHONHASHSEED"] = "0"  # so that the order of a set repeats
_START = """
import json, sys
sys.path[:] = json.loads(sys.argv[2])
from yokohama.bots.inmate import serve
serve(int(sys.argv[1]))
"""
# A bot that is stuck cannot notice that the engine has died, so this does it for them all.
_REAPER = """
import os, sys
groups = set()
for line in sys.stdin:
    groups ^= {int(line)}
for group in groups:
    try:
        os.killpg(group, 9)
    except OSError:
        pass
"""
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().raw_decode
_reaper: "subprocess.Popen[bytes] | None" = None
_reaper_lock = threading.Lock()


def _toggle_reaping(group: int) -> None:
    global _reaper
    with _reaper_lock:
        if _reaper is None:
            _reaper = _spawn(["-S", "-c", _REAPER], stdin=subprocess.PIPE, bufsize=0)
            atexit.register(_reaper.communicate)
        assert _reaper.stdin
        with suppress(OSError, ValueError):
            _reaper.stdin.write(b"%d\n" % group)


def _spawn(arguments: list[str], **options: Any) -> "subprocess.Popen[bytes]":
    quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    command = [sys.executable, "-s", "-P", "-X", "utf8", *arguments]
    return subprocess.Popen(command, env=_ENVIRONMENT, start_new_session=True, **quiet | options)


class BotProcess:
    """A fresh interpreter, leading a process group of its own."""

    def __init__(self) -> None:
        if os.name != "posix":
            raise InputError("--isolate needs a POSIX system: on Windows, run it under WSL")
        paths = json.dumps([os.path.abspath(path) for path in sys.path])
        try:
            self._channel, theirs = socket.socketpair()
            with theirs:
                descriptor = theirs.fileno()
                self._process = _spawn(
                    ["-c", _START, str(descriptor), paths], pass_fds=[descriptor]
                )
        except OSError as error:
            raise RunError(f"cannot start a bot's process: {error}; isolate fewer bots") from None
        _toggle_reaping(self._process.pid)
        self._requests = 0
        self._lock = threading.Lock()
        self.is_alive = True
        self.is_loaded = False

    def call(self, method: str, purse: int, argument: object, seconds: float) -> Any:
        """Raises ProxyFault, after killing the process unless the fault is a mere exception."""
        self._requests += 1
        try:
            line = self._exchange(_encode((self._requests, method, purse, argument)), seconds)
            (request, result, mishap, printed), end = _decode(line)
            if request != self._requests or end + 1 != len(line) or type(printed) is not str:
                raise ValueError
            detail, trace = mishap[1:] if mishap else ("", "")
            if type(detail) is not str or type(trace) is not str:
                raise ValueError
        except TimeoutError:
            self.kill()
            raise ProxyFault(mishaps.timed_out(seconds, "Its process was killed.")) from None
        except OSError:
            raise ProxyFault(Mishap("crash", _cause_of_death(self.kill(0.5)))) from None
        except (ValueError, TypeError, KeyError, RecursionError):
            raise self.garbled() from None
        if printed and method != "load":
            sys.stdout.write(printed)  # which the host captures, as for any bot
        if mishap:
            detail, trace = clip(detail, mishaps.MAX_DETAIL), clip(trace, mishaps.MAX_TRACEBACK)
            raise ProxyFault(Mishap("exception", detail, trace))
        return result

    def garbled(self) -> ProxyFault:
        self.kill()
        return ProxyFault(Mishap("crash", "it sent garbage on its channel, and was killed"))

    def kill(self, grace: float = 0) -> int:
        with self._lock:
            if self.is_alive:
                self.is_alive = False
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(grace)
                with suppress(OSError):
                    os.killpg(self._process.pid, signal.SIGKILL)
                self._process.kill()
                _toggle_reaping(self._process.pid)
                self._channel.close()
            return self._process.wait()

    def _exchange(self, request: str, seconds: float) -> str:
        channel, deadline = self._channel, monotonic() + seconds
        if channel.gettimeout() != seconds:
            channel.settimeout(seconds)
        channel.sendall(f"{request}\n".encode())
        reply = channel.recv(1 << 16)
        while b"\n" not in reply:
            if len(reply) > MAX_REPLY:
                raise ValueError
            if (left := deadline - monotonic()) <= 0:
                raise TimeoutError
            channel.settimeout(left)
            if not (more := channel.recv(1 << 16)):
                raise ConnectionError
            reply += more
        return reply.decode()


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"its process exited with status {status}"
    return f"its process died of signal {-status} ({signal.strsignal(-status)})"

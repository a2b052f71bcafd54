"""A process that plays heats, and the handle on it.

concurrent.futures.ProcessPoolExecutor cannot do this job:

- When one process dies it ends the others, and fails every pending task with the same
  BrokenProcessPool. We must know which heat killed its worker, and play that one again.
- Its "spawn" and "forkserver" processes run the caller's main script again, so a script without
  a `__main__` guard would start its run in every worker. "fork" is unsafe, as bots have threads.
- Before Python 3.14 it cannot stop a running task, as Ctrl-C and an early verdict need.
- Its processes outlive a parent that is killed.

Both ends are ours, so they exchange pickles: a plan, then heat numbers one way and heats back.
Meanwhile a worker may send a numbered question about a recorded call, and waits for its answer.
"""

import itertools
import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any, NoReturn, cast

import cloudpickle

import yokohama
from yokohama import logs, sigterm
from yokohama.bots import shipping
from yokohama.bots.entries import launchers_of
from yokohama.bots.lives.ending import ENDING_SECONDS, end_process
from yokohama.bots.pickling import pickle_with_classes
from yokohama.bots.processes import supervisor
from yokohama.errors import RunError, YokohamaError
from yokohama.experiments.plan import Plan
from yokohama.experiments.recorder import HeatRecorder
from yokohama.guard.call_line import STOPPED, Ask
from yokohama.records.heat import Heat

ATTEMPTS = 3
_START = "from yokohama.experiments.execution.worker import serve; serve()"


def pack_job(plan: Plan, keeps: bool, is_for_cluster: bool = False) -> bytes:
    """All that a worker needs: the bots' code and, for another machine, their other files."""
    launchers = launchers_of(plan.bots)
    classes = {cls for each in launchers for cls in each.spec.given_classes()}
    shipments = [shipping.pack(each.manifest) for each in launchers] if is_for_cluster else []
    paths = [os.path.abspath(path) for path in sys.path]
    payload = pickle_with_classes((plan, shipments), classes)
    return pickle.dumps((yokohama.__version__, paths, logs.shown, keeps, payload))


class Worker:
    """Plays heats, and starts its process again whenever that dies."""

    def __init__(self, job: bytes, idle_seconds: float | None = None) -> None:
        self.job = job
        self._idle_seconds = idle_seconds
        self._process: subprocess.Popen[bytes] | None = None
        self.is_open = True

    def play(self, indexes: Sequence[int], ask: Ask | None = None) -> list[Heat]:
        """Play the heats. There are several only in a run whose heats overlap."""
        for _ in range(ATTEMPTS):
            process = self._running()
            assert process.stdin and process.stdout
            try:
                _send(process.stdin, indexes)
                while isinstance(reply := pickle.load(process.stdout), tuple):
                    _send(process.stdin, (reply[0], ask and ask(*reply[1])))
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                status = self._reap()
                if ask:
                    for index in indexes:
                        ask("lost", (index,))
                continue
            if isinstance(reply, Exception):
                raise reply
            return cast(list[Heat], reply)
        raise RunError(
            f"heat {indexes[0]} killed its worker {ATTEMPTS} times (exit status {status}): "
            "a bot may be crashing the interpreter, and --isolate will name it"
        )

    def close(self) -> None:
        """End the process, from any thread. It exits as soon as its input closes."""
        self.is_open = False
        if process := self._process:
            assert process.stdin
            with suppress(OSError, subprocess.TimeoutExpired):
                process.stdin.close()
                process.wait(2 * ENDING_SECONDS)
        self._reap()

    def _running(self) -> "subprocess.Popen[bytes]":
        if not self.is_open:
            raise RunError("the run has stopped")
        if self._process and self._process.poll() is not None:
            self._reap()
        if not self._process:
            self._process = supervisor.start_worker(_START)
            assert self._process.stdin
            with suppress(OSError):
                _send(self._process.stdin, (self.job, self._idle_seconds))
        return self._process

    def _reap(self) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        with suppress(OSError), process:
            process.kill()
        return process.returncode


def _send(pipe: IO[bytes], value: object) -> None:
    pipe.write(pickle.dumps(value))
    pipe.flush()


def serve() -> NoReturn:
    sigterm.leave_to_parent()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
    numbers, asking = itertools.count(), threading.Lock()

    def ask(*question: object) -> Any:
        with asking:  # a thread that was stopped may have left its answer unread
            _send(replies, (number := next(numbers), question))
            for at, answer in iter(answers.get, None):
                if at == number:
                    return answer
            answers.put(None)  # for the next to ask
            return STOPPED

    def listen() -> None:
        # On its own thread, so that a worker in mid-heat still ends with its parent.
        with suppress(EOFError, pickle.UnpicklingError):
            inbox.put(pickle.load(requests))
            while True:
                message = pickle.load(requests)
                (answers if isinstance(message, tuple) else inbox).put(message)
        answers.put(None)
        end_process(0)

    threading.Thread(target=listen, daemon=True).start()
    job, idle_seconds = inbox.get()
    opened = None
    with suppress(queue.Empty, BrokenPipeError):
        while True:
            indexes = inbox.get(timeout=idle_seconds)
            reply: list[Heat] | Exception
            try:
                plan, keeps = opened = opened or _open(job)
                plan.ask = ask
                with plan.overlapping(indexes):
                    reply = [plan.play_heat(HeatRecorder(index, keeps)) for index in indexes]
            except YokohamaError as error:
                reply = type(error)(f"on a worker: {error}")
            except Exception:
                reply = RuntimeError(f"heat {indexes[0]} failed:\n{traceback.format_exc()}")
            _send(replies, reply)
    end_process(0)


def _open(job: bytes) -> tuple[Plan, bool]:
    version, paths, shown, keeps, payload = pickle.loads(job)
    if version != yokohama.__version__:
        raise RunError(f"Yokohama is {yokohama.__version__} there, not {version}: install the same")
    sys.path += [path for path in paths if path not in sys.path]
    if shown:
        logs.show(*shown)
    try:
        plan, shipments = cloudpickle.loads(payload)
    except ImportError as error:
        raise RunError(f"{error}; install it there, or give the bot as a file") from None
    for launcher, shipment in zip(launchers_of(plan.bots), shipments):
        root = shipping.unpack(shipment, launcher.manifest, launcher.spec.label)
        if root != launcher.manifest.root:
            launcher.move_to(root)
    return plan, keeps

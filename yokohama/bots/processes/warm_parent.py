"""The process from which bots' processes are forked. It has one thread, and learns no secret.

For each child the engine sends four descriptors: a line to this process, the child's two pipes, and
its socket for recorded calls. The child's Ending is written to the line. When the engine shuts the
line, the child's group is killed, and then the line is closed from this end.
"""

import gc
import os
import pickle
import selectors
import signal
import socket
import sys
from contextlib import suppress
from time import monotonic
from typing import NoReturn

from yokohama import sigterm
from yokohama.bots.files import INSTALLED
from yokohama.bots.loading import prepare_tools
from yokohama.bots.processes import child
from yokohama.bots.processes.protocol import MAX_ENTRIES, Ending
from yokohama.bots.processes.sandbox import system_calls
from yokohama.bots.processes.sandbox.private_folder import is_larger_than, remove_folder

MEASURE_SECONDS = 0.25  # between looks at the size of private folders


class _Forked:
    def __init__(self, pid: int, line: socket.socket, folder: str, most_bytes: int) -> None:
        self.pid, self.line, self.folder, self.most_bytes = pid, line, folder, most_bytes
        self.has_ended = self.is_released = self.wrote_too_much = False

    def kill(self) -> None:
        with suppress(OSError):
            os.killpg(self.pid, signal.SIGKILL)
        if not self.has_ended:  # it may not lead its group yet
            os.kill(self.pid, signal.SIGKILL)


class _WarmParent:
    def __init__(self, requests: socket.socket) -> None:
        self._requests = requests
        self._children: list[_Forked] = []
        self._selector = selectors.PollSelector()  # which has no descriptor for a child to share
        self._woken, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        for source in requests, self._woken:
            self._selector.register(source, selectors.EVENT_READ)

    def run(self) -> None:
        """Fork, reap and kill children until the engine has gone."""
        measured = monotonic()
        while True:
            for key, _ in self._selector.select(MEASURE_SECONDS if self._children else None):
                if key.data:
                    self._release(key.data)
                elif key.fd == self._woken:
                    os.read(self._woken, 4096)
                    self._reap()
                elif not self._fork():
                    return
            if monotonic() - measured > MEASURE_SECONDS:
                self._measure()
                measured = monotonic()

    def kill_all(self) -> None:
        for each in self._children:
            each.kill()
        for each in self._children:
            with suppress(ChildProcessError):
                os.waitpid(each.pid, 0)

    def _fork(self) -> bool:
        message, descriptors, *_ = socket.recv_fds(self._requests, 1, 4)
        if not message:
            return False
        line, pipes = socket.socket(fileno=descriptors[0]), descriptors[1:]
        try:
            folder, most_bytes = pickle.loads(line.recv(1 << 16))  # from the engine
            pid = os.fork()
        except OSError:  # the engine sees the line close
            line.close()
        else:
            if not pid:
                self._become_child(line, *pipes)
            self._children.append(forked := _Forked(pid, line, folder, most_bytes))
            self._selector.register(line, selectors.EVENT_READ, forked)
        for pipe in pipes:
            os.close(pipe)
        return True

    def _become_child(self, line: socket.socket, *pipes: int) -> NoReturn:
        try:
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for each in line, self._requests, *(other.line for other in self._children):
                each.close()
            child.run(pipes)
        finally:
            os._exit(70)

    def _release(self, forked: _Forked) -> None:
        self._selector.unregister(forked.line)
        forked.is_released = True
        forked.kill()
        self._forget_if_done(forked)

    def _reap(self) -> None:
        with suppress(ChildProcessError):
            while (found := os.wait4(-1, os.WNOHANG))[0]:
                pid, status, usage = found
                for each in [each for each in self._children if each.pid == pid]:
                    each.has_ended, seconds = True, usage.ru_utime + usage.ru_stime
                    ending = Ending(os.waitstatus_to_exitcode(status), seconds, each.wrote_too_much)
                    with suppress(OSError):
                        each.line.send(ending.packed())
                    self._forget_if_done(each)

    def _forget_if_done(self, forked: _Forked) -> None:
        if forked.has_ended and forked.is_released:
            self._children.remove(forked)
            forked.line.close()

    def _measure(self) -> None:
        for each in self._children:
            if each.folder and is_larger_than(each.folder, each.most_bytes, MAX_ENTRIES):
                each.wrote_too_much = True
                each.kill()


def serve(requests: int, scratch_folder: str) -> None:
    sigterm.leave_to_parent()
    system_calls.adopt_orphans()
    prepare_tools()
    child.warm_up()
    for path in [path for path in sys.path_importer_cache if not path.startswith(INSTALLED)]:
        del sys.path_importer_cache[path]  # which lists the names of the user's files
    gc.freeze()  # so that no child goes through these objects, which would copy their pages
    parent = _WarmParent(socket.socket(fileno=requests))
    try:
        parent.run()
    finally:
        parent.kill_all()
        remove_folder(scratch_folder)
    os._exit(0)

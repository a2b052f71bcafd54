"""Starts the command, and Yokohama's workers, without waiting for their imports each time.

While `warm_starts` is on, `subprocess.Popen` forks these programs from a template: a process that
has done their imports and little else. The result is an ordinary child of the caller, with its own
folder, environment, streams, signals and exit status. It is forked twice, so that it is an orphan,
and the caller adopts it. That needs Linux. Elsewhere, and in a test marked `cold`, every process
is a new interpreter.

Run as a script, this file is the template.
"""

import atexit
import ctypes
import gc
import inspect
import io
import os
import pickle
import runpy
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from importlib import import_module

WORKER = "yokohama.experiments.execution.worker"
FOR_PLAY = (
    "yokohama.cli",
    "yokohama.cli.presenting",
    "yokohama.experiments.api",
    WORKER,
    "pydantic.type_adapter",  # which typer imports once it parses arguments
    "psutil",
)
FOR_SERVERS = (
    *FOR_PLAY,
    "yokohama.live.services",
    "yokohama.live.web.server",
    "fastapi_offline",
    "redis",
    "uvicorn.loops.uvloop",
    "uvicorn.protocols.http.httptools_impl",
    "websockets.server",
)
_SET_CHILD_SUBREAPER = 36  # from <linux/prctl.h>

_execute_cold = subprocess.Popen._execute_child
_templates = {}
_lock = threading.Lock()


def _imports_for(command):
    """What a template imports for this command, or None if the command gets a new interpreter."""
    match command:
        case [sys.executable, "-m", "yokohama", "serve" | "web" | "engine" | "repository", *_]:
            return FOR_SERVERS
        case [sys.executable, "-m", "yokohama", *_]:
            return FOR_PLAY
        case [sys.executable, "-P", "-c", code] if code.startswith(f"from {WORKER} import"):
            return (WORKER,)


class _Template:
    def __init__(self, imports, environment):
        self._line, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            command = [sys.executable, "-P", __file__, str(theirs.fileno()), *imports]
            self._process = subprocess.Popen(command, env=environment, pass_fds=[theirs.fileno()])
        assert self._line.recv(16), "the template could not do its imports"
        atexit.register(self._close)

    def fork(self, request, streams):
        """The id of a new child of this process."""
        prctl = ctypes.CDLL(None).prctl
        prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        try:
            socket.send_fds(self._line, [pickle.dumps(request)], streams)
            pid = int(self._line.recv(16))
            self._line.recv(16)  # its first parent has gone
        finally:
            prctl(_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
        return pid

    def _close(self):
        self._process.kill()
        self._process.wait()
        self._line.close()


def _execute_warm(popen, *arguments):
    given = inspect.signature(_execute_cold).bind(popen, *arguments).arguments
    imports = _imports_for(given["args"])
    if not imports or given["preexec_fn"] or given["pass_fds"]:
        _execute_cold(popen, *arguments)
        return
    # An import may read the environment, so each environment has its own template.
    environment = dict(given["env"] or os.environ)
    environment.pop("PYTEST_CURRENT_TEST", None)
    key = imports, frozenset(environment.items())
    folder = os.path.abspath(given["cwd"] or ".")
    ends = [given[x] for x in ("p2cread", "p2cwrite", "c2pread", "c2pwrite", "errread", "errwrite")]
    streams = [n if end == -1 else end for n, end in enumerate([ends[0], ends[3], ends[5]])]
    with _lock:
        if key not in _templates:
            _templates[key] = _Template(imports, environment)
        request = given["args"][1:], folder, given["start_new_session"]
        popen.pid = _templates[key].fork(request, streams)
    popen._child_created = True
    popen._close_pipe_fds(*ends)


@contextmanager
def warm_starts(is_on):
    before = subprocess.Popen._execute_child
    is_on = is_on and sys.platform == "linux"
    subprocess.Popen._execute_child = _execute_warm if is_on else _execute_cold
    try:
        yield
    finally:
        subprocess.Popen._execute_child = before


def _serve(line):
    """Returns only in a new process, with its request and its streams."""
    line.send(b"ready")
    while True:
        request, streams, *_ = socket.recv_fds(line, 1 << 17, 3)
        if not request:
            os._exit(0)
        if not (parent := os.fork()):
            if pid := os.fork():
                line.send(b"%d" % pid)
                os._exit(0)
            line.close()
            return pickle.loads(request), streams
        os.waitpid(parent, 0)
        for each in streams:
            os.close(each)
        line.send(b"gone")


def _take_streams(streams):
    """As Python makes them when it starts."""
    for number, name in enumerate(["stdin", "stdout", "stderr"]):
        os.dup2(streams[number], number)
        os.close(streams[number])
        old, mode = getattr(sys, name), "wb" if number else "rb"
        binary = open(number, mode, 0 if number and old.write_through else -1, closefd=False)  # noqa: SIM115
        by_line = number == 2 or binary.isatty()
        new = io.TextIOWrapper(binary, old.encoding, old.errors, "\n", by_line, old.write_through)
        setattr(sys, name, new)
        setattr(sys, f"__{name}__", new)


def _run(arguments, folder, has_own_session):
    if has_own_session:
        os.setsid()
    os.chdir(folder)
    if arguments[0] == "-m":
        sys.argv[1:] = arguments[2:]
        sys.path.insert(0, folder)
        runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv[:] = ["-c"]
        exec(arguments[-1], {"__name__": "__main__"})


if __name__ == "__main__":
    for module in sys.argv[2:]:
        import_module(module)
    exec("from yokohama import *", {})  # as most of the tests' bots begin
    import_module("yokohama.bots.loading").prepare_tools()
    gc.freeze()  # or a child's collections would copy every page
    request, streams = _serve(socket.socket(fileno=int(sys.argv[1])))
    _take_streams(streams)
    _run(*request)

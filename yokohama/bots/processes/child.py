"""What a child of the warm parent does before it runs a bot: takes its limits, and is confined."""

import fcntl
import gc
import os
import pickle
import resource
import signal
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import yokohama
from yokohama.bots.processes import bot_server
from yokohama.bots.processes.protocol import CALLS, INBOUND, MAX_WRITTEN, OUTBOUND, Order, Rights
from yokohama.bots.processes.sandbox import denials, landlock, semaphores, system_calls
from yokohama.bots.specs.layout import users_modules


def warm_up() -> None:
    """In the warm parent, do once what every child would."""
    for name in dir(yokohama):  # for `from yokohama import *`
        getattr(yokohama, name)
    import_module("cloudpickle")
    users_modules()
    system_calls.prepare(Rights(landlock.version(), [], [], []))


def run(pipes: Sequence[int]) -> NoReturn:
    os.setpgid(0, 0)
    _keep_only(pipes)
    requests = open(INBOUND, "rb")  # noqa: SIM115
    order: Order = pickle.load(requests)
    os.chdir(order.folder)
    # A program's data is capped rather than its address space, of which a JVM reserves gigabytes.
    _limit(resource.RLIMIT_DATA if order.command else resource.RLIMIT_AS, order.memory_mb << 20)
    if order.rights:
        _limit(resource.RLIMIT_FSIZE, MAX_WRITTEN)
        _limit(resource.RLIMIT_CORE, 0)
        system_calls.give_up_privileges()
        landlock.restrict(order.rights)
        system_calls.restrict(order.rights)
    if order.command:
        _become_program(order.command, order.environment)
    os.environ.update(order.environment)
    tempfile.tempdir = None
    sys.path[:], sys.argv[1:] = order.paths or (), []
    if order.private_folder:
        denials.explain_in(order.private_folder)
        semaphores.keep_in_temporary_folder()
    gc.enable()
    bot_server.serve(requests, order)


def _keep_only(pipes: Sequence[int]) -> None:
    """Put its pipes at their known numbers, and close every other child's."""
    moved = [fcntl.fcntl(each, fcntl.F_DUPFD, CALLS + 1) for each in pipes]
    for descriptor, place in zip(moved, (INBOUND, OUTBOUND, CALLS)):
        os.dup2(descriptor, place, inheritable=False)
    os.dup2(1, 0)  # which is /dev/null
    os.closerange(CALLS + 1, max(*pipes, *moved, 16) + 1)


def _limit(kind: int, most: int) -> None:
    with suppress(ValueError):  # it is lower already, or this system has no such limit
        resource.setrlimit(kind, (most, most))


def _become_program(command: list[str], environment: dict[str, str]) -> NoReturn:
    for stream in 1, 2:
        os.dup2(OUTBOUND, stream)
    for ignored in signal.SIGPIPE, signal.SIGXFSZ:  # by Python, and that would be inherited
        signal.signal(ignored, signal.SIG_DFL)
    try:
        os.execvpe(command[0], command, environment)
    except OSError as error:
        os.write(2, os.fsencode(f"cannot run {command[0]}: {error.strerror}\n"))
    os._exit(1)

"""Runs a command in this process, which is far quicker than support.commands.

It does not suit a command that reads its input, or leaves a thread behind.
"""

import json
import logging
import os
import subprocess
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from tempfile import TemporaryFile

from yokohama import logs
from yokohama.cli import exit_status


@contextmanager
def _redirected(descriptor, redirect, file):
    """Both the descriptor and the stream, because --json moves the descriptor."""
    saved = os.dup(descriptor)
    os.dup2(file.fileno(), descriptor)
    try:
        with open(descriptor, "w", encoding="utf-8", closefd=False) as stream, redirect(stream):
            yield
    finally:
        os.dup2(saved, descriptor)
        os.close(saved)


@contextmanager
def _logs_put_back():
    """A server's command turns them on, even if it then refuses to start."""
    logger = logging.getLogger("yokohama")
    before = logs.shown, logger.handlers[:], logger.level, logger.propagate
    try:
        yield
    finally:
        logs.shown, logger.handlers[:], level, logger.propagate = before
        logger.setLevel(level)


@_logs_put_back()
def yokohama(*args, status=0):
    with TemporaryFile("w+", encoding="utf-8") as out, TemporaryFile("w+", encoding="utf-8") as err:
        with _redirected(1, redirect_stdout, out), _redirected(2, redirect_stderr, err):
            found = exit_status([str(each) for each in args])
        out.seek(0)
        err.seek(0)
        done = subprocess.CompletedProcess(args, found, out.read(), err.read())
    assert done.returncode == status, done.stdout[-2000:] + done.stderr[-4000:]
    return done


def as_json(*args, **options):
    return json.loads(yokohama(*args, "--json", **options).stdout)


def refusal(*args):
    """The one line with which bad input is refused."""
    done = yokohama(*args, status=2)
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr

"""Runs the real command in a process of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

from yokohama import __all__ as PUBLIC

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "yokohama"]


def yokohama(*args, status=0, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, args)], capture_output=True, text=True, timeout=150, **options
    )
    assert done.returncode == status, done.stdout[-2000:] + done.stderr[-4000:]
    return done


def as_json(*args, **options):
    return json.loads(yokohama(*args, "--json", **options).stdout)


def refusal(*args, **options):
    """The one line with which bad input is refused."""
    done = yokohama(*args, status=2, **options)
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def start(*args, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, args)], text=True, **pipes | options)


def write_bot(body, name="Mine", file="mine.py", extra=""):
    """A bot file whose next_move has the given body."""
    # Not `*`, with which each new process would import the solver and NumPy.
    names = {"Player", *re.findall(r"\w+", f"{body} {extra}")} & set(PUBLIC)
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text(
        f"import os, sys, time\nfrom yokohama import {', '.join(sorted(names))}\n"
        f"class {name}(Player):\n    def next_move(self, spot):\n"
        + textwrap.indent(textwrap.dedent(body).strip(), " " * 8)
        + "\n"
        + textwrap.indent(textwrap.dedent(extra), " " * 4)
    )
    return file


def program(*names):
    """The path of a program that a test needs. Without it a user skips, and CI fails."""
    for name in names:
        if path := shutil.which(name):
            return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


def wait_until(condition, seconds=40):
    """For what another process does, of which there is no event to wait on."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return found

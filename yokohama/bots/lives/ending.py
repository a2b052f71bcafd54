"""Does for bots what the interpreter does as it exits, in a process that must leave abruptly."""

import atexit
import gc
import io
import os
import sys
import threading
from contextlib import suppress
from typing import Any, NoReturn

ENDING_SECONDS = 10
# The order in which to close files that write through each other. Others, like GzipFile, are at 1.
_LAYERS: dict[type, int] = {
    io.TextIOWrapper: 0,
    io.BufferedWriter: 2,
    io.BufferedRandom: 2,
    io.FileIO: 3,
}
_MAX_OPENED = 100_000
_FILE: Any = io.IOBase.__base__  # of every file: far quicker to test for than the abstract class

_opened: set[str] = set()  # by bots, for writing, by the names that they gave
_unflushed: set[str] = set()  # the paths of those that may still be open


def note_opened(name: str) -> None:
    if len(_opened) < _MAX_OPENED:
        _opened.add(name)
        _unflushed.add(os.path.abspath(name))


def open_files() -> list[io.IOBase]:
    """The files that are open for writing, each before any that it writes through."""
    standard = [sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__]
    files = []
    for each in gc.get_objects():
        if issubclass(type(each), _FILE) and not any(each is stream for stream in standard):
            with suppress(Exception):
                if not each.closed and each.writable() and each.fileno() > 2:
                    files.append(each)
    return sorted(files, key=lambda file: _LAYERS.get(type(file), 1))


def flush_bots_files() -> None:
    """Flush the files that bots have left open.

    Finding the file objects is slow, so this first asks the system whether any is open.
    """
    if _unflushed:
        import psutil

        paths = set(map(os.path.realpath, _unflushed.copy()))
        _unflushed.clear()
        _unflushed.update(paths & {each.path for each in psutil.Process().open_files()})
        if _unflushed:
            for file in _bots_files():
                with suppress(Exception):
                    file.flush()


def close_bots_files() -> None:
    """Close them at exit, as Python can miss a file that a cycle or a thread refers to."""
    for file in _bots_files():
        with suppress(Exception):
            file.close()


def _bots_files() -> list[io.IOBase]:
    files = open_files() if _opened else []
    return [file for file in files if str(getattr(file, "name", "")) in _opened]


def end_process(status: int) -> NoReturn:
    """Run the atexit functions, close open files, and exit without waiting for any thread."""
    timer = threading.Timer(ENDING_SECONDS, os._exit, [status])
    timer.daemon = True
    try:
        timer.start()
        # What shuts down concurrent.futures' pools. It is private, so it may be missing.
        for function in reversed(getattr(threading, "_threading_atexits", [])):
            with suppress(Exception):
                function()
        atexit._run_exitfuncs()
        for stream in sys.stdout, sys.stderr:
            with suppress(Exception):
                stream.flush()
        for file in open_files():
            with suppress(Exception):
                file.close()
    finally:
        os._exit(status)

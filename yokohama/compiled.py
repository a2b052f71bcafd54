"""Chooses between the compiled modules and their source, before any of them is imported.

The compiled modules use each other's C structures, so it is all of them or none. They are used
only if the build left its list of checksums, and every source file still matches it.
"""

import os
import sys
import zlib
from collections.abc import Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location

SWITCH = "YOKOHAMA_UNCOMPILED"
LONG_SECONDS = 3.0

_PACKAGE = os.path.dirname(__file__)
_REINSTALL = "install it again (`pip install -e .` in a clone, or else with `--force-reinstall`)"


def _read(name: str) -> bytes:
    try:
        with open(os.path.join(_PACKAGE, name), "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""


def _choose() -> tuple[set[str], str]:
    """The modules to load compiled or, if there are none, what a long run should say."""
    if os.environ.get(SWITCH, "0") not in ("", "0"):
        return set(), f"unset {SWITCH}"
    lines = _read(f"built{EXTENSION_SUFFIXES[0]}.txt").decode().splitlines()
    checksums = dict(line.split() for line in lines)
    if not checksums:
        return set(), f"install a C compiler and Python's headers, then {_REINSTALL}"
    for name, checksum in checksums.items():
        if str(zlib.crc32(_read(name))) != checksum:
            _advise(f"yokohama/{name} has changed since it was compiled, so {_REINSTALL}")
            os.environ[SWITCH] = "1"  # or each worker process would say it again
            return set(), ""
    return {"yokohama." + name.partition(".")[0].replace("/", ".") for name in checksums}, ""


def _advise(remedy: str) -> None:
    print(f"note: Yokohama is running uncompiled, which is slower: {remedy}.", file=sys.stderr)


class _SourceFinder:
    """Python prefers a binary to the source beside it. This overrules it for stale ones."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        if path and name.startswith("yokohama.") and name not in _modules:
            stem = os.path.join(path[0], name.rpartition(".")[2])
            if os.path.exists(stem + EXTENSION_SUFFIXES[0]) and os.path.exists(stem + ".py"):
                return spec_from_file_location(name, stem + ".py")
        return None


def advise_if_slow(seconds: float) -> None:
    """Say how to get the compiled build, once, if an uncompiled job has taken this long."""
    global _remedy
    if _remedy and seconds > LONG_SECONDS:
        remedy, _remedy = _remedy, ""
        _advise(remedy)


def zeros(count: int) -> list[int]:
    """Stands for a C array in uncompiled code."""
    return [0] * count


def float_zeros(count: int) -> list[float]:
    return [0.0] * count


def let_python_run() -> None:
    """For a long compiled loop to call now and then.

    This module is never compiled. Only on entering Python code does the interpreter switch
    threads, and deliver Ctrl-C or the watchdog's timeout.
    """


_modules, _remedy = _choose()
COMPILED = bool(_modules)
sys.meta_path.insert(0, _SourceFinder)

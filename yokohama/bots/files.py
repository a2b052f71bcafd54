"""Listing and hashing a bot's files, and telling them from installed software."""

import hashlib
import os
import site
import sys
import sysconfig
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from yokohama.errors import InputError

MAX_FILES = 100_000
MAX_SOURCE = 20 << 20  # bytes in a file of code
INSTALLED = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    *(each for each in sys.path if each.endswith(("site-packages", "dist-packages"))),
    site.getusersitepackages(),  # which is inside the folder of a bot at ~/bot.py
)
CACHES = {"__pycache__", "node_modules", "runs"}  # folders that are no part of a bot
ENVIRONMENT = "pyvenv.cfg"  # marks a virtual environment, which has these folders beside it
ENVIRONMENT_FOLDERS = {"bin", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts"}
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "Thumbs.db", "desktop.ini"}
_RUN_MARKS = b"YOKO", b"YOKR"  # at byte 68 of a stored run, and of a file of rooms
BESIDE_A_DATABASE = "-wal", "-shm", "-journal"

Stamp = tuple[int, int] | None  # a file's size and time, or None if there is no file


def is_users_module(name: str) -> bool:
    """Whether a module that has been imported is neither installed nor Yokohama's."""
    file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
    return bool(file) and not str(file).startswith(INSTALLED) and name.split(".")[0] != "yokohama"


def is_within(path: str, folders: Collection[str]) -> bool:
    """Whether an absolute path is one of these, or lies beneath one."""
    while path not in folders:
        path, child = os.path.dirname(path), path
        if path == child:
            return False
    return True


def from_current_folder(path: Path) -> str:
    """A path for a message: relative if it is beneath the current folder, and otherwise whole."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def hash_file(path: Path) -> str | None:
    """A file's SHA-256, or None if it cannot be read or is a stored run."""
    try:
        if not path.is_file() or is_run(path):
            return None
        if path.suffix == ".py" and path.stat().st_size <= MAX_SOURCE:
            return hash_code(path.read_bytes())
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def read_code(path: Path) -> bytes:
    """A source file's bytes. Raises InputError if it is too large or cannot be read."""
    try:
        if path.stat().st_size > MAX_SOURCE:
            raise InputError(f"{path} is over {MAX_SOURCE >> 20} MB; keep data in its own file")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the bot {path}: {error.strerror}; check the path") from None


def hash_code(text: bytes) -> str:
    """A hash that a change of line endings leaves alone."""
    return hashlib.sha256(text.replace(b"\r\n", b"\n")).hexdigest()


def is_run(path: Path) -> bool:
    """Whether a regular file is one that Yokohama stores play in. Raises OSError."""
    with path.open("rb") as file:
        return file.read(72)[68:] in _RUN_MARKS


def stamp_of(path: Path | str) -> Stamp:
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    return found.st_size, found.st_mtime_ns


def files_in(folder: Path) -> Iterator[Path]:
    """All but caches, hidden files, virtual environments and SQLite's temporary files."""
    count = 0
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [each for each in folders if is_own_folder(Path(parent, each))]
        if (count := count + 1 + len(names)) > MAX_FILES:
            raise InputError(f"{folder} has over {MAX_FILES:,} files: give the bot's own .py file")
        yield from (Path(parent, name) for name in names if is_own_file(name))


def is_own_folder(path: Path) -> bool:
    """Whether a folder inside a bot's is part of the bot."""
    if is_clutter(path.name) or path.name in CACHES:
        return False
    if os.path.exists(path / ENVIRONMENT) or is_in_environment(path):
        return False
    return not (path.is_symlink() and any(map(path.samefile, path.parents)))  # a loop


def is_clutter(name: str) -> bool:
    """Whether a file or folder is hidden, or is one that tools leave behind."""
    return name[0] == "." or name in _CLUTTER


def is_in_environment(path: Path) -> bool:
    """Whether it is a folder of a virtual environment, which may have been made round a bot."""
    return path.name in ENVIRONMENT_FOLDERS and os.path.exists(path.with_name(ENVIRONMENT))


def is_own_file(name: str) -> bool:
    return name[0] != "." and not name.endswith((".pyc", *BESIDE_A_DATABASE))


def is_standard_output(path: Path) -> bool:
    """Whether this process's output or errors are redirected to it."""
    for stream in sys.stdout, sys.stderr:
        with suppress(OSError, ValueError, AttributeError):  # it is closed, or is no file
            if os.path.samestat(os.fstat(stream.fileno()), path.stat()):
                return True
    return False

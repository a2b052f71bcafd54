"""What can go wrong with a run's file: finds damage in what is read, and explains it in one line.

All that is read is checked, so that damage is never confused with a bug of ours.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from yokohama.errors import InputError, RunError
from yokohama.text import clip, printable, quoted


class Damage(Exception):
    """A file holds something that Yokohama cannot have written."""


def checked(value: object, expected: Any, what: str) -> Any:
    """`value` as the expected type. Raises Damage, naming `what`, if it is of another."""
    try:
        return msgspec.convert(value, expected, builtin_types=[bytes])
    except msgspec.ValidationError as error:
        raise Damage(f"{what}: {error}") from None


def checked_json(text: object, expected: Any, what: str) -> Any:
    """JSON text as the expected type. Raises Damage, naming `what`, if it is not that.

    The standard library parses it, because msgspec refuses half a surrogate pair.
    """
    if not isinstance(text, str | bytes):
        raise Damage(f"{what}: not text")
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Damage(f"{what}: {error}") from None
    return checked(value, expected, what)


def no_run(path: Path) -> InputError:
    return InputError(
        f"{path} is not a Yokohama run, or is damaged: "
        "give a file that a command such as match wrote"
    )


@contextmanager
def explained(path: Path, is_writing: bool) -> Iterator[None]:
    """Turn errors of the file or its disk into one-line errors. Our own bugs pass unchanged."""
    try:
        yield
    except sqlite3.IntegrityError:
        raise RunError(f"another process is writing {path}: let it finish") from None
    except sqlite3.OperationalError as error:
        # These come from a broken schema, and from text that is not UTF-8.
        if getattr(error, "sqlite_errorname", "SQLITE_ERROR") == "SQLITE_ERROR":
            raise _damaged(path, error) from None
        if not is_writing:
            cause = _one_line(error)
            raise InputError(f"cannot read {path}: {cause}; check the file") from None
        if error.sqlite_errorname.startswith("SQLITE_READONLY"):
            remedy = "copy it to a folder that you can write to"
            raise InputError(f"{path} is read-only here: {remedy}") from None
        raise RunError(
            f"cannot write {path}: {error}; what is stored is safe, so free some space "
            f"if the disk is full, then run: yokohama resume {quoted(path)}"
        ) from None
    except sqlite3.ProgrammingError:
        raise  # our own mistake, though it is a DatabaseError too
    except (Damage, sqlite3.DatabaseError, UnicodeDecodeError) as error:
        # sqlite3 raises the last when SQLite's message quotes damaged bytes.
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise no_run(path) from None
        raise _damaged(path, error) from None


def _damaged(path: Path, error: Exception) -> InputError:
    return InputError(f"{path} is damaged ({_one_line(error)}): restore it from a copy")


def _one_line(error: Exception) -> str:
    """The error's message, cut short: SQLite's can quote any amount of the file."""
    return printable(clip(str(error)))

"""Turns what a run's file or its disk can cause into one line."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from yokohama.errors import InputError, RunError
from yokohama.records.damage import Damage
from yokohama.text import clip, printable, quoted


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

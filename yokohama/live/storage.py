"""What the repository keeps on disk: JSON documents by name, in one SQLite table."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from msgspec import DecodeError
from msgspec.json import decode, encode

from yokohama.errors import InputError, RunError
from yokohama.records.checksums import LIVE_COLUMNS
from yokohama.records.files import cannot_write

T = TypeVar("T")


class Documents:
    """Reads and writes the documents of an open file, and makes their table if there is none."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        with self.transaction():
            db.execute(f"CREATE TABLE IF NOT EXISTS live ({LIVE_COLUMNS})")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit the writes inside it together. Raises RunError if that fails."""
        try:
            with self._db:
                yield
        except sqlite3.OperationalError as error:
            remedy = "free some space, and start again with the same --out"
            raise RunError(f"cannot store the play: {error}; {remedy}") from None

    def names(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT key FROM live")]

    def read(self, name: str, kind: type[T], default: T) -> T:
        """The document, or `default` if there is none. Raises InputError if it is not a `kind`."""
        row = self._db.execute("SELECT value FROM live WHERE key = ?", [name]).fetchone()
        try:  # the hook builds a Counter
            return decode(row[0], type=kind, dec_hook=lambda cls, x: cls(x)) if row else default
        except DecodeError as error:
            raise InputError(f"the stored {name} is damaged ({error}): change --out") from None

    def write(self, name: str, value: object) -> None:
        """Store a document, or delete it if `value` is None. Call this inside a transaction."""
        if value is None:
            self._db.execute("DELETE FROM live WHERE key = ?", [name])
        else:
            self._db.execute("REPLACE INTO live VALUES (?, ?)", (name, encode(value).decode()))


@contextmanager
def sole_use(path: Path) -> Iterator[None]:
    """Keep a second server off a file. The system drops the lock however the process ends.

    The lock's file stays: if it were removed, two servers could each lock a file of that name.
    """
    lock = FileLock(f"{path}.lock", timeout=0)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"another server is using {path}: stop it, or change --out") from None
    except OSError as error:
        raise RunError(cannot_write(path, error, "--out")) from None
    try:
        yield
    finally:
        lock.release()

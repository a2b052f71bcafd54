"""What the repository keeps on disk: JSON documents by key, in one SQLite table."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from yokohama.errors import InputError, RunError
from yokohama.records.checksums import LIVE_COLUMNS
from yokohama.records.files import cannot_write


class Documents:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        with self.transaction():
            db.execute(f"CREATE TABLE IF NOT EXISTS live ({LIVE_COLUMNS})")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Raises RunError if it cannot be committed."""
        try:
            with self._db:
                yield
        except sqlite3.OperationalError as error:
            remedy = "free some space, and start again with the same --out"
            raise RunError(f"cannot store the play: {error}; {remedy}") from None

    def read(self) -> dict[str, Any]:
        return {key: json.loads(value) for key, value in self._db.execute("SELECT * FROM live")}

    def write(self, key: str, value: object) -> None:
        """Call it inside a transaction. None deletes."""
        if value is None:
            self._db.execute("DELETE FROM live WHERE key = ?", [key])
        else:
            self._db.execute("REPLACE INTO live VALUES (?, ?)", (key, json.dumps(value)))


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

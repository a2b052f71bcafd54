"""What the repository keeps on disk: JSON documents by key, in one SQLite table."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from yokohama.errors import InputError, RunError
from yokohama.records.files import cannot_write

ROOMS_FORMAT = 1
ROOMS_ID = 0x594F4B52  # "YOKR"


class Vault:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        with self.transaction():
            db.execute("CREATE TABLE IF NOT EXISTS live (key TEXT PRIMARY KEY, value TEXT)")

    def transaction(self) -> AbstractContextManager[None]:
        return _committed(self.db)

    def read(self) -> dict[str, Any]:
        return {key: json.loads(value) for key, value in self.db.execute("SELECT * FROM live")}

    def write(self, key: str, value: object) -> None:
        """Inside a transaction. None deletes."""
        if value is None:
            self.db.execute("DELETE FROM live WHERE key = ?", [key])
        else:
            self.db.execute("REPLACE INTO live VALUES (?, ?)", (key, json.dumps(value)))


@contextmanager
def _committed(db: sqlite3.Connection) -> Iterator[None]:
    try:
        with db:
            yield
    except sqlite3.OperationalError as error:
        remedy = "free some space, and start again with the same --out"
        raise RunError(f"cannot store the play: {error}; {remedy}") from None


@contextmanager
def rooms_file(path: Path | None) -> Iterator[Vault]:
    """Open or create the rooms' file. With no path, nothing outlasts the process."""
    try:
        db = sqlite3.connect(path or ":memory:", check_same_thread=False)
        if not db.execute("PRAGMA page_count").fetchone()[0]:
            stamp = f"PRAGMA application_id = {ROOMS_ID}; PRAGMA user_version = {ROOMS_FORMAT}"
            db.executescript(f"BEGIN; {stamp}; COMMIT")
        is_ours = db.execute("PRAGMA application_id").fetchone()[0] == ROOMS_ID
    except sqlite3.Error:
        is_ours = False
    if not is_ours:
        raise InputError(
            f"{path} is not a file of rooms: give a contest its config, or change --out"
        )
    if db.execute("PRAGMA user_version").fetchone()[0] > ROOMS_FORMAT:
        raise InputError(f"{path} is in a newer format: upgrade Yokohama")
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
    try:
        yield Vault(db)
    finally:
        db.close()


@contextmanager
def sole_use(path: Path) -> Iterator[None]:
    """Keep a second server off a file. The system drops the lock however the process ends."""
    lock = Path(f"{path}.lock")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.touch()
    except OSError as error:
        raise RunError(cannot_write(path, error, "--out")) from None
    db = sqlite3.connect(lock, timeout=0)
    try:
        db.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error:
        raise InputError(f"another server is using {path}: stop it, or change --out") from None
    try:
        yield
    finally:
        db.close()
        lock.unlink(missing_ok=True)

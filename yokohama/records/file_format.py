"""The tables of a run's file, and how a new one is made."""

import json
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import yokohama
from yokohama.errors import InputError, RunError
from yokohama.records.checksums import sealed
from yokohama.records.files import cannot_write

FORMAT = 3
APPLICATION_ID = 0x594F4B4F  # "YOKO"

# The columns of each table. The last is the checksum of the others.
TABLES = {
    "run": "kind TEXT, seed TEXT, settings TEXT, version TEXT, created TEXT, checksum INTEGER",
    "bots": """
    name TEXT PRIMARY KEY, spec TEXT, digest TEXT, parameters TEXT, purse INTEGER, source TEXT,
    checksum INTEGER""",
    "heats": """
    heat INTEGER PRIMARY KEY, hands INTEGER, summary TEXT, fault_counts TEXT, printed TEXT,
    prints_dropped TEXT, folded_hands TEXT, remembering TEXT, carried_over TEXT,
    checksum INTEGER""",
    "blocks": """
    first_hand INTEGER PRIMARY KEY, hands INTEGER, heat INTEGER, data BLOB, checksum INTEGER""",
    "tracebacks": "id INTEGER PRIMARY KEY, text TEXT UNIQUE, checksum INTEGER",
    "faults": """
    id INTEGER PRIMARY KEY, player TEXT, kind TEXT, method TEXT, detail TEXT, game INTEGER,
    number INTEGER, step INTEGER, move TEXT, legal TEXT, traceback INTEGER REFERENCES tracebacks,
    hand INTEGER, cause TEXT, heat INTEGER, checksum INTEGER""",
    "bot_files": "bot TEXT PRIMARY KEY, files TEXT, checksum INTEGER",
    "calls": """
    heat INTEGER, place TEXT, key TEXT, seating TEXT, player TEXT, game INTEGER, number INTEGER,
    step INTEGER, method TEXT, function TEXT, arguments TEXT, outcome TEXT, value TEXT,
    seconds REAL, time_limit REAL, hand INTEGER, checksum INTEGER, UNIQUE (heat, place, key)""",
}
INDEXES = tuple(f"CREATE INDEX {each}_by_hand ON {each} (hand)" for each in ("faults", "calls"))
ADD_RUN = "INSERT INTO run VALUES (?, ?, ?, ?, ?, ?)"
ADD_BOT = "INSERT INTO bots VALUES (?, ?, ?, ?, ?, ?, ?)"


class StoredBot(NamedTuple):
    name: str
    spec: str | None  # None for a class that was given in Python
    digest: str
    parameters: str  # JSON
    purse: int | None
    source: str | None = None  # the BOT as it was typed, if that is known


class Header(NamedTuple):
    kind: str
    seed: str
    settings: dict[str, Any]
    bots: Sequence[StoredBot]
    version: str = yokohama.__version__
    created: str = ""


def fresh_path(folder: Path, kind: str) -> Path:
    return folder / f"{kind}-{datetime.now():%Y%m%d-%H%M%S}-{os.urandom(2).hex()}.sqlite"


def create(path: Path, header: Header) -> None:
    """Make a new run's file, atomically and with its header. It never replaces a file."""
    draft = path.parent / f".{os.urandom(6).hex()}.draft"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if os.path.lexists(path):
            raise InputError(
                f"{path} exists, and a run never overwrites a file: choose another --out, "
                "or finish that run with yokohama resume"
            )
        draft.write_bytes(_first_bytes(header))
        for suffix in ("-wal", "-shm", "-journal"):  # of a deleted run of this name
            Path(f"{path}{suffix}").unlink(missing_ok=True)
        _publish(draft, path)
    except OSError as error:
        raise RunError(cannot_write(path, error, "--out")) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def run_row(header: Header) -> tuple[object, ...]:
    settings = json.dumps(header.settings)
    return sealed((header.kind, header.seed, settings, header.version, header.created))


def _first_bytes(header: Header) -> bytes:
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {FORMAT}")
        for table, columns in TABLES.items():
            db.execute(f"CREATE TABLE {table} ({columns})")
        for index in INDEXES:
            db.execute(index)
        created = datetime.now(UTC).isoformat(timespec="seconds")
        with db:
            db.execute(ADD_RUN, run_row(header._replace(created=created)))
            db.executemany(ADD_BOT, map(sealed, header.bots))
        return db.serialize()


def _publish(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except FileExistsError:
        raise
    except OSError:  # a file system without links
        path.touch(exist_ok=False)
        draft.replace(path)

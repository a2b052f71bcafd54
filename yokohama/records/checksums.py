"""Finds damage that leaves a run well formed. SQLite keeps no checksums of its own."""

import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

from yokohama.records.damage import Damage

LIVE_COLUMNS = "key TEXT PRIMARY KEY, value TEXT"  # of the table `live`


def sealed(row: Sequence[object]) -> tuple[object, ...]:
    """The row, with its checksum as one more column."""
    return *row, checksum(row)


def unsealed(row: Sequence[Any], what: str) -> Sequence[Any]:
    """The row without its checksum. Raises Damage, naming `what`, if they do not agree."""
    if row[-1] != checksum(row[:-1]):
        raise Damage(f"{what}: wrong checksum")
    return row[:-1]


def seal_contest(db: sqlite3.Connection) -> None:
    """Store one checksum for all of a contest's documents, which are saved together."""
    if documents := contest_documents(db):
        documents.pop("checksum", None)
        db.execute("REPLACE INTO live VALUES ('checksum', ?)", [_of_documents(documents)])


def check_contest(db: sqlite3.Connection) -> None:
    documents = contest_documents(db)
    if documents and documents.pop("checksum", None) != _of_documents(documents):
        raise Damage("the contest: wrong checksum")


def contest_documents(db: sqlite3.Connection) -> dict[str, str]:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'live'").fetchone():
        return {}  # no contest, or its server was killed before it had made the table
    return dict(db.execute("SELECT key, value FROM live"))


def check_table(db: sqlite3.Connection, table: str) -> None:
    query = "SELECT * FROM pragma_integrity_check(?, 'main')"
    if db.execute(query, [table]).fetchone() != ("ok",):
        raise Damage(f"its table {table} is broken")


def check_no_row_is_lost(db: sqlite3.Connection) -> None:
    """Raise Damage if a table lacks a row that its index, or the count of hands, says it has.

    The blocks of hands are too many to go through, so only the last is looked at. So are the calls.
    """
    query = (
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('blocks', 'calls')"
    )
    for (table,) in db.execute(query).fetchall():
        check_table(db, table)
    counted, last = db.execute(
        "SELECT (SELECT total(hands) FROM main.heats), "
        "(SELECT first_hand + hands - 1 FROM main.blocks ORDER BY first_hand DESC LIMIT 1)"
    ).fetchone()
    if counted != (last or 0):
        raise Damage("its heats and its hands do not agree")


def _of_documents(documents: dict[str, str]) -> str:
    keys = sorted(documents, key=str)
    return str(checksum([*keys, *map(documents.get, keys)]))


def checksum(values: Iterable[object]) -> int:
    parts = (each if isinstance(each, bytes) else str(each).encode() for each in values)
    return zlib.crc32(b"\0".join(parts))

"""Turns a run in an older format into the current one. Nothing else knows that there are any.

Format 2 lacks the table `calls`, a fault's cause, the settings' method, and what a heat says of
folded hands, of bots that remember and of prints that were not kept. Format 1 also lacks checksums,
the table `bot_files` and each bot's source. Its matches have another shape of summary, and its
hands have a flag in place of the name of the betting structure. In either, a hand may lack the
limit sizes, and its history is a list of actions, where it is now a list of numbers.

The upgrade is made in the connection's temporary tables, which SQLite looks in before the file's
own. So a reader sees the current format, and writes nothing, wherever the file is. The small
tables are copied. The large ones are views, which upgrade a row when it is read. A writer then
replaces the file's tables with these, in one transaction.

Damage is never sealed over. A copied row is checked first, and a row of a view has a wrong
checksum if its original had.
"""

import sqlite3

from yokohama.records import checksums
from yokohama.records.file_format import FORMAT, INDEXES, TABLES
from yokohama.records.migrations.copies import copy_small_tables
from yokohama.records.migrations.old_file import OldFile
from yokohama.records.migrations.views import view_large_tables


def upgrade_copy(db: sqlite3.Connection, format: int) -> None:
    """Have this connection read the current format, and leave the file as it is. Raises Damage."""
    with db:
        db.execute("BEGIN")  # so that the tables agree, even if the file is still being written
        _upgrade(db, format)


def upgrade_file(db: sqlite3.Connection) -> None:
    """Put the file into the current format, wholly or not at all. Raises Damage."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        (format,) = db.execute("PRAGMA user_version").fetchone()
        if format == FORMAT:  # another writer was first
            return
        _upgrade(db, format)
        checksums.check_no_row_is_lost(db)
        columns = TABLES | {"live": checksums.LIVE_COLUMNS}
        query = "SELECT name, type FROM sqlite_temp_master WHERE type != 'index'"
        upgraded = db.execute(query).fetchall()
        for name, _ in upgraded:
            db.execute(f"CREATE TABLE main.new_{name} ({columns[name]})")
            db.execute(f"INSERT INTO main.new_{name} SELECT * FROM temp.{name}")
        for name, kind in upgraded:
            db.execute(f"DROP {kind} temp.{name}")
        for name, _ in upgraded:
            db.execute(f"DROP TABLE IF EXISTS main.{name}")
            db.execute(f"ALTER TABLE main.new_{name} RENAME TO {name}")
        for index in INDEXES:
            db.execute(index)
        db.execute(f"PRAGMA user_version = {FORMAT}")


def _upgrade(db: sqlite3.Connection, format: int) -> None:
    old = OldFile(db, format)
    view_large_tables(old)
    copy_small_tables(old)

"""A run's file in format 1 or 2."""

import sqlite3
from typing import Any

from yokohama.records import checksums
from yokohama.records.damage import checked


class OldFile:
    def __init__(self, db: sqlite3.Connection, format: int) -> None:
        self.db = db
        self.has_checksums = format > 1
        # A contest that carried on went from format 1 to 2 with its hands as they were, and
        # without this table.
        self.begun_in = format if self.has_table("bot_files") else 1

    def has_table(self, name: str) -> bool:
        return bool(
            self.db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchone()
        )

    def rows(self, table: str, row_type: Any, what: str) -> list[Any]:
        """In order, and without their checksums. Raises Damage, naming `what`."""
        rows = self.db.execute(f"SELECT * FROM main.{table} ORDER BY rowid").fetchall()
        if self.has_checksums:
            rows = [checksums.unsealed(row, what) for row in rows]
        return [checked(row, row_type, what) for row in rows]

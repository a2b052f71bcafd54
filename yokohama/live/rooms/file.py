"""The rooms on disk: who sits where, with how many chips."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from attrs import asdict

from yokohama.errors import InputError
from yokohama.live.rooms.room import Room
from yokohama.live.storage import Documents

FORMAT = 1
APPLICATION_ID = 0x594F4B52  # "YOKR"
# Times on a clock that a restart resets, and what only the page shows.
_NOT_STORED = "last_seen", "rests_until", "is_away", "rebuys", "faults", "last_fault"


class RoomsFile:
    """Each room is one document, so saving it stores its seats and purses together."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self.issued = documents.read("issued", int, 0)  # the sum of all purses, as a check on them
        self.last_game = documents.read("last game", int, 0)

    def read_rooms(self) -> Iterator[tuple[Room, dict[str, int]]]:
        """Each room, with its purses by key."""
        for name in self._documents.names():
            if name.startswith("room "):
                data = self._documents.read(name, dict[str, Any], {})
                yield msgspec.convert(data, Room), data["purses"]

    def save_room(self, room: Room, purses: Mapping[str, int]) -> None:
        """An empty room is deleted."""
        data = asdict(room, filter=lambda field, _: field.name not in _NOT_STORED)
        document = data | {"purses": purses} if purses else None
        with self._documents.transaction():
            self._documents.write(f"room {room.game}", document)
            self._documents.write("issued", self.issued)

    def next_game(self) -> int:
        """A number that no room has had, so that a seed never deals the same hands twice."""
        self.last_game += 1
        with self._documents.transaction():
            self._documents.write("last game", self.last_game)
        return self.last_game


@contextmanager
def open_rooms_file(path: Path | None) -> Iterator[RoomsFile]:
    """Open or create it. With no path, nothing outlasts the process."""
    try:
        db = sqlite3.connect(path or ":memory:", check_same_thread=False)
        if not db.execute("PRAGMA page_count").fetchone()[0]:
            stamp = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}"
            db.executescript(f"BEGIN; {stamp}; COMMIT")
        is_ours = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    except sqlite3.Error:
        is_ours = False
    if not is_ours:
        raise InputError(
            f"{path} is not a file of rooms: give a contest its config, or change --out"
        )
    if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
        raise InputError(f"{path} is in a newer format: upgrade Yokohama")
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
    try:
        yield RoomsFile(Documents(db))
    finally:
        db.close()

"""One SQLite file per run. Each heat is one transaction, so it is there whole or not at all."""

import json
import os
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple, Self, TypedDict

from attrs import evolve

from yokohama.errors import InputError
from yokohama.guard.faults import BENCHED, Fault
from yokohama.records import checksums, connection, file_format, migrations
from yokohama.records.blocks import Block, unpack
from yokohama.records.calls import RecordedCall
from yokohama.records.checksums import sealed
from yokohama.records.damage import Damage, checked, checked_json, explained, no_run
from yokohama.records.fault_groups import FaultGroups
from yokohama.records.file_format import ADD_BOT, ADD_RUN, APPLICATION_ID, FORMAT, Header, StoredBot
from yokohama.records.heat import Heat, renumbered
from yokohama.records.played import PlayedHand, played_hand
from yokohama.text import encodable

_INTO_HEATS = f"INTO heats VALUES ({'?, ' * 9}?)"
_ADD_CALL = f"REPLACE INTO calls VALUES ({'?, ' * 16}?)"
_TRACEBACK = Fault._fields.index("traceback")  # stored as the id of its text


class Extent(NamedTuple):
    """How much of a run a reader has seen, since it may still be growing."""

    heats: int
    hands: int


class _ContestEnding(TypedDict):
    """The part of a contest's saved state that a reader needs."""

    phase: str
    verdict: str


class Store:
    """An open run file: its header, heats, hands and faults.

    The runner adds a heat at a time, a contest adds a hand at a time, and any number of readers
    may have the file open meanwhile. Reading a damaged file raises InputError. Failing to write
    raises RunError, and leaves what was stored before.
    """

    def __init__(self, path: Path, *, writing: bool = False) -> None:
        """Open a run. Raises InputError if the file is not a run, or is in a newer format."""
        self.path = path
        self._writing = writing
        self._lock = threading.RLock()  # for a transaction, as calls are added from any thread
        if not os.path.isfile(path):
            raise InputError(f"there is no run at {path}: check the path")
        with self._explained():
            self.db = connection.connect(path, writing)
            try:
                if (found := self._read_format()) < FORMAT and writing:
                    migrations.upgrade_file(self.db)
                elif found < FORMAT:
                    migrations.upgrade_copy(self.db, found)
                self.header = self._read_header()
                if writing:
                    self._check_whole()
                    connection.start_writing(self.db, path)
                self.hands = self._count_hands()
            except BaseException:
                self.db.close()
                raise

    @classmethod
    def create(cls, path: Path, header: Header) -> Self:
        file_format.create(path, header)
        return cls(path, writing=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._writing:
            connection.finish_writing(self.db)
        self.db.close()

    def add(self, heat: Heat) -> None:
        with self._explained(), self._lock, self.db:
            self._insert(heat)

    def add_call(self, call: RecordedCall) -> None:
        """Write down a call of a heat that is being played. Any thread may call this."""
        with self._explained(), self._lock, self.db:
            self.db.execute(_ADD_CALL, _call_row(call))

    def calls_in(self, heat: int) -> list[RecordedCall]:
        with self._lock:
            return list(self.calls("heat = ? ORDER BY rowid", heat))

    def calls(self, where: str, *values: object) -> Iterator[RecordedCall]:
        with self._explained():
            for row in self._rows(f"calls WHERE {where}", "a recorded call", *values):
                yield checked(row, RecordedCall, "a recorded call")

    def extend(self, settings: dict[str, Any], kept: Extent, heats: Sequence[Heat]) -> None:
        """In one transaction, change the settings and put `heats` after those that are kept."""
        with self._explained(), self._lock, self.db as db:
            db.execute("DELETE FROM run")
            db.execute(ADD_RUN, file_format.run_row(self.header._replace(settings=settings)))
            if self._count_hands() != self.hands:
                raise sqlite3.IntegrityError
            db.execute("DELETE FROM heats WHERE heat >= ?", [kept.heats])
            db.execute("DELETE FROM faults WHERE heat >= ?", [kept.heats])
            db.execute("DELETE FROM blocks WHERE first_hand > ?", [kept.hands])
            self.hands = kept.hands
            for heat in heats:
                self._insert(heat)

    def _insert(self, heat: Heat) -> None:
        self.db.execute(f"INSERT {_INTO_HEATS}", _heat_row(heat.shifted(self.hands)))
        if heat.calls:
            self.db.execute("DELETE FROM calls WHERE heat = ?", [heat.index])
            self.db.executemany(_ADD_CALL, map(_call_row, _in_their_hands(heat, self.hands)))
        self.add_hands(heat.index, heat.blocks, heat.faults_after(self.hands))

    def replace_heat(self, heat: Heat) -> None:
        """Write a contest's summary again, as the last step of the caller's transaction."""
        self.db.execute(f"REPLACE {_INTO_HEATS}", _heat_row(heat))
        checksums.seal_contest(self.db)

    def add_bots(self, bots: Sequence[StoredBot]) -> None:
        self.db.executemany(ADD_BOT, map(sealed, bots))

    def remove_bot(self, name: str) -> None:
        self.db.execute("DELETE FROM bots WHERE name = ?", [name])

    def bot_files(self, bot: str) -> dict[str, str | None]:
        """The digests of a bot's files. Copies of a bot are listed under the first."""
        with self._explained():
            rows = list(self._rows("bot_files WHERE bot = ?", "a bot's files", bot))
            return checked_json(rows[0][1], dict[str, str | None], "a bot's files") if rows else {}

    def set_bot_files(self, bots: Sequence[str], files: dict[str, str | None], digest: str) -> None:
        names = set(bots)
        rows = [
            sealed(bot._replace(digest=digest)) for bot in self.header.bots if bot.name in names
        ]
        with self._explained(), self._lock, self.db as db:
            db.execute(
                "REPLACE INTO bot_files VALUES (?, ?, ?)", sealed((bots[0], json.dumps(files)))
            )
            update = "UPDATE bots SET digest = ?, checksum = ? WHERE name = ?"
            db.executemany(update, [(digest, row[-1], row[0]) for row in rows])

    def contest_ending(self) -> tuple[bool, str]:
        """Whether the stored contest is over, and how any tie for a prize was broken."""
        with self._explained():
            text = checksums.contest_documents(self.db).get("progress")
            if text is None:
                return False, ""
            progress = checked_json(text, _ContestEnding, "the contest")
            return progress["phase"] == "over", progress["verdict"]

    def add_hands(self, heat: int, blocks: Sequence[Block], faults: Sequence[Fault]) -> None:
        """Write hands after the last, inside the caller's transaction."""
        for block in blocks:
            row = self.hands + 1, block.hands, heat, block.data
            self.db.execute("INSERT INTO blocks VALUES (?, ?, ?, ?, ?)", sealed(row))
            self.hands += block.hands
        (last,) = self.db.execute("SELECT coalesce(max(id), 0) FROM faults").fetchone()
        for id, fault in enumerate(faults, last + 1):
            values = [encodable(each) if isinstance(each, str) else each for each in fault]
            values[_TRACEBACK] = self._traceback_id(encodable(fault.traceback))
            self.db.execute(
                f"INSERT INTO faults VALUES ({'?, ' * 14}?)", sealed((id, *values, heat))
            )

    def heats(self, summary_type: Any) -> Iterator[Heat]:
        """Each heat without its hands or faults. Hands are numbered through the run."""
        with self._explained():
            self._check_whole()
            for index, row in enumerate(self._rows("heats ORDER BY heat", "a heat")):
                if len(row) != 9:
                    raise Damage("its table heats is broken")
                at, hands, summary, faults, printed, dropped, folded, remembering, carried = row
                what = f"heat {index}"
                if at != index:
                    raise Damage(f"{what} is missing")
                yield Heat(
                    index=index,
                    hands=checked(hands, int, what),
                    summary=checked_json(summary, summary_type, what),
                    fault_counts=Counter(checked_json(faults, dict[str, int], what)),
                    printed=checked_json(printed, dict[str, int], what),
                    prints_dropped=checked_json(dropped, dict[str, int], what),
                    folded_hands=Counter(checked_json(folded, dict[str, int], what)),
                    remembering=checked_json(remembering, set[str], what),
                    carried_over=checked_json(carried, dict[str, str], what),
                )

    def with_hands(self, heat: Heat, hands_before: int) -> Heat:
        """Add its hands and faults to a heat that `heats` gave, so that it is as it was played."""
        hands = hands_before + 1, hands_before + heat.hands
        with self._explained():
            source = "blocks WHERE first_hand BETWEEN ? AND ? ORDER BY first_hand"
            blocks = [Block(row[1], row[3]) for row in self._rows(source, "a block", *hands)]
            if sum(block.hands for block in blocks) != heat.hands:
                raise Damage(f"hands of heat {heat.index} are missing")
            where = "(hand BETWEEN ? AND ? OR hand IS NULL) AND heat = ?"
            found = list(self._faults(where, (*hands, heat.index)))
        faults, groups = [renumbered(fault, -hands_before) for fault in found], FaultGroups()
        for fault in faults:
            if fault.kind != BENCHED:
                groups.add(fault)
        heat = evolve(heat.shifted(-hands_before), calls=self.calls_in(heat.index))
        return evolve(heat, blocks=blocks, faults=faults, fault_groups=groups)

    def faults(self, heats: int, player: str | None = None, limit: int = -1) -> Iterator[Fault]:
        """The faults of the first `heats` heats."""
        where = "heat < ? AND kind != ? AND (? IS NULL OR player = ?)"
        with self._explained():
            yield from self._faults(where, (heats, BENCHED, player, player), limit)

    def like_faults(self, heats: int) -> Iterator[tuple[Fault, int]]:
        """The first of each set of faults that read alike, and how many there are."""
        query = (
            "SELECT min(id), count(*) FROM faults WHERE heat < ? AND kind != ? "
            "GROUP BY player, kind, method, cause, traceback ORDER BY 1"
        )
        with self._explained():
            for first, count in self.db.execute(query, (heats, BENCHED)):
                yield from ((fault, count) for fault in self._faults("id = ?", [first]))

    def played_in(self, heat: int) -> Iterator[PlayedHand]:
        query = "SELECT total(hands) FROM heats WHERE heat < ?"
        with self._explained():
            before, last = (
                int(self.db.execute(query, [n]).fetchone()[0]) for n in (heat, heat + 1)
            )
        return self.played(before + 1, last)

    def played(self, first: int, last: int) -> Iterator[PlayedHand]:
        """Hands `first` to `last`, read a block at a time."""
        while first <= last:
            with self._explained():
                hands = self._block_with(first)
            start = hands[0].id
            yield from hands[first - start : last + 1 - start]
            first = start + len(hands)

    def _block_with(self, hand: int) -> list[PlayedHand]:
        source = "blocks WHERE first_hand <= ? ORDER BY first_hand DESC LIMIT 1"
        for row in list(self._rows(source, "a block of hands", hand)):
            start, count, heat, data = checked(row, tuple[int, int, int, bytes], "a block of hands")
            faults = self._faults("hand BETWEEN ? AND ?", (start, start + count - 1))
            hands = list(hands_of(data, heat, start, list(faults)))
            for call in self.calls(
                "hand BETWEEN ? AND ? ORDER BY rowid", start, start + len(hands) - 1
            ):
                at = (call.hand or 0) - start
                hands[at] = evolve(hands[at], calls=(*hands[at].calls, call))
            if start <= hand < start + len(hands):
                return hands
        raise Damage(f"hand {hand} is missing")

    def _faults(self, where: str, values: Sequence[object], limit: int = -1) -> Iterator[Fault]:
        source = f"faults WHERE {where} ORDER BY id LIMIT ?"
        for row in self._rows(source, "a fault", *values, limit):
            fields = list(row[1:-1])  # between its id and its heat
            found = self._rows("tracebacks WHERE id = ?", "a traceback", fields[_TRACEBACK])
            fields[_TRACEBACK] = next((each[-1] for each in found), None)
            yield checked(fields, Fault, "a fault")

    def _traceback_id(self, text: str) -> int:
        if row := self.db.execute("SELECT id FROM tracebacks WHERE text = ?", [text]).fetchone():
            return int(row[0])
        (new,) = self.db.execute("SELECT coalesce(max(id), 0) + 1 FROM tracebacks").fetchone()
        self.db.execute("INSERT INTO tracebacks VALUES (?, ?, ?)", sealed((new, text)))
        return int(new)

    def _rows(self, source: str, what: str, *values: object) -> Iterator[Sequence[Any]]:
        """Whole rows, without their checksums. Raises Damage, naming `what`, for a wrong one."""
        for row in self.db.execute(f"SELECT * FROM {source}", values):
            yield checksums.unsealed(row, what)

    def _check_whole(self) -> None:
        checksums.check_no_row_is_lost(self.db)
        checksums.check_contest(self.db)

    def _count_hands(self) -> int:
        query = "SELECT first_hand + hands - 1 FROM blocks ORDER BY first_hand DESC LIMIT 1"
        (count,) = self.db.execute(query).fetchone() or [0]
        return int(checked(count, int, "the last block of hands"))

    def _read_format(self) -> int:
        if self.db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise no_run(self.path)
        found: int = self.db.execute("PRAGMA user_version").fetchone()[0]
        if found > FORMAT:
            raise InputError(
                f"{self.path} is in the newer format {found}, and this Yokohama reads up to "
                f"{FORMAT}: upgrade Yokohama, or restore the file if it is damaged"
            )
        if found < 1:
            raise Damage("its header is missing")
        return found

    def _read_header(self) -> Header:
        if not (row := next(self._rows("run", "its header"), None)):
            raise Damage("its header is missing")
        shape = tuple[str, str, str, str, str]
        kind, seed, text, version, created = checked(row, shape, "its header")
        checksums.check_table(self.db, "bots")
        rows = list(self._rows("bots ORDER BY rowid", "a bot"))
        bots = checked(rows, list[StoredBot], "its bots")
        for bot in bots:
            checked_json(bot.parameters, dict[str, Any], "a bot's parameters")
        settings = checked_json(text, dict[str, Any], "its settings")
        return Header(kind, seed, settings, bots, version, created)

    def _explained(self) -> AbstractContextManager[None]:
        return explained(self.path, self._writing)


def _heat_row(heat: Heat) -> tuple[object, ...]:
    counts = heat.fault_counts, heat.printed, heat.prints_dropped, heat.folded_hands
    facts = heat.summary, *counts, sorted(heat.remembering), heat.carried_over
    return sealed((heat.index, heat.hands, *map(json.dumps, facts)))


def _call_row(call: RecordedCall) -> tuple[object, ...]:
    """With the types that SQLite will give back, on which the checksum depends."""
    return sealed(call._replace(seconds=float(call.seconds), time_limit=float(call.time_limit)))


def _in_their_hands(heat: Heat, hands_before: int) -> Iterator[RecordedCall]:
    """Versions that are compared play games with the same numbers, so the table counts too."""
    setups = [hand.record.setup for block in heat.blocks for hand in unpack(block.data)]
    hands: dict[tuple[str, int, int | None], int] = {}
    for hand, setup in enumerate(setups, hands_before + 1):
        for seating in "", "\n".join(sorted(setup.names)):
            hands[seating, setup.game, setup.number] = hand
    for call in heat.calls:
        yield call._replace(heat=heat.index, hand=hands.get((call.seating, call.game, call.number)))


def hands_of(data: bytes, heat: int, first: int, faults: Sequence[Fault]) -> Iterator[PlayedHand]:
    by_hand: dict[int | None, tuple[Fault, ...]] = {}
    for fault in faults:
        by_hand[fault.hand] = (*by_hand.get(fault.hand, ()), fault)
    for hand, stored in enumerate(unpack(data), first):
        yield played_hand(hand, heat, stored, by_hand.get(hand, ()))

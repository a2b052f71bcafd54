"""The tables that can be large, upgraded a row at a time as they are read."""

import json
import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

from yokohama.poker.actions import numbers_of
from yokohama.records.checksums import checksum
from yokohama.records.migrations.old_file import OldFile

_FAULT = "player kind method detail game number step move legal traceback hand".split()  # noqa: SIM905
_BLOCK = "first_hand", "hands", "heat", "data"
_TRACEBACK = "id", "text"
_MADE = {  # the columns that are new, or differ
    ("faults", "id"): "rowid",
    ("faults", "cause"): "cause_of(kind, detail)",
    ("blocks", "data"): "upgraded_block(data)",
}


def view_large_tables(old: OldFile) -> None:
    db = old.db
    db.create_function("checksum_of", -1, lambda *row: checksum(row), deterministic=True)
    db.create_function("cause_of", 2, _cause_of, deterministic=True)
    db.create_function("upgraded_block", 1, _upgraded_block, deterministic=True)

    def view(table: str, old_columns: Sequence[str], new_columns: Sequence[str]) -> None:
        values = ", ".join(_MADE.get((table, name), name) for name in new_columns)
        error = f"checksum - checksum_of({', '.join(old_columns)})" if old.has_checksums else "0"
        db.execute(
            f"CREATE TEMP VIEW {table} ({', '.join(new_columns)}, checksum) AS "
            f"SELECT {values}, checksum_of({values}) + {error} FROM main.{table}"
        )

    view("faults", [*_FAULT, "heat"], ["id", *_FAULT, "cause", "heat"])
    view("blocks", _BLOCK, _BLOCK)
    if not old.has_checksums:
        view("tracebacks", _TRACEBACK, _TRACEBACK)


@lru_cache(maxsize=1024)
def _cause_of(kind: object, detail: object) -> str:
    """These formats have only the words of a fault, which will not change any more."""
    text = str(detail)
    if kind == "exception":
        return re.split("[:;]", text)[0]
    if kind != "illegal move":
        return text
    reason = text.partition("; the legal moves are")[0]
    if reason.endswith("is not a move"):
        return "not a move"
    return re.sub(r"-?\d+", "N", re.sub(r"hold \w\w$", "hold that card", reason))


@lru_cache(maxsize=1)  # each block is asked for twice: for itself, and for its checksum
def _upgraded_block(data: bytes) -> bytes:
    try:
        hands = json.loads(zlib.decompress(data))
        for record, *_ in hands:
            setup, _, _, history, *_ = record
            record[3] = numbers_of(history)
            rules = setup[-1]
            rules[1] = {False: "no-limit", True: "contest"}.get(rules[1], rules[1])
            rules += [[]] * (6 - len(rules))  # the sizes and caps of limit betting
    except (zlib.error, TypeError, ValueError, LookupError, RecursionError):
        return data  # it is damaged, which whoever reads it will say
    text = json.dumps(hands, separators=(",", ":"), ensure_ascii=False)
    # msgspec refuses half a surrogate pair, so it is spelled out, as `encodable` does.
    text = re.sub("[\ud800-\udfff]", lambda half: f"\\\\u{ord(half[0]):04x}", text)
    return zlib.compress(text.encode(), 1)

"""Streams a run out as PHH, CSV or Parquet."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

from yokohama.errors import InputError
from yokohama.poker.variants import VARIANTS
from yokohama.records.files import PARQUET, PHH, FileKind, check_replaceable, replacing
from yokohama.records.phh.writer import as_phh
from yokohama.records.store import Extent, Store
from yokohama.records.tables import COLUMNS, Row, arrow_batches, arrow_schema, rows
from yokohama.text import describe

_USERS_TEXT = {"player", "detail", "move", "traceback", "cause"}
_USERS_TEXT |= {"method", "function", "arguments", "result", "error"}
_NUMBER = re.compile(r"-[\d.]+")  # a result that is no formula
_CSV = FileKind.csv("an exported table", *COLUMNS.values())


def export(store: Store, extent: Extent, path: Path, format: str) -> list[Path]:
    if format == "phh":
        variant = VARIANTS[store.header.settings["variant"]]
        if not variant.phh_codes:
            raise InputError(f"PHH has no code for {variant.title}: export it as csv or parquet")
        is_single = path.suffix.lower() == ".phh"
        if is_single and extent.hands != 1:
            raise InputError(
                f"a .phh file holds one hand, and this run has {extent.hands:,}: "
                f"write {path.with_suffix('.phhs')}"
            )
        with replacing(path, PHH) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
            for hand in store.played(1, extent.hands):
                file.write(as_phh(hand) if is_single else f"[{hand.id}]\n{as_phh(hand)}\n")
        return [path]
    if format not in ("csv", "parquet"):
        raise InputError(f"the format cannot be {describe(format)}: choose phh, csv or parquet")
    paths = {table: path / f"{table}.{format}" for table in COLUMNS}
    if path.suffix == f".{format}":
        paths = {table: path.with_stem(f"{path.stem}-{table}") for table in COLUMNS}
        paths["hands"] = path
    if not paths["calls"].exists() and not any(store.calls("1 LIMIT 1")):
        del paths["calls"]
    kind = _CSV if format == "csv" else PARQUET
    for target in paths.values():  # so that a refusal leaves no mixture of old and new
        check_replaceable(target, kind)
    for table, target in paths.items():
        with replacing(target, kind) as draft:
            (_csv if format == "csv" else _parquet)(draft, table, rows(store, table, extent))
    return list(paths.values())


def inert(text: str) -> str:
    """A user's text, changed so that a spreadsheet will not take it for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _csv(path: Path, table: str, source: Iterable[Row]) -> None:
    texts = [i for i, column in enumerate(COLUMNS[table]) if column in _USERS_TEXT]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS[table])
        for row in source:
            for i in texts:
                if (text := inert(row[i])) is not row[i] and not (
                    table == "calls" and _NUMBER.fullmatch(row[i])
                ):
                    row = (*row[:i], text, *row[i + 1 :])
            writer.writerow(row)


def _parquet(path: Path, table: str, source: Iterable[Row]) -> None:
    from pyarrow.parquet import ParquetWriter

    with ParquetWriter(path, arrow_schema(table), compression="zstd") as writer:
        for batch in arrow_batches(table, source):
            writer.write_batch(batch)

"""A stored run, for reading."""

from collections.abc import Iterator
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import evolve

from yokohama.errors import InputError
from yokohama.experiments.results import Standing
from yokohama.experiments.tallied import tally_stored
from yokohama.guard.faults import Fault
from yokohama.records import tables
from yokohama.records.export import export
from yokohama.records.played import PlayedHand
from yokohama.records.store import Extent, Store
from yokohama.schema import check_choice
from yokohama.text import counted, describe


class Run:
    """A run as it stood when it was loaded, even if it is still going. It holds no file open."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path).absolute()
        with Store(Path(path)) as store:
            self._header = store.header
            self._tallied = tally_stored(store)
        tally = self._tallied.tally
        self.result = evolve(tally.result(), path=Path(path))
        self._extent = Extent(tally.heats, tally.hands)
        self.seed = self._header.seed
        self.settings: dict[str, Any] = self._header.settings
        self.version = self._header.version

    @property
    def standings(self) -> tuple[Standing, ...]:
        return self.result.standings

    def hands(self) -> Iterator[PlayedHand]:
        """Every hand in order, read as needed."""
        with Store(self.path) as store:
            yield from store.played(1, self.result.hands)

    def hand(self, id: int) -> PlayedHand:
        """One hand, numbered from 1 through the run. Raises InputError if there is none."""
        if not isinstance(id, Integral) or not 1 <= id <= self.result.hands:
            held = counted(self.result.hands, "hand")
            raise InputError(
                f"there is no hand {describe(id)}: this run has {held}, numbered from 1"
            )
        with Store(self.path) as store:
            return next(store.played(int(id), int(id)))

    def faults(self) -> Iterator[Fault]:
        """Every fault in order, read as needed."""
        with Store(self.path) as store:
            yield from store.faults(self._extent.heats)

    def table(self, name: str = "hands") -> Any:
        """A pyarrow Table of "hands" (a row for each player), "actions", "faults" or "calls"."""
        import pyarrow as pa

        check_choice("the table", name, tables.COLUMNS)
        with Store(self.path) as store:
            batches = tables.arrow_batches(name, tables.rows(store, name, self._extent))
            return pa.Table.from_batches(batches, tables.arrow_schema(name))

    def export(self, path: str | PathLike[str], format: str) -> list[Path]:
        """Write "phh", "csv" or "parquet", and return the files. Raises InputError or RunError."""
        with Store(self.path) as store:
            return export(store, self._extent, Path(path), format)

    def report(self, path: str | PathLike[str]) -> Path:
        """Write one HTML file that works offline. A league adds a folder of entrants' pages."""
        from yokohama.experiments.report.page import write_report

        write_report(self._header, self._tallied, self.hands(), Path(path))
        return Path(path)


def load_run(path: str | PathLike[str]) -> Run:
    """Open a stored run. Raises InputError if the file is not a run, or is in a newer format."""
    return Run(path)

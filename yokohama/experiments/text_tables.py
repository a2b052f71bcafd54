"""Tables of text, for the terminal and the report alike."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from yokohama.columns import aligned
from yokohama.experiments.labels import origin, unclear_names
from yokohama.experiments.results import Standing
from yokohama.statistics.moments import Interval


class TextTable(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    texts: int = 1  # how many columns, from the first, hold words rather than figures

    def as_text(self, rule: str = "─") -> str:
        """In aligned columns, with `rule` under the headings. Nothing is cut to fit."""
        return aligned(*self, rule)


class Column(NamedTuple):
    """One column of the standings."""

    heading: str
    cell: Callable[[Any], str]  # takes a standing of the column's kind of run


PLAYER = Column("Player", lambda each: each.name)
SOURCE = Column("Source", origin)
FAULTS = Column("Faults", lambda each: f"{each.faults:,}")
FOLDED = Column("Folded", lambda each: format_share(each.fault_share or 0))


def standings_table(standings: Sequence[Standing], columns: Sequence[Column]) -> TextTable:
    """A row for each standing. Sources and folded hands get columns only when they matter."""
    texts = columns.index(PLAYER) + 1 if PLAYER in columns else 1
    if PLAYER in columns and unclear_names(standings):
        columns, texts = [*columns[:texts], SOURCE, *columns[texts:]], texts + 1
    if FAULTS in columns and any(each.fault_share for each in standings):
        after = columns.index(FAULTS) + 1
        columns = [*columns[:after], FOLDED, *columns[after:]]
    rows = [[column.cell(each) for column in columns] for each in standings]
    return TextTable([column.heading for column in columns], rows, texts)


def format_share(share: float) -> str:
    return "<0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def format_interval(interval: Interval | None, style: str) -> str:
    return " to ".join(format(end, style) for end in interval or ())

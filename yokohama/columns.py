"""Rows of text set in columns."""

from collections.abc import Iterable, Sequence
from itertools import starmap

from rich.cells import cell_len

from yokohama.text import printable

GAP = "   "  # between columns


def aligned(
    headings: Sequence[str], rows: Iterable[Sequence[str]], texts: int, rule: str = "─"
) -> str:
    """A table whose first `texts` columns hold words, and the others figures. Nothing is cut."""
    cells = [list(map(printable, row)) for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells)]

    def padded(at: int, cell: str) -> str:
        padding = " " * (widths[at] - cell_len(cell))
        return cell + padding if at < texts else padding + cell

    heading, *lines = [GAP.join(starmap(padded, enumerate(row))).rstrip() for row in cells]
    return "\n".join([heading, rule * (sum(widths) + len(GAP) * (len(widths) - 1)), *lines])

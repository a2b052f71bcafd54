"""Cuts wide tables into pieces that fit on A4, where a figure can neither scroll nor wrap."""

from collections.abc import Iterator

from rich.cells import cell_len

from yokohama.experiments.text_tables import TextTable

ACROSS = 96  # characters of a printed table
PADDING = 2  # characters, in each column
LONG = 20  # characters, over which words and lists wrap. The page's macro `words` does that
HEAT_COLUMNS = 12


def in_pieces(table: TextTable) -> Iterator[TextTable]:
    """A wide table as several, each with the names again."""
    texts, figures = table.texts, len(table.headings) - table.texts
    widths = [
        _width(column, at < texts) for at, column in enumerate(zip(table.headings, *table.rows))
    ]
    room = ACROSS - sum(widths[:texts])
    for pieces in range(1, max(1, figures) + 1):
        size = max(1, -(-figures // pieces))
        starts = range(texts, texts + max(1, figures), size)
        if all(sum(widths[start : start + size]) <= room for start in starts):
            break
    for start in starts:
        headings, *rows = (
            [*row[:texts], *row[start : start + size]] for row in (table.headings, *table.rows)
        )
        yield TextTable(headings, rows, texts)


def heat_pieces(columns: int) -> list[range]:
    size = -(-columns // -(-columns // HEAT_COLUMNS))
    return [range(start, min(columns, start + size)) for start in range(0, columns, size)]


def _width(column: tuple[str, ...], is_text: bool) -> int:
    heading, *cells = column
    wrapping = heading.split() + [each for each in cells if is_text or ", " in each]
    whole = [each for each in cells if not is_text and ", " not in each]
    widths = [min(LONG, cell_len(each)) for each in wrapping] + list(map(cell_len, whole))
    return PADDING + max(widths, default=0)

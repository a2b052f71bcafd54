"""A table of figures, for a terminal."""

from typing import TextIO

from yokohama.experiments.text_tables import TextTable


def rule_for(file: TextIO) -> str:
    """The character for the line under a table's headings, which not every encoding has."""
    return "─" if (file.encoding or "utf-8").lower().startswith("utf") else "-"


def show_table(table: TextTable, file: TextIO) -> None:
    print(table.as_text(rule_for(file)), end="\n\n", file=file)

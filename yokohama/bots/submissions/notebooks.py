"""A Jupyter notebook's code cells, as plain Python."""

import re
from pathlib import Path

import msgspec

from yokohama.bots.specs.imports import syntax_error_in
from yokohama.errors import InputError
from yokohama.text import read_text

MAX_NOTEBOOK = 100 << 20  # bytes, with its outputs
MAX_CODE = 1 << 20  # characters in its code cells
MAX_CELLS = 10_000
MAX_REPARSED = 4 << 20  # characters: a cell is parsed again after each magic that is dropped
# Python writes these in a cell's outputs. At the end of a line, they cannot be inside a string.
_NOT_JSON = re.compile(r"(?:NaN|-?Infinity)(?=,?\n)")
# Of an absolute path, such as Colab's /content/bot.py, only the name is kept.
_WRITES_FILE = re.compile(
    r"""%%(?:writefile|file) +(-a +)?["']?(?:\./|/(?:\w+/)+)?(\w[\w.-]{0,99})["']?\s*$"""
)
_RUNS_ITS_BODY = re.compile(r"%%(time|capture|prun)\b")
_MAGIC = re.compile(r"([ \t]*+)(?:%time +(.*)|(?:[\w, ]+= *)?[%!].*|\?.*|[\w.]+\?+ *|pip3? .*)")


class _NotebookCell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_NotebookCell]


def read_notebook(path: Path) -> tuple[str, dict[str, str]]:
    """Its code, and by name the files that its `%%writefile` cells make. Raises InputError."""
    text = _NOT_JSON.sub("null", read_text(path, MAX_NOTEBOOK))
    try:
        cells = msgspec.json.decode(text, type=_Notebook).cells
    except (msgspec.DecodeError, RecursionError):
        raise InputError(f"{path} is damaged, or is no notebook: save it again") from None
    if len(cells) > MAX_CELLS:
        raise InputError(f"{path} has over {MAX_CELLS:,} cells: keep only what the bot needs")
    sources = ["".join(cell.source) for cell in cells if cell.cell_type == "code"]
    if sum(map(len, sources)) > MAX_CODE:
        raise InputError(f"{path} has over {MAX_CODE >> 20} MB of code: keep data in its own file")
    code, files, reparsed = [], dict[str, str](), 0
    for source in sources:
        source = _unindented(re.sub(r"\r\n?", "\n", source).strip("\n"))
        first, _, body = source.partition("\n")
        if written := _WRITES_FILE.match(first):
            earlier = files.get(written[2], "") if written[1] else ""
            files[written[2]] = f"{earlier}{body}\n"
        elif not first.startswith("%%") or _RUNS_ITS_BODY.match(first):
            while (mended := _without_a_magic(source)) is not None:
                if (reparsed := reparsed + len(source := mended)) > MAX_REPARSED:
                    remedy = "put them in a cell of their own"
                    raise InputError(f"{path} has too many magics in long cells: {remedy}")
            code.append(source)
    return "".join(f"{each}\n" for each in code), files


def _unindented(cell: str) -> str:
    """Jupyter takes the indent of a cell's first line off every line that has it."""
    indent = cell[: len(cell) - len(cell.lstrip(" \t"))]
    return "\n".join(line.removeprefix(indent) for line in cell.split("\n"))


def _without_a_magic(cell: str) -> str | None:
    """The cell without its first line such as `%pip`, or None if it has none.

    Only a line that Python rejects counts, because a sound one can start in the same way.
    """
    lines, number = cell.split("\n"), syntax_error_in(cell.encode())
    if not number or not (magic := _MAGIC.fullmatch("".join(lines[number - 1 : number]))):
        return None
    # At the top level it is left blank, as nothing may come before `from __future__`.
    at, instead = number - 1, magic[1] + (magic[2] or "pass" * bool(magic[1]))
    while lines[at].endswith("\\") and not magic[2] and at + 1 < len(lines):
        lines[at], at = "", at + 1
    lines[at], lines[number - 1] = "", instead
    return "\n".join(lines)

"""Reading text from users, and showing it without letting it act on a terminal."""

import codecs
import difflib
import io
import os
import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from yokohama.errors import InputError

MAX_NAME = 60
_PIECE = 1 << 20


def is_printable(text: str) -> bool:
    """As `str.isprintable`, but it allows the zero-width joiners that emoji and Persian need."""
    return text.replace("\u200d", "").replace("\u200c", "").isprintable()


def printable(text: str, keep: str = "") -> str:
    """Spell out control characters (except those in `keep`) and broken Unicode."""
    if text.isprintable():
        return text
    return "".join(c if is_printable(c) or c in keep else ascii(c)[1:-1] for c in text)


def say(text: str, file: TextIO | None = None) -> None:
    """Print lines that may hold a user's text."""
    print(printable(text, keep="\n"), file=file, flush=True)


def encodable(text: str) -> str:
    """Spell out half a surrogate pair, which neither JSON's encoder nor SQLite will take."""
    return text.encode(errors="backslashreplace").decode()


def clip(text: str, limit: int = 200) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def describe(value: object) -> str:
    """A short repr that cannot fail, whatever the value."""
    try:
        return printable(clip(repr(value), 80))
    except Exception:
        return f"<an unprintable {type(value).__name__}>"


def quoted(path: Path) -> str:
    """A path as an argument of a command, for this system's shell."""
    text = f"./{path}" if str(path).startswith("-") else str(path)
    if sys.platform == "win32":  # cmd.exe takes single quotes as part of the name
        return text if re.fullmatch(r"[\w.:/\\-]+", text) else f'"{text}"'
    return shlex.quote(text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggest(word: str, choices: Iterable[str]) -> str:
    """The remedy for an unknown word: its nearest neighbour, or else all the choices."""
    choices = sorted(choices)
    near = difflib.get_close_matches(str(word).lower(), choices, n=1)
    return f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(choices)}"


def check_name(name: str) -> str:
    if (
        not isinstance(name, str)
        or not name.strip()
        or len(name) > MAX_NAME
        or not is_printable(name)
    ):
        raise InputError(
            f"the name {describe(name)} will not do: use 1 to {MAX_NAME} printable characters"
        )
    return name


def read_text(path: Path, limit: int) -> str:
    """Read a file as editors on any system save it: with a BOM, as UTF-16, with CRLF."""
    return "".join(read_pieces(path, limit))


def read_pieces(path: Path, limit: int) -> Iterator[str]:
    """As `read_text`, about a megabyte at a time. A piece ends with a line, unless that is huge."""
    too_large = InputError(f"{path} is larger than {limit >> 20:,} MB; split it")
    size, line = 0, 1
    try:
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size > limit:
                raise too_large
            # No one codec takes both UTF-8 and UTF-16, so the BOM chooses between them.
            wide = file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            text = io.TextIOWrapper(file, "utf-16" if wide else "utf-8-sig", "surrogateescape")
            while piece := text.read(_PIECE) + text.readline(_PIECE):
                if (size := size + len(piece)) > limit:  # a pipe has no size to look at
                    raise too_large
                if not piece.isascii() and (bad := re.search("[\udc80-\udcff]", piece)):
                    line += piece.count("\n", 0, bad.start())
                    raise UnicodeError
                line += piece.count("\n")
                yield piece
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
    except UnicodeError:
        raise InputError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from None

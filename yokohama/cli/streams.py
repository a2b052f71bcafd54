"""Standard streams that may be closed, or lose their reader, without changing the exit status."""

import errno
import io
import os
import sys
from typing import Any, TextIO

_READER_GONE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)
_unread: set[int] = set()  # descriptors


class _Pipe(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in _READER_GONE:
                raise
        _unread.add(self.fileno())
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), self.fileno())
        return len(data)


def prepare() -> None:
    # A closed one's number would go to the next file opened, and prints would land in that.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    sys.stdout, sys.stderr = _prepared(sys.stdout, 1), _prepared(sys.stderr, 2)


def writer(descriptor: int, encoding: str | None = None, by_line: bool = False) -> TextIO:
    """A stream that drops what is written once its reader has gone, as after `| head`."""
    buffer = io.BufferedWriter(_Pipe(descriptor, "w", closefd=False))
    return io.TextIOWrapper(buffer, encoding, "backslashreplace", line_buffering=by_line)


def has_lost_reader(stream: TextIO) -> bool:
    return bool(_unread) and stream.fileno() in _unread


def rule_for(stream: TextIO) -> str:
    """The character for the line under a table's headings, which not every encoding has."""
    return "─" if (stream.encoding or "utf-8").lower().startswith("utf") else "-"


def _prepared(stream: TextIO | None, descriptor: int) -> TextIO:
    if stream is None:
        return writer(descriptor)
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if stream.isatty() or stream not in (sys.__stdout__, sys.__stderr__):
        stream.reconfigure(errors="backslashreplace")
        return stream
    return writer(descriptor, stream.encoding, stream.line_buffering or stream.write_through)

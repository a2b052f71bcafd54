"""Writes an output file whole or not at all, and only over a file of the same kind."""

import errno
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from yokohama.errors import InputError, RunError

_LOOKED_AT = 1 << 16  # bytes


class FileKind(NamedTuple):
    """A kind of output file. It is recognised by how it begins, since its name can be any."""

    title: str
    start: str  # a pattern

    @classmethod
    def csv(cls, title: str, *tables: Iterable[str]) -> "FileKind":
        """A kind of CSV, recognised by its first two columns, however a spreadsheet saved it."""
        headings = (r'"?[,;\t]"?'.join(list(columns)[:2]) for columns in tables)
        return cls(title, rf'"?({"|".join(headings)})\b')

    def fits(self, path: Path) -> bool:
        with path.open("rb") as file:
            text = file.read(_LOOKED_AT).decode("utf-8-sig", "replace").lstrip()
        return not text or bool(re.match(self.start, text))


HTML = FileKind("a web page", r"(?i)<!doctype html|<html")
PARQUET = FileKind("a Parquet file", "PAR1")
# Comments, a heading or a field, and somewhere a field that only PHH has.
PHH = FileKind("a PHH file", r"(?=(#.*\n\s*)*+(\[|\w+ *=))(?s:.*)\bstarting_stacks *= *\[")


@contextmanager
def replacing(path: Path, kind: FileKind, option: str = "-o") -> Iterator[Path]:
    """Yield a draft, which takes the place of `path` once it is complete."""
    check_replaceable(path, kind, option)
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{os.urandom(6).hex()}.draft")
    try:
        if path.exists() and (not path.is_file() or _is_our_output(path)):
            yield path  # a pipe, a device, or /dev/stdout
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(target)
    except BrokenPipeError:
        pass  # as with `| head`: the reader has seen enough
    except OSError as error:
        raise RunError(cannot_write(path, error, option)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def check_replaceable(path: Path, kind: FileKind, option: str = "-o") -> None:
    """Raises InputError if something is there that writing this kind of file must not destroy."""
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder: give {option} the name of a file")
    try:
        if not os.path.isfile(path) or _is_our_output(path) or kind.fits(path):
            return
    except OSError as error:
        raise InputError(cannot_write(path, error, option)) from None
    if is_stored_run(path):
        raise InputError(f"{path} is a stored run, and is never overwritten: change {option}")
    raise InputError(
        f"{path} exists and is not {kind.title}, so it is left alone: change {option}, or delete it"
    )


def check_writable(path: Path, kind: FileKind, option: str) -> None:
    """Raises InputError now, for what `replacing` would refuse after a long run."""
    folder = next(each for each in path.absolute().parents if os.path.exists(each))
    check_replaceable(path, kind, option)
    if not os.path.exists(path) and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"cannot write {path} in {folder}: change {option}")


def cannot_write(path: Path, error: OSError, option: str) -> str:
    cause = (
        "a file is where its folder should be" if error.errno == errno.EEXIST else error.strerror
    )
    space = "free some space, or " if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
    return f"cannot write {path}: {cause or error}; {space}change {option}"


def is_stored_run(path: Path) -> bool:
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


def _is_our_output(path: Path) -> bool:
    return path.is_symlink() and os.path.samestat(path.stat(), os.fstat(1))

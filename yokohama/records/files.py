"""Writes an output file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from yokohama.errors import InputError, RunError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft, which takes the place of `path` once it is complete."""
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder: give -o the name of a file")
    draft = path.with_name(f".{os.urandom(6).hex()}.draft")
    try:
        if path.exists() and not path.is_file():
            yield path  # a pipe or a device, such as /dev/stdout
            return
        if path.is_file():
            with path.open("rb") as old:
                if old.read(15) == b"SQLite format 3":
                    raise InputError(f"{path} is a stored run, and is never overwritten: change -o")
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        cause = error.strerror or error
        raise RunError(f"cannot write {path}: {cause}; free some space, or change -o") from None
    finally:
        with suppress(OSError):
            draft.unlink()

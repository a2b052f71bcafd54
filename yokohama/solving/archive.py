"""The file that holds a strategy or a training's checkpoint: NumPy's .npz, with no pickles.

Beside its arrays it has `about`, which is JSON with the `format`, its `version` and the writer's
own facts, and `digest`, the SHA-256 of everything else.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from yokohama.errors import InputError, RunError
from yokohama.solving.tree import Array

VERSION = 1
MAX_BYTES = 1 << 30  # unpacked. The largest checkpoint has under a third of that


class Archive(NamedTuple):
    about: dict[str, Any]
    arrays: dict[str, Array]
    digest: str


def archived(kind: str, facts: Mapping[str, Any], arrays: Mapping[str, Array]) -> Archive:
    about = {"format": f"yokohama {kind}", "version": VERSION, **facts}
    return Archive(about, dict(arrays), _digest(about, arrays))


def write(archive: Archive, path: Path, compress: bool) -> None:
    """Replaces the file whole or not at all. Raises RunError."""
    text = {"about": json.dumps(archive.about), "digest": archive.digest}
    parts: dict[str, Any] = {
        name: np.frombuffer(each.encode(), "u1") for name, each in text.items()
    }
    parts |= archive.arrays
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            (np.savez_compressed if compress else np.savez)(file, **parts)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise RunError(
            f"cannot write {path}: {error.strerror}; fix that, and give the same command again"
        ) from None
    finally:
        draft.unlink(missing_ok=True)


def read(path: Path, kind: str, remedy: str) -> Archive:
    """Raises InputError unless the file is whole, and is of this kind."""
    damaged = InputError(f"{path} is damaged, or is not a {kind}: {remedy}")
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read the {kind} {path}: {error.strerror}") from None
    try:
        with file, np.load(file, allow_pickle=False) as stored:
            if sum(each.file_size for each in stored.zip.infolist()) > MAX_BYTES:
                raise damaged
            arrays = dict(stored)
        about, digest = json.loads(arrays.pop("about").tobytes()), arrays.pop("digest").tobytes()
        is_ours, is_later = about["format"] == f"yokohama {kind}", about["version"] > VERSION
        is_whole = digest == _digest(about, arrays).encode()
    except Exception:  # zipfile, zlib and NumPy have a dozen ways to say so
        raise damaged from None
    if is_ours and is_later:
        raise InputError(f"{path} was written by a later version of Yokohama: upgrade to read it")
    if not is_ours or not is_whole:
        raise damaged
    return Archive(about, arrays, digest.decode())


def _digest(about: Mapping[str, Any], arrays: Mapping[str, Array]) -> str:
    digest = hashlib.sha256(json.dumps(about).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()

"""Sends a bot's files to a cluster's workers."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from yokohama.bots.files import hash_file
from yokohama.bots.manifest import Manifest
from yokohama.errors import RunError

MAX_SHIPPED = 200 << 20  # bytes of one bot's files


class Shipment(NamedTuple):
    """A bot's files, for a cluster's worker. Each is keyed by its path from the bot's root."""

    digests: dict[str, str]  # of all that it needs
    contents: dict[str, bytes]  # of those that are sent


def pack(manifest: Manifest) -> Shipment:
    root = Path(manifest.root)
    digests = {name: digest for name, digest in manifest.digests().items() if digest}
    data = [name for name in digests if manifest.is_own(name) and name not in manifest.code]
    fits = sum((root / name).stat().st_size for name in data) <= MAX_SHIPPED
    contents = {name: (root / name).read_bytes() for name in data if fits}
    return Shipment(digests, contents | manifest.code)


def unpack(shipment: Shipment, manifest: Manifest, label: str) -> str:
    """The bot's root on this machine: the same if it has the same files there, or else a copy.

    Raises RunError if a file that was not sent is missing, or is not the same.
    """
    root = Path(manifest.root)

    def is_here(name: str) -> bool:
        if name in manifest.code:  # which is run from memory
            return (root / name).is_file()
        return hash_file(root / name) == shipment.digests[name]

    missing = [name for name in shipment.digests if not is_here(name)]
    if not missing:
        return manifest.root
    for name in missing:
        if not manifest.is_own(name):
            raise RunError(
                f"{label} needs {manifest.path_of(name)} as it was when the run began, and that is "
                "not sent to workers: put it at the same path on each"
            )
    if any(manifest.is_own(name) and name not in shipment.contents for name in shipment.digests):
        raise RunError(
            f"{label} has over {MAX_SHIPPED >> 20} MB of files, which is too much to send: put "
            "them at the same path on every worker"
        )
    scratch = tempfile.mkdtemp(prefix="yokohama-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    copy = Path(os.path.realpath(scratch), *root.parts[1:])  # which leaves room for ../
    for name in shipment.digests:
        path = Path(os.path.normpath(copy / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        if name in shipment.contents:
            path.write_bytes(shipment.contents[name])
        else:
            path.symlink_to(manifest.path_of(name))
    return str(copy)

"""Unpacks zip files that strangers have made.

Every name and size is checked before anything is written. `zipfile` gives no more of a member than
its declared size, so the declared sizes bound what reaches the disk.
"""

import errno
import re
import shutil
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from yokohama.bots.files import ENVIRONMENT, ENVIRONMENT_FOLDERS, Stamp, is_clutter, stamp_of
from yokohama.errors import InputError
from yokohama.text import describe

MAX_UNPACKED_FILES, MAX_UNPACKED_BYTES = 10_000, 500 << 20  # for one submission
MAX_NAME_PARTS = 50
_ENCRYPTED, _UTF8 = 0x1, 0x800  # flags of a member

Parts = tuple[str, ...]


class Allowance:
    """What one submission may still write, over all the archives in it."""

    def __init__(self, label: str) -> None:
        self._label, self._files, self._bytes = label, MAX_UNPACKED_FILES, MAX_UNPACKED_BYTES

    def spend(self, files: int, size: int) -> None:
        """Count files and bytes that are about to be written. Raises InputError past a limit."""
        self._files, self._bytes = self._files - files, self._bytes - size
        if self._files < 0 or self._bytes < 0:
            most = f"{MAX_UNPACKED_BYTES >> 20} MB"
            most = f"{MAX_UNPACKED_FILES:,} files" if self._files < 0 else most
            raise InputError(f"{self._label} unpacks to over {most}: keep only what the bot needs")


class SubmittedArchive:
    """A zip file, less its clutter. Its methods raise InputError if it is unsound."""

    def __init__(self, path: Path) -> None:
        self._label = path.name
        with self._reading():
            self._file = ZipFile(path)
        named = {self._parts(each): each for each in self._file.infolist()}
        environments = {parts[:-1] for parts in named if parts[-1:] == (ENVIRONMENT,)}

        def is_kept(parts: Parts) -> bool:
            return not any(
                is_clutter(part) or (part in ENVIRONMENT_FOLDERS and parts[:at] in environments)
                for at, part in enumerate(parts)
            )

        self.members = {parts: each for parts, each in named.items() if parts and is_kept(parts)}

    def entries(self, folder: Parts) -> dict[str, bool]:
        """The names in one of its folders, each with whether it is a folder itself."""
        depth = len(folder)
        return {
            parts[depth]: len(parts) > depth + 1 or _is_folder(member)
            for parts, member in self.members.items()
            if parts[:depth] == folder and len(parts) > depth
        }

    def unpack(self, target: Path, allowance: Allowance, only: Parts = ()) -> None:
        """Write the file or folder `only`, or else all of it, as `target`."""
        chosen = {p[len(only) :]: m for p, m in self.members.items() if p[: len(only)] == only}
        for member in chosen.values():
            self._check(member)
        folders = {parts[:end] for parts in chosen for end in range(1, len(parts))}
        allowance.spend(len(folders | chosen.keys()), sum(m.file_size for m in chosen.values()))
        with self._reading():
            for parts, member in chosen.items():
                path = target.joinpath(*parts)
                (path if _is_folder(member) else path.parent).mkdir(parents=True, exist_ok=True)
                if not _is_folder(member):
                    with self._file.open(member) as packed, path.open("xb") as file:
                        shutil.copyfileobj(packed, file)
                    path.chmod(0o755 if member.external_attr >> 16 & stat.S_IXUSR else 0o644)

    def _parts(self, member: ZipInfo) -> Parts:
        name = member.filename
        if not member.flag_bits & _UTF8:  # macOS writes UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", "."))
        if ".." in parts or re.match(r"[/\\]+[^/\\]|[A-Za-z]:[/\\]", name):
            raise self._refusal(f"has {describe(name)}, which leads outside it")
        if len(parts) > MAX_NAME_PARTS:
            raise self._refusal(f"has folders over {MAX_NAME_PARTS} deep")
        return parts

    def _check(self, member: ZipInfo) -> None:
        if stat.S_ISLNK(member.external_attr >> 16):
            raise self._refusal(f"has a link, {describe(member.filename)}")
        if member.flag_bits & _ENCRYPTED:
            raise InputError(f"{self._label} is encrypted: zip it again without a password")
        # `zipfile` does not bound the memory that the other methods take.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError(f"{self._label} has an unusual compression: zip it with Deflate")

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"{self._label} {cause}: zip the files themselves again")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError):
            raise self._refusal("is damaged, or is no zip file") from None
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):  # which is not the entrant's fault
                raise
            raise self._refusal(f"cannot be unpacked ({error.strerror})") from None


def league_archive(path: Path) -> SubmittedArchive:
    """A league's zip file, which is kept open because each entrant is unpacked from it in turn."""
    return _opened(path.absolute(), stamp_of(path))


@lru_cache(maxsize=1)
def _opened(path: Path, stamp: Stamp) -> SubmittedArchive:
    return SubmittedArchive(path)


def _is_folder(member: ZipInfo) -> bool:
    return member.filename.endswith(("/", "\\"))

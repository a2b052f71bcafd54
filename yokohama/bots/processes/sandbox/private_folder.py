"""A life's private folders: a copy of the bot's own, and one for temporary files.

    PRIVATE/files/ROOT     the copy, under the whole path of the original, so that ../ still works
    PRIVATE/tmp            TMPDIR
    PRIVATE/start/FOLDER   stands for the folder that the command was run in, if that is elsewhere

Whatever else the life may read is linked into the first and the last, at its own path.
"""

import os
import shutil
import stat
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from yokohama.bots.files import Stamp, stamp_of
from yokohama.errors import RunError

LARGE = 1 << 20  # bytes. Such a file is linked to, and so cannot be written
MAX_COPIED_FILES, MAX_COPIED_BYTES = 1000, 32 << 20  # beyond either, the rest is linked too
MAX_LISTED = 100_000


class Contents(NamedTuple):
    """What goes into a copy of a folder, by whole paths."""

    root: str
    folders: list[str]
    copied: list[str]
    linked: list[str]


def contents_of(root: str, tops: Iterable[str], is_own: Callable[[Path], bool]) -> Contents:
    """List the bot's own files and folders, at and beneath the `tops`.

    The nearest to the top are copied, as they are the likeliest to be written.
    """
    contents, waiting, size = Contents(root, [], [], []), list(map(Path, tops)), 0
    for seen, path in enumerate(waiting):
        has_room = len(contents.copied) + len(contents.folders) < MAX_COPIED_FILES
        with suppress(OSError):
            found = path.stat()
            if seen > MAX_LISTED or not is_own(path):
                continue
            if stat.S_ISDIR(found.st_mode):
                if not has_room and _is_all_own(path, is_own):
                    contents.linked.append(str(path))
                else:
                    waiting += sorted(path.iterdir())
                    contents.folders.append(str(path))
            elif stat.S_ISREG(found.st_mode):
                is_small = found.st_size < LARGE or _must_be_copied(path, found.st_size)
                fits = has_room and is_small and size < MAX_COPIED_BYTES
                (contents.copied if fits else contents.linked).append(str(path))
                size += found.st_size * fits
    return contents


def _must_be_copied(path: Path, size: int) -> bool:
    """True for a database in WAL mode, which SQLite cannot read without making files beside it."""
    with path.open("rb") as file:
        head = file.read(19)
    return size <= MAX_COPIED_BYTES and head.startswith(b"SQLite format 3") and head[18] == 2


def _is_all_own(folder: Path, is_own: Callable[[Path], bool]) -> bool:
    paths = zip(count(), folder.rglob("*"))
    return all(at < MAX_LISTED and not path.is_symlink() and is_own(path) for at, path in paths)


class PrivateFolder:
    def __init__(
        self, scratch: str, contents: Contents, root: str, links: Iterable[str], start: str
    ) -> None:
        """`contents` are put at the path of `root`. Raises RunError if the disk refuses."""
        self._stamps: dict[str, Stamp] = {}
        try:
            self.path = tempfile.mkdtemp(dir=scratch)
            self.root = f"{self.path}/files{root}".rstrip("/")
            self.temporary = f"{self.path}/tmp"
            self.writable = [self.root, self.temporary]
            self._fill(contents)
            for path in links:
                _link(path, f"{self.path}/files{path}")
            self.start = f"{self.path}/files{start}"
            if not Path(start).is_relative_to(root):
                self.start = f"{self.path}/start{start}"
                self.writable.append(self.start)
                os.makedirs(self.start)
                for path in root, *links:
                    _link(f"{self.path}/files{path}", f"{self.path}/start{path}")
            os.makedirs(self.start, exist_ok=True)
        except OSError as error:
            cause = f"{error.strerror}; free some space, or set TMPDIR"
            raise RunError(f"cannot make a bot's private folder in {scratch}: {cause}") from None

    def original(self, path: str) -> str | None:
        """The user's path for which one in here stands. It is None for one that is not in here."""
        return original_of(self.path, path)

    def make_executable(self) -> None:
        """Mark every copy executable, since a confined program's own `chmod` does nothing."""
        for path, stamp in self._stamps.items():
            if stamp:
                os.chmod(path, 0o755)

    def discard(self, keep_in: str | None = None) -> None:
        """Remove it, after copying what the life wrote to a new folder named after `keep_in`."""
        try:
            if keep_in and (written := dict(self._written())):
                _keep(written, keep_in)
        except OSError as error:
            reason = f"cannot write {error.filename}: {error.strerror}; change --keep-output"
            raise RunError(reason) from None
        finally:
            remove_folder(self.path)

    def _fill(self, contents: Contents) -> None:
        def place(path: str) -> str:
            return self.root + path.removeprefix(contents.root.rstrip("/"))

        os.mkdir(self.temporary)
        parents = map(os.path.dirname, contents.copied)
        for folder in dict.fromkeys([contents.root, *contents.folders, *parents]):
            os.makedirs(place(folder), exist_ok=True)
        for path in contents.copied:
            with suppress(FileNotFoundError, PermissionError):  # it has gone since it was listed
                shutil.copy2(path, copy := place(path))
                self._stamps[copy] = stamp_of(copy)
        for path in contents.linked:
            _link(path, place(path))

    def _written(self) -> Iterator[tuple[str, str]]:
        """Each file's path in the kept folder, and here. No link is followed."""
        for top in self.writable:
            if os.path.realpath(top) != top:  # the life has put a link in its place
                continue
            for parent, _, names in os.walk(top):
                for path in (os.path.join(parent, name) for name in names):
                    is_file = stat.S_ISREG(os.lstat(path).st_mode)
                    if is_file and stamp_of(path) != self._stamps.get(path):
                        name = os.path.relpath(path, self.path if top == self.temporary else top)
                        yield name, path


def original_of(private_folder: str, path: str) -> str | None:
    if not path.startswith(f"{private_folder}/"):
        return None
    _, slash, rest = path.removeprefix(f"{private_folder}/").partition("/")
    return slash + rest


def _link(target: str, place: str) -> None:
    if os.path.isdir(place) and not os.path.islink(place):  # it is on the way to something else
        for name in os.listdir(target):
            _link(os.path.join(target, name), os.path.join(place, name))
    elif not os.path.lexists(place):
        os.makedirs(os.path.dirname(place), exist_ok=True)
        os.symlink(target, place)


def _keep(written: dict[str, str], wanted: str) -> None:
    for folder in chain([wanted], (f"{wanted}-{number}" for number in count(2))):
        with suppress(FileExistsError):
            os.makedirs(folder)
            break
        if not os.path.lexists(folder):  # a file is where one of its parents should be
            raise NotADirectoryError(0, "a file is in the way", folder)
    for name, path in written.items():
        with suppress(PermissionError, NotADirectoryError, FileExistsError, IsADirectoryError):
            os.makedirs(os.path.dirname(os.path.join(folder, name)), exist_ok=True)
            shutil.copyfile(path, os.path.join(folder, name), follow_symlinks=False)


def is_larger_than(folder: str, most_bytes: int, most_entries: int) -> bool:
    """True if it exceeds either limit, or holds a folder that cannot be listed."""
    waiting = [folder]
    while waiting and most_bytes >= 0 and most_entries >= 0:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    most_entries -= 1
                    with suppress(FileNotFoundError):
                        most_bytes -= entry.stat(follow_symlinks=False).st_blocks * 512
                    waiting += [entry.path] * entry.is_dir(follow_symlinks=False)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return most_bytes < 0 or most_entries < 0


def remove_folder(folder: str) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.path.lexists(folder):  # a bot has made folders that are closed, or too deep for Python
        for command in ["chmod", "-R", "u+rwx"], ["rm", "-rf"]:
            subprocess.run([*command, folder], capture_output=True)

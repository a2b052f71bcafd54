"""The files that a bot is made of, with their hashes.

Code that its `import` statements name is read once, and played as it was then. Any other file
counts from when a life is seen to read it, wherever it lies, unless the bot writes it too. A bot
that is given as a folder also has every other file in that, since C code reads files unseen.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from fnmatch import fnmatchcase
from glob import escape
from pathlib import Path

from yokohama.bots.files import (
    MAX_FILES,
    Stamp,
    files_in,
    hash_code,
    hash_file,
    is_standard_output,
    stamp_of,
)

# By a file's path from the bot's root, its SHA-256. None is for a pattern of those that it writes.
Digests = dict[str, str | None]
# A pattern that matches no file. It records that what the bot plays from has changed in play.
CHANGING = "."
# In place of the hash of a file that changed after it was read, and before it could be hashed.
CHANGED = "changed"


class Use(StrEnum):
    READ = "read"  # and not written by the same life before that
    IMPORTED = "imported"
    WRITTEN = "written"
    DATABASE = "database"  # SQLite reads and writes from C, so only a change shows which it did
    OUTPUT = "output"  # declared by the bot, as a pattern


class Manifest:
    """What one process knows of a bot's files. A worker gets a copy, and adds to that."""

    def __init__(
        self, root: str, code: Mapping[str, bytes] | None = None, code_digest: str = ""
    ) -> None:
        """A missing `code_digest` is filled in once the bot's class has been seen."""
        self.root = root
        self.code = dict(code or {})
        self.code_digest = code_digest
        self.is_whole_folder = False
        self._digests = {name: hash_code(text) for name, text in self.code.items()}
        self._stamps: dict[str, Stamp] = {}  # of the files that it reads, as last seen
        self._modules: set[str] = set()  # those of them that are code
        self._databases: set[str] = set()
        self._written: set[str] = set()  # patterns

    def add_folder(self, paths: Iterable[Path]) -> None:
        """Count these files, whether or not a life is seen to read them."""
        self.is_whole_folder = True
        for path in paths:
            name = self.name_of(path)
            if is_standard_output(path):
                self._written.add(escape(name))
            elif name not in self._digests and (digest := hash_file(path)):
                self._digests[name] = digest

    def note(self, path: str, use: Use) -> None:
        """A life is about to use a file. Any thread may call this."""
        name = self.name_of(path)
        if len(self._stamps) + len(self._written) > 2 * MAX_FILES or name in self.code:
            return
        if use in (Use.WRITTEN, Use.OUTPUT):
            self._written.add(name if use is Use.OUTPUT else escape(name))
        elif name not in self._stamps and (use is Use.DATABASE or os.path.isfile(path)):
            if name in self._digests:  # hashed with its folder, perhaps long ago
                del self._digests[name]
            self._stamps[name] = stamp_of(path)
            if use is not Use.READ:
                (self._modules if use is Use.IMPORTED else self._databases).add(name)

    def digests(self) -> Digests:
        """The hashes of the bot's files, after looking again at those that it reads."""
        for name in list(self._stamps):
            if not is_written(name, self._written):
                self._refresh(name)
        written = self._written.copy()
        if self.read_among(written):
            written.add(CHANGING)
        kept = {n: d for n, d in self._digests.items() if not is_written(n, written)}
        return {**kept, **dict.fromkeys(sorted(written))}

    def digest(self, files: Digests | None = None) -> str:
        """One hash of its code and its data: the `files` given, or else those of now."""
        files = self.digests() if files is None else files
        data = sorted(each for each in files.items() if each[1] and each[0] not in self.code)
        if not data:
            return self.code_digest
        return hashlib.sha256(ascii([self.code_digest, data]).encode()).hexdigest()

    def writes_files(self) -> bool:
        return bool(self._written)

    def written_as_seen_by(self, other: "Manifest") -> set[str]:
        """The patterns of the files that it writes, from another bot's root."""
        return {other.name_of(Path(self.root, pattern)) for pattern in self._written.copy()}

    def read_among(self, patterns: set[str]) -> str | None:
        """The name of a file that it has read and that matches one of the patterns."""
        names = list(self._stamps) if patterns else []
        return min((name for name in names if is_written(name, patterns)), default=None)

    def path_of(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.root, name))

    def changed_since(self, before: Digests) -> str | None:
        """The path of a file that is not as `digests` once gave it, or is new in its folder."""
        now = self.digests()
        written = written_in(before, now)
        for name in sorted(before.keys() | now.keys()):
            if is_written(name, written):
                continue
            if name not in before:
                is_changed = self.is_whole_folder and not is_outside(name)
            else:
                is_changed = before[name] != (now.get(name) or hash_file(Path(self.root, name)))
            if is_changed:
                return self.path_of(name)
        return None

    def changed_among(self, paths: Iterable[Path]) -> list[Path]:
        """The paths that are new, or are not as they were when they were hashed."""
        return [path for path in paths if self._digests.get(self.name_of(path)) != hash_file(path)]

    def may_use_new_file(self, before: Digests) -> bool:
        """Whether its code names a file in its folder that `before` lacks."""
        words = set(map(os.fsdecode, re.split(rb"[\"'/]", b"\n".join(self.code.values()))))
        named = [path for path in Path(self.root).iterdir() if path.name in words]
        paths = (each for path in named for each in (files_in(path) if path.is_dir() else [path]))
        written = written_in(before)
        return any(n not in before and not is_written(n, written) for n in map(self.name_of, paths))

    def may_read_more(self) -> bool:
        """True if its folder has files that are not listed, and that it may read as it plays."""
        others = (each.name for each in Path(self.root).glob("[!._]*") if self.code)
        return not self.is_whole_folder and any(name not in self.code for name in others)

    def is_own(self, name: str) -> bool:
        """Whether a file goes wherever the bot is sent. Data from outside its folder does not."""
        return bool(self.code) and (not is_outside(name) or name in self._modules)

    def take_in(self, files: Digests) -> None:
        """Note the files that the bot has used in another process."""
        for name, digest in files.items():
            use = Use.OUTPUT if not digest else Use.IMPORTED if name.endswith(".py") else Use.READ
            self.note(self.path_of(name), use)

    def move_to(self, root: str) -> None:
        """Its own files have been copied to `root`. Only those are watched from now on."""
        self.root = root
        self._digests = {name: each for name, each in self._digests.items() if self.is_own(name)}
        self._stamps = {n: stamp_of(Path(root, n)) for n in self._stamps if self.is_own(n)}

    def name_of(self, path: str | Path) -> str:
        """The path from the bot's root."""
        try:
            return Path(os.path.relpath(path, self.root)).as_posix()
        except ValueError:  # it is on another of Windows' drives
            return Path(path).as_posix()

    def _refresh(self, name: str) -> None:
        path = Path(self.root, name)
        stamp = stamp_of(path)
        is_as_it_was, self._stamps[name] = stamp == self._stamps[name], stamp
        if name in self._databases and not is_as_it_was:
            self._written |= {escape(name), f"{escape(name)}-*"}
        elif name in self._digests:
            if not is_as_it_was:
                self._digests[name] = hash_file(path) or CHANGED
        elif digest := hash_file(path):
            self._digests[name] = digest if is_as_it_was else CHANGED


def is_outside(name: str) -> bool:
    return name.startswith("../") or os.path.isabs(name)


def written_in(*records: Digests) -> set[str]:
    """The patterns that any of them has as written, even if another has a digest for the file."""
    return {name for each in records for name, digest in each.items() if digest is None}


def is_written(name: str, patterns: set[str]) -> bool:
    return name in patterns or any(fnmatchcase(name, each) for each in patterns.copy())

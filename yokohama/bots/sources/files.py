"""A bot in the user's own files: a folder, `file.py`, or a module in the current folder."""

import atexit
import hashlib
import importlib
import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterable, Mapping
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from attrs import asdict, evolve, field, frozen

import yokohama
from yokohama.bots.loading import import_bot, pick_class
from yokohama.bots.sources import layout as layouts
from yokohama.bots.sources.file_scope import FileScope
from yokohama.bots.sources.hooks import install, loader_for
from yokohama.bots.sources.imports import digest_of
from yokohama.bots.sources.installed import house_bots
from yokohama.bots.sources.layout import Layout
from yokohama.bots.sources.source import Source, split_spec
from yokohama.bots.sources.used_files import (
    Digests,
    UsedFiles,
    files_in,
    hash_file,
    is_standard_output,
    is_written,
    unrecorded,
    written_in,
)
from yokohama.errors import InputError, RunError
from yokohama.guard.instance import Instance, LocalInstance
from yokohama.guard.scope import show_caller
from yokohama.player import Player
from yokohama.runtime.watchdog import abandoned_threads
from yokohama.text import describe

MAX_SHIPPED = 200 << 20  # bytes of one bot's files


class _Loaded:
    """What one process holds of one version of a bot."""

    def __init__(self, layout: Layout, files: UsedFiles | None = None) -> None:
        root = Path(layout.root)
        self.code = layout.code
        self.files = files or UsedFiles(layout.root, layout.code)
        folders = list(dict.fromkeys(os.path.normpath(root / each) for each in layout.folders))
        code = {str(root / name): text for name, text in layout.code.items()}
        self.scope = FileScope(layout.root, folders, code, self.files.note)
        self.scope.package = layout.package
        install()
        self.module: ModuleType | None = None
        self.thread: threading.Thread | None = None  # that imported it
        self.twins: dict[int, _Loaded] = {}  # further imports of the same files


_latest: dict[tuple[str, str, bool], _Loaded] = {}


def _forget_those_without_their_thread() -> None:
    """What a module tied to its thread, such as an SQLite connection, is lost with the thread."""
    for key, loaded in _latest.copy().items():
        thread = loaded.thread
        if thread and (not thread.is_alive() or thread in abandoned_threads):
            _latest.pop(key, None)


def _loaded_for(layout: Layout, is_folder: bool) -> _Loaded:
    """A bot is imported once in a process, and again only if any of its files has changed."""
    show_caller()
    key = layout.root, layout.module, is_folder
    found = _latest.get(key)
    if not found or found.code != layout.code or found.files.has_changed():
        found = _latest[key] = _Loaded(layout)
    return found


@frozen(eq=False)
class FileSource(Source):
    where: str  # as `find` takes it, from any folder
    class_name: str  # may be "" if the module has one Player
    layout: Layout = field(repr=False)
    is_folder: bool = False
    shipped: dict[str, tuple[str, bytes | None]] = field(factory=dict, repr=False)  # with digests
    loaded: _Loaded = field(init=False, repr=False)

    @loaded.default
    def _find_loaded(self) -> _Loaded:
        return _loaded_for(self.layout, self.is_folder)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.where, self.class_name, self.layout, self.is_folder, self.shipped)

    @classmethod
    def find(cls, bot: object) -> Self | None:
        where, class_name = split_spec(bot)
        is_house_bot = where.lower() in house_bots() and not (
            isinstance(bot, Path) and bot.is_dir()
        )
        if not where or "\0" in where or is_house_bot:
            return None
        show_caller()
        _forget_those_without_their_thread()
        try:
            if where.endswith(".py"):
                path = Path(where).expanduser()
                path = path.parent.resolve() / path.name
                return cls(str(path), class_name, layouts.of_file(path))
            is_module = where != str(bot) and all(map(str.isidentifier, where.split(".")))
            if is_module and (layout := layouts.of_module(Path.cwd(), where)):
                return cls(where, class_name, layout)
            if not os.path.isdir(folder := os.path.expanduser(where)):
                if os.path.dirname(folder):
                    os.stat(folder)  # so that a missing folder is not taken for a house bot
                return None
            return cls._of_folder(Path(folder).resolve(), class_name)
        except (OSError, RuntimeError) as error:
            cause = getattr(error, "strerror", error)
            reason = f"cannot read the bot {describe(str(bot))}: {cause}; check the path"
            raise InputError(reason) from None

    @classmethod
    def _of_folder(cls, folder: Path, class_name: str) -> Self:
        layout, paths = layouts.of_file(layouts.file_in(folder)), list(files_in(folder))
        key = layout.root, layout.module, True
        if key in _latest and any(map(_latest[key].files.is_new, paths)):
            del _latest[key]  # its module may have looked for that file
        source = cls(str(folder), class_name, layout, True)
        for path in paths:
            source.loaded.files.note(str(path), "written" if is_standard_output(path) else "listed")
        return source

    @property
    def label(self) -> str:
        if not os.path.isabs(self.where):
            return self.where
        path = Path(self.layout.root, self.layout.file)
        return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)

    @property
    def spec(self) -> str:
        return f"{self.where}:{self.class_name}"

    def load(self, seconds: float | None = None) -> type[Player]:
        loaded, label = self.loaded, self.label
        if loaded.module is None:
            names = layouts.own_names(self.layout)
            if names & sys.stdlib_module_names:  # our own modules must not get the bot's
                for name in yokohama.__all__:
                    getattr(yokohama, name)
            loaded.scope.put_before(names)
            loaded.module = import_bot(self._import, label, loaded.scope, seconds)
        cls = self.pick(loaded.module)
        self._note_declared(cls)
        return cls

    def pick(self, module: ModuleType) -> type[Player]:
        return pick_class(module, self.class_name, self.label)

    def instance(self, parameters: Mapping[str, Any]) -> Instance:
        cls = self.pick(self.loaded.module) if self.loaded.module else self.load()
        return LocalInstance(cls, parameters, self.loaded.scope)

    def apart(self, number: int) -> Self:
        if not number:
            return self
        twins, twin = self.loaded.twins, object.__new__(type(self))
        if number not in twins:
            twins[number] = _Loaded(self.layout, self.loaded.files)
        # Not by its constructor, which would look again for files that have changed.
        for name, value in (asdict(self, recurse=False) | {"loaded": twins[number]}).items():
            object.__setattr__(twin, name, value)
        return twin

    def main_file(self) -> Path | None:
        return Path(self.layout.root, self.layout.file) if self.is_folder else None

    def files(self) -> Digests:
        return self.loaded.files.digests()

    def digest(self, files: Digests | None = None) -> str:
        code, files = self.layout.code, self.files() if files is None else files
        more = sorted(each for each in files.items() if each[1] and each[0] not in code)
        digest = digest_of(code)
        return hashlib.sha256(ascii([digest, more]).encode()).hexdigest() if more else digest

    def has_only_files(self) -> bool:
        return True

    def changed_file(self, before: Digests) -> str | None:
        root, now = Path(self.layout.root), self.files()
        written = written_in(before, now)
        for name in sorted(before.keys() | now.keys()):
            if name in before and before[name] and not is_written(name, written):
                if (now.get(name) or hash_file(root / name)) != before[name]:
                    return str(root / name)
            elif self.is_folder and now.get(name) and not is_written(name, written):
                return str(root / name)
        return None

    def added_file(self, before: Digests) -> str | None:
        """One beside a lone file whose name is in its code, as it may look for that."""
        if self.is_folder:
            return None  # `changed_file` sees all of a folder
        root, code = Path(self.layout.root), b"\n".join(self.layout.code.values())
        words = set(map(os.fsdecode, re.split(rb"[\"'/]", code)))
        named = [path for path in root.iterdir() if path.name in words]
        paths = (each for path in named for each in (files_in(path) if path.is_dir() else [path]))
        added = unrecorded((path.relative_to(root).as_posix() for path in paths), before)
        return str(root / added[0]) if added else None

    def file_news(self) -> list[tuple[str, str]]:
        return self.loaded.files.news

    def note_files(self, news: Iterable[tuple[str, str]]) -> None:
        for name, use in news:
            self.loaded.files.note_name(name, use)

    def may_read_more(self) -> bool:
        others = (each.name for each in Path(self.layout.root).glob("[!._]*"))
        return not self.is_folder and any(name not in self.layout.code for name in others)

    def for_cluster(self) -> Self:
        root = Path(self.layout.root)
        files = {name: digest for name, digest in self.files().items() if digest}
        data = [name for name in files if name not in self.layout.code]
        fits = sum((root / name).stat().st_size for name in data) <= MAX_SHIPPED
        contents = {name: (root / name).read_bytes() for name in data if fits} | self.layout.code
        return evolve(self, shipped={name: (files[name], contents.get(name)) for name in files})

    def on_worker(self) -> Self:
        """In the same place if this machine has the same files there, or else in a copy."""
        root = Path(self.layout.root)
        data = {name: each for name, each in self.shipped.items() if name not in self.layout.code}
        missing = [name for name, (digest, _) in data.items() if hash_file(root / name) != digest]
        if not missing and all((root / name).is_file() for name in self.shipped):
            return evolve(self, shipped={})
        if any(content is None for _, content in self.shipped.values()):
            raise RunError(
                f"{self.where} has over {MAX_SHIPPED >> 20} MB of files, which is too much to "
                "send: put them at the same path on every worker"
            )
        scratch = tempfile.mkdtemp(prefix="yokohama-")
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        root = Path(os.path.realpath(scratch), *root.parts[1:])  # which leaves room for ../
        for name, (_, content) in self.shipped.items():
            path = Path(os.path.normpath(root / name))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content or b"")
        return evolve(self, layout=self.layout._replace(root=str(root)), shipped={})

    def _import(self) -> ModuleType:
        layout, self.loaded.thread = self.layout, threading.current_thread()
        importlib.invalidate_caches()
        if layout.package:
            package = ModuleSpec(layout.package, None, is_package=True)
            package.submodule_search_locations = [layout.root]
            sys.modules[layout.package] = module_from_spec(package)
        elif "/" in layout.file or not os.path.isabs(self.where):
            return importlib.import_module(layout.module)
        path = str(Path(layout.root, layout.file))
        loader = loader_for(self.loaded.scope, layout.module, path)
        spec = spec_from_file_location(layout.module, path, loader=loader)
        assert spec is not None
        module = sys.modules[layout.module] = module_from_spec(spec)
        loader.exec_module(module)
        return module

    def _note_declared(self, cls: type[Player]) -> None:
        folder, files = Path(self.layout.root, self.layout.file).parent, self.loaded.files
        for pattern in _patterns(cls, "output_files"):
            files.note(str(folder / pattern), "output")
        for pattern in _patterns(cls, "data_files"):
            found = list(folder.glob(pattern))
            if not found:
                raise InputError(
                    f"{cls.__name__}.data_files has {pattern!r}, which is not in {folder}"
                )
            for path in found:
                for each in files_in(path) if path.is_dir() else [path]:
                    files.note(str(each), "read")


def _patterns(cls: type[Player], name: str) -> list[str]:
    given = getattr(cls, name, ())
    given = [given] if isinstance(given, str) else given if isinstance(given, list | tuple) else ()
    return [each for each in given if isinstance(each, str) and each and not os.path.isabs(each)]

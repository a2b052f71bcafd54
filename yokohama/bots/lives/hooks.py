"""Our two hooks in the interpreter, which act only while a life's scope is shown.

One imports a bot's modules from source. The other, an audit hook, sees which files it opens.
"""

import atexit
import marshal
import os
import sys
import threading
from collections.abc import Sequence
from functools import lru_cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType
from typing import Any
from weakref import WeakValueDictionary

import yokohama
from yokohama.bots.files import INSTALLED, stamp_of
from yokohama.bots.lives import numpy_random
from yokohama.bots.lives.ending import close_bots_files, note_opened
from yokohama.bots.lives.scopes import FileScope, LifeScope
from yokohama.bots.manifest import Use
from yokohama.guard.scope import show_caller, shown, unheld

_EVENTS = {"open", "os.rename", "os.remove", "sqlite3.connect", "os.chdir"}
_SYSTEM = "/bin", "/dev", "/etc", "/lib", "/lib64", "/proc", "/run", "/sbin", "/sys", "/usr"
_SYSTEM_ELSEWHERE = "/System", "/Library", "/private/etc", os.environ.get("SYSTEMROOT", "/System")
_SOFTWARE = *INSTALLED, os.path.dirname(yokohama.__file__) + os.sep
_NOT_DATA = tuple(
    os.path.join(each, "") for each in (*_SYSTEM, *_SYSTEM_ELSEWHERE, sys.prefix, sys.base_prefix)
)
# They read source files to import them, or to show them in a traceback.
_READERS_OF_CODE = "<frozen importlib._bootstrap_external>", f"{os.sep}tokenize.py"
_writers: WeakValueDictionary[str, LifeScope] = WeakValueDictionary()  # the last, by file


class SourceLoader(SourceFileLoader):
    """Runs the code as it was when the run began. A cached .pyc can miss an edit."""

    def __init__(self, scope: FileScope, name: str, path: str) -> None:
        super().__init__(name, path)
        self._text = scope.code.get(path)
        is_own = path.startswith(scope.root)
        self._shown_path = scope.origin + path.removeprefix(scope.root) if is_own else path

    def get_code(self, name: str | None) -> CodeType:
        text = self.get_data(self.path) if self._text is None else self._text
        # A copy, since Python tunes a code object to one set of globals and classes.
        code: CodeType = marshal.loads(_compiled(text, self._shown_path))
        return code


@lru_cache(maxsize=1024)
def _compiled(text: bytes, path: str) -> bytes:
    """Cached, because every life imports the same code."""
    return marshal.dumps(compile(text, path, "exec", dont_inherit=True))


class _Finder:
    """Stands just before Python's own PathFinder."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        scope = shown()
        if name == numpy_random.MODULE and (spec := PathFinder.find_spec(name, path)):
            return numpy_random.seeded_on_import(spec)
        if not isinstance(scope, FileScope):
            return None
        spec = PathFinder.find_spec(name, path) or _spec_of_deleted(scope, name, path or sys.path)
        if spec and spec.origin and spec.has_location and scope.owns(spec.origin):
            scope.note(os.path.abspath(spec.origin), Use.IMPORTED)
            if isinstance(spec.loader, SourceFileLoader):
                spec.loader = SourceLoader(scope, name, spec.origin)
        return spec


def _spec_of_deleted(scope: FileScope, name: str, folders: Sequence[str]) -> ModuleSpec | None:
    """Find a module whose file has gone since the run began, as after a change of branch."""
    for folder in folders:
        stem = os.path.join(folder, name.rpartition(".")[2])
        for path in os.path.join(stem, "__init__.py"), f"{stem}.py":
            if path in scope.code:
                return spec_from_file_location(name, path)
    return None


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    """Python calls this before each of many operations, so it must be quick and never raise."""
    if event not in _EVENTS or not isinstance(scope := unheld.get() or shown(), LifeScope):
        return
    try:
        if event == "os.chdir":
            scope.about_to_change_folder()
        elif threading.current_thread() not in scope.callers_threads:
            reader = sys._getframe(1).f_code.co_filename
            for name in map(os.fsdecode, arguments[: 2 if event == "os.rename" else 1]):
                if not (name.endswith((".py", ".pyc")) and reader.endswith(_READERS_OF_CODE)):
                    _note(scope, event, name, arguments[2] if event == "open" else os.O_WRONLY)
    except (TypeError, ValueError, OSError):  # a descriptor, or a deleted current folder
        pass


def _note(scope: LifeScope, event: str, name: str, flags: int) -> None:
    is_database, access = event == "sqlite3.connect", flags & (os.O_WRONLY | os.O_RDWR)
    if is_database and name.startswith("file:"):
        name = name[5:].partition("?")[0].removeprefix("//")
    path = os.path.abspath(name)
    if event == "open" and access:
        note_opened(name)
    if not _is_data(scope, path):
        return
    is_new = flags & (os.O_TRUNC | os.O_EXCL)
    is_read = is_database or (access != os.O_WRONLY and not is_new)
    if is_read and path not in scope.stamps_when_read and not os.path.isdir(path):
        scope.stamps_when_read[path] = stamp_of(path)
    if is_database:
        scope.note(path, Use.DATABASE)
        return
    if is_new or event != "open":
        _writers[path] = scope
    if access != os.O_WRONLY and _writers.get(path) is not scope:
        scope.note(path, Use.READ)
    if access:
        scope.note(path, Use.WRITTEN)


def _is_data(scope: LifeScope, path: str) -> bool:
    """Whether a file can be a bot's: it is not software, the system's, or in a hidden folder."""
    if path.startswith(_SOFTWARE) or "__pycache__" in path:
        return False
    if isinstance(scope, FileScope) and path.startswith(scope.root):
        return True
    # The user's own project may lie in /usr, or in a hidden folder.
    near = max((os.path.commonpath([path, each]) for each in (scope.root, os.getcwd())), key=len)
    near = os.path.join(near, "")
    if path.startswith(_NOT_DATA) and (near.count(os.sep) < 3 or path.startswith(sys.prefix)):
        return False
    is_in_a_call = scope.calls > 0 or scope is unheld.get()
    return is_in_a_call and f"{os.sep}." not in os.path.dirname(path)[len(near) - 1 :]


def install() -> None:
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder)
        sys.addaudithook(_audit)
        atexit.register(close_bots_files)
        atexit.register(show_caller)

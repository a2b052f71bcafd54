"""What a life has changed in its process, which is shown only during that life's calls.

A table needs another life's scope before nearly every decision. So where neither life has changed
more than the usual, `give_way_to` goes straight from one to the other, skipping the caller's.
"""

import _random
import _thread
import atexit
import logging
import os
import random
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from importlib.machinery import ModuleSpec
from itertools import takewhile
from typing import Any

from yokohama import native
from yokohama.bots.files import INSTALLED, Stamp
from yokohama.bots.manifest import Use
from yokohama.guard.scope import Scope
from yokohama.runtime.threads import CallThread, EngineThread
from yokohama.text import say

GLOBAL_RANDOM: random.Random = random.random.__self__  # type: ignore[attr-defined]
# By a bot's folder: a thread that the bot has started, and the names of the bot's modules.
_threads: dict[str, tuple[threading.Thread, set[str]]] = {}
# So that equal tuples of module names are one object, which is quicker to compare.
_known_names: dict[tuple[str, ...], tuple[str, ...]] = {}
_system = vars(sys)
_modules = sys.modules
_root_logger = vars(logging.root)
_generator, _global_random = GLOBAL_RANDOM, vars(GLOBAL_RANDOM)
_count_exit_functions, _count_threads = atexit._ncallbacks, _thread._count

NoteFile = Callable[[str, Use], None]  # takes an absolute path


def position_of(generator: random.Random) -> int:
    """A number that changes whenever the generator is drawn from or seeded."""
    if not isinstance(generator, _random.Random):  # compiled, this reads its memory
        raise TypeError("not a random.Random")
    return native.position_of(generator)


class _RandomState:
    """Holds a state of the `random` module while another is in use."""

    def __init__(self) -> None:
        self.generator = random.Random(0)
        self.spare_gauss = None

    def give_way_to(self, other: "_RandomState") -> None:
        has_moved = native.position_of(_generator) != native.position_of(self.generator)
        if has_moved or self.spare_gauss is not None:
            native.copy_generator(_generator, self.generator)
            self.spare_gauss = _global_random["gauss_next"]
        native.copy_generator(other.generator, _generator)
        if self.spare_gauss is not other.spare_gauss:
            _global_random["gauss_next"] = other.spare_gauss


_callers_random = _RandomState()


class LifeScope(Scope):
    """Gives a life its own numbers from the `random` module, and hears which files it opens."""

    def __init__(self, root: str, note: NoteFile) -> None:
        Scope.__init__(self)
        self.root = os.path.join(root, "")
        self.note = note
        self.own_modules: dict[str, Any] = {}
        self.shared_results: dict[Any, Any] = {}  # that it has been handed, by call
        self.on_shared: Callable[[str, object], None] = lambda name, result: None
        # The files that it reads as it plays. If one changes, the bot keeps state there.
        self.stamps_when_read: dict[str, Stamp] = {}
        self.shared_seconds = 0.0  # spent in making shared results
        # The files that these open are not the life's.
        self.callers_threads = {t for t in threading.enumerate() if not isinstance(t, CallThread)}
        self._random = _RandomState()  # while it is hidden

    def show(self) -> None:
        _callers_random.give_way_to(self._random)

    def hide(self) -> None:
        self._random.give_way_to(_callers_random)

    def give_way_to(self, other: Scope) -> None:
        if type(other) is LifeScope:
            life: LifeScope = other
            self._random.give_way_to(life._random)
        else:
            Scope.give_way_to(self, other)

    def adopt_new_modules(self) -> None:
        """Bring `own_modules` up to date. Call it only while this is shown."""

    def about_to_change_folder(self) -> None:
        pass

    def mute_the_engine(self) -> None:
        """Keep our own logs out of the handlers that it has added. Call it while this is shown."""


class FileScope(LifeScope):
    """For a bot in files: also its modules, `sys.path`, current folder and root logger."""

    def __init__(
        self,
        root: str,
        note: NoteFile,
        folders: Sequence[str],
        code: dict[str, bytes],
        own_names: Iterable[str],
        origin: str,
    ) -> None:
        """`folders` go first in its `sys.path`. `code`, by path, is run in place of the files.

        Its modules of `own_names` hide any that the caller has imported. If `root` holds a copy
        of the user's files, tracebacks name those in `origin`.
        """
        LifeScope.__init__(self, root, note)
        self.code = code
        self.origin = os.path.join(origin or root, "")
        tops = {name for name in own_names if name in _modules}
        self._clashing = [name for name in list(_modules if tops else ()) if _top(name) in tops]
        self._displaced: dict[str, Any] = {}
        # The keys and values of `own_modules` when it was last hidden.
        self._names: tuple[str, ...] = ()
        self._modules: tuple[Any, ...] = ()
        self._is_usual = False  # it hides no caller's module, and has no folder or log handler
        self._last_name = ""  # in sys.modules when it was shown: later ones are new
        self._module_count = 0
        self._shared_path = Counter(sys.path)  # counted, as it may add an entry that is there
        self._own_folders = {self.root}
        self._waiting_path = [*folders, *sys.path]
        self._folder: str | None = None  # the current one, if it has changed that
        self._other_folder = ""
        self._log_level = self._other_log_level = logging.root.level
        self._handlers: list[logging.Handler] = []  # that it has added to the root logger
        self._other_handlers: list[logging.Handler] = []
        self._handler_count = self._exit_functions = self._thread_count = 0

    def owns(self, path: str) -> bool:
        """Whether a module is in its folder, or in one that it has ever added to `sys.path`.

        Ask only while it is shown.
        """
        if path.startswith(INSTALLED):
            return False
        added = Counter(sys.path) - self._shared_path
        self._own_folders.update([os.path.join(os.path.abspath(each), "") for each in added])
        return os.path.abspath(path).startswith(tuple(self._own_folders))

    def show(self) -> None:
        LifeScope.show(self)
        for name in self._clashing:
            if name in _modules:
                self._displaced[name] = _modules.pop(name)
        for name, module in self.own_modules.items():
            if name in _modules:  # the caller has imported its own since
                self._displaced[name] = _modules.pop(name)
            _modules[name] = module
            self._last_name = name
        if not self.own_modules:
            self._last_name = next(reversed(_modules))
        self._module_count = len(_modules)
        _system["path"], self._waiting_path = self._waiting_path, _system["path"]
        if self._folder:
            self._other_folder = os.getcwd()
            os.chdir(self._folder)
        self._show_logging()
        self._exit_functions, self._thread_count = _count_exit_functions(), _count_threads()
        if _threads:
            self._warn_of_threads()

    def hide(self) -> None:
        self.adopt_new_modules()
        if _count_threads() > self._thread_count:
            self._look_for_its_thread()
        for name in self.own_modules:
            self.own_modules[name] = _modules.pop(name, self.own_modules[name])
        if self._displaced:
            _modules.update(self._displaced)
            self._displaced.clear()
        _system["path"], self._waiting_path = self._waiting_path, _system["path"]
        if self._folder:
            self._leave_folder()
        self._hide_logging()
        if _count_exit_functions() != self._exit_functions:
            atexit.register(self._show_at_exit)  # the last to be registered is the first to run
        LifeScope.hide(self)
        self._is_usual = not (self._clashing or self._folder or self._handlers)
        names, self._modules = tuple(self.own_modules), tuple(self.own_modules.values())
        self._names = _known_names.setdefault(names, names)

    def give_way_to(self, other: Scope) -> None:
        if type(other) is not FileScope or not self._can_hand_over(other):
            Scope.give_way_to(self, other)
            return
        life: FileScope = other
        self._random.give_way_to(life._random)
        if self._names is life._names:
            life._last_name = self._last_name
        else:
            for name in self._names:
                del _modules[name]
            life._last_name = life._names[-1]
        for at in range(len(life._names)):
            _modules[life._names[at]] = life._modules[at]
        callers_path, self._waiting_path = self._waiting_path, _system["path"]
        _system["path"], life._waiting_path = life._waiting_path, callers_path
        life._module_count, life._thread_count = len(_modules), self._thread_count
        life._exit_functions, life._handler_count = self._exit_functions, self._handler_count
        life._other_handlers, life._other_log_level = self._other_handlers, self._other_log_level

    def _can_hand_over(self, other: "FileScope") -> bool:
        """Whether the two differ only in their modules, `sys.path` and random numbers."""
        if not (self._is_usual and other._is_usual and other._names):
            return False
        if self._folder or self._displaced or _threads or len(_modules) != self._module_count:
            return False
        for at in range(len(self._names)):
            if _modules.get(self._names[at]) is not self._modules[at]:
                return False
        if self._names is not other._names:
            for name in other._names:
                if name in _modules and name not in self._names:
                    return False
        level, exit_functions = _root_logger["level"], _count_exit_functions()
        threads = _count_threads()
        return (
            len(self.own_modules) == len(self._names)
            and _root_logger["handlers"] is self._other_handlers
            and len(self._other_handlers) == self._handler_count
            and level == self._log_level == other._log_level
            and exit_functions == self._exit_functions
            and threads <= self._thread_count
        )

    def adopt_new_modules(self) -> None:
        if len(_modules) == self._module_count:
            return
        for name in takewhile(self._last_name.__ne__, reversed(list(_modules))):
            module = _modules.get(name)
            about = getattr(module, "__dict__", {})
            places = [about["__file__"]] if about.get("__file__") else about.get("__path__") or ()
            if _top(name) == "yokohama" or name in self.own_modules:
                continue
            if any([self.owns(os.path.join(place, "_")) for place in places]):  # noqa: C419
                self.own_modules[name] = module
            elif path := _loaded_by_path(about.get("__spec__")):
                self.own_modules[name] = module
                self.note(path, Use.IMPORTED)

    def about_to_change_folder(self) -> None:
        if self.calls and not self._folder:
            self._folder = self._other_folder = os.getcwd()

    def mute_the_engine(self) -> None:
        for handler in _root_logger["handlers"][self._handler_count :]:
            handler.addFilter(_is_not_the_engines)

    def _leave_folder(self) -> None:
        self._folder = os.getcwd()
        os.chdir(self._other_folder)
        for entry in self._waiting_path:  # a relative one means another folder to the next bot
            if not os.path.isabs(entry):
                sys.path_importer_cache.pop(entry, None)

    def _show_logging(self) -> None:
        self._other_handlers = handlers = _root_logger["handlers"]
        self._handler_count = len(handlers)
        if self._handlers:
            handlers.extend(self._handlers)
        self._other_log_level = _root_logger["level"]
        if self._other_log_level != self._log_level:
            logging.root.setLevel(self._log_level)

    def _hide_logging(self) -> None:
        handlers = _root_logger["handlers"]
        if len(handlers) > self._handler_count:
            self.mute_the_engine()
            self._handlers = handlers[self._handler_count :]
            del handlers[self._handler_count :]
        _root_logger["handlers"], self._log_level = self._other_handlers, _root_logger["level"]
        if self._log_level != self._other_log_level:
            logging.root.setLevel(self._other_log_level)

    def _warn_of_threads(self) -> None:
        """Another bot's thread that imports or unpickles just now would get this one's module."""
        for root, (thread, names) in _threads.copy().items():
            clashing = (names & self.own_modules.keys()) - {"bot"}
            if not thread.is_alive():
                del _threads[root]
            elif root != self.root and clashing:
                del _threads[root]
                say(
                    f"warning: the bot in {root} has a thread of its own, and a module "
                    f"named {min(clashing)} as another bot has. If that thread imports or "
                    "unpickles between moves, use --isolate.",
                    sys.__stderr__,
                )

    def _look_for_its_thread(self) -> None:
        for thread in set(threading.enumerate()) - self.callers_threads:
            if not isinstance(thread, EngineThread) and len(self.own_modules) > 1:
                _threads[self.root] = thread, set(self.own_modules)

    def _show_at_exit(self) -> None:
        self.enter()
        self.leave()


def _top(name: str) -> str:
    return name.partition(".")[0]


def _loaded_by_path(spec: object) -> str | None:
    """The user's file from which a module was made without `import`, if it was."""
    # Only `import` and `import_module` set `_initializing`.
    if isinstance(spec, ModuleSpec) and spec.has_location and not hasattr(spec, "_initializing"):
        path = os.path.abspath(str(spec.origin))
        return None if path.startswith(INSTALLED) else path
    return None


def _is_not_the_engines(record: logging.LogRecord) -> bool:
    return record.name not in ("yokohama", "pykka")

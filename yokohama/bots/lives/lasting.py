"""Watches the state that outlasts a life, because it cannot be made afresh for the next.

That is the class of a bot that was given in Python or is installed, the globals that its methods
name, a parameter that is no plain value, the result of a shared function, and whatever is named by
the code that any of those holds.
"""

import gc
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from time import perf_counter
from types import FunctionType, ModuleType
from typing import Any

from yokohama.bots.files import is_users_module
from yokohama.bots.lives.fingerprint import CachedFunction, Fingerprinter
from yokohama.bots.lives.names import is_dunder, names_in
from yokohama.bots.lives.shared import Shared

_SHARE_OF_TIME = 0.05  # that looking may take, as a model can be large


class LastingState:
    def __init__(self) -> None:
        self._watched: dict[object, tuple[str, Callable[[], object], bytes]] = {}
        self._fingerprinter = Fingerprinter()
        self._changed: str | None = None
        self._next_look = 0.0
        self._search: _StateSearch | None = None  # once the bot's import has ended
        self._unfollowed: list[tuple[object, set[str]]] = []  # shared results, with their modules

    def watch(self, name: str, value: object) -> None:
        self._watch(id(value), name, lambda: value)
        self._watch_found()

    def watch_shared(self, name: str, value: object, modules: Iterable[str]) -> None:
        """Watch a shared result, and the `modules` of the life that made it, which it keeps."""
        if id(value) not in self._watched:
            self._unfollowed.append((value, set(modules)))
            self._watch(id(value), name, lambda: value)
            self._watch_found()

    def watch_code(self, classes: Iterable[type], fresh: Mapping[str, ModuleType]) -> None:
        """Follow the user's code from the bot's `classes`, and from its `fresh` modules."""
        classes = list(classes)
        packages = {each.__module__.partition(".")[0] for each in classes} - {"yokohama"}
        self._search = _StateSearch(packages, set(fresh))
        for start in *classes, *(value for each in fresh.values() for value in vars(each).values()):
            self._search.follow(start)
        self._watch_found()

    def watch_code_in(self, value: object) -> None:
        """Watch the functions and classes in an object, which copies of it would still share."""
        self._fingerprinter.take(value)
        self._watch_found()

    def changed(self) -> str | None:
        """Names something watched that has changed, if any. A large state is looked at seldom."""
        started = perf_counter()
        if not self._changed and started >= self._next_look:
            for name, read, digest in list(self._watched.values()):
                if self._fingerprinter.take(read()).digest != digest:
                    self._changed = name
                    break
            if self._search:
                self._search.follow_imported()
                self._watch_found()
            self._next_look = started + (perf_counter() - started) / _SHARE_OF_TIME
        return self._changed

    def _watch_found(self) -> None:
        """Follow the code that watched values hold, as a dict of functions does."""
        if not self._search:
            return
        while self._unfollowed:
            value, modules = self._unfollowed.pop()
            fingerprinter = Fingerprinter()
            fingerprinter.take(value)
            search = _StateSearch({name.partition(".")[0] for name in modules}, ())
            self._follow(search, fingerprinter.code_met)
        self._follow(self._search, self._fingerprinter.code_met)

    def _follow(self, search: "_StateSearch", code_met: dict[int, Any]) -> None:
        while code_met or search.found:
            while code_met:
                if not isinstance(code := code_met.popitem()[1], ModuleType):
                    search.follow(code)
            found, search.found = search.found, {}
            for key, (name, read) in found.items():
                self._watch(key, name, read)

    def _watch(self, key: object, name: str, read: Callable[[], object]) -> None:
        if key not in self._watched:
            self._watched[key] = name, read, self._fingerprinter.take(read()).digest


class _StateSearch:
    """Finds each place that holds a value, with its name and a function that reads it."""

    def __init__(self, packages: set[str], fresh: Collection[str]) -> None:
        self.found: dict[object, tuple[str, Callable[[], object]]] = {}
        self._packages, self._fresh = packages, fresh
        self._awaited: list[tuple[str, Collection[str]]] = []  # modules, with the names used
        self._seen: dict[object, object] = {}  # each is held, so that its id is not used again

    def follow(self, value: Any, attributes: Collection[str] | None = None) -> None:
        """Of a module, only the `attributes` are followed, if they are given."""
        if isinstance(value, ModuleType):
            if self._lasts(value.__name__):
                for name in [n for n in vars(value) if attributes is None or n in attributes]:
                    if not is_dunder(name):
                        self._add_global(vars(value), name, attributes or ())
            return
        if id(value) in self._seen or isinstance(value, Shared):
            return
        self._seen[id(value)] = value
        if isinstance(value, staticmethod | classmethod | property):
            for function in gc.get_referents(value):
                self.follow(function)
        elif not isinstance(value, type | FunctionType | CachedFunction):
            self.follow(type(value))
        elif not self._lasts(value.__module__):
            return
        elif isinstance(value, type):
            self._follow_class(value)
        elif isinstance(value, FunctionType):
            self._follow_function(value)
        else:
            self.found[id(value)] = f"the cache of {value.__name__}()", partial(_cached, value)
            self.follow(value.__wrapped__)

    def follow_imported(self) -> None:
        """Follow the modules that functions import as they run, once they have been imported."""
        awaited, self._awaited = self._awaited, []
        for name, attributes in awaited:
            if module := sys.modules.get(name):
                self.follow(module, attributes)
            else:
                self._awaited.append((name, attributes))

    def _lasts(self, module: str | None) -> bool:
        if not module or module in self._fresh:
            return False
        is_bots_package = module.partition(".")[0] in self._packages - sys.stdlib_module_names
        return module == "__main__" or is_users_module(module) or is_bots_package

    def _follow_class(self, cls: type) -> None:
        for name, value in list(vars(cls).items()):
            if not _is_pythons(name):
                read = partial(vars(cls).get, name)
                self.found[id(cls), name] = f"the class attribute {cls.__name__}.{name}", read
            if not _is_pythons(name) or isinstance(value, FunctionType):
                self.follow(value)
        self.found[id(cls)] = f"a new attribute of {cls.__name__}", partial(_attribute_names, cls)
        for base in cls.__bases__:
            self.follow(base)

    def _follow_function(self, function: FunctionType) -> None:
        code = function.__code__
        globals_named, _, imported, attributes = names_in(code)
        for name in globals_named:
            self._add_global(function.__globals__, name, attributes)
        self._awaited += [(name, attributes) for name in imported]
        self.follow_imported()
        for name, cell in zip(code.co_freevars, function.__closure__ or ()):
            self.found[id(cell)] = f"the variable {name}", partial(gc.get_referents, cell)
            for value in gc.get_referents(cell):
                self.follow(value, attributes)
        if function.__defaults__ or function.__kwdefaults__ or function.__name__ in attributes:
            kept = function.__defaults__, function.__kwdefaults__, vars(function)
            self.found[id(function)] = f"a default or attribute of {code.co_name}()", lambda: kept

    def _add_global(self, names: dict[str, Any], name: str, attributes: Collection[str]) -> None:
        if (id(names), name) not in self._seen:
            self._seen[id(names), name] = names
            self.found[id(names), name] = f"the global {name}", partial(names.get, name)
            self.follow(names.get(name), attributes)


def _is_pythons(attribute: str) -> bool:
    return is_dunder(attribute) or attribute == "_abc_impl"


def _attribute_names(cls: type) -> list[str]:
    return [name for name in vars(cls) if not _is_pythons(name)]


def _cached(function: Any) -> object:
    return function.cache_info().misses, gc.get_referents(function)

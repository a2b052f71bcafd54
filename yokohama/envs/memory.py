"""Moves what a bot remembers into a fresh instance of it, so that an environment can be copied.

A bot may remember on `self`, or in its own modules: in globals, class attributes and functions'
defaults and closures. All of it goes into one pickle, so that what was one object stays one. Code
goes by name. The pickle is made in the old instance's scope and loaded in the new one's, so each
name finds the new instance's own copy. What belongs to the calling program is not the bot's, and
stays shared.
"""

import io
import pickle
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import EnumType
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np

from yokohama.envs.pickling import Pickler
from yokohama.guard.scope import CALLER, Scope, show_caller

# How the full names begin of the types that hold no memory, such as locks, files and loggers.
# The new instance keeps its own.
_HANDLES = (
    *("_thread.", "threading.", "concurrent.", "_io.", "mmap.", "ctypes.CDLL", "structlog."),
    *("pykka.", "yokohama.player.", "yokohama.guard."),
)
_DEFAULTS = "__defaults__", "__kwdefaults__"
_RANDOM: Any = random.random, np.random.random  # methods of the process's own two generators


class _Lookup:
    """Stands in a pickle for an object of the old bot. Loading it finds the new bot's own."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


def memory_of(player: Any, scope: Scope | None, name: str) -> bytes:
    """A pickle of all that a bot remembers. Raises InputError if some of it cannot be pickled."""
    show_caller()
    callers_random = random.getstate()
    with _inside(scope) as modules:
        own_random = random.getstate() if random.getstate() != callers_random else None
        pickler = _MemoryPickler(player, modules)
        places = list(_places(modules))
        for holder, held in [*places, (player, vars(player))]:
            pickler.note_handles(holder, held)
        return pickler.dumps((places, own_random, player.__getstate__()), name)


def remember(player: Any, scope: Scope | None, memory: bytes) -> None:
    """Give a bot that has just been constructed the `memory_of` another."""
    with _inside(scope):
        places, own_random, state = _MemoryUnpickler(player, memory).load()
        if own_random:  # its scope gives it a state of the `random` module to itself
            random.setstate(own_random)
        for holder, held in places:
            for name, value in held.items():
                setattr(holder, name, value)
        if hasattr(player, "__setstate__"):
            player.__setstate__(state)
            return
        for part in state if isinstance(state, tuple) else [state]:  # a tuple, if it has slots
            for name, value in (part or {}).items():
                object.__setattr__(player, name, value)


@contextmanager
def _inside(scope: Scope | None) -> Iterator[dict[str, ModuleType]]:
    """Yields the modules that only this scope has."""
    show_caller()
    callers, scope = sys.modules.copy(), scope or CALLER
    scope.enter()
    try:
        shown = sys.modules.copy().items()
        yield {name: module for name, module in shown if callers.get(name) is not module}
    finally:
        scope.leave()
        show_caller()


def _places(modules: dict[str, ModuleType]) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each module, class, function and closure cell of the bot's own, with what it holds."""
    waiting: list[Any] = []
    for module in modules.values():
        held = {name: value for name, value in vars(module).items() if not name.startswith("__")}
        yield module, held
        waiting += held.values()
    seen = set()
    while waiting:
        code = waiting.pop()
        if isinstance(code, staticmethod | classmethod):
            code = code.__func__
        is_code = isinstance(code, type | FunctionType) and not isinstance(code, EnumType)
        if not is_code or id(code) in seen or code.__module__ not in modules:
            continue
        seen.add(id(code))
        if isinstance(code, type) and _has_its_name(code):
            yield code, _attributes(code)
            waiting += vars(code).values()
        elif isinstance(code, FunctionType) and _has_its_name(code):
            held = {name: value for name, value in vars(code).items() if not name.startswith("__")}
            yield code, held | {name: getattr(code, name) for name in _DEFAULTS}
            for at, cell in enumerate(code.__closure__ or ()):
                with suppress(ValueError):  # an empty cell
                    if not callable(cell.cell_contents):
                        yield _Lookup(_cell, code, at), {"cell_contents": cell.cell_contents}


def _attributes(cls: type) -> dict[str, Any]:
    """A class's attributes that are data: no method, property, or part of its own workings."""
    return {
        name: value
        for name, value in vars(cls).items()
        if not name.startswith(("__", "_abc_")) and not hasattr(type(value), "__get__")
    }


def _has_its_name(code: type | FunctionType) -> bool:
    found: Any = sys.modules.get(code.__module__)
    for name in code.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is code


class _MemoryPickler(Pickler):
    def __init__(self, player: Any, modules: dict[str, ModuleType]) -> None:
        super().__init__()
        self._lookups = {id(player): _Lookup(_player)}
        for at, cls in enumerate(type(player).__mro__[:-1]):
            self._lookups[id(cls)] = _Lookup(_base, _Lookup(_player), at)
        for at, method in enumerate(_RANDOM):
            self._lookups[id(method.__self__)] = _Lookup(_generator, at)
        for module in modules.values():  # so that a lambda gets the new module's globals
            self.globals_ref[id(vars(module))] = _Lookup(vars, module)

    def note_handles(self, holder: Any, held: dict[str, Any]) -> None:
        for name, value in held.items():
            is_handle = f"{type(value).__module__}.{type(value).__qualname__}".startswith(_HANDLES)
            if is_handle and not isinstance(value, io.StringIO | io.BytesIO):
                self._lookups.setdefault(id(value), _Lookup(getattr, holder, name, None))

    def reducer_override(self, value: Any) -> Any:
        lookup = self._lookups.get(id(value))
        return lookup.__reduce__() if lookup else super().reducer_override(value)


class _MemoryUnpickler(pickle.Unpickler):
    def __init__(self, player: Any, memory: bytes) -> None:
        super().__init__(io.BytesIO(memory))
        self._player = player

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return (lambda: self._player) if found is _player else found


def _player() -> None:
    """Stands in a pickle for the bot that it is loaded into."""


def _base(player: Any, at: int) -> type:
    return type(player).__mro__[at]


def _generator(at: int) -> Any:
    return _RANDOM[at].__self__


def _cell(function: FunctionType, at: int) -> CellType:
    return (function.__closure__ or ())[at]

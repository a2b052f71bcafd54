"""`@yokohama.shared`: a result that is made once in a process, and handed to every life."""

import pickle
import random
import threading
from collections.abc import Callable, Hashable
from functools import update_wrapper
from time import perf_counter
from types import FunctionType, MethodType
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

from yokohama.bots.files import Stamp, stamp_of
from yokohama.bots.lives import numpy_random
from yokohama.bots.lives.scopes import FileScope, LifeScope
from yokohama.bots.manifest import Use
from yokohama.errors import InputError
from yokohama.guard.scope import shown
from yokohama.text import describe

P = ParamSpec("P")
T = TypeVar("T")


class Loaded(NamedTuple):
    name: str  # of the function
    value: Any
    files: dict[str, tuple[Use, Stamp]]  # that were read in making it


Results = dict[Hashable, Loaded]  # by the arguments

# Each life imports its own copy of a function, so those are known by the bot, their file and
# their name. Only the results of the latest version of a bot's code are kept.
_of_imported: dict[tuple[str, str, str], tuple[int, Results]] = {}
_lock = threading.RLock()


def shared(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a function whose result is made once in a process, and handed to every life.

    Use it for what is slow to load and never changes, such as a large model. There is one result
    for each set of arguments, and it is made again if the bot's code, or a file that the function
    read, has changed. Raises InputError for anything but a plain function.
    """
    if not isinstance(function, FunctionType):
        raise InputError(f"shared marks a function, not {describe(function)}: write one with def")
    return cast("Callable[P, T]", Shared(function))


class Shared:
    def __init__(self, function: FunctionType) -> None:
        update_wrapper(self, function)
        self._function = function
        self._results: Results = {}
        if isinstance(scope := shown(), FileScope):
            main_file = next(iter(scope.code))
            place = main_file, function.__code__.co_filename, function.__qualname__
            version = hash((function.__code__, *scope.code.values()))
            if _of_imported.get(place, (None,))[0] != version:
                _of_imported[place] = version, {}
            self._results = _of_imported[place][1]

    def __reduce__(self) -> tuple[Any, ...]:
        return Shared, (self._function,)

    def __get__(self, owner: object, _: object = None) -> Any:
        """On a method, the result is one for all instances."""
        return self if owner is None else MethodType(self._call_as_method, owner)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._result(_key(arguments, keywords), arguments, keywords)

    def _call_as_method(self, *arguments: Any, **keywords: Any) -> Any:
        return self._result(_key(arguments[1:], keywords), arguments, keywords)

    def _result(self, key: Hashable, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        scope = shown()
        handed = scope.shared_results if isinstance(scope, LifeScope) else {}
        if (result := handed.get((self, key))) is None:
            with _lock:
                result = self._results.get(key)
                if result is None or any(stamp_of(p) != s for p, (_, s) in result.files.items()):
                    self._results.pop(key, None)  # so that two large ones are never held at once
                    result = self._results[key] = self._make(arguments, keywords)
            handed[self, key] = result
            if isinstance(scope, LifeScope):
                for path, (use, _) in result.files.items():
                    scope.note(path, use)
                scope.on_shared(result.name, result.value)
        return result.value

    def _make(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Loaded:
        """With random numbers of its own, as which life asks first is a matter of scheduling."""
        scope, started, lifes_random = shown(), perf_counter(), random.getstate()
        uses: dict[str, Use] = {}
        if not isinstance(scope, LifeScope):
            return Loaded(self._function.__name__, self._function(*arguments, **keywords), {})
        note, seconds_before = scope.note, scope.shared_seconds

        def note_use(path: str, use: Use) -> None:
            if use is Use.WRITTEN:
                note(path, use)
            else:
                uses[path] = use

        scope.note = note_use
        random.seed(0)
        try:
            with numpy_random.seeded(0):
                value = self._function(*arguments, **keywords)
        finally:
            random.setstate(lifes_random)
            scope.note, scope.shared_seconds = note, seconds_before + perf_counter() - started
        files = {path: (use, stamp_of(path)) for path, use in uses.items()}
        return Loaded(self._function.__name__, value, files)


def _key(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Hashable:
    key = arguments, *sorted(keywords.items())
    try:
        hash(key)
    except TypeError:  # a list or a dict is among them
        return pickle.dumps(key)
    return key

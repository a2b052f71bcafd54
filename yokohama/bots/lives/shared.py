"""`@yokohama.shared`: a result that is made once in a process, and handed to every life."""

import copy
import pickle
import random
import threading
from collections.abc import Callable, Container, Hashable
from contextlib import suppress
from enum import Enum
from functools import update_wrapper
from importlib import import_module
from operator import attrgetter
from time import perf_counter
from types import FunctionType, MethodType
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

from yokohama.bots.files import Stamp, stamp_of
from yokohama.bots.lives import numpy_random
from yokohama.bots.lives.fingerprint import Fingerprinter, NotState
from yokohama.bots.lives.overlapping import own_scope_held
from yokohama.bots.lives.scopes import FileScope, LifeScope
from yokohama.bots.lives.shared_inputs import inputs_of
from yokohama.bots.manifest import Use
from yokohama.errors import InputError
from yokohama.guard.scope import shown, unheld
from yokohama.player import Player
from yokohama.text import describe

P = ParamSpec("P")
T = TypeVar("T")
Values = tuple[Any, ...]
Key = tuple[Hashable, bytes]  # the arguments, and hashes of the other values that are named

_MOST_VERSIONS = 8  # of the result for one set of arguments


class SharedResult(NamedTuple):
    name: str  # of the function
    value: Any
    files: dict[str, tuple[Use, Stamp]]  # that were read in making it
    classes: tuple[type, ...] = ()  # the bot's classes in it, if each life needs its own copy
    owner: Values = ()  # the instance that asked for it, held so that its id is not used again


Results = dict[Key, SharedResult]

# Each life imports its own copy of a function, so those are known by the bot, their file and
# their name. Only the results of the latest version of a bot's code are kept.
_of_imported: dict[tuple[str, str, str], tuple[int, Results]] = {}
_lock = threading.RLock()


def shared(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a function whose result is made once in a process, and handed to every life.

    Use it for what is slow to load and never changes, such as a large model. There is one result
    for each set of arguments, and of the globals, variables and attributes of `self` that it names.
    It is made again if the bot's code, or a file that the function read, has changed. Raises
    InputError for anything but a plain function.
    """
    if not isinstance(function, FunctionType):
        raise InputError(f"shared marks a function, not {describe(function)}: write one with def")
    return cast("Callable[P, T]", Shared(function))


class Shared(NotState):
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
        return self if owner is None else MethodType(self._call_as_method, owner)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._result((), arguments, keywords)

    def _call_as_method(self, owner: object, /, *arguments: Any, **keywords: Any) -> Any:
        return self._result((owner,), arguments, keywords)

    def _result(self, owner: Values, arguments: Values, keywords: dict[str, Any]) -> Any:
        """`owner` holds the instance, for a method."""
        scope = unheld.get() or shown()
        life = scope if isinstance(scope, LifeScope) else None
        call = self, _key(arguments, keywords), *map(id, owner)
        if life and call in life.shared_results:
            return life.shared_results[call].value
        if unheld.get():
            with own_scope_held():
                return self._result(owner, arguments, keywords)
        started, seconds_before = perf_counter(), life.shared_seconds if life else 0.0
        key = self._key_in_any_life(life, owner, arguments, keywords)
        with _lock:
            result = self._results.get(key)
            if result is None or any(stamp_of(p) != s for p, (_, s) in result.files.items()):
                result = None  # so that two large ones are never held at once
                self._make_room_for(key)
                result = self._results[key] = self._make((*owner, *arguments), keywords)
        if life:
            for path, (use, _) in result.files.items():
                life.note(path, use)
            life.on_shared(result.name, result.value)
            if result.classes:
                result = result._replace(value=_with_present_classes(result))
            life.shared_results[call] = result._replace(owner=owner)
            life.shared_seconds = seconds_before + perf_counter() - started
        return result.value

    def _key_in_any_life(
        self, life: LifeScope | None, owner: Values, arguments: Values, keywords: dict[str, Any]
    ) -> Key:
        """A key that is equal across lives. Objects of a life's own classes count by content."""
        fingerprinter, fresh = Fingerprinter(), _own_modules(life)
        for result in life.shared_results.values() if life else ():
            if not isinstance(result.value, int | float | str | None):
                fingerprinter.leave_out(result.value, f"{result.name} {id(result.files)}")
        owners = [*owner, *(each for each in arguments if isinstance(each, Player))]

        def plain(value: object) -> object:
            if isinstance(value, Player):
                return None
            is_own = type(value).__module__ in fresh
            return fingerprinter.take(value).digest or value if is_own else value

        given = _key(tuple(map(plain, arguments)), {n: plain(v) for n, v in keywords.items()})
        inputs = inputs_of(self._function, owners, fresh)
        return given, b"".join(fingerprinter.take(each).digest for each in inputs)

    def _make_room_for(self, key: Key) -> None:
        """Drop old results, so that an input which changes in every life cannot fill the memory."""
        self._results.pop(key, None)
        for old in [each for each in self._results if each[0] == key[0]][: 1 - _MOST_VERSIONS]:
            del self._results[old]

    def _make(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> SharedResult:
        """Call the function with fixed random numbers, so that any life gets the same result."""
        scope, lifes_random = shown(), random.getstate()
        uses: dict[str, Use] = {}
        if not isinstance(scope, LifeScope):
            return SharedResult(self._function.__name__, self._function(*arguments, **keywords), {})
        note = scope.note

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
            scope.note = note
        files = {path: (use, stamp_of(path)) for path, use in uses.items()}
        classes = _compared_classes(value, _own_modules(scope))
        return SharedResult(self._function.__name__, value, files, classes)


def _key(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Hashable:
    key = arguments, *sorted(keywords.items())
    try:
        hash(key)
    except TypeError:  # a list or a dict is among them
        return pickle.dumps(key)
    return key


def _own_modules(life: LifeScope | None) -> dict[str, Any]:
    if life is None:
        return {}
    life.adopt_new_modules()
    return life.own_modules


def _compared_classes(value: object, own_modules: Container[str]) -> tuple[type, ...]:
    """The bot's classes in a value, but only if one is an enum or has its own `__hash__`.

    Objects of such a class are unequal to those of the next life, which defines it afresh.
    """
    fingerprinter = Fingerprinter()
    if own_modules:
        fingerprinter.take(value)
    met = fingerprinter.code_met.values()
    own = [each for each in met if isinstance(each, type) and each.__module__ in own_modules]
    matters = any(
        issubclass(each, Enum) or (each is not type(value) and vars(each).get("__hash__"))
        for each in own
    )
    return tuple(own) if matters else ()


def _with_present_classes(result: SharedResult) -> Any:
    """A copy of its value, made of the classes of the life that is shown."""
    memo: dict[int, Any] = {}
    for old in result.classes:
        with suppress(AttributeError):  # it was defined in a call, and so has no other version
            new = memo[id(old)] = attrgetter(old.__qualname__)(import_module(old.__module__))
            if issubclass(old, Enum):
                memo.update({id(member): new[name] for name, member in old.__members__.items()})
    try:
        return copy.deepcopy(result.value, memo)
    except TypeError as error:
        raise InputError(
            f"{result.name}() returns the bot's own enums or frozen objects, so each life needs a "
            f"copy, and that failed ({error}): return them from another function"
        ) from None

"""A hash of all that some objects hold, to tell later whether any of it has changed.

A Pickler does the walking, because it goes through plain containers in C. Every other object is
replaced by its parts, so that none of the bot's own code runs and nothing is left out by a
`__getstate__`. Addresses are never hashed, so the hashes of two lives can be compared.
"""

import copyreg
import gc
import hashlib
import pickle
import sys
import threading
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from functools import cache
from types import FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

from yokohama.bots.files import is_users_module
from yokohama.bots.lives import numpy_random
from yokohama.bots.lives.names import is_dunder
from yokohama.bots.lives.scopes import GLOBAL_RANDOM
from yokohama.player import Player
from yokohama.poker.streams import SharedRandom

CachedFunction = type(cache(int))  # what `functools.cache` makes of a function
_CODE = type, FunctionType, ModuleType, CachedFunction
_WRAPPERS = property, staticmethod, classmethod, MethodType
_LONG = 1 << 20  # bytes


class NotState:
    """A base for objects that are hashed by their class alone."""


_STATELESS = type(threading.Lock()), type(threading.RLock()), SharedRandom, NotState


class Fingerprint(NamedTuple):
    digest: bytes
    size: int  # how many bytes were hashed
    is_whole: bool  # if not, something keeps its state where it cannot be seen


class Fingerprinter:
    """Classes, functions and modules count by name alone, unless they are in `own_modules`."""

    def __init__(self, own_modules: Container[str] = (), ignored_text: str = "") -> None:
        """`ignored_text` is taken out wherever it stands, such as a folder made for one life."""
        self.own_modules = own_modules
        self.ignored_text = ignored_text.encode()
        # By id, a name that stands for an object, and the object, so that its id is not reused.
        self.named: dict[int, tuple[str, object]] = {}
        self.code_met: dict[int, Any] = {}  # the classes, functions and modules, by id
        # Kept, since a life's modules are in sys.modules only during its calls.
        self.is_users_class: dict[type, bool] = {}
        for value in GLOBAL_RANDOM, sys.stdout, sys.stderr:
            self.leave_out(value)

    def leave_out(self, value: object, name: str = "left out") -> None:
        self.named[id(value)] = name, value

    def take(self, value: object) -> Fingerprint:
        if generator := numpy_random.generator():
            self.leave_out(generator)
        sink = _Sink(self.ignored_text)
        walker = _Walker(sink, self)
        try:
            walker.dump(value)
        except Exception:  # it is nested too deeply, or a thread is changing it
            return Fingerprint(b"", sink.size, False)
        return Fingerprint(sink.hash.digest(), sink.size, walker.is_whole)


class _Sink:
    def __init__(self, ignored: bytes) -> None:
        self.hash, self.size, self._ignored = hashlib.sha256(), 0, ignored

    def write(self, data: Any) -> None:
        view = data.raw() if isinstance(data, pickle.PickleBuffer) else memoryview(data)
        self.size += view.nbytes
        if type(data) is bytes and len(data) > _LONG:
            view = memoryview(str(hash(data)).encode())  # which the object remembers
        elif type(data) is bytes and self._ignored:
            view = memoryview(data.replace(self._ignored, b""))
        self.hash.update(view)


class _Walker(pickle.Pickler):
    def __init__(self, sink: _Sink, settings: Fingerprinter) -> None:
        super().__init__(sink, 5)
        self.is_whole = True
        self._named, self._own_modules = settings.named, settings.own_modules
        self._code_met, self._is_users_class = settings.code_met, settings.is_users_class

    def reducer_override(self, value: Any) -> Any:
        """Pickle an object as a dummy int whose state is its parts, since a state may be cyclic."""
        return NotImplemented if value is int else (int, (), [self._parts(value)])

    def _parts(self, value: Any) -> object:
        kind = type(value)
        if (name := self._stand_in(value)) is not value:
            return name
        if issubclass(kind, _CODE):
            return self._parts_of_code(value)
        if issubclass(kind, _STATELESS) or kind.__name__ == "_lru_list_elem":
            return kind
        if issubclass(kind, _WRAPPERS) or kind is MappingProxyType:
            return gc.get_referents(value)
        if issubclass(kind, Player):
            state = self._namespace(vars(value), kind._NOT_STATE)
            return [state if each is vars(value) else each for each in gc.get_referents(value)]
        if not self._is_users(kind):
            return self._reduced(kind, value)
        with suppress(AttributeError):
            object.__getattribute__(value, "__dict__")  # which Python makes only on demand
        base = next(each for each in kind.__mro__ if not self._is_users(each))
        return gc.get_referents(value), base is not object and self._reduced(base, value)

    def _stand_in(self, value: Any) -> Any:
        """The value, or its name if it is left out or is code that is not the bot's own."""
        key = id(value)  # once, since each call of `id` runs the audit hook
        if key not in self._named and issubclass(type(value), _CODE):
            self._code_met[key] = value
            module, name = _name_of(value)
            is_made_in_a_call = "<" in name and not isinstance(value, type)
            if module not in self._own_modules and not is_made_in_a_call:
                self._named[key] = name, value
        return self._named[key][0] if key in self._named else value

    def _parts_of_code(self, code: Any) -> object:
        name = _name_of(code)[1]
        if isinstance(code, FunctionType):
            cells = gc.get_referents(*code.__closure__ or ())
            defaults = code.__defaults__, code.__kwdefaults__
            return name, code.__code__.co_firstlineno, defaults, cells, vars(code)
        if isinstance(code, CachedFunction):
            return gc.get_referents(code)
        return name, self._namespace(vars(code), ("_abc_impl",))

    def _namespace(self, names: Mapping[str, Any], left_out: Container[str]) -> list[object]:
        """The names and values, less Python's own, and less modules, which any import can add."""
        return [
            (name, self._stand_in(value))
            for name, value in names.items()
            if name not in left_out
            and type(value) is not ModuleType
            and (not is_dunder(name) or type(value) is FunctionType)
        ]

    def _is_users(self, kind: type) -> bool:
        if kind not in self._is_users_class:
            self._is_users_class[kind] = self._is_written_by_user(kind)
        return self._is_users_class[kind]

    def _is_written_by_user(self, kind: type) -> bool:
        """Whether the user wrote a class, in Python. One in C may keep its state out of sight."""
        module, base = kind.__module__, kind.__base__ or object
        is_declared = vars(kind).keys() & {"__dict__", "__slots__", "__weakref__"}
        if not is_declared and kind.__basicsize__ != base.__basicsize__:
            return False
        return module in self._own_modules or module == "__main__" or is_users_module(module)

    def _reduced(self, kind: Any, value: Any) -> object:
        """A library's object, as that library would pickle it."""
        with suppress(TypeError, ValueError, BufferError), memoryview(value) as view:
            if view.readonly:  # such as a file of any size that is mapped into memory
                return kind, view.nbytes
        if (torch := sys.modules.get("torch")) and issubclass(kind, getattr(torch, "Tensor", ())):
            with suppress(Exception):  # NumPy lacks its type, or it is sparse
                return kind, _contents_of_tensor(value)
        try:
            reduce = copyreg.dispatch_table.get(kind)
            parts: Any = reduce(value) if reduce else kind.__reduce_ex__(value, 5)
        except Exception:
            self.is_whole = False
            return kind
        if isinstance(parts, str):
            return parts
        return [list(part) if isinstance(part, Iterator) else part for part in parts]


def _contents_of_tensor(tensor: Any) -> object:
    """PyTorch's own pickle holds an address, which would make every life look different."""
    array = tensor.detach().to("cpu", copy=True).contiguous().numpy()
    return array.shape, hashlib.sha256(array).digest(), tensor.grad if tensor.is_leaf else None


def _name_of(code: Any) -> tuple[str, str]:
    """The name of a class's or function's module, and its full dotted name."""
    if isinstance(code, ModuleType):
        return code.__name__, code.__name__
    module = str(getattr(code, "__module__", ""))
    return module, f"{module}.{getattr(code, '__qualname__', '')}"

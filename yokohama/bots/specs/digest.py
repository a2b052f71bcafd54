"""Tells whether a bot that was given as a class has changed."""

import sys
from pathlib import Path
from types import CodeType, FunctionType

from yokohama.bots.files import INSTALLED, read_code
from yokohama.bots.specs.imports import digest_of, local_files
from yokohama.player import Player


def class_digest(cls: type[Player]) -> str:
    """A hash of the class's file and the neighbours that it imports.

    A class in a notebook has no file, and a script changes when it is edited to resume, so for
    those it is a hash of the class's own code and of the plain values that it uses.
    """
    path = Path(getattr(sys.modules.get(cls.__module__), "__file__", None) or "")
    if str(path).startswith(INSTALLED) and path.is_file():
        return digest_of({"": read_code(path)})  # its neighbours are every installed package
    if path.is_file() and cls.__module__ != "__main__":
        depth = cls.__module__.count(".") + (path.stem == "__init__")
        return digest_of(local_files(path.parents[min(depth, len(path.parents) - 1)], path))
    return digest_of({"": _fingerprint(cls, set()).encode()})


def _fingerprint(value: object, seen: set[int]) -> str:
    if value is None or isinstance(value, int | float | str | bytes):
        return ascii(value)
    if isinstance(value, FunctionType | type | list | dict):
        if id(value) in seen or getattr(value, "__module__", "__main__").startswith("yokohama."):
            return ""
        seen.add(id(value))
    parts: list[object] = []
    if isinstance(value, set | frozenset):
        return str(sorted(_fingerprint(each, seen) for each in value))
    if isinstance(value, list | tuple):
        parts = list(value)
    elif isinstance(value, dict):
        parts = list(value.items())
    elif isinstance(value, CodeType):
        parts = [value.co_code, value.co_names, value.co_consts]
    elif isinstance(value, FunctionType) and value.__module__ == "__main__":
        used = tuple(value.__globals__.get(name) for name in _names(value.__code__))
        parts = [value.__code__, value.__defaults__, value.__kwdefaults__, used]
    elif isinstance(value, FunctionType):
        parts = [value.__code__, value.__defaults__]
    elif isinstance(value, type) and (issubclass(value, Player) or value.__module__ == "__main__"):
        own = [each for each in vars(value).items() if each[0] == "__init__" or each[0][:2] != "__"]
        parts = [*own, *value.__bases__]
    elif isinstance(value, staticmethod | classmethod | property):
        parts = [getattr(value, "fget", None) or getattr(value, "__func__", None)]
    return f"({','.join(_fingerprint(part, seen) for part in parts)})"


def _names(code: CodeType) -> list[str]:
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return [*code.co_names, *(name for each in inner for name in _names(each))]

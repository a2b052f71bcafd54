"""What a shared function's result may depend on besides its arguments."""

import gc
from collections.abc import Container
from inspect import getattr_static
from pathlib import PurePath
from types import FunctionType
from typing import Any

from yokohama.bots.lives.names import names_in
from yokohama.player import Player

_PLAIN = int, float, str, bytes, tuple, frozenset, PurePath


def inputs_of(function: FunctionType, owners: list[object], fresh: Container[str]) -> list[object]:
    """The globals, the enclosing variables and the attributes of `owners` that it names.

    Those named by the `fresh` functions and the owners' methods that it names count too. A
    module that is not `fresh` outlasts a life, so only its plain values count: the rest is watched.
    """
    functions: list[Any] = [function]
    values, owners = [], list(owners)
    for each in functions:
        names = names_in(each.__code__)
        cells = zip(each.__code__.co_freevars, each.__closure__ or ())
        named = [(name, value) for name, cell in cells for value in gc.get_referents(cell)]
        named += [(name, each.__globals__.get(name)) for name in sorted(names.globals)]
        owners += [value for _, value in named if isinstance(value, Player)]
        found = [
            value
            for name, value in named
            if name not in names.assigned and not isinstance(value, Player)
            if each.__module__ in fresh or isinstance(value, _PLAIN)
        ]
        attributes = sorted(names.every - Player._NOT_STATE)
        members: list[Any] = [
            getattr_static(owner, name, None) for owner in owners for name in attributes
        ]
        for is_member, value in [*((False, v) for v in found), *((True, v) for v in members)]:
            value = value.fget if isinstance(value, property) else value
            value = getattr_static(value, "__wrapped__", value)  # such as another shared function
            values.append(value)
            is_new = isinstance(value, FunctionType) and value not in functions
            if is_new and (is_member or value.__module__ in fresh):
                functions.append(value)
    return values

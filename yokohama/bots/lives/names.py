"""The names that a function's code uses."""

import dis
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import NamedTuple


class Names(NamedTuple):
    globals: frozenset[str]
    assigned: frozenset[str]  # globals, and variables of an enclosing function
    imported: frozenset[str]
    every: frozenset[str]  # attributes included


@lru_cache(maxsize=1024)
def names_in(code: CodeType) -> Names:
    """The names that the code uses, with those of its inner functions."""
    codes = list(_with_inner(code))
    steps = [step for each in codes for step in dis.get_instructions(each)]
    return Names(
        frozenset(step.argval for step in steps if step.opname.endswith("_GLOBAL")),
        frozenset(step.argval for step in steps if step.opname in ("STORE_GLOBAL", "STORE_DEREF")),
        frozenset(step.argval for step in steps if step.opname == "IMPORT_NAME"),
        frozenset(name for each in codes for name in each.co_names),
    )


def is_dunder(name: str) -> bool:
    """Python keeps its own things under such names. One like `__seen` is the user's."""
    return name[:2] == name[-2:] == "__"


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)

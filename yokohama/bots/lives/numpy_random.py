"""Seeds `numpy.random` for a heat, without importing NumPy for bots that do not use it."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

MODULE = "numpy.random"
_WORDS = 624  # of a Mersenne Twister, whose position is past the last once it has been seeded

_seed: int | None = None  # for the module, should it be imported now


@contextmanager
def seeded(seed: int, *, restores: bool = True) -> Iterator[None]:
    """Seed `numpy.random` for the block. With `restores`, put its state back afterwards."""
    global _seed
    module = sys.modules.get(MODULE)
    callers = module.get_state(legacy=False) if module else None
    outer, _seed = _seed, seed % 2**32
    if module:
        module.seed(_seed)
    try:
        yield
    finally:
        _seed = outer
        if restores and module:
            module.set_state(callers)
        elif restores and (imported := sys.modules.get(MODULE)):
            imported.seed(outer)


def seeded_on_import(spec: ModuleSpec) -> ModuleSpec:
    loader: Any = spec.loader
    run = loader.exec_module

    def run_and_seed(module: ModuleType) -> None:
        run(module)
        if _seed is not None:
            module.seed(_seed)

    loader.exec_module = run_and_seed
    return spec


def position() -> object:
    """A value that changes when a number is drawn. It is None until the first is."""
    module = sys.modules.get(MODULE)
    if module is None:
        return None
    bits = module.get_bit_generator()
    if type(bits) is not module.MT19937:  # the caller has put in another kind
        return repr(bits.state)
    # Its memory holds 624 words and then the position. `state` copies them in a slow Python loop.
    words = (ctypes.c_uint32 * (_WORDS + 1)).from_address(bits.ctypes.state_address)
    return None if words[_WORDS] == _WORDS else (words[_WORDS], words[1])


def generator() -> object:
    """The object behind the module's functions, if that has been imported."""
    return getattr(sys.modules.get(f"{MODULE}.mtrand"), "_rand", None)

"""What compiled modules do in C, by way of native.pxd, and uncompiled ones do here.

Call these as `native.name(...)`, which Cython resolves to the C version.
"""

import _random
from time import monotonic
from typing import Any, TypeVar

__all__ = ["monotonic"]

T = TypeVar("T", bound=tuple[Any, ...])
set_attribute = object.__setattr__


def attribute(owner: object, name: str) -> Any:
    """For a property that reads its own name from an object that a bot can replace.

    Compiled code has no recursion limit, so a circular one would overflow the C stack.
    """
    return getattr(owner, name)


def fields_of(named: T) -> T:
    """For unpacking, which Cython does quickly only if it knows that it has a tuple."""
    return named


def named_tuple(cls: type[T], fields: tuple[Any, ...]) -> T:
    """`cls(*fields)`. A NamedTuple's own constructor is Python code, and several times slower.

    Write `fields` out in the call: it must not be used again.
    """
    return tuple.__new__(cls, fields)


def resized(numbers: list[int], size: int) -> list[int]:
    """A growing C array of 64-bit integers, with room for `size`. Whoever owns it releases it."""
    return numbers + [0] * (size - len(numbers))


def release(numbers: list[int]) -> None:
    """Free what `resized` returned."""


def copy_generator(source: _random.Random, target: _random.Random) -> None:
    """Give one Mersenne Twister the state of another."""
    _random.Random.setstate(target, _random.Random.getstate(source))


def position_of(generator: _random.Random) -> int:
    """64 bits of a Mersenne Twister's state, which change when it is drawn from or seeded."""
    state = _random.Random.getstate(generator)
    return (state[1] << 32 | state[2]) ^ state[-1]


def tuple_of(numbers: list[int], start: int, stop: int) -> tuple[int, ...]:
    """A part of what `resized` returned. `start` must not be beyond `stop`."""
    return tuple(numbers[start:stop])

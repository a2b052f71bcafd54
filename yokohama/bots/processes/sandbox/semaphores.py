"""Lets `multiprocessing` work in a confined life.

Its locks are named semaphores, which the C library keeps in /dev/shm, where every other life could
find them. Here each is a file in the life's temporary folder instead, mapped into memory.
"""

import _multiprocessing
import ctypes
import mmap
import sys
import tempfile
from multiprocessing import heap, synchronize
from typing import Any

from yokohama.bots.processes.sandbox.system_calls import libc

_SIZE = 64  # bytes, which is more than a sem_t on any machine
_SemLock: Any = _multiprocessing.SemLock
_mapped: list[mmap.mmap] = []
_paths: dict[int, str] = {}  # by address


def keep_in_temporary_folder() -> None:
    if sys.platform == "linux":
        module: Any = synchronize
        module._multiprocessing, module.SemLock.__getstate__ = _Maker, _state
        heap.Arena._dir_candidates = []  # type: ignore[attr-defined]


class _Maker:
    """Takes the place of `_multiprocessing`, where the standard library makes its locks."""

    class SemLock:
        def __new__(cls, kind: int, value: int, most: int, *_: object) -> Any:
            with tempfile.NamedTemporaryFile(delete=False) as file:
                file.write(bytes(_SIZE))
            assert libc
            libc.sem_init(ctypes.c_void_p(address := _address_of(file.name)), 1, value)
            return _SemLock._rebuild(address, kind, most, None)

        _rebuild = staticmethod(_SemLock._rebuild)


class _Address:
    """Becomes the semaphore's address in the process that unpickles it."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __reduce__(self) -> tuple[Any, ...]:
        return _address_of, (self._path,)


def _state(lock: Any) -> tuple[Any, ...]:
    semaphore = lock._semlock
    return _Address(_paths[semaphore.handle]), semaphore.kind, semaphore.maxvalue, None


def _address_of(path: str) -> int:
    keep_in_temporary_folder()  # in a process that was spawned, too
    with open(path, "r+b") as file:
        _mapped.append(memory := mmap.mmap(file.fileno(), _SIZE))
    address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    _paths[address] = path
    return address

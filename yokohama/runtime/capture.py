"""Routes what is printed by the thread or task that prints it.

`sys.stdout` belongs to the process, but a bot's prints belong to its own run. While any run is
going, the streams are wrapped. Code whose context has a `sink` writes to that, and all other code
writes through.
"""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

# Is offered what is printed, and says whether it took it.
sink: ContextVar[Callable[[str], bool] | None] = ContextVar("sink", default=None)
_lock = threading.Lock()
_users = 0
# Wrappers are never freed: `print` does not own the stream that it is writing to (gh-130163), so
# a bot that was still printing when its run ended would crash the interpreter.
_kept: dict[tuple[str, int], object] = {}


def taken(text: str) -> bool:
    """Offer the text to this context's sink, and return whether that took it."""
    take = sink.get()
    return take is not None and bool(take(text))


class _Stream:
    def __init__(self, wrapped: Any) -> None:
        self.wrapped = wrapped

    def write(self, text: str) -> int:
        if isinstance(text, str) and taken(text):
            return len(text)
        return self.wrapped.write(text)  # type: ignore[no-any-return]

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def close(self) -> None:
        if not taken(""):
            self.wrapped.close()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.wrapped, name)


class _Breakpoint:
    """A debugger whose prompt is captured would look like a hang."""

    def __init__(self, wrapped: Any) -> None:
        self.wrapped = wrapped

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        if taken(""):
            raise RuntimeError("breakpoint() needs the clock off: run again with --pdb")
        self.wrapped(*args, **kwargs)


_WRAPPERS = {"stdout": _Stream, "stderr": _Stream, "breakpointhook": _Breakpoint}


@contextmanager
def routing() -> Iterator[None]:
    global _users
    with _lock:
        _users += 1
        for name, wrapper in _WRAPPERS.items():
            if not isinstance(getattr(sys, name), wrapper):
                wrapped = getattr(sys, name)
                setattr(sys, name, _kept.setdefault((name, id(wrapped)), wrapper(wrapped)))
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            for name, wrapper in _WRAPPERS.items():
                if not _users and isinstance(getattr(sys, name), wrapper):
                    setattr(sys, name, getattr(sys, name).wrapped)

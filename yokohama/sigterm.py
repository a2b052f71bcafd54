"""Treats SIGTERM, which SLURM, systemd and Docker send, as Ctrl-C."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic

# `timeout` and job scripts send it twice, and the second must not break off the cleaning up.
REPEAT_SECONDS = 10


class _Handler:
    def __init__(self, deaf_until: float) -> None:
        self._deaf_until = deaf_until

    def __call__(self, *_: object) -> None:
        if monotonic() >= self._deaf_until:
            self._deaf_until = monotonic() + REPEAT_SECONDS
            raise KeyboardInterrupt


@contextmanager
def as_interrupt() -> Iterator[None]:
    """Raise KeyboardInterrupt on SIGTERM, unless the caller has a handler of its own."""
    handler, is_set = _Handler(monotonic()), False
    if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        with suppress(ValueError):  # only the main thread may set one
            signal.signal(signal.SIGTERM, handler)
            is_set = True
    try:
        yield
    finally:
        if is_set:
            _restore()


def leave_to_parent() -> None:
    """Ignore SIGTERM in a process that ends with its parent, or its bot would be blamed.

    This does not use SIG_IGN, which the programs that a bot starts would inherit.
    """
    signal.signal(signal.SIGTERM, _Handler(float("inf")))


def _restore() -> None:
    if isinstance(signal.getsignal(signal.SIGTERM), _Handler):
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_restore)  # multiprocessing ends its pools with SIGTERM

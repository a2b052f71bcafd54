"""Lets bots that each expect a process to themselves share one.

A Scope is what a bot changes in its process: its modules, `sys.path`, the current folder and the
root logger. One is shown at a time, and stays shown until a call needs another. So calls in the
same scope may overlap, and those in different scopes take turns.
"""

import time
from contextvars import ContextVar
from threading import get_ident

from yokohama.errors import InputError

importing_threads: set[int] = set()  # the identities of those that are importing a bot


class Scope:
    """The base changes nothing. Whoever calls `enter` must call `leave`."""

    def __init__(self) -> None:
        self.calls = 0  # how many have entered it, and not left

    def enter(self) -> None:
        # Counted before looking, as `_switch` closes the scope before it looks at the count.
        self.calls += 1
        if _state.open is not self:
            self.calls -= 1
            _switch(self)

    def leave(self) -> None:
        self.calls -= 1

    def __enter__(self) -> None:
        self.enter()

    def __exit__(self, *_: object) -> None:
        self.leave()

    def show(self) -> None:
        pass

    def hide(self) -> None:
        pass

    def give_way_to(self, other: "Scope") -> None:
        self.hide()
        other.show()


class _ProcessState:
    def __init__(self, scope: Scope) -> None:
        self.shown = scope
        self.open: Scope | None = scope  # the same, but None while another waits for its turn


CALLER = Scope()  # the program that called Yokohama, with any bots that it gave as classes
_state = _ProcessState(CALLER)


# The scope of the call that this code runs in, if that call lets others be shown meanwhile.
unheld: ContextVar[Scope | None] = ContextVar("unheld", default=None)


def shown() -> Scope:
    return _state.shown


def show_caller() -> None:
    """Put the process back as the calling program had it."""
    CALLER.enter()
    CALLER.leave()


def _switch(scope: Scope) -> None:
    """`open` serves as the lock, as a real one would cost a tenth of a quick bot's move.

    Python switches threads only at a call or a loop, so nothing comes between its test and set.
    """
    if importing_threads and scope is not _state.shown and get_ident() in importing_threads:
        # It would wait for its own import to end.
        raise InputError(
            "a bot's file cannot play hands while it is imported: put that code under "
            '`if __name__ == "__main__":`'
        )
    while _state.open is None:
        time.sleep(0.0005)
    old, _state.open = _state.shown, None
    try:
        if old is not scope:
            while old.calls:
                time.sleep(0.0005)
            _state.shown = scope
            old.give_way_to(scope)
        scope.calls += 1
    finally:
        _state.open = _state.shown

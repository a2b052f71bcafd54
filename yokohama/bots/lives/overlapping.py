"""Lets the calls of lives with different scopes overlap in one process.

A call that waits must not keep every other life waiting for its scope. So an overlapping life's
scope is shown as a call begins, and is then free to be hidden. It is held again only for what
depends on it: an import, and the making of a shared result.
"""

import builtins
import importlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from yokohama.bots.files import INSTALLED
from yokohama.bots.lives.scopes import FileScope
from yokohama.guard.scope import Scope, unheld


class Overlapping(Scope):
    """Stands for a scope, and does not keep others out between `enter` and `leave`."""

    def __init__(self, scope: Scope) -> None:
        Scope.__init__(self)
        self._scope = scope

    def enter(self) -> None:
        self._scope.enter()
        self._scope.leave()
        unheld.set(self._scope)

    def leave(self) -> None:
        unheld.set(None)


@contextmanager
def own_scope_held() -> Iterator[None]:
    """Show the scope of the call that this code runs in, unless that call holds it already."""
    scope = unheld.get()
    if scope is None:
        yield
        return
    try:
        with scope:
            unheld.set(None)
            yield
    finally:
        unheld.set(scope)


@contextmanager
def imports_by_life() -> Iterator[None]:
    """Meanwhile `import` and `pickle` find a life's own modules, whichever scope was shown last."""
    before: tuple[Any, Any] = builtins.__import__, importlib.import_module
    builtins.__import__, importlib.import_module = map(_in_own_scope, before)
    try:
        yield
    finally:
        builtins.__import__, importlib.import_module = before


def _in_own_scope(function: Callable[..., Any]) -> Callable[..., Any]:
    def importing(name: str, *arguments: Any, **keywords: Any) -> Any:
        scope = unheld.get()
        if not isinstance(scope, FileScope) or _is_library(scope, name, arguments):
            return function(name, *arguments, **keywords)
        with own_scope_held():
            return function(name, *arguments, **keywords)

    return importing


def _is_library(scope: FileScope, name: str, arguments: tuple[Any, ...]) -> bool:
    """Whether the import is of a loaded library, as most that happen inside functions are."""
    is_relative = len(arguments) == 4 and arguments[3]
    module = arguments[0] if is_relative else getattr(sys.modules.get(name), "__dict__", None)
    if not module or (not is_relative and name in scope.own_modules):
        return False
    return name in sys.builtin_module_names or str(module.get("__file__")).startswith(INSTALLED)

"""Imports a bot's module and picks its Player class."""

import inspect
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FrameType, ModuleType
from typing import Any

import yokohama
from yokohama import logs
from yokohama.bots.files import INSTALLED
from yokohama.errors import InputError, LoadError
from yokohama.guard.explain import is_ours, remedy
from yokohama.guard.scope import Scope, importing_threads, show_caller
from yokohama.player import CALLED, Player
from yokohama.runtime import capture, kept_thread
from yokohama.runtime.watchdog import Abandoned, abandoned_threads, raise_in
from yokohama.text import clip, describe, suggest

_TOOLS = "best_hand", "equity", "preflop_top", "draw_strength", "showdown", "new_hand", "shared"


@cache
def prepare_tools() -> None:
    """Import what a bot may ask of us, so that none of it is imported on the bot's clock."""
    logs.bound()
    for name in _TOOLS:
        getattr(yokohama, name)


def import_bot(run: Callable[[], object], label: str, scope: Scope, seconds: float | None) -> Any:
    """Call `run`, which imports a bot, in `scope`, and return its result.

    With no `seconds` it runs on this thread, and otherwise on the one that heats will use. Raises
    InputError, with the line, if the module fails or takes longer.
    """
    prepare_tools()
    try:
        with scope, capture.routing():  # so that a log handler which it adds writes to our stream
            outcome = _outcome_of(run) if seconds is None else _outcome_within(seconds, run)
    finally:
        show_caller()
    if not isinstance(outcome, BaseException):
        return outcome
    if isinstance(outcome, KeyboardInterrupt) and seconds is None:
        raise outcome
    raise _complaint(outcome, label) from outcome


class LateImport(BaseException):
    """An import is still running, in this frame."""

    def __init__(self, seconds: float, frame: FrameType | None) -> None:
        self.seconds = seconds
        self.stack = traceback.extract_stack(frame) if frame else traceback.StackSummary()


def _outcome_of(run: Callable[[], object]) -> object:
    """What `run` returns, or the exception that it raises."""
    try:
        importing_threads.add(threading.get_ident())
        return run()
    except BaseException as error:
        return error
    finally:
        importing_threads.discard(threading.get_ident())


def _outcome_within(seconds: float, run: Callable[[], object]) -> object:
    """The outcome of `run` on the kept thread, or a LateImport if it takes over `seconds`."""
    thread, ended = kept_thread.assign(keep=True), threading.Event()
    outcomes: list[object] = []  # the first counts
    # Abandoned must be raised only while the thread is in `job`, which can catch it.
    lock, has_begun = threading.Lock(), False

    def job() -> bool:
        nonlocal has_begun
        with suppress(Abandoned):
            with lock:
                has_begun = not outcomes
            outcome = _outcome_of(run) if has_begun else None
            with lock:
                outcomes.append(outcome)
            return len(outcomes) == 1
        return False

    thread.jobs.put((job, ended))
    try:
        ended.wait(seconds)
    finally:
        with lock:
            if not outcomes:
                outcomes.append(LateImport(seconds, sys._current_frames().get(thread.ident or 0)))
                abandoned_threads.add(thread)
                if has_begun:
                    raise_in(thread)
    return outcomes[0]


def check_class(cls: object) -> type[Player]:
    if not (isinstance(cls, type) and issubclass(cls, Player)):
        raise InputError(f"{describe(cls)} is not a bot: give a subclass of yokohama.Player")
    if inspect.isabstract(cls):
        missing = min(cls.__abstractmethods__)
        raise InputError(f"{cls.__name__} has no {missing} method: add def {missing}(self, spot)")
    for method in CALLED:
        if inspect.isasyncgenfunction(getattr(cls, method)):
            raise InputError(
                f"{cls.__name__}.{method} has a yield, so it would not run: use return"
            )
    return cls


def pick_class(module: ModuleType, class_name: str, label: str) -> type[Player]:
    players = {
        name: each
        for name, each in vars(module).items()
        if isinstance(each, type) and issubclass(each, Player) and each is not Player
    }
    if class_name:
        if not hasattr(module, class_name):
            remedy = suggest(class_name, players) if players else "define it there"
            raise InputError(f"{label} has no class {class_name}: {remedy}")
        return check_class(getattr(module, class_name))
    own = [each for each in dict.fromkeys(players.values()) if each.__module__ == module.__name__]
    usable = [each for each in own if not inspect.isabstract(each)] or own[:1]
    if not usable:
        raise InputError(f"{label} has no Player in it: add a subclass of yokohama.Player")
    if len(usable) > 1:
        names = [each.__name__ for each in usable]
        raise InputError(
            f"{label} has several Players ({', '.join(names)}): pick one, as in {label}:{names[0]}"
        )
    return check_class(usable[0])


def _complaint(error: BaseException, label: str) -> InputError:
    stack = (
        error.stack if isinstance(error, LateImport) else traceback.extract_tb(error.__traceback__)
    )
    own = [f for f in stack if not is_ours(f) and not f.filename.startswith((*INSTALLED, "<"))]
    file, line, what = own[-1].filename if own else "", own[-1].lineno if own else None, str(error)
    if isinstance(error, SyntaxError) and error.lineno:
        file, line, what = str(error.filename), error.lineno, error.msg
    where = f"{file}, line {line}" if line else label
    if isinstance(error, LateImport):
        advice = "make it finish, or raise --load-timeout"
        return LoadError(f"{where}: it took over {error.seconds:g} s to import; {advice}", line)
    if isinstance(error, InputError) and not line:  # which is ours, and says all
        return InputError(what)
    if isinstance(error, ModuleNotFoundError) and not line:
        return InputError(f"cannot import {label}: {error}; install it, or run this in its folder")
    advice = remedy(error) or "; the bot cannot load until that is fixed"
    return LoadError(f"{where}: {type(error).__name__}: {clip(what)}{advice}", line)

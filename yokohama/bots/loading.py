"""Runs a bot's module and picks its Player class."""

import inspect
import threading
import traceback
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from yokohama.bots.importing import import_source
from yokohama.bots.source import Source
from yokohama.errors import InputError
from yokohama.player import Player
from yokohama.text import clip, describe, suggest

_lock = threading.RLock()


@lru_cache(maxsize=1024)
def load(source: Source) -> type[Player]:
    """Raises InputError, with the line, if the module fails or has no one Player to pick."""
    with _lock:
        try:
            module = import_source(source)
        except (Exception, SystemExit) as error:
            raise InputError(_complaint(source, error)) from error
    return _pick(module, source)


def check_class(cls: object) -> type[Player]:
    if not (isinstance(cls, type) and issubclass(cls, Player)):
        raise InputError(f"{describe(cls)} is not a bot: give a subclass of yokohama.Player")
    if inspect.isabstract(cls):
        missing = min(cls.__abstractmethods__)
        raise InputError(f"{cls.__name__} has no {missing} method: add def {missing}(self, spot)")
    return cls


def check_parameters(cls: type[Player], parameters: Mapping[str, Any]) -> None:
    signature = inspect.signature(cls.__init__)
    try:
        signature.bind(None, **parameters)
    except TypeError as error:
        known = ", ".join(list(signature.parameters)[1:]) or "none"
        raise InputError(
            f"{cls.__name__} cannot be made: {error}; set its parameters ({known}) in a config"
        ) from None


def _pick(module: ModuleType, source: Source) -> type[Player]:
    players = {
        name: each
        for name, each in vars(module).items()
        if isinstance(each, type) and issubclass(each, Player) and each is not Player
    }
    if source.class_name:
        if not hasattr(module, source.class_name):
            remedy = suggest(source.class_name, players) if players else "define it there"
            raise InputError(f"{source.label} has no class {source.class_name}: {remedy}")
        return check_class(getattr(module, source.class_name))
    own = [each for each in dict.fromkeys(players.values()) if each.__module__ == module.__name__]
    usable = [each for each in own if not inspect.isabstract(each)] or own[:1]
    if not usable:
        raise InputError(f"{source.label} has no Player in it: add a subclass of yokohama.Player")
    if len(usable) > 1:
        names = [each.__name__ for each in usable]
        raise InputError(
            f"{source.label} has several Players ({', '.join(names)}): "
            f"pick one, as in {source.label}:{names[0]}"
        )
    return check_class(usable[0])


def _complaint(source: Source, error: BaseException) -> str:
    ours = {str(Path(source.root, name)) for name in source.files}
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in ours]
    where, what = source.label, str(error)
    if isinstance(error, SyntaxError) and error.lineno:
        where, what = f"{error.filename}, line {error.lineno}", error.msg
    elif frames:
        where = f"{frames[-1].filename}, line {frames[-1].lineno}"
    elif isinstance(error, ModuleNotFoundError):
        return f"cannot import {source.label}: {error}; install it, or run this in its folder"
    return f"{where}: {type(error).__name__}: {clip(what)}; the bot cannot load until that is fixed"

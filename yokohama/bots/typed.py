"""Reads what is typed about bots: `name=BOT`, `--set` and `--vary`."""

import json
import os
import re
import tomllib
from collections.abc import Iterable
from typing import Any

from yokohama.bots.spec import check_text, split_spec
from yokohama.errors import InputError
from yokohama.text import describe

_WORD = re.compile(r"(?!(?i:true|false|none|null)$)([^\W\d]|~?/|\.\.?/)[^\"'\[\]{}]*")
_VALUES = 'write it as in TOML, such as 0.5, true, [1, 2] or "text" in quotes'


class Word(str):
    """Text that was typed without quotes, as a shell leaves it. It may be a mistyped number."""


def split_name(bot: str) -> tuple[str | None, str]:
    """`name=BOT` as its two parts. A path that exists is never split."""
    check_text(bot)
    name, equals, rest = bot.partition("=")
    exists = os.path.lexists(os.path.expanduser(split_spec(bot)[0]))
    if not equals or exists or re.search(r"[/\\:]", name):
        return None, bot
    if not rest:
        raise InputError(f"{describe(bot)} has a name but no bot: write it as {name}=bot.py")
    return name, rest


def read_sets(texts: Iterable[str]) -> dict[str, Any]:
    """Each `NAME.PARAMETER=VALUE`, by what stands before its `=`."""
    sets = _assignments(texts, "--set", "new.bluff=0.3")
    return {key: _value(text, f"--set {key}") for key, text in sets.items()}


def read_grid(texts: Iterable[str]) -> dict[str, list[Any]]:
    """Each `PARAMETER=V1,V2,...`."""
    grid = {}
    for key, text in _assignments(texts, "--vary", "bluff=0.1,0.2,0.3").items():
        values = _toml(f"[{text}]")
        if values is None:
            values = [_value(each.strip(), f"--vary {key}") for each in text.split(",")]
        grid[key] = values
    return grid


def _assignments(texts: Iterable[str], option: str, example: str) -> dict[str, str]:
    found = {}
    for text in texts:
        key, _, value = (part.strip() for part in text.partition("="))
        if not key or not value:
            raise InputError(f"cannot read {option} {describe(text)}: write it as {example}")
        if key in found:
            raise InputError(f"{option} gives {describe(key)} twice: keep one")
        found[key] = value
    return found


def _value(text: str, where: str) -> Any:
    if (value := _toml(text)) is not None:
        return value
    if _WORD.fullmatch(text):
        return Word(text)
    raise InputError(f"{where} cannot be {describe(text)}: {_VALUES}")


def _toml(text: str) -> Any:
    try:
        data = tomllib.loads(f"value = {text}")
        json.dumps(data, allow_nan=False)  # a date, nan or inf could not be stored or printed
    except (ValueError, TypeError, RecursionError):
        return None
    return data["value"] if len(data) == 1 else None

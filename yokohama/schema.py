"""Plain data (TOML, JSON) to attrs classes, strictly, with errors that fit on one line."""

import json
import tomllib
from collections.abc import Callable, Iterable, Mapping
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

import attr
import attrs

from yokohama.errors import InputError
from yokohama.text import describe, suggest

T = TypeVar("T")
# Facts that are stored with a run's settings, and that no user gives.
OWN_SETTINGS = {
    *("config_path", "extended", "refused", "method", "benchmark_version"),
    *("whole_names", "whole_games", "keeps_order", "caveats"),
}

_WORDS: dict[object, str] = {
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    bool: "true or false",
    dict: "a table of keys and values",
}


def check_range(name: str, value: Any, least: float, most: int) -> None:
    """Raise InputError for a value out of range. If `least` is an int, the value must be one."""
    if type(value) not in (int, type(least)):
        raise InputError(f"{name} must be a whole number, not {describe(value)}")
    if not least <= value <= most:
        raise InputError(f"{name} must be from {least:,} to {most:,}, not {describe(value)}")


def check_choice(name: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} cannot be {describe(value)}: {suggest(value, choices)}")


def check_keys(given: Iterable[str], *classes: type) -> None:
    """Raise InputError for a key that is no field of any of the attrs classes.

    msgspec's `forbid_unknown_fields` is for Structs only, and cannot suggest a near key.
    """
    known = [name for cls in classes for name in attrs.fields_dict(cls)]
    offered = [name for name in known if name not in OWN_SETTINGS]
    for key in given:
        if key not in known:
            raise InputError(f"unknown key {describe(key)}: {suggest(str(key), offered)}")


def survives_json(value: object) -> bool:
    """Whether JSON gives back the very same: it makes lists of tuples, and text of keys."""
    try:
        return repr(json.loads(json.dumps(value))) == repr(value)
    except (TypeError, ValueError, RecursionError):
        return False


def parse_toml(text: str, where: str, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except RecursionError:
        raise InputError(f"{where} is nested too deeply; flatten it") from None
    except (ValueError, ArithmeticError) as error:
        hint = "; it has no-break spaces, which TOML refuses" if "\xa0" in text else ""
        raise InputError(f"{where} is not valid TOML: {error}{hint}; correct that line") from None


def structure(data: object, cls: type[T]) -> T:
    """Build `cls`. Raises InputError for an unknown key, a missing one or a wrong type.

    msgspec runs the class's validators and `__attrs_post_init__`, but not attrs' converters.
    """
    built: T = _convert(data, cls, "")
    return built


def unstructure(value: attrs.AttrsInstance) -> Any:
    """Dicts and lists, in the order of the fields, which msgspec.to_builtins does not keep."""
    return attr.asdict(value)


def _convert(value: object, expected: Any, path: str) -> Any:
    """msgspec converts, from the innermost value outwards.

    Given the whole at once, it would ignore an attrs class's unknown keys, and its errors have
    no fields for the path or the value at fault.
    """
    import msgspec

    if type(value) is expected:
        return value
    if attrs.has(expected) and isinstance(value, expected):
        value = attrs.asdict(value, recurse=False)  # msgspec refuses an instance of a subclass
    elif attrs.has(expected) and isinstance(value, Mapping):
        value = _convert_fields(value, expected, path)
    elif get_origin(expected) is tuple:
        if not isinstance(value, list | tuple):  # msgspec would take a set, which has no order
            raise InputError(f"{path} must be a list, not {describe(value)}")
        each = get_args(expected)[0]
        value = [_convert(item, each, f"{path}[{i}]") for i, item in enumerate(value, 1)]
    try:
        return msgspec.convert(value, expected)
    except msgspec.ValidationError as error:
        if error.__cause__:  # raised by the class's own checks
            raise error.__cause__ from None
        wanted = _in_words(expected) or f"another value ({error})"
        raise InputError(f"{path or 'the input'} must be {wanted}, not {describe(value)}") from None


def _convert_fields(given: Mapping[str, object], cls: type, path: str) -> dict[str, Any]:
    check_keys(given, cls)
    fields = attrs.fields_dict(cls)
    for key, field in fields.items():
        if key not in given and field.default is attrs.NOTHING:
            raise InputError(f"{path or 'the input'} has no {key!r}; add it")
    prefix = f"{path}." if path else ""
    return {key: _convert(item, fields[key].type, prefix + key) for key, item in given.items()}


def _in_words(expected: Any) -> str:
    if get_origin(expected) in (Union, UnionType):
        return " or ".join(filter(None, map(_in_words, get_args(expected))))
    return _WORDS.get(dict if attrs.has(expected) else get_origin(expected) or expected, "")

"""Plain data (TOML, JSON) to attrs classes, strictly, with errors that fit on one line."""

import json
import tomllib
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, get_args, get_origin

import attrs
import cattrs

from yokohama.errors import InputError
from yokohama.text import describe, suggest

T = TypeVar("T")

_WORDS: dict[object, str] = {
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    bool: "true or false",
}


class _Misfit(InputError):
    """A value that does not fit, with the path to it."""


def check_range(name: str, value: Any, least: float, most: int) -> None:
    """A `least` that is an int asks for a whole number."""
    if type(value) not in (int, type(least)):
        raise InputError(f"{name} must be a whole number, not {describe(value)}")
    if not least <= value <= most:
        raise InputError(f"{name} must be from {least:,} to {most:,}, not {describe(value)}")


def check_choice(name: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} cannot be {describe(value)}: {suggest(value, choices)}")


def check_keys(given: Iterable[str], *classes: type) -> None:
    """Refuse a key that is no field of any of the attrs classes."""
    known = [name for cls in classes for name in attrs.fields_dict(cls)]
    for key in given:
        if key not in known:
            raise InputError(f"unknown key {describe(key)}: {suggest(str(key), known)}")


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
    """Build `cls`. Raises InputError for an unknown key, a missing one or a wrong type."""
    try:
        return _converter.structure(data, cls)
    except _Misfit as error:
        path = str(error)
        raise InputError(path[1:] if path.startswith(".") else f"the input{path}") from None


def unstructure(value: object) -> Any:
    return _converter.unstructure(value)


def _scalar(value: object, kind: Any) -> object:
    kinds = get_args(kind) or (kind,)
    if type(value) in kinds or (isinstance(value, str) and str in kinds):
        return value
    if type(value) is int and float in kinds and value.bit_length() < 1000:
        return float(value)
    wanted = " or ".join(_WORDS[each] for each in kinds if each in _WORDS)
    raise _Misfit(f" must be {wanted}, not {describe(value)}")


def _member(value: object, kind: Any, step: str) -> Any:
    try:
        return _converter.structure(value, kind)
    except _Misfit as error:
        raise _Misfit(f"{step}{error}") from None


def _sequence(value: object, kind: Any) -> tuple[Any, ...]:
    if not isinstance(value, list | tuple):
        raise _Misfit(f" must be a list, not {describe(value)}")
    return tuple(_member(item, get_args(kind)[0], f"[{i}]") for i, item in enumerate(value, 1))


def _mapping(value: object, _: Any) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise _Misfit(f" must be a table of keys and values, not {describe(value)}")
    return dict(value)


def _instance(value: object, cls: Any) -> Any:
    if isinstance(value, cls):
        return value
    given, fields = _mapping(value, cls), attrs.fields_dict(cls)
    check_keys(given, cls)
    for key, field in fields.items():
        if key not in given and field.default is attrs.NOTHING:
            raise _Misfit(f" has no {key!r}; add it")
    return cls(**{key: _member(item, fields[key].type, f".{key}") for key, item in given.items()})


def _is_of(origin: type) -> Callable[[Any], bool]:
    return lambda kind: get_origin(kind) is origin


def _is_scalar(kind: Any) -> bool:
    if get_origin(kind) in (tuple, dict, list):
        return False
    return all(each in _WORDS or each is type(None) for each in get_args(kind) or (kind,))


_converter = cattrs.Converter(detailed_validation=False)
_converter.register_structure_hook_func(attrs.has, _instance)
_converter.register_structure_hook_func(_is_of(tuple), _sequence)
_converter.register_structure_hook_func(_is_of(dict), _mapping)
_converter.register_structure_hook_func(_is_scalar, _scalar)
for _kind in (int, float, str, bool):
    _converter.register_structure_hook(_kind, _scalar)

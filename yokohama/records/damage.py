"""Checks what is read from a stored run, so that damage is never confused with a bug of ours."""

import json
from typing import Any

import msgspec


class Damage(Exception):
    """A file holds something that Yokohama cannot have written."""


def checked(value: object, expected: Any, what: str) -> Any:
    """`value` as the expected type. Raises Damage, naming `what`, if it is of another."""
    try:
        return msgspec.convert(value, expected, builtin_types=[bytes])
    except msgspec.ValidationError as error:
        raise Damage(f"{what}: {error}") from None


def checked_json(text: object, expected: Any, what: str) -> Any:
    """JSON text as the expected type. Raises Damage, naming `what`, if it is not that.

    The standard library parses it, because msgspec refuses half a surrogate pair.
    """
    if not isinstance(text, str | bytes):
        raise Damage(f"{what}: not text")
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Damage(f"{what}: {error}") from None
    return checked(value, expected, what)

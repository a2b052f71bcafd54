"""The rules' values as JSON. msgspec reads and writes them by their own annotations.

A NamedTuple is written as an array, in the order of its fields. Only Card needs the hooks.
"""

from functools import lru_cache
from typing import Any

import msgspec

from yokohama.cards.card import BY_NAME, Card

# Far faster than the standard library's, but text must be `encodable`. The hook makes plain text
# of a Card, and is cached because a hand has many.
to_json = msgspec.json.Encoder(enc_hook=lru_cache(str.__str__)).encode


def read_card(_: type, name: Any) -> Card:
    """msgspec's `dec_hook`, for any type that holds cards. It reports the ValueError."""
    if name not in BY_NAME:
        raise ValueError(f"{name!r} is not a card")
    return BY_NAME[name]

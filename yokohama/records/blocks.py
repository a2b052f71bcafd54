"""Hands as the store keeps them: a zlib-compressed JSON list of [record, adjusted, remarks].

Tuples are written as JSON arrays in the order of their fields, so that order is part of the format.
"""

import zlib
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from yokohama.guard.faults import Remark
from yokohama.poker.plain import read_record, to_json
from yokohama.poker.record import HandRecord
from yokohama.poker.table import Street
from yokohama.records.damage import Damage, checked, checked_json

BLOCK_SIZE = 100  # hands

# The shape of a hand in the JSON.
_Cards = list[Annotated[str, Meta(pattern="^[2-9TJQKA][cdhs]$")]]
_Stakes = tuple[int, int, int]
_Rules = tuple[str, str, int, bool, list[int], list[int]]
_Setup = tuple[int, int, list[str], list[int], int, _Stakes, _Rules]
_History = list[tuple[Street, int, str, int, int]]
_Exchanges = list[tuple[int, _Cards, _Cards]]
_Awards = list[tuple[int, list[int], list[int], list[int]]]
_Record = tuple[_Setup, list[_Cards], _Cards, _History, _Exchanges, _Awards, list[int], list[int]]
_Remarks = list[tuple[str, str, str, int, int | None, int]]
STORED_HAND = tuple[_Record, list[float] | None, _Remarks]

# A hand to store: its record, its nets with luck removed if it had any, and its prints.
Kept = tuple[HandRecord, tuple[float, ...] | None, tuple[Remark, ...]]


class Block(NamedTuple):
    hands: int
    data: bytes


def pack(hands: Sequence[Kept]) -> Block:
    return Block(len(hands), zlib.compress(to_json(hands), 1))


def unpack(data: bytes) -> list[Kept]:
    """Raises Damage unless `data` is a block."""
    try:
        hands = checked_json(zlib.decompress(data), Any, "a block of hands")
    except zlib.error as error:
        raise Damage(f"a block of hands: {error}") from None
    try:
        return [
            (read_record(record), adjusted and tuple(adjusted), tuple(map(Remark._make, remarks)))
            for record, adjusted, remarks in hands
        ]
    except (TypeError, ValueError, LookupError):
        # Checked only now, as it is slow. If the data has the right shape, the bug is ours.
        checked(hands, list[STORED_HAND], "a block of hands")
        raise

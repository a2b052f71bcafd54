"""Hands as the store keeps them: a block is a zlib-compressed JSON array of StoredHands."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from yokohama.guard.faults import Remark
from yokohama.poker.actions import are_actions
from yokohama.poker.plain import read_card, to_json
from yokohama.poker.record import HandRecord
from yokohama.records.damage import Damage

BLOCK_SIZE = 100  # hands


class StoredHand(NamedTuple):
    """A hand in a block. It and its parts are JSON arrays, so their fields' order is the format.

    A field with a default can be added at the end, and hands that lack it still read. A note on a
    decision belongs in such a field, with the `step` of its action, as a Remark has.
    """

    record: HandRecord
    adjusted_net: tuple[float, ...] | None = None  # None if the estimator took nothing off
    remarks: tuple[Remark, ...] = ()


class Block(NamedTuple):
    hands: int
    data: bytes


_read_hands = msgspec.json.Decoder(list[StoredHand], dec_hook=read_card).decode


def pack(hands: Sequence[StoredHand]) -> Block:
    return pack_json([to_json(hand) for hand in hands])


def pack_json(hands: Sequence[bytes]) -> Block:
    """A block of hands that are JSON already: a run encodes each while it is in the cache."""
    return Block(len(hands), zlib.compress(b"[%b]" % b",".join(hands), 1))


def unpack(data: bytes) -> list[StoredHand]:
    """The hands of a block. Raises Damage unless `data` is one."""
    try:
        hands = _read_hands(zlib.decompress(data))
    except (zlib.error, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Damage(f"a block of hands: {error}") from None
    if not all(are_actions(hand.record.actions) for hand in hands):
        raise Damage("a block of hands: it has an action that is unknown")
    return hands

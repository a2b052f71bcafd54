"""A run as flat tables."""

from collections.abc import Iterable, Iterator
from itertools import islice
from operator import attrgetter
from typing import Any

from yokohama.poker.table import BETTING_MOVES, position_of
from yokohama.records.played import PlayedHand
from yokohama.records.store import Extent, Store

Row = tuple[Any, ...]
BATCH_ROWS = 20_000

COLUMNS: dict[str, dict[str, type]] = {
    "hands": {
        "hand": int,
        "heat": int,
        "game": int,
        "number": int,
        "player": str,
        "seat": int,
        "position": str,
        "big_blind": int,
        "purse": int,
        "cards": str,
        "final_cards": str,
        "board": str,
        "pot": int,
        "showdown": bool,
        "net": int,
        "adjusted_net": float,
        "fault": str,
    },
    "actions": {
        "hand": int,
        "step": int,
        "street": str,
        "player": str,
        "kind": str,
        "chips": int,
        "total": int,
        "pot": int,
        "to_call": int,
        "fault": str,
    },
    "faults": {
        "player": str,
        "kind": str,
        "method": str,
        "detail": str,
        "game": int,
        "number": int,
        "step": int,
        "move": str,
        "legal": str,
        "traceback": str,
        "hand": int,
        "cause": str,
    },
    "calls": {
        "hand": int,
        "heat": int,
        "game": int,
        "number": int,
        "step": int,
        "player": str,
        "method": str,
        "function": str,
        "arguments": str,
        "outcome": str,
        "result": str,
        "error": str,
        "seconds": float,
    },
}


def rows(store: Store, table: str, extent: Extent) -> Iterator[Row]:
    if table == "faults":
        yield from store.faults(extent.heats)
        return
    if table == "calls":  # those of heats that are not stored yet have been paid for too
        calls = store.calls("1 ORDER BY heat, hand, rowid")
        yield from map(attrgetter(*COLUMNS[table]), calls)
        return
    for hand in store.played(1, extent.hands):
        yield from _by_player(hand) if table == "hands" else _by_action(hand)


def arrow_schema(table: str) -> Any:
    import pyarrow as pa

    types = {int: pa.int64(), str: pa.string(), bool: pa.bool_(), float: pa.float64()}
    return pa.schema([(name, types[kind]) for name, kind in COLUMNS[table].items()])


def arrow_batches(table: str, source: Iterable[Row]) -> Iterator[Any]:
    import pyarrow as pa

    schema, remaining = arrow_schema(table), iter(source)
    while batch := list(islice(remaining, BATCH_ROWS)):
        yield pa.record_batch(list(zip(*batch)), schema=schema)


def _by_player(hand: PlayedHand) -> Iterator[Row]:
    record, setup = hand.record, hand.record.setup
    where = hand.id, hand.heat, setup.game, setup.number
    board, pot = " ".join(record.board), record.pot
    forced = {fault.player: fault.kind for fault in hand.forced_moves().values()}
    for seat, (name, net) in enumerate(zip(setup.names, record.net)):
        who = name, seat, position_of(len(setup.names), setup.button, seat)
        cards = " ".join(record.dealt[seat]), " ".join(record.cards(seat))
        end = board, pot, seat in record.shown, net, float(hand.adjusted_net[seat])
        yield (
            *where,
            *who,
            setup.stakes.unit,
            setup.purses[seat],
            *cards,
            *end,
            forced.get(name, ""),
        )


def _by_action(hand: PlayedHand) -> Iterator[Row]:
    """A row for each action. Its `pot` and `to_call` are as they stood before it."""
    names, purses, pot = hand.players, list(hand.purses), 0
    on, standing = hand.history[0].street, hand.record.setup.stakes.big_blind
    bets = [0] * len(names)
    forced = {step: fault.kind for step, fault in hand.forced_moves().items()}
    for step, (street, seat, kind, chips, total) in enumerate(hand.history):
        if street != on:
            on, standing, bets = street, 0, [0] * len(names)
        to_call = min(standing - bets[seat], purses[seat]) if kind in BETTING_MOVES else 0
        action = str(street), names[seat], kind, chips, total
        yield hand.id, step, *action, pot, to_call, forced.get(step, "")
        pot, purses[seat] = pot + chips, purses[seat] - chips
        if chips:
            bets[seat], standing = total, max(standing, total)

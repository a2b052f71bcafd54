"""Hands and pairs of hands, in the form that static/replay.js steps through."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from yokohama.experiments.labels import short_names
from yokohama.experiments.report.mask import Mask
from yokohama.experiments.report.parts import HandPair
from yokohama.records.played import PlayedHand
from yokohama.records.scenes import Scene, scenes
from yokohama.text import printable

SEAT_LABEL = 14  # characters

Replay = dict[str, Any]


def of_hand(hand: PlayedHand, viewer: str | None = None, mask: Mask | None = None) -> Replay:
    """A big pot's replay. With a `viewer`, it shows only what that player saw."""
    return {
        "group": "The biggest pots",
        "title": f"Hand {hand.id:,}: pot {hand.pot:,}",
        "scenes": _scenes(hand, viewer, mask),
    }


def of_pair(pair: HandPair, hands: Mapping[int, PlayedHand]) -> Replay:
    """The first hand, with the second as its `twin`. `parts` is the first step that differs."""
    sides, plays, nets = [], [], []
    for name, number in zip(pair.names, pair.hands):
        hand = hands[number]
        net, steps = hand.net[hand.players.index(name)], _scenes(hand)
        sides.append({"label": f"{name}, hand {number:,}: net {net:+,}", "scenes": steps})
        plays.append([[seat | {"name": ""} for seat in step["seats"]] for step in steps])
        nets.append(net)
    return {
        "group": pair.group,
        "title": f"Hands {pair.hands[0]}/{pair.hands[1]}: a difference of {nets[0] - nets[1]:+,}",
        **sides[0],
        "twin": sides[1],
        "parts": next((at for at, (a, b) in enumerate(zip_longest(*plays)) if a != b), 0),
    }


def _scenes(hand: PlayedHand, viewer: str | None = None, mask: Mask | None = None) -> list[Scene]:
    faults = [fault for fault in hand.faults + hand.benched if viewer in (None, fault.player)]
    record = hand.record
    if mask:
        setup = record.setup._replace(names=tuple(map(mask.name, hand.players)))
        record, faults = record._replace(setup=setup), list(map(mask.fault, faults))
    calls: dict[int, list[object]] = {}
    shown = mask.text if mask else str
    for call in hand.calls:
        if viewer in (None, call.player):
            parts = [[label, printable(shown(text), "\n\t")] for label, text in call.parts()]
            calls.setdefault(call.step, []).append({"title": call.title(), "parts": parts})
    steps = list(scenes(record, faults, hand.players.index(viewer) if viewer else None, calls))
    labels = short_names(record.setup.names, SEAT_LABEL)
    for step in steps:
        for seat, label in zip(step["seats"], labels):
            seat["name"] = label
    return steps

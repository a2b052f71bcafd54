"""Writes hands as PHH."""

import json
from collections.abc import Iterator

from yokohama.poker.seats import clockwise
from yokohama.poker.structures import STRUCTURES
from yokohama.poker.table import BET, CALL, CHECK, FOLD, RAISE
from yokohama.poker.variants import variant_of
from yokohama.records.played import PlayedHand

_VERBS = {FOLD: "f", CHECK: "cc", CALL: "cc", BET: "cbr {}", RAISE: "cbr {}"}


def as_phh(hand: PlayedHand) -> str:
    """A hand as PHH text, which lists the players from the button's left."""
    record, setup = hand.record, hand.record.setup
    order = clockwise(len(setup.names), setup.button)
    (small, big, ante), rules, variant = setup.stakes, setup.rules, variant_of(setup)
    codes, structure = dict(variant.phh_codes), STRUCTURES[rules.betting]
    least, last = (structure.opening_bet(setup, street) for street in (0, -1))
    fields = {
        "variant": codes.get(rules.betting, variant.phh_codes[0][1]),
        "ante_trimming_status": True,
        "antes": [ante] * len(order),
        "blinds_or_straddles": [small, big] + [0] * (len(order) - 2),
        **({"small_bet": least, "big_bet": last} if structure.is_fixed else {"min_bet": least}),
        "starting_stacks": [setup.purses[seat] for seat in order],
        "actions": list(_actions(hand, order)),
        "hand": hand.id,
        "table": setup.game,
        "players": [setup.names[seat] for seat in order],
        "finishing_stacks": [record.purses[seat] for seat in order],
    }
    if rules.betting not in codes:
        fields["_betting"] = rules.betting
    if rules != variant.with_limits(rules):
        fields["_raise_caps"] = rules.raise_caps
    # For these values JSON is TOML too, escapes included.
    return "".join(
        f"{key} = {json.dumps(each, ensure_ascii=False)}\n" for key, each in fields.items()
    )


def _actions(hand: PlayedHand, order: tuple[int, ...]) -> Iterator[str]:
    record = hand.record
    comments = {at: f" # played for it: {each.kind}" for at, each in hand.forced_moves().items()}
    player = {seat: f"p{i}" for i, seat in enumerate(order, 1)}
    for seat in order:
        yield f"d dh {player[seat]} {''.join(record.dealt[seat])}"
    dealt = 0
    for street, size in variant_of(record.setup).streets:
        if dealt < size <= len(record.board):
            yield f"d db {''.join(record.board[dealt:size])}"
            dealt = size
        for step, (on, seat, kind, _, total) in enumerate(record.history):
            if on == street and kind in _VERBS:
                yield f"{player[seat]} {_VERBS[kind].format(total)}{comments.get(step, '')}"
        if street == record.history[-1].street:
            for seat in record.shown:
                yield f"{player[seat]} sm {''.join(record.dealt[seat])}"

"""A table at one moment, in the form that static/table.js draws."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from yokohama.cards.card import Cards
from yokohama.guard.faults import Fault
from yokohama.poker.phrases import phrase
from yokohama.poker.pots import pots_of
from yokohama.poker.record import HandRecord
from yokohama.poker.seats import blind_seats, seats_after
from yokohama.poker.table import (
    ALL_IN,
    ANTE,
    BETTING_MOVES,
    BLIND,
    DISCARD,
    FOLDED,
    History,
    Setup,
    Street,
)
from yokohama.poker.variants import variant_of
from yokohama.records.story import hand_name, outcome, told_action

Scene = dict[str, Any]


def scene(
    setup: Setup,
    history: History,
    street: Street | None,
    board: Cards,
    cards: Mapping[int, Cards],
    turn: int | None = None,
) -> Scene:
    """The table after `history`. Only the seats in `cards` have theirs face up."""
    seats = seats_after(setup, history, street)
    badges: dict[int, list[str]] = {setup.button: ["D"]}
    if setup.stakes.big_blind:
        for seat, badge in zip(blind_seats(len(seats), setup.button), ("SB", "BB")):
            badges.setdefault(seat, []).append(badge)
    notes = {
        each.seat: phrase(each) if each.kind == DISCARD else each.kind
        for each in history
        if each.street == street and each.kind in (*BETTING_MOVES, DISCARD)
    }
    backs = [None] * variant_of(setup).cards_each
    drawn = [
        {
            "name": name,
            "purse": purse,
            "bet": bet,
            "cards": cards.get(i, [] if state == FOLDED else backs),
            "badges": badges.get(i, []),
            "note": notes.get(i, ""),
            "turn": i == turn,
            "folded": state == FOLDED,
            "allIn": state == ALL_IN,
        }
        for i, (name, purse, bet, state) in enumerate(seats)
    ]
    return {"seats": drawn, "board": board, "pots": [pot.amount for pot in pots_of(setup, seats)]}


def last_scene(record: HandRecord, face_up: Sequence[int]) -> Scene:
    cards = {seat: record.cards(seat) for seat in face_up}
    drawn = scene(record.setup, record.history, None, record.board, cards)
    winners = {seat for award in record.awards for seat in award.winners}
    for i, seat in enumerate(drawn["seats"]):
        note = hand_name(record, i) if i in record.shown else "wins" if i in winners else ""
        seat.update(purse=record.purses[i], allIn=False, won=i in winners, note=note)
    return drawn


def scenes(
    record: HandRecord,
    faults: Sequence[Fault] = (),
    viewer: int | None = None,
    calls: Mapping[int, list[object]] | None = None,
) -> Iterator[Scene]:
    """A finished hand a step at a time, each `told` in words.

    Every card is face up, unless it is as the seat of a `viewer` saw it. What `calls` has for
    an action's index goes with that action.
    """
    setup, history = record.setup, record.history
    cards = {at: own for at, own in enumerate(record.dealt) if viewer in (None, at)}

    def at(step: int, street: Street, told: str, turn: int | None = None) -> Scene:
        board = variant_of(setup).board_on(street, record.board)
        return scene(setup, history[:step], street, board, cards, turn) | {"told": told}

    def calls_before(step: int) -> Scene:
        due = [call for at in sorted(untold) if at < step for call in untold.pop(at)]
        return {"calls": due} if due else {}

    untold = dict(calls or {})
    step = len([each for each in history if each.kind in (ANTE, BLIND)])
    dealt = variant_of(setup).streets_dealt(record.board)
    for street in dict.fromkeys([*dealt, *(each.street for each in history)]):
        yield at(step, street, "The cards are dealt" if street == Street.HOLE else f"The {street}")
        while step < len(history) and (action := history[step]).street == street:
            step += 1
            told = told_action(record, step - 1)
            if action.kind == DISCARD and action.seat in cards:
                cards[action.seat] = record.cards(action.seat)
            elif action.kind == DISCARD:
                told = f"{setup.names[action.seat]} {phrase(action)}"
            drawn = at(step, street, told, action.seat)
            for fault in faults:
                if fault.step == step - 1 and fault.took_the_move:
                    drawn["told"] += f" ({fault.kind}: {fault.detail})"
                    drawn["seats"][action.seat]["note"] = fault.kind
            yield drawn | calls_before(step)
    yield (
        last_scene(record, [*cards, *record.shown])
        | {"told": "; ".join(outcome(record))}
        | calls_before(len(history) + 1)
    )

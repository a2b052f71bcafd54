"""A hand in words."""

from collections.abc import Iterator, Mapping, Sequence

from yokohama.guard.faults import BENCHED, Fault, Remark
from yokohama.poker.phrases import phrase
from yokohama.poker.record import HandRecord, Option
from yokohama.poker.seats import paid_in
from yokohama.poker.table import (
    BET,
    DISCARD,
    RAISE,
)
from yokohama.poker.variants import variant_of
from yokohama.records.calls import RecordedCall
from yokohama.text import printable


def told_action(record: HandRecord, step: int) -> str:
    """The action at `step` in words, with the player's name and the cards of a draw."""
    action, setup = record.history[step], record.setup
    line = f"{setup.names[action.seat]} {phrase(action)}"
    if action.kind == DISCARD and action.total:
        _, out, new = next(each for each in record.exchanges if each.seat == action.seat)
        line += f": {' '.join(out)} for {' '.join(new)}"
    paid = paid_in(record.history[: step + 1], len(setup.names))[action.seat]
    return f"{line} and is all-in" if action.chips and paid == setup.purses[action.seat] else line


def told_mix(options: Sequence[Option]) -> str:
    """Such as "call (70%), raise to 40 (30%)"."""
    words = {BET: "bet {total}", RAISE: "raise to {total}", DISCARD: "replace {cards}"}
    told = []
    for kind, total, probability, discarded in options:
        move = words.get(kind, kind).format(total=total, cards=" ".join(discarded) or "nothing")
        told.append(f"{move} ({100 * probability:.3g}%)")
    return ", ".join(told)


def hand_name(record: HandRecord, seat: int) -> str:
    return variant_of(record.setup).hand_name(record.cards(seat), record.board, record.setup.rules)


def pot_name(record: HandRecord, at: int) -> str:
    return "the pot" if len(record.awards) == 1 else f"side pot {at}" if at else "the main pot"


def outcome(record: HandRecord) -> Iterator[str]:
    """Who won each pot."""
    for i, award in enumerate(record.awards):
        pot = pot_name(record, i)
        for seat, share in zip(award.winners, award.shares):
            won = f"{pot}, {share}" if share == award.amount else f"{share} of {pot}"
            yield f"{record.setup.names[seat]} wins {won}"


def story(
    hand: int,
    record: HandRecord,
    faults: Sequence[Fault] = (),
    remarks: Sequence[Remark] = (),
    calls: Sequence[RecordedCall] = (),
    asides: Mapping[int, Sequence[str]] | None = None,
) -> str:
    """The whole story. `asides` are lines to put after the action with that index."""
    notes: dict[int, list[str]] = {}
    for call in calls:
        lines = [f"    * {call.title()}"]
        for label, text in call.parts():
            lines += [f"      {label}:", *(f"        {line}" for line in text.split("\n"))]
        notes.setdefault(call.step, []).extend(lines)
    for remark in remarks:
        lines = remark.text.rstrip("\n").split("\n")
        notes.setdefault(remark.step, []).extend(f"    | {remark.player}: {x}" for x in lines)
    for fault in faults:
        tried = f" {fault.move}" if fault.move else ""
        line = f"    ! {fault.player}: {fault.kind}{tried} in {fault.method}: {fault.detail}"
        if fault.kind == BENCHED:
            line = f"    ! {fault.player} is benched, and is folded: {fault.detail}"
        notes.setdefault(fault.step, []).append(line)
    lines = [*_heading(hand, record), *_play(record, notes, asides or {})]
    lines += notes.get(len(record.history), [])
    if record.shown:
        lines.append("Showdown")
    for seat in record.shown:
        cards = " ".join(record.cards(seat))
        lines.append(f"  {record.setup.names[seat]} shows {cards}: {hand_name(record, seat)}")
    lines += outcome(record)
    return "\n".join(map(printable, lines))


def _heading(hand: int, record: HandRecord) -> Iterator[str]:
    setup = record.setup
    small, big, ante = setup.stakes
    stakes = [f"blinds {small}/{big}"] * bool(big) + [f"ante {ante}"] * bool(ante)
    yield f"Hand {hand} (game {setup.game}, number {setup.number}): {', '.join(stakes)}"
    width = max(map(len, setup.names))
    for seat, name in enumerate(setup.names):
        button = "  button" if seat == setup.button else ""
        yield f"  {name:{width}} {setup.purses[seat]:>7}  {' '.join(record.dealt[seat])}{button}"


def _play(
    record: HandRecord, notes: Mapping[int, list[str]], asides: Mapping[int, Sequence[str]]
) -> Iterator[str]:
    purses = list(record.setup.purses)
    mixes = dict(record.mixes)
    played = [action.street for action in record.history]
    variant = variant_of(record.setup)
    for street in dict.fromkeys([*variant.streets_dealt(record.board), *played]):
        board = " ".join(variant.board_on(street, record.board))
        pot = sum(record.setup.purses) - sum(purses)
        yield f"{street.capitalize()}{board and ' '}{board}" + (f" (pot {pot})" if pot else "")
        for step, action in enumerate(record.history):
            if action.street != street:
                continue
            yield from notes.get(step, ())
            purses[action.seat] -= action.chips
            yield f"  {told_action(record, step)}"
            if len(options := mixes.get(step, ())) > 1:
                yield f"    drawn from: {told_mix(options)}"
            yield from asides.get(step, ())

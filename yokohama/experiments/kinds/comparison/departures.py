"""Finds where two versions first play the same deal and seat differently."""

from collections import defaultdict
from typing import NamedTuple, TypedDict

from yokohama.poker.record import HandRecord
from yokohama.poker.table import DISCARD, Action, position_of
from yokohama.statistics.sums import Sums, summarise

EXAMPLES = 3


class Where(NamedTuple):
    street: str
    position: str
    new: str  # each version's move
    old: str


UNATTRIBUTED = Where("", "", "", "")  # an opponent played differently first


class Example(NamedTuple):
    chips: int  # NEW's net less OLD's
    new: int  # the hands
    old: int


class Group(TypedDict):
    """The pairs of one heat that parted in one way."""

    where: Where
    count: int
    sums: Sums  # of NEW's raw net less OLD's, in each deal
    examples: list[Example]  # the greatest gains and losses, with hands numbered within the heat


class Pairs:
    """Pairs each of NEW's hands in a heat with OLD's of the same deal. NEW's are added first."""

    def __init__(self, new: str, deals: int) -> None:
        self._new = new
        self._deals = deals
        self._hands = 0
        self._waiting: dict[tuple[int, int], tuple[int, HandRecord]] = {}
        self._found: dict[Where, list[tuple[int, Example]]] = defaultdict(list)

    def add(self, record: HandRecord) -> None:
        self._hands += 1
        setup = record.setup
        if self._new in setup.names:
            self._waiting[setup.game, setup.number] = self._hands, record
            return
        hand, first = self._waiting.pop((setup.game, setup.number))
        if first.history != record.history or first.exchanges != record.exchanges:
            seat = first.setup.names.index(self._new)
            if where := parting(first, record, seat):
                example = Example(first.purses[seat] - record.purses[seat], hand, self._hands)
                self._found[where].append((setup.number - 1, example))

    def groups(self) -> list[Group]:
        groups: list[Group] = []
        for where, found in sorted(self._found.items()):
            column = [0] * self._deals
            for deal, example in found:
                column[deal] += example.chips
            examples = extremes([example for _, example in found])
            groups.append(
                Group(where=where, count=len(found), sums=summarise([column]), examples=examples)
            )
        return groups


def extremes(examples: list[Example]) -> list[Example]:
    """The worst few and the best few, in order of chips."""
    ranked = sorted(examples)
    return ranked if len(ranked) <= 2 * EXAMPLES else ranked[:EXAMPLES] + ranked[-EXAMPLES:]


def parting(new: HandRecord, old: HandRecord, seat: int) -> Where | None:
    """Where two plays of one deal first differ, if they do. Both versions sat in `seat`."""
    for ours, theirs in zip(new.history, old.history):
        if ours != theirs or (ours.kind == DISCARD and _drew(new, ours) != _drew(old, theirs)):
            if ours.seat != seat:
                return UNATTRIBUTED
            position = position_of(len(new.setup.names), new.setup.button, seat)
            return Where(str(ours.street), position, *_moves(ours, theirs))
    return None


def _drew(record: HandRecord, action: Action) -> set[str]:
    exchanges = (each for each in record.exchanges if each.seat == action.seat)
    return {card for each in exchanges for card in each.discarded}


def _moves(new: Action, old: Action) -> tuple[str, str]:
    if new.kind != old.kind:
        return new.kind, old.kind
    if new.total == old.total:
        return f"{new.kind} other cards", old.kind
    less = "fewer" if new.kind == DISCARD else "less"
    more_first = f"{new.kind} more", f"{new.kind} {less}"
    return more_first if new.total > old.total else (more_first[1], more_first[0])

"""A hand's actions as one flat array of numbers, from which a History is built on demand.

Most hands are played, scored and stored without anybody reading their history, and making an
Action for each step was a large part of a hand's time. Each action is WIDTH numbers: the fields of
Action in order, with the street and the kind as their places in STREETS and KINDS. Stored hands
hold the same numbers, so those two tuples may only be added to.

The array is a list, and not one of C integers, because `verify` replays amounts beyond 2**63.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from yokohama import native
from yokohama.poker.table import (
    ANTE,
    BET,
    BLIND,
    CALL,
    CHECK,
    DISCARD,
    FOLD,
    RAISE,
    RETURN,
    Action,
    History,
    Street,
)

STREETS = Street.HOLE, Street.FLOP, Street.TURN, Street.RIVER, Street.DRAW
KINDS = ANTE, BLIND, FOLD, CHECK, CALL, BET, RAISE, DISCARD, RETURN
NUMBER_OF = {name: number for names in (STREETS, KINDS) for number, name in enumerate(names)}
_NUMBERS = NUMBER_OF  # the same, which compiled code reaches without looking up its name

WIDTH = 5
STREET, SEAT, KIND, CHIPS, TOTAL = 0, 1, 2, 3, 4  # where each is, among an action's numbers


class ActionLog:
    """The actions of a hand that is under way. It only grows.

    So a spot can keep the log with its `count` at the time, and still show the history as it was.
    """

    def __init__(self) -> None:
        self.numbers: list[int] = []
        self.count = 0
        self._built: History = ()  # as much as anybody has asked for

    def add(self, street: Street, seat: int, kind: str, chips: int, total: int) -> None:
        numbers = self.numbers
        numbers.append(_NUMBERS[street])
        numbers.append(seat)
        numbers.append(_NUMBERS[kind])
        numbers.append(chips)
        numbers.append(total)
        self.count += 1

    def extend(self, numbers: list[int]) -> None:
        self.numbers += numbers
        self.count = len(self.numbers) // WIDTH

    def history(self, count: int) -> History:
        """The first `count` actions. Any thread may ask, while another adds more."""
        built = self._built
        if len(built) < count:
            more = history_of(self.numbers[WIDTH * len(built) : WIDTH * count])
            built = self._built = built + more
        return built[:count]

    def copy(self) -> "ActionLog":
        twin = ActionLog.__new__(ActionLog)
        twin.numbers, twin.count, twin._built = self.numbers[:], self.count, self._built
        return twin


def history_of(numbers: list[int]) -> History:
    history, width, streets, kinds = [], WIDTH, STREETS, KINDS  # which are typed when compiled
    for step in range(len(numbers) // width):
        at = width * step
        street, seat, kind = streets[numbers[at]], numbers[at + 1], kinds[numbers[at + 2]]
        chips, total = numbers[at + 3], numbers[at + 4]
        history.append(native.named_tuple(Action, (street, seat, kind, chips, total)))
    return tuple(history)


def log_of(history: Iterable[Sequence[Any]]) -> ActionLog:
    log = ActionLog()
    for street, seat, kind, chips, total in history:
        log.add(street, seat, kind, chips, total)
    return log

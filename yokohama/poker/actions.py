"""A hand's actions as one C array of numbers, from which a History is built on demand.

Most hands are played, scored and stored without anybody reading their history, and making an
Action for each step was a large part of a hand's time. Each action is WIDTH numbers: the fields of
Action in order, with the street and the kind as their places in STREETS and KINDS. Stored hands
hold the same numbers, so those two tuples may only be added to.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from yokohama import native
from yokohama.compiled import COMPILED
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

WIDTH = 5
STREET, SEAT, KIND, CHIPS, TOTAL = 0, 1, 2, 3, 4  # where each is, among an action's numbers
_WIDTH = WIDTH  # the same, as a C integer
_FIRST_ROOM = 32  # actions, which is enough for most hands


class ActionLog:
    """The actions of a hand that is under way. It only grows, and only the rules add to it.

    So a spot can keep the log with its `count` at the time, and still show the history as it was.
    """

    def __init__(self) -> None:
        if not COMPILED:  # compiled, this is a C array
            self._numbers: list[int] = []
        self.count = self._room = 0
        self._built: History = ()  # as much as anybody has asked for

    def __dealloc__(self) -> None:
        native.release(self._numbers)

    def add(self, street: int, seat: int, kind: int, chips: int, total: int) -> None:
        if self.count == self._room:
            self._make_room(max(_FIRST_ROOM, 2 * self.count))
        numbers, at = self._numbers, _WIDTH * self.count
        numbers[at], numbers[at + 1], numbers[at + 2] = street, seat, kind
        numbers[at + 3], numbers[at + 4] = chips, total
        self.count += 1

    def extend(self, numbers: Sequence[int]) -> None:
        for step in range(len(numbers) // _WIDTH):
            at = _WIDTH * step
            street, seat, kind = numbers[at], numbers[at + 1], numbers[at + 2]
            self.add(street, seat, kind, numbers[at + 3], numbers[at + 4])

    def number(self, step: int, field: int) -> int:
        """One number of an action, such as its CHIPS. `step` must be below `count`."""
        return self._numbers[_WIDTH * step + field]

    def numbers(self, start: int, stop: int) -> tuple[int, ...]:
        """The numbers of the actions from `start` up to `stop`."""
        stop = max(0, min(stop, self.count))
        start = max(0, min(start, stop))
        return native.tuple_of(self._numbers, _WIDTH * start, _WIDTH * stop)

    def history(self, count: int) -> History:
        """The first `count` actions. Any thread may ask, while another adds more."""
        built = self._built
        if len(built) < count:
            more = [self._action(step) for step in range(len(built), min(count, self.count))]
            built = self._built = built + tuple(more)
        return built[:count]

    def copy(self) -> "ActionLog":
        twin = ActionLog()
        twin._make_room(self._room or _FIRST_ROOM)
        for at in range(_WIDTH * self.count):
            twin._numbers[at] = self._numbers[at]
        twin.count, twin._built = self.count, self._built
        return twin

    def _make_room(self, actions: int) -> None:
        self._numbers, self._room = native.resized(self._numbers, _WIDTH * actions), actions

    def _action(self, step: int) -> Action:
        numbers, at = self._numbers, _WIDTH * step
        street, seat, kind = numbers[at], numbers[at + 1], numbers[at + 2]
        chips, total = numbers[at + 3], numbers[at + 4]
        return native.named_tuple(Action, (STREETS[street], seat, KINDS[kind], chips, total))


def history_of(numbers: Sequence[int]) -> History:
    log = ActionLog()
    log.extend(numbers)
    return log.history(log.count)


def numbers_of(history: Iterable[Sequence[Any]]) -> tuple[int, ...]:
    numbers: list[int] = []
    for street, seat, kind, chips, total in history:
        numbers += NUMBER_OF[street], seat, NUMBER_OF[kind], chips, total
    return tuple(numbers)


def are_actions(numbers: tuple[int, ...]) -> bool:
    """Whether numbers that were stored are whole actions, of known streets and kinds."""
    streets, kinds = numbers[STREET::WIDTH], numbers[KIND::WIDTH]
    if not numbers or len(numbers) % WIDTH or min(streets + kinds) < 0:
        return False
    return max(streets) < len(STREETS) and max(kinds) < len(KINDS)

"""Messages and moves as arrays for JSON, for a player in another process.

A message is its class's name, then its fields in the order of its constructor. So is a move.
msgspec checks each as it is read, by the types of the fields.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import attrgetter, or_
from typing import Any

import msgspec
from msgspec.structs import astuple

from yokohama.cards.card import Cards
from yokohama.messages import AllIn, Bet, Call, Check, Discard, Fold, LeaveGame, Move, RequestStatus
from yokohama.messages.answers import NoMove, Substitute
from yokohama.messages.views import View, actions_of, show_actions
from yokohama.player import HOOKS, METHODS
from yokohama.poker.actions import WIDTH, ActionLog
from yokohama.poker.plain import read_card
from yokohama.poker.pots import Award
from yokohama.poker.table import Setup, Street

# The types of the fields that JSON does not carry as they are.
_FIELD_TYPES: dict[str, Any] = {
    "setup": Setup | None,  # None, if it is that of the last view
    "history": list[int],  # an ActionLog's numbers, since the last view of that setup
    "cards": Cards,
    "board": Cards,
    "street": Street,
    "players": tuple[str, ...],
    "purses": tuple[int, ...],
    "awards": tuple[Award, ...],
    "shown": dict[int, Cards],
}


class _MessageShape:
    """How one class of message is sent."""

    def __init__(self, kind: Any) -> None:
        names = kind.__match_args__
        self.kind, self.is_view = kind, issubclass(kind, View)
        fields = [(name, _FIELD_TYPES.get(name, Any)) for name in names]
        self.struct = msgspec.defstruct(kind.__name__, fields, array_like=True, tag=True)
        # A view's first two fields, its setup and history, are written by the Wire.
        self.values_of = attrgetter("__class__.__name__", *(names[2:] if self.is_view else names))


_SHAPES = {kind.__name__: _MessageShape(kind) for kind in METHODS}


class Wire:
    """One end of a connection.

    A view carries only what the last one did not, so both ends must see the same messages. A
    fresh Wire for each message makes it stand alone.
    """

    def __init__(self) -> None:
        self._setup: Setup | None = None  # of the last view
        self._written = 0  # how many of that hand's actions have been written
        self._read = ActionLog()  # those that have been read

    def write(self, message: Any) -> list[Any]:
        shape = _SHAPES[type(message).__name__]
        data = list(shape.values_of(message))
        if shape.is_view:
            is_new = message.setup is not self._setup
            if is_new:
                self._setup, self._written = message.setup, 0
            numbers = actions_of(message, self._written)
            self._written += len(numbers) // WIDTH
            data[1:1] = [self._setup if is_new else None, numbers]
        return data

    def read(self, data: Sequence[Any]) -> Any:
        shape = _SHAPES[data[0]]
        values = astuple(msgspec.convert(data, shape.struct, dec_hook=read_card, str_keys=True))
        if not shape.is_view:
            return shape.kind(*values)
        setup, numbers = values[:2]
        if setup is not None:
            self._setup, self._read = setup, ActionLog()
        self._read.extend(numbers)
        view = shape.kind(self._setup, (), *values[2:])
        show_actions(view, self._read)
        return view


def write_wants(wants: Iterable[type]) -> list[str]:
    """The names of the notices that a bot has hooks for."""
    return [kind.__name__ for kind in wants]


def read_wants(names: list[Any]) -> frozenset[type]:
    return frozenset(kind for kind in HOOKS if kind.__name__ in names)


def _move_struct(kind: Any, **types: Any) -> Any:
    fields = [(name, types.get(name, str)) for name in kind.__match_args__]
    return msgspec.defstruct(kind.__name__, fields, array_like=True, tag=True)


_PLAIN_MOVES = Call, Fold, Check, AllIn, LeaveGame, RequestStatus, NoMove
_MOVE_STRUCTS: dict[Any, Any] = {_move_struct(kind): kind for kind in _PLAIN_MOVES}
_MOVE_STRUCTS[_move_struct(Bet, amount=int)] = Bet
_MOVE_STRUCTS[_move_struct(Discard, cards=tuple[str, ...])] = Discard
_MOVE_STRUCTS[_move_struct(Substitute, instead=reduce(or_, _MOVE_STRUCTS))] = Substitute
# msgspec keeps what it has worked out about a struct, but not about a bare union.
_ANSWER = msgspec.defstruct("Answer", [("move", reduce(or_, _MOVE_STRUCTS))], array_like=True)


def write_move(move: Any) -> list[Any]:
    """`move` is one that `copy_move` has returned."""
    data: list[Any] = [type(move).__name__]
    for name in move.__match_args__:
        value = getattr(move, name)
        data.append(write_move(value) if isinstance(value, Move) else value)
    return data


def read_move(data: object) -> Move:
    """Raises ValueError for what `write_move` cannot have written."""
    return _move_from(astuple(msgspec.convert([data], _ANSWER))[0])


def _move_from(sent: Any) -> Move:
    values = [_move_from(each) if type(each) in _MOVE_STRUCTS else each for each in astuple(sent)]
    move: Move = _MOVE_STRUCTS[type(sent)](*values)
    return move

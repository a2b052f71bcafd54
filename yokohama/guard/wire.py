"""Messages and moves as arrays for JSON, for a player in another process.

Each is its class's name, then its fields in the order of its constructor. Fields that have a shape
of their own are read by msgspec, from the annotations of their types. A move comes from a bot, so
msgspec checks all of it.
"""

from collections.abc import Callable, Iterable
from functools import partial, reduce
from operator import attrgetter, or_
from typing import Any

import msgspec
from msgspec.structs import astuple

from yokohama.cards.card import Cards, read_cards
from yokohama.messages import AllIn, Bet, Call, Check, Discard, Fold, LeaveGame, Move, RequestStatus
from yokohama.messages.answers import NoMove, Substitute
from yokohama.messages.mix import Mix
from yokohama.messages.views import NextMove, View, actions_of, holding, is_same_spot, show_actions
from yokohama.player import HOOKS, METHODS
from yokohama.poker.actions import WIDTH, ActionLog
from yokohama.poker.plain import read_card
from yokohama.poker.pots import Award
from yokohama.poker.table import Setup, Street


def _reader(kind: Any) -> Callable[[Any], Any]:
    """Converts plain data to that type. Raises ValueError for data of another shape."""
    # msgspec keeps what it has worked out about a struct, but not about other types.
    holder = msgspec.defstruct("Holder", [("value", kind)], array_like=True)
    convert = partial(msgspec.convert, type=holder, dec_hook=read_card, str_keys=True)
    return lambda data: convert([data]).value


_read_setup = _reader(Setup)
# For the fields that JSON does not carry as they are, apart from a view's setup and history.
_READERS: dict[str, Callable[[Any], Any]] = {
    "cards": read_cards,
    "board": read_cards,
    "street": {street.value: street for street in Street}.__getitem__,
    "players": tuple,
    "purses": tuple,
    "awards": _reader(tuple[Award, ...]),
    "shown": _reader(dict[int, Cards]),
}


class _MessageShape:
    """How one class of message is sent."""

    def __init__(self, kind: Any) -> None:
        names = kind.__match_args__
        self.kind, self.is_view, self.size = kind, issubclass(kind, View), len(names)
        self.readers = [(at, _READERS[name]) for at, name in enumerate(names) if name in _READERS]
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
            if type(message) is NextMove and message._dealt is not None:
                data.append(message._dealt)
        return data

    def read(self, data: Any) -> Any:
        shape, values = _SHAPES[data[0]], list(data[1:])
        for at, read in shape.readers:
            values[at] = read(values[at])
        if not shape.is_view:
            return shape.kind(*values)
        if values[0] is not None:
            self._setup, self._read = _read_setup(values[0]), ActionLog()
        self._read.extend(values[1])
        values[0], values[1] = self._setup, ()
        dealt = read_cards(values.pop()) if len(values) > shape.size else None
        view = shape.kind(*values)
        if dealt is not None:
            view._dealt = dealt
        show_actions(view, self._read)
        return view


def write_many(messages: Iterable[Any]) -> list[Any]:
    """Messages that need not follow one another in a hand.

    A spot that is the one before it with other cards is written as None and those cards.
    """
    data: list[Any] = []
    last = None
    for message in messages:
        data.append([None, message.cards] if is_same_spot(message, last) else Wire().write(message))
        last = message
    return data


def read_many(data: Iterable[Any]) -> list[Any]:
    messages: list[Any] = []
    for each in data:
        is_whole = each[0] is not None
        messages.append(
            Wire().read(each) if is_whole else holding(messages[-1], read_cards(each[1]))
        )
    return messages


def write_wants(wants: Iterable[type]) -> list[str]:
    """The names of the notices that a bot has hooks for."""
    return [kind.__name__ for kind in wants]


def read_wants(names: list[Any]) -> frozenset[type]:
    return frozenset(kind for kind in HOOKS if kind.__name__ in names)


def _move_struct(kind: Any, **types: Any) -> Any:
    fields = [(name, types.get(name, str)) for name in kind.__match_args__]
    return msgspec.defstruct(kind.__name__, fields, array_like=True, tag=True)


_PLAIN_MOVES = Call, Fold, Check, AllIn, LeaveGame, RequestStatus
_MOVE_STRUCTS: dict[Any, Any] = {_move_struct(kind): kind for kind in (*_PLAIN_MOVES, NoMove)}
_MOVE_STRUCTS[_move_struct(Bet, amount=int)] = Bet
_MOVE_STRUCTS[_move_struct(Discard, cards=tuple[str, ...])] = Discard
_MOVE_STRUCTS[_move_struct(Substitute, instead=reduce(or_, _MOVE_STRUCTS))] = Substitute
_read_move_struct = _reader(reduce(or_, _MOVE_STRUCTS))
_read_chances = _reader(list[tuple[reduce(or_, _MOVE_STRUCTS), float]])  # type: ignore[misc]
_COMMONEST = [([kind.__name__], kind) for kind in (Call, Fold, Check)]  # which need no checking


def write_move(move: Any) -> list[Any]:
    """`move` is one that `copy_move` has returned."""
    if type(move) is Mix:
        return ["Mix", [[write_move(each), chance] for each, chance in move.items()]]
    data: list[Any] = [type(move).__name__]
    for name in move.__match_args__:
        value = getattr(move, name)
        data.append(write_move(value) if isinstance(value, Move) else value)
    return data


def read_move(data: object) -> Move | Mix:
    """Raises ValueError for what `write_move` cannot have written."""
    for written, kind in _COMMONEST:
        if data == written:
            return kind()
    if isinstance(data, list) and len(data) == 2 and data[0] == "Mix":
        chances = [(_move_from(move), chance) for move, chance in _read_chances(data[1])]
        if any(type(move) in (NoMove, Substitute) for move, _ in chances):
            raise ValueError("a Mix holds what is not a move")
        return Mix(dict(chances))
    return _move_from(_read_move_struct(data))


def _move_from(sent: Any) -> Move:
    values = [_move_from(each) if type(each) in _MOVE_STRUCTS else each for each in astuple(sent)]
    move: Move = _MOVE_STRUCTS[type(sent)](*values)
    return move

"""Messages and moves as JSON, for a player in another process."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any

from attrs import fields

from yokohama.messages import Bet, Discard, LeaveGame, Move, RequestStatus
from yokohama.messages.answers import KINDS, Mended, NoMove
from yokohama.player import HOOKS, METHODS
from yokohama.poker.plain import read_awards, read_cards, read_history, read_setup, read_street
from yokohama.poker.table import BET, DISCARD, History, Setup

_KINDS = {kind.__name__: kind for kind in METHODS}
_NAMES = {kind: [field.name for field in fields(kind)] for kind in METHODS}
_VALUES = {kind: attrgetter("__class__.__name__", *names) for kind, names in _NAMES.items()}
_READERS: dict[str, Callable[[Any], Any]] = {
    "cards": read_cards,
    "board": read_cards,
    "street": read_street,
    "players": tuple,
    "purses": tuple,
    "awards": read_awards,
    "shown": lambda shown: {int(seat): read_cards(cards) for seat, cards in shown.items()},
}
_READERS_OF = {
    kind: [(i, _READERS[name]) for i, name in enumerate(names) if name in _READERS]
    for kind, names in _NAMES.items()
}
_VIEWS = {kind for kind, names in _NAMES.items() if names[:2] == ["setup", "history"]}
_MOVE_NAMES = KINDS | {LeaveGame: "leave", RequestStatus: "status"}
_MOVES = {name: kind for kind, name in _MOVE_NAMES.items()}
_NO_MOVE, _MENDED = "no move", "mended"


class Wire:
    """One end of a connection. A view carries only what the last did not, so both ends must see
    the same messages; a fresh Wire for each message makes it stand alone."""

    def __init__(self) -> None:
        self._setup: Setup | None = None
        self._history: History = ()

    def write(self, message: Any) -> list[Any]:
        data = list(_VALUES[type(message)](message))
        if type(message) in _VIEWS:
            if message.setup is self._setup:
                data[1:3] = None, message.history[len(self._history) :]
            self._setup, self._history = message.setup, message.history
        return data

    def read(self, data: list[Any]) -> Any:
        kind, values = _KINDS[data[0]], data[1:]
        for i, read in _READERS_OF[kind]:
            values[i] = read(values[i])
        if kind in _VIEWS:
            if values[0]:
                self._setup, self._history = read_setup(values[0]), ()
            self._history += read_history(values[1])
            values[:2] = self._setup, self._history
        return kind(*values)


def write_wants(wants: Iterable[type]) -> list[str]:
    return [kind.__name__ for kind in wants]


def read_wants(names: list[Any]) -> frozenset[type]:
    return frozenset(kind for kind in HOOKS if kind.__name__ in names)


def write_move(move: Move) -> tuple[str, Any]:
    """A copied move, as its kind and what goes with that."""
    if isinstance(move, Bet):
        return BET, move.amount
    if isinstance(move, Discard):
        return DISCARD, move.cards
    if isinstance(move, NoMove):
        return _NO_MOVE, (move.shown, move.reason, move.cause)
    if isinstance(move, Mended):
        return _MENDED, (write_move(move.instead), move.shown, move.reason, move.cause)
    return _MOVE_NAMES[type(move)], 0


def read_move(data: object) -> Move:
    """Raises ValueError for what `write_move` cannot have written."""
    if isinstance(data, list) and len(data) == 2 and isinstance(data[0], str):
        kind, detail = data
        if kind in _MOVES:
            move: Move = _MOVES[kind]()
            return move
        if kind == BET and isinstance(detail, int):
            return Bet(detail)
        if kind == DISCARD and isinstance(detail, list):
            return Discard(detail)
        if kind == _NO_MOVE and isinstance(detail, list):
            shown, reason, cause = map(str, detail)
            return NoMove(shown, reason, cause)
        if kind == _MENDED and isinstance(detail, list):
            instead, shown, reason, cause = detail
            if isinstance(instead, list) and _MENDED not in instead:
                return Mended(read_move(instead), str(shown), str(reason), cause=str(cause))
    raise ValueError("not a move")

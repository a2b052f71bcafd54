"""The class that bots subclass."""

import inspect
import random
from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Self

from yokohama import logs
from yokohama.messages import (
    Deal,
    Discard,
    EndGame,
    Move,
    NextDraw,
    NextMove,
    NextTurn,
    StartGame,
    StartRound,
    Status,
    StopRound,
    UpdatePurse,
)
from yokohama.messages.mix import Mix
from yokohama.runtime import running
from yokohama.runtime.actor import IDENTITY, LazyActor

QUESTIONS: dict[type, str] = {NextMove: "next_move", NextDraw: "next_draw"}
HOOKS: dict[type, str] = {
    StartGame: "on_start_game",
    EndGame: "on_end_game",
    StartRound: "on_start_round",
    StopRound: "on_stop_round",
    Deal: "on_deal",
    NextTurn: "on_next_turn",
    UpdatePurse: "on_update_purse",
    Status: "on_status",
}
METHODS = QUESTIONS | HOOKS
CALLED = *METHODS.values(), "next_moves", "on_start", "on_stop", "on_receive", "on_failure"


class _LazyLog:
    """A structlog logger that is made on first use, as importing structlog is slow."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make
        self._logger: Any = None

    def __deepcopy__(self, _: object) -> Self:
        return self  # or copying a bot would copy its Guard

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if self._logger is None:
            self._logger = self._make()
        return getattr(self._logger, name)


class _PurseByCall:
    """`self.purse` while a life's hands overlap. At other times the bot has a plain attribute."""

    def __get__(self, bot: object, _: object = None) -> Any:
        if bot is None:
            return self
        if (call := running.current()) is None:
            raise AttributeError("this thread is in none of the bot's hands: read spot.purse")
        return call.purse


class Player(LazyActor):
    """A poker bot. Subclass it and write `next_move`.

    The constructor is yours, and need not call this one: `name`, `purse`, `rng` and `log` are
    set before it runs. One bot's methods are called off the main thread, and one at a time unless
    it is `stateless` and the run has a `concurrency`. Any of them may be `async def`. Any hook may
    return `LeaveGame()`; other values are ignored.
    """

    stateless: ClassVar[bool] = False
    """Set it to promise that no move depends on an earlier hand, whatever the bot keeps."""
    # Attributes that may change without the bot remembering anything.
    _NOT_STATE: ClassVar[frozenset[str]] = IDENTITY | {"name", "purse", "rng", "log"}

    _IS_ASYNC: ClassVar[bool] = False

    name: str
    purse: int
    """Your chips that are not in the pot, as of the message being handled."""
    rng: random.Random
    """Your own stream of random numbers, which the run's seed repeats."""
    log: Any
    """A structlog logger, bound to this player, game and hand."""

    if not TYPE_CHECKING:
        purse = _PurseByCall()

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if "next_moves" in vars(cls) and not overrides(cls, "next_move"):
            cls.next_move = as_batch_of_one  # type: ignore[method-assign]
        cls._IS_ASYNC = any(is_async(getattr(cls, m)) for m in CALLED if overrides(cls, m))

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        self = super().__new__(cls)
        object.__setattr__(self, "purse", 0)
        equip(self, cls.__name__, random.Random(0))
        return self

    @abstractmethod
    def next_move(self, spot: NextMove) -> Move | Mix:
        """Return Bet, Call, Check, Fold, AllIn, a Mix of them, RequestStatus or LeaveGame."""

    def next_moves(self, spots: Sequence[NextMove]) -> Sequence[Move | Mix]:
        """What `next_move` would answer at each spot. Override it if many at once are quicker.

        It may then stand in for `next_move`. It must not draw from `rng`: return a Mix instead.
        """
        return [self.next_move(spot) for spot in spots]

    def next_draw(self, spot: NextDraw) -> Move | Mix:
        """In draw poker, return Discard with the cards to replace. The default stands pat."""
        return Discard()

    def on_start_game(self, notice: StartGame) -> Move | None:
        """You are seated at a table."""

    def on_end_game(self, notice: EndGame) -> Move | None:
        """You are released from the table."""

    def on_start_round(self, notice: StartRound) -> Move | None:
        """A hand begins."""

    def on_stop_round(self, notice: StopRound) -> Move | None:
        """The hand is over."""

    def on_deal(self, notice: Deal) -> Move | None:
        """You have your cards."""

    def on_next_turn(self, notice: NextTurn) -> Move | None:
        """A new street begins."""

    def on_update_purse(self, notice: UpdatePurse) -> Move | None:
        """Chips left or entered your purse."""

    def on_status(self, notice: Status) -> Move | None:
        """A street or the hand is over, or you asked."""

    def on_receive(self, message: Any) -> Any:
        """Pass a message to its method. Override this to see every message."""
        method = METHODS.get(type(message))
        if method is None:
            return super().on_receive(message)
        return getattr(self, method)(message)


def equip(
    bot: Player, name: str, rng: random.Random, listener: logs.Listener | None = None
) -> None:
    """Give a bot what it is promised before its constructor runs."""
    log = _LazyLog(partial(logs.bound, listener, player=name))
    for attribute, value in ("name", name), ("rng", rng), ("log", log):
        object.__setattr__(bot, attribute, value)  # which a frozen dataclass allows


def overrides(cls: type[Player], method: str) -> bool:
    return getattr(cls, method) is not getattr(Player, method)


def as_batch_of_one(self: Player, spot: NextMove) -> Move | Mix:
    """The `next_move` of a bot that defines only `next_moves`."""
    return self.next_moves([spot])[0]


def is_async(function: Any) -> bool:
    return any(map(inspect.iscoroutinefunction, (function, inspect.unwrap(function))))


def is_house_code(code: Callable[..., Any]) -> bool:
    """True for a house bot's class or method."""
    return code.__module__.startswith("yokohama.players.")


def has_next_moves(cls: type[Player]) -> bool:
    """True if the bot has a `next_moves`, and no subclass has since changed how it moves."""
    for base in cls.__mro__:
        if "next_moves" in vars(base):
            return base is not Player and not overrides(cls, "on_receive")
        if "next_move" in vars(base):
            break
    return cls.next_move is as_batch_of_one


def takes_batches(cls: type[Player]) -> bool:
    """True if a table may use its `next_moves`. An inherited house bot's can draw from `rng`."""
    return has_next_moves(cls) and not is_house_code(cls.next_moves)


def notices_wanted(cls: type[Player]) -> frozenset[type]:
    """The notices that a bot has a hook for. No others are built."""
    wants_all = overrides(cls, "on_receive")
    return frozenset(kind for kind, hook in HOOKS.items() if wants_all or overrides(cls, hook))

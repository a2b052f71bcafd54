"""PyPokerEngine: a BasePokerPlayer, or a `setup_ai()` that makes one, plays inside a Player.

Nothing here imports that library, so a course's own fork of it works too.
"""

import copy
import inspect
import os
import re
from collections.abc import Callable
from importlib.machinery import PathFinder
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, Self

from attrs import frozen

from yokohama.bots.adapters.pypokerengine_round import RoundTold, uuid_of
from yokohama.bots.files import read_code
from yokohama.bots.lives.scopes import LifeScope
from yokohama.bots.manifest import Manifest
from yokohama.bots.spec import Belongings, PlayerSpec
from yokohama.bots.specs.digest import class_digest
from yokohama.bots.specs.files import FileSpec
from yokohama.errors import InputError, WrongTable
from yokohama.messages import Bet, Call, Deal, Fold, Move, NextMove, StartGame, Status
from yokohama.messages.answers import Substitute
from yokohama.player import Player
from yokohama.poker.structures import STRUCTURES
from yokohama.settings import Settings
from yokohama.text import describe, suggest

USUAL_ROUNDS = 1000  # announced when the game's length is not known
LIBRARY = "pypokerengine"
_WITH_FORK = " --fork="  # in a stored BOT, which may be loaded again from another folder
_THEIRS = re.compile(rb"\bBasePokerPlayer\b|^def setup_ai\b", re.M)
_OURS = re.compile(rb"\bdef next_move\b|\byokohama\.players\b")


class _Protocol(PlayerSpec):
    """What both specs of such a bot share."""

    is_player = False

    def library(self) -> Path | None:
        """The folder of the library that it imports, or of the fork."""
        found = PathFinder.find_spec(LIBRARY)
        return next(map(Path, found.submodule_search_locations or ()), None) if found else None

    def is_limit_only(self) -> bool:
        """Whether its library is a fork that offers a raise with no range of amounts."""
        checker = (library := self.library()) and library / "engine" / "action_checker.py"
        code = read_code(checker) if checker and checker.is_file() else b""
        return b"legal_actions" in code and not re.search(rb"""["']max["']""", code)

    def check_table(self, table: Settings | None, seats: int | None = None) -> None:
        if table and table.variant != "holdem":
            raise InputError(
                f"{self.label} is a PyPokerEngine bot, for hold'em alone: leave out --variant"
            )
        if table and not STRUCTURES[table.betting].is_fixed and self.is_limit_only():
            raise WrongTable(
                f"{self.label} is for a fork of PyPokerEngine that plays only limit",
                "give --betting limit",
            )
        for small, big, _ in table.all_stakes() if table else ():
            if big != 2 * small:
                half = max(1, big // 2)
                raise InputError(
                    f"{self.label} is a PyPokerEngine bot, whose big blind is twice the small: "
                    f"give blinds such as {half}/{2 * half}, not {small}/{big}"
                )

    def told(self, hands: int) -> dict[str, Any]:
        return {"rounds": hands, "is_limit_only": self.is_limit_only()}


@frozen(eq=False)
class PyPokerEngineFile(_Protocol, FileSpec):
    fork: str = ""  # a course's copy of the library, if that lies outside the bot's folder

    @classmethod
    def find(cls, bot: object) -> Self | None:
        if not isinstance(bot, str | Path):
            return None
        bot, _, fork = bot.partition(_WITH_FORK) if isinstance(bot, str) else (bot, "", "")
        if not (found := FileSpec.find(bot)):
            return None
        own, code = found.layout.code[found.layout.file], b"\n".join(found.layout.code.values())
        is_plain = _THEIRS.search(own) and b"yokohama" not in own
        if not is_plain and (not _THEIRS.search(code) or _OURS.search(code)):
            return None
        layout = found.layout
        if fork := fork or _fork_near(Path(layout.root)):
            beside = os.path.relpath(os.path.dirname(fork), layout.root)
            layout = layout._replace(folders=(*layout.folders, beside))
        return cls(found.where, found.class_name, layout, found.is_folder, fork)

    @property
    def text(self) -> str:
        return f"{self.where}:{self.class_name}" + f"{_WITH_FORK}{self.fork}" * bool(self.fork)

    def library(self) -> Path | None:
        own = Path(self.fork or Path(self.layout.root, LIBRARY))
        return own if own.is_dir() else _Protocol.library(self)

    def libraries(self) -> tuple[str, ...]:
        """The folder of its fork, which a lone file in a league could not otherwise read."""
        own = Path(self.layout.root, LIBRARY)
        if not self.is_folder and not own.is_symlink() and (own / "players.py").is_file():
            return (str(own),)
        return (self.fork,) if self.fork else ()

    def belongings(self) -> Belongings:
        """The bot's files and the fork, but nothing else in the folder that holds the fork."""
        found, beside = FileSpec.belongings(self), os.path.dirname(self.fork)
        return found._replace(named=[path for path in found.named if path != beside])

    def _own_names(self) -> set[str]:
        return FileSpec._own_names(self) | ({LIBRARY} if self.fork else set())

    def run(self, scope: LifeScope) -> ModuleType:
        try:
            return FileSpec.run(self, scope)
        except ModuleNotFoundError as error:
            if error.name != LIBRARY:
                raise
            raise InputError(f"{self.label} needs its library: pip install PyPokerEngine") from None

    def pick(self, module: ModuleType) -> type[Player]:
        classes = {name: each for name, each in vars(module).items() if _is_theirs(each)}
        own = [
            each for each in dict.fromkeys(classes.values()) if each.__module__ == module.__name__
        ]
        if self.class_name:
            if self.class_name not in classes:
                remedy = suggest(self.class_name, classes) if classes else "define it there"
                raise InputError(f"{self.label} has no class {self.class_name}: {remedy}")
            return _seating(classes[self.class_name], self.class_name)
        if callable(make := getattr(module, "setup_ai", None)):
            return _seating(make, own[0].__name__ if len(own) == 1 else Path(self.where).stem)
        own = [each for each in own if not any(each in other.__mro__[1:] for other in own)]
        if not own:
            raise InputError(f"{self.label} has no bot: add a BasePokerPlayer, or a setup_ai()")
        if len(own) > 1:
            raise InputError(
                f"{self.label} has several bots ({', '.join(each.__name__ for each in own)}): "
                f"add a setup_ai(), or pick one, as in {self.label}:{own[0].__name__}"
            )
        return _seating(own[0], own[0].__name__)


@frozen(eq=False)
class PyPokerEngineObject(_Protocol):
    """Given in Python: its class, or one that is made, of which each seat plays a copy."""

    given: Any

    @classmethod
    def find(cls, bot: object) -> Self | None:
        return cls(bot) if _is_theirs(bot) or _is_theirs(type(bot)) else None

    @property
    def label(self) -> str:
        return self.given_classes()[0].__name__

    def pick(self, imported: None) -> type[Player]:
        given = self.given
        return _seating(given if _is_theirs(given) else lambda: copy.deepcopy(given), self.label)

    def manifest(self) -> Manifest:
        return Manifest(str(Path.cwd()), code_digest=class_digest(self.given_classes()[0]))

    def given_classes(self) -> list[type]:
        return [self.given if _is_theirs(self.given) else type(self.given)]


def _fork_near(root: Path) -> str:
    """A fork beside a bot's folder or in the current one, unless the bot has its own."""
    if (root / LIBRARY).is_dir():
        return ""
    # A link that came with a submission could lead anywhere.
    beside = [root.parent / LIBRARY] * (not (root.parent / LIBRARY).is_symlink())
    forks = (each for each in (*beside, Path.cwd() / LIBRARY) if (each / "players.py").is_file())
    return str(next(forks, ""))


def _is_theirs(cls: object) -> bool:
    bases = cls.__mro__[1:] if isinstance(cls, type) and not issubclass(cls, Player) else ()
    return any(base.__name__ == "BasePokerPlayer" for base in bases)


def _seating(make: Callable[..., Any], name: str) -> type[Player]:
    """A Player with the bot's name, whose constructor takes what `make` takes."""

    def construct(self: Seated, /, **parameters: Any) -> None:
        self.bot = make(**parameters)
        self.bot.set_uuid(uuid_of(self.name))

    first = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    signature = inspect.Signature([first, *inspect.signature(make).parameters.values()])
    construct.__signature__ = signature  # type: ignore[attr-defined]
    stateless = getattr(make, "stateless", False)
    return type(name, (Seated,), {"__init__": construct, "stateless": stateless})


class Seated(Player):
    """The Player that wraps a PyPokerEngine bot. At each spot or Status it passes on the news."""

    bot: Any
    rounds = USUAL_ROUNDS
    is_limit_only = False
    _players: tuple[str, ...] = ()
    _count = 0  # of rounds in this game
    _NOT_STATE = Player._NOT_STATE | {"_players", "_count", "_round"}
    _CALLBACK_LEFT_OUT: ClassVar = "Your client does not implement [ receive_"

    def on_start_game(self, notice: StartGame) -> None:
        self._players, self._count = notice.players, 0

    def on_deal(self, notice: Deal) -> None:
        self._count = self._count % self.rounds + 1
        self._round = RoundTold(self._players, notice.cards, self._count, self.rounds)

    def on_status(self, notice: Status) -> None:
        self._notify(notice)

    def next_move(self, spot: NextMove) -> Move:
        self._notify(spot)
        question = self._round.question(spot)
        _, call, raising = copy.deepcopy(question["valid_actions"])
        if self.is_limit_only and not spot.can_raise:  # such a fork then offers no raise
            question["valid_actions"].pop()
        answer = self.bot.respond_to_ask(question)
        return read_move(answer, spot, call["amount"], raising["amount"]["min"], self._round)

    def _notify(self, view: NextMove | Status) -> None:
        """Call the bot for each piece of news, even if one call raises. Then raise the first."""
        first: Exception | None = None
        for message in self._round.news(view):
            try:
                self.bot.receive_notification(message)
            except Exception as error:
                if not str(error).startswith(self._CALLBACK_LEFT_OUT):
                    first = first or error
        if first:
            raise first


def read_move(answer: Any, spot: NextMove, standing: int, least: int, told: RoundTold) -> Move:
    """The move for a bot's answer.

    An answer that PyPokerEngine would fold is a fault. One that it allows and our rules do not is
    played as the nearest legal move.
    """
    match answer:
        case str(action) | [str(action)] | [str(action), None]:
            amount: Any = None
        case [str(action), amount]:
            pass
        case _:
            return Substitute(Fold(), describe(answer), "that is not an action and its amount")
    all_in = spot.purse + spot.seats[spot.seat].bet
    if action == "fold":
        return Fold()
    is_number = issubclass(type(amount), Real)
    if action not in ("call", "raise") or not (amount is None or is_number):
        return Substitute(
            Fold(), describe(answer), 'the action is "fold", "call" or "raise"; it folds'
        )
    if action == "call":
        if amount is None or amount == standing or min(amount, standing) >= all_in:
            return Call()
        return Substitute(
            Fold(), describe(answer), f"the amount of this call is {standing}; it folds"
        )
    if amount is not None and amount != all_in and not told.least_raise() <= amount <= all_in:
        legal = f"a raise is from {least} to {all_in}" if least > 0 else "it cannot raise"
        return Substitute(Fold(), describe(answer), f"{legal}; it folds")
    return Bet(max(spot.min_bet, min(int(amount or 0), spot.max_bet))) if spot.can_raise else Call()

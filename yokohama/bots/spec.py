"""What a user gave as a bot, resolved."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

from yokohama.bots.files import is_users_module
from yokohama.bots.lives.scopes import LifeScope, NoteFile
from yokohama.bots.manifest import Manifest
from yokohama.errors import InputError
from yokohama.player import Player
from yokohama.settings import Settings
from yokohama.text import describe


class Belongings(NamedTuple):
    """What a confined life needs of the user's files, by absolute paths."""

    root: str  # the folder of which it gets a copy, if there is one
    code: list[str]  # the files there that it is started from, the main one first
    named: list[str]  # what it is started with from anywhere else
    is_folder: bool = False  # whether all of `root` is this bot's, and so hidden from others

    @property
    def place(self) -> str:
        """The file or folder that the user gave, or else nothing."""
        return self.code[0] if self.code else self.root


class Spec(ABC):
    """Finding one runs none of the bot's code. It is sent to other processes by pickle."""

    is_player = True  # whether the user wrote a Player, rather than a bot for another engine
    # What a bot for another engine expects of the game.
    game_rounds = 0  # the hands of each life, if it is built for so many
    keeps_order = False  # whether the players must sit in one order for its whole life
    caveat = ""  # how the game here differs from its own, as in "written for ..., but ..."

    @classmethod
    @abstractmethod
    def find(cls, bot: object) -> Self | None:
        """What a user means by `bot`, or None if it is not of this kind. Raises InputError."""

    @classmethod
    def seen_from(cls, bot: str, folder: Path) -> str | None:
        """For a BOT with a prefix, such as mit:, the same with its paths starting at `folder`.

        It is None for any other BOT.
        """
        return None

    @property
    @abstractmethod
    def label(self) -> str:
        """What to call it in a message."""

    @property
    def text(self) -> str | None:
        """Text from which `find` gives it again. An object that was given in Python has none."""
        return None

    def manifest(self) -> Manifest:
        """Its files, as far as they are known before it has run."""
        return Manifest(str(Path.cwd()))

    def belongings(self) -> Belongings:
        """The files that a confined life needs. For a class, all the user's imported modules."""
        names = [name for name in list(sys.modules) if name != "__main__" and is_users_module(name)]
        return Belongings("", [], [str(sys.modules[name].__file__) for name in names])

    def libraries(self) -> tuple[str, ...]:
        """Folders of code that it shares with other bots, and so may read even in a league."""
        return ()

    def limited_to(self, submission: Sequence[str]) -> Self:
        """The same bot, less any code from outside these files and folders."""
        return self

    def check_table(self, table: Settings | None, seats: int | None = None) -> None:  # noqa: B027
        """Raises InputError, with the options that would suit, if it cannot play at this table."""

    def check_parameters(self, parameters: Mapping[str, Any]) -> None:  # noqa: B027
        """Raises InputError for values that it refuses, though it has parameters of those names."""

    def given_classes(self) -> list[type]:
        """The user's classes that it holds, which another process may be unable to import."""
        return []

    def moved_to(self, root: str) -> Self:
        """The same bot, with a copy of its files in `root`."""
        return self


class PlayerSpec(Spec):
    """A bot that is played as a Player: in this process, or isolated in one of its own."""

    is_house_bot = False  # if so, it is known to leave its process alone

    def scope(self, note: NoteFile) -> LifeScope:
        """A new scope, in which the bot's code has yet to be run."""
        return LifeScope(str(Path.cwd()), note)

    def run(self, scope: LifeScope) -> Any:
        """Import its code, with `scope` shown, and return what `pick` needs."""

    @abstractmethod
    def pick(self, imported: Any) -> type[Player]:
        """Its class. Raises InputError."""

    def ready_made(self) -> Player | None:
        """A new copy of the bot, if it was given as an instance. Its constructor is not called."""
        return None

    def told(self, hands: int) -> dict[str, Any]:
        """Attributes that tell an instance how many hands its life has, if it needs to know."""
        return {}


def check_text(bot: str) -> None:
    if "\0" in bot:  # which no path can hold
        raise InputError(f"{describe(bot)} has a null character: take it out")


def split_spec(bot: object) -> tuple[str, str]:
    """The two parts of `where:Class`. The class is "" if it is left out."""
    where, _, class_name = str(bot).rpartition(":")
    if where and (class_name.isidentifier() or not class_name):
        return where, class_name
    return str(bot), ""  # no class, or the colon of a Windows drive

"""Every error that Yokohama raises on purpose, sorted by whose it is."""

from collections.abc import Callable
from typing import NamedTuple


class YokohamaError(Exception):
    """The base of Yokohama's errors. The text is one line that names the cause."""

    as_written = ""  # the text before keywords.py respelt its options, if it did


class InputError(YokohamaError, ValueError):
    """The caller's mistake: a bad setting, bot, card or file."""


class LoadError(InputError):
    """A bot cannot be loaded. `line` is where its own code failed, if that is known."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


class WrongTable(InputError):
    """A program is built for another game. `cause` says which, without the remedy."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause}: {remedy}" if remedy else cause)
        self.cause = cause


class Phrase(NamedTuple):
    """Words with a {} for each amount of chips, so that a reader can show those in its units."""

    words: str
    chips: tuple[int, ...] = ()

    def text(self, show: Callable[[int], str] = str) -> str:
        return self.words.format(*map(show, self.chips)) if self.chips else self.words


class IllegalMove(YokohamaError):
    """A move that the rules refuse. The hand is as it was before the attempt.

    `cause` is the same for every mistake of one kind. By default it is `reason` without amounts.
    """

    def __init__(
        self, reason: str, *chips: int, legal: Phrase | None = None, cause: str = ""
    ) -> None:
        super().__init__(reason, *chips)
        self.reason = Phrase(reason, chips)
        self.legal = legal  # what the player may do instead
        self.cause = cause or reason.replace("{}", "N")

    def text(self, show: Callable[[int], str] = str) -> str:
        legal = f"; the legal moves are {self.legal.text(show)}" if self.legal else ""
        return self.reason.text(show) + legal

    def __str__(self) -> str:
        return self.text()


class RunError(YokohamaError):
    """A run cannot go on: the disk is full, or a heat keeps killing its worker."""

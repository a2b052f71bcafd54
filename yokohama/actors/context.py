"""What a Game and its Rounds are given."""

from collections.abc import Callable, Mapping
from typing import Protocol

from attrs import define, frozen

from yokohama.errors import IllegalMove
from yokohama.guard.faults import Recorder
from yokohama.poker.hand import Deck, Hand
from yokohama.poker.table import Setup
from yokohama.runtime.base import Runtime


class Watcher(Protocol):
    """Follows a hand as it is played, on the Round's thread."""

    def stepped(self, hand: Hand) -> None:
        """The hand has moved on. The watcher may make a player who has left forfeit it."""

    def refused(self, error: IllegalMove) -> None: ...


@define
class HandLimit:
    """How many hands a Game may have under way at once. Another thread shares these out."""

    notify: Callable[[], None]  # tells that thread that the Game has started
    hands: int = 0
    ended: int = 0  # how many of its hands have ended
    wake: Callable[[], None] | None = None  # makes the Game, once started, read `hands` again

    def change(self, hands: int) -> None:
        before, self.hands = self.hands, hands
        if hands > before and self.wake:
            self.wake()


@frozen
class Context:
    """What all the tables of a run share."""

    runtime: Runtime
    recorder: Recorder
    timeout: float
    retries: int
    restores_purses: bool = False
    action_seconds: float = 0  # a table waits this long after a hand for each action in it
    watcher: Watcher | None = None
    limit: HandLimit | None = None  # if the run has one game, whose hands may overlap


class Dealer(Protocol):
    """Decides a game's hands: who sits where, the stakes, the cards, and when to stop."""

    def next_hand(self, game: int, purses: Mapping[str, int]) -> tuple[Setup, Deck] | None:
        """The next hand for the players who are still in `purses`, or None to end the game."""

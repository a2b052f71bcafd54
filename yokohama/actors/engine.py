"""The actor that turns available players into games."""

import logging
from collections.abc import Sequence
from itertools import count
from typing import Protocol

from yokohama import logs
from yokohama.actors.context import Context, Dealer
from yokohama.actors.game import Game, OverlappingGame
from yokohama.actors.repository import Availability, Borrow, Close, Loan, Poll
from yokohama.runtime.actor import Actor
from yokohama.runtime.inbox import Tell


class Schedule(Protocol):
    def tables(self, now: Availability) -> Sequence[tuple[Sequence[str], Dealer]] | None:
        """The games to start now, as player keys and a dealer for each. None ends the run."""


class GameEngine(Actor):
    """Polls the repository, asks its schedule which tables to form from the players who are
    available, borrows those players, and starts a Game for each loan."""

    def __init__(
        self,
        context: Context,
        repository: Tell,
        schedule: Schedule,
        poll_interval: float,
        first_game: int = 1,
    ) -> None:
        self._context = context
        self._repository = repository
        self._schedule = schedule
        self._poll_interval = poll_interval
        self._numbers = count(first_game)
        self._planned: dict[int, tuple[Dealer, int]] = {}  # by game, with the clock at the time

    def on_start(self) -> None:
        self._repository(Poll(self.tell))

    def on_receive(self, message: Availability | Loan) -> None:
        if isinstance(message, Loan):
            self._start_game(message)
            return
        tables = self._schedule.tables(message)
        if tables is None:
            self._repository(Close())
            return
        for keys, dealer in tables:
            game = next(self._numbers)
            self._planned[game] = dealer, message.clock
            # On a timer, so that a simulation plays one table at a time and stays in the cache.
            self.runtime.after(0, self._repository, Borrow(game, tuple(keys), self.tell))
        self.runtime.after(self._poll_interval, self._repository, Poll(self.tell))

    def _start_game(self, loan: Loan) -> None:
        dealer, clock = self._planned.pop(loan.game)
        if loan.players:
            names = [player.name for player in loan.players]
            logs.emit(logging.INFO, "game_started", game=loan.game, players=names)
            kind = OverlappingGame if self._context.limit else Game
            game = kind(self._context, loan.game, loan.players, dealer, self._repository, clock)
            self.runtime.start(game)

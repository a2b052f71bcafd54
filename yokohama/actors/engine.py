"""The actor that turns available players into games."""

import logging
from collections.abc import Sequence
from itertools import count
from typing import Protocol

from yokohama import logs
from yokohama.actors.game import Game
from yokohama.actors.house import Dealer, House
from yokohama.actors.repository import Borrow, Census, Close, Loan, Poll
from yokohama.runtime.actor import Actor, Inbox


class Schedule(Protocol):
    def tables(self, census: Census) -> Sequence[tuple[Sequence[str], Dealer]] | None:
        """The games to start now, as player keys and a dealer for each. None ends the run."""


class GameEngine(Actor):
    def __init__(
        self, house: House, repository: Inbox, schedule: Schedule, poll_interval: float
    ) -> None:
        self._house = house
        self._repository = repository
        self._schedule = schedule
        self._poll_interval = poll_interval
        self._numbers = count(1)
        self._planned: dict[int, tuple[Dealer, int]] = {}

    def begin(self) -> None:
        self._repository.tell(Poll(self.inbox.tell))

    def on_receive(self, message: Census | Loan) -> None:
        if isinstance(message, Loan):
            self._start(message)
            return
        tables = self._schedule.tables(message)
        if tables is None:
            self._repository.tell(Close())
            return
        for keys, dealer in tables:
            game = next(self._numbers)
            self._planned[game] = dealer, message.clock
            # On a timer, so that a simulation plays one table at a time and stays in the cache.
            self._house.runtime.after(
                0, self._repository, Borrow(game, tuple(keys), self.inbox.tell)
            )
        self._house.runtime.after(self._poll_interval, self._repository, Poll(self.inbox.tell))

    def _start(self, loan: Loan) -> None:
        dealer, clock = self._planned.pop(loan.game)
        if loan.players:
            names = [player.name for player in loan.players]
            logs.emit(logging.INFO, "game_started", game=loan.game, players=names)
            game = Game(self._house, loan.game, loan.players, dealer, self._repository.tell, clock)
            self._house.runtime.spawn(game).call(game.begin)

"""The actor that owns the players and is the only authority on their purses."""

import logging

from attrs import frozen

from yokohama import logs
from yokohama.actors.context import Context
from yokohama.guard.guard import Guard
from yokohama.guard.instance import Instance
from yokohama.guard.protocol import Heard, PlayerRef
from yokohama.poker.chance import Chance
from yokohama.poker.record import HandRecord
from yokohama.poker.streams import SharedRandom
from yokohama.runtime.actor import Actor
from yokohama.runtime.inbox import Tell
from yokohama.tables.ledger import Account, AccountState, Exit, Ledger


@frozen
class NewPlayer:
    key: str
    name: str
    purse: int
    instance: Instance
    shares_streams: bool = False


@frozen
class Register:
    """To the repository: start these players' lives, and open their accounts."""

    players: tuple[NewPlayer, ...]


@frozen
class Withdraw:
    """A player leaves: now if available, or else at the first chance in their game."""

    key: str


@frozen
class Poll:
    """From the engine: who is free? An Availability answers it."""

    reply: Tell


@frozen
class Availability:
    available: tuple[str, ...]
    games: int  # under way
    clock: int  # the ledger's count of hands


@frozen
class Borrow:
    """From the engine: lend these players to a new game. A Loan answers it."""

    game: int
    keys: tuple[str, ...]
    reply: Tell


@frozen
class Loan:
    game: int
    players: tuple[PlayerRef, ...]  # none, if fewer than two were still available


@frozen
class Depart:
    """From a Game: a player has left it, and is out of the run."""

    game: int
    name: str
    when: Exit


@frozen
class Release:
    """From a Game: it is over, so its players are free again."""

    game: int


@frozen
class Close:
    """Stop every player, then the runtime."""


class PlayerRepository(Actor):
    """Lends each player to one game at a time, and books each hand once."""

    def __init__(self, context: Context, chance: Chance) -> None:
        self.ledger = Ledger(restores_purses=context.restores_purses)
        self._context = context
        self._chance = chance
        self._guards: dict[str, Guard] = {}
        self._stopping = 0  # players whose `on_stop` has yet to run

    def on_receive(self, message: object) -> None:
        if type(message) is not HandRecord:
            self._handle(message)
        elif self.ledger.settle(message.setup, message.purses):
            self._context.recorder.hand(message)

    def _handle(self, message: object) -> None:
        match message:
            case Poll(reply):
                reply(Availability(self.ledger.available(), self.ledger.games, self.ledger.clock))
            case Borrow(game, keys, reply):
                reply(Loan(game, tuple(map(self._ref, self.ledger.lend(game, keys)))))
            case Depart(game, name, when):
                self.ledger.depart(game, name, when)
                logs.emit(logging.INFO, "player_left", game=game, hand=when.hand, player=name)
            case Release(game):
                self.ledger.release(game)
                logs.emit(logging.INFO, "game_ended", game=game)
            case Register(players):
                for player in players:
                    self._register(player)
            case Withdraw(key):
                self._withdraw(key)
            case Close():
                self._stopping = len(self._guards)
                for key, guard in self._guards.items():
                    guard.stop(self.ledger.accounts[key].purse, self.tell)
            case Heard():
                self._stopping -= 1
                if not self._stopping:
                    self.runtime.finish()

    def leave_scopes(self) -> None:
        """Once the run is over, leave the scope of any call that it has cut short."""
        for guard in self._guards.values():
            guard.leave_scope()

    def _register(self, new: NewPlayer) -> None:
        if new.key in self._guards or self._stopping:
            return
        context, rng = self._context, self._chance.at("bot", new.key).rng()
        if new.shares_streams:
            rng = SharedRandom(rng)
        self._guards[new.key] = Guard(
            self.runtime, new.name, new.instance, new.purse, rng, context.timeout, context.recorder
        )
        self.ledger.accounts[new.key] = Account(new.name, new.purse)

    def _withdraw(self, key: str) -> None:
        account = self.ledger.accounts.get(key)
        if account and account.state is AccountState.AVAILABLE:
            self.ledger.close(key, Exit(self.ledger.clock, True, account.purse))
        elif account:
            self._guards[key].dismiss()

    def _ref(self, key: str) -> PlayerRef:
        return self._guards[key].ref(self.ledger.accounts[key].purse)

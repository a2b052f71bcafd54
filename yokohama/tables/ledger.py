"""Who has how many chips, and who is lent to which game. Plain bookkeeping, with no actors."""

from collections.abc import Iterable
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from attrs import define

from yokohama.poker.pots import are_conserved
from yokohama.poker.table import Setup


class AccountState(StrEnum):
    AVAILABLE = "available"
    PLAYING = "playing"
    OUT_OF_MONEY = "out of money"
    LEFT = "left"


class Exit(NamedTuple):
    """When a player went out. The greater one earns the better place."""

    hand: int  # by the count that the tables share, which also orders the waves
    after_hand: bool  # they left once the hand was over, and did not lose their chips in it
    purse: int  # when the hand began


@define
class Account:
    name: str
    purse: int
    state: AccountState = AccountState.AVAILABLE
    exit: Exit | None = None
    hands: int = 0  # that changed or could have changed its purse


@define
class _OpenLoan:
    keys: dict[str, str]  # by name
    settled: int = 0  # the number of the last hand


class Ledger:
    """Keeps the accounts, lends players to games and books their hands.

    Accounts go by key, since a match has several lives of a bot under one name.
    """

    def __init__(self, *, restores_purses: bool = False) -> None:
        self.accounts: dict[str, Account] = {}
        self.clock = 0  # the hand count that the tables share
        self.exits = 0
        self._loans: dict[int, _OpenLoan] = {}
        self._restores_purses = restores_purses

    @property
    def games(self) -> int:
        return len(self._loans)

    def available(self) -> tuple[str, ...]:
        return tuple(
            key for key, each in self.accounts.items() if each.state is AccountState.AVAILABLE
        )

    def lend(self, game: int, keys: Iterable[str]) -> list[str]:
        """Lend those of `keys` who are available, unless that is fewer than two."""
        free = [key for key in keys if self.accounts[key].state is AccountState.AVAILABLE]
        if len(free) < 2 or game in self._loans:
            return []
        for key in free:
            self.accounts[key].state = AccountState.PLAYING
        self._loans[game] = _OpenLoan({self.accounts[key].name: key for key in free})
        return free

    def settle(self, setup: Setup, purses: tuple[int, ...]) -> bool:
        """Book a hand's result, unless it is booked already or its game has been released."""
        loan = self._loans.get(setup.game)
        number = setup.number
        if loan is None or number <= loan.settled:
            return False
        if not are_conserved(setup.purses, purses):
            raise RuntimeError(f"the chips of game {setup.game}, hand {number} do not add up")
        loan.settled = number
        if number > self.clock:
            self.clock = number
        if not self._restores_purses:
            for name, before, after in zip(setup.names, setup.purses, purses):
                account = self.accounts[loan.keys[name]]
                account.purse += after - before
                account.hands += 1
                if not after:
                    account.state = AccountState.OUT_OF_MONEY
                    account.exit = Exit(setup.number, False, before)
                    self.exits += 1
        return True

    def depart(self, game: int, name: str, when: Exit) -> None:
        self.close(self._loans[game].keys[name], when)

    def close(self, key: str, when: Exit) -> None:
        account = self.accounts[key]
        account.state, account.exit = AccountState.LEFT, when
        self.exits += 1

    def release(self, game: int) -> None:
        loan = self._loans.pop(game, None)
        for key in loan.keys.values() if loan else ():
            if self.accounts[key].state is AccountState.PLAYING:
                self.accounts[key].state = AccountState.AVAILABLE


def places(accounts: Iterable[Account]) -> list[tuple[int, Account]]:
    """Survivors by purse, then the rest by how late they went out. Equals share a place."""

    def merit(account: Account) -> tuple[int, ...]:
        return (0, *account.exit) if account.exit else (1, account.purse)

    ranked: list[tuple[int, Account]] = []
    for _, equals in groupby(sorted(accounts, key=merit, reverse=True), key=merit):
        place = len(ranked) + 1
        ranked.extend([(place, account) for account in equals])
    return ranked

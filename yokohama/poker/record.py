"""Everything about a finished hand, hidden cards included. Never given to a player."""

from functools import lru_cache
from typing import NamedTuple

from yokohama.cards.card import Cards
from yokohama.poker.actions import history_of
from yokohama.poker.pots import Award
from yokohama.poker.table import History, Setup


class Exchange(NamedTuple):
    """One player's draw."""

    seat: int
    discarded: Cards
    drawn: Cards


class Option(NamedTuple):
    """One move of a Mix, with the `kind` and `total` that the history would show for it."""

    kind: str
    total: int
    probability: float
    discarded: Cards = ()


class Mixed(NamedTuple):
    """The Mix from which the table drew the action at index `step` of the history."""

    step: int
    options: tuple[Option, ...]


class HandRecord(NamedTuple):
    setup: Setup
    dealt: tuple[Cards, ...]  # by seat
    board: Cards
    actions: tuple[int, ...]  # the numbers of its ActionLog
    exchanges: tuple[Exchange, ...]
    awards: tuple[Award, ...]
    shown: tuple[int, ...]  # the seats that reached a showdown
    purses: tuple[int, ...]  # by seat, after the hand
    mixes: tuple[Mixed, ...] = ()

    @property
    def history(self) -> History:
        return _history(self.actions)

    @property
    def pot(self) -> int:
        return sum(award.amount for award in self.awards)

    @property
    def net(self) -> tuple[int, ...]:
        """Chips won, or lost if negative, by seat."""
        return tuple(after - before for before, after in zip(self.setup.purses, self.purses))

    def cards(self, seat: int) -> Cards:
        """A seat's cards as the hand ended."""
        for exchange in self.exchanges:
            if exchange.seat == seat:
                return replaced(self.dealt[seat], exchange)
        return self.dealt[seat]


_history = lru_cache(maxsize=8)(history_of)  # whoever reads a history mostly does so again


def replaced(cards: Cards, exchange: Exchange) -> Cards:
    """Each new card takes the place of a discarded one."""
    new = dict(zip(exchange.discarded, exchange.drawn))
    return tuple(new.get(card, card) for card in cards)

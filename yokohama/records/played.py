"""A played hand, for users."""

from collections.abc import Sequence

from attrs import frozen

from yokohama.cards.card import Cards
from yokohama.errors import InputError
from yokohama.guard.faults import BENCHED, Fault, Remark
from yokohama.poker.pots import Award
from yokohama.poker.record import HandRecord, Option
from yokohama.poker.table import History
from yokohama.records.blocks import StoredHand
from yokohama.records.calls import RecordedCall
from yokohama.records.decisions import Decision, decisions
from yokohama.records.story import story
from yokohama.text import describe


@frozen
class PlayedHand:
    """One hand of a run, hidden cards included. Tuples are by seat. `str()` tells its story."""

    id: int  # from 1, through the whole run
    heat: int
    record: HandRecord
    adjusted_net: tuple[float, ...]  # `net` with luck removed
    faults: tuple[Fault, ...] = ()
    remarks: tuple[Remark, ...] = ()
    benched: tuple[Fault, ...] = ()  # why each player who was folded unasked was not asked
    calls: tuple[RecordedCall, ...] = ()  # of `recorded` functions, in a hand read from a file

    @property
    def game(self) -> int:
        return self.record.setup.game

    @property
    def number(self) -> int:
        """The hand's number at its table, which is the one that the bots were told."""
        return self.record.setup.number

    @property
    def players(self) -> tuple[str, ...]:
        return self.record.setup.names

    @property
    def button(self) -> int:
        return self.record.setup.button

    @property
    def big_blind(self) -> int:
        return self.record.setup.stakes.unit

    @property
    def purses(self) -> tuple[int, ...]:
        """Each seat's chips as the hand began."""
        return self.record.setup.purses

    @property
    def cards(self) -> tuple[Cards, ...]:
        """Each seat's cards as they were dealt, before any draw."""
        return self.record.dealt

    @property
    def board(self) -> Cards:
        return self.record.board

    @property
    def history(self) -> History:
        return self.record.history

    @property
    def awards(self) -> tuple[Award, ...]:
        return self.record.awards

    @property
    def pot(self) -> int:
        return self.record.pot

    @property
    def net(self) -> tuple[int, ...]:
        return self.record.net

    @property
    def mixes(self) -> dict[int, tuple[Option, ...]]:
        """By its index in `history`, the moves from which each mixed action was drawn."""
        return dict(self.record.mixes)

    def forced_moves(self) -> dict[int, Fault]:
        """By its index in `history`, the fault behind each move that was made for a player."""
        return {each.step: each for each in self.faults + self.benched if each.took_the_move}

    def decisions(self, name: str) -> list[Decision]:
        """A player's (spot, move) pairs in order, each spot showing only what the player saw.

        Moves that were made for it after a fault are left out, and a player who was not dealt in
        has none. Raises InputError for what is not a name, or is one in the wrong letter case.
        """
        if name in self.players:
            return list(decisions(self.record, self.players.index(name), self.forced_moves()))
        if not isinstance(name, str) or name.casefold() in map(str.casefold, self.players):
            names = ", ".join(map(describe, self.players))
            raise InputError(f"no player is called {describe(name)}: give one of {names}")
        return []

    def __str__(self) -> str:
        return story(self.id, self.record, self.faults + self.benched, self.remarks, self.calls)

    def _repr_html_(self) -> str:
        from yokohama import markup  # only a notebook needs it

        seats = zip(self.players, map(markup.cards, self.cards), (f"{n:+,}" for n in self.net))
        table = markup.table(["Player", "Cards", "Net"], seats, 2, markup.cards(self.board))
        return markup.block(table, markup.lines(str(self)))


def played_hand(id: int, heat: int, stored: StoredHand, faults: Sequence[Fault]) -> PlayedHand:
    """A stored hand as users see it. `faults` are its own, with any of the kind BENCHED."""
    record, net = stored.record, stored.adjusted_net or stored.record.net
    counted = tuple([each for each in faults if each.kind != BENCHED])
    benched = tuple([each for each in faults if each.kind == BENCHED])
    return PlayedHand(id, heat, record, net, counted, stored.remarks, benched)

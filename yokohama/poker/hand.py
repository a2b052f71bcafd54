"""A hand from deal to showdown: the cards that a variant adds to the betting.

To play one, `advance`. Then, while there is a `turn`: `act` (or `discard`, while `drawing`), and
`advance` again. Then `settle`.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from yokohama import native
from yokohama.cards.card import Card, Cards, mask_of
from yokohama.errors import IllegalMove
from yokohama.poker.betting import Betting, Posts
from yokohama.poker.chance import Chance
from yokohama.poker.pots import award
from yokohama.poker.record import Exchange, HandRecord
from yokohama.poker.table import Setup

if TYPE_CHECKING:
    from yokohama.poker.variants.variant import Variant


class Deck(NamedTuple):
    """The shuffled cards that a hand can need: each seat's in turn, then the rest."""

    cards: Cards
    chance: Chance  # for a reshuffle
    streams: tuple[int, ...] = ()  # each seat's key, if its bot's stream is shared


class StreetListener:
    """Hears of each change of street that `Hand.advance` makes."""

    def street_ended(self) -> None:
        pass

    def street_began(self) -> None:
        pass


class Hand(Betting):
    """The one state machine that tables, a HandState and `verify` all step."""

    def __init__(
        self, variant: "Variant", setup: Setup, deck: Deck, posts: Posts | None = None
    ) -> None:
        Betting.__init__(self, setup, posts)
        self.variant = variant
        self.deck, self.streams = deck, deck.streams
        self._deal(deck.cards, variant.cards_each)
        self.dealt = tuple(self.cards)
        self.board: Cards = ()
        self.drawing = False
        self.exchanges: tuple[Exchange, ...] = ()
        self._streets = variant.streets

    def copy(self) -> "Hand":
        """A subclass with lists of its own must copy those too."""
        twin = type(self).__new__(type(self))
        self._copy_to(twin)
        twin.variant, twin.deck, twin.streams = self.variant, self.deck, self.streams
        twin.cards, twin.dealt, twin.board = self.cards[:], self.dealt, self.board
        twin.drawing, twin.exchanges = self.drawing, self.exchanges
        twin._streets, twin._stock = self._streets, self._stock
        return twin

    def is_over(self) -> bool:
        """Whether the street that has just closed was the last."""
        return self.street_number == len(self._streets) - 1 or len(self.live) == 1

    def advance(self, listener: StreetListener | None = None) -> None:
        """Deal streets until somebody has the turn, or else the hand is over."""
        while self.turn is None and not self.is_over():
            if listener is not None:
                listener.street_ended()
            self._next_street()
            if listener is not None:
                listener.street_began()

    def deal_board(self, cards: Cards) -> None:
        """Start the next street with the given cards, as a recorded hand does."""
        if self.turn is not None:
            name = self.setup.names[self.turn]
            raise IllegalMove(f"the board cannot be dealt while {name} is still to act")
        if self.is_over():
            raise IllegalMove("the board cannot be dealt: the hand is over")
        street, size = self._streets[self.street_number + 1]
        if len(cards) != size - len(self.board):
            raise IllegalMove(
                f"the {street} takes {size - len(self.board)}, not {len(cards)} cards"
            )
        self._stock = self.board + cards
        self._next_street()

    def discard(self, cards: Sequence[Card]) -> None:
        raise IllegalMove("cannot discard during the betting", legal=self.legal())

    def settle(self, scores: dict[int, int] | None = None) -> HandRecord:
        """Award the pots, by the given scores or else by the cards."""
        shown = tuple(self.live) if len(self.live) > 1 else ()
        scores = scores or (self._scores() if shown else {self.live[0]: 0})
        awards = tuple([award(pot, scores) for pot in self.pots()])
        purses = [self._purses[seat] for seat in range(self.seats)]
        for won in awards:
            for at, seat in enumerate(won.winners):
                purses[seat] += won.shares[at]
        return native.named_tuple(
            HandRecord,
            (
                self.setup,
                self.dealt,
                self.board,
                self.actions.numbers(0, self.actions.count),
                self.exchanges,
                awards,
                shown,
                tuple(purses),
                (),
            ),
        )

    def _deal(self, cards: Cards, each: int) -> None:
        count = self.seats
        self.cards = [cards[each * seat : each * (seat + 1)] for seat in range(count)]
        self._stock = cards[each * count :]

    def _next_street(self) -> None:
        street, size = self._streets[self.street_number + 1]
        self._enter_street(self.street_number + 1, street)
        self.board = self._stock[:size]
        self._open_street()

    def _open_street(self) -> None:
        """A variant in which something comes before a street's betting overrides this."""
        self._open_betting()

    def _scores(self) -> dict[int, int]:
        score, board = self.variant.ranking(self.setup.rules), mask_of(self.board)
        return {seat: score(mask_of(self.cards[seat]), board) for seat in self.live}

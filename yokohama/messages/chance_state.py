"""A HandState that stops wherever cards are due, so that chance can be walked.

Its Hand is made with a stand-in deck. Each card is put in place when it is dealt here, before
anything can read it.
"""

from collections.abc import Hashable, Iterable, Mapping
from itertools import combinations
from math import comb
from typing import Any, NamedTuple

from yokohama.cards.card import Cards, CardsLike, parse_cards
from yokohama.errors import InputError
from yokohama.messages.answers import copy_move, play
from yokohama.messages.hand_state import HandState
from yokohama.messages.moves import Discard, Move
from yokohama.messages.views import NextDraw, NextMove
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck
from yokohama.poker.table import Setup
from yokohama.poker.variants import new_hand, variant_of
from yokohama.text import counted


class Stacked(NamedTuple):
    """A table, and the cards that were chosen for it."""

    setup: Setup
    holes: Mapping[int, Cards]  # by seat
    board: Cards  # its first cards


class ChanceState(HandState):
    """Seats get their cards in order, from seat 0. Chosen cards are dealt without a stop."""

    def __init__(self, stacked: Stacked, timeout: float, retries_left: int) -> None:
        setup = stacked.setup
        deck = variant_of(setup).deck_for(len(setup.names))
        super().__init__(new_hand(setup, Deck(deck, Chance(b""))), timeout, retries_left)
        chosen = sum(stacked.holes.values(), stacked.board)
        self._start = stacked, timeout, retries_left
        self._steps: tuple[Move | Cards, ...] = ()  # since the start
        self._undealt = tuple(card for card in deck if card not in chosen)
        self._muck: Cards = ()
        self._served = 0  # seats that have their cards
        self._discard: Cards = ()  # that waits for its replacements
        self._due = 0  # cards
        self._deal_on()

    @property
    def is_chance(self) -> bool:
        return self._due > 0

    @property
    def turn(self) -> int | None:
        return None if self._due else self.hand.turn

    @property
    def is_over(self) -> bool:
        return not self._due and self.hand.turn is None

    @property
    def net(self) -> tuple[int, ...]:
        self._check_dealt()
        return super().net

    def outcomes(self) -> list[tuple[Cards, float]]:
        sure, pool = self._choice()
        count = self._due - len(sure)
        chance = 1 / comb(len(pool), count)
        return [(sure + cards, chance) for cards in combinations(pool, count)] if self._due else []

    def deal(self, cards: CardsLike) -> None:
        if not self._due:
            return super().deal(cards)
        dealt, (sure, pool) = parse_cards(cards), self._choice()
        if len(dealt) != self._due:
            raise InputError(f"deal {counted(self._due, 'card')} here, not {len(dealt)}")
        for card in dealt:
            if card not in sure + pool:
                raise InputError(f"{card} is not among the cards left: deal one of outcomes()")
        if not set(sure) <= set(dealt):
            raise InputError(f"{' '.join(sure)} must be dealt before the discards are shuffled")
        if pool is self._muck:
            self._muck = ()
        self._undealt = tuple(card for card in pool if card not in dealt)
        self._steps += (dealt,)
        self._place(dealt)
        self._deal_on()
        return None

    def spot(self) -> NextMove | NextDraw:
        self._check_dealt()
        return super().spot()

    def key(self) -> Hashable:
        self._check_dealt()
        return super().key()

    def moves(self, sizes: Iterable[float] | None = None) -> list[Move]:
        return [] if self._due else super().moves(sizes)

    def apply(self, move: Move) -> None:
        self._check_dealt()
        copied: Any = copy_move(move)
        if type(copied) is Discard and copied.cards:
            trial = self.hand.copy()
            trial._stock = self.hand.deck.cards
            play(trial, copied)
            self._discard = tuple(parse_cards(copied.cards))
        else:
            play(self.hand, copied)
        self._steps += (copied,)
        self._deal_on()

    def copy(self) -> "ChanceState":
        twin = ChanceState.__new__(ChanceState)
        HandState.__init__(twin, self.hand.copy(), *self._start[1:])
        vars(twin).update(vars(self) | vars(twin))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return _stepped, (self._start, self._steps)

    def __repr__(self) -> str:
        return f"HandState({counted(self._due, 'card')} due)" if self._due else super().__repr__()

    def _check_dealt(self) -> None:
        if self._due:
            raise InputError("cards are due: while is_chance, deal one of outcomes()")

    def _choice(self) -> tuple[Cards, Cards]:
        """The cards that must come, and those from which the rest are drawn."""
        is_short = len(self._undealt) < self._due
        return (self._undealt, self._muck) if is_short else ((), self._undealt)

    def _deal_on(self) -> None:
        """Deal what was chosen, until a card is left to chance or no more are needed."""
        hand, stacked = self.hand, self._start[0]
        while True:
            if self._served < hand.seats:
                self._due = 0 if self._served in stacked.holes else hand.variant.cards_each
            elif self._discard or hand.turn is not None or hand.is_over():
                self._due = len(self._discard)
                return
            else:
                _, size = hand.variant.streets[hand.street_number + 1]
                self._due = max(0, size - max(len(hand.board), len(stacked.board)))
            if self._due:
                return
            self._place(())

    def _place(self, cards: Cards) -> None:
        hand, stacked = self.hand, self._start[0]
        if self._served < hand.seats:
            hand.cards[self._served] = cards or stacked.holes[self._served]
            hand.dealt = tuple(hand.cards)
            self._served += 1
        elif self._discard:
            hand._stock = cards
            hand.discard(self._discard)
            self._muck, self._discard = self._muck + self._discard, ()
        else:
            _, size = hand.variant.streets[hand.street_number + 1]
            hand.deal_board(stacked.board[len(hand.board) : size] + cards)


def _stepped(start: tuple[Any, ...], steps: tuple[Move | Cards, ...]) -> ChanceState:
    state = ChanceState(*start)
    for step in steps:
        if isinstance(step, Move):
            state.apply(step)
        else:
            state.deal(step)
    return state

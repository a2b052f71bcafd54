"""A hand whose cards and moves are laid down in advance."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from attrs import frozen

from yokohama.cards.card import Card, Cards, parse_cards
from yokohama.messages import Discard, Move, NextDraw, NextMove
from yokohama.messages.answers import KINDS
from yokohama.messages.hand_state import HandState
from yokohama.messages.mixing import move_behind
from yokohama.poker.betting import Posts
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck, Hand
from yokohama.poker.record import HandRecord
from yokohama.poker.table import BETTING_MOVES, DISCARD, History, Setup
from yokohama.poker.variants import new_hand, variant_of
from yokohama.records.decisions import hand_before
from yokohama.settings import RETRIES, TIMEOUT_SECONDS
from yokohama.tables.new_hand import check_in_deck

Spot = NextMove | NextDraw


_MOVE_OF_KIND = {kind: move for move, kind in KINDS.items()}


@frozen
class DiscardFirst(Move):
    """A discard of which only the size is known. It is played with the player's first cards."""

    count: int


class Script(NamedTuple):
    setup: Setup
    deck: Deck
    moves: tuple[Move, ...]
    posts: Posts | None = None

    @classmethod
    def of_record(cls, record: HandRecord, streams: tuple[int, ...] = ()) -> Self:
        """A stored hand. `streams` has the key of each seat's random numbers."""
        hand = hand_before(record, len(record.history))
        discards = {each.seat: each.discarded for each in record.exchanges}
        return cls(
            hand.setup, hand.deck._replace(streams=streams), _moves(record.history, discards)
        )

    @classmethod
    def of_spot(cls, spot: Spot) -> Self:
        """A hand that leads to the spot. What the spot hides is made up."""
        hand = spot.sample(Chance.from_seed("testing").rng()).hand
        return cls(hand.setup, hand.deck, _moves(spot.history, {}), hand.posts)

    def until(self, history: History) -> Self:
        """Only the moves that are in `history`, which is the start of this hand's."""
        return self._replace(moves=self.moves[: len(_moves(history, {}))])

    def begin(self) -> Hand:
        return new_hand(self.setup, self.deck, self.posts)

    def play(self) -> HandState:
        """The hand at the first decision after the moves, or at its end. Raises IllegalMove."""
        hand = self.begin()
        hand.advance()
        state = HandState(hand, TIMEOUT_SECONDS, RETRIES)
        for move in self.moves:
            apply(state, move)
        return state


def with_cards(hand: Hand, move: Move) -> Move:
    if isinstance(move, DiscardFirst):
        return Discard(() if hand.turn is None else hand.cards[hand.turn][: move.count])
    return move


def apply(state: HandState, move: Move) -> None:
    state.apply(with_cards(state.hand, move))


def plain_move(kind: str) -> Move:
    """Fold, Check, Call or AllIn."""
    move: Move = _MOVE_OF_KIND[kind]()
    return move


def stack_deck(setup: Setup, holes: Mapping[int, Cards], later: Sequence[Card | None]) -> Deck:
    """A deck with the given cards in place, and a fixed shuffle of the others round them."""
    variant, chance = variant_of(setup), Chance.from_seed("testing")
    each, deck = variant.cards_each, variant.deck_for(len(setup.names))
    slots = [card for seat in range(len(setup.names)) for card in holes.get(seat, [None] * each)]
    slots = [*slots, *later][: len(deck)]
    check_in_deck(parse_cards(tuple(filter(None, slots))), setup)
    spare = iter([card for card in chance.draw(deck, len(deck)) if card not in slots])
    return Deck((*[card or next(spare) for card in slots], *spare), chance)


def _moves(history: History, discards: Mapping[int, Cards]) -> tuple[Move, ...]:
    moves: list[Move] = []
    for _, seat, kind, _, total in history:
        if kind == DISCARD:
            moves.append(Discard(discards[seat]) if seat in discards else DiscardFirst(total))
        elif kind in BETTING_MOVES:
            moves.append(move_behind(kind, total))
    return tuple(moves)

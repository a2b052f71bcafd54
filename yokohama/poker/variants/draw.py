"""Five-card draw: betting, a draw, betting, and a showdown."""

from collections.abc import Sequence

from yokohama.cards.card import Card
from yokohama.errors import IllegalMove, Phrase
from yokohama.poker.actions import NUMBER_OF
from yokohama.poker.betting import Posts
from yokohama.poker.hand import Deck, Hand
from yokohama.poker.record import Exchange, replaced
from yokohama.poker.table import DISCARD, FOLD, Rules, Setup, Stakes, Street
from yokohama.poker.variants.variant import Variant


class Draw(Variant):
    title = "five-card draw"
    cards_each = 5
    streets = (Street.HOLE, 0), (Street.DRAW, 0)
    stakes = Stakes(0, 0, 2)
    limit_sizes = 1, 2
    has_draw = True
    can_be_suitless = True

    def summary(self, rules: Rules, seats: int) -> str:
        draw = f"Between two betting rounds, a player may replace up to {rules.max_discards} cards."
        return (
            f"{draw} The best hand wins." + " Straights and flushes do not count." * rules.suitless
        )

    def cards_needed(self, seats: int) -> int:
        return len(self.deck)

    def new_hand(self, setup: Setup, deck: Deck, posts: Posts | None = None) -> Hand:
        return DrawHand(self, setup, deck, posts)


class DrawHand(Hand):
    def __init__(self, variant: Variant, setup: Setup, deck: Deck, posts: Posts | None) -> None:
        super().__init__(variant, setup, deck, posts)
        self._muck: tuple[Card, ...] = ()
        self._chance = deck.chance
        self._to_draw: list[int] = []

    def copy(self) -> Hand:
        twin = super().copy()
        vars(twin).update(_muck=self._muck, _chance=self._chance, _to_draw=self._to_draw.copy())
        return twin

    def legal(self) -> Phrase:
        if self.drawing:
            return Phrase(f"fold, or discard up to {self.setup.rules.max_discards} of your cards")
        return super().legal()

    def act(self, kind: str, amount: int = 0) -> None:
        seat = self.turn
        if not self.drawing or seat is None:
            super().act(kind, amount)
        elif kind != FOLD:
            raise IllegalMove(f"cannot {kind} during the draw", legal=self.legal())
        elif any(pot.seats == (seat,) for pot in self.pots()):
            self.discard(())  # a side pot is this player's alone, so the cards must stay in
        else:
            self.live.remove(seat)
            self._able &= ~(1 << seat)
            self._note(seat, NUMBER_OF[FOLD], 0, 0)
            self._pass_draw()

    def discard(self, cards: Sequence[Card]) -> None:
        seat = self.turn
        if not self.drawing or seat is None:
            super().discard(cards)
            return
        reason = next((f"you do not hold {c}" for c in cards if c not in self.cards[seat]), "")
        if len(set(cards)) < len(cards):
            reason = "a card is discarded twice"
        elif len(cards) > self.setup.rules.max_discards:
            reason = f"cannot discard {len(cards)} cards"
        if reason:
            raise IllegalMove(reason, legal=self.legal(), cause="cards that cannot be discarded")
        if len(self._stock) < len(cards):
            # This player's own discards join the muck only afterwards, so they cannot come back.
            self._stock += self._chance.at("reshuffle", seat).draw(self._muck, len(self._muck))
            self._muck = ()
        exchange = Exchange(seat, tuple(cards), self._stock[: len(cards)])
        self._stock = self._stock[len(cards) :]
        self._muck += exchange.discarded
        self.cards[seat] = replaced(self.cards[seat], exchange)
        self.exchanges += (exchange,)
        self._note(seat, NUMBER_OF[DISCARD], 0, len(cards))
        self._pass_draw()

    def _open_street(self) -> None:
        self._to_draw = self.live.copy()  # those who are all-in draw too
        self._pass_draw()

    def _pass_draw(self) -> None:
        self.drawing = bool(self._to_draw) and len(self.live) > 1
        if self.drawing:
            self.turn = self._to_draw.pop(0)
        else:
            self._open_betting()

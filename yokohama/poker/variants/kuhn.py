"""Kuhn poker: one card each from a deck with one to spare, and at most one bet."""

from yokohama.cards.card import RANKS, Card, Cards
from yokohama.cards.evaluator import suitless_score_together
from yokohama.poker.table import Rules, Stakes, Street
from yokohama.poker.variants.variant import Ranking, Variant


class Kuhn(Variant):
    title = "Kuhn poker"
    cards_each = 1
    streets: tuple[tuple[Street, int], ...] = ((Street.HOLE, 0),)
    betting = "limit"
    limit_sizes: tuple[int, ...] = (1,)
    raise_cap = 1
    stakes = Stakes(0, 0, 1)
    suits = "s"
    winner = "The highest wins."

    def deck_for(self, seats: int) -> Cards:
        """Two players have the jack, queen and king. A third adds the ace, and more go down."""
        ranks = "JQK" if seats == 2 else RANKS[-seats - 1 :]
        return tuple(Card(rank + suit) for rank in ranks for suit in self.suits)

    def summary(self, rules: Rules, seats: int) -> str:
        deck = " ".join(self.deck_for(seats))
        return f"The deck is {deck}, and each player has one card. {self.winner}"

    def ranking(self, rules: Rules) -> Ranking:
        return suitless_score_together

"""Bots for tests."""

from yokohama import AllIn, Bet, Call, Discard, Fold, NextMove, Player


class Wild(Player):
    """Makes every kind of legal move."""

    def next_move(self, spot):
        u = self.rng.random()
        if u < 0.25 and spot.can_raise:
            return Bet(self.rng.randint(spot.min_bet, min(spot.max_bet, 3 * spot.min_bet)))
        return AllIn() if u < 0.3 else Fold() if u < 0.5 else Call()

    def next_draw(self, spot):
        return Discard(spot.cards[: self.rng.randint(0, spot.max_discards)])


class Folder(Player):
    def next_move(self, spot):
        return Fold()


class Shared(list):
    """A list that bots get as it is, where a plain one would be copied."""


class Listener(Wild):
    """Adds (name, message) to the given list for everything that it is sent."""

    def __init__(self, heard, moves=None):
        self.heard = heard
        self.moves = moves

    def on_receive(self, message):
        self.heard.append((self.name, message))
        if isinstance(message, NextMove) and self.moves is not None:
            return self.moves.pop(0) if self.moves else Call()
        return super().on_receive(message)

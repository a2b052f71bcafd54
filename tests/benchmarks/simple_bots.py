"""A dozen simple opponents for heads-up hold'em. Most bet sizes that no trained tree has."""

import random

from yokohama import AllIn, Bet, Call, Fold, Player, Range, best_hand, equity, preflop_top


def strength(bot, spot):
    """Roughly, the share of hands that ours beats."""
    if not spot.board:
        return 1 - preflop_top(spot.cards)
    return equity(spot.cards, spot.board, rng=bot.rng, samples=100)


def call_or_fold(spot, share):
    return Call() if not spot.to_call or share > 0.25 + spot.pot_odds else Fold()


class LeastRaiser(Player):
    """Raises the least, always."""

    def next_move(self, spot):
        return Bet(spot.min_bet)


class Shover(Player):
    def next_move(self, spot):
        return AllIn()


class PickyShover(Player):
    """All-in with the best hands, and otherwise checks or folds."""

    def next_move(self, spot):
        if strength(self, spot) > 0.88:
            return AllIn()
        return Fold() if spot.to_call > spot.big_blind else Call()


class Limper(Player):
    """Limps, and bets only strong hands."""

    def next_move(self, spot):
        share = strength(self, spot)
        if spot.board and share > 0.85:
            return spot.bet_pot(0.6)
        return (
            Call()
            if not spot.board and spot.pot < 6 * spot.big_blind
            else call_or_fold(spot, share)
        )


class Stabber(Player):
    """Bets `size` whenever it can open the betting, and answers a bet by its cards."""

    size = 0.33

    def next_move(self, spot):
        if not spot.to_call or spot.pot < 2 * spot.big_blind:
            return spot.bet_pot(self.size)
        share = strength(self, spot)
        return spot.bet_pot(1) if share > 0.93 else call_or_fold(spot, share)


class Pricker(Stabber):
    size = 0


class Tenth(Stabber):
    size = 0.1


class Overstabber(Stabber):
    size = 2.5


class Valuer(Player):
    """Bets `size` with good hands, and a share of the worst as bluffs."""

    size, good, bluffs = 0.2, 0.6, 0.3

    def next_move(self, spot):
        share, is_raised = strength(self, spot), spot.to_call >= spot.big_blind
        if share > (0.92 if is_raised else self.good if spot.board else 0.4):
            return spot.bet_pot(self.size if spot.board else 0.75)
        if not spot.to_call and share < 0.3 and self.rng.random() < self.bluffs:
            return spot.bet_pot(self.size)
        return call_or_fold(spot, share)


class Overbettor(Valuer):
    size, good, bluffs = 3, 0.85, 0.15


class Scatterer(Valuer):
    """The same, with any size from a tenth of the pot to four pots."""

    def next_move(self, spot):
        self.size = 0.1 * 40 ** self.rng.random()
        self.good = 0.55 + 0.35 * self.size / (1 + self.size)
        return super().next_move(spot)


class Tracker(Player):
    """Narrows the opponent's range by each bet and call, and plays its equity against that."""

    def next_move(self, spot):
        share = equity(spot.cards, spot.board, [self.range(spot)], rng=self.rng, samples=200)
        if share > (0.7 if spot.to_call >= spot.big_blind else 0.55 if spot.board else 0.45):
            return spot.bet_pot(0.7)
        if not spot.to_call and share < 0.25 and self.rng.random() < 0.3:
            return spot.bet_pot(0.7)
        return Call() if not spot.to_call or share > spot.pot_odds + 0.04 else Fold()

    def range(self, spot):
        seen = {*spot.cards, *spot.board}
        weights = {hand: 1.0 for hand in SOME_HANDS if not seen & set(hand)}
        for street, seat, kind, _, _ in spot.history:
            if seat != spot.seat and kind in KEPT:
                board = spot.board[: {"hole": 0, "flop": 3, "turn": 4, "river": 5}[street]]
                in_order = sorted(weights, key=lambda hand: made(hand, board))
                weak = sum(weights.values()) * (1 - KEPT[kind][bool(board)])
                for hand in in_order:
                    weak -= weights[hand]
                    weights[hand] *= 0.25 if weak > 0 else 1
        return Range(weights)


def made(hand, board):
    return best_hand(hand + board) if board else -preflop_top(hand)


SOME_HANDS = random.Random(1).sample(list(Range("any")), 120)
KEPT = {"call": (0.8, 0.7), "bet": (0.5, 0.4), "raise": (0.55, 0.25)}  # before the flop, and after
BOTS = [
    *(LeastRaiser, Shover, PickyShover, Limper, Stabber, Pricker, Tenth, Overstabber),
    *(Valuer, Overbettor, Scatterer, Tracker),
]

"""The standard workload's bots, as a user would write them.

Six seats, blinds of 1 and 2, purses of 200 restored every hand: about 21.5 decisions a hand.
"""

from yokohama import Bet, Call, Fold, Player


class Plain(Player):
    def next_move(self, spot):
        u = self.rng.random()
        if u < 0.15 and spot.can_raise:
            return Bet(spot.min_bet)
        if u < 0.40 and spot.to_call:
            return Fold()
        return Call()


class Hooked(Plain):
    """Has a hook on every notice."""

    heard = 0

    def hear(self, notice):
        self.heard += 1

    on_start_game = on_end_game = on_start_round = on_stop_round = hear
    on_deal = on_next_turn = on_update_purse = on_status = hear

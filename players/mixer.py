from yokohama import Bet, Call, Fold, Move, NextDraw, NextMove, Player


class Mixer(Player):
    """Raises, folds and calls at random, without a look at its cards."""

    def __init__(self, raises: float = 0.15, folds: float = 0.25) -> None:
        self.raise_below = raises
        self.fold_below = raises + folds

    def next_move(self, spot: NextMove) -> Move:
        # self.rng, not the random module, so that a seed repeats the play.
        u = self.rng.random()
        if u < self.raise_below and spot.can_raise:
            return Bet(spot.min_bet)
        if u < self.fold_below and spot.to_call:
            return Fold()
        return Call()

    def next_draw(self, spot: NextDraw) -> Move:
        return spot.usual_discard()

from yokohama import Move, NextDraw, NextMove, Player


class Maniac(Player):
    """Raises the pot at every chance."""

    def __init__(self, size: float = 1.0) -> None:
        self.size = size  # as a fraction of the pot

    def next_move(self, spot: NextMove) -> Move:
        return spot.bet_pot(self.size)

    def next_draw(self, spot: NextDraw) -> Move:
        return spot.usual_discard()

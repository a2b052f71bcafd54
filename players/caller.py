from yokohama import Call, Move, NextDraw, NextMove, Player


class Caller(Player):
    """Checks or calls, whatever it holds."""

    def next_move(self, spot: NextMove) -> Move:
        return Call()

    def next_draw(self, spot: NextDraw) -> Move:
        return spot.usual_discard()

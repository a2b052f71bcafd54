from yokohama import Call, Move, NextMove, Player


class Caller(Player):
    """Checks or calls, whatever it holds."""

    def next_move(self, spot: NextMove) -> Move:
        return Call()

from collections.abc import Sequence
from itertools import groupby

from yokohama import Mix, Move, NextMove

from .shark import Shark


class Expert(Shark):
    """Plays heads-up no-limit hold'em by a strategy trained in self-play, and the rest as a shark.

    `resolve` solves each river afresh. `strategy` is a file that `yokohama train` wrote.
    """

    def __init__(self, resolve: bool = False, strategy: str | None = None) -> None:
        # Imported here, so that listing the house bots does not load NumPy.
        from yokohama.solving.resolving import resolved_mixes
        from yokohama.solving.strategy import loader

        self.strategy = loader(strategy)
        self.resolved_mixes = resolved_mixes if resolve else None

    def next_move(self, spot: NextMove) -> Move | Mix:
        if not self.strategy().plays(spot):
            return super().next_move(spot)
        return self.mixes([spot])[0]

    def next_moves(self, spots: Sequence[NextMove]) -> list[Move | Mix]:
        """Spots that differ only in their cards are answered together."""
        moves: list[Move | Mix] = []
        for _, group in groupby(spots, lambda spot: (spot.history, spot.board, spot.setup)):
            alike = list(group)
            is_trained = self.strategy().plays(alike[0])
            moves += self.mixes(alike) if is_trained else map(self.next_move, alike)
        return moves

    def mixes(self, alike: Sequence[NextMove]) -> list[Mix]:
        spot, hands = alike[0], [each.cards for each in alike]
        if self.resolved_mixes and spot.street == "river":
            return self.resolved_mixes(self.strategy(), spot, hands)
        return self.strategy().mixes(spot, hands)

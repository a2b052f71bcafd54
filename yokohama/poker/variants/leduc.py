"""Leduc hold'em: Kuhn's ranks in two suits, and a board of one card, which may make a pair."""

from yokohama.poker.table import Street
from yokohama.poker.variants.kuhn import Kuhn


class Leduc(Kuhn):
    title = "Leduc hold'em"
    streets = (Street.HOLE, 0), (Street.FLOP, 1)
    limit_sizes = 2, 4
    raise_cap = 2
    suits = "hs"
    winner = "The flop is one card. A pair with it wins, or else the highest card."

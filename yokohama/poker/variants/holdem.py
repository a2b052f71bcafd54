"""Texas hold'em: two cards each, and a board of five over three streets."""

from yokohama.poker.table import Rules, Street
from yokohama.poker.variants.variant import Variant


class Holdem(Variant):
    title = "hold'em"
    cards_each = 2
    streets = (Street.HOLE, 0), (Street.FLOP, 3), (Street.TURN, 4), (Street.RIVER, 5)
    limit_sizes = 1, 1, 2, 2
    phh_codes: tuple[tuple[str, str], ...] = ("no-limit", "NT"), ("limit", "FT")

    def summary(self, rules: Rules, seats: int) -> str:
        return "The best five cards from a player's two and the board's five win."

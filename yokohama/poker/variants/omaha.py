"""Omaha: hold'em with four cards each, of which a hand uses exactly two."""

from yokohama.cards.card import Cards
from yokohama.cards.omaha import omaha_score
from yokohama.cards.ranking import best_hand
from yokohama.poker.table import Rules
from yokohama.poker.variants.holdem import Holdem
from yokohama.poker.variants.variant import Ranking


class Omaha(Holdem):
    title = "Omaha"
    cards_each = 4
    betting = "pot-limit"
    # PHH lists only PO. The others follow its pattern, so that no reader takes them for pot-limit.
    phh_codes = ("pot-limit", "PO"), ("limit", "FO"), ("no-limit", "NO")

    def summary(self, rules: Rules, seats: int) -> str:
        return "A hand is exactly two of a player's four cards, and three of the board's five."

    def ranking(self, rules: Rules) -> Ranking:
        return omaha_score

    def hand_name(self, cards: Cards, board: Cards, rules: Rules) -> str:
        return best_hand(cards, board, omaha=True).name

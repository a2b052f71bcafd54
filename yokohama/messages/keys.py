"""What a player knows at a decision, as one value that a spot and its HandState share."""

from collections.abc import Hashable

from yokohama.cards.card import Cards, mask_of
from yokohama.poker.table import DISCARD, History, Setup
from yokohama.poker.variants import VARIANTS


def key_of(
    setup: Setup, history: History, board: Cards, seat: int, dealt: Cards, held: Cards
) -> Hashable:
    """`dealt` and `held` are the seat's cards before and after any draw."""
    rules = setup.rules
    variant, cards = VARIANTS[rules.variant], [mask_of(dealt)]
    for _, size in variant.streets:
        if 0 < size <= len(board):
            cards.append(mask_of(board[:size]))
    if variant.has_draw and (seat, DISCARD) in [each[1:3] for each in history]:
        cards += cards[0] & ~mask_of(held), mask_of(held) & ~cards[0]
    game = rules if variant.has_draw else (rules.variant, rules.betting, rules.raise_caps)
    return seat, tuple(cards), history, setup.purses, setup.button, setup.stakes, game

"""The 1,326 starting hands, and their 169 kinds such as "QQ", "AKs" and "T9o"."""

from itertools import combinations

from yokohama.cards.card import DECK, MASKS, RANKS, Cards, CardsLike, mask_of, read_cards
from yokohama.errors import InputError

# By mask, with the higher card first. Ranges iterate in this order.
HANDS: dict[int, Cards] = {
    MASKS[low] | MASKS[high]: (high, low) for low, high in combinations(DECK, 2)
}
KIND_OF: dict[int, str] = {
    mask: high[0] + low[0] + ("" if high[0] == low[0] else "s" if high[1] == low[1] else "o")
    for mask, (high, low) in HANDS.items()
}
MASKS_OF_KIND: dict[str, list[int]] = {}
for _mask, _kind in KIND_OF.items():
    MASKS_OF_KIND.setdefault(_kind, []).append(_mask)
# The kinds in 13 rows of 13, from aces down, with the suited hands above the pairs.
GRID = [
    [
        RANKS[max(row, column)]
        + RANKS[min(row, column)]
        + "s" * (row > column)
        + "o" * (row < column)
        for column in range(12, -1, -1)
    ]
    for row in range(12, -1, -1)
]


def hand_mask(cards: CardsLike) -> int:
    """The mask of a starting hand. Raises InputError unless it is two different cards."""
    hand = read_cards(cards)
    if len(hand) != 2:
        raise InputError(f"a starting hand has two cards, not {len(hand)}")
    return mask_of(hand)

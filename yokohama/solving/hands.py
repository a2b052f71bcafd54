"""The 1,326 starting hands as positions in arrays, in the order in which a Range lists them."""

import numpy as np

from yokohama.cards.card import CODES, DECK, MASKS
from yokohama.cards.ranges import Range
from yokohama.cards.starting_hands import HANDS, KIND_OF, MASKS_OF_KIND
from yokohama.solving.tree import Array

COUNT = len(HANDS)
CARDS = list(HANDS.values())
PLACE_OF = {mask: place for place, mask in enumerate(HANDS)}
_PLACE_OF_CARDS = {cards: place for place, cards in enumerate(CARDS)}
HAND_MASKS = np.array(list(HANDS), np.uint64)
CARD_MASKS = np.array([MASKS[card] for card in DECK], np.uint64)
HIGH = np.array([CODES[high] for high, _ in CARDS], np.int32)
LOW = np.array([CODES[low] for _, low in CARDS], np.int32)
_KIND_NUMBERS = {kind: number for number, kind in enumerate(MASKS_OF_KIND)}
KINDS = np.array([_KIND_NUMBERS[KIND_OF[mask]] for mask in HANDS], np.uint16)


def possible(out: int) -> Array:
    """For each hand, whether it holds none of a mask of cards."""
    return np.asarray(HAND_MASKS & np.uint64(out) == 0)


def weights_of(hands: Range) -> Array:
    weights, held = np.zeros(COUNT), list(hands)
    weights[[_PLACE_OF_CARDS[cards] for cards in held]] = list(map(hands.weight, held))
    return weights


def range_of(weights: Array) -> Range:
    return Range({CARDS[at]: min(1.0, float(weights[at])) for at in np.flatnonzero(weights)})

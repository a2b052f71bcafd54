"""How strong a starting hand is, from a table."""

from yokohama.cards.card import CardsLike
from yokohama.cards.preflop_table import EQUITY
from yokohama.cards.starting_hands import HANDS, KIND_OF, MASKS_OF_KIND, hand_mask
from yokohama.errors import InputError


def _top_shares() -> dict[str, float]:
    shares, hands = {}, 0
    for kind in sorted(EQUITY, key=lambda kind: -EQUITY[kind][1]):
        hands += len(MASKS_OF_KIND[kind])
        shares[kind] = hands / len(HANDS)
    return shares


TOP_SHARE = _top_shares()  # by kind


def preflop_strength(cards: CardsLike, opponents: int = 1) -> float:
    """The equity, from 0 to 1, of two `cards` against 1 to 8 `opponents` with random hands.

    Raises InputError unless they are two different cards, or for another number of opponents.
    """
    if opponents not in range(1, 9):
        raise InputError("the table covers 1 to 8 opponents")
    return EQUITY[KIND_OF[hand_mask(cards)]][int(opponents) - 1] / 1000


def preflop_top(cards: CardsLike) -> float:
    """The share of starting hands that are as good as these two cards, or better.

    It is 0.005 for aces and 1 at worst. Hands are ranked by their equity against two opponents.
    Raises InputError unless they are two different cards.
    """
    return TOP_SHARE[KIND_OF[hand_mask(cards)]]

"""How strong a starting hand is, from a table."""

from yokohama.errors import InputError
from yokohama.poker.cards import CardsLike, parse_cards
from yokohama.poker.preflop_table import EQUITY


def _kind(cards: CardsLike) -> str:
    hand = sorted(parse_cards(cards), reverse=True)
    if len(hand) != 2:
        raise InputError(f"a starting hand has two cards, not {len(hand)}")
    high, low = hand
    return high[0] + low[0] + ("" if high[0] == low[0] else "s" if high[1] == low[1] else "o")


def _top_shares() -> dict[str, float]:
    shares, combos = {}, 0
    for kind in sorted(EQUITY, key=lambda kind: -EQUITY[kind][1]):
        combos += {"": 6, "s": 4, "o": 12}[kind[2:]]
        shares[kind] = combos / 1326
    return shares


_TOP = _top_shares()


def preflop_strength(cards: CardsLike, opponents: int = 1) -> float:
    """The equity of two cards against 1 to 8 random hands."""
    if opponents not in range(1, 9):
        raise InputError("the table covers 1 to 8 opponents")
    return EQUITY[_kind(cards)][opponents - 1] / 1000


def preflop_top(cards: CardsLike) -> float:
    """The share of hands that are this good or better against two: 0.005 for aces, 1 at worst."""
    return _TOP[_kind(cards)]

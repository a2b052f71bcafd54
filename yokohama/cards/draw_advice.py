"""Rules of thumb for five-card draw."""

from yokohama.cards.card import SUITS, Cards, CardsLike, parse_cards
from yokohama.cards.ranking import Category, best_hand
from yokohama.errors import InputError

# The share of all five-card hands that are below each category.
_BELOW = (0, 0.5012, 0.9237, 0.9713, 0.9924, 0.9963, 0.9983, 0.9997, 0.99998, 1)


def draw_strength(cards: CardsLike, *, suitless: bool = False) -> float:
    """About the share of dealt five-card hands that these five cards beat.

    With `suitless`, straights and flushes count for nothing. Raises InputError unless there are
    five cards.
    """
    hand = best_hand(_five(cards), suitless=suitless)
    low, high = _BELOW[hand.category], _BELOW[hand.category + 1]
    within = (hand.cards[0].rank - 1.5) / 13
    return low + (high - low) * within ** (6 if hand.category is Category.HIGH_CARD else 1)


def cards_to_discard(cards: CardsLike, most: int = 3, *, suitless: bool = False) -> Cards:
    """Which of five cards to discard, up to `most` of them.

    It keeps a made hand, any pairs, or four to a flush or straight, and otherwise the highest
    cards. `suitless` and the error are as for `draw_strength`.
    """
    held = _five(cards)
    category = best_hand(held, suitless=suitless).category
    ranks = [card.rank for card in held]
    if category >= Category.STRAIGHT:
        return ()
    loose = tuple(sorted(card for card in held if ranks.count(card.rank) == 1))
    if not suitless and category is Category.HIGH_CARD:
        for suit in SUITS:
            if len(odd := [card for card in held if card.suit != suit]) == 1:
                loose = tuple(odd)
        if len(loose) == 5 and loose[3].rank - loose[0].rank == 3:
            loose = loose[4:]
        elif len(loose) == 5 and loose[4].rank - loose[1].rank == 3:
            loose = loose[:1]
    return loose[: min(most, 4)]


def _five(cards: CardsLike) -> Cards:
    held = parse_cards(cards)
    if len(held) != 5:
        raise InputError(f"a hand in draw poker has five cards, not {len(held)}")
    return held

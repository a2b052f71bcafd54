"""A hand's name in full, as a dealer would call it."""

from collections.abc import Iterable

from yokohama.cards.ranking import BestHand, Category

_RANKS = dict(
    enumerate("two three four five six seven eight nine ten jack queen king ace".split(), 2)  # noqa: SIM905
)
# Each category's words, and how many of its cards they cover. {0} is the first card's rank.
_WORDS = {
    Category.HIGH_CARD: ("{0} high", 1),
    Category.PAIR: ("pair of {plural[0]}", 2),
    Category.TWO_PAIR: ("two pair, {plural[0]} and {plural[2]}", 4),
    Category.THREE_OF_A_KIND: ("three {plural[0]}", 3),
    Category.STRAIGHT: ("straight, {0} high", 5),
    Category.FLUSH: ("flush, {0} high", 1),
    Category.FULL_HOUSE: ("full house, {plural[0]} over {plural[3]}", 5),
    Category.FOUR_OF_A_KIND: ("four {plural[0]}", 4),
    Category.STRAIGHT_FLUSH: ("straight flush, {0} high", 5),
}


def in_full(hand: BestHand, rivals: Iterable[BestHand] = ()) -> str:
    """Name a hand with one kicker, or with as many as it takes to tell it from all `rivals`."""
    if hand.name != str(hand.category):
        return hand.name  # a royal flush
    ranks = [_RANKS[card.rank] for card in hand.cards]
    words, named = _WORDS[hand.category]
    name = words.format(
        *ranks, plural=[f"{rank}{'es' if rank == 'six' else 's'}" for rank in ranks]
    )
    needed = named + (hand.category is not Category.FLUSH)
    for rival in rivals:
        if rival.category is hand.category and rival != hand:
            same = [ours.rank == theirs.rank for ours, theirs in zip(hand.cards, rival.cards)]
            needed = max(needed, same.index(False) + 1)
    kickers = ranks[named:needed]
    return f"{name}, {'-'.join(kickers)} kicker{'s' * (len(kickers) > 1)}" if kickers else name

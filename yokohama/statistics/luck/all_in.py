"""Takes the luck out of all-ins: what each seat was due when the last decision was made."""

from collections import Counter

from yokohama.cards.card import MASKS, mask_of
from yokohama.poker.actions import STREET, STREETS, WIDTH
from yokohama.poker.chance import Chance
from yokohama.poker.pots import split
from yokohama.poker.record import HandRecord
from yokohama.poker.variants import VARIANTS
from yokohama.statistics.luck.estimator import Estimator

SAMPLES = 64  # boards, which leave 1/64 of the variance of the one that was dealt


class AllInLuck(Estimator):
    """For tournaments and contests, where a hand's luck also changes the hands after it."""

    name = "all-in luck removed"
    explanation = (
        "Where no decision remained and cards were still to come, each pot counts at its "
        "expected value over the undealt cards."
    )

    def __init__(self, chance: Chance) -> None:
        self._chance = chance  # for sampling boards

    def adjusted_net(self, record: HandRecord) -> tuple[float, ...] | None:
        return _expected_net(record, self._chance)


def _expected_net(record: HandRecord, chance: Chance) -> tuple[float, ...] | None:
    """Each seat's net, averaged over the cards still to come; None if there were none.

    A last card is enumerated. Anything longer is sampled uniformly, so the mean is unbiased.
    Folded cards were dealt, so they cannot come.
    """
    if not record.shown or not record.board:
        return None
    setup = record.setup
    variant, street = VARIANTS[setup.rules.variant], STREETS[record.actions[STREET - WIDTH]]
    if street is variant.streets[-1][0]:
        return None
    known = variant.board_on(street, record.board)
    board, to_come = mask_of(known), len(record.board) - len(known)
    dealt = [mask_of(cards) for cards in record.dealt]
    out = board + sum(dealt)
    rest = [MASKS[card] for card in variant.deck_for(len(dealt)) if not MASKS[card] & out]
    runouts = rest
    if to_come > 1:
        runouts = _sample(rest, to_come, chance.at(setup.game).at("luck", setup.number))
    score = variant.ranking(setup.rules)
    scores = {seat: [score(dealt[seat], board + run) for run in runouts] for seat in record.shown}

    gains = [0] * len(dealt)  # over what was really won, summed over the boards
    for award in record.awards:
        for winners, times in _count_winners(award.seats, scores).items():
            for seat, share in zip(winners, split(award.amount, len(winners))):
                gains[seat] += share * times
        for seat, share in zip(award.winners, award.shares):
            gains[seat] -= share * len(runouts)
    return tuple([net + gain / len(runouts) for net, gain in zip(record.net, gains)])


def _sample(cards: list[int], size: int, chance: Chance) -> list[int]:
    """SAMPLES masks of `size` different cards each, as `random.sample` would draw them."""
    random_bits, bits, runouts = chance.rng().getrandbits, len(cards).bit_length(), []
    for _ in range(SAMPLES):
        runout = drawn = 0
        while drawn < size:
            index = random_bits(bits)
            card = cards[index] if index < len(cards) else 0
            if card and not runout & card:
                runout |= card
                drawn += 1
        runouts.append(runout)
    return runouts


def _count_winners(
    seats: tuple[int, ...], scores: dict[int, list[int]]
) -> Counter[tuple[int, ...]]:
    """On how many boards each set of seats would share a pot."""
    found = []
    for row in zip(*[scores[seat] for seat in seats]):
        best = max(row)
        found.append(tuple([seats[i] for i in range(len(seats)) if row[i] == best]))
    return Counter(found)

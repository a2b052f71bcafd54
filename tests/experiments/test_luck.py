import math
import statistics
from itertools import combinations

import pytest
from support.hands import new_hand

from yokohama.cards.card import DECK
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck
from yokohama.poker.table import ALL_IN, CALL, FOLD
from yokohama.statistics.luck import AllInLuck


def expected_net(record, chance):
    return AllInLuck(chance).adjusted_net(record)


def all_in_after(streets, runout=None):
    """Three unequal purses go all-in, and a fourth player folds."""
    hand = new_hand([31, 100, 57, 80], seed="luck")
    if runout:
        cards = (*sum(hand.dealt, ()), *runout)
        hand = hand.variant.new_hand(hand.setup, Deck(cards, Chance()))
    for _ in range(streets):
        while hand.turn is not None:
            hand.act(CALL)
        hand.advance()
    while hand.turn is not None:
        hand.act(FOLD if hand.turn == 3 else ALL_IN)
    hand.advance()
    return hand.settle()


def every_runout(streets):
    record = all_in_after(streets)
    known = record.board[: streets + 2]
    rest = [card for card in DECK if card not in (*sum(record.dealt, ()), *known)]
    nets = [all_in_after(streets, known + more).net for more in combinations(rest, 5 - len(known))]
    return record, [statistics.mean(column) for column in zip(*nets)]


def test_a_river_to_come_is_enumerated_side_pots_and_folded_cards_included():
    record, truth = every_runout(2)
    assert expected_net(record, Chance()) == pytest.approx(truth)


def test_the_sample_of_longer_runouts_is_unbiased():
    record, truth = every_runout(1)
    samples = [expected_net(record, Chance.from_seed(str(i))) for i in range(500)]
    assert all(sum(each) == pytest.approx(0) for each in samples)
    for column, mean in zip(zip(*samples), truth):
        assert abs(statistics.mean(column) - mean) <= 4 * statistics.stdev(column) / math.sqrt(500)


def test_a_hand_with_a_decision_on_the_river_is_not_adjusted():
    assert expected_net(all_in_after(3), Chance()) is None

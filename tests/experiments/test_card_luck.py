import math
import statistics
from itertools import combinations

import pytest
from support.bots import Wild
from support.hands import new_hand

from yokohama import Category, best_hand, parse_cards, run_match
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck
from yokohama.poker.table import ALL_IN, BET, CALL, FOLD, Street
from yokohama.poker.variants import VARIANTS
from yokohama.statistics.luck.board import WEIGHTS, CardLuck

HELD = parse_cards("AhKh QsQd 9h9c Jd7c")
REST = parse_cards("Qh Th 9d 7s As Kd 2h Jc")


@pytest.fixture
def small_deck(monkeypatch):
    monkeypatch.setattr(VARIANTS["holdem"], "deck", HELD + REST)


def played(board):
    """Seat 3 folds, seat 0 is all-in for a side pot, and the rest bet as the board suits them."""
    hand = new_hand([9, 100, 57, 80])
    hand = hand.variant.new_hand(hand.setup, Deck(HELD + board, Chance()))
    while True:
        hand.advance()
        if (seat := hand.turn) is None:
            return hand.settle()
        if seat in (0, 3):
            hand.act(ALL_IN if seat == 0 else FOLD)
        elif hand.street is Street.HOLE:
            hand.act(CALL)
        elif best_hand(hand.cards[seat], hand.board).category >= Category.THREE_OF_A_KIND:
            hand.act(BET, hand.max_bet // 2 + 1) if not hand.to_call else hand.act(CALL)
        else:
            hand.act(FOLD if hand.to_call and len(hand.board) > 3 else CALL)


def every_hand():
    for flop in combinations(REST, 3):
        left = [card for card in REST if card not in flop]
        yield from (
            played((*flop, turn, river)) for turn in left for river in left if turn != river
        )


def without_luck(record, key):
    return CardLuck(record.setup.rules, len(record.setup.names), [key]).adjusted_net(record)


def test_over_every_board_luck_averages_zero_with_side_pots_and_folded_cards(small_deck):
    records = list(every_hand())
    assert {len(each.awards) for each in records} == {2} and {len(r.shown) for r in records} == {
        2,
        3,
    }
    truth = [statistics.mean(column) for column in zip(*(each.net for each in records))]
    # Every board is dealt, so only the samples of two cards or more to come are left to chance.
    means = []
    for turn in range(30):
        nets = [without_luck(each, key) for key, each in enumerate(records, turn * 10**4)]
        assert all(sum(net) == pytest.approx(0, abs=1e-9) for net in nets)
        means.append([statistics.fmean(column) for column in zip(*nets)])
    for column, mean in zip(zip(*means), truth):
        error = statistics.stdev(column) / math.sqrt(len(column))
        assert abs(statistics.mean(column) - mean) <= 4 * error + 1e-9 and error < 0.05
    spreads = [statistics.variance(n[0] for n in each) for each in (nets, [r.net for r in records])]
    assert spreads[0] < spreads[1] / 5


def test_the_luck_of_a_river_averages_exactly_zero(small_deck):
    records = [played((*REST[:4], river)) for river in REST[4:]]
    unseen = records[0]._replace(board=REST[:4])  # the same hand, up to the river
    before = [net - due for net, due in zip(unseen.net, without_luck(unseen, 1))]
    lucks = [[n - due for n, due in zip(r.net, without_luck(r, 1))] for r in records]
    assert len({round(each[0], 6) for each in lucks}) > 1
    assert [statistics.mean(column) for column in zip(*lucks)] == pytest.approx(before)


def test_a_checked_down_hand_is_lucky_by_its_weights_and_its_share():
    hand = new_hand([200, 200], (1, 2, 0))
    cards = parse_cards("AhAd KsKd As Ac 7d 2c 9h")  # four aces on the flop, which cannot lose
    hand = hand.variant.new_hand(hand.setup, Deck(cards, Chance()))
    while hand.advance() or hand.turn is not None:
        hand.act(CALL)
    record = hand.settle()
    due = statistics.mean(without_luck(record, key)[0] for key in range(2000))
    assert due == pytest.approx(2 - WEIGHTS[Street.FLOP] * 4 * (1 - 0.82), abs=0.06)


def test_in_real_hands_luck_averages_zero():
    lucks = []

    def note(hand):
        seat = hand.players.index("Shark")
        lucks.append(hand.net[seat] - hand.adjusted_net[seat])

    run_match(["shark", Wild, "caller", "rock"], 3000, seed=1, duplicate=False, on_hand=note)
    assert abs(statistics.mean(lucks)) < 3 * statistics.stdev(lucks) / math.sqrt(len(lucks))
    assert sum(map(bool, lucks)) > 300


def test_draw_poker_does_not_claim_to_remove_luck():
    result = run_match(["rock", "mixer"], 100, variant="draw", ante=5)
    assert result.estimate == "raw" and result["Rock"].ci95 == result["Rock"].raw_ci95

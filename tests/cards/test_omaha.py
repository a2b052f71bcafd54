import random
from itertools import combinations

import pytest
from phevaluator import evaluate_omaha_cards
from support.cli import as_json

from yokohama import Category, InputError, best_hand, equity, parse_cards, showdown
from yokohama.cards.card import DECK, mask_of
from yokohama.cards.omaha import omaha_score


def test_scores_are_phevaluators():
    rng = random.Random(1)
    for _ in range(1500):
        cards = tuple(rng.sample(DECK, 9))
        own, board = cards[:4], cards[4:]
        best = best_hand(own, board)
        assert omaha_score(mask_of(own), mask_of(board)) == best.score
        assert best.score == 7463 - evaluate_omaha_cards(*map(str, board + own))
        assert len(set(best.cards) & set(own)) == 2


def test_four_cards_and_a_flop_are_omaha_as_they_are_on_the_turn():
    own, flop = "Ah Kh Qh Jh", "Th 2c 3d"
    assert best_hand(own, flop).cards == ("Ah", "Kh", "Th", "3d", "2c")
    assert best_hand(own, f"{flop} 7s").category is Category.HIGH_CARD
    assert best_hand(own, flop, omaha=False).name == "royal flush"
    assert best_hand("Ah Ad Kh Kd", omaha=True).cards == ("Ah", "Ad")


def share(own, others, board):
    scores = [best_hand(each, board).score for each in (own, *others)]
    return (scores[0] == max(scores)) / scores.count(max(scores))


def test_equity_is_exact_over_the_boards_and_samples_come_near():
    own, *others = map(parse_cards, ("AhKh9s8s", "QsQdJcTc", "AdKd7c6c"))
    board = parse_cards("Qh Th 2s")
    rest = [card for card in DECK if card not in (*own, *sum(others, ()), *board, "3h")]
    runs = list(combinations(rest, 2))
    truth = sum(share(own, others, board + run) for run in runs) / len(runs)
    assert equity(own, board, others, dead="3h") == pytest.approx(truth)
    rng = random.Random(1)
    samples = [equity(own, board, others, dead="3h", samples=500, rng=rng) for _ in range(40)]
    assert len(set(samples)) > 10 and sum(samples) / 40 == pytest.approx(truth, abs=0.012)


def test_equity_against_a_random_hand_counts_every_one():
    own, board, dead = parse_cards("AhKh9s8s"), parse_cards("Qh Td As 9d Kc"), DECK[:24]
    rest = [card for card in DECK if card not in (*own, *board, *dead)]
    hands = list(combinations(rest, 4))
    truth = sum(share(own, [each], board) for each in hands) / len(hands)
    assert equity(own, board, dead=dead, exact=True) == pytest.approx(truth)
    assert equity(own, board, dead=dead, samples=3000) == pytest.approx(truth, abs=0.03)


def test_two_hands_of_two_are_still_a_range_and_omaha_takes_no_ranges():
    assert equity("AhAd KhKd") > 0.8 > equity("Ah Ad Kh Kd") == equity("AhAdKhKd")
    for against in "QQ+", "QsQd", "AhQsJsTs", 9:
        with pytest.raises(InputError):
            equity("AhAdKhKd", against=against)


def test_the_commands():
    assert showdown("Ah 2c 3c 4d", "9s 9d 8c 7c", board="Kh Qh Jh 5h 6s").winners == (1,)
    hands = as_json("equity", "AhAdKhKd", "any", "9s8s7c6c", "--samples", 2000)["hands"]
    assert sum(each["equity"] for each in hands) == pytest.approx(1)

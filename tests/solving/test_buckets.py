import random
import runpy

import numpy as np
import pytest
from support.commands import ROOT

from yokohama import Range, equity, parse_cards
from yokohama.cards.card import DECK, mask_of
from yokohama.solving import clustering, hands, strength
from yokohama.solving.strategy import shipped

SOURCE = runpy.run_path(ROOT / "yokohama/solving/strength.py")


def places(text):
    return np.array([hands.PLACE_OF[mask_of(parse_cards(each))] for each in text.split()])


@pytest.mark.parametrize("strengths", [strength.strengths, SOURCE["strengths"]])
def test_a_strength_on_the_river_is_the_exact_equity(strengths):
    board, against = parse_cards("Ah Kh 9h 9d 2c"), Range("22+:0.2, A2s+, KTo+:0.6")
    weights = np.rint(hands.weights_of(against) * 255).astype(np.int32)
    (found,) = strengths(mask_of(board), weights[None])
    for place in places("QhJh AsKs AdQc 9s9c 4d3d Qh3s"):
        exact = equity(hands.CARDS[place], board, [against])
        assert found[place] / strength.WHOLE == pytest.approx(exact, abs=0.001)


def test_both_builds_find_the_same_nearest_centre_even_in_a_tie():
    rng = np.random.default_rng(1)
    points, centres = (rng.integers(0, 4, size, np.int32) * 85 for size in ((500, 5), (5, 77)))
    assert (strength.nearest(points, centres) == SOURCE["nearest"](points, centres)).all()


def test_k_means_finds_plain_clusters():
    middles = np.array([[10, 10], [200, 20], [100, 240]])
    points = (middles + np.random.default_rng(1).integers(-5, 6, (1000, 3, 2))).reshape(-1, 2)
    assert (clustering.k_means(points, 3, np.random.RandomState(0)) == middles).all()


def test_a_draw_is_told_from_a_weak_pair():
    board = mask_of(parse_cards("Kh 9h 4d 2c"))
    draw, pair = clustering.turn_points(board, places("7h6h 4s3s"), clustering.preflop_weights())
    assert draw[0] < pair[0] and draw[2] < pair[2] and draw[5] > pair[5]


def test_the_tables_have_every_board_and_do_not_care_which_suit_is_which():
    buckets, rng = shipped().buckets, random.Random(1)
    assert buckets.flop.boards.tolist() == clustering.standard_boards(3)
    assert len(buckets.flop.boards) + len(buckets.turn.boards) == clustering.STEPS
    for _ in range(200):
        cards, suits = rng.sample(DECK, 7), dict(zip("cdhs", rng.sample("cdhs", 4)))
        renamed = parse_cards([card[0] + suits[card[1]] for card in cards])
        for size in 0, 3, 4, 5:
            here, there = (
                buckets.on(tuple(each[2 : 2 + size]))[places(each[0] + each[1])]
                for each in (cards, renamed)
            )
            assert here == there


@pytest.mark.parametrize("board", ["Td 9d 6h", "Td 9d 6h 2c", "Td 9d 6h 2c Ks"])
def test_stronger_hands_have_higher_buckets(board):
    found = shipped().buckets.on(parse_cards(board), places("4c3s As6s AsTs 8s7s")).tolist()
    assert found == sorted(set(found))

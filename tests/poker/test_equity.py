import random
from itertools import combinations

import pytest

from yokohama import (
    InputError,
    Range,
    best_hand,
    draw_strength,
    equity,
    parse_cards,
    preflop_strength,
    preflop_top,
)
from yokohama.poker.cards import DECK
from yokohama.poker.draw_advice import cards_to_discard


def test_known_values():
    assert equity("AhAs", samples=200_000) == pytest.approx(0.852, abs=0.003)
    assert equity("7h2c", samples=50_000) == pytest.approx(0.346, abs=0.007)
    assert equity("AhAs", against=8, samples=20_000) == pytest.approx(0.346, abs=0.012)
    assert equity("AhAs", against="KdKc", exact=True) == pytest.approx(0.8126, abs=0.0001)


def slowly(cards, board, opponents):
    """Every case, by the plain definition."""
    shares = []

    def deal(hands, left):
        used = set(sum(hands, parse_cards(board)))
        if left:
            for hand in Range(left[0]):
                if used.isdisjoint(hand):
                    deal([*hands, hand], left[1:])
            return
        for more in combinations(set(DECK) - used, 5 - len(parse_cards(board))):
            best = [best_hand(hand, parse_cards(board) + more) for hand in hands]
            shares.append((best[0] == max(best)) / best.count(max(best)))

    deal([parse_cards(cards)], opponents)
    return sum(shares) / len(shares)


@pytest.mark.parametrize(
    ("cards", "board", "against"),
    [
        ("AhKh", "Qh Jh 2c", ["QsQd"]),
        ("9c9d", "Ah 9h 4s 4d 2h", ["any"]),
        ("AcKd", "Ks 7h 2h 9c", ["AA, AKs", "AK, 77"]),
    ],
)
def test_enumerated_and_sampled_equity_match_the_definition(cards, board, against):
    truth = slowly(cards, board, against)
    assert equity(cards, board, against, exact=True) == pytest.approx(truth)
    rng = random.Random(1)
    sampled = sum(equity(cards, board, against, rng=rng, samples=200) for _ in range(100)) / 100
    assert sampled == pytest.approx(truth, abs=0.012) and rng.random() != random.Random(1).random()


def test_it_is_exact_where_that_is_cheap_and_repeatable_otherwise():
    assert equity("AhKh", "Qh Jh 2c", parse_cards("QsQd")) == 335 / 990
    assert equity("AhKh", against=3) == equity("AhKh", against=3)


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("QQ+, AKs", 22),
        ("22-44", 18),
        ("AT+", 64),
        ("A2s-A5s", 16),
        ("T9s-76s", 16),
        ("kqo", 12),
        ("Ah Kh", 1),
        ("any", 1326),
    ],
)
def test_ranges(text, size):
    assert len(Range(text)) == size


def test_a_hand_is_in_a_range_in_either_order():
    assert "KhAh" in Range("AKs") and "AhKd" not in Range("AKs")


@pytest.mark.parametrize(
    "against", ["", "QQs", "AK-22", "AKs-AQo", "XX", "AhAh", "AhKh", 0, 9, ["KsKd", "KsKc"]]
)
def test_impossible_opponents_are_refused(against):
    with pytest.raises(InputError):
        equity("AhAs", against=against)


def test_the_preflop_table():
    assert preflop_strength("AhAs") == pytest.approx(0.852, abs=0.005)
    assert preflop_strength("5c4c", 3) == pytest.approx(
        equity("5c4c", against=3, samples=20_000), abs=0.02
    )
    assert preflop_top("AhAs") == 6 / 1326 < preflop_top("AhKh") < preflop_top("7h2c") <= 1


@pytest.mark.parametrize(
    ("cards", "thrown"),
    [
        ("Ah Ad 9c 5s 2h", "2h 5s 9c"),
        ("Ah 9h 5h 2h Kc", "Kc"),
        ("9h 8c 7d 6s 2h", "2h"),
        ("9h 8c 7d 6s 5h", ""),
    ],
)
def test_the_usual_discard(cards, thrown):
    assert " ".join(cards_to_discard(cards)) == thrown
    assert draw_strength("Ah Qd 9c 5s 2h") < 0.51 < draw_strength("2c 2d 9c 5s 3h")

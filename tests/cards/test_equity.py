import math
import random
from contextlib import suppress
from functools import partial
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yokohama import (
    InputError,
    Range,
    best_hand,
    draw_strength,
    equities,
    equity,
    parse_cards,
    preflop_strength,
    preflop_top,
)
from yokohama.cards.card import DECK
from yokohama.cards.draw_advice import cards_to_discard


def test_known_values():
    assert equity("AhAs", samples=200_000) == pytest.approx(0.852, abs=0.003)
    assert equity("7h2c", samples=50_000) == pytest.approx(0.346, abs=0.007)
    assert equity("AhAs", against=8, samples=20_000) == pytest.approx(0.346, abs=0.012)
    assert equity("AhAs", against="KdKc", exact=True) == pytest.approx(0.8126, abs=0.0001)


def slowly(seats, board, dead=""):
    """The first seat's equity, over every case, by the plain definition."""
    board, ranges, won, played = parse_cards(board), list(map(Range, seats)), 0, 0
    for hands in product(*ranges):
        used = sum(hands, board + parse_cards(dead))
        if len(set(used)) == len(used):
            weight = math.prod(map(Range.weight, ranges, hands))
            for more in combinations(set(DECK).difference(used), 5 - len(board)):
                best = [best_hand(hand, board + more) for hand in hands]
                won += weight * (best[0] == max(best)) / best.count(max(best))
                played += weight
    return won / played if played else None


CASES = [
    (["AhKh", "QsQd"], "Qh Jh 2c", ""),
    (["9c9d", "any"], "Ah 9h 4s 4d 2h", "As Ad"),
    (["AcKd", "AA, AKs", "AK, 77"], "Ks 7h 2h 9c", ""),
    (["QhQs", "KK:0.1, AK:0.7, JJ", "AA:0.05, AKs, KQ:0.3"], "Ks 7h 2h 9c", "Jc"),
    (["AA:0.2, KK, AKs:0.6", "AA, KK:0.1, AhKh:0.9, 87s"], "9h 6h 2c", "5s"),
    (["AK:0.5, 99", "AdKd", "AQ:0.25, KK"], "Ks Ah 9h 2c", ""),
    (["any", "AA:0.1, 65s, KQ"], "Ah Kd 7h 4c 3h", ""),
    (["AhKh", "any", "AA, 22:0.2"], "As Kd 7h 2c 3h", ""),
]


@pytest.mark.parametrize(("seats", "board", "dead"), CASES)
def test_enumerated_and_sampled_equity_match_the_definition(seats, board, dead):
    truth, ask = slowly(seats, board, dead), partial(equity, seats[0], board, seats[1:], dead=dead)
    assert ask(exact=True) == pytest.approx(truth) == ask(samples=10**30)
    rng = random.Random(1)
    sampled = sum(ask(rng=rng, samples=200) for _ in range(200)) / 200
    assert sampled == pytest.approx(truth, abs=0.009) and rng.random() != random.Random(1).random()


@pytest.mark.parametrize(("seats", "board", "dead"), CASES)
def test_equities_has_each_hand_that_can_be_dealt(seats, board, dead):
    own, *against = seats
    truths = {hand: slowly(["".join(hand), *against], board, dead) for hand in Range(own)}
    truths = {hand: truth for hand, truth in truths.items() if truth is not None}
    assert equities(own, board, against, dead=dead, exact=True) == pytest.approx(truths)
    sampled = equities(own, board, against, dead=dead, samples=900)
    assert sampled == pytest.approx(truths, abs=0.07)


def test_equities_finds_a_hand_however_it_is_written():
    found = equities("AKs, QQ", "Qh 7d 2c", "JJ+")
    assert found["Ks As"] == found[("As", "Ks")] == found.get(["SK", "SA"])
    assert len(found) == 7 and "QhQs" not in found and found.get("rubbish") is None
    assert equities("") == {} == equities("AhKh", "Ah 7d 2c")
    assert set(equities("AhKh, QhJh", against=["AA", "AA"], samples=50)) == {("Qh", "Jh")}


def test_weights_and_ranges_give_the_known_values():
    assert equity("QhQs", "2c 7d 9h 3s 4d", "KK,JJ:0.5") == pytest.approx(1 / 3)
    assert equity("QhQs", "2c 7d 9h 3s 4d", {"KK": 1e-300, "JJ": 5e-301}) == pytest.approx(1 / 3)
    assert equity("QQ+", against="TT+", samples=50_000) == pytest.approx(0.65, abs=0.015)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"against": ["KK", "KK", "KK"]}, "need the same cards: widen"),
        ({"against": ["KK", "KK", "KK"], "samples": 10**7, "board": "2c3c4c"}, "same cards"),
        ({"against": ["22+"] * 5 + ["KK+, AK"] * 3, "dead": "Kh Kd"}, "same cards"),
        ({"against": "AA", "dead": "Ad"}, "hand 2 needs a card that is out"),
        ({"against": "KK:0"}, "hand 2 is empty"),
        ({"dead": "Ah"}, "duplicate card Ah"),
        ({"dead": DECK[:44]}, "too few cards"),
        ({"against": 2, "exact": True}, "over the limit"),
        ({"board": "2c 3c"}, "0, 3, 4 or 5"),
        ({"samples": 0}, "samples"),
        ({"rng": 7}, "random.Random"),
        ({"cards": "Ah As 2c 3c 4d"}, "two cards"),
        ({"cards": ["Ah", "As", "2c"]}, "two cards"),
    ],
)
@pytest.mark.parametrize("ask", [equity, equities])
def test_what_cannot_be_dealt_is_refused(ask, arguments, cause):
    cards = arguments.get("cards", "AhAs")
    rest = {key: value for key, value in arguments.items() if key != "cards"}
    if ask is equities and rest == {"dead": "Ah"}:
        assert ask(cards, **rest) == {}
    else:
        with pytest.raises(InputError, match=cause if ask is equity else None):
            ask(cards, **rest)


cards = st.lists(st.sampled_from(DECK), max_size=45, unique=True)
weights = st.sampled_from([0, 5e-324, 1e-200, 1e-9, 0.5, 1])
holdings = st.one_of(
    st.dictionaries(st.sampled_from(["AA", "KK+", "AK", "AhKh", "22", "5%", "any"]), weights),
    cards.map(lambda each: each[:2]),
)


@given(holdings, st.lists(holdings, max_size=9), cards, st.sampled_from([0, 3, 4, 5]))
def test_any_question_gets_a_share_or_a_refusal(own, against, out, size):
    with suppress(InputError):
        assert 0 <= equity(own, out[:size], against, dead=out[size:], samples=50) <= 1
    with suppress(InputError):
        found = equities(own, out[:size], against[:1], dead=out[size:], samples=9)
        assert all(0 <= each <= 1 for each in found.values())


def test_it_is_exact_where_that_is_cheap_and_repeatable_otherwise():
    assert equity("AhKh", "Qh Jh 2c", parse_cards("QsQd")) == 335 / 990
    assert equity("AhKh", against=3) == equity("AhKh", against=3)


@pytest.mark.parametrize(
    "against", ["", "QQs", "AK-22", "AKs-AQo", "XX", "AhAh", "AhKh", 0, 9, ["KsKd", "KsKc"]]
)
def test_impossible_opponents_are_refused(against):
    with pytest.raises(InputError):
        equity("AhAs", against=against)


def test_the_preflop_table():
    assert preflop_strength("AhAs") == pytest.approx(0.852, abs=0.005)
    for hand in list(Range("any"))[::53]:
        for opponents in 1, 3, 8:
            sampled = equity(hand, against=opponents, samples=20_000)
            assert preflop_strength(hand, opponents) == pytest.approx(sampled, abs=0.02)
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


@pytest.mark.parametrize("weight", [1e-9, 1e-12, 1e-200])
@pytest.mark.parametrize("board", ["2c 7d 9h 3s 4d", "2c 7d 9h 3s"])
def test_tiny_weights_keep_their_ratio_when_the_great_ones_are_blocked(board, weight):
    against = {"QhQd": 1, "KK": weight, "JJ": weight / 10}
    truth = slowly(["QhQs", against], board)
    assert equities("QQ", board, against)["QhQs"] == pytest.approx(truth)
    for own in "QhQs, Qd8d", {"QhQs": 1, "8h8d": weight}:
        truth = slowly([own, against], board)
        assert equity(own, board, against, exact=True) == pytest.approx(truth)


@pytest.mark.parametrize("gather", [set, iter, lambda each: dict(enumerate(each)).values()])
def test_opponents_outside_a_list_are_not_merged_into_one(gather):
    with pytest.raises(InputError, match="give a list"):
        equity("QhQs", against=gather(["KK", "JJ"]))
    assert equity("QhQs", against=gather(["Kh", "Kd"])) == equity("QhQs", against="KhKd")


def test_the_preflop_table_takes_a_whole_number_of_any_type():
    assert preflop_strength("AhAs", 2.0) == preflop_strength("AhAs", 2)


@pytest.mark.parametrize(
    "against", [1, "KK, QJs:0.3, 22+", ["JJ+, AQ", "7h8h, Ks9s:0.2, KQs"]], ids=str
)
def test_a_long_sample_on_the_flop_agrees_with_the_exact_answer(against):
    question = "AhKd", "Qh Jh 2c", against
    sampled = equity(*question, dead="Ts Th", samples=30_000, rng=random.Random(1))
    exact = equity(*question, dead="Ts Th", exact=True)
    assert sampled != exact and sampled == pytest.approx(exact, abs=0.008)

import pickle
import random
from collections import Counter
from itertools import combinations, starmap

import pytest
from phevaluator import _pheval

from yokohama import Card, Category, InputError, Range, best_hand, equity, parse_cards, preflop_top
from yokohama.cards.card import DECK, MASKS
from yokohama.cards.evaluator import category_of, score


def test_cards_read_and_print():
    card = Card("10C")
    assert (str(card), repr(card), card.rank, card.suit) == ("Tc", "Tc", 10, "c")
    assert parse_cards("ah, 10d K♠2c") == ("Ah", "Td", "Ks", "2c")
    assert sorted(parse_cards("Ah Tc Kd 2s")) == ["2s", "Tc", "Kd", "Ah"]
    assert pickle.loads(pickle.dumps(card)) == card


@pytest.mark.parametrize("text", ["1h", "Ax", "A", "Ah Ah", "AhK", 7, "h1", "10", "A h", b"Ah"])
def test_bad_cards_are_refused(text):
    with pytest.raises(InputError):
        parse_cards(text)


def test_a_card_cannot_be_changed():
    with pytest.raises(AttributeError):
        object.__setattr__(Card("2c"), "rank", 14)


@pytest.mark.parametrize("text", ["SK HT", "skh10", "K♠\ufe0f10♥\ufe0f", "♠K,\n♥T", ["SK", " 10H"]])
def test_every_spelling_is_read_everywhere(text):
    assert parse_cards(text) == ("Ks", "Th")
    assert best_hand(text).cards == ("Ks", "Th")
    assert preflop_top(text) == preflop_top("KsTh")
    assert text in Range("KTo") and list(Range([text])) == [("Ks", "Th")]
    assert equity(text, against="AhAd") == equity("KsTh", against="AhAd")
    for against in text, [text]:
        assert equity("AhAd", against=against) == equity("AhAd", against="KsTh")


def test_every_five_cards_score_as_phevaluator_has_them():
    ours = map(score, map(sum, combinations([MASKS[card] for card in DECK], 5)))
    theirs = starmap(_pheval.evaluate_5cards, combinations(range(52), 5))
    pairs = Counter(zip(ours, theirs))
    assert set(pairs) == {(each, 7463 - each) for each in range(1, 7463)}
    counts = Counter()
    for (each, _), count in pairs.items():
        counts[category_of(each)] += count
    known = [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40]
    assert [counts[category] for category in Category] == known


def test_a_million_of_six_and_seven_cards_score_as_phevaluator_has_them():
    rng, codes, masks = random.Random(11), list(range(52)), [MASKS[card] for card in DECK]
    for _ in range(1_000_000 // 90 + 1):
        rng.shuffle(codes)
        held = [masks[code] for code in codes]
        for size, oracle in (6, _pheval.evaluate_6cards), (7, _pheval.evaluate_7cards):
            for i in range(45):
                assert score(sum(held[i : i + size])) == 7463 - oracle(*codes[i : i + size])


@pytest.mark.parametrize("suitless", [False, True])
def test_the_best_five_are_the_first_that_score_best(suitless):
    rng = random.Random(5)
    for deck in [DECK, DECK[:20] + DECK[-4:], DECK[::2]] * 700:
        held = rng.sample(deck, rng.randint(5, 7))
        fives = (best_hand(five, suitless=suitless) for five in combinations(held, 5))
        assert tuple(best_hand(held, suitless=suitless)) == tuple(max(fives))


@pytest.mark.parametrize(
    ("cards", "suitless", "score"),
    [("2c", False, 101_250), ("2c 2d Ah", False, 907_875), ("Ah Kh Qh Jh Th 2c", True, 755_500)],
)
def test_scores_without_suits_keep_their_values(cards, suitless, score):
    assert best_hand(cards, suitless=suitless).score == score


@pytest.mark.parametrize(
    ("cards", "name", "best"),
    [
        ("Ah Kh Qh Jh Th 2c 2d", "royal flush", "Ah Kh Qh Jh Th"),
        ("Ah 2c 3d 4s 5h Kd Kc", "straight", "5h 4s 3d 2c Ah"),
        ("8c 8d 8h Kc Kd Kh 2s", "full house", "Kh Kd Kc 8d 8c"),
        ("2c 2d Ah", "pair", "2d 2c Ah"),
    ],
)
def test_the_best_hand_is_named_and_ordered(cards, name, best):
    hand = best_hand(cards)
    assert (hand.name, " ".join(hand.cards)) == (name, best)


def test_best_hands_compare_by_rank_alone():
    assert best_hand("As8d", "AhKdQc9s2h") == best_hand("Ad3c", "AhKdQc9s2h")
    assert best_hand("As8d", "AhKd9c4s2h") > best_hand("Ad7c", "AhKd9c4s2h")
    assert best_hand("2c2d") > best_hand("AhKh")

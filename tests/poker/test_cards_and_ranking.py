import pickle
from collections import Counter
from itertools import combinations, permutations, starmap

import pytest

from yokohama import Card, Category, InputError, best_hand, parse_cards
from yokohama.poker.cards import DECK
from yokohama.poker.chance import Chance, seed_text
from yokohama.poker.ranking import category_of, evaluate_five


def test_cards_read_and_print():
    card = Card("10C")
    assert (str(card), repr(card), card.rank, card.suit) == ("Tc", "Tc", 10, "c")
    assert parse_cards("ah, 10d K♠2c") == ("Ah", "Td", "Ks", "2c")
    assert sorted(parse_cards("Ah Tc Kd 2s")) == ["2s", "Tc", "Kd", "Ah"]
    assert pickle.loads(pickle.dumps(card)) == card


@pytest.mark.parametrize("text", ["1h", "Ax", "A", "Ah Ah", "AhK", 7])
def test_bad_cards_are_refused(text):
    with pytest.raises(InputError):
        parse_cards(text)


def test_a_card_cannot_be_changed():
    with pytest.raises(AttributeError):
        object.__setattr__(Card("2c"), "rank", 14)


def test_every_category_has_its_known_count():
    counts = Counter()
    for strength, count in Counter(starmap(evaluate_five, combinations(range(52), 5))).items():
        counts[category_of(strength)] += count
    known = [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40]
    assert [counts[category] for category in Category] == known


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


def chi_squared(counts, cells):
    expected = sum(counts.values()) / cells
    return sum((n - expected) ** 2 / expected for n in counts.values()) + expected * (
        cells - len(counts)
    )


def test_every_card_is_as_likely_in_every_position():
    chance = Chance.from_seed("uniform")
    counts = Counter(pair for i in range(20_000) for pair in enumerate(chance.at(i).draw(DECK, 52)))
    # The mean is 52 * 51 and the standard deviation 73.
    assert abs(chi_squared(counts, 52 * 52) - 52 * 51) < 4 * 73


def test_every_order_is_as_likely():
    chance = Chance.from_seed("orders")
    counts = Counter(chance.at(i).draw("abcde", 5) for i in range(60_000))
    assert set(counts) == set(permutations("abcde"))
    assert abs(chi_squared(counts, 120) - 119) < 4 * 15.5


def test_a_seed_is_text():
    assert seed_text(7) == seed_text("7")
    assert len({seed_text(None), seed_text(None)}) == 2
    assert Chance.from_seed("1").at(23).number() != Chance.from_seed("1").at(2, 3).number()

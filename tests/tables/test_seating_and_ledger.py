import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yokohama import run_tournament
from yokohama.poker.table import Rules, Setup, Stakes
from yokohama.tables.ledger import Account, Exit, Ledger, places
from yokohama.tables.seating import Positions, move_button, seat_players


def seat(count, seats=9, waits=None):
    waits = Counter() if waits is None else waits
    return seat_players([str(i) for i in range(count)], seats, random.Random(count), waits)


@pytest.mark.parametrize(("count", "sizes"), [(1, []), (9, [9]), (10, [5, 5]), (19, [7, 6, 6])])
def test_table_sizes(count, sizes):
    assert [len(table) for table in seat(count)] == sizes


@given(st.integers(2, 3000), st.integers(2, 9))
def test_the_fewest_even_tables_and_never_one_alone(count, seats):
    tables = seat(count, seats)
    sizes, seated = [len(table) for table in tables], {name for t in tables for name in t}
    assert len(seated) == sum(sizes) == count - (seats == 2 and count % 2)
    assert 2 <= min(sizes) >= max(sizes) - 1 and max(sizes) <= seats
    assert (len(tables) - 1) * seats < len(seated)


def test_the_odd_player_out_is_a_different_one_each_time():
    waits = Counter()
    for _ in range(5):
        seat(5, 2, waits)
    assert list(waits.values()) == [1] * 5


def test_the_button_moves_on_past_those_who_are_out():
    last = Positions.of(*move_button("abcd", "abcd", None))
    assert last == ("d", "b")
    assert move_button("abcd", "bcd", last) == (("b", "c", "d"), 0)
    assert Positions.of(*move_button("abcd", "bd", last)).big_blind == "d"
    assert Positions.of(*move_button("abcd", "ab", last)).big_blind == "a"


def test_a_player_is_lent_once_and_a_hand_booked_once():
    ledger = Ledger()
    ledger.accounts = {name: Account(name, 10) for name in "abc"}
    assert ledger.lend(1, "ab") == ["a", "b"]
    assert ledger.lend(2, "abc") == []
    setup = Setup(1, 1, ("a", "b"), (10, 10), 0, Stakes(1, 2), Rules())
    with pytest.raises(RuntimeError):
        ledger.settle(setup, (20, 1))
    assert [ledger.settle(setup, (20, 0)) for _ in range(2)] == [True, False]
    ledger.release(1)
    assert not ledger.settle(setup._replace(number=2), (5, 15))
    assert ledger.available() == ("a", "c") and ledger.accounts["a"].purse == 20


def test_places_go_by_hand_then_purse_and_can_be_shared():
    exits = {"a": (1, 50), "b": (2, 10), "c": (2, 30), "d": (2, 10)}
    accounts = [Account(n, 0, exit=Exit(hand, False, purse)) for n, (hand, purse) in exits.items()]
    ranked = places([*accounts, Account("e", 1), Account("f", 2)])
    assert {a.name: place for place, a in ranked} == {
        "f": 1,
        "e": 2,
        "c": 3,
        "b": 4,
        "d": 4,
        "a": 6,
    }


@pytest.mark.parametrize(("players", "seats"), [(2, 9), (8, 2), (5, 2)])
@pytest.mark.parametrize("length", [1, 2, 3])
def test_heads_up_nobody_posts_the_big_blind_twice_running(players, seats, length):
    hands, posted = [], {}
    settings = {"seats": seats, "game_length": length, "max_hands": 24, "purse": 10**6}
    run_tournament(["caller"], copies=players, seed=1, on_hand=hands.append, **settings)
    repeats = 0
    for hand in hands:
        for seat, name in enumerate(hand.players):
            repeats += posted.get(name, False) and seat != hand.button
            posted[name] = seat != hand.button
    # With an odd player out, three of the four who are seated can have just posted it.
    assert repeats <= (len({hand.game for hand in hands}) // 8 if players % 2 else 0)

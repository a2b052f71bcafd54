import json
from copy import copy
from random import Random

import pytest

from yokohama import (
    AllIn,
    Bet,
    Call,
    Check,
    Entry,
    Fold,
    InputError,
    LeaveGame,
    Mix,
    Player,
    load_run,
    new_hand,
    run_match,
    run_tournament,
)
from yokohama.bots.entries import load_bot
from yokohama.guard.explain import BotError
from yokohama.guard.instance import Equipment
from yokohama.guard.wire import Wire, read_many, write_many
from yokohama.poker.plain import to_json
from yokohama.settings import Settings
from yokohama.testing import assert_legal, check_bot, decide, play_hand


class Opener(Player):
    def __init__(self, raises=0.3, backwards=False):
        self.raises, self.backwards = raises, backwards

    def next_move(self, spot):
        if spot.street != "hole" or spot.seat != spot.button or not spot.can_raise:
            return Call()
        moves = [(Call(), 1 - self.raises), (Bet(spot.min_bet), self.raises)]
        return Mix(dict(moves[::-1] if self.backwards else moves))


def opened(bot, run=run_match, **settings):
    hands = []
    run([bot, "caller"], seed=1, workers=1, on_hand=hands.append, **settings)
    return [hand.history[step].kind for hand in hands for step in hand.mixes]


def test_the_table_draws_by_the_probabilities_and_a_seed_repeats_it():
    kinds = opened(Opener, hands=4000)
    assert len(kinds) == 2000 and 0.27 < kinds.count("raise") / 2000 < 0.33
    assert opened(Opener, hands=200, isolate=True) == opened(Opener, hands=200)
    twice = [opened(Opener, run_tournament, max_hands=100) for _ in range(2)]
    assert twice[0] == twice[1] and set(twice[0]) == {"call", "raise"}


def test_versions_share_their_luck():
    bolder = Entry(Opener, parameters={"raises": 0.4, "backwards": True})
    pairs = set(zip(opened(Opener, hands=600), opened(bolder, hands=600)))
    assert pairs == {("call", "call"), ("call", "raise"), ("raise", "raise")}


def test_the_draw_is_not_the_number_that_the_bot_drew():
    class Twice(Player):
        def next_move(self, spot):
            low = self.rng.random() < 0.5
            return Mix({Fold(): 0.5, Call(): 0.5}) if low and spot.to_call else Call()

    kinds = opened(Twice, hands=2000)
    assert 0.4 < kinds.count("fold") / len(kinds) < 0.6


def test_the_probabilities_are_stored_and_told(tmp_path):
    run_match([Opener, "caller"], 2, seed=1, out=tmp_path / "run")
    (hand,) = [each for each in load_run(tmp_path / "run").hands() if each.mixes]
    assert [(each.kind, each.probability) for each in hand.mixes[2]] == [
        ("call", 0.7),
        ("raise", 0.3),
    ]
    assert f"drawn from: call (70%), raise to {2 * hand.big_blind} (30%)" in str(hand)


@pytest.mark.parametrize(
    ("chances", "reason"),
    [
        ({}, "at least one"),
        ({Call(): 0.5}, "add up to 1"),
        ({Call(): 1.5, Fold(): -0.5}, "from 0 to 1"),
        ({Call(): float("nan")}, "from 0 to 1"),
        ({Call(): "1"}, "from 0 to 1"),
        ({"call": 1}, "not a move"),
        ({Call(): 0.5, Bet(4.5): 0.5}, "whole number"),
        ({Call(): 0.5, LeaveGame(): 0.5}, "cannot be part"),
        ({Call(): 1, Check(): 0}, r"Check\(\) in the Mix: cannot check"),
        ({Call(): 0.999, Bet(3): 0.001}, r"Bet\(3\) in the Mix: a raise to 3 is below"),
    ],
)
def test_a_bad_mix_is_an_illegal_move(chances, reason):
    with pytest.raises(AssertionError, match=reason):
        assert_legal(Mix(chances), new_hand().spot())
    with pytest.raises(AssertionError, match=reason):
        play_hand([[], [Mix(chances)]])


def test_moves_that_come_to_the_same_are_joined():
    hand = play_hand([[], [Mix({AllIn(): 0.25, Bet(200): 0.25, Call(): 0.5, Fold(): 0})]])
    assert [each[:3] for each in hand.mixes[2]] == [("call", 2, 0.5), ("raise", 200, 0.5)]


def test_the_helpers_and_check_take_a_mix():
    class Careless(Player):
        def next_move(self, spot):
            return Mix({Call(): 0.999, Check(): 0.001})

    assert decide(Opener, new_hand().spot()) == Mix({Call(): 0.7, Bet(4): 0.3})
    assert len({play_hand([[], Opener], seed=seed).history[2].kind for seed in range(20)}) == 2
    assert not check_bot(Opener, 30).problems
    assert [each.kind for each in check_bot(Careless, 30).problems] == ["illegal move"]


@pytest.mark.parametrize("variant", ["holdem", "omaha", "draw", "kuhn", "leduc"])
def test_a_spot_has_the_key_of_its_state(variant):
    rng = Random(0)
    for seed in range(20):
        state = new_hand(variant=variant, seed=seed)
        while not state.is_over:
            spot = state.spot()
            sent = Wire().read(json.loads(to_json(Wire().write(spot))))
            assert spot.key() == sent.key() == copy(spot).key() == state.key()
            state.apply(rng.choice(state.moves()))


def test_a_spot_with_other_cards():
    state = new_hand(seed=1)
    state.apply(Call())
    state.apply(Check())
    spot = state.spot()
    other = spot.with_cards(state.hand.cards[1])
    assert other.cards == state.hand.cards[1] != spot.cards and other.key() != spot.key()
    assert other.with_cards(" ".join(spot.cards)) == spot
    for cards, reason in ("As", "has 2 cards"), ("As As", "As"), (spot.board[:2], "on the board"):
        with pytest.raises(InputError, match=reason):
            spot.with_cards(cards)
    with pytest.raises(InputError, match="has no 2c"):
        new_hand(variant="leduc").spot().with_cards("2c")
    many = [spot, other, new_hand(seed=1).spot()]
    assert read_many(json.loads(to_json(write_many(many)))) == many


class Picky(Player):
    def next_move(self, spot):
        if "2c" in spot.cards:
            raise ValueError("a deuce")
        return Mix({Call(): 0.5, Fold(): 0.5}) if "As" in spot.cards else Fold()


class Together(Picky):
    def next_moves(self, spots):
        return [Bet(10 + len(spots)) if self.next_move(spot) else None for spot in spots]


class Changed(Together):
    def next_move(self, spot):
        return Bet(7)


@pytest.mark.parametrize("isolate", [False, True])
def test_a_life_is_asked_about_many_spots_and_a_fault_costs_one(isolate):
    def asked(cls, *hands):
        life = load_bot(Entry(cls), Settings(isolate=isolate).loading).instance(5)
        life.construct(200, Equipment("spare", Random(0)))
        spots = list(map(new_hand().spot().with_cards, hands))
        try:
            outcomes = life.call_many([199] * len(spots), spots, 5)
        finally:
            life.release()
        return [each.detail if isinstance(each, BotError) else each for each in outcomes]

    expected = [Mix({Call(): 0.5, Fold(): 0.5}), "ValueError: a deuce", Fold()]
    assert asked(Picky, "As Ks", "2c 3c", "7d 8d") == expected
    assert asked(Together, "As Ks", "2c 3c", "7d 8d") == expected
    assert asked(Together, "As Ks", "7d 8d") == [Bet(12), Bet(12)]
    assert asked(Changed, "As Ks", "7d 8d") == [Bet(7), Bet(7)]  # not its base's next_moves

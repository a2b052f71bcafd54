import copy
import pickle
import random
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from support.hands import EVERY_GAME, fresh_hands

from yokohama import (
    AllIn,
    Bet,
    Call,
    Check,
    Discard,
    Fold,
    HandState,
    IllegalMove,
    InputError,
    LeaveGame,
    Player,
    Range,
    new_hand,
    run_match,
)
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck
from yokohama.testing import spot, spot_after


def begun(hand):
    hand.advance()
    return HandState(hand, 5.0, 2)


any_state = st.sampled_from(EVERY_GAME).flatmap(fresh_hands).map(begun)
rngs = st.integers(0, 999).map(random.Random)


def played_out(state, seed):
    """Every spot from here on, and the net."""
    rng, seen = random.Random(seed), []
    while not state.is_over:
        seen.append((state.spot(), state.key()))
        moves = state.moves()
        state.apply(rng.choice([*moves, *[moves[isinstance(moves[0], Fold)]] * 3]))
    return seen, state.net


@settings(max_examples=150)
@given(any_state, rngs)
def test_copies_and_pickles_go_on_alike_and_never_affect_the_original(state, rng):
    for _ in range(rng.randrange(12)):
        if not state.is_over:
            state.apply(rng.choice(state.moves()[:3][1:] or state.moves()))
    twins = [
        state.copy(),
        copy.copy(state),
        copy.deepcopy(state),
        pickle.loads(pickle.dumps(state)),
    ]
    played_out(state.copy(), "another way")
    expected = played_out(state, 1)
    assert all(played_out(each, 1) == expected for each in twins) and sum(expected[1]) == 0


@settings(max_examples=150)
@given(any_state, rngs)
def test_a_sample_is_of_that_very_spot_and_a_whole_deck(state, rng):
    for each, _ in played_out(state, rng.random())[0][-12:]:
        sample = each.sample(rng)
        assert sample.spot() == each
        cards = sample.hand.deck.cards
        assert len(set(cards)) == len(cards) and sum(played_out(sample, 1)[1]) == 0


def test_a_draw_that_reshuffles_is_sampled_too():
    state, rng = new_hand(9, variant="draw", max_discards=5, seed=1), random.Random(1)
    while not state.is_over:
        assert state.spot().sample(rng).spot() == state.spot()
        state.apply(state.moves()[-1] if state.hand.drawing else Call())
    assert sum(len(each.drawn) for each in state.hand.exchanges) == 45


def test_hands_that_differ_only_in_hidden_cards_give_the_same_sample_and_key():
    first = new_hand(3, seed=1)
    cards = first.hand.deck.cards
    other = *cards[2:4], *cards[:2], *cards[4:6], *cards[:5:-1]
    second = begun(first.hand.variant.new_hand(first.hand.setup, Deck(other, Chance())))
    samples = [each.spot().sample(random.Random(1)) for each in (first, second)]
    assert first.key() == second.key() and played_out(samples[0], 1) == played_out(samples[1], 1)
    assert played_out(first, 1) != played_out(second, 1)


def test_a_key_tells_suits_streets_bets_and_purses_apart_but_not_the_order_of_cards():
    def key(cards="AhKh", board="2c 3d 4s 5h", moves="call, check, check, check", **more):
        return spot_after(moves, cards, board, **more).sample(random.Random()).key()

    assert key() == key("KhAh", "4s 3d 2c 5h")
    others = key("AsKs"), key(board="2c 3d 5h 4s"), key(moves="raise 4, call, check, check")
    assert len({key(), key(purses=[200, 199]), *others}) == 5


def test_unseen_cards_are_uniform():
    rng, made = random.Random(1), spot("AhKh", "Qh Jh 2c")
    for place in 0, 1, 7, 8:
        seen = Counter(made.sample(rng).hand.deck.cards[place] for _ in range(2000))
        assert len(seen) == 47 and stats.chisquare(list(seen.values())).pvalue > 0.001


def test_ranges_are_dealt_together_by_their_weights():
    rng, made = random.Random(1), spot("2c2d", "Qh Jh 3c", opponents=2)
    ranges = {0: "AhAd, KhKd:0.5, QhQd", 1: Range("AhAs, 9h9d")}
    seen = Counter(
        tuple(map("".join, made.sample(rng, ranges).hand.cards[:2])) for _ in range(3000)
    )
    expected = {("AhAd", "9h9d"): 1500, ("KhKd", "AsAh"): 750, ("KhKd", "9h9d"): 750}
    assert seen.keys() == expected.keys()
    assert stats.chisquare([seen[key] for key in expected], list(expected.values())).pvalue > 0.001
    assert made.sample(rng, ["AsAc", None, None]).hand.cards[0] == ("As", "Ac")
    for bad in {0: "QhQd"}, {0: "AhAd", 1: "AhAs"}, {3: "AA"}, "AA", ["AA"]:
        with pytest.raises(InputError):
            made.sample(rng, bad)


def test_an_isolated_bot_samples_as_one_in_this_process_does():
    here, there = (run_match(["planner", "mixer"], 20, seed=1, isolate=x) for x in (False, True))
    assert here == there and not here.faults


def test_a_tables_spot_has_the_key_that_training_saw():
    class Keyed(Player):
        def next_move(self, spot):
            keys.add(spot.sample(self.rng).key())
            return Call()

    keys = set()
    run_match([Keyed, "caller"], 60, variant="kuhn", seed=1, workers=1)
    trained = {new_hand(purses=100, variant="kuhn", seed=seed).key() for seed in range(30)}
    assert len(keys) == 6 and len(trained) == 3 and trained < keys


def test_the_moves_on_offer():
    state = new_hand(seed=1)
    assert (state.turn, state.moves()) == (1, [Fold(), Call(), Bet(4), Bet(200)])
    state.apply(Call())
    assert state.moves() == [Check(), Bet(4), Bet(200)]
    state.apply(AllIn())
    assert state.moves() == [Fold(), Call()]
    state.apply(Fold())
    assert (state.turn, state.is_over, state.net, state.moves()) == (None, True, (2, -2), [])
    assert new_hand(betting="limit").moves()[2:] == [Bet(4)]
    assert new_hand(variant="omaha", blinds=(5, 10)).moves()[2:] == [Bet(20), Bet(30)]


@pytest.mark.parametrize(
    "move", [Check(), Bet(3), Bet(201), Bet(4.5), None, Discard(), LeaveGame()]
)
def test_an_illegal_move_raises_and_changes_nothing(move):
    state = new_hand(seed=1)
    with pytest.raises(IllegalMove, match="fold, call 1 or bet 4 to 200"):
        state.apply(move)
    assert played_out(state, 1) == played_out(new_hand(seed=1), 1)


def test_stakes_default_to_the_variants_own():
    pots = {name: new_hand(variant=name).spot().pot for name in ("holdem", "draw", "leduc", "kuhn")}
    assert pots == {"holdem": 3, "draw": 4, "leduc": 2, "kuhn": 2}
    assert new_hand(variant="leduc", ante=5).moves()[-1] == Bet(10)
    assert (
        new_hand(purses=np.array([50, 60, 70]), blinds=np.array([1, 2]), seed=np.int64(1))
        .spot()
        .purse
        == 70
    )


@pytest.mark.parametrize(
    "given",
    [
        {"seats": 1},
        {"seats": 3, "purses": [5, 5]},
        {"purses": 2.0},
        {"purses": {1: 2, 3: 4}},
        {"variant": "kuhn", "blinds": (5, 10), "ante": 1},
        {"blinds": (2, 1)},
        {"variant": "stud"},
        {"raise_cap": 3},
        {"betting": "limit", "raise_cap": [3, 4]},
        {"timeout": 1},
        {"seed": 1.5},
    ],
    ids=str,
)
def test_a_bad_setting_is_refused(given):
    new_hand(purses=2, seats=2)  # which is remembered, and must not excuse 2.0
    with pytest.raises(InputError):
        new_hand(**given)


def test_asking_at_the_wrong_time_says_what_to_check():
    state = new_hand()
    with pytest.raises(InputError, match="is_over"):
        _ = state.net
    state.apply(Fold())
    for ask in state.spot, state.key:
        with pytest.raises(InputError, match="is_over"):
            ask()


def test_the_cap_is_for_each_street_and_leaves_out_the_blinds():
    def raises(**cap):
        state, counts = new_hand(betting="limit", **cap), defaultdict(int)
        while not state.is_over:
            counts[state.spot().street] += state.spot().can_raise
            state.apply(state.moves()[-1])
        return list(counts.values()), max(state.net)

    assert raises(seed=1) == ([4, 4, 4, 4], 50)
    assert raises(seed=1, raise_cap="3 4 4 4") == ([3, 4, 4, 4], 48)


def test_a_policy_that_the_last_release_pickled_by_key_still_plays():
    policy = pickle.loads(Path(__file__).with_name("policy-2.pickle").read_bytes())
    found = 0
    for variant in "leduc", "holdem", "draw":
        state = new_hand(variant=variant, seed=1)
        while not state.is_over:
            assert policy[state.spot().sample(random.Random(0)).key()] == [variant, found]
            found += 1
            state.apply(state.moves()[-1 if found % 3 == 1 else 1 % len(state.moves())])
    assert found == len(policy) == 13


def test_a_spot_whose_history_is_read_late_shows_it_as_it_was():
    state, kept, histories = new_hand(3, seed=1), [], []
    while not state.is_over:
        kept.append(state.spot())
        histories.append(state.copy().spot().history)
        state.apply(Call())
    assert [len(each) for each in histories] == list(range(2, 14))
    assert [spot.history for spot in reversed(kept)] == histories[::-1]

import math
import pickle
from random import Random

import pytest

from yokohama import AllIn, Bet, Call, Check, Discard, Fold, IllegalMove, InputError, new_hand


def test_chosen_cards_are_dealt_and_the_rest_follow_the_seed():
    def played(seed):
        state = new_hand(3, cards=[None, "As Ks"], board="2c 7d Jh Qh", seed=seed)
        while not state.is_over:
            state.apply(Call())
        return state.hand

    hand = played(1)
    assert hand.cards[1] == ("As", "Ks") and hand.board[:4] == ("2c", "7d", "Jh", "Qh")
    assert len(set(sum(hand.cards, hand.board))) == 11
    assert hand.cards == played(1).cards != played(2).cards


@pytest.mark.parametrize("explicit", [False, True])
@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"cards": "As Ks"}, "as a list"),
        ({"cards": [None, None, "As Ks"]}, "up to 2 seats"),
        ({"cards": ["As"]}, "has 2 cards"),
        ({"cards": ["As Ks"], "board": "As"}, "As"),
        ({"board": "2c 3c 4c 5c 6c 7c"}, "has 5 cards"),
        ({"cards": ["2c"], "variant": "kuhn"}, "has no 2c"),
    ],
)
def test_cards_that_cannot_be_dealt_are_refused(given, reason, explicit):
    with pytest.raises(InputError, match=reason):
        new_hand(**given, explicit_chance=explicit)


def test_an_all_in_stops_for_each_card_that_was_not_chosen():
    state = new_hand(cards={1: "As Ah"}, board="2c 7d", explicit_chance=True)
    assert (state.turn, state.is_over, state.moves()) == (None, False, [])
    assert len(state.outcomes()) == math.comb(48, 2)
    for wrong in state.spot, state.key, lambda: state.net, lambda: state.apply(Call()):
        with pytest.raises(InputError, match="cards are due"):
            wrong()
    for cards, reason in ("Ks", "deal 2 cards"), ("Ks 7d", "not among"):
        with pytest.raises(InputError, match=reason):
            state.deal(cards)
    state.deal("Ks Kh")
    with pytest.raises(InputError, match="no cards are due"):
        state.deal("3c")
    state.apply(AllIn())
    state.apply(Call())
    for left, card in (46, "9h"), (45, "3s"), (44, "Kd"):
        assert [chance for _, chance in state.outcomes()] == [1 / left] * left
        state.deal(card)
    assert state.is_over and state.outcomes() == [] and state.net == (200, -200)


@pytest.mark.parametrize(("variant", "seats"), [("holdem", 3), ("leduc", 2), ("draw", 9)])
def test_a_walk_deals_no_card_to_two_places_and_copies_and_pickles(variant, seats):
    rng = Random(0)
    for seed in range(5):
        hands = new_hand(seats, variant=variant, seed=seed).hand.cards
        state = new_hand(seats, variant=variant, cards=hands, explicit_chance=True)
        while not state.is_over:
            before, state = state, rng.choice([state.copy(), pickle.loads(pickle.dumps(state))])
            shown = repr(before)
            if state.is_chance:
                assert sum(chance for _, chance in state.outcomes()) == pytest.approx(1)
                state.deal(rng.choice(state.outcomes())[0])
            else:
                state.apply(state.moves()[-1] if state.hand.drawing else Call())
            assert repr(before) == shown
        held = sum(state.hand.cards, state.hand.board)
        assert len(set(held)) == len(held) and sum(state.net) == 0


def test_an_illegal_discard_changes_nothing():
    state = new_hand(
        variant="draw", cards=["2c 3c 4c 5c 7d", "2d 3d 4d 5d 7h"], explicit_chance=True
    )
    state.apply(Check())
    state.apply(Check())
    with pytest.raises(IllegalMove, match="do not hold"):
        state.apply(Discard("As"))
    state.apply(Discard("7d"))
    assert len(state.outcomes()) == 42


def test_moves_offers_the_sizes_asked_for():
    state = new_hand()
    assert state.moves(sizes=(1, 0.5, 0.1, math.inf)) == [Fold(), Call(), Bet(4), Bet(6), Bet(200)]
    assert state.moves(sizes=()) == [Fold(), Call()]
    assert new_hand(betting="limit").moves(sizes=[0.5, 2]) == [Fold(), Call(), Bet(4)]
    for sizes in [-1], "pot", [math.nan]:
        with pytest.raises(InputError, match="fractions of the pot"):
            state.moves(sizes=sizes)

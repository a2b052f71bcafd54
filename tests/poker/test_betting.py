import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.hands import EVERY_GAME, fresh_hands, new_hand, random_move, turns

from yokohama.errors import IllegalMove
from yokohama.poker.pots import pots_of
from yokohama.poker.seats import seats_after
from yokohama.poker.table import ALL_IN, BET, CALL, CHECK, FOLD, Rules

any_hand = st.sampled_from([*EVERY_GAME, Rules(), Rules("draw", "contest", 5, True)]).flatmap(
    fresh_hands
)


def state_of(hand):
    values = {name: getattr(hand, name) for name in dir(hand) if name[:2] != "__"}
    values = {name: value for name, value in values.items() if not callable(value)}
    del values["is_all_in"], values["actions"]  # its `history` shows those
    return {name: list(value) if type(value) is list else value for name, value in values.items()}


def play(hand, rng):
    if not hand.drawing:
        hand.act(*random_move(hand, rng))
    elif rng.random() < 0.1:
        hand.act(FOLD)
    else:
        hand.discard(hand.cards[hand.turn][: rng.randint(0, hand.setup.rules.max_discards)])


@settings(max_examples=500)
@given(any_hand, st.randoms(use_true_random=True))
def test_chips_are_conserved_and_every_hand_ends(hand, rng):
    chips = sum(hand.setup.purses)
    for count, _ in enumerate(turns(hand)):
        assert count < 2000
        assert sum(hand.purses) + hand.pot == chips
        assert min(hand.purses) >= 0
        assert sum(pot.amount for pot in hand.pots()) == hand.pot
        if not hand.drawing and rng.random() < 0.05:
            for _ in range(rng.randint(1, 3)):  # after the first, the betting may have closed
                if len(hand.live) > 1 and (able := [x for x in hand.live if hand.purses[x]]):
                    hand.forfeit(rng.choice(able))
        else:
            play(hand, rng)
    record = hand.settle()
    assert sum(record.purses) == chips
    for seat, (before, after) in enumerate(zip(hand.setup.purses, record.purses)):
        assert 0 <= after <= sum(min(before, other) for other in hand.setup.purses)
        assert seat in hand.live or after <= before


@settings(max_examples=200)
@given(any_hand, st.randoms(use_true_random=True))
def test_what_is_offered_is_accepted_and_all_else_refused_without_a_change(hand, rng):
    for seat in turns(hand):
        if hand.drawing:
            before, own = state_of(hand), hand.cards[seat]
            for cards in [own[0]] * 2, hand.cards[seat - 1][:1], own + own[:1]:
                with pytest.raises(IllegalMove):
                    hand.discard(cards)
            with pytest.raises(IllegalMove):
                hand.act(CALL)
            assert state_of(hand) == before
        else:
            called, most = hand.bets[seat] + hand.to_call, hand.bets[seat] + hand.purses[seat]
            edges = {0, called, hand.standing, hand.min_bet, hand.max_bet, most}
            amounts = {edge + step for edge in edges for step in (-1, 0, 1)}
            top = most if hand.setup.rules.betting == "contest" else hand.max_bet
            moves = {(FOLD, 0): True, (CALL, 0): True, (ALL_IN, 0): True, ("dance", 0): False}
            moves[CHECK, 0] = not hand.to_call
            moves |= {(BET, n): n == called or hand.min_bet <= n <= top for n in amounts}
            before = state_of(hand)
            assert state_of(hand.copy()) == before
            for move, is_legal in moves.items():
                if is_legal:
                    hand.copy().act(*move)
                else:
                    with pytest.raises(IllegalMove):
                        hand.act(*move)
                assert state_of(hand) == before
        play(hand, rng)


@given(any_hand, st.randoms(use_true_random=True))
def test_the_view_built_from_the_history_is_the_true_state(hand, rng):
    for _ in turns(hand):
        seats = seats_after(hand.setup, hand.history, hand.street)
        assert [seat.purse for seat in seats] == hand.purses
        assert [seat.bet for seat in seats] == hand.bets
        assert {i for i, seat in enumerate(seats) if seat.state != "folded"} == set(hand.live)
        assert pots_of(hand.setup, seats) == hand.pots()
        play(hand, rng)


def test_the_last_player_with_chips_is_asked_only_when_really_behind():
    assert new_hand([4, 100]).turn is None
    assert new_hand([5, 100]).turn is None
    assert new_hand([7, 100]).turn == 1
    assert new_hand([100, 3]).turn is None


def test_all_in_calls_when_raising_is_closed():
    hand = new_hand([55, 300, 300])
    for move in (BET, 40), (ALL_IN, 0), (CALL, 0), (ALL_IN, 0):
        hand.act(*move)
    assert hand.history[-1][1:] == (2, "call", 15, 55)


def test_a_raise_is_allowed_though_no_opponent_could_match_it():
    hand = new_hand([20, 20, 300, 50])
    hand.act(BET, 30)
    hand.act(BET, 50)
    hand.act(FOLD)
    hand.act(FOLD)
    assert not hand.can_raise
    hand = new_hand([20, 20, 50, 300])
    hand.act(ALL_IN)
    assert (hand.can_raise, hand.min_bet) == (True, 90)

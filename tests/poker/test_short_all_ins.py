"""The tournament rules for limit (TDA 47-B) and pot-limit (TDA 54-B)."""

import pickle
import random
from pathlib import Path

import pytest
from support.hands import new_hand, random_move, turns

import yokohama
from yokohama import Bet, Call, load_run, run_tournament, verify
from yokohama.bots.adapters.acpc_game import parse_game
from yokohama.poker.structures import STRUCTURES
from yokohama.poker.table import ALL_IN, CALL
from yokohama.settings import MatchSettings, RuleSettings
from yokohama.testing.replay import replay_hand

DEEP = 500


def on_the_flop(behind, moves, betting="limit", cap=4):
    """Bets are 20. In `moves`, r is the most that can be bet, and c a check or a call."""
    rules = RuleSettings(betting=betting, raise_cap=cap).rules
    hand = new_hand([20 + each for each in behind], (10, 20, 0), rules=rules)
    for move in "c" * len(behind) + moves:
        hand.act(ALL_IN if move == "r" else CALL)
        hand.advance()
    return hand.can_raise and (hand.min_bet, hand.max_bet)


@pytest.mark.parametrize(
    ("behind", "moves", "cap", "half_bet", "full_bet"),
    [
        ([DEEP, 30, DEEP], "rrc", 4, 50, False),  # half a raise reopens
        ([DEEP, 29, DEEP], "rrc", 4, False, False),
        ([DEEP, 10, DEEP], "crc", 4, 30, False),  # and half a bet, for one who checked
        ([DEEP, 9, DEEP], "crc", 4, False, False),
        ([DEEP, 30, DEEP], "rr", 4, 50, 50),
        ([DEEP, 29, DEEP], "rr", 4, 40, 49),  # less is completed
        ([DEEP, 9, DEEP], "cr", 4, 20, 29),
        ([DEEP, 29, DEEP], "rrr", 4, 60, 69),  # which reopens
        ([DEEP, 30, DEEP], "rr", 2, False, False),  # half counts towards the cap
        ([DEEP, 29, DEEP], "rr", 2, 40, False),
        ([DEEP, 29, DEEP], "rrr", 3, 60, False),
        ([DEEP, 9, DEEP], "crrr", 2, False, None),  # and so does completing
        ([DEEP, 26, DEEP, 32], "rrcr", 4, 52, False),  # short all-ins add up
        ([DEEP, 26, DEEP, 32], "rrcrc", 4, False, False),  # but not for one who called some
        ([DEEP, 23, 26, DEEP], "rrr", 4, 40, 46),
        ([DEEP, 29, DEEP], "rrcc", 4, 40, 40),  # the next street starts clean
    ],
)
def test_the_raise_after_a_short_all_in(behind, moves, cap, half_bet, full_bet):
    assert on_the_flop(behind, moves, cap=cap) == (half_bet and (half_bet, half_bet))
    if full_bet is not None:
        assert on_the_flop(behind, moves, "full-bet-limit", cap) == (full_bet and (full_bet,) * 2)


@pytest.mark.parametrize("blinds", [(9000, 9000), (9000, 100), (30, 9000), (30, 1)])
def test_short_blinds_count_in_full_before_the_flop_and_not_after(blinds):
    state = yokohama.new_hand(purses=[*blinds, 9000, 9000], blinds=(100, 200), variant="omaha")
    assert state.spot().max_bet == 700
    state.apply(Bet(700))
    assert state.copy().spot().max_bet == 2400
    while not state.spot().board:
        state.apply(Call())
    assert state.spot().max_bet == state.spot().pot


def test_a_game_of_the_acpc_is_the_same_by_either_rule():
    """Its dealer raises any all-in by a full bet, and counts it towards the cap."""
    game = MatchSettings(
        **parse_game(
            "limit\nnumPlayers 3\nnumRounds 4\nblind 5 10 0\nraiseSize 10 10 20 20\n"
            "firstPlayer 3 1 1 1\nmaxRaises 3 4 4 4\nnumSuits 4\nnumRanks 13\nnumHoleCards 2\n"
            "numBoardCards 0 3 1 1\nstack 70 70 70"
        )
    )
    dealers, short = game.rules._replace(betting="full-bet-limit"), 0
    for seed in range(300):
        rng = random.Random(seed)
        ours, its = (new_hand([game.purse] * 3, rules=each) for each in (game.rules, dealers))
        for _ in zip(turns(ours), turns(its), strict=True):
            assert (ours.turn, ours.min_bet, ours.max_bet) == (its.turn, its.min_bet, its.max_bet)
            short += 0 < ours.max_bet - ours.standing < ours.full_raise
            move = random_move(ours, rng)
            ours.act(*move), its.act(*move)
    assert short > 20


def failure_of(variant, blinds, stacks, actions):
    cards = "????" * (2 if variant == "PO" else 1)
    deal = [f"d dh p{seat + 1} {cards}" for seat in range(len(stacks))]
    Path("hand.phh").write_text(
        f"variant = {variant!r}\nantes = 0\nblinds_or_straddles = {blinds}\nmin_bet = 20\n"
        f"small_bet = 20\nbig_bet = 40\nstarting_stacks = {stacks}\n"
        f"actions = {deal + actions.split(',')}"
    )
    return next((each.action - len(deal) for each in verify("hand.phh").failures), None)


@pytest.mark.parametrize(
    ("variant", "blinds", "stacks", "actions", "wrong"),
    [
        ("FT", [10, 20], [50, DEEP, DEEP], "p3 cbr 40,p1 cbr 50,p2 cc,p3 cbr 70", None),
        ("FT", [10, 20], [49, DEEP, DEEP], "p3 cbr 40,p1 cbr 49,p2 cc,p3 cbr 60", 3),
        ("FT", [10, 20], [DEEP, DEEP, 25], "p3 cbr 25,p1 cbr 40,p2 cbr 60", None),
        ("FT", [10, 20], [DEEP, DEEP, 25], "p3 cbr 25,p1 cbr 45,p2 cbr 65", None),
        ("FT", [10, 20], [DEEP, DEEP, 25], "p3 cbr 25,p1 cbr 45,p2 cbr 60", 2),
        ("FT", [10, 20], [DEEP, DEEP, 25], "p3 cbr 25,p1 cbr 42", 1),
        ("PO", [10, 20], [DEEP, 5, DEEP], "p3 cbr 70", None),
        ("PO", [10, 20], [DEEP, 5, DEEP], "p3 cbr 71", 0),
        ("PO", [0, 20], [DEEP] * 3, "p3 cbr 70", None),
        ("PO", [0, 20], [DEEP] * 3, "p3 cbr 71", 0),
    ],
)
def test_verify_takes_either_rule_and_nothing_else(variant, blinds, stacks, actions, wrong):
    assert failure_of(variant, blinds, stacks, actions) == wrong


def test_hands_that_were_stored_as_limit_under_the_full_bet_rule_still_replay(monkeypatch):
    bots = [yokohama.Entry("maniac", purse=purse) for purse in (12, 200, 200)]
    with monkeypatch.context() as patch:
        patch.setitem(STRUCTURES, "limit", STRUCTURES["full-bet-limit"])
        state = yokohama.new_hand(purses=[200, 200, 12], blinds=(5, 10), betting="limit")
        state.apply(Bet(12)), state.apply(Bet(22))
        pickled = pickle.dumps(state)
        run_tournament(bots, seed=1, betting="limit", max_hands=1, repeat=6, workers=1, out="run")
    assert pickle.loads(pickled).spot().max_bet == 32
    run = load_run("run")
    assert verify(*run.export("out.phhs", "phh")).passed == 6
    odd = next(hand for hand in run.hands() if any(each.total == 22 for each in hand.history))
    told = replay_hand("run", odd.id, "maniac", "Maniac-2")
    assert "would play Bet(" in told and "illegal" not in told and "fail" not in told


@pytest.mark.parametrize("betting", ["limit", "full-bet-limit", "pot-limit"])
def test_exported_tournaments_verify(betting):
    bots = [yokohama.Entry(bot, count=3) for bot in ("maniac", "mixer")]
    run_tournament(bots, seed=1, betting=betting, purse=53, repeat=8, workers=1, out="run")
    run = load_run("run")
    assert verify(*run.export("out.phhs", "phh")).passed == run.result.hands

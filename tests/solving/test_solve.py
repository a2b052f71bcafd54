import itertools
import signal
import threading

import attrs
import numpy as np
import pytest
from support.solving import CHIPS, RANGES, RIVER, TURN

from yokohama import (
    AllIn,
    Bet,
    Call,
    Check,
    Fold,
    InputError,
    Player,
    Range,
    new_hand,
    run_match,
    solve,
)
from yokohama.testing import assert_legal, spot_after

DRY = "Ks 9h 4d 2c 7s"
POLAR = ["AA, 65s, 53s", "KQs"]


@pytest.fixture(scope="module")
def river():
    return solve(RIVER, RANGES, **CHIPS, target=0.00002)


@pytest.fixture(scope="module")
def turn():
    return solve(TURN, RANGES, **CHIPS, target=0.002)


def decisions(point):
    return 0 if point.is_over else 1 + sum(decisions(point.after(move)) for move in point.moves)


def test_the_river_and_the_turn_have_the_values_that_other_solvers_find(river, turn):
    assert river.value == pytest.approx(91.106, abs=0.002) and decisions(river) == 20
    assert turn.value == pytest.approx(92.53, abs=0.03)


@pytest.mark.parametrize("purse", [50, 100, 300])
def test_a_polar_range_against_a_bluff_catcher_plays_as_the_textbook_says(purse):
    solution = solve(DRY, POLAR, pot=100, purse=purse, bets=[], target=0.0001)
    bettor = solution.after(AllIn()).ranges[0]
    bluffs = sum(bettor.weight(cards) for cards in Range("65s, 53s"))
    assert solution.mix("AhAd")[Bet(purse)] > 0.99
    assert bluffs / 6 == pytest.approx(purse / (100 + purse), abs=0.01)
    assert solution.after(AllIn()).mix()[Call()] == pytest.approx(100 / (100 + purse), abs=0.01)


def test_threads_do_not_change_the_result():
    for board, bets in (TURN, [1]), ("Td 9d 6h", []):
        one, three = (
            solve(board, POLAR, **CHIPS, bets=bets, target=0.05, threads=n) for n in (1, 3)
        )
        assert (one.value, one.mix("AhAd")) == (three.value, three.mix("AhAd"))


def test_a_line_is_moves_and_cards_or_words(turn):
    point = turn.after(Call(), Bet(100), Bet(500), Call(), "2s")
    same = turn.after("Check, BET 100; raise to 500 call 2♠")
    assert (point.board, point.pot, point.turn) == (same.board, 1200, 0)
    assert point.moves == [Check(), Bet(400)] and point.names == ["check", "all-in"]
    assert point.ranges == same.ranges and "2s2h" not in point.ranges[1]
    chance = turn.mix("QsQh")[Check()] * turn.after("check, bet 100").mix("QsQh")[Bet(500)]
    assert point.ranges[0].weight("QsQh") == pytest.approx(chance)
    assert point.after("all in").worth("QsQh")[Fold()] == 0
    due, over = turn.after("check check"), turn.after("all-in call")
    assert (due.turn, due.is_over, due.moves, over.is_over) == (None, False, [], True)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda s: s.after("bet 150"), "moves are check, bet 100, bet 200, all-in"),
        (lambda s: s.after("2s"), "the first is to act"),
        (lambda s: s.after("check check check"), "a card is due"),
        (lambda s: s.after("check check Td"), "duplicate card"),
        (lambda s: s.after("bet 100, fold").mix(), "the betting is over"),
        (lambda s: s.after("limp"), "not a move or a card"),
        (lambda s: s.mix("7c2d"), "not in the range"),
        (lambda s: s.after("check check As").worth("AsAh"), "on the board"),
    ],
)
def test_what_is_not_in_the_tree_is_named(turn, ask, words):
    with pytest.raises(InputError, match=words):
        ask(turn)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"board": "Ks 9h"}, "3, 4 or 5 cards"),
        ({"ranges": "AA"}, "give two ranges"),
        ({"ranges": ["AA", "KsKh"]}, "second range has no hand"),
        ({"ranges": ["AsAh", "AsQd"]}, "shares a card"),
        ({"pot": 0}, "pot must be from 1"),
        ({"purse": 2.5}, "purse must be a whole number"),
        ({"bets": [50, 100]}, "fractions of the pot"),
        ({"raises": "1"}, "fractions of the pot"),
        ({"bets": [float("nan")]}, "fractions of the pot"),
        ({"bets": itertools.repeat(1)}, "up to 10 sizes"),
        ({"bets": np.array(1)}, "fractions of the pot"),
        ({"ranges": ["AA", range(10**12)]}, "card"),
        ({"ranges": ["AA", np.array(1)]}, "not a range"),
        ({"target": -1}, "share of the pot"),
        ({"threads": 0}, "threads must be"),
        ({"seconds": 0}, "seconds must be"),
        ({"board": "Td 9d 6h", "ranges": ["any", "any"]}, "MB.*fewer sizes"),
        ({"board": TURN, "ranges": RANGES, "memory_mb": 5}, "limit on memory is 5"),
        ({"purse": 10**9, "raises": [0.1, 0.2, 0.3]}, "fewer or larger sizes"),
    ],
)
def test_bad_arguments_are_named(change, words):
    with pytest.raises(InputError, match=words):
        solve(**{"board": DRY, "ranges": POLAR, **CHIPS} | change)


def test_a_hand_that_meets_only_the_rarest_hands_has_its_chance():
    ranges = ["AsAd, 2c2d", "AsAh, KK:1e-30"]
    solution = solve(TURN, ranges, pot=10, purse=10, seconds=10**400)
    assert solution.after("check, check, 2c").likelihood("AsAd") == 1


def test_numbers_may_come_from_numpy():
    plain = solve(DRY, POLAR, pot=101, purse=300, bets=0.5)
    other = solve(DRY, POLAR, pot=np.int64(101), purse=300.0, bets=np.array([0.5]))
    assert plain.value == other.value and plain.pot == 101


def test_a_time_limit_gives_what_was_reached():
    solution = solve(TURN, RANGES, **CHIPS, target=0, seconds=0.05)
    assert solution.iterations < 1000 and 0 < solution.exploitability < 10


def test_ctrl_c_stops_every_thread():
    timer = threading.Timer(0.1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        solve(TURN, RANGES, **CHIPS, target=0, threads=2)
    assert not [each for each in threading.enumerate() if "solver" in each.name]


def test_a_bots_solve_yields_to_the_timeout():
    stopped = threading.Event()

    class Endless(Player):
        def next_move(self, spot):
            if spot.street == "turn" and not stopped.is_set():
                try:
                    spot.solve([None, None], target=0, seconds=1000, threads=2, bets=[1])
                finally:
                    stopped.set()
            return Call()

    result = run_match([Endless, "caller"], 2, seed=1, timeout=0.3, load_timeout=0.5, workers=1)
    assert stopped.wait(20) and result.faults[0].kind == "timeout"


def test_a_bots_solve_that_has_no_time_says_so_rather_than_play_at_random():
    spot = attrs.evolve(spot_after("raise 50, call, check, check", "KhQh", TURN), timeout=1e-6)
    with pytest.raises(InputError, match=r"nearly random.*longer timeout"):
        spot.solve(RANGES)
    assert spot.solve(RANGES, seconds=1e-6)  # which asks for whatever has been reached


def river_spot(line, cards):
    return spot_after(f"raise 50, call, check, check, check, check, {line}", cards, DRY)


def test_a_spot_is_solved_with_the_bets_really_made():
    hands = "KhQh", "KdQd", "KcQc"
    for bet in 7, 37, 130:
        mixes = [river_spot(f"bet {bet}", h).solve(POLAR, bets=[], target=2e-4) for h in hands]
        assert all(Fold() in mix and not mix.problem() for mix in mixes)
        # Any less, and a bluff of this size would do better than giving up.
        assert np.mean([1 - mix[Fold()] for mix in mixes]) >= 100 / (100 + bet) - 0.02


def test_a_spots_answer_is_that_of_the_same_solve():
    spot = river_spot("check", "KhQh")
    solution = solve(DRY, POLAR, pot=spot.pot, purse=spot.purse)
    by_seat = {1 - spot.seat: POLAR[0], spot.seat: POLAR[1]}
    expected = dict(solution.after("check").mix("KhQh"))
    assert dict(spot.solve(POLAR)) == dict(spot.solve(by_seat)) == pytest.approx(expected, abs=0.01)


def test_cards_outside_ones_own_range_are_still_played_well():
    assert river_spot("bet 150", "KhKd").solve(POLAR)[Call()] > 0.99
    assert river_spot("bet 150", "3h2h").solve(["AA", "KQs"])[Fold()] > 0.99


@pytest.mark.parametrize("betting", ["no-limit", "pot-limit", "limit"])
def test_every_move_is_legal_with_unequal_purses_and_a_player_who_left(betting):
    hand = new_hand(purses=[60, 35, 200], betting=betting, seed=1)
    while len(hand.spot().board) < 4:
        hand.apply(Call())
    hand.apply(hand.moves()[1])
    hand.apply(Fold())
    while not hand.is_over:
        spot = hand.spot()
        mix = spot.solve(["10%", "10%"], bets=[1], target=0.1)
        for move in mix:
            assert_legal(move, spot)
        hand.apply(list(mix)[min(2, len(mix) - 1)])


@pytest.mark.parametrize(
    ("table", "words"),
    [({}, "before the flop"), ({"variant": "omaha"}, "only hold'em"), ({"seats": 3}, "not 2")],
)
def test_other_spots_are_refused(table, words):
    hand = new_hand(**table)
    while table and not hand.spot().board:
        hand.apply(Call())
    with pytest.raises(InputError, match=words):
        hand.spot().solve(POLAR)


def test_a_solution_and_its_points_are_shown_as_the_commands_table(river):
    for shown in str(river), river._repr_html_():
        assert "The first player, on" in shown and "Worth" in shown and "value is 91.1" in shown
    facing = river.after(AllIn())
    for shown in str(facing), facing._repr_html_():
        assert "The second player, on" in shown and "Fold" in shown and "value is" not in shown
    over = facing.after(Fold())
    assert str(over) == repr(over) and over._repr_html_() is None


@pytest.mark.parametrize("progress", [None, False, lambda *_: None])
def test_a_terminal_shows_a_bar_unless_progress_is_given(progress, monkeypatch, capsys):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("yokohama.progress.DELAY_SECONDS", -1)
    solve(DRY, POLAR, pot=100, purse=100, progress=progress)
    assert ("Solving" in capsys.readouterr().err) == (progress is None)

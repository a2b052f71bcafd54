from collections import defaultdict

import numpy as np
import pytest
from support.bots import Wild
from support.cli import yokohama

from yokohama import (
    AllIn,
    Bet,
    Call,
    Check,
    Discard,
    Fold,
    IllegalMove,
    InputError,
    Mix,
    Player,
    load_run,
    new_hand,
    run_comparison,
    run_match,
)
from yokohama.envs import action_mask, action_of, move_of, observe
from yokohama.testing import replay_hand


@pytest.mark.parametrize(
    "game",
    [
        {"ante": 1},
        {"betting": "limit"},
        {"variant": "omaha"},
        {"variant": "draw"},
        {"variant": "leduc"},
    ],
)
def test_decisions_are_the_spots_that_the_bot_had_and_the_actions_that_it_chose(game):
    had, fractions = defaultdict(list), (0, 0.4, 2)

    class Explorer(Player):
        def next_move(self, spot):
            action = self.rng.choice(list(np.flatnonzero(action_mask(spot, fractions))))
            had[spot.setup.game, spot.number].append((spot, action))
            return move_of(action, spot, fractions)

        next_draw = next_move

    run_match([Explorer, Wild, "caller"], 45, seed=1, out="run", workers=1, **game)
    for hand in load_run("run").hands():
        pairs, expected = hand.decisions("Explorer"), had.pop((hand.game, hand.number), [])
        assert [(spot, action_of(move, spot, fractions)) for spot, move in pairs] == expected
        for (spot, _), (real, _) in zip(pairs, expected):
            assert spot.key() == real.key() and (observe(spot) == observe(real)).all()
    assert not had


def test_a_move_that_was_made_for_a_player_is_not_its_decision():
    class Crasher(Player):
        def next_move(self, spot):
            return Call() if spot.street == "hole" else 1 / 0

    hands = []
    run_match([Crasher, "caller"], 2, seed=1, on_hand=hands.append)
    assert {move for hand in hands for _, move in hand.decisions("Crasher")} == {Call(), Check()}
    assert all(len(hand.decisions("Crasher")) == 1 for hand in hands)
    assert hands[0].decisions("Elsewhere") == []
    for wrong in "crasher", 0, None:
        with pytest.raises(InputError, match=r"give one of .*'Crasher'"):
            hands[0].decisions(wrong)


def test_any_legal_move_has_the_nearest_action_that_is_not_masked():
    state = new_hand(seed=1, purses=[200, 200], blinds=(1, 2))
    spot = state.spot()
    moves = Fold(), Call(), Bet(2), Bet(4), Bet(7), Bet(150), AllIn()
    assert [action_of(move, spot) for move in moves] == [0, 1, 1, 2, 3, 4, 4]
    for illegal in Check(), Bet(3), Bet(201), Discard():
        with pytest.raises(IllegalMove):
            action_of(illegal, spot)
    for wrong in (spot, Call()), ("call", spot), (Mix({Call(): 1}), spot):
        with pytest.raises(InputError, match="one move and then its spot"):
            action_of(*wrong)
    free, facing_all_in = state.copy(), state
    free.apply(Call())
    facing_all_in.apply(AllIn())
    assert action_of(Fold(), free.spot()) == action_of(AllIn(), facing_all_in.spot()) == 1


def test_replay_takes_hands_as_they_are_printed():
    run_comparison("rock", "caller", ["caller"], 1100, seed=1, out="run")
    run = load_run("run")
    assert yokohama("replay", "run", "--hand", "1,047").stdout == f"{run.hand(1047)}\n"
    for typed in "497/1047", " 497 / 1,047,":
        assert replay_hand("run", typed) == f"{run.hand(497)}\n\n{run.hand(1047)}"
    old, new = replay_hand("run", "1047/497", player="Rock").split("\n\n")
    assert "Rock would play" in new and old == str(run.hand(1047))
    for typed in "10,47", "1/2/3", "", "1/", "-1", "1.5", "0", "1/9,999", "9" * 5000:
        with pytest.raises(InputError, match="there is no hand"):
            replay_hand("run", typed)
    for typed in "5/6", "5/5", "5/280", "497/1048":
        with pytest.raises(InputError, match="not one deal"):
            replay_hand("run", typed)

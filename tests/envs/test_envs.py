import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from pettingzoo.test import api_test, seed_test
from support.bots import Folder, Listener, Shared

from yokohama import Bet, Call, Discard, Entry, Fold, InputError, NextDraw, Player, StopRound
from yokohama.envs import action_mask, aec_env, gym_env, move_of, observe
from yokohama.testing import assert_legal, spot, spot_after, spots

GAMES = [
    {},
    {"seats": 3, "variant": "draw"},
    {"variant": "leduc"},
    {"purses": [9, 50, 70], "variant": "omaha"},
]
games = pytest.mark.parametrize("game", GAMES, ids=str)


@games
@pytest.mark.filterwarnings("ignore:.*(Observation|observation)")
def test_pettingzoos_own_tests_pass(game):
    api_test(aec_env(render_mode="ansi", **game), 200)
    seed_test(lambda: aec_env(**game))


@games
@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")  # of other tests' bots
def test_gymnasiums_own_check_passes(game):
    check_env(gymnasium.make("yokohama/Poker-v0", render_mode="ansi", **game).unwrapped)


def test_agents_rotate_and_share_rewards_in_big_blinds():
    env, seats = aec_env(seats=3, blinds=(5, 10), seed=1), []
    for _ in range(3):
        env.reset()
        seats.append(env.infos["player_0"]["seat"])
        by_seat, rewards = {agent: info["seat"] for agent, info in env.infos.items()}, {}
        for agent in env.agent_iter():
            _, rewards[by_seat[agent]], is_over, _, _ = env.last()
            env.step(None if is_over else 0)
        assert rewards == {0: -0.5, 1: 0.5, 2: 0}
    assert sorted(seats) == [0, 1, 2]


def test_seats_are_even_for_a_caller_who_seeds_every_episode():
    env = gym_env(["caller"])
    assert min(Counter(env.reset(seed=seed)[1]["seat"] for seed in range(100)).values()) > 35


def test_a_walk_is_an_episode_of_one_step_so_mean_reward_is_winnings_per_hand():
    env, episodes = gym_env([Folder], seed=1), []
    for _ in range(10):
        _, first = env.reset()
        _, reward, is_over, _, last = env.step(2)
        episodes.append((first["walk"], reward, is_over))
        assert list(last["action_mask"]) == list(env.action_masks()) == [0, 1, 0, 0, 0]
        assert list(first["action_mask"]) == [0, 1, 0, 0, 0] or not first["walk"]
        with pytest.raises(InputError, match="call reset"):
            env.step(1)
    assert Counter(episodes) == {(True, 0.5, True): 5, (False, 1, True): 5}
    env.reset()
    assert {env.reset()[1]["folded_reward"] for _ in range(2)} == {0.5, -0.5}


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_gymnasium_makes_vectors_whose_statistics_count_every_hand(mode):
    envs = gymnasium.make_vec("yokohama/Poker-v0", 2, mode, opponents=[Folder])
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    envs.reset(seed=1)
    for _ in range(8):  # every other step resets
        assert envs.step(np.array([2, 2]))[4]["action_mask"].any(axis=1).all()
    envs.close()
    assert sorted(envs.return_queue) == [0.5] * 4 + [1] * 4


def test_opponents_hear_every_hand_and_are_made_afresh_by_a_seed():
    heard = Shared()
    env = gym_env([Entry(Listener, parameters={"heard": heard})], seats=3, render_mode="ansi")

    def play(seed):
        env.close()
        heard.clear()
        env.reset(seed=seed)
        text = env.render()
        env.reset()  # which folds the hand under way
        env.close()
        kinds = Counter(type(message).__name__ for _, message in heard)
        assert (kinds["StartGame"], kinds["EndGame"], kinds[StopRound.__name__]) == (2, 2, 4)
        assert text.count(" holds ") == 1 and "Agent is to act" in text
        return list(heard)

    assert play(1) == play(1) != play(2)


def test_a_bot_with_files_is_an_opponent_and_its_faults_are_told():
    Path("helper.py").write_text("def move(): return 1 / 0")
    Path("bot.py").write_text(
        "import yokohama, helper\nclass B(yokohama.Player):\n"
        "  def next_move(self, spot): return helper.move()"
    )
    env = gym_env(["bot.py"])
    with pytest.warns(UserWarning, match="B has faults"):
        if env.reset(seed=1)[1]["walk"]:
            env.reset()
        _, reward, is_over, _, info = env.step(2)
    assert (reward, is_over, info["faults"][0].kind) == (1, True, "exception")


def test_a_forked_vector_of_environments_loads_a_bot_in_files():
    Path("bot.py").write_text("from yokohama.players.rock import Rock\nclass B(Rock): pass")
    script = """import gymnasium, yokohama.envs
makers = [lambda: yokohama.envs.gym_env(["bot.py"])] * 2
envs = gymnasium.vector.AsyncVectorEnv(makers, context="fork")
print(envs.reset(seed=1)[0].shape)
envs.close()"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=50) == b"(2, 264)\n"


def test_a_hand_that_reset_folds_has_its_loss_reported():
    env = gym_env(["caller"], seed=1)
    seat = env.reset()[1]["seat"]
    assert env.reset()[1]["folded_reward"] == [-1, -0.5][seat]


def test_ctrl_c_in_an_opponent_reaches_the_caller_and_a_reset_recovers():
    class Stopped(Player):
        stops = 1

        def next_move(self, spot):
            if Stopped.stops:
                Stopped.stops = 0
                raise KeyboardInterrupt
            return Call()

    env = gym_env([Stopped])
    with pytest.raises(KeyboardInterrupt):
        env.reset(seed=1)
        env.step(1)
    assert env.reset()[1]["action_mask"][1] == 1


def test_a_player_sees_what_the_agent_would():
    seen = []

    class Mirror(Player):
        def next_move(self, spot):
            seen.append(observe(spot))
            return Call()

    env = aec_env(seed=1)
    env.reset()
    agent, rng = env.agent_selection, random.Random(1)
    made = env._state.spot()
    Mirror().next_move(made.sample(rng).spot())
    assert np.array_equal(env.observe(agent)["observation"], seen[0])
    [other] = set(env.agents) - {agent}
    waiting = env.observe(other)
    assert not waiting["action_mask"].any() and not (waiting["observation"] * seen[0])[:52].any()


def test_the_observation_is_as_documented():
    found = observe(spot_after("raise 6, call, check, bet 20", "Ah2c", "Kd 3s 4s"))
    expected = {0: 1, 50: 1, 52 + 45: 1, 52 + 7: 1, 52 + 11: 1, 105: 1, 108: 32 / 52, 109: 0.5}
    own, other = 111, 128
    expected |= {own: 1, own + 1: 1, own + 3: 194 / 214, own + 5: 6 / 26, own + 10: 1}
    expected |= {other: 1, other + 1: 1, other + 2: 1, other + 3: 174 / 194, other + 5: 6 / 26}
    expected |= {other + 6: 0.25, other + 8: 0.5, other + 9: 0.25}
    assert found.shape == (264,)
    assert {at: found[at] for at in np.flatnonzero(found)} == pytest.approx(expected)


def test_actions_are_fractions_of_the_pot_and_a_masked_one_is_the_nearest():
    made = spot("AhKh", "Qh Jh 2c", pot=100, to_call=20)
    assert [move_of(n, made) for n in range(5)] == [Fold(), Call(), Bet(80), Bet(140), Bet(200)]
    assert move_of(np.int64(2), made, [0]) == Bet(40)
    assert list(action_mask(made, [0, 0.01, 9])) == [1, 1, 1, 0, 1, 0]
    free, closed = spot("AhKh", "Qh Jh 2c"), spot("AhKh", pot=100, to_call=40, purse=30)
    assert (action_mask(free)[0], move_of(0, free), move_of(4, closed)) == (0, Call(), Call())
    drawing = spot_after("check, check", "Ah 2c 9d 5s 7h", variant="draw")
    assert (move_of(1, drawing), move_of(5 + 0b101, drawing)) == (Discard(), Discard(("2c", "7h")))
    for action in -1, 5, 1.0, None:
        with pytest.raises(InputError, match="from 0 to 4"):
            move_of(action, made)


@given(spots() | spots(drawing=True) | spots(betting="limit"))
def test_every_action_is_legal_and_those_in_the_mask_all_differ(made):
    mask = action_mask(made)
    moves = [move_of(action, made) for action in range(len(mask))]
    for move in moves[:5] + moves[-2:]:
        assert_legal(move, made)
    offered = [repr(move) for move, is_on in zip(moves, mask) if is_on]
    assert len(set(offered)) == len(offered) and set(offered) == set(map(repr, moves))
    assert not isinstance(made, NextDraw) or len(offered) == 26


@pytest.mark.parametrize(
    "make",
    [
        lambda: gym_env([]),
        lambda: gym_env("rock"),
        lambda: gym_env(["rock", "rock"], seats=2),
        lambda: gym_env(["rock"]).step(1),
        lambda: aec_env(fractions=[-1]),
        lambda: aec_env(purses=1),
        lambda: aec_env(render_mode="rgb_array"),
        lambda: aec_env(variannt="kuhn"),
    ],
)
def test_a_mistake_gets_one_line(make):
    with pytest.raises(InputError):
        make()

from support.small_games import walk

from yokohama import Bet, Call, new_hand
from yokohama.envs import aec_env, gym_env, observe


def spot_after(*moves, board=""):
    state = new_hand(cards=["As Ks", "Qd Qc"], board=board, seed=7)
    for move in moves:
        state.apply(move)
    return state.spot()


def test_the_order_of_raises_and_of_the_board_shows():
    pairs = [
        (spot_after(Bet(6), Bet(18), Call()), spot_after(Call(), Bet(8), Bet(18), Call())),
        [spot_after(*[Call()] * 4, board=board) for board in ("2c 3c 4c 9d", "2c 3c 9d 4c")],
    ]
    for one, other in pairs:
        assert (observe(one, ordered=True) != observe(other, ordered=True)).any()
        assert (observe(one, ordered=True)[:264] == observe(one)).all()
    assert (observe(pairs[1][0]) == observe(pairs[1][1])).all()


def test_every_key_of_leduc_has_its_own_observation():
    spots = [state.spot() for state, _, _ in walk("leduc") if not state.is_over]
    assert len({observe(spot, ordered=True).tobytes() for spot in spots}) == 936


def test_a_long_street_keeps_its_last_moves():
    seen = observe(spot_after(*[Bet(total) for total in range(4, 64, 2)]), ordered=True)
    assert seen[368 + 5 * 23 + 4] == observe(spot_after(Bet(62)), ordered=True)[368 + 4]


def test_the_environments_give_it():
    gym, aec = gym_env(["caller"], ordered=True), aec_env(ordered=True)
    aec.reset(seed=1)
    assert gym.observation_space.shape == (848,) and gym.reset(seed=1)[0] in gym.observation_space
    assert all(aec.observe(agent) in aec.observation_space(agent) for agent in aec.agents)

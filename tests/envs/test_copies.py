import copy
import pickle
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support.bots import Folder

from yokohama import Call, InputError, LeaveGame, Player
from yokohama.envs import aec_env, gym_env

COPIES = {"deepcopy": copy.deepcopy, "pickle": lambda env: pickle.loads(pickle.dumps(env))}
copies = pytest.mark.parametrize("twin_of", COPIES.values(), ids=COPIES)

# It bets by how many messages it has had, so a lost or a repeated one shows.
COUNTER = """
import collections, threading, yokohama
import helper
TOTAL, LOCK = 0, threading.Lock()
ALIAS = []

def by_default(seen=[]):
    seen.append(0)
    return len(seen)

class Counter(yokohama.Player):
    total = 0

    def __init__(self):
        self.n, self.file, self.alias = 0, open(__file__), ALIAS
        self.later = collections.defaultdict(lambda: TOTAL)
        self.part = helper.Part(self)
        self.log.info("made")

    def next_move(self, spot):
        self.last = spot
        return spot.bet_pot(self.n % 7 / 7) if self.rng.random() < 0.5 else yokohama.Call()

    def on_stop(self):
        self.file.close()

    def on_receive(self, message):
        global TOTAL
        import late
        with LOCK:
            TOTAL += 1
        self.n += 1
        Counter.total += 1
        late.n += 1
        ALIAS.append(0)
        counts = [self.n, TOTAL, Counter.total, late.n, len(self.alias), self.later[self.n]]
        counts += [by_default(), helper.count(), self.part.owner.n]
        assert len(set(counts)) == 1 and isinstance(self.part, helper.Part), counts
        return super().on_receive(message)
"""
HELPER = """
N = 0
def count():
    global N
    N += 1
    return N
class Part:
    def __init__(self, owner): self.owner = owner
"""


def write_counter():
    for name, text in {"counter": COUNTER, "helper": HELPER, "late": "n = 0"}.items():
        Path(f"{name}.py").write_text(text)


def play(env, steps, is_over, seed=0):
    """What the agent sees in that many resets and steps, and whether its hand is then over."""
    rng, seen = random.Random(seed), []
    for _ in range(steps):
        if is_over:
            (observation, info), reward, is_over = env.reset(), 0, False
        else:
            action = rng.choice([1, 1, rng.choice(np.flatnonzero(env.action_masks()))])
            observation, reward, is_over, _, info = env.step(action)
        seen.append((observation.tobytes(), reward, repr(info), env.render()))
    return seen, is_over


def assert_copies_play_on_alike(make, twin_of, moments=12):
    env, uncopied, is_over = make(), make(), True
    for moment in range(moments):
        twin = twin_of(twin_of(env))
        expected = play(uncopied, 3, is_over, moment)
        assert play(twin, 3, is_over, moment) == play(env, 3, is_over, moment) == expected
        twin.close()
        is_over = expected[1]


@copies
@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("opponents", "game"),
    [
        (["profiler", "mixer"], {}),
        (["shark", "caller"], {"variant": "draw"}),
        ([Folder], {"variant": "leduc"}),
        ([Folder], {}),
        (["counter.py", "counter.py"], {}),
    ],
)
def test_a_copy_made_at_any_time_plays_on_as_the_original_does(opponents, game, twin_of):
    write_counter()
    assert_copies_play_on_alike(
        lambda: gym_env(opponents, seed=1, render_mode="ansi", **game), twin_of
    )


@copies
def test_a_local_class_remembers_and_one_that_has_left_stays_away(twin_of):
    class Tiring(Player):
        moves = 0

        def next_move(self, spot):
            self.moves += 1
            return LeaveGame() if self.moves == 9 else Call()

    method = Tiring.next_move
    assert_copies_play_on_alike(lambda: gym_env([Tiring, Tiring()], seed=1), twin_of)
    assert Tiring.next_move is method


def test_a_pickle_plays_on_in_another_process():
    class Local(Player):
        def next_move(self, spot):
            return spot.bet_pot(self.rng.random()) if not spot.to_call else Call()

    write_counter()
    env = gym_env(["counter.py", Local], seed=1)
    play(env, 20, True)
    env.reset()
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).step(1)[0].tobytes().hex())"
    printed = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(env))
    assert printed.decode().strip() == env.step(1)[0].tobytes().hex()


def test_a_memory_that_cannot_be_copied_gets_one_line_and_the_original_plays_on():
    class Lazy(Player):
        def __init__(self):
            self.moves = (Call() for _ in range(99))

        def next_move(self, spot):
            return next(self.moves)

    class Substitute(Lazy):
        def __getstate__(self):
            return {name: value for name, value in vars(self).items() if name != "moves"}

    env, mended = gym_env([Lazy]), gym_env([Substitute])
    env.reset(seed=1), mended.reset(seed=1)
    with pytest.raises(InputError, match=r"Lazy holds .*generator.*__getstate__"):
        copy.deepcopy(env)
    assert (env.step(1)[0] == copy.deepcopy(mended).step(1)[0]).all()


@copies
def test_pettingzoos_environment_copies_too(twin_of):
    env = aec_env(seed=1)
    env.reset()
    twin = twin_of(env)
    for each in env, twin:
        each.step(1), each.step(1)
    assert (env.last()[0]["observation"] == twin.last()[0]["observation"]).all()

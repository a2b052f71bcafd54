import copy
import pickle
import random
from collections import defaultdict
from unittest.mock import patch

import pytest
from scipy import stats

from yokohama import Bet, Call, Player, RequestStatus, load_run, run_match
from yokohama.poker.streams import NO_ADDRESS, SharedRandom, address_of
from yokohama.settings import MatchSettings
from yokohama.testing import replay_hand


class Teller(Player):
    """Prints a number at every call, having first drawn as many as its name says."""

    def __init__(self, wasted=0, seed=None):
        self.wasted = wasted
        self.draw = self.rng.random
        print("made", self.draw())
        if seed is not None:
            self.rng.seed(seed)

    def on_receive(self, message):
        print(self.draw(), self.rng.gauss(0, 1))
        for _ in range(self.wasted):
            self.rng.random()
        return super().on_receive(message)

    def next_move(self, spot):
        self.asked = getattr(self, "asked", 0) % 3 + 1
        return [RequestStatus(), Bet(-1), Call()][self.asked - 1]


def printed(hands=8, **options):
    """By deal and seat, then for each rotation, what was printed within the hand."""
    found = defaultdict(list)

    def note(hand):
        for seat, name in enumerate(hand.players):
            texts = [r.text for r in hand.remarks if r.player == name and r.number]
            found[hand.number, seat].append(texts)

    options = {"parameters": {"Teller-2.wasted": 3}} | options
    assert not run_match([Teller, Teller], hands, seed=1, on_hand=note, **options).faults
    return found


def test_whoever_holds_a_seat_draws_the_same_and_no_two_calls_do():
    found = printed()
    assert all(first == second and len(first) > 20 for first, second in found.values())
    texts = [text.split()[0] for first, _ in found.values() for text in first]
    assert len(set(texts)) == len(texts)


@pytest.mark.parametrize("options", [{"isolate": True}, {"runtime": "threaded"}], ids=str)
def test_they_are_the_same_elsewhere(options):
    assert printed(**options) == printed()


def unshared(play, **options):
    with patch.object(MatchSettings, "shares_streams", False):
        return play(**options)


def test_a_constructor_keeps_the_instances_stream():
    def made(**options):
        hands = []
        run_match([Teller, Teller], 2, seed=1, on_hand=hands.append, **options)
        return [r.text for hand in hands for r in hand.remarks if r.method == "__init__"]

    assert made() == unshared(made) and len(set(made())) == 4


@pytest.mark.parametrize("isolate", [False, True])
def test_a_bot_that_seeds_its_rng_keeps_that_stream(isolate):
    options = {"parameters": {"Teller.seed": 5, "Teller-2.seed": 6}}
    assert printed(isolate=isolate, **options) == unshared(printed, **options)


def test_a_replay_draws_what_the_seat_drew():
    class Bluffer(Player):
        def next_move(self, spot):
            print(self.rng.random())
            return Call()

    run_match([Bluffer, "caller"], 6, seed=1, heat_size=2, out="run")
    numbers = [remark.text.strip() for remark in load_run("run").hand(5).remarks]
    assert all(f"prints: {each}" in replay_hand("run", 5, Bluffer) for each in numbers) and numbers
    assert f"prints: {numbers[0]}" not in replay_hand("run", 5, Bluffer, seed=0)


def shared(address=7):
    rng = SharedRandom(random.Random(1))
    rng.cursor.move_to(address)
    return rng


def set_from(rng):
    other = random.Random()
    other.setstate(rng.getstate())
    return other


@pytest.mark.parametrize("address", [NO_ADDRESS, 7])
@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda rng: pickle.loads(pickle.dumps(rng)), set_from]
)
def test_a_copy_goes_on_as_the_original_does(clone, address):
    rng = shared(address)
    rng.gauss(0, 1)
    other = clone(rng)
    assert isinstance(rng, random.Random)
    first, second = ([r.gauss(0, 1), r.random(), r.randrange(10**30)] for r in (other, rng))
    assert first == second


def test_going_back_to_a_saved_state_is_not_seeding_but_setting_another_is():
    rng = shared()
    state, first = rng.getstate(), rng.random()
    rng.setstate(state)
    assert rng.random() == first
    rng.cursor.move_to(9)
    assert rng.random() == shared(9).random()
    rng.setstate(random.Random(3).getstate())
    rng.cursor.move_to(9)
    assert rng.random() == random.Random(3).random()


@pytest.mark.parametrize("bits", [0, 1, 31, 64, 65, 200])
def test_it_gives_as_many_bits_as_asked(bits):
    rng = shared()
    assert max(rng.getrandbits(bits) for _ in range(50)).bit_length() == bits


def test_neighbouring_addresses_give_independent_uniform_numbers():
    rng, rows = shared(), []
    for key in range(4000):
        rows.append([])
        for place in (0, 0, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1):
            rng.cursor.move_to(address_of(key, *place))
            rows[-1] += rng.random(), rng.random()
    first, *others = zip(*rows)
    assert min(stats.kstest(column, "uniform").pvalue for column in (first, *others)) > 0.001
    assert min(stats.pearsonr(first, column).pvalue for column in others) > 0.001

import copy
import pickle

import numpy as np
import pytest

from yokohama import AllIn, Bet, Call, Check, Discard, Fold, InputError, Mix


def test_equal_moves_are_one_key():
    moves = [Bet(4), Bet(5), Call(), Check(), Discard(["Ah", "2c"]), Discard("Ah"), Discard()]
    assert len({*moves, *copy.deepcopy(moves)}) == len(moves)


def test_a_mix_is_a_mapping_that_cannot_change():
    given = {Call(): 0.7, Bet(40): 0.3}
    mix = Mix(given)
    given.clear()
    assert mix == {Call(): 0.7, Bet(40): 0.3} and mix[Bet(40)] == 0.3 and Fold() not in mix
    assert {pickle.loads(pickle.dumps(mix)), copy.deepcopy(mix)} == {mix}
    assert repr(mix) == "Mix({Call(): 0.7, Bet(amount=40): 0.3})"
    with pytest.raises(TypeError):
        mix[Fold()] = 1
    with pytest.raises(AttributeError):
        mix._chances = {}


def test_each_move_is_drawn_for_its_share_of_the_numbers():
    mix = Mix({Fold(): 0, Call(): np.float32(0.7), Bet(40): np.float32(0.3), AllIn(): 0.0})
    drawn = [mix.draw(number) for number in (0, 0.69, 0.71, 1)]
    assert drawn == [Call(), Call(), Bet(40), Bet(40)]


@pytest.mark.parametrize(
    ("chances", "words"),
    [
        ({}, "at least one move"),
        ({Call(): 0.5, Fold(): 0.4}, "add up to 1, not 0.9"),
        ({Call(): 70, Fold(): 30}, "from 0 to 1, not 70"),
        ({Call(): -0.5, Fold(): 1.5}, "from 0 to 1, not -0.5"),
        ({Call(): float("nan")}, "not nan"),
        ({Call(): "1"}, "must be a number"),
        ({"call": 1}, "is not a move"),
    ],
)
def test_bad_probabilities_are_named(chances, words):
    assert words in Mix(chances).problem()
    with pytest.raises(InputError, match=words):
        Mix(chances).draw(0.5)


def test_a_list_of_moves_is_refused():
    with pytest.raises(InputError, match="moves with their probabilities"):
        Mix([Call(), Fold()])

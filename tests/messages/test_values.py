"""Messages behave as plain data classes, compiled or not."""

import copy
import dataclasses
import pickle
import subprocess
import sys
from collections.abc import Hashable

import attrs
import pytest

from yokohama import Bet, Call, Discard, Fold, Move, Status, UpdatePurse
from yokohama.testing import spot_after

SPOT = spot_after("raise 6", "Ah Kh")
STATUS = Status(SPOT.setup, SPOT.history, SPOT.street, (), 8, 0, (), {1: SPOT.cards})
DRAW = spot_after("check, check", "Ah Kh 2c 3c 4c", variant="draw")


class Bluff(Bet):
    def __init__(self, amount, why):
        super().__init__(amount)
        self.why = why


@pytest.mark.parametrize(
    "message", [Bet(4), Call(), Discard("Ah"), UpdatePurse(1, 2, "win"), SPOT, STATUS, DRAW]
)
def test_a_message_copies_pickles_and_works_with_attrs(message):
    copies = copy.copy(message), copy.deepcopy(message), pickle.loads(pickle.dumps(message))
    assert [*copies, attrs.evolve(message)] == [message] * 4 and message != Fold()
    assert tuple(attrs.asdict(message, recurse=False)) == message.__match_args__
    with pytest.raises(AttributeError):
        message.typo = 1
    assert isinstance(message, Hashable) == isinstance(message, Move)


def test_moves_match_print_and_can_be_subclassed():
    match copy.copy(Bluff(7, "why not")):
        case Bet(7) as bluff:
            assert (repr(bluff), bluff.why) == ("Bluff(amount=7)", "why not")
        case _:
            pytest.fail("no match")
    assert Bet(amount=3) != Bet(4) and repr(Call()) == "Call()"
    with pytest.raises(TypeError):
        Call(10)


def test_an_attrs_subclass_keeps_the_defaults():
    @attrs.define
    class Reasoned(Discard):
        why: str = ""

    @attrs.define(slots=False)
    class Noted(Status):
        note: str = ""

    noted = Noted(SPOT.setup, SPOT.history, SPOT.street, (), 8, 0)
    assert (Reasoned().cards, noted.awards, noted.shown) == ((), (), {})


def test_a_frozen_subclass_copies():
    @dataclasses.dataclass(frozen=True)
    class Plan(Move):
        why: str

    assert copy.copy(Plan("a bluff")).why == "a bluff"


def test_a_street_can_be_given_as_text():
    assert attrs.evolve(SPOT, street="hole").seats == SPOT.seats


def test_a_spot_that_refers_to_itself_does_not_crash_the_interpreter():
    script = """
from yokohama.testing import spot_after
spot = spot_after("check, check", "Ah Kh 2c 3c 4c", variant="draw")
circular = spot.setup._replace(rules=spot)
for name in "number", "button", "variant", "suitless", "max_discards":
    spot.setup = spot if name in ("number", "button") else circular
    try:
        getattr(spot, name)
    except RecursionError:
        print(name)
"""
    assert len(subprocess.check_output([sys.executable, "-c", script]).split()) == 5

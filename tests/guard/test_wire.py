import json

import pytest

from yokohama import AllIn, Bet, Call, Deal, Discard, StartRound, Status, new_hand, parse_cards
from yokohama.guard.wire import Wire, read_move, write_move
from yokohama.messages.answers import NoMove, Substitute
from yokohama.poker.plain import to_json


def sent(data):
    return json.loads(to_json(data))


@pytest.mark.parametrize("variant", ["holdem", "draw"])
def test_messages_arrive_as_they_were_sent_and_stay_so(variant):
    messages = [StartRound(1, 0, 1, 2**70, 0, 1, ("a", "b"), (5, 6)), Deal(parse_cards("AhKd"))]
    for seats in 2, 3:
        state = new_hand(seats, variant=variant, seed=1)
        while not state.is_over:
            messages.append(spot := state.spot())
            state.apply(state.moves()[bool(getattr(spot, "to_call", 0))])
        record = state.hand.settle()
        table = record.setup, record.history, spot.street, record.board, record.pot, 0
        messages.append(Status(*table, record.awards, {1: record.dealt[1]}))
    ours, theirs = Wire(), Wire()
    received = [theirs.read(sent(ours.write(each))) for each in messages]
    assert received == messages and list(map(repr, received)) == list(map(repr, messages))
    assert received[-1].history[-1].street is spot.street


@pytest.mark.parametrize(
    "move",
    [
        Call(),
        AllIn(),
        Bet(2**100),
        Discard(("Ah", "2c")),
        NoMove("3", "3 is not a move"),
        Substitute(Bet(4), "r1", "too small", cause="a small raise"),
    ],
    ids=repr,
)
def test_a_move_arrives_as_it_was_sent(move):
    assert read_move(sent(write_move(move))) == move


@pytest.mark.parametrize(
    "data",
    [
        None,
        [],
        "Call",
        ["call"],
        ["Bet"],
        ["Bet", "4"],
        ["Bet", True],
        ["Discard", [1]],
        ["Substitute", ["Substitute", ["Call"], "", "", ""], "", "", ""],
    ],
    ids=repr,
)
def test_anything_else_is_refused(data):
    with pytest.raises(ValueError):
        read_move(data)

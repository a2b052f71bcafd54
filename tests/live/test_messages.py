import inspect
import typing
from types import SimpleNamespace

import msgspec
import pytest
from support.repository import result_of

from yokohama.live import messages
from yokohama.live.messages import CommandRequest, HostCommand, PlayerMove, decode, encode
from yokohama.poker.table import Rules, Setup, Stakes


def test_every_message_belongs_to_a_union_that_is_decoded():
    unions = messages.Message | messages.Command | messages.Outcome
    tagged = {
        cls
        for name, cls in inspect.getmembers(messages, inspect.isclass)
        if issubclass(cls, msgspec.Struct) and cls.__struct_config__.tag and name[0] != "_"
    }
    assert tagged == set(typing.get_args(unions))


def test_a_hand_arrives_in_the_rules_own_types_and_a_misshapen_one_is_refused():
    setup = Setup(1, 1, ("a", "b"), (2**56 + 1, 9), 0, Stakes(1, 2), Rules())
    sent = result_of(SimpleNamespace(setup=setup, lease="", keys=["a", "b"]), move="call").hand
    arrived = decode(encode(sent))
    assert repr(arrived.record) == repr(sent.record) and arrived.cards[0][0].rank
    with pytest.raises(msgspec.DecodeError):
        decode(encode(sent).replace(b'"river"', b'"sea"'))


def test_chips_may_outgrow_64_bits():
    for message in (
        messages.TableUpdate(2**100 + 1, ""),
        PlayerMove("", "", "", ["bet", 2**100 + 1]),
    ):
        assert decode(encode(message)) == message


def test_a_lone_surrogate_is_spelled_out():
    request = decode(encode(CommandRequest("web", 1, HostCommand("é\ud800", "start"))))
    assert request.command == HostCommand("é\\ud800", "start")
    move = decode(encode(PlayerMove("", "", "", ("rubbish", ("\udfff", {"\ud800": 1})))))
    assert move.move == ["rubbish", ["\\udfff", {"\\ud800": 1}]]


@pytest.mark.parametrize("data", [b"{", b'{"type": "poll"}', b'{"type": "LeaveRoom", "key": 1}'])
def test_what_is_no_message_is_refused(data):
    with pytest.raises(msgspec.DecodeError):
        decode(data)

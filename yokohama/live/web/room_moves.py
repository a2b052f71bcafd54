"""From a WebSocket's frame to a Move."""

import json
import re
from contextlib import suppress

from yokohama.live.messages import HandUpdate, Turn
from yokohama.live.web.schemas import Json
from yokohama.messages import Bet, Discard, Fold, Move
from yokohama.messages.answers import NoMove
from yokohama.text import describe


def read_frame(data: str | bytes) -> Json:
    """The frame as a dict, whose `message_type` is None if the frame cannot be read."""
    with suppress(ValueError, RecursionError):
        if isinstance(frame := json.loads(data), dict):
            return {"message_type": None} | frame
    return {"message_type": None}


def room_move(hand: HandUpdate, turn: Turn, frame: Json) -> Move:
    """The Move of a `bet` or `cards-change` frame, or a NoMove that says what is wrong."""
    if frame["message_type"] == "bet":
        return _bet(hand, turn, frame.get("bet"))
    cards, places = hand.cards[turn.seat], frame.get("cards")
    if isinstance(places, list) and all(type(at) is int and 0 <= at < len(cards) for at in places):
        return Discard([cards[at] for at in places])
    return NoMove(describe(places), f"cards must list positions from 0 to {len(cards) - 1}")


def _bet(hand: HandUpdate, turn: Turn, chips: object) -> Move:
    """The protocol counts the chips added now, where a Bet gives the total on this street."""
    if isinstance(chips, str) and (whole := re.fullmatch(r" *(-?[0-9]{1,30})(\.0*)? *", chips)):
        chips = int(whole[1])
    if isinstance(chips, float) and chips.is_integer():
        chips = int(chips)
    if type(chips) is not int or chips < -1:
        return NoMove(describe(chips), "a bet is a whole number of chips, or -1 to fold")
    if chips == -1:
        return Fold()
    bet = hand.seats[turn.seat].bet
    least, most = turn.min_bet - bet, turn.max_bet - bet
    if not turn.drawing and chips != turn.to_call and not least <= chips <= most:
        raising = f", or {least} to {most} to raise" if turn.can_raise else ""
        return NoMove(describe(chips), f"add {turn.to_call} to call{raising}")
    return Bet(bet + chips)

"""From an entrant's `player_action` and `parameters` to a Move."""

import re
from typing import NamedTuple, Self

from yokohama.live.messages import HandUpdate, Turn
from yokohama.live.web.schemas import ACTIONS
from yokohama.messages import Bet, Call, Check, Discard, Fold, Move
from yokohama.messages.answers import NoMove
from yokohama.poker.structures import STRUCTURES
from yokohama.text import describe


class Offer(NamedTuple):
    """What a turn allows. In the API, a bet or a raise counts only the chips above the call."""

    drawing: bool
    max_discards: int
    to_call: int = 0
    least: int = 0  # 0 if nobody can raise
    spare: int = 0  # the stack after calling
    is_closed: bool = False  # a raise is refused, rather than cut down to a call

    @classmethod
    def of(cls, hand: HandUpdate, turn: Turn) -> Self:
        own, rules = hand.seats[turn.seat], hand.setup.rules
        least = turn.min_bet - own.bet - turn.to_call if turn.can_raise else 0
        is_closed = not turn.can_raise and not STRUCTURES[rules.betting].cuts_down_bets
        spare = own.purse - turn.to_call
        return cls(turn.drawing, rules.max_discards, turn.to_call, least, spare, is_closed)


def why_malformed(action: str, parameters: str) -> str:
    """Why a move could never be legal. Empty if it could."""
    if action not in ACTIONS:
        return f"{describe(action)} is not one of {', '.join(ACTIONS)}"
    if action in ("bet", "raise") and not re.fullmatch(r"[0-9]{1,18}(\.0*)?", parameters):
        return f"a {action} takes a whole number of chips, not {describe(parameters)}"
    if action == "replacement":
        is_once = len(set(parameters)) == len(parameters)
        if not (re.fullmatch("0|[1-5]*", parameters) and is_once):
            return (
                f"a replacement takes different positions from 1 to 5, not {describe(parameters)}"
            )
    return ""


def why_illegal(offer: Offer, action: str, parameters: str) -> str:
    """Why a well-formed move cannot be played on this turn. Empty if it can."""
    if action != "fold" and offer.drawing != (action == "replacement"):
        return "it is time to replace cards" if offer.drawing else "it is time to bet"
    if action in ("call", "raise") and not offer.to_call:
        return f"there is no bet to {action}: check, bet or fold"
    if action in ("bet", "check") and offer.to_call:
        return "there is a bet already: call, raise or fold"
    if action == "raise" and _chips(parameters) < offer.least:  # unlike a bet of 0, which checks
        return f"the least that you can raise is {offer.least}"
    if action in ("bet", "raise") and (chips := _chips(parameters)):
        if chips > offer.spare:
            return f"the most that you can {action} is {offer.spare}"
        if offer.is_closed:
            return f"you cannot {action} now: {'call' if offer.to_call else 'check'} or fold"
        if chips < offer.least:
            return f"the least that you can {action} is {offer.least}"
    if action == "replacement" and len(parameters.strip("0")) > offer.max_discards:
        return f"at most {offer.max_discards} cards can be replaced"
    return ""


def contest_move(hand: HandUpdate, turn: Turn, action: str, parameters: str) -> Move:
    """The Move that an entrant asks for or, if it is wrong, a NoMove that says why in API terms."""
    reason = why_malformed(action, parameters)
    if reason := reason or why_illegal(Offer.of(hand, turn), action, parameters):
        return NoMove(describe(f"{action} {parameters}".strip()), reason)
    if action == "replacement":
        return Discard([hand.cards[turn.seat][int(at) - 1] for at in parameters.strip("0")])
    if action in ("bet", "raise"):
        return Bet(hand.seats[turn.seat].bet + turn.to_call + _chips(parameters))
    return {"check": Check, "call": Call, "fold": Fold}[action]()


def receipt(move: Move, action: str) -> str:
    """The message in the reply to a move."""
    if isinstance(move, NoMove):
        return f"Wrong move: {move.reason}."
    return f"Your {action} was received."


def action_in(fields: dict[str, str]) -> tuple[str, str]:
    """A request's `player_action` and `parameters`."""
    return fields.get("player_action", "").strip().lower(), fields.get("parameters", "").strip()


def _chips(parameters: str) -> int:
    return int(parameters.partition(".")[0])

"""From whatever a bot returned to a move that is safe to handle, and from that to the rules."""

from typing import Any

from attrs import define

from yokohama.cards.card import parse_cards
from yokohama.errors import IllegalMove, InputError
from yokohama.messages.moves import (
    AllIn,
    Bet,
    Call,
    Check,
    Discard,
    Fold,
    LeaveGame,
    Move,
    RequestStatus,
)
from yokohama.poker.hand import Hand
from yokohama.poker.table import ALL_IN, BET, CALL, CHECK, FOLD
from yokohama.text import clip, describe

KINDS: dict[type, str] = {Call: CALL, Check: CHECK, Fold: FOLD, AllIn: ALL_IN}
_WITHOUT_FIELDS: tuple[type[Move], ...] = Call, Fold, Check, AllIn, LeaveGame, RequestStatus
_CALL, _FOLD = Call(), Fold()  # most moves, so made once


@define
class NoMove(Move):
    """Stands for what a bot returned instead of a move."""

    shown: str
    reason: str
    cause: str = "not a move"  # by which faults are grouped, so it quotes nothing


@define
class Substitute(Move):
    """The move that another engine would play for its bot's wrong answer, which is a fault."""

    instead: Move
    shown: str
    reason: str
    kind: str = "illegal move"
    cause: str = ""


def copy_move(move: Any) -> Move:
    """A move of an exact type, with plain fields. This can run the bot's code: call it guarded."""
    if type(move) is Call:
        return _CALL
    if type(move) is Fold:
        return _FOLD
    if isinstance(move, Bet):
        return _copy_bet(move.amount)
    if isinstance(move, Discard):
        try:
            return Discard(parse_cards(move.cards or ()))
        except InputError as error:
            return NoMove(f"Discard({describe(move.cards)})", str(error), "not cards")
    if type(move) is NoMove:
        return NoMove(clip(str(move.shown)), clip(str(move.reason)), clip(str(move.cause)))
    if type(move) is Substitute and type(move.instead) is not Substitute:
        shown, reason, cause = map(clip, map(str, (move.shown, move.reason, move.cause)))
        return Substitute(copy_move(move.instead), shown, reason, cause=cause)
    for kind in _WITHOUT_FIELDS:
        if isinstance(move, kind):
            return kind()
        if move is kind:
            reason = f"{kind.__name__} is a class: return {kind.__name__}()"
            return NoMove(kind.__name__, reason, "a class in place of a move")
    return NoMove(describe(move), f"{describe(move)} is not a move")


def _copy_bet(amount: Any) -> Move:
    if type(amount) is not int:
        if not _is_whole(amount):
            reason = "a bet must be a whole number of chips"
            return NoMove(f"Bet({describe(amount)})", reason, reason)
        amount = int(amount)
    if amount.bit_length() > 200:  # too long even to print
        reason = "the bet is negative, or more than any purse"
        return NoMove("Bet(...)", reason, reason)
    return Bet(amount)


def _is_whole(amount: Any) -> bool:
    """For any kind of number, NumPy's and PyTorch's included, but not for a truth value."""
    try:
        return bool(int(amount) == amount) and not type(amount).__name__.startswith("bool")
    except (TypeError, ValueError, ArithmeticError):
        return False


def play(hand: Hand, move: Any) -> None:
    """Play a copied move. Raises IllegalMove, as for one that only a table can answer."""
    kind = type(move)
    if kind is Call:
        hand.act(CALL, 0)
    elif kind is Fold:
        hand.act(FOLD, 0)
    elif kind is Bet:
        hand.act(BET, move.amount)
    elif kind is Check:
        hand.act(CHECK, 0)
    elif kind is AllIn:
        hand.act(ALL_IN, 0)
    elif kind is Discard:
        hand.discard(parse_cards(move.cards))
    elif kind is not NoMove:
        raise IllegalMove(f"{spell(move)} is for a table, not a hand", legal=hand.legal())
    else:
        raise IllegalMove(move.reason, legal=hand.legal(), cause=move.cause)


def spell(move: Move) -> str:
    """A copied move as the bot wrote it."""
    if isinstance(move, NoMove):
        return move.shown
    if isinstance(move, Bet):
        return f"Bet({move.amount})"
    if isinstance(move, Discard) and move.cards:
        return f"Discard({' '.join(move.cards)!r})"
    return f"{type(move).__name__}()"

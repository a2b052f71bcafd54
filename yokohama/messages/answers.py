"""From whatever a bot returned to a move that is safe to handle, and from that to the rules."""

from typing import Any

from attrs import define

from yokohama.cards.card import parse_cards
from yokohama.errors import IllegalMove, InputError
from yokohama.messages.mix import Mix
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
MAX_MIXED = 1000  # moves in a Mix


@define
class NoMove(Move):
    """Stands for what a bot returned instead of a move."""

    shown: str
    reason: str
    cause: str = "not a move"  # by which faults are grouped, so it quotes nothing

    def __bool__(self) -> bool:
        return False  # for `spot.parse_move(reply) or Fold()`


@define
class Substitute(Move):
    """The move that another engine would play for its bot's wrong answer, which is a fault."""

    instead: Move
    shown: str
    reason: str
    cause: str = ""


def copy_move(move: Any) -> Move | Mix:
    """A move of an exact type, with plain fields. This can run the bot's code: call it guarded."""
    if type(move) is Call:
        return _CALL
    if type(move) is Fold:
        return _FOLD
    if isinstance(move, Bet):
        return _copy_bet(move.amount)
    if isinstance(move, Mix):
        return _copy_mix(move)
    if isinstance(move, Discard):
        try:
            return Discard(parse_cards(move.cards or ()))
        except InputError as error:
            return NoMove(f"Discard({describe(move.cards)})", str(error), "not cards")
    if type(move) is NoMove:
        return NoMove(clip(str(move.shown)), clip(str(move.reason)), clip(str(move.cause)))
    if type(move) is Substitute and type(move.instead) is not Substitute:
        shown, reason, cause = map(clip, map(str, (move.shown, move.reason, move.cause)))
        instead = copy_move(move.instead)
        return Substitute(instead if isinstance(instead, Move) else _FOLD, shown, reason, cause)
    for kind in _WITHOUT_FIELDS:
        if isinstance(move, kind):
            return kind()
        if move is kind:
            reason = f"{kind.__name__} is a class: return {kind.__name__}()"
            return NoMove(kind.__name__, reason, "a class in place of a move")
    advice = ": return Mix({...})" if isinstance(move, dict) else ""
    return NoMove(describe(move), f"{describe(move)} is not a move{advice}")


def _copy_mix(mix: Mix) -> Move | Mix:
    """Its probabilities become floats that add up to 1."""
    mix = mix if type(mix) is Mix else Mix(mix)
    if len(mix) > MAX_MIXED:
        reason = f"a Mix may have at most {MAX_MIXED:,} moves"
        return NoMove("Mix(...)", reason, reason)
    if problem := mix.problem():
        return NoMove(describe(mix), clip(problem, 200), "a Mix that is not sound")
    chances: dict[Any, float] = {}
    total = sum(map(float, mix.values()))
    for move, chance in mix.items():
        copied = copy_move(move)
        if type(copied) is NoMove:
            return NoMove(describe(mix), copied.reason, copied.cause)
        if type(copied) in (LeaveGame, RequestStatus, Substitute):
            reason = f"{spell(copied)} cannot be part of a Mix"
            return NoMove(describe(mix), reason, reason)
        share = float(chance) / total if abs(total - 1) > 1e-12 else float(chance)
        chances[copied] = chances.get(copied, 0.0) + share
    return Mix(chances)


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
    elif kind is Mix:
        raise IllegalMove("a Mix is for a table: apply mix.draw(rng.random())", legal=hand.legal())
    elif kind is not NoMove:
        raise IllegalMove(f"{spell(move)} is for a table, not a hand", legal=hand.legal())
    else:
        raise IllegalMove(move.reason, legal=hand.legal(), cause=move.cause)


def spell(move: Move | Mix) -> str:
    """A copied move as the bot wrote it."""
    if isinstance(move, NoMove):
        return move.shown
    if isinstance(move, Mix):
        parts = [f"{spell(each)}: {chance:.4g}" for each, chance in move.items()]
        return clip("Mix({" + ", ".join(parts) + "})", 300)
    if isinstance(move, Bet):
        return f"Bet({move.amount})"
    if isinstance(move, Discard) and move.cards:
        return f"Discard({' '.join(move.cards)!r})"
    return f"{type(move).__name__}()"

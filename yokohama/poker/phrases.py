"""An action in words."""

from yokohama.poker.table import ANTE, BET, BLIND, CALL, CHECK, DISCARD, FOLD, RAISE, RETURN, Action
from yokohama.text import counted

_PHRASES = {
    ANTE: "antes {chips}",
    BLIND: "posts a blind of {chips}",
    FOLD: "folds",
    CHECK: "checks",
    CALL: "calls {chips}",
    BET: "bets {total}",
    RAISE: "raises to {total}",
    RETURN: "takes back {chips} uncalled",
}


def phrase(action: Action) -> str:
    """An action as anyone at the table sees it, without the player's name."""
    if action.kind == DISCARD:
        return f"replaces {counted(action.total, 'card')}" if action.total else "stands pat"
    return _PHRASES[action.kind].format(chips=abs(action.chips), total=action.total)

"""Fixed states and a move checker, for trying a client before it has a key."""

from yokohama.live.web.contest_moves import Offer, action_in, why_illegal, why_malformed
from yokohama.live.web.contest_state import EMPTY_STATE
from yokohama.live.web.schemas import Json
from yokohama.poker.structures import STRUCTURES
from yokohama.poker.table import Rules
from yokohama.poker.variants import VARIANTS

_ECHOED = {
    "name": "Name",
    "game_id": "ID",
    "player_key": "Player key",
    "player_action": "Action",
    "parameters": "Parameters",
}
_CARDS = ["Ac", "3d", "3s", "9h", "Kd"]
_COUNTS = "no", "one", "two", "three", "four"


def current_turn(rules: Rules) -> Json:
    """Ann's state when Bo has bet 50, and has 640 more."""
    variant, is_cut = VARIANTS[rules.variant], STRUCTURES[rules.betting].cuts_down_bets
    won = '["2c", "2d", "2h", "9s", "Jd"]' if variant.has_draw else '["2c", "2d"]'
    state = EMPTY_STATE | {
        "play": True,
        "current_player": "Ann",
        "hand": _CARDS[: variant.cards_each],
        "stack": 990,
        "pot": 80,
        "min_bet": 50,
        "max_bet": 690 if is_cut else 990,
        "max_raise": 640 if is_cut else 940,
        "min_raise": 1 if is_cut else 50,
        "betting_summary": ["Bo bets 50", "Cy folds"],
        "round_summary": [f"Cy won 300 chips with {won} for Hand#14"],
    }
    return state | ({"board": _CARDS[variant.cards_each :]} if variant.board_size else {})


def replacement_turn(rules: Rules) -> Json:
    """The same hand, after Ann has called."""
    before = current_turn(rules)
    return before | {
        "replacement": True,
        "max_replace": rules.max_discards,
        "stack": 940,
        "pot": 130,
        "min_bet": 0,
        "max_bet": before["max_raise"],
        "min_raise": 0,
        "betting_summary": [*before["betting_summary"], "Ann calls 50"],
        "replacement_summary": ["Bo replaces 2 cards"],
    }


def game_over(rules: Rules) -> Json:
    state = EMPTY_STATE | {
        "stack": 3000,
        "game_over": True,
        "winning_summary": ["1. Ann", "2. Bo", "3. Cy"],
        "message": "The contest is over.",
    }
    return state | ({"board": []} if VARIANTS[rules.variant].board_size else {})


def checked_move(rules: Rules, fields: dict[str, str]) -> list[str]:
    """The echo, whether the move is well formed and, if it is, whether it is legal in its spot."""
    echo = ["---Received---", *(f"{label}: {fields.get(x, '')}" for x, label in _ECHOED.items())]
    action, parameters = action_in(fields)
    reason, most = why_malformed(action, parameters), rules.max_discards
    is_draw = action == "replacement" and VARIANTS[rules.variant].has_draw
    if not reason and is_draw and len(parameters.strip("0")) > most:
        reason = f"at most {_COUNTS[most]} cards can be replaced"
    if reason:
        return [*echo, f"Invalid Action: {reason}"]
    state, spot = current_turn(rules), "replacement_turn" if is_draw else "current_turn"
    owed = state["min_bet"]
    offer = Offer(is_draw, most, owed, state["min_raise"], state["stack"] - owed)
    if reason := why_illegal(offer, action, parameters):
        return [*echo, "Valid Action", f"Illegal in /sandbox/{spot}: {reason}"]
    return [*echo, "Valid Action", f"Legal in /sandbox/{spot}"]

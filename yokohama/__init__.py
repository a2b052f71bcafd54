"""Yokohama: write a poker bot, and find out how good it is.

The names in `__all__` are public. Each is imported on first use, so that a command, or a bot in
a process of its own, loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from yokohama.compiled import COMPILED

__version__ = "0.3.0"

_HOMES = {
    "errors": "IllegalMove InputError RunError YokohamaError",
    "experiments.interrupted": "Interrupted",
    "cards.card": "Card parse_cards",
    "cards.ranking": "Category best_hand",
    "cards.ranges": "Range",
    "cards.equity": "equities equity",
    "cards.preflop": "preflop_strength preflop_top",
    "cards.draw_advice": "draw_strength",
    "poker.showdown": "showdown",
    "live.serving": "serve",
    "poker.table": "Action Seat Street",
    "poker.pots": "Award Pot",
    "messages": "AllIn Bet Call Check Deal Discard EndGame Fold LeaveGame Move NextMove NextTurn "
    "NextDraw OK Raise RequestStatus StartGame StartRound Status StopRound UpdatePurse",
    "messages.hand_state": "HandState",
    "messages.mix": "Mix",
    "tables.new_hand": "new_hand",
    "solving.solve": "solve",
    "solving.solution": "Point Solution",
    "player": "Player",
    "guard.faults": "Fault",
    "bots.entries": "Entry",
    "bots.lives.shared": "shared",
    "records.played": "PlayedHand",
    "records.phh.verify": "verify",
    "experiments.results": "Comparison League Pairing Result Standing Sweep",
    "experiments.api": "run_comparison run_league run_match run_sweep run_tournament",
    "experiments.resuming": "resume",
    "experiments.open_tournament": "Tournament",
    "experiments.stored": "Run load_run",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

__all__ = [
    "COMPILED",
    "OK",
    "Action",
    "AllIn",
    "Award",
    "Bet",
    "Call",
    "Card",
    "Category",
    "Check",
    "Comparison",
    "Deal",
    "Discard",
    "EndGame",
    "Entry",
    "Fault",
    "Fold",
    "HandState",
    "IllegalMove",
    "InputError",
    "Interrupted",
    "League",
    "LeaveGame",
    "Mix",
    "Move",
    "NextDraw",
    "NextMove",
    "NextTurn",
    "Pairing",
    "PlayedHand",
    "Player",
    "Point",
    "Pot",
    "Raise",
    "Range",
    "RequestStatus",
    "Result",
    "Run",
    "RunError",
    "Seat",
    "Solution",
    "Standing",
    "StartGame",
    "StartRound",
    "Status",
    "StopRound",
    "Street",
    "Sweep",
    "Tournament",
    "UpdatePurse",
    "YokohamaError",
    "best_hand",
    "draw_strength",
    "equities",
    "equity",
    "load_run",
    "new_hand",
    "parse_cards",
    "preflop_strength",
    "preflop_top",
    "resume",
    "run_comparison",
    "run_league",
    "run_match",
    "run_sweep",
    "run_tournament",
    "serve",
    "shared",
    "showdown",
    "solve",
    "verify",
]

if TYPE_CHECKING:
    from yokohama.bots.entries import Entry
    from yokohama.bots.lives.shared import shared
    from yokohama.cards.card import Card, parse_cards
    from yokohama.cards.draw_advice import draw_strength
    from yokohama.cards.equity import equities, equity
    from yokohama.cards.preflop import preflop_strength, preflop_top
    from yokohama.cards.ranges import Range
    from yokohama.cards.ranking import Category, best_hand
    from yokohama.errors import IllegalMove, InputError, RunError, YokohamaError
    from yokohama.experiments.api import (
        run_comparison,
        run_league,
        run_match,
        run_sweep,
        run_tournament,
    )
    from yokohama.experiments.interrupted import Interrupted
    from yokohama.experiments.open_tournament import Tournament
    from yokohama.experiments.results import Comparison, League, Pairing, Result, Standing, Sweep
    from yokohama.experiments.resuming import resume
    from yokohama.experiments.stored import Run, load_run
    from yokohama.guard.faults import Fault
    from yokohama.live.serving import serve
    from yokohama.messages import (
        OK,
        AllIn,
        Bet,
        Call,
        Check,
        Deal,
        Discard,
        EndGame,
        Fold,
        LeaveGame,
        Move,
        NextDraw,
        NextMove,
        NextTurn,
        Raise,
        RequestStatus,
        StartGame,
        StartRound,
        Status,
        StopRound,
        UpdatePurse,
    )
    from yokohama.messages.hand_state import HandState
    from yokohama.messages.mix import Mix
    from yokohama.player import Player
    from yokohama.poker.pots import Award, Pot
    from yokohama.poker.showdown import showdown
    from yokohama.poker.table import Action, Seat, Street
    from yokohama.records.phh.verify import verify
    from yokohama.records.played import PlayedHand
    from yokohama.solving.solution import Point, Solution
    from yokohama.solving.solve import solve
    from yokohama.tables.new_hand import new_hand
else:

    def __getattr__(name: str) -> object:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'yokohama' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"yokohama.{_HOME_OF[name]}"), name)
        return value


def __dir__() -> list[str]:
    return list(__all__)

"""What one seat knows, as numbers from 0 to 1. docs/guides/learning.md has the layout."""

import numpy as np
from numpy.typing import NDArray

from yokohama.cards.card import CODES, Cards
from yokohama.messages.views import NextDraw, NextMove, Status, View, actions_of
from yokohama.poker.actions import NUMBER_OF, STREETS
from yokohama.poker.hand import Hand
from yokohama.poker.table import (
    BET,
    BETTING_MOVES,
    CALL,
    CHECK,
    DISCARD,
    FOLD,
    MAX_SEATS,
    RAISE,
    Street,
)

Observation = NDArray[np.float32]

_OWN, _BOARD, _STREET, _POT, _TO_CALL, _DRAWING, _SEATS = 0, 52, 104, 108, 109, 110, 111
# Within a seat's numbers, and then within those of each of its streets.
_SEATED, _IN_HAND, _BUTTON, _PURSE, _DISCARDS, _STREETS = range(6)
_PAID, _RAISES, _CHECKED, _EACH_STREET = range(4)
_EACH_SEAT = _STREETS + 4 * _EACH_STREET
SIZE = _SEATS + MAX_SEATS * _EACH_SEAT
# The ordered observation goes on with the turn, the river, and each street's latest moves.
_TURN, _RIVER, _MOVES = SIZE, SIZE + 52, SIZE + 104
_MOVER, _FOLDED, _CALLED, _RAISED, _TOTAL, _EACH_MOVE = range(6)
_MOVES_KEPT = 24  # of a street
ORDERED_SIZE = _MOVES + 4 * _MOVES_KEPT * _EACH_MOVE
_FLAGS = {FOLD: _FOLDED, CHECK: _CALLED, CALL: _CALLED, BET: _RAISED, RAISE: _RAISED}

_NUMBERS = {Street.HOLE: 0, Street.FLOP: 1, Street.DRAW: 1, Street.TURN: 2, Street.RIVER: 3}
_BY_STREET = tuple(_NUMBERS[each] for each in STREETS)
_FOLD, _CHECK, _BET, _RAISE, _DISCARD = [NUMBER_OF[k] for k in (FOLD, CHECK, BET, RAISE, DISCARD)]
_HALF = 10  # the big blinds that count as 0.5


def observe(spot: NextMove | NextDraw, ordered: bool = False) -> Observation:
    """The same numbers that an environment gives its agent at this spot.

    If `ordered`, more follow them, which keep the order of the moves and of the board.
    """
    found = _encoded(spot, spot.cards, ordered)
    if isinstance(spot, NextDraw):
        found[_DRAWING] = 1
    elif spot.to_call:
        found[_TO_CALL] = spot.to_call / (spot.to_call + _HALF * spot.big_blind)
    return found


def observe_waiting(hand: Hand, seat: int, ordered: bool) -> Observation:
    """The observation of a seat that is waiting for its turn, or whose hand is over."""
    view = Status(hand.setup, hand.history, hand.street, hand.board, hand.pot, seat)
    return _encoded(view, hand.cards[seat], ordered)


def _add_order(found: Observation, view: View) -> None:
    seats, half = len(view.setup.names), _HALF * view.setup.stakes.unit
    for first, card in zip((_TURN, _RIVER), view.board[3:]):
        found[first + CODES[card]] = 1
    moves = [each for each in view.history if each.kind in BETTING_MOVES]
    for street in {each.street for each in moves}:
        at = _MOVES + _NUMBERS[street] * _MOVES_KEPT * _EACH_MOVE
        for move in [each for each in moves if each.street == street][-_MOVES_KEPT:]:
            found[at + _MOVER] = ((move.seat - view.seat) % seats + 1) / MAX_SEATS
            found[at + _FLAGS[move.kind]] = 1
            found[at + _TOTAL] = move.total / (move.total + half)
            at += _EACH_MOVE


def _encoded(view: View, cards: Cards, ordered: bool) -> Observation:
    found: Observation = np.zeros(ORDERED_SIZE if ordered else SIZE, np.float32)
    if ordered:
        _add_order(found, view)
    cells, setup, numbers = found, view.setup, actions_of(view, 0)  # compiled, `cells` is C's view
    purses, half, own = list(setup.purses), _HALF * setup.stakes.unit, view.seat
    seats, chips = len(purses), {_POT: view.pot}
    for card in cards:
        at = _OWN + CODES[card]
        cells[at] = 1
    for card in view.board:
        at = _BOARD + CODES[card]
        cells[at] = 1
    at = _STREET + _NUMBERS[view.street]
    cells[at] = cells[_start(setup.button, own, seats) + _BUTTON] = 1
    for seat in range(seats):
        start = _start(seat, own, seats)
        cells[start + _SEATED] = cells[start + _IN_HAND] = 1
    for step in range(0, len(numbers), 5):  # the street, seat, kind, chips and total of each action
        seat, kind, paid = numbers[step + 1], numbers[step + 2], numbers[step + 3]
        start = _start(seat, own, seats)
        at = start + _STREETS + _BY_STREET[numbers[step]] * _EACH_STREET
        if paid:
            purses[seat] -= paid
            chips[at + _PAID] = chips.get(at + _PAID, 0) + paid
            if kind in (_BET, _RAISE):
                cells[at + _RAISES] = min(1.0, cells[at + _RAISES] + 0.25)
        elif kind == _CHECK:
            cells[at + _CHECKED] = 1
        elif kind == _FOLD:
            cells[start + _IN_HAND] = 0
        elif kind == _DISCARD:
            cells[start + _DISCARDS] = numbers[step + 4] / len(cards)
    for seat in range(seats):
        chips[_start(seat, own, seats) + _PURSE] = purses[seat]
    for at, amount in chips.items():
        cells[at] = amount / (amount + half)
    return found


def _start(seat: int, own: int, seats: int) -> int:
    """Where a seat's numbers begin."""
    return _SEATS + (seat - own) % seats * _EACH_SEAT

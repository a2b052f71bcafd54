"""The betting of a heads-up hand as a tree, with a few sizes of bet.

Every node is reached by stepping a HandState, so the moves are those that a table allows. Cards
are not in the tree: one is due wherever a child's street is later than its parent's.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yokohama.cards.card import DECK
from yokohama.errors import InputError
from yokohama.messages.hand_state import HandState
from yokohama.messages.moves import Bet, Call, Check, Fold, Move
from yokohama.messages.views import NextMove
from yokohama.poker import variants
from yokohama.poker.betting import Posts
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck
from yokohama.poker.table import DEFAULT_RULES, Setup, Stakes

Array = NDArray[Any]

FOLDS, CHECKS, CALLS, BETS = range(4)
OVER = -1
FIRST_FOLDED, SECOND_FOLDED, SHOWDOWN = -1, -2, -3
RIVER = 3
STREET_NUMBERS = {"hole": 0, "flop": 1, "turn": 2, "river": RIVER}


class Tree(NamedTuple):
    """Arrays by node. The root is 0, and a node's children are consecutive and come after it.

    Player 0 is the one who acts first after the flop.
    """

    actor: Array  # the player to act, or OVER
    street: Array  # if the hand is over, the street on which the betting ended
    first: Array  # the first child
    width: Array  # the number of children: a fold if chips are owed, a check or call, rising bets
    kind: Array  # of the move that led here
    total: Array  # if that was a bet, the player's total on the street
    paid: Array  # by player, since the root; with the root's own bets

    def children(self, node: int) -> range:
        return range(self.first[node], self.first[node] + self.width[node])

    def with_endings(self, numbers: Array) -> Array:
        """`numbers` by node, but FIRST_FOLDED, SECOND_FOLDED or SHOWDOWN where the hand is over."""
        folds = np.where(self.paid[:, 0] < self.paid[:, 1], FIRST_FOLDED, SECOND_FOLDED)
        return np.where(self.actor == OVER, np.where(self.kind == FOLDS, folds, SHOWDOWN), numbers)

    def move(self, node: int) -> Move:
        """The move that led to a node."""
        kind = self.kind[node]
        return Bet(int(self.total[node])) if kind == BETS else (Fold, Check, Call)[kind]()


def heads_up(purses: tuple[int, int], stakes: Stakes, posts: Posts | None = None) -> HandState:
    """A hand of no-limit hold'em whose cards do not matter. Seat 1 has the button."""
    setup = Setup(1, 1, ("first", "second"), purses, 1, stakes, DEFAULT_RULES)
    hand = variants.new_hand(setup, Deck(DECK, Chance(b"")), posts)
    hand.advance()
    return HandState(hand, 0.0, 0)


def after_the_flop(cards: int, pot: int, purse: int) -> HandState:
    """A `heads_up` hand as the street with this many cards begins. The least bet is one chip."""
    dead_pot = Posts((pot, 0), (0, 0), 1, False)
    state = heads_up((pot + purse, purse), Stakes(0, 0, 1), dead_pot)
    while len(spot_of(state).board) < cards:
        state.apply(Check())
    return state


def spot_of(state: HandState) -> NextMove:
    spot = state.spot()
    assert isinstance(spot, NextMove)
    return spot


def bets_so_far(spot: NextMove) -> int:
    """The bets and raises on this street, apart from blinds."""
    return sum(a.street == spot.street and a.kind in ("bet", "raise") for a in spot.history)


def totals_for(spot: NextMove, fractions: Iterable[float]) -> list[int]:
    """The legal bets nearest to these fractions of the pot, and the greatest, in rising order.

    A bet that is more than the opponent can call is cut down to that, as far as the rules allow.
    """
    if not spot.can_raise:
        return []
    seats = [seat for seat in spot.seats if seat.state != "folded"]
    most = max(spot.min_bet, min(spot.max_bet, *(seat.purse + seat.bet for seat in seats)))
    bets = [spot.bet_pot(fraction) for fraction in fractions]
    return sorted({most, *(min(bet.amount, most) for bet in bets if isinstance(bet, Bet))})


def grow(
    root: HandState, first_seat: int, totals: Callable[[NextMove], list[int]], most: int = 50_000
) -> Tree:
    """The tree below a state, with the bets that `totals` gives for each spot.

    Raises InputError if it has more than `most` nodes.
    """
    spot = spot_of(root)
    second_seat = next(
        at for at, seat in enumerate(spot.seats) if at != first_seat and seat.state != "folded"
    )
    opening = spot.seats[first_seat].bet, spot.seats[second_seat].bet
    rows = [[OVER, 0, 0, 0, CHECKS, 0, *opening]]
    waiting = [(0, root)]
    while waiting:
        node, state = waiting.pop()
        spot, row = spot_of(state), rows[node]
        actor, street = int(spot.seat != first_seat), STREET_NUMBERS[spot.street]
        own_bet = spot.seats[spot.seat].bet
        moves: list[tuple[Move, int, int, int]] = [(Check(), CHECKS, 0, 0)]
        if spot.to_call:
            moves = [(Fold(), FOLDS, 0, 0), (Call(), CALLS, 0, spot.to_call)]
        moves += [(Bet(total), BETS, total, total - own_bet) for total in totals(spot)]
        row[:4] = actor, street, len(rows), len(moves)
        unfinished = []
        for move, kind, total, chips in moves:
            after, paid = state.copy(), row[6:]
            after.apply(move)
            paid[actor] += chips
            if not after.is_over:
                unfinished.append((len(rows), after))
            rows.append([OVER, street, 0, 0, kind, total, *paid])
        waiting += reversed(unfinished)
        if len(rows) > most:
            raise InputError(
                f"the betting has more than {most:,} nodes: give fewer or larger sizes"
            )
    table = np.array(rows, np.int64)
    small = [np.ascontiguousarray(table[:, column], np.int32) for column in range(5)]
    return Tree._make([*small, table[:, 5].copy(), table[:, 6:].copy()])

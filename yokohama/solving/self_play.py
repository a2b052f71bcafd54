"""The game that a strategy is trained in: its bets, and its deals."""

import numpy as np

from yokohama.cards.card import DECK
from yokohama.messages.views import NextMove
from yokohama.poker.chance import Chance
from yokohama.poker.table import Stakes
from yokohama.solving.buckets import Buckets
from yokohama.solving.hands import CARD_MASKS, COUNT, HAND_MASKS
from yokohama.solving.tree import Array, Tree, bets_so_far, grow, heads_up, totals_for

STAKES = Stakes(50, 100)
BATCH = 50_000  # deals
_BOARDS = 200  # in a batch. Deals share them, because sorting a board's hands is the slow part

# Fractions of the pot, beside all-in, by the number of bets and raises so far on the street.
_OPENS = 0.5, 1.0, 3.0
_BEFORE_THE_FLOP = (0.5, 1.5), (0.5, 1.4), (0.6,)
_AFTER_THE_FLOP = (0.3, 0.75, 1.5), (0.75,)
NEARLY_ALL = 0.6  # a bet of more than this share of the chips is left to the all-in


def game_tree(depth: int) -> Tree:
    """Heads-up no-limit hold'em, with purses of `depth` big blinds."""
    purse = depth * STAKES.big_blind
    return grow(heads_up((purse, purse), STAKES), 0, _totals, most=1_000_000)


def _totals(spot: NextMove) -> list[int]:
    sizes, so_far = _AFTER_THE_FLOP if spot.board else _BEFORE_THE_FLOP, bets_so_far(spot)
    fractions = sizes[so_far] if so_far < len(sizes) else ()
    if spot.history[-1].kind == "blind":
        fractions = _OPENS
    totals = totals_for(spot, fractions)
    return [total for total in totals if total == totals[-1] or total <= NEARLY_ALL * totals[-1]]


def deal(buckets: Buckets, chance: Chance, count: int = BATCH) -> tuple[Array, Array, int]:
    """Cards, their buckets and a random key, as a Sampler takes them."""
    words = np.frombuffer(chance.number().to_bytes(64, "little"), "<u4")
    rng = np.random.RandomState(words[2:])  # whose numbers NumPy promises never to change
    boards = np.array([rng.permutation(52)[:5] for _ in range(min(_BOARDS, count))])
    by_board = np.empty((len(boards), 4, COUNT), np.uint16)
    for at, codes in enumerate(boards.tolist()):
        board = tuple(DECK[code] for code in codes)
        by_board[at] = [buckets.on(board[:size]) for size in (0, 3, 4, 5)]
    masks = CARD_MASKS[boards]
    streets = np.column_stack([masks[:, :3].sum(axis=1), masks[:, 3], masks[:, 4]])
    taken, which = masks.sum(axis=1), np.arange(count) % len(boards)
    hands, clashing = np.zeros((count, 2), np.int32), np.arange(count)
    while len(clashing):
        hands[clashing] = rng.randint(COUNT, size=(len(clashing), 2), dtype=np.int32)
        first, second = HAND_MASKS[hands[clashing]].T
        clashing = clashing[first & second | (first | second) & taken[which[clashing]] != 0]
    found = by_board[which[:, None, None], np.arange(4)[:, None], hands[:, None, :]]
    cards = np.column_stack([HAND_MASKS[hands], streets[which]])
    return cards, np.ascontiguousarray(found.reshape(count, 8)), int(words[0]) << 32 | int(words[1])

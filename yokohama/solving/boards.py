"""The boards of a solve, and the order of the players' hands on each."""

import numpy as np

from yokohama.cards.card import DECK, MASKS, Cards, mask_of
from yokohama.solving import hands as starting
from yokohama.solving.steps import HIGH, LANES, LOW, ORDER, SCORE, TWIN
from yokohama.solving.strength import scores_on
from yokohama.solving.tree import Array

_NO_HAND = starting.COUNT  # fills a row up to a multiple of LANES
_HIGH, _LOW = np.append(starting.HIGH, 52), np.append(starting.LOW, 53)


def padded(count: int) -> int:
    return -(-count // LANES) * LANES


def board_counts(cards: int) -> list[int]:
    """How many boards there are on each street, starting from one board of this many cards."""
    return {3: [1, 49, 49 * 48], 4: [1, 48], 5: [1]}[cards]


def number_of(board: Cards, first: int) -> int:
    """A board's place among those that follow from its `first` cards."""
    number = 0
    for size in range(first, len(board)):
        left = [card for card in DECK if card not in board[:size]]
        number = number * len(left) + left.index(board[size])
    return number


def tables(board: Cards, held: list[Array]) -> list[Array]:
    """For each street from the board's: by board and player, the table that steps.py reads.

    `held` has each player's hands. On the river they are put in order of strength.
    """
    masks, found = [mask_of(board)], []
    for size in range(len(board), 6):
        scores = np.zeros((len(masks), _NO_HAND + 1), np.int16)
        for row, mask in zip(scores, masks):
            row[:-1] = scores_on(mask) if size == 5 else starting.possible(mask)
        found.append(_table(scores, held, is_sorted=size == 5))
        if size < 5:
            masks = [
                mask | MASKS[card] for mask in masks for card in DECK if not mask & MASKS[card]
            ]
    return found


def _table(scores: Array, held: list[Array], is_sorted: bool) -> Array:
    sizes, boards = [padded(len(each)) for each in held], np.arange(len(scores))[:, None]
    table, in_order = np.zeros((len(scores), 2, 5, max(sizes)), np.int16), []
    for player, size in enumerate(sizes):
        hands = np.full(size, _NO_HAND, np.int16)
        hands[: len(held[player])] = held[player]
        rows = table[:, player, :, :size]
        rows[:, ORDER] = (
            np.argsort(scores[:, hands], kind="stable") if is_sorted else np.arange(size)
        )
        in_order.append(hands[rows[:, ORDER]])
        rows[:, SCORE] = scores[boards, in_order[-1]]
        rows[:, HIGH], rows[:, LOW] = _HIGH[in_order[-1]], _LOW[in_order[-1]]
    for player, size in enumerate(sizes):
        places = np.full(scores.shape, sizes[1 - player], np.int16)
        places[boards, in_order[1 - player]] = np.arange(sizes[1 - player])
        table[:, player, TWIN, :size] = places[boards, in_order[player]]
    return table

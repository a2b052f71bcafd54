# cython: boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""The inner loop of training: Monte Carlo CFR with external sampling (Lanctot et al., 2009).

Each deal is walked once for each player, trying all of that player's moves and drawing the
other's. Sums are in 64 bits and stored in 32, in a fixed order, so all builds give one result.
"""

import numpy as np

from yokohama.cards.evaluator import score
from yokohama.solving.layout import Layout
from yokohama.solving.tree import FIRST_FOLDED, OVER, SHOWDOWN, Array, Tree

# The columns of `_nodes`. For a hand that is over, _GROUP says how it ended, _POT is what the
# loser loses, and _SLOT is the street on which the betting ended.
_GROUP, _FIRST, _WIDTH, _SLOT, _POT = 0, 1, 2, 3, 4
_FIRST_FOLDED, _SHOWDOWN = FIRST_FOLDED, SHOWDOWN  # the same, as C integers

# How often the other player makes a move at random. Without that, the answers to moves that the
# strategy gives up early, and that other bots do make, would stay as they were then.
_TREMBLE = 0.015
_HOPELESS = -100.0  # in pots: a move with less regret is tried in only one walk of _LOOKS
_LOOKS = 8
_RUN_OUTS = 24  # boards that are averaged when the chips go in before the river
_BITS, _MULTIPLIER = 0xFFFF_FFFF_FFFF_FFFF, 0x2545_F491_4F6C_DD1D
_MOST_MOVES, _MOST_DEPTH = 8, 64


class Sampler:
    """Walks deals through a tree. `regrets` are placed as the Layout says."""

    def __init__(self, tree: Tree, layout: Layout, regrets: Array) -> None:
        self._nodes, self._regrets = _packed(tree, layout), regrets
        self._starts, self._lengths = layout.starts, layout.lengths
        self._rows = np.zeros(8, np.int64)  # by group: where the numbers of the deal's bucket begin
        self._edges = np.zeros(4)  # by street: the first player's chance to win, less the other's
        self._chances = np.zeros(_MOST_MOVES * _MOST_DEPTH)
        self._worths = np.zeros(_MOST_MOVES * _MOST_DEPTH)

    def learn(self, cards: Array, buckets: Array, key: int, weight: float, sums: Array) -> None:
        """Add to the regrets with `weight`, and to the `sums` of probabilities with its square.

        A row of `cards` has masks: the two hands, the flop, the turn and the river. One of
        `buckets` has those of the hands, by group.
        """
        self._weight, self._sums, self._state = weight, sums, key | 1
        for deal in range(len(cards)):
            for group in range(8):
                self._rows[group] = self._starts[group]
                self._rows[group] += self._lengths[group] * buckets[deal, group]
            first, second, board = int(cards[deal, 0]), int(cards[deal, 1]), 0
            for street in range(4):
                if street:
                    board |= int(cards[deal, street + 1])
                self._edges[street] = self._edge(first, second, board, street)
            for player in range(2):
                self._player = player
                self._tries_all = self._uniform() * _LOOKS < 1
                self._walk(0, 0)

    def _edge(self, first: int, second: int, board: int, street: int) -> float:
        tries, lead = 1 if street == 3 else _RUN_OUTS, 0
        for _ in range(tries):
            full, missing = board, 3 - street if street else 5
            while missing:
                card = 1
                card <<= (self._random() >> 32) * 52 >> 32
                if not card & (full | first | second):
                    full |= card
                    missing -= 1
            gap = score(first | full) - score(second | full)
            lead += (gap > 0) - (gap < 0)
        return float(lead) / tries

    def _walk(self, node: int, top: int) -> float:
        """What the walking player wins. Its working space begins at `top`."""
        group = self._nodes[node, _GROUP]
        if group < 0:
            return self._payoff(node)
        width = self._nodes[node, _WIDTH]
        place = self._rows[group] + self._nodes[node, _SLOT]
        total = 0.0
        for move in range(width):
            regret = float(self._regrets[place + move])
            self._chances[top + move] = regret if regret > 0 else 0.0
            total += self._chances[top + move]
        scale = 1 / total if total else 0.0
        for move in range(width):
            self._chances[top + move] = self._chances[top + move] * scale if total else 1.0 / width
        if group & 1 == self._player:
            return self._try_each(node, place, top)
        return self._draw_one(node, place, top)

    def _try_each(self, node: int, place: int, top: int) -> float:
        first, width = self._nodes[node, _FIRST], self._nodes[node, _WIDTH]
        least = _HOPELESS * self._weight * self._nodes[node, _POT]
        worth, tried = 0.0, 0
        for move in range(width):
            if self._nodes[first + move, _GROUP] < 0:
                self._worths[top + move] = self._payoff(first + move)
            elif (
                self._tries_all
                or self._chances[top + move]
                or float(self._regrets[place + move]) > least
            ):
                self._worths[top + move] = self._walk(first + move, top + width)
            else:
                continue
            tried |= 1 << move
            worth += self._chances[top + move] * self._worths[top + move]
        for move in range(width):
            if tried >> move & 1:
                gain = self._weight * (self._worths[top + move] - worth)
                self._regrets[place + move] = float(self._regrets[place + move]) + gain
        return worth

    def _draw_one(self, node: int, place: int, top: int) -> float:
        first, width = self._nodes[node, _FIRST], self._nodes[node, _WIDTH]
        for move in range(width):
            if self._chances[top + move]:
                gain = self._weight * self._weight * self._chances[top + move]
                self._sums[place + move] = float(self._sums[place + move]) + gain
        if self._uniform() < _TREMBLE:
            # A large bet is rarer, or waiting for a random all-in would pay too well.
            child = first + int(self._uniform() * width)
            if self._uniform() * self._nodes[child, _POT] < 2 * self._nodes[node, _POT]:
                return self._walk(child, top)
        left, drawn = self._uniform(), 0
        for move in range(width):
            if self._chances[top + move]:
                drawn = move
                left -= self._chances[top + move]
                if left < 0:
                    break
        if self._nodes[first + drawn, _GROUP] >= 0:
            return self._walk(first + drawn, top)
        # The mean over the moves that end the hand is as right as the one drawn, and steadier.
        worth = total = 0.0
        for move in range(width):
            if self._nodes[first + move, _GROUP] < 0:
                worth += self._chances[top + move] * self._payoff(first + move)
                total += self._chances[top + move]
        return worth / total

    def _payoff(self, node: int) -> float:
        ending, chips = self._nodes[node, _GROUP], float(self._nodes[node, _POT])
        if ending == _SHOWDOWN:
            chips *= self._edges[self._nodes[node, _SLOT]]
        elif ending == _FIRST_FOLDED:
            chips = -chips
        return -chips if self._player else chips

    def _random(self) -> int:
        """64 bits, by xorshift*."""
        state = self._state
        state ^= state >> 12
        state ^= state << 25 & _BITS
        state ^= state >> 27
        self._state = state
        return state * _MULTIPLIER & _BITS

    def _uniform(self) -> float:
        return float(self._random() >> 32) / 4294967296.0


def _packed(tree: Tree, layout: Layout) -> Array:
    """All that a walk reads of a node, side by side."""
    is_over, group = tree.actor == OVER, tree.with_endings(layout.groups)
    slot = np.where(is_over, tree.street, layout.slots)
    pot = np.where(is_over, tree.paid.min(axis=1), tree.paid.sum(axis=1))
    return np.column_stack([group, tree.first, tree.width, slot, pot]).astype(np.int32)

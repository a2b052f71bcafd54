"""Finds the nodes of a trained tree that stand for a real hand, whatever was bet in it.

Bets are compared as fractions of the pot. One between two of the tree's counts as each, with the
pseudo-harmonic weights of Ganzfried and Sandholm (2013). One below the least counts partly as that,
and partly as no bet: as a check if that leaves the street open, and otherwise as a bet to which
nobody folds. When the tree's betting has ended and the real one has not, or a street begins with
pots that are far apart, the hand moves to the node that is most like it.

Nothing is drawn at random and nothing is remembered, so an answer depends on the spot alone.
"""

from functools import cached_property
from itertools import product
from math import log
from typing import NamedTuple

import numpy as np

from yokohama.messages.views import NextMove
from yokohama.solving.self_play import STAKES
from yokohama.solving.tree import BETS, CHECKS, FOLDS, OVER, STREET_NUMBERS, Array, Tree

_FAR = log(1.5)  # between pots
_SLIGHT = 0.02  # a lesser weight is dropped
_TINY = 0.15  # of the pot: a lesser bet says little about who has the lead
_NOBODY = -1
_ALL_LEADERS = np.array(list(product((_NOBODY, 0, 1), repeat=4)))  # the last to bet, by street
_LEAD_COSTS = np.array([0.2, 0.25, 0.3, 0.35])


class Likeness(NamedTuple):
    """A node that stands for a real spot, with the share of the spot that it stands for."""

    node: int
    weight: float
    stays: float = 0.0  # the share of the node's folds that are played as calls


class Translator:
    """Maps real spots to the nodes of one tree."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._actor, self._street = tree.actor.tolist(), tree.street.tolist()
        self._first, self._width = tree.first.tolist(), tree.width.tolist()
        self._kind, self._pot = tree.kind.tolist(), tree.paid.sum(axis=1).tolist()
        deciding = np.flatnonzero(tree.width)
        deciding = deciding[np.argsort(tree.first[deciding])]
        self._parents = np.concatenate([[0], np.repeat(deciding, tree.width[deciding])])
        standing = tree.paid.max(axis=1)
        before = standing[self._parents]
        self.fractions: list[float] = ((standing - before) / (2 * before)).tolist()  # by node

    def locate(self, spot: NextMove) -> list[Likeness]:
        """Nodes at which the spot's player acts, with weights that add up to 1."""
        setup, unit = spot.setup, STAKES.big_blind / spot.big_blind
        found, leaders, street = [Likeness(0, 1.0)], [_NOBODY] * 4, 0
        paid, most = [0, 0], min(setup.purses)
        for action in (*spot.history, None):
            seat, now = (action.seat, action.street) if action else (spot.seat, spot.street)
            player = int(seat == setup.button)
            if action is None or action.kind in ("check", "call", "bet", "raise"):
                is_new, street = STREET_NUMBERS[now] != street, STREET_NUMBERS[now]
                pot, owed = sum(paid) * unit, max(0, paid[1 - player] - paid[player]) * unit
                lost = [
                    each
                    for each in found
                    if self._actor[each.node] != player
                    or self._street[each.node] != street
                    or (is_new and abs(log(self._pot[each.node] / pot)) > _FAR)
                ]
                if lost:
                    node = self._most_alike(street, player, pot, owed, leaders)
                    found = [each for each in found if each not in lost]
                    found.append(Likeness(node, sum(each.weight for each in lost)))
            if action is None:
                break
            standing = max(paid)
            paid[player] = min(most, paid[player] + action.chips)
            if action.kind in ("bet", "raise"):
                fraction = (paid[player] - standing) / (2 * standing)
                found = self._after_bet(found, fraction)
                leaders[street] = player if fraction >= _TINY else leaders[street]
            elif action.kind in ("check", "call"):
                found = [Likeness(self._passive(each.node), each.weight) for each in found]
        return found

    def _passive(self, node: int) -> int:
        first: int = self._first[node]
        return first + 1 if self._kind[first] == FOLDS else first

    def _after_bet(self, before: list[Likeness], fraction: float) -> list[Likeness]:
        found = [
            Likeness(node, each.weight * weight, stays)
            for each in before
            for node, weight, stays in self._readings(each.node, fraction)
        ]
        least = _SLIGHT * max(each.weight for each in found)
        total = sum(each.weight for each in found if each.weight >= least)
        return [Likeness(n, weight / total, stays) for n, weight, stays in found if weight >= least]

    def _readings(self, node: int, fraction: float) -> list[tuple[int, float, float]]:
        """What a bet at a node counts as."""
        lower, end = self._passive(node), self._first[node] + self._width[node]
        while lower + 1 < end and self.fractions[lower + 1] <= fraction:
            lower += 1
        if lower + 1 == end:
            return [(lower, 1.0, 0.0)]
        low, high = self.fractions[lower], self.fractions[lower + 1]
        weight = (high - fraction) * (1 + low) / ((high - low) * (1 + fraction))
        is_open = self._street[lower] == self._street[node] and self._actor[lower] != OVER
        if self._kind[lower] == BETS or (self._kind[lower] == CHECKS and is_open):
            return [(lower, weight, 0.0), (lower + 1, 1 - weight, 0.0)]
        return [(lower + 1, 1.0, weight)]

    def _most_alike(
        self, street: int, player: int, pot: float, owed: float, leaders: list[int]
    ) -> int:
        """The nearest node by its pot, the price of a call, and who bet last on each street."""
        nodes, sizes, prices, kinds = self._candidates[street, player, owed > 0]
        mismatches = (leaders != _ALL_LEADERS) @ _LEAD_COSTS
        far = abs(sizes - log(pot)) + 4 * abs(prices - owed / pot) + mismatches.take(kinds)
        return int(nodes[far.round(6).argmin()])

    @cached_property
    def _candidates(self) -> dict[tuple[int, int, bool], tuple[Array, ...]]:
        """By street, actor and whether chips are owed: nodes, and what `_most_alike` compares."""
        tree, leaders = self._tree, np.full((len(self._actor), 4), _NOBODY, np.int8)
        is_next = self._parents == 0
        is_next[0] = False
        while len(level := np.flatnonzero(is_next)):
            leaders[level] = leaders[self._parents[level]]
            bets = level[tree.kind[level] == BETS]
            leaders[bets, tree.street[self._parents[bets]]] = tree.actor[self._parents[bets]]
            is_next = is_next[self._parents]
        pots, owed = tree.paid.sum(axis=1), abs(tree.paid[:, 0] - tree.paid[:, 1])
        columns = np.arange(len(pots)), np.log(pots), owed / pots, (leaders + 1) @ [27, 9, 3, 1]
        found = {}
        for street, player, owes in product(range(4), (0, 1), (False, True)):
            fits = (tree.street == street) & (tree.actor == player)
            if (fits & ((owed > 0) == owes)).any():
                fits &= (owed > 0) == owes
            found[street, player, owes] = tuple(column[fits] for column in columns)
        return found

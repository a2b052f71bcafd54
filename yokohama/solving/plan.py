"""Turns a betting tree into the steps of a pass, street by street. steps.py says what they do.

All of a street's lines of betting are walked together on one board, because they share its order
of hands. A line on which the chips are already in passes through to the river.
"""

from typing import NamedTuple

import numpy as np

from yokohama.solving.steps import ADD, CHOOSE, ENTER, FOLDED, LANES, LEAVE, SHOWN, SPREAD
from yokohama.solving.tree import FOLDS, OVER, RIVER, Array, Tree

PassStep = tuple[int, int, int, int, int, float]  # a step as steps.py has it, and then its stake
PackedSteps = tuple[Array, Array]  # the steps, and the stake of each

_ROWS = 100  # about as many nodes of the river are walked at a time, so that they stay in the cache


class Stage(NamedTuple):
    """One street of one player's pass."""

    down: PackedSteps  # on the river, the whole pass
    up: PackedSteps
    rows: int
    onward_reach: Array  # the rows of the lines that go on, which are the next stage's roots
    onward_values: Array


class StagePlanner:
    """Lists the steps of a pass over a tree.

    `sizes` are the players' numbers of hands, and `pot` is what was in it before the tree's bets.
    """

    def __init__(self, tree: Tree, sizes: list[int], pot: int) -> None:
        self._actor, self._street = tree.actor.tolist(), tree.street.tolist()
        self._first, self._width = tree.first.tolist(), tree.width.tolist()
        self._kind, self._paid, self._pot = tree.kind.tolist(), tree.paid.tolist(), pot
        self.lengths = [0] * 4  # by street: how many regrets one board has
        self.places = [0] * len(self._actor)  # by node: where its own regrets begin
        for node, (actor, street) in enumerate(zip(self._actor, self._street)):
            if actor != OVER:
                self.places[node] = self.lengths[street]
                self.lengths[street] += self._width[node] * sizes[actor]

    def stages(self, root: int, player: int) -> list[Stage]:
        """A stage for each street from the root's. Its children's values end in rows 1 and up."""
        stages: list[Stage] = []
        roots, street = [root], self._street[root]
        while roots:
            stage, roots = self._stage(roots, street + len(stages), player)
            stages.append(stage)
        return stages

    def _stage(self, roots: list[int], street: int, player: int) -> tuple[Stage, list[int]]:
        steps: list[PassStep] = []
        most = entered = 0
        while entered < len(roots):
            down: list[PassStep] = []
            up: list[PassStep] = []
            leaves: dict[int, list[PassStep]] = {FOLDED: [], SHOWN: []}
            nodes: list[tuple[int, int]] = []  # by row: the node, and the row with its reach
            onward = []
            while entered < len(roots) and (street < RIVER or len(nodes) < _ROWS):
                row = len(nodes)
                nodes.append((roots[entered], row))
                down.append((ENTER, row, entered, 0, 0, 0))
                up.append((LEAVE, row, entered, 0, 0, 0))
                entered += 1
                while row < len(nodes):
                    node, reach = nodes[row]
                    if self._kind[node] == FOLDS:
                        leaves[FOLDED].append((FOLDED, row, reach, 0, 0, self._stake(node, player)))
                    elif self._actor[node] != OVER and self._street[node] == street:
                        self._branch(nodes, row, player, down, up)
                    elif street == RIVER:
                        leaves[SHOWN].append((SHOWN, row, reach, 0, 0, self._stake(node, player)))
                    else:
                        onward.append((node, reach, row))
                    row += 1
            rest = [*_in_runs(leaves[FOLDED]), *_in_runs(leaves[SHOWN]), *reversed(up)]
            steps += down + rest if street == RIVER else down
            most = max(most, len(nodes))
        _, reaches, rows = np.array(onward, np.intp).reshape(-1, 3).T
        stage = Stage(_packed(steps), _packed(rest), most, reaches, rows)
        return stage, [node for node, _, _ in onward]

    def _branch(
        self,
        nodes: list[tuple[int, int]],
        row: int,
        player: int,
        down: list[PassStep],
        up: list[PassStep],
    ) -> None:
        (node, reach), first = nodes[row], len(nodes)
        width, place, is_own = self._width[node], self.places[node], self._actor[node] == player
        for move in range(width):
            nodes.append((self._first[node] + move, reach if is_own else first + move))
        if not is_own:
            down.append((SPREAD, reach, first, width, place, 0))
        up.append((CHOOSE if is_own else ADD, row, first, width, place, 0))

    def _stake(self, node: int, player: int) -> float:
        """In pots, as if each had put in half of the pot. It is negative if the player folded."""
        ours, theirs = self._paid[node][player], self._paid[node][1 - player]
        stake: float = 0.5 + min(ours, theirs) / self._pot
        return -stake if self._kind[node] == FOLDS and ours < theirs else stake


def _in_runs(leaves: list[PassStep]) -> list[PassStep]:
    for at in range(0, len(leaves), LANES):
        kind, row, reach, _, _, stake = leaves[at]
        leaves[at] = kind, row, reach, min(LANES, len(leaves) - at), 0, stake
    return leaves


def _packed(steps: list[PassStep]) -> PackedSteps:
    table = np.array(steps)
    return table[:, :5].astype(np.int32), table[:, 5].astype(np.float32)

"""Discounted CFR over whole ranges (Brown and Sandholm, 2019), from one street to the river."""

import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple

import numpy as np

from yokohama.cards.card import Cards
from yokohama.errors import InputError
from yokohama.solving import boards
from yokohama.solving.crew import ShareOut, alone, crew
from yokohama.solving.hands import HIGH, LOW
from yokohama.solving.plan import Stage, StagePlanner
from yokohama.solving.steps import AVERAGE, BEST, LEARN, ORDER, shares
from yokohama.solving.tree import RIVER, Array, Tree
from yokohama.solving.workspace import Workspace, aligned_zeros

MAX_ITERATIONS = 100_000  # beyond which 32-bit numbers gain nothing
MAX_THREADS = 64
_GROUPS = 8  # of river cards. Each is summed apart, so that threads do not change the result

OnIteration = Callable[[int, float], None]  # takes the iterations so far, and the exploitability


class _OutOfTime(Exception):
    pass


class _Pass(NamedTuple):
    stages: list[Stage]
    level: int  # of the first stage: 0 on the street where the solve begins
    player: int
    mode: int
    deadline: float = math.inf


class Solver:
    """A strategy for a tree, which `improve` brings nearer to an equilibrium.

    `weights` has each player's range, over all hands. `pot` is what was in it before the tree's
    bets. Values are in those pots, as if each player had put in half. Raises InputError if it would
    need more than `memory` megabytes.
    """

    def __init__(
        self, tree: Tree, board: Cards, weights: list[Array], pot: int, memory: int
    ) -> None:
        self.tree, self.board, self.pot, self.iterations = tree, board, pot, 0
        self.held = [np.flatnonzero(each) for each in weights]
        self.weights = [each[held] for each, held in zip(weights, self.held)]
        sizes, self._street = [boards.padded(len(held)) for held in self.held], len(board) - 2
        self._planner, self._sizes = StagePlanner(tree, sizes, pot), np.array(sizes, np.int32)
        lengths = self._planner.lengths[self._street :]
        shapes = [(n, 2, max(1, size)) for n, size in zip(boards.board_counts(len(board)), lengths)]
        _check_memory(
            sum(4 * math.prod(each) + 20 * each[0] * max(sizes) for each in shapes), memory
        )
        self._tables = boards.tables(board, self.held)
        self._numbers = [aligned_zeros(shape) for shape in shapes]
        self._terms = np.zeros(3, np.float32)
        self._plans: dict[tuple[int, int], list[Stage]] = {}
        self._workspaces: dict[tuple[int, int], Workspace] = {}
        self._reach = [each / each.max() for each in self.weights]
        self._given = [self._row(each) for each in self._reach]
        self._pairs = float(self._reach[0] @ self.met(0, self._reach[1]))
        if self._pairs < 1e-9:
            raise InputError(
                "every hand of one range shares a card with all of the other: widen one"
            )

    def improve(
        self,
        target: float,
        deadline: float,
        threads: int,
        watch: OnIteration | None = None,
        must_measure: bool = True,
    ) -> float:
        """Iterate until the exploitability is within `target`, or time is up. Returns it.

        With `must_measure`, it stops in time to measure the final exploitability and `value`, and
        measures even if that makes it late. Without, it returns the last that it measured.
        """
        due, reached = 0, math.inf
        with self._crew(threads) as share, suppress(_OutOfTime):
            while reached > target:
                before = time.monotonic()
                self._iterate(share, deadline)
                now = time.monotonic()
                # Measuring takes about as long as an iteration. The first is slow, as it also
                # gets its memory from the system.
                needed = (now - before) * (2 if self.iterations > 1 else 0.5) * must_measure
                is_last = now + needed > deadline
                is_last |= self.iterations >= MAX_ITERATIONS
                if is_last or self.iterations >= due:
                    by = math.inf if must_measure else deadline
                    reached = max(0.0, sum(self._worth(p, BEST, share, by) for p in (0, 1)) / 2)
                    due = _next_look(self.iterations, reached, target)
                    if watch:
                        watch(self.iterations, reached)
                if is_last:
                    break
        return reached

    def value(self, threads: int) -> float:
        """What the first player wins, in pots, if both play the strategy."""
        with self._crew(threads) as share:
            return self._worth(0, AVERAGE, share)

    def chances(self, node: int, board: Cards) -> Array:
        """The strategy at a node, with a row for each move and a column for each hand held."""
        actor, width = self.tree.actor[node], self.tree.width[node]
        level = len(board) - len(self.board)
        number, place = boards.number_of(board, len(self.board)), self._planner.places[node]
        sums = self._numbers[level][number, 1, place : place + width * self._sizes[actor]]
        return self._as_held(shares(sums.reshape(width, -1).astype(float)), level, number, actor)

    def move_values(self, node: int, board: Cards, reach: Array) -> Array:
        """Counterfactual values, laid out as `chances`, given the reach of the other's hands."""
        actor, level = int(self.tree.actor[node]), len(board) - len(self.board)
        number, given = boards.number_of(board, len(self.board)), self._row(reach)
        walk = _Pass(self._plan(node, actor), level, actor, AVERAGE)
        self._walk(walk, 0, number, number + 1, given, np.zeros_like(given), 0, alone)
        values = self._workspaces[0, level].rows[1, 1 : 1 + self.tree.width[node]]
        return self._as_held(values, level, number, actor)

    def met(self, player: int, reach: Array) -> Array:
        """For each of a player's hands, the sum of the other's `reach` that it does not block."""
        ours, theirs = self.held[player], self.held[1 - player]
        by_card = np.bincount(HIGH[theirs], reach, 52) + np.bincount(LOW[theirs], reach, 52)
        twins = np.bincount(theirs, reach, len(HIGH))[ours]
        return np.asarray(reach.sum() - by_card[HIGH[ours]] - by_card[LOW[ours]] + twins)

    def _crew(self, threads: int) -> AbstractContextManager[ShareOut]:
        return crew(min(threads, {3: 49, 4: _GROUPS, 5: 1}[len(self.board)]))

    def _iterate(self, share: ShareOut, deadline: float) -> None:
        done = self.iterations
        kept = done**1.5
        self._terms[:] = kept / (kept + 1), 0.5, (done + 1) ** 3
        with suppress(_OutOfTime):  # an iteration that is cut short leaves a sound strategy
            for player in 0, 1:
                self._from_root(player, LEARN, share, deadline)
        self.iterations += 1

    def _worth(self, player: int, mode: int, share: ShareOut, deadline: float = math.inf) -> float:
        values = self._from_root(player, mode, share, deadline)[0, : len(self.held[player])]
        return float(values @ self._reach[player]) / self._pairs

    def _from_root(self, player: int, mode: int, share: ShareOut, deadline: float) -> Array:
        given = self._given[1 - player]
        found = np.zeros(given.shape, np.float32)
        walk = _Pass(self._plan(0, player), 0, player, mode, deadline)
        self._walk(walk, 0, 0, 1, given, found, 0, share)
        return found

    def _walk(
        self,
        walk: _Pass,
        depth: int,
        start: int,
        stop: int,
        given: Array,
        found: Array,
        thread: int,
        share: ShareOut,
    ) -> None:
        """Add a stage's values to `found`: on some rivers, or on one board of an earlier street."""
        stage, level = walk.stages[depth], walk.level + depth
        space = self._workspace(thread, level, stage.rows)
        space.run(stage.down, given, found, walk.player, walk.mode, start, stop)
        if self._street + level == RIVER:
            return
        if time.monotonic() > walk.deadline:
            raise _OutOfTime
        cards = 52 - len(self.board) - level
        groups = _GROUPS if self._street + level + 1 == RIVER else cards
        reach, each = space.rows[0][stage.onward_reach], cards // groups
        parts = np.zeros((groups, *reach.shape), np.float32)

        def deal(helper: int, group: int) -> None:
            first = start * cards + group * each
            self._walk(
                walk, depth + 1, first, first + each, reach, parts[group], thread + helper, alone
            )

        share(deal, groups)
        # Any two hands rule out four of the cards.
        space.rows[1][stage.onward_values] = parts.sum(axis=0) / (cards - 4)
        space.run(stage.up, given, found, walk.player, walk.mode, start, stop)

    def _plan(self, node: int, player: int) -> list[Stage]:
        if (node, player) not in self._plans:
            self._plans[node, player] = self._planner.stages(node, player)
        return self._plans[node, player]

    def _workspace(self, thread: int, level: int, rows: int) -> Workspace:
        space = self._workspaces.get((thread, level))
        if space is None or space.rows.shape[1] < rows:
            parts = self._tables[level], self._numbers[level], self._sizes, self._terms
            space = self._workspaces[thread, level] = Workspace(*parts, rows)
        return space

    def _row(self, reach: Array) -> Array:
        row = np.zeros((1, self._sizes.max()), np.float32)
        row[0, : len(reach)] = reach
        return row

    def _as_held(self, rows: Array, level: int, number: int, player: int) -> Array:
        order = self._tables[level][number, player, ORDER, : self._sizes[player]]
        return rows[:, np.argsort(order)[: len(self.held[player])]]


def _next_look(done: int, reached: float, target: float) -> int:
    """Measuring costs nearly an iteration, so wait until the target could be in reach."""
    soonest = done * math.sqrt(reached / target) if target else math.inf
    return max(done + 2 + done // 30, int(min(soonest, 2 * done + 10, done + 200)))


def _check_memory(needed: int, limit: int) -> None:
    megabytes = -(-needed // 2**20)
    if megabytes > limit:
        raise InputError(
            f"this tree needs {megabytes:,} MB, and the limit on memory is {limit:,}: give fewer "
            "sizes of bets or raises, narrower ranges or a smaller purse, or raise the limit"
        )

"""A trained strategy for heads-up no-limit hold'em, and what it plays at any spot of that game."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache, partial
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np

from yokohama.cards.card import Cards, mask_of
from yokohama.errors import InputError
from yokohama.messages.mix import Mix
from yokohama.messages.moves import Bet, Call, Check, Fold, Move
from yokohama.messages.views import NextMove
from yokohama.poker.table import MAX_CHIPS
from yokohama.schema import check_range
from yokohama.solving import archive
from yokohama.solving.buckets import Buckets
from yokohama.solving.hands import PLACE_OF
from yokohama.solving.self_play import NEARLY_ALL
from yokohama.solving.translation import Likeness, Translator
from yokohama.solving.tree import BETS, FOLDS, STREET_NUMBERS, Array, Tree

PARTS = 20  # a probability is a whole number of these
ALL = slice(None)
_REMEDY = "make one with `yokohama train`"
_WHOLE = 1000  # the weight of a node that stands for a spot alone
_MOST_RECIPES = 10_000  # that are cached
_DEEPER = 1.5  # times the trained depth, from which the tree's all-in is only a large bet


class MoveTable(NamedTuple):
    """What is played at a spot. `chances` has a row for each hand, and a column for each move."""

    moves: list[Move]
    chances: Array

    def mix(self, row: int) -> Mix:
        return Mix(
            {m: chance for m, chance in zip(self.moves, self.chances[row].tolist()) if chance}
        )


class _Recipe(NamedTuple):
    """A spot's probabilities for any bucket are `(parts[starts + bucket] @ gains + base) / whole`.

    All are whole numbers, so the sums are exact. A node's first move has what its others leave.
    """

    nodes: list[Likeness]
    moves: list[Move]
    starts: Array
    gains: Array
    base: Array
    whole: int


class Strategy:
    """Plays from the arrays that a training stored. It never changes, so bots may share one.

    `hands`, below, are places in hands.py's order. By default they are all 1,326, and the numbers
    of those that hold a board card mean nothing.
    """

    def __init__(self, stored: archive.Archive) -> None:
        self.stored, self.digest, arrays = stored, stored.digest, stored.arrays
        self.depth: int = stored.about["depth"]
        self.tree = Tree._make(arrays[f"tree_{name}"] for name in Tree._fields)
        self.buckets = Buckets.from_arrays(arrays)
        self._parts = arrays["parts"]
        self._part_starts: list[int] = part_starts(self.tree, self.buckets.counts).tolist()
        self._translator = Translator(self.tree)
        self._kinds: list[int] = self.tree.kind.tolist()
        self._recipes: dict[Hashable, _Recipe] = {}

    @staticmethod
    def plays(spot: NextMove) -> bool:
        """Whether a spot is of heads-up no-limit hold'em, which the methods below require."""
        rules, stakes = spot.setup.rules, spot.setup.stakes
        is_holdem = rules.variant == "holdem" and not rules.suitless and stakes.big_blind > 0
        return is_holdem and rules.betting == "no-limit" and len(spot.setup.names) == 2

    def answer(self, spot: NextMove, hands: Array | slice = ALL) -> MoveTable:
        """Legal moves, each once, and their probabilities. The spot's own cards are not read."""
        recipe = self._recipe(spot)
        parts = self._parts.take(self.buckets.on(spot.board, hands)[:, None] + recipe.starts)
        return MoveTable(recipe.moves, (parts.dot(recipe.gains) + recipe.base) / recipe.whole)

    def answer_with(self, spot: NextMove, hands: Sequence[Cards]) -> MoveTable:
        """As `answer`, with a row for each of these pairs of cards."""
        return self.answer(spot, np.array([PLACE_OF[mask_of(cards)] for cards in hands]))

    def mixes(self, spot: NextMove, hands: Sequence[Cards]) -> list[Mix]:
        """What it plays at a spot with each of these pairs of cards."""
        answer = self.answer_with(spot, hands)
        return [answer.mix(row) for row in range(len(hands))]

    def locate(self, spot: NextMove) -> list[Likeness]:
        """The nodes that stand for a spot. Its cards and its board are not read."""
        return self._recipe(spot).nodes

    def _recipe(self, spot: NextMove) -> _Recipe:
        setup = spot.setup
        key = spot.history, spot.street, spot.seat, setup.purses, setup.button, setup.stakes
        recipe = self._recipes.get(key)
        if recipe is None:
            if len(self._recipes) >= _MOST_RECIPES:
                self._recipes.clear()
            recipe = self._recipes[key] = self._new_recipe(spot, self._translator.locate(spot))
        return recipe

    def _new_recipe(self, spot: NextMove, nodes: list[Likeness]) -> _Recipe:
        passive: Move = Call() if spot.to_call else Check()
        columns: dict[Move, int] = {Fold(): 0, passive: 1} if spot.to_call else {passive: 0}
        count, staying = self.buckets.counts[STREET_NUMBERS[spot.street]], columns[passive]
        rows = sum(self.tree.width[each.node] - 1 for each in nodes)
        starts: list[int] = []
        gains, base = np.zeros((rows, rows + 2)), np.zeros(rows + 2)
        for node, weight, stays in nodes:
            first, *others = self.tree.children(node)
            whole, of_first = round(weight * _WHOLE), np.zeros(rows + 2)
            if spot.to_call and self._kinds[first] == FOLDS:
                of_first[0] = round(whole * (1 - stays))
            of_first[staying] = whole - of_first[0]
            base += PARTS * of_first
            gains[len(starts) : len(starts) + len(others)] -= of_first
            for at, child in enumerate(others):
                move = passive
                if self._kinds[child] == BETS and spot.can_raise:
                    move = self._bet(spot, child, is_all_in=child == others[-1])
                gains[len(starts), columns.setdefault(move, len(columns))] += whole
                starts.append(self._part_starts[node] + at * count)
        gains, base = gains[:, : len(columns)].copy(), base[: len(columns)]
        return _Recipe(nodes, list(columns), np.array(starts), gains, base, int(base.sum()))

    def _bet(self, spot: NextMove, node: int, is_all_in: bool) -> Move:
        """The real bet for the one that leads to a node."""
        purses = spot.setup.purses
        most = max(spot.min_bet, spot.max_bet - purses[spot.seat] + min(purses))
        if is_all_in and min(purses) < _DEEPER * self.depth * spot.big_blind:
            return Bet(most)
        move = spot.bet_pot(self._translator.fractions[node])
        return move if isinstance(move, Bet) and move.amount <= NEARLY_ALL * most else Bet(most)


def paid_by_seat(spot: NextMove) -> list[int]:
    """The chips that each seat has put in, as far as the other can match them."""
    purses = spot.setup.purses
    return [min(*purses, start - seat.purse) for start, seat in zip(purses, spot.seats)]


def part_starts(tree: Tree, counts: tuple[int, ...]) -> Array:
    """Where each node's probabilities begin: by move, then bucket. The first move has the rest."""
    return np.cumsum(np.append(0, (tree.width - 1).clip(0) * np.take(counts, tree.street)))


def load_strategy(path: Path) -> Strategy:
    """Raises InputError for a file that is missing, damaged or of another kind."""
    return strategy_in(archive.read(path, "strategy", _REMEDY), path)


def strategy_in(stored: archive.Archive, path: Path) -> Strategy:
    """Raises InputError, which names `path`, unless the arrays are those of a strategy."""
    from yokohama.solving import soundness  # which the shipped strategy does not need

    try:
        check_range("depth", stored.about["depth"], 2, MAX_CHIPS)
        tree = Tree._make(stored.arrays[f"tree_{name}"] for name in Tree._fields)
        soundness.check_tree(tree)
        soundness.check_buckets(stored.arrays)
        strategy = Strategy(stored)
        size = part_starts(tree, strategy.buckets.counts)[-1]
        soundness.check_numbers(stored.arrays["parts"], (size,), 0, PARTS)
    except (LookupError, ValueError, TypeError):
        raise InputError(f"{path} is damaged, as its parts do not fit: {_REMEDY}") from None
    return strategy


def loader(file: str | None) -> Callable[[], Strategy]:
    """A function that gives a file's strategy, or else the shipped one. Bots share what it reads.

    A bot keeps this, and not the Strategy, whose caches would pass for a memory of earlier hands.
    Raises InputError as `load_strategy` does.
    """
    load: Callable[[], Strategy] = shipped
    if file is not None:
        path = Path(file).absolute()
        load = partial(_shared, path, path.exists() and path.stat().st_mtime_ns)
    load()
    return load


@lru_cache(maxsize=16)
def _shared(path: Path, written: int) -> Strategy:
    return load_strategy(path)


@cache
def shipped() -> Strategy:
    """The strategy that `expert` plays."""
    path = Path(str(files("yokohama.solving") / "expert.npz"))
    return Strategy(archive.read(path, "strategy", "install Yokohama again"))

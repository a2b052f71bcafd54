"""The two ways to ask for a solve: by describing a spot, and from a bot's own."""

import copy
import math
import os
import random
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from itertools import islice
from numbers import Real
from typing import Any, Literal

from yokohama.cards.card import Cards, CardsLike, mask_of, parse_cards
from yokohama.cards.ranges import Range
from yokohama.errors import InputError
from yokohama.messages.hand_state import HandState
from yokohama.messages.mix import Mix
from yokohama.messages.mixing import move_behind
from yokohama.messages.views import NextMove
from yokohama.poker.table import BET, MAX_CHIPS, RAISE, Action
from yokohama.progress import progress_bar
from yokohama.schema import check_range
from yokohama.solving import hands
from yokohama.solving.cfr import MAX_THREADS, OnIteration, Solver
from yokohama.solving.solution import PLAYERS, Point, Solution
from yokohama.solving.tree import Array, Tree, after_the_flop, grow, spot_of, totals_for
from yokohama.text import counted, describe

BETS, RAISES, TARGET, MEMORY = (0.5, 1.0), (1.0,), 0.005, 4096
MAX_SIZES, MAX_FRACTION = 10, 20
_UNLIKELY = 1e-3  # the weight of a bot's own cards, beside the greatest, if its range has less
_LEAST_ITERATIONS = 10  # with fewer, a strategy is still close to the random one that it starts as
_ALIKE = 1.25  # a size within this factor of a bet really made gives way to it


def solve(
    board: CardsLike,
    ranges: Sequence[Any],
    *,
    pot: int,
    purse: int,
    bets: Iterable[float] | float = BETS,
    raises: Iterable[float] | float = RAISES,
    target: float = TARGET,
    threads: int | None = None,
    seconds: float | None = None,
    memory_mb: int = MEMORY,
    progress: OnIteration | Literal[False] | None = None,
) -> Solution:
    """Solve heads-up no-limit hold'em from the start of the flop, the turn or the river.

    `ranges` are those of the first and the second to act, as anything that Range takes. `purse` is
    what each has left. `bets` and `raises` are fractions of the pot, and all-in is always there.
    It stops when the exploitability is within `target`, a share of the pot, or after about
    `seconds`. `threads` defaults to every core. `progress` is called now and then with the
    iterations and the exploitability so far, in place of a progress bar. False shows nothing.

    Raises InputError for a bad argument, or a tree that needs more than `memory_mb` megabytes.
    """
    began, cards = time.monotonic(), parse_cards(board)
    if not 3 <= len(cards) <= 5:
        raise InputError(f"the board must have 3, 4 or 5 cards, not {len(cards)}")
    pot, purse = _whole("pot", pot, MAX_CHIPS), _whole("purse", purse, MAX_CHIPS)
    threads, seconds = _checked(target, threads, seconds)
    sizes = _sizes("bets", bets), _sizes("raises", raises)
    weights = _weights(ranges, cards)
    root = after_the_flop(len(cards), pot, purse)
    tree = grow(root, 0, lambda spot: totals_for(spot, sizes[spot.to_call > 0]))
    solver = _solver(tree, cards, weights, pot, memory_mb)
    with solving_bar(target) if progress is None else nullcontext(progress or None) as watch:
        reached = solver.improve(target, began + seconds, threads, watch)
    return Solution(solver, (solver.value(threads) + 0.5) * pot, reached)


@contextmanager
def solving_bar(target: float) -> Iterator[OnIteration]:
    """A progress bar for a solve that stops at `target`."""
    with progress_bar() as show:
        # Exploitability falls about as the iterations to the power of 1.5.
        yield lambda _, reached: show(
            "Solving", (target / max(reached, target, 1e-9)) ** (2 / 3), 1
        )


def solve_spot(
    spot: NextMove,
    ranges: Any,
    *,
    bets: Iterable[float] | float = BETS,
    raises: Iterable[float] | float = RAISES,
    target: float = TARGET,
    threads: int | None = 1,
    seconds: float | None = None,
    memory_mb: int = MEMORY,
) -> Mix:
    """The Mix for a bot's own cards at its spot. `NextMove.solve` describes the arguments."""
    began, (seats, _) = time.monotonic(), _two_players(spot)
    least = _LEAST_ITERATIONS if seconds is None else 0
    threads, seconds = _checked(target, threads, spot.timeout / 2 if seconds is None else seconds)
    if isinstance(ranges, Mapping):
        if not set(seats) <= set(ranges):
            raise InputError(f"ranges by seat need seats {seats[0]} and {seats[1]}")
        ranges = [ranges[seat] for seat in seats]
    weights = _weights(ranges, spot.board)
    ours, own = weights[seats.index(spot.seat)], hands.PLACE_OF[mask_of(spot.cards)]
    ours[own] = max(ours[own], _UNLIKELY * (ours.max() or 1))
    if not weights[1 - seats.index(spot.seat)][hands.possible(mask_of(spot.cards))].any():
        raise InputError("your cards and the board rule out all of the opponent's range: widen it")
    sizes = _sizes("bets", bets), _sizes("raises", raises)
    point = solved(spot, weights, sizes, target, began + seconds, threads, memory_mb, least)
    return point.mix(spot.cards)


def solved(
    spot: NextMove,
    weights: list[Array],
    sizes: tuple[list[float], list[float]],
    target: float,
    deadline: float = math.inf,
    threads: int = 1,
    memory_mb: int = MEMORY,
    least_iterations: int = 0,
) -> Point:
    """A spot's point in a solve of its street, whose tree has the bets that were really made.

    Raises InputError if the deadline stops it before `least_iterations`.
    """
    seats, made = _two_players(spot)
    root = rewound(spot, len(spot.history) - len(made))

    def totals(here: NextMove) -> list[int]:
        usual, at = totals_for(here, sizes[here.to_call > 0]), len(here.history)
        if at >= len(spot.history) or here.history != spot.history[:at]:
            return usual
        if (real := spot.history[at]).kind not in (BET, RAISE):
            return usual
        kept = [each for each in usual[:-1] if not 1 / _ALIKE < each / real.total < _ALIKE]
        return sorted({*kept, real.total, max(real.total, usual[-1])})

    tree = grow(root, seats[0], totals)
    solver = _solver(
        tree, spot.board, weights, spot_of(root).pot - int(tree.paid[0].sum()), memory_mb
    )
    reached = solver.improve(target, deadline, threads, must_measure=False)
    if reached > target and solver.iterations < least_iterations:
        raise InputError(
            f"this solve had time for only {counted(solver.iterations, 'iteration')}, so its "
            "answer would be nearly random: give narrower ranges, fewer sizes or a longer timeout"
        )
    moves = [move_behind(each.kind, each.total) for each in made]
    return Point(solver, 0, spot.board, solver.weights).after(*moves)


def rewound(spot: NextMove, actions: int) -> HandState:
    """A spot's hand after only so many actions. The opponent's cards in it mean nothing."""
    earlier = copy.copy(spot)
    earlier.history = spot.history[:actions]
    return earlier.sample(random.Random(0))


def _two_players(spot: NextMove) -> tuple[list[int], list[Action]]:
    """The two seats in the order of play, and this street's moves since the last fold.

    Raises InputError unless the spot can be solved.
    """
    if spot.variant != "holdem" or spot.suitless:
        raise InputError(f"only hold'em with suits can be solved, and this is {spot.variant}")
    if not spot.board:
        raise InputError("a spot before the flop cannot be solved: wait for the board")
    if spot.opponents != 1:
        raise InputError(f"only a spot with one opponent can be solved, not {spot.opponents}")
    count = len(spot.seats)
    order = [(spot.button + step) % count for step in range(1, count + 1)]
    made: list[Action] = []
    for action in spot.history:
        made = [] if action.street != spot.street or action.kind == "fold" else [*made, action]
    return [seat for seat in order if spot.seats[seat].state != "folded"], made


def _solver(tree: Tree, board: Cards, weights: list[Array], pot: int, memory_mb: int) -> Solver:
    for name, each in zip(PLAYERS, weights):
        if not each.any():
            raise InputError(f"the {name} range has no hand that the board leaves: widen it")
    return Solver(tree, board, weights, pot, _whole("memory_mb", memory_mb, 10**7))


def _weights(ranges: Any, board: Cards) -> list[Array]:
    if isinstance(ranges, str) or not isinstance(ranges, Sequence) or len(ranges) != 2:
        raise InputError(
            'give two ranges, for the first and the second to act, such as ["QQ+, AK", "20%"], '
            f"not {describe(ranges)}"
        )
    left = hands.possible(mask_of(board))
    return [left * (1.0 if each is None else hands.weights_of(Range(each))) for each in ranges]


def _sizes(name: str, given: Any) -> list[float]:
    sizes = [given]
    if not isinstance(given, str):
        with suppress(TypeError):  # of one number
            sizes = list(islice(given, MAX_SIZES + 1))
    for size in sizes:
        if not _is_number(size) or not 0 < size <= MAX_FRACTION:
            raise InputError(
                f"{name} are fractions of the pot, above 0 and up to {MAX_FRACTION}, such as "
                f"[0.5, 1]; {describe(size)} is not one"
            )
    if len(sizes) > MAX_SIZES:
        raise InputError(f"{name} may have up to {MAX_SIZES} sizes: give fewer")
    return [float(size) for size in sizes]


def _checked(target: Any, threads: Any, seconds: Any) -> tuple[int, float]:
    if not _is_number(target) or not 0 <= target <= 1:
        raise InputError(
            f"target is a share of the pot from 0 to 1, such as 0.005, not {describe(target)}"
        )
    if seconds is not None and not (_is_number(seconds) and seconds > 0):
        raise InputError(f"seconds must be a number above 0, not {describe(seconds)}")
    if threads is None:
        threads = min(os.cpu_count() or 1, MAX_THREADS)
    return _whole("threads", threads, MAX_THREADS), math.inf if seconds is None else float(
        min(seconds, 10**9)
    )


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _whole(name: str, value: Any, most: int) -> int:
    if _is_number(value) and value % 1 == 0:
        value = int(value)
    check_range(name, value, 1, most)
    return int(value)

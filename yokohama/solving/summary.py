"""A solved decision by kind of hand, such as AKs, for a terminal, `str()` and a notebook."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from yokohama import markup
from yokohama.cards.card import RANKS, Cards, mask_of
from yokohama.cards.starting_hands import KIND_OF
from yokohama.columns import aligned
from yokohama.solving.solution import PLAYERS, Point, Solution

_RARE = 0.05  # of the greatest weight of a hand: a kind with less in all is left out


class Row(NamedTuple):
    name: str
    weight: float
    chances: list[float]
    worth: float


def as_text(point: Point, rule: str = "─") -> str:
    """The strategy of the player to act, with `rule` under the headings."""
    return f"{_caption(point)}:\n\n{aligned(*_table(point), 1, rule)}"


def as_html(point: Point, *notes: str) -> str:
    table = markup.table(*_table(point), 1, _caption(point))
    return markup.block(table, *map(markup.lines, notes))


def outcome(solution: Solution, target: float = math.inf) -> str:
    """The value and the exploitability in words, and whether that is short of `target`."""
    short = ", which is short of the target" if solution.exploitability > target else ""
    return (
        f"The first player's value is {solution.value:z,.2f} of the pot of {solution.pot:,}.\n"
        f"It is exploitable for {solution.exploitability:.2%} of the pot{short}."
    )


def _caption(point: Point) -> str:
    assert point.turn is not None
    board = " ".join(point.board)
    return f"The {PLAYERS[point.turn]} player, on {board}, with {point.pot:,} in the pot"


def _table(point: Point) -> tuple[list[str], list[list[str]]]:
    rows = [
        [name, f"{hands:.1f}", *(f"{chance:.0%}" for chance in chances), f"{worth:z,.1f}"]
        for name, hands, chances, worth in _by_kind(point)
    ]
    return ["Hand", "Weight", *(name.capitalize() for name in point.names), "Worth"], rows


def _by_kind(point: Point) -> list[Row]:
    """Pairs first, then the others from the top, and last the whole range."""
    assert point.turn is not None
    held = point.ranges[point.turn]
    kinds: dict[str, list[Cards]] = defaultdict(list)
    for cards in held:
        kinds[KIND_OF[mask_of(cards)]].append(cards)

    def row(name: str, hands: list[Cards]) -> Row:
        weights = np.array([held.weight(cards) for cards in hands])
        mixes = np.array([list(point.mix(cards).values()) for cards in hands])
        worths = (mixes * [list(point.worth(cards).values()) for cards in hands]).sum(axis=1)
        # The chance of holding a hand also depends on how much of the other range it blocks.
        likely = np.array([point.likelihood(cards) for cards in hands])
        if not likely.any():
            return Row(name, weights.sum(), (weights @ mixes / weights.sum()).tolist(), math.nan)
        likely /= likely.sum()
        return Row(name, weights.sum(), (likely @ mixes).tolist(), likely @ np.nan_to_num(worths))

    names = sorted(kinds, key=lambda k: (k[0] == k[1], RANKS.index(k[0]), RANKS.index(k[1]), k))
    rows = [row(name, kinds[name]) for name in names[::-1]]
    least = _RARE * max(map(held.weight, held))
    return [*(each for each in rows if each.weight >= least), row("All", list(held))]

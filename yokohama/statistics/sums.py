"""Reduces a heat's results to the few sums from which its means and intervals are worked out."""

import math
from collections.abc import Sequence
from typing import NotRequired, TypedDict


class Sums(TypedDict):
    """One heat of one table, with an entry for each bot."""

    sums: list[float]
    products: list[list[float]]  # of each bot with those before it, and with itself
    # Central fourth powers: of its difference from those before it, and of itself.
    fourths: NotRequired[list[list[float]]]


def summarise(columns: Sequence[Sequence[float]]) -> Sums:
    """The sums of one heat, from a column of deals for each bot."""
    lists = [list(column) for column in columns]
    sums = [round(math.fsum(column), 9) for column in lists]  # so that what cancels is 0
    products, fourths = [], []
    for i, own in enumerate(lists):
        mean, zeros = sums[i] / len(own), [0.0] * len(own)
        products.append([_sum_of_products(own, lists[j]) for j in range(i + 1)])
        gaps = [_sum_of_fourths(own, lists[j], mean - sums[j] / len(own)) for j in range(i)]
        fourths.append([*gaps, _sum_of_fourths(own, zeros, mean)])
    return {"sums": sums, "products": products, "fourths": fourths}


def _sum_of_products(first: list[float], second: list[float]) -> float:
    total = 0.0
    for at in range(len(first)):
        a, b = first[at], second[at]
        total += a * b
    return total


def _sum_of_fourths(first: list[float], second: list[float], mean: float) -> float:
    """Of the differences between two columns, about the `mean` of those."""
    total = 0.0
    for at in range(len(first)):
        a, b = first[at], second[at]
        square = (a - b - mean) * (a - b - mean)
        total += square * square
    return total

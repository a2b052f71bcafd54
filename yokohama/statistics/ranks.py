"""Places in a round robin, and the places that the evidence allows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from yokohama.statistics.moments import LEVEL, Estimate

# Scores players against a field. The intervals must hold for all of them at once.
Scorer = Callable[[Sequence[str]], Mapping[str, Estimate]]


class Rank(NamedTuple):
    place: int  # shared by those who are exactly level
    best: int
    worst: int


def by_total(scores: Mapping[str, Estimate]) -> dict[str, Rank]:
    """Rank players by score. One is surely ahead of another if their intervals do not meet."""
    return {
        name: Rank(
            1 + sum(other.mean > own.mean + LEVEL for other in scores.values()),
            1 + sum(_is_ahead(other, own) for other in scores.values()),
            len(scores) - sum(_is_ahead(own, other) for other in scores.values()),
        )
        for name, own in scores.items()
    }


def by_runoff(names: Sequence[str], score: Scorer) -> dict[str, Rank]:
    """Rank players by dropping the last and scoring the rest again, until none is left.

    Two players are compared in the round that drops the first of them.
    """
    places, ahead, behind = {}, dict.fromkeys(names, 0), dict.fromkeys(names, 0)
    for scores, dropped in _rounds(names, score):
        for name in dropped:
            places[name] = len(scores) - len(dropped) + 1
            for other in scores:
                if _is_ahead(scores[other], scores[name]):
                    ahead[name] += 1
                    behind[other] += 1
    return {name: Rank(places[name], 1 + ahead[name], len(names) - behind[name]) for name in names}


def _rounds(
    field: Sequence[str], score: Scorer
) -> Iterator[tuple[Mapping[str, Estimate], list[str]]]:
    while field:
        scores = score(field)
        least = min(each.mean for each in scores.values())
        dropped = [name for name in field if scores[name].mean <= least + LEVEL]
        yield scores, dropped
        field = [name for name in field if name not in dropped]


def _is_ahead(one: Estimate, other: Estimate) -> bool:
    return one.interval[0] > other.interval[1] + LEVEL

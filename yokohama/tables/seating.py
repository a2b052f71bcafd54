"""Who sits at which table, and where the button goes."""

import random
from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple

from yokohama.poker.seats import blind_seats


def seat_players(
    players: Sequence[str], seats: int, rng: random.Random, waits: Counter[str]
) -> list[list[str]]:
    """Shuffle players into the fewest tables, with sizes that differ by at most one.

    With two seats and an odd number, whoever has waited least waits, and `waits` counts it.
    """
    order = list(players)
    if len(order) < 2:
        return []
    rng.shuffle(order)
    if seats == 2 and len(order) % 2:
        waiting = min(order, key=waits.__getitem__)
        waits[waiting] += 1
        order.remove(waiting)
    tables = -(-len(order) // seats)
    return [order[i::tables] for i in range(tables)]


def spare_big_blinds(pairs: Sequence[list[str]], just_posted: Container[str]) -> None:
    """Rearrange heads-up tables so that those who have just posted the big blind get the button.

    The first chair of a new table posts it. Only if most have just posted must one post again.
    """
    both = [pair for pair in pairs if all(name in just_posted for name in pair)]
    neither = [pair for pair in pairs if not any(name in just_posted for name in pair)]
    for one, other in zip(both, neither):
        one[0], other[1] = other[1], one[0]
    for pair in pairs:
        if pair[0] in just_posted and pair[1] not in just_posted:
            pair.reverse()


class Positions(NamedTuple):
    """Who had the button and the big blind, by name."""

    button: str
    big_blind: str

    @classmethod
    def of(cls, names: Sequence[str], button: int) -> "Positions":
        return cls(names[button], names[blind_seats(len(names), button)[1]])


def move_button(
    chairs: Sequence[str], present: Container[str], last: Positions | None
) -> tuple[tuple[str, ...], int]:
    """Who is dealt in, and the button's seat among them. `chairs` still lists those who left."""
    names = tuple([name for name in chairs if name in present])

    def left_of(name: str) -> int:
        at = chairs.index(name) + 1
        return names.index(next(n for n in (*chairs[at:], *chairs[:at]) if n in present))

    if last is None:
        button = len(names) - 1
    elif len(names) == 2:
        button = 1 - left_of(last.big_blind)  # so that nobody posts the big blind twice running
    else:
        button = left_of(last.button)
    return names, button

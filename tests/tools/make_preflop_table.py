"""Writes yokohama/poker/preflop_table.py. It takes a few minutes, and always writes the same."""

import random
from pathlib import Path

from yokohama import Range, equity
from yokohama.poker.cards import RANKS

KINDS = [
    high + low + suits
    for i, high in enumerate(RANKS)
    for low in RANKS[: i + 1]
    for suits in ([""] if high == low else "os")
][::-1]
HEADING = '''"""Equity in thousandths against 1 to 8 random hands.

Made by tests/tools/make_preflop_table.py. The standard error is under 2 against one or two
opponents, and under 5 against more.
"""

EQUITY = {
'''


def row(kind):
    cards, rng = next(iter(Range(kind))), random.Random(kind)
    sizes = {n: 80_000 if n < 3 else 12_000 for n in range(1, 9)}
    return tuple(round(1000 * equity(cards, against=n, rng=rng, samples=sizes[n])) for n in sizes)


if __name__ == "__main__":
    lines = "".join(f'    "{kind}": {row(kind)},\n' for kind in KINDS)
    path = Path(__file__).parents[2] / "yokohama/poker/preflop_table.py"
    path.write_text(f"{HEADING}{lines}}}\n")

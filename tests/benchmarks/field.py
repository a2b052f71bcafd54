"""What the process holds in large tournaments, each played to a winner: field.py PLAYERS TIMES."""

import sys

import psutil
from measure import usage

from yokohama import run_tournament

players, times = map(int, sys.argv[1:3] or (10_000, 4))
process = psutil.Process()


def note(hand):
    if hand.id % (4 * players) == 1:
        print(f"  at hand {hand.id:<10,}{usage(process)}")


print(f"{'at the start':20}{usage(process)}")
for seed in range(times):
    result = run_tournament(["mixer"], copies=players, seed=seed, on_hand=note)
    assert result.standings[0].purse == 1000 * players
    print(f"{f'after {result.hands:,} hands':20}{usage(process)}", flush=True)

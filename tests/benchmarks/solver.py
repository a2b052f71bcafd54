"""Time to solve a river and a turn: on one thread, on two, and beside another solver.

    python solver.py [PROGRAM]

PROGRAM is run with `river` or `turn` and the target, and prints its seconds first.
"""

import subprocess
import sys
import time
from functools import partial

from measure import HERE, side_by_side

from yokohama import solve

sys.path.append(str(HERE.parent))
from support.solving import CHIPS, RANGES, RIVER, TURN


def ours(board, target, threads=1, clock=time.thread_time):
    began = clock()
    solve(board, RANGES, **CHIPS, target=target, threads=threads)
    return clock() - began


def theirs(street, target):
    return float(subprocess.check_output([sys.argv[1], street, str(target)]).split()[0])


for street, board, rounds in ("river", RIVER, 21), ("turn", TURN, 3):
    for target in 0.005, 0.001:
        measures = {"ours": partial(ours, board, target)}
        if sys.argv[1:]:
            measures["theirs"] = partial(theirs, street, target)
        times = side_by_side(measures, rounds)
        shown = "".join(f"  {name} {1000 * each:,.1f} ms" for name, each in times.items())
        ratio = f"  {times['theirs'] / times['ours']:.1f} times as fast" if sys.argv[1:] else ""
        print(f"{street} to {target:.1%}:{shown}{ratio}", flush=True)
times = side_by_side({n: partial(ours, TURN, 0.005, n, time.perf_counter) for n in (1, 2)}, 3)
print(f"the turn on two threads: {times[1] / times[2]:.2f} times as fast as on one")

"""Time per hand in a tournament of 10,000 players, against one of 1,000."""

import sys
import time
from functools import partial

from measure import side_by_side

from yokohama import run_tournament

small = int(sys.argv[1]) if sys.argv[1:] else 1000


def microseconds_a_hand(players):
    start = time.perf_counter()
    result = run_tournament(["mixer"], copies=players, seed=1)
    assert result.standings[0].purse == 1000 * players
    return (time.perf_counter() - start) / result.hands * 1e6


times = side_by_side({n: partial(microseconds_a_hand, n) for n in (small, 10 * small)}, 3)
for players, each in times.items():
    print(f"{players:6,} players: {each:.0f} µs a hand, {each / times[small]:.2f} times")

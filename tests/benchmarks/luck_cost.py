"""The share of a match's time that goes on card luck, start-up apart."""

import time
from functools import partial

from measure import HERE, side_by_side

from yokohama import run_match
from yokohama.statistics.luck.board import CardLuck

MATCHES = {"shark": (["shark"] * 2, 1000), "workload": ([f"{HERE}/workload.py:Plain"] * 6, 1500)}


def timed(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def costs(bots, count):
    hands, play = [], partial(run_match, bots, count, seed=1, workers=1)
    play(on_hand=hands.append)
    luck = CardLuck(hands[0].record.setup.rules, len(bots), range(count))
    works = {
        "whole": play,
        "luck": lambda: [luck.adjusted_net(hand.record) for hand in hands],
    }
    whole, lucks = side_by_side({n: partial(timed, w) for n, w in works.items()}, 61).values()
    return lucks / whole, count / whole


for name, match in MATCHES.items():
    print("{:10}luck {:5.1%}  {:,.0f} hands/s".format(name, *costs(*match)))

"""Samples per second of a hand's equity against a random one, beside eval7 and treys."""

import random
import time
from functools import partial

import eval7
import treys
from measure import side_by_side

from yokohama import equity


def ours(samples):
    return equity("AhKd", samples=samples)


def by_eval7(samples):
    hand = [eval7.Card("Ah"), eval7.Card("Kd")]
    anything = [((a, b), 1) for i, a in enumerate(eval7.Deck()) for b in eval7.Deck().cards[:i]]
    return eval7.py_hand_vs_range_monte_carlo(hand, anything, [], samples)


def by_treys(samples, evaluate=treys.Evaluator().evaluate):  # noqa: B008
    hand = [treys.Card.new("Ah"), treys.Card.new("Kd")]
    rest, won = [card for card in treys.Deck.GetFullDeck() if card not in hand], 0
    for _ in range(samples):
        drawn = random.sample(rest, 7)
        mine, theirs = evaluate(hand, drawn[2:]), evaluate(drawn[:2], drawn[2:])
        won += (mine < theirs) + (mine == theirs) / 2
    return won / samples


def rate(calculate, samples):
    start = time.perf_counter()
    assert abs(calculate(samples) - 0.653) < 0.02
    return samples / (time.perf_counter() - start)


rows = {"Yokohama": (ours, 200_000), "eval7": (by_eval7, 2_000_000), "treys": (by_treys, 10_000)}
rates = side_by_side({name: partial(rate, *row) for name, row in rows.items()}, 3)
for name, each in rates.items():
    print(f"{name:9}{each:11,.0f} samples/s{each / rates['treys']:8.1f} times treys")

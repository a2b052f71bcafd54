"""The card tools beside eval7, in processor time."""

import random
import time
from functools import partial

from measure import side_by_side

RANGE = "22+, A2s+, K9s+, Q9s+, J9s+, T9s, 98s, ATo+, KJo+"
FLOP = ["Qh", "7d", "2c"]


def rate(work, size):
    """Units of work a second, over about a second."""
    start, done = time.process_time(), 0
    while (spent := time.process_time() - start) < 1:
        work()
        done += size
    return done / spent


def sampled(board):
    from yokohama import equity

    return rate(partial(equity, "AhKd", board, RANGE, rng=random.Random(1), samples=20_000), 20_000)


def sampled_by_eval7(board):
    import eval7

    hand, board = [eval7.Card("Ah"), eval7.Card("Kd")], list(map(eval7.Card, board))
    hands = eval7.HandRange(RANGE)
    return rate(partial(eval7.py_hand_vs_range_monte_carlo, hand, hands, board, 20_000), 20_000)


def deals():
    from yokohama import parse_cards

    deck, rng = parse_cards([r + s for r in "23456789TJQKA" for s in "cdhs"]), random.Random(1)
    return [(each[:2], each[2:]) for each in (tuple(rng.sample(deck, 7)) for _ in range(500))]


def short_calls():
    from yokohama import equity

    dealt, rng = deals()[:50], random.Random(1)
    return rate(lambda: [equity(a, b[:3], RANGE, rng=rng, samples=200) for a, b in dealt], 50)


def categories(as_text):
    from yokohama import best_hand

    dealt = [(" ".join(a), " ".join(b)) if as_text else (a, b) for a, b in deals()]
    return rate(lambda: [best_hand(cards, board).category for cards, board in dealt], len(dealt))


MEASURES = {
    "samples before the flop": partial(sampled, []),
    "samples on the flop": partial(sampled, FLOP),
    "calls of 200 samples": short_calls,
    "best_hand of Cards": partial(categories, False),
    "best_hand of text": partial(categories, True),
}
BY_EVAL7 = {"samples before the flop": [], "samples on the flop": FLOP}


print(f"{'':26}{'a second':>12}{'x eval7':>9}")
for name, measure in MEASURES.items():
    rows = {"ours": measure}
    if name in BY_EVAL7:
        rows["eval7"] = partial(sampled_by_eval7, BY_EVAL7[name])
    ours, *peer = side_by_side(rows, 3).values()
    print(f"{name:26}{ours:12,.0f}" + "".join(f"{ours / each:9.1f}" for each in peer))

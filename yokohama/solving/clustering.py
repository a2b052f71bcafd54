"""Works out the buckets. They depend on no seed or depth, and take about a minute.

On the turn, a hand's coordinates say how strong it will be on its worst rivers, its best and those
between, which tells a draw from a made hand. On the flop they say the same of the turn. Both add
how it stands now, and how it does against strong starting hands.
"""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from yokohama.cards.card import DECK, mask_of
from yokohama.cards.preflop import preflop_top
from yokohama.solving.buckets import STRETCHED, Buckets, BucketTable, standard_form, starts_of
from yokohama.solving.hands import CARD_MASKS, CARDS, COUNT, HAND_MASKS, possible
from yokohama.solving.strength import nearest, strengths
from yokohama.solving.tree import Array

FLOP_BUCKETS, TURN_BUCKETS, RIVER_BUCKETS = 600, 256, 180
STEPS = 16_432 + 1_755  # the turns and the flops that differ by more than their suits
_SAMPLE = 200_000
_CUTS = np.array([0, 6, 15, 24, 32, 37, 41, 44])  # where each group of next cards begins


def work_out(step: Callable[[], None]) -> Buckets:
    """Find the buckets of every street. It calls `step` STEPS times, to show progress."""
    rng = np.random.RandomState(0)  # whose numbers NumPy promises never to change
    preflop = preflop_weights()
    turn, centres = _table(4, TURN_BUCKETS, lambda b, h: turn_points(b, h, preflop), rng, step)
    starts = starts_of(turn)

    def on_the_flop(board: int, hands: Array) -> Array:
        return flop_points(board, hands, lambda four: centres[_look_up(turn, starts, four, hands)])

    flop, _ = _table(3, FLOP_BUCKETS, on_the_flop, rng, step)
    so_far, points = Buckets(preflop, flop, turn, np.zeros((4, 1), np.int32)), []
    for _ in range(_SAMPLE // 20):
        board = tuple(DECK[code] for code in rng.permutation(52)[:5])
        points.append(so_far.river_points(board, rng.choice(_hands_on(mask_of(board)), 20)))
    river = k_means(np.concatenate(points), RIVER_BUCKETS, rng)
    return Buckets(preflop, flop, turn, np.ascontiguousarray(river.T))


def preflop_weights() -> Array:
    """Roughly, the hands of a player who has raised twice."""
    tops = np.array([preflop_top(cards) for cards in CARDS])
    return np.select([tops <= 0.06, tops <= 0.15, tops <= 0.3], [255, 120, 25], 1).astype(np.int32)


def turn_points(board: int, hands: Array, preflop: Array) -> Array:
    weights = np.stack([np.ones(COUNT, np.int32), preflop])
    rivers = _cards_left(board)
    later = STRETCHED[np.stack([strengths(board | card, weights)[:, hands] for card in rivers])]
    against_any = _without_own(later[:, 0], rivers, hands)
    against_strong = _without_own(later[:, 1], rivers, hands).sum(axis=1) // 46
    now = STRETCHED[strengths(board, weights[:1])[0, hands]]
    return np.column_stack([_groups(against_any), against_strong, against_strong, now])


def flop_points(board: int, hands: Array, turn_centres: Callable[[int], Array]) -> Array:
    turns = _cards_left(board)
    later = np.stack([turn_centres(board | card) for card in turns])
    held = HAND_MASKS[hands] & np.array(turns, np.uint64)[:, None] != 0
    mean = np.where(held[:, :, None], 0, later).sum(axis=0) // 47
    overall = _without_own(later.sum(axis=2) // later.shape[2], turns, hands)
    now = STRETCHED[strengths(board, np.ones((1, COUNT), np.int32))[0, hands]]
    return np.column_stack([mean, _groups(overall), now])


def k_means(points: Array, count: int, rng: np.random.RandomState) -> Array:
    """Centres in whole numbers, a row for each, in rising order of their sums."""
    points = np.ascontiguousarray(points, np.int32)
    few = points[rng.randint(len(points), size=30_000)]
    centres, far = np.empty((count, points.shape[1]), np.int32), np.full(len(few), 1 << 30)
    for at in range(count):  # k-means++: far points are likelier to start a cluster
        reach = np.cumsum(far)
        centres[at] = few[np.searchsorted(reach, rng.random_sample() * reach[-1])]
        far = np.minimum(far, ((few - centres[at]) ** 2).sum(axis=1))
    for _ in range(20):
        found = nearest(points, np.ascontiguousarray(centres.T))
        sizes = np.bincount(found, minlength=count)
        sums = np.column_stack([np.bincount(found, axis, count) for axis in points.T])
        centres[sizes > 0] = np.rint(sums[sizes > 0] / sizes[sizes > 0, None])
    return centres[np.argsort(centres.sum(axis=1), kind="stable")]


def standard_boards(size: int) -> list[int]:
    return sorted({standard_form(board)[0] for board in _boards(size, 0, size)})


def _boards(size: int, suit: int, most: int) -> Iterator[int]:
    """Masks in which no suit has more cards than the one before it."""
    if not size:
        yield 0
    elif suit < 4:
        for count in range(1, min(size, most) + 1):
            rests = list(_boards(size - count, suit + 1, count))
            for ranks in combinations(range(13), count):
                own = sum(1 << 13 * suit + rank for rank in ranks)
                yield from (own | rest for rest in rests)


def _table(
    size: int,
    count: int,
    points_of: Callable[[int, Array], Array],
    rng: np.random.RandomState,
    step: Callable[[], None],
) -> tuple[BucketTable, Array]:
    """A street's table, and its centres."""
    boards, points, sample = standard_boards(size), [], []
    for board in boards:
        classes, hands = standard_form(board)[1], _hands_on(board)
        present, examples = np.unique(classes[hands], return_index=True)
        # A class that the board rules out repeats its neighbour, which compresses well.
        filled = np.searchsorted(present, np.arange(classes.max() + 1)).clip(max=len(present) - 1)
        points.append(points_of(board, hands[examples]).astype(np.uint8)[filled])
        sample.append(points[-1][classes[rng.choice(hands, _SAMPLE // len(boards))]])
        step()
    centres = k_means(np.concatenate(sample), count, rng)
    columns = np.ascontiguousarray(centres.T)
    entries = np.concatenate([nearest(each.astype(np.int32, "C"), columns) for each in points])
    starts = np.cumsum([0, *map(len, points[:-1])])
    level = centres.sum(axis=1, dtype=np.int64) // centres.shape[1]
    weights = np.clip(level**3 // 12_000, 1, 255).astype(np.int32)
    entries = entries.astype(np.uint8 if count <= 256 else np.uint16)
    return BucketTable(np.array(boards, np.int64), starts, entries, weights), centres


def _look_up(table: BucketTable, starts: dict[int, int], board: int, hands: Array) -> Array:
    standard, classes = standard_form(board)
    return np.asarray(table.entries[starts[standard] + classes[hands]])


def _hands_on(board: int) -> Array:
    return np.flatnonzero(possible(board))


def _cards_left(board: int) -> list[int]:
    return [card for card in CARD_MASKS.tolist() if not card & board]


def _without_own(by_card: Array, cards: list[int], hands: Array) -> Array:
    """For each hand, its numbers in rising order, less those for the two cards that it holds."""
    held = HAND_MASKS[hands] & np.array(cards, np.uint64)[:, None] != 0
    return np.sort(np.where(held, -1, by_card).T, axis=1)[:, 2:]


def _groups(in_order: Array) -> Array:
    sizes = np.diff([*_CUTS, in_order.shape[1]])
    return np.asarray(np.add.reduceat(in_order, _CUTS, axis=1) // sizes)

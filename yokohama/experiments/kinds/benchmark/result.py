"""A benchmark's result."""

from attrs import frozen

from yokohama.experiments.kinds.rates.result import RateResult
from yokohama.statistics.moments import Interval


@frozen(kw_only=True)
class Cost:
    """What some of the bot's decisions add to its score, by the expert's values. An estimate."""

    name: str  # a street, a position or a kind of move
    count: int  # decisions
    bb_per_100: float  # over all hands. It is negative if they lose
    ci95: Interval
    hands: tuple[int, ...]  # in which they lost most


@frozen(kw_only=True)
class Mistake:
    """A decision that lost much, by the expert's values. An estimate."""

    hand: int
    street: str
    cards: str
    board: str
    move: str
    expert_move: str  # the expert's likeliest move with those cards
    big_blinds_lost: float


@frozen(kw_only=True, repr=False)
class Benchmark(RateResult):
    """`streets`, `positions` and `moves` each add up to the `score`."""

    bot: str
    version: int  # of the benchmark. Only scores of one version can be compared
    strategy_hash: str  # of the opponent's strategy
    score: float | None = None  # in bb/100
    ci95: Interval | None = None
    streets: tuple[Cost, ...] = ()  # each of these has the costliest first
    positions: tuple[Cost, ...] = ()
    moves: tuple[Cost, ...] = ()
    worst: tuple[Mistake, ...] = ()

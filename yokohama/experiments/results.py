"""The result of a run. Users' pickles name this module, so it must keep its path."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attrs import asdict, evolve, field, frozen

from yokohama.experiments.units import Unit
from yokohama.guard.faults import Fault, Remark
from yokohama.records.fault_groups import FaultGroup
from yokohama.settings import Refusal
from yokohama.statistics.moments import Interval


# The names of the estimates, as results and stored runs give them.
@frozen(kw_only=True)
class Standing:
    """One bot's result. Fields that do not apply to this kind of run are None."""

    name: str
    faults: int
    source: str | None = field(default=None, eq=False)  # the BOT as it was typed
    parameters: dict[str, Any] | None = field(default=None, eq=False)
    fault_share: float | None = None  # of its hands, that were folded for it
    remembers: bool | None = None  # whether its play may depend on earlier hands of its life
    # One tournament
    place: int | None = None
    purse: int | None = None
    # Repeated tournaments
    win_rate: float | None = None
    win_rate_ci95: Interval | None = None
    top_three_rate: float | None = None
    top_three_rate_ci95: Interval | None = None
    mean_place: float | None = None
    mean_place_ci95: Interval | None = None
    # A match. The first two are the result's `estimate`. A bot with no hands has none of the four.
    bb_per_100: float | None = None
    ci95: Interval | None = None
    raw_bb_per_100: float | None = None
    raw_ci95: Interval | None = None
    hands: int | None = None
    # With a bot for MIT's engine: its lives, and the share of them that it ended ahead
    games: int | None = None
    games_won: float | None = None
    # A sweep: this setting less the best, on the same deals
    difference: float | None = None
    difference_ci95: Interval | None = None
    # A league, with `place` and those of a match
    place_range: tuple[int, int] | None = None  # the best and worst that the evidence allows
    flagged: bool | None = None


@frozen
class Pairing:
    """What `name` won at the tables where `opponent` sat too."""

    name: str
    opponent: str
    bb_per_100: float
    ci95: Interval


@frozen(kw_only=True)
class Result:
    kind: str  # "tournament", "match", "comparison", "sweep", "league" or "contest"
    seed: str
    hands: int
    standings: tuple[Standing, ...]  # the best first
    finished: bool = True
    tournaments: int | None = None  # played, when they are repeated
    verdict: str | None = None
    winner: str | None = None  # of a match, if it is decided
    more_hands: int | None = None  # that would decide it, if the gap so far is real
    estimate: str | None = None  # what was done to `bb_per_100`
    plain_hands: int | None = None  # of plain dealing, that would be as precise
    life_hands: int | None = None  # how long a bot lived, if any remembers
    method: int | None = None  # by which the figures were worked out
    cross_table: tuple[Pairing, ...] | None = None
    faults: tuple[Fault, ...] = field(default=(), repr=False)  # each bot's first few
    fault_groups: tuple[FaultGroup, ...] = field(default=(), repr=False, eq=False)
    printed: dict[str, int] = field(factory=dict, repr=False)  # by bot, the first hand with prints
    # By bot, the first hand whose prints were not kept, because it printed too much in a heat.
    prints_dropped: dict[str, int] | None = field(default=None, repr=False, eq=False)
    last_words: tuple[Remark, ...] = field(default=(), repr=False, eq=False)  # after the last hand
    unit: Unit = field(default=Unit(), repr=False)  # for tables and the verdict
    path: Path | None = None

    def __iter__(self) -> Iterator[str]:
        """The players' names, the best first."""
        return (standing.name for standing in self.standings)

    def __getitem__(self, name: str) -> Standing:
        return {standing.name: standing for standing in self.standings}[name]

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""

        def is_set(field: Any, value: object) -> bool:
            return value is not None and field.name not in ("printed", "last_words", "unit")

        data = asdict(evolve(self, faults=(), fault_groups=()), filter=is_set)
        data["faults"] = [fault._asdict() for fault in self.faults]
        data["fault_groups"] = [
            asdict(group, recurse=False) | {"cause": group.cause, "first": group.first._asdict()}
            for group in self.fault_groups
        ]
        if self.verdict:
            data["winner"] = self.winner  # null when the verdict names nobody
        return data | ({"path": str(self.path)} if self.path else {})


@frozen(kw_only=True)
class Opponent:
    """A comparison at the tables where one opponent sat."""

    name: str
    source: str | None
    difference: float
    ci95: Interval
    new_bb_per_100: float
    old_bb_per_100: float
    fault_share: float | None = None
    remembers: bool | None = None


@frozen(kw_only=True)
class Departure:
    """The pairs of hands in which two versions first played differently in one way."""

    street: str
    position: str
    new: str  # each version's move
    old: str
    count: int
    bb_per_100: float  # what they add to the raw difference, over all hands
    ci95: Interval
    hands: tuple[int, ...]  # NEW's, where it mattered most
    old_hands: tuple[int, ...]  # the same deals as OLD played them
    sure: bool = False  # that it adds something, allowing for how many departures there are


@frozen(kw_only=True)
class Comparison(Result):
    """`difference` is NEW less OLD, and is the sum of `departures`, `luck` and `unattributed`."""

    new: str
    old: str
    difference: float | None = None
    ci95: Interval | None = None
    raw_difference: float | None = None
    raw_ci95: Interval | None = None
    opponents: tuple[Opponent, ...] = ()
    departures: tuple[Departure, ...] = ()  # the largest first
    luck: float = 0.0  # what removing card luck adds
    unattributed: float = 0.0  # from pairs in which an opponent played differently first


@frozen(kw_only=True)
class Sweep(Result):
    best: dict[str, Any] | None = None  # the varied parameters, once every setting has played
    confirmation: Standing | None = None  # the best again, on fresh deals


@frozen(kw_only=True)
class League(Result):
    rank_by: str = "total"
    refused: tuple[Refusal, ...] = ()
    whole_names: dict[str, str] = field(factory=dict)  # of those whose names are shown otherwise
    played_pairings: int = 0  # the others were reused

    def as_dict(self) -> dict[str, Any]:
        return Result.as_dict(self) | {"refused": [asdict(each) for each in self.refused]}

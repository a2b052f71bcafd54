"""What a kind of run adds to the report. All text is plain, and is escaped by the page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import frozen

from yokohama.cards.starting_hands import GRID, KIND_OF
from yokohama.experiments.report.mask import Mask
from yokohama.experiments.text_tables import TextTable
from yokohama.statistics.luck import AllInLuck

DETAILED = 30  # how many players, from the top of the standings, the charts show


@frozen
class Chart:
    name: str  # of the file that it is saved as
    url: str  # from `charts`
    narrow_url: str  # drawn for a phone
    caption: str


class HeatCell(NamedTuple):
    text: str
    told: str  # in full
    shade: float  # from -1 to 1
    is_sure: bool


class HeatMap(NamedTuple):
    names: Sequence[str]  # of its rows, which are its columns too
    cells: Sequence[Sequence[HeatCell | None]]


class RangeGrid(NamedTuple):
    """What a player does with each starting hand, on the 13 by 13 grid."""

    # By kind, as "AKs": how often it folds, calls, raises and, if that is told apart, checks.
    shares: Mapping[str, Sequence[float]]
    counts: Mapping[str, int] | None = None  # by kind, if the shares were counted in play

    def rows(self) -> list[list[tuple[str, Sequence[float]]]]:
        """A kind that was never seen has no shares."""
        return [[(kind, self.shares.get(kind, ())) for kind in row] for row in GRID]

    def overall(self) -> list[float]:
        """Over the hands that were counted, or else over all 1,326."""
        weights = self.counts or Counter(KIND_OF.values())
        weighted = [[weights[kind] * each for each in self.shares[kind]] for kind in weights]
        return [sum(column) / sum(weights.values()) for column in zip(*weighted)]


class HandPair(NamedTuple):
    """One deal as two players played it from the same seat, to be replayed side by side."""

    group: str  # what it is an example of
    names: tuple[str, str]
    hands: tuple[int, int]


@frozen
class Section:
    heading: str
    table: TextTable | None = None
    chart: Chart | None = None
    note: str = ""
    heat_map: HeatMap | None = None
    grid: RangeGrid | None = None


@frozen
class Handout:
    """An entrant's own page. The report adds that player's style, faults and biggest pots."""

    name: str
    mask: Mask  # hides the others in its faults and pots
    verdict: str
    sections: Sequence[Section] = ()
    method: Sequence[str] = ()


@frozen(kw_only=True)
class ReportPart:
    title: str
    sections: Sequence[Section]  # put before those that every report has
    method: Sequence[str]  # sentences on how the run was played and measured
    estimate: str = AllInLuck.name  # how luck was removed from its hands' `adjusted_net`
    in_chips: bool = False  # whether winnings over time are in chips, rather than big blinds
    has_timeline: bool = True  # whether the order of its hands means anything
    handouts: Sequence[Handout] = ()
    pairs: Sequence[HandPair] = ()

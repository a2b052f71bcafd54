"""The kinds of run, each behind the interface `Kind`."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from yokohama.experiments.kinds.base import Kind

# By the name that is stored with a run. Each is imported when it is needed, for a quicker start.
KINDS = {
    "tournament": f"{__name__}.tournament.kind:TournamentKind",
    "match": f"{__name__}.match.kind:MatchKind",
    "exact match": f"{__name__}.exact_match.kind:ExactMatchKind",
    "benchmark": f"{__name__}.benchmark.kind:BenchmarkKind",
    "comparison": f"{__name__}.comparison.kind:ComparisonKind",
    "sweep": f"{__name__}.sweep.kind:SweepKind",
    "league": f"{__name__}.league.kind:LeagueKind",
    "contest": f"{__name__}.contest.kind:ContestKind",
    "exploit": f"{__name__}.exploit.kind:ExploitKind",
}


def kind_named(name: str) -> "Kind[Any, Any, Any]":
    kind: Kind[Any, Any, Any] = resolve_name(KINDS[name])()
    return kind

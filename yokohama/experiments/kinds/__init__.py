"""The kinds of run, each behind the interface `Kind`."""

from typing import Any

from yokohama.experiments.kinds.base import Kind
from yokohama.experiments.kinds.benchmark.kind import BenchmarkKind
from yokohama.experiments.kinds.comparison.kind import ComparisonKind
from yokohama.experiments.kinds.contest.kind import ContestKind
from yokohama.experiments.kinds.exact_match.kind import ExactMatchKind
from yokohama.experiments.kinds.exploit.kind import ExploitKind
from yokohama.experiments.kinds.league.kind import LeagueKind
from yokohama.experiments.kinds.match.kind import MatchKind
from yokohama.experiments.kinds.sweep.kind import SweepKind
from yokohama.experiments.kinds.tournament.kind import TournamentKind

_ALL: list[Kind[Any, Any, Any]] = [
    TournamentKind(),
    MatchKind(),
    BenchmarkKind(),
    ComparisonKind(),
    SweepKind(),
    LeagueKind(),
    ContestKind(),
    ExploitKind(),
    ExactMatchKind(),
]
KINDS = {kind.name: kind for kind in _ALL}

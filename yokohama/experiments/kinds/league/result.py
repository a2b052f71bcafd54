"""A league's result."""

from typing import Any

from attrs import asdict, frozen

from yokohama.experiments.kinds.rates.result import Pairing, RateResult, RateStanding
from yokohama.settings import Refusal


@frozen(kw_only=True)
class LeagueStanding(RateStanding):
    place: int
    place_range: tuple[int, int]  # the best and worst that the evidence allows
    flagged: bool  # for too many faults, and so placed after the others


@frozen(kw_only=True, repr=False)
class League(RateResult):
    """What `run_league` returns. The `cross_table` has each pairing from both sides."""

    standings: tuple[LeagueStanding, ...]
    cross_table: tuple[Pairing, ...]
    rank_by: str
    refused: tuple[Refusal, ...]
    whole_names: dict[str, str]  # in full, for the entrants whose names are shown otherwise
    played_pairings: int  # the others were reused

    def as_dict(self) -> dict[str, Any]:
        """A refusal keeps its `line` even when that is null."""
        return super().as_dict() | {"refused": [asdict(each) for each in self.refused]}

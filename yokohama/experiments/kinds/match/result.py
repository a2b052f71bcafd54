"""A match's result."""

from attrs import frozen

from yokohama.experiments.kinds.rates.result import Pairing, RateResult


@frozen(kw_only=True, repr=False)
class MatchResult(RateResult):
    cross_table: tuple[Pairing, ...] | None  # only for a round robin

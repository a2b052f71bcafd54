"""The estimators, which take luck out of results. To add one, subclass Estimator and list it."""

from collections.abc import Sequence

from yokohama.poker.table import Rules
from yokohama.poker.variants import VARIANTS
from yokohama.statistics.luck.aivat import Aivat
from yokohama.statistics.luck.all_in import AllInLuck
from yokohama.statistics.luck.board import CardLuck
from yokohama.statistics.luck.estimator import RAW, Estimator

__all__ = [
    "ESTIMATORS",
    "RAW",
    "Aivat",
    "AllInLuck",
    "Estimator",
    "match_estimate",
    "match_estimator",
]

ESTIMATORS: dict[str, type[Estimator]] = {
    each.name: each for each in (Estimator, CardLuck, AllInLuck, Aivat)
}


def match_estimate(rules: Rules) -> str:
    """The name of the estimator for a match, in which purses are restored after every hand."""
    return CardLuck.name if VARIANTS[rules.variant].board_size else RAW


def match_estimator(rules: Rules, seats: int, keys: Sequence[int]) -> Estimator:
    """The estimator for one heat of a match. `keys` has 64 random bits for each of its deals."""
    return CardLuck(rules, seats, keys) if match_estimate(rules) == CardLuck.name else Estimator()

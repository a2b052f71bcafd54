"""The showdowns of every hand or range in a list, as `yokohama equity` prints them."""

import os
import re
from collections.abc import Callable
from functools import partial
from math import sqrt
from pathlib import Path
from time import monotonic
from typing import NamedTuple, TypeVar

from yokohama.cards.equity import read_own
from yokohama.cards.omaha_hands import is_omaha, read_omaha
from yokohama.cards.question import Outcome, Question
from yokohama.cards.ranges import Range
from yokohama.compiled import advise_if_slow
from yokohama.errors import InputError
from yokohama.text import read_text

T = TypeVar("T")
_MAX_FILE = 1 << 20
_FILE_NAME = re.compile(r"[^:\[(]*(\.[a-zA-Z]\w*|[/\\][^:\[(]*)")  # which no range looks like


class Share(NamedTuple):
    hand: str
    wins: float
    ties: float
    equity: float
    margin: float  # of `equity`, with 95% confidence


class Matchup(NamedTuple):
    hands: list[Share]
    exact: bool
    samples: int | None


def matchup(hands: list[str], board: str, dead: str, samples: int, exact: bool) -> Matchup:
    """Each hand's outcome against the others. They share deals, so their equities add up to 1."""
    hands = [*hands, "any"] if len(hands) == 1 else hands
    question, started, shares = Question(board, dead, None, samples, exact), monotonic(), []
    if any(map(is_omaha, hands)):
        outcome_of = partial(question.omaha_outcome, read_omaha(hands[0], hands[1:]))
    else:
        outcome_of = partial(question.outcome, [_read(each, read_own) for each in hands])
    for seat, hand in enumerate(hands):
        outcome = outcome_of(seat)
        shares.append(Share(hand, *outcome[:3], _margin(outcome, samples)))
        advise_if_slow(monotonic() - started)
    return Matchup(shares, outcome.is_exact, None if outcome.is_exact else samples)


def read_range_or_file(text: str) -> Range:
    """A range as it is typed, or from the file that it names."""
    return _read(text, Range)


def _read(hand: str, read: Callable[[str], T]) -> T:
    if not _FILE_NAME.fullmatch(hand):
        try:
            return read(hand)
        except InputError:
            # os.path, as Path raises for a range that is too long to be a file's name.
            if not os.path.isfile(hand):
                raise
    text = read_text(Path(hand), _MAX_FILE)
    if not text.strip():
        raise InputError(f"{hand} is empty: write a range in it, such as QQ+, AKs")
    try:
        return read(text)
    except InputError as error:
        raise InputError(f"{hand}: {error}") from None


def _margin(outcome: Outcome, samples: int) -> float:
    """The 95% margin of a sampled equity.

    It is widened as Wilson's interval is, so that a few deals that all agree claim no certainty.
    """
    if outcome.is_exact:
        return 0.0
    return min(1.0, 1.96 * sqrt(outcome.variance / samples + 4 / samples**2))

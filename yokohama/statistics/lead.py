"""Whether the bot with the highest score is clearly ahead of the others."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from yokohama.statistics.moments import LEVEL, Estimate
from yokohama.statistics.scoreboard import ALPHA, Scoreboard


class Lead(NamedTuple):
    leader: str
    rivals: list[str]  # whom it is not clearly ahead of
    behind: list[str]  # the others
    comparisons: int  # that the confidence allows for
    is_level: bool  # exactly, with a rival
    more_hands: int | None  # that would show it ahead of its rivals, if the gaps are real


def lead_of(board: Scoreboard, ranking: Sequence[str], bots: int, hands: int) -> Lead:
    """The lead of the first of `ranking`, after `hands` were played to rank that many `bots`."""
    leader, *others = ranking
    # Any pair could have come out on top, so the error is shared among them all.
    pairs = max(1, math.comb(bots, 2))
    alpha, unknown = ALPHA / pairs, Estimate(0.0, math.inf)
    gaps = {name: board.estimate({leader: 1, name: -1}, alpha=alpha) or unknown for name in others}
    close = {name: gap for name, gap in gaps.items() if gap.mean <= gap.margin + LEVEL}
    is_level, more = any(gap.mean < LEVEL for gap in close.values()), None
    if close and not is_level and all(math.isfinite(gap.margin) for gap in close.values()):
        times = max(board.times_needed(gap, alpha) for gap in close.values())
        more = two_figures(hands * (times - 1))
    behind = [name for name in others if name not in close]
    return Lead(leader, list(close), behind, pairs, is_level, more)


def two_figures(hands: float) -> int:
    """A count of hands, rounded to two significant figures and at least 1."""
    whole = max(1, round(hands))
    return round(whole, 2 - len(str(whole)))

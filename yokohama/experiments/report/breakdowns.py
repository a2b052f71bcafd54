"""Each player's style, and winnings by position, starting hand and ending."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from yokohama.cards.starting_hands import GRID, MASKS_OF_KIND
from yokohama.experiments.report.parts import RangeGrid
from yokohama.experiments.report.tendencies import TENDENCIES
from yokohama.experiments.report.totals import ENDINGS, HandTotals, PlayerTotals
from yokohama.experiments.text_tables import TextTable
from yokohama.experiments.units import NO_SCORE, Unit
from yokohama.poker.table import POSITIONS
from yokohama.statistics.lives import MIN_HEATS
from yokohama.statistics.moments import Estimate, Unbounded
from yokohama.statistics.scoreboard import ALPHA
from yokohama.statistics.series import Series
from yokohama.text import counted

NOISE = "unclear"  # in place of a figure that says nothing
WIDEST = 100  # the margin, in bb/100, over which a figure that could be zero says nothing


class Cell(NamedTuple):
    """A starting hand, in the grid."""

    kind: str
    rate: str = ""
    margin: str = ""
    told: str = "never dealt"
    look: str = ""  # its classes in the page's style


def styles(totals: HandTotals) -> TextTable:
    def share(part: int, whole: int) -> str:
        return f"{part / whole:.1%}" if whole else NO_SCORE

    headings = ["Player", "Hands", "VPIP", "PFR", "Aggression", "To showdown", "Won at showdown"]
    rows = [
        [
            name,
            f"{each.hands:,}",
            share(each.voluntary, each.hands),
            share(each.raised, each.hands),
            share(each.bets, each.bets + each.calls),
            share(each.showdowns, each.saw_more),
            share(each.showdowns_won, each.showdowns),
        ]
        for name, each in totals.players.items()
    ]
    return TextTable(headings, rows)


def tendencies(totals: HandTotals) -> TextTable:
    def share(player: PlayerTotals, tendency: str) -> str:
        taken, chances = player.taken[tendency], player.chances[tendency]
        return f"{taken / chances:.0%} ({taken:,}/{chances:,})" if chances else NO_SCORE

    rows = [[name, *(share(each, t) for t in TENDENCIES)] for name, each in totals.players.items()]
    return TextTable(["Player", *TENDENCIES], rows)


def first_moves(totals: HandTotals) -> dict[str, RangeGrid]:
    def grid(moves: Mapping[str, list[int]]) -> RangeGrid:
        counts = {kind: sum(each) for kind, each in moves.items()}
        return RangeGrid({k: [each / counts[k] for each in moves[k]] for k in moves}, counts)

    return {
        name: grid(each.first_moves) for name, each in totals.players.items() if each.first_moves
    }


def positions(totals: HandTotals, unit: Unit) -> TextTable | None:
    return _table(totals, unit, POSITIONS, lambda each: each.by_position, over_all_hands=False)


def endings(totals: HandTotals, unit: Unit) -> TextTable | None:
    return _table(totals, unit, ENDINGS, lambda each: each.raw_by_ending, over_all_hands=True)


def starting_hands(totals: HandTotals, unit: Unit) -> dict[str, list[list[Cell]]]:
    """By player, a grid with a figure for each hand that surely wins or loses, if any does."""

    def cell(player: PlayerTotals, kind: str) -> Cell:
        if not (series := player.by_start.get(kind)):
            return Cell(kind)
        hands = counted(series.count, "hand")
        strict = _rate(player, series, None, ALPHA / len(MASKS_OF_KIND))  # Bonferroni's correction
        if abs(strict.mean) <= strict.margin:
            return Cell(kind, told=f"{hands}: too few to tell")
        text = _shown(_rate(player, series, None), unit)
        figure, margin = text.split(" ", 1)
        told, look = f"{text} {unit.name}, from {hands}", "up" if strict.mean > 0 else "down"
        return Cell(kind, figure, margin.replace(" ", ""), told, look)

    grids = {
        name: [[cell(player, kind) for kind in row] for row in GRID]
        for name, player in totals.players.items()
    }
    return {name: grid for name, grid in grids.items() if any(c.rate for row in grid for c in row)}


def _table(
    totals: HandTotals,
    unit: Unit,
    order: Iterable[str],
    groups: Callable[[PlayerTotals], Mapping[str, Series]],
    *,
    over_all_hands: bool,
) -> TextTable | None:
    """Each player's rate in each of its `groups` of hands, or None if all are only noise."""

    def has(player: PlayerTotals, key: str) -> bool:
        return key in groups(player) and groups(player)[key].count > 0

    def cell(player: PlayerTotals, key: str) -> str:
        if not has(player, key):
            return ""
        count = player.hands if over_all_hands else None
        series = groups(player)[key]
        rate = _rate(player, series, count)
        # A figure that is unsure for want of heats is still shown, if it has hands enough.
        judged = rate if math.isfinite(rate.margin) else _rate(player, series, count, by_hand=True)
        return _shown(rate, unit) if judged.margin <= max(WIDEST, abs(rate.mean)) else NOISE

    used = [key for key in order if any(has(each, key) for each in totals.players.values())]
    rows = [[name, *(cell(each, key) for key in used)] for name, each in totals.players.items()]
    says_something = any(each not in ("", NOISE) for row in rows for each in row[1:])
    return TextTable(["Player", *used], rows) if says_something else None


def _rate(
    player: PlayerTotals,
    series: Series,
    count: int | None,
    alpha: float = ALPHA,
    *,
    by_hand: bool = False,
) -> Estimate:
    """The rate in bb/100. `by_hand` takes hands as independent, even if a bot remembers."""
    by_heat = player.met_memory and not by_hand
    rate = (series.estimate_over_heats if by_heat else series.estimate)(
        player.most_lost, alpha, count
    )
    lacks_heats = by_heat and round(player.heats.effective_heats) < MIN_HEATS
    is_unsure = lacks_heats or (player.met_carried_state and not by_hand)
    return Estimate(100 * rate.mean, math.inf if is_unsure else 100 * rate.margin)


def _shown(rate: Estimate, unit: Unit) -> str:
    interval = Unbounded(rate.interval) if math.isinf(rate.margin) else rate.interval
    return unit.with_margin(rate.mean, interval)

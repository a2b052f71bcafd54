"""Each player's style, and winnings by position, starting hand and ending."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from yokohama.cards.starting_hands import GRID
from yokohama.experiments.report.totals import ENDINGS, HandTotals, PlayerTotals
from yokohama.experiments.text_tables import TextTable
from yokohama.experiments.units import NO_SCORE, UNSURE, Unit
from yokohama.poker.table import MAX_SEATS, POSITIONS
from yokohama.statistics.lives import MIN_HEATS
from yokohama.statistics.moments import Estimate, Unbounded
from yokohama.statistics.series import Series
from yokohama.text import counted

_SEATS = *(f"BTN+{count}" for count in range(1, MAX_SEATS)), *POSITIONS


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


def positions(totals: HandTotals, unit: Unit) -> TextTable:
    return _table(totals, unit, _SEATS, lambda each: each.by_position, over_all_hands=False)


def endings(totals: HandTotals, unit: Unit) -> TextTable:
    return _table(totals, unit, ENDINGS, lambda each: each.raw_by_ending, over_all_hands=True)


def starting_hands(totals: HandTotals, unit: Unit) -> dict[str, list[list[Cell]]]:
    """By player, 13 rows of 13, with the suited hands above the pairs."""

    def cell(player: PlayerTotals, kind: str) -> Cell:
        if not (series := player.by_start.get(kind)):
            return Cell(kind)
        rate = _rate(player, series, None)
        text = _shown(rate, unit)
        look = "up" if rate.mean > 0 else "down" if rate.mean < 0 else ""
        told = f"{text} {unit.name}, from {counted(series.count, 'hand')}"
        figure, margin = text.split(" ", 1)
        margin = UNSURE if math.isinf(rate.margin) else margin.replace(" ", "")
        return Cell(kind, figure, margin, told, look + " sure" * (abs(rate.mean) > rate.margin))

    return {
        name: [[cell(player, kind) for kind in row] for row in GRID]
        for name, player in totals.players.items()
        if player.by_start
    }


def _table(
    totals: HandTotals,
    unit: Unit,
    order: Iterable[str],
    groups: Callable[[PlayerTotals], Mapping[str, Series]],
    *,
    over_all_hands: bool,
) -> TextTable:
    def has(player: PlayerTotals, key: str) -> bool:
        return key in groups(player) and groups(player)[key].count > 0

    def cell(player: PlayerTotals, key: str) -> str:
        if not has(player, key):
            return ""
        count = player.hands if over_all_hands else None
        return _shown(_rate(player, groups(player)[key], count), unit)

    used = [key for key in order if any(has(each, key) for each in totals.players.values())]
    rows = [[name, *(cell(each, key) for key in used)] for name, each in totals.players.items()]
    return TextTable(["Player", *used], rows)


def _rate(player: PlayerTotals, series: Series, count: int | None) -> Estimate:
    """In bb/100."""
    estimate = series.estimate_over_heats if player.met_memory else series.estimate
    rate = estimate(player.most_lost, 0.05, count)
    lacks_heats = player.met_memory and round(player.heats.effective_heats) < MIN_HEATS
    margin = math.inf if lacks_heats or player.met_carried_state else rate.margin
    return Estimate(100 * rate.mean, 100 * margin)


def _shown(rate: Estimate, unit: Unit) -> str:
    interval = Unbounded(rate.interval) if math.isinf(rate.margin) else rate.interval
    return unit.with_margin(rate.mean, interval)

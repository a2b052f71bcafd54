"""The report's charts, as SVG in data URLs."""

import base64
import io
import textwrap
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from yokohama.experiments.labels import short_names
from yokohama.experiments.report.parts import Chart
from yokohama.experiments.report.totals import MARKS, AverageLife, HandTotals
from yokohama.statistics.luck import RAW
from yokohama.statistics.moments import Interval, Unbounded

# Okabe and Ito's colours, which most colour-blind readers can tell apart, and two more.
COLOURS = "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #000000 #8c6d31 #999999".split()  # noqa: SIM905
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "yokohama",
    "text.parse_math": False,  # a name with a $ in it is not a formula
    "font.family": "sans-serif",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titley": 1.0,  # or matplotlib measures the axes again to place each title
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
}
_THOUSANDS = "{x:z,.10g}"
_WIDE, _NARROW = 8, 3.5  # inches: the second is drawn at about its own size on a phone

ValueAndInterval = tuple[float | None, Interval | None]
Paint = Callable[[Figure, bool], float]  # is told whether it is narrow, and returns its height


def _chart(name: str, paint: Paint, caption: str) -> Chart:
    return Chart(name, _draw(paint, _WIDE), _draw(paint, _NARROW), caption)


def _draw(paint: Paint, width: float) -> str:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the reader's browser supplies the fonts
        figure = Figure(layout="constrained")
        figure.set_size_inches(width, paint(figure, width == _NARROW))
        svg = io.BytesIO()
        # Not `savefig`, which draws everything twice.
        canvas: Any = FigureCanvasSVG(figure)
        canvas.print_svg(svg, metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


def _rows(axes: Any, names: Sequence[str], is_narrow: bool) -> None:
    labels = short_names(names, 38)
    if is_narrow:
        labels = [textwrap.fill(label, 19) for label in short_names(names, 34)]
    axes.set_yticks(range(len(names)), labels)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.grid(axis="x")


def intervals(
    names: Sequence[str],
    series: Mapping[str, Sequence[ValueAndInterval]],
    label: str,
    *,
    as_percent: bool = False,
    factor: float = 1,
    name: str = "intervals",
    caption: str = "Each bot's result, with its 95% interval.",
    out_of: int = 0,
) -> Chart:
    """One or two estimates in each row. `series` is by legend, with the main one first.

    `out_of` is how many rows there would be, had none been left out.
    """
    looks = [{"color": COLOURS[0]}, {"color": "#888888", "markerfacecolor": "white"}]
    shifts = (-0.13, 0.13) if len(series) > 1 else (0,)

    def paint(figure: Figure, is_narrow: bool) -> float:
        axes: Any = figure.add_subplot()
        axes.xaxis.set_major_locator(MaxNLocator(3 if is_narrow else 8, steps=[1, 2, 5, 10]))
        formatter = PercentFormatter(1) if as_percent else StrMethodFormatter(_THOUSANDS)
        axes.xaxis.set_major_formatter(formatter)
        if not as_percent:
            axes.axvline(0, color="#555", linewidth=0.8)
        axes.set_xlabel(label)
        for (legend, estimates), shift, look in zip(series.items(), shifts, looks):
            rows = [row + shift for row in range(len(estimates))]
            for row, (_, interval) in zip(rows, estimates):
                if interval and not isinstance(interval, Unbounded):
                    axes.hlines(row, *(factor * end for end in interval), color=look["color"])
            values = [factor * (value or 0) for value, _ in estimates]
            axes.plot(values, rows, "o", markersize=5, label=legend, **look)
        _rows(axes, names, is_narrow)
        figure.legend(loc="outside upper right", ncols=2)
        return 1.1 + 0.36 * len(names)

    if any(isinstance(interval, Unbounded) for each in series.values() for _, interval in each):
        caption += " A point with no line could be anything that the purses allow."
    return _chart(name, paint, caption + _cut(len(names), out_of))


def _cut(shown: int, out_of: int) -> str:
    return f" Only the first {shown} of {out_of:,} are drawn." if shown < out_of else ""


def winnings(totals: HandTotals, unit: str, estimate: str, players: int) -> Chart:
    """`players` counts the whole run's, so that the caption can say if some are left out."""
    lines = {name: each.line.points() for name, each in totals.players.items()}
    lines = dict(list(lines.items())[: len(COLOURS)])
    titles = list(dict.fromkeys([RAW, estimate]))
    spells = {name: _spells(name, totals) for name in lines}
    marked = {name: each for name, each in spells.items() if 1 < len(each) <= MARKS + 1}
    # Versions of a bot meet the same opponents at the same hands, so the marks can be shared.
    shared = next(iter(marked.values()), [])
    shared = shared if all(each == shared for each in spells.values()) else []

    def paint(figure: Figure, is_narrow: bool) -> float:
        shape = (len(titles), 1) if is_narrow else (1, len(titles))
        panels = figure.subplots(*shape, sharey=True, squeeze=False).flatten()
        for column, (axes, title) in enumerate(zip(panels, titles), 1):
            for points, colour in zip(lines.values(), COLOURS):
                columns = list(zip(*points))
                axes.plot(columns[0], columns[column], color=colour, linewidth=1.2)
            if shared:
                _mark_all(axes, shared, max(points[-1][0] for points in lines.values()))
            else:
                for (name, points), colour in zip(lines.items(), COLOURS):
                    hands, columns = [at for at, _ in marked.get(name, ())[1:]], list(zip(*points))
                    heights = np.interp(hands, columns[0], columns[column])
                    axes.scatter(hands, heights, 13, "white", edgecolors=colour, zorder=3)
            axes.set(title=title[:1].upper() + title[1:], xlabel="Hands played", xlim=(0, None))
            axes.axhline(0, color="#555", linewidth=0.8)
            axes.xaxis.set_major_locator(MaxNLocator(3 if is_narrow else 4, integer=True))
            axes.xaxis.set_major_formatter(StrMethodFormatter(_THOUSANDS))
            axes.yaxis.set_major_formatter(StrMethodFormatter(_THOUSANDS))
            axes.grid(axis="y")
            axes.set_ylabel(f"{unit} won" if is_narrow or column == 1 else "")
        legend = _legend(figure, panels[0], list(lines), is_narrow)
        return (2.3 * len(titles) if is_narrow else 3.5) + legend

    whose = f" of the first {len(lines)} of {players:,} players" if len(lines) < players else ""
    also = f" and with {estimate}" if len(titles) > 1 else ""
    caption = f"Running totals{whose}, as dealt{also}."
    if marked:
        caption += f" A {'dotted line' if shared else 'ring'} marks where the opponents change."
    if any(len(each) > MARKS + 1 for each in spells.values()):
        caption += f" Where the opponents change over {MARKS} times, that is not marked."
    return _chart("winnings", paint, caption)


def _spells(name: str, totals: HandTotals) -> list[tuple[int, str]]:
    """The hand after which a player met each table of opponents, and their names."""
    tables = totals.players[name].line.tables
    return [(hand, ", ".join(sorted(table - {name}))) for hand, table in tables]


def _mark_all(axes: Any, spells: Sequence[tuple[int, str]], end: int) -> None:
    for (start, opponents), stop in zip(spells, [*(hand for hand, _ in spells[1:]), end]):
        if start:
            axes.axvline(start, color="#555", linewidth=0.9, linestyle=":")
        if stop - start > end / 25:  # so that names do not overlap
            where = {"transform": axes.get_xaxis_transform(), "ha": "center", "va": "top"}
            [label] = short_names([opponents], 24)
            axes.text((start + stop) / 2, 0.99, label, rotation=90, size=7, color="#666", **where)


def lives(average: Mapping[str, AverageLife], unit: str, estimate: str) -> Chart:
    shown = list(average)[: len(COLOURS)]

    def paint(figure: Figure, is_narrow: bool) -> float:
        axes = figure.add_subplot()
        for name, colour in zip(shown, COLOURS):
            axes.plot(*zip(*average[name].points()), color=colour, linewidth=1.2)
        axes.set(xlabel="Hands into a life", ylabel=f"{unit} won", xlim=(0, None))
        axes.axhline(0, color="#555", linewidth=0.8)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))
        axes.xaxis.set_major_formatter(StrMethodFormatter(_THOUSANDS))
        axes.yaxis.set_major_formatter(StrMethodFormatter(_THOUSANDS))
        axes.grid(axis="y")
        return (2.5 if is_narrow else 3.2) + _legend(figure, axes, shown, is_narrow)

    whose = f"the first {len(shown)} bots that remember"
    whose = whose if len(shown) < len(average) else "each bot that remembers"
    caption = (
        f"The running total in an average life of {whose}, {estimate}. A line that bends upwards "
        "is a bot that does better as it goes on."
    )
    return _chart("lives", paint, caption)


def _legend(figure: Figure, axes: Any, names: Sequence[str], is_narrow: bool) -> float:
    """Names the first lines of `axes`, and returns the height that this takes."""
    names = short_names(names, 18 if is_narrow else 24)
    across = min(len(names), 2 if is_narrow else 3 if max(map(len, names)) > 14 else 5)
    figure.legend(list(axes.lines)[: len(names)], names, loc="outside lower center", ncols=across)
    return 0.22 * -(-len(names) // across)


def places(counts: Mapping[str, Counter[int]], players: int) -> Chart:
    width = -(-players // 40)  # places in a column

    def paint(figure: Figure, is_narrow: bool) -> float:
        axes = figure.add_subplot()
        shares = [
            [
                sum(row[p + i] for i in range(width)) / row.total()
                for p in range(1, players + 1, width)
            ]
            for row in counts.values()
        ]
        edges = [0.5 + width * i for i in range(len(shares[0]) + 1)]
        rows = [row - 0.5 for row in range(len(shares) + 1)]
        mesh = axes.pcolormesh(edges, rows, shares, cmap="Blues", vmin=0)
        _rows(axes, list(counts), is_narrow)
        axes.grid(False)
        axes.set_xlabel("Place")
        axes.xaxis.set_major_locator(MaxNLocator(4 if is_narrow else 10, integer=True))
        side = "bottom" if is_narrow else "right"
        figure.colorbar(
            mesh, format=PercentFormatter(1, 0), label="Share of tournaments", location=side
        )
        return (1.9 if is_narrow else 1.3) + 0.26 * len(counts)

    return _chart(
        "places", paint, "How often each bot finished in each place." + _cut(len(counts), players)
    )

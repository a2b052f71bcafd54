"""A range as the usual grid, for a notebook: suited hands above the pairs, and offsuit below."""

from collections.abc import Mapping
from statistics import fmean

from markupsafe import Markup

from yokohama import markup
from yokohama.cards.starting_hands import GRID, MASKS_OF_KIND

_CELL = Markup(
    '<td title="{0}: {1:.0%}" style="padding:3px;text-align:center;border:1px solid #8884;'
    'background:linear-gradient(to right,#43a04799 {1:.0%},transparent {1:.0%})">{0}</td>'
)


def range_grid(weights: Mapping[int, float]) -> str:
    """HTML for `weights` by mask. Each cell is filled by the share of its hands that are held."""

    def cell(kind: str) -> Markup:
        return _CELL.format(kind, fmean(weights.get(mask, 0.0) for mask in MASKS_OF_KIND[kind]))

    rows = Markup("</tr><tr>").join(Markup("").join(map(cell, row)) for row in GRID)
    grid = Markup('<table style="margin:0"><tr>{}</tr></table>').format(rows)
    total = sum(weights.values())
    return markup.block(grid, markup.lines(f"{total:g} of 1,326 hands ({total / 1326:.1%})"))

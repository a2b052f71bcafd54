"""A range as the usual grid, for a notebook: suited hands above the pairs, and offsuit below."""

from collections import defaultdict
from collections.abc import Mapping

from markupsafe import Markup

from yokohama import markup
from yokohama.cards.card import Cards

_RANKS = "AKQJT98765432"
_CELL = Markup(
    '<td title="{0}: {1:.0%}" style="padding:3px;text-align:center;border:1px solid #8884;'
    'background:linear-gradient(to right,#43a04799 {1:.0%},transparent {1:.0%})">{0}</td>'
)


def range_grid(weights: Mapping[Cards, float]) -> str:
    """Each cell is filled by the share of its hands that the range holds."""
    held: dict[str, float] = defaultdict(float)
    for cards, weight in weights.items():
        (high, suit), (low, other) = sorted(
            ((str(card)[0], str(card)[1]) for card in cards), key=lambda card: _RANKS.index(card[0])
        )
        kind, hands = ("", 6) if high == low else ("s", 4) if suit == other else ("o", 12)
        held[high + low + kind] += weight / hands

    def cell(row: int, column: int) -> Markup:
        kind = "" if row == column else "s" if row < column else "o"
        name = _RANKS[min(row, column)] + _RANKS[max(row, column)] + kind
        return _CELL.format(name, held[name])

    ranks = range(len(_RANKS))
    rows = (Markup("").join(cell(row, column) for column in ranks) for row in ranks)
    grid = Markup('<table style="margin:0"><tr>{}</tr></table>').format(
        Markup("</tr><tr>").join(rows)
    )
    total = sum(weights.values())
    return markup.block(grid, markup.lines(f"{total:g} of 1,326 hands ({total / 1326:.1%})"))

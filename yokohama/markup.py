"""Pieces of HTML for a notebook. Any text that is not Markup is escaped, so it stays text."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from yokohama.text import printable

_SUITS = {
    "s": ("♠", "inherit"),
    "h": ("♥", "#d32f2f"),
    "d": ("♦", "#1976d2"),
    "c": ("♣", "#388e3c"),
}
_JOIN = Markup("").join


def block(*parts: Markup) -> str:
    """A whole `_repr_html_`. Its classes stop text between dollar signs being set as formulas."""
    return str(Markup('<div class="tex2jax_ignore mathjax_ignore">{}</div>').format(_JOIN(parts)))


def lines(text: str) -> Markup:
    return Markup('<pre style="white-space:pre-wrap">{}</pre>').format(printable(text, keep="\n"))


def cards(held: Iterable[str]) -> Markup:
    """Cards, with a colour for each suit."""
    card = Markup('<b style="color:{2}">{0}{1}</b>')
    return Markup(" ").join(card.format(each[0], *_SUITS[each[1]]) for each in map(str, held))


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], texts: int, caption: str = ""
) -> Markup:
    """A table whose first `texts` columns hold words, and the others figures."""
    sides = ["left"] * texts + ["right"] * len(headings)
    cell = Markup('<{0} style="text-align:{1}">{2}</{0}>')

    def row(cells: Sequence[str], tag: str = "td") -> Markup:
        shown = (cell.format(tag, side, printable(text)) for side, text in zip(sides, cells))
        return Markup("<tr>{}</tr>").format(_JOIN(shown))

    return Markup(
        '<table style="margin:0 0 1em"><caption style="text-align:left;caption-side:top">{}'
        "</caption><thead>{}</thead><tbody>{}</tbody></table>"
    ).format(printable(caption), row(headings, "th"), _JOIN(map(row, rows)))

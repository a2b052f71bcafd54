"""A spot, or a hand that is being stepped, for a notebook."""

from collections.abc import Mapping

from yokohama import markup
from yokohama.cards.card import Cards
from yokohama.messages.views import NextDraw, NextMove, View
from yokohama.poker.table import position_of


def view_html(view: View, cards: Mapping[int, Cards]) -> str:
    """The table, with `cards` face up by seat, and what the seat to act may do."""
    rows = []
    for at, seat in enumerate(view.seats):
        position = position_of(len(view.setup.names), view.button, at)
        own = (each for each in view.history if each.seat == at)
        actions = ", ".join(f"{x.kind} {x.total:,}" if x.total else x.kind for x in own)
        held = markup.cards(cards.get(at, ()))
        rows.append([seat.name, position, held, actions, f"{seat.bet:,}", f"{seat.purse:,}"])
    caption = f"{view.street.capitalize()}, pot {view.pot:,} " + markup.cards(view.board)
    table = markup.table(["Player", "Seat", "Cards", "Actions", "Bet", "Purse"], rows, 4, caption)
    name, asked = view.setup.names[view.seat], ""
    if isinstance(view, NextDraw):
        asked = f"{name} may replace up to {view.max_discards} cards."
    elif isinstance(view, NextMove):
        asked = f"{name} may call {view.to_call:,}" if view.to_call else f"{name} may check"
        asked += f", or bet {view.min_bet:,} to {view.max_bet:,}." if view.can_raise else "."
    return markup.block(table, markup.lines(asked))

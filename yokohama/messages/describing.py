"""A spot in words, for a language model's prompt."""

import re
from collections.abc import Iterator

from yokohama.messages.views import NextDraw, NextMove
from yokohama.poker.phrases import phrase
from yokohama.poker.seats import clockwise
from yokohama.poker.structures import STRUCTURES
from yokohama.poker.table import ALL_IN, FOLDED, Street, position_of
from yokohama.poker.variants import variant_of
from yokohama.text import counted, printable

Spot = NextMove | NextDraw


def in_words(spot: Spot) -> str:
    """The text of `describe`. The bot's name and the hand's number are left out."""
    setup, count = spot.setup, len(spot.setup.names)
    # Positions are named after the blinds, so without any the seats are numbered.
    labels = {
        seat: position_of(count, setup.button, seat) if setup.stakes.big_blind else f"Seat {n}"
        for n, seat in enumerate(clockwise(count, setup.button), 1)
    }
    parts = _rules(spot), _players(spot, labels), _actions(spot, labels), _decision(spot)
    return "\n\n".join(map("\n".join, parts))


def _rules(spot: Spot) -> Iterator[str]:
    setup, variant = spot.setup, variant_of(spot.setup)
    rules, (small, big, ante) = setup.rules, setup.stakes
    structure = STRUCTURES[rules.betting]
    stakes = [f"blinds of {small} and {big}"] * bool(big) + [f"an ante of {ante}"] * bool(ante)
    yield f"You are playing {structure.title} {variant.title}, with {', and '.join(stakes)}."
    yield variant.summary(rules, len(setup.names))
    if summary := structure.summary(setup):
        yield summary
    yield "A card is a rank and a suit (c, d, h or s), so Th is the ten of hearts."


def _players(spot: Spot, labels: dict[int, str]) -> Iterator[str]:
    yield "Players, clockwise, ending with the dealer:"
    seats = spot.seats
    for at, label in labels.items():
        name, purse, bet, state = seats[at]
        who = "you" if at == spot.seat else f'"{printable(name)}"'
        facts = [f"{counted(purse, 'chip').replace(',', '')} left"]
        facts += [f"{bet} in on this street"] * bool(bet) + [state] * (state in (FOLDED, ALL_IN))
        yield f"- {label} ({who}): {', '.join(facts)}"


def _actions(spot: Spot, labels: dict[int, str]) -> Iterator[str]:
    variant, purses = variant_of(spot.setup), list(spot.setup.purses)
    for street, size in variant.streets:
        told = []
        for action in spot.history:
            if action.street == street:
                purses[action.seat] -= action.chips
                words = phrase(action) + " (all-in)" * (action.chips > 0 == purses[action.seat])
                own = "You " + re.sub(r"s\b", "", words, count=1)  # "calls" becomes "call"
                told.append(own if action.seat == spot.seat else f"{labels[action.seat]} {words}")
        first = "Preflop" if variant.board_size else "First betting round"
        title = first if street == Street.HOLE else street.capitalize()
        board = f" ({' '.join(spot.board[:size])})" if size else ""
        yield f"{title}{board}: {'. '.join(told) or 'Nobody has acted yet'}."
        if street == spot.street:
            return


def _decision(spot: Spot) -> Iterator[str]:
    yield f"Your cards: {' '.join(spot.cards)}"
    if isinstance(spot, NextMove) and (gone := set(spot._dealt or ()) - set(spot.cards)):
        yield f"You discarded: {' '.join(sorted(gone))}"
    if spot.board:
        yield f"Board: {' '.join(spot.board)}"
    yield f"Pot: {spot.pot}"
    seats = spot.seats
    if any(each.state == ALL_IN for each in seats) and len(pots := spot.pots) > 1:
        yield f"The main pot and the side pots: {', '.join(str(pot.amount) for pot in pots)}"
    if spot.message:
        yield f"Your last answer was refused: {spot.message}"
    yield "It is your turn. The legal moves are:"
    if isinstance(spot, NextDraw):
        yield "- stand pat"
        if spot.max_discards:
            yield f"- discard CARDS, naming up to {spot.max_discards} of your cards"
        yield "- fold"
        return
    _, purse, own, _ = seats[spot.seat]
    yield "- fold"
    yield (
        f"- call {spot.to_call}{' (all-in)' * (spot.to_call == purse)}"
        if spot.to_call
        else "- check"
    )
    if spot.can_raise:
        verb, least, most = "raise to" if own + spot.to_call else "bet", spot.min_bet, spot.max_bet
        if least < most:
            yield f"- {verb} N, where N is your total for this street, from {least} to {most}"
            yield from ["- all-in"] * (most == own + purse)
        else:
            yield f"- {verb} {most}{' (all-in)' * (most == own + purse)}"

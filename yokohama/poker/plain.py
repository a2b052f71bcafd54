"""Rebuilds the rules' tuples from the nested lists that JSON makes of them."""

from typing import Any

from yokohama.poker.cards import BY_NAME, Cards
from yokohama.poker.pots import Award
from yokohama.poker.record import Exchange, HandRecord
from yokohama.poker.table import Action, History, Rules, Setup, Stakes, Street

_new = tuple.__new__
read_street = {street.value: street for street in Street}.__getitem__


def read_record(data: Any) -> HandRecord:
    setup, dealt, board, history, exchanges, awards, shown, purses = data
    return HandRecord(
        read_setup(setup),
        tuple(map(read_cards, dealt)),
        read_cards(board),
        read_history(history),
        tuple([Exchange(seat, read_cards(out), read_cards(new)) for seat, out, new in exchanges]),
        read_awards(awards),
        tuple(shown),
        tuple(purses),
    )


def read_setup(data: Any) -> Setup:
    game, number, names, purses, button, stakes, rules = data
    return Setup(game, number, tuple(names), tuple(purses), button, Stakes(*stakes), Rules(*rules))


def read_cards(data: Any) -> Cards:
    return tuple(map(BY_NAME.__getitem__, data))


def read_history(data: Any) -> History:
    return tuple([_new(Action, (read_street(on), a, b, c, d)) for on, a, b, c, d in data])


def read_awards(data: Any) -> tuple[Award, ...]:
    return tuple([Award(amount, *map(tuple, rest)) for amount, *rest in data])

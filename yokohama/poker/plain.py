"""The rules' tuples as JSON, and back from the nested lists that it makes of them."""

from functools import lru_cache
from typing import Any

import msgspec

from yokohama import native
from yokohama.cards.card import BY_NAME, Cards
from yokohama.poker.pots import Award
from yokohama.poker.record import Exchange, HandRecord
from yokohama.poker.table import Action, History, Rules, Setup, Stakes, Street

# Far faster than the standard library's, but text must be `encodable`. A Card needs the hook.
to_json = msgspec.json.Encoder(enc_hook=str.__str__).encode
read_street = {street.value: street for street in Street}.__getitem__
_stakes, _rules = lru_cache(Stakes), lru_cache(Rules)  # the same few recur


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
    *named, limit_sizes, raise_caps = rules
    stakes, rules = _stakes(*stakes), _rules(*named, tuple(limit_sizes), tuple(raise_caps))
    return native.named_tuple(
        Setup, (game, number, tuple(names), tuple(purses), button, stakes, rules)
    )


def read_cards(data: Any) -> Cards:
    return tuple([BY_NAME[name] for name in data])


def read_history(data: Any) -> History:
    return tuple(
        [native.named_tuple(Action, (read_street(on), a, b, c, d)) for on, a, b, c, d in data]
    )


def read_awards(data: Any) -> tuple[Award, ...]:
    return tuple([Award(amount, *map(tuple, rest)) for amount, *rest in data])

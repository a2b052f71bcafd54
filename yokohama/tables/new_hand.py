"""One table from a few keywords, for search, environments and tests."""

import os
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from yokohama.cards.card import Cards, CardsLike, parse_cards
from yokohama.errors import InputError
from yokohama.messages.chance_state import ChanceState, Stacked
from yokohama.messages.hand_state import HandState
from yokohama.poker import variants
from yokohama.poker.chance import Chance, seed_text
from yokohama.poker.hand import Deck
from yokohama.poker.table import MAX_CHIPS, MAX_SEATS, Setup
from yokohama.schema import check_keys, check_range, structure
from yokohama.settings import RETRIES, TIMEOUT_SECONDS, RuleSettings
from yokohama.text import counted, describe


def new_hand(
    seats: int | None = None,
    purses: int | Sequence[int] = 200,
    blinds: tuple[int, int] | None = None,
    ante: int = 0,
    variant: str = "holdem",
    betting: str | None = None,
    seed: str | int | None = None,
    *,
    cards: Sequence[CardsLike | None] | Mapping[int, CardsLike | None] = (),
    board: CardsLike = "",
    explicit_chance: bool = False,
    **rules: Any,
) -> HandState:
    """Deal a hand, and return its state at the first decision. The last seat has the button.

    There are two `seats`, or one for each of `purses`. `blinds`, `ante` and `betting` default to
    the variant's own. `rules` are `raise_cap`, `max_discards` and `suitless`. A `seed` repeats the
    cards. `cards` chooses hands, by seat, and `board` the first cards of the board. With
    `explicit_chance`, the state stops wherever other cards are due, starting with the first.

    Raises InputError for a table that cannot be played, or cards that cannot be dealt at it.
    """
    setup = table(seats, purses, blinds, ante, variant=variant, betting=betting, **rules)
    if explicit_chance:
        return ChanceState(_stacked(setup, cards, board), TIMEOUT_SECONDS, RETRIES)
    if cards or board:
        return _started(setup, _deck(_stacked(setup, cards, board), seeded(seed)))
    return dealt(setup, seeded(seed))


def _stacked(setup: Setup, cards: Any, board: CardsLike) -> Stacked:
    variant, seats = variants.variant_of(setup), len(setup.names)
    by_seat = dict(enumerate(cards)) if isinstance(cards, list | tuple) else cards or {}
    if not isinstance(by_seat, Mapping) or not set(by_seat) <= set(range(seats)):
        raise InputError(f'give cards for up to {seats} seats, as a list such as ["As Kd", None]')
    holes = {seat: parse_cards(held) for seat, held in by_seat.items() if held}
    for held in holes.values():
        if len(held) != variant.cards_each:
            each = counted(variant.cards_each, "card")
            raise InputError(f"a hand of {variant.title} has {each}, not {len(held)}")
    stacked = Stacked(setup, holes, parse_cards(board or ()))
    if len(stacked.board) > variant.board_size:
        most = counted(variant.board_size, "card")
        raise InputError(f"the board of {variant.title} has {most}, not {len(stacked.board)}")
    check_in_deck(parse_cards(sum(holes.values(), stacked.board)), setup)  # and none is repeated
    return stacked


def check_in_deck(cards: Cards, setup: Setup) -> None:
    """Raises InputError for a card that this table's deck lacks, such as a deuce in Kuhn."""
    variant = variants.variant_of(setup)
    deck = variant.deck_for(len(setup.names))
    if strange := [card for card in cards if card not in deck]:
        raise InputError(f"here {variant.title} has no {strange[0]}: use {' '.join(deck)}")


def _deck(stacked: Stacked, chance: Chance) -> Deck:
    """The chosen cards in their places, and a shuffle of the others round them."""
    variant, seats = variants.variant_of(stacked.setup), len(stacked.setup.names)
    placed = dict(enumerate(stacked.board, variant.cards_each * seats))
    for seat, held in stacked.holes.items():
        placed.update(enumerate(held, variant.cards_each * seat))
    rest = [card for card in variant.deck_for(seats) if card not in placed.values()]
    needed = variant.cards_needed(seats)
    drawn = iter(chance.draw(rest, needed - len(placed)))
    return Deck(tuple(placed.get(at) or next(drawn) for at in range(needed)), chance)


def seeded(seed: str | int | None) -> Chance:
    return Chance(os.urandom(32)) if seed is None else Chance.from_seed(seed_text(_plain(seed)))


def dealt(setup: Setup, chance: Chance) -> HandState:
    return _started(setup, variants.shuffle(setup, chance))


def _started(setup: Setup, deck: Deck) -> HandState:
    hand = variants.new_hand(setup, deck)
    hand.advance()
    return HandState(hand, TIMEOUT_SECONDS, RETRIES)


def table(
    seats: int | None = None, purses: Any = 200, blinds: Any = None, ante: int = 0, **rules: Any
) -> Setup:
    """The Setup for `new_hand`'s keywords: players P1, P2 and so on, the last with the button."""
    try:
        return _remembered(seats, _frozen(purses), _frozen(blinds), ante, **rules)
    except TypeError:  # something that cannot be hashed
        return _table(seats, purses, blinds, ante, **rules)


def _frozen(value: Any) -> object:
    """Whole numbers as a tuple. Others stay in a list, or (1.0, 2) would be found as (1, 2)."""
    if type(value) not in (list, tuple):
        return value
    return tuple(value) if all(type(each) is int for each in value) else list(value)


def _table(seats: Any, purses: Any, blinds: Any, ante: int, **rules: Any) -> Setup:
    purses, blinds = _plain(purses), _plain(blinds)
    is_listed = isinstance(purses, list)
    seats = (len(purses) if is_listed else 2) if seats is None else _plain(seats)
    check_range("the number of players", seats, 2, MAX_SEATS)
    if is_listed and len(purses) != seats:
        raise InputError(f"give one purse for all, or {seats}, not {describe(purses)}")
    chips = tuple(purses if is_listed else [purses] * seats)
    for purse in chips:
        check_range("a purse", purse, 1, MAX_CHIPS)
    check_keys(rules, RuleSettings)
    given = {name: value for name, value in rules.items() if value is not None}
    settings = structure(given, RuleSettings)
    names = tuple(f"P{seat + 1}" for seat in range(seats))
    if blinds is not None and ante and not settings.has_blinds:
        raise InputError(f"{settings.title} has no blinds: give the ante alone")
    stakes = settings.stakes_given(blinds, _plain(ante))
    return Setup(1, 1, names, chips, seats - 1, stakes, settings.rules)


def _plain(value: Any) -> Any:
    """NumPy's numbers as Python's, and any sequence as a list."""
    if type(value) is int:
        return value
    if hasattr(value, "tolist"):
        return value.tolist()
    is_listed = isinstance(value, Sequence) and not isinstance(value, str)
    return list(map(_plain, value)) if is_listed else value


_remembered = lru_cache(maxsize=256, typed=True)(_table)

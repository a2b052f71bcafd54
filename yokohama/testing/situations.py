"""Spots in one line. Each comes from a hand that is really played, so its fields agree."""

import re
from collections.abc import Sequence
from typing import Any

from attrs import fields_dict

from yokohama.cards.card import Cards, CardsLike, parse_cards
from yokohama.errors import IllegalMove, InputError
from yokohama.messages import Bet, Call, Move, NextMove
from yokohama.messages.answers import KINDS
from yokohama.messages.hand_state import HandState
from yokohama.messages.rebuilding import dead_antes
from yokohama.poker.table import (
    BET,
    DEFAULT_RULES,
    DISCARD,
    MAX_CHIPS,
    MAX_SEATS,
    Setup,
    Street,
)
from yokohama.poker.variants import VARIANTS
from yokohama.schema import check_range, structure
from yokohama.settings import RuleSettings, Settings
from yokohama.tables import new_hand
from yokohama.testing.script import (
    DiscardFirst,
    Script,
    Spot,
    apply,
    plain_move,
    stack_deck,
)
from yokohama.text import describe

_MOVE = re.compile(r"(fold|check|call|all-in)|(bet|raise|discard) ([0-9]{1,18})")


def table(seats: int | None, purses: Any, blinds: Any, ante: int, **settings: Any) -> Setup:
    """A Setup as `new_hand` makes it, but more lenient.

    It takes a run's other settings, and a variant without blinds turns any `blinds` into its ante.
    """
    chosen = structure(settings, Settings)
    rules = {name: value for name, value in settings.items() if name in fields_dict(RuleSettings)}
    if blinds is not None and not chosen.has_blinds:
        blinds, ante = None, chosen.stakes_given(blinds, ante).ante
    return new_hand.table(seats, purses, blinds, ante, **rules)


def own_cards(cards: CardsLike, setup: Setup) -> Cards:
    variant = setup.rules.variant
    held, each = parse_cards(cards), VARIANTS[variant].cards_each
    if len(held) != each:
        raise InputError(f"a hand in the variant {variant} has {each} cards, not {len(held)}")
    new_hand.check_in_deck(held, setup)
    return held


def spot_of(state: HandState, cards: CardsLike) -> Any:
    if state.is_over:
        raise InputError("the hand is over after those moves: leave the last ones out")
    made = state.spot()
    made.cards = own_cards(cards, made.setup)
    return made


def spot_after(
    moves: str,
    cards: CardsLike,
    board: CardsLike = "",
    *,
    purses: Sequence[int] = (200, 200),
    blinds: tuple[int, int] | None = None,
    ante: int = 0,
    **rules: Any,
) -> Any:
    """The spot of whoever is to act after `moves`, such as "raise 6, fold, call, check".

    The moves are fold, check, call, all-in, bet N, raise N (to a total) and discard N. The last
    seat has the button. The stakes and `rules` are as for `new_hand`. Raises InputError if
    the moves cannot be played, or do not reach that `board`.
    """
    setup, shown = table(None, purses, blinds, ante, **rules), parse_cards(board)
    parse_cards(parse_cards(cards) + shown)
    played = tuple(_read_move(each.strip()) for each in moves.split(",") if each.strip())
    try:
        state = Script(setup, stack_deck(setup, {}, shown), played).play()
    except IllegalMove as error:
        raise InputError(f"those moves cannot be played: {error}") from None
    if not state.is_over and (reached := state.spot().board) != shown:
        raise InputError(f"those moves reach a board of {len(reached)} cards, not {len(shown)}")
    return spot_of(state, cards)


def source_of(spot: Spot) -> str:
    """A call of `spot_after` that makes this spot. The last seat must have the button."""
    setup, moves = spot.setup, Script.of_spot(spot).moves
    words = map(_write_move, moves)
    small, big, ante = setup.stakes
    given: dict[str, object] = {
        "board": " ".join(spot.board),
        "purses": list(setup.purses),
        "blinds": (small, big),
    }
    given |= {"ante": ante, "variant": spot.variant, "suitless": spot.suitless}
    rules, variant = setup.rules, VARIANTS[spot.variant]
    given["betting"] = "" if rules.betting == variant.betting else rules.betting
    given["raise_cap"] = "" if rules == variant.with_limits(rules) else list(rules.raise_caps)
    usual = ("", 0, DEFAULT_RULES.variant, (1, 2), [200, 200])
    keywords = "".join(f", {key}={value!r}" for key, value in given.items() if value not in usual)
    return f"spot_after({', '.join(words)!r}, {' '.join(spot.cards)!r}{keywords})"


def _write_move(move: Move) -> str:
    if isinstance(move, Bet):
        return f"{BET} {move.amount}"
    return f"{DISCARD} {move.count}" if isinstance(move, DiscardFirst) else KINDS[type(move)]


def _read_move(text: str) -> Move:
    if not (found := _MOVE.fullmatch(text.lower())):
        raise InputError(
            f"{describe(text)} is not a move: use fold, check, call, all-in, bet N or discard N"
        )
    if found[1]:
        return plain_move(found[1])
    return DiscardFirst(int(found[3])) if found[2] == DISCARD else Bet(int(found[3]))


def spot(
    cards: CardsLike,
    board: CardsLike = "",
    *,
    pot: int | None = None,
    to_call: int = 0,
    purse: int | None = None,
    opponents: int = 1,
    big_blind: int | None = None,
    **rules: Any,
) -> NextMove:
    """A NextMove in which you act last, and the opponent before you has bet `to_call`.

    The `board` chooses the street, and all the `opponents` are still in. `pot` includes that bet,
    and `purse` is what you have left (by default ample). The number of `cards` chooses the variant,
    unless `rules` do: five are draw poker, after the draw. Raises InputError if no hand could lead
    there.
    """
    held, shown = parse_cards(cards), parse_cards(board)
    parse_cards(held + shown)
    check_range("opponents", opponents, 1, MAX_SEATS - 1)
    check_range("to_call", to_call, 0, MAX_CHIPS)
    fitting = (name for name, each in VARIANTS.items() if each.cards_each == len(held))
    rules.setdefault("variant", next(fitting, DEFAULT_RULES.variant))
    settings, count = structure(rules, RuleSettings), opponents + 1
    variant, has_blinds = settings.variant, settings.has_blinds
    big_blind = VARIANTS[variant].stakes.unit if big_blind is None else big_blind
    check_range("big_blind", big_blind, 1, MAX_CHIPS)
    street = {size: street for street, size in VARIANTS[variant].streets}.get(len(shown))
    if street is None:
        sizes = ", ".join(dict.fromkeys(str(size) for _, size in VARIANTS[variant].streets))
        raise InputError(f"a board of {len(shown)} cards is impossible: give {sizes}")
    least = count * big_blind + to_call
    pot = least if pot is None else pot
    check_range("pot", pot, 0, MAX_CHIPS)
    if pot < least:
        raise InputError(f"here the pot is at least {least}: raise it, or use spot_after")
    purse = max(100 * big_blind, 2 * pot) if purse is None else purse
    check_range("purse", purse, 1, MAX_CHIPS)

    # Everyone put in the same before this bet. What no raise can explain is an ante.
    each, odd = divmod(pot - to_call, count)
    ante = each - big_blind if has_blinds else each
    if (
        street is not Street.HOLE
        and has_blinds
        and each >= 2 * big_blind
        and settings.betting == DEFAULT_RULES.betting
    ):
        ante = 0  # one raise can be of any size
    hero = count - 1 if street is not Street.HOLE or not has_blinds else 0 if count == 2 else 1
    bettor = (hero - 1) % count
    purses = [each + max(purse, to_call)] * count
    purses[bettor] = each + to_call if 0 < to_call < big_blind else purses[bettor]
    purses[hero] = each + odd + purse
    setup = table(None, purses, (big_blind // 2, big_blind), 0, **rules)
    antes = {seat: ante + odd * (seat == hero) for seat in range(count)}
    state = Script(setup, stack_deck(setup, {}, shown), (), dead_antes(setup, antes)).play()
    hand = state.hand
    while hand.street is not street or hand.drawing or hand.turn != hero:
        move: Move = Call()
        if hand.drawing:
            move = DiscardFirst(0)
        elif hand.street is street and hand.turn == bettor and to_call:
            move = Bet(hand.standing + to_call)
        elif hand.street is Street.HOLE and has_blinds and not ante and hand.standing < each:
            move = Bet(each)
        try:
            apply(state, move)
        except IllegalMove as error:
            raise InputError(f"no hand leads to that spot: {error}") from None
    made: NextMove = spot_of(state, held)
    return made

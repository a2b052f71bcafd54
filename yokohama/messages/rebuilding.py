"""Makes a hand again from its history: with its own cards, or with fresh ones round a spot's."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

from yokohama import native
from yokohama.cards.card import MASKS, Card, Cards, mask_of
from yokohama.cards.ranges import hands_in
from yokohama.cards.starting_hands import HANDS
from yokohama.errors import IllegalMove, InputError
from yokohama.poker.betting import Posts
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck, Hand
from yokohama.poker.seats import blind_seats
from yokohama.poker.structures import by_other_rule
from yokohama.poker.table import ANTE, BET, CALL, CHECK, DISCARD, FOLD, RAISE, History, Setup
from yokohama.poker.variants import VARIANTS
from yokohama.text import describe

MAX_CLASHES = 100_000
_NO_CHANCE = Chance(b"")  # only a draw can need a reshuffle


def replayed(
    setup: Setup, deck: Deck, posts: Posts | None, history: History, discards: Mapping[int, Cards]
) -> Hand:
    """At the next decision. A seat that is not in `discards` gives up its first cards.

    A stored hand of limit may have been played by the full-bet rule. If only that allows its
    history, the hand's `setup` says so.
    """
    try:
        return _replayed(setup, deck, posts, history, discards)
    except IllegalMove:
        if (other := by_other_rule(setup)) is None:
            raise
    return _replayed(other, deck, posts, history, discards)


def _replayed(
    setup: Setup, deck: Deck, posts: Posts | None, history: History, discards: Mapping[int, Cards]
) -> Hand:
    hand = VARIANTS[setup.rules.variant].new_hand(setup, deck, posts)
    hand.advance()
    for action in history:
        _, seat, kind, _, total = native.fields_of(action)
        if kind == CALL or kind == CHECK:  # noqa: SIM109, as this is quicker when compiled
            hand.act(CALL, 0)
        elif kind == BET or kind == RAISE:  # noqa: SIM109
            hand.act(BET, total)
        elif kind == FOLD and seat == hand.turn:
            hand.act(FOLD, 0)
        elif kind == FOLD:
            hand.forfeit(seat)
        elif kind == DISCARD:
            hand.discard(discards.get(seat, hand.cards[seat][:total]))
        else:
            continue
        hand.advance()
    return hand


def dead_antes(setup: Setup, antes: Mapping[int, int]) -> Posts:
    seats = range(len(setup.names))
    blinds = dict(zip(blind_seats(len(seats), setup.button), setup.stakes))
    last = list(blinds)[-1] if setup.stakes.big_blind else setup.button
    posted = [tuple([each.get(seat, 0) for seat in seats]) for each in (antes, blinds)]
    return Posts(posted[0], posted[1], last, False)


def sampled(spot: Any, rng: random.Random, ranges: Any) -> Hand:
    """The hand at a spot, with every card that the spot does not show drawn from `rng`."""
    if not hasattr(rng, "getrandbits"):
        raise InputError(f"rng must be a random.Random, such as self.rng, not {describe(rng)}")
    setup, history, board = spot.setup, spot.history, spot.board
    variant, seats = VARIANTS[setup.rules.variant], len(setup.names)
    each, posts = variant.cards_each, _posts(setup, history)
    deck, chance = variant.deck_for(seats), _NO_CHANCE
    own: Sequence[int] = range(each * spot.seat, each * (spot.seat + 1))
    if variant.has_draw:
        chance = Chance(rng.getrandbits(256).to_bytes(32, "big"))
        # Where in the deck its cards came from does not depend on what they are.
        held = replayed(setup, Deck(deck, chance), posts, history, {}).cards[spot.seat]
        own = [deck.index(card) for card in held]
    placed = dict(zip(own, spot.cards))
    placed.update(enumerate(board, each * seats))
    if ranges is not None:
        placed.update(_from_ranges(spot, rng, ranges))
    cards = _filled(deck, placed, variant.cards_needed(seats), rng)
    return replayed(setup, native.named_tuple(Deck, (cards, chance, ())), posts, history, {})


def _posts(setup: Setup, history: History) -> Posts | None:
    """A spot from the testing helpers may have antes that its stakes do not explain."""
    antes = {}
    for action in history:
        if action[2] != ANTE:
            break
        antes[action[1]] = action[3]
    return dead_antes(setup, antes) if antes and max(antes.values()) > setup.stakes.ante else None


def _filled(deck: Cards, placed: dict[int, Card], count: int, rng: random.Random) -> Cards:
    out = mask_of(tuple(placed.values()))
    rest, cards, uniform = [], [], rng.random
    for card in deck:
        bit = MASKS[card]
        if not bit & out:
            rest.append(card)
    for at in range(count):
        cards.append(placed[at] if at in placed else rest.pop(int(uniform() * len(rest))))
    return tuple(cards)


def _from_ranges(spot: Any, rng: random.Random, ranges: Any) -> dict[int, Card]:
    """Cards by their place in the deck. Hands are as likely as the product of their weights."""
    seats, out, choices = len(spot.setup.names), mask_of(spot.cards + spot.board), {}
    if isinstance(ranges, list | tuple) and len(ranges) == seats:
        ranges = dict(enumerate(ranges))
    if not isinstance(ranges, Mapping) or not set(ranges) <= set(range(seats)):
        raise InputError(
            f"give ranges by seat, from 0 to {seats - 1}: as {{{(spot.seat + 1) % seats}: 'QQ+'}}, "
            "or as a list with None for any cards"
        )
    for seat in range(seats):
        if seat != spot.seat and ranges.get(seat) is not None:
            if len(spot.cards) != 2:
                raise InputError(f"ranges are of two cards, so {spot.variant} has none")
            choices[seat] = hands = hands_in(ranges[seat]).without(out)
            if not hands.count:
                raise InputError(f"the range of seat {seat} has no hand that is left: widen it")
            hands.prepare_to_pick()
    for _ in range(MAX_CLASHES):
        used, placed = 0, {}
        for seat, hands in choices.items():
            mask = hands.pick(rng.getrandbits(32))
            if used & mask:
                break  # all start again: to redraw this hand alone would favour the earlier seats
            used |= mask
            placed[2 * seat], placed[2 * seat + 1] = HANDS[mask]
        else:
            return placed
    raise InputError("those ranges need the same cards too often: widen or drop one")

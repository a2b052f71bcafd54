"""Hypothesis strategies."""

from collections.abc import Callable
from typing import Any

from hypothesis import strategies as st

from yokohama.messages import Bet, Move
from yokohama.poker.hand import Hand
from yokohama.poker.table import ALL_IN, CALL, FOLD, MAX_SEATS, Street
from yokohama.poker.variants import VARIANTS, variant_of
from yokohama.testing.script import DiscardFirst, Script, apply, plain_move, stack_deck
from yokohama.testing.situations import spot_of, table

# Each choice lists the plainest first, since that is where Hypothesis shrinks to. A seat carries
# its own moves, so that it can be dropped without changing what the others do.
_PURSES = st.one_of(st.just(200), st.integers(1, 12), st.integers(1, 60), st.integers(1, 5000))
_MOVES = st.sampled_from([CALL, CALL, FOLD, "least", "least", "pot", "squeeze", ALL_IN])
_SEATS = st.tuples(_PURSES, st.lists(_MOVES, max_size=4))
_STAKES = st.sampled_from([((1, 2), 0), ((1, 2), 0), ((1, 2), 1), ((5, 10), 0), ((25, 50), 5)])
_AIMS: dict[str, Callable[[Any], object]] = {
    "any": lambda spot: True,
    "later street": lambda spot: spot.street is not Street.HOLE,
    "side pots": lambda spot: len(spot.pots) > 1,
    "closed raising": lambda spot: (
        not getattr(spot, "can_raise", True) and spot.purse > spot.to_call
    ),
}


def spots(
    *, min_players: int = 2, max_players: int = MAX_SEATS, drawing: bool = False, **rules: Any
) -> st.SearchStrategy[Any]:
    """Spots that play can reach, with short purses, side pots and closed raising among them.

    They are NextMoves or, with `drawing`, NextDraws. `rules` are as for `spot_after`. A failing
    one shrinks to few players, few moves and round numbers. Each table has from `min_players` to
    `max_players`.
    """
    if drawing:
        rules["variant"] = next(name for name, each in VARIANTS.items() if each.has_draw)

    @st.composite
    def reachable(draw: st.DrawFn) -> Any:
        aim, pick = _AIMS[draw(st.sampled_from(list(_AIMS)))], draw(st.integers(0, 40))
        stakes, discards = draw(_STAKES), draw(st.integers(0, 5))
        seats = draw(st.lists(_SEATS, min_size=min_players, max_size=max_players))
        setup = table(None, [purse for purse, _ in seats], *stakes, **rules)
        variant = variant_of(setup)
        each, count = variant.cards_each, variant.cards_each + variant.board_size
        cards = draw(
            st.lists(
                st.sampled_from(variant.deck_for(len(seats))),
                min_size=count,
                max_size=count,
                unique=True,
            )
        )
        state = Script(setup, stack_deck(setup, {}, cards[each:]), ()).play()
        hand, plans, found = state.hand, [iter(moves) for _, moves in seats], []
        while (seat := hand.turn) is not None:
            if hand.drawing == drawing:
                found.append(spot_of(state, cards[:each]))
            swap = DiscardFirst(discards * (seat + 1) % (setup.rules.max_discards + 1))
            apply(state, swap if hand.drawing else _move(hand, next(plans[seat], CALL)))
        found = [spot for spot in found if aim(spot)] or found
        return found[pick % len(found)] if found else None

    return reachable().filter(lambda spot: spot is not None)


def _move(hand: Hand, plan: str) -> Move:
    # A squeeze is just under the shortest purse, whose all-in is then less than a full raise.
    shortest = min(hand.bets[seat] + hand.purses[seat] for seat in hand.live if hand.purses[seat])
    totals = {"least": 0, "pot": hand.standing + hand.pot, "squeeze": shortest - 1}
    if plan not in totals:
        return plain_move(plan)
    return Bet(max(hand.min_bet, min(totals[plan], hand.max_bet)))

"""Hypothesis strategies."""

from typing import Any

from hypothesis import strategies as st

from yokohama.actors.mail import Answer
from yokohama.poker.cards import DECK
from yokohama.poker.hand import Hand
from yokohama.poker.table import ALL_IN, BET, CALL, DISCARD, FOLD, MAX_SEATS
from yokohama.testing.script import Script, apply, deal_on, stack_deck
from yokohama.testing.situations import spot_of, table

# Each choice lists the plainest first, since that is where Hypothesis shrinks to.
_PURSES = st.one_of(st.just(200), st.integers(1, 12), st.integers(1, 60), st.integers(1, 5000))
_STAKES = st.sampled_from([((1, 2), 0), ((1, 2), 0), ((1, 2), 1), ((5, 10), 0), ((25, 50), 5)])
_KINDS = st.sampled_from([CALL, CALL, CALL, CALL, FOLD, BET, BET, ALL_IN, "short all-in"])
_CARDS = st.lists(st.sampled_from(DECK), min_size=7, max_size=7, unique=True)


def spots(
    *, min_players: int = 2, max_players: int = MAX_SEATS, drawing: bool = False, **rules: Any
) -> st.SearchStrategy[Any]:
    """Spots that play can reach, with short purses, side pots and closed raising among them.

    They are NextMoves or, with `drawing`, NextDraws. `rules` are as for `spot_after`. A failing
    one shrinks to few players, few moves and round numbers.
    """
    rules |= {"variant": "draw"} if drawing else {}

    @st.composite
    def reachable(draw: st.DrawFn) -> Any:
        purses = draw(st.lists(_PURSES, min_size=min_players, max_size=max_players))
        setup, cards = table(purses, *draw(_STAKES), **rules), draw(_CARDS)
        hand = Script(setup, stack_deck(setup, {}, cards[2:]), ()).play()
        own, found = cards[: hand.CARDS_EACH], None
        wanted = draw(st.integers(0, 5 * len(purses)))
        while hand.turn is not None:
            if hand.drawing == drawing:
                held = hand.cards.copy()
                found, hand.cards = spot_of(hand, own), held
                # Closed raising is rare, and is where bots go wrong, so it tends to end the search.
                if wanted <= 0 or (not drawing and not hand.can_raise and draw(st.booleans())):
                    break
                wanted -= 1
            apply(hand, _move(draw, hand))
            deal_on(hand)
        return found

    return reachable().filter(lambda spot: spot is not None)


def _move(draw: st.DrawFn, hand: Hand) -> Answer:
    if hand.drawing:
        return DISCARD, draw(st.integers(0, hand.setup.rules.max_discards))
    kind = draw(_KINDS)
    if kind == "short all-in":  # bet just under the shortest purse, which can then go all-in
        short = min((hand.bets[s] + hand.purses[s] for s in hand.live if hand.purses[s]), default=0)
        return BET, max(hand.min_bet, min(short - 1, hand.max_bet))
    if kind == BET:
        return BET, min(hand.max_bet, hand.min_bet + draw(st.integers(0, hand.pot)))
    return kind, 0

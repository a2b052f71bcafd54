"""A hand for search and learning to step."""

from collections.abc import Hashable, Iterable
from itertools import combinations
from numbers import Real
from typing import Any

from yokohama.cards.card import Cards, CardsLike
from yokohama.errors import InputError
from yokohama.messages.answers import copy_move, play
from yokohama.messages.keys import key_of
from yokohama.messages.moves import Bet, Call, Check, Discard, Fold, Move
from yokohama.messages.rebuilding import replayed
from yokohama.messages.views import NextDraw, NextMove, question, status_of
from yokohama.poker.hand import Hand
from yokohama.text import describe

_FOLD, _CALL, _CHECK = Fold(), Call(), Check()


class HandState:
    """One hand, hidden cards included. `new_hand` and `spot.sample` make one."""

    def __init__(self, hand: Hand, timeout: float, retries_left: int, refusal: str = "") -> None:
        self.hand = hand
        self._timeout = timeout
        self._retries_left = retries_left
        self._refusal = refusal
        self._net: tuple[int, ...] | None = None

    @property
    def turn(self) -> int | None:
        """The seat to act, or None when the hand is over."""
        return self.hand.turn

    @property
    def is_over(self) -> bool:
        return self.hand.turn is None

    @property
    def is_chance(self) -> bool:
        """Whether cards are due. Only a state with `explicit_chance` stops for them."""
        return False

    def outcomes(self) -> list[tuple[Cards, float]]:
        """Each set of cards that can come now, with its probability. None, unless `is_chance`."""
        return []

    def deal(self, cards: CardsLike) -> None:
        """Deal one of `outcomes`, in any order. Raises InputError for any other cards."""
        raise InputError("no cards are due: check is_chance, which needs explicit_chance=True")

    @property
    def net(self) -> tuple[int, ...]:
        """Chips won, or lost if negative, by seat. Raises InputError until the hand is over."""
        if self.hand.turn is not None:
            raise InputError("the hand is not over, so it has no net yet: check is_over first")
        if self._net is None:
            before, after = self.hand.setup.purses, self.hand.settle().purses
            self._net = tuple([after[seat] - before[seat] for seat in range(len(after))])
        return self._net

    def spot(self) -> NextMove | NextDraw:
        """What the seat to act would be sent."""
        self._seat()
        return question(self.hand, self._timeout, self._retries_left, self._refusal)

    def moves(self, sizes: Iterable[float] | None = None) -> list[Move]:
        """Fold if chips are owed; check or call; the least raise and, if it differs, the most.

        With `sizes`, the raises are instead the different `bet_pot`s of those fractions, from
        the smallest. In a draw, every discard, with standing pat first. A hand that is over has
        none. Raises InputError for a size that is not a number from 0.
        """
        hand = self.hand
        if hand.turn is None:
            return []
        if hand.drawing:
            return _discards(hand)
        moves: list[Move] = [_FOLD, _CALL] if hand.to_call else [_CHECK]
        if sizes is not None:
            moves += _raises(self.spot(), sizes)
        elif hand.can_raise:
            moves.append(Bet(hand.min_bet))
            if hand.max_bet != hand.min_bet:
                moves.append(Bet(hand.max_bet))
        return moves

    def apply(self, move: Move) -> None:
        """Play any legal move, and deal on to the next decision.

        Raises IllegalMove, and changes nothing, for any other.
        """
        play(self.hand, copy_move(move))
        self.hand.advance()
        self._refusal = ""

    def copy(self) -> "HandState":
        """An independent twin, with the same cards to come."""
        return HandState(self.hand.copy(), self._timeout, self._retries_left, self._refusal)

    def key(self) -> Hashable:
        """Equal exactly when the player to act cannot tell two states apart.

        Names, the hand's number, and the order of cards that came together are left out.
        """
        hand, seat = self.hand, self._seat()
        dealt, held = hand.dealt[seat], hand.cards[seat]
        return key_of(hand.setup, hand.history, hand.board, seat, dealt, held)

    def __copy__(self) -> "HandState":
        return self.copy()

    def __deepcopy__(self, _: object) -> "HandState":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        hand = self.hand
        discards = {each.seat: each.discarded for each in hand.exchanges}
        made = hand.setup, hand.deck, hand.posts, hand.history, discards
        return _unpickled, (made, (self._timeout, self._retries_left, self._refusal))

    def __repr__(self) -> str:
        if self.is_over:
            return f"HandState(net={self.net})"
        return f"HandState(turn={self.turn}, spot={self.spot()!r})"

    def _repr_html_(self) -> str:
        from yokohama.messages.view_html import view_html  # only a notebook needs it

        view = status_of(self.hand, 0) if self.is_over else self.spot()
        return view_html(view, dict(enumerate(self.hand.cards)))

    def _seat(self) -> int:
        if self.hand.turn is None:
            raise InputError("the hand is over, so nobody is to act: check is_over first")
        return self.hand.turn


def _raises(spot: Any, sizes: Any) -> list[Move]:
    given = sorted(_fractions(sizes))
    return list(dict.fromkeys(map(spot.bet_pot, given))) if spot.can_raise else []


def _fractions(sizes: Any) -> list[float]:
    given = list(sizes) if isinstance(sizes, Iterable) else [sizes]
    for each in given:
        if not isinstance(each, Real) or not float(each) >= 0:
            raise InputError(f"sizes are fractions of the pot, as (0.5, 1), not {describe(sizes)}")
    return list(map(float, given))


def _discards(hand: Hand) -> list[Move]:
    assert hand.turn is not None
    held, most = sorted(hand.cards[hand.turn]), hand.setup.rules.max_discards
    return [Discard(cards) for size in range(most + 1) for cards in combinations(held, size)]


def _unpickled(made: tuple[Any, ...], terms: tuple[Any, ...]) -> HandState:
    return HandState(replayed(made[0], made[1], made[2], made[3], made[4]), *terms)

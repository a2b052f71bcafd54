"""The messages that show a player the whole table."""

from collections.abc import Hashable
from copy import copy
from random import Random
from typing import TYPE_CHECKING, Any

from attrs import Factory

from yokohama import native
from yokohama.cards.card import Cards, CardsLike, parse_cards
from yokohama.cards.draw_advice import cards_to_discard
from yokohama.errors import InputError
from yokohama.messages.keys import key_of
from yokohama.messages.message import Message, described
from yokohama.messages.moves import Bet, Call, Discard, Move
from yokohama.messages.rebuilding import sampled
from yokohama.poker.actions import ActionLog, numbers_of
from yokohama.poker.hand import Hand
from yokohama.poker.pots import Award, Pot, pots_of
from yokohama.poker.seats import paid_in, seats_after
from yokohama.poker.table import DISCARD, FOLD, Action, History, Seat, Setup, Street, position_of
from yokohama.poker.variants import variant_of
from yokohama.text import counted

if TYPE_CHECKING:
    from yokohama.messages.hand_state import HandState
    from yokohama.messages.mix import Mix

_TABLE = "setup", "history", "street", "board", "pot", "seat"
_PLAIN = "setup", "street", "board", "pot", "seat"
_RESULT = "awards", "shown"
_OFFER = "to_call", "can_raise", "min_bet", "max_bet"
_TERMS = "timeout", "retries_left", "message"


class View(Message):
    """The table as one seat sees it. What few bots read is worked out only when they do."""

    # It has a `_history` or else, until that is read, the hand's `_actions` and their count then.
    __slots__ = (*_PLAIN, "_history", "_actions", "_count", "__weakref__")

    def _set_table(
        self, setup: Setup, history: History, street: Street, board: Cards, pot: int, seat: int
    ) -> None:
        self.setup = setup
        self._history = history
        self._actions: ActionLog | None = None
        self._count = 0
        self.street = street
        self.board = board
        self.pot = pot
        self.seat = seat

    def _set_from(self, hand: Hand, seat: int) -> None:
        self._set_table(hand.setup, (), hand.street, hand.board, hand.pot, seat)
        show_actions(self, hand.actions)

    @property
    def history(self) -> History:
        """Every action of the hand so far."""
        if self._actions is not None:
            self._history = self._actions.history(self._count)
            self._actions = None
        return self._history

    @history.setter
    def history(self, history: History) -> None:
        self._history, self._actions = history, None

    @property
    def seats(self) -> tuple[Seat, ...]:
        return seats_after(self.setup, self.history, self.street)

    @property
    def pots(self) -> tuple[Pot, ...]:
        """The main pot, then the side pots. They add up to `pot`."""
        return pots_of(self.setup, self.seats)

    @property
    def number(self) -> int:
        """The number of the hand."""
        return int(native.attribute(self.setup, "number"))

    @property
    def button(self) -> int:
        return int(native.attribute(self.setup, "button"))

    @property
    def big_blind(self) -> int:
        """The big blind or, in a game without blinds, the ante."""
        return self.setup.stakes.unit

    @property
    def variant(self) -> str:
        return str(native.attribute(self.setup.rules, "variant"))

    @property
    def suitless(self) -> bool:
        """Whether straights and flushes count for nothing."""
        return bool(native.attribute(self.setup.rules, "suitless"))

    @property
    def position(self) -> str:
        """Your seat's name: SB, BB, UTG, UTG+1, UTG+2, LJ, HJ, CO or BTN."""
        return position_of(len(self.setup.names), self.setup.button, self.seat)

    @property
    def opponents(self) -> int:
        """How many others are still in the hand."""
        folds = [each for each in self.history if each.kind == FOLD and each.seat != self.seat]
        return len(self.setup.names) - 1 - len(folds)

    def _repr_html_(self) -> str:
        from yokohama.messages.view_html import view_html  # only a notebook needs it

        seen = self.shown if isinstance(self, Status) else {self.seat: getattr(self, "cards", ())}
        return view_html(self, seen)

    def _show(self, *names: str) -> str:
        shown = ", ".join([f"{name}={getattr(self, name)!r}" for name in names])
        return f"{type(self).__name__}(street={str(self.street)!r}, {shown})"


class Status(View):
    """The table between streets, on request, and when the hand is over.

    Only the last has `awards`, and `shown`: the cards of each seat at the showdown. In it,
    `seats` are as they stand before the winners are paid.
    """

    __slots__ = _RESULT
    __match_args__ = _TABLE + _RESULT  # type: ignore[literal-required]
    __attrs_attrs__ = described(__match_args__, awards=(), shown=Factory(dict))

    def __init__(
        self,
        setup: Setup,
        history: History,
        street: Street,
        board: Cards,
        pot: int,
        seat: int,
        awards: tuple[Award, ...] = (),
        shown: dict[int, Cards] | None = None,
    ) -> None:
        self._set_table(setup, history, street, board, pot, seat)
        self.awards = awards
        self.shown = dict(shown) if shown else {}

    @property
    def last_action(self) -> Action | None:
        return self.history[-1] if self.history else None

    @property
    def winners(self) -> tuple[str, ...]:
        """Who won a pot or a share of one, by name."""
        seats = dict.fromkeys([seat for award in self.awards for seat in award.winners])
        return tuple([self.setup.names[seat] for seat in seats])

    def __repr__(self) -> str:
        return self._show("board", "pot", "last_action", "winners", "shown")


class TurnView(View):
    """What NextMove and NextDraw share: the seat's own cards, and the terms of its answer."""

    __slots__ = ("cards", *_TERMS)

    def _set_turn(self, cards: Cards, timeout: float, retries_left: int, message: str) -> None:
        self.cards = cards
        self.timeout = timeout
        self.retries_left = retries_left
        self.message = message

    def sample(self, rng: Random, ranges: Any = None) -> "HandState":
        """The hand at this spot, with the unseen cards drawn afresh: by seat from any `ranges`."""
        from yokohama.messages.hand_state import HandState  # which imports this module

        return HandState(sampled(self, rng, ranges), self.timeout, self.retries_left, self.message)

    def describe(self) -> str:
        """All that you know here, in plain words for a prompt, ending with the legal moves."""
        from yokohama.messages.describing import in_words  # which few bots need

        return in_words(self)  # type: ignore[arg-type]

    def parse_move(self, text: str | None) -> Move:
        """The last move that a reply states or, if that is unclear, a false one with a `reason`.

        A table refuses that as it does an illegal move, and asks again.
        """
        from yokohama.messages.replies import move_in  # which few bots need

        return move_in(text, self)  # type: ignore[arg-type]


class NextMove(TurnView):
    """Act now.

    `min_bet` and `max_bet` are the range for `Bet`. When raising is closed, both are the total
    that calls. After an illegal move this comes again, with the reason in `message`.
    """

    # `_dealt` is None or, after a draw, the cards that the seat had before it.
    __slots__ = (*_OFFER, "_dealt")
    __match_args__ = (*_TABLE, "cards", *_OFFER, *_TERMS)  # type: ignore[literal-required]
    __attrs_attrs__ = described(__match_args__)

    def __init__(
        self,
        setup: Setup,
        history: History,
        street: Street,
        board: Cards,
        pot: int,
        seat: int,
        cards: Cards,
        to_call: int,
        can_raise: bool,
        min_bet: int,
        max_bet: int,
        timeout: float,
        retries_left: int,
        message: str,
    ) -> None:
        self._set_table(setup, history, street, board, pot, seat)
        self._set_turn(cards, timeout, retries_left, message)
        self._dealt: Cards | None = None
        self.to_call = to_call
        self.can_raise = can_raise
        self.min_bet = min_bet
        self.max_bet = max_bet

    @property
    def purse(self) -> int:
        """Your chips that are not in the pot."""
        purses = self.setup.purses
        return purses[self.seat] - paid_in(self.history, len(purses))[self.seat]

    @property
    def pot_odds(self) -> float:
        """The equity at which calling breaks even, counting only the chips that you can win."""
        if not self.to_call:
            return 0.0
        paid = paid_in(self.history, len(self.setup.purses))
        ours = paid[self.seat] + self.to_call
        return self.to_call / (self.to_call + sum([min(chips, ours) for chips in paid]))

    def bet_pot(self, fraction: float = 1.0) -> Move:
        """The legal move nearest to calling, then raising by `fraction` of the pot."""
        if not self.can_raise:
            return Call()
        wanted = self._own_bet() + self.to_call + fraction * (self.pot + self.to_call)
        return Bet(round(max(self.min_bet, min(wanted, self.max_bet))))

    def _own_bet(self) -> int:
        for action in reversed(self.history):
            if action.seat == self.seat:
                return (
                    action.total if action.street == self.street and action.kind != DISCARD else 0
                )
        return 0

    def with_cards(self, cards: CardsLike) -> "NextMove":
        """The same spot, with other cards in hand. Raises InputError if they cannot be held."""
        return holding(self, _checked(self, cards))

    def key(self) -> Hashable:
        """The `key` of its HandState: equal exactly when you cannot tell two spots apart."""
        dealt = self._dealt or self.cards
        return key_of(self.setup, self.history, self.board, self.seat, dealt, self.cards)

    def __copy__(self) -> "NextMove":
        twin = holding(self, self.cards)
        twin._dealt = self._dealt
        return twin

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._dealt = None
        Message.__setstate__(self, state)

    def solve(self, ranges: Any, **options: Any) -> "Mix":
        """How to play your cards, by solving from the start of this street with its real bets.

        `ranges` are the two players' as the street began: the first and the second to act, or a
        mapping by seat. `options` are those of `yokohama.solve`, but `threads` defaults to 1, and
        `seconds` to half of `timeout`. Raises InputError unless this is hold'em after the flop,
        with one opponent, or if that default leaves too little time for a useful answer.
        """
        from yokohama.solving.solve import solve_spot  # which imports this module, and NumPy

        return solve_spot(self, ranges, **options)

    def __repr__(self) -> str:
        return self._show("cards", "board", "pot", "to_call", "can_raise", "min_bet", "max_bet")


class NextDraw(TurnView):
    """Discard now, in draw poker."""

    __slots__ = ()
    __match_args__ = (*_TABLE, "cards", *_TERMS)  # type: ignore[literal-required]
    __attrs_attrs__ = described(__match_args__)

    def __init__(
        self,
        setup: Setup,
        history: History,
        street: Street,
        board: Cards,
        pot: int,
        seat: int,
        cards: Cards,
        timeout: float,
        retries_left: int,
        message: str,
    ) -> None:
        self._set_table(setup, history, street, board, pot, seat)
        self._set_turn(cards, timeout, retries_left, message)

    @property
    def max_discards(self) -> int:
        return int(native.attribute(self.setup.rules, "max_discards"))

    def usual_discard(self) -> Discard:
        """Keep a made hand, any pairs, or four to a flush or straight; else the highest cards."""
        return Discard(cards_to_discard(self.cards, self.max_discards, suitless=self.suitless))

    def with_cards(self, cards: CardsLike) -> "NextDraw":
        """The same spot, with other cards in hand. Raises InputError if they cannot be held."""
        twin = copy(self)
        twin.cards = _checked(self, cards)
        return twin

    def key(self) -> Hashable:
        """The `key` of its HandState: equal exactly when you cannot tell two spots apart."""
        return key_of(self.setup, self.history, self.board, self.seat, self.cards, self.cards)

    def __repr__(self) -> str:
        return self._show("cards", "pot", "max_discards")


def _checked(spot: NextMove | NextDraw, given: CardsLike) -> Cards:
    cards, variant = parse_cards(given), variant_of(spot.setup)
    if len(cards) != variant.cards_each:
        each = counted(variant.cards_each, "card")
        raise InputError(f"a hand of {variant.title} has {each}, not {len(cards)}")
    deck = variant.deck_for(len(spot.setup.names))
    for card in cards:
        if card in spot.board:
            raise InputError(f"{card} is on the board, so it cannot be in a hand")
        if len(deck) < 52 and card not in deck:
            raise InputError(f"here {variant.title} has no {card}: use {' '.join(deck)}")
    return cards


def holding(spot: NextMove, cards: Cards) -> NextMove:
    """As `with_cards`, for cards that are known to be possible."""
    twin = NextMove.__new__(NextMove)
    twin._set_table(spot.setup, spot.history, spot.street, spot.board, spot.pot, spot.seat)
    twin._set_turn(cards, spot.timeout, spot.retries_left, spot.message)
    twin.to_call, twin.can_raise = spot.to_call, spot.can_raise
    twin.min_bet, twin.max_bet, twin._dealt = spot.min_bet, spot.max_bet, None
    return twin


def is_same_spot(one: Any, other: Any) -> bool:
    """True if two messages are NextMoves that differ only in the cards held."""
    return type(one) is NextMove and type(other) is NextMove and _is_same(one, other)


def _is_same(one: NextMove, other: NextMove) -> bool:
    return (
        one.setup is other.setup
        and one.history is other.history
        and one.board == other.board
        and one.seat == other.seat
        and one.timeout == other.timeout
        and one.retries_left == other.retries_left
        and one.message == other.message
        and one._dealt is None
    )


def show_actions(view: View, actions: ActionLog) -> None:
    """Give a view the actions so far as its `history`, which is built only if it is read."""
    view._actions, view._count = actions, actions.count


def actions_of(view: View, start: int) -> tuple[int, ...]:
    """The numbers of a view's actions from step `start` on, without building its history."""
    if view._actions is None:
        return numbers_of(view.history[start:])
    return view._actions.numbers(start, view._count)


def status_of(hand: Hand, seat: int) -> Status:
    """The table as it stands, with no result."""
    status = Status.__new__(Status)
    status._set_from(hand, seat)
    status.awards, status.shown = (), {}
    return status


def question(hand: Hand, timeout: float, retries_left: int, refusal: str) -> NextMove | NextDraw:
    """The spot of the seat that has the turn."""
    seat = hand.turn
    assert seat is not None
    if hand.drawing:
        table = hand.setup, hand.history, hand.street, hand.board, hand.pot, seat
        return NextDraw(*table, hand.cards[seat], timeout, retries_left, refusal)
    # The constructor is passed by, because calling it with so many arguments is slow.
    spot = NextMove.__new__(NextMove)
    spot._set_from(hand, seat)
    spot._set_turn(hand.cards[seat], timeout, retries_left, refusal)
    spot.to_call, spot.can_raise = hand.to_call, hand.can_raise
    spot.min_bet, spot.max_bet = hand.min_bet, hand.max_bet
    spot._dealt = hand.dealt[seat] if hand.exchanges else None
    return spot

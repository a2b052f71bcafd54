"""No-limit betting, which every variant shares.

`turn` is the seat to act, or None when this street's betting is closed. While there is a turn,
`to_call`, `can_raise`, `min_bet` and `max_bet` say what is on offer, and `act` judges by those
same fields, so the offer and the check cannot drift apart. `act` changes nothing until it has
accepted the move.

Three lists carry the order of play. From the button's left, `live` holds those who have not folded,
and `_able` those of them who still have chips. `_waiting` holds those who must act after `turn`,
the next one last; a bet or raise fills it again.
"""

from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from yokohama.errors import IllegalMove
from yokohama.poker.pots import Pot, build_pots
from yokohama.poker.table import (
    ALL_IN,
    ANTE,
    BET,
    BETTING_MOVES,
    BLIND,
    CALL,
    CHECK,
    FOLD,
    RAISE,
    RETURN,
    Action,
    History,
    Setup,
    Street,
    blind_seats,
    clockwise,
    new_tuple,
)
from yokohama.text import describe

_HOLE = Street.HOLE


@lru_cache(4096)
def _step(street: Street, seat: int, kind: str, chips: int, total: int) -> History:
    """A history of one action. The same few come again and again, and finding beats making."""
    return (new_tuple(Action, (street, seat, kind, chips, total)),)


class Posts(NamedTuple):
    """Forced bets by seat, for recorded hands with straddles or a big-blind ante."""

    antes: tuple[int, ...]
    blinds: tuple[int, ...]
    last_blind: int  # the seat after which the action starts
    antes_are_matched: bool  # if not, a short player can win them whole


class Betting:
    __slots__ = (
        "_able",
        "_barred",
        "_contest",
        "_dead",
        "_full_raise",
        "_least",
        "_waiting",
        "bets",
        "can_raise",
        "history",
        "live",
        "max_bet",
        "min_bet",
        "pot",
        "purses",
        "setup",
        "standing",
        "street",
        "to_call",
        "turn",
    )

    turn: int | None
    to_call: int
    can_raise: bool
    min_bet: int
    max_bet: int

    def __init__(self, setup: Setup, posts: Posts | None = None) -> None:
        purses, button = setup.purses, setup.button
        small_blind, big_blind, ante = setup.stakes
        count = len(purses)
        self.setup = setup
        self.purses = list(purses)
        self.live = list(clockwise(count, button))
        self.street = _HOLE
        self.history: History = ()
        self.pot = 0
        self.bets = [0] * count
        self._barred: Container[int] = ()  # who may not raise
        self._dead: tuple[int, ...] = ()
        self._contest = setup.rules.contest_betting
        self._least = self._full_raise = 1 if self._contest else big_blind or ante

        if posts:
            self._post_antes(posts.antes, posts.antes_are_matched)
            for seat in self.live:
                self._post_blind(seat, posts.blinds[seat])
            last, self.standing = posts.last_blind, max(posts.blinds)
        else:
            if ante:
                self._post_antes((ante,) * count, matched=True)
            last, self.standing = button, big_blind  # called in full, even if posted short
            if big_blind:
                first, last = blind_seats(count, button)
                self._post_blind(first, small_blind)
                self._post_blind(last, big_blind)

        self._able = self.live.copy()
        self._waiting = list(clockwise(count, last)[::-1])
        if 0 in self.purses:
            self._skip_all_ins()
        self._offer()

    def act(self, kind: str, amount: int = 0) -> None:
        """Play FOLD, CHECK, CALL, ALL_IN or BET (to a total of `amount`) for `turn`."""
        seat = self.turn
        if seat is None:
            raise IllegalMove("the betting is closed: it is nobody's turn")
        bet = self.bets[seat]
        if kind == CALL:
            chips = self.to_call
        elif kind == FOLD:
            self.live.remove(seat)
            self._disable(seat)
            self.history += _step(self.street, seat, FOLD, 0, bet)
            self._offer()
            return
        elif kind == BET and self.can_raise and self.min_bet <= amount <= self.max_bet:
            chips = amount - bet
        else:
            chips = self._judge(seat, kind, amount)

        if chips:
            self.bets[seat] = bet = bet + chips
            self.pot += chips
            kind = self._raise(seat, bet) if bet > self.standing else CALL
            self.purses[seat] = purse = self.purses[seat] - chips
            if not purse:
                self._disable(seat)
        else:
            kind = CHECK
        self.history += _step(self.street, seat, kind, chips, bet)
        self._offer()

    def forfeit(self, seat: int) -> None:
        """Fold a player who has chips, in or out of turn, while somebody is to act."""
        assert self.turn is not None
        self._waiting = [other for other in (*self._waiting, self.turn) if other != seat]
        self.live.remove(seat)
        self._disable(seat)
        self.history += _step(self.street, seat, FOLD, 0, self.bets[seat])
        self._offer()

    def offer(self) -> str:
        """What the player to act may do, in words."""
        moves = ["fold", f"call {self.to_call}" if self.to_call else "check"]
        if self.can_raise:
            span = f"{self.min_bet} to {self.max_bet}"
            moves.append(f"bet {span if self.min_bet < self.max_bet else self.max_bet}")
        return f"{', '.join(moves[:-1])} or {moves[-1]}"

    def pots(self) -> tuple[Pot, ...]:
        if 0 not in self.purses:
            return (new_tuple(Pot, (self.pot, tuple(self.live))),)
        paid = [start - now for start, now in zip(self.setup.purses, self.purses)]
        for seat, ante in enumerate(self._dead):
            paid[seat] -= ante
        return build_pots(paid, self.live, self.purses, sum(self._dead))

    @property
    def is_all_in(self) -> bool:
        """Whether the betting is over for the whole hand, not only for this street."""
        return self.turn is None and len(self._able) < (len(self.live) if self._contest else 2)

    def _skip_all_ins(self) -> None:
        """Those whom the antes or blinds have put all-in."""
        self._able = [seat for seat in self._able if self.purses[seat]]
        self._waiting = [seat for seat in self._waiting if self.purses[seat]]
        if self._contest and self._is_capped():
            self._waiting = []
        if len(self._able) == 1:
            self._leave_alone()

    def _open_betting(self) -> None:
        self.bets = [0] * len(self.bets)
        self.standing = 0
        self._full_raise = self._least
        self._barred = ()
        is_closed = len(self._able) < 2 or (self._contest and self._is_capped())
        self._waiting = [] if is_closed else self._able[::-1]
        self._offer()

    def _is_capped(self) -> bool:
        """In a contest, every bet would be cut down to nothing once a player is all-in."""
        return len(self._able) < len(self.live) and not self.standing

    def _raise(self, seat: int, total: int) -> str:
        """Make `total` the standing bet, and return the kind of action that this is."""
        before, self.standing = self.standing, total
        at = self._able.index(seat)
        self._waiting = self._able[at + 1 :] + self._able[:at]
        self._waiting.reverse()
        if total - before < self._full_raise:
            self._bar_raisers()
        elif not self._contest:
            self._full_raise, self._barred = total - before, ()
        return RAISE if before else BET

    def _bar_raisers(self) -> None:
        """Betting reopens only for a player who faces a full raise since they last acted."""
        self._barred = {
            seat
            for street, seat, kind, _, _ in self.history
            if street is self.street
            and kind in BETTING_MOVES
            and self.standing - self.bets[seat] < self._full_raise
        }

    def _offer(self) -> None:
        """Give the turn to the next player and work out the options, or close the street."""
        standing = self.standing
        if not self._waiting:
            self.turn = None
            if standing and self.bets.count(standing) < 2:
                self._return_uncalled(self.bets)
            return
        self.turn = seat = self._waiting.pop()
        bet = self.bets[seat]
        most = bet + self.purses[seat]
        called = standing if standing < most else most
        self.to_call = called - bet
        if self._contest:
            most = self._shortest()
        if most <= standing or seat in self._barred:
            self.can_raise = False
            self.min_bet = self.max_bet = called
        else:
            least = standing + self._full_raise
            self.can_raise = True
            self.min_bet = least if least < most else most
            self.max_bet = most

    def _shortest(self) -> int:
        """The most that every player in the hand can match."""
        return min([self.bets[seat] + self.purses[seat] for seat in self.live])

    def _disable(self, seat: int) -> None:
        """A player has folded, or is all-in."""
        self._able.remove(seat)
        if len(self._able) == 1:
            self._leave_alone()

    def _leave_alone(self) -> None:
        """The last player with chips cannot raise, and is asked only if another has put in more."""
        self._barred, bets = self._able, self.bets
        if max(map(bets.__getitem__, self.live)) <= bets[self._able[0]]:
            self._waiting = []

    def _judge(self, seat: int, kind: str, amount: int) -> int:
        """The chips that any move but a plain fold, call or raise adds, if it is legal."""
        bet, owed = self.bets[seat], self.to_call
        most = bet + self.purses[seat]
        if kind == ALL_IN or (kind == BET and self._contest and self.max_bet < amount <= most):
            return self.max_bet - bet
        if (kind == CHECK and not owed) or (kind == BET and amount == bet + owed):
            return owed
        if kind == CHECK:
            reason = f"cannot check with {owed} to call"
        elif kind != BET:
            reason = f"cannot {kind} during the betting"
        elif amount > most:
            reason = f"a bet of {describe(amount)} is more than the {most} chips in hand"
        elif amount < 0:
            reason = f"a bet of {describe(amount)} is negative"
        elif amount < self.standing:
            reason = f"a bet of {amount} is below the standing bet of {self.standing}"
        elif self.can_raise:
            what = "raise to" if self.standing else "bet of"
            reason = f"a {what} {amount} is below the minimum of {self.min_bet}"
        elif len(self._able) == 1:
            reason = "cannot raise when every opponent is all-in"
        else:
            reason = "cannot raise: a short all-in does not reopen the betting"
        raise IllegalMove(f"{reason}; the legal moves are {self.offer()}")

    def _post_antes(self, antes: tuple[int, ...], matched: bool) -> None:
        posted = [min(ante, purse) for ante, purse in zip(antes, self.purses)]
        for seat in self.live:
            if posted[seat]:
                self._move_chips(seat, ANTE, posted[seat], 0)
        if matched:
            self._return_uncalled(posted)
        else:
            self._dead = tuple(posted)

    def _post_blind(self, seat: int, blind: int) -> None:
        purse = self.purses[seat]
        chips = self.bets[seat] = blind if blind < purse else purse
        if chips:
            self._move_chips(seat, BLIND, chips, chips)

    def _return_uncalled(self, amounts: list[int]) -> None:
        second, top = sorted(amounts)[-2:]
        if top > second:
            seat = amounts.index(top)
            amounts[seat] = second
            self._move_chips(seat, RETURN, second - top, self.bets[seat])

    def _move_chips(self, seat: int, kind: str, chips: int, total: int) -> None:
        self.purses[seat] -= chips
        self.pot += chips
        self.history += _step(self.street, seat, kind, chips, total)

"""The betting that every variant shares.

`live` lists those who have not folded, from the button's left. Three sets of seats, with a bit for
each, decide the turn: `_able` are the live players who still have chips, `_waiting` those of them
who have yet to answer the standing bet, and `_barred` those who may not raise.

Compiled, chips are 64-bit integers. No purse may be over MOST_CHIPS, so their sums cannot
overflow. Blinds that keep doubling do pass it, and are cut down to it, which changes no play.
"""

from typing import NamedTuple

from yokohama import native
from yokohama.compiled import COMPILED, zeros
from yokohama.errors import IllegalMove, Phrase
from yokohama.poker.actions import NUMBER_OF, ActionLog
from yokohama.poker.pots import Pot, build_pots
from yokohama.poker.seats import blind_seats, clockwise
from yokohama.poker.structures import STRUCTURES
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
    History,
    Setup,
    Street,
)

MOST_CHIPS = 2**57
MOST_SEATS = 23  # as many as one deck can serve
_MOST_CHIPS = MOST_CHIPS  # the same, as a C integer

_FIRST_STREET = Street.HOLE
# The kinds of action, as the ActionLog numbers them.
_ANTE, _BLIND, _RETURN = NUMBER_OF[ANTE], NUMBER_OF[BLIND], NUMBER_OF[RETURN]
_FOLD, _CHECK, _CALL = NUMBER_OF[FOLD], NUMBER_OF[CHECK], NUMBER_OF[CALL]
_BET, _RAISE = NUMBER_OF[BET], NUMBER_OF[RAISE]


class Posts(NamedTuple):
    """Forced bets by seat, for recorded hands with straddles or a big-blind ante."""

    antes: tuple[int, ...]
    blinds: tuple[int, ...]
    last_blind: int  # the seat after which the action starts
    antes_are_matched: bool  # if not, a short player can win them whole
    dead_blind: int = 0  # a small blind that nobody was there to post


class Betting:
    """The chips of one hand, and whose turn it is. Hand adds the cards.

    `turn` is the seat to act, or None when this street's betting is closed. While there is a turn,
    `to_call`, `can_raise`, `min_bet` and `max_bet` say what is on offer, and `act` judges by those
    same fields, so the offer and the check cannot drift apart. `act` changes nothing until it has
    accepted the move.
    """

    turn: int | None

    def __init__(self, setup: Setup, posts: Posts | None = None) -> None:
        self.setup, self.posts = setup, posts
        purses = setup.purses
        self.seats = count = len(purses)
        if not COMPILED:  # compiled, these are C arrays
            self._purses, self._bets = zeros(MOST_SEATS), zeros(MOST_SEATS)
        if count > MOST_SEATS or max(purses) > MOST_CHIPS:
            raise ValueError("this table has too many seats, or too many chips")
        for seat in range(count):
            self._purses[seat] = purses[seat]
        self.live = list(clockwise(count, setup.button))
        self._enter_street(0, _FIRST_STREET)
        self.actions = ActionLog()
        self.pot = 0
        self.to_call = self.min_bet = self.max_bet = 0
        self.can_raise = False
        self._structure = STRUCTURES[setup.rules.betting]
        self.full_raise = _capped(self._structure.opening_bet(setup, 0))
        self._able = self._waiting = self._barred = 0
        self._dead: tuple[int, ...] = ()  # antes that match nobody's, by seat

        last = self._post_stakes() if posts is None else self._post_recorded(posts)
        self._next = (last + 1) % count  # the turn goes to the first who is waiting, from here on
        self._able = self._seats_with_chips()
        if self.standing or not self._too_few_can_bet():
            self._waiting = self._able
        if _size(self._able) == 1:
            self._leave_alone()
        self._offer()

    def act(self, kind: str, amount: int = 0) -> None:
        """Play FOLD, CHECK, CALL, ALL_IN or BET (to a total of `amount`) for `turn`."""
        if self.turn is None:
            raise IllegalMove("the betting is closed: it is nobody's turn")
        seat = self._next
        if kind == FOLD:
            self._fold(seat)
            return
        chips = self._chips_for(seat, kind, amount)
        total = self._bets[seat] = self._bets[seat] + chips
        if not chips:
            played = _CHECK
        elif total > self.standing:
            played = _RAISE if self.standing else _BET
            self._raise(total)
        else:
            played = _CALL
        self._note(seat, played, chips, total)
        self._waiting &= ~(1 << seat)
        if not self._purses[seat]:
            self._disable(seat)
        self._offer()

    def forfeit(self, seat: int) -> None:
        """Fold a player who has chips, in or out of turn, or after the betting has closed.

        If that leaves only all-in players, the chips that none of them matched go back.
        """
        if self.turn is not None:
            self._fold(seat)
        else:
            self.live = [other for other in self.live if other != seat]
            self._disable(seat)
            self._note(seat, _FOLD, 0, self._bets[seat])
        if not self._able:
            most = max([self.setup.purses[other] for other in self.live])
            for other, start in enumerate(self.setup.purses):
                if (unmatched := start - self._purses[other] - most) > 0:
                    self._bets[other] = max(0, self._bets[other] - unmatched)
                    self._give_back(other, unmatched)

    def legal(self) -> Phrase:
        """What the player to act may do, in words."""
        call, chips = ("call {}", [self.to_call]) if self.to_call else ("check", [])
        if not self.can_raise:
            return Phrase(f"fold or {call}", (*chips,))
        if self.min_bet == self.max_bet:
            return Phrase(f"fold, {call} or bet {{}}", (*chips, self.max_bet))
        return Phrase(f"fold, {call} or bet {{}} to {{}}", (*chips, self.min_bet, self.max_bet))

    def pots(self) -> tuple[Pot, ...]:
        if _size(self._able) == len(self.live):
            return (native.named_tuple(Pot, (self.pot, tuple(self.live))),)
        paid = [start - now for start, now in zip(self.setup.purses, self.purses)]
        for seat, ante in enumerate(self._dead):
            paid[seat] -= ante
        return build_pots(paid, self.live, self.purses, sum(self._dead))

    def purse_of(self, seat: int) -> int:
        """The chips of one of the `seats` that are not in the pot."""
        return self._purses[seat]

    @property
    def purses(self) -> list[int]:
        return [self._purses[seat] for seat in range(self.seats)]

    @property
    def bets(self) -> list[int]:
        """By seat, on this street."""
        return [self._bets[seat] for seat in range(self.seats)]

    @property
    def history(self) -> History:
        return self.actions.history(self.actions.count)

    @property
    def is_all_in(self) -> bool:
        """Whether the betting is over for the whole hand, not only for this street."""
        return self.turn is None and self._too_few_can_bet()

    def _copy_to(self, twin: "Betting") -> None:
        twin.setup, twin.posts, twin._structure = self.setup, self.posts, self._structure
        twin.seats, twin.live, twin._street_code = self.seats, self.live[:], self._street_code
        if not COMPILED:
            twin._purses, twin._bets = zeros(MOST_SEATS), zeros(MOST_SEATS)
        for seat in range(self.seats):
            twin._purses[seat], twin._bets[seat] = self._purses[seat], self._bets[seat]
        twin.street, twin.street_number = self.street, self.street_number
        twin.actions, twin.raises = self.actions.copy(), self.raises
        twin.turn, twin.pot, twin.standing = self.turn, self.pot, self.standing
        twin.to_call, twin.min_bet, twin.max_bet = self.to_call, self.min_bet, self.max_bet
        twin.can_raise, twin.full_raise, twin._dead = self.can_raise, self.full_raise, self._dead
        twin._able, twin._waiting, twin._barred = self._able, self._waiting, self._barred
        twin._next, twin.incomplete, twin.unposted = self._next, self.incomplete, self.unposted

    def _seats_with_chips(self) -> int:
        seats = 0
        for seat in range(self.seats):
            if self._purses[seat]:
                seats |= 1 << seat
        return seats

    def _is_called(self) -> bool:
        """Whether two players have put in the standing bet."""
        matched = 0
        for seat in range(self.seats):
            if self._bets[seat] == self.standing:
                matched += 1
        return matched > 1

    def _too_few_can_bet(self) -> bool:
        return _size(self._able) < self._structure.players_needed(len(self.live))

    def _enter_street(self, number: int, street: Street) -> None:
        self.street, self.street_number, self._street_code = street, number, NUMBER_OF[street]
        for seat in range(self.seats):
            self._bets[seat] = 0
        self.raises = 0  # and bets, on this street
        self.standing = 0  # the total that must be called
        self.incomplete = 0  # the part of it from all-ins too small to count as a raise
        self.unposted = 0  # what short blinds lack, on the first street

    def _open_betting(self) -> None:
        self.full_raise = _capped(self._structure.opening_bet(self.setup, self.street_number))
        self._barred, self._next = 0, self.live[0]
        self._waiting = 0 if self._too_few_can_bet() else self._able
        self._offer()

    def _chips_for(self, seat: int, kind: str, amount: int) -> int:
        """The chips that a move other than a fold adds. Raises IllegalMove."""
        if kind == CALL or (kind == CHECK and not self.to_call):
            return self.to_call
        bet = self._bets[seat]
        if kind == ALL_IN:
            return self.max_bet - bet
        if kind == BET:
            if self.min_bet <= amount <= self.max_bet or amount == bet + self.to_call:
                return amount - bet
            if self._structure.cuts_down_bets and self.max_bet < amount <= bet + self._purses[seat]:
                return self.max_bet - bet
        reason = self._why_illegal(seat, kind, amount)
        raise IllegalMove(reason.words, *reason.chips, legal=self.legal())

    def _why_illegal(self, seat: int, kind: str, amount: int) -> Phrase:
        all_in = self._bets[seat] + self._purses[seat]
        if kind == CHECK:
            return Phrase("cannot check with {} to call", (self.to_call,))
        if kind != BET:
            return Phrase(f"cannot {kind} during the betting")
        if amount > all_in:
            return Phrase("a bet of {} is more than the {} chips in hand", (amount, all_in))
        if amount < 0:
            return Phrase("a bet of {} is negative", (amount,))
        if amount < self.standing:
            return Phrase("a bet of {} is below the standing bet of {}", (amount, self.standing))
        what = "a raise to {}" if self.standing else "a bet of {}"
        if self.can_raise and amount < self.min_bet:
            return Phrase(what + " is below the minimum of {}", (amount, self.min_bet))
        if self.can_raise:
            return Phrase(what + " is above the maximum of {}", (amount, self.max_bet))
        if _size(self._able) == 1:
            return Phrase("cannot raise when every opponent is all-in")
        if self._barred >> seat & 1:
            return Phrase("cannot raise: a short all-in does not reopen the betting")
        return Phrase("cannot raise: the betting allows no more on this street")

    def _fold(self, seat: int) -> None:
        self.live.remove(seat)
        self._disable(seat)
        self._note(seat, _FOLD, 0, self._bets[seat])
        self._offer()

    def _raise(self, total: int) -> None:
        """Make `total` the standing bet, which everybody else must answer."""
        raised_by, self.standing = total - self.standing, total
        self._waiting = self._able
        if raised_by >= self.full_raise:
            self.raises += 1
            self.full_raise, self._barred = self._structure.least_raise_after(raised_by), 0
        elif self._structure.has_half_bet_rule:
            self._raise_by_half_bet_rule(raised_by)
        else:
            self.raises += 1
            self._bar_raisers(self.full_raise)

    def _raise_by_half_bet_rule(self, raised_by: int) -> None:
        """Short wagers add up, and count as a full raise once they make half of one."""
        half = (self.full_raise + 1) // 2
        self.incomplete += raised_by
        if self.incomplete >= half:
            self.raises += 1
            self.incomplete = 0
        self._bar_raisers(half)

    def _bar_raisers(self, reopening: int) -> None:
        """Betting reopens only for a player who faces that many more chips since they acted."""
        self._barred = 0
        for action in self.history:
            has_acted = action.street is self.street and action.kind in BETTING_MOVES
            if has_acted and self.standing - self._bets[action.seat] < reopening:
                self._barred |= 1 << action.seat

    def _offer(self) -> None:
        """Give the turn to the next player and work out the options, or close the street."""
        if not self._waiting:
            self.turn = None
            if self.standing and not self._is_called():
                seat, excess = _uncalled(self.bets)
                self._bets[seat] -= excess
                self._give_back(seat, excess)
            return
        self.turn = seat = self._next = self._first_in(self._waiting)
        all_in = self._bets[seat] + self._purses[seat]
        called = min(self.standing, all_in)
        most = self._structure.most_bet(self, all_in)
        self.to_call = called - self._bets[seat]
        self.can_raise = most > self.standing and not self._barred >> seat & 1
        if self.can_raise:
            self.min_bet, self.max_bet = min(self.standing + self.full_raise, most), most
        else:
            self.min_bet = self.max_bet = called

    def _first_in(self, seats: int) -> int:
        """The first of a set of seats, clockwise from `_next` and including it."""
        seat = self._next
        while not seats >> seat & 1:
            seat = seat + 1 if seat + 1 < self.seats else 0
        return seat

    def _disable(self, seat: int) -> None:
        """A player has folded, or is all-in."""
        self._able &= ~(1 << seat)
        self._waiting &= self._able
        if _size(self._able) == 1:
            self._leave_alone()

    def _leave_alone(self) -> None:
        """The last player with chips cannot raise, and is asked only if another has put in more."""
        self._barred, alone = self._able, self._first_in(self._able)
        if max([self._bets[seat] for seat in self.live]) <= self._bets[alone]:
            self._waiting = 0

    def _post_stakes(self) -> int:
        """Post the table's antes and blinds. Return the seat after which the action starts."""
        count, stakes, button = self.seats, self.setup.stakes, self.setup.button
        if stakes.ante:
            self._post_antes((stakes.ante,) * count, True)
        if not stakes.big_blind:
            return button
        small, big = blind_seats(count, button)
        self.standing = _capped(stakes.big_blind)  # called in full, even if posted short
        self._post_blind(small, _capped(stakes.small_blind))
        self._post_blind(big, self.standing)
        return big

    def _post_recorded(self, posts: Posts) -> int:
        self._post_antes(posts.antes, posts.antes_are_matched)
        for seat in self.live:
            self._post_blind(seat, _capped(posts.blinds[seat]))
        self.standing = _capped(max(posts.blinds))
        self.unposted += _capped(posts.dead_blind)
        return posts.last_blind

    def _post_antes(self, antes: tuple[int, ...], are_matched: bool) -> None:
        posted = [min(ante, purse) for ante, purse in zip(antes, self.purses)]
        for seat in self.live:
            if posted[seat]:
                self._note(seat, _ANTE, posted[seat], 0)
        if are_matched:
            seat, excess = _uncalled(posted)
            self._give_back(seat, excess)
        else:
            self._dead = tuple(posted)

    def _post_blind(self, seat: int, blind: int) -> None:
        chips = self._bets[seat] = min(blind, self._purses[seat])
        if chips:
            self._note(seat, _BLIND, chips, chips)
        if not self._purses[seat]:
            self.unposted += blind - chips

    def _give_back(self, seat: int, chips: int) -> None:
        if chips:
            self._note(seat, _RETURN, -chips, self._bets[seat])

    def _note(self, seat: int, kind: int, chips: int, total: int) -> None:
        """Move chips into the pot, and add the action to the log."""
        if chips:
            self._purses[seat] -= chips
            self.pot += chips
        self.actions.add(self._street_code, seat, kind, chips, total)


def _capped(chips: int) -> int:
    return chips if chips < _MOST_CHIPS else _MOST_CHIPS


def _uncalled(amounts: list[int]) -> tuple[int, int]:
    """The seat that has put in the most, and how much of that nobody has matched."""
    second, top = sorted(amounts)[-2:]
    return amounts.index(top), top - second


def _size(seats: int) -> int:
    count = 0
    while seats:
        seats &= seats - 1
        count += 1
    return count

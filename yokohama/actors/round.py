"""The actor that plays one hand: a thin shell around the state machine."""

import logging
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from yokohama import logs
from yokohama.actors.announcer import Announcer
from yokohama.actors.house import House
from yokohama.actors.journal import Fault
from yokohama.actors.mail import FAILED, LEAVE, QUIT, RUBBISH, STATUS, Answer, Seated, spell
from yokohama.actors.mishaps import Mishap
from yokohama.errors import IllegalMove
from yokohama.messages import NextDraw, NextMove
from yokohama.poker.hand import Hand
from yokohama.poker.record import HandRecord
from yokohama.poker.table import ALL_IN, BET, CALL, CHECK, DISCARD, FOLD
from yokohama.runtime.actor import Actor, Tell

FREE_STATUSES = 3  # in one spot; more count as illegal moves, or a bot could ask for ever
TOO_MANY_STATUSES = f"a spot allows {FREE_STATUSES} requests for a Status"
_BETTING = frozenset({FOLD, CHECK, CALL, BET, ALL_IN})


@frozen
class Voided:
    """The Round crashed, and its hand does not count."""


def question(
    hand: Hand, seat: int, timeout: float, retries: int, message: str
) -> NextMove | NextDraw:
    if hand.drawing:
        table = hand.setup, hand.history, hand.street, hand.board, hand.pot, seat
        return NextDraw(*table, hand.cards[seat], timeout, retries, message)
    return NextMove(
        hand.setup,
        hand.history,
        hand.street,
        hand.board,
        hand.pot,
        seat,
        hand.cards[seat],
        hand.to_call,
        hand.can_raise,
        hand.min_bet,
        hand.max_bet,
        timeout,
        retries,
        message,
    )


class Round(Actor):
    """Tells `game` of each player who leaves, and then gives it the hand's record."""

    def __init__(
        self,
        house: House,
        game: Tell,
        players: Sequence[Seated],
        hand: Hand,
        announced: bool,
    ) -> None:
        self._house = house
        self._game = game
        self._players = players
        self._hand = hand
        self._number = hand.setup.number
        self._announcer = Announcer(hand, players, house.watcher) if announced else None
        self._record: HandRecord | None = None
        self._unheard = 0
        self._retried_at = self._retries = self._statuses = -1

    def begin(self) -> None:
        self._reply = self.inbox.tell
        if self._announcer:
            self._announcer.begin()
        self._ask(self._house.retries, "")

    def on_receive(self, message: Answer) -> None:
        kind, amount = message
        if kind in _BETTING:
            try:
                self._hand.act(kind, amount)
            except IllegalMove as error:
                self._refuse(message, str(error))
                return
        elif not self._take(message):
            return
        if self._announcer:
            self._announcer.catch_up()
        self._ask(self._house.retries, "")

    def on_failure(self, *_: Any) -> None:
        self._game(Voided())
        self.retire()

    def _ask(self, retries: int, message: str) -> None:
        """Put the next question, dealing streets or ending the hand until there is one."""
        hand = self._hand
        while (seat := hand.turn) is None:
            if hand.is_over():
                self._settle()
                return
            if self._announcer:
                self._announcer.next_street()
            else:
                hand.next_street()
        spot = question(hand, seat, self._house.timeout, retries, message)
        letter = spot, hand.purses[seat], self._number, len(hand.history), self._reply
        self._players[seat].tell(letter)

    def _take(self, answer: Answer) -> bool:
        """Handle any answer but a betting move. Return whether the hand has moved on."""
        kind, detail = answer
        if self._record:
            self._heard(answer)
        elif kind == FAILED:
            self._fold_for(detail, "")
            return True
        elif kind == LEAVE:
            self._game((QUIT, self._name()))
            self._hand.act(FOLD)
            return True
        elif kind == DISCARD:
            try:
                self._hand.discard(detail)
            except IllegalMove as error:
                self._refuse(answer, str(error))
                return False
            if self._announcer and detail:
                self._announcer.deal(self._hand.history[-1].seat)
            return True
        elif kind == STATUS:
            self._send_status(answer)
        elif kind == RUBBISH:
            self._refuse(answer, f"{detail[1]}; the legal moves are {self._hand.offer()}")
        return False

    def _send_status(self, answer: Answer) -> None:
        self._open_spot()
        if not self._statuses:
            self._refuse(answer, TOO_MANY_STATUSES)
            return
        self._statuses -= 1
        if self._announcer and self._hand.turn is not None:
            self._announcer.status(self._hand.turn)
            self._announcer.catch_up()
        self._ask(self._retries, "")

    def _refuse(self, answer: Answer, reason: str) -> None:
        self._open_spot()
        if self._retries:
            self._retries -= 1
            game, number = self._hand.setup[:2]
            where = {"game": game, "hand": number, "player": self._name()}
            logs.emit(logging.INFO, "move_refused", **where, move=spell(answer), reason=reason)
            self._ask(self._retries, reason)
        else:
            self._fold_for(Mishap("illegal move", reason), spell(answer))
            if self._announcer:
                self._announcer.catch_up()
            self._ask(self._house.retries, "")

    def _open_spot(self) -> None:
        """Start the counts afresh if this is the first trouble at this spot."""
        if self._retried_at != len(self._hand.history):
            self._retried_at = len(self._hand.history)
            self._retries, self._statuses = self._house.retries, FREE_STATUSES

    def _fold_for(self, mishap: Mishap, move: str) -> None:
        hand = self._hand
        method = "next_draw" if hand.drawing else "next_move"
        when = hand.setup.game, hand.setup.number, len(hand.history)
        what = move, hand.offer(), mishap.traceback
        self._house.journal.fault(
            Fault(self._name(), mishap.kind, method, mishap.detail, *when, *what)
        )
        hand.act(FOLD)

    def _name(self) -> str:
        assert self._hand.turn is not None
        return self._hand.setup.names[self._hand.turn]

    def _settle(self) -> None:
        self._record = self._hand.settle()
        if self._announcer:
            self._unheard = self._announcer.end(self._record, self._reply)
        self._report_if_heard()

    def _heard(self, answer: Answer) -> None:
        if answer[0] == LEAVE:
            self._game(answer)
        self._unheard -= 1
        self._report_if_heard()

    def _report_if_heard(self) -> None:
        """The hand is reported only when every hook has run, so none can fall behind."""
        if not self._unheard:
            self._game(self._record)
            self.retire()

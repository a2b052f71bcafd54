"""The actor that plays one hand: a thin shell around the state machine in poker/."""

import logging
from collections.abc import Callable
from typing import Any

from attrs import frozen

from yokohama import logs
from yokohama.actors.announcer import Announcer
from yokohama.actors.context import Context
from yokohama.errors import IllegalMove
from yokohama.guard.faults import BENCHED, Fault
from yokohama.guard.protocol import Answer, Heard, PlayerRef, letter_of
from yokohama.messages.answers import play, spell
from yokohama.messages.mix import Mix
from yokohama.messages.mixing import options_of, picked
from yokohama.messages.moves import Discard, LeaveGame, Move, RequestStatus
from yokohama.messages.views import question
from yokohama.poker.hand import Hand
from yokohama.poker.record import HandRecord, Mixed
from yokohama.poker.table import FOLD
from yokohama.runtime.actor import Actor
from yokohama.runtime.inbox import Tell

FREE_STATUSES = 3  # in one spot; more count as illegal moves, or a bot could ask for ever
TOO_MANY_STATUSES = f"a spot allows {FREE_STATUSES} requests for a Status"


@frozen
class Left:
    """To the Game: a player has left."""

    name: str
    in_mid_hand: bool


@frozen
class Voided:
    """To the Game: the Round crashed, and its hand does not count."""


class Round(Actor):
    """Tells `game` of each player who leaves, then gives it the hand's record, and stops."""

    def __init__(self, context: Context, game: Tell, players: list[PlayerRef], hand: Hand) -> None:
        self._game = game
        self._turns = Turns(context, game, players, hand)
        self.on_receive = self._turns.take  # type: ignore[method-assign, assignment]

    def on_start(self) -> None:
        self._turns.begin(self.hand_over, self.retire)

    def on_failure(self, *_: Any) -> None:
        self._game(Voided())


class Turns:
    """A Round's work, in a class that can be compiled, as no subclass of pykka's Actor can.

    One question is open at a time, and `take` gets its answer.
    """

    def __init__(self, context: Context, game: Tell, players: list[PlayerRef], hand: Hand) -> None:
        self._context = context
        self._game = game
        self._players = players
        self._hand = hand
        self._number = hand.setup.number
        self._timeout = context.timeout
        self._retries_each = context.retries
        self._announcer = Announcer(hand, players, context.watcher)
        self._step = -1  # how many actions the hand had at the open question
        self._retries = self._statuses = 0  # left at that question
        self._attempt = 0  # how often it has been put before
        self._record: HandRecord | None = None
        self._mixes: tuple[Mixed, ...] = ()
        self._unheard = 0  # players whose hooks for the result have yet to run

    def begin(self, reply: Tell, retire: Callable[[], None]) -> None:
        self._reply = reply
        self._retire: Callable[[], None] | None = retire
        self._announcer.begin()
        self._go_on("")

    def take(self, answer: Answer) -> None:
        if isinstance(answer, Heard):
            self._heard(answer)
            return
        if not isinstance(answer, Move) and not isinstance(answer, Mix):
            self._fold_for(answer)
        else:
            try:
                self._play(answer)
            except IllegalMove as error:
                if self._refuse(answer, error):
                    self._go_on(str(error))
                    return
        self._announcer.catch_up()
        self._go_on("")

    def _play(self, move: Move | Mix) -> None:
        hand, seat = self._hand, self._seat()
        if type(move) is LeaveGame:
            self._game(Left(hand.setup.names[seat], True))
            if self._context.restores_purses:  # nobody leaves a match, so it is dealt in still
                self._fold_for(self._fault(BENCHED, "it has left, so it is not asked"))
            else:
                hand.act(FOLD)
        elif type(move) is RequestStatus:
            if not self._statuses:
                raise IllegalMove(TOO_MANY_STATUSES)
            self._statuses -= 1
            self._announcer.status(seat)
        else:
            if type(move) is Mix:
                options = options_of(hand, move)
                self._mixes += (Mixed(self._step, options),)
                move = picked(options, self._announcer.mix_number(seat))
            play(hand, move)
            if type(move) is Discard and move.cards:
                self._announcer.deal(seat)

    def _refuse(self, move: Move | Mix, error: IllegalMove) -> bool:
        """Return whether the player may try again. If not, the hand has been folded."""
        setup = self._hand.setup
        if self._context.watcher:
            self._context.watcher.refused(error)
        if not self._retries:
            fault = self._fault("illegal move", str(error))
            self._fold_for(fault._replace(move=spell(move), cause=error.cause))
            return False
        self._retries -= 1
        where = {"game": setup.game, "hand": setup.number, "player": setup.names[self._seat()]}
        logs.emit(logging.INFO, "move_refused", **where, move=spell(move), reason=str(error))
        return True

    def _fault(self, kind: str, detail: str) -> Fault:
        setup, method = self._hand.setup, "next_draw" if self._hand.drawing else "next_move"
        name = setup.names[self._seat()]
        return Fault(name, kind, method, detail, setup.game, setup.number, self._step)

    def _fold_for(self, fault: Fault) -> None:
        hand = self._hand
        self._context.recorder.fault(
            fault._replace(game=hand.setup.game, legal=hand.legal().text())
        )
        hand.act(FOLD)

    def _go_on(self, refusal: str) -> None:
        """Put the next question, which is the same one if nobody has acted, or end the hand."""
        hand = self._hand
        hand.advance(self._announcer)
        if hand.turn is None:
            self._record = hand.settle()
            if self._mixes:
                self._record = self._record._replace(mixes=self._mixes)
            self._unheard = self._announcer.end(self._record, self._reply)
            self._report_if_heard()
            return
        self._attempt += 1
        if self._step != hand.actions.count:
            self._step, self._attempt = hand.actions.count, 0
            self._retries, self._statuses = self._retries_each, FREE_STATUSES
        seat = self._seat()
        spot = question(hand, self._timeout, self._retries, refusal)
        player, address = self._players[seat], self._announcer.question_address(seat, self._attempt)
        purse = hand.purse_of(seat)
        player.tell(letter_of(spot, purse, self._number, self._step, self._reply, address))

    def _heard(self, heard: Heard) -> None:
        if heard.is_leaving:
            self._game(Left(heard.name, False))
        self._unheard -= 1
        self._report_if_heard()

    def _report_if_heard(self) -> None:
        """The hand is reported only when every hook has run, so none can fall behind."""
        if not self._unheard and self._retire:
            self._game(self._record)
            self._retire()
            self._retire = None  # so that the Round is freed at once

    def _seat(self) -> int:
        assert self._hand.turn is not None
        return self._hand.turn

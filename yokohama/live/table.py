"""One leased hand, on an engine: its state as published, and its links to the players."""

import queue
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from yokohama.actors.context import Context
from yokohama.errors import IllegalMove
from yokohama.guard import explain
from yokohama.guard.explain import BotError
from yokohama.guard.faults import Fault, Remark, log_fault
from yokohama.guard.guard import Guard
from yokohama.guard.instance import RemoteInstance
from yokohama.guard.wire import Wire, read_move, read_wants
from yokohama.live.broker import Broker
from yokohama.live.messages import (
    REPOSITORY,
    WEB,
    BotMessage,
    ForcedFold,
    Grant,
    HandResult,
    HandUpdate,
    PlayerLeft,
    PlayerMove,
    Turn,
)
from yokohama.messages import Discard, Fold, LeaveGame, Move, NextDraw, NextMove, RequestStatus
from yokohama.messages.answers import play, spell
from yokohama.messages.mix import Mix
from yokohama.messages.mixing import options_of
from yokohama.player import QUESTIONS
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck, Hand
from yokohama.poker.record import HandRecord
from yokohama.poker.table import ALL_IN, Setup
from yokohama.poker.variants import shuffle
from yokohama.runtime.base import Runtime

REPEAT_SECONDS = 1.0
BOT_GRACE = 10.0  # seconds beyond its timeout, which the repository enforces
PERSON_GRACE = 0.25  # seconds for the turn to travel out and the move to travel back
STREET_PACES = 0.7  # the pause after a round of betting, as a multiple of --pace


class LiveTable:
    """Deals the one hand of a Game, publishes each step of it, and collects its result.

    The engine calls `receive`, `repeat` and `void`. The rest runs on the threads of the Game, the
    Round and the Guards.
    """

    def __init__(self, runtime: Runtime, broker: Broker, engine: str, grant: Grant) -> None:
        self.setup = grant.setup
        self.result: HandResult | None = None
        self.is_done = False
        self._broker = broker
        self._grant = grant
        self._engine = engine
        self._is_dealt = False
        self._void = threading.Event()
        self._faults: list[Fault] = []
        self._left: set[str] = set()
        self._moves: queue.SimpleQueue[PlayerMove | None] = queue.SimpleQueue()  # None wakes
        self._hand: Hand | None = None
        self._state: HandUpdate | None = None
        self._published = time.monotonic()
        self._lock = threading.RLock()  # so that a repeat never overtakes a newer state
        self._turns = 0
        self._timed_step, self._deadline = -1, 0.0
        self._refusal = ""  # why the last illegal move was refused
        self._forced_folds: list[ForcedFold] = []
        self.context = Context(runtime, self, grant.timeout, grant.retries, watcher=self)
        self._guards = list(map(self._guard, grant.keys, self.setup.names, self.setup.purses))
        self.players = [guard.ref(purse) for guard, purse in zip(self._guards, self.setup.purses)]

    def next_hand(self, game: int, purses: Mapping[str, int]) -> tuple[Setup, Deck] | None:
        if self._is_dealt:
            return None
        self._is_dealt = True
        chance = Chance.from_seed(self._grant.seed).at("deck", game, self.setup.number)
        return self.setup, shuffle(self.setup, chance)

    def hand(self, record: HandRecord) -> None:
        """Keep the finished hand as `result`, for the engine's next poll."""
        assert self._state
        last = replace(self._state, record=record, turn=None, forced_folds=list(self._forced_folds))
        self.result = HandResult(last, self._faults)

    def fault(self, fault: Fault) -> None:
        log_fault(fault)
        self._faults.append(fault)
        reason = self._refusal if fault.kind == "illegal move" else fault.detail
        self._forced_folds.append(ForcedFold(fault.player, fault.step, reason, fault.kind))

    def remark(self, remark: Remark) -> None:
        pass  # a bot's prints stay in the repository

    def receive(self, message: PlayerMove | PlayerLeft) -> None:
        if isinstance(message, PlayerMove):
            self._moves.put(message)
        elif message.key not in self._left:
            self._left.add(message.key)
            self._moves.put(None)

    def void(self) -> None:
        """Fold everybody and publish no more, so that the Game ends and its threads with it."""
        self._void.set()
        self._moves.put(None)

    def close(self) -> None:
        self.is_done = True
        for guard in self._guards:
            guard.inbox.close()

    def repeat(self) -> None:
        """Publish the state again if it is a second old, since a message may be lost."""
        with self._lock:
            if self._state and time.monotonic() - self._published > REPEAT_SECONDS:
                self._publish(self._state)

    def tell_bot(self, key: str, message: object, purse: int, turn: str | None = None) -> None:
        if self._void.is_set():
            return
        to_bot = BotMessage(
            engine=self._engine,
            lease=self._grant.lease,
            key=key,
            turn=turn,
            purse=purse,
            number=self.setup.number,
            step=len(self._state.history) if self._state else 0,
            message=Wire().write(message),
        )
        self._broker.publish(REPOSITORY, to_bot)

    def ask(self, key: str, spot: NextMove | NextDraw, purse: int) -> Move | Mix:
        """Runs on the thread of the player's Guard, while the Round waits."""
        is_all_in = isinstance(spot, NextDraw) and spot.seats[spot.seat].state == ALL_IN
        if not (is_all_in and self._grant.all_in_stands_pat):
            return self._wait_for_move(key, spot, purse)
        assert self._hand
        fault = Fault(self.setup.names[spot.seat], "", "next_draw", "", *self.setup[:2])
        fault = fault._replace(step=len(spot.history))
        try:
            move = self._wait_for_move(key, spot, purse)
            if isinstance(move, Fold):
                return Discard()
            if not spot.retries_left and isinstance(move, Mix):
                options_of(self._hand, move)
            elif not spot.retries_left:
                play(self._hand.copy(), move)
            return move
        except BotError as error:
            self.fault(fault._replace(kind=error.kind, detail=error.detail, cause=error.cause))
        except IllegalMove as error:
            fault = fault._replace(kind="illegal move", detail=str(error), cause=error.cause)
            self.fault(fault._replace(move=spell(move)))
        return Discard()

    def _wait_for_move(self, key: str, spot: NextMove | NextDraw, purse: int) -> Move | Mix:
        if key in self._left:
            return Fold()
        is_bot = key in self._grant.bots
        if is_bot or self._timed_step != len(spot.history):  # a person's retry gets no more time
            self._timed_step, self._deadline = len(spot.history), time.monotonic() + spot.timeout
        seconds = self._deadline - time.monotonic()
        turn = self._publish_turn(spot, seconds)
        if is_bot:
            self._void.wait(self._grant.pace)
        deadline = time.monotonic() + seconds + (BOT_GRACE if is_bot else PERSON_GRACE)
        while not self._void.is_set() and key not in self._left:
            if self._hand and self._seats_to_forfeit(self._hand):
                return RequestStatus()  # the Round then calls `stepped`, and asks again
            if (seconds := deadline - time.monotonic()) <= 0:
                raise explain.timed_out(spot.timeout)
            if is_bot:
                self.tell_bot(key, spot, purse, turn.id)
            with suppress(queue.Empty):
                move = self._moves.get(timeout=min(seconds, REPEAT_SECONDS))
                if move and (move.key, move.turn) == (key, turn.id) and key not in self._left:
                    return _move_of(move)
        return Fold()

    def _publish_turn(self, spot: NextMove | NextDraw, seconds: float) -> Turn:
        self._turns += 1
        reason = spot.message and self._refusal
        turn = Turn.at(spot, f"{self._grant.lease}/{self._turns}", time.time() + seconds, reason)
        assert self._state
        self._publish(replace(self._state, turn=turn))
        return turn

    def _seats_to_forfeit(self, hand: Hand) -> list[int]:
        """Those who have left, and are to be folded now. A player who is all-in stays in."""
        if not self._grant.folds_out_of_turn or hand.drawing or len(hand.live) < 2:
            return []
        return [i for i in hand.live if self._grant.keys[i] in self._left and hand.purses[i]]

    def _guard(self, key: str, name: str, purse: int) -> Guard:
        instance = _LiveInstance(self, key, read_wants(self._grant.bots.get(key, [])))
        runtime, timeout = self.context.runtime, self._grant.timeout
        return Guard(runtime, name, instance, purse, Chance().rng(), timeout, self)

    def refused(self, error: IllegalMove) -> None:
        """Clients get the reason alone: the list of legal moves is in a Python bot's terms."""
        self._refusal = error.reason.text()

    def stepped(self, hand: Hand) -> None:
        """The Round calls this after each step. Fold those who have left, and note the state."""
        self._hand = hand
        while seats := self._seats_to_forfeit(hand):
            hand.forfeit(seats[0])
        state = HandUpdate.of(hand, self._grant.lease, self._engine, self._grant.keys)
        state = replace(state, left=list(self._left), forced_folds=list(self._forced_folds))
        if hand.turn is not None:
            with self._lock:
                self._state = state  # the question that follows publishes it
        else:
            self._publish(state)
            self._void.wait(self._grant.pace * STREET_PACES if len(hand.live) > 1 else 0)
            if self._seats_to_forfeit(hand):  # somebody left during that pause
                self.stepped(hand)

    def _publish(self, state: HandUpdate) -> None:
        with self._lock:
            self._state, self._published = state, time.monotonic()
            if not self._void.is_set() and not self.result:
                self._broker.publish(WEB, state)


class _LiveInstance(RemoteInstance):
    """A person, an entrant or a bot in the repository."""

    can_be_benched = False  # the repository decides who sits

    def __init__(self, table: LiveTable, key: str, wants: frozenset[type]) -> None:
        super().__init__(wants)
        self._table, self._key = table, key

    def send(self, purse: int, message: Any) -> Move | Mix | None:
        if type(message) in QUESTIONS:
            return self._table.ask(self._key, message, purse)
        self._table.tell_bot(self._key, message, purse)
        return None


def _move_of(sent: PlayerMove) -> Move | Mix:
    if fault := sent.fault:
        raise BotError(fault.kind, fault.detail, fault.traceback, fault.cause)
    move = read_move(sent.move)
    return Fold() if isinstance(move, LeaveGame) else move  # the repository decides who sits

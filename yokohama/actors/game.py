"""The actor that runs one table: it seats its players, starts a Round per hand, and lets go."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from attrs import frozen

from yokohama.actors.context import Context, Dealer, HandLimit
from yokohama.actors.repository import Depart, Release
from yokohama.actors.round import Left, Round, Voided
from yokohama.guard.faults import Fault
from yokohama.guard.protocol import Heard, Letter, PlayerRef
from yokohama.messages import EndGame, StartGame
from yokohama.poker.record import HandRecord
from yokohama.poker.variants import new_hand
from yokohama.runtime.actor import Actor
from yokohama.runtime.inbox import Tell
from yokohama.tables.ledger import Exit


@frozen
class NextHand:
    """From a Game to itself: the pause after a hand has ended, or it may start more hands."""


class Game(Actor):
    """Sends `repository` each hand's record, and then a Release, even if it crashes."""

    def __init__(
        self,
        context: Context,
        number: int,
        players: Sequence[PlayerRef],
        dealer: Dealer,
        repository: Tell,
        hands_before: int = 0,
    ) -> None:
        self._context = context
        self._number = number
        self._players = {player.name: player for player in players}
        self._purses = {player.name: player.purse for player in players}
        self._seated = self._purses.copy()  # those who are dealt in
        self._dealer = dealer
        self._repository = repository
        self._hands_before = hands_before
        self._last: HandRecord | None = None
        self._leaving: list[Left] = []  # since the last hand began
        self._gone: set[str] = set()
        self._unheard = 0  # players who have yet to handle StartGame or EndGame
        self._when_heard: Callable[[], None] | None = None

    def on_start(self) -> None:
        names = tuple(self._players)
        self._tell_all(lambda purse: StartGame(self._number, names, purse), self._next_hand)

    def on_receive(self, message: HandRecord | NextHand | Left | Heard | Voided) -> None:
        if isinstance(message, HandRecord):
            self._publish(message)
        elif isinstance(message, NextHand):
            self._next_hand()
        elif isinstance(message, Left):
            self._left(message)
        elif isinstance(message, Heard):
            self._heard(message)
        else:
            self._end()

    def on_failure(self, *_: Any) -> None:
        self._repository(Release(self._number))

    def _next_hand(self) -> None:
        if not self._deal():
            self._end()

    def _deal(self) -> bool:
        """Start a Round, unless the dealer has no more hands."""
        if self._leaving:
            self._report_leavers()
        deal = self._dealer.next_hand(self._number, self._seated)
        if deal is None:
            return False
        setup, deck = deal
        players = list(map(self._players.__getitem__, setup.names))
        self.runtime.start(Round(self._context, self.hand_over, players, new_hand(setup, deck)))
        return True

    def _publish(self, record: HandRecord) -> None:
        self._last = record
        self._repository(record)
        if not self._context.restores_purses:
            self._purses.update(zip(record.setup.names, record.purses))
            self._seated = {n: self._purses[n] for n in self._seated if self._purses[n]}
        if self._context.action_seconds:
            seconds = self._context.action_seconds * len(record.history)
            self.runtime.after(seconds, self.tell, NextHand())
        else:
            self._next_hand()

    def _tell_all(self, notice: Callable[[int], object], then: Callable[[], None]) -> None:
        self._unheard, self._when_heard = len(self._players), then
        for name, player in self._players.items():
            purse = self._purses[name]
            player.tell(Letter(notice(purse), purse, None, 0, self.tell))

    def _heard(self, heard: Heard) -> None:
        if heard.is_leaving:
            self._left(Left(heard.name, False))
        self._unheard -= 1
        if not self._unheard and self._when_heard:
            then, self._when_heard = self._when_heard, None
            then()

    def _left(self, left: Left) -> None:
        if left.name not in self._gone:
            self._gone.add(left.name)
            self._leaving.append(left)

    def _report_leavers(self) -> None:
        last = self._last
        number = last.setup.number if last else self._hands_before
        for left in self._leaving:
            if self._context.restores_purses:
                detail = "a match has no leaving, so it folds from now on"
                fault = Fault(left.name, "left", "LeaveGame", detail, self._number, None)
                self._context.recorder.fault(fault)
                if dismiss := self._players[left.name].dismiss:
                    dismiss()
            elif self._seated.pop(left.name, None):
                when = Exit(number, True, self._purses[left.name])
                if last and left.in_mid_hand:
                    when = Exit(number, False, last.setup.purses[last.setup.names.index(left.name)])
                self._repository(Depart(self._number, left.name, when))
        self._leaving.clear()

    def _end(self) -> None:
        self._tell_all(lambda purse: EndGame(self._number, purse), self._release)

    def _release(self) -> None:
        self._report_leavers()
        self._repository(Release(self._number))
        self.retire()


class OverlappingGame(Game):
    """A match's game, with as many Rounds at once as it is allowed. It publishes them in order."""

    _limit: HandLimit

    def on_start(self) -> None:
        assert self._context.limit
        self._limit = self._context.limit
        self._early: dict[int, HandRecord] = {}  # by number: those that wait for an earlier hand
        self._under_way = self._published = 0
        self._has_more = True
        self._limit.wake = partial(self.tell, NextHand())
        self._limit.notify()
        super().on_start()

    def _next_hand(self) -> None:
        if self._unheard:  # it has been woken before its first hand, or after its last
            return
        while self._has_more and self._under_way < self._limit.hands:
            self._has_more = self._deal()
            self._under_way += self._has_more
        if not self._has_more and not self._under_way:
            self._end()

    def _publish(self, record: HandRecord) -> None:
        self._under_way -= 1
        self._limit.ended += 1
        self._early[record.setup.number] = record
        while self._published + 1 in self._early:
            self._published += 1
            self._repository(self._early.pop(self._published))
        self._next_hand()

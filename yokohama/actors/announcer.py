"""Tells players what happens in a hand. A notice is built only for a bot that has its hook."""

from collections.abc import Sequence

from yokohama.actors.house import Watcher
from yokohama.actors.mail import Seated
from yokohama.messages import Deal, NextTurn, StartRound, Status, StopRound, UpdatePurse
from yokohama.poker.hand import Hand
from yokohama.poker.record import HandRecord
from yokohama.runtime.actor import Tell


class Announcer:
    def __init__(self, hand: Hand, players: Sequence[Seated], watcher: Watcher | None) -> None:
        self._hand = hand
        self._players = players
        self._watcher = watcher
        self._number = hand.setup.number
        self._purses = list(hand.setup.purses)
        self._step = 0  # how much of the history has been announced

    def begin(self) -> None:
        _, number, names, purses, button, stakes, _ = self._hand.setup
        for seat, player in enumerate(self._players):
            if StartRound in player.wants:
                self._send(seat, StartRound(number, button, *stakes, seat, names, purses))
        self.catch_up()
        for seat in range(len(names)):
            self.deal(seat)

    def deal(self, seat: int) -> None:
        if Deal in self._players[seat].wants:
            self._send(seat, Deal(self._hand.cards[seat]))

    def catch_up(self) -> None:
        """Announce the chips that have moved since the last call."""
        for _, seat, kind, chips, _ in self._hand.history[self._step :]:
            self._step += 1
            if chips:
                self._update_purse(seat, -chips, kind)
        if self._watcher:
            self._watcher(self._hand, None)

    def status(self, seat: int) -> None:
        hand = self._hand
        if Status in self._players[seat].wants:
            status = Status(hand.setup, hand.history, hand.street, hand.board, hand.pot, seat)
            self._send(seat, status)

    def next_street(self) -> None:
        """Move the hand on, between a Status for the old street and news of the new."""
        hand = self._hand
        for seat in range(len(self._players)):
            self.status(seat)
        hand.next_street()
        for seat, player in enumerate(self._players):
            if NextTurn in player.wants:
                self._send(seat, NextTurn(hand.street, hand.board))
        self.catch_up()

    def end(self, record: HandRecord, reply: Tell) -> int:
        """Announce the result. Return how many players will `reply` that they have heard it."""
        hand, setup = self._hand, record.setup
        shown = {seat: hand.cards[seat] for seat in record.shown}
        for seat, player in enumerate(self._players):
            if Status in player.wants:
                table = setup, hand.history, hand.street, hand.board, hand.pot, seat
                self._send(seat, Status(*table, record.awards, shown.copy()))
        for seat, purse in enumerate(record.purses):
            if purse != self._purses[seat]:
                self._update_purse(seat, purse - self._purses[seat], "win")
        if self._watcher:
            self._watcher(hand, record)
        listeners = [seat for seat, player in enumerate(self._players) if player.wants]
        for seat in listeners:
            net = record.purses[seat] - setup.purses[seat]
            self._send(seat, StopRound(self._number, net), reply)
        return len(listeners)

    def _update_purse(self, seat: int, change: int, reason: str) -> None:
        self._purses[seat] += change
        if UpdatePurse in self._players[seat].wants:
            self._send(seat, UpdatePurse(change, self._purses[seat], reason))

    def _send(self, seat: int, notice: object, reply: Tell | None = None) -> None:
        self._players[seat].tell((notice, self._purses[seat], self._number, self._step, reply))

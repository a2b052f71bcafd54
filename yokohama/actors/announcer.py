"""Tells players what happens in a hand. A notice is built only for a bot that has its hook."""

from yokohama.actors.context import Watcher
from yokohama.compiled import COMPILED, zeros
from yokohama.guard.protocol import PlayerRef, letter_of
from yokohama.messages.notices import Deal, NextTurn, StartRound, StopRound, UpdatePurse
from yokohama.messages.views import Status, status_of
from yokohama.poker.actions import CHIPS, KIND, KINDS, SEAT
from yokohama.poker.hand import Hand, StreetListener
from yokohama.poker.record import HandRecord
from yokohama.poker.streams import address_of
from yokohama.runtime.inbox import Tell

# Why a bot is called. Each purpose has streams of random numbers of its own.
_QUESTION, _START, _DEAL, _NEXT_TURN, _PURSE, _STATUS, _STOP = 0, 1, 2, 3, 4, 5, 6
_PURPOSES = 7
_MIX = 7  # the table's draw, which must not repeat a number that the bot drew to choose its Mix


class Announcer(StreetListener):
    """Sends one hand's notices for its Round, and gives each call its own random numbers."""

    def __init__(self, hand: Hand, players: list[PlayerRef], watcher: Watcher | None) -> None:
        if not COMPILED:  # compiled, these are C arrays
            self._keys, self._sent = zeros(hand.seats), zeros(hand.seats * _PURPOSES)
        if max(len(players), len(hand.streams)) > hand.seats:  # C arrays have no bounds checks
            raise ValueError("there are more players than seats")
        self._hand = hand
        self._players = players
        self._watcher = watcher
        self._listeners = [seat for seat in range(len(players)) if self._player(seat).wants]
        self._number = hand.setup.number
        self._purses = list(hand.setup.purses)
        self._step = 0  # how many actions have been announced
        self._street = self._street_step = 0  # which street this is, and the step that it began at
        for seat in range(len(hand.streams)):
            self._keys[seat] = hand.streams[seat]

    def begin(self) -> None:
        if self._listeners:
            _, number, names, purses, button, stakes, _ = self._hand.setup
            small, big, ante = stakes
            for seat in self._listeners:
                if self._wants(seat, StartRound):
                    notice = StartRound(number, button, small, big, ante, seat, names, purses)
                    self._send(seat, _START, notice, None)
        self.catch_up()
        for seat in self._listeners:
            self.deal(seat)

    def deal(self, seat: int) -> None:
        if self._wants(seat, Deal):
            self._send(seat, _DEAL, Deal(self._hand.cards[seat]), None)

    def catch_up(self) -> None:
        """Announce the chips that have moved since the last call."""
        actions = self._hand.actions
        while self._listeners and self._step < actions.count:
            step, self._step = self._step, self._step + 1
            if chips := actions.number(step, CHIPS):
                kind = KINDS[actions.number(step, KIND)]
                self._update_purse(actions.number(step, SEAT), -chips, kind)
        if self._watcher is not None:
            self._watcher.stepped(self._hand)

    def status(self, seat: int, record: HandRecord | None = None) -> None:
        if self._wants(seat, Status):
            status = status_of(self._hand, seat)
            if record is not None:
                status.awards = record.awards
                for shown in record.shown:
                    status.shown[shown] = self._hand.cards[shown]
            self._send(seat, _STATUS, status, None)

    def street_ended(self) -> None:
        for seat in self._listeners:
            self.status(seat)

    def street_began(self) -> None:
        self._street, self._street_step = self._street + 1, self._hand.actions.count
        for seat in self._listeners:
            for purpose in range(_PURPOSES):
                self._sent[_PURPOSES * seat + purpose] = 0
            if self._wants(seat, NextTurn):
                self._send(seat, _NEXT_TURN, NextTurn(self._hand.street, self._hand.board), None)
        self.catch_up()

    def end(self, record: HandRecord, reply: Tell) -> int:
        """Announce the result. Return how many players will `reply` that they have heard it."""
        before, after = record.setup.purses, record.purses
        for seat in self._listeners:
            self.status(seat, record)
        for seat in self._listeners:
            if won := after[seat] - self._purses[seat]:
                self._update_purse(seat, won, "win")
        for seat in self._listeners:
            self._send(seat, _STOP, StopRound(self._number, after[seat] - before[seat]), reply)
        return len(self._listeners)

    def question_address(self, seat: int, attempt: int) -> int:
        return self._address(seat, _QUESTION, self._hand.actions.count - self._street_step, attempt)

    def mix_number(self, seat: int) -> float:
        """From 0 to 1, to draw the seat's move from a Mix at this point of the hand."""
        hand = self._hand
        if hand.streams:
            bits = self._address(seat, _MIX, hand.actions.count - self._street_step, 0)
        else:
            bits = hand.deck.chance.at("mix", seat, hand.actions.count).keys(1)[0]
        return (bits >> 11) / 9007199254740992.0

    def _address(self, seat: int, purpose: int, count: int, attempt: int) -> int:
        if not self._hand.streams:
            return 0
        return address_of(self._keys[seat], purpose, self._street, count, attempt)

    def _update_purse(self, seat: int, change: int, reason: str) -> None:
        self._purses[seat] += change
        if self._wants(seat, UpdatePurse):
            self._send(seat, _PURSE, UpdatePurse(change, self._purses[seat], reason), None)

    def _player(self, seat: int) -> PlayerRef:
        return self._players[seat]

    def _wants(self, seat: int, notice: type) -> bool:
        return notice in self._player(seat).wants

    def _send(self, seat: int, purpose: int, notice: object, reply: Tell | None) -> None:
        purse, at = self._purses[seat], _PURPOSES * seat + purpose
        address = self._address(seat, purpose, self._sent[at], 0)
        self._sent[at] += 1  # the notices of this kind that the seat has had on this street
        self._player(seat).tell(letter_of(notice, purse, self._number, self._step, reply, address))

"""What a web server knows of each entrant: their key, their hand, and the last turn shown."""

import hashlib
import hmac
import json

from yokohama.live import messages
from yokohama.live.contest.phase import Phase
from yokohama.live.contest.summary import ContestStanding, ContestSummary
from yokohama.live.messages import WEB, EntrantKey, HandUpdate, Message, Turn
from yokohama.live.web.backend import Backend, Observer
from yokohama.live.web.contest_moves import contest_move, receipt
from yokohama.live.web.contest_state import EMPTY_STATE, RESULTS_KEPT, state_in_hand, winnings
from yokohama.live.web.practice import Practice
from yokohama.live.web.schemas import Json
from yokohama.poker.variants import VARIANTS
from yokohama.settings import TournamentSettings

_NO_KEY = EntrantKey("", "-" * 64)


def key_hash(game_id: str, key: str) -> str:
    """What is stored in place of a key. It has 192 random bits, so it needs no slow hash."""
    return hashlib.sha256(json.dumps([game_id, key]).encode()).hexdigest()


class ContestClients(Observer):
    """Answers the entrants' polls, and passes on their moves. Its dicts are by entrant's name."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.contest: ContestSummary | None = None
        self.settings: TournamentSettings | None = None
        self._keys: dict[str, EntrantKey] = {}
        self._polled: set[str] = set()
        self._practices: dict[str, Practice] = {}
        self._standings: dict[str, ContestStanding] = {}
        self._game_of: dict[str, int] = {}
        self._purses: dict[str, int] = {}  # fresher than the standings
        self._results: dict[str, list[str]] = {}
        self._why_folded: dict[str, str] = {}
        self._shown: dict[str, str] = {}  # the last turn that each has seen
        self._played: dict[str, str] = {}
        backend.observers.append(self)

    def is_valid_key(self, name: str, game_id: str, key: str) -> bool:
        """Whether `key` is that entrant's. The game_id is checked too, unless it is empty."""
        own = self._keys.get(name, _NO_KEY)
        return hmac.compare_digest(own.key_hash, key_hash(game_id or own.game_id, key))

    def game_id(self, name: str) -> str:
        return self._keys.get(name, _NO_KEY).game_id

    def take_polled(self) -> list[str]:
        """Those who have polled since the last call."""
        polled, self._polled = self._polled, set()
        return list(polled)

    def practise(self, name: str, hands: int) -> None:
        assert self.settings
        self._practices.pop(name, None)
        if hands:
            self._practices[name] = Practice(name, hands, self.settings)

    def state(self, name: str) -> Json:
        """The reply to `/game_state`. A turn that it shows can then be played."""
        contest, standing = self.contest, self._standings.get(name)
        assert contest
        self._polled.add(name)
        state = EMPTY_STATE | {"round_summary": self._results.get(name, [])}
        state["stack"] = self._purses.get(name, 0)
        if VARIANTS[contest.variant].board_size:
            state["board"] = []
        if hand := self._hand_of(name):
            state |= state_in_hand(hand, name)
            if turn := self._open_turn(name):
                state["play"] = True
                if self._shown.get(name) != turn.id:
                    self._shown[name] = turn.id
                    shown = messages.TurnSeen(self.backend.id, name, turn.id, False)
                    self.backend.broker.publish(WEB, shown)
        is_placed = standing and (standing.table or standing.left)
        state["waiting"] = bool(contest.phase.has_started and state["stack"] and not is_placed)
        if contest.phase is Phase.OVER:
            places = [f"{each.place}. {each.name}" for each in contest.standings]
            state |= {"game_over": True, "waiting": False, "winning_summary": places}
        state["message"] = self._status_line(contest, name, state)
        return state | self._practices[name].state() if name in self._practices else state

    def play(self, name: str, action: str, parameters: str) -> tuple[bool, str]:
        """Whether the move was taken as the player's turn, and a line about it."""
        if (practice := self._practices.get(name)) and not practice.is_over:
            return practice.play(action, parameters)
        hand, turn = self._hand_of(name), self._open_turn(name)
        if self._has_left(name):
            return False, "You were removed from the contest, so nothing was played."
        if not hand or not turn:
            return False, "It is not your turn, so nothing was played."
        if self._shown.get(name) != turn.id:
            return False, "You have not seen this turn, so nothing was played: get /game_state."
        self._played[name] = turn.id
        self.backend.broker.publish(WEB, messages.TurnSeen(self.backend.id, name, turn.id, True))
        self._why_folded.pop(name, None)
        move = contest_move(hand, turn, action, parameters)
        self.backend.send_move(hand, turn, move)
        return True, receipt(move, action)

    def on_message(self, message: Message) -> None:
        match message:
            case messages.TurnSeen() if message.server != self.backend.id:
                (self._played if message.is_played else self._shown)[message.name] = message.turn
            case messages.EntrantKeyed():
                self._keys[message.name] = message.key
                self._purses[message.name] = message.purse
            case messages.ContestUpdate():
                self._set_contest(message.contest)
            case messages.Snapshot():
                self._keys = dict(message.keys)
                self._practices = {n: p for n, p in self._practices.items() if n in self._keys}
                self.settings = message.settings
                self._set_contest(message.contest)

    def on_hand(self, hand: HandUpdate) -> None:
        if not self.contest:
            return
        self._game_of.update(dict.fromkeys(hand.keys, hand.setup.game))
        for fold in hand.forced_folds:
            line = f"You were folded in Hand#{hand.setup.number}: {fold.reason}."
            self._why_folded[fold.name] = line
        if hand.record:
            self._purses.update(zip(hand.keys, hand.record.purses))
            lines = winnings(hand.record)
            for name in hand.keys:
                self._results[name] = [*self._results.get(name, ()), *lines][-RESULTS_KEPT:]

    def _set_contest(self, contest: ContestSummary | None) -> None:
        is_new = not contest or not self.contest or contest.id != self.contest.id
        if is_new:
            self._results, self._why_folded, self._game_of = {}, {}, {}
        if is_new or (contest and contest.phase.has_started):
            self._practices.clear()
        self.contest = contest
        self._standings = {each.name: each for each in contest.standings} if contest else {}
        self._purses = {name: each.purse for name, each in self._standings.items()}

    def _hand_of(self, name: str) -> HandUpdate | None:
        hand = self.backend.hands.get(self._game_of.get(name, 0))
        is_in = hand and not hand.record and name in hand.keys and not self._has_left(name)
        return hand if is_in else None

    def _has_left(self, name: str) -> bool:
        return name in self._standings and self._standings[name].left

    def _open_turn(self, name: str) -> Turn | None:
        hand = self._hand_of(name)
        turn = hand.turn_of(name) if hand else None
        return turn if turn and self._played.get(name) != turn.id else None

    def _status_line(self, contest: ContestSummary, name: str, state: Json) -> str:
        if not contest.phase.has_started:
            return "The contest has not started."
        standing = self._standings.get(name)
        if standing and standing.left:
            line = "The host has removed you from the contest."
        elif contest.phase is Phase.OVER and standing and standing.tie_break:
            line = f"The contest is over. A tie for your place went by {standing.tie_break}."
        elif contest.phase is Phase.OVER:
            line = "The contest is over."
        elif not state["stack"] and not state["hand"]:
            line = "You are out of chips, and out of the contest."
        elif contest.phase is Phase.PAUSED and not state["hand"]:
            line = "The contest is paused."
        else:
            line = "Your table waits for the others." if state["waiting"] else ""
        return f"{line} {self._why_folded.get(name, '')}".strip()

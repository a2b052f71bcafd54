"""The contest as each entrant sees it, and their moves in the engine's terms."""

import hashlib
import hmac
import json
import re
from functools import lru_cache

from yokohama.actors.mail import RUBBISH, Answer
from yokohama.live.broker import WEB, Message
from yokohama.live.web.hub import Hub
from yokohama.live.web.state import HandState, cause
from yokohama.poker.record import HandRecord
from yokohama.poker.table import ANTE, BET, CALL, CHECK, DISCARD, FOLD, FOLDED, Street
from yokohama.records.story import phrase
from yokohama.text import counted, describe

ACTIONS = ("check", "call", "fold", "bet", "raise", "replacement")
RESULTS_KEPT = 10
BLANK: Message = {
    "play": False,
    "replacement": False,
    "current_player": "",
    "hand": [],
    "stack": 0,
    "pot": 0,
    "bet": 0,
    "min_bet": 0,
    "max_bet": 0,
    "max_raise": 0,
    "betting_summary": [],
    "replacement_summary": [],
    "round_summary": [],
    "waiting": False,
    "game_over": False,
    "winning_summary": [],
    "message": "",
}


def key_hash(game_id: str, key: str) -> str:
    """A key has 192 random bits, so one quick hash is enough to keep it."""
    return hashlib.sha256(json.dumps([game_id, key]).encode()).hexdigest()


def malformed(action: str, parameters: str) -> str:
    """Why a move could never be legal, or nothing."""
    if action not in ACTIONS:
        return f"{describe(action)} is not one of {', '.join(ACTIONS)}"
    if action in ("bet", "raise") and not re.fullmatch(r"[0-9]{1,18}(\.0*)?", parameters):
        return f"a {action} takes a whole number of chips, not {describe(parameters)}"
    if action == "replacement":
        is_once = len(set(parameters)) == len(parameters)
        if not (re.fullmatch("0|[1-5]*", parameters) and is_once):
            return (
                f"a replacement takes different positions from 1 to 5, not {describe(parameters)}"
            )
    return ""


def translate(hand: HandState, turn: Message, action: str, parameters: str) -> Answer:
    """A move for the state machine. What this API calls wrong is put in this API's words."""
    seat, owed = turn["seat"], turn["to_call"]
    reason = malformed(action, parameters)
    if not reason and action != "fold" and turn["drawing"] != (action == "replacement"):
        reason = "it is time to replace cards" if turn["drawing"] else "it is time to bet"
    elif action in ("call", "raise") and not owed:
        reason = reason or f"there is no bet to {action}: check, bet or fold"
    elif action in ("bet", "check") and owed:
        reason = reason or "there is a bet already: call, raise or fold"
    spare, most = hand.seats[seat].purse - owed, hand.setup.rules.max_discards
    if not reason and action in ("bet", "raise") and int(parameters.partition(".")[0]) > spare:
        reason = f"the most that you can {action} is {spare}"
    elif not reason and action == "replacement" and len(parameters.strip("0")) > most:
        reason = f"at most {most} cards can be replaced"
    if reason:
        return RUBBISH, (describe(f"{action} {parameters}".strip()), reason)
    if action == "replacement":
        return DISCARD, [hand.cards[seat][int(at) - 1] for at in parameters.strip("0")]
    if action in ("bet", "raise"):
        return BET, hand.seats[seat].bet + owed + int(parameters.partition(".")[0])
    return {"check": CHECK, "call": CALL, "fold": FOLD}[action], 0


class ContestDesk:
    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self.contest: Message = {}
        self._keys: dict[str, str] = {}
        self._standings: dict[str, Message] = {}
        self._game_of: dict[str, int] = {}
        self._purses: dict[str, int] = {}  # fresher than the standings
        self._results: dict[str, list[str]] = {}
        self._folded: dict[str, str] = {}
        self._shown: dict[str, str] = {}  # the last turn that each has seen
        self._played: dict[str, str] = {}
        hub.listeners.append(self._hear)

    def is_genuine(self, name: str, game_id: str, key: str) -> bool:
        return hmac.compare_digest(self._keys.get(name, "-" * 64), key_hash(game_id, key))

    def state(self, name: str) -> Message:
        contest, standing = self.contest, self._standings.get(name, {})
        state = BLANK | {"round_summary": self._results.get(name, [])}
        state["stack"] = self._purses.get(name, standing.get("purse", 0))
        if contest["variant"] == "holdem":
            state["board"] = []
        if hand := self._hand_of(name):
            state |= _in_hand(hand, name)
            if (turn := self._open_turn(name)) is not None:
                state["play"] = True
                if self._shown.get(name) != turn["id"]:
                    self._mark("shown", name, turn["id"])
        state["waiting"] = bool(contest["started"] and state["stack"] and not standing.get("table"))
        if contest["game_over"]:
            places = [f"{each['place']}. {each['name']}" for each in contest["standings"]]
            state |= {"game_over": True, "waiting": False, "winning_summary": places}
        state["message"] = self._message(name, state)
        return state

    def play(self, name: str, action: str, parameters: str) -> tuple[bool, str]:
        """Whether the move was taken as the player's turn, and a line about it."""
        hand, turn = self._hand_of(name), self._open_turn(name)
        if not hand or not turn:
            return False, "It is not your turn, so nothing was played."
        if self._shown.get(name) != turn["id"]:
            return False, "You have not seen this turn, so nothing was played: get /game_state."
        self._mark("played", name, turn["id"])
        self._folded.pop(name, None)
        answer = translate(hand, turn, action, parameters)
        self.hub.move(hand, name, turn["id"], answer)
        if answer[0] == RUBBISH:
            return True, f"Wrong move: {answer[1][1]}."
        return True, f"Your {action} was received."

    def _hand_of(self, name: str) -> HandState | None:
        hand = self.hub.hands.get(self._game_of.get(name, 0))
        return hand if hand and not hand.record and name in hand.keys else None

    def _open_turn(self, name: str) -> Message | None:
        hand = self._hand_of(name)
        turn = hand.turn_of(name) if hand else None
        return turn if turn and self._played.get(name) != turn["id"] else None

    def _mark(self, what: str, name: str, turn: str) -> None:
        """Tell the other web servers too, as a client's next request may go to one of them."""
        (self._shown if what == "shown" else self._played)[name] = turn
        self.hub.broker.publish(WEB, {"type": what, "name": name, "turn": turn, "by": self.hub.id})

    def _message(self, name: str, state: Message) -> str:
        contest = self.contest
        if not contest["started"]:
            return "The contest has not started."
        if contest["game_over"]:
            line = "The contest is over."
        elif not state["stack"] and not state["hand"]:
            line = "You are out of chips, and out of the contest."
        elif contest["paused"] and not state["hand"]:
            line = "The contest is paused."
        else:
            line = "Your table waits for the others." if state["waiting"] else ""
        return f"{line} {self._folded.get(name, '')}".strip()

    def _hear(self, kind: str, message: Message) -> None:
        if kind in ("shown", "played") and message["by"] != self.hub.id:
            (self._shown if kind == "shown" else self._played)[message["name"]] = message["turn"]
        elif kind == "hand" and self.contest:
            self._note(self.hub.hands[message["game"]])
        elif kind in ("world", "keys", "contest"):
            self._keys = message.get("keys", {}) | ({} if kind == "world" else self._keys)
            if kind == "keys":
                self._purses.update(dict.fromkeys(message["keys"], message["purse"]))
            else:
                self.contest = message.get("contest", {})
                self._standings = {each["name"]: each for each in self.contest.get("standings", ())}
                self._purses.clear()

    def _note(self, hand: HandState) -> None:
        self._game_of.update(dict.fromkeys(hand.keys, hand.setup.game))
        for fault in hand.faults:
            self._folded[fault.player] = (
                f"You were folded in Hand#{fault.number}: {cause(fault.detail)}."
            )
        if hand.record:
            self._purses.update(zip(hand.keys, hand.record.purses))
            lines = _winnings(hand.record)
            for name in hand.keys:
                self._results[name] = [*self._results.get(name, ()), *lines][-RESULTS_KEPT:]


def _winnings(record: HandRecord) -> list[str]:
    won: dict[int, int] = {}
    for award in record.awards:
        for seat, share in zip(award.winners, award.shares):
            won[seat] = won.get(seat, 0) + share
    return [
        f"{record.setup.names[seat]} won {chips} chips"
        + (f" with {json.dumps(record.cards(seat))}" if record.shown else "")
        + f" for Hand#{record.setup.number}"
        for seat, chips in won.items()
    ]


@lru_cache(maxsize=256)
def _for_all(hand: HandState) -> Message:
    """The part of the state that the whole table shares."""
    names, turn = hand.setup.names, hand.turn
    betting, replacing = [], []
    for action in hand.history:
        if action.kind == DISCARD:
            replacing.append(f"{names[action.seat]} replaces {counted(action.total, 'card')}")
        elif action.kind != ANTE:
            betting.append(f"{names[action.seat]} {phrase(action)}")
    return {
        "replacement": bool(turn and turn["drawing"]),
        "current_player": names[turn["seat"]] if turn else "",
        "pot": sum(action.chips for action in hand.history),
        "betting_summary": betting,
        "replacement_summary": replacing,
    } | ({"board": hand.board} if hand.setup.rules.variant == "holdem" else {})


@lru_cache(maxsize=1024)
def _in_hand(hand: HandState, name: str) -> Message:
    seat, seats = hand.keys.index(name), hand.seats
    own = seats[seat]
    most = own.bet + own.purse
    blind = hand.setup.stakes.big_blind if hand.street is Street.HOLE else 0
    reach = min(most, max(blind, *(each.bet for each in seats)))
    if (turn := hand.turn_of(name)) and not turn["drawing"]:
        most = turn["max_bet"]
    elif hand.setup.rules.contest_betting:
        most = min(most, *(each.bet + each.purse for each in seats if each.state != FOLDED))
    limits = {"max_bet": max(0, most - own.bet), "max_raise": max(0, most - reach)}
    mine = {"hand": hand.cards[seat], "stack": own.purse, "bet": own.bet, "min_bet": reach}
    return _for_all(hand) | mine | limits

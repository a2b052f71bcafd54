"""A table of bots with one seat left open, played through real Rounds on the caller's thread."""

import math
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

from yokohama.actors.context import Context
from yokohama.actors.round import Round
from yokohama.envs.actions import Spot
from yokohama.envs.memory import memory_of, remember
from yokohama.envs.pickling import Constant
from yokohama.guard.faults import Fault, Remark
from yokohama.guard.guard import Guard
from yokohama.guard.protocol import Letter, PlayerRef
from yokohama.guard.scope import show_caller
from yokohama.messages import Bet, Call, Discard, EndGame, Fold, Move, StartGame
from yokohama.messages.hand_state import HandState
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Hand
from yokohama.poker.record import HandRecord
from yokohama.poker.table import BET, CALL, CHECK, DISCARD, FOLD, RAISE, Setup
from yokohama.poker.variants import new_hand, shuffle
from yokohama.runtime.simulated import SimulatedRuntime
from yokohama.settings import RETRIES, TIMEOUT_SECONDS

AGENT = "Agent"


class _Saved(NamedTuple):
    """What a copy of the opponents is made from."""

    bots: Constant
    setup: Setup
    chance: Chance
    hands: int
    hand: HandState | None
    memories: list[bytes | None]
    leaving: list[bool]
    faults: list[Fault]


class Opponents:
    """One life of each bot. It is also their Recorder.

    A copy begins new lives, gives them the memories of these, and plays the hand under way again
    without telling them.
    """

    def __init__(self, bots: Constant, setup: Setup, chance: Chance) -> None:
        self.faults: list[Fault] = []
        self.playing: Hand | None = None
        self.record: HandRecord | None = None  # once that hand is over
        self.is_broken = False  # by Ctrl-C, in the middle of a bot's call
        self._bots, self._setup, self._chance, self._hands = bots, setup, chance, 0
        self._asked: Letter | None = None
        self._replaying: deque[Move] | None = None  # the moves that are yet to be made again
        self._runtime = SimulatedRuntime()
        self._context = Context(self._runtime, self, TIMEOUT_SECONDS, RETRIES)
        self._purse = purse = setup.purses[0]
        self._instances: list[Any] = [bot.instance(TIMEOUT_SECONDS) for bot in bots]
        self._guards = [
            Guard(
                self._runtime,
                bot.name,
                instance,
                purse,
                chance.at("bot", bot.name).rng(),
                math.inf,  # no other thread is here to keep a clock
                self,
            )
            for bot, instance in zip(bots, self._instances)
        ]
        agent = PlayerRef(AGENT, purse, self._ask, frozenset())
        self._players = [agent, *(guard.ref(purse) for guard in self._guards)]
        self._tell_bots(StartGame(1, tuple(each.name for each in self._players), purse))

    def __getstate__(self) -> _Saved:
        memories = [
            None if each.player is None else memory_of(each.player, each.scope, bot.name)
            for bot, each in zip(self._bots, self._instances)
        ]
        hand = HandState(self.playing, TIMEOUT_SECONDS, RETRIES) if self.playing else None
        leaving = [guard.is_leaving for guard in self._guards]
        table = self._bots, self._setup, self._chance, self._hands
        return _Saved(*table, hand, memories, leaving, self.faults)

    def __setstate__(self, saved: _Saved) -> None:
        Opponents.__init__(self, saved.bots, saved.setup, saved.chance)
        self._play_on()
        self._hands, self.faults = saved.hands, saved.faults
        for instance, memory in zip(self._instances, saved.memories):
            if memory and instance.player is not None:
                remember(instance.player, instance.scope, memory)
        for guard in compress(self._guards, saved.leaving):
            guard.dismiss()
        if saved.hand:
            self._play_again(saved.hand.hand)

    @property
    def spot(self) -> Spot | None:
        """The agent's, if it is to act."""
        return self._asked.message if self._asked else None

    def deal(self, seat: int) -> None:
        """Begin a hand with the agent in `seat`, and play on to its turn or the end."""
        self._hands += 1
        turn = -seat % len(self._players)
        players = self._players[turn:] + self._players[:turn]
        setup = self._setup._replace(number=self._hands, names=tuple(p.name for p in players))
        self._play(new_hand(setup, shuffle(setup, self._chance.at("deck", self._hands))), players)

    def answer(self, move: Move) -> None:
        letter, self._asked = self._asked, None
        assert letter and letter.reply
        letter.reply(move)
        self._play_on()

    def close(self) -> None:
        if not self.is_broken:
            self._tell_bots(EndGame(1, self._purse))
            for guard in self._guards:
                guard.stop(self._purse, lambda _: None)
            self._play_on()
        for guard in self._guards:
            guard.release()

    def hand(self, record: HandRecord) -> None:
        self.record = record

    def fault(self, fault: Fault) -> None:
        self.faults.append(fault)

    def remark(self, remark: Remark) -> None:
        pass  # prints are not captured here, and logs have gone to the log already

    def _play(self, hand: Hand, players: list[PlayerRef]) -> None:
        self.playing, self.record = hand, None
        self._runtime.start(Round(self._context, self._reported, players, hand))
        self._play_on()

    def _play_again(self, hand: Hand) -> None:
        if hand.turn is None:
            self.playing, self.record = hand, hand.settle()
            return
        relayed = {
            each.name: PlayerRef(each.name, each.purse, partial(self._relay, each), each.wants)
            for each in self._players
        }
        self._replaying = deque(_moves_in(hand))
        self._play(new_hand(hand.setup, hand.deck), [relayed[name] for name in hand.setup.names])

    def _relay(self, player: PlayerRef, letter: Letter) -> None:
        """Keep from the bots what they have heard already, and answer as they did."""
        if self._replaying is None:
            player.tell(letter)
        elif letter.reply and self._replaying:
            letter.reply(self._replaying.popleft())
        elif letter.reply:  # the agent's question, at which the original stands
            self._replaying = None
            player.tell(letter)

    def _ask(self, letter: Letter) -> None:
        self._asked = letter

    def _reported(self, message: object) -> None:
        if isinstance(message, HandRecord):
            self.hand(message)

    def _tell_bots(self, notice: object) -> None:
        for guard in self._guards:
            guard.inbox.tell(Letter(notice, self._purse, None, 0, None))

    def _play_on(self) -> None:
        self.is_broken = True
        try:
            self._runtime.drain()
        finally:
            show_caller()
        self.is_broken = False


def _moves_in(hand: Hand) -> Iterator[Move]:
    discards = {each.seat: each.discarded for each in hand.exchanges}
    for action in hand.history:
        if action.kind == DISCARD:
            yield Discard(discards[action.seat])
        elif action.kind in (BET, RAISE):
            yield Bet(action.total)
        elif action.kind in (CALL, CHECK, FOLD):
            yield Fold() if action.kind == FOLD else Call()

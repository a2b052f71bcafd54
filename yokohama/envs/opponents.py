"""A table of bots with one seat left open, played through real Rounds on the caller's thread."""

from collections import deque
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

from yokohama.actors.single_table import SingleTable
from yokohama.envs.memory import memory_of, remember
from yokohama.envs.pickling import Constant
from yokohama.guard.faults import Fault
from yokohama.guard.protocol import Letter, PlayerRef
from yokohama.messages import EndGame, Move, StartGame
from yokohama.messages.hand_state import HandState
from yokohama.messages.mixing import move_behind
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Hand
from yokohama.poker.table import BETTING_MOVES, DISCARD, Setup
from yokohama.poker.variants import new_hand, shuffle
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


class Opponents(SingleTable):
    """A table with one life of each bot, and an open seat for the agent.

    A copy begins new lives, gives them the memories of these, and plays the hand under way again
    without telling them.
    """

    def __init__(self, bots: Constant, setup: Setup, chance: Chance) -> None:
        super().__init__()
        self._bots, self._setup, self._chance, self._hands = bots, setup, chance, 0
        self._replaying: deque[Move] | None = None  # the moves that are yet to be made again
        self._purse = purse = setup.purses[0]
        self._instances: list[Any] = [bot.instance(TIMEOUT_SECONDS) for bot in bots]
        self._players = [self.open_seat(AGENT, purse)]
        for bot, instance in zip(bots, self._instances):
            if instance.gathers_notices:  # a copy would miss those that were waiting
                instance.gathers_notices = False
            rng = chance.at("bot", bot.name).rng()
            self._players.append(self.guard(bot.name, instance, purse, rng).ref(purse))
        self.tell_bots(StartGame(1, tuple(each.name for each in self._players), purse), purse)

    def __getstate__(self) -> _Saved:
        memories = [
            None if each.player is None else memory_of(each.player, each.scope, bot.name)
            for bot, each in zip(self._bots, self._instances)
        ]
        hand = HandState(self.playing, TIMEOUT_SECONDS, RETRIES) if self.playing else None
        leaving = [guard.is_leaving for guard in self.guards]
        table = self._bots, self._setup, self._chance, self._hands
        return _Saved(*table, hand, memories, leaving, self.faults)

    def __setstate__(self, saved: _Saved) -> None:
        Opponents.__init__(self, saved.bots, saved.setup, saved.chance)
        self.play_on()
        self._hands, self.faults = saved.hands, saved.faults
        for instance, memory in zip(self._instances, saved.memories):
            if memory and instance.player is not None:
                remember(instance.player, instance.scope, memory)
        for guard in compress(self.guards, saved.leaving):
            guard.dismiss()
        if saved.hand:
            self._play_again(saved.hand.hand)

    def deal(self, seat: int) -> None:
        """Begin a hand with the agent in `seat`, and play on to its turn or the end."""
        self._hands += 1
        turn = -seat % len(self._players)
        players = self._players[turn:] + self._players[:turn]
        setup = self._setup._replace(number=self._hands, names=tuple(p.name for p in players))
        self.begin(new_hand(setup, shuffle(setup, self._chance.at("deck", self._hands))), players)
        self.play_on()

    def close(self) -> None:
        if not self.is_broken:
            self.tell_bots(EndGame(1, self._purse), self._purse)
            for guard in self.guards:
                guard.stop(self._purse, lambda _: None)
            self.play_on()
        self.release()

    def _play_again(self, hand: Hand) -> None:
        if hand.turn is None:
            self.playing, self.record = hand, hand.settle()
            return
        relayed = {
            each.name: PlayerRef(each.name, each.purse, partial(self._relay, each), each.wants)
            for each in self._players
        }
        discards = {each.seat: each.discarded for each in hand.exchanges}
        self._replaying = deque(
            move_behind(kind, total, discards.get(seat, ()))
            for _, seat, kind, _, total in hand.history
            if kind in (*BETTING_MOVES, DISCARD)
        )
        self.begin(new_hand(hand.setup, hand.deck), [relayed[name] for name in hand.setup.names])
        self.play_on()

    def _relay(self, player: PlayerRef, letter: Letter) -> None:
        """While a copy replays its hand, answer with the recorded moves, and tell no bot."""
        if self._replaying is None:
            player.tell(letter)
        elif letter.reply and self._replaying:
            letter.reply(self._replaying.popleft())
        elif letter.reply:  # the agent's question, at which the original stands
            self._replaying = None
            player.tell(letter)

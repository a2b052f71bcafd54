"""Plays a scripted hand through a real Round, with a bot hearing all that its seat would."""

import random
from collections.abc import Callable, Mapping
from copy import copy
from typing import NamedTuple

from yokohama.actors.context import Context
from yokohama.actors.round import FREE_STATUSES, TOO_MANY_STATUSES, Round
from yokohama.bots.loading import check_class
from yokohama.guard.faults import Fault, Remark
from yokohama.guard.instance import Equipment, LocalInstance
from yokohama.guard.protocol import Heard, Letter, PlayerRef
from yokohama.messages import Call, Discard, EndGame, Move, RequestStatus, StartGame, Status
from yokohama.messages.answers import NoMove, spell
from yokohama.messages.mix import Mix
from yokohama.player import HOOKS, QUESTIONS, Player, notices_wanted
from yokohama.poker.chance import Chance
from yokohama.poker.record import HandRecord
from yokohama.poker.streams import SharedRandom
from yokohama.runtime.inbox import Tell
from yokohama.runtime.simulated import SimulatedRuntime
from yokohama.settings import RETRIES, TIMEOUT_SECONDS
from yokohama.testing.script import Script, with_cards


class Asked(NamedTuple):
    step: int  # how many actions the hand had
    answer: Move | Mix | Fault


class ScriptedRound:
    """It is also the Recorder of its own hand."""

    def __init__(
        self, script: Script, timeout: float = TIMEOUT_SECONDS, retries: int = RETRIES
    ) -> None:
        self.runtime = SimulatedRuntime()
        self.asked: list[Asked] = []
        self.faults: list[Fault] = []
        self.remarks: list[Remark] = []
        self.record: HandRecord | None = None
        self._hand = script.begin()
        self._moves = iter(script.moves)
        self._context = Context(self.runtime, self, timeout, retries)

    def start(self, players: Mapping[int, Tell]) -> None:
        """Seats that are not given follow the script, and then call and stand pat."""
        setup = self._hand.setup
        self._players = [
            PlayerRef(name, purse, self.address(players.get(seat, self._follow)), frozenset(HOOKS))
            for seat, (name, purse) in enumerate(zip(setup.names, setup.purses))
        ]
        for each in self._players:
            notice = StartGame(setup.game, setup.names, each.purse)
            each.tell(Letter(notice, each.purse, None, 0, None))
        self.runtime.start(Round(self._context, self._reported, self._players, self._hand))

    def rng(self, seed: str | int) -> random.Random:
        return SharedRandom(rng_for(seed)) if self._hand.streams else rng_for(seed)

    def asking(self, bot: Tell, last_step: int | None = None) -> Tell:
        """A seat that follows the script, while `bot` is asked what it would have done."""

        def ask(letter: Letter, statuses: int) -> None:
            spot, when = letter.message, (letter.purse, letter.number, letter.step)
            table = spot.setup, spot.history, spot.street, spot.board, spot.pot, spot.seat

            def note(answer: Move | Mix | Fault) -> None:
                if isinstance(answer, RequestStatus):
                    if statuses:
                        bot(Letter(Status(*table), *when, None))
                        ask(letter, statuses - 1)
                        return
                    answer = NoMove(spell(answer), TOO_MANY_STATUSES)
                self.asked.append(Asked(letter.step, answer))
                self._follow(letter)

            bot(Letter(copy(spot), *when, note, letter.rng_address))

        def receive(letter: Letter) -> None:
            if type(letter.message) not in QUESTIONS:
                bot(letter)
            elif last_step is None or letter.step <= last_step:
                ask(letter, FREE_STATUSES)
            else:
                self._follow(letter)

        return receive

    def address(self, receive: Tell) -> Tell:
        """Has `receive` take its messages in turns of its own, as a Guard does."""
        return self.runtime.start_watched("seat", receive).tell

    def run_guarded(self, on_end: Callable[[], None]) -> None:
        """`on_end` must finish the runtime."""
        self._on_end = on_end
        self.runtime.run()

    def run_here(self) -> None:
        """On this thread, with no clock, so that exceptions and debuggers work as usual."""
        self._on_end = lambda: None
        self.runtime.drain()

    def hand(self, record: HandRecord) -> None:
        self.record = record

    def fault(self, fault: Fault) -> None:
        self.faults.append(fault)

    def remark(self, remark: Remark) -> None:
        self.remarks.append(remark)

    def _follow(self, letter: Letter) -> None:
        if letter.reply and type(letter.message) in QUESTIONS:
            usual = Discard() if self._hand.drawing else Call()
            letter.reply(with_cards(self._hand, next(self._moves, usual)))
        elif letter.reply:
            letter.reply(Heard("", False))

    def _reported(self, message: object) -> None:
        if isinstance(message, HandRecord):
            self.hand(message)
            self._unheard = len(self._players)
            for each, purse in zip(self._players, message.purses):
                each.tell(Letter(EndGame(message.setup.game, purse), purse, None, 0, self._heard))

    def _heard(self, _: Heard) -> None:
        self._unheard -= 1
        if not self._unheard:
            self._on_end()


def rng_for(seed: str | int) -> random.Random:
    return Chance.from_seed(str(seed)).rng()


def started(
    bot: Player | type[Player],
    name: str,
    seed: str | int,
) -> LocalInstance:
    """A Player as it is, or a new one of a class."""
    cls = type(bot) if isinstance(bot, Player) else check_class(bot)
    instance = LocalInstance(notices_wanted(cls))
    if isinstance(bot, Player):
        instance.player = bot
    else:
        instance.adopt(cls.__new__(cls), 0, Equipment(name, rng_for(seed)), {})
        cls.__init__(instance.player)
        instance.start(0)
    instance.find_handlers()
    return instance


def start(instance: LocalInstance, name: str, rng: random.Random) -> None:
    if instance.scope:
        instance.scope.enter()  # it stays shown, as no other bot plays
        instance.scope.leave()
    instance.construct(0, Equipment(name, rng))
    instance.start(0)


def unguarded(instance: LocalInstance) -> Tell:
    """Delivers letters straight to a bot."""

    def receive(letter: Letter) -> None:
        if isinstance(rng := getattr(instance.player, "rng", None), SharedRandom):
            rng.cursor.move_to(letter.rng_address)
        move = instance.call(letter.purse, letter.message)
        if letter.reply:
            letter.reply(move if type(letter.message) in QUESTIONS else Heard("", False))

    return receive

"""Plays a scripted hand through a real Round, with a bot hearing all that its seat would."""

import random
from collections.abc import Callable, Mapping
from copy import copy
from functools import partial
from typing import NamedTuple

from yokohama.actors.round import FREE_STATUSES, TOO_MANY_STATUSES
from yokohama.actors.single_table import SingleTable
from yokohama.bots.loading import check_class
from yokohama.guard.faults import Fault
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
from yokohama.settings import RETRIES, TIMEOUT_SECONDS
from yokohama.testing.script import Script, with_cards


class Asked(NamedTuple):
    step: int  # how many actions the hand had
    answer: Move | Mix | Fault


class ScriptedRound(SingleTable):
    """A table that plays one scripted hand, as a whole game."""

    def __init__(
        self, script: Script, timeout: float = TIMEOUT_SECONDS, retries: int = RETRIES
    ) -> None:
        super().__init__(timeout, retries)
        self.asked: list[Asked] = []
        self.on_end: Callable[[], None] = lambda: None  # once every seat has heard EndGame
        self._hand = script.begin()
        self._moves = iter(script.moves)

    def start(self, players: Mapping[int, Tell]) -> None:
        """Seats that are not given follow the script, and then call and stand pat."""
        setup = self._hand.setup
        self._players = [
            PlayerRef(name, purse, self.queued(players.get(seat, self._follow)), frozenset(HOOKS))
            for seat, (name, purse) in enumerate(zip(setup.names, setup.purses))
        ]
        for each in self._players:
            notice = StartGame(setup.game, setup.names, each.purse)
            each.tell(Letter(notice, each.purse, None, 0, None))
        self.begin(self._hand, self._players)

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

    def queued(self, receive: Tell) -> Tell:
        """A function that queues messages for `receive`, so that it never runs inside the Round."""
        return self.runtime.start_watched("seat", receive).tell

    def _follow(self, letter: Letter) -> None:
        if letter.reply and type(letter.message) in QUESTIONS:
            usual = Discard() if self._hand.drawing else Call()
            letter.reply(with_cards(self._hand, next(self._moves, usual)))
        elif letter.reply:
            letter.reply(Heard("", False))

    def hand(self, record: HandRecord) -> None:
        self.record, self._unheard = record, len(self._players)
        for each, purse in zip(self._players, record.purses):
            each.tell(Letter(EndGame(record.setup.game, purse), purse, None, 0, self._heard))

    def _heard(self, _: Heard) -> None:
        self._unheard -= 1
        if not self._unheard:
            self.on_end()


def rng_for(seed: str | int) -> random.Random:
    return Chance.from_seed(str(seed)).rng()


def started(bot: Player | type[Player], name: str, seed: str | int) -> LocalInstance:
    """An Instance that wraps a Player, or a class that it first constructs and starts."""
    cls = type(bot) if isinstance(bot, Player) else check_class(bot)
    instance = LocalInstance(notices_wanted(cls))
    if isinstance(bot, Player):
        instance.player = bot
    else:
        instance.adopt(cls.__new__(cls), 0, Equipment(name, rng_for(seed)), {})
        instance.run(partial(cls.__init__, instance.player))
        instance.start(0)
    instance.find_handlers()
    return instance


def unguarded(instance: LocalInstance) -> Tell:
    """Delivers letters straight to a bot."""

    def receive(letter: Letter) -> None:
        if isinstance(rng := getattr(instance.player, "rng", None), SharedRandom):
            rng.cursor.move_to(letter.rng_address)
        move = instance.call(letter.purse, letter.message)
        if letter.reply:
            letter.reply(move if type(letter.message) in QUESTIONS else Heard("", False))

    return receive

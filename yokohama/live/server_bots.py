"""The bots that run in the repository, and play at whichever engine has their table."""

import logging
import sys
from collections import deque
from collections.abc import Sequence

from attrs import define

from yokohama import logs
from yokohama.bots.entries import Bot
from yokohama.bots.processes.isolated import MAX_PROCESSES
from yokohama.guard.faults import Fault, Remark, log_fault
from yokohama.guard.guard import Guard
from yokohama.guard.protocol import Heard, Letter
from yokohama.guard.wire import Wire, write_move, write_wants
from yokohama.live.broker import Broker
from yokohama.live.messages import BotMessage, PlayerMove
from yokohama.messages import Fold, Move
from yokohama.messages.mix import Mix
from yokohama.poker.chance import Chance
from yokohama.runtime.base import Runtime
from yokohama.text import say

MAX_BOTS = 1000
LOG_LENGTH = 500  # for each bot, until a hand takes them


class _BotLog:
    """One bot's faults and remarks. Its author sees them in the terminal as they come."""

    def __init__(self) -> None:
        self._entries: deque[Fault | Remark] = deque()
        self._is_full = False
        self._last_traceback = ""

    def fault(self, fault: Fault) -> None:
        log_fault(fault)
        self.show_traceback(fault)
        self._keep(fault)

    def remark(self, remark: Remark) -> None:
        _show(remark.player, remark.text)
        self._keep(remark)

    def show_traceback(self, fault: Fault) -> None:
        if fault.traceback and fault.traceback != self._last_traceback:
            self._last_traceback = fault.traceback
            _show(fault.player, fault.traceback)

    def take(self) -> list[Fault | Remark]:
        self._is_full = False
        return [self._entries.popleft() for _ in range(len(self._entries))]

    def _keep(self, entry: Fault | Remark) -> None:
        if len(self._entries) < LOG_LENGTH:
            self._entries.append(entry)
        elif not self._is_full:
            self._is_full = True
            text = f"[not kept from here: it has over {LOG_LENGTH} prints and faults in one hand]"
            when = entry.game, entry.number, entry.step
            self._entries.append(Remark(entry.player, entry.method, text, *when))


def _show(player: str, text: str) -> None:
    if logs.shown and logs.shown[1] == "json":
        logs.emit(logging.WARNING, "bot_output", player=player, text=text)
    else:
        say("\n".join(f"{player} | {line}" for line in text.splitlines()), sys.__stderr__)


@define
class _RunningBot:
    guard: Guard
    wants: list[str]  # the names of the notices that it has hooks for
    log: _BotLog
    turn: str | None = None  # the last that it was asked about
    move: PlayerMove | None = None  # the last that it made, which may be for an earlier turn


class ServerBots:
    """Starts and stops bots by key, and passes the engines' messages to them."""

    def __init__(self, runtime: Runtime, broker: Broker, chance: Chance) -> None:
        self._runtime = runtime
        self._broker = broker
        self._chance = chance
        self._bots: dict[str, _RunningBot] = {}

    @property
    def count(self) -> int:
        return len(self._bots)

    def limit_for(self, bot: Bot) -> int:
        """The count at which this bot can no longer be added."""
        return MAX_PROCESSES if bot.launcher.is_isolated else MAX_BOTS

    def add(self, key: str, name: str, bot: Bot, purse: int, timeout: float) -> None:
        """Start a bot. Raises RunError, with nothing changed, if its process cannot be started."""
        instance = bot.instance(timeout, is_threaded=True)
        rng, log = self._chance.at("bot", key).rng(), _BotLog()
        guard = Guard(self._runtime, name, instance, purse, rng, timeout, log, can_wait=False)
        self._bots[key] = _RunningBot(guard, write_wants(instance.wants), log)

    def remove(self, key: str, purse: int) -> None:
        if key not in self._bots:
            return
        guard = self._bots.pop(key).guard

        def stopped(_: Heard) -> None:
            guard.inbox.close()
            guard.release()

        guard.stop(purse, stopped)

    def leavers(self) -> list[str]:
        """The keys of those that have stopped, or whose hook has returned LeaveGame."""
        return [key for key, bot in self._bots.items() if bot.guard.is_leaving]

    def close(self) -> None:
        for bot in list(self._bots.values()):
            bot.guard.release()

    def wanted_notices(self, keys: Sequence[str]) -> dict[str, list[str]]:
        """For each of `keys` that is a bot, the names of the notices that it has hooks for."""
        return {key: self._bots[key].wants for key in keys if key in self._bots}

    def deliver(self, message: BotMessage) -> None:
        """A question is repeated until its answer arrives, but the bot is asked only once."""
        bot, turn = self._bots.get(message.key), message.turn
        if bot is None:
            if turn:  # it has left in mid-hand
                fold = PlayerMove(message.lease, message.key, turn, write_move(Fold()))
                self._broker.publish(message.engine, fold)
            return
        if turn and turn == bot.turn:
            if (move := bot.move) and move.turn == turn:
                self._broker.publish(message.engine, move)
            return

        def reply(answer: Move | Mix | Fault) -> None:
            assert turn
            if isinstance(answer, Fault):
                bot.log.show_traceback(answer)  # the engine logs the fault itself
                bot.move = PlayerMove(message.lease, message.key, turn, None, answer)
            else:
                bot.move = PlayerMove(message.lease, message.key, turn, write_move(answer))
            self._broker.publish(message.engine, bot.move)

        bot.turn = turn or bot.turn
        content, where = Wire().read(message.message), (message.number, message.step)
        bot.guard.inbox.tell(Letter(content, message.purse, *where, reply if turn else None))

    def take_logs(self, keys: Sequence[str], number: int) -> tuple[list[Fault], list[Remark]]:
        """These players' faults in hooks so far, and their prints, to store with hand `number`."""
        logged = [each for key in keys if key in self._bots for each in self._bots[key].log.take()]
        faults = [each for each in logged if isinstance(each, Fault)]
        remarks = [
            each if each.number == number else each._replace(step=0)  # from before this hand
            for each in logged
            if isinstance(each, Remark)
        ]
        return faults, remarks

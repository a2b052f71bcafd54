"""The bots that the repository hosts, for whichever engine has their table."""

from collections import deque
from collections.abc import Sequence

from yokohama.actors.host import Host
from yokohama.actors.journal import Fault, Remark, log_fault
from yokohama.actors.mail import Answer
from yokohama.actors.wire import Wire
from yokohama.bots.entries import Bot
from yokohama.bots.isolation import Cells
from yokohama.live.broker import Broker, Message
from yokohama.poker.chance import Chance
from yokohama.poker.record import HandRecord
from yokohama.runtime.base import Runtime


class HostedBots:
    """Also their journal. It keeps only the latest notes, until a hand claims them."""

    def __init__(self, runtime: Runtime, broker: Broker, chance: Chance) -> None:
        self.hosts: dict[str, Host] = {}
        self._runtime = runtime
        self._broker = broker
        self._chance = chance
        self._cells = Cells()
        self._moves: dict[str, Message] = {}  # each bot's latest
        self._notes: deque[Fault | Remark] = deque(maxlen=5000)

    def add(self, key: str, name: str, bot: Bot, purse: int, timeout: float) -> None:
        blueprint, chance = bot.blueprint(self._cells, key, timeout), self._chance.at("bot", key)
        self.hosts[key] = Host(self._runtime, name, blueprint, purse, chance, timeout, self)

    def remove(self, key: str, purse: int) -> None:
        if host := self.hosts.pop(key, None):
            host.stop(purse, lambda _: host.inbox.close())
            self._moves.pop(key, None)
            self._cells.close(keep=self.hosts)

    def close(self) -> None:
        self._cells.close()

    def deliver(self, letter: Message) -> None:
        """A question is repeated until its answer arrives, but the bot is asked only once."""
        key, turn = letter["player"], letter["turn"]
        if key not in self.hosts:
            return
        if turn and turn == self._moves.get(key, {}).get("turn"):
            if "answer" in self._moves[key]:
                self._broker.publish(letter["engine"], self._moves[key])
            return
        move = {"type": "move", "lease": letter["lease"], "player": key, "turn": turn}

        def reply(answer: Answer) -> None:
            move["answer"] = answer
            self._broker.publish(letter["engine"], move)

        if turn:
            self._moves[key] = move
        message, where = Wire().read(letter["message"]), (letter["number"], letter["step"])
        self.hosts[key].inbox.tell((message, letter["purse"], *where, reply if turn else None))

    def claim(self, record: HandRecord) -> tuple[Sequence[Fault], Sequence[Remark]]:
        """The faults in hooks of this hand's players so far, and what they printed in it."""
        notes = [self._notes.popleft() for _ in range(len(self._notes))]
        ours = [note for note in notes if note.player in record.setup.names]
        self._notes.extend(note for note in notes if note.player not in record.setup.names)
        faults = [note for note in ours if isinstance(note, Fault)]
        number = record.setup.number
        return faults, [note for note in ours if isinstance(note, Remark) and note.number == number]

    def fault(self, fault: Fault) -> None:
        log_fault(fault)
        self._notes.append(fault)

    def remark(self, remark: Remark) -> None:
        self._notes.append(remark)

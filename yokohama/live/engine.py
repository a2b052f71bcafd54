"""The engine as a service: it polls the repository, and runs a Game for each lease that it gets."""

import secrets
from functools import partial
from time import monotonic

from yokohama.actors.game import Game
from yokohama.actors.repository import Release
from yokohama.live.broker import REPOSITORY, Broker, Message
from yokohama.live.repository import LEASE_SECONDS
from yokohama.live.table import LiveTable
from yokohama.poker.record import HandRecord
from yokohama.runtime.actor import Actor
from yokohama.runtime.base import Runtime

POLL_SECONDS = 0.05


class LiveEngine(Actor):
    """A poll renews the leases in play, and carries each result until its lease is said to end."""

    def __init__(self, runtime: Runtime, broker: Broker) -> None:
        self._runtime = runtime
        self._broker = broker
        self._topic = f"engine.{secrets.token_hex(8)}"
        self._tables: dict[str, LiveTable] = {}
        self._heard = monotonic()
        inbox = runtime.spawn(self)
        broker.subscribe(self._topic, inbox.tell)
        inbox.tell({"type": "tick"})

    def on_receive(self, message: Message) -> None:
        if message["type"] == "tick":
            self._runtime.after(POLL_SECONDS, self.inbox, message)
            if monotonic() - self._heard > LEASE_SECONDS:
                self._drop(list(self._tables))
            for table in self._tables.values():
                table.repeat()
            self._poll()
        elif message["type"] == "leases":
            self._heard = monotonic()
            self._drop(message["ended"])
            for grant in message["grants"]:
                self._start(grant)
        elif leased := self._tables.get(message["lease"]):
            leased.receive(message)

    def _poll(self) -> None:
        results = {lease: table.result for lease, table in self._tables.items() if table.is_done}
        holding = [lease for lease in self._tables if lease not in results]
        poll = {"type": "poll", "engine": self._topic, "holding": holding, "results": results}
        self._broker.publish(REPOSITORY, poll)

    def _drop(self, leases: list[str]) -> None:
        for lease in leases:
            if table := self._tables.pop(lease, None):
                table.void()

    def _start(self, grant: Message) -> None:
        table = self._tables[grant["lease"]] = LiveTable(
            self._runtime, self._broker, self._topic, grant
        )
        game = Game(table.house, table.setup.game, table.players, table, partial(self._from, table))
        self._runtime.spawn(game).call(game.begin)

    def _from(self, table: LiveTable, message: object) -> None:
        """What a Game tells its repository. A Release with no record before it is a void hand."""
        if isinstance(message, HandRecord):
            table.hand(message)
        elif isinstance(message, Release):
            table.close()
            self.inbox.call(self._poll)

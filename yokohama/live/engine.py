"""The engine as a service: it polls the repository, and runs a Game for each lease that it gets."""

import secrets
from functools import partial
from time import monotonic

from yokohama.actors.game import Game
from yokohama.actors.repository import Release
from yokohama.live.broker import Broker
from yokohama.live.leases import LEASE_SECONDS
from yokohama.live.messages import (
    REPOSITORY,
    EnginePoll,
    Grant,
    Message,
    PlayerLeft,
    PlayerMove,
    PollReply,
)
from yokohama.live.service_actor import ServiceActor, Tick
from yokohama.live.table import LiveTable
from yokohama.poker.record import HandRecord
from yokohama.runtime.base import Runtime

POLL_SECONDS = 0.05


class _HandEnded:
    """Tells the engine to poll now, without waiting for the timer."""


class LiveEngine(ServiceActor):
    """Plays leased hands. Each poll renews their leases, and resends any result not yet taken."""

    def __init__(self, runtime: Runtime, broker: Broker) -> None:
        self._broker = broker
        self._topic = f"engine.{secrets.token_hex(8)}"
        self._tables: dict[str, LiveTable] = {}  # by lease
        self._last_reply = monotonic()
        self.serve(runtime, broker, self._topic, POLL_SECONDS)

    def handle(self, message: Message | Tick | _HandEnded) -> None:
        match message:
            case _HandEnded():
                self._poll()
            case Tick():
                if monotonic() - self._last_reply > LEASE_SECONDS:
                    self._drop(list(self._tables))
                for table in self._tables.values():
                    table.repeat()
                self._poll()
            case PollReply():
                self._last_reply = monotonic()
                self._drop(message.ended)
                for grant in message.grants:
                    self._start(grant)
            case PlayerMove() | PlayerLeft() if message.lease in self._tables:
                self._tables[message.lease].receive(message)

    def _poll(self) -> None:
        results = {lease: table.result for lease, table in self._tables.items() if table.is_done}
        playing = [lease for lease in self._tables if lease not in results]
        self._broker.publish(REPOSITORY, EnginePoll(self._topic, playing, results))

    def _drop(self, leases: list[str]) -> None:
        for lease in leases:
            if table := self._tables.pop(lease, None):
                table.void()

    def _start(self, grant: Grant) -> None:
        table = LiveTable(self.runtime, self._broker, self._topic, grant)
        self._tables[grant.lease] = table
        report = partial(self._hear_game, table)
        game = Game(table.context, table.setup.game, table.players, table, report)
        self.runtime.start(game)

    def _hear_game(self, table: LiveTable, message: object) -> None:
        """What a Game tells its repository. A Release with no record before it is a void hand."""
        if isinstance(message, HandRecord):
            table.hand(message)
        elif isinstance(message, Release):
            table.close()
            self.tell(_HandEnded())

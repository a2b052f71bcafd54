"""A web server's connection to the other services, and its copy of what they have published."""

import asyncio
import secrets
from itertools import count
from time import monotonic

from starlette.exceptions import HTTPException

from yokohama.guard.wire import write_move
from yokohama.live import messages
from yokohama.live.broker import Broker
from yokohama.live.messages import (
    REPOSITORY,
    WEB,
    HandUpdate,
    Message,
    PlayerMove,
    Snapshot,
    TableUpdate,
)
from yokohama.live.scheduler import normalized
from yokohama.messages import Move
from yokohama.messages.answers import copy_move

REPLY_SECONDS = 5
SILENT_SECONDS = 5  # without a snapshot, after which the server is not healthy
NOT_ANSWERING = "The repository is not answering: try again in a moment."


class Observer:
    """A Backend calls these methods as messages arrive from the other services."""

    def on_message(self, message: Message) -> None:
        """Any message that is not about one table or a reply."""

    def on_table(self, table: TableUpdate) -> None:
        """A table is new or has changed."""

    def on_hand(self, hand: HandUpdate) -> None:
        """A hand's state, which may be a repeat."""

    def on_void(self, game: int) -> None:
        """A table's hand has ended with no result."""

    def on_closed(self, game: int) -> None:
        """A table is gone."""


class Backend:
    """Sends commands and moves, keeps the tables and hands up to date, and tells its observers.

    Everything here runs on the event loop, except `_queue`, which the broker calls.
    """

    def __init__(self, broker: Broker) -> None:
        self.broker = broker
        self.id = f"web.{secrets.token_hex(8)}"  # also its topic
        self.bot_names: list[str] = []
        self.tables: dict[int, TableUpdate] = {}  # by game
        self.hands: dict[int, HandUpdate] = {}  # each table's latest
        self.observers: list[Observer] = []
        self._ready = asyncio.Event()
        self._last_snapshot = float("-inf")
        self._loop: asyncio.AbstractEventLoop | None = None
        self._moves: dict[int, PlayerMove] = {}  # the last at each table
        self._request_ids = count()
        self._waiting: dict[int, asyncio.Future[messages.Outcome]] = {}
        for topic in WEB, self.id:
            broker.subscribe(topic, self._queue)

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        self.tell(messages.SendSnapshot())

    def stop(self) -> None:
        self._loop = None

    def hears_repository(self) -> bool:
        return monotonic() - self._last_snapshot < SILENT_SECONDS

    def require_repository(self) -> None:
        """Raises a 503 if the repository has fallen silent, so that our copy may be stale."""
        if not self.hears_repository():
            raise HTTPException(503, NOT_ANSWERING)

    def rooms(self) -> dict[int, messages.RoomSummary]:
        return {game: table.room for game, table in self.tables.items() if table.room}

    def games_named(self, name: str) -> dict[str, int]:
        """The game numbers of the rooms of that name, by kind of room."""
        wanted = normalized(name.strip())
        return {x.kind: game for game, x in self.rooms().items() if normalized(x.id) == wanted}

    def tell(self, message: messages.ToRepository) -> None:
        self.broker.publish(REPOSITORY, message)

    async def ask(self, command: messages.Command) -> messages.Outcome:
        """Have the repository carry out a command. Raises a 503 if it does not reply."""
        number = next(self._request_ids)
        self._waiting[number] = asyncio.Future()
        try:
            self.tell(messages.CommandRequest(self.id, number, command))
            return await asyncio.wait_for(self._waiting[number], REPLY_SECONDS)
        except TimeoutError:
            raise HTTPException(503, NOT_ANSWERING) from None
        finally:
            del self._waiting[number]

    async def wait_ready(self) -> None:
        """Wait for the first snapshot. Raises a 503 if none comes."""
        if not self._ready.is_set():
            try:
                await asyncio.wait_for(self._ready.wait(), REPLY_SECONDS)
            except TimeoutError:
                raise HTTPException(503, NOT_ANSWERING) from None

    def send_move(self, hand: HandUpdate, turn: messages.Turn, move: Move) -> None:
        message = PlayerMove(hand.lease, hand.keys[turn.seat], turn.id, write_move(copy_move(move)))
        self._moves[hand.setup.game] = message
        self.broker.publish(hand.engine, message)

    def _queue(self, message: Message) -> None:
        if loop := self._loop:
            loop.call_soon_threadsafe(self._receive, message)

    def _receive(self, message: Message) -> None:
        match message:
            case messages.CommandReply():
                if (future := self._waiting.get(message.id)) and not future.done():
                    future.set_result(message.outcome)
            case messages.HandUpdate():
                self._update_hand(message)
            case TableUpdate():
                self._update_table(message)
            case _:
                for observer in self.observers:
                    observer.on_message(message)
                if isinstance(message, Snapshot):
                    self._update_all(message)

    def _update_all(self, snapshot: Snapshot) -> None:
        self.bot_names, self._last_snapshot = snapshot.bot_names, monotonic()
        for game in self.tables.keys() - {table.game for table in snapshot.tables}:
            self._update_table(TableUpdate(game, None, is_closed=True))
        for table in snapshot.tables:
            self._update_table(table)
        self._ready.set()

    def _update_hand(self, hand: HandUpdate) -> None:
        game = hand.setup.game
        table, last, move = self.tables.get(game), self.hands.get(game), self._moves.get(game)
        if not table or table.lease != hand.lease:
            return  # its engine has lost the lease, and does not know it yet
        if last and last.record and last.lease == hand.lease:
            return  # the engine's repeat has arrived after the repository's result
        self.hands[game] = hand
        if hand.turn and move and hand.turn.id == move.turn:
            self.broker.publish(hand.engine, move)  # the same turn is still open, so it was lost
        for observer in self.observers:
            observer.on_hand(hand)

    def _update_table(self, table: TableUpdate) -> None:
        game = table.game
        if table == self.tables.get(game):
            return
        self.tables[game] = table
        if (hand := self.hands.get(game)) and hand.lease != table.lease and not hand.record:
            del self.hands[game]
            for observer in self.observers:
                observer.on_void(game)
        for observer in self.observers:
            observer.on_table(table)
        if table.is_closed:
            del self.tables[game]
            self.hands.pop(game, None)
            self._moves.pop(game, None)
            for observer in self.observers:
                observer.on_closed(game)

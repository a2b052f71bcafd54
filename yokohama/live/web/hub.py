"""A web server's picture of the other services, and its line to them. It runs on the loop."""

import asyncio
import secrets
from collections.abc import Callable
from itertools import count

from starlette.exceptions import HTTPException

from yokohama.actors.mail import Answer
from yokohama.live.broker import REPOSITORY, WEB, Broker, Message
from yokohama.live.web.state import HandState

ANSWER_SECONDS = 5
AWAY = "The repository is not answering: try again in a moment."


class Hub:
    def __init__(self, broker: Broker) -> None:
        self.broker = broker
        self.id = f"web.{secrets.token_hex(8)}"
        self.world: Message = {}  # the repository's last full account, less its tables
        self.tables: dict[int, Message] = {}
        self.hands: dict[int, HandState] = {}  # each table's latest
        self.listeners: list[Callable[[str, Message], None]] = []
        self.ready = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._moves: dict[int, Message] = {}  # the last at each table
        self._ids = count()
        self._waiting: dict[int, asyncio.Future[Message]] = {}
        for topic in WEB, self.id:
            broker.subscribe(topic, self._hear)

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        self.tell({"type": "hello"})

    def stop(self) -> None:
        self._loop = None

    def tell(self, message: Message) -> None:
        self.broker.publish(REPOSITORY, message)

    async def ask(self, request: Message) -> Message:
        """The repository's reply, which may be a `refusal`. Raises a 503 if there is none."""
        number = next(self._ids)
        future: asyncio.Future[Message] = asyncio.Future()
        self._waiting[number] = future
        try:
            self.tell(request | {"reply_to": self.id, "id": number})
            return await asyncio.wait_for(future, ANSWER_SECONDS)
        except TimeoutError:
            raise HTTPException(503, AWAY) from None
        finally:
            del self._waiting[number]

    async def wait_ready(self) -> None:
        if not self.ready.is_set():
            try:
                await asyncio.wait_for(self.ready.wait(), ANSWER_SECONDS)
            except TimeoutError:
                raise HTTPException(503, AWAY) from None

    def move(self, hand: HandState, key: str, turn: str, answer: Answer) -> None:
        move = {"type": "move", "lease": hand.lease, "player": key, "turn": turn, "answer": answer}
        self._moves[hand.setup.game] = move
        self.broker.publish(hand.engine, move)

    def _hear(self, message: Message) -> None:
        if loop := self._loop:
            loop.call_soon_threadsafe(self._receive, message)

    def _receive(self, message: Message) -> None:
        kind = message["type"]
        if kind == "reply":
            if (future := self._waiting.get(message["id"])) and not future.done():
                future.set_result(message)
        elif kind == "hand":
            self._hand(message)
        elif kind == "table":
            self._table(message)
        elif kind == "world":
            tables = {table["game"]: table for table in message.pop("tables")}
            self.world = message
            self._notify(kind, message)
            for game in self.tables.keys() - tables.keys():
                self._table({"game": game, "lease": None, "ended": True})
            for table in tables.values():
                self._table(table)
            self.ready.set()
        else:
            self._notify(kind, message)

    def _hand(self, message: Message) -> None:
        game = message["setup"][0]
        last = self.hands.get(game)
        # An engine that has lost its lease may not know it yet, and a repeat can trail the result.
        is_leased = self.tables.get(game, {}).get("lease") == message["lease"]
        if is_leased and not (last and last.record and last.lease == message["lease"]):
            hand = self.hands[game] = HandState(message)
            if hand.turn and hand.turn["id"] == self._moves.get(game, {}).get("turn"):
                self.broker.publish(hand.engine, self._moves[game])  # it did not arrive
            self._notify("hand", {"game": game})

    def _table(self, table: Message) -> None:
        game = table["game"]
        if table == self.tables.get(game):
            return
        self.tables[game] = table
        if (hand := self.hands.get(game)) and hand.lease != table["lease"] and not hand.record:
            del self.hands[game]
            self._notify("void", {"game": game})
        self._notify("table", table)
        if table.get("ended") or ("room" in table and not any(table["room"]["chairs"])):
            del self.tables[game]
            self.hands.pop(game, None)
            self._moves.pop(game, None)
            self._notify("closed", {"game": game})

    def _notify(self, kind: str, message: Message) -> None:
        for listener in self.listeners:
            listener(kind, message)

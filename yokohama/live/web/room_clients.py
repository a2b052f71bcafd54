"""Who is connected to which room, and what each of them is sent."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import asdict

from yokohama.live.messages import Chair, HandUpdate, RoomSummary, TableUpdate
from yokohama.live.web.backend import Backend, Observer
from yokohama.live.web.room_events import Event, HandEvents
from yokohama.live.web.room_moves import room_move
from yokohama.live.web.schemas import Json

_SPECTATOR = {"id": "spectator", "name": "Spectator", "money": 0}
MAX_UNSENT = 1000  # frames, after which a client that does not read is dropped


class Client:
    """One connection. A spectator's key matches no seat, so nothing private is for them."""

    def __init__(self, key: str, wants_scenes: bool) -> None:
        self.key = key
        self.wants_scenes = wants_scenes
        self.game = 0
        self.unanswered_pings = 0
        self.answered = ""  # the id of the last turn that it played
        self.outbox: asyncio.Queue[str | None] = asyncio.Queue()
        self.overflowed = asyncio.Event()

    def send(self, text: str) -> None:
        if self.outbox.qsize() < MAX_UNSENT:
            self.outbox.put_nowait(text)
        else:
            self.overflowed.set()

    def send_error(self, error: str, **more: object) -> None:
        self.send(_encode({"message_type": "error", "error": error, **more}))

    def ping(self, is_healthy: bool) -> None:
        self.unanswered_pings += 1
        self.send(_encode({"message_type": "ping", "healthy": is_healthy}))

    def close(self, *, for_good: bool = True) -> None:
        """Close after the frames that wait. Unless `for_good`, the client should reconnect."""
        if for_good:
            self.send(_encode({"message_type": "disconnect"}))
        self.outbox.put_nowait(None)


class RoomClients(Observer):
    """This web server's WebSockets. It sends them their room's events, and passes on moves."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.by_game: dict[int, set[Client]] = defaultdict(set)
        self._events: dict[int, HandEvents] = {}
        self._rooms: dict[int, RoomSummary] = {}  # as the clients last heard of them
        backend.observers.append(self)

    def connected_keys(self) -> list[str]:
        return [client.key for clients in self.by_game.values() for client in clients if client.key]

    def add(self, client: Client, game: int, seat: str) -> None:
        client.game = game
        self.by_game[game].add(client)
        room = self._rooms[game]
        own = _by_key(room).get(client.key)
        player = {"id": own.id, "name": own.name, "money": own.money} if own else _SPECTATOR
        greeting = {"message_type": "connect", "server_id": self.backend.id, "player": player}
        client.send(_encode(greeting | {"seat": seat}))
        self._send([client], [_room_update(room, "init", player["id"])])
        if (events := self._events.get(game)) and not events.is_over:
            self._send([client], events.replay(), self.backend.hands[game])

    def remove(self, client: Client) -> None:
        if clients := self.by_game.get(client.game):
            clients.discard(client)
            if not clients:
                del self.by_game[client.game]

    def in_game(self, game: int) -> list[Client]:
        return list(self.by_game.get(game, ()))

    def play(self, client: Client, frame: Json) -> None:
        hand = self.backend.hands.get(client.game)
        turn = hand.turn_of(client.key) if hand else None
        if not hand or not turn or client.answered == turn.id:
            client.send_error("It is not your turn.")
        else:
            client.answered = turn.id
            self.backend.send_move(hand, turn, room_move(hand, turn, frame))

    def on_table(self, table: TableUpdate) -> None:
        if (room := table.room) is None:
            return
        before, self._rooms[table.game] = self._rooms.get(table.game), room
        old, new = _by_key(before) if before else {}, _by_key(room)
        events = [
            _room_update(room, "player-removed", key, name=chair.name)
            for key, chair in old.items()
            if key not in new
        ]
        events += [_room_update(room, "player-added", key) for key in new if key not in old]
        clients = self.in_game(table.game)
        self._send(clients, events)
        if not events and before != room:  # purses, or who sits out: for the page alone
            pages = [client for client in clients if client.wants_scenes]
            self._send(pages, [_room_update(room, "init", None)])
        for client in clients:
            if client.key and client.key not in new:
                client.close()

    def on_hand(self, hand: HandUpdate) -> None:
        game = hand.setup.game
        if game in self._rooms:
            if game not in self._events or self._events[game].lease != hand.lease:
                self._events[game] = HandEvents(hand)
            self._send(self.in_game(game), self._events[game].advance(hand), hand)

    def on_void(self, game: int) -> None:
        if game in self._events:
            self._send(self.in_game(game), [self._events.pop(game).void()])

    def on_closed(self, game: int) -> None:
        self._events.pop(game, None)
        self._rooms.pop(game, None)
        for client in self.in_game(game):
            client.close()

    def _send(
        self, clients: Sequence[Client], events: Sequence[Event], hand: HandUpdate | None = None
    ) -> None:
        """Send the events. For our own page, the last public one also has the table to draw."""
        last = next((event for event in reversed(events) if event.public), None)
        for event in events:
            texts: dict[tuple[str, bool], str] = {}  # most clients get the same frame
            for client in clients:
                if message := event.for_player(client.key):
                    has_scene = bool(hand) and client.wants_scenes and event is last
                    form = client.key if client.key in event.private else "", has_scene
                    if form not in texts:
                        extra = (
                            {"scene": hand.scene | {"ids": hand.keys}} if hand and has_scene else {}
                        )
                        texts[form] = _encode(message | extra)
                    client.send(texts[form])


def _by_key(room: RoomSummary) -> dict[str, Chair]:
    return {chair.id: chair for chair in room.chairs if chair}


def _room_update(room: RoomSummary, event: str, key: object, **extra: str) -> Event:
    return Event(
        {
            "message_type": "room-update",
            "event": event,
            "room_id": room.id,
            "can_deal": room.can_deal,
            "player_id": key,
            "player_ids": [chair.id if chair else None for chair in room.chairs],
            "players": {chair.id: asdict(chair) for chair in room.chairs if chair},
            **extra,
        }
    )


def _encode(frame: Json) -> str:
    return json.dumps(frame, separators=(",", ":"))

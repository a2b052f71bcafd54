"""Who is connected to which room, and what each of them is sent."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

from yokohama.actors.mail import RUBBISH, Answer
from yokohama.live.broker import Message, encode
from yokohama.live.web.feed import Event, Feed
from yokohama.live.web.hub import Hub
from yokohama.live.web.state import HandState
from yokohama.poker.table import BET, DISCARD, FOLD
from yokohama.text import describe

MAX_UNSENT = 1000  # frames, after which a client that does not read is dropped


class Client:
    """One connection. A spectator's key matches no seat, so nothing private is for them."""

    def __init__(self, key: str, wants_scenes: bool) -> None:
        self.key = key
        self.wants_scenes = wants_scenes
        self.game = 0
        self.answered = ""  # the last turn
        self.outbox: asyncio.Queue[str | None] = asyncio.Queue()
        self.overflowed = asyncio.Event()

    def send(self, text: str) -> None:
        if self.outbox.qsize() < MAX_UNSENT:
            self.outbox.put_nowait(text)
        else:
            self.overflowed.set()

    def complain(self, error: str) -> None:
        self.send(encode({"message_type": "error", "error": error}))

    def dismiss(self, *, for_good: bool = True) -> None:
        """A close without a `disconnect` tells the client to try again."""
        if for_good:
            self.send(encode({"message_type": "disconnect"}))
        self.outbox.put_nowait(None)


class RoomDesk:
    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self.clients: dict[int, set[Client]] = defaultdict(set)  # by game
        self._feeds: dict[int, Feed] = {}
        self._chairs: dict[int, list[Message | None]] = {}
        hub.listeners.append(self._hear)

    def seated(self) -> list[str]:
        return [client.key for clients in self.clients.values() for client in clients if client.key]

    def enter(self, client: Client, game: int, player: Message) -> None:
        client.game = game
        self.clients[game].add(client)
        own = [each for each in self._chairs[game] if each and each["id"] == client.key]
        player = _player(own[0]) if own else player
        client.send(encode({"message_type": "connect", "server_id": self.hub.id, "player": player}))
        self._send([client], [Event(self._room_update(game, "init", player["id"]))])
        if (feed := self._feeds.get(game)) and not feed.is_over:
            self._send([client], feed.replay(), self.hub.hands[game])

    def exit(self, client: Client) -> None:
        if clients := self.clients.get(client.game):
            clients.discard(client)
            if not clients:
                del self.clients[client.game]

    def play(self, client: Client, message: Message) -> None:
        hand = self.hub.hands.get(client.game)
        turn = hand.turn_of(client.key) if hand else None
        if not hand or not turn or client.answered == turn["id"]:
            client.complain("It is not your turn.")
        else:
            client.answered = turn["id"]
            self.hub.move(hand, client.key, turn["id"], translate(hand, turn, message))

    def _hear(self, kind: str, message: Message) -> None:
        game = message.get("game", 0)
        clients = self.clients.get(game, ())
        if kind == "table" and "room" in message:
            self._reseat(game, message["room"]["chairs"])
        elif kind == "hand" and game in self._chairs:
            hand = self.hub.hands[game]
            if game not in self._feeds or self._feeds[game].lease != hand.lease:
                self._feeds[game] = Feed(hand)
            self._send(list(clients), self._feeds[game].advance(hand), hand)
        elif kind == "void" and game in self._feeds:
            self._send(list(clients), [self._feeds.pop(game).void()])
        elif kind == "closed":
            self._feeds.pop(game, None)
            self._chairs.pop(game, None)
            for client in clients:
                client.dismiss()

    def _reseat(self, game: int, chairs: list[Message | None]) -> None:
        before, self._chairs[game] = self._chairs.get(game, []), chairs
        old, new = ({each["id"]: each for each in side if each} for side in (before, chairs))
        updates = [("player-removed", key) for key in old if key not in new]
        updates += [("player-added", key) for key in new if key not in old]
        events = [
            Event(self._room_update(game, event, key, old.get(key))) for event, key in updates
        ]
        clients = list(self.clients.get(game, ()))
        self._send(clients, events)
        if not events and before != chairs:  # purses, or who sits out: for the page alone
            pages = [client for client in clients if client.wants_scenes]
            self._send(pages, [Event(self._room_update(game, "init", None))])
        for client in clients:
            if client.key and client.key not in new:
                client.dismiss()

    def _room_update(
        self, game: int, event: str, key: str | None, gone: Message | None = None
    ) -> Message:
        chairs = self._chairs[game]
        return {
            "message_type": "room-update",
            "event": event,
            "room_id": self.hub.tables[game]["room"]["id"],
            "player_id": key,
            "player_ids": [each and each["id"] for each in chairs],
            "players": {each["id"]: each for each in chairs if each},
        } | ({"name": gone["name"]} if gone else {})

    def _send(
        self, clients: Sequence[Client], events: Sequence[Event], hand: HandState | None = None
    ) -> None:
        """For the page, the last public event also carries the table as it should now be drawn."""
        last = next((event for event in reversed(events) if event.public), None)
        for event in events:
            texts: dict[tuple[str, bool], str] = {}
            for client in clients:
                if message := event.for_player(client.key):
                    has_scene = bool(hand) and client.wants_scenes and event is last
                    form = client.key if client.key in event.private else "", has_scene
                    if form not in texts:
                        extra = (
                            {"scene": hand.scene | {"ids": hand.keys}} if hand and has_scene else {}
                        )
                        texts[form] = encode(message | extra)
                    client.send(texts[form])


def _player(chair: Message) -> Message:
    return {key: chair[key] for key in ("id", "name", "money")}


def translate(hand: HandState, turn: Message, message: Message) -> Answer:
    """A `bet` or `cards-change` in the engine's terms. What is malformed uses up a retry."""
    seat, is_bet = turn["seat"], message["message_type"] == "bet"
    value = message.get("bet" if is_bet else "cards")
    if not is_bet:
        cards = hand.cards[seat]
        if isinstance(value, list) and all(
            type(at) is int and 0 <= at < len(cards) for at in value
        ):
            return DISCARD, [cards[at] for at in value]
        return RUBBISH, (describe(value), f"cards must list positions from 0 to {len(cards) - 1}")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or value < -1:
        return RUBBISH, (describe(value), "a bet is a whole number of chips, or -1 to fold")
    if value == -1:
        return FOLD, 0
    bet = hand.seats[seat].bet
    least, most = turn["min_bet"] - bet, turn["max_bet"] - bet
    if not turn["drawing"] and value != turn["to_call"] and not least <= value <= most:
        raising = f", or {least} to {most} to raise" if turn["can_raise"] else ""
        return RUBBISH, (describe(value), f"add {turn['to_call']} to call{raising}")
    return BET, bet + value

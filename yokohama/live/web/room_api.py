"""The rooms' routes: joining, the WebSockets, and what the table page asks for."""

import asyncio
import base64
import hashlib
import json
import secrets
from contextlib import suppress
from typing import NamedTuple

from fastapi import APIRouter, Request, WebSocket, WebSocketDisconnect
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from yokohama.live.broker import Message
from yokohama.live.rooms import GAMES
from yokohama.live.web.guards import (
    ADDRESS_RATE,
    RateLimit,
    address_of,
    fields_of,
    is_own_origin,
    name_from,
)
from yokohama.live.web.room_desk import Client, RoomDesk

COOKIE = "yokohama_session"
MAX_CLIENTS = 2000
MESSAGE_RATE = 100  # a second, on one connection
POLICY = 1008  # the WebSocket close code for a broken rule


class Session(NamedTuple):
    """The cookie. Its secret is random and its own, and the player's id is a hash of that, so
    every web server honours it without a shared key. The rest is what the player chose."""

    secret: str
    name: str
    room: str

    @property
    def id(self) -> str:
        return hashlib.sha256(self.secret.encode()).hexdigest()[:24]

    def cookie(self) -> str:
        return base64.urlsafe_b64encode(json.dumps(self).encode()).decode().rstrip("=")


def session_of(connection: HTTPConnection) -> Session | None:
    with suppress(ValueError, TypeError, AttributeError, RecursionError, HTTPException):
        secret, name, room = json.loads(
            base64.urlsafe_b64decode(connection.cookies.get(COOKIE, "") + "==")
        )
        if len(bytes.fromhex(secret)) == 32:
            fields = {"name": name, "room": room}
            return Session(secret, name_from(fields), name_from(fields, "room", required=False))
    return None


def room_routes(desk: RoomDesk) -> APIRouter:
    router, hub, strangers = APIRouter(tags=["rooms"]), desk.hub, RateLimit(ADDRESS_RATE)

    async def form_of(request: Request) -> dict[str, str]:
        strangers.require(address_of(request))
        if not is_own_origin(request):
            raise HTTPException(403, "That request came from another site.")
        return await fields_of(request)

    @router.post("/join")
    async def join(request: Request) -> JSONResponse:
        """Take a `name` and an optional `room-id`, and set the session cookie."""
        fields, old = await form_of(request), session_of(request)
        name, room = name_from(fields), name_from(fields, "room-id", required=False)
        session = Session(
            old.secret if old and old.name == name else secrets.token_hex(32), name, room
        )
        response = JSONResponse(
            {"message": "Now connect to /poker/texas-holdem or /poker/traditional."}
        )
        is_secure = request.url.scheme == "https"
        response.set_cookie(
            COOKIE, session.cookie(), httponly=True, samesite="lax", secure=is_secure
        )
        return response

    @router.get("/rooms")
    async def rooms(request: Request) -> JSONResponse:
        """The public rooms, and the bots that can be added."""
        strangers.require(address_of(request))
        await hub.wait_ready()
        every = [table["room"] for table in hub.tables.values() if "room" in table]
        public = [
            {"id": room["id"], "game_type": room["kind"], "seats": room["chairs"]}
            for room in every
            if room["public"]
        ]
        return JSONResponse({"rooms": public, "bots": hub.world.get("menu", [])})

    @router.post("/seat")
    async def seat(request: Request) -> JSONResponse:
        """For a seated player. `action` is sit-in, add-bot (by name) or remove-bot (by id)."""
        fields, session = await form_of(request), session_of(request)
        if not session or fields.get("action") not in ("sit-in", "add-bot", "remove-bot"):
            raise HTTPException(
                400, "Join first, and send an action: sit-in, add-bot or remove-bot."
            )
        reply = await hub.ask(
            {"type": fields["action"], "player": session.id, "bot": fields.get("bot", "")}
        )
        return JSONResponse({"message": reply.get("refusal", "")})

    @router.websocket("/poker/{kind}")
    async def table(socket: WebSocket, kind: str) -> None:
        crowd = sum(map(len, desk.clients.values()))
        is_welcome = crowd < MAX_CLIENTS and strangers.allows(address_of(socket))
        if kind not in GAMES or not is_own_origin(socket) or not is_welcome:
            await socket.close(POLICY)
            return
        await socket.accept()
        session, watched = session_of(socket), socket.query_params.get("watch")
        client = Client(
            session.id if session and watched is None else "", "scene" in socket.query_params
        )
        tasks = [
            asyncio.create_task(_write(socket, client)),
            asyncio.create_task(client.overflowed.wait()),
        ]
        try:
            try:
                await _admit(desk, client, kind, session, watched)
                tasks.append(asyncio.create_task(_read(socket, desk, client)))
            except HTTPException as refusal:
                client.complain(refusal.detail)
                client.dismiss(for_good=refusal.status_code != 503)
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            desk.exit(client)
            for task in tasks:
                task.cancel()

    return router


async def _admit(
    desk: RoomDesk, client: Client, kind: str, session: Session | None, watched: str | None
) -> None:
    """Put a client in its room. Raises a 503 if it is worth trying again, or else a 4xx."""
    hub = desk.hub
    await hub.wait_ready()
    if watched is not None:
        rooms = {game: table["room"] for game, table in hub.tables.items() if "room" in table}
        game = {room["id"]: game for game, room in rooms.items() if room["kind"] == kind}.get(
            watched
        )
    elif session:
        request = {"player": session.id, "name": session.name, "kind": kind, "room": session.room}
        reply = await hub.ask({"type": "join"} | request)
        if "refusal" in reply:
            raise HTTPException(
                503 if reply["passing"] else 409, f"{reply['refusal'].capitalize()}."
            )
        game = reply["game"]
    else:
        raise HTTPException(403, "Join first: POST /join with a name, and send back its cookie.")
    if game not in hub.tables:
        raise HTTPException(404, "Nobody is in that room.")
    for other in list(desk.clients.get(game, ())):
        if client.key and other.key == client.key:  # one connection to a seat: the newest
            desk.exit(other)
            other.complain("Your seat was opened somewhere else.")
            other.dismiss()
    desk.enter(client, game, {"id": "spectator", "name": "Spectator", "money": 0})


async def _write(socket: WebSocket, client: Client) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):
        while (text := await client.outbox.get()) is not None:
            await socket.send_text(text)
        await socket.close()


async def _read(socket: WebSocket, desk: RoomDesk, client: Client) -> None:
    rate = RateLimit(MESSAGE_RATE)
    while (frame := await socket.receive())["type"] == "websocket.receive":
        if not rate.allows(""):
            with suppress(WebSocketDisconnect, RuntimeError):
                await socket.close(POLICY, f"more than {MESSAGE_RATE} messages a second")
            return
        message = read_frame(frame.get("text") or frame.get("bytes") or "")
        if message["message_type"] in ("bet", "cards-change"):
            desk.play(client, message)
        elif message["message_type"] == "disconnect":
            desk.hub.tell({"type": "leave", "player": client.key})
            desk.exit(client)
            client.dismiss()
        else:
            client.complain(
                "Send a JSON object whose message_type is bet, cards-change or disconnect."
            )


def read_frame(data: str | bytes) -> Message:
    with suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(data), dict):
            return {"message_type": None} | message
    return {"message_type": None}

"""One WebSocket, from its admission to its close."""

import asyncio
import json
from contextlib import suppress

from fastapi import WebSocket, WebSocketDisconnect
from starlette.exceptions import HTTPException

from yokohama.live.broker import Message
from yokohama.live.web.guards import RateLimit
from yokohama.live.web.room_desk import Client, RoomDesk
from yokohama.live.web.session import Session, session_of

MESSAGE_RATE = 100  # a second, on one connection
POLICY = 1008  # the WebSocket close code for a broken rule
_NOT_A_MESSAGE = "Send a JSON object whose message_type is bet, cards-change or disconnect."


async def attend(socket: WebSocket, desk: RoomDesk, kind: str) -> None:
    await socket.accept()
    session, watched = session_of(socket), socket.query_params.get("watch")
    key = session.id if session and watched is None else ""
    client = Client(key, "scene" in socket.query_params)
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


async def _admit(
    desk: RoomDesk, client: Client, kind: str, session: Session | None, watched: str | None
) -> None:
    """Put a client in its room. Raises a 503 if it is worth trying again, or else a 4xx."""
    hub = desk.hub
    await hub.wait_ready()
    if watched is not None:
        rooms = {game: table["room"] for game, table in hub.tables.items() if "room" in table}
        games = {room["id"]: game for game, room in rooms.items() if room["kind"] == kind}
        game = games.get(watched)
    elif session:
        request = {"player": session.id, "name": session.name, "kind": kind, "room": session.room}
        reply = await hub.ask({"type": "join"} | request)
        if "refusal" in reply:
            status = 503 if reply["passing"] else 409
            raise HTTPException(status, f"{reply['refusal'].capitalize()}.")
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
            client.complain(_NOT_A_MESSAGE)


def read_frame(data: str | bytes) -> Message:
    with suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(data), dict):
            return {"message_type": None} | message
    return {"message_type": None}

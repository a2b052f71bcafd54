"""One WebSocket, from when it opens until it closes."""

import asyncio
from contextlib import suppress

from fastapi import WebSocket, WebSocketDisconnect
from starlette.exceptions import HTTPException

from yokohama.live.messages import JoinRoom, LeaveRoom, Refused, RoomJoined
from yokohama.live.web.limits import RateLimit
from yokohama.live.web.room_clients import Client, RoomClients
from yokohama.live.web.room_moves import read_frame
from yokohama.live.web.session import Session, session_of

MESSAGE_RATE = 100  # a second, on one connection
PING_SECONDS = 1
MAX_UNANSWERED_PINGS = 6
POLICY_VIOLATION = 1008  # the WebSocket close code for a broken rule
_NOT_A_MESSAGE = "Send a JSON object whose message_type is bet, cards-change or disconnect."


async def serve_socket(socket: WebSocket, clients: RoomClients, kind: str) -> None:
    await socket.accept()
    session, watched = session_of(socket), socket.query_params.get("watch")
    key = session.key if session and watched is None else ""
    client = Client(key, "scene" in socket.query_params)
    tasks = [
        asyncio.create_task(_write(socket, client)),
        asyncio.create_task(client.overflowed.wait()),
    ]
    try:
        try:
            await _enter_room(clients, client, kind, session, watched)
            if "ping" in socket.query_params:
                tasks.append(asyncio.create_task(_ping_until_silent(clients, client)))
            tasks.append(asyncio.create_task(_read(socket, clients, client)))
        except HTTPException as refusal:
            client.send_error(refusal.detail, status=refusal.status_code)
            client.close(for_good=refusal.status_code != 503)
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        clients.remove(client)
        for task in tasks:
            task.cancel()


async def _enter_room(
    clients: RoomClients, client: Client, kind: str, session: Session | None, watched: str | None
) -> None:
    """Put a client in its room. Raises a 503 if it is worth trying again, or else a 4xx."""
    backend = clients.backend
    await backend.wait_ready()
    seat = ""
    if watched is not None:
        game = backend.games_named(watched).get(kind)
    elif session:
        sits_in = not client.wants_scenes  # the page reconnects unasked, and has a button for this
        outcome = await backend.ask(
            JoinRoom(session.key, session.name, kind, session.room, sits_in)
        )
        if isinstance(outcome, Refused):
            status = 503 if outcome.is_temporary else 409
            raise HTTPException(status, f"{outcome.reason.capitalize()}.")
        assert isinstance(outcome, RoomJoined)
        game, seat = outcome.game, outcome.seat
    else:
        raise HTTPException(403, "Join first: POST /join with a name, and send back its cookie.")
    if game is None or game not in backend.tables:
        raise HTTPException(404, "Nobody is in that room.")
    for other in clients.in_game(game):
        if client.key and other.key == client.key:  # one connection to a seat: the newest
            clients.remove(other)
            other.send_error("Your seat was opened somewhere else.")
            other.close()
    clients.add(client, game, seat)


async def _ping_until_silent(clients: RoomClients, client: Client) -> None:
    """A script cannot see the WebSocket protocol's own pings, so the page gets these. It
    reconnects when they stop, and each tells it whether the repository is being heard."""
    while client.unanswered_pings < MAX_UNANSWERED_PINGS:
        client.ping(clients.backend.hears_repository())
        await asyncio.sleep(PING_SECONDS)


async def _write(socket: WebSocket, client: Client) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):
        while (text := await client.outbox.get()) is not None:
            await socket.send_text(text)
        await socket.close()


async def _read(socket: WebSocket, clients: RoomClients, client: Client) -> None:
    rate = RateLimit(MESSAGE_RATE)
    while (frame := await socket.receive())["type"] == "websocket.receive":
        if not rate.allows(""):
            with suppress(WebSocketDisconnect, RuntimeError):
                await socket.close(POLICY_VIOLATION, f"more than {MESSAGE_RATE} messages a second")
            return
        message = read_frame(frame.get("text") or frame.get("bytes") or "")
        if message["message_type"] in ("bet", "cards-change"):
            clients.play(client, message)
        elif message["message_type"] == "pong":
            client.unanswered_pings = 0
        elif message["message_type"] == "disconnect":
            clients.backend.tell(LeaveRoom(client.key))
            clients.remove(client)
            client.close()
        else:
            client.send_error(_NOT_A_MESSAGE)

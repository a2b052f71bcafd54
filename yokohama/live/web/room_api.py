"""The rooms' routes: joining, the WebSockets, and what the table page asks for."""

import secrets

from fastapi import APIRouter, Request, WebSocket
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from yokohama.live.room import GAME_TYPES
from yokohama.live.web.guards import (
    ADDRESS_RATE,
    RateLimit,
    address_of,
    fields_of,
    is_own_origin,
    name_from,
)
from yokohama.live.web.room_desk import RoomDesk
from yokohama.live.web.room_socket import POLICY, attend
from yokohama.live.web.session import COOKIE, Session, session_of

MAX_CLIENTS = 2000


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
        secret = old.secret if old and old.name == name else secrets.token_hex(32)
        cookie, is_secure = Session(secret, name, room).cookie(), request.url.scheme == "https"
        message = "Now connect to /poker/texas-holdem or /poker/traditional."
        response = JSONResponse({"message": message})
        response.set_cookie(COOKIE, cookie, httponly=True, samesite="lax", secure=is_secure)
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
        if kind not in GAME_TYPES or not is_own_origin(socket) or not is_welcome:
            await socket.close(POLICY)
            return
        await attend(socket, desk, kind)

    return router

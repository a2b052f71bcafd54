"""The rooms' routes: joining, the WebSockets, and what the table page asks for."""

import secrets

from fastapi import APIRouter, Request, WebSocket
from fastapi.responses import JSONResponse, RedirectResponse, Response
from msgspec import to_builtins
from starlette.exceptions import HTTPException

from yokohama.live.messages import AddBot, Command, Refused, RemoveBot, SitIn
from yokohama.live.rooms.room import GAME_TYPES
from yokohama.live.web.fields import fields_of, name_from
from yokohama.live.web.limits import ADDRESS_RATE, RateLimit, address_of, is_own_origin, is_secure
from yokohama.live.web.room_clients import RoomClients
from yokohama.live.web.room_socket import POLICY_VIOLATION, serve_socket
from yokohama.live.web.session import Session, cookie_name, session_of, tabs_of

MAX_CLIENTS = 2000
MAX_TABS = 12  # whose cookies a browser keeps, so that its headers stay small


def room_routes(clients: RoomClients) -> APIRouter:
    router, backend = APIRouter(tags=["rooms"]), clients.backend
    by_address = RateLimit(ADDRESS_RATE)

    async def form_of(request: Request) -> dict[str, str]:
        by_address.require(address_of(request))
        if not is_own_origin(request):
            raise HTTPException(403, "That request came from another site.")
        return await fields_of(request)

    @router.post("/join")
    async def join(request: Request) -> Response:
        """Take a `name` and an optional `room-id`, and set the session cookie."""
        fields, old = await form_of(request), session_of(request)
        name, room = name_from(fields), name_from(fields, "room-id", required=False)
        own, connected = cookie_name(request), clients.connected_keys()
        others = {cookie: each for cookie, each in tabs_of(request).items() if cookie != own}
        closed = [cookie for cookie, each in others.items() if each.key not in connected]
        dropped = closed[: max(0, len(others) - MAX_TABS)]
        if not old and "tab" in request.query_params:  # a closed tab's seat may still be kept
            for cookie in [each for each in closed if others[each].name == name][-1:]:
                old, dropped = others[cookie], [*dropped, cookie]
        secret = old.secret if old and old.name == name else secrets.token_hex(32)
        response, secure = _joined(request, fields.get("game", "")), is_secure(request)
        # With no Path a cookie takes the folder of /join, which is right under a sub-path too.
        cookie = Session(secret, name, room).cookie()
        response.set_cookie(own, cookie, path=None, httponly=True, samesite="lax", secure=secure)
        for cookie in dropped:
            response.set_cookie(cookie, "", max_age=0, path=None, secure=secure)
        return response

    @router.get("/rooms")
    async def rooms(request: Request) -> JSONResponse:
        """The public rooms, and the bots that can be added."""
        by_address.require(address_of(request))
        await backend.wait_ready()
        public = [
            {"id": room.id, "game_type": room.kind, "seats": to_builtins(room.chairs)}
            for room in backend.rooms().values()
            if room.is_public
        ]
        return JSONResponse({"rooms": public, "bots": backend.bot_names})

    @router.post("/seat")
    async def seat(request: Request) -> JSONResponse:
        """For a seated player. `action` is sit-in, add-bot (by name) or remove-bot (by id)."""
        fields, session = await form_of(request), session_of(request)
        command = _seat_command(session.key, fields) if session else None
        if command is None:
            raise HTTPException(
                400, "Join first, and send an action: sit-in, add-bot or remove-bot."
            )
        outcome = await backend.ask(command)
        return JSONResponse({"message": outcome.reason if isinstance(outcome, Refused) else ""})

    @router.websocket("/poker/{kind}")
    async def table(socket: WebSocket, kind: str) -> None:
        connections = sum(map(len, clients.by_game.values()))
        is_allowed = connections < MAX_CLIENTS and by_address.allows(address_of(socket))
        if kind not in GAME_TYPES or not is_own_origin(socket) or not is_allowed:
            await socket.close(POLICY_VIOLATION)
            return
        await serve_socket(socket, clients, kind)

    return router


def _joined(request: Request, game: str) -> Response:
    """A browser that has submitted a form is sent on to a page."""
    headers = request.headers
    wants_page = headers.get("accept", "").startswith("text/html")
    if wants_page and not headers.get("user-agent", "").startswith("Java"):  # which asks for HTML
        return RedirectResponse(f"play?game={game}" if game in GAME_TYPES else "./", 303)
    return JSONResponse({"message": "Now connect to /poker/texas-holdem or /poker/traditional."})


def _seat_command(key: str, fields: dict[str, str]) -> Command | None:
    match fields.get("action"):
        case "sit-in":
            return SitIn(key)
        case "add-bot":
            return AddBot(key, fields.get("bot", ""))
        case "remove-bot":
            return RemoveBot(key, fields.get("bot", ""))
    return None

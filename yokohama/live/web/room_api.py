"""The rooms' routes: joining, the WebSockets, and what the table page asks for."""

import secrets

from fastapi import APIRouter, Request, WebSocket
from fastapi.responses import JSONResponse, RedirectResponse, Response
from msgspec import to_builtins
from starlette.exceptions import HTTPException

from yokohama.live.messages import AddBot, Chair, Command, Refused, RemoveBot, RoomSummary, SitIn
from yokohama.live.rooms.room import GAME_TYPES
from yokohama.live.scheduler import normalized
from yokohama.live.web.fields import fields_of, name_from
from yokohama.live.web.limits import ADDRESS_RATE, RateLimit, address_of, is_own_origin, is_secure
from yokohama.live.web.room_clients import RoomClients
from yokohama.live.web.room_socket import POLICY_VIOLATION, serve_socket
from yokohama.live.web.schemas import JoinForm, Json, Notice, SeatForm, described
from yokohama.live.web.session import COOKIE, Session, cookie_name, session_of, tabs_of

MAX_CLIENTS = 2000
COOKIE_SECONDS = 30 * 86400  # or closing the last tab, and with it the browser, would lose a seat
MAX_TABS = 12  # whose cookies a browser keeps, so that its headers stay small


def room_routes(clients: RoomClients) -> APIRouter:
    router, backend = APIRouter(tags=["rooms"]), clients.backend
    by_address = RateLimit(ADDRESS_RATE)

    async def form_of(request: Request) -> dict[str, str]:
        by_address.require(address_of(request))
        if not is_own_origin(request):
            raise HTTPException(403, "That request came from another site.")
        return await fields_of(request)

    def kept_seats(request: Request) -> dict[str, tuple[Session, RoomSummary, Chair]]:
        """The seats of this browser's tabs that have no connection now, by cookie."""
        tabs = {session.key: (cookie, session) for cookie, session in tabs_of(request).items()}
        closed = tabs.keys() - clients.connected_keys()
        return {
            tabs[chair.id][0]: (tabs[chair.id][1], room, chair)
            for room in backend.rooms().values()
            for chair in room.chairs
            if chair and chair.id in closed and not chair.leaving
        }

    @router.post("/join", **described(JoinForm, Notice))
    async def join(request: Request) -> Response:
        """Take a `name` and an optional `room-id`, and set the session cookie."""
        fields, old = await form_of(request), session_of(request)
        name, room = name_from(fields), name_from(fields, "room-id", required=False)
        own, connected, game = cookie_name(request), clients.connected_keys(), fields.get("game")
        others = {cookie: each for cookie, each in tabs_of(request).items() if cookie != own}
        kept = kept_seats(request)
        closed = [cookie for cookie, each in others.items() if each.key not in connected]
        dropped = sorted(closed, key=kept.__contains__)[: max(0, len(others) - MAX_TABS)]
        if not old and own != COOKIE:  # a new tab takes over a closed one's seat, if it asks for it
            for cookie, (session, seat, _) in kept.items():
                is_its_room = normalized(room) == normalized(seat.id) if room else seat.is_public
                if session.name == name and seat.kind == game and is_its_room:
                    old, dropped = session, [*dropped, cookie]
                    break
        secret = old.secret if old and old.name == name else secrets.token_hex(32)
        response, secure = _joined(request, game or ""), is_secure(request)
        # With no Path a cookie takes the folder of /join, which is right under a sub-path too.
        cookie = Session(secret, name, room).cookie()
        response.set_cookie(
            own, cookie, COOKIE_SECONDS, path=None, httponly=True, samesite="lax", secure=secure
        )
        for cookie in dropped:
            response.set_cookie(cookie, "", max_age=0, path=None, secure=secure)
        return response

    @router.get("/rooms")
    async def rooms(request: Request) -> JSONResponse:
        """The public rooms, and the bots that can be added. The other fields serve the lobby."""
        by_address.require(address_of(request))
        await backend.wait_ready()
        backend.require_repository()
        by_game, named = backend.rooms(), backend.games_named(request.query_params.get("name", ""))
        kept = [
            {"tab": cookie.removeprefix(f"{COOKIE}_"), "name": chair.name, "money": chair.money}
            | {"id": room.id, "game_type": room.kind}
            for cookie, (_, room, chair) in kept_seats(request).items()
        ]
        reply = {
            "rooms": [_listed(room) for room in by_game.values() if room.is_public],
            "bots": backend.bot_names,
            "named": [_listed(by_game[game]) for game in named.values()],
            "kept": kept,
        }
        return JSONResponse(reply, headers={"Cache-Control": "no-store"})

    @router.post("/seat", **described(SeatForm, Notice))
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


def _listed(room: RoomSummary) -> Json:
    return {"id": room.id, "game_type": room.kind, "seats": to_builtins(room.chairs)}


def _joined(request: Request, game: str) -> Response:
    """The reply to /join: a redirect to a page for a browser's form, and otherwise JSON."""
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

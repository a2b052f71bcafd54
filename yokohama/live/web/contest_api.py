"""The contest's routes."""

import secrets
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from yokohama.live.web.contest_desk import ACTIONS, BLANK, ContestDesk, key_hash, malformed
from yokohama.live.web.guards import (
    ADDRESS_RATE,
    RateLimit,
    address_of,
    fields_of,
    name_from,
    trimmed,
)

PLAYER_RATE = 100  # requests a second from one entrant, for polls and for moves apart
_WHO = ("name", "game_id", "player_key")
_MOVE = (*_WHO, "player_action", "parameters")
_ABOUT = {
    "name": "Your public name.",
    "game_id": "Your own identity number. It is never shown to others.",
    "player_key": "From registration.",
    "player_action": f"One of {', '.join(ACTIONS)}.",
    "parameters": "Chips for a bet or raise. For a replacement, positions from 1, such as 125.",
    "command": "status, open, close, start, pause or resume.",
    "token": "The host's token.",
}
CURRENT_TURN = BLANK | {
    "play": True,
    "current_player": "Ann",
    "hand": ["Ac", "3d", "3s", "9h", "Kd"],
    "stack": 990,
    "pot": 80,
    "min_bet": 50,
    "max_bet": 690,
    "max_raise": 640,
    "betting_summary": ["Bo bets 50", "Cy folds"],
    "round_summary": ['Cy won 300 chips with ["2c", "2d", "2h", "9s", "Jd"] for Hand#14'],
}
GAME_OVER = BLANK | {
    "stack": 3000,
    "game_over": True,
    "winning_summary": ["1. Ann", "2. Bo", "3. Cy"],
    "message": "The contest is over.",
}


def _takes(fields: tuple[str, ...], example: object, *, query: bool = False) -> dict[str, Any]:
    """Describes a route for OpenAPI, since its parameters may come in any of three ways."""
    schemas = {name: {"type": "string", "description": _ABOUT[name]} for name in fields}
    body = {"schema": {"type": "object", "properties": schemas}}
    kinds = ("application/x-www-form-urlencoded", "application/json")
    extra: dict[str, Any] = {"requestBody": {"content": dict.fromkeys(kinds, body)}}
    if query:
        extra = {
            "parameters": [{"name": n, "in": "query", "schema": s} for n, s in schemas.items()]
        }
    responses = {200: {"content": {"application/json": {"example": example}}}}
    return {"openapi_extra": extra, "responses": responses}


def contest_routes(desk: ContestDesk) -> APIRouter:
    router, hub = APIRouter(tags=["contest"]), desk.hub
    strangers = RateLimit(ADDRESS_RATE)
    polls, moves = RateLimit(PLAYER_RATE), RateLimit(PLAYER_RATE)

    async def require_contest() -> None:
        await hub.wait_ready()
        if not desk.contest:
            raise HTTPException(
                404, "There is no contest here: start one with yokohama serve contest."
            )

    async def stranger(request: Request) -> dict[str, str]:
        strangers.require(address_of(request))
        return await fields_of(request)

    async def entrant(request: Request, limit: RateLimit) -> tuple[str, dict[str, str]]:
        fields = await fields_of(request)
        await require_contest()
        name, game_id, key = (trimmed(fields.get(each, "")) for each in _WHO)
        if not desk.is_genuine(name, game_id, key):
            strangers.require(address_of(request))
            raise HTTPException(403, "That name, game_id and player_key do not match a player.")
        limit.require(name)
        return name, fields

    @router.get("/game_state", **_takes(_WHO, CURRENT_TURN, query=True))
    async def game_state(request: Request) -> JSONResponse:
        """Your cards and the table. Poll it; when `play` is true, post a move."""
        name, _ = await entrant(request, polls)
        return JSONResponse(desk.state(name), headers={"Cache-Control": "no-store"})

    @router.post("/player", **_takes(_MOVE, {"message": "Your call was received.", "played": True}))
    async def player(request: Request) -> JSONResponse:
        """Play the turn that `/game_state` last showed you. A wrong move folds the hand."""
        name, fields = await entrant(request, moves)
        played, message = desk.play(name, *_move_of(fields))
        return JSONResponse({"message": message, "played": played})

    registered = {"player_key": "...", "message": "You are registered."}

    @router.post("/", include_in_schema=False)
    @router.post("/registration", **_takes(_WHO[:2], registered))
    async def register(request: Request) -> JSONResponse:
        """Enter the contest. A refusal has a `message` and no `player_key`."""
        fields = await stranger(request)
        name, game_id, key = name_from(fields), name_from(fields, "game_id"), secrets.token_hex(24)
        await require_contest()
        entry = {"name": name, "game_id": game_id, "key_hash": key_hash(game_id, key)}
        reply = await hub.ask({"type": "register"} | entry)
        if "refusal" in reply:
            return JSONResponse({"message": reply["refusal"]})
        return JSONResponse(registered | {"player_key": key}, headers={"Cache-Control": "no-store"})

    @router.get("/sandbox/current_turn", **_takes((), CURRENT_TURN, query=True))
    async def sandbox_current_turn() -> JSONResponse:
        """A fixed state in which it is your turn."""
        return JSONResponse(CURRENT_TURN)

    @router.get("/sandbox/game_over", **_takes((), GAME_OVER, query=True))
    async def sandbox_game_over() -> JSONResponse:
        """A fixed state in which the contest is over."""
        return JSONResponse(GAME_OVER)

    @router.post("/sandbox/player_action", **_takes(_MOVE, ["---Received---", "Valid Action"]))
    async def sandbox_player_action(request: Request) -> JSONResponse:
        """Echo a move, and say whether it is well formed."""
        fields = await stranger(request)
        labels = ("Name", "ID", "Player key", "Action", "Parameters")
        echo = [f"{label}: {fields.get(name, '')}" for label, name in zip(labels, _MOVE)]
        action, parameters = _move_of(fields)
        reason = malformed(action, parameters)
        if not reason and action == "replacement" and len(parameters) > 3:
            reason = "at most three cards can be replaced"
        verdict = f"Invalid Action: {reason}" if reason else "Valid Action"
        return JSONResponse(["---Received---", *echo, verdict])

    @router.get("/standings")
    async def standings(request: Request) -> JSONResponse:
        """The standings and the tables, with no hidden card."""
        strangers.require(address_of(request))
        await require_contest()
        tables = [
            {"table": game, "hand": hand.setup.number, "scene": hand.scene}
            for game, hand in sorted(hub.hands.items())
        ]
        return JSONResponse(desk.contest | {"tables": tables})

    @router.post("/host", **_takes(("token", "command"), {"started": True, "winners": []}))
    async def host(request: Request) -> JSONResponse:
        """The host's controls. The token may also come as `Authorization: Bearer`."""
        fields = await stranger(request)
        await require_contest()
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        token, command = fields.get("token") or bearer, fields.get("command", "status")
        reply = await hub.ask({"type": "host", "token": token, "command": command})
        if "forbidden" in reply:
            raise HTTPException(403, "That is not the host's token: it was printed at the start.")
        if "refusal" in reply:
            raise HTTPException(409, reply["refusal"])
        return JSONResponse({key: reply[key] for key in reply if key not in ("type", "id")})

    return router


def _move_of(fields: dict[str, str]) -> tuple[str, str]:
    return fields.get("player_action", "").strip().lower(), fields.get("parameters", "").strip()

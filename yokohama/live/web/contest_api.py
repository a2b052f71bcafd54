"""The contest's routes."""

import re
import secrets
from contextlib import suppress

from fastapi import APIRouter, Request
from fastapi.responses import Response
from msgspec import UNSET
from msgspec.structs import asdict
from starlette.exceptions import HTTPException

from yokohama.live.contest.summary import ContestSummary
from yokohama.live.messages import HostCommand, HostReport, Refused, RegisterEntrant, WrongToken
from yokohama.live.web import sandbox, schemas
from yokohama.live.web.contest_clients import ContestClients, key_hash
from yokohama.live.web.contest_moves import action_in
from yokohama.live.web.fields import fields_of, name_from, trimmed
from yokohama.live.web.limits import ADDRESS_RATE, RateLimit, address_of
from yokohama.live.web.projector import Projector
from yokohama.live.web.schemas import MAX_PRACTICE_HANDS, PRACTICE_HANDS, GameState, described
from yokohama.poker.plain import to_json
from yokohama.poker.table import Rules
from yokohama.poker.variants import VARIANTS

PLAYER_RATE = 100  # polls a second from one entrant, and as many moves
_WHO = ("name", "game_id", "player_key")


def _reply(value: object) -> Response:
    """JSON that no cache may keep, since it may hold a key or hidden cards."""
    return Response(to_json(value), 200, {"Cache-Control": "no-store"}, "application/json")


def contest_routes(clients: ContestClients) -> APIRouter:
    router, backend = APIRouter(tags=["contest"]), clients.backend
    projector = Projector(backend)
    by_address = RateLimit(ADDRESS_RATE)
    polls, moves = RateLimit(PLAYER_RATE), RateLimit(PLAYER_RATE)

    async def require_contest() -> ContestSummary:
        await backend.wait_ready()
        if not clients.contest:
            raise HTTPException(
                404, "There is no contest here: start one with yokohama serve contest."
            )
        return clients.contest

    async def read_anonymous(request: Request) -> dict[str, str]:
        by_address.require(address_of(request))
        return await fields_of(request)

    async def read_entrant(request: Request, limit: RateLimit) -> tuple[str, dict[str, str]]:
        fields = await fields_of(request)
        await require_contest()
        name, game_id, key = (trimmed(fields.get(each, "")) for each in _WHO)
        if not clients.is_valid_key(name, game_id, key):
            by_address.require(address_of(request))
            sent = "name, game_id and player_key" if game_id else "name and player_key"
            raise HTTPException(403, f"That {sent} do not match a player.")
        limit.require(name)
        return name, fields

    async def sandbox_rules() -> Rules:
        with suppress(HTTPException):  # the sandbox works without a contest too
            await backend.wait_ready()
        return clients.settings.rules if clients.settings else Rules("draw", "contest", 3)

    @router.post("/", include_in_schema=False)
    @router.post("/registration", **described(schemas.Registration, schemas.Registered))
    async def register(request: Request) -> Response:
        """Enter the contest."""
        fields = await read_anonymous(request)
        name, game_id, key = name_from(fields), name_from(fields, "game_id"), secrets.token_hex(24)
        await require_contest()
        outcome = await backend.ask(RegisterEntrant(name, game_id, key_hash(game_id, key)))
        if isinstance(outcome, Refused):
            return _reply(schemas.Registered(outcome.reason))
        return _reply(schemas.Registered("You are registered.", key))

    @router.get("/game_state", **described(schemas.Credentials, GameState, query=True))
    async def game_state(request: Request) -> Response:
        """Your cards and the table. Ask several times a second, and move when play is true."""
        name, _ = await read_entrant(request, polls)
        return _reply(clients.state(name))

    @router.post("/player", **described(schemas.MoveForm, schemas.MoveReceipt))
    async def player(request: Request) -> Response:
        """Play the turn that /game_state last showed you."""
        name, fields = await read_entrant(request, moves)
        played, message = clients.play(name, *action_in(fields))
        return _reply(schemas.MoveReceipt(message, played))

    @router.post("/practice", **described(schemas.PracticeForm, schemas.Notice))
    async def start_practice(request: Request) -> Response:
        """Before the start, play house bots through /game_state and /player. Nothing counts."""
        name, fields = await read_entrant(request, moves)
        hands = fields.get("hands", "").strip() or str(PRACTICE_HANDS)
        if not re.fullmatch("[0-9]{1,9}", hands) or int(hands) > MAX_PRACTICE_HANDS:
            raise HTTPException(400, f"Give hands from 0 to {MAX_PRACTICE_HANDS:,}.")
        if clients.contest and clients.contest.phase.has_started:
            raise HTTPException(409, "The contest has started, so practice is over.")
        clients.practise(name, int(hands))
        message = "Your practice table is ready: get /game_state."
        return _reply(schemas.Notice(message if int(hands) else "Your practice has ended."))

    @router.get("/sandbox/current_turn", **described(None, GameState))
    async def sandbox_current_turn() -> Response:
        """A fixed state in which you face a bet."""
        return _reply(sandbox.current_turn(await sandbox_rules()))

    @router.get("/sandbox/replacement_turn", **described(None, GameState))
    async def sandbox_replacement_turn() -> Response:
        """A fixed state in which you are to replace cards."""
        variant = VARIANTS[(rules := await sandbox_rules()).variant]
        if not variant.has_draw:
            raise HTTPException(404, f"This contest is {variant.title}, which has no replacing.")
        return _reply(sandbox.replacement_turn(rules))

    @router.get("/sandbox/game_over", **described(None, GameState))
    async def sandbox_game_over() -> Response:
        """A fixed state in which the contest is over."""
        return _reply(sandbox.game_over(await sandbox_rules()))

    @router.post("/sandbox/player_action", **described(schemas.MoveForm, list))
    async def sandbox_player_action(request: Request) -> Response:
        """Try a move, with any key. The reply is a list of lines: an echo, then Invalid Action and
        why, or Valid Action if it is well formed. After Valid Action, one more line says whether
        it would be Legal or Illegal in the fixed state."""
        fields = await read_anonymous(request)
        return _reply(sandbox.checked_move(await sandbox_rules(), fields))

    @router.get("/standings", **described(None, schemas.ContestStatus))
    async def standings(request: Request) -> Response:
        """The standings. Its other fields serve the projector, and hold no hidden card."""
        by_address.require(address_of(request))
        status = schemas.ContestStatus.of(await require_contest())
        backend.require_repository()
        shown = {"tables": projector.tables(), "results": projector.results()}
        return _reply(asdict(status) | shown)

    @router.post("/host", **described(schemas.HostForm, schemas.HostStatus))
    async def host(request: Request) -> Response:
        """The host's controls."""
        fields = await read_anonymous(request)
        await require_contest()
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        token = trimmed(fields.get("token") or bearer)
        command, name = trimmed(fields.get("command", "status")), trimmed(fields.get("name", ""))
        key = secrets.token_hex(24)
        outcome = await backend.ask(
            HostCommand(token, command.lower(), name, key_hash(clients.game_id(name), key))
        )
        if isinstance(outcome, WrongToken):
            raise HTTPException(403, "That is not the host's token: it was printed at the start.")
        if isinstance(outcome, Refused):
            raise HTTPException(409, outcome.reason)
        assert isinstance(outcome, HostReport)
        report = {"winners": outcome.winners, "entrants": outcome.entrants}
        issued = key if command.lower() == "new-key" else UNSET
        return _reply(schemas.HostStatus.of(outcome.contest, **report, player_key=issued))

    return router

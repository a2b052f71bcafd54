"""The web application: the routes together, with the pages."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.routing import APIRoute
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

import yokohama
from yokohama.live.broker import Broker
from yokohama.live.web.contest_api import contest_routes
from yokohama.live.web.contest_desk import ContestDesk
from yokohama.live.web.hub import Hub
from yokohama.live.web.room_api import room_routes
from yokohama.live.web.room_desk import RoomDesk

PRESENCE_SECONDS = 1
_STATIC = Path(str(files("yokohama") / "static"))
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def make_app(broker: Broker) -> "ExpressLane":
    hub = Hub(broker)
    contest_desk, room_desk = ContestDesk(hub), RoomDesk(hub)

    async def report_presence() -> None:
        while True:
            await asyncio.sleep(PRESENCE_SECONDS)
            hub.tell({"type": "present", "players": room_desk.seated()})

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        hub.start()
        presence = asyncio.create_task(report_presence())
        yield
        presence.cancel()
        hub.stop()

    app: FastAPI = FastAPIOffline(
        title="Yokohama",
        version=yokohama.__version__,
        lifespan=lifespan,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
    )
    contest = contest_routes(contest_desk)
    app.include_router(contest)
    app.include_router(room_routes(room_desk))
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.exception_handler(HTTPException)
    async def explain(_: Request, error: HTTPException) -> Response:
        return _explained(error)

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        await hub.wait_ready()
        return _page("contest.html" if contest_desk.contest else "lobby.html")

    def serve_file(route: str, name: str) -> None:
        async def send() -> Any:
            return _page(name)

        app.get(route, include_in_schema=False)(send)

    for name in "registration", "host", "play":
        serve_file(f"/{name}", f"{name}.html")
    serve_file("/favicon.ico", "favicon.svg")
    return ExpressLane(app, contest)


class ExpressLane:
    """Polls and moves are nearly all of the traffic, and FastAPI's layers cost more than they do.
    So they go straight to their endpoints, which read and guard their own input anyway."""

    def __init__(self, app: FastAPI, contest: APIRouter) -> None:
        self.app = app
        self._endpoints = {
            (method, route.path): route.endpoint
            for route in contest.routes
            if isinstance(route, APIRoute) and route.path in ("/game_state", "/player")
            for method in route.methods or ()
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp = self.app
        if endpoint := self._endpoints.get((scope.get("method", ""), scope.get("path", ""))):
            try:
                answer = await endpoint(Request(scope, receive))
            except HTTPException as error:
                answer = _explained(error)
        await answer(scope, receive, send)


def _explained(error: HTTPException) -> Response:
    return JSONResponse({"message": error.detail}, error.status_code, error.headers)


def _page(name: str) -> Response:
    return FileResponse(_STATIC / name, headers=_HEADERS)

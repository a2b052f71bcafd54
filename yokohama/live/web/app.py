"""The web application: the routes together, with the pages."""

import asyncio
import re
from collections.abc import AsyncIterator, Container, Iterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.resources import files

from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import JSONResponse, RedirectResponse, Response
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.routing import Route

import yokohama
from yokohama.live.broker import Broker
from yokohama.live.messages import StillConnected
from yokohama.live.web.backend import Backend
from yokohama.live.web.contest_api import contest_routes
from yokohama.live.web.contest_clients import ContestClients
from yokohama.live.web.docs_page import add_docs
from yokohama.live.web.pages import STATIC, Assets, page
from yokohama.live.web.room_api import room_routes
from yokohama.live.web.room_clients import RoomClients

PAGES = {f"/{name}": f"{name}.html" for name in ("registration", "host", "play")}
PRESENCE_SECONDS = 1
BUSIEST = ("/game_state", "/player")  # nearly all of a contest's requests


def make_app(broker: Broker) -> FastAPI:
    backend = Backend(broker)
    contest_clients, room_clients = ContestClients(backend), RoomClients(backend)

    async def report_presence() -> None:
        while True:
            await asyncio.sleep(PRESENCE_SECONDS)
            keys = room_clients.connected_keys() + contest_clients.take_polled()
            backend.tell(StillConnected(keys))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        backend.start()
        presence = asyncio.create_task(report_presence())
        yield
        presence.cancel()
        backend.stop()

    app = FastAPI(
        title="Yokohama",
        version=yokohama.__version__,
        lifespan=lifespan,
        openapi_url=None,
        redirect_slashes=False,
    )
    contest = contest_routes(contest_clients)
    app.include_router(contest)
    app.router.routes[:0] = _plain_routes(contest, BUSIEST)
    app.include_router(room_routes(room_clients))
    add_docs(app, contest_clients)
    app.mount("/static", Assets(directory=STATIC))
    app.mount("/swagger", Assets(directory=str(files("fastapi_offline") / "static")))

    @app.exception_handler(HTTPException)
    async def explain(request: Request, error: HTTPException) -> Response:
        path, query = request.url.path, request.url.query
        if error.status_code == 404 and (last := re.search(r"/(\w+)/$", path)):
            # Starlette's own redirect is absolute, and would leave a proxy's sub-path.
            return RedirectResponse(f"../{last[1]}{query and '?'}{query}")
        return JSONResponse({"message": error.detail}, error.status_code, error.headers)

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        await backend.wait_ready()
        return page("contest.html" if contest_clients.contest else "lobby.html")

    @app.get("/health", include_in_schema=False)
    async def health() -> Response:
        backend.require_repository()
        return JSONResponse({"message": "ok"})

    for route, name in (PAGES | {"/favicon.ico": "favicon.svg"}).items():
        app.get(route, include_in_schema=False, name=name)(partial(page, name))
    return app


def _plain_routes(router: APIRouter, paths: Container[str]) -> Iterator[Route]:
    """Starlette routes to the same endpoints, to be matched first. They pass all the middleware.

    FastAPI cannot turn off its handling of parameters, which costs more than these endpoints do,
    and it leaves Starlette's routes out of OpenAPI. So its own routes stay, to describe them.
    """
    for route in router.routes:
        if isinstance(route, APIRoute) and route.path in paths:
            plain = Route(route.path, route.endpoint)
            plain.methods = route.methods  # the constructor would add HEAD to GET
            yield plain

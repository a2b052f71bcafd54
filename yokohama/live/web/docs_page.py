"""/docs and /openapi.json: all that it takes to write a client for this server."""

from importlib.resources import files

from fastapi import FastAPI, Request
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse, JSONResponse, Response
from jinja2 import Environment
from starlette.exceptions import HTTPException

from yokohama.live.web.contest_clients import ContestClients
from yokohama.live.web.contest_rules import rules_in_words
from yokohama.live.web.pages import HEADERS, STATIC
from yokohama.live.web.schemas import COMPONENTS, Json
from yokohama.poker.variants import VARIANTS

CLIENTS = "client.py", "client.sh"
_ABOUT_ROOMS = [
    "After POST /join, send its cookie when you open a WebSocket to /poker/texas-holdem or "
    "/poker/traditional. The page on rooms in Yokohama's manual lists the messages."
]


def add_docs(app: FastAPI, clients: ContestClients) -> None:
    template = Environment(autoescape=True).from_string((STATIC / "docs.html").read_text("utf-8"))
    samples = {name: (files("yokohama.examples") / name).read_text("utf-8") for name in CLIENTS}

    async def own_routes() -> tuple[Json, list[str]]:
        """The OpenAPI document, cut down to the routes of what this server runs, and its rules."""
        await clients.backend.wait_ready()
        whole, settings = app.openapi(), clients.settings
        rules = list(rules_in_words(settings)) if settings else _ABOUT_ROOMS
        paths = {
            path: methods
            for path, methods in whole["paths"].items()
            if any(("contest" in each["tags"]) == bool(settings) for each in methods.values())
        }
        if settings and not VARIANTS[settings.variant].has_draw:
            del paths["/sandbox/replacement_turn"]
        info = whole["info"] | {"description": "\n".join(f"- {rule}" for rule in rules)}
        own = {"info": info, "paths": paths, "components": {"schemas": COMPONENTS}}
        return whole | own | {"servers": [{"url": "."}]}, rules

    @app.get("/openapi.json", include_in_schema=False)
    async def openapi() -> JSONResponse:
        return JSONResponse((await own_routes())[0])

    @app.get("/docs", include_in_schema=False)
    async def docs(request: Request) -> Response:
        if "try" in request.query_params:
            return get_swagger_ui_html(
                openapi_url="openapi.json",
                title="Yokohama",
                swagger_js_url="swagger/swagger-ui-bundle.js",
                swagger_css_url="swagger/swagger-ui.css",
                swagger_favicon_url="static/favicon.svg",
                swagger_ui_parameters={"validatorUrl": None},
            )
        document, rules = await own_routes()
        shown, url = samples if clients.settings else {}, str(request.base_url).rstrip("/")
        page = template.render(document, rules=rules, samples=shown, url=url)
        return HTMLResponse(page, headers=HEADERS)

    @app.get("/docs/{name}", include_in_schema=False)
    async def sample(name: str) -> Response:
        if name not in samples:
            raise HTTPException(404, f"The sample clients are {' and '.join(CLIENTS)}.")
        return Response(samples[name], media_type="text/plain")

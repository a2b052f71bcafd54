"""Reads a request's parameters, within limits on their size."""

import asyncio
import json
from typing import Any
from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import Message

from yokohama.live.scheduler import normalized
from yokohama.text import is_printable

MAX_BODY = 4096  # bytes, and as many again for the query
BODY_SECONDS = 10
MAX_PUBLIC_NAME = 40
_BODY_HEADERS = (b"content-length", b"transfer-encoding")
# These come along unseen when a name is pasted: letters that show as nothing, the soft hyphen, the
# zero-width spaces, and the marks of writing direction. The odd spaces become ordinary ones.
_UNSEEN = "\u115f\u1160\u2800\u3164\uffa0\xad\u200b\u2060\ufeff\u200e\u200f\u061c"
_SPACES = "\xa0\u2002\u2003\u2007\u2009\u202f\u3000"
_TIDY = str.maketrans(_SPACES, " " * len(_SPACES), _UNSEEN)


async def fields_of(request: Request) -> dict[str, str]:
    """Parameters from the query, a form or JSON, as text. Raises a 4xx for what cannot be read."""
    query = request.scope["query_string"]
    if len(query) > MAX_BODY:
        raise HTTPException(414, f"The query is too long: the limit is {MAX_BODY} bytes.")
    has_body = any(name in _BODY_HEADERS for name, _ in request.scope["headers"])
    body = await _body(request) if has_body else b""
    try:
        found: dict[str, Any] = dict(parse_qsl(query.decode(), keep_blank_values=True))
        if not body:
            return found
        headers = request.headers
        if headers.get("content-type", "").startswith("multipart/"):
            found.update(await _multipart(request, body))
        elif body.lstrip()[:1] in (b"{", b"[") or ("json" in headers.get("content-type", "")):
            found.update(json.loads(body).items())
        else:
            found.update(parse_qsl(body.decode(), keep_blank_values=True))
        return {key: _text(value) for key, value in found.items()}
    except (ValueError, AttributeError, RecursionError, LookupError, HTTPException):
        raise HTTPException(
            400, "Send the parameters as a query, a form or a JSON object."
        ) from None


def trimmed(text: str) -> str:
    return text.translate(_TIDY).strip()


def name_from(fields: dict[str, str], key: str = "name", *, required: bool = True) -> str:
    name = trimmed(fields.get(key, ""))
    if len(name) > MAX_PUBLIC_NAME:
        limit = f"Give a {key} of 1 to {MAX_PUBLIC_NAME} characters"
        raise HTTPException(400, f"{limit}: that one has {len(name)}.")
    if ((required or name) and not normalized(name)) or not is_printable(name):
        raise HTTPException(400, f"Give a {key} of 1 to {MAX_PUBLIC_NAME} printable characters.")
    return name


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value)
    return text.encode(errors="replace").decode()


async def _multipart(request: Request, body: bytes) -> dict[str, Any]:
    """A request's stream can be read only once, so the form is parsed from a second request."""

    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    async with Request(request.scope, receive).form(max_files=0) as form:
        return dict(form)


async def _body(request: Request) -> bytes:
    """Starlette's `Request.body` would wait without a limit for a client that sends slowly."""
    body = b""
    try:
        async with asyncio.timeout(BODY_SECONDS):
            declared = request.headers.get("content-length", "")
            if len(declared) < 9 and int(declared or 0) <= MAX_BODY:
                async for chunk in request.stream():
                    if len(body := body + chunk) > MAX_BODY:
                        break
                else:
                    return body
    except (TimeoutError, ClientDisconnect, ValueError):
        raise HTTPException(408, "The body did not arrive.") from None
    raise HTTPException(413, f"The body is too long: the limit is {MAX_BODY} bytes.")

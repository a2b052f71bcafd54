"""The pages, and their scripts and styles."""

import mimetypes
from importlib.resources import files
from pathlib import Path
from typing import Any

from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles

STATIC = Path(str(files("yokohama") / "static"))
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
# Python asks the system for these, and Windows' registry may call a script text/plain.
for suffix, kind in (".js", "text/javascript"), (".css", "text/css"), (".svg", "image/svg+xml"):
    mimetypes.add_type(kind, suffix)


def page(name: str) -> Response:
    return FileResponse(STATIC / name, headers=HEADERS)


class Assets(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"  # or an upgrade leaves old scripts in use
        return response

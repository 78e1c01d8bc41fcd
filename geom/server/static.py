"""The browser table's own files. They hold no data, so they need no token."""

import re
from importlib.resources import files

from fastapi import Response
from starlette.exceptions import HTTPException

from geom.server.routing import Endpoints

routes = Endpoints()

_NAME = re.compile(r"(?:[a-z]{1,20}/){1,3}[a-z0-9_-]{1,60}\.(js|css|svg)")
# Python's own table of types is read from the system, and on Windows may call a script plain text.
_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data: blob:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def is_static(path: str) -> bool:
    return path == "/" or path.startswith("/static/")


@routes.add("GET /", str, kind="text/html")
async def page() -> Response:
    """The browser table."""
    return _file("table/index.html", "html")


@routes.add("GET /static/{path:path}", str, kind="*/*")
async def static_file(path: str, /) -> Response:
    """One of the browser table's scripts, styles or icons."""
    if not (name := _NAME.fullmatch(path)):
        raise HTTPException(404)
    return _file(path, name[1])


def _file(path: str, suffix: str) -> Response:
    file = files("geom").joinpath("web", *path.split("/"))
    if not file.is_file():
        raise HTTPException(404)
    return Response(file.read_bytes(), headers=_HEADERS, media_type=_TYPES[suffix])

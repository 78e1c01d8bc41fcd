"""Puts the routes and the guard together."""

import functools
import threading
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp

from geom.core.errors import GeomError, UnknownName, quote
from geom.server import (
    catalogue,
    drawing,
    editing,
    scene_routes,
    shading_route,
    sharing,
    squads,
    static,
)
from geom.server.guard import Cors, Guard
from geom.server.openapi import description
from geom.server.replies import EDITOR, REVISION, STARTED, refusal
from geom.server.service import Service
from geom.server.settings import Settings
from geom.server.workers import Workers

_WORTH_COMPRESSING = 8000
_ROUTES = scene_routes.routes + drawing.routes + catalogue.routes + editing.routes
_ROUTES += shading_route.routes + squads.routes + sharing.routes + static.routes


def make_app(settings: Settings, warm: threading.Event, workers: Workers) -> ASGIApp:
    # FastAPI's own docs pages load scripts from elsewhere, so only the OpenAPI file is served.
    app = FastAPI(
        title="geom",
        version=version("geom-los"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    service = Service(settings.assets, settings.opened, settings.port)
    app.state.given = {"service": service, "settings": settings, "warm": warm, "workers": workers}
    # A plain route, matched first, skips FastAPI's overhead on each call. It takes PUT too,
    # because Tabletop Simulator's `put` sends a body unchanged.
    app.add_route("/ask", next(r.serve for r in _ROUTES if r.path == "/ask"), ["POST", "PUT"])
    for r in _ROUTES:
        name, about = r.work.__name__, r.work.__doc__
        app.add_api_route(r.path, r.serve, methods=[r.method], name=name, description=about)
    described = functools.partial(description, app, _ROUTES, bool(settings.token))
    app.openapi = functools.cache(described)  # type: ignore[method-assign]
    app.exception_handler(GeomError)(_refuse)
    app.exception_handler(HTTPException)(_no_such_route)
    methods = ["GET", "POST", "PUT", "PATCH", "DELETE"]
    headers = ["Authorization", "Last-Event-ID", "If-None-Match", EDITOR, STARTED]
    guarded = Guard(GZipMiddleware(app, _WORTH_COMPRESSING, compresslevel=1), settings)
    # Outermost, so that a listed page may read a refusal too.
    cors = functools.partial(Cors, expose_headers=[REVISION], allow_private_network=True)
    return cors(guarded, sorted(settings.origins), methods, headers)


async def _refuse(request: Request, error: GeomError) -> Response:
    return refusal(error)


async def _no_such_route(request: Request, error: HTTPException) -> Response:
    route = quote(f"{request.method} {request.scope['path']}")
    unknown = UnknownName(f"there is no route {route}. See /openapi.json.")
    response = refusal(unknown, error.status_code)
    response.headers.update(error.headers or {})
    return response

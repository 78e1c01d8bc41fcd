"""The routes."""

import threading
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, TypeVar

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from geom.core.errors import GeomError, UnknownName, quote
from geom.formats.messages import message
from geom.meshes.assets import fenced
from geom.server import described, drawing, editing, static
from geom.server.events import events
from geom.server.guard import Guard
from geom.server.replies import body_of, read_body, refusal, reply
from geom.server.service import Service, is_quick
from geom.server.settings import Settings
from geom.server.workers import Workers

T = TypeVar("T")

_SHORT = 1000  # Bytes: about a dozen questions.
_WORTH_COMPRESSING = 8000
_REVISION = "Scene-Revision"


def make_app(settings: Settings, warm: threading.Event, workers: Workers) -> ASGIApp:
    # FastAPI's own docs pages load scripts from elsewhere, so only the OpenAPI file is served.
    app = FastAPI(
        title="geom",
        version=version("geom-los"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    service = Service(settings.assets, settings.opened)

    async def serving(request: Request, work: Callable[[Any], T]) -> T:
        """Run `work` on the body, with files confined to the assets folder. It runs on a
        thread, unless the thread would cost more than the work."""
        body = await body_of(request)

        def run(data: object) -> T:
            with fenced(settings.assets):
                return work(data)

        if len(body) <= _SHORT and warm.is_set() and is_quick(data := read_body(body)):
            return run(data)
        return await workers.run(request, lambda: run(read_body(body)))

    @app.get("/health", **described.HEALTH)
    async def health() -> Response:
        """Whether the kernels are warm. Until they are, answers may take a minute."""
        return reply(message({"status": "ok", "warm": warm.is_set(), "version": app.version}))

    @app.post("/ask", **described.ASK)
    async def ask(request: Request) -> Response:
        """Answer some questions about one state of a scene. A bad question fails alone."""
        return reply(await serving(request, service.ask))

    # A plain route, matched first, skips FastAPI's overhead on each call. It takes PUT too,
    # because Tabletop Simulator's `put` sends a body unchanged.
    app.router.routes.insert(0, Route("/ask", ask, methods=["POST", "PUT"]))

    @app.post("/sight_matrix", **described.MATRIX)
    async def sight_matrix(request: Request) -> Response:
        """Sight between all pairs of models."""
        return reply(await serving(request, service.sight_matrix))

    @app.get("/scenes", **described.NAMES)
    async def list_scenes() -> Response:
        """The names of the bundled tables, and the ids of the stored scenes."""
        return reply(message(service.store.names()))

    @app.get("/scenes/{id}", **described.READ)
    def read_scene(id: str) -> Response:
        """A scene as its file would have it."""
        text, revision = service.read(id)
        response = reply(text)
        response.headers[_REVISION] = str(revision)
        return response

    @app.get("/scenes/{id}/events", **described.EVENTS)
    def follow_scene(id: str) -> Response:
        """A stored scene, and then its changes, as server-sent events."""
        service.store.check_name(id)
        service.store.get(id)
        stream, headers = events(service, workers, id), {"Cache-Control": "no-store"}
        return StreamingResponse(stream, headers=headers, media_type="text/event-stream")

    @app.put("/scenes/{id}", **described.WRITE)
    async def store_scene(id: str, request: Request) -> Response:
        """Store a scene, or a copy of the one named, in memory."""
        summary, is_new = await serving(request, lambda body: service.write(id, body))
        return reply(summary, 201 if is_new else 200)

    @app.patch("/scenes/{id}", **described.PATCH)
    async def change_scene(id: str, request: Request) -> Response:
        """Change a stored scene, wholly or not at all. Ids that are new are added."""
        return reply(await serving(request, lambda body: service.patch(id, body)))

    @app.delete("/scenes/{id}", **described.DELETE)
    def delete_scene(id: str) -> Response:
        """Forget a stored scene."""
        service.store.delete(id)
        return reply(message({"id": id}))

    drawing.add_routes(app, service, serving)
    editing.add_routes(app, service, serving, settings)
    static.add_routes(app)
    app.exception_handler(GeomError)(_refuse)
    app.exception_handler(HTTPException)(_no_such_route)
    described.complete(app, has_token=bool(settings.token))
    methods, headers = ["GET", "POST", "PUT", "PATCH", "DELETE"], ["Authorization", "Last-Event-ID"]
    guarded = Guard(GZipMiddleware(app, _WORTH_COMPRESSING, compresslevel=1), settings)
    origins = sorted(settings.origins)
    # Outermost, so that a listed page may read a refusal too.
    return CORSMiddleware(guarded, origins, methods, headers, expose_headers=[_REVISION])


async def _refuse(request: Request, error: GeomError) -> Response:
    return refusal(error)


async def _no_such_route(request: Request, error: HTTPException) -> Response:
    route = quote(f"{request.method} {request.scope['path']}")
    unknown = UnknownName(f"there is no route {route}. See /openapi.json.")
    response = refusal(unknown, error.status_code)
    response.headers.update(error.headers or {})
    return response

"""The routes for editors: previews, history, files and uploads (docs/editing.md)."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.concurrency import run_in_threadpool

from geom.core import parsing
from geom.core.errors import BadFile, Forbidden, GeomError, inside
from geom.formats.documents import Document, decode
from geom.formats.messages import message
from geom.formats.scene_file import as_mapping
from geom.formats.yaml_text import as_yaml
from geom.meshes.assets import fenced
from geom.scene.patch import patched
from geom.scene.scene import Scene, packed_scene
from geom.server import editing_described as described
from geom.server import uploads
from geom.server.opened import OPENED_ID, Opened
from geom.server.replies import body_of, read_body, reply
from geom.server.service import Service, prepared, required, standing, take_revision
from geom.server.settings import Settings
from geom.server.store import Stored


def add_routes(
    app: FastAPI,
    service: Service,
    serving: Callable[[Request, Callable[[Any], str]], Awaitable[str]],
    settings: Settings,
) -> None:
    started, opened = secrets.token_hex(8), service.opened

    async def step(
        name: str, request: Request, work: Callable[..., Stored], *flags: str
    ) -> Response:
        """Make a change whose body may be empty, and give the summary."""
        body = await body_of(request)
        fields = parsing.keyed(read_body(body) if body.strip() else {}, ("revision", *flags))
        expected = take_revision(fields)
        for key, value in fields.items():
            with inside(key):
                fields[key] = parsing.flag(value)

        def run() -> str:
            _, new = service.store.step(name, lambda old: _ready(work(old, **fields)), expected)
            return message(service.summary(name, new))

        return reply(await run_in_threadpool(run))

    @app.get("/session", **described.SESSION)
    async def session() -> Response:
        """What the server was started on, and what it may write."""
        path = opened and opened.path
        may = {"can_save": bool(path), "can_upload": bool(opened)}
        shown = {"scene": opened and OPENED_ID, "file": path and path.name}
        return reply(message(shown | may | {"started": started, "link": settings.link}))

    @app.post("/scenes/{id}/settle", **described.SETTLE)
    async def settle(id: str, request: Request) -> Response:
        """Where a dragged model would stand, and whether it may. It changes nothing."""
        return reply(await serving(request, lambda body: _settle(service, id, body)))

    @app.post("/scenes/{id}/undo", **described.STEP)
    async def undo(id: str, request: Request) -> Response:
        """Take back the last change, whoever made it."""
        return await step(id, request, Stored.undone)

    @app.post("/scenes/{id}/redo", **described.STEP)
    async def redo(id: str, request: Request) -> Response:
        """Make again the last change that was undone."""
        return await step(id, request, Stored.redone)

    @app.post("/scenes/{id}/save", **described.SAVE)
    async def save(id: str, request: Request) -> Response:
        """Write the file that `geom table` opened, whole or not at all."""
        file = _file_of(service, id)

        def write(stored: Stored, overwrite: bool = False) -> Stored:
            file.save(stored.scene, overwrite=overwrite)
            return stored

        return await step(id, request, write, "overwrite")

    @app.post("/scenes/{id}/revert", **described.STEP)
    async def revert(id: str, request: Request) -> Response:
        """Read again the file that `geom table` opened. This can be undone."""
        file = _file_of(service, id)
        return await step(id, request, lambda stored: stored.followed_by(file.read()))

    @app.get("/scenes/{id}/file", **described.READ_FILE)
    def read_file(id: str) -> Response:
        """A scene as the text of a scene file. The opened file keeps its comments and units."""
        scene = service.store.get(id).scene
        text = None
        if id == OPENED_ID and opened and opened.path:
            with suppress(BadFile):  # Work that cannot be saved must still be had.
                text = decode(opened.content_for(scene))
        text = text or as_yaml(as_mapping(scene, service.assets))
        return Response(text, media_type="application/yaml; charset=utf-8")

    @app.put("/scenes/{id}/file", **described.WRITE_FILE)
    async def write_file(id: str, request: Request) -> Response:
        """Store the scene in a YAML or JSON file, in memory."""
        service.store.check_name(id)
        scene = await run_in_threadpool(_scene_in, service, await body_of(request))
        stored, is_new = await run_in_threadpool(service.store.put, id, scene)
        return reply(message(service.summary(id, stored)), 201 if is_new else 200)

    @app.post("/uploads", **described.UPLOAD)
    async def upload(request: Request) -> Response:
        """Keep a mesh, a heightmap, a map or a picture, so that a scene can name it."""
        if not opened:
            raise Forbidden("geom serve writes nothing. To upload, start geom table.")
        content = await body_of(request, uploads.UPLOAD_BYTES, "Export a smaller file.")
        name = request.query_params.get("name", "")
        return reply(message(await run_in_threadpool(uploads.upload, opened.folder, name, content)))


def _ready(stored: Stored) -> Stored:
    prepared(stored.scene)
    return stored


def _file_of(service: Service, name: str) -> Opened:
    service.store.get(name)
    if name != OPENED_ID or not (service.opened and service.opened.path):
        remedy = "Download it, or start geom table with a file's name."
        raise Forbidden(f"this scene has no file. {remedy}")
    return service.opened


def _settle(service: Service, name: str, body: object) -> str:
    fields = required(body, "model", "drag", optional=("near", "snap"))
    scene = service.store.get(name).scene
    with inside("model"):
        packed_scene(scene).seat(model := parsing.text(fields.pop("model")))
    scene = patched(scene, {"models": {model: fields}}, service.trusted)
    return message({"at": scene.position(model), "stand": standing(scene, model)})


def _scene_in(service: Service, content: bytes) -> Scene:
    document = None
    try:
        document = Document(decode(content), is_json=False)
        if document.data is None:
            raise BadFile("it is empty. A scene needs at least a line such as table: [36, 36].")
        with fenced(service.assets):
            example = "keys and values, such as table: [36, 36]"
            return prepared(service.scene(parsing.mapping(document.data, example)))
    except GeomError as error:
        if line := error.line or (document and error.steps and document.line(error.steps)):
            error.place, error.problem = f"line {line}", str(error)
        raise

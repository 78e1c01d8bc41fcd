"""The routes for editors: previews, history, files and uploads (docs/editing.md)."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from fastapi import Request, Response
from pydantic import SkipValidation, WithJsonSchema

from geom.core import limits, parsing
from geom.core.errors import BadFile, Forbidden, GeomError, inside
from geom.formats.documents import Document, decode
from geom.formats.saving import zipped_over
from geom.formats.scene_file import EMPTY, as_mapping, load_zip
from geom.formats.yaml_text import as_yaml
from geom.formats.zips import is_zip
from geom.scene.editing.patch import patched
from geom.scene.named_files import files_held, with_held_files_kept
from geom.scene.positions import XY_SCHEMA
from geom.scene.scene import packed_scene
from geom.scene.trusted_files import unfenced
from geom.server import uploads
from geom.server.json_types import SESSION, SETTLED, SUMMARY, UPLOADED, Binary, Json, Revision
from geom.server.opened import OPENED_ID, Opened
from geom.server.replies import body_of
from geom.server.routing import Endpoints
from geom.server.scene_routes import store_scene
from geom.server.service import Service, prepared, standing
from geom.server.settings import Settings
from geom.server.store import Stored
from geom.server.workers import Workers, WorkLane

routes = Endpoints()

_YAML, _ZIP, _BYTES = "application/yaml", "application/zip", "application/octet-stream"
_A_SCENE_FILE: Json = {
    "takes": str,
    "takes_kind": f"{_YAML} {_BYTES}",
    "most_bytes": uploads.UPLOAD_BYTES,
}
_NAMED = {"name": "sign.obj"}
_TABLE, _SIGN = "table: [48, 48]\n", "v 0 0 0\nv 50 0 0\nv 0 50 0\nf 1 2 3\n"


@routes.add("GET /session", SESSION)
async def session(service: Service, settings: Settings, /) -> Json:
    """What the server was started on, and what it may write."""
    opened = settings.opened
    path = opened and opened.path
    may = {"can_save": bool(path), "can_upload": bool(opened)}
    shown = {"scene": opened and OPENED_ID, "file": path and path.name}
    return {**shown, **may, "started": service.started, "link": settings.link}


@routes.add("POST /scenes/{id}/settle", SETTLED, {"model": "marine", "drag": [12, 20]})
def settle(
    service: Service,
    id: str,
    /,
    model: parsing.Text,
    drag: Annotated[Any, WithJsonSchema(XY_SCHEMA)],
    near: SkipValidation[float | None] = None,
    snap: SkipValidation[float | None] = None,
) -> Json:
    """Where a dragged model would stand, and whether it may. It changes nothing."""
    scene, given = service.store.get(id).scene, {"drag": drag, "near": near, "snap": snap}
    with inside("model"):
        packed_scene(scene).seat(model)
    fields = {key: value for key, value in given.items() if value is not None}
    scene = patched(scene, {"models": {model: fields}}, service.trusted)
    return {"at": scene.position(model), "stand": standing(scene, model)}


@routes.add("POST /scenes/{id}/undo", SUMMARY, {}, writes=True)
def undo(service: Service, id: str, /, revision: Revision = None) -> Json:
    """Take back the last change, whoever made it."""
    return _step(service, id, lambda old: _ready(old.undone()), revision)


@routes.add("POST /scenes/{id}/redo", SUMMARY, {}, writes=True)
def redo(service: Service, id: str, /, revision: Revision = None) -> Json:
    """Make again the last change that was undone."""
    return _step(service, id, lambda old: _ready(old.redone()), revision)


@routes.add("POST /scenes/{id}/save", SUMMARY, {}, writes=True)
def save(
    service: Service, id: str, /, revision: Revision = None, overwrite: parsing.Flag = False
) -> Json:
    """Write the file that `geom table` opened, whole or not at all."""
    file = _file_of(service, id)

    def write(stored: Stored) -> Stored:
        file.save(stored.scene, overwrite=overwrite)
        return stored

    return _step(service, id, write, revision)


@routes.add("POST /scenes/{id}/revert", SUMMARY, {}, writes=True)
def revert(service: Service, id: str, /, revision: Revision = None) -> Json:
    """Read again the file that `geom table` opened. This can be undone."""
    file = _file_of(service, id)
    return _step(service, id, lambda old: old.followed_by(file.read(prepared)), revision)


@routes.add("GET /scenes/{id}/file", str, kind=f"{_YAML} {_ZIP}")
def read_file(service: Service, id: str, /) -> Response:
    """A scene file, or a zip if the scene holds files. The opened file keeps its comments."""
    scene, opened, content = service.store.get(id).scene, service.opened, b""
    with suppress(GeomError), unfenced():  # Work that cannot be saved must still be had.
        if id == OPENED_ID and opened and opened.path:
            content = opened.content_for(scene)
    with suppress(GeomError), unfenced():
        if is_zip(content) or files_held(scene):
            return Response(content or zipped_over(b"", scene), media_type=_ZIP)
    text = decode(content) or as_yaml(as_mapping(scene, service.assets))
    return Response(text, media_type=f"{_YAML}; charset=utf-8")


@routes.add("PUT /scenes/{id}/file", SUMMARY, _TABLE, **_A_SCENE_FILE, writes=True)
def write_file(service: Service, id: str, content: bytes, /) -> Response:
    """Store the scene in a YAML, JSON or zip file, in memory."""
    if is_zip(content):
        scene, opened = load_zip(content, "the zip"), service.opened
        if opened and opened.path and not opened.is_zip:  # That file will have to name them.
            scene = with_held_files_kept(scene, partial(uploads.keep, opened.folder))
        return store_scene(service, id, scene)
    limits.check(len(content), limits.BODY_BYTES, "bytes", "Send less at once.")
    document = None
    try:
        if (document := Document(decode(content), is_json=False)).data is None:
            raise BadFile(EMPTY)
        example = "keys and values, such as table: [36, 36]"
        return store_scene(service, id, parsing.mapping(document.data, example))
    except GeomError as error:
        if line := error.line or (document and error.steps and document.line(error.steps)):
            error.place, error.problem = f"line {line}", str(error)
        raise


@routes.add("POST /uploads", UPLOADED, _SIGN, takes=Binary, takes_kind=_BYTES, query=_NAMED)
async def upload(settings: Settings, workers: Workers, request: Request, /) -> Json:
    """Keep a mesh, a heightmap, a map or a picture, so that a scene can name it."""
    if not (opened := settings.opened):
        raise Forbidden("geom serve writes nothing. To upload, start geom table.")
    content = await body_of(request, uploads.UPLOAD_BYTES, "Export a smaller file.")
    name, lane = request.query_params.get("name", ""), WorkLane("uploads", threads=1)
    return await workers.run(request, lane, lambda: uploads.upload(opened.folder, name, content))


def _step(service: Service, id: str, step: Callable[[Stored], Stored], revision: Revision) -> Json:
    return service.summary(id, service.store.step(id, step, revision)[1])


def _ready(stored: Stored) -> Stored:
    prepared(stored.scene)
    return stored


def _file_of(service: Service, name: str) -> Opened:
    service.store.get(name)
    if name != OPENED_ID or not (service.opened and service.opened.path):
        remedy = "Download it, or start geom table with a file's name."
        raise Forbidden(f"this scene has no file. {remedy}")
    return service.opened

"""The routes for editors: previews, history, files and uploads (docs/editing.md)."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import Request, Response
from pydantic import SkipValidation, WithJsonSchema

from geom.core import limits, parsing
from geom.core.errors import Forbidden, UnknownId, inside
from geom.formats.documents import decode
from geom.formats.scene_file import load_file, load_zip
from geom.formats.trusting import load_trusting
from geom.formats.zips import is_zip
from geom.scene.named_files import files_held, files_named, with_held_files_kept
from geom.scene.positions import XY_SCHEMA
from geom.scene.scene import packed_scene
from geom.server import uploads
from geom.server.drafts import Drafts, UnsavedTable
from geom.server.history import Editor, Overtaken, Stored, last_of
from geom.server.json_types import (
    SCENE,
    SESSION,
    SETTLED,
    SUMMARY,
    UPLOADED,
    Binary,
    Json,
    Revision,
)
from geom.server.opened import OPENED_ID, Opened
from geom.server.replies import REVISION, body_of, reply
from geom.server.routing import Endpoints
from geom.server.service import Service, prepared, standing
from geom.server.settings import Settings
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
    editor: Editor,
    /,
    model: parsing.Text,
    drag: Annotated[Any, WithJsonSchema(XY_SCHEMA)],
    near: SkipValidation[float | None] = None,
    snap: SkipValidation[float | None] = None,
) -> Json:
    """Where a dragged model would stand, and whether it may. It changes nothing."""
    stored, given = service.store.get(id), {"drag": drag, "near": near, "snap": snap}
    with inside("model"):
        packed_scene(stored.scene).seat(model)
    fields = {key: value for key, value in given.items() if value is not None}
    scene = service.patched(stored, {"models": {model: fields}}, editor)
    return {"at": scene.position(model), "stand": standing(scene, model)}


@routes.add("GET /scenes/{id}/summary", SUMMARY)
def summary(service: Service, id: str, editor: Editor, /) -> Json:
    """How a scene stands. An editor that can hold no connection open asks this again and again."""
    return service.summary(id, service.store.get(id), editor)


@routes.add("POST /scenes/{id}/undo", SUMMARY, {}, writes=True)
def undo(service: Service, id: str, editor: Editor, /, revision: Revision = None) -> Json:
    """Take back this editor's last change; or with none named, the last of all."""
    return _take_back(service, id, editor, revision, is_undo=True)


@routes.add("POST /scenes/{id}/redo", SUMMARY, {}, writes=True)
def redo(service: Service, id: str, editor: Editor, /, revision: Revision = None) -> Json:
    """Make again the last change that was undone."""
    return _take_back(service, id, editor, revision, is_undo=False)


@routes.add("POST /scenes/{id}/save", SUMMARY, {}, writes=True)
def save(
    service: Service,
    id: str,
    editor: Editor,
    /,
    revision: Revision = None,
    overwrite: parsing.Flag = False,
) -> Json:
    """Write the file that `geom table` opened, whole or not at all."""
    file = _file_of(service, id)

    def write(stored: Stored) -> Stored:
        file.save(stored, overwrite=overwrite, may_replace=not editor)
        return stored

    return _step(service, id, editor, write, revision)


@routes.add("POST /scenes/{id}/revert", SUMMARY, {}, writes=True)
def revert(service: Service, id: str, editor: Editor, /, revision: Revision = None) -> Json:
    """Read again the file that `geom table` opened. This can be undone."""
    file = _file_of(service, id)

    def read(old: Stored) -> Stored:
        return old.followed_by(file.read(prepared), editor, file.source)

    return _step(service, id, editor, read, revision)


@routes.add("POST /scenes/{id}/draft", SUMMARY, {"draft": "5d41402a", "restore": True}, writes=True)
def draft(
    service: Service, id: str, editor: Editor, /, draft: parsing.Text, restore: parsing.Flag
) -> Json:
    """Restore or discard unsaved work that an earlier run left."""
    drafts, found = _waiting(service, id, draft)
    if restore:
        service.restore(found, editor)
    else:
        drafts.discard(found)
    return summary(service, id, editor)


@routes.add("GET /scenes/{id}/draft", SCENE)
def read_draft(service: Service, id: str, /) -> Json:
    """The scene of the newest draft that waits, even if it cannot be restored."""
    return _waiting(service, id, None)[1].scene


@routes.add("GET /scenes/{id}/file", str, kind=f"{_YAML} {_ZIP}")
def read_file(service: Service, id: str, /) -> Response:
    """A scene file, or a zip if the scene holds files. It keeps its own file's comments."""
    stored, opened = service.store.get(id), service.opened
    is_opened_zip = id == OPENED_ID and opened and opened.is_zip
    return _file(service, stored, wants_zip=bool(is_opened_zip or files_held(stored.scene)))


@routes.add("GET /scenes/{id}/download", str, kind=f"{_YAML} {_ZIP}")
def download(service: Service, id: str, /) -> Response:
    """One file that opens anywhere: a zip, if the scene names any other files."""
    stored = service.store.get(id)
    wants_zip = bool(files_named(stored.scene)) or is_zip(stored.source.content)
    return _file(service, stored, wants_zip=wants_zip)


@routes.add("POST /scenes/{id}/downloaded", SUMMARY, {}, writes=True)
def downloaded(service: Service, id: str, editor: Editor, /, revision: Revision = None) -> Json:
    """Note that a player has a copy of the scene as it is."""
    return _step(service, id, editor, lambda old: old._replace(downloaded=old.scene), revision)


@routes.add("PUT /scenes/{id}/file", SUMMARY, _TABLE, **_A_SCENE_FILE, writes=True)
def write_file(service: Service, id: str, editor: Editor, content: bytes, /) -> Response:
    """Store the scene in a YAML, JSON or zip file, in memory."""
    trusted = service.trusted_in(id)
    if is_zip(content):
        scene, opened = load_zip(content, "the zip"), service.opened
        if opened and opened.path and not opened.is_zip:  # That file will have to name them.
            scene = with_held_files_kept(scene, partial(uploads.keep, opened.folder))
    else:
        limits.check(len(content), limits.BODY_BYTES, "bytes", "Send less at once.")
        scene = load_file(Path(), content, None, partial(load_trusting, trusted=trusted))
    text, is_new = service.write(id, scene, editor, content)
    return reply(text, 201 if is_new else 200)


@routes.add("POST /uploads", UPLOADED, _SIGN, takes=Binary, takes_kind=_BYTES, query=_NAMED)
async def upload(settings: Settings, workers: Workers, request: Request, /) -> Json:
    """Keep a mesh, a heightmap, a map or a picture, so that a scene can name it."""
    if not (opened := settings.opened):
        raise Forbidden("geom serve writes nothing. To upload, start geom table.")
    content = await body_of(request, uploads.UPLOAD_BYTES, "Export a smaller file.")
    name, lane = request.query_params.get("name", ""), WorkLane("uploads", threads=1)
    return await workers.run(request, lane, lambda: uploads.upload(opened.folder, name, content))


def _step(
    service: Service, id: str, editor: Editor, step: Callable[[Stored], Stored], revision: Revision
) -> Json:
    return service.summary(id, service.store.step(id, step, revision)[1], editor)


def _take_back(
    service: Service, id: str, editor: Editor, revision: Revision, *, is_undo: bool
) -> Json:
    """A change that is refused leaves the history, so that it does not bar those before it."""

    def step(old: Stored) -> Stored:
        new = old.undone(editor) if is_undo else old.redone(editor)
        prepared(new.scene)
        return new

    def forget(old: Stored) -> Stored:
        return old.forgetting(last_of(old.past if is_undo else old.future, editor))

    try:
        return _step(service, id, editor, step, revision)
    except Overtaken as error:
        service.store.step(id, forget)
        done, verb = ("undone", "Undo") if is_undo else ("redone", "Redo")
        error.problem = f"that cannot be {done}: {error.problem} {verb} now skips that step."
        raise


def _file(service: Service, stored: Stored, *, wants_zip: bool) -> Response:
    content = stored.source.as_file(
        stored.scene, stored.old_ids, service.assets, wants_zip=wants_zip
    )
    headers = {REVISION: str(stored.revision)}
    if wants_zip:
        return Response(content, headers=headers, media_type=_ZIP)
    return Response(decode(content), headers=headers, media_type=f"{_YAML}; charset=utf-8")


def _waiting(service: Service, id: str, draft: str | None) -> tuple[Drafts, UnsavedTable]:
    drafts = service.drafts if id == OPENED_ID else None
    if not (drafts and (found := [each for each in drafts.waiting if draft in (None, each.id)])):
        raise UnknownId("that work has already been restored or discarded.")
    return drafts, found[-1]


def _file_of(service: Service, name: str) -> Opened:
    service.store.get(name)
    if name != OPENED_ID or not (service.opened and service.opened.path):
        remedy = "Download it, or start geom table with a file's name."
        raise Forbidden(f"this scene has no file. {remedy}")
    return service.opened

"""The routes that ask questions, and those that keep scenes."""

from typing import Any

from fastapi import Response
from pydantic import SkipValidation
from starlette.responses import StreamingResponse

from geom.formats import asking
from geom.formats.messages import message
from geom.formats.scene_file import as_mapping
from geom.formats.schemas import record
from geom.scene.editing.mirroring import MirrorForm
from geom.scene.editing.patch import SETTINGS
from geom.scene.scene import Scene
from geom.server import json_types as gives
from geom.server.events import events
from geom.server.history import Editor
from geom.server.json_types import GameName, GameOptions, GivenQuestion, GivenScene, Json
from geom.server.replies import REVISION, reply
from geom.server.routing import Endpoints
from geom.server.service import Service, answers
from geom.server.workers import Workers

routes = Endpoints()

SIGHT = {"ask": "sight", "source": "marine", "target": "legionnaire"}
_WALL = {"id": "wall", "box": [6, 0.5, 1], "at": [18, 12]}
_DUEL = {"terrain": [_WALL], "models": [{"id": "marine", "at": [18, 4]}]}
_MOVE = {"models": {"marine": {"at": [12, 20]}}}
_PATCH = record(
    dict.fromkeys(("models", "terrain", "regions"), dict[str, Json])
    | {"remove": list[str], "scene": record(dict.fromkeys(SETTINGS, Any))}
    | {"rename": dict[str, str], "copy": dict[str, str], "mirror": MirrorForm, "revision": int}
    | {"scale": float, "fit_regions": bool, "carry": bool}
)


@routes.add("POST /ask", gives.ASK, {"scene": "crossroads", "questions": [SIGHT]})
def ask(scene: Scene, questions: SkipValidation[list[GivenQuestion]]) -> str:
    """Answer some questions about one state of a scene. A bad question fails alone."""
    return '{"answers":' + answers(scene, questions) + "}"


@routes.add("POST /sight_matrix", gives.MATRIX, {"scene": "crossroads", "game": "warzone"})
def sight_matrix(
    scene: Scene,
    game: GameName = None,
    options: GameOptions = None,
    place: SkipValidation[Json | None] = None,
    fields: SkipValidation[list[str] | None] = None,
    sources: SkipValidation[str | list[str] | None] = None,
    targets: SkipValidation[str | list[str] | None] = None,
) -> Json:
    """Sight between all pairs of models."""
    question = {"ask": "sight_matrix", "sources": sources, "targets": targets, "fields": fields}
    return asking.ask(scene, question | {"game": game, "options": options, "place": place})


@routes.add("GET /scenes", record(bundled=list[str], stored=list[str]))
async def list_scenes(service: Service, /) -> Json:
    """The names of the bundled tables, and the ids of the stored scenes."""
    return service.store.names()


@routes.add("GET /scenes/{id}", gives.SCENE)
def read_scene(service: Service, id: str, /) -> Response:
    """A scene as its file would have it."""
    stored = service.store.get(id)
    response = reply(message(as_mapping(stored.scene, service.assets)))
    response.headers[REVISION] = str(stored.revision)
    return response


@routes.add("GET /scenes/{id}/events", str, kind="text/event-stream")
async def follow_scene(service: Service, workers: Workers, id: str, /) -> Response:
    """A stored scene, and then its changes, as server-sent events."""
    service.store.check_name(id)
    service.store.get(id)
    stream, headers = events(service, workers, id), {"Cache-Control": "no-store"}
    return StreamingResponse(stream, headers=headers, media_type="text/event-stream")


@routes.add("PUT /scenes/{id}", gives.SUMMARY, _DUEL, takes=GivenScene, writes=True)
def store_scene(service: Service, id: str, editor: Editor, body: object, /) -> Response:
    """Store a scene, or a copy of the one named, in memory."""
    summary, is_new = service.write(id, body, editor)
    return reply(summary, 201 if is_new else 200)


@routes.add("PATCH /scenes/{id}", gives.PATCHED, _MOVE, takes=_PATCH, writes=True)
def change_scene(service: Service, id: str, editor: Editor, body: object, /) -> str:
    """Change a stored scene, wholly or not at all. Ids that are new are added."""
    return service.patch(id, body, editor)


@routes.add("DELETE /scenes/{id}", record(id=str), writes=True)
def delete_scene(service: Service, id: str, /) -> Json:
    """Forget a stored scene."""
    service.store.delete(id)
    return {"id": id}

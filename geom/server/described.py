"""The OpenAPI description of each route. Bodies are read by geom's own forms, not by FastAPI."""

import functools
from typing import Any

from fastapi import FastAPI, Response
from fastapi.openapi.utils import get_openapi

from geom.formats import schemas
from geom.formats.schemas import Schema, object_of
from geom.scene.mirroring import HALVES, WAYS
from geom.scene.patch import SETTINGS
from geom.server import reply_schemas
from geom.server.replies import STATUS

_JSON = "application/json"
_REFS = "#/components/schemas/{model}"
_FLAG = {"type": "boolean"}
_TEXT, _OBJECT, _COUNT = {"type": "string"}, {"type": "object"}, {"type": "integer"}


def _ref(name: str) -> Schema:
    return {"$ref": _REFS.format(model=name)}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def route(
    gives: Schema,
    takes: Schema | None = None,
    example: object = None,
    *,
    kind: str = _JSON,
    also: tuple[int, ...] = (),
) -> dict[str, Any]:
    refused = {"description": "Refused", "content": {_JSON: {"schema": _ref("Error")}}}
    done = {"description": "Done", "content": {kind: {"schema": gives}}}
    refusals = dict.fromkeys(sorted({*STATUS.values(), 422}), refused)
    body = {"required": True, "content": {_JSON: {"schema": takes, "example": example}}}
    return {
        "responses": refusals | dict.fromkeys((200, *also), done),
        "response_class": Response,
        "openapi_extra": {"requestBody": body} if takes else None,
    }


_SCENE = {
    "anyOf": [_TEXT | {"description": "A bundled table, or a stored scene's id."}, _ref("Scene")]
}
_SUMMARY = {"id": _TEXT} | dict.fromkeys(("terrain", "models", "regions", "revision"), _COUNT)
_STATE = dict.fromkeys(("can_undo", "can_redo"), _FLAG)
SUMMARY = object_of(_SUMMARY | _STATE, is_saved=_FLAG)
_BY_ID = _OBJECT | {"additionalProperties": _OBJECT}
_GROUP = {"anyOf": [_TEXT, _list(_TEXT)]}
_SIGHT = {"ask": "sight", "source": "marine", "target": "legionnaire"}
_WALL = {"id": "wall", "box": [6, 0.5, 1], "at": [18, 12]}
_MARINE = {"id": "marine", "at": [18, 4]}

HEALTH = route(object_of({"status": _TEXT, "warm": {"type": "boolean"}, "version": _TEXT}))
ASK = route(
    object_of({"answers": _list(_ref("Answer"))}),
    object_of({"scene": _SCENE, "questions": _list(_ref("Question"))}),
    {"scene": "crossroads", "questions": [_SIGHT]},
)
MATRIX = route(
    schemas.answer_to("sight_matrix"),
    object_of(
        {"scene": _SCENE},
        game=_TEXT,
        options=_OBJECT,
        place=_OBJECT,
        fields=_list(_TEXT),
        sources=_GROUP,
        targets=_GROUP,
    ),
    {"scene": "crossroads", "game": "warzone"},
)
NAMES = route(object_of({"bundled": _list(_TEXT), "stored": _list(_TEXT)}))
READ = route(_ref("Scene"))
EVENTS = route(_TEXT, kind="text/event-stream")
WRITE = route(SUMMARY, _SCENE, {"terrain": [_WALL], "models": [_MARINE]}, also=(201,))
PATCH = route(
    object_of(_SUMMARY | _STATE | {"moved": _BY_ID, "followed": _BY_ID}, is_saved=_FLAG),
    object_of(
        {},
        models=_BY_ID,
        terrain=_BY_ID,
        regions=_BY_ID,
        remove=_list(_TEXT),
        scene=object_of({}, **{key: {} for key in SETTINGS}),
        copy=_OBJECT | {"additionalProperties": _TEXT},
        mirror=object_of({"half": {"enum": [*HALVES]}}, by={"enum": [*WAYS]}),
        revision=_COUNT,
    ),
    {"models": {"marine": {"at": [12, 20]}}},
)
PAGE = route(_TEXT, kind="text/html")
STATIC = route(_TEXT, kind="*/*")
DELETE = route(object_of({"id": _TEXT}))

MARK_PARTS = "answer", "plan", "3d", "side"
_FLOOR = {"type": "number", "description": "The height of the floor to show, in inches."}
_ON_CROSSROADS = {"scene": "crossroads"}
_WITH_SIGHT = _ON_CROSSROADS | {"question": _SIGHT}
_PICTURE_OF = object_of({"scene": _SCENE}, question=_ref("Question"))
_UNDER_A_GAME = object_of({"scene": _SCENE}, game=_TEXT)

SVG = route(_TEXT, _PICTURE_OF, _WITH_SIGHT, kind="image/svg+xml")
PNG = route(_TEXT | {"format": "binary"}, _PICTURE_OF, _WITH_SIGHT, kind="image/png")
HTML = route(_TEXT, _PICTURE_OF, _WITH_SIGHT, kind="text/html")
PLAN = route(
    reply_schemas.PLAN,
    object_of({"scene": _SCENE}, game=_TEXT, options=_OBJECT, floor=_FLOOR),
    {"scene": "embassy", "floor": 3},
)
MESHES = route(
    reply_schemas.MESHES, object_of({"scene": _SCENE}, game=_TEXT, options=_OBJECT), _ON_CROSSROADS
)
MARKS = route(
    reply_schemas.MARKS,
    object_of(
        {"scene": _SCENE, "question": _ref("Question")},
        parts=_list({"enum": [*MARK_PARTS]}),
        questions=_list(_ref("Question")),
        floor=_FLOOR,
    ),
    _WITH_SIGHT,
)
SURVEY = route(reply_schemas.SURVEY, _UNDER_A_GAME, _ON_CROSSROADS)
CHECK = route(reply_schemas.CHECK, _UNDER_A_GAME, _ON_CROSSROADS)
GAMES = route(reply_schemas.GAMES)
SCHEMA = route(object_of(dict.fromkeys(("scene", "question", "answer"), _OBJECT)))


def complete(app: FastAPI, *, has_token: bool) -> None:
    """Add the schemas that the routes refer to, when the description is first asked for."""

    @functools.cache
    def description() -> dict[str, Any]:
        whole = get_openapi(title=app.title, version=app.version, routes=app.routes)
        scene = schemas.scene(_REFS)
        named = scene.pop("$defs") | {"Question": schemas.question(), "Answer": schemas.answer()}
        whole["components"] = {"schemas": named | {"Error": schemas.error(), "Scene": scene}}
        if has_token:
            whole["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
            whole["security"] = [{"token": []}]
        return whole

    app.openapi = description  # type: ignore[method-assign]

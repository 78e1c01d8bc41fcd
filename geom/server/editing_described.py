"""The OpenAPI description of the routes for editors."""

from typing import Any

from geom.formats import schemas
from geom.formats.schemas import Schema, object_of
from geom.scene.positions import XY_SCHEMA
from geom.server.described import SUMMARY, route

_TEXT, _FLAG, _NUMBER = {"type": "string"}, {"type": "boolean"}, {"type": "number"}
_TEXT_OR_NULL = {"type": ["string", "null"]}
_XYZ = {"type": "array", "items": _NUMBER, "minItems": 3, "maxItems": 3}
_REVISION = {"type": "integer"}
_YAML = "application/yaml"


def _taking(
    described: dict[str, Any], kind: str, schema: Schema, example: object
) -> dict[str, Any]:
    body = {"required": kind != "application/json"}
    content = {kind: {"schema": schema, "example": example}}
    return described | {"openapi_extra": {"requestBody": body | {"content": content}}}


SESSION = route(
    object_of(
        dict.fromkeys(("scene", "file", "link"), _TEXT_OR_NULL)
        | {"can_save": _FLAG, "can_upload": _FLAG, "started": _TEXT}
    )
)
SETTLE = route(
    object_of(
        {
            "at": _XYZ,
            "stand": {
                "anyOf": [schemas.answer_to("stand"), {"type": "object", "required": ["error"]}]
            },
        }
    ),
    object_of({"model": _TEXT, "drag": XY_SCHEMA}, near=_NUMBER, snap=_NUMBER),
    {"model": "marine", "drag": [12, 20], "snap": 0.25},
)
STEP = _taking(route(SUMMARY), "application/json", object_of({}, revision=_REVISION), {})
SAVE = _taking(
    route(SUMMARY), "application/json", object_of({}, revision=_REVISION, overwrite=_FLAG), {}
)
READ_FILE = route(_TEXT, kind=_YAML)
WRITE_FILE = _taking(route(SUMMARY, also=(201,)), _YAML, _TEXT, "table: [48, 48]\n")

_WARNINGS = {"type": "array", "items": object_of({"code": _TEXT, "text": _TEXT})}
_KIND = {"enum": ["mesh", "heightmap", "map", "picture"]}
_KEPT: dict[str, Schema] = {"file": _TEXT_OR_NULL, "kind": _KIND, "warnings": _WARNINGS}
UPLOAD = _taking(
    route(object_of(_KEPT, size=_XYZ, scene={"$ref": "#/components/schemas/Scene"})),
    "application/octet-stream",
    _TEXT | {"format": "binary"},
    "v 0 0 0\nv 50 0 0\nv 0 50 0\nf 1 2 3\n",
)
UPLOAD["openapi_extra"]["parameters"] = [
    {"name": "name", "in": "query", "required": True, "schema": _TEXT, "example": "sign.obj"}
]

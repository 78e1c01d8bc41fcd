"""The types of the keys that several routes take, and of the routes' replies."""

from typing import Annotated, Any, Literal

from pydantic import Field, WithJsonSchema

from geom.core import parsing
from geom.formats import schemas
from geom.formats.schemas import record, rows, with_schema
from geom.games.registry import known_game

_NAME = {"type": "string", "description": "A bundled table, or a stored scene's id."}
_FLOOR = {"type": "number", "description": "The height of the floor to show, in inches."}

Json = dict[str, Any]
GivenScene = with_schema({"anyOf": [_NAME, {"component": "Scene"}]})
GivenQuestion = Annotated[Any, WithJsonSchema({"component": "Question"})]
GameName = Annotated[str | None, parsing.Field(lambda v, _: known_game(v), {"type": "string"})]
GivenLength = Annotated[Any, WithJsonSchema(parsing.LENGTH_SCHEMA)]
GivenMapping = Annotated[Any, parsing.Field(lambda v, _: parsing.mapping(v), {"type": "object"})]
GameOptions = GivenMapping
FloorHeight = Annotated[float | None, parsing.Field(parsing.length, _FLOOR)]
Revision = Annotated[int | None, parsing.Field(parsing.count, {"type": "integer"})]
Binary = with_schema({"type": "string", "format": "binary"})
Texts, Numbers = list[str], list[float]
XYZ = Annotated[list[float], Field(min_length=3, max_length=3)]

_COUNTS: Json = dict.fromkeys(("terrain", "models", "regions", "revision"), int)
_SUMMARY: Json = {"id": str, **_COUNTS, "can_undo": bool, "can_redo": bool}
_KEEPING: Json = dict.fromkeys(("is_saved", "is_downloaded", "is_safe", "is_restored"), bool) | {
    "started": str,
    "table": int,
    "on_disk": Literal["same", "changed", "missing"] | None,
    "draft_trouble": str | None,
    "drafts": rows(id=str, time=float, name=str | None),
}
_STAND = {"anyOf": [schemas.answer_to("stand"), {"type": "object", "required": ["error"]}]}

SCENE = with_schema({"component": "Scene"})
HEALTH = record(status=str, warm=bool, version=str)
ASK = record(answers=with_schema({"type": "array", "items": {"component": "Answer"}}))
MATRIX = with_schema(schemas.answer_to("sight_matrix"))
SUMMARY = record(_KEEPING, **_SUMMARY)
PATCHED = record(_KEEPING, **_SUMMARY, moved=dict[str, Json], followed=dict[str, Json])
SETTLED = record(at=XYZ, stand=with_schema(_STAND))
SESSION = record(
    scene=str | None, file=str | None, link=str | None, can_save=bool, can_upload=bool, started=str
)
UPLOADED = record(
    {"size": XYZ, "scene": SCENE},
    file=str | None,
    kind=Literal["mesh", "heightmap", "map", "picture"],
    warnings=rows({"scale": float}, code=str, text=str),
)
_WORDS: Json = dict.fromkeys(("options", "tags", "traits", "markers", "choices", "usual"), Json)
GAMES = record(
    games=rows(name=str, title=str, levels=Texts, measured_in=str, questions=Texts, **_WORDS)
)

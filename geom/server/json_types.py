"""The types of the keys that several routes take, and of the routes' replies."""

from typing import Annotated, Any, Literal

from pydantic import Field, WithJsonSchema

from geom.core import parsing
from geom.formats import schemas
from geom.formats.schemas import record, rows, with_schema
from geom.games.registry import known_game
from geom.referee.answers import Caution
from geom.surveys.report import Report

_NAME = {"type": "string", "description": "A bundled table, or a stored scene's id."}
_FLOOR = {"type": "number", "description": "The height of the floor to show, in inches."}

Json = dict[str, Any]
GivenScene = with_schema({"anyOf": [_NAME, {"component": "Scene"}]})
GivenQuestion = Annotated[Any, WithJsonSchema({"component": "Question"})]
GameName = Annotated[str | None, parsing.Field(lambda v, _: known_game(v), {"type": "string"})]
GameOptions = Annotated[Any, parsing.Field(lambda v, _: parsing.mapping(v), {"type": "object"})]
FloorHeight = Annotated[float | None, parsing.Field(parsing.length, _FLOOR)]
Revision = Annotated[int | None, parsing.Field(parsing.count, {"type": "integer"})]
Binary = with_schema({"type": "string", "format": "binary"})
Texts, Numbers = list[str], list[float]
Points = list[list[float]]
Rings = Annotated[list[Points], Field(description="Closed lines, to fill by the even-odd rule.")]
XYZ = Annotated[list[float], Field(min_length=3, max_length=3)]

_WARNINGS = with_schema(schemas._of(list[Caution]))
_COUNTS: Json = dict.fromkeys(("terrain", "models", "regions", "revision"), int)
_SUMMARY: Json = {"id": str, **_COUNTS, "can_undo": bool, "can_redo": bool}
_STAND = {"anyOf": [schemas.answer_to("stand"), {"type": "object", "required": ["error"]}]}

SCENE = with_schema({"component": "Scene"})
HEALTH = record(status=str, warm=bool, version=str)
ASK = record(answers=with_schema({"type": "array", "items": {"component": "Answer"}}))
MATRIX = with_schema(schemas.answer_to("sight_matrix"))
SUMMARY = record({"is_saved": bool}, **_SUMMARY)
PATCHED = record({"is_saved": bool}, **_SUMMARY, moved=dict[str, Json], followed=dict[str, Json])
SETTLED = record(at=XYZ, stand=with_schema(_STAND))
SESSION = record(
    scene=str | None, file=str | None, link=str | None, can_save=bool, can_upload=bool, started=str
)
UPLOADED = record(
    {"size": XYZ, "scene": SCENE},
    file=str | None,
    kind=Literal["mesh", "heightmap", "map", "picture"],
    warnings=_WARNINGS,
)
SURVEY = with_schema(schemas._of(Report))
CHECK = record(warnings=_WARNINGS)
_WORDS: Json = dict.fromkeys(("options", "tags", "traits", "markers"), Json)
GAMES = record(
    games=rows(name=str, title=str, levels=Texts, measured_in=str, questions=Texts, **_WORDS)
)

_SHAPE: Json = {"rings": Rings, "fill": str | None, "stroke": str | None, "dashed": bool}
_PLACED: Json = {"id": str, "at": Numbers, "on_floor": bool}
_BASE: Json = {"rings": Rings, "nose": Rings, "colour": str}
PLAN = record(
    size=Numbers,
    mat=str | None,
    floors=Numbers,
    pieces=rows(
        **_PLACED,
        kind=str,
        traits=Texts,
        solid=str | None,
        rotation=float,
        bounds=Points,
        box=Points,
        outline=Rings,
        shapes=rows(**_SHAPE, opacity=float),
    ),
    openings=rows(id=str, piece=str, kind=str, open=bool, z=float, **_SHAPE),
    regions=rows(id=str, kind=str | None, side=str | None, rings=Rings, colour=str),
    models=rows(**_PLACED, side=str | None, unit=str | None, facing=float, height=float, **_BASE),
)

_MESH: Json = {"points": Numbers, "triangles": list[int]}
_LABELS_3D = rows(at=Numbers, text=str, role=str, of=str | None)
_SWATCHES = rows(name=str, colour=str)
MESHES = record(
    size=Numbers,
    mat=str | None,
    colours=Json,
    sun=Numbers,
    styles=Json,
    meshes=rows(**_MESH),
    parts=rows(id=str | None, mesh=int, frame=Numbers, colour=str, opacity=float, look=str),
    models=rows(id=str, name=str, colour=str, foot=Numbers, height=float, ring=Points),
    labels=_LABELS_3D,
    key=_SWATCHES,
)

_PLAN_MARKS = record(
    strokes=rows(points=Points, weight=float, colour=str, dashed=bool),
    stops=rows(at=Numbers, colour=str, cross=bool),
    outlines=rows(corners=Points, z=float, colour=str, dashed=bool),
    lit=rows(id=str, colour=str),
    labels=rows(at=Numbers, text=str, colour=str, of=str | None),
    drape=record(cell=float, places=Numbers, classes=list[int], legend=_SWATCHES) | None,
    legend=rows(name=str, colour=str, dashed=bool),
)
_MARKS_3D = record(
    strokes=rows(points=Points, role=str),
    stops=rows(at=Numbers, role=str),
    sheets=rows(mesh=record(**_MESH), colour=str, opacity=float),
    lit=rows(id=str, role=str),
    labels=_LABELS_3D,
    ends=Texts,
    ghosts=Texts,
    cuts=rows(id=str, above=float),
)
_PARTS = {"answer": Json, "plan": _PLAN_MARKS, "3d": _MARKS_3D, "side": str | None}
MARKS = record(_PARTS | {"answers": list[Json]}, heading=str, notes=Texts)

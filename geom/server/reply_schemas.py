"""JSON Schema for the replies of the routes in drawing.py."""

from geom.formats import schemas
from geom.formats.schemas import Schema, object_of
from geom.referee.answers import Caution
from geom.surveys.report import Report


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _rows(**fields: Schema) -> Schema:
    return _list(object_of(fields))


def _or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


_TEXT, _FLAG, _OBJECT = {"type": "string"}, {"type": "boolean"}, {"type": "object"}
_NUMBER, _COUNT = {"type": "number"}, {"type": "integer"}
_ANY_TEXT, _TEXTS, _NUMBERS = _or_null(_TEXT), _list(_TEXT), _list(_NUMBER)
_POINTS = _list(_NUMBERS)
_RINGS = _list(_POINTS) | {"description": "Closed lines of [x, y], to fill by the even-odd rule."}
_SHAPE = {"rings": _RINGS, "fill": _ANY_TEXT, "stroke": _ANY_TEXT, "dashed": _FLAG}
_PEN = {"colour": _TEXT, "dashed": _FLAG}
_SWATCHES = _rows(name=_TEXT, colour=_TEXT)
_MESH = object_of({"points": _NUMBERS, "triangles": _list(_COUNT)})
_LABELS_3D = _rows(at=_NUMBERS, text=_TEXT, role=_TEXT, of=_ANY_TEXT)

PLAN = object_of(
    {
        "size": _NUMBERS,
        "mat": _ANY_TEXT,
        "floors": _NUMBERS,
        "pieces": _rows(
            id=_TEXT,
            kind=_TEXT,
            traits=_TEXTS,
            solid=_ANY_TEXT,
            at=_NUMBERS,
            rotation=_NUMBER,
            bounds=_POINTS,
            box=_POINTS,
            outline=_RINGS,
            shapes=_rows(**_SHAPE, opacity=_NUMBER),
            on_floor=_FLAG,
        ),
        "openings": _rows(id=_TEXT, piece=_TEXT, kind=_TEXT, open=_FLAG, z=_NUMBER, **_SHAPE),
        "regions": _rows(id=_TEXT, kind=_ANY_TEXT, side=_ANY_TEXT, rings=_RINGS, colour=_TEXT),
        "models": _rows(
            id=_TEXT,
            side=_ANY_TEXT,
            unit=_ANY_TEXT,
            at=_NUMBERS,
            facing=_NUMBER,
            height=_NUMBER,
            rings=_RINGS,
            nose=_RINGS,
            colour=_TEXT,
            on_floor=_FLAG,
        ),
    }
)

MESHES = object_of(
    {
        "size": _NUMBERS,
        "mat": _ANY_TEXT,
        "colours": _OBJECT,
        "sun": _NUMBERS,
        "styles": _OBJECT,
        "meshes": _list(_MESH),
        "parts": _rows(
            id=_ANY_TEXT, mesh=_COUNT, frame=_NUMBERS, colour=_TEXT, opacity=_NUMBER, look=_TEXT
        ),
        "models": _rows(
            id=_TEXT, name=_TEXT, colour=_TEXT, foot=_NUMBERS, height=_NUMBER, ring=_POINTS
        ),
        "labels": _LABELS_3D,
        "key": _SWATCHES,
    }
)

_DRAPE = {"cell": _NUMBER, "places": _NUMBERS, "classes": _list(_COUNT), "legend": _SWATCHES}
_PLAN_MARKS = {
    "strokes": _rows(points=_POINTS, weight=_NUMBER, **_PEN),
    "stops": _rows(at=_NUMBERS, colour=_TEXT, cross=_FLAG),
    "outlines": _rows(corners=_POINTS, z=_NUMBER, **_PEN),
    "lit": _rows(id=_TEXT, colour=_TEXT),
    "labels": _rows(at=_NUMBERS, text=_TEXT, colour=_TEXT, of=_ANY_TEXT),
    "drape": _or_null(object_of(_DRAPE)),
    "legend": _rows(name=_TEXT, **_PEN),
}
_MARKS_3D = {
    "strokes": _rows(points=_POINTS, role=_TEXT),
    "stops": _rows(at=_NUMBERS, role=_TEXT),
    "sheets": _rows(mesh=_MESH, colour=_TEXT, opacity=_NUMBER),
    "lit": _rows(id=_TEXT, role=_TEXT),
    "labels": _LABELS_3D,
    "ends": _TEXTS,
    "ghosts": _TEXTS,
    "cuts": _rows(id=_TEXT, above=_NUMBER),
}
MARKS = object_of(
    {"heading": _TEXT, "notes": _TEXTS},
    answer=_OBJECT | {"description": "As /ask gives it."},
    answers=_list(_OBJECT) | {"description": "To `questions`, as /ask gives them."},
    plan=object_of(_PLAN_MARKS),
    side=_ANY_TEXT,
    **{"3d": object_of(_MARKS_3D)},
)

SURVEY = schemas._of(Report)
CHECK = object_of({"warnings": _list(schemas._of(Caution))})
GAMES = object_of(
    {
        "games": _rows(
            name=_TEXT,
            title=_TEXT,
            levels=_TEXTS,
            measured_in=_TEXT,
            options=_OBJECT,
            questions=_TEXTS,
            tags=_OBJECT,
            traits=_OBJECT,
            markers=_OBJECT,
        )
    }
)

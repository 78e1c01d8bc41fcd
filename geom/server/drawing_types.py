"""The types of the replies of the routes in `drawing.py`."""

from types import GenericAlias

from geom.formats import schemas
from geom.formats.schemas import record, rows, with_schema
from geom.server.json_types import Json, Numbers, Texts
from geom.surveys.report import Report
from geom.view.plan.plan_types import FloorPlan, Points, Rings

SURVEY = with_schema(schemas._of(Report))
_CURE = {"cure": record(label=str, patch=Json)}
_WARNING = record(_CURE, code=str, text=str, id=str | None, says=str)
CHECK = record(warnings=GenericAlias(list, _WARNING))

PLAN = FloorPlan
SHADING = record(shoots=Rings, shot=Rings, charged=Rings)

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
    models=rows(
        id=str, name=str, label=str | None, colour=str, foot=Numbers, height=float, ring=Points
    ),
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
    areas=rows(name=str, colour=str, rings=Rings),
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

"""Stretches a piece along its own axes, by changing the sizes that its solid is given by."""

import math
from collections.abc import Iterable
from typing import Any, TypeVar

from geom.core import parsing, units
from geom.core.errors import BadValue, inside, quote
from geom.core.parsing import Form
from geom.core.tolerances import FARTHEST
from geom.scene.editing.refitting import refitted
from geom.scene.positions import XY, XYZ
from geom.scene.solids.box import Box
from geom.scene.solids.cylinder import Cylinder
from geom.scene.solids.hill import Hill
from geom.scene.solids.mesh_file import MeshFile
from geom.scene.solids.structure import Structure
from geom.scene.solids.walkway import Walkway
from geom.scene.terrain import Terrain, TerrainForm

_Form = TypeVar("_Form", bound=Form)


def read_factors(value: object) -> XYZ:
    x, y, z = map(read_factor, parsing.listed(value, "three factors, such as [2, 1, 1]", 3))
    return x, y, z


def read_factor(value: object) -> float:
    if not 1 / FARTHEST <= (factor := units.number(value)) <= FARTHEST:
        raise BadValue(f"{quote(value)} will not do. Give a factor from a millionth to a million.")
    return factor


def resized(piece: Terrain, by: XYZ) -> TerrainForm:
    """Walls keep their thickness, and openings their size. The form has yet to be checked."""
    form, changes = piece.form, {}
    if form.area:
        changes["area"] = stretched(form.area, by)
    if key := form.solid_key:
        with inside(key):
            changes[key] = _resized_solid(piece.solid_form, by)
    return form.model_copy(update=changes)


def _resized_solid(solid: Any, by: XYZ) -> Any:
    changes: dict[str, Any] = {}
    match solid:
        case Box():
            return Box(size=tuple(map(times, solid.size, by)))  # type: ignore[arg-type]
        case MeshFile():
            return _resized_mesh(solid, by)
        case Structure():
            return refitted(solid, stretched(solid, by))
        case Cylinder():
            if by[0] != by[1]:
                raise BadValue("a cylinder stays round. Give the same factor for x and y.")
            changes["diameter"] = times(solid.diameter, by[0])
        case Walkway():
            longer = math.dist(*_points(solid.path, by)) / solid.length
            changes["width"] = times(solid.width, by[0] * by[1] / longer)
        case Hill(top=top) if top:
            changes["top"] = stretched(top, by)
        case Hill(slope=slope) if slope and by[2] != min(by[:2]):
            rise = math.tan(math.radians(slope)) * by[2] / min(by[:2])
            changes["slope"] = math.ceil(math.degrees(math.atan(rise)) * 100) / 100
    return stretched(solid, by).model_copy(update=changes)


def stretched(form: _Form, by: XYZ) -> _Form:
    """With those of the usual keys that it has stretched."""
    own, changes = vars(form), dict[str, Any]()
    if own.get("size"):
        (changes["size"],) = _points([own["size"]], by)
    changes |= {key: _points(own[key], by) for key in ("outline", "path") if own.get(key)}
    changes |= {key: times(own[key], by[2]) for key in ("height", "floor_height") if key in own}
    return form.model_copy(update=changes)


def _resized_mesh(mesh: MeshFile, by: XYZ) -> MeshFile:
    """A `fit` stays, so that the file still gives the mesh's size in inches."""
    scale = tuple(float(f"{a * b:.9g}") for a, b in zip(mesh.scale or (1, 1, 1), by, strict=True))
    if not mesh.fit:
        return mesh.model_copy(update={"scale": scale})
    (key,) = mesh.fit.model_fields_set
    size = times(getattr(mesh.fit, key), by[("length", "width", "height").index(key)])
    fit = mesh.fit.model_copy(update={key: size})
    return mesh.model_copy(update={"fit": fit, "scale": mesh.scale if len({*by}) == 1 else scale})


def _points(points: Iterable[XY], by: XYZ) -> tuple[XY, ...]:
    return tuple((times(x, by[0]), times(y, by[1])) for x, y in points)


def times(length: float, factor: float) -> float:
    return length if factor == 1 else round(length * factor, 6)

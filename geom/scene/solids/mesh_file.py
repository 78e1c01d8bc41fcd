"""A mesh file as a scene names it, brought to inches with z up."""

import functools
import os
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Self

import numpy as np
import pydantic

from geom.core import parsing, units
from geom.core.errors import BadMesh, BadValue, UnknownName, as_word, quote
from geom.core.held_files import AnyFile, HeldFile, HeldFolder, version_of
from geom.core.parsing import Field, Form, Origin, Size
from geom.core.tolerances import FARTHEST
from geom.meshes import assets, frames
from geom.meshes.files import Convention, read_mesh, side_files
from geom.meshes.objects import held_copy, is_mesh_object, refuse_other_objects
from geom.rays.shapes import Floats, Shape, bounds_of
from geom.rays.shells import is_room
from geom.scene.positions import XYZ
from geom.scene.solids.solid_form import SolidForm

SHORTEST, TALLEST = 0.25, 24.0


def find_file(value: object, origin: Origin) -> AnyFile:
    if isinstance(value, HeldFile):
        return value
    name = parsing.text(os.fspath(value) if isinstance(value, os.PathLike) else value)
    if re.search(r"[\0-\x1f\x85\u2028\u2029]", name.strip()):
        raise BadMesh(
            f"{quote(name, 300)} is not a path: within double quotes, a backslash changes the "
            "letter after it. Write / between folders."
        )
    return assets.find(name, origin.folder)


def _written_path(path: AnyFile, info: pydantic.SerializationInfo) -> str:
    """Relative to the folder that the scene is being saved in, where that is possible."""
    if isinstance(path, HeldFile):
        if isinstance(info.context, HeldFolder):
            return posixpath.relpath(f"/{path.path}", f"/{info.context.path}")
        return str(path)
    try:
        return Path(os.path.relpath(path, info.context)).as_posix() if info.context else str(path)
    except ValueError:  # On another drive.
        return path.as_posix()


def _read_axis(value: object, origin: Origin) -> str:
    name = as_word(value).strip().lower()
    if (axis := name if len(name) == 2 else f"+{name}") not in frames.AXES:
        raise UnknownName(f"{quote(value)} is not an axis. Give x, y or z, with - for the far end.")
    return axis


def _read_scale(value: object, origin: Origin) -> XYZ:
    is_single = parsing.is_single(value)
    factors = [value] * 3 if is_single else parsing.listed(value, "one number or three", 3)
    x, y, z = map(units.number, factors)
    if not all(1 / FARTHEST <= abs(factor) <= FARTHEST for factor in (x, y, z)):
        raise BadValue(f"{quote(value)} is no scale. Give factors from a millionth to a million.")
    return x, y, z


def _written_scale(scale: XYZ) -> object:
    return parsing.whole(scale[0]) if len(set(scale)) == 1 else [parsing.whole(s) for s in scale]


_NUMBER = {"type": "number"}
_AXIS_SCHEMA = {"enum": [*frames.AXES, "x", "y", "z"]}
_SCALE_SCHEMA = {"anyOf": [_NUMBER, parsing.array_schema(_NUMBER, 3, 3)]}
Axis = Annotated[str, Field(_read_axis, _AXIS_SCHEMA, lambda axis: axis.lstrip("+"))]
Unit = Annotated[str, Field(lambda name, _: units.unit(name), {"enum": list(units.MILLIMETRES)})]
Scale = Annotated[XYZ, Field(_read_scale, _SCALE_SCHEMA, _written_scale)]
File = Annotated[
    AnyFile, Field(find_file, {"type": "string"}), pydantic.PlainSerializer(_written_path)
]


class Fit(Form):
    """The size to scale a mesh to: along x, along y, or upward."""

    length: Size | None = None
    width: Size | None = None
    height: Size | None = None

    @pydantic.model_validator(mode="after")
    def _one_size(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise BadValue("give one of length, width and height. To stretch a mesh, use scale.")
        return self

    def factor(self, extent: Floats) -> float:
        (name,) = self.model_fields_set
        if (have := extent[("length", "width", "height").index(name)]) < 1e-9 * extent.max():
            raise BadMesh(f"the mesh has no {name}. Fit another of its sizes.", "fit")
        return float(getattr(self, name) / have)


class PartialShape(Shape):
    """The shape of a file that has something in it which is not read."""

    unread: tuple[str, ...]
    """Each names the file, the feature and the remedy."""

    def __init__(self, triangles: Floats, unread: tuple[str, ...]) -> None:
        super().__init__(triangles)
        self.unread = unread


class MeshFile(SolidForm):
    file: File
    units: Unit | None = None
    up: Axis | None = None
    scale: Scale | None = None
    fit: Fit | None = None
    origin: Annotated[str, parsing.choice("origin", ("bounds", "file"))] = "bounds"

    @classmethod
    def expand(cls, data: object) -> object:
        if isinstance(data, str | os.PathLike):
            return {"file": data}
        if is_mesh_object(data):
            data = {"file": data}
        if isinstance(data, Mapping) and any(map(is_mesh_object, data.values())):
            data = {"units": "in"} | parsing.keyed(data, cls.model_fields)
            if is_mesh_object(data.get("file")):
                data["file"] = held_copy(data["file"])
        refuse_other_objects(data)
        return data

    def shape(self) -> Shape:
        """Shared by every piece, in any scene, that reads this file in this way."""
        versions = map(version_of, (self.file, *side_files(self.file)))
        return _shape(self, *versions, assets.FENCE.get())

    def turn(self, up: str) -> Floats:
        """The matrix from the file's axes to ours."""
        return frames.upright(up)

    def centre(self, triangles: Floats) -> Floats:
        return frames.rested(triangles)

    def triangles(self) -> Floats:
        mesh, usual = read_mesh(self.file)
        return self.converted(mesh.triangles, usual)

    def converted(self, triangles: Floats, usual: Convention) -> Floats:
        """The file's own triangles, in inches with z up."""
        unit = units.inches(1, units.unit(self.units or usual.units))
        stretch = np.multiply(self.scale or (1, 1, 1), unit)
        matrix = stretch[:, None] * self.turn(self.up or f"+{usual.up}")
        triangles = frames.transformed(triangles, matrix)
        extent = np.ptp(bounds_of(triangles), axis=0)
        if self.fit and extent.any():
            triangles *= self.fit.factor(extent)
        elif not (self.units or self.scale) and (extent.max() < SHORTEST or extent[2] > TALLEST):
            sizes = " x ".join(f"{side:.3g}" for side in extent)
            raise BadMesh(
                f"{quote(self.file.name)} comes out {sizes} inches, read in {usual.units}. "
                "Give it a fit, such as a height of 3, or give its units or scale."
            )
        return triangles if self.origin == "file" else self.centre(triangles)


@functools.lru_cache(maxsize=64)
def _shape(mesh: MeshFile, *version: object) -> Shape:
    name = quote(mesh.file.name)
    found, usual = read_mesh(mesh.file)
    with np.errstate(all="ignore"):
        triangles = mesh.converted(found.triangles, usual)
    if not (np.abs(bounds_of(triangles)) <= FARTHEST).all():
        raise BadMesh(f"{name} reaches beyond {FARTHEST:,.0f} inches. Fit it to a smaller size.")
    unread = tuple(each.said_of(name) for each in found.unread)
    shape = PartialShape(triangles, unread) if unread else Shape(triangles)
    if not len(shape.triangles):
        raise BadMesh(f"{name} has no triangle with any area. Export it again.")
    shape.is_room = is_room(shape.triangles)
    return shape

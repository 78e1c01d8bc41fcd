"""Fits openings into walls and slabs. Coordinates are relative to the piece."""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from geom.core.errors import BadValue
from geom.core.tolerances import LIMIT
from geom.meshes import frames
from geom.meshes.carving import Block
from geom.scene.openings import Door, Hatch, Opening, OpeningForm, Window
from geom.scene.positions import XY, XYZ, in_words

FROM_THE_PIECE = "in inches from the piece's own position"
_THROUGH = 1e-5  # A cut reaches this far beyond each face, so that rounding leaves no skin.


class Storey(NamedTuple):
    floor: float
    headroom: float
    """From the floor to the underside of the slab, or to the top of an open wall."""
    ceiling: float
    walls: list[shapely.LineString]
    """The middle line of each straight stretch."""
    thickness: float


class Hole(NamedTuple):
    """An opening fitted to its piece. `key` and `number` locate it in the file, as in doors[0]."""

    key: str
    number: int
    form: OpeningForm
    centre: XYZ
    facing: float
    length: float
    height: float
    floor: float
    ceiling: float

    def block(self, margin: float = 0.0) -> Block:
        """The hole, grown by a margin on every side."""
        x, y, z = self.centre
        outline = _rectangle((x, y), self.facing, self.length, self.form.span, margin, margin)
        return Block(outline, z - self.height / 2 - margin, z + self.height / 2 + margin)

    def cut(self) -> Block:
        """The block to carve out of the solid when it is open."""
        outline, bottom, top = self.block()
        if isinstance(self.form, Hatch):
            return Block(outline, bottom - _THROUGH, top + _THROUGH)
        outline = _rectangle(self.centre[:2], self.facing, self.length, self.form.span, _THROUGH, 0)
        return Block(outline, round(bottom, 12), round(top, 12))

    def on_table(self, piece: str, at: XYZ, rotation: float) -> Opening:
        x, y, z = (frames.rotation(0, 0, rotation) @ self.centre + at).tolist()
        return Opening(
            id=self.form.id or f"{piece}.{self.form.kind}{self.number + 1}",
            kind=self.form.kind,
            piece=piece,
            centre=(x, y, z),
            facing=(self.facing + rotation) % 360,
            length=self.length,
            width=self.form.span,
            height=self.height,
            floor=self.floor + at[2],
            ceiling=self.ceiling + at[2],
            size=self.form.rating,
            open=self.form.open,
        )


def stretches(path: Iterable[XY]) -> list[shapely.LineString]:
    """A path's straight parts. Segments that are in line are merged."""
    corners = shapely.LineString(path).simplify(LIMIT).coords
    return [shapely.LineString(ends) for ends in itertools.pairwise(corners)]


def in_wall(key: str, number: int, form: Door | Window, storey: Storey) -> Hole:
    wall = _wall_at(form.at, storey)
    along, half = wall.project(shapely.Point(form.at)), form.span / 2
    if (over := half - min(along, wall.length - along)) > LIMIT:
        raise BadValue(
            f"a {form.kind} {form.span:.4g} in wide runs {over:.4g} in past the end of its wall. "
            "Move it along, or narrow it."
        )
    sill = form.sill if isinstance(form, Window) else 0.0
    height = form.height or min(form.usual_height, storey.headroom - sill)
    if height < LIMIT or sill + height > storey.headroom + LIMIT:
        raise BadValue(
            f"the {form.kind} reaches {sill + (form.height or form.usual_height):.4g} inches up a "
            f"wall {storey.headroom:.4g} high. Give it less height{' or sill' if sill else ''}."
        )
    (x0, y0), (x1, y1) = wall.coords
    x, y = wall.interpolate(along).coords[0]
    centre, facing = (x, y, storey.floor + sill + height / 2), math.atan2(x0 - x1, y1 - y0)
    level = storey.floor, storey.ceiling
    hole = Hole(key, number, form, centre, math.degrees(facing), storey.thickness, height, *level)
    _refuse_walls_across(hole, [other for other in storey.walls if other is not wall], storey)
    return hole


def in_slab(number: int, form: Hatch, below: Storey, above: Storey | None) -> Hole:
    """A hatch between two storeys, or in the roof if there is none above."""
    centre = *form.at, below.ceiling - below.thickness / 2
    sizes = form.length or form.span, below.thickness
    ceiling = above.ceiling if above else math.inf
    hole = Hole("hatches", number, form, centre, form.rotation, *sizes, below.floor, ceiling)
    _refuse_walls_across(hole, below.walls + (above.walls if above else []), below)
    return hole


def refuse_overlaps(holes: Sequence[Hole]) -> None:
    blocks = [hole.block(-LIMIT) for hole in holes]
    outlines = np.array([block.outline for block in blocks], object)
    for i, j in sorted(shapely.STRtree(outlines).query(outlines, "intersects").T.tolist()):
        if i < j and blocks[i].bottom < blocks[j].top and blocks[j].bottom < blocks[i].top:
            first, second = holes[i], holes[j]
            other = f"{first.form.kind} {first.number + 1}"
            raise BadValue(f"it overlaps {other}. Move them apart.", second.key, second.number)


def _wall_at(at: XY, storey: Storey) -> shapely.LineString:
    point = shapely.Point(at)
    wall = min(storey.walls, key=point.distance)
    if point.distance(wall) > storey.thickness + LIMIT:
        nearest = in_words(wall.interpolate(wall.project(point)).coords[0])
        problem = f"{in_words(at)} is on no wall. The nearest point on one is {nearest}"
        raise BadValue(f"{problem}, {FROM_THE_PIECE}.", "at")
    return wall


def _refuse_walls_across(hole: Hole, walls: Sequence[shapely.LineString], storey: Storey) -> None:
    proud = -LIMIT if isinstance(hole.form, Hatch) else _THROUGH
    gap = _rectangle(hole.centre[:2], hole.facing, hole.length, hole.form.span, proud, -LIMIT)
    if any(gap.intersects(wall.buffer(storey.thickness / 2, cap_style="flat")) for wall in walls):
        raise BadValue(f"the {hole.form.kind} runs into a wall across it. Move it, or narrow it.")


def _rectangle(
    centre: XY, facing: float, length: float, width: float, ends: float, sides: float
) -> shapely.Polygon:
    """A turned rectangle, grown by `ends` at each end and by `sides` at each side."""
    half = length / 2 + ends, width / 2 + sides
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * half
    return shapely.Polygon(corners @ frames.rotation(0, 0, facing)[:2, :2].T + centre)

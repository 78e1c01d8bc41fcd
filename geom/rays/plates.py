"""Plates: upright rectangles, a few to a mesh, that no line crosses without meeting a triangle.

A sculpted wall proves that it blocks one line at a time, by a walk through its tree. A plate
proves it for eight lines at once, as a box does. `plate_search` finds them.

The argument. Take a shell, and call an edge open if an odd number of its triangles share it. In a
convex space that no open edge enters, every path between two points meets the shell an odd number
of times, or every path an even number. So if one path from A to B meets it an odd number of times,
a line from A to B meets it too. Winding plays no part, nor does any other shell. There are two
ways to use that.

- A *thick* plate is a box with no open edge in it. The shell touches neither of its two faces, and
  lies between them an odd number of times. It stops a line that crosses both faces.
- A *core* has no thickness. The shell does not touch it, and lies an odd number of times between
  it and the outside, at heights where the shell has no open edge. It stops a line that crosses it
  from an end which is at those heights, and outside the mesh's bounds.

A triangle does not block a line that has an end on its plane. But a shell keeps CLEARANCE from a
plate's faces, so such a line also grazes the edge where the shell turns away, and is blocked there.
"""

import math
from typing import Annotated, NamedTuple

from geom.core.tolerances import GRAZE
from geom.jit.decorators import inline
from geom.jit.lanes import LANES, Float8, Operand, choose, least, lowest_bit, most, splat
from geom.jit.loops import DONE, State, loop
from geom.jit.structs import Pointer, Struct
from geom.rays.shapes import Solid
from geom.rays.vectors import AnyVec, Vec, Vec8, copies, in_lanes, minus

MOST_PLATES = 4 * LANES
CLEARANCE = 3 * GRAZE


class Plate(NamedTuple):
    """Eight plates, or eight copies of one, in a shape's frame."""

    cos: Float8
    sin: Float8
    """Of the bearing that it faces."""
    centre: Vec8
    half: Vec8
    """Like the centre, these are measured through it, along it and upward."""


class PlateGroup(Struct):
    """Eight plates. Empty lanes are NaN, which fails every comparison."""

    cos: Float8
    sin: Float8
    centre: Vec8
    half: Vec8
    sealed: tuple[Float8, Float8]
    """For a core, the heights between which its shell has no open edge."""


class Plates(Struct):
    """A shape's plates, the most useful first."""

    groups: Annotated[Pointer[PlateGroup], MOST_PLATES // LANES]
    group_count: int


NO_PLATES = Plates.zeros(1)


@inline
def every_plate(group: PlateGroup) -> Plate:
    return Plate(group.cos, group.sin, group.centre, group.half)


@inline
def one_plate(group: PlateGroup, lane: int) -> Plate:
    centre, half = copies(group.centre, lane), copies(group.half, lane)
    return Plate(splat(group.cos[lane]), splat(group.sin[lane]), centre, half)


@inline
def from_plate(plate: Plate, point: AnyVec) -> Vec8:
    """A point in the shape's frame, measured from the plate's centre: through, along and up."""
    (x, y, z), (through, along, up) = point, plate.centre
    return (
        plate.cos * x + (plate.sin * y - through),
        plate.cos * y - (plate.sin * x + along),
        z - up,
    )


@inline
def crosses(plate: Plate, start: Vec8, end: Vec8, slack: Float8) -> int:
    """The lanes in which a line surely crosses both faces. Its ends are given `from_plate`."""
    thick, span = plate.half[0] + slack, minus(end, start)
    lanes = least(most(start[0], end[0]), -least(start[0], end[0])) > thick
    for axis in (1, 2):
        # Its distance from the centre at the worse face, times the span through the plate.
        off = abs(start[0] * end[axis] - end[0] * start[axis]) + thick * abs(span[axis])
        lanes &= off < (plate.half[axis] - slack) * abs(span[0])
    return lanes


@inline
def slopes_to_edges(
    plate: Plate, point: Vec8, slack: Float8
) -> tuple[Float8, Float8, Float8, Float8]:
    """How steeply a line from a point may head for each edge, and still cross both faces. Given
    points beyond opposite faces, `crosses` holds if each slope and its fellow sum to over zero."""
    (through, along, up), thick = point, plate.half[0] + slack
    near, far = 1.0 / (abs(through) - thick), 1.0 / (abs(through) + thick)
    wide, tall = plate.half[1] - slack, plate.half[2] - slack
    a, b, c, d = wide - along, wide + along, tall - up, tall + up
    return (
        least(a * near, a * far),
        least(b * near, b * far),
        least(c * near, c * far),
        least(d * near, d * far),
    )


@inline
def anchor_height(solid: Solid, start: AnyVec, end: AnyVec, radius: Operand) -> Float8:
    """The height of an end that is outside the solid's bounds by more than a radius, or NaN."""
    height = choose(_is_outside(solid, in_lanes(end), radius), end[2], math.nan)
    return choose(_is_outside(solid, in_lanes(start), radius), start[2], height)


@inline
def _is_outside(solid: Solid, point: Vec8, radius: Operand) -> int:
    (x, y, z), half = minus(point, solid.centre), solid.half
    return int(most(most(abs(x) - half[0], abs(y) - half[1]), abs(z) - half[2]) > radius)


@inline
def usable_at(group: PlateGroup, anchor: float, radius: float) -> int:
    """The plates that stop a line which crosses them, given its `anchor_height`."""
    sealed = (group.sealed[0] < anchor - radius) & (group.sealed[1] > anchor + radius)
    return (group.half[0] > 0.0) | sealed


class Beam(NamedTuple):
    """Some lines that run close together, in a shape's frame."""

    start: Vec
    end: Vec
    radius: float
    anchor: float
    spread: float
    """Their `anchor_height`, and how far it may be from any one line's."""


@inline
def beam(
    solid: Solid, start: Vec, start_radius: float, end: Vec, end_radius: float, share: float
) -> Beam:
    """The lines from within a radius of one point to within a radius of another. Plates are sought
    within a share of the greater radius."""
    is_outside = _is_outside(solid, in_lanes(start), start_radius) != 0
    point, spread = (start, start_radius) if is_outside else (end, end_radius)
    anchor = float(anchor_height(solid, point, point, spread)[0])
    return Beam(start, end, share * max(start_radius, end_radius), anchor, spread)


@inline
def _next_plate(
    plates: Plates, lines: Beam, stack: Pointer[int], state: State
) -> tuple[int, State]:
    index, lanes = state[0], state[1]
    while not lanes:
        index += 1
        if index == plates.group_count:
            return DONE, state
        every = every_plate(plates.groups[index])
        start, end = from_plate(every, lines.start), from_plate(every, lines.end)
        span, lanes = minus(end, start), usable_at(plates.groups[index], lines.anchor, lines.spread)
        lanes &= least(most(start[0], end[0]), -least(start[0], end[0])) > -lines.radius
        for axis in (1, 2):
            off = abs(start[0] * end[axis] - end[0] * start[axis]) - lines.radius * abs(span[axis])
            lanes &= off < (every.half[axis] + lines.radius) * abs(span[0])
    return index * LANES + lowest_bit(lanes), (index, lanes & (lanes - 1), 0)


plates_in = loop(_next_plate)
"""In compiled code, the index of each plate that is near a beam, and stops its lines that cross."""


@inline
def plate_at(plates: Plates, index: int) -> Plate:
    return one_plate(plates.groups[index >> 3], index & 7)

"""Whether a point is inside a solid (docs/geometry.md, Inside a solid)."""

import math

from geom.core.tolerances import SAME_LEVEL
from geom.jit.decorators import inline, step
from geom.rays.bodies import Plan
from geom.rays.columns import Column, triangles_in
from geom.rays.cuts import height_at
from geom.rays.plumb import facing, plumb
from geom.rays.shapes import Solid, to_local, world_triangle
from geom.rays.solids import solids_met, sweep
from geom.rays.tree import probe, slack
from geom.rays.vectors import Vec, minus
from geom.rays.world import World

ASIDE = 1e-8 * math.e, 1e-8 * math.pi
"""An upright line through a round number would often run down the very face of a wall, or along a
seam where the edges of two triangles do not share their ends."""


@step
def look_up(world: World, at: Vec, finds_overlaps: bool) -> tuple[bool, float]:
    """Whether a point is inside any solid, and the height of the next surface above it.

    Going down from the sky, surfaces enter and leave a solid by turns, so an odd number above
    means inside. That holds for a hill with no underside, and trusts no winding. Where two
    shells overlap the number is even, and only their winding tells the overlap from a room.
    """
    x, y, z = at[0] + ASIDE[0], at[1] + ASIDE[1], at[2] + SAME_LEVEL
    start, end = (x, y, z), (x, y, max(z, world.solids.size) + 1)
    is_inside, ceiling = False, math.inf
    for index in solids_met(world.solids, sweep(world.solids, start, end, 0.0)):
        if world.blocks[index]:
            solid = world.solids.solid[index]
            above = plumb(solid, x, y, z, end[2], False)
            ceiling = min(ceiling, above.lowest)
            if solid.is_room:
                is_inside |= above.surfaces > 0 and _is_in_furniture(solid, start, above.lowest)
            elif above.surfaces % 2 == 1:
                is_inside = True
            elif finds_overlaps and above.winding and not is_inside:
                is_inside = _is_walled_in(solid, start, above.winding)
    return is_inside, ceiling


@step
def _is_in_furniture(room: Solid, point: Vec, ceiling: float) -> bool:
    """A room's skin faces its air. So a point over its floor is inside something only if the next
    face above it is turned away."""
    x, y, z = point
    is_turned_away = plumb(room, x, y, ceiling, ceiling + SAME_LEVEL, False).winding > 0
    return is_turned_away and plumb(room, x, y, -room.size, z, True).surfaces > 0


@step
def _is_walled_in(solid: Solid, point: Vec, winding: int) -> bool:
    """Whether level lines to the solid's four sides all leave a shell that is wound as those above
    are. Faces wound at random, or sheets one over another, do not agree like that."""
    angle = math.atan2(solid.axes[0][1], solid.axes[0][0])
    way = math.cos(angle), math.sin(angle)
    for _ in range(4):
        if _winding_towards(solid, point, way) * winding <= 0:
            return False
        way = -way[1], way[0]
    return True


@inline
def _winding_towards(solid: Solid, point: Vec, way: Plan) -> int:
    """Of the faces on a level line from a point, how many more face away than towards it."""
    start = to_local(solid, point)
    length = 4 * solid.size
    end = to_local(solid, (point[0] + way[0] * length, point[1] + way[1] * length, point[2]))
    doubt = slack(start, minus(end, start), solid.size)
    line = probe(start, minus(end, start), (doubt, doubt, doubt))
    below, winding = to_local(solid, (point[0], point[1], point[2] - doubt)), 0
    for i in triangles_in(solid, Column(line, below, length, 2 * doubt, doubt, math.inf)):
        a, b, c = world_triangle(solid, i)
        turned = _way_up(a, point, way), _way_up(b, point, way), _way_up(c, point, way)
        if height_at(turned, 0.0, 0.0) > 0:
            winding += facing(turned)
    return winding


@inline
def _way_up(corner: Vec, origin: Vec, way: Plan) -> Vec:
    """A corner, measured from an origin and turned so that a level direction points up."""
    x, y, z = minus(corner, origin)
    return y * way[0] - x * way[1], z, x * way[0] + y * way[1]

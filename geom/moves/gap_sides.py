"""Which terrain makes a side of a gap beside a model, and which shuts the model off from it."""

from geom.core.tolerances import CONTACT, INSET, KERB
from geom.ground.plane import NO_WAY, direction, moved
from geom.ground.sliding import nearest
from geom.ground.surfaces import as_disc, ground_near, has_steep_face, new_body
from geom.jit.decorators import step
from geom.measure.underfoot import HILL, Ground
from geom.rays.bodies import NOBODY, Body, Interval, Plan
from geom.rays.cuts import upright_sweep
from geom.rays.solids import solids_met
from geom.rays.vectors import Vec, between, plus
from geom.rays.world import first_hit

_TO_A_JAMB = 2.0
"""From any point of a window's sill. A wider opening is no window."""


@step
def share_before_a_wall(ground: Ground, body: Body, to: Vec) -> float:
    """Of the way from a model to a place. A wall is as wide as the model, and is in the way both at
    its feet, and at its head or over a window there. A hill is no wall."""
    world, (east, north), most = ground.obstacles, direction(body.at, to)[0], 0.0
    for side in (0.0, body.half_width - INSET, INSET - body.half_width):
        feet = -north * side, east * side, KERB + CONTACT
        share, solid = first_hit(world, plus(body.at, feet), plus(to, feet))
        if solid == NOBODY:
            return 1.0
        _, _, z = at = between(plus(body.at, feet), plus(to, feet), share)
        if not _is_wall_at(ground, at, z - feet[2] + body.height - INSET):
            head = feet[0], feet[1], body.height - INSET
            share, solid = first_hit(world, plus(body.at, head), plus(to, head))
            if solid == NOBODY or ground.traits[solid] & HILL:
                return 1.0
        most = max(most, share)
    return most


@step
def _is_wall_at(ground: Ground, at: Vec, head: float) -> bool:
    """Whether a wall goes up past a height at a point, or has a lintel there and a jamb nearby."""
    has_lintel = _has_wall_face(ground, at, CONTACT, (head, head + ground.obstacles.solids.size))
    return has_lintel and _has_wall_face(ground, at, _TO_A_JAMB, (head, head + CONTACT))


@step
def _has_wall_face(ground: Ground, at: Vec, radius: float, heights: Interval) -> bool:
    world, disc = ground.obstacles, as_disc(new_body()[0], at, radius)
    for index in solids_met(world.solids, upright_sweep(world.solids, disc, *heights)):
        is_a_hill = ground.traits[index] & HILL
        if not is_a_hill and has_steep_face(world, int(index), disc, 0.0, heights):
            return True
    return False


@step
def is_a_joint(ground: Ground, body: Body, point: Plan) -> bool:
    """Whether the terrain goes on from a point of a piece, as high, to come nearer to the model."""
    world, z, out = ground.obstacles, body.at[2], KERB
    top = ground_near(world, point, CONTACT, z + KERB, z + body.height)
    probe = (*moved(point, direction(point, body.at)[0], out), top - CONTACT)
    return top > z and nearest(world, probe, CONTACT / 2, out, NO_WAY)[0] < 0.99 * out

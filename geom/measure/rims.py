"""How the rims of bases lie from an outline or a body, to tell wholly within from partly."""

import math

import numpy as np

from geom.ground.plane import offset_to_outline, rotated
from geom.ground.surfaces import as_disc
from geom.jit.decorators import kernel
from geom.jit.structs import Records, records
from geom.measure.body_batch import Flags
from geom.measure.contact import rim_meets
from geom.measure.gaps import plan_gap
from geom.rays.bodies import Body, outermost
from geom.rays.vectors import norm
from geom.rays.volumes import Volume, covers
from geom.scene.packed.body_arrays import copy_of

_BEARINGS = 64
"""The rim is tried in this many directions, which is right to about 0.1% of a base's width."""


def far_sides(bodies: Records, sources: Records, outlines: Records) -> Records:
    """A copy of each body, shrunk to the point of its rim that is farthest in plan from the
    nearest of some other bodies and `Volume` outlines."""
    points = copy_of(bodies)
    _shrink_to_far_sides(bodies, sources, outlines, points)
    return points


def come_within(outlines: Records, bodies: Records, inches: float) -> Flags:
    """(bodies,): whether each base, grown by so much, is at least partly in some outline."""
    found = np.zeros(len(bodies), np.bool_)
    _find_within(outlines, bodies, inches, found)
    return found


@kernel
def _find_within(outlines: Records, bodies: Records, inches: float, found: Flags) -> None:
    for i in range(len(bodies)):
        body: Body = records(bodies)[i]
        for j in range(len(outlines)):
            outline: Volume = records(outlines)[j]
            found[i] |= covers(outline, body.at[0], body.at[1]) or rim_meets(outline, body, inches)


@kernel
def _shrink_to_far_sides(
    bodies: Records, sources: Records, outlines: Records, points: Records
) -> None:
    for i in range(len(bodies)):
        body: Body = records(bodies)[i]
        point, farthest, best = as_disc(records(points)[i], body.at, 0.0), -1.0, body.at
        for k in range(_BEARINGS):
            x, y = outermost(body, rotated((1.0, 0.0), math.tau * k / _BEARINGS), 0.0)
            point.at, apart = (x, y, body.at[2]), math.inf
            for j in range(len(sources)):
                apart = min(apart, plan_gap(records(sources)[j], point))
            for j in range(len(outlines)):
                east, north = offset_to_outline((x, y), records(outlines)[j])
                apart = min(apart, norm(east, north))
            if apart > farthest:
                farthest, best = apart, point.at
        point.at = best

"""How the rims of bases lie from an outline or a body, to tell wholly within from partly."""

import math

import numpy as np

from geom.ground.surfaces import offset_to_edge
from geom.jit.decorators import kernel, step
from geom.jit.structs import Records, records
from geom.measure.body_batch import Flags
from geom.measure.contact import rim_meets
from geom.measure.gaps import plan_gap
from geom.rays.bodies import Body, Plan, outermost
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
        point: Body = records(points)[i]
        point.half_length = point.half_width = point.reach = 0.0
        point.is_square = point.has_figure = point.hull_count = 0
        farthest, best = -1.0, body.at
        for k in range(_BEARINGS):
            angle = 2 * math.pi * k / _BEARINGS
            x, y = outermost(body, (math.cos(angle), math.sin(angle)), 0.0)
            point.at = x, y, body.at[2]
            apart = math.inf
            for j in range(len(sources)):
                apart = min(apart, plan_gap(records(sources)[j], point))
            for j in range(len(outlines)):
                apart = min(apart, _to_outline(records(outlines)[j], (x, y)))
            if apart > farthest:
                farthest, best = apart, point.at
        point.at = best


@step
def _to_outline(outline: Volume, point: Plan) -> float:
    least = 0.0 if covers(outline, point[0], point[1]) else math.inf
    for i in range(outline.edge_count if least else 0):
        a, b = outline.edges[i]
        east, north = offset_to_edge(point, (a[0], a[1], 0.0), (b[0], b[1], 0.0))
        least = min(least, east * east + north * north)
    return math.sqrt(least)

"""Bearings: how wide a base looks from a point, and how far it is off a facing."""

import math

from geom.ground.plane import bearing, radians_between
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.measure.gaps import Indices
from geom.rays.bodies import Body, Interval, Plan, half_axes, in_unit_frame
from geom.rays.shapes import Floats
from geom.rays.vectors import Vec


@kernel
def measure_arcs(batch: Records, pairs: Indices, angles: Floats) -> None:
    """For (n, 2) pairs, fill (n, 2) angles: how many degrees each body of the pair would have to
    turn to face some part of the other's base."""
    bodies = records(batch)
    for i in range(len(pairs)):
        for way in range(2):
            looker, other = bodies[pairs[i, way]], bodies[pairs[i, 1 - way]]
            ahead = bearing(looker.at, other)
            right, left = breadth(other, looker.at, ahead, 0.0)
            facing = radians_between(ahead, looker.heading)
            off = min(abs(_angle_to(facing, right)), abs(_angle_to(facing, left)))
            angles[i, way] = 0.0 if right <= facing <= left else math.degrees(off)


@step
def breadth(body: Body, point: Vec, ahead: Plan, grow: float) -> Interval:
    """The bearings from a point to the right and left edges of a base grown by `grow`, in radians
    left of `ahead`, which must point at its centre. From inside the base, it is the full circle."""
    x, y = in_unit_frame(body, point, grow)
    apart = x * x + y * y
    if (max(abs(x), abs(y)) if body.is_square else apart) <= 1:
        return -math.pi, math.pi
    (cos, sin), (length, width) = body.heading, half_axes(body, grow)
    right = left = 0.0
    for i in range(4 if body.is_square else 2):
        side = 1.0 - 2 * (i & 1)
        if body.is_square:
            u, v = side, 1.0 - (i & 2)
        else:  # Where a tangent meets the unit circle.
            side *= math.sqrt(apart - 1)
            u, v = (x - side * y) / apart, (y + side * x) / apart
        u, v = (u - x) * length, (v - y) * width
        angle = radians_between(ahead, (u * cos - v * sin, u * sin + v * cos))
        right, left = min(right, angle), max(left, angle)
    return right, left


@inline
def _angle_to(a: float, b: float) -> float:
    return (b - a + math.pi) % math.tau - math.pi

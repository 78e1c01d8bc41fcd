"""Sifting in float32 passes over no triangle that the exact tests would have counted."""

import math

import numpy as np
import pytest

from geom.ground.plane import NO_WAY, keeps_off_line, offset_to_edge
from geom.ground.sliding import contact_with, nearest_point, over_edge
from geom.ground.surfaces import highest
from geom.jit.decorators import kernel, step
from geom.jit.structs import records
from geom.meshes import frames
from geom.meshes.primitives import box
from geom.rays.bodies import Body
from geom.rays.cuts import (
    height_at,
    highest_point,
    new_corners,
    radius_round,
    reaches_into,
    slice_between,
)
from geom.rays.plumb import plumb
from geom.rays.shapes import Placed, Shape, world_triangle
from geom.rays.solids import SolidSet
from geom.rays.world import World
from tests.rays.awkward import boulder

TRIES = 2500
SHAPES = {
    "boulder": boulder,
    "box": lambda rng: box(3, 0.1, 2),
    "large scraps": lambda rng: rng.uniform(-3, 3, (40, 3, 3)) * (1, 1, 0.3),
    "nearly level": lambda rng: rng.uniform(-3, 3, (40, 3, 3)) * (1, 1, 0.001),
    "nearly upright": lambda rng: rng.uniform(-3, 3, (40, 3, 3)) * (1, 0.0001, 1),
    "small scraps": lambda rng: rng.uniform(-1, 1, (300, 1, 3)) + rng.normal(0, 0.05, (300, 3, 3)),
}


@step
def one_by_one(solid, count, body, way, low, high):
    top, surfaces, slide, near, far = -math.inf, 0.0, 2.0, math.inf, math.inf
    (x, y, _), corners, wrongly_left_out = body.at, new_corners(), 0.0
    for index in range(count):
        triangle = world_triangle(solid, index)
        top = max(top, highest_point(triangle, body, -0.02, low, high)[2])
        surfaces += low <= height_at(triangle, x, y) <= high
        sides = slice_between(triangle, low, high, corners)
        for i in range(sides):
            a, b = corners[i], corners[(i + 1) % sides]
            enter, leave = over_edge(body, way, a, b, -0.02)
            if leave >= max(enter, 0.0):
                slide = min(slide, max(enter, 0.0))
                path, edge = ((x, y), (x + 2 * way[0], y + 2 * way[1])), (a[:2], b[:2])
                radius = radius_round(body, -0.02)
                is_off = keeps_off_line(path, edge, radius) or keeps_off_line(edge, path, radius)
                wrongly_left_out += is_off and enter <= 2
            east, north = offset_to_edge((x, y), a, b)
            apart = math.hypot(east, north)
            if apart <= 1:
                near = min(near, apart)
                far = far if east * way[0] + north * way[1] > 0.05 * apart else min(far, apart)
    return top, 1.0 * (top >= low), surfaces, slide, near, far, wrongly_left_out


@kernel
def both_ways(worlds, count, bodies, asked, found):
    world = records(worlds)[0]
    solid = world.solids.solid[0]
    for i in range(len(bodies)):
        body, way, high = records(bodies)[i], (asked[i, 0], asked[i, 1]), asked[i, 2]
        x, y, low = body.at
        found[0, i] = one_by_one(solid, count, body, way, low, high)
        found[1, i] = (
            highest(world, body, low, high, 0.02, math.inf).point[2],
            1.0 * reaches_into(solid, body, -0.02, low, high),
            float(plumb(solid, x, y, low, high, False).surfaces),
            contact_with(solid, body, way, 2.0, low, high, 0.02),
            nearest_point(solid, body.at, high - low, 1.0, (NO_WAY, NO_WAY, NO_WAY))[0],
            nearest_point(solid, body.at, high - low, 1.0, (way, NO_WAY, NO_WAY))[0],
            0.0,
        )


def bodies_beside(rng, triangles):
    """A third are round, and half only graze a point of the surface."""
    bodies, shapes = Body.zeros(TRIES), rng.integers(3, size=TRIES)
    length = bodies["half_length"] = rng.choice([0.03, 0.6, 1.5], TRIES)
    width = bodies["half_width"] = length * np.where(shapes, 0.8, 1)
    bodies["is_square"], bodies["heading"] = shapes == 2, directions(rng)
    bodies["reach"] = np.where(shapes == 2, np.hypot(length, width), length)
    weights = rng.dirichlet([0.3] * 3, TRIES)
    points = np.einsum("nc,nca->na", weights, rng.choice(triangles, TRIES))
    out = np.where(rng.random(TRIES) < 0.5, length - 0.02 - 1e-6, rng.uniform(0, 2, TRIES))
    points[:, :2] += directions(rng) * (out * (rng.random(TRIES) < 0.8))[:, None]
    points[:, 2] -= rng.choice([1e-6, 0.01, 0.5], TRIES)
    bodies["at"] = points
    return bodies


def directions(rng):
    angles = rng.uniform(0, math.tau, TRIES)
    angles[::3] = np.round(angles[::3] / (math.pi / 2)) * (math.pi / 2)
    return np.column_stack([np.cos(angles), np.sin(angles)])


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize(
    ("angles", "at"),
    [((0, 0, 0), (0, 0, 0)), ((0, 0, 33), (9, 4, 1)), ((20, 70, 200), (900, 4, 3))],
)
def test_the_ground_is_found_as_if_every_triangle_were_tried(name, angles, at):
    rng = np.random.default_rng(len(name))
    placed = Placed(Shape(SHAPES[name](rng)), frames.rotation(*angles), np.array(at, float))
    solids, blocks, worlds = SolidSet([placed]), np.ones(1, np.uint8), World.zeros(1)
    worlds["solids"], worlds["blocks"] = solids.record, blocks.ctypes.data
    bodies, found = bodies_beside(rng, placed.triangles()), np.zeros((2, TRIES, 7))
    highs = bodies["at"][:, 2] + rng.choice([2e-6, 0.02, 1.4], TRIES)
    both_ways(worlds, placed.shape.count, bodies, np.column_stack([directions(rng), highs]), found)
    assert 0.1 < found[0, :, 1].mean() < 0.95
    np.testing.assert_allclose(found[1], found[0], rtol=0, atol=1e-8)

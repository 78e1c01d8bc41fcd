"""Each footprint is compared with the union of all its triangles."""

import numpy as np
import pytest
import shapely
import trimesh

from geom.core.tolerances import GRAZE
from geom.meshes import frames, primitives
from geom.meshes.footprints import footprint


def the_long_way(triangles):
    shadows = shapely.convex_hull(shapely.multipoints(triangles[..., :2]))
    return shapely.union_all(shapely.buffer(shadows, 1e-6, quad_segs=1))


def assert_right(triangles):
    found, expected = footprint(triangles), the_long_way(triangles)
    assert found.is_valid
    assert found.geom_type in ("Polygon", "MultiPolygon")
    assert found.buffer(2 * GRAZE).covers(expected)
    assert expected.buffer(2 * GRAZE).covers(found)


def rough_ring(rng):
    ring = trimesh.creation.torus(2, 0.6, 16, 10)
    ring.vertices += rng.uniform(-0.15, 0.15, ring.vertices.shape)
    return np.array(ring.triangles) @ frames.rotation(*rng.uniform(0, 40, 3))


def wound_at_random(triangles, rng):
    return np.where(rng.random((len(triangles), 1, 1)) < 0.5, triangles, triangles[:, ::-1])


FLAWS = {
    "closed": lambda t, rng: t,
    "inside out": lambda t, rng: t[:, ::-1],
    "wound at random": wound_at_random,
    "open": lambda t, rng: t[t[..., 2].mean(axis=1) > 0],
    "riddled": lambda t, rng: t[rng.random(len(t)) < 0.4],
    "unwelded": lambda t, rng: t + rng.uniform(-1e-6, 1e-6, t.shape),
    "two-sided": lambda t, rng: np.concatenate([t, t[:, ::-1], t[:50]]),
    "one inside out through another": lambda t, rng: np.concatenate([t, t[:, ::-1] + 0.7]),
    "in parts": lambda t, rng: np.concatenate([t, t / 5, t + 9]),
    "far away": lambda t, rng: t + 9e5,
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_it_is_the_union_of_the_triangles(flaw):
    rng = np.random.default_rng(list(FLAWS).index(flaw))
    assert_right(FLAWS[flaw](rough_ring(rng), rng))


@pytest.mark.parametrize("seed", range(5))
def test_triangles_may_share_corners_and_lie_along_each_other(seed):
    assert_right(np.random.default_rng(seed).integers(0, 6, (12, 3, 3)).astype(float))


def test_a_heap_of_loose_triangles():
    assert_right(np.random.default_rng(0).uniform(0, 4, (300, 3, 3)))


def test_corners_that_rounding_has_parted_leave_no_pinholes():
    rng = np.random.default_rng(0)
    assert len(footprint(FLAWS["unwelded"](rough_ring(rng), rng)).interiors) == 1


@pytest.mark.parametrize("noise", [0, 1e-6])
def test_an_upright_sheet_casts_a_hairline(noise):
    tube = primitives.prism(shapely.Polygon(primitives.circle(2, 24)), 1)[:48]
    found = footprint(tube + np.random.default_rng(0).uniform(-noise, noise, tube.shape))
    assert len(found.interiors) == 1
    assert found.area == pytest.approx(2 * GRAZE * found.exterior.length, rel=0.02)


def test_a_box_has_just_its_four_corners():
    found = footprint(primitives.box(3, 0.3, 1))
    assert found.normalize() == shapely.box(-1.5, -0.15, 1.5, 0.15).normalize()


def test_nothing_casts_nothing():
    assert footprint(np.empty((0, 3, 3))).is_empty

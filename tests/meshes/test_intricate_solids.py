"""Hills and walls of many corners are the same as those that are built the long way."""

import math

import numpy as np
import pytest
import shapely
import trimesh

from geom.meshes import carving
from geom.meshes.primitives import circle, edges_of
from geom.scene.solids.structure import wall_outline


def mound_of_whole_cones(outline, height, run):
    cuts = []
    for ends in edges_of(outline):
        along = (ends[1] - ends[0]) / math.dist(*ends)
        rim = circle(2 * run, 32) @ [along, (-along[1], along[0])]
        cuts.append(carving._hull(ends, (ends[:, None] + rim).reshape(-1, 2), 2 * height))
    return carving._raised(carving.Block(outline, 0, height)) - carving._union(cuts)


def round_about(radii):
    return circle(1, len(radii)) * np.reshape(radii, (-1, 1))


TURN = np.linspace(0, math.tau, 120, endpoint=False)
OUTLINES = {
    "oval": circle(1, 48) * (6, 4),
    "wavy": round_about(5 + np.sin(5 * TURN)),
    "rough": round_about(np.random.default_rng(0).uniform(4.9, 5.1, 120)),
    "star": round_about(np.random.default_rng(1).uniform(3, 6, 24)),
    "ell": [[0, 0], [4, 0], [8, 0], [8, 4], [4, 4], [4, 8], [0, 8]],
    "slit": [[0, 0], [9, 0], [9, 9], [4.001, 9], [4.001, 4], [4, 4.0005], [4, 9], [0, 9]],
    "notch": [[0, 0], [9, 0], [9, 9], [4.1, 9], [4, 4], [3.9, 9], [0, 9]],
}


def assert_same_mound(outline, run):
    mesh = trimesh.Trimesh(**trimesh.triangles.to_kwargs(carving.mound(outline, 2, run)))
    expected = mound_of_whole_cones(outline, 2, run)
    # Its cuts are some of those cones, so it holds all of the other.
    assert mesh.volume == pytest.approx(expected.volume(), abs=1e-6)
    assert mesh.area == pytest.approx(expected.surface_area(), abs=1e-4)


@pytest.mark.parametrize("run", [0.3, 2])
@pytest.mark.parametrize("name", OUTLINES)
def test_a_mound_loses_nothing_by_trimming_its_cones(name, run):
    assert_same_mound(shapely.Polygon(OUTLINES[name]), run)


STEPS = np.arange(240)
PATHS = {
    "loose": np.c_[STEPS, STEPS % 2 * 3],
    "tight": np.c_[STEPS / 30, STEPS % 2],
    "scribble": np.random.default_rng(0).uniform(0, 3, (400, 2)) + np.arange(400)[:, None] / 3,
    "ring": round_about(9 + STEPS % 2)[[*STEPS, 0]],
}


@pytest.mark.parametrize("ends", ["flat", "square"])
@pytest.mark.parametrize("name", PATHS)
def test_a_zigzag_is_the_same_in_parts_as_whole(name, ends):
    path = PATHS[name].astype(float)
    line = shapely.linearrings(path) if name == "ring" else shapely.linestrings(path)
    whole = shapely.buffer(line, 0.125, cap_style=ends, join_style="mitre")
    found = wall_outline(tuple(map(tuple, path.tolist())), 0.25, ends)
    assert (found ^ whole).area < 1e-7
    assert len(found.interiors) == len(whole.interiors)

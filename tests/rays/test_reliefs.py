"""A heightmap stores no triangles, and answers as a mesh of the same triangles does."""

import pickle

import numpy as np
import pytest
from PIL import Image

import geom
from geom.core.tolerances import SAME_LEVEL
from tests.rays.tables import near_misses, soup
from tests.support import table

LANDS = {
    "rolling": {"shape": (70, 61), "height": 2},
    "steep": {"shape": (41, 50), "height": 9},
    "terraced, with gaps": {"shape": (64, 64), "height": 2, "levels": 7},
    "turned and sunk": {"shape": (33, 80), "height": 3, "rotation": 30, "at": [12, 12, -0.5]},
    "raised": {"shape": (20, 21), "height": 2, "at": [12, 12, 2.5]},
    "tilted": {"shape": (30, 31), "height": 2, "rotation": [12, 0, 70]},
    "one cell": {"shape": (2, 2), "height": 2},
    "one row": {"shape": (2, 37), "height": 2},
}


@pytest.fixture(params=LANDS)
def twins(request, tmp_path):
    """The same table twice: with a heightmap, and with a mesh."""
    pose = {"at": [12, 12]} | LANDS[request.param]
    shape, height, levels = pose.pop("shape"), pose.pop("height"), pose.pop("levels", 65535)
    rng = np.random.default_rng(shape)
    y, x = np.meshgrid(*(np.linspace(0, 9, side) for side in shape), indexing="ij")
    land = np.sin(x) * np.cos(1.3 * y) + 0.3 * np.sin(2.7 * x + y) + rng.uniform(0, 0.05, shape)
    land = np.rint((land - land.min()) / np.ptp(land) * levels) * (65535 // levels)
    Image.fromarray(land.astype(np.uint16)).save(tmp_path / "land.png")
    solid = {"file": str(tmp_path / "land.png"), "size": [16, 14], "height": height}
    others = [{"id": "arch", "box": [4, 3, 0.3], "at": [9, 9, 2.6]}]
    models = [{"id": f"m{i}", "at": rng.uniform(1, 23, 2), "base": 1 + i % 2} for i in range(12)]
    models += [{"id": "tank", "at": [13, 13], "base": {"rect": [3, 2]}, "facing": 25}]
    models += [{"id": "buried", "at": [12, 12, 0], "height": 0.3, "base_height": 0.1}]
    grid = table([{"id": "land", "heightmap": solid, **pose}, *others], models, table=[24, 24])
    faces = grid.terrain["land"].solid.shape.triangles
    mesh = soup(tmp_path, faces, id="land", kind="hill", traits=["smooth"], **pose)
    return grid, table([mesh, *others], models, table=[24, 24])


def test_the_same_lines_are_blocked(twins):
    grid, mesh = twins
    lines = near_misses(np.random.default_rng(0), mesh.terrain["land"].solid.triangles(), 20_000)
    assert np.array_equal(grid.blocked(*lines), expected := mesh.blocked(*lines))
    assert np.array_equal(pickle.loads(pickle.dumps(grid)).blocked(*lines), expected)
    assert 0.3 < expected.mean() < 1


def test_it_has_the_same_bounds_and_footprint(twins):
    grid, mesh = (scene.terrain["land"] for scene in twins)
    assert grid.bounds == pytest.approx(mesh.bounds)
    assert grid.footprint.symmetric_difference(mesh.footprint).area < 0.01
    assert grid.solid.shape.count == mesh.solid.shape.count


@pytest.mark.parametrize("base", [0.4, 2, {"oval": [3, 1.5]}, {"rect": [2, 1]}])
def test_a_base_stands_in_the_same_places(twins, base):
    rules = geom.rules("warzone-eternal")
    grid, mesh = (rules.viewshed(scene, "m0", cell=0.61, base=base).places for scene in twins)
    assert grid.shape == mesh.shape
    assert grid == pytest.approx(mesh, abs=1.5 * SAME_LEVEL)


@pytest.mark.parametrize("source", ["m0", ["m1", "m2", "tank"], "buried"])
def test_the_least_heights_are_the_same(twins, source):
    """A place may differ by SAME_LEVEL, which can tip a height over to the next 128th."""
    rules = geom.rules("warzone-eternal")
    grid, mesh = (rules.viewshed(scene, source, cell=0.61).least_height for scene in twins)
    assert np.mean(grid == mesh) > 0.99
    assert grid == pytest.approx(mesh, abs=1 / 128)


def test_sight_is_the_same(twins):
    grid, mesh = (geom.rules("warzone").sight_matrix(scene) for scene in twins)
    assert grid.hidden == pytest.approx(mesh.hidden, abs=0.002)
    grid, mesh = (geom.rules("warzone-eternal").sight_matrix(scene) for scene in twins)
    assert np.array_equal(grid.blocked_lines, mesh.blocked_lines)


def test_a_large_one_takes_little_more_memory_than_its_heights(tmp_path):
    land = np.random.default_rng(0).integers(1, 65535, (600, 600), np.uint16)
    Image.fromarray(land).save(tmp_path / "land.png")
    solid = {"file": str(tmp_path / "land.png"), "size": [30, 30], "height": 1}
    shape = table([{"id": "land", "heightmap": solid}]).terrain["land"].solid.shape
    assert sum(array.nbytes for array in (shape.stored, *shape.tree)) < 16 * land.size

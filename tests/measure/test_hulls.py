import numpy as np
import pytest
import shapely
import trimesh
from hypothesis import given
from shapely import affinity

import geom
from tests.measure.outlines import ERROR, models, outline
from tests.rays.tables import angles

RULES = geom.rules("eternal-war")
DECK = [[3, 0], [-1, 1.5], [-1, -1.5]]


def walker(folder, feet):
    """A triangular deck that overhangs its feet, and points along +x."""
    corners = [[x, y, z] for x, y in DECK for z in (1, 2)]
    deck = trimesh.Trimesh(corners, [[0, 2, 4], [1, 3, 5], [0, 1, 2], [2, 3, 4], [4, 5, 0]])
    legs = [trimesh.creation.box([0.4, 0.4, 1]).apply_translation([0, y, 0.5]) for y in feet]
    trimesh.util.concatenate([deck, *legs]).export(path := folder / "walker.stl")
    return {"file": str(path), "units": "in", "front": "+x"}


@pytest.fixture(scope="module")
def on_feet(tmp_path_factory):
    return walker(tmp_path_factory.mktemp("feet"), [-0.6, 0.6])


def apart(figure, other, **more):
    own = {"id": "a", "at": [20, 20], "figure": figure} | more
    scene = geom.load({"models": [own, {"id": "b", "base": 1} | other]})
    there, back = RULES.range(scene, "a", "b"), RULES.range(scene, "b", "a")
    assert there.horizontal == pytest.approx(back.horizontal, abs=1e-9)
    return there


@given(other=models, facing=angles)
def test_the_gap_from_a_figure_with_no_plate_is_from_its_turned_hull(on_feet, other, facing):
    hull = affinity.translate(affinity.rotate(shapely.Polygon(DECK), facing, (0, 0)), 20, 20)
    gap = apart(on_feet, other, facing=facing).horizontal
    assert gap == pytest.approx(hull.distance(outline(other)), abs=2 * ERROR)


@pytest.mark.parametrize(("x", "contact"), [(23.5, True), (23.519, True), (23.53, False)])
def test_a_base_at_the_tip_of_a_hull_is_in_contact(on_feet, x, contact):
    assert apart(on_feet, {"at": [x, 20]}).contact == contact


def test_two_hulls_are_measured_tip_to_tip(on_feet):
    other = {"at": [30, 20], "figure": on_feet, "base": None, "facing": 180}
    assert apart(on_feet, other).horizontal == pytest.approx(4)


def test_a_given_base_replaces_the_hull(on_feet):
    assert apart(on_feet, {"at": [30, 20]}, base=2).horizontal == pytest.approx(8.5)


def test_a_figure_on_a_plate_is_measured_from_the_plate(tmp_path):
    assert apart(walker(tmp_path, [0]), {"at": [30, 20]}).horizontal == pytest.approx(9.3)


def test_the_hull_goes_with_the_model_to_each_position(on_feet):
    pair = [{"id": "a", "at": [5, 5], "figure": on_feet}, {"id": "b", "at": [30, 20], "base": 1}]
    found = RULES.sight_at(geom.load({"models": pair}), "a", [[20, 20], [35, 20]])
    assert found.distance == pytest.approx(np.array([[6.5], [3.5]]))

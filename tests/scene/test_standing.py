import numpy as np
import pytest
import trimesh

from tests import reference
from tests.rays.tables import soup
from tests.support import table


def slab(bottom, top, **more):
    return {"id": f"slab{bottom}", "box": [6, 6, top - bottom], "at": [10, 10, bottom]} | more


def height_on(terrain, at=(10, 10), **model):
    return table(terrain, [{"id": "m", "at": at} | model]).position("m")[2]


@pytest.mark.parametrize(
    ("terrain", "height"),
    [
        pytest.param([], 0, id="the table"),
        pytest.param([slab(0, 3)], 3, id="a block"),
        pytest.param([slab(0, 1), slab(1, 4)], 4, id="a stack"),
        pytest.param([slab(0, 3), slab(1, 6)], 6, id="overlapping pieces"),
        pytest.param([slab(0, 6), slab(1, 2)], 6, id="a buried piece"),
        pytest.param([slab(2, 3)], 0, id="just room under a bridge"),
        pytest.param([slab(1.99, 3)], 3, id="no room under a bridge"),
        pytest.param([slab(0, 0.2), slab(3, 3.2)], 0.2, id="the ground floor"),
        pytest.param([slab(0, 3, kind="woods")], 0, id="woods"),
        pytest.param([slab(0, 3, kind="soft")], 0, id="a hedge"),
    ],
)
def test_a_model_stands_on_the_lowest_surface_with_room(terrain, height):
    assert height_on(terrain) == pytest.approx(height)


@pytest.mark.parametrize(("near", "height"), [(0, 0.2), (2.5, 3.2), (4, 3.2), (99, 6.2)])
def test_near_picks_the_nearest_floor(near, height):
    floors = [slab(z, z + 0.2) for z in (0, 3, 6)]
    assert height_on(floors, {"xy": [10, 10], "near": near}) == pytest.approx(height)


def test_three_numbers_are_exact():
    assert height_on([slab(0, 3)], (10, 10, 1.25)) == 1.25


def test_a_house_of_one_mesh_is_stood_in_whatever_its_winding(tmp_path):
    faces = reference.triangles([slab(0, 0.25), slab(3, 3.25)])
    faces[::3] = faces[::3, ::-1]
    assert height_on([soup(tmp_path, faces)]) == pytest.approx(0.25)


@pytest.mark.parametrize("angle", [0, 45, 123])
def test_a_hill_with_no_underside_is_stood_on_even_over_its_seams(angle, tmp_path):
    faces = trimesh.creation.cone(8, 4, sections=8).triangles
    hill = soup(tmp_path, faces[faces[:, :, 2].max(axis=1) > 0], at=[10, 10], rotation=angle)
    assert height_on([hill]) == pytest.approx(4)
    for x, y, _ in reference.placed(hill, [[2, 0, 0], [0, -2, 0]]).tolist():
        assert table([hill]).position([x, y])[2] == pytest.approx(3)
        assert height_on([hill], (x, y)) == pytest.approx(3.25, abs=0.011)


@pytest.mark.parametrize("base", [1, {"oval": [3, 1.5]}, {"rect": [2, 1]}])
def test_a_base_on_a_slope_rests_on_its_uphill_edge(base, tmp_path):
    corners = np.array([[0, 0, 0], [20, 0, 4], [20, 20, 4], [0, 20, 0]], float)
    ramp = soup(tmp_path, corners[[[0, 1, 2], [0, 2, 3]]])
    length = 1 if base == 1 else next(iter(base.values()))[0]
    for x, y in np.random.default_rng(9).uniform(3, 17, (20, 2)).tolist():
        wanted = (x + length / 2) / 5
        assert height_on([ramp], (x, y), base=base) == pytest.approx(wanted, abs=0.005)


@pytest.mark.parametrize(
    ("step", "x", "height"), [(0.3, 13.3, 0.3), (0.5, 13.3, 0.5), (0.51, 13.3, 0), (0.3, 13.5, 0)]
)
def test_a_base_rides_up_a_step_under_it_of_at_most_half_its_width(step, x, height):
    assert height_on([slab(0, step)], (x, 10)) == pytest.approx(height)


def test_a_base_does_not_ride_up_a_joint_in_a_wall():
    assert height_on([slab(0, 0.3), slab(0.3, 4)], (13.3, 10)) == 0


def test_a_model_stands_anew_when_terrain_changes():
    scene = table([slab(0, 3, id="block")])
    assert scene.position("a")[2] == pytest.approx(3)
    assert scene.remove("block").position("a")[2] == 0
    moved = scene.move("block", at=(20, 10))
    assert (moved.position("a")[2], moved.position("b")[2]) == pytest.approx((0, 3))
    assert scene.add(terrain=[slab(3, 4)]).position("a")[2] == pytest.approx(4)


def overlapping_blocks():
    return reference.triangles([slab(0, 3), slab(0, 4, id="other", at=[12, 12])])


@pytest.mark.parametrize("rotation", [0, 30])
@pytest.mark.parametrize("has_underside", [True, False])
@pytest.mark.parametrize("order", [1, -1], ids=["outward", "inside out"])
def test_shells_are_solid_where_they_overlap(order, has_underside, rotation, tmp_path):
    faces = overlapping_blocks()[:, ::order] - [11, 11, 0]
    faces = faces[has_underside | (faces[:, :, 2].max(axis=1) > 0)]
    rocks = soup(tmp_path, faces, at=[11, 11], rotation=rotation)
    assert height_on([rocks], (11, 11)) == pytest.approx(4)


@pytest.mark.parametrize("order", [1, -1], ids=["outward", "inside out"])
def test_a_closed_house_with_an_inner_shell_is_hollow(order, tmp_path):
    inner = reference.triangles([slab(0.25, 3, box=[5, 5, 2.75])])[:, ::-1]
    faces = np.concatenate([reference.triangles([slab(0, 3.25)]), inner])
    assert height_on([soup(tmp_path, faces[:, ::order])]) == pytest.approx(0.25)


def test_a_bridge_whose_underside_is_wound_upward_is_stood_under(tmp_path):
    faces = reference.triangles([slab(3, 3.25)])
    is_underside = faces[:, :, 2].max(axis=1) == 3
    faces[is_underside] = faces[is_underside, ::-1]
    assert height_on([soup(tmp_path, faces)]) == 0

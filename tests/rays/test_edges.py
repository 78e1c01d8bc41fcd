"""The kernels at their limits: full buffers, stale scratch, far places and odd arrays."""

import numpy as np
import pytest
import trimesh

import geom
from geom.rays.bundles import _ROOM
from geom.referee.referee import Referee
from geom.scene.scene import packed_scene
from geom.sight.five_point import POINTS
from tests import reference
from tests.rays.tables import ELL, near_misses, soup
from tests.support import table

CORNER = {"id": "corner", "prism": {"outline": ELL, "height": 2}, "at": [10, 10]}
WARZONE_ETERNAL = geom.rules("warzone-eternal")


def one_by_one(scene, starts, ends):
    caster = packed_scene(scene).terrain.bare
    lines = zip(map(tuple, starts.tolist()), map(tuple, ends.tolist()), strict=True)
    return [bool(caster.crossings(start, end)) for start, end in lines]


@pytest.mark.parametrize("count", [0, 1, 7, 255, 257, 4095, 4097])
def test_a_batch_of_any_length_owes_nothing_to_the_one_before(count):
    """Every line enters the bounds of the L, and is blocked only if it goes on to its arm."""
    scene, reaches = table([CORNER]), np.random.default_rng(count).random(count) < 0.5
    starts = np.tile([20.0, 12, 1], (count, 1))
    ends = np.where(reaches[:, None], [10.5, 12, 1], [11.5, 12, 1])
    with pytest.raises(geom.GeomError):
        scene.blocked(*np.full((2, 4096, 3), np.nan), threads=1)
    assert scene.blocked(starts, ends, threads=1).tolist() == reaches.tolist()
    assert scene.blocked([[0, 12, 1]] * 4096, [[20, 12, 1]] * 4096, threads=1).all()
    assert scene.blocked(starts, ends, threads=1).tolist() == reaches.tolist()


@pytest.mark.parametrize("dtype", ["u1", ">i4", "f2", ">f4", "g"])
def test_any_kind_of_number_in_any_layout_gives_the_same_answers(dtype):
    scene = table([CORNER])
    starts, ends = np.random.default_rng(1).integers([7, 7, 0], [17, 17, 4], (2, 200, 3))
    wanted = one_by_one(scene, starts.astype(float), ends.astype(float))
    by_column, backward = np.asfortranarray(starts, dtype), ends[::-1].astype(dtype)[::-1]
    assert scene.blocked(by_column, backward).tolist() == wanted
    assert 0 < sum(wanted) < len(wanted)


@pytest.mark.parametrize("far", [1e3, 9e5])
@pytest.mark.parametrize("size", [[0.001] * 3, [1, 2, 3], [500, 3, 0.001]])
def test_a_box_far_from_the_origin_keeps_the_contract(far, size):
    terrain = [{"id": "box", "box": size, "at": [far, far], "rotation": 33}]
    scene, faces = table(terrain), reference.triangles(terrain)
    starts, ends = near_misses(np.random.default_rng(2), faces, 500)
    answers = scene.blocked(starts, ends).tolist()
    assert answers == scene.blocked(ends, starts).tolist() == one_by_one(scene, starts, ends)
    assert reference.lines(faces, starts, ends).broken_by(answers) == []


def test_a_mesh_far_from_its_own_origin_keeps_the_contract(tmp_path):
    faces = trimesh.creation.icosphere(1).triangles + np.array([5, 5, 1])
    scene = table([soup(tmp_path, faces + np.array([9e5, 0, 0]), at=[-9e5, 0])])
    starts, ends = near_misses(np.random.default_rng(3), faces, 500)
    assert reference.lines(faces, starts, ends).broken_by(scene.blocked(starts, ends)) == []


def test_many_pieces_at_one_place_block_as_one_does():
    one, many = table([CORNER]), table([CORNER | {"id": f"p{i}"} for i in range(100)])
    lines = near_misses(np.random.default_rng(4), reference.triangles([CORNER]), 500)
    assert many.blocked(*lines).tolist() == one.blocked(*lines).tolist()


@pytest.mark.parametrize("last", ["figure", "plain body", "woods"])
def test_what_a_full_bundle_has_no_room_for_still_blocks(tmp_path, last):
    """Every line runs through the bounds of each gutter, and solids are listed first."""
    outline = [[0, -2], [4, -2], [4, 2], [3.9, 2], [3.9, -1.9], [0, -1.9]]
    gutter = {"prism": {"outline": outline, "height": 3}, "at": [17.5, 10]}
    terrain = [gutter | {"id": f"p{i}"} for i in range(_ROOM + 1)]
    models = [{"id": "a", "at": [10, 10]}, {"id": "b", "at": [20, 10]}]
    assert WARZONE_ETERNAL.sight(table(terrain, models), "a", "b").blocked_lines == 0

    between = {"id": "c", "at": [15, 10], "base": 3, "height": 3}
    if last == "figure":
        trimesh.creation.box([3, 3, 3]).export(path := tmp_path / "figure.stl")
        models.append(between | {"figure": {"file": str(path), "units": "in"}})
    elif last == "plain body":  # Too thin for float32 to settle.
        models.append(between | {"base": {"rect": [0.002, 3]}})
    else:
        area = {"outline": [[11, 5], [19, 5], [19, 15], [11, 15]], "height": 4}
        terrain.append({"id": "c", "kind": "woods", "area": area})
    pair = Referee(WARZONE_ETERNAL, table(terrain, models)).pair("a", "b")
    assert all(line.blocked for point in POINTS for line in pair.five_point_lines(point)[0])
    assert pair.blocked_lines == 5

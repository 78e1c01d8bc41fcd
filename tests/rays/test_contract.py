import numpy as np
import pytest

import geom
from geom.rays.shapes import Shape
from tests import reference
from tests.rays.tables import near_misses, soup
from tests.support import table

WALL = {"id": "wall", "box": [2, 4, 3], "at": [15, 10]}
POSES = [{}, {"at": [60, 41, 30], "rotation": [13, 58, 201]}, {"at": [9e4, 7e4], "rotation": 33}]
MARGINS = [(-0.001, True), (0, True), (0.0000099, True), (0.001, False)]


def is_blocked(piece, pose, start, end):
    """For a line in the piece's frame. Both ends, and the reference, must give one answer."""
    piece, line = piece | pose, reference.placed(pose, [start, end])
    forth, back = table([piece]).blocked(line, line[::-1])
    assert forth == back
    assert reference.lines(reference.triangles([piece]), line[:1], line[1:]).broken_by(forth) == []
    return forth


@pytest.mark.parametrize("pose", POSES)
@pytest.mark.parametrize(("gap", "blocked"), MARGINS)
class TestMargins:
    def test_past_an_edge(self, pose, gap, blocked):
        box, z = {"id": "box", "box": [2, 4, 3]}, 3 + gap
        assert is_blocked(box, pose, [-9, 0, z], [9, 1, z]) == blocked

    def test_past_the_tip_of_a_sliver(self, pose, gap, blocked, tmp_path):
        sliver = soup(tmp_path, [[[0, -1e-4, 0], [0, 1e-4, 0], [0, 0, 10]]])
        assert is_blocked(sliver, pose, [-5, 0, 10 + gap], [5, 0, 10 + gap]) == blocked

    def test_at_a_grazing_angle(self, pose, gap, blocked, tmp_path):
        shelf = soup(tmp_path, [[[-1, 0, 1], [1, 0, 1], [0, -2, 1]]])
        assert is_blocked(shelf, pose, [-20, gap, 0.9995], [20, gap, 1.0005]) == blocked


@pytest.mark.parametrize("pose", POSES)
@pytest.mark.parametrize(
    ("away", "blocked"), [(0, False), (0.00009, False), (0.00011, True), (0.0005, True)]
)
def test_a_surface_does_not_block_a_line_that_ends_on_it(pose, away, blocked, tmp_path):
    sheet = soup(tmp_path, [[[0, -2, 0], [0, 2, 0], [0, 0, 4]]])
    assert is_blocked(sheet, pose, [-away, 0, 1], [30, 0, 1]) == blocked


def test_triangles_without_area_are_ignored(tmp_path):
    real = [[9, -1, 0], [9, 1, 0], [9, 0, 2]]
    faces = [real, [[0, 0, 0], [0, 0, 1], [0, 0, 2]], [[1, 0, 1]] * 3]
    assert np.array_equal(Shape(faces).triangles, [real])
    blocked = table([soup(tmp_path, faces)]).blocked([[-1, 0, 1]] * 2, [[5, 0, 1], [10, 0, 1]])
    assert blocked.tolist() == [False, True]


def test_the_tabletop_and_lines_of_no_length_are_clear():
    starts, ends = [[1, 1, 0], [15, 10, 1], [14, 10, 1]], [[9, 1, 0], [15, 10, 1], [14, 10, 1]]
    assert not table([WALL]).blocked(starts, ends).any()


def test_a_cylinder_is_round_from_every_side():
    scene = table([{"id": "silo", "cylinder": {"diameter": 4, "height": 3}, "at": [20, 20]}])
    lines = [[[x, y, 1] for y in (1.99, 2.001)] for x in (-9, 9)]
    for angle in range(0, 360, 7):
        turned = reference.placed({"rotation": angle, "at": [20, 20]}, lines)
        assert scene.blocked(*turned).tolist() == [True, False]


@pytest.fixture(scope="module")
def lines():
    """Enough for several threads, and exact in float32."""
    found = near_misses(np.random.default_rng(4), reference.triangles([WALL]), 30_001)
    return np.array(found, np.float32).astype(float)


@pytest.mark.parametrize(
    "recast",
    [
        lambda a: a.astype(np.float32),
        lambda a: a.astype(">f8"),
        lambda a: np.repeat(a, 2, axis=1)[:, ::2],
        lambda a: np.broadcast_to(a, a.shape),
        np.asfortranarray,
        np.ndarray.tolist,
    ],
    ids=["float32", "big-endian", "strided", "read-only", "by-column", "lists"],
)
def test_the_layout_of_an_array_changes_nothing(lines, recast):
    scene = table([WALL])
    assert np.array_equal(scene.blocked(*map(recast, lines)), scene.blocked(*lines))


@pytest.mark.parametrize("threads", [2, 3, 64, np.int64(2), None])
def test_the_thread_count_changes_nothing(lines, threads):
    scene = table([WALL])
    assert np.array_equal(scene.blocked(*lines, threads=threads), scene.blocked(*lines, threads=1))


def test_no_lines_give_no_answers_and_no_terrain_blocks_nothing(lines):
    assert table([WALL]).blocked([], []).shape == (0,)
    assert not table().blocked(*lines).any()


@pytest.mark.parametrize(
    ("ends", "told"),
    [
        ([1, 2, 3], "shape"),
        ([[1, 2]], "shape"),
        ([[1, 2, 3], [1, 2]], "differ in length"),
        ([[1, 2, 3]] * 2, "as many"),
        ([["a", "b", "c"]], "numbers"),
        ([[1j, 2, 3]], "numbers"),
        (None, "numbers"),
        ([[1, np.nan, 3]], "finite"),
        ([[1, -np.inf, 3]], "finite"),
        ([[1e30, 2, 3]], "finite"),
    ],
)
def test_a_bad_array_is_refused(ends, told):
    with pytest.raises(geom.GeomError, match=told) as refusal:
        table([WALL]).blocked([[0, 0, 1]], ends)
    assert "ends" in str(refusal.value)


@pytest.mark.parametrize("threads", [0, -1, 1.5, True, "2"])
def test_a_bad_thread_count_is_refused(threads):
    with pytest.raises(geom.GeomError, match="threads"):
        table().blocked([[0, 0, 1]], [[1, 1, 1]], threads=threads)

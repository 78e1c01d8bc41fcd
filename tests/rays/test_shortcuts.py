"""Streams, bundles and the box test change no answer: each agrees with casting lines one by one."""

import numpy as np
import pytest

import geom
from geom.meshes.primitives import box
from geom.rays.shapes import Shape
from geom.referee.referee import Referee
from geom.scene.scene import packed_scene
from geom.sight.five_point import POINTS
from tests.rays.tables import ELL, near_misses
from tests.support import table


def scatter(rng, count, largest):
    solids = [
        lambda size: {"box": size},
        lambda size: {"prism": {"outline": np.multiply(ELL, size[0] / 4), "height": size[2]}},
        lambda size: {"cylinder": {"diameter": round(size[0], 1), "height": 1}},
    ]
    return [
        {
            "id": f"p{i}",
            **solids[i % 3](rng.uniform(0.1, largest, 3)),
            "at": rng.uniform([2, 2, 0], [46, 46, 1]),
            "rotation": rng.uniform(0, 360, 3) * [i % 4 == 0, 0, 1],
        }
        for i in range(count)
    ]


@pytest.mark.parametrize(("pieces", "largest"), [(2, 9), (400, 1)])
def test_a_stream_blocks_the_lines_that_are_blocked_one_by_one(pieces, largest):
    rng = np.random.default_rng(pieces)
    scene = table(scatter(rng, pieces, largest))
    faces = np.concatenate([piece.solid.triangles() for piece in scene.terrain.values()])
    starts, ends = near_misses(rng, faces, 9001)
    caster = packed_scene(scene).terrain.bare
    lines = zip(map(tuple, starts.tolist()), map(tuple, ends.tolist()), strict=True)
    alone = [bool(caster.crossings(start, end)) for start, end in lines]
    assert scene.blocked(starts, ends).tolist() == alone
    assert 0.1 < np.mean(alone) < 0.95


def test_a_stream_takes_upright_lines_and_more_than_it_can_put_off():
    """The lines that pass the notch of the ells are within the bounds of them all."""
    rng, ell = np.random.default_rng(0), {"prism": {"outline": ELL, "height": 3}}
    scene = table([{"id": f"p{i}", **ell, "at": [10 + i / 50, 10]} for i in range(12)])
    starts = rng.uniform([10, 10, 0], [14.5, 14.5, 4], (4096, 3))
    ends = starts + rng.normal(size=starts.shape) * (rng.random(starts.shape) < 0.6)
    caster = packed_scene(scene).terrain.bare
    lines = zip(map(tuple, starts.tolist()), map(tuple, ends.tolist()), strict=True)
    alone = [start != end and bool(caster.crossings(start, end)) for start, end in lines]
    assert scene.blocked(starts, ends, threads=1).tolist() == alone
    assert 0.1 < np.mean(alone) < 0.5


def test_a_bundle_that_grazes_tall_boxes_counts_the_lines_that_are_blocked_one_by_one():
    """All lie on a lattice, so many lines pass through a corner or run along a face."""
    rng = np.random.default_rng(0)
    terrain = [
        {"id": f"p{i}", "box": [1 + i % 2, (0.001, 1, 2)[i % 3], 3], "at": rng.integers(2, 16, 2)}
        for i in range(14)
    ]
    models = [{"id": f"m{i}", "at": [*rng.integers(1, 17, 2), 0], "base": 1.04} for i in range(14)]
    scene, rules = table(terrain, models), geom.rules("warzone-eternal", models_block=False)
    counts = rules.sight_matrix(scene).blocked_lines
    for a, b in np.argwhere(~np.eye(14, dtype=bool)):
        pair = Referee(rules, scene).pair(f"m{a}", f"m{b}")
        if not pair.bases_touch:
            fans = [pair.five_point_lines(point)[0] for point in POINTS]
            assert counts[a, b] == min(sum(line.blocked for line in fan) for fan in fans)
    assert len(np.unique(counts)) > 2


@pytest.mark.parametrize(
    ("pieces", "largest", "models"), [(40, 4, 24), (900, 0.25, 12), (0, 1, 150)]
)
def test_a_bundle_counts_the_lines_that_are_blocked_one_by_one(pieces, largest, models):
    """The second crowds more things round one pair than a bundle has room to list."""
    rng = np.random.default_rng(models)
    bases = [0.3, {"oval": [0.6, 0.1]}, {"rect": [0.4, 0.2]}]
    terrain = scatter(rng, pieces, largest)
    for piece in terrain if largest < 1 else ():
        piece["at"][1] = rng.uniform(20, 24)
    crowd = [
        {"id": f"m{i}", "at": rng.uniform([1, 20, 0], [47, 24, 1.5]), "facing": 37 * i}
        | ({"base": 2} if i < 12 else {"base": bases[i % 3], "height": 0.3})
        for i in range(models)
    ]
    scene, rules = table(terrain, crowd), geom.rules("warzone-eternal")
    counts, found = rules.sight_matrix(scene).blocked_lines, set()
    for a, b in np.argwhere(~np.eye(12, dtype=bool)):
        pair = Referee(rules, scene).pair(f"m{a}", f"m{b}")
        if not pair.bases_touch:
            fans = (pair.five_point_lines(point)[0] for point in POINTS)
            assert counts[a, b] == min(sum(line.blocked for line in fan) for fan in fans)
            found.add(counts[a, b])
    assert len(found) > 1


def test_only_a_whole_box_is_taken_for_one():
    whole = box(1, 2, 3)
    doubled, dented = whole.copy(), whole.copy()
    doubled[0] = doubled[4]
    dented[(dented == dented[0, 0]).all(axis=-1)] *= 0.9
    assert [Shape(faces).is_box for faces in (whole, whole[1:], doubled, dented)] == [1, 0, 0, 0]


def test_a_line_wholly_inside_a_box_or_ending_on_it_is_clear():
    scene = table([{"id": "crate", "box": [4, 4, 4], "at": [10, 10]}])
    starts, ends = [[9, 9, 1], [10, 10, 1], [2, 10, 1]], [[11, 11, 3], [12, 10, 1], [10, 10, 1]]
    assert scene.blocked(starts, ends).tolist() == [False, False, True]


def test_a_line_into_a_box_past_a_corner_is_blocked_by_every_route():
    scene = table([{"id": "crate", "box": [4, 4, 4], "at": [10, 10]}])
    start, end = (7.998, 12.00009, 4.00009), (11.9, 11.99, 3.99)
    assert scene.blocked([start], [end])[0]
    assert packed_scene(scene).terrain.bare.crossings(start, end)


@pytest.mark.parametrize("kind", [np.int32, np.int64])
def test_the_lowest_integer_is_refused(kind):
    with pytest.raises(geom.GeomError, match="is not a point"):
        table().blocked(np.array([[np.iinfo(kind).min, 0, 1]], kind), [[1, 0, 1]])

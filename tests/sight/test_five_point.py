import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import geom
from geom.scene.packed.blockers import Blockers
from geom.scene.scene import packed_scene
from geom.sight.facts import Optics
from geom.sight.five_point import POINTS
from geom.sight.pair import Pair
from tests import reference
from tests.rays.tables import angles, carried, seeds, soup, terrains
from tests.support import layout, table

RULES = geom.rules("warzone-eternal")
few = settings(max_examples=20)


def ring_of_models(seed):
    """Two on one side of the generated terrain and two on the other, touching nothing."""
    rng = np.random.default_rng(seed)
    frame = {"at": [24, 24], "rotation": rng.uniform(0, 360)}
    places = [[x, rng.uniform(-3, 3), rng.choice([0, 0, 1.5])] for x in (-29, -25, 25, 29)]
    return [
        {"id": f"m{i}", "at": at, "base": rng.uniform(0.8, 3), "height": rng.uniform(0.6, 5)}
        for i, at in enumerate(reference.placed(frame, places).tolist())
    ]


def assert_counts_fit(scene, mapping):
    counts = RULES.sight_matrix(scene).blocked_lines
    for i, j in itertools.permutations(range(len(counts)), 2):
        least, most = reference.blocked_lines(mapping, f"m{i}", f"m{j}")
        assert least <= counts[i, j] <= most


@few
@given(terrains, seeds)
def test_counts_agree_with_the_reference(terrain, seed):
    mapping = layout(terrain, ring_of_models(seed))
    assert_counts_fit(geom.load(mapping), mapping)


@settings(max_examples=10)
@given(terrains, seeds, angles, st.lists(st.floats(0, 5000), min_size=2, max_size=2))
def test_turning_and_shifting_the_table_changes_no_settled_count(terrain, seed, angle, shift):
    models = ring_of_models(seed)
    moved = ([carried(item, angle, shift) for item in items] for items in (terrain, models))
    assert_counts_fit(table(*moved), layout(terrain, models))


def crowd(seed):
    """Models of every shape, wherever they fall: on terrain, in it, and in each other."""
    rng, bases = np.random.default_rng(seed), [1, {"oval": [3, 1.5]}, {"rect": [2, 1]}]
    return [
        {"id": f"m{i}", "at": at, "base": bases[i % 3], "facing": rng.uniform(0, 360)}
        for i, at in enumerate(rng.uniform(16, 32, (6, 2)).tolist())
    ]


@few
@given(terrains, seeds)
def test_sight_is_mutual_and_a_far_piece_changes_nothing(terrain, seed):
    scene = table(terrain, crowd(seed))
    more = scene.add(terrain=[{"id": "far", "box": [3, 3, 3], "at": [900, 900]}])
    matrix = RULES.sight_matrix(scene)
    assert np.array_equal(matrix.visible, matrix.visible.T)
    assert np.array_equal(matrix.blocked_lines, RULES.sight_matrix(more).blocked_lines)


@few
@given(terrains, seeds)
def test_the_matrix_the_ruling_and_its_evidence_give_one_count(terrain, seed):
    scene = table(terrain, crowd(seed))
    counts = RULES.sight_matrix(scene).blocked_lines
    for i, j in itertools.permutations(range(6), 2):
        ruling = RULES.sight(scene, f"m{i}", f"m{j}")
        assert counts[i, j] == ruling.blocked_lines == sum(line.blocked for line in ruling.lines)


def points_of_a(scene):
    pair = Pair(packed_scene(scene), Optics(Blockers()), "a", "b")
    return np.array([pair.five_point_lines(point)[0][0].start for point in POINTS])


def test_the_five_points_are_on_the_axis_and_just_inside_the_base():
    axis, sides = [[10, 10, z] for z in (2, 1.1, 0.2)], [[10, y, 1.1] for y in (10.48, 9.52)]
    assert points_of_a(table()) == pytest.approx(np.array(axis + sides))


@pytest.mark.parametrize("gap", [0.01, 0.1, 0.3, 0.47, 0.48, 0.4801, 0.5])
def test_a_side_point_never_sees_through_a_wall_that_cuts_the_model(gap):
    wall = {"id": "wall", "box": [40, 0.005, 5], "at": [20, 10 + gap + 0.0025]}
    scene = table([wall], [{"id": "a", "at": [10, 10]}, {"id": "b", "at": [20, 13]}])
    assert RULES.sight(scene, "a", "b").level == RULES.sight(scene, "b", "a").level == "blocked"
    left = points_of_a(scene.move("b", at=(20, 10)))[3]
    assert 10 + gap - 0.0201 <= left[1] < 10 + gap


@pytest.mark.parametrize("gap", [-0.02, -0.002, -0.00005, 0, 0.00005, 0.001, 0.00205, 0.01])
def test_a_head_that_touches_a_thin_ceiling_does_not_see_through_it(gap, tmp_path):
    roof = soup(tmp_path, [[[0, 0, 0], [48, 0, 0], [0, 48, 0]]], at=[0, 0, 2 + gap])
    scene = table([roof], [{"id": "a", "at": [10, 10, 0]}, {"id": "b", "at": [20, 10, 3]}])
    assert RULES.sight(scene, "a", "b").level == "blocked"


@pytest.mark.parametrize("gap", [-0.02, -0.01, -0.001, 0])
def test_a_head_that_touches_a_ceiling_is_not_hidden_in_it(gap):
    roof = {"id": "roof", "box": [4, 4, 1], "at": [20, 10, 2 + gap]}
    scene = table([roof], [{"id": "a", "at": [10, 10]}, {"id": "b", "at": [20, 10, 0]}])
    assert RULES.sight(scene, "a", "b").level == "clear"

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import reference
from tests.rays.tables import angles, carried, near_misses, seeds, terrains
from tests.support import table

few = settings(max_examples=30)


def aimed_at(terrain, seed, count):
    return near_misses(np.random.default_rng(seed), reference.triangles(terrain), count)


@few
@given(terrains, seeds)
def test_lines_agree_with_the_reference(terrain, seed):
    lines = aimed_at(terrain, seed, 200)
    verdicts = reference.lines(reference.triangles(terrain), *lines)
    assert verdicts.blocked.any()
    assert verdicts.broken_by(table(terrain).blocked(*lines)) == []


@few
@given(terrains, seeds)
def test_a_line_is_the_same_from_both_ends(terrain, seed):
    scene, (starts, ends) = table(terrain), aimed_at(terrain, seed, 5000)
    assert np.array_equal(scene.blocked(starts, ends), scene.blocked(ends, starts))


@few
@given(terrains, seeds, angles, st.lists(st.floats(0, 5000), min_size=2, max_size=2))
def test_turning_and_shifting_the_table_changes_no_settled_line(terrain, seed, angle, shift):
    lines = aimed_at(terrain, seed, 150)
    moved = table([carried(piece, angle, shift) for piece in terrain])
    answers = moved.blocked(*reference.placed({"rotation": angle, "at": shift}, lines))
    assert reference.lines(reference.triangles(terrain), *lines).broken_by(answers) == []


@few
@given(terrains, seeds, st.floats(200, 1e5))
def test_a_far_piece_changes_nothing(terrain, seed, far):
    scene, lines = table(terrain), aimed_at(terrain, seed, 5000)
    more = scene.add(terrain=[{"id": "far", "box": [3, 3, 3], "at": [far, far]}])
    assert np.array_equal(more.blocked(*lines), scene.blocked(*lines))

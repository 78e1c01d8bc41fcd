import itertools

import numpy as np
import pytest

import geom
from tests.support import table

RULES = geom.rules("warzone-eternal")


def random_table(seed):
    rng = np.random.default_rng(seed)
    kinds = ["hard", "hard", "soft", "woods", "ruins", "hill"] * 2
    bases = [1, "40mm", {"oval": [2, 1]}, {"rect": [1.5, 1]}] * 2
    terrain = [
        {"id": f"p{i}", "kind": kind, "box": rng.uniform(0.3, [5, 4, 2])}
        | {"at": rng.uniform(2, 22, 2), "rotation": rng.uniform(0, 360)}
        for i, kind in enumerate(kinds)
    ]
    models = [
        {"id": f"m{i}", "base": base, "height": rng.uniform(1, 3)}
        | {"at": rng.uniform(2, 22, 2), "facing": rng.uniform(0, 360)}
        for i, base in enumerate(bases)
    ]
    return geom.load({"terrain": terrain, "models": models})


def assert_agrees(arrays, index, ruling):
    assert RULES.levels[arrays.level[index]] == ruling.level
    assert (arrays.visible[index], arrays.modifier[index]) == (ruling.visible, ruling.modifier)
    assert arrays.blocked_lines[index] == ruling.blocked_lines
    assert sum(line.blocked for line in ruling.lines) == ruling.blocked_lines


@pytest.mark.parametrize("seed", range(5))
def test_the_matrix_agrees_with_single_rulings(seed):
    matrix = RULES.sight_matrix(scene := random_table(seed))
    assert matrix.ids == tuple(scene.models)
    assert len(np.unique(matrix.level)) > 2
    for (i, source), (j, target) in itertools.product(enumerate(matrix.ids), repeat=2):
        assert_agrees(matrix, (i, j), RULES.sight(scene, source, target))


@pytest.mark.parametrize("seed", range(4))
def test_sight_at_agrees_with_moving_the_model_there(seed):
    scene, name = random_table(seed), f"m{seed}"
    places = np.random.default_rng(seed + 100).uniform(0, [24, 24, 3], (8, 3))[:, : 2 + seed % 2]
    found = RULES.sight_at(scene, name, places)
    assert found.ids == tuple(other for other in scene.models if other != name)
    for i, place in enumerate(places):
        moved = scene.move(name, at=place)
        assert tuple(found.positions[i]) == moved.position(name)
        for j, other in enumerate(found.ids):
            assert_agrees(found, (i, j), RULES.sight(moved, name, other))
            assert_agrees(found.incoming, (i, j), RULES.sight(moved, other, name))
            assert found.distance[i, j] == RULES.range(moved, name, other).distance


def test_a_model_fits_where_it_is_but_not_on_another_in_a_wall_or_off_the_table():
    scene = table([{"id": "wall", "box": [1, 6, 3], "at": [15, 10]}])
    places = [[10, 10], [19, 10], [19.5, 10], [14.3, 10], [0.2, 5]]
    assert RULES.sight_at(scene, "a", places).fits.tolist() == [True, True, False, False, False]


def test_nobody_and_nowhere_give_empty_arrays():
    assert RULES.sight_matrix(geom.load({})).level.shape == (0, 0)
    assert RULES.sight_at(table(), "a", np.empty((0, 2))).level.shape == (0, 1)
    assert RULES.sight_at(table(), "a", []).level.shape == (0, 1)
    assert RULES.sight_at(table().remove("b"), "a", [[1, 1]]).level.shape == (1, 0)


def test_spots_see_each_other_on_an_empty_table():
    assert RULES.sight(geom.load({}), [1, 1], [9, 9]).level == "clear"


@pytest.mark.parametrize("places", [[[1, np.nan]], [[1, 2, 3, 4]], [[1, 1, -2]], "here", [[1], []]])
def test_bad_positions_are_refused(places):
    with pytest.raises(geom.GeomError, match="positions"):
        RULES.sight_at(table(), "a", places)

"""Random tables with some of everything, and checks that arrays agree with single rulings."""

import itertools

import numpy as np
import pytest
import trimesh

import geom

HOUSE = {
    "size": [7, 6],
    "floors": 2,
    "parapet": 0.5,
    "doors": [{"at": [0, -3], "open": True, "size": 5}],
    "windows": [[3.5, 0], {"at": [-3.5, 0], "size": 1, "width": 2}, {"at": [0, 3], "floor": 2}],
    "hatches": [{"at": [0, 0], "open": True}],
}


def crowded_table(seed, folder):
    rng = np.random.default_rng(seed)
    trimesh.creation.cone(15, 45, sections=8).export(cone := folder / "cone.stl")
    terrain = [{"id": "house", "at": [10, 10], "building": HOUSE}] + [
        {"id": f"p{i}", "kind": kind, "box": rng.uniform(0.3, [4, 2, 2])}
        | {"at": rng.uniform([16, 1], 22), "rotation": rng.uniform(0, 360)}
        for i, kind in enumerate(["hard", "soft", "woods", "hill"])
    ]
    placed = [[12.75, 10], [7.25, 10], [10, 8.75], [10, 11.25, 3], [13, 12, 6], [2, 10]]
    models = [{"at": at, "base": 1} for at in placed] + [
        {"at": rng.uniform([14.5, 1], 22), **more}
        for more in (
            {"pose": "prone"},
            {"pose": "crouched", "base": {"oval": [2, 1]}},
            {"figure": str(cone)},
            {"tags": ["casualty"], "pose": "prone"},
            {"at": [*rng.uniform(14, 20, 2), rng.uniform(3, 12)], "tags": ["airborne"]},
        )
    ]
    for i, model in enumerate(models):
        model |= {"id": f"m{i}", "side": f"s{i % 2}", "unit": f"u{i % 4}"}
        model |= {"facing": rng.uniform(0, 360)}
    return geom.load({"terrain": terrain, "models": models})


def assert_matrix_agrees(rules, scene):
    matrix = rules.sight_matrix(scene)
    assert len(np.unique(matrix.level)) > 2
    for (i, source), (j, target) in itertools.product(enumerate(matrix.ids), repeat=2):
        _assert_agrees(rules, matrix, (i, j), rules.sight(scene, source, target))


def assert_sight_at_agrees(rules, scene, name):
    places = [
        [11.25, 10, 3],
        [10, 6.5, 0],
        *np.random.default_rng(0).uniform(0, [22, 22, 7], (2, 3)),
    ]
    for positions in np.array(places), np.array(places)[:2, :2]:
        found = rules.sight_at(scene, name, positions)
        for i, place in enumerate(positions):
            moved = scene.move(name, at=place)
            for j, other in enumerate(found.ids):
                _assert_agrees(rules, found, (i, j), rules.sight(moved, name, other))
                _assert_agrees(rules, found.incoming, (i, j), rules.sight(moved, other, name))
                assert found.distance[i, j] == rules.range(moved, name, other).distance


def _assert_agrees(rules, arrays, index, ruling):
    assert rules.levels[arrays.level[index]] == ruling.level, ruling
    assert (arrays.visible[index], arrays.modifier[index]) == (ruling.visible, ruling.modifier)
    assert arrays.hidden[index] == pytest.approx(ruling.hidden), ruling

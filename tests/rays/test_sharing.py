import gc
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import trimesh

import geom
from geom.rays import shapes, solids
from tests.rays.tables import soup
from tests.support import table

LINES = np.random.default_rng(7).uniform(0, [48, 48, 4], (2, 10_000, 3))


@pytest.fixture
def scene(tmp_path):
    rng, area = np.random.default_rng(8), {"outline": [[0, 0], [9, 0], [4, 9]], "height": 4}
    places = rng.uniform(4, 44, (24, 2)).tolist()
    terrain = [{"id": f"p{i}", "box": [4, 1, 1 + i / 8], "at": places[i]} for i in range(12)]
    terrain += [
        soup(tmp_path, trimesh.creation.icosphere(3, radius=3).triangles, at=[24, 24, 3]),
        {"id": "woods", "kind": "woods", "area": area, "at": [8, 20]},
    ]
    return table(terrain, [{"id": f"m{i}", "at": places[12 + i]} for i in range(12)])


def answers(scene):
    return (
        scene.blocked(*LINES).tobytes(),
        geom.rules("warzone-eternal").sight_matrix(scene).blocked_lines.tolist(),
        geom.ask(scene, {"ask": "sight", "source": "m0", "target": "m1"}),
        scene.near("mesh", within=10),
    )


def test_a_used_scene_gives_the_same_answers_after_pickling(scene):
    assert answers(scene) == answers(pickle.loads(pickle.dumps(scene)))


def test_a_pickle_outlives_the_scene_it_was_made_from(scene):
    first = pickle.loads(pickle.dumps(scene))
    wanted, pickled = answers(first), pickle.dumps(first)
    del first
    gc.collect()
    assert answers(pickle.loads(pickled)) == wanted


def test_eight_threads_get_the_same_answers_from_a_fresh_scene(scene):
    wanted, together = answers(scene), threading.Barrier(8)

    def race(fresh):
        together.wait()
        return answers(fresh)

    with ThreadPoolExecutor(8) as pool:
        for _ in range(8):
            fresh = pickle.loads(pickle.dumps(scene))
            assert list(pool.map(race, [fresh] * 8)) == [wanted] * 8


@pytest.mark.parametrize(("moved", "rebuilt"), [("m0", []), ("mesh", [solids]), ("p0", [solids])])
def test_a_move_rebuilds_no_tree_of_triangles(scene, monkeypatch, moved, rebuilt):
    before, built, build_tree = answers(scene), [], shapes.build_tree
    for module in shapes, solids:
        monkeypatch.setattr(
            module, "build_tree", lambda *boxes, by=module: built.append(by) or build_tree(*boxes)
        )
    assert answers(scene.move(moved, at=(30, 5))) != before
    assert built == rebuilt
    assert answers(scene) == before

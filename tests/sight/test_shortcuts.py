"""The shortcuts of the hidden share change no answer. A look for evidence takes none of them."""

import numpy as np
import pytest
import trimesh

import geom
from geom.jit.threads import scratch
from geom.measure.body_batch import BodyBatch
from geom.rays import plating
from geom.referee.referee import Referee
from geom.sight import facts
from geom.sight.canvas import Canvas
from geom.sight.hidden import BY_TERRAIN, SEEN, measure_hidden
from tests.rays.awkward import MESHES
from tests.rays.tables import soup
from tests.support import table


def figure(folder):
    """A body with limbs held out, so that most of its cylinder is empty."""
    parts = [trimesh.creation.capsule(0.8, 0.25), trimesh.creation.box([1.3, 0.15, 0.15])]
    parts.append(trimesh.creation.icosphere(2, 0.2).apply_translation([0.2, 0.3, 0.7]))
    trimesh.util.concatenate(parts).export(folder / "figure.stl")
    return {"file": str(folder / "figure.stl"), "units": "in"}


def busy_table(folder, seed):
    rng, terrain = np.random.default_rng(seed), []
    for i, make in enumerate(MESHES.values()):
        (folder / str(i)).mkdir()
        pose = {"at": rng.uniform(3, 33, 2), "rotation": [15 * (i % 5 == 0), 0, 77 * i]}
        terrain.append(soup(folder / str(i), make(rng), **pose) | {"id": f"p{i}"})
        size, kind = rng.uniform([1, 0.2, 0.5], [5, 3, 4]), ("hard", "soft")[i % 2]
        terrain.append({"id": f"box{i}", "box": size, "kind": kind, "at": rng.uniform(3, 33, 2)})
    bodies = [
        {},
        {"base": {"rect": [2, 1]}},
        {"figure": figure(folder), "base": None, "height": None},
    ]
    models = [
        {"id": f"m{i}", "at": rng.uniform(1, 35, 2), "facing": 50 * i} | bodies[i % 3]
        for i in range(36)
    ]
    models += [{"id": f"high{i}", "at": rng.uniform([1, 1, 2], [35, 35, 9])} for i in range(4)]
    return table(terrain, models)


def without_shortcuts(looks):
    found, alone = np.empty((len(looks.pairs), 4)), np.zeros(len(looks.caster.blocks))
    measure_hidden(looks._record(alone), scratch(Canvas), looks.pairs, 0, len(found), found)
    return found


def looks_on(scene, touched_first):
    referee = Referee(geom.rules("warzone"), scene)
    pairs = np.argwhere(~np.eye(len(scene.models), dtype=bool))
    view = referee.view(BodyBatch.of(referee.packed), pairs, None)
    return view._looks(slice(None), facts.THERE, touched_first)


@pytest.mark.parametrize("touched_first", [False, True])
def test_all_four_shares_are_the_same_without_screens_plates_and_scouts(tmp_path, touched_first):
    looks = looks_on(busy_table(tmp_path, int(touched_first)), touched_first)
    slow, before = without_shortcuts(looks), looks.shares(None)
    plating.earn(looks.caster.solids, 1e9, None)
    assert np.array_equal(before, slow)
    assert np.array_equal(looks.shares(None), slow)
    assert 0.2 < slow[:, SEEN].mean() < 0.8
    assert np.mean((slow[:, BY_TERRAIN] > 0) & (slow[:, BY_TERRAIN] < 1)) > 0.1


def test_a_target_with_no_outline_is_hidden_by_the_same_ranks_either_way(tmp_path):
    card = soup(tmp_path, [[(-0.5, 0, 0), (0.5, 0, 0), (0, 0, 2)]])["mesh"] | {"front": "x"}
    models = [{"id": "a", "at": [10, 10]}, {"id": "b", "at": [20, 10], "figure": card}]
    looks = looks_on(table([{"id": "wall", "box": [1, 9, 9], "at": [15, 10]}], models), False)
    assert looks.shares(1)[0].tolist() == without_shortcuts(looks)[0].tolist() == [1, 1, 1, 0]


def test_a_wholly_hidden_target_gets_no_samples():
    looks = looks_on(table([{"id": "wall", "box": [1, 9, 9], "at": [15, 10]}]), False)
    assert not looks.shares(1)[:, SEEN].any()
    assert scratch(Canvas)["total"][0] < 0


def test_asking_about_only_the_models_in_the_way_changes_no_ruling(tmp_path, monkeypatch):
    scene, rules = busy_table(tmp_path, 5), geom.rules("warzone")
    quick = rules.viewshed(scene, "high0", cell=1).to_dict(), rules.sight_matrix(scene).to_dict()
    some = facts.bystanders
    monkeypatch.setattr(facts, "bystanders", lambda *given: np.ones_like(some(*given)))
    assert rules.viewshed(scene, "high0", cell=1).to_dict() == quick[0]
    assert rules.sight_matrix(scene).to_dict() == quick[1]


def test_a_viewshed_keeps_its_places_only_for_the_same_target_and_grid():
    terrain = [{"id": "arch", "box": [6, 6, 1], "at": [15, 10, 1.6]}]
    scene, rules = table(terrain), geom.rules("warzone")
    for asked in {}, {}, {"height": 2}, {"height": 2, "base": 3}, {"cell": 1}, {}:
        scene = scene.add(
            models=[{"id": f"n{len(scene.models)}", "at": [30, len(scene.models) * 2]}]
        )
        fresh = table(terrain).add(
            models=[{"id": m.id, "at": m.at[:2]} for m in [*scene.models.values()][2:]]
        )
        asked = {"cell": 2} | asked
        assert (
            rules.viewshed(scene, "a", **asked).to_dict()
            == rules.viewshed(fresh, "a", **asked).to_dict()
        )

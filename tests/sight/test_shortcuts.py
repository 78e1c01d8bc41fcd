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
from geom.sight.hidden import BY_ALL, BY_FOREMOST, BY_TERRAIN, SEEN, measure_hidden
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


def crowd(seed):
    """Bodies of many sizes, some raised, that often hide a target between them or nearly do."""
    rng = np.random.default_rng(seed)
    bases = [1.2, 1.2, 0.6, {"oval": [2, 1]}, {"rect": [1.5, 0.8]}]
    models = [
        {"id": f"m{i}", "at": [*rng.uniform(1, 17, 2), 0.2 * (i % 7 == 0)], "facing": 50 * i}
        | {"base": bases[i % 5], "height": rng.choice([1.2, 1.4, 1.4, 2])}
        for i in range(60)
    ]
    terrain = [
        {"id": f"box{i}", "box": rng.uniform([1, 0.2, 0.5], [3, 1, 3]), "rotation": 40 * i}
        | {"at": rng.uniform(1, 17, 2), "kind": ("hard", "soft")[i % 2]}
        for i in range(8)
    ]
    return table(terrain, models)


@pytest.mark.parametrize("touched_first", [False, True])
def test_haste_leaves_out_some_shares_by_terrain_and_changes_none(tmp_path, touched_first):
    for scene in crowd(int(touched_first)), busy_table(tmp_path, 2):
        looks = looks_on(scene, touched_first)
        slow, quick = looks.shares(None), looks.shares(None, is_hasty=True)
        is_left_out = np.isnan(quick)
        assert np.array_equal(quick[~is_left_out], slow[~is_left_out])
        assert not is_left_out[:, [BY_ALL, SEEN]].any()
        assert (is_left_out[:, BY_FOREMOST] & (slow[:, BY_TERRAIN] < 1)).any()


def test_a_view_measures_what_haste_left_out_just_where_it_is_wanted():
    referee = Referee(geom.rules("warzone"), crowd(3))
    view = referee.both_ways(BodyBatch.of(referee.packed), np.c_[np.triu_indices(60, 1)], None)
    slow = view._looks(slice(None), facts.BOTH, True).shares(None).reshape(-1, 2, 4)
    some = view.where(view.seen).hidden_by_terrain
    assert np.array_equal(some[view.seen], slow[view.seen, BY_TERRAIN])
    assert np.isnan(some).any()
    assert np.array_equal(view.hidden_by_touched, slow[..., BY_FOREMOST])
    assert np.array_equal(view.hidden_by_terrain, slow[..., BY_TERRAIN])


def test_samples_are_cut_off_alike_when_too_many_triangles_are_near_to_sift(tmp_path):
    """Specks just over each target's head fill the list, so each sample gets the exact test."""
    rng, terrain, specks = np.random.default_rng(0), [], []
    models = [{"id": "eye", "at": [2, 2], "height": 1}]
    grain = np.eye(3) * (1e-3, 1e-3, 0) + rng.uniform(-0.2, 0.2, (140, 1, 3)) * (1, 1, 0)
    dust = soup(tmp_path, np.add(grain, (0, 0, 1.503)))
    for i in range(12):
        at = np.array([6 + 3 * i, 40 - 3 * i])
        solid = {"box": [0.3, 2, 2]} if i % 2 else {"cylinder": {"diameter": 0.5, "height": 1}}
        pose = {"at": at + rng.uniform(-0.5, 0.5, 2), "rotation": [20 * (i % 3 == 0), 0, 50 * i]}
        terrain.append({"id": f"p{i}", **solid, **pose})
        specks.append(dust | {"id": f"dust{i}", "at": at})
        base = {"rect": [1.2, 1]} if i % 4 == 0 else 1.2
        models.append({"id": f"m{i}", "at": [*at, 0], "height": 1.5, "base": base})
    sifted, exact = (
        looks_on(table(pieces, models), False).only(np.arange(12)).shares(1)
        for pieces in (terrain, terrain + specks)
    )
    assert np.array_equal(sifted, exact)
    assert len(np.unique(exact[:, BY_ALL])) > 4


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

import pickle

import numpy as np
import pytest

import geom
from tests.support import table

WALL = {"id": "wall", "box": [1, 6, 3], "at": [15, 10]}
ZONE = {"id": "zone", "outline": [[0, 0], [12, 0], [12, 12], [0, 12]]}


@pytest.fixture
def scene():
    return table([WALL], regions=[ZONE], extra={"notes": ["one"]})


def is_walled(scene):
    return scene.blocked([[10, 12, 1]], [[20, 12, 1]])[0]


def test_a_model_needs_only_an_id_and_a_place():
    model = geom.load({"models": [{"id": "m", "at": [1, 2]}]}).models["m"]
    found = model.base.length, model.base_height, model.height, model.eye
    assert found == pytest.approx((30 / 25.4, 3 / 25.4, 1.4, 1.26))
    assert (model.facing, model.size, model.pose, model.tags) == (0, 2, "standing", set())


@pytest.mark.parametrize(
    ("fields", "traits"),
    [
        ({}, {"cover"}),
        ({"kind": "soft"}, set()),
        ({"kind": "woods"}, {"cover", "rough", "dense"}),
        ({"traits": ["climbable", "x-fuel"]}, {"cover", "climbable", "x-fuel"}),
        ({"kind": "ruins", "traits": {"cover": False}}, {"rough"}),
    ],
)
def test_traits_add_to_or_override_those_of_the_kind(fields, traits):
    assert table([WALL | fields]).terrain["wall"].traits == traits


@pytest.mark.parametrize(
    ("rotation", "bounds"),
    [(90, [[12, 9.5, 0], [18, 10.5, 3]]), ([90, 0, 90], [[15, 9.5, -3], [18, 10.5, 3]])],
)
def test_a_piece_is_rested_and_then_turned_about_its_place(scene, rotation, bounds):
    assert np.allclose(scene.move("wall", rotation=rotation).terrain["wall"].bounds, bounds)


def test_moving_a_model_gives_a_new_scene_with_the_same_terrain(scene):
    assert scene.position("a") == (10, 10, 0)
    later = scene.move("a", at=("1ft", 20), facing=90).move("a", pose="crouched")
    moved = later.models["a"]
    assert (later.position("a"), moved.facing, moved.pose) == ((12, 20, 0), 90, "crouched")
    assert scene.position("a") == (10, 10, 0)
    assert list(later.models) == ["a", "b"]
    assert later.terrain["wall"] is scene.terrain["wall"]


def test_moving_adding_and_removing_a_piece_change_only_the_new_scene(scene):
    assert is_walled(scene)
    assert not is_walled(scene.move("wall", at=(30, 30)))
    assert not is_walled(scene.remove("wall"))
    assert is_walled(scene.remove("wall").add(terrain=[WALL]))
    assert is_walled(scene)


def test_a_model_stands_anew_when_the_terrain_changes(scene):
    raised = scene.add(terrain=[{"id": "step", "box": [4, 4, 1], "at": [10, 10]}])
    assert raised.position("a") == raised.position([10, 10]) == pytest.approx((10, 10, 1))
    assert raised.remove("step").position("a") == (10, 10, 0)


def test_add_takes_any_iterable(scene):
    later = scene.add(models=({"id": f"m{x}", "at": np.array([x, 1])} for x in (2, 4)))
    assert list(later.models) == ["a", "b", "m2", "m4"]


def test_remove_takes_ids_of_every_sort(scene):
    later = scene.remove("a", "wall", "zone")
    assert [*later.terrain, *later.models, *later.regions] == ["b"]


@pytest.mark.parametrize(
    ("place", "within", "expected"),
    [
        ("a", 3.9, []),
        ("a", 4, ["wall"]),
        ("a", "1ft", ["wall", "b"]),
        ("wall", 4, ["a", "b"]),
        ("zone", 0, ["a"]),
        ([15, 10], 0, ["wall"]),
        ([10.45, 10.45], 0, []),
        ({"xy": [20, 10], "near": 0}, 0, ["b"]),
        ([[14, 9], [22, 9], [22, 11]], 0, ["wall", "b"]),
    ],
)
def test_near_goes_by_footprints(scene, place, within, expected):
    assert scene.near(place, within=within) == expected


def test_near_is_still_right_after_pickling_and_after_a_move(scene):
    assert scene.near("a", within=4) == ["wall"]
    assert pickle.loads(pickle.dumps(scene)).near("a", within=4) == ["wall"]
    assert scene.move("b", at=(10, 12)).near("a", within=4) == ["wall", "b"]


def test_nothing_is_near_on_an_empty_table():
    assert geom.load({}).near([1, 1], within=99) == []


def test_a_scene_cannot_be_changed_in_place(scene):
    for thing, name in (scene, "name"), (scene.models["a"], "at"), (scene.terrain["wall"], "at"):
        with pytest.raises(AttributeError, match=r"scene\.move"):
            setattr(thing, name, None)
    with pytest.raises(TypeError):
        scene.models["c"] = scene.models["a"]
    scene.extra["notes"].append("two")
    assert scene.extra == {"notes": ["one"]}


def test_a_scene_does_not_follow_the_mapping_it_came_from():
    data = {"models": [{"id": "a", "at": [1, 2], "extra": {"wounds": [1]}}]}
    scene = geom.load(data)
    data["models"][0]["at"][0] = data["models"][0]["extra"]["wounds"][0] = 9
    assert (scene.position("a"), scene.models["a"].extra) == ((1, 2, 0), {"wounds": [1]})


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda scene: scene.move("wal", at=(1, 1)), 'Did you mean "wall"'),
        (lambda scene: scene.move("zone", at=(1, 1)), "is a region"),
        (lambda scene: scene.move("a", at=(1, np.nan)), r"a\.at\[1\]"),
        (lambda scene: scene.move("a", rotation=90), "rotation"),
        (lambda scene: scene.move("wall", pose="prone"), "pose"),
        (lambda scene: scene.add(models=[{"id": "wall", "at": [1, 1]}]), "already taken"),
        (lambda scene: scene.add(models={"id": "c", "at": [1, 1]}), "a list"),
        (lambda scene: scene.remove("nobody"), "nobody"),
        (lambda scene: scene.near("a", within=-1), "within.*negative"),
        (lambda scene: scene.position("wall"), "is terrain"),
    ],
)
def test_a_bad_request_is_refused_with_the_cause(scene, act, words):
    with pytest.raises(geom.GeomError, match=words):
        act(scene)

"""`scene.place`, against scenes that are loaded afresh or moved one thing at a time."""

import pickle

import numpy as np
import pytest

import geom
from geom.formats.scene_file import as_mapping
from geom.scene.scene import packed_scene
from tests.games.crowded_tables import crowded_table
from tests.support import table

HILL = {"id": "hill", "hill": {"size": [8, 8], "height": 2}, "at": [30, 30]}
GATE = {"id": "gate", "at": [2, 0], "open": True}
WALL = {"id": "wall", "wall": {"path": [[0, 0], [4, 0]], "height": 3, "doors": [GATE]}}
MODELS = [
    {"id": "a", "at": [10, 10], "tags": ["leader"]},
    {"id": "b", "at": [30, 30], "rests_on": "hill"},
    {"id": "c", "at": [31, 29], "rests_on": "hill"},
    {"id": "rider", "aboard": "a"},
]
ZONE = {"id": "zone", "outline": [[0, 0], [9, 0], [9, 9]]}


def yard():
    return table([HILL, WALL | {"at": [5, 20]}], MODELS, regions=[ZONE])


def assert_stands_as_if_loaded(scene):
    fresh = geom.load(as_mapping(scene, None))
    assert scene == fresh
    found, expected = (packed_scene(each) for each in (scene, fresh))
    assert found.bodies.tobytes() == expected.bodies.tobytes()
    for one, other in zip(found.models, expected.models, strict=True):
        assert (one.at, one.bounds, one.footprint) == (other.at, other.bounds, other.footprint)
        assert one.laid_flat.body["at"].tolist() == other.laid_flat.body["at"].tolist()


FORMS = {
    "rows": lambda at, facing: at[:2],
    "float32": lambda at, facing: at.astype(np.float32),
    "tuples": lambda at, facing: tuple(at),
    "whole numbers": lambda at, facing: [int(each) for each in at],
    "text": lambda at, facing: [f"{each}in" for each in at],
    "floors": lambda at, facing: {"xy": at[:2], "near": at[2]},
    "facings": lambda at, facing: {"at": at[:2].tolist(), "facing": facing},
    "poses": lambda at, facing: {"at": at[:2], "pose": "crouched"},
    "turns": lambda at, facing: {"facing": facing},
}


@pytest.mark.parametrize("form", FORMS)
def test_it_gives_the_scene_of_a_file_with_those_places(form, tmp_path):
    scene, rng = crowded_table(0, tmp_path), np.random.default_rng(0)
    for _ in range(2):
        assert_stands_as_if_loaded(scene)  # Which also fills its caches.
        places = {
            name: FORMS[form](rng.uniform([5, 5, 0], [22, 15, 6]), rng.uniform(0, 360))
            for name in list(scene.models)[:1:-1]
        }
        written = as_mapping(scene, None)
        for model in written["models"][2:]:
            place = places[model["id"]]
            model |= place if isinstance(place, dict) and "xy" not in place else {"at": place}
        scene = scene.place(places)
        assert scene == geom.load(written) == pickle.loads(pickle.dumps(scene))
    assert_stands_as_if_loaded(scene)


def test_supports_move_first_and_the_rest_in_order():
    places = {"b": (21, 30), "a": (7, 20), "gate": {"open": False}, "hill": (20, 30)}
    placed = yard().place(places | {"rider": (2, 2)})
    singly = yard().move("a", (7, 20)).close("gate").move("hill", (20, 30)).move("b", (21, 30))
    assert placed == singly.move("rider", (2, 2))
    assert [placed.position(name) for name in "bc"] == [(21, 30, 2), (21, 29, 2)]
    assert placed.models["rider"].aboard is None
    assert_stands_as_if_loaded(placed)


def test_a_model_that_leaves_its_support_rests_on_it_no_more():
    placed = yard().place({"b": (5, 5), "c": (29, 30)})
    assert [placed.models[name].rests_on for name in "bc"] == [None, "hill"]
    assert_stands_as_if_loaded(placed)


def test_tags_replace_a_models_own():
    scene = yard().place({"a": {"at": (9, 9), "tags": ["hidden"]}})
    assert (scene.models["a"].tags, scene.position("a")) == ({"hidden"}, (9, 9, 0))
    assert not scene.place({"a": {"tags": []}}).models["a"].tags
    question = {"ask": "targets", "source": "a"}
    assert geom.ask(table(), question)["targets"] == ["b"]
    assert geom.ask(table(), question | {"place": {"b": {"tags": ["casualty"]}}})["targets"] == []


@pytest.mark.parametrize(
    ("places", "message"),
    [
        ([("a", (1, 2))], "is not a mapping"),
        ({"bb": (1, 2)}, 'nothing has the id "bb". Did you mean "b"'),
        ({"a": (1, float("nan"))}, r"a.at\[1\]: NaN is not a length"),
        ({"a": (1, True)}, r"a.at\[1\]: true is not a length"),
        ({"a": (1e7, 1)}, "too large"),
        ({"a": np.array([1.0, 2, -1])}, "a.at: .* is below the table"),
        ({"a": np.zeros((2, 2))}, r"a.at\[0\]: .* is not a length"),
        ({"a": (1, 2, 3, 4)}, "a.at: .* will not do"),
        ({"a": {"at": (1, 2), "facing": "north"}}, 'a.facing: "north" is not an angle'),
        ({"a": {"at": (1, 2), "tags": ["hiden"]}}, r'a.tags\[0\]: .* Did you mean "hidden"'),
        ({"a": {"side": "red"}}, 'a.side: there is no key "side"'),
        ({"hill": {"tags": []}}, 'hill.tags: there is no key "tags"'),
        ({"a": None}, "a: it has no place"),
        ({"zone": (1, 2)}, "is a region"),
        ({"gate": (1, 2)}, "can only open and close"),
    ],
)
def test_bad_places_are_refused(places, message):
    with pytest.raises(geom.GeomError, match=message):
        yard().place(places)

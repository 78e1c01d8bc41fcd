import pickle

import pytest

import geom
from geom.meshes import partial
from tests.meshes.support import CUBE

MODELS = [{"id": "a", "at": [5, 5], "side": "red"}, {"id": "b", "at": [5, 15], "side": "blue"}]


@pytest.fixture
def mesh(tmp_path):
    (path := tmp_path / "arch.obj").write_text(CUBE.export(file_type="obj") + "\nsurf 0 1 0 1 1\n")
    return {"file": path, "units": "in"}


@pytest.fixture
def scene(mesh):
    terrain = [{"id": f"arch-{x}", "mesh": mesh, "at": [x, 20]} for x in (20, 25)]
    return geom.load({"terrain": terrain, "models": MODELS})


def codes(answer):
    return [each.code for each in answer.warnings]


def test_every_kind_of_ruling_warns_once(scene):
    rules = geom.rules("warzone-eternal")
    for answer in (
        rules.sight(scene, "a", "b"),
        rules.sight(scene=scene, source="a", target="b"),
        rules.range(scene, "a", "b"),
        rules.shot(scene, "a", "b"),
        rules.line(scene, [1, 1, 1], [2, 2, 1]),
        rules.sight_matrix(scene),
    ):
        assert codes(answer).count("partly-read") == 1
        assert '"arch.obj" has free-form surfaces' in answer.warnings[-1].text


def test_the_warning_is_in_the_json_form(scene):
    ruling = geom.rules("warzone-eternal").sight(scene, "a", "b").to_dict()
    assert [each["code"] for each in ruling["warnings"]] == ["partly-read"]


def test_the_warning_follows_the_mesh(scene, mesh):
    sight = geom.rules("warzone-eternal").sight
    assert codes(sight(scene.move("arch-20", [20, 22]), "a", "b")) == ["partly-read"]
    bare = scene.remove("arch-20").remove("arch-25")
    assert codes(sight(bare, "a", "b")) == []
    statue = bare.add(models=[{"id": "c", "at": [20, 5], "figure": mesh}])
    assert codes(sight(statue, "a", "b")) == ["partly-read"]


def test_the_warning_reaches_a_process_that_only_unpickles_the_scene(scene, monkeypatch):
    data = pickle.dumps(scene)
    monkeypatch.setattr(partial, "any_made", False)
    ruling = geom.rules("warzone-eternal").sight(pickle.loads(data), "a", "b")
    assert codes(ruling) == ["partly-read"]

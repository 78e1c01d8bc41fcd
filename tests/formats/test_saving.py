import errno
import json
import os

import pytest
from ruamel.yaml import YAML

import geom
from geom.formats.scene_file import bundled
from tests.formats.samples import EXTRA, contents, everything

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
both_formats = pytest.mark.parametrize("name", ["scene.yaml", "scene.json"])


@pytest.fixture
def scene(tmp_path):
    return geom.load(everything(tmp_path))


@both_formats
def test_every_field_survives_a_round_trip(scene, tmp_path, name):
    geom.save(scene, tmp_path / name)
    again = geom.load(tmp_path / name)
    assert contents(again) == contents(scene)
    assert list(again.models)[:3] == ["087589", "true", "null"]
    for holder in again, again.terrain["wall"], again.models["ogre"], again.regions["card"]:
        assert json.dumps(holder.extra) == json.dumps(EXTRA)


@both_formats
def test_saving_again_changes_nothing(scene, tmp_path, name):
    geom.save(scene, path := tmp_path / name)
    first = path.read_bytes()
    geom.save(geom.load(path), path)
    assert path.read_bytes() == first


def test_other_programs_read_the_same_from_both_formats(scene, tmp_path):
    geom.save(scene, tmp_path / "a.yaml")
    geom.save(scene, tmp_path / "a.json")
    data = json.loads((tmp_path / "a.json").read_bytes())
    assert YAML(typ="safe", pure=True).load(tmp_path / "a.yaml") == data
    assert data["models"][0]["base"] == "32mm"


@both_formats
def test_mesh_paths_are_relative_to_the_new_file(scene, tmp_path, name):
    (folder := tmp_path / "saves").mkdir()
    geom.save(scene, folder / name)
    assert (folder / name).read_text("utf-8").count("../block.stl") == 3
    assert contents(geom.load(folder / name)) == contents(scene)


@both_formats
def test_a_metric_scene_keeps_its_sizes(tmp_path, name):
    model = {"id": "a", "at": [254, 127], "base": 30, "height": "500mm"}
    scene = geom.load({"units": "mm", "table": [1200, 900], "models": [model]})
    geom.save(scene, tmp_path / name)
    assert contents(geom.load(tmp_path / name)) == contents(scene)
    assert scene.position("a") == pytest.approx((10, 5, 0))


@pytest.mark.parametrize("size", ["20in", "2ft", "508mm"])
def test_a_truly_huge_model_can_be_read_back(tmp_path, size):
    sizes = {"base": {"rect": [size, 4]}, "height": size, "eye": size}
    models = [{"id": "titan", "at": [9, 9]} | sizes, {"id": "b", "at": [1, 1], "base": size}]
    geom.save(scene := geom.load({"models": models}), tmp_path / "a.yaml")
    assert contents(geom.load(tmp_path / "a.yaml")) == contents(scene)


def test_a_move_is_saved(scene, tmp_path):
    geom.save(scene.move("scout", at=(3, 20), facing=45), tmp_path / "a.yaml")
    scout = geom.load(tmp_path / "a.yaml").models["scout"]
    assert (scout.at[:2], scout.facing) == ((3, 20), 45)


TYPED = """\
# Ambush
units: cm
terrain:
  - {id: tower, mesh: {file: block.stl}, at: [50, 1 ft]}  # printed
models:
  # Ours
  - &trooper {id: a, Side: red, at: [10, 10], base: 30mm, facing: 0}  # first
  - {<<: *trooper, id: b, at: [20, 10]}
"""
MOVED = TYPED.replace("[20, 10]", "[25.4, 10]")


@pytest.fixture
def typed(tmp_path):
    """A file, and its scene after a move."""
    everything(tmp_path)
    (path := tmp_path / "a.yaml").write_text(MOVED)
    moved = geom.load(path)
    path.write_text(TYPED)
    return path, moved


def test_saving_over_a_file_keeps_its_comments_order_anchors_and_units(typed):
    path, moved = typed
    geom.save(moved, path)
    assert path.read_text() == MOVED


def test_they_stay_when_the_old_file_names_a_mesh_that_has_gone(typed):
    path, moved = typed
    path.write_text(TYPED.replace("block.stl", "gone.stl"))
    geom.save(moved, path)
    assert path.read_text() == MOVED


def test_they_stay_when_the_scenes_own_mesh_has_gone(typed):
    path, moved = typed
    path.with_name("block.stl").unlink()
    geom.save(moved, path)
    assert path.read_text() == MOVED


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("at: [20, 10]", "at: [20 cubits, 10], bsae: 3"),
        ("at: [20, 10]", "at: {near: 1}"),
        ("at: [20, 10]", "at: [[20], 10]"),
        ("cm\n", "cm\ntabel: 3\nregions: 7\ngame: chess\n"),
        ("cm\n", "cm\nregoins:\n"),
        ("[20, 10]", "[20, 10], bsae: "),
        ("models:\n", "models:\n  - 5\n  - {at: []}\n"),
    ],
)
def test_they_stay_when_the_old_file_has_a_wrong_value(typed, old, new):
    path, moved = typed
    path.write_text(TYPED.replace(old, new))
    geom.save(moved, path)
    assert geom.load(path) == moved
    assert "  # Ours\n  - &trooper {id: a, Side: red, at: [10, 10]," in path.read_text()


@pytest.mark.parametrize("fault", ["regions: [", "Units: cm"])
def test_a_file_that_cannot_be_parsed_is_replaced_with_a_warning(typed, fault):
    path, moved = typed
    path.write_text(TYPED + fault)
    with pytest.warns(UserWarning, match="loses its comments"):
        geom.save(moved, path)
    assert geom.load(path) == moved


@both_formats
@pytest.mark.parametrize("old", [b"", b"\0\xff\1", b"[1]", b"words", b"{", b'{"a": {"b": 1}}'])
def test_what_is_no_scene_is_replaced(scene, tmp_path, name, old):
    (path := tmp_path / name).write_bytes(old)
    geom.save(scene, path)
    assert geom.load(path) == scene


@pytest.mark.parametrize("old", [TYPED, bundled()["crossroads"].read_text("utf-8")], ids=[0, 1])
def test_another_scene_leaves_nothing_behind(tmp_path, old):
    (path := tmp_path / "a.yaml").write_text(old, "utf-8")
    for each in path, tmp_path / "fresh.yaml":
        geom.save(geom.load("embassy"), each)
    assert path.read_bytes() == (tmp_path / "fresh.yaml").read_bytes()


def test_a_failed_write_leaves_the_old_file_and_no_other(scene, tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "a.yaml").write_text("name: old")
    before = set(tmp_path.iterdir())
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(geom.GeomError, match=r"a\.yaml.*No space"):
        geom.save(scene, path)
    assert path.read_text() == "name: old"
    assert set(tmp_path.iterdir()) == before


UNNAMEABLE = "a?.yaml" if os.name == "nt" else "\ud800.yaml"


@pytest.mark.parametrize("name", ["absent/a.yaml", ".", "a\0.yaml", UNNAMEABLE])
def test_a_place_that_cannot_be_written_is_refused(scene, tmp_path, name):
    with pytest.raises(geom.GeomError, match="cannot write"):
        geom.save(scene, tmp_path / name)


def test_what_is_no_path_is_refused(scene):
    with pytest.raises(geom.GeomError, match="not a path"):
        geom.save(scene, None)

"""A table travels as one file."""

import io
import json
import os
import pickle
import shutil
import subprocess
import sys
import unicodedata
import zipfile

import numpy as np
import platformdirs
import pytest
import trimesh
from PIL import Image

import geom
from geom.core import limits
from geom.scene.editing.patch import patched
from tests.server.test_editing import TABLE, client_of

ROCK = trimesh.creation.box([25.4, 50.8, 76.2]).export(file_type="stl")
TEXT = "# Mine\nterrain:\n  - {id: rock, mesh: Meshes/Rock.stl, at: [5, 5]}  # big\n"


def write_gltf(path, height):
    """With its data in a file one folder up."""
    files = trimesh.exchange.gltf.export_gltf(
        trimesh.creation.box([1, height, 1]), merge_buffers=True
    )
    gltf = json.loads(files.pop("model.gltf"))
    gltf["buffers"][0]["uri"] = "../data.bin"
    path.write_text(json.dumps(gltf))
    (path.parent.parent / "data.bin").write_bytes(*files.values())


@pytest.fixture
def scene(tmp_path):
    """It names every kind of file, two of them by one name, and has a mesh from memory."""
    home = tmp_path / "home"
    for folder in "a", "b":
        (home / folder).mkdir(parents=True)
    (home / "a/rock.stl").write_bytes(ROCK)
    trimesh.creation.box([30, 30, 40]).export(home / "b/Rock.stl")
    write_gltf(home / "a/post.gltf", 2)
    Image.fromarray(np.arange(16, dtype=np.uint8).reshape(4, 4)).save(home / "hill.png")
    Image.new("RGB", (8, 8), "green").save(home / "mat.jpg")
    terrain = [
        {"id": "rock", "mesh": home / "a/rock.stl", "at": [5, 5]},
        {"id": "post", "mesh": {"file": home / "a/post.gltf", "units": "in"}, "at": [10, 5]},
        {
            "id": "hill",
            "heightmap": {"file": home / "hill.png", "size": [8, 8], "height": 1},
            "at": [20, 20],
        },
        {"id": "ball", "mesh": trimesh.creation.icosphere(1), "at": [15, 5], "rests_on": None},
    ]
    models = [{"id": "a", "figure": home / "b/Rock.stl", "at": [5, 5], "rests_on": "rock"}]
    return geom.load({"mat": home / "mat.jpg", "terrain": terrain, "models": models})


def zip_of(files, **options):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", **options) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def opened(tmp_path, files, **options):
    (path := tmp_path / "t.zip").write_bytes(zip_of(files, **options))
    return geom.load(path)


def test_a_zip_opens_with_another_home_and_the_originals_gone(scene, tmp_path):
    geom.save(scene, tmp_path / "t.zip")
    assert geom.load(tmp_path / "t.zip") == scene
    shutil.rmtree(tmp_path / "home")
    (other := tmp_path / "other").mkdir()
    shutil.move(tmp_path / "t.zip", other)
    assert tmp_path.name.encode() not in zipfile.ZipFile(other / "t.zip").read("scene.yaml")
    command = [sys.executable, "-m", "geom", "stand", "t.zip", "a", "--json", "--out", "a.svg"]
    cache = os.environ.get("GEOM_CACHE_DIR") or platformdirs.user_cache_dir("geom")
    env = os.environ | {"HOME": str(other), "GEOM_CACHE_DIR": cache}
    done = subprocess.run(command, cwd=other, env=env, capture_output=True, check=True)
    assert json.loads(done.stdout)["at"] == pytest.approx([5, 5, 3])
    assert "image/jpeg" in (other / "a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["again.zip", "t.zip", "again.yaml", "again.json"])
def test_what_came_from_a_zip_is_saved_whole(scene, tmp_path, name):
    geom.save(scene, tmp_path / "t.zip")
    held = pickle.loads(pickle.dumps(geom.load(tmp_path / "t.zip"))).move("post", (11, 5))
    shutil.rmtree(tmp_path / "home")
    (tmp_path / "t.zip").unlink()
    geom.save(held, path := tmp_path / name)
    first = {each: each.read_bytes() for each in tmp_path.rglob("*.*")}
    geom.save(held, path)
    assert {each: each.read_bytes() for each in tmp_path.rglob("*.*")} == first
    assert geom.load(path) == held


def test_a_mesh_from_memory_is_written_beside_a_scene_file(scene, tmp_path):
    geom.save(scene, tmp_path / "t.yaml")
    assert [each.suffix for each in (tmp_path / "t-files").iterdir()] == [".ply"]
    assert geom.load(tmp_path / "t.yaml") == scene


def test_a_folder_that_a_person_zipped_opens_and_keeps_its_comments_and_other_files(tmp_path):
    files = {"Mine/mine.yaml": TEXT, "Mine/meshes/rock.stl": ROCK, "Mine/notes.txt": "Mine"}
    scene = opened(tmp_path, files | {"__MACOSX/Mine/._mine.yaml": "\0", "Mine/": ""})
    geom.save(scene.move("rock", (6, 5)), tmp_path / "t.zip")
    saved = zipfile.ZipFile(tmp_path / "t.zip")
    assert set(saved.namelist()) == set(files)
    assert saved.read("Mine/mine.yaml").decode() == TEXT.replace("5, 5", "6, 5")


@pytest.mark.parametrize(
    "files",
    [
        {"scene.yaml": TEXT.replace("5, 5", "5, x")},
        {"scene.yaml": TEXT, "night.yaml": TEXT},
        {"scene.yaml": TEXT.replace("Rock", "gone")},
        {"credits.json": '{"by": "me"}'},
        {},
    ],
    ids=["a wrong value", "a second scene", "a mesh that has gone", "other JSON", "no scene"],
)
def test_a_zip_that_may_be_of_this_scene_loses_no_file(tmp_path, files):
    files = files | {"meshes/rock.stl": ROCK, "notes.txt": "Mine"}
    (path := tmp_path / "t.zip").write_bytes(zip_of(files))
    geom.save(
        scene := geom.load({"terrain": [{"id": "rock", "box": [1, 1, 1], "at": [5, 5]}]}), path
    )
    assert set((saved := zipfile.ZipFile(path)).namelist()) == {*files, "scene.yaml"}
    assert (b"# big" in saved.read("scene.yaml")) == ("scene.yaml" in files)
    assert geom.load(path) == scene
    assert all(saved.read(name) == files[name].encode() for name in files.keys() & {"credits.json"})


def test_a_zip_with_a_file_that_cannot_be_copied_is_left_alone(tmp_path):
    (path := tmp_path / "t.zip").write_bytes(
        old := zip_of({"a.txt": "a"}, compression=zipfile.ZIP_BZIP2)
    )
    with pytest.raises(geom.GeomError, match="unusual compression"):
        geom.save(geom.load({}), path)
    assert path.read_bytes() == old


def test_a_mesh_that_has_changed_is_not_zipped_but_stays_through_a_rename(scene, tmp_path):
    trimesh.creation.box([10, 10, 10]).export(tmp_path / "home/a/rock.stl")
    with pytest.raises(geom.GeomError, match="has changed since"):
        geom.save(scene, tmp_path / "t.zip")
    assert patched(scene, {"rename": {"rock": "r"}}).position("a")[2] == pytest.approx(3)


def test_a_buffer_that_the_geometry_does_not_need_is_not_passed_on(scene, tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    gltf = json.loads((path := tmp_path / "home/a/post.gltf").read_text())
    gltf["buffers"].append({"uri": "../../secret.txt", "byteLength": 6})
    path.write_text(json.dumps(gltf))
    geom.save(scene, tmp_path / "t.zip")
    buffers = json.loads(zipfile.ZipFile(tmp_path / "t.zip").read("files/post.gltf"))["buffers"]
    assert [each["uri"].startswith("data:") for each in buffers] == [True, False]


@pytest.mark.parametrize("route", ["/png", "/svg"])
def test_a_damaged_mat_in_a_zip_is_refused_in_words(route):
    client = client_of(None)
    client.put("/scenes/t/file", content=zip_of({"a.yaml": "mat: a.png", "a.png": "junk"}))
    assert client.post(route, json={"scene": "t"}).json()["error"]["code"] in (
        "bad-file",
        "no-opengl",
    )


def test_a_scene_is_not_saved_over_a_mesh(scene, tmp_path):
    with pytest.raises(geom.GeomError, match="no name for a scene"):
        geom.save(scene, path := tmp_path / "home/a/rock.stl")
    assert path.read_bytes() == ROCK


def test_a_zip_of_a_bare_table_is_edited_in_place(tmp_path):
    geom.save(opened(tmp_path, {"mine.yaml": "table: [48, 48]  # big"}), tmp_path / "t.zip")
    assert zipfile.ZipFile(tmp_path / "t.zip").namelist() == ["mine.yaml"]


def test_another_scene_takes_nothing_from_the_zip_that_it_replaces(tmp_path):
    (tmp_path / "t.zip").write_bytes(zip_of({"mine.yaml": TEXT, "notes.txt": "Mine"}))
    geom.save(geom.load("crossroads"), tmp_path / "t.zip")
    assert zipfile.ZipFile(tmp_path / "t.zip").namelist() == ["scene.yaml"]


def test_a_name_with_accents_is_found_as_macos_writes_it(tmp_path):
    name = unicodedata.normalize("NFD", "café.stl").encode()
    content = zip_of({"scene.yaml": TEXT.replace("Meshes/Rock", "café"), "x" * len(name): ROCK})
    (path := tmp_path / "t.zip").write_bytes(content.replace(b"x" * len(name), name))
    assert geom.load(path).footprint("rock").area == pytest.approx(2)


@pytest.mark.parametrize("name", ["../rock.stl", "a/../../rock.stl", "{}/rock.stl", "C:/rock.stl"])
def test_it_names_nothing_outside_itself(tmp_path, name):
    (tmp_path / "rock.stl").write_bytes(ROCK)
    text = TEXT.replace("Meshes/Rock.stl", json.dumps(name.format(tmp_path)))
    with pytest.raises(geom.GeomError, match=r't.zip/scene.yaml:3: piece "rock".*outside the zip'):
        opened(tmp_path, {"scene.yaml": text, "../rock.stl": ROCK})


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, "no scene file"),
        ({"a.yaml": TEXT, "b.json": "{}"}, "several scene files"),
        ({"a.yaml": TEXT}, r'no "Meshes/Rock.stl" in the zip'),
        ({"a.yaml": "table: [", "meshes/rock.stl": ROCK}, "a.yaml:1: this is not valid YAML"),
    ],
)
def test_a_zip_that_will_not_do_says_why(tmp_path, files, words):
    with pytest.raises(geom.GeomError, match=words):
        opened(tmp_path, files)


def test_a_damaged_zip_is_refused(tmp_path):
    whole = zip_of({"a.yaml": TEXT, "meshes/rock.stl": ROCK})
    for content, words in (whole[:-30], "cut off"), (whole.replace(b"big", b"bug"), "damaged"):
        (path := tmp_path / "t.zip").write_bytes(content)
        with pytest.raises(geom.GeomError, match=words):
            geom.load(path)


@pytest.mark.parametrize("limit", ["SCENE_BYTES", "MESH_BYTES", "ZIP_BYTES"])
def test_its_parts_keep_their_limits_when_unpacked(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5000)
    files = {
        "a.yaml": TEXT + "#" * 3000 * (1 + (limit == "SCENE_BYTES")),
        "meshes/rock.stl": bytes(6000),
    }
    with pytest.raises(geom.GeomError) as refused:
        opened(tmp_path, files, compression=zipfile.ZIP_DEFLATED)
    assert refused.value.code == "too-large"


def test_only_a_picture_is_passed_on_as_a_mat(tmp_path):
    (secret := tmp_path / "key.png").write_text("secret")
    with pytest.raises(geom.GeomError, match="is no PNG"):
        geom.save(geom.load({"mat": secret}), tmp_path / "t.zip")


def test_a_changed_bin_is_noticed_under_an_unchanged_gltf(tmp_path):
    (tmp_path / "a").mkdir()
    write_gltf(path := tmp_path / "a/post.gltf", 2)
    given = {"terrain": [{"id": "post", "mesh": {"file": path, "units": "in"}, "at": [5, 5]}]}
    assert geom.load(given).position((5, 5))[2] == 2
    status, data = path.stat(), tmp_path / "data.bin"
    write_gltf(path, 3)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    os.utime(data, (0, 0))
    assert (path.stat().st_size, geom.load(given).position((5, 5))[2]) == (status.st_size, 3)


def test_two_zips_that_differ_only_in_a_bin_are_told_apart(tmp_path):
    (tmp_path / "a").mkdir()
    text = "terrain: [{id: post, mesh: {file: a/post.gltf, units: in}, at: [5, 5]}]"
    write_gltf(path := tmp_path / "a/post.gltf", 2)
    files = {"scene.yaml": text, "a/post.gltf": path.read_bytes()}
    for height in 2, 3:
        write_gltf(path, height)
        scene = opened(tmp_path, files | {"data.bin": (tmp_path / "data.bin").read_bytes()})
        assert scene.position((5, 5))[2] == height


def test_a_glb_is_the_table_as_a_model(scene, tmp_path):
    geom.save(scene, path := tmp_path / "t.glb")
    assert set(trimesh.load(path).geometry) == {*scene.terrain, *scene.models}
    whole = {"id": "all", "mesh": {"file": path, "origin": "file"}, "at": [0, 0]}
    again = geom.load({"terrain": [whole]}).to_trimesh()
    assert again.bounds == pytest.approx(scene.to_trimesh().bounds, abs=1e-5)


def test_the_service_stores_a_zip_and_edits_what_it_holds(scene, tmp_path):
    geom.save(scene, tmp_path / "t.zip")
    client = client_of(None)
    assert (
        client.put("/scenes/t/file", content=(tmp_path / "t.zip").read_bytes()).status_code == 201
    )
    patch = {
        "copy": {"twin": "post"},
        "terrain": {"ball": {"kind": "soft"}},
        "rename": {"rock": "r"},
    }
    assert client.patch("/scenes/t", json=patch).json()["terrain"] == 5
    assert client.put("/scenes/t", json=(stored := client.get("/scenes/t").json())).is_success
    assert client.put("/scenes/u", json=stored).status_code == 403
    (path := tmp_path / "download.zip").write_bytes(client.get("/scenes/t/file").content)
    assert [*geom.load(path).terrain] == ["r", "post", "hill", "ball", "twin"]


@pytest.mark.parametrize("name", ["mine.zip", "mine.yaml"])
def test_the_table_saves_a_zip_that_it_was_sent(scene, tmp_path, name):
    geom.save(scene, tmp_path / "t.zip")
    client = client_of(tmp_path / name)
    client.put(f"{TABLE}/file", content=(tmp_path / "t.zip").read_bytes())
    assert client.post(f"{TABLE}/save").json()["is_saved"]
    assert geom.load(tmp_path / name) == scene
    client = client_of(tmp_path / name)
    client.patch(TABLE, json=(patch := {"terrain": {"ball": {"kind": "soft"}}}))
    assert client.post(f"{TABLE}/save").json()["is_saved"]
    assert geom.load(tmp_path / name).terrain["ball"].kind == patch["terrain"]["ball"]["kind"]

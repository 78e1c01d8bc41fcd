"""History, saving and uploads, on a table that was opened as `geom table` opens one."""

import base64
import io
import json
import shutil
import subprocess
import sys
import threading

import httpx
import jsonschema
import pytest
from PIL import Image
from starlette.testclient import TestClient

import geom
from geom.server import history, uploads
from geom.server.app import make_app
from geom.server.opened import Opened
from geom.server.settings import Settings
from geom.server.workers import Workers

TEXT = "# Mine\nmodels:\n  - {id: a, at: [3, 3]}  # first\n  - {id: b, at: [9, 3]}\n"
TABLE = "/scenes/table"
MOVE = {"models": {"a": {"drag": [5, 3]}}}
MESH = b"v 0 0 0\nv 50 0 0\nv 0 25.4 9\nf 1 2 3\n"


def client_of(source, port=0):
    """With None, of `geom serve`."""
    opened = None if source is None else Opened(str(source))
    settings = Settings(port=port, assets=opened and opened.folder, opened=opened)
    return TestClient(make_app(settings, threading.Event(), Workers()), "http://localhost")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "game").mkdir()
    (path := tmp_path / "game" / "mine.yaml").write_text(TEXT)
    return path


@pytest.fixture
def table(path):
    return client_of(path)


def state(reply):
    return [reply.json()[key] for key in ("can_undo", "can_redo", "is_saved")]


def code(reply):
    return reply.status_code, reply.json()["error"]["code"]


def test_undo_and_redo_go_through_a_bounded_history(table, monkeypatch):
    assert state(table.patch(TABLE, json={})) == [False, False, True]
    assert state(table.patch(TABLE, json=MOVE)) == [True, False, False]
    assert state(table.post(f"{TABLE}/undo")) == [False, True, True]
    assert code(table.post(f"{TABLE}/undo")) == (422, "bad-value")
    assert code(table.post(f"{TABLE}/redo", json={"revision": 1})) == (409, "stale")
    assert state(table.post(f"{TABLE}/redo")) == [True, False, False]
    monkeypatch.setattr(history, "UNDO_STEPS", 2)
    for x in 6, 7:
        table.patch(TABLE, json={"models": {"a": {"drag": [x, 3]}}})
    assert [table.post(f"{TABLE}/undo").json()["can_undo"] for _ in "ab"] == [True, False]
    assert table.get(TABLE).json()["models"][0]["at"] == [5, 3]


def test_settle_foretells_a_drag_and_changes_nothing(table):
    drag = {"drag": [7.7, 3], "snap": 0.25}
    told = table.post(f"{TABLE}/settle", json={"model": "a", **drag}).json()
    assert table.get(TABLE).headers["scene-revision"] == "1"
    assert told["at"][0] == pytest.approx(9 - 30 / 25.4, abs=0.002)
    assert table.patch(TABLE, json={"models": {"a": drag}}).json()["moved"]["a"] == told["stand"]


def test_undoing_a_saved_deletion_brings_back_the_very_bytes(table, path):
    table.patch(TABLE, json={"remove": ["a"]})
    assert path.read_text() == TEXT
    assert state(table.post(f"{TABLE}/save")) == [True, False, True]
    assert path.read_text() == table.get(f"{TABLE}/file").text != TEXT
    table.post(f"{TABLE}/undo")
    table.post(f"{TABLE}/save")
    assert path.read_text() == TEXT
    assert [*path.parent.iterdir()] == [path]


def test_a_change_on_disk_is_overwritten_only_when_that_is_asked_for(table, path):
    table.patch(TABLE, json=MOVE)
    path.write_text(theirs := TEXT.replace("9", "8"))
    assert code(table.post(f"{TABLE}/save")) == (409, "changed-on-disk")
    assert path.read_text() == theirs
    assert state(table.post(f"{TABLE}/revert")) == [True, False, True]
    assert table.get(f"{TABLE}/file").text == theirs
    path.write_text("models: [")
    assert code(table.post(f"{TABLE}/revert")) == (422, "bad-file")
    table.post(f"{TABLE}/undo")
    table.post(f"{TABLE}/save", json={"overwrite": True})
    assert path.read_text() == TEXT.replace("[3, 3]", "[5, 3]")


@pytest.mark.parametrize("name", ["new.yaml", "new.json"])
def test_a_new_file_is_made_by_the_first_save(tmp_path, name):
    table = client_of(tmp_path / name)
    assert state(table.patch(TABLE, json=MOVE)) == [True, False, False]
    assert not [*tmp_path.iterdir()]
    table.post(f"{TABLE}/save")
    assert geom.load(tmp_path / name).position("a") == (5, 3, 0)


def test_only_the_opened_scene_is_saved_and_plain_serving_writes_nothing(table):
    for client in table, client_of(None):
        assert client.put("/scenes/other/file", content=TEXT.encode("utf-16")).status_code == 201
        assert code(client.post("/scenes/other/save")) == (403, "forbidden")
    assert code(client.post("/uploads?name=a.obj", content=MESH)) == (403, "forbidden")
    session = client.get("/session").json()
    assert not any(session[key] for key in ("scene", "file", "can_save", "can_upload", "link"))


def test_a_fault_in_a_file_that_is_sent_has_its_line(table):
    refused = table.put(f"{TABLE}/file", content=TEXT.replace("[9, 3]", "[9]"))
    assert refused.json()["error"]["message"].startswith('line 4: model "b": at:')


def test_the_files_own_meshes_work_anywhere_and_no_others_do(path, assets):
    far = shutil.copytree(assets, path.parent.parent / "far")
    shutil.copy(assets / "outside.gltf", path.parent)
    shutil.copy(assets.parent / "secret.bin", path.parent.parent)
    Image.new("RGB", (4, 4)).save(far / "mat.png")
    piece = "  - {id: t, mesh: {file: ../far/inside.gltf, units: mm}, at: [9, 9]}\n"
    path.write_text(text := f"mat: ../far/mat.png\nterrain:\n{piece}")
    table, edit = client_of(path), {"t": {"resize": [2, 2, 2]}}
    assert table.patch(TABLE, json={"terrain": edit, "copy": {"u": "t"}}).is_success
    assert table.put(TABLE, json=table.get(TABLE).json()).is_success
    assert table.post(f"{TABLE}/save").is_success
    assert "{file: ../far/inside.gltf, units: mm, scale: 2}" in path.read_text()
    assert table.put(f"{TABLE}/file", content=text).is_success
    for name in "../far/block.stl", str(far / "block.stl"), "outside.gltf":
        other = {"mesh": {"file": name, "units": "mm"}}
        for refused in (
            table.patch(TABLE, json={"terrain": edit | {"x": other}}),
            table.patch(TABLE, json={"models": {"x": {"at": [1, 1], "Figure": other["mesh"]}}}),
            table.put(f"{TABLE}/file", content=f"{text}  - {json.dumps(other | {'id': 'x'})}"),
        ):
            assert code(refused) == (403, "forbidden")
    assert code(table.patch(TABLE, json={"scene": {"mat": "../secret.bin"}})) == (403, "forbidden")


def upload(table, name, content=MESH):
    return table.post("/uploads", params={"name": name}, content=content)


def test_an_upload_stays_in_its_folder_and_replaces_nothing(table, path):
    names = ["../../a.obj", "C:\\x\\a.obj", "/tmp/A.OBJ", "a\0.obj", "nul.obj", "é" * 300 + ".obj"]
    kept = {}
    for number, name in enumerate(names):
        content = MESH + b"# %d\n" % number
        kept[file := upload(table, name, content).json()["file"]] = content
        assert upload(table, name, content).json()["file"] == file
    written = {each for each in path.parent.parent.rglob("*") if each.is_file()} - {path}
    assert {each.parent for each in written} == {path.parent / "uploads"}
    assert {f"uploads/{each.name}": each.read_bytes() for each in written} == kept
    assert len(kept) == len(names)
    assert table.patch(TABLE, json={"terrain": {"t": {"mesh": file, "drag": [9, 9]}}}).is_success


def test_an_upload_follows_no_link(table, path):
    (elsewhere := path.parent.parent / "elsewhere").mkdir()
    (folder := path.parent / "uploads").symlink_to(elsewhere)
    assert code(upload(table, "a.obj")) == (403, "forbidden")
    folder.unlink()
    folder.mkdir()
    (folder / "a.obj").symlink_to(elsewhere / "a.obj")
    assert upload(table, "a.obj").json()["file"] == "uploads/a-2.obj"
    assert not [*elsewhere.iterdir()]


def test_a_bad_upload_is_not_kept(table, path, monkeypatch):
    for name, content in ("a.yaml", MESH), ("a.stl", b"x"), ("a.png", MESH), ("a.uvtt", b"[]"):
        assert upload(table, name, content).status_code == 422
    monkeypatch.setattr(uploads, "UPLOAD_BYTES", 9)
    assert code(upload(table, "a.obj")) == (413, "too-large")
    assert [*path.parent.iterdir()] == [path]


KILLED = """
import os, pathlib, sys
from geom.server.uploads import upload
os.fsync = lambda _: os._exit(9)
upload(pathlib.Path(sys.argv[1]), "a.png", sys.stdin.buffer.read())
"""


def test_a_kill_in_an_upload_leaves_nothing_under_its_name(tmp_path):
    grass = png(Image.new("RGB", (8, 8), "green"))
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path], input=grass).returncode == 9
    assert uploads.upload(tmp_path, "a.png", grass)["file"] == "uploads/a.png"
    assert [each.read_bytes() for each in (tmp_path / "uploads").iterdir()] == [grass]


def test_every_example_and_its_reply_are_as_described(table):
    whole = table.get("/openapi.json").json()

    def check(value, content):
        jsonschema.validate(value, content["schema"] | {"components": whole["components"]})

    routes = [(m, p, about) for p, each in whole["paths"].items() for m, about in each.items()]
    for method, route, about in routes:
        if route in ("/png", "/html", "/survey") or route.endswith(("/events", "/draft", "{path}")):
            continue  # These are slow, endless or need a restart, and have tests of their own.
        table.put(TABLE, json={"models": [{"id": "marine", "at": [3, 3]}]})
        table.patch(TABLE, json=MOVE)
        if route.endswith("/redo"):
            table.post(f"{TABLE}/undo")
        sent = {}
        for kind, content in about.get("requestBody", {}).get("content", {}).items():
            check(content["example"], content)
            sent = {"json" if kind == "application/json" else "content": content["example"]}
        reply = table.request(method, route.format(id="table") + "?name=a.obj", **sent)
        assert reply.is_success, (route, reply.text)
        kind = reply.headers["content-type"].partition(";")[0]
        content = about["responses"][str(reply.status_code)]["content"][kind]
        check(reply.json() if kind == "application/json" else reply.text, content)


def png(picture):
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_each_kind_of_upload_can_be_used_as_it_is_described(table):
    assert upload(table, "a.obj").json()["size"][2] == 1
    ground = upload(table, "moor.png", png(Image.linear_gradient("L").resize((9, 5)))).json()
    assert (ground["kind"], ground["size"]) == ("heightmap", [36, 18, 4])
    grass = png(Image.new("RGB", (8, 8), "green"))
    assert upload(table, "grass.png", grass).json()["kind"] == "picture"
    plan = {
        "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 8, "y": 8}},
        "line_of_sight": [[{"x": 1, "y": 1}, {"x": 5, "y": 1}]],
        "image": base64.b64encode(grass).decode(),
    }
    scene = upload(table, "inn.dd2vtt", json.dumps(plan)).json()["scene"]
    assert scene["mat"] == "uploads/inn-mat.png"
    assert table.put(TABLE, json=scene).json()["terrain"] == 1
    assert table.post(f"{TABLE}/save").is_success


@pytest.mark.parametrize(
    ("name", "words"), [("crosroads", '"crossroads"'), ("no/a.yaml", "no folder"), (".", "folder")]
)
def test_what_cannot_be_opened_is_refused_at_once(name, words):
    with pytest.raises(geom.GeomError, match=words):
        Opened(name)


def test_the_command_prints_its_link_and_every_editor_hears_of_undo_and_save(path):
    flags = "--port", "0", "--no-browser", "--token", "a&b"
    command = [sys.executable, "-m", "geom", "table", str(path), *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url, fragment = server.stderr.readline().split()[-1].split("#")
            assert fragment == "token=a%26b"
            headers = {"Authorization": "Bearer a&b"}
            with (
                httpx.Client(base_url=url, headers=headers, timeout=240, trust_env=False) as client,
                client.stream("GET", f"{TABLE}/events") as stream,
            ):
                heard = (json.loads(s[5:]) for s in stream.iter_lines() if s.startswith("data:"))
                assert next(heard)["is_saved"]
                client.patch(TABLE, json={"remove": ["a"]})
                assert not next(heard)["is_saved"]
                client.post(f"{TABLE}/save")
                assert next(heard)["is_saved"]
                client.post(f"{TABLE}/undo")
                assert [model["id"] for model in next(heard)["scene"]["models"]] == ["a", "b"]
        finally:
            server.kill()


def test_a_renamed_item_keeps_its_place_and_its_comment(table, path):
    table.patch(TABLE, json={"models": {"rider": {"aboard": "a"}, "a": {"tags": ["vehicle"]}}})
    assert table.patch(TABLE, json={"rename": {"a": "truck"}}).is_success
    assert code(table.patch(TABLE, json={"rename": {"truck": "b"}})) == (422, "duplicate-id")
    table.post(f"{TABLE}/save")
    lines = path.read_text().splitlines()
    assert lines[2] == "  - {id: truck, at: [3, 3], tags: [vehicle]}  # first"
    assert lines[4] == "  - {id: rider, aboard: truck}"

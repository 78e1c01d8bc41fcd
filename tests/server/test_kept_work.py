"""Drafts, downloads and saves lose nothing. A new client of a path is a restart."""

import io
import json
import re
import zipfile

import psutil
import pytest
from PIL import Image

import geom
from geom.server.drafts import drafts_folder
from geom.server.opened import data_folder
from geom.server.settings import Settings
from tests.formats.test_zips import ROCK, zip_of
from tests.server.test_editing import MESH, TABLE, TEXT, client_of, code, png, upload
from tests.server.test_history import Player

TYPED = """\
# Theirs
units: mm
models:
  - &trooper {id: x, at: [100, 100], base: 30}  # leader
  - {<<: *trooper, id: y, at: [200, 100]}
"""
ROCKY = "# Rocky\nterrain:\n  - {id: rock, mesh: meshes/rock.stl, at: [5, 5]}  # big\n"
ZIP = zip_of({"mine.yaml": ROCKY, "meshes/rock.stl": ROCK})
MOVED = {"a": {"at": [5, 3]}}


def started(source, port=0):
    return Player(client_of(source, port), "ann")


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "table.yaml").write_text(TEXT)
    return path


def downloaded(player, folder):
    (path := folder / "download").write_bytes(player.send("GET", "/download").content)
    return geom.load(path)


def test_a_draft_belongs_to_one_file_and_goes_when_it_is_saved(path, tmp_path):
    (tmp_path / "other").mkdir()
    (other := tmp_path / "other/table.yaml").write_text(TEXT)
    before = {*drafts_folder().rglob("*.json")}
    started(path).patch(models=MOVED)
    assert started(other).summary["is_saved"]
    assert started(path).summary["is_restored"]
    assert (ann := started(path)).post("save").is_success
    assert path.read_text() == TEXT.replace("[3, 3]", "[5, 3]")
    assert ann.summary["drafts"] == []
    assert {*drafts_folder().rglob("*.json")} == before


@pytest.mark.parametrize("route", ["undo", "revert"])
def test_a_discarded_change_never_returns(path, route):
    (ann := started(path)).patch(models=MOVED)
    ann.post(route)
    assert (summary := started(path).summary)["is_saved"]
    assert summary["drafts"] == []


@pytest.mark.parametrize("restore", [True, False])
def test_a_draft_of_a_file_that_has_changed_waits_for_an_answer(path, restore):
    started(path).patch(models=MOVED)
    path.write_text(theirs := TEXT.replace("9", "8"))
    started(path).patch(models={"b": {"side": "red"}})
    (draft,) = (ann := started(path)).summary["drafts"]
    assert ann.models["b"]["side"] == "red"
    assert ann.post("draft", draft=draft["id"], restore=restore).json()["drafts"] == []
    assert code(ann.post("draft", draft=draft["id"], restore=restore)) == (422, "unknown-id")
    assert (ann := started(path)).summary["drafts"] == []
    assert (ann.models["a"] == MOVED["a"]) == restore
    assert ann.post("save").is_success != restore
    assert (path.read_text() == theirs) == restore


def test_a_draft_that_cannot_be_written_is_told_of(path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(path))
    assert started(path).patch(models=MOVED)["draft_trouble"]


def test_a_sent_zip_outlives_the_server_with_no_file(tmp_path):
    (ann := started("", port := 1)).open(ZIP)
    assert ann.summary["is_safe"]
    assert not ann.patch(terrain={"rock": {"at": [6, 5]}}, copy={"twin": "rock"})["is_safe"]
    assert not started("", 2).summary["terrain"]
    ann = started("", port)
    ann.patch(remove=["twin"])
    files = zipfile.ZipFile(io.BytesIO(ann.send("GET", "/download").content))
    assert files.read("mine.yaml").decode() == ROCKY.replace("5, 5", "6, 5")
    assert files.read("meshes/rock.stl") == ROCK
    assert ann.post("downloaded").json()["is_safe"]
    assert started("", port).summary["is_downloaded"]


def test_a_download_holds_its_uploads_and_opens_under_plain_serving(tmp_path):
    file = upload((ann := started(""))._client, "sign.obj").json()["file"]
    ann.patch(terrain={"sign": {"mesh": file, "at": [9, 9]}})
    content = ann.send("GET", "/download").content
    (data_folder() / file).unlink()
    assert (bob := started(None)).open(content)["terrain"] == 1
    assert downloaded(bob, tmp_path).to_trimesh().bounds[1, 2] == pytest.approx(1)


@pytest.mark.parametrize("source", ["table.yaml", "table.zip", ""])
def test_a_file_that_is_opened_keeps_its_comments_anchors_and_units(tmp_path, source):
    source = source and tmp_path / source
    (ann := started(source, 3)).open(TYPED)
    ann.patch(models={"y": {"drag": [9.37, 6.13], "snap": 0.25}}, rename={"x": "boss"})
    wanted = TYPED.replace("200, 100", "238, 155.7").replace("id: x", "id: boss")
    ann = started(source, 3)
    assert ann.send("GET", "/download").text == wanted
    if source:
        assert ann.post("save").is_success
        is_zip = source.suffix == ".zip"
        saved = zipfile.ZipFile(source).read("scene.yaml") if is_zip else source.read_bytes()
        assert saved.decode() == wanted


def test_a_zone_and_a_new_piece_are_written_in_a_metric_files_unit():
    (ann := started("")).open(TYPED)
    zone = {"outline": [[9.37, 0], [12, 0], [12, 6.13]]}
    ann.patch(regions={"zone": zone}, terrain={"box": {"box": [3, 0.25, 6], "drag": [20, 20]}})
    text = ann.send("GET", "/download").text
    assert "outline: [[238, 0], [304.8, 0], [304.8, 155.7]]" in text
    assert "box: [76.2, 6.35, 152.4]" in text
    deep = b'{"models": {"x": {"at": ' + b"[" * 900 + b"]" * 900 + b"}}}"
    assert ann.send("PATCH", content=deep).is_client_error


def test_a_base_that_snaps_in_a_metric_file_is_written_shortly_and_still_touches():
    (ann := started("")).open(TYPED)
    ann.patch(models={"y": {"drag": [4.8, 4.9], "snap": 0.25}})
    assert "id: y, at: [120.1, 122.3]}" in ann.send("GET", "/download").text
    question = {"ask": "range", "source": "x", "target": "y"}
    reply = ann._client.post("/ask", json={"scene": "table", "questions": [question]})
    assert reply.json()["answers"][0]["distance"] < 0.005


@pytest.mark.parametrize("how", [{"json": "crossroads"}, {"route": "/file", "content": TYPED}])
def test_another_table_goes_over_the_file_only_when_that_is_asked_for(path, how):
    started(path).send("PUT", **how)
    refused = (ann := started(path)).post("save").json()["error"]
    assert refused["message"] == '"table.yaml" holds another table, so nothing was saved.'
    assert path.read_text() == TEXT
    assert ann.post("save", overwrite=True).is_success
    ann.patch(scene={"name": "Mine now"})
    assert ann.post("save").is_success
    assert "# Mine" not in path.read_text()
    ann.send("PUT", json={})
    assert code(ann.post("save")) == (409, "changed-on-disk")
    ann.post("undo")
    assert ann.post("save").is_success


def test_undoing_a_load_does_not_overwrite_what_was_loaded(path):
    (ann := started(path)).patch(models=MOVED)
    path.write_text(theirs := TEXT.replace("9", "8"))
    ann.post("revert")
    ann.post("undo")
    assert code(ann.post("save")) == (409, "changed-on-disk")
    assert path.read_text() == theirs


def test_the_summary_says_what_has_become_of_the_file(path):
    def state():
        return [ann.summary[key] for key in ("is_saved", "is_safe", "on_disk")]

    ann = started(path)
    path.write_text(TEXT + "# More\n")
    assert state() == [False, False, "changed"]
    path.unlink()
    assert state() == [False, False, "missing"]
    assert code(ann.post("revert")) == (422, "bad-file")
    ann.post("save")
    assert (state(), path.read_text()) == ([True, True, "same"], TEXT)


def test_an_opened_zip_takes_an_upload_in_for_good(tmp_path):
    (path := tmp_path / "t.zip").write_bytes(ZIP)
    client = (ann := started(path))._client
    sign = upload(client, "sign.obj", MESH).json()["file"]
    mat = upload(client, "grass.png", png(Image.new("RGB", (8, 8), "green"))).json()["file"]
    ann.patch(terrain={"sign": {"mesh": sign, "at": [9, 9]}}, scene={"mat": mat})
    ann = started(path)
    (tmp_path / sign).unlink()
    ann.patch(terrain={"sign": {"kind": "soft"}})
    assert ann.post("save").json()["is_saved"]
    assert (summary := started(path).summary)["is_saved"]
    assert summary["drafts"] == []
    assert {sign, mat} < {*zipfile.ZipFile(path).namelist()}


@pytest.mark.parametrize("token", ["two\nlines", "ends "])
def test_a_token_that_no_browser_could_send_is_refused_at_the_start(token):
    with pytest.raises(geom.GeomError, match="no browser"):
        Settings.read("127.0.0.1", 0, token, None, (), ())


def test_one_picture_has_several_rulings():
    def picture(*questions):
        body = {"scene": "crossroads", "format": "svg", "questions": questions}
        return client.post("/picture", json=body)

    client = client_of(None)
    each = [{"ask": "deploy", "source": name} for name in ("marine", "legionnaire")]
    scene = geom.load("crossroads")
    assert all(
        str(geom.rules("warzone").deploy(scene, q["source"]))[:20] in picture(*each).text
        for q in each
    )
    assert "Survey: score" in picture({"ask": "survey"}).text
    assert picture(3).status_code == 422


@pytest.mark.parametrize("name", ["t.yaml", "t.zip"])
def test_a_renamed_item_keeps_its_comment_however_it_then_changes(tmp_path, name):
    text = (
        "models:\n  - &a {id: a, at: [3, 3]}  # boss\n  - {<<: *a, id: b, at: [9, 3]}  # second\n"
    )
    (path := tmp_path / name).write_bytes(
        zip_of({"s.yaml": text}) if "zip" in name else text.encode()
    )
    ann = started(path)
    for renamed in {"a": "zed"}, {"b": "wrong"}, None, {"b": "a"}:
        ann.patch(rename=renamed) if renamed else ann.post("undo")
    ann.patch(models={"zed": {"at": [4, 4], "size": 3}, "a": {"at": [5, 5], "size": 3}})
    assert started(path).post("save").is_success
    saved = zipfile.ZipFile(path).read("s.yaml").decode() if "zip" in name else path.read_text()
    assert saved.splitlines()[1:] == [
        "  - &a {id: zed, at: [4, 4], size: 3}  # boss",
        "  - {<<: *a, id: a, at: [5, 5]}  # second",
    ]


def test_what_an_edit_carries_or_mirrors_is_written_in_a_metric_files_unit():
    (ann := started("")).open(TYPED)
    ann.patch(terrain={"box": {"box": [3, 3, 2], "drag": [9, 9]}})
    ann.patch(models={"y": {"drag": [9.3, 9.1], "snap": 0}})
    ann.patch(terrain={"box": {"drag": [12.37, 7.13], "rotation": 20}})
    ann.patch(mirror={"half": "south", "models": True}, scene={"table": [47.31, 36]})
    assert not re.search(r"\din\b", ann.send("GET", "/download").text)
    assert ann.models["y-mirrored"]["rests_on"] == "box-mirrored"


def test_a_programs_file_changes_the_opened_one_and_keeps_its_comments(path):
    client = client_of(path)
    client.put(TABLE + "/file", json=client.get(TABLE).json() | {"name": "Moor"})
    assert client.post(TABLE + "/save", json={}).is_success
    assert path.read_text().replace("name: Moor\n", "") == TEXT


def test_the_draft_of_a_server_that_is_still_running_is_left_alone(path):
    before = {*drafts_folder().rglob("*.json")}
    started(path).patch(models=MOVED)
    (file,) = {*drafts_folder().rglob("*.json")} - before
    other = psutil.Process().parent()
    draft = json.loads(file.read_text()) | {"writer": [other.pid, other.create_time()]}
    file.write_text(json.dumps(draft))
    assert (started(path).summary["is_saved"], file.exists()) == (True, True)


def test_a_saved_table_whose_file_goes_is_offered_and_never_comes_back_unasked(path):
    ann = started(path)
    path.unlink()
    assert ann.summary["on_disk"] == "missing"
    assert len(started(path).summary["drafts"]) == 1
    path.write_text(TEXT)
    assert len((ann := started(path)).summary["drafts"]) == 1
    assert ann.send("GET", "/draft").json()["models"] == ann.send("GET").json()["models"]


def test_a_table_that_is_deleted_and_stored_afresh_is_the_one_that_is_kept(path):
    (ann := started(path)).patch(models=MOVED)
    ann.send("DELETE")
    ann.send("PUT", json={"models": [{"id": "new", "at": [1, 1]}]})
    assert [*started(path).models] == ["new"]


def test_a_renaming_in_a_metric_file_rounds_nothing():
    text = "units: mm\nterrain:\n  - {id: a, box: [6.125in, 5.333in, 1in], at: [10.125in, 10in]}\n"
    (ann := started("")).open(text)
    ann.patch(rename={"a": "b"})
    assert ann.send("GET", "/download").text == text.replace("id: a", "id: b")


def test_comments_follow_renamings_that_are_undone_after_the_file_is_read_again(path):
    path.write_text(text := "models:\n  - {id: a, at: [3, 3]}  # A\n  - {id: b, at: [9, 3]}  # B\n")
    ann = started(path)
    ann.patch(rename={"a": "t"})
    ann.patch(rename={"b": "a"})
    for route in "save", "revert", "undo", "undo", "save":
        assert ann.post(route).is_success
    assert path.read_text() == text


def test_a_removed_item_comes_back_with_its_comment_though_its_id_was_given_away(path):
    path.write_text("models:\n  - {id: a, at: [3, 3]}  # A\n  - {id: c, at: [9, 3]}  # C\n")
    ann = started(path)
    ann.patch(rename={"a": "b"})
    ann.patch(models={"b": {"at": [5, 5]}})
    ann.patch(remove=["b"])
    ann.patch(rename={"c": "b"})
    for route in "undo", "undo", "save":
        assert ann.post(route).is_success
    assert (
        path.read_text() == "models:\n  - {id: b, at: [5, 5]}  # A\n  - {id: c, at: [9, 3]}  # C\n"
    )

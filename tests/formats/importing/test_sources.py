import json
from pathlib import Path

import pytest

import geom
from tests.formats.importing.test_uvtt import vtt

MAP = json.dumps(vtt([[(1, 1), (4, 1)]]), indent=1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_source_may_be_saved_as_windows_does(imported, encoding):
    Path("A.DD2VTT").write_text(MAP, encoding, newline="\r\n")
    assert imported("A.DD2VTT")[0].terrain["wall-1"].form.wall.path == ((1, 7), (4, 7))


@pytest.mark.parametrize(
    ("name", "text", "flags", "words"),
    [
        ("a.uvtt", MAP[:90], [], "cut off"),
        ("a.uvtt", "", [], "empty"),
        ("a.uvtt", "<html>", [], "not valid JSON"),
        ("a.json", "[1]", [], "not a kind of file"),
        ("a.pdf", "x", [], "not a kind of file"),
        ("a.stl", "x", [], "Give its folder"),
        ("a.png", MAP, [], "not a heightmap"),
        ("a.uvtt", MAP.replace('"x": 4', '"x": NaN'), [], "a.uvtt: line_of_sight[0][1]: NaN"),
        ("a.uvtt", '{"resolution": {}}', [], "resolution.map_size"),
        ("a.uvtt", MAP, ["--surface", "0"], "--surface does not apply"),
        ("a.uvtt", MAP, ["--stand-ins"], "--stand-ins does not apply"),
        ("a.uvtt", json.dumps(vtt()), [], "nothing was placed"),
        ("a.json", '{"ObjectStates": []}', [], "nothing was placed"),
        ("a.uvtt", MAP, ["--cell", "0"], "--cell"),
        ("a.json", '{"ObjectStates": []}', ["--height", "2"], "--height does not apply"),
        ("a.json", '{"ObjectStates": []}', ["--meshes", "none"], "not a folder"),
        ("a.json", '{"ObjectStates": []}', ["--bag", "x"], "no bag"),
        ("a.json", '{"ObjectStates": [3]}', [], "ObjectStates[0]"),
    ],
)
def test_bad_input_is_refused_and_leaves_the_old_file(run, name, text, flags, words):
    Path(name).write_text(text)
    Path("out.yaml").write_text("old")
    result = run(name, "out.yaml", "--force", *flags)
    assert (result.code, Path("out.yaml").read_text()) == (2, "old")
    assert words in result.err
    assert len(list(Path().iterdir())) == 2


def test_nothing_is_replaced_unless_told_and_never_the_source(run):
    Path("a.json").write_text(MAP)
    Path("out.yaml").write_text("old")
    assert "--force" in run("a.json", "out.yaml").err
    assert "source itself" in run("a.json", "a.json", "--force").err
    assert (Path("a.json").read_text(), Path("out.yaml").read_text()) == (MAP, "old")


def test_assumptions_are_printed_and_kept_in_the_file(run):
    Path("a.uvtt").write_text(MAP)
    note = "Assumed: a cell is 1 in. Set it with --cell."
    assert note in run("a.uvtt", "out.yaml").out
    assert f"# {note}" in Path("out.yaml").read_text()
    run("a.uvtt", "out.json")
    assert note in geom.load("out.json").extra["notes"]


def test_names_in_a_source_stay_text(run):
    entry = {"Name": "x\x1b[2J\ngame: warsurge\u2028", "Transform": {}}
    Path("a.json").write_text(json.dumps({"ObjectStates": [entry]}))
    assert "\x1b" not in run("a.json", "out.yaml").err
    entry |= {"CustomMesh": {"MeshURL": "x"}}
    Path("a.json").write_text(json.dumps({"SaveName": "a\n  - {b: #", "ObjectStates": [entry]}))
    assert "\x1b" not in run("a.json", "out.yaml", "--stand-ins").out
    scene = geom.load("out.yaml")
    assert (scene.name, scene.game) == ("a\n  - {b: #", "warzone-eternal")


def test_the_sample_save_says_what_it_needs(shared, run):
    result = run(shared / "samples/tts/legion_hangar_bag.json", "out.yaml")
    assert (result.code, result.out, list(Path().iterdir())) == (2, "", [])
    assert "legion_hangar_bag.json: nothing was placed" in result.err
    remedies = "58 in Imperial Hangar", "--bag", "--meshes", "--stand-ins"
    assert all(words in result.err for words in remedies)

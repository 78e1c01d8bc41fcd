import json

import pytest

import geom
from tests.formats.samples import contents

YAML = """\
name: Caf\u00e9
table: [48, 36]
terrain:
  - {id: wall, kind: soft, box: [6, 0.5, 1], at: [18, 12]}
models:
  - id: sniper
    at: [18, 4]
    base: 30mm
"""
DATA = {
    "name": "Caf\u00e9",
    "table": [48, 36],
    "terrain": [{"id": "wall", "kind": "soft", "box": [6, 0.5, 1], "at": [18, 12]}],
    "models": [{"id": "sniper", "at": [18, 4], "base": "30mm"}],
}
JSON = json.dumps(DATA, indent="\t", ensure_ascii=False)


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, name="ambush.yaml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return geom.load(name)

    return load


@pytest.mark.parametrize(("name", "text"), [("a.yaml", YAML), ("a.JSON", JSON), ("a.txt", JSON)])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_any_editors_encoding_and_line_ends_will_do(load, name, text, encoding, newline):
    assert contents(load(text.replace("\n", newline), name, encoding)) == contents(geom.load(DATA))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("name:", "# My table\n---\nname:"),
        ("models:", "\n\nregions:\nModels:   # ours"),
        ("kind: soft", "KIND: Soft"),
        ("[48, 36]", "[4 ft, '36\"']"),
        ("0.5", '"0,5"'),
        ("[18, 4]", "[018, 4.]"),
        ("base: 30mm", "<<: {base: 30 MM}\n    facing:"),
    ],
)
def test_a_file_typed_another_way_means_the_same(load, old, new):
    assert contents(load(YAML.replace(old, new))) == contents(geom.load(DATA))


@pytest.mark.parametrize("typed", ["087589", "007", "1.10", "1e3", "0x1F", "true", "2020-01-01"])
def test_ids_are_kept_as_typed(load, typed):
    assert list(load(YAML.replace("sniper", typed)).models) == [typed]


@pytest.mark.parametrize("typed", ["12", "1.10", "12e345"])
def test_ids_are_kept_as_typed_in_json_too(load, typed):
    assert list(load(JSON.replace('"sniper"', typed), "a.json").models) == [typed]


def test_numbers_in_extra_stay_numbers(load):
    scene = load("extra: {id: 7, mask: 0x1F, mode: 0o17, cost: 1_000, name: 1.5}")
    assert scene.extra == {"id": 7, "mask": 31, "mode": 15, "cost": 1000, "name": 1.5}
    assert load('{"extra": {"id": 1.5}}', "a.json").extra == {"id": 1.5}


@pytest.mark.parametrize(
    ("old", "new", "code", "message"),
    [
        ("30mm", "30", "bad-value", '8: model "sniper".*30 inches wide. Did you mean 30mm'),
        ("base:", "bsae:", "unknown-name", '8: model "sniper".*Did you mean "base"'),
        ("    at: [18, 4]\n", "", "missing-value", '6: model "sniper": "at" is missing'),
        ("[18, 4]", "[18, four]", "bad-value", r'7: model "sniper": at\[1\]: "four".*Give'),
        ("sniper", "wall", "duplicate-id", '6: model "wall".*Rename'),
        ("id: wall, ", "", "missing-value", '4: piece 1: "id" is missing'),
        ("soft", "wods", "unknown-name", '4: piece "wall".*Did you mean "woods"'),
        ("0.5", "-1", "bad-value", r'4: piece "wall": box\[1\]: -1 '),
        ("0.5", "0,5", "bad-value", r"4: .*\[length, width, height\]"),
        ("box: [6, 0.5, 1], ", "", "missing-value", "4: .*no shape"),
        ("box: [6, 0.5, 1]", "mesh: gone.stl", "bad-mesh", '4: piece "wall".*gone.stl'),
        ("base: 30mm", "eye: 3", "bad-value", "8: .*more than the model's height"),
        ("base: 30mm", "at: [1, 1]", "bad-file", '8: "at" is given twice'),
        ("    base", "\tbase", "bad-file", "8: .*Indent with spaces"),
        ("name: ", "name:\u00a0", "bad-file", "2: .*Line 1 has a no-break space"),
        ("name:", "```yaml\nname:", "bad-file", "1: .*Remove the ``` lines"),
        ("[48, 36]", "[48, 36", "bad-file", "3: .*from line 2"),
        ("table:", "format: 2\nnovelty:", "bad-value", "2: .*Upgrade"),
        ("table:", "game: warzone-eternl\ntable:", "unknown-name", "2: .*Did you mean"),
        ("table:", "units: cubits\ntable:", "unknown-name", "2: .*cubits"),
    ],
)
def test_an_error_names_the_file_line_item_and_remedy(load, old, new, code, message):
    with pytest.raises(geom.GeomError, match=rf"^ambush\.yaml:{message}") as caught:
        load(YAML.replace(old, new))
    assert caught.value.code == code


@pytest.mark.parametrize("new", ["30", "oops", '"30mm", "base": 1'])
def test_an_error_in_json_names_its_line(load, new):
    line = JSON[: JSON.index("30mm")].count("\n") + 1
    with pytest.raises(geom.GeomError, match=rf"^a\.json:{line}: "):
        load(JSON.replace('"30mm"', new), "a.json")


@pytest.mark.parametrize(
    "text",
    ["", "# soon", "words", "- 1", "a: &a [*a]", "[" * 5000, "\0\1\2", "name: a\n---\nname: b"],
    ids=lambda text: ascii(text[:12]),
)
def test_a_file_that_is_no_scene_is_refused_by_name(load, text):
    with pytest.raises(geom.GeomError, match=r"^ambush\.yaml"):
        load(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"table": [9, 9,]}', "Remove the comma"),
        ('{"name": "a",\n}', "Remove the comma"),
        ("// mine\n{}", "Remove the comment"),
        ("```json\n{}\n```", "Remove the ``` lines"),
        ("\n", "it is empty"),
    ],
)
def test_the_usual_slips_in_json_are_named(load, text, cause):
    with pytest.raises(geom.GeomError, match=cause):
        load(text, "a.json")


def test_a_missing_file_suggests_its_neighbour(load):
    load(YAML)
    with pytest.raises(geom.GeomError, match=r'Did you mean "ambush\.yaml"'):
        geom.load("ambsh.yaml")


def test_a_folder_is_not_a_scene(tmp_path):
    with pytest.raises(geom.GeomError, match="is a folder"):
        geom.load(tmp_path)


def test_an_outline_that_crosses_itself_is_refused_with_the_place():
    with pytest.raises(geom.GeomError, match=r'region "r".*crosses itself at \(1, 1\)'):
        geom.load({"regions": [{"id": "r", "outline": [[0, 0], [2, 2], [2, 0], [0, 2]]}]})

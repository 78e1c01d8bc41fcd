import json
import re

import pytest
import trimesh

import geom
from geom.cli import main
from geom.core import parsing
from geom.formats import schemas
from geom.formats.documents import Document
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


@pytest.mark.parametrize("typed", ["007", "1.10", "1e3", "0x1F", "true"])
def test_every_key_that_holds_an_id_or_a_name_is_kept_as_typed(load, typed):
    piece = """
        name: @
        terrain: [{id: @, box: [4, 4, 1], at: [5, 5]},
                  {id: b, box: [1, 1, 1], at: [4, 4], Rests-On: @}]
        models: [{id: a, at: [6, 6], rests_on: @, side: @, unit: @}]
        regions: [{id: r, kind: @, side: @, outline: [[0, 0], [4, 0], [3, 3]]}]"""
    transport = "models: [{id: @, at: [5, 5], tags: [vehicle]}, {id: a, aboard: @}]"
    for text in piece, transport:
        assert load(text.replace("@", typed)) == load(text.replace("@", f'"{typed}"'))


def test_every_key_that_takes_a_number_for_a_name_is_read_as_text():
    schema = schemas.scene()
    forms = [form.get("properties", {}) for form in (schema, *schema["$defs"].values())]
    text = json.dumps(parsing.TEXT_SCHEMA["type"])
    keys = {key for form in forms for key, value in form.items() if text in json.dumps(value)}
    assert {"id", "rests_on"} <= keys
    assert {key for key in keys if Document(f"{key}: 007", False).data[key] != "007"} == set()


def test_numbers_in_extra_stay_numbers(load):
    scene = load("extra: {id: 7, mask: 0x1F, mode: 0o17, cost: 1_000, name: 1.5}")
    assert scene.extra == {"id": 7, "mask": 31, "mode": 15, "cost": 1000, "name": 1.5}
    assert load('{"extra": {"id": 1.5}}', "a.json").extra == {"id": 1.5}


@pytest.mark.parametrize(
    ("old", "new", "code", "message"),
    [
        ("30mm", "30", "bad-value", '8: model "sniper".*30 inches wide. Did you mean 30mm'),
        ("base:", "bsae:", "unknown-name", '8: model "sniper".*Did you mean "base"'),
        ("    at: [18, 4]\n", "", "missing-value", '6: model "sniper": it has no place'),
        ("[18, 4]", "[18, four]", "bad-value", r'7: model "sniper": at\[1\]: "four".*Give'),
        ("sniper", "wall", "duplicate-id", '6: model "wall".*Rename'),
        ("id: wall, ", "", "missing-value", '4: piece 1: "id" is missing'),
        ("soft", "wods", "unknown-name", '4: piece "wall".*Did you mean "woods"'),
        ("0.5", "-1", "bad-value", r'4: piece "wall": box\[1\]: -1 '),
        ("0.5", "0,5", "bad-file", "4: 0,5 could be one number or two"),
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
        ("{'name': 1}", "straight double quotes"),
        ('{"table": [9, 9', "cut off"),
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


@pytest.mark.parametrize("name", ["warzone", "WARZONE", " Warzone "])
def test_a_game_may_be_in_any_letter_case(load, name):
    assert load(f'Game: "{name}"').game == "warzone"


@pytest.mark.parametrize("typed", ["1,5in", "1,5", "38,1 mm", '1 1/2"', "1.5\u201d", "'1.5'"])
@pytest.mark.parametrize(
    "form", ["- {id: a, height: %s, at: [1,2]}", "- id: a\n  at: [1, 2]\n  height: %s"]
)
def test_a_length_may_be_typed_within_braces_or_on_its_own_line(load, typed, form):
    assert load("models:\n" + form % typed).models["a"].height == pytest.approx(1.5)


@pytest.mark.parametrize("at", ["[18,5, 4]", "[4, 18,5]", "[18,5in, 4in]"])
def test_a_decimal_comma_in_a_list_is_not_taken_for_a_height(load, at):
    with pytest.raises(geom.GeomError, match=r"yaml:7: 18,5.* one number or two. Write 18\.5"):
        load(YAML.replace("[18, 4]", at))


@pytest.mark.parametrize("at", ["[18,4,2]", "[18, 4, 2]", "[18.0,4, 2]", "[ 18,4,2 ]"])
def test_a_list_with_no_decimal_comma_is_read_plainly(load, at):
    assert load(YAML.replace("[18, 4]", at)).position("sniper") == (18, 4, 2)


@pytest.mark.parametrize("empty", ["[]", "{}", ""])
def test_empty_lists_are_as_good_as_none(load, empty):
    text = YAML + f"    tags: {empty}\nregions: {empty}\n"
    assert contents(load(text)) == contents(geom.load(DATA))


@pytest.mark.parametrize("key", ["side", "unit"])
@pytest.mark.parametrize("typed", ["\u00c9LITE", "' \u00c9lite'", "E\u0301lite", "\u00c9lite."])
def test_a_side_or_unit_typed_two_ways_does_not_make_strangers(load, key, typed):
    more = f"    {key}: \u00c9lite\n  - {{id: b, at: [1, 1], {key}: {typed}}}"
    with pytest.raises(geom.GeomError, match=f'yaml:10: model "b": {key}: .* nearly the {key}'):
        load(YAML + more)


def test_each_side_spells_its_own_units_and_a_zone_follows_its_side():
    pair = {"side": "red", "unit": "A"}, {"side": "blue", "unit": "a"}
    scene = geom.load({"models": [{"id": m["side"], "at": [1, 1]} | m for m in pair]})
    with pytest.raises(geom.GeomError, match='"Red" is nearly the side "red"'):
        scene.add(regions=[{"id": "zone", "side": "Red", "outline": [[0, 0], [4, 0], [3, 3]]}])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", 'terrain: [{id: a, mesh: "meshes\\tower.stl"}]'),
        ("a.yaml", 'terrain: [{id: a, mesh: "C:\\Users\\me\\wall.stl"}]'),
        ("a.json", '{"terrain": [{"id": "a", "mesh": "meshes\\ruin.stl"}]}'),
        ("a.json", '{"terrain": [{"id": "a", "mesh": "meshes\\wall.stl"}]}'),
    ],
)
def test_a_windows_path_in_double_quotes_is_told_to_use_slashes(load, name, text):
    with pytest.raises(geom.GeomError, match=f"^{name}:1: .*backslash"):
        load(text, name)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", ["a.yaml", "a.json"])
@pytest.mark.parametrize(
    ("item", "words"),
    [
        ('"id": "wall", "box": [1, 1, 1]', "already taken"),
        ('"id": "b", "box": [1, NaN, 1]', "NaN.* is not a length"),
        ('"id": "b", "area": {"height": 1, "outline": [[0,0],[2,2],[2,0],[0,2]]}', "crosses"),
        ('"id": "b", "mesh": "gone.stl"', "no .gone.stl"),
        ('"id": "b", "mesh": "empty.obj"', "empty.obj.* empty"),
        ('"id": "b", "mesh": "cut.stl"', "cut.stl.* cut off"),
    ],
)
def test_a_fault_has_its_file_and_line_on_the_command_line(
    tmp_path, capsys, newline, name, item, words
):
    (tmp_path / "empty.obj").touch()
    (tmp_path / "cut.stl").write_bytes(bytes(80) + b"\x09" + bytes(99))
    rows = [
        '{"name": "[,{",',
        '"terrain": [',
        '{"id": "wall", "box": [1, 1, 1]},',
        f"{{{item}}}]}}",
    ]
    (tmp_path / name).write_text(
        "# Mine " * (name == "a.yaml") + newline.join(["", *rows]), newline=""
    )
    with pytest.raises(SystemExit) as stop:
        main(["check", str(tmp_path / name)])
    assert stop.value.code
    assert re.search(f"{name}:5: piece .*{words}", " ".join(capsys.readouterr().err.split()))


@pytest.mark.parametrize(
    "extra", [{1: "a", "1": "b"}, {"n": 10**500}, {"text": "\ud800"}, {"\ud800": 1}], ids=range(4)
)
def test_extra_that_could_not_be_saved_whole_is_refused(extra):
    with pytest.raises(geom.GeomError, match=r"^extra"):
        geom.load({"extra": extra})


@pytest.mark.parametrize("number", [10**5000, float("nan")], ids=["huge", "nan"])
def test_a_number_with_no_digits_to_give_is_no_id(number):
    with pytest.raises(geom.GeomError, match="is not a name"):
        geom.load({"models": [{"id": number, "at": [1, 1]}]})


def test_an_anchor_may_be_used_again(load, recwarn):
    assert load("extra: {a: &n 1, b: &n 2, c: *n}").extra["c"] == 2
    assert not recwarn


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n\n"])
@pytest.mark.parametrize("kind", ["stl", "ply"])
def test_a_text_mesh_loads_whole_or_not_at_all(load, tmp_path, kind, encoding, newline):
    box = trimesh.creation.box([25.4] * 3)
    if kind == "ply":
        text = box.export(file_type="ply", encoding="ascii").decode().replace("\n", newline)
        cut = text.rstrip()[:-2]
    else:
        text = box.export(file_type="stl_ascii").replace("\n", newline)
        cut = text + text[:500]
    (tmp_path / f"whole.{kind}").write_bytes(text.encode(encoding))
    (tmp_path / f"cut.{kind}").write_bytes(cut.encode(encoding))
    piece = load(f"terrain: [{{id: a, mesh: whole.{kind}}}]").terrain["a"]
    assert len(piece.placed.triangles()) == 12
    with pytest.raises(geom.GeomError, match=r"^ambush\.yaml:1: .*is cut off"):
        load(f"terrain: [{{id: a, mesh: cut.{kind}}}]")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("a \u2192 b", "utf-8"),
        ("£5 €3", "utf-8"),
        ("الجدار", "utf-8"),
        ("ü ü", "cp1252"),
        ("ÀÉ", "utf-16-le"),
        ("Größe", "utf-32"),
    ],
)
@pytest.mark.parametrize(
    ("start", "end"),
    [("", ""), ("", "\x1a"), ("# filler\n" * 20, "\x1a"), ("# filler\n" * 30_000, "")],
    ids=["short", "short-dos", "dos", "long"],
)
def test_a_few_odd_letters_are_read_as_they_were_saved(tmp_path, name, encoding, start, end):
    (path := tmp_path / "a.yaml").write_text(f"{start}name: {name}\n{end}", encoding)
    assert geom.load(path).name == name

"""Saving rewrites only what changed, and what it writes loads as the scene that was saved."""

import json
import random
import re

import pytest

import geom
from geom.formats import rewriting
from geom.formats.rewriting import updated
from geom.formats.scene_file import as_mapping, template
from geom.scene.editing.patch import patched

TYPED = """\
# Ambush, by Zoë
Name: 'Ambush'   # the title
table: [36, 36]

terrain:
  # The high ground
  - id: knoll   # gentle
    hill: {size: [14, 12], height: '1,5in', top: [10, 8]}
    at:
      - 10   # east
      - 10   # north

  - &crate {id: crate, box: &cube [2, 2, 50mm], at: [25, 25], Rotation: 0}
  - {<<: *crate, id: crate-2, at: [30, 25]}  # its twin
  - {id: crate-3, box: *cube, at: [1 ft, 30]}
  - id: hut
    building:
      size: [6, 4]
      doors: [[0, -2], {id: back, at: [0, 2], open: yes}]
    at: [10, 10]
    rests_on: knoll   # on the top
    extra:
      note: |
        Two lines # not a comment
        of text
      blank:
models:
  - &trooper
    id: 007
    side: red
    base: 30mm   # slotted
    at: [3, 3]
  # The second
  - <<: *trooper
    id: b
    at: [5, 3, 0]
  - {id: c, at: {xy: [20, 4], near: 0}, height: 1.5", tags: leader, facing: null}  # in charge
regions:   # none yet
# The end
"""
METRIC = """\
units: cm
table: [90, 90]
terrain: [
  {id: wall, box: [15, 1, 5], at: [45, 45], rotation: 30},  # low
  {id: tower, ruin: {size: [20, 15], floors: 2}, at: [20, 60]}
  ]
models: [{id: a, at: [10, 10], base: 3.2, size: 3}, {id: b, at: [20, 10], base: 30mm},]
regions: []"""
PLAIN = {
    "table": [36, 36],
    "terrain": [{"id": "wall", "box": [6, 1, "30mm"], "at": [18, 18]}],
    "models": [{"id": "a", "at": [3, 3]}, {"id": "b \U0001f600", "at": [6.50, 3], "side": "x"}],
}
TEXTS = {
    "typed.yaml": TYPED,
    "metric.yaml": METRIC,
    "template.yaml": template().read_text("utf-8"),
    "indented.json": json.dumps(PLAIN, indent="\t"),
    "tight.json": json.dumps(PLAIN, separators=(",", ":"), ensure_ascii=False),
}


def opened(path, content):
    path.write_bytes(content)
    scene = geom.load(path)
    return scene, lambda new: updated(path, content, as_mapping(new, path.parent))


@pytest.fixture
def saved(tmp_path):
    def save(text, patch, name="scene.yaml", encoding="utf-8"):
        scene, rewritten = opened(tmp_path / name, text.encode(encoding))
        return rewritten(patched(scene, patch)).decode(encoding)

    return save


def models(**changes):
    return {"models": changes}


@pytest.mark.parametrize(
    ("patch", "changes"),
    [
        ({}, {}),
        ({"scene": {"name": "Raid"}}, {"'Ambush'": "'Raid'"}),
        ({"scene": {"table": [48, 36]}}, {"[36, 36]": "[48, 36]"}),
        ({"scene": {"game": "warzone"}}, {"the title\n": "the title\ngame: warzone\n"}),
        (models(**{"007": {"at": [4, 3]}}), {"[3, 3]": "[4, 3]"}),
        (models(b={"at": [5, 3]}), {"[5, 3, 0]": "[5, 3]"}),
        (models(b={"base": "40mm"}), {"[5, 3, 0]\n": "[5, 3, 0]\n    base: 40mm\n"}),
        (models(b={"side": None}), {"[5, 3, 0]\n": "[5, 3, 0]\n    side: null\n"}),
        (
            models(**{"007": {"base": "1in"}}),
            {"30mm   #": "25.4mm   #", "[5, 3, 0]\n": "[5, 3, 0]\n    base: 30mm\n"},
        ),
        (models(c={"facing": 90}), {"facing: null": "facing: 90"}),
        (models(c={"tags": None}), {" tags: leader,": ""}),
        ({"terrain": {"crate-3": {"at": [24, 30]}}}, {"1 ft": "2 ft"}),
        ({"terrain": {"crate-3": {"box": [2, 3, "50mm"]}}}, {"*cube": "[2, 3, 50mm]"}),
        ({"terrain": {"hut.door1": {"open": True}}}, {"[[0, -2],": "[{at: [0, -2], open: true},"}),
        ({"terrain": {"hut": {"rests_on": None}}}, {"rests_on: knoll   # on": "# on"}),
        (
            {"terrain": {"knoll": {"at": [11, 10]}}},
            {"10   # east": "11   # east", "at: [10, 10]": "at: [11, 10]"},
        ),
        (
            {"remove": ["crate-2"]},
            {"  - {<<: *crate, id: crate-2, at: [30, 25]}  # its twin\n": ""},
        ),
        (
            {"regions": {"z": {"outline": [[0, 0], [1, 0], [1, 1]]}}},
            {"none yet\n": "none yet\n  - {id: z, outline: [[0, 0], [1, 0], [1, 1]]}\n"},
        ),
        (models(d={"at": [1, 2]}), {"charge\n": "charge\n  - {id: d, at: [1, 2]}\n"}),
    ],
)
def test_only_what_changed_is_rewritten(saved, patch, changes):
    expected = TYPED
    for old, new in changes.items():
        assert expected.count(old) == 1
        expected = expected.replace(old, new)
    assert saved(TYPED, patch) == expected


def test_an_anchor_passes_to_its_first_alias_when_its_item_goes(saved):
    text = saved(TYPED, {"remove": ["007"]})
    heir = "<<: &trooper {id: 007, side: red, base: 30mm, at: [3, 3]}"
    assert f"models:\n  # The second\n  - {heir}\n    id: b\n" in text


def test_an_anchor_passes_to_its_first_alias_when_its_value_changes(saved):
    text = "models:\n- {id: a, at: &p [1, 1]}\n- {id: b, at: *p}\n- {id: c, at: *p}\n"
    expected = "models:\n- {id: a, at: [2, 2]}\n- {id: b, at: &p [1, 1]}\n- {id: c, at: *p}\n"
    assert saved(text, models(a={"at": [2, 2]})) == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [("id: 007", "id: chief"), ("id: b\n", "id: e\n"), ("id: crate,", "id: chest,")],
)
def test_a_renamed_item_keeps_all_else(tmp_path, old, new):
    _, rewritten = opened(tmp_path / "a.yaml", TYPED.encode())
    renamed, _ = opened(tmp_path / "b.yaml", expected := TYPED.replace(old, new).encode())
    assert rewritten(renamed) == expected


def test_an_item_that_is_renamed_and_put_last_takes_its_comments_and_units(saved):
    text = "models:\n  # Ours\n  - {id: a, at: [1 ft, 1]}  # first\n  - {id: b, at: [2, 2]}\n"
    assert saved(text, {"remove": ["a"], **models(z={"at": [12, 1]})}) == (
        "models:\n  - {id: b, at: [2, 2]}\n  # Ours\n  - {id: z, at: [1 ft, 1]}  # first\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        "---\nmodels:\n- id: a\n  at: [1, 1]\n",
        "models:\n    # One\n    - id: a\n      at: [1, 1]\nextra:\n    a:\n        b: 1\n",
        template().read_text("utf-8").replace("[16, 5]", "[1, 1]").replace("sergeant", "a"),
    ],
    ids=["flush", "wide", "template"],
)
def test_the_indentation_stays(saved, text):
    assert saved(text, models(a={"at": [2, 1]})) == text.replace("at: [1, 1]", "at: [2, 1]")


def test_brackets_with_comments_within_become_a_block(saved):
    text = "models: [\n  {id: a,  # one\n   at: [1, 1], height: 1,5in},  # two\n]\n"
    assert saved(text, models(a={"at": [2, 1]})) == (
        "models:\n  - id: a  # one\n    at: [2, 1]\n    height: 1,5in  # two\n"
    )


def test_blocks_of_text_keep_their_value_and_their_comments(saved):
    text = "extra:\n    a: |  # one\n\n        x\n    b:\n    # two\n    - |\n      y\n"
    assert re.findall("#.*", saved(text, models(a={"at": [2, 1]}))) == ["# one", "# two"]


def test_lengths_are_written_in_the_files_units_and_counts_are_not(saved):
    piece = {"at": ["50cm", 1 / 3], "rotation": 45}
    text = saved(METRIC, {"terrain": {"wall": piece}, **models(a={"size": 4, "eye": 1})})
    assert "at: [50, 0.3333333333333333in], rotation: 45}  # low" in text
    assert "{id: a, at: [10, 10], base: 3.2, eye: 2.54, size: 4}" in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_the_line_endings_stay_and_the_text_becomes_utf8(tmp_path, encoding, ending):
    scene, rewritten = opened(tmp_path / "a.yaml", TYPED.replace("\n", ending).encode(encoding))
    content = rewritten(patched(scene, models(Zoë={"at": [1, 2]}, c={"facing": 5})))
    expected = TYPED.replace("null}  # in charge\n", "5}  # in charge\n  - {id: Zoë, at: [1, 2]}\n")
    assert content == expected.replace("\n", ending).encode()


@pytest.mark.parametrize("name", ["a.json", "a.yaml"])
@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_json_stays_json_with_its_indentation(saved, name, indent):
    text = json.dumps(PLAIN, indent=indent) + "\n"
    assert saved(text, {"scene": {"table": [48, 48]}}, name) == text.replace("36", "48")


def test_an_id_in_json_keeps_its_digits(saved):
    text = saved('{"models": [{"id": 1.10, "at": [1, 1]}]}', models(b={"at": [3, 3]}), "a.json")
    assert [model["id"] for model in json.loads(text)["models"]] == ["1.10", "b"]


def test_text_that_would_read_as_another_scene_is_refused(saved, monkeypatch):
    monkeypatch.setattr(rewriting, "edit", lambda *_: [])
    with pytest.raises(geom.GeomError, match="would not read back"):
        saved(TYPED, models(b={"at": [9, 9]}))


def random_patch(scene, draw):
    def point():
        return [round(draw.uniform(1, side - 1), draw.choice([0, 1, 9])) for side in scene.table]

    name = draw.choice(["n", "010", "true", "a: b", "é#", "1.10", "null", "x, y", "森"])
    name += str(draw.choice(["", draw.randrange(9)]))
    piece, model = (draw.choice([*items, name]) for items in (scene.terrain, scene.models))
    anything = draw.choice([*scene.terrain, *scene.models, *scene.regions, name])
    key, value = draw.choice(
        [
            *[("base", each) for each in ("40mm", "20in", {"oval": [2, "25mm"]}, None)],
            *[("tags", each) for each in (["hidden"], ["leader", "x-a"], None)],
            *[("extra", each) for each in ({"a": None, "b": [{"c": 1}]}, {"a": True}, {}, None)],
            *[("at", point()), ("at", [*point(), 1]), ("facing", 12.5), ("facing", None)],
            *[("side", name), ("side", None), ("height", 1.25), ("size", 3), ("size", 2)],
        ]
    )
    door = draw.choice([*scene.openings, name])
    return draw.choice(
        [
            *[{"models": {model: {key: value}}}] * 3,
            *[{"remove": [anything]}] * 2,
            {"remove": [*draw.choice([scene.terrain, scene.models, scene.regions])]},
            {"models": {model: {"drag": point(), "near": draw.choice([0, 3, 9])}}},
            {"terrain": {piece: {"drag": point()}}},
            {"terrain": {piece: {"rotation": draw.choice([0, 33, [5, 0, 9]])}}},
            {"terrain": {piece: {"resize": [1.5, 1.5, draw.choice([1, 1.1])]}}},
            {"terrain": {piece: {"traits": draw.choice([["rough"], {"cover": False}, None])}}},
            {"terrain": {piece: {"cylinder": {"diameter": 2, "height": "3cm"}, "drag": point()}}},
            {"terrain": {door: {"open": draw.random() < 0.5}}},
            {"regions": {name: {"outline": [point(), point(), point()], "kind": "objective"}}},
            {"scene": {"name": draw.choice([name, None]), "table": [draw.choice([36, 48]), 36]}},
            {"copy": {name: anything}},
            {"mirror": {"half": "south", "by": draw.choice(["rotation", "reflection"])}},
        ]
    )


def edit_at_random(path, content, seed, steps):
    """Each state is saved, and loaded as any scene file is."""
    (scene, rewritten), draw = opened(path, content), random.Random(seed)
    first = scene
    assert rewritten(scene) == content
    for _ in range(steps):
        try:
            scene = patched(scene, random_patch(scene, draw))
        except geom.GeomError:
            continue
        path.write_bytes(rewritten(scene))
        assert as_mapping(geom.load(path), None) == as_mapping(scene, None)
        yield first, scene


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("seed", range(2))
def test_random_edits_load_back_and_keep_their_comments(tmp_path, name, seed):
    path, comments = tmp_path / name, re.findall(r"# (?!not a).*", TEXTS[name])
    for first, scene in edit_at_random(path, TEXTS[name].encode(), seed, 12):
        ids = [{*each.terrain, *each.models, *each.regions} for each in (first, scene)]
        if ids[0] <= ids[1]:
            assert all(comment in path.read_text("utf-8") for comment in comments)

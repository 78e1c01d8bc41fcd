import json
from pathlib import Path

import numpy as np
import pytest

from tests.formats.importing.saves import LOPSIDED, cache, thing, to_scene, to_world

MIRROR = np.array([-1, 1, 1])
BOARD = thing("board", "b", pos=(8, 1, 0))


@pytest.fixture
def meshes(tmp_path):
    return cache(tmp_path / "Mods" / "Models")


@pytest.fixture
def saved(imported, meshes):
    return lambda entries, *flags: imported({"ObjectStates": entries}, "--meshes", "Mods", *flags)


def assert_same_corners(triangles, expected):
    gaps = np.linalg.norm(triangles.reshape(-1, 1, 3) - expected, axis=-1)
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 0.002


def test_a_quarter_turn_takes_the_long_arm_from_west_to_north(saved):
    entries = [thing("lopsided", "a"), thing("lopsided", "b", rot=(0, 90, 0))]
    scene, _ = saved(entries)
    still, turned = (piece.solid_bounds - piece.at for piece in scene.terrain.values())
    assert still == pytest.approx(np.array([[-3, 0, 0], [-0.1, 1, 2]]))
    assert turned == pytest.approx(np.array([[0, 0.1, 0], [1, 3, 2]]))


def test_pieces_lie_where_unity_puts_them(saved):
    random = np.random.default_rng(1)
    turns = [*random.uniform(0, 360, (20, 3)), *(90.0 * random.integers(0, 4, (20, 3)))]
    scales = random.uniform(0.3, 2, (40, 3)) * random.choice([1, 1, -1], (40, 3))
    entries = [
        thing("lopsided", str(i), random.uniform(-9, 9, 3), turn, scale)
        for i, (turn, scale) in enumerate(zip(turns, scales, strict=True))
    ]
    scene, _ = saved(entries, "--surface", "-20")
    for entry, piece in zip(entries, scene.terrain.values(), strict=True):
        expected = to_scene(to_world(LOPSIDED * MIRROR, entry), scene)
        assert_same_corners(piece.placed.triangles(), expected)


def test_attached_parts_follow_their_parent_unless_skewed(saved):
    child = thing("lopsided", "c", (1, 2, 3), (20, 30, 40), (1, 2, 0.5))
    parent = thing("wall", "p", (4, 1, -2), (0, 70, 5), (2, 2, 2), ChildObjects=[child])
    uneven = thing("wall", "u", scale=(3, 1, 1), ChildObjects=[child | {"GUID": "skew"}])
    scene, report = saved([parent, uneven])
    expected = to_scene(to_world(to_world(LOPSIDED * MIRROR, child), parent), scene)
    assert_same_corners(scene.terrain["lopsided-c"].placed.triangles(), expected)
    assert "skewed" in report["skipped"]["lopsided (skew)"]


def test_a_board_becomes_the_table(saved):
    spares = [thing("wall", f"s{i}", (60, 1, i)) for i in range(3)]
    scene, report = saved([BOARD, thing("wall", "w", (8, 1.5, 0), (0.001, 179.99, 0)), *spares])
    assert scene.table == (48, 36)
    assert scene.extra["tts"]["origin"] == [-16, 1.5, -18]
    assert [(p.id, p.at, p.rotation[:2]) for p in scene.terrain.values()] == [
        ("wall-w", (24, 18, 0), (0, 0))
    ]
    assert report["skipped"]["wall (s0)"] == "beside the board."


def test_a_wide_flat_roof_is_not_the_table(saved):
    hall = thing("board", "h", scale=(0.5, 6, 0.6))
    others = [thing("wall", "on", (0, 4, 0)), thing("wall", "off", (30, 1, 0))]
    scene, _ = saved([hall, *others])
    assert [piece.at[2] for piece in scene.terrain.values()] == [0, 3, 0]


def test_the_table_is_where_things_rest_though_one_is_sunk(saved):
    heights = 1.03, 0.2, 1.03
    scene, _ = saved([thing("wall", str(i), (10 * i, y, 0)) for i, y in enumerate(heights)])
    assert [piece.at[2] for piece in scene.terrain.values()] == [0, -0.83, 0]


def test_a_figurine_stands_where_its_mesh_is(saved, meshes):
    entry = thing("pawn", "087589", (3, 2.1, -4), (0, 30, 0), (2, 1.2, 1), kind=1)
    scene, _ = saved([BOARD, entry])
    model = scene.models["pawn-087589"]
    cos, sin = np.cos(np.radians(model.facing)), np.sin(np.radians(model.facing))
    body = model.figure.triangles @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    expected = to_scene(to_world(meshes["pawn"].vertices * MIRROR, entry), scene)
    assert_same_corners(body + scene.position(model.id), expected)
    assert model.facing == 60
    assert model.extra["tts"] == {"guid": "087589", "foot": [-0.5, -0.5, 0.875]}


def test_figurines_in_parts_or_without_meshes_get_plain_bodies(saved):
    parts = thing("pawn", "a", (0, 2, 0), kind=1, ChildObjects=[thing("pawn", "c", (0, 1, 0))])
    bundle = thing("x", "b", (5, 1.5, 0), CustomAssetbundle={"TypeIndex": 1})
    scene, report = saved([BOARD, parts, bundle])
    assert not scene.terrain
    assert [(m.height, m.figure) for m in scene.models.values()] == [(3, None), (1.4, None)]
    assert "asset bundle" in report["skipped"]["the mesh of x (b)"]


BUNDLE = {"CustomAssetbundle": {"TypeIndex": 0}}


@pytest.mark.parametrize("lack", [BUNDLE, {}, {"Transform": 7}], ids=["bundle", "gone", "damaged"])
@pytest.mark.parametrize(("stretch", "height"), [(0.07, 1.4), (1, 2)])
def test_a_figurine_that_lacks_a_part_is_at_least_the_default_height(saved, lack, stretch, height):
    body = thing("gone", "c", **lack)
    base = thing("pawn", "a", scale=(1, stretch, 1), kind=1, ChildObjects=[body])
    scene, report = saved([base])
    assert scene.models["pawn-a"].height == height
    assert scene.models["pawn-a"].base.shape == "rect"
    assert any("pawn (a) lacks a mesh" in note for note in report["assumed"])


def test_a_figurine_whose_base_is_a_bundle_is_as_tall_as_its_body(saved):
    base = thing("x", "a", (0, 1.5, 0), kind=1, ChildObjects=[thing("pawn", "c")], **BUNDLE)
    assert saved([BOARD, base])[0].models["x-a"].height == 2.5


def test_custom_dice_are_neither_terrain_nor_part_of_a_figurine(saved):
    bundle = thing("x", "u", CustomAssetbundle={"TypeIndex": 2})
    wounded = thing("pawn", "f", kind=1, ChildObjects=[thing("wall", "c", kind=2)])
    scene, report = saved([thing("wall", "d", kind=2), bundle, wounded], "--stand-ins")
    assert not scene.terrain
    assert scene.models["pawn-f"].figure
    assert report["skipped"] == dict.fromkeys(["wall (d)", "x (u)", "wall (c)"], "a die.")


def test_what_is_not_on_the_table_is_listed(saved):
    bag = thing("wall", "bag", ContainedObjects=[thing("wall", "in", (7, 1, 0))])
    entries = [
        bag | {"Nickname": "[b]Ruins[/b]", "States": {"2": thing("wall", "alt")}},
        thing("gone", "g"),
        thing("wall", "n", pos=("NaN", 0, 0)),
        thing("wall", "z", scale=(1, 1e-9, 1)),
        {"Name": "Die_6", "GUID": "d", "Transform": {}},
    ]
    scene, report = saved(entries)
    assert list(scene.terrain) == ["ruins-bag"]
    named = ["1 of Ruins (bag)", "1 in Ruins (bag)", "gone (g)", "wall (n)", "wall (z)"]
    assert list(report["skipped"]) == [*named, "Die_6 (d)"]
    assert list(saved(entries, "--bag", "ruins")[0].terrain) == ["wall-in"]


@pytest.mark.parametrize(
    "url",
    [
        "https://steamusercontent-a.akamaihd.net/ugc/12/WALL/",
        "{verifycache}https://steamusercontent-a.akamaihd.net/ugc/12/WALL/",
        "https://example.com/kit/Low%20Wall.obj{Unique}",
        "file:///C:\\Users\\me\\Low Wall.obj",
        "https://example.com/kit/Low%20Wall.obj?dl=1",
    ],
)
def test_meshes_are_found_under_other_names(saved, meshes, url):
    meshes["wall"].export("Mods/low wall.OBJ", file_type="obj")
    scene, _ = saved([thing("wall", "a", CustomMesh={"MeshURL": url})] * 2)
    assert list(scene.terrain) == ["wall-a", "wall-a-2"]


def test_a_link_cannot_name_a_file_outside_the_folder(saved, meshes):
    meshes["wall"].export("private.obj")
    private = {"MeshURL": Path("private.obj").resolve().as_uri()}
    scene, _ = saved([thing("wall", "a", CustomMesh=private), thing("wall", "b")])
    assert list(scene.terrain) == ["wall-b"]


def test_a_missing_mesh_becomes_a_marked_box_where_the_piece_would_be(saved):
    place = (3, 1.5, -4), (0, 30, 0)
    entries = [
        BOARD,
        thing("wall", "w", *place),
        thing("gone", "g", *place),
        thing("x", "u", (9, 1.5, 0), CustomAssetbundle={"TypeIndex": 0}),
        thing("gone", "f", (0, 1.5, 9), kind=1, ChildObjects=[thing("gone", "arm")]),
        thing("gone", "z", scale=(1, 0, 1)),
        {"Name": "Die_6", "GUID": "d", "Transform": {}},
    ]
    scene, report = saved(entries, "--stand-ins")
    marked = [name for name, piece in scene.terrain.items() if piece.extra.get("stand_in")]
    assert marked == report["stand_ins"] == ["gone-g", "x-u"]
    assert [warning["code"] for warning in report["warnings"]] == ["stand-ins"]
    assert (list(scene.terrain), list(scene.models)) == (["wall-w", *marked], ["gone-f"])
    real, box = scene.terrain["wall-w"], scene.terrain["gone-g"]
    assert (box.at, box.rotation) == (real.at, real.rotation)
    scene, report = saved(entries)
    assert (list(scene.terrain), report["stand_ins"]) == (["wall-w"], [])
    assert "--stand-ins" in report["skipped"]["gone (g)"]
    assert "--stand-ins" not in report["skipped"]["Die_6 (d)"]


def test_the_sample_bag_is_laid_out_with_stand_in_meshes(shared, imported, meshes):
    path = shared / "samples/tts/legion_hangar_bag.json"
    for entry in json.loads(path.read_bytes())["ObjectStates"][0]["ContainedObjects"]:
        name = "".join(filter(str.isalnum, entry["CustomMesh"]["MeshURL"]))
        is_board = entry["Nickname"] == "BATTLEFIELD"
        mesh = meshes["board"].copy().apply_scale([1.5, 1, 1]) if is_board else meshes["wall"]
        mesh.export(f"Mods/{name}.obj")
    scene, report = imported(path, "--meshes", "Mods", "--bag", "Imperial Hangar")
    assert (len(scene.terrain), scene.table, report["skipped"]) == (57, (72, 36), {})
    assert scene.terrain["wall-087589"].at[:2] == pytest.approx((6.67, -0.04), abs=0.01)

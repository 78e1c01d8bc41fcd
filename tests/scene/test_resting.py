"""Pieces and models that rest on a piece."""

import json
import pickle
import random

import numpy as np
import pytest

import geom
from geom.formats.scene_file import as_mapping
from geom.scene.editing.patch import patched
from geom.server.events import _changes
from geom.server.service import Service
from tests.support import layout, table

HILL = {"id": "hill", "hill": {"size": [24, 20], "height": 2, "top": [16, 12]}, "at": [20, 20]}
ROOMS = {"size": [6, 4], "floors": 2, "doors": [{"id": "door", "at": [0, -2]}]}
HOUSE = {"id": "house", "building": ROOMS, "at": [22, 20], "rests_on": "hill"}
TANK = {"id": "tank", "box": [1, 1, 1], "at": {"xy": [24, 21], "near": 9}, "rests_on": "house"}
BRIDGE = {"id": "bridge", "bridge": {"path": [[-5, 0], [5, 0]], "height": 2.5}, "at": [20, 40]}
MODELS = [
    {"id": "lodger", "at": [21, 20], "rests_on": "house"},
    {"id": "sniper", "at": {"xy": [21, 20], "near": 5}, "rests_on": "house", "facing": 10},
    {"id": "sentry", "at": [20, 40], "rests_on": "bridge"},
    {"id": "walker", "at": [40, 4]},
]
PIECES = [TANK, HOUSE, HILL, BRIDGE]  # Each comes before its support.
WEDGE = {"id": "wedge", "ramp": {"path": [[0, 10], [20, 10]], "width": 12, "height": 4}}


@pytest.fixture(scope="module")
def scene():
    return table(PIECES, MODELS)


def places(scene, *names):
    pieces = {name: piece.at for name, piece in scene.terrain.items()}
    found = pieces | {name: scene.position(name) for name in scene.models}
    return [tuple(round(each, 6) for each in found[name]) for name in names or found]


def test_only_the_height_is_found(scene):
    assert places(scene, "house", "tank", "lodger", "sniper", "sentry") == [
        (22, 20, 2),
        (24, 21, 8),
        (21, 20, 2),
        (21, 20, 5),
        (20, 40, 2.5),
    ]
    assert scene.openings["door"].floor == 2


@pytest.mark.parametrize(
    ("box", "at", "z"),
    [
        ([1, 1, 1], [22, 20], 2),
        ([1, 1, 1], {"xy": [22, 20], "near": 4}, 5),
        ([1, 1, 1], [22, 20, 3.5], 3.5),
        ([1, 1, 4], [22, 20], 8),  # Too tall for a room.
        ([8, 6, 1], [22, 20], 8),  # Too wide.
    ],
)
def test_a_piece_takes_the_lowest_floor_with_room_unless_told(scene, box, at, z):
    piece = {"id": "p", "box": box, "at": at, "rests_on": "house"}
    assert scene.add(terrain=[piece]).terrain["p"].at[2] == pytest.approx(z)


def test_on_a_slope_a_building_stays_level_on_the_highest_ground():
    scene = table([WEDGE, HOUSE | {"at": [10, 10], "rests_on": "wedge"}], [])
    assert scene.terrain["house"].at[2] == pytest.approx(13 / 5, abs=0.01)
    inside = scene.add(models=[{"id": "a", "at": [10, 10], "rests_on": "house"}])
    assert inside.position("a")[2] == pytest.approx(10.59 / 5, abs=0.01)


def test_a_tilted_piece_rests_on_its_lowest_side(scene):
    post = {"id": "p", "box": [1, 2, 3], "rotation": [90, 0, 0], "at": [15, 20], "rests_on": "hill"}
    assert scene.add(terrain=[post]).terrain["p"].bounds[:, 2] == pytest.approx([2, 4])


def test_a_piece_rests_on_a_turned_heightmap(tmp_path):
    head = "ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
    (file := tmp_path / "moor.asc").write_text(head + "0 1 2\n" * 3)
    moor = {"file": str(file), "size": [20, 20], "height": 4}
    rock = {"id": "rock", "box": [2, 2, 1], "at": [22, 24], "rests_on": "moor"}
    scene = table([{"id": "moor", "heightmap": moor, "at": [20, 20], "rotation": 90}, rock], [])
    assert scene.terrain["rock"].at[2] == pytest.approx(3, abs=0.01)


def test_a_wood_on_a_slope_has_each_tree_and_model_on_the_ground():
    wood = {"id": "wood", "trees": {"size": [12, 8]}, "at": [10, 10], "rests_on": "wedge"}
    scene = table([WEDGE, wood], [{"id": "a", "at": [5.5, 10], "height": 1}])
    piece = scene.terrain["wood"]
    corners = piece.solid.triangles().reshape(-1, 3)
    for tree in piece.form.trees.planted():
        is_axis = np.hypot(*(corners[:, :2] - (tree.x + 10, tree.y + 10)).T) < 1e-6
        assert corners[is_axis, 2].min() == pytest.approx((tree.x + 10 - tree.trunk) / 5)
    assert piece.area.bottom < scene.position("a")[2]
    on_the_table = scene.move("wood", at=[35, 35]).terrain["wood"]
    assert on_the_table.bounds[:, 2] == pytest.approx([0, 4])


def test_moving_and_turning_a_support_carries_everything_on_it(scene):
    moved = scene.move("hill", at=[25, 22, 1], rotation=90)
    assert places(moved, "house", "tank", "lodger", "sniper", "walker") == [
        (25, 24, 3),
        (24, 26, 9),
        (25, 23, 3),
        (25, 23, 6),
        (40, 4, 0),
    ]
    assert (moved.terrain["tank"].rotation[2], moved.models["sniper"].facing) == (90, 100)
    assert places(moved.move("hill", at=[20, 20], rotation=0)) == places(scene)


@pytest.mark.parametrize("name", ["a.yaml", "a.json"])
def test_resting_survives_moving_saving_loading_and_pickling(scene, tmp_path, name):
    chance = random.Random(name)
    for _ in range(6):
        id = chance.choice(["hill", "bridge", "house", "lodger"])
        x, y, _ = scene.position(id) if id in scene.models else scene.terrain[id].at
        turn = {} if id in scene.models else {"rotation": chance.uniform(0, 360)}
        at = [x + chance.uniform(-0.4, 0.4), y + chance.uniform(-0.4, 0.4)]
        moved = scene.move(id, at=at, **turn)
        geom.save(moved, tmp_path / name)
        scene = pickle.loads(pickle.dumps(geom.load(tmp_path / name)))
        assert places(scene) == places(moved)
    assert [z for *_, z in places(scene, "lodger", "sniper", "sentry")] == [2, 5, 2.5]
    assert [model.rests_on for model in scene.models.values()] == ["house", "house", "bridge", None]
    assert scene.terrain["tank"].at[2] == 8


@pytest.mark.parametrize(
    ("at", "z", "support"),
    [
        ([20.5, 40], 2.5, "bridge"),
        ([20.5, 40, 2.5], 2.5, "bridge"),
        ([20.5, 40, 0], 0, None),
        ({"xy": [20.5, 40], "near": 0}, 0, None),
        ([20.5, 40, 9], 9, None),
        ([5, 5], 0, None),
    ],
)
def test_a_model_goes_where_it_is_put_and_may_leave_its_support(scene, at, z, support):
    patch = {"models": {"sentry": {"at": at, "size": 3}}}
    for moved in scene.move("sentry", at=at), patched(scene, patch):
        assert (moved.position("sentry")[2], moved.models["sentry"].rests_on) == (z, support)
    asked = geom.ask(scene, {"ask": "stand", "source": "sentry", "place": {"sentry": at}})
    assert asked["at"][2] == z


def test_a_piece_moved_off_its_support_takes_its_own_load_to_the_table(scene):
    moved = scene.move("house", at=[40, 30])
    assert places(moved, "house", "tank", "sniper") == [(40, 30, 0), (42, 31, 6), (39, 30, 3)]
    assert moved.terrain["house"].rests_on is None


@pytest.mark.parametrize("game", ["warzone", "warsurge"])
@pytest.mark.parametrize("pose", ["standing", "prone"])
def test_rulings_are_those_of_a_model_put_there_by_hand(scene, game, pose):
    rests = scene.move("sentry", pose=pose)
    by_hand = table(PIECES, [*MODELS[:2], {"id": "sentry", "at": [20, 40, 2.5]}, MODELS[3]])
    for question in (
        {"ask": "sight", "target": [20, 46]},
        {"ask": "stand"},
        {"ask": "reach", "allowance": 6},
        {"ask": "move", "path": [[28, 40], [20, 44], [20, 36]], "allowance": 30},
        {"ask": "sight_at", "positions": [[20, 40], [4, 4]]},
    ):
        question |= {"source": "sentry", "game": game}
        assert geom.ask(rests, question) == geom.ask(by_hand.move("sentry", pose=pose), question)


def test_a_place_holds_whichever_is_named_first(scene):
    place = {"lodger": [31, 20.5], "house": [32, 20], "hill": [30, 21]}
    answer = geom.ask(scene, {"ask": "stand", "source": "lodger", "place": place})
    assert answer["at"] == [31, 20.5, 2]


def test_what_was_on_a_removed_piece_comes_down(scene):
    assert places(scene.remove("hill"), "house", "tank", "sniper") == [
        (22, 20, 0),
        (24, 21, 6),
        (21, 20, 3),
    ]
    razed = scene.remove("house")
    assert places(razed, "tank", "sniper") == [(24, 21, 2), (21, 20, 2)]
    assert (razed.terrain["tank"].rests_on, razed.models["sniper"].rests_on) == ("hill", "hill")
    bare = geom.load(as_mapping(scene.remove("house", "hill"), None))
    assert places(bare, "tank", "lodger") == [(24, 21, 0), (21, 20, 0)]


def test_opening_a_door_moves_nothing(scene):
    opened = scene.open("door")
    assert places(opened) == places(scene)
    changes = _changes(scene, opened, None)
    assert (list(changes["terrain"]), changes["models"]) == (["house"], {})


WOOD = {"id": "wood", "trees": {"size": [6, 6]}, "at": [40, 40]}
POND = {"id": "pond", "area": {"outline": [[0, 0], [4, 0], [4, 4]], "height": 1}}
HEDGE = {"id": "hedge", "kind": "soft", "box": [4, 4, 1], "at": [40, 10]}


@pytest.mark.parametrize(
    ("key", "fields", "words"),
    [
        ("terrain", {"rests_on": "hil"}, 'piece "x": rests_on: there is no piece "hil". Did you'),
        ("terrain", {"rests_on": "x"}, '"x" rests on itself'),
        ("terrain", {"rests_on": "hill"}, 'not over "hill"'),
        ("terrain", {"rests_on": "pond"}, "has no solid"),
        ("terrain", {"rests_on": "wood"}, "is woods"),
        ("terrain", {"at": {"xy": [1, 1], "near": 2}}, "name the piece under it"),
        ("models", {"rests_on": "hill"}, 'model "x": rests_on: it is not over "hill"'),
        ("models", {"rests_on": "hedge", "at": [40, 10]}, "is soft"),
        ("models", {"rests_on": "a"}, 'there is no piece "a"'),
        ("models", {"rests_on": "hill", "at": None, "aboard": "a"}, "both rests_on and aboard"),
    ],
)
def test_a_support_that_cannot_be_is_refused(key, fields, words):
    data = layout([HILL, WOOD, POND, HEDGE])
    solid = {"box": [1, 1, 1]} if key == "terrain" else {}
    data[key].append({"id": "x", "at": [2, 1]} | solid | fields)
    with pytest.raises(geom.GeomError, match=words):
        geom.load(data)


def test_a_circle_of_supports_is_refused(scene):
    with pytest.raises(geom.GeomError, match="rests on itself, through"):
        patched(scene, {"terrain": {"hill": {"rests_on": "tank"}}})


def test_a_patch_carries_things_and_says_what_followed(scene):
    service = Service(None)
    service.write("s", layout(PIECES, MODELS))
    higher = HILL["hill"] | {"height": 3}
    reply = json.loads(service.patch("s", {"terrain": {"hill": {"at": [21, 20], "hill": higher}}}))
    assert {id: stand["at"] for id, stand in reply["moved"].items()} == {
        "lodger": [22, 20, 3],
        "sniper": [22, 20, 6],
    }
    assert {id: piece["at"] for id, piece in reply["followed"].items()} == {
        "house": [23, 20, 3],
        "tank": [25, 21, 9],
    }
    changes = _changes(scene, patched(scene, {"terrain": {"hill": {"hill": higher}}}), None)
    assert [*changes["terrain"], *changes["models"]] == [
        "tank",
        "house",
        "hill",
        "lodger",
        "sniper",
    ]


def test_what_a_patch_says_of_a_model_outweighs_its_support(scene):
    turn = {"hill": {"rotation": 180, "kind": "hard"}}
    models = {"lodger": {"at": [17, 20.5]}, "sniper": {"facing": 45}}
    after = patched(scene, {"terrain": turn, "models": models})
    assert places(after, "lodger", "sniper") == [(17, 20.5, 2), (19, 20, 5)]
    assert (after.models["lodger"].rests_on, after.models["sniper"].facing) == ("house", 45)


def test_a_dragged_model_keeps_its_floor_and_boards_without_its_support(scene):
    models = {"sniper": {"drag": [23, 20]}, "sentry": {"drag": [20, 45]}}
    after = patched(scene, {"models": models | {"lodger": {"aboard": "walker"}}})
    assert places(after, "sniper", "sentry") == [(23, 20, 5), (20, 45, 0)]
    assert [model.rests_on for model in after.models.values()] == [None, "house", None, None]

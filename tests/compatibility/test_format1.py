"""A frozen file of format 1 means today what it meant when it was written.

The places and sizes here are worked out from the file, not taken from what geom gives.
"""

import shutil
from pathlib import Path

import jsonschema
import pytest

import geom
from geom.formats import schemas
from geom.formats.documents import Document
from tests.compatibility import pins
from tests.compatibility.described import keys_of

FOLDER = Path(__file__).parent / "format1"


FORMS = ["as written", "saved.yaml", "saved.json"]


def frozen(name, form, tmp_path_factory):
    folder = shutil.copytree(FOLDER, tmp_path_factory.mktemp("frozen") / "format1")
    scene = geom.load(folder / name)
    if form == "as written":
        return scene
    geom.save(scene, folder.parent / form)
    return geom.load(folder.parent / form)


@pytest.fixture(scope="module", params=FORMS)
def scene(request, tmp_path_factory):
    return frozen("scene.yaml", request.param, tmp_path_factory)


@pytest.fixture(scope="module", params=FORMS)
def ground(request, tmp_path_factory):
    return frozen("ground.yaml", request.param, tmp_path_factory)


def keys_used(data, path="scene"):
    if isinstance(data, list):
        return {key for item in data for key in keys_used(item, f"{path}[]")}
    found = {path}
    for key, item in data.items() if isinstance(data, dict) else ():
        found |= {f"{path}.{key}", *keys_used(item, f"{path}.{key}")}
    return found


def test_the_frozen_files_use_every_pinned_key_of_the_schema():
    files = [Document(path.read_text("utf-8"), False).data for path in FOLDER.glob("*.yaml")]
    pinned = {subject for subject, *_ in pins.read()}
    wanted = {path for path, _ in keys_of(schemas.scene(), "scene")} & pinned
    assert "scene.terrain[].ruin.hatches[].rotation" in wanted
    assert wanted - {key for data in files for key in keys_used(data)} == set()


def test_the_scene_keeps_its_own_fields(scene):
    assert (scene.name, scene.game, scene.table) == ("Every key", "warzone", (72, 48))
    assert scene.extra == {"author": {"name": "Zoë", "tables": [1, 2.5, None, True]}}
    assert scene.terrain["barricade"].extra == {"paint": "grey"}
    assert scene.models["marine"].extra == {"points": 25}
    west = scene.regions["west"]
    assert (west.kind, west.side, west.extra) == ("deployment", "red", {"note": "kept"})


def test_pieces_have_their_kinds_and_traits(scene):
    wanted = {
        "barricade": ("hard", {"cover"}),
        "087589": ("hard", {"cover", "climbable", "x-silo"}),
        "knoll": ("hill", {"cover"}),
        "hedge": ("soft", set()),
        "copse": ("woods", {"cover", "rough", "dense"}),
        "pond": ("water", {"dangerous", "impassable"}),
        "cloud": ("smoke", set()),
        "depot": ("building", {"cover", "enclosed"}),
        "pen": ("building", {"cover"}),
        "hovel": ("ruins", {"cover", "rough"}),
        "mesa": ("hill", {"cover", "dense"}),
        "moor": ("hill", {"cover", "smooth"}),
    }
    assert {id: (scene.terrain[id].kind, scene.terrain[id].traits) for id in wanted} == wanted


def test_models_stand_where_they_did(scene):
    wanted = {
        "marine": (4, 6, 0),
        "sniper": (23.5, 17, 2.5),
        "lodger": (24.5, 17, 0),
        "rider": (6, 30, 1.5),
        "drone": (36, 42, 6),
    }
    assert {id: scene.position(id) for id in wanted} == {
        id: pytest.approx(at) for id, at in wanted.items()
    }


def test_models_keep_their_profiles(scene):
    def profile(model):
        return model.side, model.unit, model.facing, model.size, model.pose, model.tags

    assert {id: profile(scene.models[id]) for id in ("marine", "sniper", "truck", "idol")} == {
        "marine": ("red", "alpha", 0, 2, "standing", {"leader", "x-veteran"}),
        "sniper": ("red", None, 0, 2, "crouched", set()),
        "truck": ("blue", None, 90, 5, "standing", {"vehicle"}),
        "idol": (None, None, 0, 2, "standing", set()),
    }
    heights = {"marine": 2, "medic": 1.4, "statue": 0.5, "idol": 3, "bust": 0.5, "totem": 0.25}
    assert {id: scene.models[id].height for id in heights} == pytest.approx(heights)


def test_openings_are_where_they_were(scene):
    wanted = {  # The centre, width, height, size, and whether it is open.
        "gate": (4, 14, 1.25, 2, 2.5, 4, True),
        "yard.door2": (10, 14, 1, 1.5, 2, 3, False),
        "loophole": (7, 14, 1.25, 1, 0.5, 1, False),
        "front": (20, 15.1, 1, 1.5, 2, 3, False),
        "lookout": (25.9, 19, 3.5, 2, 1, 2, True),
        "trap": (20, 19, 2.4, 1, 0.2, 2, True),
        "porch": (42, 13.125, 0.875, 1, 1.75, 2, True),
        "lancet": (40.125, 15, 4.5, 0.5, 1, 2, True),
        "shaft": (43.5, 17, 2.875, 1, 0.25, 2, False),
    }
    found = {id: (*o.centre, o.width, o.height, o.size, o.open) for id, o in scene.openings.items()}
    assert found == {id: pytest.approx(facts) for id, facts in wanted.items()}


SURFACES = [  # A piece, a point in plan, and the height of each surface there from the top down.
    ("barricade", (10.1, 8.8), [1.4]),
    ("087589", (21.3, 6.1), [5]),
    ("knoll", (30, 6), [2]),
    ("hedge", (39.9, 4.4), [2]),
    ("yard", (12.2, 17), [3]),
    ("yard", (4.9, 14.1), [3, 2.5]),
    ("depot", (18.1, 17), [5.75]),
    ("depot", (20.4, 19.9), [5, 4.8]),
    ("depot", (20.9, 19.1), [5, 4.8, 2.5, 2.3]),
    ("depot", (23, 17), [5, 4.8, 2.5]),
    ("pen", (32, 15), [3]),
    ("pen", (31, 15), []),
    ("chapel", (40.1, 13.5), [6]),
    ("chapel", (51.9, 22), [0.5]),
    ("hovel", (56.1, 14.5), [6]),
    ("down", (7.5, 30.2), [1.5]),
    ("bank", (15.5, 30.2), [1.5]),
    ("mesa", (25, 29.2), [0.5]),
    ("moor", (38, 33), [3.5]),
    ("moor", (40, 30), [1.5]),
    ("ramp", (49, 30.2), [0.75]),
    ("mirrored", (51, 33.5), [0.375]),
    ("long", (64, 31.5), [1.5]),
    ("wide", (48.5, 38.4), [0.375]),
    ("tall", (56, 39), [1.5, 0.75]),
]


@pytest.mark.parametrize(("piece", "place", "heights"), SURFACES)
def test_solids_have_their_shapes(scene, piece, place, heights):
    line = geom.ask(scene, {"ask": "line", "source": [*place, 9], "target": [*place, 0.01]})
    met = {(hit["id"], round(hit["point"][2], 3)): None for hit in line["crossings"]}
    assert [*met][: len(heights) or None] == [(piece, z) for z in heights]


PAIR = {"source": "marine", "target": "raider"}
RULINGS = [
    (
        {"ask": "line", "source": [40, 4, 1], "target": [64, 4, 1]},
        {"depth": pytest.approx({"copse": 6, "cloud": 3})},
    ),
    ({"ask": "range", **PAIR}, {"distance": pytest.approx(5.75), "contact": False}),
    ({"ask": "range", "source": "truck", "target": [30, 47]}, {"horizontal": pytest.approx(3)}),
    ({"ask": "range", "source": "truck", "target": "drone"}, {"vertical": 6}),
    ({"ask": "sight", **PAIR}, {"level": "cover", "blockers": ["barricade"]}),
    ({"ask": "sight", "source": "marine", "target": "medic"}, {"visible": True}),
    ({"ask": "sight", "game": "warzone-eternal", **PAIR}, {"level": "heavy", "blocked_lines": 4}),
    ({"ask": "sight", "game": "eternal-war", **PAIR}, {"level": "hard"}),
    ({"ask": "sight", "game": "warsurge", **PAIR}, {"visible": True}),
    ({"ask": "sight", "source": "marine", "target": "lodger"}, {"level": "blocked"}),
    ({"ask": "range", "game": "warfighter", **PAIR}, {"distance": 1, "locations": [1, 2]}),
    (
        {"ask": "move", "game": "warfighter", "source": "marine", "path": [[9, 2]], "allowance": 1},
        {"legal": True, "cost": 3, "discards": 2},
    ),
    ({"ask": "coherency", "unit": "alpha"}, {"coherent": True}),
]


@pytest.mark.parametrize(("question", "wanted"), RULINGS)
def test_rulings_stand(scene, question, wanted):
    answer = geom.ask(scene, question)
    assert {field: answer[field] for field in wanted} == wanted


def test_models_keep_their_ways_of_moving(ground):
    assert {id: (m.propulsion, m.ignores, m.tags) for id, m in ground.models.items()} == {
        "tank": ("tracked", {"rough"}, {"vehicle"}),
        "skimmer": ("hover", {"water", "x-mud"}, {"vehicle"}),
        "scout": (None, {"woods"}, {"climber"}),
        "raven": (None, set(), {"airborne", "glider"}),
    }


def test_glass_stops_bases_and_a_curtain_stops_lines(ground):
    assert ground.blocked([[4, 4, 1], [4, 12, 1]], [[12, 4, 1], [12, 12, 1]]).tolist() == [0, 1]
    stands = [{"ask": "stand", "source": "scout", "place": {"scout": [8, y, 0]}} for y in (4, 12)]
    assert [geom.ask(ground, stand)["stopped_by"] for stand in stands] == ["pane", None]


def test_a_saved_file_fits_the_schema(scene, ground, tmp_path):
    for each in scene, ground:
        geom.save(each, path := tmp_path / "scene.json")
        jsonschema.validate(Document(path.read_text("utf-8"), True).data, schemas.scene())


def test_a_passenger_rides_in_its_transport():
    scene = geom.load(FOLDER / "transports.yaml")
    assert (scene.models["rifleman"].aboard, scene.position("rifleman")) == ("carrier", (10, 10, 0))
    assert geom.rules(scene.game).unit_sight(scene, "rifles", "raiders").shooters == ["rifleman"]


@pytest.fixture(scope="module", params=FORMS)
def resting(request, tmp_path_factory):
    return frozen("resting.yaml", request.param, tmp_path_factory)


def test_things_rest_where_they_did_and_follow(resting):
    assert resting.mat.name == "mat.png"
    assert [resting.position(id)[2] for id in resting.models] == pytest.approx([1.5, 2.5, 0])
    moved = resting.move("knoll", at=[12, 10], rotation=90)
    assert [moved.terrain[id].at for id in ("house", "crate")] == [(12, 10, 1.5), (11, 11, 4.5)]
    assert moved.position("lodger") == pytest.approx((12, 9, 1.5))


@pytest.mark.parametrize(
    ("place", "heights"),
    [
        ((24.1, 4.7), [2 / 9]),
        ((27.9, 4.1), [2]),
        ((27.9, 4.8), []),
        ((33.4, 6), [1]),
        ((26, 14.3), [1.25]),
        ((28.1, 14.3), [2.5, 2.25]),
        ((30.3, 15.9), [3, 2.25]),
        ((43.4, 4), [1]),
        ((43.4, 6.1), [2, 1.75]),
    ],
)
def test_stairs_ramps_and_bridges_have_their_shapes(resting, place, heights):
    line = geom.ask(resting, {"ask": "line", "source": [*place, 9], "target": [*place, 0.01]})
    assert [hit["point"][2] for hit in line["crossings"]] == pytest.approx(heights)


TREES = {  # The x, y and height of each.
    "grove": [
        (-1.52, -1.435, 5),
        (1.454, -1.487, 4.037),
        (-2.369, 0.726, 4.091),
        (0.614, 2.088, 4.124),
    ],
    "spinney": [(24.913, 25.31, 3.536), (26.211, 25.014, 3.524), (25.841, 26.764, 4)],
}


def test_trees_stand_where_they_were_first_planted(resting):
    """Unlike the rest, these figures are geom's own, from the release that brought in `trees`."""
    for id, wanted in TREES.items():
        found = [tree[:3] for tree in resting.terrain[id].form.trees.planted()]
        assert found == [pytest.approx(tree, abs=0.001) for tree in wanted]


@pytest.mark.parametrize("form", FORMS)
def test_a_circle_lies_on_the_floor_that_it_asks_for(form, tmp_path_factory):
    scene, rules = frozen("circles.yaml", form, tmp_path_factory), geom.rules("warsurge")
    for name, height in ("below", 0), ("above", 3):
        gap = rules.range(scene, "scout", name)
        assert (gap.horizontal, gap.vertical) == pytest.approx((4.5, height))


@pytest.mark.parametrize("form", FORMS)
def test_trees_and_a_heightmap_have_mirror_images(form, tmp_path_factory):
    scene = frozen("images.yaml", form, tmp_path_factory)

    def points(name):
        piece = scene.terrain[name]
        return {*map(tuple, (piece.placed.triangles().reshape(-1, 3) - piece.at).round(4).tolist())}

    assert points("wood") != points("wood-image") == {(-x, y, z) for x, y, z in points("wood")}
    assert points("moor") != points("moor-image") == {(y, x, z) for x, y, z in points("moor")}

"""What the one model of a plan shows, as `/plan` gives it."""

import json

import numpy as np
import pytest
import shapely
from PIL import Image

import geom
from geom.server import drawing
from tests.server.test_drawing import by_id, filled, plan_of

HATCHES = [{"id": "ladder", "at": [2, 1], "open": True}, {"id": "lid", "at": [-2, 1], "floor": 2}]
HOUSE = {
    "id": "house",
    "at": [10, 10],
    "building": {"size": [10, 8], "floors": 2, "hatches": HATCHES},
}
WAY = {"path": [[0, 0], [4, 0]], "height": 3}


def warnings_of(scene, **keys):
    return json.loads(drawing.check(scene, **keys))["warnings"]


@pytest.mark.parametrize(
    ("floor", "pieces", "hatches"),
    [
        (0, {"wardrobe", "steps"}, {"ladder": "up"}),
        (3, {"chest", "steps"}, {"ladder": "down", "lid": "up"}),
        (6, {"plank"}, {"lid": "down"}),
    ],
)
def test_a_floor_has_its_own_crates_and_the_stairs_and_hatches_that_join_it(floor, pieces, hatches):
    terrain = [
        HOUSE,
        {"id": "wardrobe", "box": [1, 1, 2.74], "at": [7, 8]},
        {"id": "chest", "box": [1, 1, 2.74], "at": [7, 8, 3]},
        {"id": "plank", "box": [4, 1, 0.5], "at": [14, 8, 6]},
        {"id": "steps", "stairs": WAY, "at": [9, 8]},
    ]
    plan = plan_of(geom.load({"terrain": terrain}), floor=floor)
    house, *others = [piece["id"] for piece in plan["pieces"] if piece["on_floor"]]
    assert (house, set(others)) == ("house", pieces)
    assert {each["id"]: each["leads"] for each in plan["openings"]} == hatches
    assert all(each["marks"] for each in plan["openings"])


def test_a_door_that_is_all_of_its_wall_stays_on_the_ground_when_open():
    door = {"id": "door", "at": [0, 0], "width": 2, "height": 2.7, "open": True}
    wall = {"path": [[-1, 0], [1, 0]], "height": 3, "thickness": 0.1, "doors": [door]}
    scene = geom.load({"terrain": [{"id": "doorway", "wall": wall, "at": [5, 5]}]})
    plan = plan_of(scene)
    assert ([each["id"] for each in plan["openings"]], plan["floors"]) == (["door"], [0])
    assert (plan["pieces"][0]["on_floor"], plan["pieces"][0]["size"]) == (True, [2, 0.1, 3])
    assert warnings_of(scene) == []


@pytest.mark.parametrize(("solid", "marks"), [("stairs", 2), ("ramp", 1)])
def test_the_arrow_on_a_slope_points_up_it(solid, marks):
    plan = plan_of(geom.load({"terrain": [{"id": "a", solid: WAY, "at": [9, 9], "rotation": 90}]}))
    (piece,) = plan["pieces"]
    assert (piece["title"], piece["kind"], piece["size"]) == (solid, "hill", [4, 2, 3])
    assert [shape["part"] for shape in piece["shapes"]].count("mark") == marks
    (tip,) = set.intersection(*({*map(tuple, line)} for line in piece["shapes"][-1]["rings"]))
    assert tip == pytest.approx((9, 12.6))
    assert [entry["name"] for entry in plan["key"]] == [f"{solid} up"]


def test_a_units_outline_holds_its_living_models_and_links_a_stray():
    places = [5, 5], [6.5, 5], [6, 7], [20, 5], [5, 9]
    squad = [{"id": f"m{n}", "side": "red", "unit": "u", "at": at} for n, at in enumerate(places)]
    squad[0]["tags"], squad[4]["tags"] = ["leader"], ["casualty"]
    scene = geom.load(
        {"models": [*squad, {"id": "foe", "side": "blue", "unit": "u", "at": [9, 9]}]}
    )
    plan = plan_of(scene)
    (unit,), models = plan["units"], by_id(plan["models"])
    outline, links = unit["shapes"]
    assert unit["models"] == ["m0", "m1", "m2", "m3"]
    is_held = shapely.contains_xy(filled(outline["rings"]), [*places, [13, 5]])
    assert is_held.tolist() == [True] * 4 + [False] * 2
    assert links["rings"] == [[[6.5, 5], [20, 5]]]
    assert [id for id, model in models.items() if model["leader"]] == ["m0"]
    assert [id for id, model in models.items() if model["casualty"]] == ["m4"]
    assert models["m4"]["fill"] != models["m1"]["fill"] == models["m1"]["colour"]
    assert len(plan_of(scene.move("m3", at=[8, 5]))["units"][0]["shapes"]) == 1


def test_a_model_that_has_not_moved_follows_the_ground_and_the_floor_in_view():
    crate = {"id": "crate", "box": [2, 2, 1], "at": [20, 20]}
    scene = geom.load({"terrain": [HOUSE, crate], "models": [{"id": "a", "at": [8, 8]}]})
    assert [plan_of(scene, floor=z)["models"][0]["on_floor"] for z in (0, 3)] == [True, False]
    assert plan_of(scene.move("crate", at=[8, 8]))["models"][0]["at"] == [8, 8, 1]


@pytest.mark.parametrize("is_gone", [False, True])
def test_a_mat_that_cannot_be_read_is_left_out_and_warned_of(tmp_path, is_gone):
    Image.fromarray(np.zeros((9, 9), np.uint8)).save(file := tmp_path / "mat.png")
    scene = geom.load({"mat": str(file)})
    assert (bool(plan_of(scene)["mat"]), warnings_of(scene)) == (True, [])
    file.unlink() if is_gone else file.write_bytes(b"torn")
    (warning,) = warnings_of(scene)
    assert (plan_of(scene)["mat"], warning["code"], warning["id"]) == (None, "bad-mat", None)
    assert warning["cure"]["patch"] == {"scene": {"mat": None}}


def test_check_takes_house_rules_and_one_thing_to_be_about():
    pond = {
        "id": "pond",
        "kind": "water",
        "area": {"outline": [[0, 0], [9, 0], [0, 9]], "height": 1},
    }
    models = [{"id": name, "unit": "u", "at": [2, y]} for name, y in (("a", 2), ("b", 4))]
    scene = geom.load({"game": "warsurge", "terrain": [pond], "models": models})
    assert warnings_of(scene) == []
    (warning,) = warnings_of(scene, options={"impassable_to": {"u": "water"}}, about="b")
    assert (warning["id"], warning["says"]) == (
        "b",
        "This model is on the water, where it may not go.",
    )

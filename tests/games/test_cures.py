"""Each warning of `geom check` names its thing in a player's words, and its cure ends it."""

import dataclasses
import math
import pickle
import random
import re
from collections import Counter

import pytest
import trimesh

import geom
from geom.games import Caution
from geom.games.check import cautions
from geom.games.cures import with_cures
from geom.scene.editing.patch import patched
from tests.games.test_check import HAZARDS, HILL, HOUSE, box
from tests.scene.test_figures import SOLDIER, SPEAR
from tests.support import table

A = {"id": "a", "side": "blue", "unit": "u", "facing": 0}
BLOCK = box("block", [3, 3, 3], [12, 12])
STAIRS = {"id": "steps", "stairs": {"path": [[-2, 0], [2, 0]], "height": 3}}


def tally(scene, rules):
    return Counter((slip.code, slip.id) for slip in cautions(scene, rules))


def cured(scene, rules, slip, cure):
    """The scene after a cure, which must end its slip and make no other."""
    assert not re.search(r"[a-z]_[a-z]|--|\[|\bz\b|: ", f"{slip.says} {cure.label}")
    after = patched(scene, cure.patch)
    assert tally(after, rules) <= tally(scene, rules) - Counter([(slip.code, slip.id)])
    return after


def only_cure(scene, game="warzone"):
    ((slip, cure),) = with_cures(scene, rules := geom.rules(game))
    return slip, cure.label, cured(scene, rules, slip, cure)


@pytest.mark.parametrize(
    ("piece", "says", "label", "at"),
    [
        (HOUSE, "This building is sunk 2 in into the hill.", "Lift it out", (20, 20, 2)),
        (HOUSE | {"at": [20, 20, 3]}, "This building is in mid-air.", "Set it down", (20, 20, 2)),
        (
            HOUSE | {"at": [27, 20, 2], "rests_on": "hill"},
            "overhangs the hill by 1.",
            "Dig it in",
            (27, 20),
        ),
        (HOUSE | {"at": [27, 20, 2]}, "overhangs the ground", "Set it down", (27, 20)),
        (HOUSE | {"at": [27, 20]}, "is sunk", "Lift it out", (27, 20)),
        (STAIRS | {"at": [4, 4, 2]}, "These stairs are in mid-air.", "Set them down", (4, 4, 0)),
        (box("b", [2, 2, 2], [4, 4, -0.5]), "0.5 in into the table", "Lift it out", (4, 4, 0)),
        (box("b", [2, 2, 2], [-180, 4]), "off the table", "Bring it onto the table", (1, 4, 0)),
        (box("b", [2, 2, 2], [4, 4], kind="smoke"), "no level", "Make it level 1", (4, 4, 0)),
        (
            box("b", [2, 2, 2], [4, 4], traits=["dense"]),
            "no area",
            "Give it an area to match",
            (4, 4),
        ),
    ],
)
def test_a_piece_is_cured_as_near_as_can_be_to_where_it_is(piece, says, label, at):
    slip, offered, after = only_cure(table([HILL, piece], []))
    assert (slip.id, offered) == (piece["id"], label)
    assert says in slip.says
    assert after.terrain[slip.id].at[: len(at)] == pytest.approx(at, abs=0.5)


def test_a_house_that_overhangs_a_platform_is_moved_and_not_dug_in():
    house = HOUSE | {"at": [12.2, 12, 3], "rests_on": "block"}
    slip, label, after = only_cure(table([BLOCK, house], []))
    assert (slip.says, label) == (
        "This building overhangs the box by 3 in.",
        "Move it to clear ground",
    )
    assert after.terrain["house"].at[2] == 0


def test_a_piece_is_not_set_down_on_a_model_even_if_it_was_safe_to_before():
    scene = table([box("b", [2, 2, 1], [4, 4, 5])], [A | {"at": [9, 9, 0]}])
    assert only_cure(scene)[1] == "Set it down"
    assert only_cure(scene.move("a", at=[4, 4, 0]))[1] == "Move it to clear ground"


@pytest.mark.parametrize(
    ("model", "game", "code", "label", "at"),
    [
        ({"at": [-9, 4]}, "warzone", "off-table", "Bring it onto the table", (0.5, 4, 0)),
        ({"at": [4, 4, 3]}, "warzone", "floating", "Set it down", (4, 4, 0)),
        ({"at": [12, 12, 0]}, "warzone", "buried", "Lift it out", (12, 12, 3)),
        ({"at": [10.2, 12]}, "warzone", "cut-off", "Move it to where it can stand", (10, 12, 0)),
        (
            {"at": {"xy": [4, 4], "near": 5}},
            "warzone",
            "no-floor",
            "Keep it on this floor",
            (4, 4, 0),
        ),
        (
            {"at": [4, 4, 3], "tags": ["airborne"]},
            "warzone-eternal",
            "cannot-stand",
            "Set it down",
            (4, 4, 0),
        ),
        (
            {"at": [-1, 4, 3], "tags": ["airborne"]},
            "warsurge",
            "off-table",
            "Bring it onto the table",
            (0.5, 4, 3),
        ),
        ({"at": [4, 4], "facing": None}, "warzone", "no-facing", "Keep it facing east", (4, 4, 0)),
        ({"at": [4, 4], "unit": None}, "warsurge", "no-unit", "Keep it so", (4, 4, 0)),
        (
            {"at": [4, 4], "pose": "crouched", "tags": ["vehicle"]},
            "eternal-war",
            "cannot-crouch",
            "Stand it up",
            (4, 4, 0),
        ),
    ],
)
def test_a_model_is_cured_as_near_as_can_be_to_where_it_is(model, game, code, label, at):
    slip, offered, after = only_cure(table([BLOCK], [A | model]), game)
    assert (slip.code, slip.id, offered) == (code, "a", label)
    assert after.position("a") == pytest.approx(at, abs=0.06)


@pytest.mark.parametrize("game", ["warzone-eternal", "warzone", "eternal-war", "warsurge"])
def test_every_model_that_may_not_stand_has_a_cure_as_a_crowd_shifts(game):
    chance, rules = random.Random(game), geom.rules(game)
    tags = [], [], [], ["casualty"], ["airborne"], []
    crowd = [A | {"id": f"m{n}", "at": [7 + n / 2, 3], "tags": each} for n, each in enumerate(tags)]
    scene = table(HAZARDS, crowd)
    for _ in range(10):
        at = [chance.uniform(3, 13), chance.uniform(0, 9), *chance.choice([[], [], [0], [2]])]
        scene = scene.move(chance.choice([*scene.models]), at=at)
        found = with_cures(scene, rules)
        fallen = {name for name in scene.models if not rules.stand(scene, name).legal}
        assert fallen <= {slip.id for slip, _ in found}
        for slip, cure in found:
            after = cured(scene, rules, slip, cure)
            assert math.dist(after.position(slip.id)[:2], scene.position(slip.id)[:2]) < 4


def test_a_cure_is_found_afresh_once_a_model_takes_the_place_that_it_led_to():
    scene = table([BLOCK], [A | {"at": [10.2, 12]}, A | {"id": "b", "at": [30, 30]}])
    first = only_cure(scene)[2].position("a")
    assert only_cure(scene.move("b", at=[9.2, 12]))[2].position("a") != first


@pytest.mark.parametrize(
    ("change", "code", "id"),
    [
        ({"models": {"scout": {"at": [20, 13.3]}}}, "off-the-track", "scout"),
        (
            {"regions": {"x": {"circle": {"diameter": 1}, "at": [1, 1], "obstructed": True}}},
            "no-location",
            "x",
        ),
        (
            {
                "regions": {
                    "x": {
                        "circle": {"diameter": 1},
                        "at": [1, 1],
                        "location": 9,
                        "card": "extraction",
                    }
                }
            },
            "misplaced-card",
            "x",
        ),
        (
            {
                "regions": {
                    n: {
                        "circle": {"diameter": 1},
                        "at": [1, 1],
                        "location": 7 + i,
                        "card": "objective",
                    }
                    for i, n in enumerate("xy")
                }
            },
            "misplaced-card",
            "y",
        ),
    ],
)
def test_a_card_games_slips_are_cured(change, code, id):
    slip, _, _ = only_cure(patched(geom.load("patrol"), change), "warfighter")
    assert (slip.code, slip.id) == (code, id)


def test_a_figures_odd_base_is_cured(tmp_path):
    trimesh.util.concatenate([*SOLDIER, SPEAR]).export(file := tmp_path / "pike.stl")
    slip, label, _ = only_cure(geom.load({"models": [A | {"at": [9, 9], "figure": str(file)}]}))
    assert (slip.code, slip.id, label) == ("odd-base", "a", "Give it a 30 mm base")


def test_another_games_plain_warning_is_of_the_model_that_needs_something():
    @dataclasses.dataclass(frozen=True)
    class Fussy(type(geom.rules("warzone"))):
        def needs(self, model):
            return [Caution("no-hat", f"{model.id} has no hat.")]

    ((slip, cure),) = with_cures(table([], [A | {"at": [4, 4]}]), Fussy())
    assert (slip.id, slip.says, cure) == ("a", "a has no hat.", None)


def test_in_a_ruling_a_slip_is_a_plain_warning():
    scene = table([], [{"id": "a", "at": [4, 4]}, {"id": "b", "at": [9, 4]}])
    (warning,) = geom.rules("warzone").needs(scene.models["a"])
    assert pickle.loads(pickle.dumps(warning)) == Caution(*warning) == warning
    assert warning._asdict().keys() == {"code", "text"}


def test_a_model_that_a_drag_has_left_up_on_a_wall_rejoins_its_squad():
    house = {"id": "house", "at": [18, 18], "building": {"size": [8, 6], "parapet": 0.5}}
    squad = [{"id": f"m{x}", "unit": "alpha", "at": [x, 18]} for x in (17, 19, 21.9)]
    scene = geom.load({"terrain": [house], "models": squad})
    assert scene.position("m21.9")[2] == 3.5
    ((_, cure),) = with_cures(scene, geom.rules("warzone-eternal"))
    assert patched(scene, cure.patch).position("m21.9")[2] == 0

"""What `geom check` says of pieces that are buried or float, and of where models stand."""

import random

import pytest

import geom
from geom.games.check import cautions
from tests.support import table

HILL = {"id": "hill", "hill": {"size": [24, 20], "height": 2, "top": [12, 8]}, "at": [20, 20]}
HOUSE = {"id": "house", "building": {"size": [4, 4]}, "at": [20, 20]}


def box(id, size, at, **more):
    return {"id": id, "box": size, "at": at} | more


def found(scene, game="warzone"):
    said = cautions(scene, geom.rules(game))
    return [(code, text) for code, text in said if code not in ("no-facing", "no-unit")]


@pytest.mark.parametrize(
    ("pieces", "code", "words"),
    [
        ([HOUSE], "buried", "house is sunk 2 in into hill. Give it rests_on: hill"),
        ([HOUSE | {"at": [30, 20]}], "buried", "house is sunk"),
        ([box("crate", [1, 1, 1], [20, 20, 0.5])], "buried", "crate is sunk 1.5 in"),
        ([HOUSE | {"at": [20, 20, 2.5]}], "floating", "house rests on nothing"),
        ([HOUSE | {"at": [27, 20], "rests_on": "hill"}], "floating", "Part of house is 1."),
        ([HOUSE | {"at": [27, 20, 2]}], "floating", "Part of house"),
        (
            [box("top", [1, 1, 1], [40, 40], rests_on="low"), box("low", [2, 2, 1], [40, 40, 3])],
            "floating",
            "low rests on nothing",
        ),
    ],
)
def test_a_slip_with_a_piece_gets_one_warning(pieces, code, words):
    ((said, text),) = found(table([HILL, *pieces], []))
    assert said == code
    assert words in text


@pytest.mark.parametrize(
    "pieces",
    [
        [HOUSE | {"rests_on": "hill"}, box("desk", [1, 1, 1], [20, 20], rests_on="house")],
        [HOUSE | {"at": [27, 20, 0.9], "rests_on": "hill"}],
        [{"id": "peak", "hill": {"size": [6, 6], "height": 5}, "at": [20, 20]}],
        [{"id": "wood", "trees": {"size": [10, 8]}, "at": [28, 20], "rests_on": "hill"}],
        [box("tower", [4, 4, 6], [40, 40]), box("balcony", [2, 2, 0.25], [43, 40, 3])],
        [box("wall", [8, 1, 2], [40, 40]), box("crosswall", [1, 8, 2], [40, 40])],
        [box("cloud", [3, 3, 3], [40, 40, 5], kind="smoke", level=1)],
    ],
)
def test_a_sound_arrangement_gets_none(pieces):
    assert found(table([HILL, *pieces], [])) == []


POOL = {"outline": [[4, 4], [8, 4], [8, 8], [4, 8]], "height": 0.1}
HAZARDS = [
    {"id": "lava", "traits": ["impassable"], "area": POOL},
    {"id": "steps", "stairs": {"path": [[3, 12], [7, 12]], "height": 3}},
    box("rail", [6, 0.2, 1], [12, 5]),
    box("block", [3, 3, 3], [12, 12]),
    box("hedge", [2, 2, 3], [9, 9], kind="soft"),
]


@pytest.mark.parametrize("game", ["warzone-eternal", "warzone", "eternal-war", "warsurge"])
def test_a_model_gets_one_warning_just_where_it_may_not_stand(game):
    chance, codes = random.Random(game), set()
    pair = [{"id": "a", "at": [1, 1]}, {"id": "b", "at": [1, 1], "tags": ["airborne"]}]
    scenes = [table(HAZARDS, [model]) for model in pair]
    for _ in range(80):
        scene = chance.choice(scenes)
        at = [chance.uniform(2, 15), chance.uniform(2, 15), *chance.choice([[], [], [0], [1], [6]])]
        moved = scene.move(name := next(iter(scene.models)), at=at)
        said = found(moved, game)
        assert len(said) == (not geom.rules(game).stand(moved, name).legal), (at, said)
        codes |= {code for code, _ in said}
    assert codes >= {"cannot-stand", "floating", "cut-off"}

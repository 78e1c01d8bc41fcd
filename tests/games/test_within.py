"""Radii, and ranges to things that are not models."""

import math

import numpy as np
import pytest

import geom
from tests.games.test_moves import GAMES, block, model
from tests.support import table

YARD = {"id": "yard", "outline": [[10, 10], [20, 10], [20, 20], [10, 20]]}


def within(game, source, distance, models, terrain=(), **more):
    scene = table(terrain, models, regions=[YARD])
    return geom.rules(game).within(scene, source, distance, **more)


@pytest.mark.parametrize("game", GAMES)
class TestEveryGame:
    def test_any_of_a_base_is_partly_within_and_all_of_it_wholly(self, game):
        models = [
            model("a", 30, 30),
            model("far", 30, 37),
            model("near", 36, 30),
            model("out", 22, 30),
        ]
        found = within(game, "a", 6, models)
        assert (found.partly, found.wholly) == (["near", "far"], ["near"])
        assert found.distances == {"near": 5, "far": 6}

    def test_a_long_base_is_wholly_within_only_if_its_corners_are(self, game):
        tank = model("tank", 33, 30, base={"rect": [2, 6]})
        assert within(game, [30, 30], 4.9, [tank]).wholly == []
        assert within(game, [30, 30], 5, [tank]).wholly == ["tank"]

    def test_a_region_holds_those_inside_it(self, game):
        models = [model("in", 15, 15), model("rim", 20, 15), model("out", 15, 9)]
        found = within(game, "yard", 0, models)
        assert (found.partly, found.wholly) == (["in", "rim"], ["in"])

    def test_a_piece_is_measured_from_its_sides_and_round_its_corners(self, game):
        found = within(game, "block", 5, [model("b", 15, 16)], [block([4, 4, 3], 10)])
        assert found.distances["b"] == (5 if game == "warzone-eternal" else pytest.approx(4.5))
        assert found.wholly == []

    def test_an_edge_is_measured_square_on(self, game):
        models = [model("a", 47, 30), model("b", 44, 5)]
        found = within(game, {"edge": "east"}, 4, models)
        assert (found.partly, found.wholly) == (["a", "b"], ["a"])

    def test_a_unit_measures_from_its_nearest_model_and_leaves_itself_out(self, game):
        unit = [model("a", 30, 30, "red", unit="r"), model("c", 36, 30, "red", unit="r")]
        found = within(game, "r", 3, [*unit, model("b", 33, 30), model("d", 39, 30)])
        assert (found.partly, found.wholly) == (["b", "d"], ["b", "d"])

    def test_side_sight_casualties_and_passengers_narrow_it(self, game):
        models = [
            model("a", 10, 10, "red"),
            model("pal", 8, 10, "red"),
            model("seen", 10, 14),
            model("screened", 14, 10),
            model("dead", 10, 7, tags=["casualty"]),
            {"id": "rider", "side": "blue", "aboard": "seen"},
        ]
        things = models, [block([0.5, 4, 4], 12)]
        assert within(game, "a", 4, *things).partly == ["pal", "seen", "screened"]
        assert within(game, "a", 4, *things, side="blue", sight=True).partly == ["seen"]
        assert within(game, [11, 10], 6, *things, side="blue", sight=True).partly == ["seen"]

    @pytest.mark.parametrize("seed", range(3))
    def test_it_agrees_with_range(self, game, seed):
        random, rules = np.random.default_rng(seed), geom.rules(game)
        models = [
            model(f"m{i}", *random.uniform(5, 25, 2), facing=random.uniform(0, 360))
            | {"base": {"oval": [2, 1]} if i % 2 else 1}
            for i in range(12)
        ]
        scene = table([block([5, 3, 4], 15, rotation=30)], models, regions=[YARD])
        for source in "m0", "block", "yard":
            ranges = {
                m: rules.range(scene, m, source).distance for m in scene.models if m != source
            }
            expected = {name: inches for name, inches in ranges.items() if inches <= 7}
            assert rules.within(scene, source, 7).distances == pytest.approx(expected)


def test_height_counts_as_the_game_counts_it():
    models = [model("a", 10, 10), model("b", 15, 10) | {"at": [15, 10, 3], "tags": ["airborne"]}]
    assert within("warsurge", "a", 9, models).distances == {"b": 5}
    assert within("eternal-war", "a", 9, models).distances == {"b": 7}


def test_a_base_across_a_notch_is_not_wholly_in_the_region():
    notched = [[0, 0], [10, 0], [10, 10], [5.1, 10], [5.1, 5], [4.9, 5], [4.9, 10], [0, 10]]
    scene = table([], [model("a", 5, 4.8)], regions=[{"id": "zone", "outline": notched}])
    found = geom.rules("warsurge").within(scene, "zone", 0)
    assert (found.partly, found.wholly) == (["a"], [])


def test_the_books_radii_of_fear_and_dread():
    """Warzone: Size 4 causes fear for 4 inches. Eternal War: Size 5 causes dread for 10."""
    for game, inches in ("warzone", 4), ("eternal-war", 10):
        models = [
            model("a", 20, 30, "red"),
            model("in", 21 + inches, 30),
            model("out", 18.9 - inches, 30),
        ]
        assert within(game, "a", inches, models, sight=True).partly == ["in"]


@pytest.mark.parametrize("senser", [0, 1])
def test_sense_presence_is_sight_both_ways_in_eternal_war(senser):
    models = [model("a", 10, 10, "red"), model("b", 14, 10)]
    models[senser]["tags"] = ["sense-presence"]
    found = within("eternal-war", "a", 4, models, [block([0.5, 4, 4], 12)], sight=True)
    assert found.partly == ["b"]


def test_warfighter_counts_cards():
    scene, rules = geom.load("patrol"), geom.rules("warfighter")
    name = next(iter(scene.models))
    cards = {other: rules.range(scene, name, other).distance for other in scene.models}
    assert set(rules.within(scene, name, 1).partly) == {m for m in cards if cards[m] <= 1} - {name}


def test_range_runs_to_the_nearest_edge_of_a_piece_an_opening_or_a_region():
    house = {"id": "house", "at": [30, 10], "building": {"size": [8, 8], "doors": [[-4, 0]]}}
    scene, rules = table([house], [model("a", 22, 6)], regions=[YARD]), geom.rules("warsurge")
    assert rules.range(scene, "a", "house").distance == pytest.approx(3.5, abs=0.2)
    assert rules.range(scene, "a", "yard").distance == pytest.approx(math.hypot(2, 4) - 0.5)
    at_door = scene.move("a", [25.4, 10])
    assert not rules.range(scene, "a", "house.door1").contact
    assert rules.range(at_door, "a", "house.door1").distance < 0.15


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"source": "yrad"}, 'source: nothing is called "yrad". Did you mean "yard"'),
        ({"source": {"edge": "top"}}, "source.edge"),
        ({"distance": -1}, "distance: -1 is negative"),
        ({"side": "bleu"}, 'side: there is no side "bleu"'),
        ({"source": "yard", "sight": True}, "sight: yard sees nothing"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(geom.GeomError, match=words):
        geom.rules("warzone").within(
            table(regions=[YARD]), **{"source": "a", "distance": 3} | arguments
        )

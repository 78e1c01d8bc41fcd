"""`shot_at` gives just what `shot` and `targets` give, once the model has been moved."""

import json
from dataclasses import dataclass

import numpy as np
import pytest

import geom
from geom.games import Reason, Shot, Targets
from tests.games.battles import GAMES, RuinedCity, battle, positions_for
from tests.games.crowded_tables import crowded_table

RANGES, THEIRS = {"short": 6, "long": 14}, {"long": 9}
WEAPONS = [
    *((game, []) for game in GAMES),
    ("warzone-eternal", ["projected"]),
    ("warzone-eternal", ["reaction"]),
    ("warzone", ["anti-tank", "tactical-sense"]),
    ("eternal-war", ["aimed-twice", "tactical-sense", "night-sight"]),
    ("eternal-war", ["power"]),
    ("eternal-war", ["fire-mission"]),
    ("warsurge", ["heavy"]),
]


def assert_agrees(rules, scene, name, positions, facings=None, others=None, **gun):
    found = rules.shot_at(
        scene, name, positions, facings=facings, others=others, incoming_ranges=THEIRS, **gun
    )
    for i, at in enumerate(positions):
        moved = scene.move(name, at=at, facing=None if facings is None else facings[i])
        picks = rules.targets(moved, name, **gun).priority
        assert found.priority[i].tolist() == [other in picks for other in found.ids], at
        assert found.fits[i] == rules.stand(moved, name).legal
        for j, other in enumerate(found.ids):
            out = rules.shot(moved, name, other, **gun)
            back = rules.shot(moved, other, name, **gun | {"ranges": THEIRS})
            for arrays, shot in (found, out), (found.incoming, back):
                given = arrays.allowed[i, j], arrays.modifier[i, j]
                assert given == (shot.allowed, shot.modifier), (at, shot, shot.reasons)
            assert found.distance[i, j] == out.distance
    return found


@pytest.mark.parametrize(("seed", "weapon"), list(enumerate(WEAPONS)), ids=str)
def test_it_agrees_with_single_rulings(seed, weapon):
    (game, traits), scene, name = weapon, battle(seed), f"r{seed % 5}"
    positions = positions_for(scene, name, seed, 15)
    facings = np.random.default_rng(seed).uniform(0, 360, len(positions))
    found = assert_agrees(
        GAMES[game], scene, name, positions, facings, ranges=RANGES, weapon=traits
    )
    assert found.priority.any()
    assert 0 < found.incoming.allowed.mean() < 1


@pytest.mark.parametrize("game", GAMES)
def test_priority_minds_the_enemies_that_are_not_asked_about(game):
    scene, others = battle(20), ["b7", "b2", "r3", "b10"]
    positions = positions_for(scene, "r0", 0, 20)
    found = assert_agrees(GAMES[game], scene, "r0", positions, others=others, ranges=RANGES)
    assert found.ids == tuple(others)
    assert found.priority.any()


def test_a_fight_across_a_wall_bars_a_shot_in_warzone():
    wall = {"id": "wall", "box": [0.5, 6, 0.8], "at": [10, 10]}
    places = {"a": [3, 3], "b": [10.75, 10], "c": [14, 14]}
    models = [{"id": n, "at": at, "base": 1, "side": n == "a"} for n, at in places.items()]
    scene = geom.load({"terrain": [wall], "models": [m | {"side": str(m["side"])} for m in models]})
    positions = [[9.25, 10], [9, 10]]
    found = assert_agrees(GAMES["warzone"], scene, "a", positions, ranges=RANGES)
    assert found.allowed[:, 1].tolist() == [False, True]


def test_a_passenger_fires_out_through_fire_points():
    hull = {"id": "hull", "side": "b", "at": [15, 10], "base": 3, "tags": ["fire-points"]}
    models = [
        {"id": "a", "side": "a", "at": [3, 3]},
        hull,
        {"id": "p", "side": "b", "aboard": "hull"},
    ]
    scene = geom.load({"models": models})
    found = assert_agrees(GAMES["warsurge"], scene, "a", [[10, 10]], others=["p"], ranges=RANGES)
    assert (found.allowed.tolist(), found.incoming.allowed.tolist()) == ([[False]], [[True]])


def test_a_game_whose_rules_are_for_one_shot_at_a_time_is_obeyed():
    @dataclass(frozen=True, kw_only=True)
    class Uphill(RuinedCity):
        pass

    @Uphill.ruling_for(Shot)
    class OnlyNorth(Shot):
        def _terms(self):
            yield from super()._terms()
            yield from self._within_arc(180)
            if self._shooter.at.y > self._victim.at.y:
                yield from self._add("downhill", 2, Reason("downhill", "Downhill.", ""))

    @Uphill.ruling_for(Targets)
    class Furthest(Targets):
        def _choose(self):
            return dict.fromkeys(self._in_reach[-1:], Reason("furthest", "The furthest.", ""))

    scene = battle(3)
    found = assert_agrees(Uphill(), scene, "r0", positions_for(scene, "r0", 0, 4), ranges=RANGES)
    assert found.modifier.max() == 2
    assert found.priority.sum(axis=1).max() == 1


def test_a_clause_added_to_a_built_in_game_s_shot_is_obeyed():
    eternal_war = type(GAMES["eternal-war"])

    @dataclass(frozen=True, kw_only=True)
    class Truce(eternal_war):
        pass

    @Truce.ruling_for(Shot)
    class Barred(eternal_war.class_for(Shot)):
        def _terms(self):
            yield from super()._terms()
            yield self._bar(Reason("truce", "There is a truce.", ""))

    scene = battle(1, oddities=0)
    places = positions_for(scene, "r0", 0, 3)
    assert eternal_war().shot_at(scene, "r0", places).allowed.any()
    assert not assert_agrees(Truce(), scene, "r0", places).allowed.any()


def test_a_wreck_may_be_the_source():
    wreck = {"id": "w", "at": [10, 10], "size": 5, "tags": ["casualty", "vehicle"], "base": 2.5}
    scene = geom.load({"models": [wreck | {"side": "a"}, {"id": "b", "side": "b", "at": [15, 10]}]})
    assert_agrees(GAMES["eternal-war"], scene, "w", [[10, 13]])


def test_the_source_s_own_unit_stands_for_the_rest_of_it():
    found = assert_agrees(GAMES["warsurge"], battle(0, oddities=0), "r0", [[9, 9]], others=["r-0"])
    assert found.ids == ("r1", "r2", "r3")


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("positions", "others"), [(np.empty((0, 2)), ["b0"]), ([[9, 9]], [])])
def test_it_may_be_asked_of_nothing(game, positions, others):
    found = GAMES[game].shot_at(battle(0), "r0", positions, others=others)
    assert found.allowed.shape == found.priority.shape == (len(positions), len(others))


def test_the_json_form_is_plain_data():
    question = {"ask": "shot_at", "source": "marine", "positions": [[12, 12]], "facings": [90]}
    answer = json.loads(json.dumps(geom.ask(geom.load("crossroads"), question), allow_nan=False))
    assert len(answer["incoming"]["allowed"][0]) == len(answer["ids"])


@pytest.mark.parametrize(
    ("given", "says"),
    [
        ({"facings": [0, 90]}, "facings: there are 2 for 1 positions"),
        ({"facings": ["sideways"]}, "facings"),
        ({"facings": np.array([np.nan])}, "facings"),
        ({"incoming_ranges": {"long": "far"}}, "incoming_ranges"),
        ({"others": ["nobody"]}, "others"),
    ],
)
def test_bad_input_is_named(given, says):
    with pytest.raises(geom.GeomError, match=says):
        GAMES["warzone"].shot_at(geom.load("crossroads"), "marine", [[12, 12]], **given)


def test_facings_turn_a_long_base_and_a_figure_for_sight_at(tmp_path):
    scene, rules = crowded_table(1, tmp_path), GAMES["warzone"]
    for name in "m7", "m8":
        found = rules.sight_at(scene, name, [[15, 10], [15, 10]], facings=[0, 77])
        for i, facing in enumerate([0, 77]):
            alone = rules.sight_at(scene.move(name, facing=facing), name, [[15, 10]])
            assert (found.distance[i] == alone.distance[0]).all()
            assert (found.incoming.hidden[i] == alone.incoming.hidden[0]).all()
        assert (found.incoming.hidden[0] != found.incoming.hidden[1]).any()

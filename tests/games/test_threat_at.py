"""`threat_at` says what `charge` would, once the model has been moved."""

import json
from dataclasses import dataclass

import numpy as np
import pytest

import geom
from geom.games import Ban, Charge, Movement, Reason
from tests.games.battles import GAMES, RuinedCity, battle, positions_for

ALLOWANCE = 7


def compared(rules, scene, name, positions, facings=None):
    """Each charge that either allows: whether `charge` does, and both costs."""
    foes = [model.id for model in scene.models.values() if model.side != scene.models[name].side]
    found = rules.threat_at(
        scene, name, positions, allowance=ALLOWANCE, others=foes, facings=facings
    )
    assert (found.charged == np.isfinite(found.cost)).all()
    for i, at in enumerate(positions):
        moved = scene.move(name, at=at, facing=None if facings is None else facings[i])
        for j, foe in enumerate(foes):
            charge = rules.charge(moved, foe, name, allowance=ALLOWANCE)
            if charge.legal or found.charged[i, j]:
                yield charge.cost if charge.legal else np.inf, found.cost[i, j]


def arena(*models, terrain=()):
    return geom.load({"terrain": list(terrain), "models": [{"base": 1} | each for each in models]})


A, B = {"id": "a", "side": "a", "at": [3, 3]}, {"id": "b", "side": "b", "at": [10, 10]}


@pytest.mark.parametrize("game", GAMES)
def test_it_differs_from_charge_in_under_one_in_a_hundred(game):
    rules, costs = GAMES[game], []
    for seed in range(100):
        scene, name = battle(seed), f"r{seed % 4}"
        costs += compared(rules, scene, name, positions_for(scene, name, seed, 45))
        if len(costs) >= 300:
            break
    single, many = np.array(costs).T
    both = np.isfinite(single) & np.isfinite(many)
    assert both.mean() > 0.99
    assert np.percentile(np.abs(single[both] - many[both]), 90) < 0.25


def test_a_squadmate_that_is_left_behind_closes_no_gap():
    """Eternal War closes the gap between two of a squad only if no third is between them."""
    mates = [A | {"id": f"a{y}", "at": [14, y]} for y in (3, 17)]
    scene = arena(*(each | {"unit": "u"} for each in (A, *mates)), B)
    found = GAMES["eternal-war"].threat_at(scene, "a", [[15.5, 10]], allowance=7, others="b")
    assert found.cost[0, 0] == pytest.approx(4.5)


@pytest.mark.parametrize("game", GAMES)
def test_a_long_base_is_charged_as_it_faces(game):
    scene = arena(A | {"base": {"oval": [4, 1]}}, B)
    costs = [*compared(GAMES[game], scene, "a", [[18.6, 10], [19.2, 10]] * 2, [0, 0, 90, 90])]
    assert len(costs) >= 2
    assert [many for _, many in costs] == pytest.approx([one for one, _ in costs], abs=0.01)


@pytest.mark.parametrize("game", ["warzone-eternal", "eternal-war"])
def test_a_flyer_s_charge_is_ruled_on_too(game):
    scene = arena(A, B | {"tags": ["airborne"], "at": [10, 10, 3 * (game == "eternal-war")]})
    costs = [*compared(GAMES[game], scene, "a", [[14, 10], [30, 10]])]
    assert len(costs) == 1
    assert costs[0][0] == costs[0][1]


def test_a_ban_that_goes_by_position_is_asked_at_each():
    @dataclass(frozen=True, kw_only=True)
    class Windy(RuinedCity):
        pass

    @Windy.ruling_for(Charge)
    class WithTheWind(RuinedCity.class_for(Charge)):
        def _forbids(self):
            if self._target.at.x < self._model.at.x:
                yield Reason("wind", "No charge into the wind.", "")

    found = Windy().threat_at(arena(A, B), "a", [[6, 10], [14, 10]], allowance=7)
    assert found.charged[:, 0].tolist() == [False, True]


def test_a_hopeless_charge_needs_no_search():
    charge = GAMES["warsurge"].charge(arena(A, B), "a", "b", allowance=4)
    assert not charge.legal
    assert "_finder" not in vars(charge)
    assert charge.reasons[0].code == "too-far"


def test_a_slim_lane_between_a_wall_and_rough_ground_is_found():
    """It holds the centre of no cell. Any touch of the rough costs a third of the allowance."""
    wall = {"id": "wall", "box": [4, 6, 3], "at": [14, 6.95]}
    rough = {"id": "rough", "traits": ["rough"]}
    rough["area"] = {"outline": [[11, 11.05], [17, 11.05], [17, 20], [11, 20]], "height": 1}
    scene = arena(A | {"at": [17.5, 9]}, B | {"at": [10, 9]}, terrain=[wall, rough])
    charge = GAMES["warsurge"].charge(scene, "b", "a", allowance=9)
    assert charge.legal
    assert "rough" not in [reason.code for reason in charge.reasons]


def test_json_has_null_where_there_is_no_charge():
    question = {
        "ask": "threat_at",
        "source": "a",
        "positions": [[14, 10], [30, 10]],
        "allowance": 7,
    }
    answer = json.loads(json.dumps(geom.ask(arena(A, B), question), allow_nan=False))
    assert answer["cost"] == [[pytest.approx(3)], [None]]
    assert answer["charged"] == [[True], [False]]


@pytest.mark.parametrize(("positions", "others"), [(np.empty((0, 2)), ["b"]), ([[9, 9]], [])])
def test_it_may_be_asked_of_nothing(positions, others):
    found = GAMES["warzone"].threat_at(arena(A, B), "a", positions, allowance=7, others=others)
    assert found.charged.shape == (len(positions), len(others))


def test_a_pinned_model_threatens_nobody():
    scene = arena(A, B | {"tags": ["pinned"]})
    assert not GAMES["warzone-eternal"].threat_at(scene, "a", [[14, 10]], allowance=7).charged.any()


def test_a_ban_on_moving_that_goes_by_the_other_s_position_is_asked_at_each():
    @dataclass(frozen=True, kw_only=True)
    class Timid(RuinedCity):
        pass

    @Timid.ruling_for(Movement)
    class NotFromClose(RuinedCity.class_for(Movement)):
        def forbids(self):
            foes = self.referee.enemies_of(self.model)
            if min(self.referee.measure(self.rules.distance, self.model, foes).values()) < 4:
                yield Ban(Reason("cowed", "An enemy is too near.", ""))

    found = Timid().threat_at(arena(A, B), "a", [[13, 10], [16, 10]], allowance=7)
    assert found.charged[:, 0].tolist() == [False, True]


@pytest.mark.parametrize("game", ["warzone", "warsurge", "ruined-city"])
def test_a_long_base_charges_as_it_would_singly(game):
    post = {"id": "post", "box": [1, 1, 4], "at": [13.5, 10], "traits": ["impassable"]}
    scene = arena(A, B | {"base": {"oval": [3, 1.4]}, "facing": 0}, terrain=[post])
    places = [[x, y] for x in (15, 16.5, 18) for y in (8, 10, 11.5)]
    costs = np.array([*compared(GAMES[game], scene, "a", places)])
    assert len(costs) >= 4
    assert np.isfinite(costs).all()


def test_a_charge_finds_a_slim_gap_between_a_wall_and_a_friend():
    scene, rules = battle(3), GAMES["warzone"]
    charge = rules.charge(scene, "r10", "b9", allowance=7)
    assert charge.legal
    assert rules.move(scene, "r10", charge.path, allowance=7, manner="charge").legal


def test_a_search_over_hills_gives_the_same_answer_each_time():
    """It probes for a step under the base's centre, with a body that must be wholly filled in."""
    scene, rules = geom.load("highlands"), GAMES["warsurge"]
    costs = {rules.charge(scene, "crawler", "lookout", allowance=20).cost for _ in range(3)}
    assert len(costs) == 1


def test_a_wall_at_its_back_leaves_no_room_at_that_place_alone():
    wall = {"id": "wall", "box": [3, 1, 3], "at": [12, 11]}
    friend, charger = B | {"size": 2}, B | {"id": "c", "at": [10, 6], "size": 1, "facing": 90}
    scene = arena(A | {"size": 1, "facing": 270}, friend, charger, terrain=[wall])
    found = GAMES["eternal-war"].threat_at(scene, "a", [[11, 10], [9, 10]], allowance=8, others="c")
    assert found.charged[:, 0].tolist() == [False, True]


@pytest.mark.parametrize("game", GAMES)
def test_a_casualty_is_no_threat_but_for_its_last_shot_in_warsurge(game):
    scene, rules = arena(A, B | {"tags": ["casualty"], "facing": 0}), GAMES[game]
    assert not rules.threat_at(scene, "a", [[14, 10]], allowance=7).charged.any()
    assert rules.shot_at(scene, "a", [[14, 10]]).incoming.allowed[0, 0] == (game == "warsurge")
    assert rules.charge(scene, "b", "a", allowance=12).reasons[0].code == "casualty"
    assert not rules.route(scene, "b", "a", allowance=12, manner="charge").legal

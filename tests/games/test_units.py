"""Questions about whole units: at either end of a ruling, and moving as one."""

import itertools
from dataclasses import dataclass

import numpy as np
import pytest

import geom
from geom.games import Coherency
from tests.games.battles import GAMES, battle


def squads(red, blue=((30, 30),), terrain=(), regions=()):
    models = [
        {"id": f"{side[0]}{i}", "side": side, "unit": side + "s", "at": list(at), "base": 1}
        for side, places in (("red", red), ("blue", blue))
        for i, at in enumerate(places)
    ]
    return geom.load({"models": models, "terrain": list(terrain), "regions": list(regions)})


def made(rules, scene, answer, **order):
    """The scene after its moves, each of which must be legal in its turn."""
    for each in answer.moves:
        move = rules.move(scene, each.id, each.waypoints, **order)
        assert move.legal, move.reasons
        assert (move.path[-1], move.facing) == (each.at, each.facing)
        scene = scene.move(each.id, at=each.at, facing=each.facing)
    return scene


def is_coherent(rules, scene, unit):
    return rules.title == "Warzone Eternal" or rules.coherency(scene, unit).coherent


RANK = [(5, 8), (5, 10), (5, 12), (3.5, 9), (3.5, 11)]


@pytest.mark.parametrize("game", GAMES)
def test_a_unit_s_moves_are_legal_when_made_in_order(game):
    rules, moved = GAMES[game], 0
    for seed in range(5):
        scene, unit = battle(seed), f"r-{seed % 3}"
        order = {"allowance": 4, "actions": 1 + seed % 2}
        answer = rules.move_unit(
            scene, unit, np.random.default_rng(seed).uniform(2, 24, 2), **order
        )
        after, moved = made(rules, scene, answer, **order), moved + len(answer.moves)
        assert answer.coherent == is_coherent(rules, after, unit)
        assert answer.coherent or not is_coherent(rules, scene, unit)
    assert moved >= 10


@pytest.mark.parametrize("game", GAMES)
def test_on_open_ground_each_model_goes_nearly_all_its_allowance(game):
    scene, rules = squads(RANK), GAMES[game]
    answer = rules.move_unit(scene, "reds", [30, 10], allowance=6)
    after = made(rules, scene, answer, allowance=6)
    assert (answer.legal, answer.coherent) == (True, True)
    assert all(after.position(f"r{i}")[0] - x > 5.2 for i, (x, _) in enumerate(RANK))


@pytest.mark.parametrize("game", ["eternal-war", "warsurge"])
def test_the_front_waits_for_a_model_that_is_slowed(game):
    bog = {
        "id": "bog",
        "traits": ["rough"],
        "area": {"outline": [[0, 0], [4, 0], [4, 20], [0, 20]], "height": 1},
    }
    scene, rules = squads([(3, 10), (5.5, 10), (8, 10)], terrain=[bog]), GAMES[game]
    answer = rules.move_unit(scene, "reds", [34, 10], allowance=9)
    after = made(rules, scene, answer, allowance=9)
    assert rules.coherency(after, "reds").coherent
    assert 10 < after.position("r2")[0] < 16


def test_a_unit_goes_round_a_wall_and_into_a_region():
    wall = {"id": "wall", "box": [0.5, 16, 5], "at": [9, 8], "traits": ["impassable"]}
    zone = {"id": "zone", "outline": [[12, 2], [20, 2], [20, 10], [12, 10]]}
    scene, rules = squads(RANK, terrain=[wall], regions=[zone]), GAMES["warsurge"]
    for _ in range(6):
        scene = made(rules, scene, rules.move_unit(scene, "reds", "zone", allowance=6), allowance=6)
        assert rules.coherency(scene, "reds").coherent
    assert len(rules.within(scene, "zone", 0).wholly) == len(RANK)


def test_a_unit_that_may_not_move_says_so():
    models = [{"id": "gun", "unit": "guns", "at": [5, 5], "tags": ["immobile"]}]
    answer = GAMES["warsurge"].move_unit(geom.load({"models": models}), "guns", [9, 9], allowance=6)
    assert (answer.legal, answer.moves, answer.reasons[0].code) == (False, [], "cannot-move")


@pytest.mark.parametrize("game", GAMES)
def test_a_unit_at_either_end_is_ruled_on_by_its_best_pair(game):
    rules, scene = GAMES[game], battle(4, oddities=0)
    for red, blue in itertools.product(range(3), repeat=2):
        ends = f"r-{red}", f"b-{blue}"
        pairs = [(f"r{4 * red + i}", f"b{4 * blue + j}") for i in range(4) for j in range(4)]
        nearest = min(rules.range(scene, *pair).distance for pair in pairs)
        assert rules.range(scene, *ends).distance == nearest
        for ask, field, more in [
            (rules.sight, "visible", {}),
            (rules.shot, "allowed", {"ranges": {"long": 12}}),
            (rules.charge, "legal", {"allowance": 4}),
        ]:
            whole = ask(scene, *ends, **more)
            assert getattr(whole, field) == any(
                getattr(ask(scene, *p, **more), field) for p in pairs
            )
            assert whole.reasons == ask(scene, *whole.pair, **more).reasons


def test_a_shot_at_a_unit_is_at_the_model_that_has_priority():
    low = {"id": "low", "box": [0.5, 2, 0.9], "at": [14.2, 10]}
    scene = squads([(5, 10)], [(15, 10), (17, 14)], terrain=[low])
    shot = GAMES["warzone"].shot(scene, "r0", "blues")
    assert (shot.pair, shot.level) == (["r0", "b0"], "obscured")


def test_in_warsurge_a_unit_is_obscured_if_half_of_it_is():
    low = {"id": "low", "box": [0.5, 2, 0.9], "at": [14.2, 10]}
    for blue, level in (
        ([(15, 10), (15, 14)], "obscured"),
        ([(15, 10), (15, 14), (15, 16)], "clear"),
    ):
        scene = squads([(5, 10)], blue, terrain=[low])
        assert GAMES["warsurge"].sight(scene, "reds", "blues").level == level


def test_a_model_s_range_to_its_own_unit_is_to_the_nearest_of_the_rest():
    assert GAMES["warsurge"].range(squads(RANK[:3]), "r0", "reds").pair == ["r0", "r1"]


def test_a_unit_may_make_for_another():
    scene, rules = squads(RANK, [(30, 10), (34, 30)]), GAMES["warsurge"]
    to_unit, to_model = (rules.move_unit(scene, "reds", to, allowance=6) for to in ("blues", "b0"))
    assert to_unit.moves == to_model.moves != []


def house(**more):
    return {"id": "house", "at": [16, 10], "building": {"size": [12, 12]} | more}


def marched(rules, scene, target, turns, **order):
    """Until it has no more moves to make, which must be within so many turns."""
    for _ in range(turns):
        if not (answer := rules.move_unit(scene, "reds", target, **order)).moves:
            return scene
        scene = made(rules, scene, answer, **order)
    raise AssertionError("it is still moving")


def test_a_model_goes_away_from_its_target_to_get_upstairs():
    door, hatch = {"at": [-6, 0], "width": 1.5, "open": True}, {"at": [0, 3], "open": True}
    scene = squads(RANK[1:2], terrain=[house(floors=2, doors=[door], hatches=[hatch])])
    after = marched(GAMES["warzone-eternal"], scene, [18, 10, 3], 5, allowance=6, actions=2)
    assert after.position("r0") == pytest.approx((18, 10, 3))


def test_a_unit_that_has_no_action_for_a_door_waits_at_it():
    scene = squads(RANK, terrain=[house(doors=[{"id": "door", "at": [-6, 0], "width": 1.5}])])
    after = marched(GAMES["warzone"], scene, [18, 10, 0], 4, allowance=5, open_doors=True)
    assert all(7 < after.position(f"r{i}")[0] < 10 for i in range(len(RANK)))


def test_reach_obeys_a_game_s_own_coherency():
    warsurge = type(GAMES["warsurge"])

    @dataclass(frozen=True, kw_only=True)
    class Abreast(warsurge):
        pass

    @Abreast.ruling_for(Coherency)
    class InLine(warsurge.class_for(Coherency)):
        def _together(self):
            return [model for model in super()._together() if model.at.x < 6]

    reach = Abreast().reach(squads(RANK[:2]), "r0", allowance=3)
    assert reach.coherent.any()
    assert reach.places[reach.coherent, 0].max() < 6


STRIP = {"id": "strip", "outline": [[0, 15], [36, 15], [36, 18], [0, 18]]}


@pytest.mark.parametrize("game", GAMES)
def test_a_unit_gets_wholly_into_a_narrow_region_and_stays(game):
    rules = GAMES[game]
    after = marched(rules, squads(RANK, regions=[STRIP]), "strip", 4, allowance=5)
    assert len(rules.within(after, "strip", 0).wholly) == len(RANK)
    assert rules.move_unit(after, "reds", "strip", allowance=5).distance == 0


@pytest.mark.parametrize("backwards", [False, True])
def test_a_model_that_finds_no_way_follows_one_that_does(backwards):
    wall = {"id": "wall", "box": [12, 0.5, 6], "at": [11, 11.5], "traits": ["impassable"]}
    scene = squads(
        sorted([(10.5, 10.6), (14, 10.6), (15.5, 10.6)], reverse=backwards), terrain=[wall]
    )
    after = marched(GAMES["warzone-eternal"], scene, [10.5, 13], 7, allowance=4)
    assert all(after.position(f"r{i}")[1] > 12 for i in range(3))


def test_a_unit_that_has_no_way_says_so():
    wall = {"id": "wall", "box": [0.5, 100, 6], "at": [8, 18], "traits": ["impassable"]}
    answer = GAMES["warsurge"].move_unit(
        squads(RANK, terrain=[wall]), "reds", [20, 10], allowance=4
    )
    assert answer.reasons[0].text == "No way there was found for r0, r1, r2, r3, r4."


def test_a_unit_goes_round_a_wreck():
    wreck = {"id": "wreck", "at": [11, 10], "base": 8, "tags": ["vehicle", "casualty"]}
    scene = squads(RANK[:2]).add(models=[wreck])
    after = marched(GAMES["eternal-war"], scene, [18, 10], 9, allowance=4)
    assert min(after.position("r0")[0], after.position("r1")[0]) > 16


TANK = {"id": "tank", "unit": "reds", "side": "red", "at": [10, 10], "facing": 90, "size": 4}
TANK |= {"propulsion": "tracked", "base": {"rect": [3, 2]}}


def test_a_vehicle_spends_an_action_on_turning_round():
    after = marched(GAMES["warzone"], geom.load({"models": [TANK]}), [10, 3], 5, allowance=8)
    assert after.position("tank") == pytest.approx((10, 3, 0))


def test_a_ram_on_the_way_is_told_of():
    scene = geom.load({"models": [TANK, {"id": "foe", "side": "blue", "at": [10, 14]}]})
    assert GAMES["warzone"].move_unit(scene, "reds", [10, 25], allowance=10).rammed == ["foe"]


@pytest.mark.parametrize(
    ("target", "says"),
    [("bleus", 'Did you mean "blues"'), ("r1", "is of the unit that moves"), (None, "^target")],
)
def test_a_bad_target_is_named(target, says):
    with pytest.raises(geom.GeomError, match=says):
        GAMES["warzone"].move_unit(squads(RANK), "reds", target, allowance=4)


@pytest.mark.parametrize(
    "piece",
    [
        {"id": "block", "box": [8, 12, 6], "at": [15, 10], "traits": ["impassable"]},
        {"id": "sealed", "at": [16, 10], "building": {"size": [8, 8]}},
    ],
)
def test_a_unit_makes_for_the_part_of_a_region_that_it_can_get_to(piece):
    zone = {"id": "zone", "outline": [[11.8, 0], [28, 0], [28, 28], [11.8, 28]]}
    scene, rules = squads(RANK[:2], terrain=[piece], regions=[zone]), GAMES["warzone-eternal"]
    after = marched(rules, scene, "zone", 8, allowance=5)
    assert len(rules.within(after, "zone", 0).wholly) == 2


def test_a_unit_arrives_at_the_edge_of_an_objective_counter():
    counter = {"id": "flag", "kind": "objective", "circle": {"diameter": 1.5}, "at": [9, 10]}
    scene, rules = squads(RANK[1:2], regions=[counter]), GAMES["warzone-eternal"]
    answer = rules.move_unit(scene, "reds", "flag", allowance=5)
    assert answer.distance == pytest.approx(0, abs=0.01)
    assert [reason.code for reason in answer.reasons] == ["unit-moves"]


def test_a_region_that_only_touches_the_table_has_no_room():
    beyond = {"id": "beyond", "outline": [[-5, 5], [0, 5], [0, 15], [-5, 15]]}
    answer = GAMES["warzone"].move_unit(
        squads(RANK, regions=[beyond]), "reds", "beyond", allowance=5
    )
    assert min(each.at[0] for each in answer.moves) == pytest.approx(0.5, abs=0.05)


def last_turn(rules, scene, target, turns, **order):
    """The scene after some turns, and the last answer."""
    for _ in range(turns):
        answer = rules.move_unit(scene, "reds", target, **order)
        scene = made(rules, scene, answer, **order)
    return scene, answer


def codes(answer):
    return {reason.code for reason in answer.reasons}


def test_a_unit_that_may_not_touch_an_enemy_still_goes_round_a_wall_to_it():
    wall = {"id": "wall", "box": [0.5, 10, 5], "at": [9, 10], "traits": ["impassable"]}
    rules, scene = GAMES["warzone"], squads(RANK[:3], [(15, 10)], terrain=[wall])
    scene, answer = last_turn(rules, scene, "blues", 5, allowance=4)
    assert "no-route" not in codes(answer)
    assert 0 < rules.range(scene, "reds", "blues").distance < 0.5


@pytest.mark.parametrize("count", [3, 5, 9])
def test_a_unit_goes_round_a_line_of_enemies_and_starts_no_fight(count):
    line = [(8, 10 + 1.8 * (i - count // 2)) for i in range(count)]
    rules = GAMES["warsurge"]
    _, answer = last_turn(rules, squads(RANK[:3], line), [20, 10], 6, allowance=6)
    assert answer.distance == pytest.approx(0, abs=0.01)
    assert "cannot-move" not in codes(answer)


@pytest.mark.parametrize("game", ["warzone", "eternal-war", "warsurge"])
def test_a_unit_whose_ways_part_at_a_block_takes_one_of_them(game):
    block = {"id": "block", "box": [6, 14, 5], "at": [12, 18], "traits": ["impassable"]}
    rank = [(6, 18 + 1.5 * i) for i in range(-3, 4)]
    rules = GAMES[game]
    scene, answer = last_turn(rules, squads(rank, terrain=[block]), [24, 18], 12, allowance=4)
    assert answer.coherent
    assert min(scene.position(f"r{i}")[0] for i in range(7)) > 15


HOUSE = {
    "id": "house",
    "at": [16, 10],
    "building": {"size": [12, 12], "floors": 2, "hatches": [{"id": "hatch", "at": [0, 0]}]},
}
DOWNSTAIRS = [(15, 10, 0), (14, 11, 0), (14, 9, 0)]


def test_no_model_ends_on_a_hatch_that_the_rest_must_open():
    scene = squads(DOWNSTAIRS, terrain=[HOUSE])
    order = {"allowance": 6, "actions": 2, "open_doors": True}
    scene, _ = last_turn(GAMES["warsurge"], scene, [17.5, 10, 3], 1, **order)
    assert [scene.position(f"r{i}")[2] for i in range(3)] == [3, 3, 3]


def test_a_counter_upstairs_is_not_reached_from_below():
    counter = {"id": "flag", "kind": "objective", "circle": {"diameter": 1.5}, "at": [14, 10, 3]}
    rules, scene = GAMES["warsurge"], squads(DOWNSTAIRS, terrain=[HOUSE], regions=[counter])
    assert not rules.route(scene, "r0", "flag", allowance=12).legal
    assert "no-route" in codes(rules.move_unit(scene, "reds", "flag", allowance=12))
    assert rules.route(scene.open("hatch"), "r0", "flag", allowance=12).path[-1][2] == 3
    scene, _ = last_turn(rules, scene.open("hatch"), "flag", 1, allowance=12)
    assert rules.range(scene, "reds", "flag").distance == 0


def test_a_unit_has_arrived_once_a_model_is_wholly_in_the_region():
    zone = {"id": "zone", "outline": [[8, 0], [30, 0], [30, 30], [8, 30]]}
    scene = squads([(5, 8 + 1.5 * i) for i in range(5)], [(33, 33)], regions=[zone])
    assert GAMES["warsurge"].move_unit(scene, "reds", "zone", allowance=4).distance == 0


@pytest.mark.parametrize("game", GAMES)
def test_casualties_go_nowhere_and_pick_no_targets(game):
    rules, scene = GAMES[game], squads([(5, 5)], [(12, 5)]).place({"r0": {"tags": ["casualty"]}})
    answer = rules.move_unit(scene, "reds", [9, 5], allowance=6)
    assert (answer.legal, answer.distance, answer.reasons[0].code) == (
        False,
        pytest.approx(4),
        "cannot-move",
    )
    with pytest.raises(geom.GeomError, match="nowhere"):
        rules.move_unit(scene, "reds", "nowhere", allowance=6)
    assert not rules.move(scene, "r0", [[7, 5]], allowance=6).legal
    assert not len(rules.reach(scene, "r0", allowance=6).places)
    shoots = rules.shot(scene, "r0", "b0").allowed
    assert bool(rules.targets(scene, "r0").priority) == shoots == (game == "warsurge")
    assert rules.shot_at(scene, "r0", [[5, 5]]).priority[0, 0] == shoots


def test_a_lone_model_may_end_on_the_hatch_that_it_opens():
    scene, order = squads(DOWNSTAIRS[:1], terrain=[HOUSE]), {"actions": 2, "open_doors": True}
    scene, _ = last_turn(GAMES["warsurge"], scene, [16.9, 10, 3], 1, allowance=6, **order)
    assert scene.position("r0") == pytest.approx((16.9, 10, 3))


@pytest.mark.parametrize("game", GAMES)
def test_a_unit_stops_just_short_of_an_enemy_that_holds_its_objective(game):
    counter = {"id": "flag", "kind": "objective", "circle": {"diameter": 1}, "at": [9, 10]}
    rules, scene = GAMES[game], squads(RANK[:3], [(9, 10)], regions=[counter])
    scene, _ = last_turn(rules, scene, "flag", 1, allowance=8, manner="charge")
    gap = rules.range(scene, "reds", "b0")
    assert not gap.contact
    assert gap.distance < 2


def test_a_model_ends_on_the_hatch_that_it_opens_if_it_can_get_no_further():
    scene = squads([(16, 10, 0), (14.5, 10, 0)], terrain=[HOUSE])
    order = {"allowance": 3.2, "actions": 2, "open_doors": True}
    scene, answer = last_turn(GAMES["warzone"], scene, [12, 7, 3], 1, **order)
    assert (scene.position("r0")[2], answer.opened) == (3, ["hatch"])


def test_a_unit_that_is_all_aboard_is_no_target():
    truck = {"id": "truck", "at": [15, 10], "side": "blue", "tags": ["vehicle"]}
    riders = {"id": "rider", "unit": "riders", "side": "blue", "aboard": "truck"}
    with pytest.raises(geom.GeomError, match="aboard"):
        GAMES["warsurge"].move_unit(
            squads(RANK).add(models=[truck, riders]), "reds", "riders", allowance=5
        )


@pytest.mark.parametrize("game", GAMES)
def test_a_long_base_opens_a_door_that_only_its_nose_goes_into(game):
    hut = {"id": "hut", "at": [17, 17], "building": {"size": [6, 6], "doors": [[-3, 0]]}}
    model = {"id": "bike", "at": [10, 17], "base": {"oval": [2.4, 1.3]}}
    scene, order = geom.load({"terrain": [hut], "models": [model]}), {"allowance": 6, "actions": 3}
    for x, opened in (12.7, []), (13.2, ["hut.door1"]):
        move = GAMES[game].move(scene, "bike", [[x, 17]], open_doors=True, **order)
        assert (move.legal, move.opened) == (True, opened)


def test_a_units_move_gives_its_dearest_cost_and_its_dangers():
    mines = {"outline": [[0, 12], [36, 12], [36, 14], [0, 14]], "height": 0.1}
    scene = geom.load(
        {
            "terrain": [{"id": "mines", "traits": ["dangerous"], "area": mines}],
            "models": [{"id": n, "unit": "reds", "at": [x, 10]} for n, x in (("a", 9), ("b", 11))],
        }
    )
    rules = GAMES["warsurge"]
    advance = rules.move_unit(scene, "reds", [10, 25], allowance=6)
    assert (advance.dangerous, advance.fall_damage) == (["mines"], 0)
    assert advance.cost == pytest.approx(6, abs=0.1)


def test_a_unit_that_leaves_a_melee_is_told_of_the_roll():
    scene, rules = squads([(10, 10), (12, 10)], [(10, 11)]), GAMES["eternal-war"]
    [roll] = [r for r in rules.route(scene, "r0", [10, 8], allowance=3).reasons if "roll" in r.text]
    assert roll in rules.move_unit(scene, "reds", [11, 4], allowance=3).reasons

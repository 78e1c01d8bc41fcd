"""Eternal War, where one rule bears on a question that another owns."""

from itertools import permutations

import pytest

import geom
from tests.games.meeting import asker, blue, codes, house, red, strip
from tests.support import table

ask = asker("eternal-war")
A, FLYING = red("a", 10, 10, facing=0), {"tags": ["airborne"]}


class TestFiringFromWait:
    def watch(self, mover, path, *others):
        return ask([], [A, mover, *others], "watch", "a", "b", path)

    def test_it_needs_the_front_arc_somewhere_on_the_way(self):
        behind = self.watch(blue("b", 4, 16), [[8, 16]])
        assert (behind.seen, behind.allowed, codes(behind)[0]) == (True, False, "out-of-arc")
        assert self.watch(blue("b", 4, 16), [[12, 16], [4, 18]]).allowed

    def test_it_may_fire_at_a_charger_before_that_arrives(self):
        assert self.watch(blue("b", 16, 13), [[10.9, 10.44]]).allowed

    def test_a_hidden_mover_is_safe(self):
        assert (
            codes(self.watch(blue("b", 20, 8, tags=["hidden"]), [[20, 12]]))[0] == "target-hidden"
        )

    def test_it_may_pick_a_mover_that_breaks_cover_over_a_nearer_one_in_cover(self):
        walls = [
            {"id": "near", "box": [0.4, 2, 0.7], "at": [15.2, 6]},
            {"id": "far", "box": [0.4, 3, 0.7], "at": [19.2, 10]},
        ]
        models = [A, blue("n", 16, 5.6, unit="u"), blue("b", 20, 10, unit="u")]
        assert ask(walls, models, "watch", "a", "b", [[20, 14]]).allowed
        assert "not-priority" in codes(ask(walls, models, "watch", "a", "b", [[20, 10.2]]))

    def test_it_may_wait_for_a_firing_lane(self):
        friends = red("f", 13, 10.7), red("g", 13, 9.3)
        assert not self.watch(blue("b", 22, 10), [[20, 10]], *friends).allowed
        assert self.watch(blue("b", 22, 10), [[22, 22]], *friends).allowed


class TestIndirectFire:
    @pytest.mark.parametrize(("weapon", "hits"), [(["indirect"], ["b"]), ([], ["b", "c"])])
    def test_a_roof_keeps_it_off(self, weapon, hits):
        models = [A, blue("b", 23, 10, 3), blue("c", 24, 11, 0)]
        assert ask([house(24)], models, "template", "a", "b", "EX", weapon=weapon).hits == hits

    def test_camouflage_counts_only_in_sight(self):
        models = [A, blue("b", 31, 10, tags=["camouflage"]), red("o", 31, 22, facing=270)]
        assert ask([house(24)], models, "indirect", "o", "b").modifiers == {"camouflage": -2}
        assert ask([house(24)], models, "indirect", "a", "b").modifiers == {"speculative": -2}

    @pytest.mark.parametrize("thrown", [True, False])
    def test_a_trench_is_hard_cover_against_a_blind_shot(self, thrown):
        trench = strip("trench", 19, 22, 1.2, traits=["trench"])
        trench["wall"] = {"path": [[18.5, 0], [18.5, 20]], "height": 1.2, "thickness": 1}
        models = [A | {"height": 1.4}, blue("b", 20, 10, height=1.4, pose="crouched")]
        shot = ask([trench], [*models, red("o", 30, 10)], "indirect", "a", "b", thrown=thrown)
        assert (shot.allowed, shot.modifiers["cover"]) == (True, -4)

    def test_priority_and_aim_pass_over_one_who_cannot_be_shelled(self):
        canopy = {"id": "canopy", "box": [3, 3, 0.2], "at": [16, 10, 3]}
        table = [canopy], [A, blue("b", 16, 10), blue("c", 26, 18)]
        assert ask(*table, "targets", "a").priority == ["b"]
        assert ask(*table, "targets", "a", weapon=["indirect"]).priority == ["c"]
        assert ask(*table, "aim", "a", "EX", weapon=["indirect"]).target == "c"


class TestShots:
    @pytest.mark.parametrize(("tags", "priority"), [([], ["b", "c"]), (["vehicle"], ["b"])])
    def test_a_lone_vehicle_joins_no_squad(self, tags, priority):
        wall = {"id": "wall", "box": [0.4, 2, 1], "at": [18.5, 10]}
        squad = blue("c", 21, 14, unit="e"), blue("d", 22, 16, unit="e")
        targets = ask([wall], [A, blue("b", 20, 10, tags=tags), *squad], "targets", "a")
        assert targets.priority == priority

    @pytest.mark.parametrize(
        ("tags", "aside", "allowed"),
        [([], 1.1, False), (["sniper"], 1.1, True), (["sniper"], 0.9, False)],
    )
    def test_only_a_sniper_uses_a_lane_in_an_enemy_squad(self, tags, aside, allowed):
        squad = [
            blue(n, x, 10 + y, unit="e")
            for n, x, y in [("b", 24, 0), ("c", 21, aside), ("d", 21, -aside)]
        ]
        assert ask([], [A | {"tags": tags}, *squad], "shot", "a", "b").allowed == allowed

    @pytest.mark.parametrize(("y", "dead_ground"), [(11.1, True), (11.7, False)])
    def test_only_standing_on_stairs_cancels_dead_ground(self, y, dead_ground):
        tower = {"id": "tower", "kind": "building", "box": [3, 3, 4], "at": [20, 10]}
        steps = {"id": "steps", "stairs": {"path": [[20, 17], [20, 11.5]], "height": 4}}
        models = [red("a", 20, y, 4), blue("b", 16, y)]
        assert ask([tower, steps], models, "sight", "a", "b").dead_ground == dead_ground


class TestMoves:
    def test_it_ends_only_against_an_enemy_that_it_may_charge(self):
        models = [A, blue("b", 14, 10), blue("c", 10, 13)]
        assert ask([], models, "move", "a", [[10, 12]], allowance=4).legal
        assert codes(ask([], models, "move", "a", [[13, 10]], allowance=4))[0] == "not-a-charge"
        assert ask([], models, "move", "a", [[13, 10]], allowance=4, actions=3).actions == 2
        assert ask([], models, "move", "a", [[13, 10]], allowance=2, actions=2).legal

    def test_it_may_end_against_that_ones_neighbour_too(self):
        models = [A, blue("b", 13, 10, unit="e"), blue("c", 12.8, 11.6, unit="e")]
        between = [12.9 - 0.5872, 10.8 - 0.0734]
        assert ask([], models, "move", "a", [between], allowance=4).legal
        after = [red("a", *between), *models[1:]]
        assert all(ask([], after, "melee", "a", foe).allowed for foe in "bc")

    def test_a_route_climbs_a_tall_hedge(self):
        hedge = {"id": "hedge", "kind": "soft", "box": [0.3, 48, 2.2], "at": [12.1, 24]}
        route = ask([hedge], [A], "route", "a", [14, 10], allowance=5, actions=5)
        assert (route.legal, "climb" in codes(route)) == (True, True)

    @pytest.mark.parametrize(("kind", "actions"), [("building", 2), ("hill", 1)])
    def test_a_safe_jump_down_starts_an_action(self, kind, actions):
        dock = {"id": "dock", "kind": kind, "box": [8, 6, 0.8], "at": [8, 10]}
        move = ask([dock], [red("a", 9, 10, 0.8)], "move", "a", [[14, 10]], allowance=6)
        assert (move.actions, move.fall_damage, "nerve-test" in codes(move)) == (actions, 0, False)

    def test_stairs_made_of_blocks_are_no_jump(self):
        steps = [
            {
                "id": f"s{i}",
                "kind": "building",
                "box": [0.6, 3, 2 - i / 2],
                "at": [10.3 + 0.6 * i, 10],
            }
            for i in range(4)
        ]
        top = {"id": "top", "kind": "building", "box": [4, 3, 2], "at": [8, 10]}
        assert ask([top, *steps], [red("a", 9, 10, 2)], "move", "a", [[14, 10]], allowance=8).legal

    def test_it_may_run_up_to_a_wood_but_not_into_it(self):
        table, run = (
            ([strip("wood", 15, 20, 4, kind="woods")], [A]),
            {"allowance": 4, "manner": "run"},
        )
        assert ask(*table, "route", "a", "wood", **run).legal
        assert not ask(*table, "move", "a", [[14.6, 10]], **run).legal

    def test_it_may_go_into_a_crescent_but_not_through_it(self):
        spots = [(14, 10), (13.5, 12.8), (13.5, 7.2), (11, 14), (11, 6)]
        models = [A, *(blue(f"e{i}", *at, unit="e") for i, at in enumerate(spots))]
        assert ask([], models, "charge", "a", "e0", allowance=4).legal
        through = ask([], models, "move", "a", [[12, 11.4], [16, 11.4]], allowance=8)
        assert codes(through)[0] == "through-enemy-squad"

    def test_a_trample_may_end_where_its_victim_stood(self):
        models = [A | {"size": 4, "base": 2}, blue("b", 14, 10)]
        move = ask([], models, "move", "a", [[14, 10]], allowance=5, manner="trample")
        assert (move.legal, move.rammed) == (True, ["b"])


class TestFlyers:
    @pytest.mark.parametrize(("y", "legal"), [(10, False), (20, True)])
    def test_a_dive_comes_down_before_it_charges(self, y, legal):
        wall = {"id": "wall", "box": [0.5, 8, 1], "at": [13, y]}
        models = [red("a", 10, 10, 6, **FLYING), blue("b", 16, 10)]
        assert ask([wall], models, "charge", "a", "b", allowance=6).legal == legal

    @pytest.mark.parametrize(
        ("terrain", "z", "legal"),
        [([], 1, False), ([], 5, True), ([house(15, side=5, floor_height=2.5)], 1, True)],
    )
    def test_a_squad_in_the_open_fills_its_band(self, terrain, z, legal):
        squad = blue("b", 15, 10.8, unit="e"), blue("c", 15, 9.2, unit="e")
        models = [red("a", 10, 10, z, **FLYING), *squad]
        assert ask(terrain, models, "move", "a", [[20, 10]], allowance=10).legal == legal

    def test_it_dives_on_one_who_is_right_below(self):
        models = [red("a", 10, 10, 6, **FLYING), blue("b", 10.6, 10)]
        assert ask([], models, "charge", "a", "b", allowance=6).legal

    def test_it_charges_under_a_roof(self):
        models = [red("a", 22, 10, 1, height=1.4, **FLYING), blue("b", 25, 10)]
        assert ask([house(24)], models, "charge", "a", "b", allowance=6).legal

    def test_it_breaks_away_by_changing_band(self):
        models, order = (
            [red("a", 10, 10, 1, **FLYING), blue("b", 11, 10)],
            {"allowance": 4, "actions": 2},
        )
        assert codes(ask([], models, "move", "a", [[7, 10]], **order))[0] == "engaged"
        assert ask([], models, "move", "a", [[10, 10, 6], [7, 10]], **order).legal

    def test_one_that_hovers_indoors_stays_there(self):
        table = [house(24)], [A, blue("b", 24, 10, 0.5, height=1.4, **FLYING)]
        assert not ask(*table, "sight", "a", "b").visible
        assert ask(*table, "move", "b", [[25, 11]], allowance=4).path == [(25, 11, 0.5)]


@pytest.mark.parametrize(("pose", "legal"), [("standing", True), ("crouched", False)])
def test_crouching_narrows_the_front_for_a_countercharge(pose, legal):
    models = [A | {"pose": pose}, blue("b", 11.5, 14)]
    assert (
        ask([], models, "countercharge", "a", "b", allowance=4, target_allowance=4).legal == legal
    )


@pytest.mark.parametrize(("x", "stranded"), [(23, []), (30, ["left"])])
def test_a_leader_who_rides_leads_from_the_transport(x, stranded):
    rider = {"id": "boss", "side": "red", "unit": "u", "aboard": "apc", "tags": ["leader"]}
    models = [red("apc", 20, 20, base=3, tags=["vehicle"]), rider, red("left", x, 20, unit="u")]
    assert ask([], models, "coherency", "u").stranded == stranded


@pytest.mark.parametrize(("kind", "legal"), [("woods", False), ("smoke", True)])
def test_a_landing_zone_keeps_clear_of_a_wood(kind, legal):
    area = strip("area", 13, 20, 4, kind=kind)
    assert ask([area], [A], "deploy", "a", manner="parachute").legal == legal


@pytest.mark.parametrize("pose", ["standing", "prone"])
def test_a_wreck_blocks_as_the_vehicle_did_and_is_still_a_model(pose):
    hulk = blue("hulk", 15, 10, base={"rect": [4, 3]}, height=2.5, pose=pose)
    models = [A, hulk | {"tags": ["vehicle", "casualty"]}, blue("b", 20, 10)]
    assert not ask([], models, "sight", "a", "b").visible
    assert ask([], models, "sight", "a", "hulk").visible
    assert ask([], models, "stand", "hulk").legal


def test_a_wall_at_its_back_leaves_room_for_one_however_large():
    wall = {"id": "wall", "box": [0.5, 8, 4], "at": [14.75, 10]}
    models = [A | {"size": 5}, blue("b", 14, 10, facing=180)]
    assert ask([wall], models, "charge", "a", "b", allowance=4).legal


def test_a_refusal_says_when_it_is_actions_that_ran_out():
    wall = {"id": "wall", "box": [0.5, 8, 1], "at": [12, 10]}
    move = ask([wall], [A], "move", "a", [[14, 10]], allowance=100)
    assert move.reasons[0].text == "It takes 3 actions, and has 1."


class TestAMoveIntoContactGoesAsAChargeDoes:
    def test_not_round_a_rock(self):
        rock, models = {"id": "rock", "box": [0.4, 0.4, 2], "at": [12, 10]}, [A, blue("b", 14, 10)]
        path = [[12, 11], [13.2, 10.6]]
        assert ask([], models, "move", "a", path, allowance=6).legal
        assert "not-a-charge" in codes(ask([rock], models, "move", "a", path, allowance=6))
        assert ask([rock], models, "route", "a", "b", allowance=6, actions=2).actions == 2

    def test_not_up_a_hill(self):
        hill = {"id": "hill", "kind": "hill", "box": [4, 4, 0.5], "at": [14, 10]}
        move = ask([hill], [A, blue("b", 14, 10)], "move", "a", [[13, 10]], allowance=6)
        assert "not-a-charge" in codes(move)


DECK = {"id": "deck", "box": [6, 6, 0.3], "at": [24, 10, 3.5]}


class TestAFlyerStandsWhereItsMoveEnds:
    LOW = red("a", 22, 10, 0.4, **FLYING)

    def test_with_its_rim_under_an_eave(self):
        assert ask([DECK], [self.LOW], "move", "a", [[20.7, 10]], allowance=6).legal
        assert ask([DECK], [red("a", 20.7, 10, 0.4, **FLYING)], "stand", "a").legal

    def test_not_below_another_in_its_band(self):
        models = [self.LOW, red("f", 18, 10, 3, **FLYING)]
        assert not ask([DECK], models, "move", "a", [[18, 10, 0.4]], allowance=6).legal


def test_a_squadmate_upstairs_does_not_open_its_squad():
    deck = {"id": "deck", "box": [2, 2, 0.2], "at": [14, 10, 2.8]}
    squad = [blue(f"b{i}", 14, *at, unit="u") for i, at in enumerate([[7.5], [12.5], [10, 3]])]
    move = ask([deck], [red("a", 10, 11.3), *squad], "move", "a", [[18, 11.3]], allowance=9)
    assert "through-enemy-squad" in codes(move)


def test_a_move_takes_the_way_that_a_charge_past_a_crate_does():
    crate, models = {"id": "crate", "box": [1, 1, 2], "at": [12.85, 9.05]}, [A, blue("b", 15, 10)]
    charge = ask([crate], models, "charge", "a", "b", allowance=6)
    assert ask([crate], models, "move", "a", charge.waypoints, allowance=6).legal
    crate["at"] = [11.53, 10.88]
    assert ask([crate], models, "route", "a", "b", allowance=6, actions=2).actions == 1


class TestKindsOfModel:
    def test_an_individual_that_passes_its_test_charges_the_nearest_of_another_squad(self):
        hero = A | {"unit": "u", "tags": ["individual"]}
        enemies = blue("near", 10, 13), blue("b", 14, 10, unit="e"), blue("c", 15, 12, unit="e")
        models = [hero, red("f", 8, 8, unit="u"), *enemies]
        assert not ask([], models, "charge", "a", "b", allowance=6).legal
        assert ask([], models, "charge", "a", "b", allowance=6, passed_test=True).legal
        assert not ask([], models, "charge", "a", "c", allowance=6, passed_test=True).legal
        models[0] = hero | {"tags": []}
        assert not ask([], models, "charge", "a", "b", allowance=6, passed_test=True).legal

    @pytest.mark.parametrize(("gap", "picks"), [(8, ["b", "c"]), (5, ["b"])])
    @pytest.mark.parametrize("tag", ["elite", "support"])
    def test_a_lone_elite_or_support_model_is_no_individual(self, tag, gap, picks):
        models = [A | {"tags": [tag]}, blue("b", 11 + gap, 10), blue("c", 25, 20)]
        assert ask([], models, "targets", "a", weapon=["tactical-sense"]).priority == picks

    @pytest.mark.parametrize(("tagged", "observers"), [("o", ["o"]), ("p", [])])
    def test_only_a_forward_observer_observes_once_its_side_has_one(self, tagged, observers):
        friends = [red("o", 31, 22), red("p", 17, 10)]
        friends = [m | {"tags": ["forward-observer"] * (m["id"] == tagged)} for m in friends]
        shot = ask([house(24)], [A, blue("b", 31, 10), *friends], "indirect", "a", "b")
        assert (shot.observers, shot.allowed) == (observers, bool(observers))

    def test_each_other_observer_adds_to_a_fire_mission(self):
        others = [red(name, 10, y, tags=["forward-observer"]) for name, y in (("o", 14), ("p", 18))]
        assert ask([], [A, *others], "shot", "a", [20, 10], weapon=["fire-mission"]).modifier == 4

    def test_jump_jets_do_not_dive(self):
        models = [red("a", 10, 10, 6, tags=["airborne", "jump-jets"]), blue("b", 14, 10)]
        assert codes(ask([], models, "charge", "a", "b", allowance=6))[0] == "cannot-charge"

    def test_a_dazzled_model_sees_six_inches(self):
        models = [A | {"tags": ["dazzled"]}, blue("b", 17, 10), blue("c", 10, 17.5)]
        assert ask([], models, "targets", "a").targets == ["b"]

    def test_a_muzzle_flash_and_a_flyers_speed_count_for_a_lob_too(self):
        models = [A, blue("b", 20, 10, 6, tags=["airborne", "muzzle-flash"])]
        for question in "shot", "indirect":
            ruling = ask([], models, question, "a", "b", target_speed=6)
            assert ruling.modifiers == {"altitude": -1, "speed": -2, "muzzle-flash": 2}


def test_a_charge_stops_against_a_hidden_model_in_its_way():
    models = [A, blue("h", 13, 10, tags=["hidden"]), blue("b", 16, 10)]
    charge = ask([], models, "charge", "a", "b", allowance=8)
    assert (codes(charge)[0], charge.stopped_by) == ("meets-hidden", "h")
    assert charge.stopped_at == pytest.approx((12, 10, 0), abs=0.03)


def test_a_man_in_the_bundled_trench_is_charged_once_its_wall_is_crossed():
    rules, scene = geom.rules("eternal-war"), geom.load("trenches").move("hussar-1", [31.6, 15])
    assert not rules.charge(scene, "hussar-1", "trencher-3", allowance=4).legal
    assert rules.route(scene, "hussar-1", "trencher-3", allowance=4, actions=3).actions == 2
    inside = scene.move("hussar-1", [30.7, 10])
    assert rules.charge(inside, "hussar-1", "trencher-3", allowance=4).legal


class TestGround:
    def test_a_run_stops_to_cross_a_wall(self):
        wall = {"id": "wall", "box": [0.5, 8, 1], "at": [15, 10]}
        run = ask([wall], [A], "move", "a", [[20, 10]], allowance=3, actions=3, manner="run")
        assert (run.legal, run.actions) == (True, 3)

    def test_a_run_still_gets_onto_no_block(self):
        block = {"id": "block", "box": [4, 8, 1], "at": [15, 10]}
        run = ask([block], [A], "move", "a", [[15, 10]], allowance=3, actions=3, manner="run")
        assert codes(run)[0] == "cannot-run"

    @pytest.mark.parametrize(("y", "cost"), [(10, 8), (10.6, 12.6), (14, 13)])
    def test_a_path_is_normal_terrain_for_a_base_that_is_wholly_on_it(self, y, cost):
        outline = [[9, 9], [20, 9], [20, 11], [9, 11]]
        path = {"id": "path", "traits": ["path"], "area": {"outline": outline, "height": 0.05}}
        terrain = [strip("wood", 12, 16, 3, kind="woods"), path]
        move = ask(terrain, [red("a", 10, y)], "move", "a", [[18, y]], allowance=20)
        assert move.cost == pytest.approx(cost, abs=0.15)

    def test_a_path_is_one_however_it_is_laid_and_clears_no_wire(self):
        def path(west, east):
            outline = [[west, 9], [east, 9], [east, 11], [west, 11]]
            return {"id": f"p{west}", "traits": ["path"], "area": {"outline": outline, "height": 1}}

        terrain = [strip("wood", 12, 16, 3, kind="woods"), path(12, 14), path(14, 16)]
        assert ask(terrain, [A], "move", "a", [[18, 10]], allowance=6, manner="run").legal
        terrain.append(strip("wire", 13, 14, 1, traits=["wire"]))
        assert ask(terrain, [A], "move", "a", [[18, 10]], allowance=9, actions=4).actions == 3

    @pytest.mark.parametrize(("wading", "actions"), [(2, 2), (4, 1)])
    def test_deep_water_takes_actions(self, wading, actions):
        scene = table([strip("river", 10.5, 14.5, kind="water", traits=["deep"])], [A])
        move = geom.rules("eternal-war", wading=wading).move(scene, "a", [[15, 10]], allowance=20)
        assert move.actions == actions

    @pytest.mark.parametrize("ends", [*permutations([[16.5, 10, 0], [21.5, 10, 3]])])
    def test_a_buildings_stairs_take_one_action(self, ends):
        stairs = {"path": [[17, 10], [21, 10]], "height": 3}
        terrain = [house(24), {"id": "steps", "kind": "building", "stairs": stairs}]
        models = [red("a", *ends[0])]
        assert ask(terrain, models, "move", "a", [ends[1]], allowance=3).legal
        assert ask(terrain, models, "route", "a", ends[1], allowance=3).legal


def test_a_flyer_lands_on_a_path_in_a_wood():
    wood, path = strip("wood", 12, 20, 4, kind="woods"), strip("path", 14, 16, traits=["path"])
    flyer, order = red("a", 10, 10, 3, **FLYING), {"allowance": 6, "actions": 2}
    assert ask([wood, path], [flyer], "move", "a", [[15, 10, 0]], **order).legal
    assert not ask([wood], [flyer], "move", "a", [[15, 10, 0]], **order).legal


def test_a_break_away_is_no_charge():
    models = [A, blue("b", 11, 10), blue("c", 10, 15)]
    assert "not-a-charge" in codes(ask([], models, "move", "a", [[10, 14]], allowance=5))


def test_a_vehicle_tramples_no_hidden_model():
    tank = A | {"base": {"rect": [4, 2]}, "size": 4, "propulsion": "tracked"}
    models = [tank, blue("b", 13.5, 10, tags=["hidden"])]
    move = ask([], models, "move", "a", [[18, 10]], allowance=8, manner="trample")
    assert (move.legal, move.rammed) == (True, [])


@pytest.mark.parametrize(("end", "legal"), [([11, 10], False), ([12, 12], True)])
def test_a_leap_is_countercharged_only_if_it_passes_by(end, legal):
    order = {"allowance": 4, "target_allowance": 4.5, "path": [end], "manner": "leap"}
    assert ask([], [A, blue("b", 15, 10)], "countercharge", "a", "b", **order).legal == legal


def test_nobody_countercharges_up_a_hill():
    ramp = {"id": "ramp", "ramp": {"path": [[6, 10], [22, 10]], "width": 8, "height": 4}}
    order = {"allowance": 4, "target_allowance": 4}
    assert codes(ask([ramp], [A, blue("b", 14, 10)], "countercharge", "a", "b", **order)) == [
        "uphill"
    ]


def test_a_wreck_casts_the_shadow_of_its_whole_height():
    wreck = blue("w", 19, 10, base={"rect": [2, 4]}, height=4, tags=["vehicle", "casualty"])
    models = [A, red("o", 21.5, 20), wreck, blue("b", 21.5, 10)]
    assert codes(ask([], models, "indirect", "a", "b"))[0] == "terrain-shadow"


def test_a_vehicle_spots_all_round():
    models = [A | {"tags": ["vehicle"]}, blue("b", 4, 10, tags=["hidden"])]
    assert ask([], models, "spotting", "a", "b").allowed


@pytest.mark.parametrize(
    ("question", "given", "more"),
    [
        ("move", [[[10, 14]]], {"allowance": 4, "manner": "run"}),
        ("spotting", ["b"], {}),
        ("watch", ["b", [[16, 14]]], {}),
        ("countercharge", ["b"], {"allowance": 4, "target_allowance": 4}),
    ],
)
def test_what_a_necroorganic_model_may_not_do(question, given, more):
    models = [A | {"tags": ["necroorganic"]}, blue("b", 16, 10)]
    assert "necroorganic" in codes(ask([], models, question, "a", *given, **more))


@pytest.mark.parametrize(("tags", "is_alive"), [([], True), (["necroorganic"], False)])
def test_a_necroorganic_model_jumps_down_without_a_test_but_never_across(tags, is_alive):
    stream, block = strip("stream", 10.6, 12, kind="water"), {"box": [4, 4, 3], "at": [9, 10]}
    across = ask(
        [stream], [A | {"tags": tags}], "move", "a", [{"jump": [12.6, 10, 0]}], allowance=4
    )
    assert across.legal == is_alive
    for leg in [13, 10, 0], {"jump": [13, 10, 0]}:
        models = [red("a", 10, 10, 3, tags=tags)]
        down = ask([block | {"id": "block"}], models, "move", "a", [leg], allowance=4, actions=3)
        assert (down.legal, "nerve-test" in codes(down)) == (True, is_alive)


@pytest.mark.parametrize(("end", "legal"), [([8, 10], False), ([12, 10], False), ([8, 14], True)])
def test_a_trample_is_countercharged_only_from_the_side(end, legal):
    order = {"allowance": 4, "target_allowance": 8, "manner": "trample", "path": [end]}
    models = [A, blue("b", 15, 10, size=4, base=2)]
    assert ask([], models, "countercharge", "a", "b", **order).legal == legal


@pytest.mark.parametrize(
    ("tags", "centres", "modifiers"),
    [
        ([], [10], {"veil": -2}),
        (["aura-of-darkness"], [10], {}),
        (["aura-of-darkness"], [11, 10], {"veil": -2}),
    ],
)
def test_a_model_is_immune_to_its_own_aura_alone(tags, centres, modifiers):
    veil = {"kind": "veil", "cylinder": {"diameter": 6, "height": 3}}
    veils = [veil | {"id": f"veil{x}", "at": [x, 10]} for x in centres]
    blow = ask(veils, [A | {"tags": tags}, blue("b", 11, 10)], "melee", "a", "b")
    shot = ask(veils, [A | {"tags": tags}, blue("b", 12, 10)], "shot", "a", "b")
    assert blow.modifiers == modifiers
    assert ("camouflage" in shot.modifiers) == bool(modifiers)


@pytest.mark.parametrize(("tags", "modifier"), [([], 1), (["diving"], -1)])
def test_a_countercharge_at_a_diver_has_a_penalty_for_its_bonus(tags, modifier):
    models = [A, blue("b", 11, 10, tags=tags)]
    assert ask([], models, "melee", "a", "b", charged_from=[8, 10]).modifiers == {
        "charge": modifier
    }

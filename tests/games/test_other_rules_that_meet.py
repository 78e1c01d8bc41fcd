"""The other three games, where one rule bears on a question that another owns."""

import pytest

import geom
from tests.games.meeting import asker, blue, codes, house, red, strip
from tests.support import table

A = red("a", 10, 10)
_SQUARE = [[13.25, 9.25], [14.75, 9.25], [14.75, 10.75], [13.25, 10.75]]
COUNTER = {"id": "goal", "kind": "objective", "outline": _SQUARE}


class TestWarzoneEternal:
    ask = staticmethod(asker("warzone-eternal"))

    @pytest.mark.parametrize(("half", "legal"), [(0.75, False), (1.25, False), (1.5, True)])
    def test_an_objective_counter_is_impassable(self, half, legal):
        outline = [[14 + x * half, 10 + y * half] for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]
        scene = table([], [A], regions=[{"id": "goal", "kind": "objective", "outline": outline}])
        rules = geom.rules("warzone-eternal")
        assert rules.move(scene, "a", [[17, 10]], allowance=8).legal == legal
        assert rules.stand(scene.move("a", [14, 10]), "a").legal == legal
        assert rules.route(scene, "a", "goal", allowance=8).legal
        assert geom.rules("warzone").move(scene, "a", [[17, 10]], allowance=8).legal

    def test_a_reposition_may_end_against_a_counter(self):
        scene, rules = (
            table([], [A | {"at": [11, 10]}], regions=[COUNTER]),
            geom.rules("warzone-eternal"),
        )
        assert rules.move(scene, "a", [[12.74, 10]], allowance=5, manner="reposition").legal

    def test_a_counter_is_no_gap_to_jump(self):
        mud, models = strip("mud", 11.5, 16, traits=["rough"]), [A, blue("b", 18, 10)]
        scene = table([mud], models, regions=[COUNTER])
        assert not geom.rules("warzone-eternal").charge(scene, "a", "b", allowance=7).legal

    @pytest.mark.parametrize("x", [13, 14, 15])
    def test_a_counter_on_a_slope_is_impassable(self, x):
        ramp = {"id": "ramp", "ramp": {"path": [[6, 10], [22, 10]], "width": 8, "height": 6}}
        scene = table([ramp], [red("a", x, 10)], regions=[COUNTER])
        assert not geom.rules("warzone-eternal").stand(scene, "a").legal

    def test_a_route_crosses_a_hedge_that_is_in_two_parts(self):
        hedge = {"kind": "soft", "box": [0.3, 48, 1.1]}
        parts = [hedge | {"id": f"part{z}", "at": [12.1, 24, z]} for z in (0, 1.1)]
        assert self.ask(parts, [A], "route", "a", [14, 10], allowance=5, actions=5).legal

    @pytest.mark.parametrize(("east", "legal"), [(13.5, True), (15, False)])
    def test_a_charge_jumps_a_chasm(self, east, legal):
        chasm = strip("chasm", 12, east, traits=["impassable"])
        models = [red("a", 11, 10), blue("b", east + 2.5, 10)]
        assert self.ask([chasm], models, "charge", "a", "b", allowance=5).legal == legal

    def test_nothing_jumps_through_a_tall_impassable_area(self):
        thicket = strip("thicket", 12, 13.5, 5, traits=["impassable"])
        assert not self.ask([thicket], [A], "route", "a", [15, 10], allowance=8).legal

    @pytest.mark.parametrize(("x", "allowed"), [(20.8, False), (21.5, True)])
    def test_a_raised_spot_keeps_the_whole_clearance_from_a_wall(self, x, allowed):
        wall = {"id": "wall", "box": [0.5, 8, 4], "at": [19, 10]}
        stage = {"id": "stage", "traits": {"cover": False}, "box": [2, 2, 2.5], "at": [21, 10]}
        assert self.ask([wall, stage], [A], "indirect", "a", [x, 10, 2.5]).allowed == allowed


class TestWarsurge:
    ask = staticmethod(asker("warsurge"))

    @pytest.mark.parametrize(
        ("kind", "height", "legal"),
        [("hill", 0.6, True), ("hill", 1.5, False), ("hard", 0.6, False)],
    )
    def test_a_base_may_be_half_on_a_low_step_of_a_hill(self, kind, height, legal):
        terrace = {"id": "terrace", "kind": kind, "box": [10, 10, height], "at": [18, 10]}
        assert self.ask([terrace], [A], "move", "a", [[12.8, 10]], allowance=9).legal == legal
        assert self.ask([terrace], [red("a", 12.8, 10, height)], "stand", "a").legal == legal

    @pytest.mark.parametrize(("allowance", "legal"), [(5.1, True), (4.9, False)])
    def test_passengers_leave_a_hovering_transport_on_the_slant(self, allowance, legal):
        """The far side of the base is 3 from the hull in plan, and 4 below it."""
        skiff = red("skiff", 17, 10, 4, base={"rect": [5, 3]}, tags=["vehicle", "airborne"])
        order = {"transport": "skiff", "allowance": allowance}
        assert self.ask([], [skiff, red("p", 22, 10)], "deploy", "p", **order).legal == legal

    def test_a_flyer_charges_another_at_its_height(self):
        models = [red("a", 10, 10, 2, tags=["airborne"]), blue("b", 15, 10, 5, tags=["airborne"])]
        charge = self.ask([], models, "charge", "a", "b", allowance=6)
        assert (charge.legal, charge.cost) == (True, pytest.approx(5, abs=0.02))


def test_a_warfighter_soldier_who_is_down_does_not_attack():
    card = {"id": "card", "location": 1, "outline": [[0, 0], [24, 0], [24, 24], [0, 24]]}
    scene = table([], [A | {"tags": ["casualty"]}, blue("b", 12, 10)], regions=[card])
    rules = geom.rules("warfighter")
    assert codes(rules.shot(scene, "a", "b"))[0] == "shooter-down"
    assert rules.targets(scene, "a").targets == []


def test_a_warsurge_base_does_not_wobble_over_impassable_ground():
    hill = {"id": "hill", "kind": "hill", "box": [10, 10, 0.6], "at": [18, 10]}
    river, models = strip("river", 11, 13, traits=["impassable"]), [red("a", 12.7, 10, 0.6)]
    assert asker("warsurge")([hill], models, "stand", "a").legal
    assert not asker("warsurge")([hill, river], models, "stand", "a").legal


class TestWarzoneEternalReactions:
    ask = staticmethod(asker("warzone-eternal"))

    @pytest.mark.parametrize(("tags", "allowed"), [(["pinned"], True), ([], False)])
    def test_a_model_engaged_only_with_the_pinned_may_shoot_back(self, tags, allowed):
        models = [A, blue("b", 20, 10), blue("c", 9, 10, tags=tags)]
        assert not self.ask([], models, "shot", "a", "b").allowed
        assert self.ask([], models, "shot", "a", "b", weapon=["reaction"]).allowed == allowed

    def ambush(self, y, *, own=(), theirs=()):
        models = [A | {"tags": own}, blue("b", 2, y, tags=theirs)]
        order = {"allowance": 4, "target_allowance": 16, "path": [[18, y]]}
        return self.ask([], models, "countercharge", "a", "b", **order)

    def test_an_ambush_charge_halts_the_mover_where_it_first_comes_in_reach(self):
        assert self.ambush(14).meet["b"] == pytest.approx((7.1, 14, 0), abs=0.2)
        assert not self.ambush(15.5).legal
        assert codes(self.ambush(14, own=["pinned"])) == ["pinned"]

    def test_the_mover_gets_no_further_than_its_allowance(self):
        order = {"allowance": 4, "target_allowance": 4}
        assert not self.ask([], [A, blue("b", 40, 10)], "countercharge", "a", "b", **order).legal

    def test_a_flyer_is_seen_through_a_wall(self):
        wall, flying = {"id": "wall", "box": [0.5, 16, 5], "at": [12.5, 10]}, {"tags": ["airborne"]}
        order = {"allowance": 10, "target_allowance": 10, "path": [[15, 14]]}
        models = [A | flying, blue("b", 15, 6, **flying)]
        assert self.ask([wall], models, "countercharge", "a", "b", **order).legal

    def test_a_pinned_model_strikes_no_parting_blow(self):
        models = [A | {"tags": ["pinned"]}, blue("b", 11, 10)]
        assert not self.ask([], models, "melee", "a", "b", weapon=["reaction"]).allowed

    def test_only_a_flyer_charges_a_flyer(self):
        assert codes(self.ambush(14, theirs=["airborne"])) == ["cannot-charge"]
        assert self.ambush(14, own=["airborne"], theirs=["airborne"]).legal


class TestCounters:
    def scene(self, *at):
        circle = {"id": "goal", "kind": "objective", "circle": {"diameter": 2}, "at": list(at)}
        return table([house(10)], [red("a", 10, 10, 3)], regions=[circle])

    def test_a_counter_has_the_height_of_its_floor(self):
        rules = geom.rules("warsurge")
        assert rules.range(self.scene(10, 10), "a", "goal").distance == pytest.approx(3, abs=0.3)
        assert rules.within(self.scene(10, 10), "goal", 1).partly == []
        assert rules.within(self.scene(10, 10, 3), "goal", 1).partly == ["a"]

    @pytest.mark.parametrize(("z", "legal"), [(0, True), (3, False)])
    def test_a_model_may_deploy_on_the_floor_above_one(self, z, legal):
        scene, rules = self.scene(11.5, 10, z), geom.rules("warzone-eternal")
        assert rules.deploy(scene, "a", manner="alternative").legal == legal

    def test_a_circle_is_saved_as_one(self, tmp_path):
        geom.save(self.scene(10, 10, 3), tmp_path / "t.yaml")
        assert geom.load(tmp_path / "t.yaml").regions["goal"].form.circle.diameter == 2

    @pytest.mark.parametrize("region", [{}, {"circle": {"diameter": 2}}, COUNTER | {"at": [1, 1]}])
    def test_a_region_has_one_whole_shape(self, region):
        with pytest.raises(geom.GeomError, match="circle"):
            table(regions=[{"id": "goal"} | region])

    def test_a_crate_at_its_corner_does_not_raise_it_to_the_floor_above(self):
        crate = {"id": "crate", "box": [1, 1, 1], "at": [15.2, 11.2]}
        deck = {"id": "deck", "box": [8, 4, 0.2], "at": [14, 10, 2.3]}
        scene = table([crate, deck], [red("a", 14, 10, 2.5)], regions=[COUNTER])
        assert geom.rules("warzone-eternal").stand(scene, "a").legal


class TestWarsurgeUnits:
    ask = staticmethod(asker("warsurge"))

    def test_a_stranded_model_closes_up_even_if_immobile(self):
        squad = [red(f"m{x}", x, 10, unit="u", tags=["immobile"]) for x in (10, 12, 18)]
        order = {"allowance": 0, "manner": "close-up"}
        assert self.ask([], squad, "move", "m18", [[15, 10]], **order).legal
        assert codes(self.ask([], squad, "move", "m18", [[16, 10]], **order))[0] == "not-coherent"
        assert codes(self.ask([], squad, "move", "m10", [[10, 11]], **order))[0] == "no-gap"

    def test_it_is_placed_past_a_wall_but_no_further_than_it_must(self):
        wall = {"id": "wall", "box": [0.4, 12, 3], "at": [14.2, 10]}
        squad = [red(f"m{x}", x, 10, unit="u") for x in (8, 10, 16)]
        order = {"allowance": 9, "manner": "close-up"}
        for piece in wall, strip("lava", 14, 15, traits=["impassable"]):
            assert self.ask([piece], squad, "move", "m16", [[13, 10]], **order).legal
        assert codes(self.ask([wall], squad, "move", "m16", [[11, 12]], **order))[0] == "not-least"

    def test_a_unit_closes_up_to_the_enemy_once_its_front_has_fallen(self):
        fallen = red("f", 12, 10, unit="u", tags=["casualty"])
        models = [A | {"unit": "u"}, fallen, blue("b", 13, 10)]
        order = {"allowance": 6, "manner": "close-up"}
        assert self.ask([], models, "route", "a", "b", **order).legal
        assert codes(self.ask([], models, "move", "a", [[11, 10]], **order))[0] == "no-contact"

    @pytest.mark.parametrize(("x", "sides"), [(25.5, ["blue", "red"]), (26, ["red"])])
    def test_control_is_by_coherency_with_the_piece(self, x, sides):
        models = [red("a", 16, 10), blue("b", x, 10)]
        assert self.ask([house(20)], models, "within", "house", 2).control == sides

    @pytest.mark.parametrize(("x", "sides"), [(23, ["blue"]), (23.5, [])])
    def test_control_of_a_model_is_by_coherency_too(self, x, sides):
        models = [{"id": "bunker", "at": [20, 10]}, blue("b", x, 10)]
        assert self.ask([], models, "within", "bunker", 6).control == sides

    def test_passengers_control_their_bunker(self):
        models = [{"id": "bunker", "at": [20, 10]}, {"id": "b", "side": "blue", "aboard": "bunker"}]
        assert self.ask([], models, "within", "bunker", 2).control == ["blue"]

    def test_troops_land_from_a_boat_in_water_that_they_cannot_cross(self):
        boat = red("boat", 10, 10, base={"rect": [4, 2]})
        scene = table([strip("sea", 0, 12.2, kind="water")], [boat, red("a", 13.5, 10)])
        rules = geom.rules("warsurge", impassable_to={"a": ["water"]})
        assert rules.deploy(scene, "a", transport="boat", allowance=6).legal
        assert not rules.deploy(scene.move("a", [10, 13]), "a", transport="boat", allowance=6).legal

    def test_troops_do_not_get_out_of_a_truck_across_such_water(self):
        truck = red("truck", 10, 10, base={"rect": [4, 2]})
        scene = table([strip("river", 12.1, 14, kind="water")], [truck, red("a", 15, 10)])
        rules = geom.rules("warsurge", impassable_to={"a": ["water"]})
        assert not rules.deploy(scene, "a", transport="truck", allowance=6).legal

    def test_ground_may_be_impassable_to_some(self):
        scene = table([strip("sea", 12, 14, kind="water")], [A, blue("b", 10, 20)])
        rules = geom.rules("warsurge", impassable_to={"red": ["water"]})
        assert not rules.move(scene, "a", [[16, 10]], allowance=12).legal
        assert rules.move(scene, "b", [[16, 20]], allowance=12).legal


class TestWarfighter:
    def test_a_hostile_neither_moves_nor_lays_cards_as_a_soldier(self):
        rules, scene = geom.rules("warfighter"), geom.load("patrol")
        assert codes(rules.move(scene, "rifleman", [[17, 4]], allowance=3)) == ["hostile"]
        reach = rules.reach(scene.move("rifleman", [32, 4]), "rifleman", allowance=3)
        assert (len(reach.locations), reach.next_location) == (1, None)

    @pytest.mark.parametrize(
        "question",
        [
            *({"ask": name, "target": "guard"} for name in ("sight", "range", "shot")),
            *({"ask": name} for name in ("stand", "targets", "places", "viewshed")),
            {"ask": "within", "distance": 2},
            {"ask": "reach", "allowance": 2},
            {"ask": "sight_at", "positions": [[17, 3.4], [24.6, 4.2]]},
        ],
    )
    def test_scenery_and_heights_change_no_answer(self, question):
        bare = (patrol := geom.load("patrol")).remove(*patrol.terrain)
        rock = {"id": "rock", "box": [6, 6, 3], "at": [17, 5], "traits": ["impassable"]}
        cluttered = bare.add(terrain=[rock]).move("guard", [*bare.models["guard"].at[:2], 9])
        question = question | {"source": "scout"}
        assert geom.ask(cluttered, question) == geom.ask(bare, question)

    def test_a_range_has_no_inches(self):
        answer = geom.rules("warfighter").range(geom.load("patrol"), "scout", "guard")
        assert (answer.horizontal, answer.vertical) == (answer.distance, 0)


def test_a_warsurge_base_does_not_wobble_on_a_tall_narrow_ridge():
    ridge = {"id": "ridge", "kind": "hill", "box": [0.3, 6, 3], "at": [10, 10]}
    assert not asker("warsurge")([ridge], [red("a", 10, 10, 3)], "stand", "a").legal


@pytest.mark.parametrize(
    ("door", "model"),
    [
        (1.8, red("a", 11.8, 7.3, base={"oval": [2.36, 1.38]}, facing=90)),
        (1.95, red("a", 11.95, 7.3, base={"rect": [1.2, 1.2]}, facing=90)),
        (0, red("a", 10, 7.1, base=1.6)),
    ],
)
def test_a_base_in_a_narrow_doorway_is_not_stopped_by_what_it_does_not_touch(door, model):
    building = house(10, doors=[{"at": [door, -3], "open": True, "width": 1, "size": 3}])
    crate = {"id": "crate", "box": [1, 1, 1], "at": [11.2, 5.95]}
    terrain = [building] if door else [building, crate]
    assert asker("warzone")(terrain, [model | {"height": 1.4}], "stand", "a").legal

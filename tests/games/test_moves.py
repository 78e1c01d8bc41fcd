"""The standard model has a 1 in base and is 2 tall. It starts at (10, 10)."""

import math

import pytest

import geom
from tests.support import table

GAMES = ["warzone-eternal", "warzone", "eternal-war", "warsurge"]
A = {"id": "a", "side": "red", "unit": "alpha", "at": [10, 10]}


def patch(west, east, kind="water", **more):
    outline = [[west, 0], [east, 0], [east, 20], [west, 20]]
    return {"id": "patch", "kind": kind, "area": {"outline": outline, "height": 0}, **more}


def wall(height, x=12, **more):
    return {"id": "wall", "box": [0.5, 10, height], "at": [x, 10], **more}


def model(name, x, y, side="blue", **more):
    return {"id": name, "side": side, "at": [x, y], **more}


def move(game, path, allowance, terrain=(), others=(), mover=A, **more):
    scene = table(terrain, [mover, *others])
    return geom.rules(game).move(scene, "a", path, allowance=allowance, **more)


def block(size, x, name="block", **more):
    return {"id": name, "box": size, "at": [x, 10], **more}


def charge(game, target, allowance, terrain=(), others=(), mover=A):
    scene = table(terrain, [mover, target, *others])
    return geom.rules(game).charge(scene, "a", target["id"], allowance=allowance)


def warned(ruling):
    return [warning.code for warning in ruling.warnings]


def codes(ruling):
    return [reason.code for reason in ruling.reasons]


@pytest.mark.parametrize("game", GAMES)
class TestEveryGame:
    def test_the_allowance_is_inclusive_and_says_where_it_runs_out(self, game):
        assert move(game, [[13, 10], [13, 12]], 5).legal
        short = move(game, [[13, 10], [13, 14]], 5)
        assert (short.legal, codes(short)[0], short.length) == (False, "too-far", 7)
        assert short.stopped_at == pytest.approx((13, 12, 0), abs=0.001)

    def test_a_tall_wall_stops_it_at_contact_whatever_the_allowance(self, game):
        ruling = move(game, [[16, 10]], 100, [wall(3)])
        assert (ruling.legal, ruling.stopped_by, codes(ruling)[0]) == (False, "wall", "obstacle")
        assert ruling.stopped_at == pytest.approx((11.25, 10, 0), abs=0.03)

    @pytest.mark.parametrize("turn", [0, 37, 200])
    @pytest.mark.parametrize(("gap", "fits"), [(1.0, True), (0.9, False)])
    def test_the_base_must_fit_the_gap_at_any_angle(self, game, turn, gap, fits):
        def turned(x, y):
            cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
            return [20 + x * cos - y * sin, 20 + x * sin + y * cos]

        posts = [
            {
                "id": name,
                "box": [0.1, 2, 3],
                "at": turned(2, side * (1 + gap / 2)),
                "rotation": turn,
            }
            for name, side in (("left", 1), ("right", -1))
        ]
        assert move(game, [turned(4, 0)], 9, posts, mover=A | {"at": [20, 20]}).legal == fits

    def test_it_may_slide_along_a_wall_and_leave_one_that_it_overlaps(self, game):
        assert move(game, [[10, 14]], 5, [wall(3, x=10.75)]).legal
        assert move(game, [[8, 10]], 5, [wall(3, x=10.65)]).legal
        assert not move(game, [[13, 10]], 5, [wall(3, x=10.65)]).legal

    def test_a_long_base_goes_through_lengthwise(self, game):
        posts = [{"id": f"p{y}", "box": [0.5, 2, 3], "at": [13, y]} for y in (8.4, 11.6)]
        long = A | {"base": {"oval": [2, 1]}, "facing": 90}
        assert move(game, [[16, 10]], 6, posts, mover=long).legal

    @pytest.mark.parametrize(("spare", "fits"), [(0.1, True), (-0.1, False)])
    def test_it_needs_headroom(self, game, spare, fits):
        needed = 1 if game == "eternal-war" else 2  # Half its Size, or else its height.
        lintel = {"id": "lintel", "box": [0.5, 4, 3], "at": [12, 10, needed + spare]}
        assert move(game, [[14, 10]], 5, [lintel]).legal == fits

    def test_impassable_ground_may_be_touched_but_not_entered(self, game):
        lava = [patch(12, 14, traits=["impassable"])]
        assert move(game, [[11.5, 10]], 9, lava).legal
        assert move(game, [[11.6, 10]], 9, lava).stopped_by == "patch"

    def test_it_may_not_leave_the_table(self, game):
        assert move(game, [[0.5, 10]], 10).legal
        assert codes(move(game, [[0.4, 10]], 10))[0] == "off-table"

    def test_enemies_stop_it_and_squadmates_only_if_it_ends_on_them(self, game):
        mate = model("mate", 12, 10, "red", unit="alpha")
        assert move(game, [[14, 10]], 5, others=[model("foe", 12, 10)]).stopped_by == "foe"
        assert move(game, [[14, 10]], 5, others=[mate]).legal
        assert codes(move(game, [[12.5, 10]], 5, others=[mate])) == ["ends-on-model"]

    def test_it_cannot_end_on_a_hedge_or_on_the_edge_of_a_crate(self, game):
        assert "cannot-stand" in codes(move(game, [[12, 10]], 9, [wall(0.8, kind="soft")]))
        assert "cannot-stand" in codes(move(game, [[11.4, 10]], 9, [wall(0.8)]))

    def test_a_flyer_ignores_the_ground_but_not_a_tower(self, game):
        flyer = A | {"at": [10, 10, 3], "tags": ["airborne"]}
        z = 0 if game == "warzone-eternal" else 6  # There, a flight must end on a surface.
        low = wall(2, kind="building")
        over = move(game, [[14, 10, z]], 5, [low, patch(5, 20)], mover=flyer, actions=2)
        assert (over.legal, over.length) == (True, pytest.approx(5))
        assert move(game, [[12, 10, 3]], 5, [wall(9)], mover=flyer).stopped_by == "wall"
        past = move(game, [[14, 10]], 5, [wall(9)], mover=flyer)
        assert past.legal == (game == "warzone-eternal")

    def test_a_low_wall_is_no_stair_over_a_tall_one(self, game):
        walls = [wall(1.5, x=11.5) | {"id": "low"}, wall(3, x=12.2)]
        assert move(game, [[15, 10]], 9, walls, actions=9).stopped_by == "wall"

    def test_a_casualty_is_not_in_the_way(self, game):
        assert move(game, [[12, 10]], 5, others=[model("c", 12, 10, tags=["casualty"])]).legal

    def test_rough_ground_slows_only_the_actions_that_touch_it(self, game):
        ruling = move(game, [[19, 10]], 6, [patch(11, 11.2)], actions=2)
        assert (ruling.legal, ruling.actions) == (True, 2)
        assert not move(game, [[19, 10]], 6, [patch(5, 30)], actions=2).legal

    def test_the_top_of_a_stair_is_no_wall(self, game):
        treads = [
            {"id": f"t{i}", "box": [0.5, 4, 0.4 * (i + 1)], "at": [12 + i / 2, 10]}
            for i in range(6)
        ]
        assert move(game, [[14.5, 10]], 9, treads).legal

    def test_it_walks_up_a_stepped_hill(self, game):
        steps = [
            {"id": f"h{i}", "kind": "hill", "box": [9 - 2 * i, 9, 1], "at": [16, 10, i]}
            for i in range(3)
        ]
        ruling = move(game, [[16, 10]], 9, steps)
        assert (ruling.legal, ruling.path) == (True, [(16, 10, 3)])

    def test_it_walks_indoors_by_an_open_door(self, game):
        doors = [{"id": "door", "at": [-3, 0], "open": True}]
        scene = table(
            [{"id": "house", "building": {"size": [6, 6], "doors": doors}, "at": [15, 10]}], [A]
        )
        rules = geom.rules(game)
        assert rules.move(scene, "a", [[15, 10]], allowance=5).path == [(15, 10, 0)]
        assert rules.move(scene, "a", [[15, 10]], allowance=5).legal
        assert rules.move(scene.close("door"), "a", [[15, 10]], allowance=99).stopped_by == "house"

    def test_dangerous_ground_is_named(self, game):
        assert move(game, [[14, 10]], 9, [patch(12, 13, traits=["dangerous"])]).dangerous == [
            "patch"
        ]

    def test_standing_still_is_free(self, game):
        ruling = move(game, [[10, 10]], 5)
        assert (ruling.legal, ruling.length, ruling.cost) == (True, 0, 0)


@pytest.mark.parametrize(
    ("game", "allowance", "reach"),
    [
        ("warzone-eternal", 5, 3),
        ("warzone", 3, 1.5),
        ("warzone", 1.5, 1),
        ("eternal-war", 3, 2),
        ("warsurge", 9, 6),
        ("warsurge", 2, 1),
    ],
)
def test_rough_ground_leaves_the_reach_that_each_book_gives(game, allowance, reach):
    whole = move(game, [[10 + reach, 10]], allowance, [patch(5, 30)])
    assert (whole.legal, whole.cost) == (True, pytest.approx(allowance))
    assert not move(game, [[10.01 + reach, 10]], allowance, [patch(5, 30)]).legal


@pytest.mark.parametrize(
    ("game", "reach"), [("warzone-eternal", 3), ("warzone", 4), ("eternal-war", 4), ("warsurge", 4)]
)
def test_rough_ground_met_after_two_inches_of_six(game, reach):
    assert move(game, [[10 + reach, 10]], 6, [patch(12.5, 30)]).legal
    assert not move(game, [[10.01 + reach, 10]], 6, [patch(12.5, 30)]).legal


class TestWarzoneEternal:
    def go(self, *arguments, **more):
        return move("warzone-eternal", *arguments, **more)

    @pytest.mark.parametrize(("height", "cost"), [(1, 4), (1.1, 8), (2, 8)])
    def test_half_its_height_is_free_and_all_of_it_is_rough(self, height, cost):
        ruling = self.go([[14, 10]], 8, [wall(height)])
        assert (ruling.legal, ruling.cost) == (True, pytest.approx(cost))

    @pytest.mark.parametrize("piece", [patch(14.5, 20), wall(1.2, x=14.75)], ids=["area", "wall"])
    def test_rough_ground_slows_a_move_in_contact_but_not_one_up_to_it(self, piece):
        assert self.go([[14, 10]], 5, [piece]).legal
        assert not self.go([[14, 10], [14, 10.5]], 5, [piece]).legal
        assert not self.go([[14, 10], [13.5, 10]], 5, [piece]).legal

    def test_it_passes_only_friends_on_bases_no_larger(self):
        assert self.go([[14, 10]], 5, others=[model("pal", 12, 10, "red")]).legal
        assert (
            self.go([[14, 10]], 5, others=[model("ogre", 12, 10, "red", base=1.5)]).stopped_by
            == "ogre"
        )

    @pytest.mark.parametrize(("traits", "cost"), [([], 8), (["climbable"], 4)])
    def test_a_climb_costs_double_unless_climbable(self, traits, cost):
        tower = {"id": "tower", "box": [3, 3, 3], "at": [12, 10], "traits": traits}
        ruling = self.go([[11, 10]], 8, [tower])
        assert (ruling.legal, ruling.path, ruling.cost) == (
            True,
            [(11, 10, 3)],
            pytest.approx(cost, abs=0.05),
        )

    def test_a_climb_may_end_part_way_up_a_wall_but_not_in_the_air(self):
        assert self.go([[10, 10, 3]], 5, [wall(6, x=10.75)]).cost == 5
        assert self.go([[10, 10, 2.5]], 5, [wall(6, x=10.75)]).legal
        assert not self.go([[10, 10, 2.5]], 5).legal

    def test_a_short_climb_is_still_a_climb(self):
        assert self.go([[10, 10, 1.5]], 6, [wall(6, x=10.75)]).cost == 3

    @pytest.mark.parametrize(("height", "damage"), [(3, 0), (4, 12)])
    def test_a_fall_of_over_half_its_move_does_three_times_its_height(self, height, damage):
        ruling = self.go([[12, 10]], 6, [{"id": "tower", "box": [2, 2, height], "at": [10, 10]}])
        assert (ruling.legal, ruling.cost, ruling.fall_damage) == (
            True,
            pytest.approx(2 + height),
            damage,
        )

    def test_a_reposition_is_two_inches_and_ends_against_terrain(self):
        assert self.go([[12, 10]], 5, [wall(3, x=12.75)], manner="reposition").legal
        assert not self.go([[12.1, 10]], 5, [wall(3, x=12.85)], manner="reposition").legal
        assert (
            codes(self.go([[11, 10]], 5, [wall(3, x=12.75)], manner="reposition"))[0]
            == "not-to-terrain"
        )

    def test_a_forced_move_runs_along_the_line_of_centres_until_stopped(self):
        foe = [model("foe", 7, 6)]
        assert self.go("foe", 5, others=foe, manner="pushed").path == [pytest.approx((13, 14, 0))]
        pulled = self.go("foe", 9, others=foe, manner="pulled")
        assert (pulled.legal, pulled.stopped_by, pulled.length) == (
            True,
            "foe",
            pytest.approx(4, abs=0.03),
        )
        pushed = self.go([5, 10], 5, [wall(3)], manner="pushed")
        assert (pushed.stopped_by, pushed.length) == ("wall", pytest.approx(1.25, abs=0.03))

    def test_a_forced_move_goes_its_full_distance_over_a_ledge_or_rough_ground(self):
        tower = {"id": "tower", "box": [2, 2, 6], "at": [10, 10]}
        fallen = self.go([5, 10], 3, [tower], manner="pushed")
        assert (fallen.path, fallen.fall_damage) == ([(13, 10, 0)], 18)
        assert self.go([5, 10], 4, [patch(5, 30)], manner="pushed").path == [(14, 10, 0)]

    def test_a_forced_move_never_climbs_and_takes_one_point(self):
        tower = {"id": "tower", "box": [20, 4, 3], "at": [22, 10]}
        assert self.go([5, 10], 12, [tower], manner="pushed").stopped_by == "tower"
        with pytest.raises(geom.GeomError, match="one point"):
            self.go([[5, 10], [5, 5]], 3, manner="pushed")

    def test_a_reposition_is_two_inches_however_slow_the_model(self):
        assert self.go([[12, 10]], 1, [wall(3, x=12.75)], manner="reposition").legal


class TestWarzone:
    def go(self, *arguments, **more):
        return move("warzone", *arguments, **more)

    def test_each_inch_up_a_slope_costs_an_inch_more(self):
        hill = {"id": "hill", "hill": {"size": [20, 20], "height": 2, "slope": 30}, "at": [21, 10]}
        ruling = self.go([[20, 10]], 12, [hill])
        assert (ruling.legal, ruling.cost) == (True, pytest.approx(12, abs=1e-6))

    @pytest.mark.parametrize("game", ["warzone", "eternal-war"])
    def test_a_low_wall_takes_an_action_of_its_own(self, game):
        over = move(game, [[11.5, 10]], 3, [wall(1, x=10.75)])
        assert (over.legal, over.actions) == (True, 1)
        assert move(game, [[15, 10]], 3, [wall(1)]).actions == 3
        assert not move(game, [[15, 10]], 3, [wall(1)], actions=2).legal
        assert move(game, [[15, 10]], 3, [wall(1)], actions=3).legal

    @pytest.mark.parametrize("game", ["warzone", "eternal-war"])
    @pytest.mark.parametrize("path", [[[13.5, 18]], [[12, 10]]], ids=["aslant", "onto"])
    def test_a_low_wall_is_an_obstruction_however_it_is_met(self, game, path):
        long = wall(1) | {"box": [0.5, 20, 1]}
        assert "obstruction" in codes(move(game, path, 12, [long]))

    @pytest.mark.parametrize(
        ("unit", "gap", "legal"),
        [("x", 2, True), ("x", 1.9, False), ("y", 4, True), ("y", 3.9, False)],
    )
    def test_gaps_within_and_between_enemy_squads(self, unit, gap, legal):
        out = 0.5 + gap / 2
        foes = [model("p", 12, 10 + out, unit="x"), model("q", 12, 10 - out, unit=unit)]
        assert self.go([[14, 10]], 5, others=foes).legal == legal

    @pytest.mark.parametrize(("game", "needed"), [("warzone", 2), ("eternal-war", 4)])
    def test_the_gap_between_an_enemy_and_terrain(self, game, needed):
        def is_legal(gap):
            block = {"id": "block", "box": [2, 2, 3], "at": [12, 8.2]}
            return move(game, [[14, 10]], 5, [block], [model("p", 12, 9.7 + gap)]).legal

        assert is_legal(needed)
        assert not is_legal(needed - 0.1)

    def test_only_a_charge_may_end_in_contact(self):
        assert codes(self.go([[12, 10]], 5, others=[model("foe", 13, 10)])) == ["not-a-charge"]


class TestEternalWar:
    def go(self, *arguments, **more):
        return move("eternal-war", *arguments, **more)

    def test_a_move_of_three_runs_four_and_a_half(self):
        assert self.go([[14.5, 10]], 3, manner="run").legal
        assert not self.go([[14.51, 10]], 3, manner="run").legal

    @pytest.mark.parametrize(
        "scene",
        [
            {"terrain": [patch(11, 12)]},
            {"terrain": [wall(1)]},
            {"others": [model("mate", 12, 10, "red", unit="alpha")]},
            {"others": [model("foe", 15, 10)]},
            {"mover": A | {"tags": ["hidden"]}},
        ],
    )
    def test_what_may_be_walked_but_not_run(self, scene):
        assert self.go([[14, 10]], 6, actions=3, **scene).legal
        assert not self.go([[14, 10]], 6, manner="run", **scene).legal

    def test_never_through_an_enemy_squad_however_wide(self):
        foes = [model("p", 12, 16, unit="x"), model("q", 12, 4, unit="x")]
        assert codes(self.go([[14, 10]], 5, others=foes)) == ["through-enemy-squad"]

    def test_another_friendly_squad_needs_an_inch_even_for_a_small_base(self):
        def is_legal(gap):
            pals = [model(f"p{side}", 12, 10 + side * (0.5 + gap / 2), "red") for side in (1, -1)]
            return self.go([[14, 10]], 5, others=pals, mover=A | {"base": 0.5}).legal

        assert is_legal(1)
        assert not is_legal(0.9)

    @pytest.mark.parametrize("is_open", [True, False])
    def test_a_storey_by_an_open_hatch_takes_an_action(self, is_open):
        building = {"size": [8, 8], "floors": 2, "hatches": [{"at": [0, 0], "open": is_open}]}
        house = {"id": "house", "building": building, "at": [10, 10]}
        ruling = self.go([[10, 10, 3], [12, 10]], 3, [house], actions=2)
        assert ruling.legal == is_open
        assert ruling.path[-1] == pytest.approx((12, 10, 3))


class TestGroundUnderfoot:
    def test_to_touch_a_wreck_is_dangerous_and_slow_in_warzone_eternal(self):
        wreck = {"id": "wreck", "box": [12, 2, 3], "at": [12, 11.5]}
        terrain = [wreck | {"traits": ["dangerous", "rough"]}]
        along = move("warzone-eternal", [[13, 10]], 5, terrain)
        assert (along.legal, along.dangerous) == (True, ["wreck"])
        assert not move("warzone-eternal", [[14, 10]], 5, terrain).legal

    @pytest.mark.parametrize("game", GAMES)
    def test_a_base_may_not_end_perched_on_a_fence(self, game):
        fence, wide = block([0.1, 8, 0.9], 13), A | {"base": 2}
        assert "cannot-stand" in codes(move(game, [[13, 10]], 9, [fence], mover=wide, actions=3))

    def test_a_bridge_level_with_a_river_is_not_the_river(self):
        terrain = [block([4, 20, 0.125], 14, "river", kind="water"), block([5, 2, 0.125], 14)]
        assert move("warzone-eternal", [[18, 10]], 10, terrain).cost == pytest.approx(8, abs=0.02)

    @pytest.mark.parametrize(
        ("ignores", "legal"),
        [([], False), (["woods"], False), (["water"], True), (["rough"], True)],
    )
    def test_ground_that_it_ignores_does_not_slow_it(self, ignores, legal):
        mover = A | {"ignores": ignores}
        assert move("warzone", [[13.5, 10]], 4, [patch(5, 30)], mover=mover).legal == legal

    @pytest.mark.parametrize("game", GAMES)
    def test_glass_stops_it_and_a_curtain_does_not(self, game):
        assert move(game, [[15, 10]], 6, [wall(5, traits=["transparent"])]).stopped_by == "wall"
        assert move(game, [[15, 10]], 6, [wall(5, traits=["passable"])]).cost == pytest.approx(5)

    def test_a_slow_crawler_goes_an_inch_in_each_action_in_warzone(self):
        assert move("warzone", [[12, 10]], 1, mover=A | {"pose": "prone"}, actions=2).legal

    @pytest.mark.parametrize("game", ["warzone", "eternal-war"])
    @pytest.mark.parametrize("stops", [[], [[11.6, 10]], [[11.7, 10], [11.9, 10]]])
    def test_all_the_way_on_from_a_wall_is_paid_for(self, game, stops):
        """The base is clear of the wall at 11.5."""
        low = [wall(1, x=10.75)]
        assert move(game, [*stops, [14.45, 10]], 3, low, actions=2).legal
        assert not move(game, [*stops, [14.6, 10]], 3, low, actions=2).legal


class TestAmongEnemies:
    @pytest.mark.parametrize("path", [[[16, 10]], [[13, 10], [16, 10]]])
    def test_no_height_or_waypoint_opens_a_squad_in_eternal_war(self, path):
        foes = [model(f"e{y}", 13, y, unit="e", height=1.4) for y in (8.5, 11.5)]
        ruling = move("eternal-war", path, 6, others=foes, mover=A | {"height": 3, "size": 4})
        assert codes(ruling) == ["through-enemy-squad"]

    @pytest.mark.parametrize("kind", ["water", "woods"])
    def test_an_area_makes_a_gap_with_an_enemy_in_eternal_war(self, kind):
        outline = [[10, 11.2], [16, 11.2], [16, 15], [10, 15]]
        area = {"id": "area", "kind": kind, "area": {"outline": outline, "height": 0.1}}
        ruling = move("eternal-war", [[16, 10]], 6, [area], [model("e", 13, 8.2)])
        assert codes(ruling) == ["gap-too-narrow"]

    def test_a_locked_unit_may_not_swap_one_melee_for_another_in_warsurge(self):
        near, far = model("b", 11, 10, unit="s"), model("c", 4, 10, unit="t")
        assert codes(move("warsurge", [[5, 10]], 6, others=[near, far]))[0] == "engaged"
        assert not charge("warsurge", far, 6, others=[near]).legal

    @pytest.mark.parametrize(
        ("game", "code"),
        [
            ("warzone", "break-away"),
            ("eternal-war", "break-away"),
            ("warzone-eternal", "parting-blow"),
        ],
    )
    def test_it_is_told_the_risk_of_leaving_a_melee(self, game, code):
        ruling = move(game, [[14, 10]], 5, others=[model("b", 9, 10)])
        assert (ruling.legal, codes(ruling)[-1]) == (True, code)


class TestRulesOfCharging:
    @pytest.mark.parametrize("game", ["warzone", "eternal-war"])
    def test_attackers_total_four_times_the_size_of_the_target(self, game):
        big, target = A | {"size": 4}, model("b", 14, 10)
        pals = [model("p", 15, 10, "red", size=4), model("q", 14, 11, "red", size=4)]
        assert charge(game, target, 6, others=pals[:1], mover=big).legal
        assert codes(charge(game, target, 6, others=pals, mover=big))[0] == "crowded"

    def test_a_back_to_the_wall_halves_that_in_eternal_war(self):
        pals, big = [model("p", 14, 11, "red", size=4)], A | {"size": 4}
        target = model("b", 14, 10, facing=180)
        assert (
            codes(charge("eternal-war", target, 6, [wall(3, x=14.75)], pals, big))[0] == "crowded"
        )

    def test_an_individual_is_told_that_it_may_test_for_another_squad(self):
        ruling = charge("eternal-war", model("b", 14, 10), 6, others=[model("c", 10, 7)])
        assert (codes(ruling)[0], warned(ruling)) == ("not-nearest", ["individual"])

    @pytest.mark.parametrize("kind", ["hill", "ruins"])
    def test_eternal_war_has_no_charge_up_a_hill_rocky_or_not(self, kind):
        hill = {"id": "h", "kind": kind, "at": [16, 10], "hill": {"size": [12, 12], "height": 1.5}}
        ruling = charge(
            "eternal-war", model("b", 14.5, 10), 8, [hill], mover=A | {"at": [10.5, 10]}
        )
        assert "uphill" in codes(ruling)

    def test_up_any_other_rise_it_loses_its_bonus(self):
        dais = block([6, 6, 0.5], 15, kind="building")
        ruling = charge("eternal-war", model("b", 15, 10), 8, [dais])
        assert (ruling.legal, codes(ruling)[-1]) == (True, "no-bonus")

    @pytest.mark.parametrize("x", [18, 16.4])
    def test_a_wall_takes_the_action_that_a_charge_needs_in_warzone(self, x):
        long = block([0.25, 20, 0.5], 15)
        assert not charge("warzone", model("b", x, 10), 8, [long], mover=A | {"at": [12, 10]}).legal


def test_a_climb_part_of_the_way_down_starts_from_the_top():
    tower = {"id": "tower", "box": [3, 3, 9], "at": [10, 10], "traits": ["climbable"]}
    ruling = move(GAMES[0], [[12, 10, 6]], 6, [tower], mover=A | {"at": [11, 10, 9]}, actions=3)
    assert (ruling.legal, ruling.length) == (True, pytest.approx(4, abs=0.05))


def test_a_move_that_lacks_actions_and_not_inches_says_so():
    block = {"id": "block", "box": [4, 4, 3], "at": [10, 10]}
    ruling = move("eternal-war", [[14, 10]], 4, [block], mover=A | {"at": [10, 10, 3]})
    assert codes(ruling)[0] == "too-far"
    assert f"{ruling.actions} actions" in ruling.reasons[0].text


def test_warsurge_climbs_only_what_is_climbable_and_passes_only_its_own_unit():
    tower = {"id": "tower", "box": [3, 3, 3], "at": [12, 10]}
    assert not move("warsurge", [[12, 10]], 9, [tower]).legal
    assert move("warsurge", [[12, 10]], 9, [tower | {"traits": ["climbable"]}]).legal
    assert not move("warsurge", [[14, 10]], 9, others=[model("pal", 12, 10, "red")]).legal


class TestWarfighter:
    def enter(self, x, movement, entrance, **options):
        cards = [
            {
                "id": f"card{i}",
                "location": i,
                "entrance": entrance,
                "outline": [[west, 0], [west + 4, 0], [west + 4, 6], [west, 6]],
            }
            for i, west in enumerate((0, 4, 8), 1)
        ]
        scene = table(models=[model("a", 2, 3, "red"), model("gun", 6, 1)], regions=cards)
        return geom.rules("warfighter", **options).move(scene, "a", [x, 3], allowance=movement)

    @pytest.mark.parametrize(
        ("entrance", "penalty", "movement", "discards"),
        [(4, 0, 2, 2), (4, 0, 1, 3), (1, 2, 0, 3), (1, 1, 0, 2), (5, 0, 2 + 3, 0)],
    )
    def test_discards_are_entrance_and_penalties_less_movement(
        self, entrance, penalty, movement, discards
    ):
        ruling = self.enter(6, movement, entrance, entrance_penalties={"gun": penalty})
        assert (ruling.legal, ruling.discards) == (True, discards)

    def test_only_to_an_adjacent_card(self):
        assert not self.enter(10, 9, 1).legal


def test_a_long_base_that_keeps_its_facing_is_told_of_the_ground_that_it_sweeps():
    """Lengthwise it would miss the pond, but would end against the enemy."""
    rider = A | {"base": {"oval": [3, 1]}, "facing": 90, "tags": ["mounted"]}
    outline = [[11.5, 11], [13, 11], [13, 13], [11.5, 13]]
    pond = {"id": "pond", "kind": "water", "area": {"outline": outline, "height": 0}}
    lengthwise = move("warzone", [[14, 10]], 10, [pond], mover=rider)
    sideways = move("warzone", [[14, 10]], 10, [pond], [model("b", 16, 10)], rider)
    assert codes(lengthwise) == ["within-allowance"]
    assert codes(sideways) == ["within-allowance", "rough"]
    assert sideways.cost > lengthwise.cost


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"path": []}, "path"),
        ({"path": [[1]]}, r"path\[0\]"),
        ({"path": [[9e5, 0]]}, "shorter path"),
        ({"allowance": -1}, "allowance"),
        ({"manner": "runn"}, "run"),
        ({"actions": 0}, "actions"),
    ],
)
def test_bad_input_is_named(wrong, named):
    question = {
        "ask": "move",
        "game": "eternal-war",
        "source": "a",
        "path": [[12, 10]],
        "allowance": 5,
    }
    with pytest.raises(geom.GeomError, match=named):
        geom.ask(table(), question | wrong)

"""Places where a base just fits, or just does not. The mover is 1 wide and 2 tall."""

import math
from functools import partial

import numpy as np
import pytest

import geom
from tests.ground.tables import GAMES, corners
from tests.support import STANDARD_PAIR, table

MOVER = STANDARD_PAIR[0]
ROOM = [[5, 5], [5, 15], [15, 15], [15, 5], [5, 5]]
ROOF = {"id": "roof", "box": [10, 10, 0.25], "at": [10, 10, 3]}


@pytest.mark.parametrize("degrees", range(-40, 41, 8))
def test_a_refused_move_stops_where_the_model_may_stand(degrees):
    rules = GAMES["warsurge"]
    scene = table([{"id": "pier", "box": [3, 10, 2], "at": [10, 10]}], [MOVER])
    overhanging = [11.8, 10 + 1.8 * math.tan(math.radians(degrees))]
    move = rules.move(scene, "a", [overhanging], allowance=6)
    assert (move.legal, move.stopped_at[0]) == (False, pytest.approx(11.5, abs=0.03))
    assert rules.stand(scene.move("a", move.stopped_at), "a").legal


def test_a_model_is_put_down_alike_on_both_edges_of_a_bridge():
    scene = table(
        [{"id": "bridge", "bridge": {"path": [[12, 18], [24, 18]]}}], [MOVER | {"base": 2}]
    )
    south, north = (scene.move("a", [13.75, y]).position("a")[2] for y in (16.5, 19.5))
    assert south == pytest.approx(north)


@pytest.mark.parametrize("game", ["warzone", "eternal-war", "warsurge"])
def test_a_long_base_does_not_swing_over_an_enemy(game):
    tank = MOVER | {"base": {"rect": [4, 1]}}
    foe = {"id": "foe", "at": [11.2, 11.2], "base": 0.8, "side": "blue"}
    turned = GAMES[game].move(table([], [tank, foe]), "a", [[10, 10]], allowance=6, facing=90)
    assert (turned.legal, turned.stopped_by) == (False, "foe")


@pytest.mark.parametrize("game", ["warzone", "eternal-war"])
class TestEnemiesInHouses:
    def walk(self, game, *spots):
        house = {"size": [6, 6], "floor_height": 2.25, "windows": [[0, 3], [0, -3]]}
        houses = [{"id": f"h{y}", "at": [15, y], "building": house} for y in (6.3, 13.7)]
        foe = {"side": "blue", "height": 1.4}
        foes = [foe | {"id": f"foe{i}", "at": at} for i, at in enumerate(spots)]
        return GAMES[game].move(table(houses, [MOVER, *foes]), "a", [[20, 10]], allowance=10)

    def test_they_do_not_close_the_alley_outside(self, game):
        assert self.walk(game, [15, 8.5, 0], [15, 11.5, 0]).legal

    def test_one_in_the_open_still_flanks_a_gap(self, game):
        assert self.walk(game, [15, 8.5, 0], [18.6, 8.9]).reasons[0].code == "gap-too-narrow"


@pytest.mark.parametrize("game", ["warzone", "eternal-war"])
@pytest.mark.parametrize("size", [[1, 0.1, 1], [0.1, 0.1, 3], [0.4, 0.1, 0.3]], ids=str)
class TestWhatIsLowerOrThinnerThanAnEnemy:
    def stopped(self, game, terrain, *foes):
        foes = [{"id": f"foe{y}", "side": "blue", "unit": f"u{y}", "at": [15, y]} for y in foes]
        move = GAMES[game].move(table(terrain, [MOVER, *foes]), "a", [[20, 10]], allowance=10)
        return move.reasons[0].code

    def test_it_opens_no_gap_to_another(self, game, size):
        covers = [{"id": f"c{y}", "box": size, "at": [15, y]} for y in (9.1, 10.9)]
        assert self.stopped(game, covers, 8.4, 11.6) == "gap-too-narrow"

    def test_it_opens_no_gap_to_a_wall(self, game, size):
        wall = {"id": "wall", "box": [6, 0.5, 3], "at": [15, 10.9]}
        cover = {"id": "cover", "box": size, "at": [15, 9.1]}
        assert self.stopped(game, [wall, cover], 8.4) == "gap-too-narrow"


@pytest.mark.parametrize(("z", "cover"), [(1.75, 0.1), (2.75, 0.5)])
def test_a_deck_over_a_gap_does_not_open_it(z, cover):
    deck = {"id": "deck", "box": [8, 1, 0.25], "at": [15, 10, z]}
    covers = [{"id": f"c{y}", "box": [2, 0.1, cover], "at": [15, y]} for y in (9.3, 10.7)]
    foes = [{"id": f"foe{y}", "side": "blue", "at": [15, y]} for y in (8.7, 11.3)]
    scene = table([deck, *covers], [MOVER | {"height": 1.5}, *foes])
    move = GAMES["warzone"].move(scene, "a", [[20, 10]], allowance=10)
    assert move.reasons[0].code == "gap-too-narrow"


@pytest.mark.parametrize(("y", "is_legal"), [(18.8, True), (24, False)])
def test_a_joint_in_a_wall_is_no_side_of_a_gap(y, is_legal):
    halves = [{"id": f"wall{y}", "box": [0.25, 6, 3], "at": [10, y]} for y in (15, 21)]
    foe = {"id": "foe", "side": "blue", "at": [13, 20]}
    scene = table(halves, [MOVER | {"at": [11, 14]}, foe])
    assert GAMES["eternal-war"].move(scene, "a", [[11, y]], allowance=12).legal == is_legal


@pytest.mark.parametrize("by_way_of", [[], [[13.65, 16.9]]])
def test_a_model_that_has_passed_over_an_enemy_does_not_come_down_through_it(by_way_of):
    house = {"id": "house", "at": [12, 23], "building": {"size": [6, 6]}}
    steps = {"id": "steps", "stairs": {"path": [[12, 16], [12, 20]], "height": 3}}
    rider = MOVER | {"at": [12.25, 20.75, 3], "base": {"oval": [2.4, 1.4]}, "facing": 90}
    foe = {"id": "foe", "side": "blue", "at": [13.75, 18.25], "base": {"rect": [1, 1]}}
    scene, path = table([house, steps], [rider, foe]), [*by_way_of, [14.25, 15.25]]
    assert GAMES["warzone-eternal"].move(scene, "a", path, allowance=6).stopped_by == "foe"


def test_infantry_that_pass_a_ruins_walls_still_step_onto_its_low_floor():
    scene = table([{"id": "slab", "kind": "ruins", "box": [4, 40, 0.5], "at": [13, 20]}], [MOVER])
    rules = GAMES["ruined-city"]
    move = rules.move(scene, "a", [[13, 10]], allowance=6)
    assert (move.legal, move.path[-1][2]) == (True, 0.5)
    assert rules.route(scene, "a", [13, 10], allowance=6).cost == pytest.approx(3)


@pytest.mark.parametrize("game", GAMES)
def test_what_is_far_up_a_ramp_is_judged_afresh_after_a_low_wall(game):
    terrain = [
        {"id": "low", "box": [0.5, 4, 1], "at": [11, 10]},
        {"id": "ramp", "ramp": {"path": [[11.25, 10], [15.25, 10]], "height": 3, "width": 4}},
        {"id": "landing", "box": [3, 4, 3.2], "at": [16.5, 10]},
    ]
    scene, path = table(terrain, [MOVER | {"height": 1.5}]), [[14, 10], [14.2, 10.1], [17, 10.1]]
    walled = scene.add(terrain=[{"id": "tall", "box": [0.1, 4, 9], "at": [15, 10]}])
    up, through = (GAMES[game].move(s, "a", path, allowance=12, actions=9) for s in (scene, walled))
    assert (up.legal, up.path[-1][2]) == (True, pytest.approx(3.2)), up.reasons
    assert (through.legal, through.stopped_by) == (False, "tall")


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("gap", [2, 6])
def test_waypoints_in_the_air_are_no_bridge(game, gap):
    towers = [{"id": f"t{x}", "box": [4, 4, 4], "at": [x, 10]} for x in (10, 14 + gap)]
    path = [[x, 10, 4] for x in (*np.arange(12.7, 12 + gap, 0.6), 13 + gap)]
    assert not GAMES[game].move(table(towers, [MOVER]), "a", path, allowance=12).legal


@pytest.mark.parametrize("game", ["warzone", "warzone-eternal"])
def test_a_climber_that_leaves_the_wall_falls(game):
    towers = [{"id": f"t{x}", "box": [4, 4, 5], "at": [x, 10]} for x in (10, 16.8)]
    move = partial(GAMES[game].move, table(towers, [MOVER]), "a", allowance=6, actions=9)
    down = move([[12.9, 10, 4.7], [12.9, 10, 0]])
    assert (down.legal, down.fall_damage) == (True, 0)
    assert move([[12.9, 10, 4.7], [15.8, 10, 5]]).fall_damage > 0
    gliding = [[7.1 - 0.15 * i, 10, 4.7 - 0.26 * i] for i in range(18)]
    assert not move([*gliding, [4.55, 10, 0]]).legal


@pytest.mark.parametrize("game", GAMES)
def test_a_window_is_no_way_up_through_a_ceiling_nor_past_an_enemy(game):
    window = {"id": "window", "at": [-4, 0], "width": 1.5, "height": 1.7, "sill": 0.5, "size": 3}
    house = {"size": [8, 6], "floors": 2, "windows": [window]}
    scene = table([{"id": "house", "at": [16, 10], "building": house}], [MOVER | {"height": 1.6}])
    shelved = scene.add(terrain=[{"id": "shelf", "box": [2, 2, 0.1], "at": [13.3, 10, 1.4]}])
    guarded = scene.add(models=[{"id": "foe", "at": [12.125, 10, 0.5], "base": 0.2}])
    moves = [
        GAMES[game].move(s, "a", ["window"], allowance=9, actions=3)
        for s in (scene, shelved, guarded)
    ]
    assert [move.stopped_by for move in moves] == [None, "house", "foe"]


@pytest.mark.parametrize("x", [11.2, 11.6], ids=["beside a door", "clear of it"])
def test_a_flyer_is_its_whole_size_wherever_it_sets_out(x):
    door = {"at": [10, 10], "width": 1.5, "height": 2, "size": 4, "open": True}
    terrain = [{"id": "wall", "wall": {"path": [[10, 5], [10, 15]], "height": 3, "doors": [door]}}]
    terrain += [{"id": f"post{y}", "box": [1, 4, 9], "at": [15, y]} for y in (7.6, 12.4)]
    flyer = MOVER | {"at": [x, 10, 0], "base": 2, "height": 1, "tags": ["airborne"]}
    assert not GAMES["warzone"].move(table(terrain, [flyer]), "a", [[18, 10]], allowance=12).legal


@pytest.mark.parametrize(("gap", "is_legal"), [(1.6, False), (2.2, True)])
def test_a_flyer_that_starts_in_a_wall_is_its_whole_size_once_it_is_out(gap, is_legal):
    terrain = [
        {"id": f"post{i}", "box": [1, 4, 9], "at": [15, 10 + i * (2 + gap / 2)]} for i in (-1, 1)
    ]
    terrain += [{"id": "wall", "box": [1, 4, 9], "at": [8.8, 10]}]
    flyer = MOVER | {"at": [10, 10, 2], "base": 2, "tags": ["airborne"]}
    move = GAMES["warsurge"].move(table(terrain, [flyer]), "a", [[18, 10, 1]], allowance=12)
    assert move.legal == is_legal


def test_a_narrow_ledge_under_rough_ground_does_not_break_a_fall():
    tower = {"id": "tower", "box": [4, 4, 4], "at": [10, 10], "traits": ["rough"]}
    scene = table([tower, {"id": "ledge", "box": [0.1, 4, 2], "at": [12.05, 10]}], [MOVER])
    move = GAMES["warzone-eternal"].move(scene, "a", [[14, 10]], allowance=6, actions=6)
    assert move.fall_damage == 12


def test_a_leap_onto_a_roof_does_not_go_through_an_enemy_there():
    foe = {"id": "foe", "at": [11.5, 10, 2], "base": 0.8, "size": 4, "side": "blue"}
    scene = table([{"id": "roof", "box": [4, 4, 2], "at": [13, 10]}], [MOVER | {"size": 3}, foe])
    leap = GAMES["eternal-war"].move(scene, "a", [[12.7, 10, 2]], allowance=12, manner="leap")
    assert leap.stopped_by == "foe"


@pytest.mark.parametrize(
    ("game", "piece", "model"),
    [
        (
            "warsurge",
            {
                "traits": ["rough"],
                "area": {"outline": corners(3, 4), "height": 0},
                "at": [8.5, 9.75],
            },
            {"at": [10.25, 10.25], "base": {"rect": [3, 1.5]}, "facing": 270},
        ),
        ("eternal-war", {"box": [2, 2, 1.6], "at": [10, 10]}, {"tags": ["airborne"]}),
        (
            "warzone",
            {"bridge": {"path": [[9, 12], [14.5, 12]], "height": 0.75, "parapet": 0.5}},
            {"at": [8.25, 8.25, 0.5625], "tags": ["airborne"]},
        ),
    ],
    ids=["an action that ends at a bend", "a flyer that has landed", "a flyer that skims a ramp"],
)
def test_move_agrees_with_every_way_that_reach_gives(game, piece, model):
    rules, scene = GAMES[game], table([piece | {"id": "piece"}], [MOVER | model])
    reach = rules.reach(scene, "a", **(order := {"allowance": 2, "actions": 2}))
    moves = [rules.move(scene, "a", reach.path(i), **order) for i in range(len(reach.cost))]
    assert {move.legal for move in moves} == {True}
    assert [move.cost for move in moves] == pytest.approx(reach.cost.tolist())
    assert np.allclose([move.path[-1] for move in moves], reach.places)


@pytest.mark.parametrize("game", ["warzone-eternal", "warzone", "eternal-war"])
class TestAModelThatIsPartOfTheWayUpAWall:
    def move(self, game, z, path, actions):
        scene = table(
            [{"id": "tower", "box": [6, 6, 9], "at": [13.5, 10]}], [MOVER | {"at": [10, 10, z]}]
        )
        return GAMES[game].move(scene, "a", path, allowance=6, actions=actions)

    def test_it_climbs_on_to_the_top(self, game):
        move = self.move(game, 8.2, [[11, 10]], 1)
        assert (move.legal, move.fall_damage, move.reasons[-1].code) == (True, 0, "climb")

    @pytest.mark.parametrize("z", [4, 5])
    def test_it_may_shift_along_the_wall(self, game, z):
        assert self.move(game, 4, [[10, 10.5, z]], 2).legal


def test_a_model_that_leaves_a_wall_ends_no_action_on_a_friend():
    tower = {"id": "tower", "box": [6, 6, 9], "at": [13.5, 10]}
    friend = MOVER | {"id": "friend", "at": [10, 11.1, 4]}
    scene = table([tower], [MOVER | {"at": [10, 10, 4]}, friend])
    move = partial(GAMES["warzone-eternal"].move, scene, "a", [[10, 12.2, 4]], actions=3)
    assert (move(allowance=3).legal, move(allowance=1).legal) == (True, False)


@pytest.mark.parametrize("base", [2, {"oval": [2, 1.2]}, {"rect": [2, 1.5]}], ids=str)
@pytest.mark.parametrize(("z", "to"), [(3, 0), (0, 3)])
def test_a_hatch_that_is_hard_by_a_wall_passes_a_model_by_its_size(base, z, to):
    house = {"outline": corners(10, 10), "floor_height": 3}
    house["hatches"] = [{"at": [3.9, 0], "size": 3, "open": True}]
    model = MOVER | {"base": base, "size": 3, "at": {"xy": [11, 10], "near": z}}
    scene = table([{"id": "house", "building": house, "at": [10, 10]}], [model])
    rules, order = GAMES["warzone"], {"allowance": 4, "actions": 3}
    move = rules.move(scene, "a", list(scene.openings), **order)
    assert (move.legal, move.actions, move.path[-1][2]) == (True, 2, to)
    assert rules.route(scene, "a", [11, 10, to], **order).legal
    assert not rules.move(scene, "a", [[14.3, 10, 0]], **order).legal


def test_a_straight_climb_takes_a_ladder_that_is_against_the_wall():
    tower = {"id": "tower", "box": [6, 6, 4], "at": [13.6, 10]}
    ladder = {"id": "ladder", "box": [0.1, 1, 4], "at": [10.55, 10], "traits": ["climbable"]}
    for terrain in [tower, ladder], [ladder, tower]:
        assert (
            GAMES["warsurge"]
            .move(table(terrain, [MOVER]), "a", [[10, 10, 4], [12, 10]], allowance=8)
            .legal
        )


@pytest.mark.parametrize("z", [0, 3])
def test_the_walk_to_a_wide_hatch_is_an_action_both_up_and_down(z):
    house = {"size": [12, 12], "hatches": [{"id": "hatch", "at": [0, 0], "size": 6, "open": True}]}
    scene = table([{"id": "house", "at": [10, 10], "building": house}], [MOVER])
    x = 10 - scene.openings["hatch"].length / 2 - 0.5 - 0.9
    assert (
        GAMES["warzone"].move(scene.move("a", [x, 10, z]), "a", ["hatch"], allowance=5).actions == 2
    )


class TestACrossingThatIsAnAction:
    @pytest.mark.parametrize(
        ("game", "fall"), [("eternal-war", 9), ("warzone", 4), ("warzone-eternal", 0)]
    )
    def test_a_model_leaves_a_roof_over_its_parapet(self, game, fall):
        house = {"id": "house", "at": [9, 10], "building": {"size": [6, 6], "parapet": 0.75}}
        scene = table([house], [MOVER | {"at": [10, 10, 3], "height": 1.25}])
        move = GAMES[game].move(scene, "a", [[14, 10]], allowance=6, actions=4)
        assert (move.legal, move.fall_damage) == (True, fall)

    @pytest.mark.parametrize("actions", [1, 2])
    def test_it_goes_on_to_the_far_side_of_a_thick_hedge(self, actions):
        hedge = {"id": "hedge", "kind": "soft", "box": [3, 36, 1], "at": [12, 18]}
        scene, rules = table([hedge], [MOVER]), GAMES["eternal-war"]
        across, on = (
            rules.move(scene, "a", [[x, 10]], allowance=6, actions=actions) for x in (14, 16)
        )
        assert [(across.legal, across.actions), (on.legal, on.actions)] == [
            (True, 1),
            (actions == 2, 2),
        ]

    def test_it_goes_on_into_wire_that_is_right_behind(self):
        hedge = {"id": "hedge", "kind": "soft", "box": [1, 8, 1], "at": [12, 10]}
        wire = {"id": "wire", "traits": ["wire"], "box": [1, 8, 1], "at": [13.5, 10]}
        scene = table([hedge, wire], [MOVER])
        move = GAMES["eternal-war"].move(scene, "a", [[17, 10]], allowance=6, actions=9)
        assert (move.legal, move.actions) == (True, 4)

    def test_it_goes_on_from_wire_over_a_wall_that_is_right_behind(self):
        wire = {"id": "wire", "traits": ["wire"], "box": [1, 8, 0.8], "at": [11, 10]}
        wall = {"id": "wall", "box": [0.25, 8, 0.8], "at": [12, 10]}
        scene = table([wire, wall], [MOVER])
        assert GAMES["eternal-war"].move(scene, "a", [[14, 10]], allowance=5, actions=9).legal

    def test_a_rough_wall_does_not_slow_the_action_after_it(self):
        scene = table(
            [{"id": "wall", "kind": "ruins", "box": [0.5, 20, 0.5], "at": [10.75, 10]}], [MOVER]
        )
        move = GAMES["warzone"].move(scene, "a", [[16, 10]], allowance=5, actions=2)
        assert (move.legal, move.cost) == (True, pytest.approx(9.5, abs=0.01))

    @pytest.mark.parametrize("x", [12.1, 12.25, 12.26])
    def test_no_action_is_spent_on_coming_up_to_a_parapet(self, x):
        house = {"id": "house", "at": [10, 10], "building": {"size": [6, 6], "parapet": 1.1}}
        scene = table([house], [MOVER | {"at": [x, 10, 3]}])
        assert GAMES["warzone-eternal"].move(scene, "a", [[13.6, 10]], allowance=5, actions=2).legal

    def test_it_does_not_go_on_past_a_friend(self):
        wall = {"id": "wall", "box": [0.25, 8, 1], "at": [10.875, 10]}
        scene = table(
            [wall], [MOVER | {"unit": "u"}, MOVER | {"id": "mate", "at": [11.5, 10], "unit": "u"}]
        )
        move = GAMES["warzone"].move(scene, "a", [[15, 10]], allowance=6, actions=3)
        assert (move.legal, move.stopped_by) == (False, "mate")


class TestAFlyerThatIgnoresTerrain:
    def flight(self, terrain, *walls, path=((18, 12),)):
        walls = [{"id": f"wall{i}", "wall": {"path": p, "height": 3}} for i, p in enumerate(walls)]
        flyer = MOVER | {"at": [12, 12, 0], "tags": ["airborne"], "height": 1}
        scene = table([*terrain, *walls], [flyer])
        return GAMES["warzone-eternal"].move(scene, "a", path, allowance=10)

    def test_it_leaves_a_room_whose_way_out_is_round_a_corner(self):
        walls = [[13, 5], [5, 5], [5, 15], [15, 15], [15, 5]]
        assert self.flight([ROOF], walls, [[15, 8], [8, 8]]).legal

    @pytest.mark.parametrize("crack", [0, 0.002])
    def test_it_stays_in_a_closed_room_whose_roof_is_in_two_parts(self, crack):
        roof = [
            {"id": f"roof{i}", "box": [width, 10, 0.25], "at": [x, 10, 3]}
            for i, (width, x) in enumerate([(7, 8.5 - crack / 2), (3, 13.5 + crack / 2)])
        ]
        flight = self.flight(roof, ROOM)
        assert (flight.reasons[0].code, flight.stopped_at[0] < 15) == ("enclosed", True)

    def test_it_does_not_leave_by_waypoints_on_the_faces_of_a_wall(self):
        path = [[14.875, 12], [15.125, 12], [18, 12]]
        assert self.flight([ROOF], ROOM, path=path).reasons[0].code == "enclosed"

    def test_it_flies_past_a_post_in_a_closed_room(self):
        post = {"id": "post", "box": [0.5, 0.5, 3], "at": [10, 12]}
        assert self.flight([ROOF, post], ROOM, path=[[10, 12], [8, 12]]).legal

    def test_it_does_not_leave_for_a_slope_at_whatever_height_it_is_sent_to(self):
        ramp = {"id": "ramp", "ramp": {"path": [[17, 12], [23, 12]], "width": 4, "height": 3}}
        paths = [[[19.5, 12, z]] for z in np.arange(1.4, 1.6, 0.01)]
        assert not any(self.flight([ROOF, ramp], ROOM, path=path).legal for path in paths)

    @pytest.mark.parametrize("by_way_of", [[], [[10, 12]], [[10, 12, 0]]])
    def test_it_crosses_a_closed_room_but_ends_no_action_in_it(self, by_way_of):
        walls = {"id": "walls", "wall": {"path": ROOM, "height": 3}}
        scene = table([ROOF, walls], [MOVER | {"at": [18, 12], "tags": ["airborne"]}])
        fly = partial(GAMES["warzone-eternal"].move, scene, "a", [*by_way_of, [2, 12]], actions=2)
        assert (fly(allowance=16).legal, fly(allowance=8).legal) == (True, False)

    def test_it_stays_on_a_roof_if_it_is_given_no_height(self):
        scene = table([ROOF], [MOVER | {"at": [12, 12, 3.25], "tags": ["airborne"]}])
        rules = GAMES["warzone-eternal"]
        assert rules.move(scene, "a", [[8, 12]], allowance=6).path == [(8, 12, 3.25)]
        assert rules.route(scene, "a", [8, 12], allowance=6).path[-1] == (8, 12, 0)

    def test_it_gets_upstairs_by_an_open_door_and_an_open_hatch(self):
        house = {"size": [10, 10], "floors": 2, "doors": [{"at": [0, -5], "open": True}]}
        house["hatches"] = [{"at": [3, 3], "floor": 1, "open": True}]
        house = {"id": "house", "at": [20, 12], "building": house}
        assert self.flight([house], path=[[17, 9, 3]]).legal

    def test_an_open_hatch_under_a_thin_lid_is_no_way_out(self):
        house = {"size": [8, 6], "hatches": [{"at": [1, 0], "open": True}]}
        house = {"id": "house", "at": [12, 12], "building": house}
        lid = {"id": "lid", "box": [3, 3, 0.2], "at": [13, 12, 3]}
        assert [self.flight(t).legal for t in ([house], [house, lid])] == [True, False]

    def test_it_leaves_over_a_barricade_at_the_door(self):
        house = {"size": [8, 6], "doors": [{"at": [4, 0], "open": True}]}
        house = {"id": "house", "at": [12, 12], "building": house}
        assert self.flight([house, {"id": "bags", "box": [0.5, 4, 1], "at": [16.25, 12]}]).legal

    def test_a_slit_in_a_wall_is_no_way_out(self):
        walls = [[5, 10.3], [5, 15], [15, 15], [15, 5], [5, 5], [5, 10.2]]
        assert self.flight([ROOF], walls, path=[[4, 9.94]]).reasons[0].code == "enclosed"


def test_a_wall_of_sill_jambs_and_lintel_is_a_wall():
    parts = [([4, 0.25, 1], 15, 0), ([4, 0.25, 1.5], 15, 2)]
    parts += [([1.25, 0.25, 1], x, 1) for x in (13.625, 16.375)]
    walls = [
        {"id": f"{i}-{y}", "box": box, "at": [x, y, z]}
        for i, (box, x, z) in enumerate(parts)
        for y in (9.15, 10.85)
    ]
    foes = [{"id": f"foe{y}", "side": "blue", "height": 1.4, "at": [15, y]} for y in (8.3, 11.7)]
    scene = table(walls, [MOVER, *foes])
    assert GAMES["warzone"].move(scene, "a", [[20, 10]], allowance=10).legal


def test_a_low_wall_under_the_edge_of_a_floor_is_no_window():
    walls = [{"id": f"w{y}", "box": [4, 0.25, 0.5], "at": [15, y]} for y in (9.15, 10.85)]
    floor = {"id": "floor", "box": [4, 1.95, 0.25], "at": [15, 10, 3]}
    foes = [{"id": f"foe{y}", "side": "blue", "height": 1.4, "at": [15, y]} for y in (8.3, 11.7)]
    move = GAMES["warzone"].move(
        table([floor, *walls], [MOVER, *foes]), "a", [[20, 10]], allowance=10
    )
    assert move.reasons[0].code == "gap-too-narrow"


def test_a_long_base_keeps_its_facing_where_a_swing_would_cost_too_much():
    hill = {"id": "hill", "at": [12.625, 9.625], "hill": {"size": [7, 5], "height": 1.2}}
    rock = {"id": "rock", "cylinder": {"diameter": 1.25, "height": 2}, "at": [12.5, 8.25]}
    rider = {"base": {"oval": ["60mm", "35mm"]}, "height": 1.5, "facing": 188}
    scene = table([hill, rock], [MOVER | rider | {"at": [13.5, 7.1]}])
    near, far = (
        GAMES["warzone-eternal"].move(scene, "a", [[14.5, 5]], allowance=n) for n in (4, 9)
    )
    assert (near.legal, near.facing, far.legal, round(far.facing)) == (True, 188, True, 295)


@pytest.mark.parametrize("game", ["warzone-eternal", "warzone", "eternal-war", "warsurge"])
@pytest.mark.parametrize("x", [12.5, 13.5])
def test_there_is_no_room_under_a_long_base_on_a_slope(game, x):
    hill = {"id": "hill", "at": [18, 18], "hill": {"size": [12, 10], "height": 1.5}}
    tank = {"id": "b", "at": [x, 18], "base": {"rect": [4, 2.5]}, "height": 2, "size": 5}
    scene = geom.load({"terrain": [hill], "models": [{"id": "a", "at": [x - 2.2, 15]}, tank]})
    rules = geom.rules(game)
    assert not rules.move(scene, "a", [[x - 2.2, 21]], allowance=8).legal
    assert not rules.stand(scene.move("a", [x - 2.2, 18]), "a").legal
    assert rules.melee(scene.move("a", [x - 2.5906, 18]), "a", "b").allowed


def test_a_model_passes_under_a_ramp_that_another_stands_on():
    ramp = {"id": "ramp", "box": [8, 3, 0.1], "at": [18, 18, 1.9], "rotation": [0, -25, 0]}
    models = [{"id": "a", "at": [18, 14]}, {"id": "b", "at": [18, 18, 2.45], "base": 2}]
    scene, rules = geom.load({"terrain": [ramp], "models": models}), geom.rules("warsurge")
    assert rules.stand(scene, "b").legal
    assert rules.move(scene, "a", [[18, 22]], allowance=8).legal


def test_a_route_spends_no_action_to_save_a_hair():
    hill = {"id": "hill", "at": [18, 18], "hill": {"size": [12, 10], "height": 1.5}}
    tank = {"id": "a", "at": [9, 18], "base": {"rect": [4, 2.5]}, "propulsion": "tracked"}
    scene = geom.load({"terrain": [hill], "models": [tank]})
    assert geom.rules("warzone").route(scene, "a", [18, 18], allowance=8, actions=3).actions == 2

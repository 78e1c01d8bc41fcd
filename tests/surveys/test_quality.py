"""Ranking by the game that a table makes, and what a base cannot get through or to."""

import pytest
import shapely

import geom
from examples.sixth_game.ruined_city import RuinedCity
from tests.surveys.test_surveys import GAMES, ZONES, plan, run, screen, with_objective


def block(name, west, east, y=12, height=8, **more):
    return {"id": name, "box": [east - west, 2, height], "at": [(west + east) / 2, y]} | more


def one(scene, **options):
    (row,) = geom.survey(scene, **options)
    return row


def test_bare_tables_and_those_with_their_middles_cleared_rank_below_all_six_layouts(shared):
    layouts = [geom.load(file) for file in sorted(shared.glob("samples/layouts/*.yaml"))]
    middle = shapely.Point(30, 22).buffer(8)
    cleared = [
        scene.remove(*(p.id for p in scene.terrain.values() if p.footprint.intersects(middle)))
        for scene in layouts
    ]
    bare = [layouts[2].remove(*layouts[2].terrain), geom.load({"table": [60, 44]})]
    good, worse, worst = (
        [row["score"] for row in geom.survey(tables, game=RuinedCity())]
        for tables in (layouts, cleared, bare)
    )
    assert (len(good), min(good) > max(worse) + 0.03, min(worse) > 0.3, worst) == (
        6,
        True,
        True,
        [0, 0],
    )
    rows = geom.survey([bare[0], cleared[1], layouts[2]])
    assert [row["coverage"] for row in rows[-2:]] < [row["coverage"] for row in rows[-3:-1]]
    assert rows[-1]["coverage"] == 0
    assert [warning["code"] for warning in rows[0]["warnings"]] == ["nothing-hides"]


def test_what_is_worst_is_said():
    assert one(plan("open"))["worst"].startswith("Long lanes are open: a trooper is 100% exposed")
    walls = [screen(y, f"wall{y}") | {"box": [18, 0.1, 9]} for y in (7, 17)]
    row = one(with_objective(12, *walls), move=0)
    assert row["quality"] == pytest.approx(row["score"], abs=0.01)
    assert row["long_shots"] < 0.5
    row = one(with_objective(3, *walls), range=5)
    assert (row["worst"], row["favours"]) == (row["tilt"], "red")


def test_an_exposed_objective_and_a_zone_with_no_safe_place_are_named():
    combs = [
        {"id": f"comb{x}", "box": [0.1, 10, 9], "at": [x, 12]} for x in (2, 4, 6, 8, 16, 18, 20, 22)
    ]
    assert "exposed at flag" in one(with_objective(12, *combs), range=5)["worst"]
    near, far = (one(with_objective(12, *combs), range=inches) for inches in (5, 36))
    assert "room to hide: 3% of the zone of capitol is safe" in one("old-town")["worst"]
    assert near["score"] == pytest.approx(2 * far["score"])


def test_a_table_that_is_walled_in_two_is_spoilt_but_not_if_a_door_can_be_opened():
    wall = {"path": [[0, 12], [24, 12]], "height": 30}
    shut, with_door = (
        one(plan("split", {"id": "wall", "wall": wall | more}), game="warsurge")
        for more in ({}, {"doors": [[12, 12]]})
    )
    assert shut["worst"] == "No route was found from the zone of red to that of blue."
    assert shut["quality"] == pytest.approx(with_door["quality"] / 2)


def test_a_run_gives_the_move_the_range_and_the_base():
    """The quarters are 12 in deep and 24 apart."""
    row = one({"table": [24, 48]}, game="warzone", move="1 ft", range=16, base="50mm")
    assert (row["first_turn"], row["base"]) == ({"move": 12, "range": 16}, pytest.approx(50 / 25.4))
    beyond = (12 - 4 - row["base"]) / (12 - row["base"])
    assert [zone["safe"] for zone in row["zones"]] == pytest.approx([beyond] * 2, abs=0.07)


@pytest.mark.parametrize("game", [*GAMES, RuinedCity()], ids=str)
def test_the_gaps_that_are_narrower_than_the_base_are_named(game):
    scene = plan("gaps", block("p", 1.5, 8), block("q", 10, 15), block("c", 18, 24))
    assert (one(scene, game=game)["gaps"], one(scene, game=game, base=1.4)["gaps"]) == (None, [])
    gaps = one(scene, game=game, base="60mm")["gaps"]
    assert [(gap["between"], gap["width"], gap["at"][0]) for gap in gaps] == [
        (["p", "q"], 2, 9),
        (["p", "the west edge"], 1.5, 0.75),
    ]


def test_a_gap_is_not_named_if_the_base_may_go_over_or_through_a_side():
    low = plan("low", block("p", 0, 8), block("q", 10, 24, height=0.4))
    ruins = plan("ruins", block("p", 0, 8, kind="ruins"), block("q", 10, 24, kind="ruins"))
    assert one(low, base="60mm")["gaps"] == one(ruins, base="60mm", game=RuinedCity())["gaps"] == []
    assert len(one(ruins, base="60mm", game="warsurge")["gaps"]) == 1


def test_a_room_behind_a_narrow_door_is_cut_off_though_a_shut_door_is_no_bar():
    house = {"size": [8, 6], "doors": [{"id": "door", "at": [0, -3]}], "floor_height": 20}
    scene = plan("house", {"id": "house", "at": [12, 12], "building": house})
    small, large = (one(scene, game="warsurge", base=base) for base in ("25mm", "50mm"))
    assert (small["gaps"], [gap["between"] for gap in large["gaps"]]) == ([], [["door"]])
    assert [(each["piece"], each["at"][2]) for each in small["cut_off"]] == [("house", 20)]
    assert [(each["piece"], each["at"][2]) for each in large["cut_off"]] == [
        ("house", 20),
        ("house", 0),
    ]
    assert large["cut_off"][1]["area"] == pytest.approx(7.5 * 5.5, rel=0.15)


def test_the_far_end_of_a_table_that_is_longer_than_one_search_is_not_cut_off():
    scene = {"table": [200, 24], "regions": ZONES, "terrain": [block("tower", 190, 196, height=40)]}
    assert [each["piece"] for each in one(scene, game="warsurge", base=1)["cut_off"]] == ["tower"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"base": 32}, "base: .* Did you mean 32mm"),
        ({"base": {"oval": [3, 2]}}, "Give its width"),
        ({"move": -1}, "move: .* negative"),
        ({"move": 100}, "up to 60"),
        ({"range": "far"}, "range: "),
    ],
)
def test_a_bad_trooper_is_refused_before_any_table_is_read(options, message):
    with pytest.raises(geom.GeomError, match=message):
        geom.survey("missing.yaml", **options)


def test_the_command_names_the_gaps_within_80_columns(capsys, tmp_path):
    geom.save(
        geom.load(plan("gaps", block("p" * 40, 0, 8), block("q" * 40, 10, 24))), tmp_path / "t.json"
    )
    _, out, _ = run(
        capsys, tmp_path, "--base", "60mm", "--move", "8", "--range", "12", "--game", "warsurge"
    )
    assert "move of 8 in and shot of 12 in" in out
    assert "qqq  2.00 in wide  (9.0, " in out
    assert max(map(len, out.splitlines())) <= 80


def river(west, east):
    outline = [[west, 0], [east, 0], [east, 24], [west, 24]]
    area = {"outline": outline, "height": 0}
    return {"id": "river", "kind": "water", "traits": ["impassable"], "area": area}


def test_a_side_may_start_anywhere_in_its_zone():
    """The strip west of the river is walled across, and most of each zone's nearest places."""
    row = one(
        plan("split", river(19, 21), block("wall", 0, 19, height=30)), game="warsurge", base=1
    )
    assert [each["piece"] for each in row["cut_off"]] == ["wall"]
    assert "No route" not in row["worst"]


def test_a_route_is_found_when_the_nearest_places_are_shut_in():
    pen = {"id": "pen", "wall": {"path": [[3, 0], [3, 6.2], [21, 6.2], [21, 0]], "height": 30}}
    row = one(with_objective(12, pen), game="warsurge")
    assert 5 < row["objectives"][0]["approaches"][0]["cost"] < 12


def test_a_place_behind_a_slim_gap_is_not_cut_off():
    scene = geom.load("crossroads")
    assert not [
        p for p in one(scene, base="60mm")["cut_off"] if p["at"][2] < 0.5 and p["at"][1] > 22
    ]
    assert one(scene, base=1, move=60)["cut_off"] == []


@pytest.mark.parametrize("diameter", ["30mm", "40mm"])
def test_a_counter_that_is_in_the_way_is_held_from_beside_it(diameter):
    flag = {"id": "flag", "kind": "objective", "circle": {"diameter": diameter}, "at": [12, 12]}
    red, blue = one(plan("flag", regions=[*ZONES, flag]))["objectives"][0]["approaches"]
    assert (red["exposure"], blue["exposure"]) == (1, 1)


def test_the_tops_of_tall_blocks_are_not_lanes():
    def long_shots(shape):
        places = [[x, y] for x in (3, 9, 15, 21) for y in (9, 15)]
        return one(plan("town", *({"id": f"at{at}", "at": at} | shape for at in places)))[
            "long_shots"
        ]

    assert long_shots({"box": [5, 5, 6]}) < 0.5


def test_a_table_on_which_nobody_sees_is_marked_down():
    area = {"outline": [[0, 0], [48, 0], [48, 48], [0, 48]], "height": 5}
    row = one({"table": [48, 48], "terrain": [{"id": "forest", "kind": "woods", "area": area}]})
    assert (row["worst"].split(":")[0], row["score"] < 0.85) == ("Too little is in sight", True)


def test_each_gap_is_named_once_even_between_pieces_that_touch_or_within_one():
    def wall(name, *path):
        return {"id": name, "wall": {"path": path, "height": 9, "thickness": 0.2}}

    def gaps(*terrain):
        found = one(plan("yard", *terrain), game="warsurge", base="50mm")["gaps"]
        return [(gap["between"], round(gap["width"], 1), round(gap["at"][1])) for gap in found]

    west, east = [[11, 8], [6, 8], [6, 16], [12, 16]], [[12.5, 8], [18, 8], [18, 16], [12, 16]]
    ((_, width, _),) = touching = gaps(wall("west", *west), wall("east", *east))
    assert (touching, 1.2 < width < 1.6) == ([(["west", "east"], width, 8)], True)
    assert gaps(wall("yard", *west[:3], *east[2::-1])) == [(["yard"], width, 8)]
    assert len(gaps(wall("west", *west), wall("east", *east[:3], [13.2, 16]))) == 2
    assert gaps(wall("cell", [10, 8], [10, 16], [11.8, 16], [11.8, 8], [10, 8])) == []


def test_a_door_is_not_too_narrow_in_a_game_that_goes_by_its_size():
    assert "lodge.door1" not in str(one("embassy", game="warzone", base="60mm")["gaps"])


@pytest.mark.parametrize(
    "third", [{"box": [6, 1, 0.5], "at": [11, 12, 8]}, {"box": [0.4, 0.4, 0.4], "at": [11, 12]}]
)
def test_a_lintel_or_a_crate_does_not_hide_a_gap(third):
    scene = plan("arch", block("p", 0, 10), block("q", 12, 24), third | {"id": "third"})
    assert ["p", "q"] in [
        gap["between"] for gap in one(scene, game="warsurge", base="60mm")["gaps"]
    ]


def test_a_long_climb_out_of_the_nearest_places_is_not_taken_for_the_cheapest_route():
    pen = {"id": "pen", "wall": {"path": [[3, 0], [3, 6.2], [21, 6.2], [21, 0]], "height": 6}}
    assert one(with_objective(12, pen))["objectives"][0]["approaches"][0]["cost"] < 14


def test_any_of_the_enemys_zones_will_do_but_a_counter_under_a_wall_will_not():
    pen = {"id": "pen", "wall": {"path": [[0, 14], [5, 14], [5, 9], [0, 9]], "height": 30}}
    extra = ZONES[1] | {"id": "penned", "outline": [[0, 10], [4, 10], [4, 13], [0, 13]]}
    row = one(plan("two", pen, regions=[ZONES[0], extra, ZONES[1]]), game="warsurge")
    assert "No route" not in row["worst"]
    flag = {"id": "flag", "kind": "objective", "circle": {"diameter": "40mm"}, "at": [12, 12.3]}
    split = plan("split", screen(12) | {"box": [30, 0.1, 30]}, regions=[*ZONES, flag])
    assert one(split, game="warsurge")["worst"].endswith("to that of blue.")


@pytest.mark.parametrize("game", GAMES)
def test_a_counter_indoors_is_not_reached_on_the_roof(game):
    flag = {"id": "flag", "kind": "objective", "circle": {"diameter": 1.5}, "at": [12, 12]}
    house = {"id": "house", "at": [12, 12], "building": {"size": [8, 8]}}
    scene = geom.load(plan("sealed", house, regions=[*ZONES, flag])).move("a", at=[12, 3])
    assert not geom.rules(game).route(scene, "a", "flag", allowance=6, actions=9).legal
    assert one(scene, game=game)["worst"].endswith("to the objective flag.")


def test_a_bridge_whose_parapets_are_too_close_is_named():
    area = {"outline": [[0, 10], [24, 10], [24, 14], [0, 14]], "height": 0}
    bridge = {"id": "span", "bridge": {"path": [[12, 7], [12, 17]], "width": 2.25, "parapet": 2}}
    scene = plan("ford", river(0, 1) | {"area": area}, bridge)
    gaps = one(scene, game="warsurge", base="60mm")["gaps"]
    assert [(gap["between"], gap["width"]) for gap in gaps] == [(["span"], 1.75)]


def test_a_table_whose_zones_are_screened_off_is_marked_down_and_has_no_lanes_within_them():
    row = one(plan("slab", {"id": "slab", "box": [24, 11, 6], "at": [12, 12]}))
    assert (row["lanes"], row["worst"][:22], row["score"] < 0.4) == (
        [],
        "Too little is in sight",
        True,
    )


def counter(name, at):
    return {"id": name, "kind": "objective", "circle": {"diameter": "40mm"}, "at": at}


def test_a_counter_on_the_edge_of_a_block_lies_beside_it_whichever_way_that_faces():
    blocks = [{"id": f"at{at}", "box": [4, 4, 3], "at": at} for at in ([6, 10], [18, 14])]
    regions = [*ZONES, counter("f", [8, 10]), counter("g", [16, 14])]
    row = one(plan("edges", *blocks, regions=regions), game="warsurge")
    assert (row["balance"] > 0.99, "No route" in row["worst"]) == (True, False)
    assert all(each["exposure"] for flag in row["objectives"] for each in flag["approaches"])


@pytest.mark.parametrize(
    ("at", "z"),
    [
        *(([x, 12], 0) for x in (10, 18.01)),
        *(({"xy": [x, 12], "near": near}, near) for x in (10, 18.01) for near in (0, 3)),
        ([13.985, 12], 3),
        ([0, 12], 3),
    ],
)
def test_a_counter_at_an_edge_goes_by_its_near_and_falls_into_no_crack(at, z):
    blocks = [{"id": f"x{x}", "box": [4, 4, 3], "at": [x, 12]} for x in (2, 12, 16.01)]
    scene = geom.load(plan("edges", *blocks, regions=[counter("f", at)])).move("a", at=[12, 3])
    assert geom.rules("warsurge").range(scene, "a", "f").vertical == pytest.approx(z)


def test_a_counter_that_is_out_of_reach_on_a_wall_is_said_to_be_up_there():
    wall = {"id": "wall", "wall": {"path": [[9, 12], [15, 12]], "height": 1.5}}
    row = one(plan("perch", wall, regions=[*ZONES, counter("f", [12, 12])]), game="warsurge")
    assert row["worst"].endswith("objective f, which lies 1.5 in up.")

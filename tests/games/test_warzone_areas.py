"""Areas, revealing, and templates through windows. The house spans 10 to 30 both ways."""

import pytest

import geom
from tests.games.test_warzone import FLYING, RULES, blue, codes, red, table
from tests.games.test_warzone_buildings import HATCH, WEST, door, house, window

BLAST = {"blast": 3}


class TestAModelInADoorway:
    def test_it_is_wholly_in_the_area_that_holds_most_of_its_base(self):
        scene = table(door(height=2.5), red("a", 8.5, 30), blue("b", 10.3, 20))
        ruling = RULES.sight(scene, "a", "b")
        assert (ruling.level, codes(ruling)) == ("blocked", ["other-area"])
        assert ruling.areas == [None, "house.room1"]
        assert not RULES.sight_matrix(scene).visible[0, 1]

    @pytest.mark.parametrize(("a", "x"), [((8.5, 30), 9.9), ((2, 22), 10.3)])
    def test_it_is_seen_if_mostly_outside_or_from_within_the_arc(self, a, x):
        scene = table(door(height=2.5), red("a", *a), blue("b", x, 20))
        assert RULES.sight(scene, "a", "b").visible

    def test_one_who_is_mostly_outside_is_unseen_from_beside_the_door_indoors(self):
        scene = table(door(height=2.5), red("a", 11.5, 28), blue("b", 9.95, 20))
        assert not RULES.sight(scene, "a", "b").visible

    def test_a_room_that_is_only_drawn_has_no_walls(self):
        yard = {"id": "yard", "kind": "room", "outline": [[40, 0], [50, 0], [50, 9], [40, 9]]}
        models = [red("a", 35, 5), blue("b", 45, 5)]
        scene = geom.load(
            {"table": [72, 36], "terrain": [door()], "models": models, "regions": [yard]}
        )
        ruling = RULES.sight(scene, "a", "b")
        assert (ruling.level, ruling.areas) == ("clear", [None, "yard"])


class TestAreas:
    @pytest.mark.parametrize(
        ("z", "more", "area"),
        [
            (0, {}, "house.room1"),
            (3, {}, "house.room2"),
            (6, {}, "house.exposed"),
            (9, FLYING, None),
        ],
    )
    def test_each_floor_and_the_roof_is_named(self, z, more, area):
        scene = table(house(), red("a", 2, 2), blue("b", 15, 15, z, **more))
        assert RULES.sight(scene, "a", "b").areas == [None, area]

    def test_a_floor_with_no_roof_is_exposed(self):
        scene = table(house(roof=False), red("a", 15, 15, 0), blue("b", 15, 15, 3))
        assert RULES.sight(scene, "a", "b").areas == ["house.room1", "house.exposed"]

    @pytest.mark.parametrize(("at", "stranded"), [((12, 21.5, 3), []), ((9.4, 20, 0), ["b"])])
    def test_a_hatch_gives_command_of_the_roof_and_not_of_the_street(self, at, stranded):
        hut = house(floors=1, hatches=[{"at": [-8, 0], "open": True}])
        leader = red("a", 13.5, 20, 0, unit="u", tags=["leader"])
        assert (
            RULES.coherency(table(hut, leader, red("b", *at, unit="u")), "u").stranded == stranded
        )


class TestRevealing:
    @pytest.mark.parametrize(
        ("piece", "at", "reveals"),
        [
            (door(size=3), (6.7, 20), ["house.room1"]),
            (door(size=3), (6.5, 20), []),
            (door(size=3), (9.4, 22.9), []),
            (door(size=3, open=False), (8, 20), []),
            (house(), (15, 15, 0), ["house.room1"]),
            (HATCH, (21.25, 20, 0), ["house.room1", "house.room2"]),
            (HATCH, (22, 20, 0), ["house.room1"]),
        ],
    )
    def test_by_entry_or_from_the_zone_and_arc_of_an_open_access_point(self, piece, at, reveals):
        assert RULES.sight(table(piece, red("a", *at)), "a", [1, 1]).reveals == reveals

    def test_not_by_an_opening_in_another_room(self):
        piece = house(walls=[[[-8, -10], [-8, 10]]], doors=[{"at": WEST, "size": 5, "open": True}])
        ruling = RULES.sight(table(piece, red("a", 13, 20, 0)), "a", [1, 1])
        assert ruling.reveals == ruling.areas[:1]

    def test_by_a_template_that_is_aimed_into_it(self):
        scene = table(window(), red("a", 2, 20))
        assert RULES.template(scene, "a", [12, 20, 0], BLAST).reveals == ["house.room1"]
        assert RULES.template(scene, "a", [9, 20], BLAST).reveals == []


class TestTemplatesThroughWindows:
    @pytest.mark.parametrize("sill", [0.75, 1.6])
    @pytest.mark.parametrize(("target", "other"), ["bc", "cb"])
    def test_a_burst_under_the_sill_goes_through(self, sill, target, other):
        models = blue("b", 9.5, 20, height=1.4), blue("c", 10.75, 20, 0, height=1.4)
        scene = table(window(sill=sill), red("a", 2, 20), *models)
        ruling = RULES.template(scene, "a", target, BLAST)
        assert (ruling.hits, ruling.saves) == ([target, other], {other: 0.5})
        assert RULES.odds(scene, "a", target, BLAST, hit_chance=1).chance[other] == 0.5

    @pytest.mark.parametrize(("y", "is_hit"), [(20.3, True), (20.7, True), (21.1, False)])
    def test_only_the_part_in_line_with_a_slit_goes_through(self, y, is_hit):
        scene = table(window(size=1), red("a", 2, 20), blue("c", 12, y, 0))
        assert RULES.template(scene, "a", [9.5, 20], BLAST).hits == ["c"] * is_hit

    def test_a_turned_house_is_the_same(self):
        scene = table(window() | {"rotation": 90}, red("a", 20, 2), blue("c", 20.6, 11, 0))
        assert RULES.template(scene, "a", [19.8, 9.5], BLAST).saves == {"c": 0.5}

    @pytest.mark.parametrize(
        ("piece", "z"),
        [
            (window(open=False), 0),
            (window(floor=2), 0),
            (window(), 3),
            (house(windows=[WEST], walls=[[[-9, -10], [-9, 10]]]), 0),
        ],
    )
    def test_shutters_floors_and_inner_walls_still_stop_it(self, piece, z):
        scene = table(piece, red("a", 2, 20), blue("c", 12, 20, z))
        assert RULES.template(scene, "a", [9.9, 20, 0], BLAST).shielded == ["c"]

    def test_a_door_beyond_the_window_leaves_the_save(self):
        inner = {"walls": [[[-9, -10], [-9, 10]]], "doors": [{"at": [-9, 0], "open": True}]}
        scene = table(house(windows=[WEST], **inner), red("a", 2, 20), blue("c", 12, 20, 0))
        assert RULES.template(scene, "a", [9.5, 20], BLAST).saves == {"c": 0.5}

    def test_a_flame_goes_through_a_window_over_the_shooters_head(self):
        low = {"height": 1.2}
        scene = table(window(sill=1.5), red("a", 9, 20, **low), blue("c", 12, 20, 0, **low))
        assert RULES.template(scene, "a", "c", {"teardrop": [8, 3]}).saves == {"c": 0.5}

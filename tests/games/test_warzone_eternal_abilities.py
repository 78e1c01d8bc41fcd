"""Projected weapons and pinning. Models are 1 wide and 2 high."""

import pytest

import geom
from tests.games.test_warzone import A, B, blue, codes, red, table, wall

RULES = geom.rules("warzone-eternal")
PINNED = {"tags": ["pinned"]}
BEAM = {"beam": 8}


def flame(scene, **more):
    return RULES.shot(scene, "a", "b", weapon=["projected"], **more)


def tower(x, height):
    return {"id": "tower", "box": [1, 1, height], "at": [x, 10]}


class TestProjected:
    def test_terrain_its_armour_and_a_melee_do_not_count(self):
        scene = table(A, B, wall(1.6), red("c", 21, 10))
        usual = RULES.shot(scene, "a", "b")
        assert (usual.modifier, "in-cover" in codes(usual)) == (-9, True)
        assert (flame(scene).modifier, codes(flame(scene))) == (0, ["projected"])

    def test_a_model_in_the_way_still_obstructs(self):
        scene = table(A, B, blue("c", 18.9, 10, height=1.6))
        assert flame(scene).modifiers == RULES.shot(scene, "a", "b").modifiers == {"cover": -4}

    def test_it_fires_while_engaged_but_needs_sight_and_range(self):
        assert flame(table(A, B, blue("c", 9, 10))).allowed
        assert not flame(table(A, B, wall(5, 15))).allowed
        assert not flame(table(A, B), ranges={"short": 8}).allowed

    def test_the_zone_tilts_up_to_its_target_and_passes_over_those_below(self):
        scene = table(A, tower(16, 3), blue("b", 16, 10, 3), blue("c", 15, 10.9, height=1))
        ruling = RULES.template(scene, "a", "b", BEAM)
        assert (ruling.hits, ruling.warnings) == (["b"], [])
        assert ruling.heights == pytest.approx((0, 5.587), abs=0.001)
        assert RULES.aim(scene, "a", BEAM).hits

    def test_it_tilts_down(self):
        scene = table(tower(10, 4), red("a", 10, 10, 4), blue("b", 15, 10))
        assert RULES.template(scene, "a", "b", BEAM).hits == ["b"]
        assert RULES.aim(scene, "a", BEAM).target == "b"

    @pytest.mark.parametrize(("height", "hits"), [(5, ["b"]), (8, [])])
    def test_its_range_runs_along_the_slope(self, height, hits):
        scene = table(A, tower(16, height), blue("b", 16, 10, height))
        assert RULES.template(scene, "a", "b", BEAM).hits == hits


class TestPinned:
    @pytest.mark.parametrize(("end", "legal"), [([12, 10], False), ([10, 13], True)])
    def test_it_may_not_end_nearer_to_an_enemy_in_sight(self, end, legal):
        ruling = RULES.move(table(A | PINNED, B), "a", [end], allowance=5)
        assert (ruling.legal, ruling.stopped_by) == (legal, None if legal else "b")

    def test_it_may_near_one_that_it_cannot_see_or_be_pulled(self):
        assert RULES.move(table(A | PINNED, B, wall(5, 15)), "a", [[12, 10]], allowance=5).legal
        pulled = RULES.move(table(A | PINNED, B), "a", "b", allowance=3, manner="pulled")
        assert (pulled.legal, pulled.path) == (True, [(13, 10, 0)])

    def test_charge_and_reach_agree(self):
        scene = table(A | PINNED, B)
        assert "pinned" in codes(charge := RULES.charge(scene, "a", "b", allowance=10))
        assert not charge.legal
        places = RULES.reach(scene, "a", allowance=2).places
        assert len(places)
        assert all((x - 20) ** 2 + (y - 10) ** 2 >= 100 for x, y, _ in places)

    @pytest.mark.parametrize(("other", "x"), [(PINNED, 16), ({}, 12), (PINNED | {"base": 2}, 11.5)])
    def test_a_push_passes_a_pinned_enemy_on_no_larger_a_base(self, other, x):
        scene = table(A, blue("b", 13, 10, **other))
        ruling = RULES.move(scene, "a", [[8, 10]], allowance=6, manner="pushed")
        assert ruling.path[-1][0] == pytest.approx(x, abs=0.05)

    @pytest.mark.parametrize("other", [PINNED, {}])
    def test_it_strikes_no_parting_blow(self, other):
        ruling = RULES.move(table(A, blue("b", 11, 10, **other)), "a", [[7, 10]], allowance=5)
        assert ("parting-blow" in codes(ruling)) == (not other)

    @pytest.mark.parametrize(
        ("models", "bar"),
        [
            ([A], None),
            ([A | PINNED], "pinned"),
            ([A, blue("c", 9, 10)], "engaged"),
            ([A, blue("c", 9, 10, **PINNED)], None),
        ],
    )
    def test_who_may_ambush(self, models, bar):
        ruling = RULES.watch(table(B, *models), "a", "b", [[20, 14]])
        assert (ruling.seen, ruling.allowed) == (True, bar is None)
        assert codes(ruling)[0] == (bar or "seen-moving")

"""The second example game. Unless a case says otherwise, a is at (10, 10) and b at (20, 10), and
each is 1 wide and 2 tall."""

import itertools
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

from tests.games.crowded_tables import crowded_table
from tests.games.test_moves import patch
from tests.sight.test_pieces import plot
from tests.support import STANDARD_PAIR, table

FILE = Path(__file__).parents[2] / "examples" / "sixth_game" / "ruined_city.py"
RULES = runpy.run_path(str(FILE))["RuinedCity"]()
A, B = STANDARD_PAIR


def wall(name, x, y, height):
    return {"id": name, "box": [0.2, y[1] - y[0], height], "at": [x, sum(y) / 2]}


ACROSS = plot("across", (14, 16), (5, 15))
ROUND_A, ROUND_B = plot("round-a", (8, 12), (8, 12)), plot("round-b", (18, 22), (8, 12))
CORNER = plot("corner", (11, 17), (5, 10.35))  # Only a's northern 0.15 looks past it.
NORTH, SOUTH = plot("north", (13, 14), (9.8, 15)), plot("south", (16, 17), (5, 10.2))
SCREEN = wall("screen", 18, (10.25, 15), 5)
LOW = wall("low", 18.6, (5, 15), 1)

CASES = {
    "a tall model behind a low ruin": ([ACROSS], [A, B | {"height": 12}], "blocked", "blocked"),
    "one in a ruin": ([ROUND_B], None, "clear", "clear"),
    "two ruins, one in each": ([ROUND_A, ROUND_B], None, "clear", "clear"),
    "one in each, and a third between": ([ROUND_A, ROUND_B, ACROSS], None, "blocked", "blocked"),
    "a toe in the ruin": ([plot("r", (14, 19.6), (5, 15))], None, "clear", "clear"),
    "only touching the ruin": ([plot("r", (14, 19.5), (5, 15))], None, "blocked", "blocked"),
    "peeking round a corner, which covers the peeker": ([CORNER], None, "clear", "cover"),
    "peeking, but into a wall": ([CORNER, SCREEN], None, "blocked", "blocked"),
    "that wall alone, 1.4 from b": ([SCREEN], None, "clear", "clear"),
    "one ruin hides half": ([NORTH], None, "clear", "clear"),
    "another hides the other half": ([SOUTH], None, "clear", "clear"),
    "two ruins block together": ([NORTH, SOUTH], None, "blocked", "blocked"),
    "a slanting line between two ruins": (
        [plot("north", (12, 12.5), (9.95, 15)), plot("south", (17.5, 18), (5, 10.05))],
        None,
        "clear",
        "clear",
    ),
    "a solid wall still blocks in a ruin": (
        [ROUND_B, wall("w", 18.2, (8, 12), 3)],
        None,
        "blocked",
        "blocked",
    ),
    "in a real ruin, behind the stump of its wall": (
        [{"id": "ruin", "ruin": {"size": [12, 12]}, "at": [14.6, 4.8]}],
        [A | {"at": [30, 10]}, B | {"at": [19.7, 10]}],
        "cover",
        "clear",
    ),
    "a low wall 0.8 away": ([LOW], None, "cover", "clear"),
    "a low wall exactly 1 away": ([wall("w", 18.4, (5, 15), 1)], None, "cover", "clear"),
    "a low wall 1.05 away": ([wall("w", 18.35, (5, 15), 1)], None, "clear", "clear"),
    "near terrain is behind, and far terrain intervenes": (
        [wall("near", 20.7, (5, 15), 3), wall("far", 16, (5, 15), 1.5)],
        None,
        "clear",
        "clear",
    ),
    "the low wall is seen over from above": (
        [LOW],
        [A | {"at": [10, 10, 15]}, B],
        "clear",
        "clear",
    ),
}


@pytest.mark.parametrize(("terrain", "models", "there", "back"), CASES.values(), ids=CASES)
def test_hard_cases(terrain, models, there, back):
    scene = table(terrain, models)
    assert (RULES.sight(scene, "a", "b").level, RULES.sight(scene, "b", "a").level) == (there, back)
    levels = RULES.sight_matrix(scene).level
    assert (RULES.levels[levels[0, 1]], RULES.levels[levels[1, 0]]) == (there, back)


def test_a_footprint_is_named_where_it_stops_the_line():
    ruling = RULES.sight(table([ACROSS, ROUND_A]), "a", "b")
    assert ruling.blockers == ["across"]
    assert (
        [(line.blockers, line.stop[0]) for line in ruling.lines]
        == [(["across"], 14)] * len(ruling.lines)
        != []
    )


def evidence(terrain):
    ruling = RULES.sight(table(terrain), "a", "b")
    return ruling.visible, ruling._pair.lines_between_parts


def test_a_peek_is_shown_by_a_clear_line_and_a_failed_one_by_all_that_stops_it():
    visible, (line,) = evidence([CORNER])
    assert (visible, line.blocked) == (True, False)
    assert np.interp([11, 17], *np.transpose([line.start, line.end])[:2]).min() > 10.35
    visible, lines = evidence([CORNER, SCREEN])
    assert not visible
    assert {line.blockers[0] for line in lines} == {"corner", "screen"}


def test_the_ruling_gives_that_evidence():
    assert not RULES.sight(table([CORNER]), "a", "b").lines[0].blocked
    assert RULES.sight(table([CORNER, SCREEN]), "a", "b").blockers == ["corner", "screen"]


def ruined_table(seed, folder):
    random = np.random.default_rng(seed)
    ruins = [
        {"id": f"ruin{i}", "ruin": {"size": [4, 3]}, "rotation": random.uniform(0, 360), "at": at}
        for i, at in enumerate(random.uniform([15, 2], [21, 20], (2, 2)))
    ]
    return crowded_table(seed, folder).add(terrain=ruins)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_matrix_agrees_with_single_rulings(seed, tmp_path):
    scene = ruined_table(seed, tmp_path)
    matrix = RULES.sight_matrix(scene)
    assert len(np.unique(matrix.level)) == 3
    assert (matrix.visible == matrix.visible.T).all()
    for (i, source), (j, target) in itertools.product(enumerate(matrix.ids), repeat=2):
        assert RULES.levels[matrix.level[i, j]] == RULES.sight(scene, source, target).level


def test_sight_at_agrees_with_moving_the_model(tmp_path):
    scene = ruined_table(2, tmp_path)
    places = [scene.terrain["ruin0"].at[:2], (14, 3), (22, 22)]
    found = RULES.sight_at(scene, "m6", places)
    for i, place in enumerate(places):
        moved = scene.move("m6", at=place)
        for j, other in enumerate(found.ids):
            assert RULES.levels[found.level[i, j]] == RULES.sight(moved, "m6", other).level
            assert RULES.levels[found.incoming.level[i, j]] == RULES.sight(moved, other, "m6").level


def test_a_viewshed_agrees_with_putting_a_model_at_each_place():
    scene = table([ACROSS, wall("w", 6, (6, 12), 1)], [A])
    shed = RULES.viewshed(scene, "a", cell=3)
    assert len(np.unique(shed.level)) == 3
    for place, level in list(zip(shed.places, shed.level, strict=True))[:112]:
        there = scene.add(models=[{"id": "b", "at": place}])
        assert RULES.sight(there, "a", "b").level == RULES.levels[level]


def test_a_spot_is_seen_in_a_ruin_but_not_beyond_it():
    scene = table([ACROSS])
    assert [RULES.sight(scene, "a", [x, 10]).visible for x in (13, 15, 17)] == [True, True, False]
    assert not RULES.sight(scene, "a", "b").close_call


class TestTheRest:
    """What it says of moves, charges, blows, blasts, units and setting up, and what comes free."""

    def test_rough_ground_and_climbs_are_priced_for_move_and_reach_alike(self):
        scene = table(
            [patch(11, 13, kind="woods"), {"id": "block", "box": [2, 2, 3], "at": [8, 10]}]
        )
        assert RULES.move(scene, "a", [[14, 10]], allowance=9).cost == pytest.approx(7)
        assert RULES.move(scene, "a", [[8, 10]], allowance=9).cost == pytest.approx(8)
        places = RULES.reach(scene, "a", allowance=8).places
        assert (places[:, 0].max(), places[:, 2].max()) == (14.75, 3)

    def test_each_kind_of_ground_has_its_pace_and_a_tank_does_not_swim(self):
        pond = patch(11, 13, kind="water")
        assert RULES.move(table([pond]), "a", [[14, 10]], allowance=20).cost == pytest.approx(13)
        scene = table([pond], [A | {"tags": ["vehicle"]}])
        assert RULES.move(scene, "a", [[14, 10]], allowance=20).stopped_by == "patch"
        assert not RULES.stand(scene.move("a", [12, 10]), "a").legal

    @pytest.mark.parametrize("height", [0.5, 1.9])
    def test_a_wall_costs_two_inches_whatever_its_height(self, height):
        scene = table([wall("w", 12, (5, 15), height)])
        assert RULES.move(scene, "a", [[14, 10]], allowance=6).cost == pytest.approx(6)

    def test_infantry_pass_a_ruins_walls_but_do_not_end_in_them_and_tanks_are_stopped(self):
        ruin = [wall("w", 12, (5, 15), 6) | {"kind": "ruins"}]
        assert RULES.move(table(ruin), "a", [[14, 10]], allowance=6).cost == pytest.approx(4)
        assert RULES.route(table(ruin), "a", [14, 10], allowance=6).cost == pytest.approx(4)
        assert not RULES.move(table(ruin), "a", [[12.3, 10]], allowance=6).legal
        tank = table(ruin, [A | {"tags": ["vehicle"]}])
        assert RULES.move(tank, "a", [[14, 10]], allowance=6).stopped_by == "w"

    def test_the_engagement_range_binds_moves_charges_and_blows(self):
        scene = table()
        assert RULES.move(scene, "a", [[17.9, 10]], allowance=9).legal
        assert not RULES.move(scene, "a", [[18.1, 10]], allowance=9).legal
        assert RULES.reach(scene, "a", allowance=8.5).places[:, 0].max() == 18.25  # Off to a side.
        charge = RULES.charge(scene, "a", "b", allowance=8.01)
        assert (charge.legal, charge.cost) == (True, pytest.approx(8, abs=0.01))
        assert RULES.melee(scene.move("a", charge.path[-1]), "a", "b").allowed

    def test_a_charge_needs_no_sight_and_ends_where_a_blow_is_allowed(self):
        scene = table([wall("high", 15, (8, 12), 9)])
        charge = RULES.charge(scene, "a", "b", allowance=12)
        assert (RULES.sight(scene, "a", "b").visible, charge.legal) == (False, True)
        assert not RULES.move(scene, "a", charge.waypoints, allowance=12).legal
        blow = RULES.melee(scene.move("a", charge.path[-1]), "a", "b")
        assert (blow.allowed, blow.modifiers) == (True, {"rear": 1})

    def test_a_blast_keeps_to_its_floor_and_has_odds(self):
        others = [B | {"id": "beside", "at": [20, 11.5]}, B | {"id": "above", "at": [21.5, 10, 3]}]
        scene = table([], [A, B, *others])
        assert RULES.template(scene, "a", "b", shape="small").hits == ["b", "beside"]
        odds = RULES.odds(scene, "a", "b", shape="small", hit_chance=0.5, distance=9)
        assert odds.chance["b"] == pytest.approx(0.5)

    def test_reserves_arrive_in_coherency_and_away_from_the_enemy(self):
        unit = [A | {"unit": "r"}, A | {"id": "c", "unit": "r", "at": [8, 10]}]
        scene = table([], [*unit, B | {"at": [20.1, 10]}])
        assert RULES.deploy(scene, "r", manner="reserves").legal
        assert RULES.deploy(scene.move("b", [20, 10]), "r", manner="reserves").misplaced == ["a"]
        assert RULES.coherency(scene.move("c", [6.9, 10]), "r").stranded == ["c"]

    def test_its_rulings_draw_themselves(self):
        assert "<svg" in RULES.reach(table(), "a", allowance=3)._repr_svg_()

    def test_it_is_short_and_uses_only_the_kit(self):
        text = FILE.read_text("utf-8")
        assert len(text.splitlines()) < 200
        assert set(re.findall(r"(?m)^(?:from|import) (geom\S*)", text)) == {"geom.games"}

"""`route`, `reach`, and the ways that `charge` must look for. The mover starts at (10, 10)."""

import math

import numpy as np
import pytest

import geom
from geom.moves.search import routes
from tests.games.test_moves import GAMES, A, block, charge, codes, model, patch, wall
from tests.support import table

ROUND_CORNERS = ["warzone-eternal", "warzone", "warsurge"]
"""The games in which a charge need not go straight."""
RIVER = patch(14, 17, traits=["impassable"])
BRIDGE = {"id": "bridge", "box": [5, 1.5, 0.1], "at": [15.5, 14]}


def route(game, target, allowance, terrain=(), others=(), mover=A, **more):
    scene = table(terrain, [mover, *others])
    return geom.rules(game).route(scene, "a", target, allowance=allowance, **more)


def reach(game, allowance, terrain=(), others=(), mover=A, **more):
    scene = table(terrain, [mover, *others])
    return geom.rules(game).reach(scene, "a", allowance=allowance, **more)


def corridor(width, height=3):
    """An impassable wall right across the table at x = 15, 2 thick, with one gap."""
    south, north = 13.1 - width / 2, 13.1 + width / 2
    halves = [
        {"id": "south", "box": [2, south, height], "at": [15, south / 2]},
        {"id": "north", "box": [2, 48 - north, height], "at": [15, (48 + north) / 2]},
    ]
    return [half | {"traits": ["impassable"]} for half in halves]


def house(door=True, hatch=True):
    openings = {
        "doors": [{"at": [-4, 2], "open": door}],
        "hatches": [{"at": [2, -2], "open": hatch}],
    }
    return {"id": "house", "at": [18, 10], "building": {"size": [8, 8], "floors": 2, **openings}}


@pytest.mark.parametrize("game", GAMES)
class TestRoute:
    def test_it_takes_the_shorter_way_round_a_wall(self, game):
        # By the corners at y = 12: two tangents, two arcs, and the wall's thickness.
        found = route(game, [20, 10], 20, [wall(3, 15) | {"at": [15, 7]}])
        apart = math.hypot(4.75, 2)
        arc = math.atan2(2, 4.75) + math.asin(0.5 / apart)
        shortest = 2 * math.sqrt(apart**2 - 0.25) + arc + 0.5
        assert (found.legal, found.length) == (True, pytest.approx(shortest, rel=0.003))

    def test_it_ends_against_a_piece(self, game):
        found = route(game, "block", 6, [block([2, 2, 3], 16)])
        assert (found.legal, found.path[-1]) == (True, pytest.approx((14.5, 10, 0), abs=0.02))

    def test_it_crosses_a_river_by_its_bridge(self, game):
        found = route(game, [21, 10], 16, [RIVER, BRIDGE])
        assert found.legal
        assert 13 < max(y for _, y, _ in found.path) < 15

    def test_it_finds_a_gap_exactly_as_wide_as_its_base(self, game):
        assert route(game, [20, 10], 14, corridor(1)).legal
        blocked = route(game, [20, 10], 14, corridor(0.9))
        assert (blocked.legal, codes(blocked)[0]) == (False, "no-route")

    def test_it_skirts_rough_ground_only_if_that_is_cheaper(self, game):
        def through(depth):
            outline = [[14, 10 - depth], [16, 10 - depth], [16, 10 + depth], [14, 10 + depth]]
            pond = patch(0, 0) | {"area": {"outline": outline, "height": 0}}
            return "rough" in codes(route(game, [20, 10], 30, [pond]))

        assert (through(0.5), through(10)) == (False, True)

    @pytest.mark.parametrize(("door", "hatch"), [(True, True), (False, True), (True, False)])
    def test_it_goes_upstairs_if_the_door_and_the_hatch_are_open(self, game, door, hatch):
        upstairs = {"xy": [16, 8], "near": 3}
        found = route(game, upstairs, 6, [house(door, hatch)], actions=7)
        assert found.legal == (door and hatch)

    def test_a_way_that_is_too_long_is_still_given_with_its_cost(self, game):
        found = route(game, [20, 10], 6, [wall(3, 15) | {"at": [15, 7]}])
        assert (found.legal, codes(found)[0]) == (False, "too-far")
        assert 11 < found.length < 11.5


@pytest.mark.parametrize("game", GAMES)
class TestReach:
    def test_in_the_open_it_is_a_disc_priced_by_distance(self, game):
        found = reach(game, 4)
        cells = (np.indices((40, 40)).reshape(2, -1).T[:, ::-1] + 0.5) / 2
        apart = np.hypot(*(cells - 10).T)
        assert found.places[:, :2].tolist() == cells[apart <= 4].tolist()
        assert found.cost == pytest.approx(apart[apart <= 4])

    @pytest.mark.parametrize("cell", [0.3, 1, 2])
    def test_any_size_of_cell_lists_its_own_centres(self, game, cell):
        found = reach(game, 6, [wall(3)], cell=cell)
        assert (found.places[:, :2] / cell) % 1 == pytest.approx(0.5)
        assert found.places[:, 0].max() < 12.5  # The wall is too long to get round.

    def test_it_lists_each_floor(self, game):
        inside = A | {"at": [18, 8]}
        assert {0, 3} <= set(
            reach(game, 4, [house()], mover=inside, actions=3).places[:, 2].round()
        )

    def test_a_long_base_may_slide_sideways_where_it_cannot_turn(self, game):
        lane = [block([0.5, 20, 3], x, f"side{x}") for x in (8.6, 11.4)]
        rider = A | {"base": {"oval": [2.4, 1.2]}, "facing": 90, "at": [10, 10.25]}
        found = reach(game, 1, lane, mover=rider)
        assert [10.25, 10.25, 0] in found.places.tolist()

    def test_a_long_base_goes_down_a_hill_by_waypoints_with_heights(self, game):
        hill = {"id": "hill", "hill": {"size": [9, 7], "height": 1.5, "slope": 30}, "at": [12, 10]}
        rider = A | {"base": {"oval": [2.4, 1.2]}}
        assert route(game, [9, 6, 0], 8, [hill], mover=rider).length < 4.6


def test_a_model_that_may_not_move_reaches_nowhere_and_is_told_why():
    found = reach("eternal-war", 4, mover=A | {"pose": "prone"})
    assert (len(found.places), codes(found)) == (0, ["must-stand"])
    with pytest.raises(geom.GeomError, match="no place 0"):
        found.path(0)


@pytest.mark.parametrize(
    ("question", "place"),
    [
        ({"ask": "reach", "allowance": 121}, "allowance"),
        ({"ask": "reach", "allowance": 6, "actions": 21}, "allowance"),
        ({"ask": "reach", "allowance": 6, "cell": 0.001}, "cell"),
        ({"ask": "route", "allowance": 1000, "target": [20, 20]}, "allowance"),
        ({"ask": "places", "cell": 0.001}, "cell"),
    ],
)
def test_work_past_a_limit_is_refused_before_any_is_done(question, place, monkeypatch):
    for kernel in "geom.moves.search.lattice.places_near", "geom.moves.grid.standing_at":
        monkeypatch.setattr(kernel, None)
    with pytest.raises(geom.GeomError, match=place) as refusal:
        geom.ask(table(game="warsurge"), {"source": "a"} | question)
    assert refusal.value.code == "too-large"


@pytest.mark.parametrize("game", ROUND_CORNERS)
class TestCharge:
    def test_it_finds_the_bridge(self, game):
        assert charge(game, model("b", 21, 10), 16, [RIVER, BRIDGE]).legal

    def test_it_finds_a_corridor_exactly_as_wide_as_its_base(self, game):
        assert charge(game, model("b", 20, 10), 14, corridor(1, height=0.4)).legal


@pytest.mark.parametrize("game", ["warzone-eternal", "warsurge"])
@pytest.mark.parametrize("piece", [block([0.25, 20, 0.9], 13.375), block([6, 6, 0.5], 16.5)])
def test_a_charge_goes_beside_a_target_that_hugs_a_low_wall_or_an_edge(game, piece):
    assert charge(game, model("b", 14, 10), 6, [piece]).legal


def test_a_charge_that_is_barred_outright_runs_no_search(monkeypatch):
    monkeypatch.setattr(routes, "Lattice", None)
    things = [wall(1.5, 15)], [model("c", 10, 13)]
    assert codes(charge("warzone-eternal", model("b", 20, 10), 30, *things))[0] == "not-nearest"
    with pytest.raises(TypeError):
        codes(charge("warsurge", model("b", 20, 10), 30, *things))


def test_warzone_lets_a_move_end_in_contact_only_with_the_manner_of_a_charge():
    scene, rules = table(), geom.rules("warzone")
    path = rules.charge(scene, "a", "b", allowance=9).waypoints
    assert rules.move(scene, "a", path, allowance=9, manner="charge").legal
    assert codes(rules.move(scene, "a", path, allowance=9)) == ["not-a-charge"]

"""Doors, windows and hatches, in a house 8 inches square that is turned to two angles."""

import math

import pytest

from tests.games.test_moves import GAMES, A, charge, codes, model, move


class House:
    """Its door is in the west wall and its window in the east, before it is turned."""

    def __init__(self, turn):
        self.turn = turn

    def at(self, x, y=0, z=0):
        cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        return [20 + x * cos - y * sin, 20 + x * sin + y * cos, z]

    def terrain(self, door=(), window=(), hatch=(), **more):
        building = {
            "size": [8, 8],
            "floors": 2,
            "doors": [{"id": "door", "at": [-4, 0], "open": True, "height": 2.5, **dict(door)}],
            "windows": [{"id": "pane", "at": [4, 0], "size": 4, **dict(window)}],
            "hatches": [{"id": "trap", "at": [0, 2], "open": True, **dict(hatch)}],
        }
        return [
            {"id": "house", "at": [20, 20], "rotation": self.turn, "building": building, **more}
        ]

    def walk_in(self, game, mover=A, **door):
        return move(game, [self.at(-2)], 6, self.terrain(door), mover=mover | {"at": self.at(-6)})


@pytest.fixture(params=[0, 37])
def house(request):
    return House(request.param)


@pytest.mark.parametrize("game", GAMES)
class TestDoors:
    def test_one_too_narrow_gives_both_widths(self, house, game):
        ruling = house.walk_in(game, A | {"base": 1.2}, width=0.8)
        text = ruling.reasons[0].text
        assert (ruling.legal, ruling.stopped_by) == (False, "house")
        assert "0.8 in" in text
        assert "1.2 in" in text

    def test_one_as_wide_as_the_base_passes_it(self, house, game):
        assert house.walk_in(game, width=1).legal

    def test_a_closed_one_says_so(self, house, game):
        assert house.walk_in(game, open=False).reasons[0].text == "door is closed."


class TestWarzone:
    def test_size_decides_who_passes_a_door_and_not_the_body(self, house):
        assert house.walk_in("warzone", A | {"base": 1.5}, size=2, width=1).legal
        ruling = house.walk_in("warzone", A | {"size": 3}, size=2, width=2)
        assert codes(ruling) == ["opening-too-small"]

    def by_the_window(self, house, path, others=(), window=(), **mover):
        mover = A | {"at": house.at(4.5)} | mover
        return move("warzone", path, 6, house.terrain(window=window), others, mover, actions=3)

    def test_a_window_takes_an_action_of_its_own(self, house):
        assert self.by_the_window(house, ["pane"]).actions == 1
        onward = self.by_the_window(house, ["pane", house.at(1)])
        assert (onward.legal, onward.actions) == (True, 2)

    def test_a_window_is_barred_by_its_size_or_a_model_behind_it(self, house):
        slit, pal = {"size": 1, "width": 2}, model("pal", 0, 0, "red", at=house.at(3.25))
        assert codes(self.by_the_window(house, ["pane"], window=slit))[0] == "opening-too-small"
        assert self.by_the_window(house, ["pane"], [pal]).stopped_by == "pal"

    def test_a_window_bars_a_vehicle_but_not_a_mount(self, house):
        assert self.by_the_window(house, ["pane"], tags=["mounted"]).legal
        assert not self.by_the_window(house, ["pane"], tags=["vehicle"]).legal

    def test_there_is_no_charge_through_a_window(self, house):
        terrain, foe = house.terrain(window={"height": 1.5}), model("b", 0, 0, at=house.at(2.25))
        assert not charge("warzone", foe, 6, terrain, mover=A | {"at": house.at(4.5)}).legal

    @pytest.mark.parametrize("tag", ["mounted", "vehicle"])
    def test_a_hatch_bars_mounts_and_vehicles(self, house, tag):
        mover = A | {"at": house.at(-1.25, 2), "tags": [tag]}
        assert "cannot-climb" in codes(move("warzone", ["trap"], 6, house.terrain(), mover=mover))

    @pytest.mark.parametrize("is_open", [True, False])
    def test_a_charge_goes_up_an_open_hatch(self, house, is_open):
        foe, mover = model("b", 0, 0, at=house.at(1.25, 2, 3)), A | {"at": house.at(-1.25, 2)}
        terrain = house.terrain(hatch={"open": is_open})
        assert charge("warzone", foe, 4, terrain, mover=mover).legal == is_open


@pytest.mark.parametrize("game", ["warzone", "eternal-war", "warsurge"])
@pytest.mark.parametrize(("start", "end"), [(0, 3), (3, 0)])
def test_a_hatch_takes_one_action_from_edge_to_edge(house, game, start, end):
    ruling = move(game, ["trap"], 3, house.terrain(), mover=A | {"at": house.at(-1.25, 2, start)})
    assert (ruling.legal, ruling.actions, ruling.path[-1][2]) == (True, 1, pytest.approx(end))


@pytest.mark.parametrize(("side", "needs_a_test"), [("blue", True), ("red", False)])
def test_to_enter_what_only_enemies_hold_takes_a_test_in_warzone_eternal(house, side, needs_a_test):
    terrain, holder = house.terrain(traits=["enclosed"]), model("b", 0, 0, side, at=house.at(2, -2))
    ruling = move("warzone-eternal", [house.at(-2)], 6, terrain, [holder], A | {"at": house.at(-6)})
    assert (ruling.legal, "entry-test" in codes(ruling)) == (True, needs_a_test)

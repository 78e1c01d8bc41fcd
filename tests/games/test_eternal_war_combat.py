"""Eternal War where charges and blows meet flyers, floors, climbers and Sense Presence."""

import math

import pytest

import geom
from tests.games.test_eternal_war import DARK, RULES, codes
from tests.support import table

AIR, SENSES, HIDDEN = ["airborne"], ["sense-presence"], ["hidden"]


class Field:
    """Places are from the middle of the table, along and across a line at some angle."""

    def __init__(self, turn):
        self.turn = turn

    def at(self, x, y=0, *z):
        cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        return [24 + x * cos - y * sin, 24 + x * sin + y * cos, *z]

    def a(self, *at, facing=0, **more):
        return {"id": "a", "side": "red", "at": self.at(*at), "facing": self.turn + facing} | more

    def b(self, *at, **more):
        return self.a(*at, facing=180) | {"id": "b", "side": "blue"} | more

    def box(self, name, size, *at, **more):
        return {"id": name, "box": size, "at": self.at(*at), "rotation": self.turn} | more

    def house(self, storey):
        building = {"size": [6, 6], "floor_height": storey}
        return {"id": "house", "at": self.at(0), "rotation": self.turn, "building": building}

    @property
    def bridge(self):
        piers = [self.box(f"pier{x}", [1, 4, 3.2], x) for x in (-5.5, 5.5)]
        return [self.box("deck", [12, 4, 0.3], 0, 0, 3.2), *piers]

    @property
    def deep_wood(self):
        return [self.box("wood", [4.5, 8, 4], 3, kind="woods")]


@pytest.fixture(params=[0, 37])
def f(request):
    return Field(request.param)


def charge(*models, terrain=(), allowance=12):
    return RULES.charge(table(terrain, models), "a", "b", allowance=allowance)


def melee(*models, terrain=(), rules=RULES, **more):
    return rules.melee(table(terrain, models), "a", "b", **more)


def counter(*models, terrain=(), own=9, theirs=9):
    scene = table(terrain, models)
    return RULES.countercharge(scene, "a", "b", allowance=own, target_allowance=theirs)


def move(to, *models, terrain=(), allowance=4, **more):
    return RULES.move(table(terrain, models), "a", [to], allowance=allowance, **more)


@pytest.mark.parametrize("tags", [SENSES, []])
class TestSensePresence:
    def test_it_charges_and_strikes_the_hidden(self, f, tags):
        models = f.a(0, tags=tags), f.b(2, tags=HIDDEN)
        assert charge(*models).legal == melee(*models, reach=2).allowed == bool(tags)

    def test_it_charges_through_growth_that_blocks_sight(self, f, tags):
        assert charge(f.a(0, tags=tags), f.b(6), terrain=f.deep_wood).legal == bool(tags)

    def test_it_must_charge_a_nearer_hidden_enemy(self, f, tags):
        found = charge(f.a(0, tags=tags), f.b(5), f.b(-3, id="c", tags=HIDDEN))
        assert (found.legal, "not-nearest" in codes(found.reasons)) == (not tags, bool(tags))

    def test_it_charges_neither_through_a_wall_nor_round_it(self, f, tags):
        assert not charge(f.a(0, tags=tags), f.b(4), terrain=[f.box("wall", [0.3, 3, 5], 2)]).legal

    def test_it_countercharges_what_it_cannot_see(self, f, tags):
        assert counter(f.a(0, facing=180, tags=tags), f.b(5)).legal == bool(tags)
        assert counter(f.a(0, tags=tags), f.b(5, tags=HIDDEN)).legal == bool(tags)
        senser = f.b(6, tags=SENSES)
        assert counter(f.a(0, tags=tags), senser, terrain=f.deep_wood).legal == bool(tags)

    def test_it_spots_through_a_wall(self, f, tags):
        scene = table([f.box("wall", [0.3, 5, 5], 2)], [f.a(0, tags=tags), f.b(4, tags=HIDDEN)])
        found = RULES.spotting(scene, "a", "b")
        assert (found.allowed, found.modifier) == ((True, -4) if tags else (False, 0))


class TestFloors:
    def test_a_charge_goes_along_or_under_a_bridge_but_not_through_it(self, f):
        assert charge(f.a(0, -3, 0), f.b(0, 3, 0), terrain=f.bridge).legal
        assert charge(f.a(-3, 0, 3.5), f.b(3, 0, 3.5), terrain=f.bridge).legal
        assert not charge(f.a(-3, 0, 0), f.b(0, 0, 3.5), terrain=f.bridge).legal

    @pytest.mark.parametrize("x", [0, 0.5, 1])
    @pytest.mark.parametrize("is_roofed", [True, False])
    def test_a_flyer_has_no_contact_through_a_roof(self, f, x, is_roofed):
        scene = table([f.house(2.6)] * is_roofed, [f.a(0, 0, 3, tags=AIR), f.b(x, 0, 0)])
        for ends in "ab", "ba":
            assert RULES.range(scene, *ends).contact == (not is_roofed)
            assert RULES.melee(scene, *ends).allowed == (not is_roofed)

    def test_a_giant_under_a_bridge_does_not_reach_a_flyer_over_it(self, f):
        models = f.a(0, 0, 0, size=4), f.b(0.5, 0, 6, tags=AIR)
        assert (melee(*models).allowed, melee(*models, terrain=f.bridge).allowed) == (True, False)

    @pytest.mark.parametrize(("x", "allowed"), [(-3.5, True), (-2.25, False)])
    def test_a_giant_strikes_onto_a_roof_only_from_outside(self, f, x, allowed):
        found = melee(f.a(x, 0, 0, size=4), f.b(-2, 0, 3), terrain=[f.house(3)])
        assert found.allowed == allowed


def test_a_climber_does_nothing_else(f):
    tower, climber = [f.box("tower", [4, 4, 8], 2.5, kind="building")], f.a(0, 0, 4, facing=180)
    found = melee(climber, f.b(-1, 0, 6, tags=AIR), terrain=tower)
    assert codes(found.reasons) == ["cannot-strike"]
    found = charge(climber, f.b(-3, 0, 6, tags=AIR), terrain=tower)
    assert codes(found.reasons)[0] == "cannot-charge"
    scene = table(tower, [climber, f.b(-9)])
    assert codes(RULES.spotting(scene, "a", "b").reasons)[0] == "shooter-climbing"
    assert "cannot-fire" in codes(RULES.template(scene, "a", "b", shape="FT").warnings)


def test_darkness_and_minimal_presence_hinder_a_blow(f):
    found = melee(f.a(0, pose="crouched"), f.b(1), rules=DARK)
    assert found.modifiers == {"minimal-presence": -2, "darkness": -1}
    assert melee(f.a(0, tags=["blind-fighting"]), f.b(1), rules=DARK).modifiers == {}


def test_a_dive_is_met_in_the_band_below(f):
    found = counter(f.a(0), f.b(7, 0, 6, tags=AIR), own=4, theirs=6)
    assert found.meet["a"] == pytest.approx(f.at(3, 0, 0), abs=0.03)
    assert found.meet["b"] == pytest.approx(f.at(4, 0, 3), abs=0.03)
    assert not counter(f.a(0), f.b(7, 0, 9, tags=AIR)).legal


@pytest.mark.parametrize(("own", "theirs"), [(3, 3), (3, 0), (0, 3)])
def test_no_run_ends_in_contact_with_or_as_a_flyer(f, own, theirs):
    models = f.a(0, 0, own, tags=AIR * bool(own)), f.b(6, 0, theirs, tags=AIR * bool(theirs))
    assert codes(move(f.at(5), *models, manner="run").reasons)[0] == "not-a-charge"
    assert move(f.at(4.9), *models, manner="run").legal


def test_reach_leaves_out_a_run_into_contact_with_a_flyer():
    f = Field(0)
    scene = table([], [f.a(0), f.b(3.25, 0.25, 3, tags=AIR)])
    places = RULES.reach(scene, "a", allowance=3, manner="run").places
    assert min(math.dist(place[:2], f.at(3.25, 0.25)) for place in places) > 1.01


@pytest.mark.parametrize(("side", "legal"), [("red", True), ("blue", False)])
def test_a_jump_down_may_end_touching_any_friend(f, side, legal):
    roof, models = (
        f.box("roof", [4, 4, 3], -1.5, kind="building"),
        (f.a(0, 0, 3), f.b(4, side=side)),
    )
    assert move(f.at(3), *models, terrain=[roof], allowance=6).legal == legal


def test_a_vehicle_has_no_charge_bonus_and_does_not_dive_for_cover(f):
    walker = f.a(0, propulsion="walker")
    assert "no-bonus" in codes(charge(walker, f.b(4)).reasons)
    assert codes(move(f.at(2), walker, manner="dive-for-cover").reasons) == ["cannot-dive"]


@pytest.mark.parametrize("game", ["eternal-war", "warzone", "warzone-eternal", "warsurge"])
def test_a_casualty_cannot_be_charged(f, game):
    scene = table([], [f.a(0), f.b(3, tags=["casualty"])])
    found = geom.rules(game).charge(scene, "a", "b", allowance=6)
    assert (found.legal, codes(found.reasons)[0]) == (False, "not-an-enemy")


def test_the_bundled_trenches_have_three_objectives_on_open_ground():
    scene = geom.load("trenches")
    for name in "west-objective", "centre-objective", "east-objective":
        assert scene.near(name, within=0.5) == ["no-mans-land"]


class TestTheBooksExamples:
    def test_a_move_of_three_runs_four_and_a_half(self, f):
        runs = [move(f.at(x), f.a(0), allowance=3, manner="run").legal for x in (4.5, 4.55)]
        assert runs == [True, False]

    @pytest.mark.parametrize("speed", range(1, 9))
    def test_the_table_of_air_speeds(self, f, speed):
        found = RULES.shot(
            table([], [f.a(0), f.b(9, 0, 6, tags=AIR)]), "a", "b", target_speed=speed
        )
        assert found.modifiers.get("speed", 0) == [0, 0, -1, -1, -2, -2, -3, -3][speed - 1]

    @pytest.mark.parametrize(("size", "target", "most"), [(1, 1, 4), (1, 2, 8), (2, 2, 4)])
    def test_how_many_may_attack(self, f, size, target, most):
        def allows(count):
            turns = [2 * math.pi * i / count for i in range(count)]
            ring = [f.a(2 * math.cos(t), 2 * math.sin(t), size=size, id=f"m{t}") for t in turns]
            return melee(ring[0] | {"id": "a"}, *ring[1:], f.b(0, base=3, size=target)).allowed

        assert (allows(most), allows(most + 1)) == (True, False)

    @pytest.mark.parametrize("size", range(1, 6))
    def test_the_table_of_crawling(self, f, size):
        def passes(pose, headroom):
            beam = f.box("beam", [1, 8, 4], 2, 0, headroom)
            mover = f.a(0, size=size, pose=pose)
            return move(f.at(4), mover, terrain=[beam], allowance=12).legal

        assert [passes("standing", size / 2), passes("crouched", size / 2)] == [False, True]
        assert not passes("crouched", size / 4)

    def test_predator_senses_with_a_leadership_of_13_reach_13_inches(self, f):
        scene = table([], [f.a(0), f.b(14, tags=HIDDEN), f.b(-14.1, id="far", tags=HIDDEN)])
        assert RULES.within(scene, "a", 13).partly == ["b"]

    @pytest.mark.parametrize(("z", "speed"), [(3, 1), (6, 6), (9, 6)])
    def test_a_split_move_is_given_for_the_height(self, f, z, speed):
        flyer = f.a(0, 0, z, tags=AIR)
        flights = [move(f.at(x), flyer, allowance=speed).legal for x in (speed, speed + 0.1)]
        assert flights == [True, False]


@pytest.mark.parametrize(("more", "legal"), [({"propulsion": "tracked"}, False), ({}, True)])
def test_no_vehicle_stands_or_deploys_on_dragons_teeth(f, more, legal):
    scene = table([f.box("teeth", [4, 4, 0.5], 0, traits=["dragons-teeth"])], [f.a(0, **more)])
    assert RULES.stand(scene, "a").legal == RULES.deploy(scene, "a").legal == legal

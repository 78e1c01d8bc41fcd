"""Eternal War's flyers in contact, growth, abilities, light and murk."""

import pytest

import geom
from tests.games.test_eternal_war import (
    DARK,
    RULES,
    area,
    blue,
    codes,
    duel,
    flyer,
    level,
    red,
    shot,
    wall,
)
from tests.support import table

TANK = {"at": [24, 10], "base": {"rect": [6, 3]}, "facing": 90, "height": 2.5}


def disc(kind, x, radius, y=10, **more):
    cylinder = {"diameter": 2 * radius, "height": 3}
    return {"id": f"{kind}{x}", "kind": kind, "at": [x, y], "cylinder": cylinder} | more


def wood(west, east, north=15, height=5):
    outline = [[west, 2], [east, 2], [east, north], [west, north]]
    return {"id": f"wood{west}", "kind": "woods", "area": {"outline": outline, "height": height}}


def tagged(*tags):
    return {"tags": list(tags)}


class TestFlyers:
    @pytest.mark.parametrize(
        ("size", "z", "contact"),
        [(2, 1, True), (3, 5, False), (4, 5, True), (4, 8, False), (5, 8, True), (5, 11, False)],
    )
    def test_contact_is_in_plan_with_those_who_fight_in_its_band(self, size, z, contact):
        scene = duel(a={"size": size}, b=flyer(11, z))
        there, back = RULES.range(scene, "a", "b"), RULES.range(scene, "b", "a")
        assert there.contact == back.contact == contact == (there.distance == 0)
        assert ("shooter-engaged" in codes(shot(scene).reasons)) == contact

    def test_a_gap_in_plan_is_no_contact(self):
        assert not RULES.range(duel(b=flyer(11.2, 1)), "a", "b").contact

    def test_ruins_do_not_cover_one_above_them(self):
        ruins = area("ruins", 18, 4)
        assert (level(duel([ruins])), level(duel([ruins], b=flyer(20, 2)))) == ("soft", "clear")

    @pytest.mark.parametrize("speed", range(1, 9))
    def test_speed_counts_unless_it_hovers(self, speed):
        high, low = (RULES.shot(duel(b=flyer(20, z)), "a", "b", target_speed=speed) for z in (5, 2))
        assert high.modifier == -1 + [0, 0, -1, -1, -2, -2, -3, -3][speed - 1]
        assert (low.modifier, high.warnings) == (0, [])

    def test_a_speed_that_is_not_given_is_warned_of(self):
        scene = duel(b=flyer(20, 5))
        assert codes(shot(scene).warnings) == ["no-speed"]
        assert codes(RULES.indirect(scene, "a", "b").warnings) == ["no-speed"]
        assert not shot(duel(b=flyer(20, 2))).warnings


class TestGrowth:
    @pytest.mark.parametrize(("north", "expected"), [(6, "clear"), (10.1, "soft"), (14, "blocked")])
    def test_a_tank_is_seen_by_the_part_that_sticks_out(self, north, expected):
        sight = RULES.sight(duel([wood(13, 19, north)], b=TANK), "a", "b")
        assert (sight.level, bool(sight.blockers)) == (expected, expected != "clear")

    @pytest.mark.parametrize(("height", "shooter"), [(2, 2), (6, 2), (1, 4)])
    def test_a_model_in_low_growth_is_covered_by_its_depth(self, height, shooter):
        scene = duel([wood(16.5, 24, height=0.3)], a={"height": shooter}, b={"height": height})
        sight = RULES.sight(scene, "a", "b")
        assert (sight.level, sight.growth) == ("hard", pytest.approx(3, abs=0.2))

    def test_a_giant_is_seen_over_a_deep_wood(self):
        woods = [wood(12, 18, height=2.2)]
        assert (level(duel(woods)), level(duel(woods, b={"height": 9}))) == ("blocked", "soft")

    def test_woods_that_overlap_count_once(self):
        sight = RULES.sight(duel([wood(12, 14.5), wood(13, 15)]), "a", "b")
        assert (sight.growth, sight.blockers) == (pytest.approx(3), ["wood12", "wood13"])

    def test_a_flyer_looks_down_through_the_canopy(self):
        scene = duel([wood(2, 40, height=3)], a=flyer(20, 12))
        assert RULES.sight(scene, "a", "b").growth == pytest.approx(1)


def test_a_pond_gives_no_cover_but_its_reeds_do():
    assert (level(duel([wall(0.3, "water")])), level(duel([wall(0.3, "soft")]))) == (
        "clear",
        "soft",
    )


@pytest.mark.parametrize(("x", "allowed"), [(10.1, True), (11.5, False)])
def test_a_lane_is_needed_only_between_friends_in_front(x, allowed):
    rank = [red("f1", x, 9.01, base="25mm"), red("f2", x, 10.99, base="25mm")]
    assert shot(duel(a={"base": "25mm"}, others=rank)).allowed == allowed


@pytest.mark.parametrize(("height", "hits"), [(0.5, ["b"]), (4, ["b"]), (7, []), (12, [])])
def test_a_flamer_reaches_down_only_as_far_as_its_length(height, hits):
    tower = {"id": "tower", "box": [1.2, 1.2, height], "at": [10, 10]}
    scene = duel([tower], a={"at": [10, 10, height]}, b={"at": [15, 10]})
    assert RULES.template(scene, "a", "b", "LFT").hits == hits


def test_a_flamer_catches_the_hidden_only_when_aimed_at_the_visible():
    lurker = {"at": [14, 10], "tags": ["hidden"]}
    alone, beside = duel(b=lurker), duel(b=lurker, others=[blue("c", 15, 11)])
    assert RULES.aim(alone, "a", "LFT").target is None
    assert codes(RULES.template(alone, "a", "b", "LFT").warnings) == ["target-hidden"]
    aimed = RULES.aim(beside, "a", "LFT")
    assert (aimed.target, aimed.hits) == ("c", ["b", "c"])
    assert RULES.aim(duel(a=tagged("sense-presence"), b=lurker), "a", "LFT").target == "b"


def test_a_miss_threatens_the_nearest_engaged_friend_in_sight():
    friends = [red("far", 20.6, 9.2), red("near", 19.4, 10.8)]
    into = shot(duel(others=friends))
    assert (12 + into.modifier, 12 - into.modifier, into.may_hit) == (10, 14, ["near"])
    screen = {"id": "screen", "box": [0.1, 3, 5], "at": [18.6, 11.7]}
    assert shot(duel([screen], others=friends)).may_hit == ["far"]
    assert RULES.indirect(duel(others=friends), "a", "b").may_hit == ["near"]


@pytest.mark.parametrize(("leadership", "allowed"), [(0, False), (8, False), (9, True)])
def test_a_gunslinger_shoots_behind_within_its_leadership(leadership, allowed):
    rules = geom.rules("eternal-war", gunslinger_range=leadership)
    assert shot(duel(a={"facing": 180}), rules).allowed == allowed
    assert shot(duel(), rules).allowed


def test_a_climber_may_not_shoot():
    cliff = {"id": "cliff", "box": [2, 4, 6], "at": [8.5, 10]}
    assert codes(shot(duel([cliff], a={"at": [10, 10, 3]})).reasons)[0] == "shooter-climbing"
    assert shot(duel([cliff], a={"at": [9, 10, 6]}, b={"at": [30, 10]})).allowed


class TestPowers:
    def test_even_a_rider_must_face_the_target(self):
        scene = duel(a={"facing": 180, "tags": ["mounted"]})
        assert shot(scene).allowed
        assert not RULES.shot(scene, "a", "b", weapon="power").allowed

    def test_only_darkness_modifies_one_and_it_may_be_at_a_friend(self):
        power = DARK.shot(duel([wall(1.2)], b={"side": "red", "size": 5}), "a", "b", weapon="power")
        assert (power.allowed, power.modifiers) == (True, {"darkness": -1})

    @pytest.mark.parametrize(
        ("weapon", "allowed"), [([], False), (["power"], True), (["power", "projectile"], False)]
    )
    def test_sense_presence_goes_through_walls_unless_something_must(self, weapon, allowed):
        scene = duel([wall(9)], a=tagged("sense-presence"))
        assert RULES.shot(scene, "a", "b", weapon=weapon).allowed == allowed
        assert bool(RULES.targets(scene, "a", weapon=weapon).priority) == allowed
        assert not RULES.shot(duel([wall(9)]), "a", "b", weapon=weapon).allowed

    def test_sense_presence_shoots_the_hidden(self):
        scene = duel(a=tagged("sense-presence"), b=tagged("hidden"))
        assert shot(scene).allowed
        assert RULES.targets(scene, "a").priority == ["b"]


@pytest.mark.parametrize(
    ("spot", "allowed"), [([34.5, 10], True), ([34.6, 10], False), ([10, 30], False)]
)
def test_a_fire_mission_is_called_on_any_point_seen_within_24(spot, allowed):
    screen = {"id": "screen", "box": [6, 1, 5], "at": [10, 20]}
    call = RULES.shot(duel([screen], b={"at": [40, 40]}), "a", spot, weapon="fire-mission")
    assert (call.allowed, codes(call.warnings)) == (allowed, [])


class TestPriority:
    def picks(self, gap, *weapon, tags=(), theirs=(), unit="squad"):
        x = 11 + gap
        near = [blue("n1", x, 10, tags=list(theirs)), blue("n2", x + 2, 13, tags=list(theirs))]
        far = [blue("f1", 30, 25, unit="far"), blue("f2", 34, 22, unit="far")]
        ours = [red("a", 10, 10, unit=unit, tags=list(tags)), red("mate", 8, 10, unit="squad")]
        scene = table([], [*ours, *(m | {"unit": "near"} for m in near), *far])
        return set(RULES.targets(scene, "a", weapon=weapon).priority)

    @pytest.mark.parametrize(
        ("gap", "elite", "shifts"),
        [(12, [], False), (12.1, [], True), (6, ["elite"], False), (6.1, ["elite"], True)],
    )
    def test_a_near_enemy_bars_tactical_sense(self, gap, elite, shifts):
        assert self.picks(gap, "tactical-sense", *elite) == ({"n1", "f1"} if shifts else {"n1"})

    def test_but_not_if_it_is_panicked_or_the_shooter_is_an_individual(self):
        assert self.picks(3, "tactical-sense", theirs=["panicked"]) == {"n1", "f1"}
        assert self.picks(3, "tactical-sense", unit="hero") == {"n1", "f1"}

    def test_a_sniper_picks_more_the_longer_it_aims(self):
        assert self.picks(13, tags=["sniper"]) == self.picks(13, "aimed-twice") == {"n1"}
        assert self.picks(13, "aimed", tags=["sniper"]) == {"n1", "f1"}
        assert self.picks(13, "aimed-twice", tags=["sniper"]) == {"n1", "n2", "f1", "f2"}
        assert self.picks(5, "aimed-twice", tags=["sniper"]) == {"n1", "n2"}


class TestMurk:
    @pytest.mark.parametrize(
        ("tags", "modifier"),
        [(["camouflage"], -2), (["chameleon"], -6), (["camouflage", "chameleon"], -6)],
    )
    def test_camouflage_and_chameleon_do_not_add_up(self, tags, modifier):
        assert shot(duel(b=tagged(*tags))).modifier == modifier

    def test_mist_takes_any_of_a_base_and_a_veil_all_of_it(self):
        assert shot(duel([disc("mist", 26.3, 6)])).modifiers == {"camouflage": -2}
        assert shot(duel([disc("veil", 22, 3)])).modifiers == {"camouflage": -2}
        assert shot(duel([disc("veil", 23, 3)])).modifiers == {}
        assert shot(duel([disc("veil", 22, 3)], a=tagged("blind-fighting"))).modifiers == {}

    def test_darkness_by_area_goes_by_the_target(self):
        assert shot(duel([disc("darkness", 20, 3)])).modifiers == {"darkness": -1}
        assert shot(duel([disc("darkness", 10, 3)])).modifiers == {}
        far = duel([disc("darkness", 40, 3)], b={"at": [40, 10]})
        assert (level(far), RULES.sight(far, "b", "a").level) == ("blocked", "clear")
        assert not RULES.sight(far, "a", [40, 12]).visible

    @pytest.mark.parametrize(("y", "is_lit"), [(14.4, True), (14.6, False)])
    def test_a_lit_target_is_not_in_the_dark(self, y, is_lit):
        assert shot(duel([disc("light", 40, 4, y)], b={"at": [40, 10]}), DARK).allowed == is_lit

    def test_blind_fighting_ignores_darkness_but_not_smoke(self):
        scene = duel([disc("smoke", 15, 2, level=3)], a=tagged("blind-fighting"))
        assert shot(scene, DARK).modifiers == {"smoke": -3}

    @pytest.mark.parametrize(
        ("weapon", "modifier"),
        [([], -4), (["night-sight"], -2), (["holosight"], -1), (["tracer-rounds"], -1)],
    )
    def test_a_sight_lessens_the_penalty(self, weapon, modifier):
        scene = duel([disc("smoke", 15, 2, level=3)])
        assert DARK.shot(scene, "a", "b", weapon=weapon).modifier == modifier
        assert RULES.shot(duel(), "a", "b", weapon=weapon).modifier == 0

    def test_a_dark_area_shortens_a_squads_links(self):
        squad = [red("a", 10, 10, unit="u", tags=["leader"]), red("c", 12.5, 10, unit="u")]
        assert RULES.coherency(table([], squad), "u").coherent
        assert not RULES.coherency(table([disc("darkness", 14, 2)], squad), "u").coherent

    def test_phosphorus_marks_a_target_for_indirect_fire(self):
        scene = duel([disc("phosphorus", 21, 2)])
        assert RULES.indirect(scene, "a", "b").modifiers == {"marked": 2}
        assert RULES.indirect(scene, "a", "b", thrown=True).modifier == shot(scene).modifier == 0

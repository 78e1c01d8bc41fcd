"""Both Warzone books' limits and worked examples, square to the table and turned.

Models are 1 wide and 2 high. Places are given from the middle of the table, where a stands.
"""

import cmath
import math

import pytest

import geom

ETERNAL, WARZONE = "warzone-eternal", "warzone"


class Turned:
    def __init__(self, degrees):
        self.degrees = degrees

    def at(self, x, y, *z):
        place = complex(x, y) * cmath.rect(1, math.radians(self.degrees))
        return [36 + place.real, 36 + place.imag, *z]

    def red(self, name, *at, **more):
        body = {"base": 1, "height": 2, "facing": self.degrees, "side": "red"}
        return {"id": name, "at": self.at(*at), **body, **more}

    def blue(self, name, *at, **more):
        return self.red(name, *at, side="blue", **more)

    def piece(self, *at, **more):
        return {"id": "piece", "at": self.at(*at), "rotation": self.degrees, **more}

    def house(self):
        """Its hatch is at (1.25, 0), so that a touches it."""
        hatches = [{"at": [0, 0], "open": True}]
        return self.piece(1.25, 0, building={"size": [20, 20], "floors": 2, "hatches": hatches})

    def ask(self, game, ask, *things, a=None, **question):
        models = [a or self.red("a", 0, 0), *(thing for thing in things if "side" in thing)]
        terrain = [thing for thing in things if "side" not in thing]
        scene = geom.load({"game": game, "table": [72, 72], "terrain": terrain, "models": models})
        return geom.ask(scene, {"ask": ask, "source": "a", **question})


@pytest.fixture(params=[0, 37.3])
def t(request):
    return Turned(request.param)


def codes(answer):
    return [reason["code"] for reason in answer["reasons"]]


class TestEternal:
    @pytest.mark.parametrize(("inches", "legal"), [(3, True), (3.1, False)])
    def test_a_move_of_five_goes_three_over_rough_ground(self, t, inches, legal):
        area = {"outline": [[-5, -5], [5, -5], [5, 5], [-5, 5]], "height": 0}
        pond = t.piece(0, 0, kind="water", area=area)
        assert t.ask(ETERNAL, "move", pond, path=[t.at(inches, 0)], allowance=5)["legal"] == legal

    @pytest.mark.parametrize(
        ("traits", "reach"), [([], 3), (["climbable"], 5), (["rough"], 2)], ids=str
    )
    def test_a_move_of_five_climbs_three(self, t, traits, reach):
        cliff = t.piece(2, 0, box=[3, 3, 9], traits=traits)
        for z, actions in (reach, 1), (reach + 0.1, 2):
            climb = t.ask(ETERNAL, "move", cliff, path=[t.at(0, 0, z)], allowance=5)
            assert (climb["actions"], climb["legal"]) == (actions, actions == 1)

    @pytest.mark.parametrize(("gap", "on", "actions"), [(0, 1, 1), (1, 1, 2), (0, 2, 2), (1, 2, 3)])
    def test_a_climb_shares_its_action_only_with_fitting_the_base_on_top(self, t, gap, on, actions):
        tower = t.piece(2 + gap, 0, box=[3, 3, 2.5])
        for given in actions, 1:
            path = [t.at(gap + on, 0)]
            move = t.ask(ETERNAL, "move", tower, path=path, allowance=12, actions=given)
            assert (move["actions"], move["legal"]) == (actions, given == actions)

    @pytest.mark.parametrize(("height", "z", "actions"), [(4, 0, 2), (9, 0, 3), (9, 5, 2)])
    def test_it_climbs_down_the_wall_that_it_clings_to(self, t, height, z, actions):
        cliff, clinging = t.piece(2, 0, box=[3, 3, height]), t.red("a", 0, 0, height)
        move = t.ask(ETERNAL, "move", cliff, a=clinging, path=[t.at(0, 0, z)], allowance=5)
        assert move["actions"] == actions

    @pytest.mark.parametrize(("height", "damage"), [(2.4, 0), (3, 0), (3.1, 12)])
    def test_a_move_of_five_falls_three_unhurt(self, t, height, damage):
        tower = t.piece(0, 0, box=[1, 1, height])
        move = t.ask(ETERNAL, "move", tower, path=[t.at(1.2, 0)], allowance=5)
        assert move["fall_damage"] == damage

    def test_a_charge_never_climbs(self, t):
        things = t.piece(3, 0, box=[4, 4, 2.5], traits=["climbable"]), t.blue("b", 2.6, 0)
        charge = t.ask(ETERNAL, "charge", *things, target="b", allowance=12)
        assert (charge["legal"], "cannot-climb" in codes(charge)) == (False, True)

    def test_an_engaged_model_may_charge_only_another_enemy(self, t):
        foes = t.blue("b", -1, 0), t.blue("c", 4, 0)
        again = t.ask(ETERNAL, "charge", *foes, target="b", allowance=5)
        assert (again["legal"], codes(again)[0]) == (False, "engaged")
        assert t.ask(ETERNAL, "charge", *foes, target="c", allowance=5)["legal"]

    @pytest.mark.parametrize(("behind", "allowed"), [(1.8, False), (2, False), (2.01, True)])
    def test_cover_three_high_keeps_a_lob_two_away(self, t, behind, allowed):
        wall = t.piece(7.5, 0, box=[1, 8, 3])
        assert t.ask(ETERNAL, "indirect", wall, target=t.at(8 + behind, 0))["allowed"] == allowed

    def test_the_worked_example_of_a_blast(self, t):
        foes = t.blue("b", 10, 0), t.blue("edge", 13.4, 0), t.blue("out", 10, -3.6)
        friends = t.red("inside", 10, 2), t.red("engaged", 14.4, 0)
        blast = t.ask(ETERNAL, "template", *foes, *friends, target="b", shape={"blast": 3})
        assert blast["hits"] == ["b", "inside", "edge", "engaged"]


class TestWarzone:
    @pytest.mark.parametrize(("gap", "picks"), [(6, ["b"]), (6.1, ["b", "free", "tank"])])
    def test_an_engaged_enemy_in_point_blank_keeps_priority_over_all_beyond(self, t, gap, picks):
        melee = t.blue("b", 1 + gap, 0), t.red("friend", 2 + gap, 0)
        others = t.blue("free", 0, 10), t.blue("tank", 0, -20, size=5)
        assert t.ask(WARZONE, "targets", *melee, *others, weapon=["anti-tank"])["priority"] == picks

    def test_it_may_be_passed_over_for_another_in_point_blank(self, t):
        things = t.blue("b", 3, 0), t.red("friend", 4, 0), t.blue("c", 0, 7), t.blue("d", 0, -8)
        assert t.ask(WARZONE, "targets", *things)["priority"] == ["b", "c"]

    @pytest.mark.parametrize("target", ["b", (12, 0), (3, 0)])
    def test_speculative_fire_needs_no_enemy_in_sight_and_range(self, t, target):
        things = t.piece(6, 0, box=[1, 4, 3]), t.blue("b", 14, 0), t.blue("c", 0, 20)
        target = target if target == "b" else t.at(*target)
        lob = t.ask(WARZONE, "indirect", *things, target=target)
        assert (lob["allowed"], codes(lob)[0]) == (False, "enemy-in-sight")
        assert t.ask(WARZONE, "indirect", *things, target=target, ranges={"short": 18})["allowed"]

    def test_a_lob_at_an_enemy_in_sight_is_an_ordinary_shot(self, t):
        things = t.piece(9.4, 0, box=[0.2, 4, 1.2]), t.blue("b", 10, 0)
        lob = t.ask(WARZONE, "indirect", *things, target="b")
        assert (lob["allowed"], lob["modifiers"], lob["overflown"]) == (True, {"cover": -2}, [])
        friends = t.red("c", 5, 0.9), t.red("d", 5, -0.9)
        assert "no-firing-lane" in codes(t.ask(WARZONE, "indirect", *things, *friends, target="b"))

    @pytest.mark.parametrize(("allowance", "reach"), [(3, 1.5), (1.5, 1)])
    def test_prone_halves_a_move_or_a_charge_but_not_below_an_inch(self, t, allowance, reach):
        how = {"a": t.red("a", 0, 0, pose="prone"), "allowance": allowance}
        for inches, legal in (reach, True), (reach + 0.1, False):
            assert t.ask(WARZONE, "move", path=[t.at(inches, 0)], **how)["legal"] == legal
            foe = t.blue("b", 1 + inches, 0)
            assert t.ask(WARZONE, "charge", foe, target="b", **how)["legal"] == legal

    def test_a_model_in_close_combat_may_not_charge(self, t):
        foes = t.blue("b", -1, 0), t.blue("c", 3, 0)
        charge = t.ask(WARZONE, "charge", *foes, target="c", allowance=3)
        assert (charge["legal"], codes(charge)[0]) == (False, "engaged")

    def test_an_action_spent_climbing_does_nothing_else(self, t):
        cliff, path = t.piece(3, 0, box=[3, 3, 9]), [t.at(1, 0, 2.5)]
        move = t.ask(WARZONE, "move", cliff, path=path, allowance=3, actions=4)
        assert (move["legal"], move["actions"]) == (True, 4)

    @pytest.mark.parametrize("z", [2, 6])
    def test_a_climb_goes_on_from_part_of_the_way_up(self, t, z):
        cliff, how = t.piece(2, 0, box=[3, 3, 9]), {"a": t.red("a", 0, 0, 4), "allowance": 3}
        move = t.ask(WARZONE, "move", cliff, path=[t.at(0, 0, z)], actions=2, **how)
        assert (move["legal"], move["actions"], move["length"]) == (True, 2, pytest.approx(2))

    @pytest.mark.parametrize(("start", "end"), [(0, 3), (3, 0)])
    def test_a_hatch_takes_one_action_and_no_vehicle(self, t, start, end):
        def move(to=2.5, **more):
            model = t.red("a", 1.25, 0, start, **more)
            path = [t.at(1.25, 0, end), t.at(to, 0)]
            return t.ask(WARZONE, "move", t.house(), a=model, path=path, allowance=3, actions=2)

        assert (move()["legal"], move()["actions"]) == (True, 1)  # It ends touching the hatch.
        assert (move(3.5)["legal"], move(3.5)["actions"]) == (True, 2)
        assert codes(move(tags=["vehicle"]))[0] == "cannot-climb"

    @pytest.mark.parametrize(("z", "actions"), [(2, 1), (3, 1), (6, 2), (9, 3)])
    def test_a_flyer_moves_in_plan_and_spends_an_action_a_band(self, t, z, actions):
        flyer = t.red("a", 0, 0, 3, tags=["airborne"])
        move = t.ask(WARZONE, "move", a=flyer, path=[t.at(6, 0, z)], allowance=6)
        assert move["actions"] == actions

    @pytest.mark.parametrize(("own", "other"), [(3, 0), (0, 3)], ids=["down", "up"])
    def test_a_flamer_is_centred_on_a_hatch_and_hits_only_its_far_side(self, t, own, other):
        places = {"b": (2.5, 0), "d": (5, 1), "near-side": (0, 0), "too-far": (6, -0.2)}
        foes = [t.blue(name, *at, other) for name, at in places.items()]
        things = t.house(), *foes, t.blue("own-level", 4, 0, own)
        how = {"a": t.red("a", 0, 0, own), "shape": {"teardrop": [8, 3]}}
        flame = t.ask(WARZONE, "template", *things, target="b", **how)
        assert (flame["hits"], flame["shielded"]) == (["b", "d"], [])
        assert flame["origin"] == pytest.approx(t.at(-2.75, 0, other))
        assert t.ask(WARZONE, "odds", *things, target="b", **how)["chance"] == {"b": 1, "d": 1}
        assert t.ask(WARZONE, "template", *things, target="own-level", **how)["hits"] == [
            "own-level"
        ]

    @pytest.mark.parametrize(("kind", "hits"), [("hard", ["b", "c"]), ("building", ["b"])])
    def test_only_a_building_stops_a_template(self, t, kind, hits):
        things = (
            t.piece(10, 1.2, box=[4, 0.3, 3], kind=kind),
            t.blue("b", 10, 0),
            t.blue("c", 10, 2),
        )
        assert t.ask(WARZONE, "template", *things, target="b", shape={"blast": 3})["hits"] == hits

    def test_a_shot_at_sixteen_inches_deviates_eight_at_most(self, t):
        miss = t.ask(WARZONE, "scatter", t.blue("b", 17, 0), target="b", rolls=[1, 20])
        assert miss["point"] == pytest.approx(t.at(25, 0, 0))

    @pytest.mark.parametrize(("gap", "band"), [(6, "point-blank"), (48, "extreme"), (48.1, None)])
    def test_bands_include_their_limits(self, t, gap, band):
        how = {"a": t.red("a", -20, 0), "target": "b"}
        assert t.ask(WARZONE, "range", t.blue("b", gap - 19, 0), **how)["range_band"] == band

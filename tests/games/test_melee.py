"""Blows, countercharges and spotting. The target, b, is at (20, 10) unless it says otherwise."""

import math

import pytest

import geom
from tests.games.test_moves import GAMES, block, codes, model, patch, wall, warned
from tests.support import table

B = model("b", 20, 10, facing=180)


def red(name, x, y=10, **more):
    return model(name, x, y, "red", **more)


def aloft(each, z):
    return each | {"at": [*each["at"], z], "tags": [*each.get("tags", []), "airborne"]}


def melee(game, models, terrain=(), **more):
    return geom.rules(game).melee(table(terrain, models), "a", "b", **more)


def ring(count, size, radius=1.0):
    """Attackers evenly round b. The first is a."""
    turns = [math.pi + 2 * math.pi * i / count for i in range(count)]
    return [
        red(f"m{i}" if i else "a", 20 + radius * math.cos(t), 10 + radius * math.sin(t), size=size)
        for i, t in enumerate(turns)
    ]


@pytest.mark.parametrize("game", GAMES)
class TestEveryGame:
    def test_a_blow_needs_contact_with_a_living_enemy(self, game):
        assert melee(game, [red("a", 19), B]).allowed
        assert codes(melee(game, [red("a", 18.9), B])) == ["out-of-reach"]
        assert not melee(game, [red("a", 19), B | {"side": "red"}]).allowed
        assert not melee(game, [red("a", 19), B | {"tags": ["casualty"]}]).allowed

    def test_only_the_one_behind_is_from_the_rear(self, game):
        assert [melee(game, [red("a", x), B]).from_rear for x in (19, 21)] == [False, True]

    def test_a_legal_charge_ends_where_a_blow_is_allowed_even_on_a_slope(self, game):
        hill = {"id": "hill", "hill": {"size": [30, 20], "height": 2, "slope": 15}, "at": [8, 10]}
        scene, rules = table([hill], [red("a", 10), model("b", 17, 10)]), geom.rules(game)
        end = rules.charge(scene, "a", "b", allowance=12).path[-1]
        assert rules.melee(scene.move("a", end), "a", "b").allowed


@pytest.mark.parametrize(
    ("game", "bonus"), [("warzone-eternal", 4), ("warzone", 3), ("eternal-war", 4)]
)
def test_each_other_friend_in_contact_helps(game, bonus):
    found = melee(game, [*ring(5, size=1), B])
    assert (found.modifiers, len(found.attackers)) == ({"friends": bonus}, 5)


@pytest.mark.parametrize("game", ["warzone", "eternal-war"])
@pytest.mark.parametrize(
    ("target", "count", "size", "allowed"),
    [
        (2, 4, 2, True),
        (2, 5, 2, False),
        (2, 2, 4, True),
        (2, 3, 4, False),
        (1, 4, 1, True),
        (2, 8, 1, True),
    ],
)
def test_the_attackers_total_four_times_the_targets_size(game, target, count, size, allowed):
    models = [*ring(count, size, radius=1.5), B | {"size": target, "base": 2}]
    assert melee(game, models).allowed == allowed


class TestWarzone:
    WALL = wall(1, x=19.25)

    def test_they_fight_over_a_thin_wall_that_both_touch(self):
        found = melee("warzone", [red("a", 18.5), B], [self.WALL], weapon=["melee-only"])
        assert (found.allowed, found.across, found.modifiers) == (True, "wall", {"obstruction": -3})

    @pytest.mark.parametrize(
        ("a", "piece", "reason"),
        [
            (red("a", 18.4), WALL, "out-of-reach"),
            (red("a", 18.5, 11), WALL, "not-closest"),
            (red("a", 17.9), block([1.1, 8, 1], 18.95), "too-wide"),
            (red("a", 18.5), wall(3, x=19.25), "not-seen"),
            (red("a", 20, 11.5), WALL, "out-of-reach"),
        ],
    )
    def test_but_not_otherwise(self, a, piece, reason):
        assert codes(melee("warzone", [a, B], [piece])) == [reason]

    def test_size_three_faces_three_of_size_two_over_a_wall(self):
        rank = [red("a", 18.5, 11), red("c", 18.5), red("d", 18.5, 9)]
        found = melee("warzone", [*rank, B | {"size": 3}], [self.WALL])
        assert (found.allowed, found.attackers) == (True, ["a", "c", "d"])
        assert "crowded" in codes(melee("warzone", [*rank, B], [self.WALL]))

    def test_they_fight_through_a_window_or_a_hatch(self):
        holes = {"windows": [{"id": "pane", "at": [-4, 0], "width": 2, "sill": 1}]}
        holes["hatches"] = [{"id": "trap", "at": [0, 0], "open": True, "size": 2}]
        house = [
            {"id": "house", "at": [20, 10], "building": {"size": [8, 8], "floors": 2, **holes}}
        ]
        pane = table(house).openings["pane"]
        out = pane.length / 2 + 0.5
        models = [red("a", pane.centre[0] - out), model("b", pane.centre[0] + out, 10)]
        assert melee("warzone", models, house).across == "pane"
        above = B | {"at": {"xy": [21, 10], "near": 3}}
        assert melee("warzone", [red("a", 19), above], house).across == "trap"

    def test_there_is_none_in_the_air(self):
        assert codes(melee("warzone", [red("a", 19), aloft(B, 1)])) == ["in-the-air"]

    def test_it_has_no_reach(self):
        with pytest.raises(geom.GeomError, match='no rule for "reach"'):
            melee("warzone", [red("a", 18), B], reach=1)


class TestEternalWar:
    @pytest.mark.parametrize(("x", "allowed"), [(14, True), (13.9, False)])
    def test_reach_and_a_polearm_add_up(self, x, allowed):
        assert melee("eternal-war", [red("a", x), B], reach=3 + 2).allowed == allowed

    def test_reach_does_not_go_through_a_wall_or_engage(self):
        assert not melee("eternal-war", [red("a", 18), B], [wall(3, x=19)], reach=2).allowed
        found = melee("eternal-war", [red("a", 18), red("c", 21), B], reach=2)
        assert (found.attackers, found.modifiers) == (["a", "c"], {"friends": 1})

    @pytest.mark.parametrize(
        ("size", "reach", "band"),
        [(3, 0, 1), (4, 0, 2), (5, 0, 3), (3, 2, 2), (4, 2, 3), (5, 1, 3)],
    )
    def test_the_highest_band_that_it_can_strike(self, size, reach, band):
        def strikes(z):
            models = [red("a", 19, size=size), aloft(B, z)]
            return melee("eternal-war", models, reach=reach).allowed

        assert (strikes(3 * band), strikes(3 * band + 1)) == (True, False)

    def test_a_flyer_reaches_down_as_far_as_up(self):
        def strikes(z):
            return melee("eternal-war", [aloft(red("a", 19), z), B], reach=1).allowed

        assert (strikes(6), strikes(9)) == (True, False)

    @pytest.mark.parametrize(
        ("size", "x", "allowed"),
        [(3, 20, False), (4, 20.5, True), (4, 20.6, False), (5, 21.5, True), (5, 21.6, False)],
    )
    def test_only_a_huge_model_at_its_foot_strikes_onto_terrain(self, size, x, allowed):
        models = [red("a", 18.5, size=size), model("b", x, 10)]
        assert melee("eternal-war", models, [block([6, 6, 3.5], 22)]).allowed == allowed

    def test_poses_and_aircraft(self):
        def fight(a=None, b=None):
            return melee("eternal-war", [red("a", 19) | (a or {}), B | (b or {})])

        hovering = aloft(red("a", 19), 2)
        assert fight(b={"pose": "prone"}).modifiers == {"prone": 4}
        assert codes(fight(a={"pose": "prone"})) == ["cannot-strike"]
        assert fight(a=hovering | {"propulsion": "hover"}).modifiers == {"vtol": -4}
        assert not fight(a=hovering | {"propulsion": "flying"}).allowed

    @pytest.mark.parametrize(("facing", "allowed"), [(180, False), (225, False), (270, True)])
    def test_a_back_to_the_wall_halves_the_room(self, facing, allowed):
        models = [red("a", 19, size=3), red("c", 20, 11), B | {"facing": facing}]
        assert melee("eternal-war", models, [wall(3, x=20.75)]).allowed == allowed


def test_in_warsurge_the_whole_unit_strikes_and_heavy_weapons_suffer():
    models = [red("a", 15, unit="r"), red("c", 19, unit="r"), red("other", 15, 12), B]
    found = melee("warsurge", models, weapon=["heavy"])
    assert (found.attackers, found.modifiers) == (["a", "c"], {"unwieldy": -2})
    shot = geom.rules("warsurge").shot(table([], models), "a", "b", weapon=["battle"])
    assert shot.modifiers == {"unwieldy": -1}


def counter(game, own, theirs, gap=6, terrain=(), a=None, b=None, **more):
    models = [red("a", 10) | (a or {}), model("b", 11 + gap, 10, facing=180) | (b or {})]
    return geom.rules(game).countercharge(
        table(terrain, models), "a", "b", allowance=own, target_allowance=theirs, **more
    )


def goes(ruling):
    """How far east each ends."""
    return [round(x, 2) for x, _, _ in ruling.meet.values()]


@pytest.mark.parametrize("game", ["warzone", "eternal-war"])
class TestCountercharge:
    @pytest.mark.parametrize(
        ("own", "theirs", "ends"),
        [(3, 3, [13, 14]), (9, 4, [13, 14]), (2, 5, [12, 13]), (5, 2, [14, 15])],
    )
    def test_they_meet_halfway_or_at_the_slower_ones_limit(self, game, own, theirs, ends):
        assert goes(counter(game, own, theirs)) == ends

    def test_three_and_three_do_not_close_seven(self, game):
        found = counter(game, 3, 3, gap=7)
        assert (found.legal, found.meet, codes(found)) == (False, {}, ["too-far"])

    def test_rough_ground_shortens_the_one_in_it(self, game):
        assert goes(counter(game, 4, 6, terrain=[patch(5, 12)])) == [12, 13]

    def test_the_charge_must_start_in_its_front(self, game):
        assert codes(counter(game, 4, 4, a={"facing": 180})) == ["from-rear"]

    def test_a_third_party_must_pass_within_its_reach(self, game):
        assert counter(game, 3, 6, path=[[12, 12]]).legal
        assert codes(counter(game, 3, 6, path=[[17, 16]])) == ["never-near"]

    def test_a_wall_between_them_is_named(self, game):
        found = counter(
            game, 4, 4, terrain=[block([0.5, 48, 9], 14, traits=["impassable"]) | {"at": [14, 24]}]
        )
        assert (found.legal, "block" in found.reasons[0].text) == (False, True)


def test_in_warzone_they_meet_on_the_way_round_a_pillar():
    pillar = {
        "id": "pillar",
        "cylinder": {"diameter": 0.4, "height": 1},
        "at": [12, 10],
        "traits": ["impassable"],
    }
    found, scene = counter("warzone", 6, 6, terrain=[pillar]), table([pillar], [red("a", 10), B])
    met = scene.move("a", found.meet["a"]).move("b", found.meet["b"])
    assert geom.rules("warzone").melee(met, "a", "b").allowed
    assert abs(found.meet["a"][1] - 10) > 0.2


@pytest.mark.parametrize("game", ["warzone", "eternal-war"])
def test_there_is_no_countercharge_at_the_hidden(game):
    assert codes(counter(game, 4, 4, b={"tags": ["hidden"]})) == ["target-hidden"]


def spot(x=20, terrain=(), a=None, b=None, others=()):
    hidden = model("b", x, 10, tags=["hidden"]) | (b or {})
    scene = table(terrain, [red("a", 10, facing=0) | (a or {}), hidden, *others])
    return geom.rules("eternal-war").spotting(scene, "a", "b")


class TestSpotting:
    def test_cover_range_and_minimal_presence_add_up(self):
        found = spot(24, [wall(0.6, x=23, kind="soft")], b={"pose": "crouched"})
        assert found.modifiers == {"cover": -4, "range": -4, "minimal-presence": -2}
        assert spot(23).modifier == 0
        assert spot(a={"pose": "crouched"}).modifier == -2

    def test_it_needs_sight_and_facing(self):
        assert codes(spot(terrain=[wall(4, x=15)]))[0] == "not-seen"
        assert codes(spot(a={"facing": 180}))[0] == "out-of-arc"

    @pytest.mark.parametrize(("x", "bonus"), [(19, 6), (19.1, 4), (27, 4), (35, 2), (35.1, None)])
    def test_a_silenced_shot_gives_it_away(self, x, bonus):
        assert spot(x, b={"tags": ["hidden", "silenced"]}).modifiers.get("silenced") == bonus

    def test_camouflage_and_a_friend_who_senses(self):
        assert spot(b={"tags": ["camouflage"]}).modifier == -2
        assert spot(b={"tags": ["camouflage", "chameleon"]}).modifier == -8
        guides = [red(f"g{y}", 10, y, tags=["sense-presence"]) for y in (5, 15)]
        assert spot(others=guides).modifier == 4
        assert spot(others=[red("g", 10, 15.1, tags=["sense-presence"])]).modifier == 0

    def test_smoke_and_darkness_hinder_it(self):
        def area(kind, **more):
            return patch(15, 25, kind, **more) | {
                "id": kind,
                "area": patch(15, 25)["area"] | {"height": 3},
            }

        found = spot(terrain=[area("smoke", level=3), area("darkness")])
        assert found.modifiers == {"smoke": -3, "darkness": -2}

    def test_nobody_hides_within_six_inches_of_an_enemy_who_sees_it(self):
        assert (spot(17).may_hide, spot(17.1).may_hide) == (False, True)
        assert spot(17, [wall(4, x=15)]).may_hide
        assert not spot(30, others=[red("c", 30, 14)]).may_hide


class TestBackToBack:
    def blow(self, *layers, **more):
        """Each layer is a width, from the west. A negative one is a gap."""
        pieces, x = [], 15.0
        for i, width in enumerate(layers):
            if width > 0:
                pieces.append({"id": f"w{i}", "box": [width, 8, 1], "at": [x + width / 2, 10]})
            x += abs(width)
        pieces[-1] |= more
        return melee("warzone", [red("a", 14.5), model("b", x + 0.5, 10)], pieces)

    @pytest.mark.parametrize("layers", [(0.4, 0.4), (0.5, 0.5), (0.3, 0.3, 0.3)])
    def test_pieces_are_one_obstruction(self, layers):
        ruling = self.blow(*layers)
        assert (ruling.allowed, ruling.across) == (True, "w0")

    def test_their_widths_add_up(self):
        assert codes(self.blow(0.6, 0.6)) == ["too-wide"]

    def test_a_gap_parts_them(self):
        assert codes(self.blow(0.2, -0.4, 0.2)) == ["out-of-reach"]

    def test_tall_glass_in_any_layer_bars_the_blow(self):
        assert not self.blow(0.4, 0.4, box=[0.4, 8, 3], traits=["transparent"]).allowed


@pytest.mark.parametrize(("near", "is_warned"), [(3, True), (0, False)])
def test_a_warzone_countercharge_through_a_hatch_has_a_warning(near, is_warned):
    hatches = [{"id": "trap", "at": [0, 0], "open": True, "size": 2}]
    plan = {"size": [8, 8], "floors": 2, "hatches": hatches}
    models = [red("a", 18, facing=0), B | {"at": {"xy": [22, 10], "near": near}}]
    scene = table([{"id": "house", "at": [20, 10], "building": plan}], models)
    ruling = geom.rules("warzone").countercharge(scene, "a", "b", allowance=4, target_allowance=4)
    assert ("hatch-between" in warned(ruling)) == is_warned

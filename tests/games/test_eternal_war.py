import itertools
import json
import math

import numpy as np
import pytest
import trimesh

import geom
from geom.cli import main
from tests.support import table

RULES = geom.rules("eternal-war")
DARK = geom.rules("eternal-war", darkness=True)
MACHINE_GUN = {"close": 6, "medium": 12, "maximum": 24}


def red(name, *at, **more):
    return {"id": name, "side": "red", "at": list(at), "facing": 0} | more


def blue(name, *at, **more):
    return red(name, *at, side="blue", **more)


def duel(terrain=(), a=(), b=(), others=()):
    """`a` faces `b` along y = 10, with 9 in between their bases."""
    return table(terrain, [red("a", 10, 10) | dict(a), blue("b", 20, 10) | dict(b), *others])


def flyer(x, z):
    return {"at": [x, 10, z], "tags": ["airborne"]}


def wall(height, kind="hard", x=19.4):
    return {"id": f"{kind}-wall", "kind": kind, "box": [0.1, 8, height], "at": [x, 10]}


def area(kind, west, depth, **more):
    outline = [[west, 5], [west + depth, 5], [west + depth, 15], [west, 15]]
    return {"id": f"{kind}{west}", "kind": kind, "area": {"outline": outline, "height": 3}} | more


def codes(said):
    return [each.code for each in said]


def level(scene, rules=RULES):
    return rules.sight(scene, "a", "b").level


def shot(scene, rules=RULES):
    return rules.shot(scene, "a", "b")


@pytest.mark.parametrize(
    ("height", "kind", "expected", "modifier"),
    [
        (0.01, "hard", "clear", 0),
        (0.4, "hard", "soft", -2),
        (0.9, "hard", "soft", -2),
        (1.05, "hard", "hard", -4),
        (1.7, "building", "hard", -4),
        (1.7, "soft", "soft", -2),
        (3, "hard", "blocked", 0),
        (3, "soft", "blocked", 0),
    ],
)
def test_cover_goes_by_the_share_hidden_and_the_material(height, kind, expected, modifier):
    sight = RULES.sight(duel([wall(height, kind)]), "a", "b")
    assert (sight.level, sight.modifier) == (expected, modifier)


def test_exactly_half_round_a_corner_is_hard_cover_without_contact():
    assert level(duel([{"id": "corner", "box": [0.1, 4, 5], "at": [15, 12]}])) == "hard"


def test_soft_material_does_not_make_up_the_half():
    assert level(duel([wall(0.5), wall(1.7, "soft", 19.2)])) == "soft"


def test_the_shooters_own_cover_costs_nothing():
    assert level(duel([wall(1.2, x=10.6)])) == "clear"


def test_models_block_but_give_no_cover():
    part = RULES.sight(duel(others=[red("c", 18, 10.4)]), "a", "b")
    assert (part.level, part.hidden_by_terrain, part.hidden > 0.5) == ("clear", 0, True)
    tank = red("tank", 15, 10, base=3, height=4)
    assert level(duel(others=[tank])) == "blocked"
    assert level(duel(others=[tank | {"tags": ["hidden"]}])) == "clear"
    assert level(duel(others=[tank]), geom.rules("eternal-war", models_block=False)) == "clear"


def test_minimal_presence_counts_from_the_waist_down_both_ways():
    scene = duel([wall(1.2)], b={"pose": "crouched"})
    assert level(scene) == RULES.sight(scene, "b", "a").level == "blocked"
    assert shot(duel(b={"pose": "crouched"})).modifiers == {"minimal-presence": -2}


@pytest.mark.parametrize("tag", ["vehicle", "airborne"])
def test_vehicles_and_flyers_are_warned_off_minimal_presence(tag):
    assert codes(shot(duel(a={"pose": "crouched", "tags": [tag]})).warnings) == ["cannot-crouch"]


def test_a_prone_model_lies_flat_is_easy_to_hit_and_cannot_shoot():
    assert level(duel([wall(1.4, x=18.5)], b={"height": 4, "pose": "prone"})) == "blocked"
    assert level(duel([wall(1.4, x=18.5)], b={"height": 4, "pose": "crouched"})) == "hard"
    assert shot(duel(b={"pose": "prone"})).modifiers == {"prone": 4}
    assert codes(shot(duel(a={"pose": "prone"})).reasons)[0] == "shooter-prone"


@pytest.mark.parametrize(
    ("shooter", "allowed"),
    [
        ({"facing": 92}, True),
        ({"facing": 94}, False),
        ({"facing": 47, "pose": "crouched"}, True),
        ({"facing": 49, "pose": "crouched"}, False),
        ({"facing": 180, "tags": ["mounted"]}, True),
        ({"facing": 180, "tags": ["vehicle"]}, False),
        ({"facing": 180, "tags": ["vehicle"], "arc": 360}, True),
    ],
)
def test_sight_is_all_round_but_a_shot_needs_the_arc(shooter, allowed):
    assert level(duel(a=shooter)) == "clear"
    assert shot(duel(a=shooter)).allowed == allowed


@pytest.mark.parametrize(
    ("facing", "from_rear"), [(0, True), (80, True), (90, False), (180, False)]
)
def test_a_shot_from_wholly_behind_is_from_the_rear(facing, from_rear):
    assert shot(duel(b={"facing": facing})).from_rear == from_rear


def gate(model, gap):
    """Two squadmates either side of the line of fire."""
    return [
        model(name, 14, 10 + way * (gap + 1) / 2, unit="u") for name, way in [("l", 1), ("r", -1)]
    ]


@pytest.mark.parametrize(
    ("model", "gap", "allowed"),
    [(red, 1, True), (red, 0.9, False), (blue, 1.9, False), (blue, 2.1, True)],
)
def test_a_lane_needs_an_inch_between_friends_and_never_passes_an_enemy_squad(model, gap, allowed):
    ruling = shot(duel(others=gate(model, gap)))
    assert ruling.allowed == allowed
    assert ruling.lane == (None if allowed else (pytest.approx(gap), ("l", "r")))


@pytest.mark.parametrize(("size", "modifier"), [(1, -1), (2, 0), (3, 0), (4, 1), (5, 2), (6, 2)])
def test_size_modifies_the_shot(size, modifier):
    assert shot(duel(b={"size": size})).modifier == modifier


@pytest.mark.parametrize(
    ("gap", "band"),
    [
        (0, "close-combat"),
        (6, "close"),
        (6.01, "medium"),
        (12, "medium"),
        (24, "maximum"),
        (24.01, None),
    ],
)
def test_range_bands_include_their_upper_limit(gap, band):
    scene = duel(b={"at": [11 + gap, 10]})
    assert RULES.range(scene, "a", "b", ranges=MACHINE_GUN).range_band == band
    assert RULES.shot(scene, "a", "b", ranges=MACHINE_GUN).allowed == (0 < gap <= 24)


@pytest.mark.parametrize(("z", "band"), [(0.25, 0), (0.3, 1), (3, 1), (4, 2), (6, 2), (18, 6)])
def test_a_height_band_is_three_inches(z, band):
    roof = {"id": "roof", "box": [3, 3, z], "at": [20, 10]}
    assert RULES.range(duel([roof], b={"at": [20, 10, z]}), "a", "b").height_bands == [0, band]


@pytest.mark.parametrize(
    ("a", "b", "distance"),
    [
        ({}, flyer(31, 9), 29),
        (flyer(10, 9), flyer(31, 6), 23),
        (flyer(10, 9), {"at": [31, 10, 4]}, 23),
        ({}, {"at": [31, 10, 4]}, 26),
    ],
)
def test_range_adds_three_inches_a_band_both_ways(a, b, distance):
    scene = duel(a=a, b=b)
    assert (
        RULES.range(scene, "a", "b").distance == RULES.range(scene, "b", "a").distance == distance
    )


def test_true_height_is_an_option_that_leaves_flyers_in_bands():
    rules = geom.rules("eternal-war", true_height=True)
    roof, air = (rules.range(duel(b=b), "a", "b") for b in ({"at": [31, 10, 4]}, flyer(31, 4)))
    assert (roof.distance, codes(roof.reasons)) == (24, ["true-height"])
    assert (air.distance, codes(air.reasons)) == (26, ["height-bands"])


@pytest.mark.parametrize("band", range(1, 7))
def test_a_flyer_is_harder_to_hit_for_each_band_above_the_first(band):
    assert shot(duel(b=flyer(20, 3 * band))).modifier == 1 - band


def test_altitude_protects_only_flyers_and_goes_by_the_difference():
    assert shot(duel(b={"at": [30, 10, 9]})).modifier == 0
    assert shot(duel(a=flyer(10, 9))).modifier == 0
    assert shot(duel(a=flyer(10, 12), b=flyer(20, 6))).modifiers == {"altitude": -2}


def test_a_flyer_is_seen_at_the_top_of_its_band():
    assert level(duel([wall(5.5)], b=flyer(20, 3.1))) == "clear"
    assert level(duel([wall(5.5)], b={"at": [20, 10, 3.1]})) == "blocked"


@pytest.mark.parametrize(("out", "dead"), [(5, True), (6, True), (7, False)])
def test_dead_ground_reaches_as_far_as_the_height(out, dead):
    scene = duel(a={"at": [10, 10, 6]}, b={"at": [11 + out, 10]})
    for sight in RULES.sight(scene, "a", "b"), RULES.sight(scene, "b", "a"):
        assert (sight.dead_ground, sight.visible) == (dead, not dead)


@pytest.mark.parametrize(
    ("a", "b", "dead"),
    [
        (flyer(10, 9), {"at": [12, 10]}, False),
        ({}, flyer(12, 9), False),
        ({"at": [10, 10, 4]}, flyer(12, 9), False),
        ({"at": [10, 10, 9]}, flyer(12, 3), True),
        ({"at": [10, 10, 6]}, {"at": [12, 10, 3.5]}, False),
        ({"at": [10, 10, 3.1]}, {"at": [11, 10, 3]}, False),
    ],
    ids=["from flyer", "at flyer", "up at flyer", "down at flyer", "one band", "in contact"],
)
def test_who_is_bound_by_dead_ground(a, b, dead):
    assert RULES.sight(duel(a=a, b=b), "a", "b").dead_ground == dead


@pytest.mark.parametrize("traits", [[], ["smooth"]])
def test_a_smooth_piece_has_no_dead_ground(traits):
    hill = {"id": "hill", "kind": "hill", "box": [1, 1, 6], "at": [10, 10], "traits": traits}
    scene = duel([hill], b={"at": [15, 10]})
    for ends in "ab", "ba":
        assert RULES.sight(scene, *ends).dead_ground == (not traits)


@pytest.mark.parametrize(
    ("depth", "expected"),
    [(0.1, "soft"), (2, "soft"), (2.1, "hard"), (4, "hard"), (4.1, "blocked")],
)
def test_growth_goes_by_depth(depth, expected):
    sight = RULES.sight(duel([area("woods", 12, depth)]), "a", "b")
    assert (sight.level, sight.growth) == (expected, pytest.approx(depth))
    assert sight.blockers == ["woods12"]


def test_woods_add_up_and_their_model_trees_do_not_block():
    assert level(duel([area("woods", 12, 1.5), area("woods", 15, 1.5)])) == "hard"
    assert level(duel([wall(9, "woods")])) == "soft"


def test_the_shooters_own_wood_counts_unless_the_option_says_not():
    scene, rules = duel([area("woods", 8, 5)]), geom.rules("eternal-war", own_growth_counts=False)
    assert (level(scene), level(scene, rules)) == ("hard", "clear")
    assert rules.sight(scene, "b", "a").level == "hard"


def test_rubble_covers_only_a_model_whose_centre_is_on_it():
    assert [level(duel([area("ruins", west, 3)])) for west in (14, 19, 20.2)] == [
        "clear",
        "soft",
        "clear",
    ]
    assert level(duel([area("ruins", 19, 3), wall(1.2, "ruins")])) == "hard"


def test_a_rocky_hill_covers_a_model_on_top():
    rocks = {"id": "rocks", "box": [1, 1, 1], "at": [20, 10]}
    assert level(duel([rocks | {"kind": "hill"}])) == "clear"
    assert level(duel([rocks | {"kind": "ruins"}])) == "soft"


@pytest.mark.parametrize(("levels", "modifier"), [([3], -3), ([3, 4], -7), ([4, 4, 3], -8)])
def test_smoke_adds_up_to_eight_and_does_not_block(levels, modifier):
    ruling = shot(duel([area("smoke", 12 + 2 * i, 1, level=n) for i, n in enumerate(levels)]))
    assert (ruling.level, ruling.modifiers) == ("clear", {"smoke": modifier})


def test_smoke_with_no_level_is_warned_of():
    ruling = shot(duel([area("smoke", 12, 1)]))
    assert (ruling.modifier, codes(ruling.warnings)) == (0, ["no-level"])


@pytest.mark.parametrize(
    ("gap", "modifier"), [(6, 0), (7, -1), (12, -1), (13, -2), (19, -3), (24, -3)]
)
def test_darkness_deepens_with_range(gap, modifier):
    ruling = shot(duel(b={"at": [11 + gap, 10]}), DARK)
    assert (ruling.allowed, ruling.modifier) == (True, modifier)


def test_darkness_ends_sight_and_shares_the_cap_with_smoke():
    assert level(duel(b={"at": [35.1, 10]}), DARK) == "blocked"
    scene = duel([area("smoke", 12, 1, level=7)], b={"at": [31, 10]})
    assert shot(scene, DARK).modifiers == {"smoke": -7, "darkness": -1}


@pytest.mark.parametrize(("size", "modifiers"), [(2, {"engaged": -2}), (3, {})])
def test_each_friend_in_the_melee_is_minus_one_unless_the_target_is_larger(size, modifiers):
    friends = [red("l", 20, 11), red("r", 20, 9)]
    assert shot(duel(b={"size": size}, others=friends)).modifiers == modifiers


def priority(*others, terrain=()):
    return RULES.targets(table(terrain, [red("a", 10, 10), *others]), "a").priority


def test_the_nearest_enemy_all_round_has_priority_and_ties_are_kept():
    assert priority(blue("ahead", 20, 10), blue("behind", 4, 10)) == ["behind"]
    assert priority(blue("east", 16, 10), blue("west", 4, 10)) == ["east", "west"]


@pytest.mark.parametrize("tag", ["hidden", "casualty"])
def test_hidden_models_and_casualties_are_passed_over(tag):
    assert priority(blue("near", 4, 10, tags=[tag]), blue("far", 20, 10)) == ["far"]


def test_a_hidden_model_cannot_be_shot():
    assert codes(shot(duel(b={"tags": ["hidden"]})).reasons)[0] == "target-hidden"


def test_an_enemy_with_no_lane_to_it_is_passed_over():
    assert priority(*gate(red, 0.9), blue("near", 20, 10), blue("far", 10, 30)) == ["far"]


def test_cover_may_be_passed_over_within_the_squad_but_minimal_presence_may_not():
    near, far = blue("near", 20, 10, unit="u"), blue("far", 10, 30, unit="u")
    assert priority(near, far, terrain=[wall(1.2)]) == ["near", "far"]
    assert priority(near, far | {"unit": "v"}, terrain=[wall(1.2)]) == ["near"]
    assert priority(near | {"pose": "crouched"}, far) == ["near"]


@pytest.mark.parametrize(("gap", "picks"), [(4, ["near", "hero"]), (4.1, ["near"])])
def test_an_individual_within_four_inches_counts_with_the_squad(gap, picks):
    squad = [blue("near", 20, 10, unit="u"), blue("mate", 22, 10, unit="u")]
    assert priority(*squad, blue("hero", 20, 11 + gap), terrain=[area("ruins", 19, 5)]) == picks


def test_the_nearest_enemy_two_sizes_larger_may_be_picked():
    sizes = [blue("s2", 14, 10), blue("s3", 4, 10, size=3), blue("s4", 10, 20, size=4)]
    assert priority(*sizes, blue("s5", 30, 30, size=5)) == ["s2", "s4"]


def test_a_squads_last_survivor_is_no_individual():
    squad = [blue("near", 20, 10, unit="u"), blue("mate", 22, 10, unit="u")]
    last = [blue("last", 20, 15, unit="v"), blue("dead", 30, 30, unit="v", tags=["casualty"])]
    assert priority(*squad, *last, terrain=[area("ruins", 19, 5) | {"at": [0, -1]}]) == ["near"]


def test_minimal_presence_never_widens_an_arc():
    assert not shot(duel(a={"pose": "crouched", "arc": 30, "facing": 30})).allowed


@pytest.mark.parametrize("thrown", [True, False])
def test_no_speculative_shot_is_at_the_ground(thrown):
    lob = RULES.indirect(duel([wall(4, x=15)]), "a", [22, 10], thrown=thrown)
    assert (lob.allowed, codes(lob.reasons)[0]) == (False, "not-a-model")


def test_a_lob_at_ground_in_sight_draws_a_warning_and_one_at_a_friend_is_barred():
    lob = RULES.indirect(duel(), "a", [15, 10])
    assert (lob.allowed, codes(lob.warnings)) == (True, ["not-a-model"])
    assert codes(RULES.indirect(duel(b={"side": "red"}), "a", "b").reasons)[0] == "not-an-enemy"


def test_rubble_covers_a_model_from_a_blind_throw():
    lob = RULES.indirect(duel([wall(4, x=15), area("ruins", 19, 3)]), "a", "b", thrown=True)
    assert (lob.allowed, lob.modifiers) == (True, {"speculative": -2, "cover": -2})


@pytest.mark.parametrize("turn", [0, 37])
class TestMovesAtAnyAngle:
    """Places are inches along a line from the middle of the table."""

    @pytest.fixture(autouse=True)
    def _turned(self, turn):
        self.turn = turn

    def at(self, along):
        angle = math.radians(self.turn)
        return [24 + along * math.cos(angle), 24 + along * math.sin(angle)]

    def block(self, near, depth, height, **more):
        at = self.at(near + depth / 2)
        return {"id": "block", "box": [depth, 8, height], "at": at, "rotation": self.turn} | more

    def go(self, to, allowance, terrain=(), mover=(), others=(), **more):
        scene = table(terrain, [red("a", *self.at(0)) | dict(mover), *others])
        question = {"ask": "move", "game": "eternal-war", "source": "a", "path": [self.at(to)]}
        return geom.ask(scene, question | {"allowance": allowance} | more)

    def why(self, answer):
        return [reason["code"] for reason in answer["reasons"]]

    @pytest.mark.parametrize(("allowance", "reach"), [(3, 1.5), (6, 3), (1.5, 1)])
    def test_a_crawl_is_half_a_move_and_at_least_an_inch(self, allowance, reach):
        assert self.go(reach, allowance, mover={"pose": "crouched"})["legal"]
        assert not self.go(reach + 0.01, allowance, mover={"pose": "crouched"})["legal"]

    def test_a_prone_model_must_first_get_up(self):
        assert self.why(self.go(1, 3, mover={"pose": "prone"})) == ["must-stand"]

    @pytest.mark.parametrize(("kind", "actions"), [("hard", 4), ("hill", 1), ("building", 2)])
    def test_a_thick_low_block_takes_an_action_to_mount_and_another_to_leave(self, kind, actions):
        assert self.go(7, 8, [self.block(2, 3, 1, kind=kind)])["actions"] == actions

    def test_one_action_takes_it_wholly_onto_a_block(self):
        assert self.go(1, 3, [self.block(0.5, 4, 1)])["legal"]

    @pytest.mark.parametrize(("foot", "actions"), [(0.5, 1), (1.5, 2)])
    def test_a_climb_starts_an_action(self, foot, actions):
        answer = self.go(foot + 0.5, 8, [self.block(foot, 4, 3)])
        assert (answer["actions"], answer["legal"]) == (actions, actions == 1)

    @pytest.mark.parametrize(("height", "actions"), [(3, 1), (3.1, 2), (6, 2)])
    def test_a_climb_goes_an_inch_short_and_ends_on_top(self, height, actions):
        assert self.go(1, 4, [self.block(0.5, 4, height)])["actions"] == actions

    @pytest.mark.parametrize(("edge", "actions"), [(0.5, 1), (2, 2)])
    def test_a_jump_down_starts_an_action(self, edge, actions):
        answer = self.go(4, 5, [self.block(edge - 6, 6, 3)])
        assert (answer["actions"], answer["legal"]) == (actions, actions == 1)

    def test_a_vehicle_neither_climbs_nor_jumps(self):
        vehicle = {"tags": ["vehicle"]}
        assert self.why(self.go(1, 8, [self.block(0.5, 4, 3)], vehicle))[0] == "cannot-climb"
        assert self.why(self.go(3, 8, [self.block(-5.5, 6, 3)], vehicle))[0] == "cannot-jump"

    def test_an_engaged_model_may_break_away_but_not_run(self):
        foe = [blue("foe", *self.at(-1))]
        away = self.go(2, 3, others=foe)
        assert (away["legal"], self.why(away)[-1]) == (True, "break-away")
        assert self.why(self.go(2, 3, others=foe, manner="run")) == ["engaged"]


def test_an_engaged_model_may_not_charge():
    scene = duel(b={"at": [13, 10]}, others=[blue("foe", 9, 10)])
    assert codes(RULES.charge(scene, "a", "b", allowance=5).reasons) == ["engaged"]


@pytest.mark.parametrize(("size", "legal"), [(2, True), (3, False)])
def test_attackers_add_up_to_four_times_the_targets_size(size, legal):
    crowd = [red("east", 21, 10), red("north", 20, 11), red("south", 20, 9)]
    charge = RULES.charge(duel(a={"size": size}, others=crowd), "a", "b", allowance=9)
    assert (charge.legal, "crowded" in codes(charge.reasons)) == (legal, not legal)


def stranded(xs, rules=RULES, others=(), **changes):
    squad = [red(f"m{i}", x, 10, unit="u") | changes.get(f"m{i}", {}) for i, x in enumerate(xs)]
    return rules.coherency(table(models=[*squad, *others]), "u").stranded


def test_two_casualties_in_the_middle_strand_those_beyond_the_leader():
    line, dead = range(2, 23, 3), {"tags": ["casualty"]}
    assert stranded(line) == []
    assert stranded(line, m2=dead, m3=dead) == ["m4", "m5", "m6"]
    assert stranded(line, m2=dead, m3=dead, m6={"tags": ["leader"]}) == ["m0", "m1"]


def test_the_link_is_an_option_and_darkness_shortens_it():
    assert stranded([2, 5.1]) == ["m1"]
    assert stranded([2, 8], geom.rules("eternal-war", coherency_link=5)) == []
    assert stranded([2, 4, 6.1], DARK) == ["m2"]


def test_flyers_link_in_plan_within_a_band_of_the_leader():
    assert stranded([2, 5, 8], m0=flyer(2, 3), m1=flyer(5, 6), m2=flyer(8, 9)) == ["m2"]


def test_a_squad_with_a_member_in_close_combat_need_not_keep_together():
    assert stranded([2, 20, 30], others=[blue("foe", 21, 10)]) == []
    assert stranded([2, 20, 30], others=[blue("foe", 22, 10)]) == ["m1", "m2"]


@pytest.fixture(scope="module")
def cone(tmp_path_factory):
    path = tmp_path_factory.mktemp("figures") / "cone.stl"
    trimesh.creation.cone(radius=15, height=50, sections=8).export(path)
    return str(path)


def random_table(seed, cone):
    rng = np.random.default_rng(seed)
    terrain = [
        {"id": f"p{i}", "kind": kind, "box": rng.uniform(0.5, [6, 5, 4])}
        | {"at": rng.uniform(2, 22, 2), "rotation": rng.uniform(0, 360)}
        for i, kind in enumerate(["hard", "soft", "woods", "woods", "ruins", "hill", "building"])
    ]
    terrain[5]["traits"] = ["smooth"]
    kinds = [
        {"figure": cone},
        {"tags": ["airborne"], "at": rng.uniform(1, [22, 22, 9])},
        {"pose": "prone"},
        {"pose": "crouched", "base": {"oval": [2, 1]}},
        {"tags": ["hidden"], "base": {"rect": [3, 2]}},
        {"at": rng.uniform(1, [22, 22, 9])},
        {"at": terrain[5]["at"]},
        {"figure": cone, "pose": "prone"},
    ]
    models = [
        {"id": f"m{i}", "at": rng.uniform(2, 22, 2), "facing": rng.uniform(0, 360)} | kind
        for i, kind in enumerate(kinds)
    ]
    return geom.load({"terrain": [*terrain, area("smoke", 8, 3, level=3)], "models": models})


def assert_agrees(arrays, index, ruling):
    assert RULES.levels[arrays.level[index]] == ruling.level
    assert (arrays.visible[index], arrays.modifier[index]) == (ruling.visible, ruling.modifier)
    assert arrays.hidden[index] == pytest.approx(ruling.hidden)


HOUSE = geom.rules("eternal-war", darkness=True, own_growth_counts=False, true_height=True)


@pytest.mark.parametrize("rules", [RULES, HOUSE], ids=["book", "house"])
@pytest.mark.parametrize("seed", range(3))
def test_the_matrix_agrees_with_single_rulings(seed, rules, cone):
    matrix = rules.sight_matrix(scene := random_table(seed, cone))
    assert len(np.unique(matrix.level)) > 2
    for (i, source), (j, target) in itertools.product(enumerate(matrix.ids), repeat=2):
        assert_agrees(matrix, (i, j), rules.sight(scene, source, target))


@pytest.mark.parametrize("seed", range(8))
def test_sight_at_agrees_with_moving_the_model_there(seed, cone):
    scene, name, rules = random_table(seed, cone), f"m{seed}", [RULES, HOUSE][seed // 4]
    places = np.random.default_rng(seed + 100).uniform(0, [24, 24, 8], (4, 3))[:, : 2 + seed % 2]
    found = rules.sight_at(scene, name, places)
    for i, place in enumerate(places):
        moved = scene.move(name, at=place)
        for j, other in enumerate(found.ids):
            assert_agrees(found, (i, j), rules.sight(moved, name, other))
            assert_agrees(found.incoming, (i, j), rules.sight(moved, other, name))
            assert found.distance[i, j] == pytest.approx(rules.range(moved, name, other).distance)


def ask(scene, name, **question):
    answer = geom.ask(scene, {"ask": name, "game": "eternal-war"} | question)
    return json.loads(json.dumps(answer, allow_nan=False))


def test_spots_and_lone_models_get_answers():
    alone = duel().remove("b")
    assert ask(geom.load({}), "sight", source=[1, 1], target=[9, 9])["level"] == "clear"
    assert ask(alone, "range", source="a", target=[20.5, 10, 4])["distance"] == 16
    assert not ask(alone, "shot", source="a", target=[20, 10])["allowed"]
    assert not ask(alone, "shot", source="a", target="a")["allowed"]
    assert ask(alone, "targets", source="a")["targets"] == []
    assert ask(alone, "coherency", unit="a")["coherent"]
    assert RULES.sight_matrix(geom.load({})).hidden.shape == (0, 0)


@pytest.mark.parametrize(
    ("name", "question", "words"),
    [
        ("sight", {"source": "a", "target": "nobody"}, "nobody"),
        ("targets", {"source": [1, 1]}, "Name a model"),
        ("coherency", {"unit": "nobody"}, "nobody"),
        ("targets", {"source": "a", "options": {"darknes": True}}, "darkness"),
        ("coherency", {"unit": "a", "options": {"coherency_link": -1}}, "coherency_link"),
    ],
)
def test_bad_questions_are_refused(name, question, words):
    with pytest.raises(geom.GeomError, match=words):
        ask(duel(), name, **question)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("sight t.yaml a b", "hard, -4 to hit"),
        ("range t.yaml a b --ranges close=6,medium=12", "9 in, medium range"),
        ("shot t.yaml a b --options darkness=true", "may shoot, -5 to hit"),
        ("targets t.yaml a", "a may pick b"),
        ("coherency t.yaml a --options coherency_link=75mm", "a: coherent"),
    ],
)
def test_the_command_line_answers(command, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    geom.save(duel([wall(1.2)]), "t.yaml")
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--game", "eternal-war"])
    assert words in capsys.readouterr().out

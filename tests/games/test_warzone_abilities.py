"""Warzone's cover among bystanders, shots into melees, arcs, abilities and fallen leaders."""

import pytest

from tests.games.crowded_tables import assert_matrix_agrees
from tests.games.test_warzone import RULES, A, B, blue, codes, red, table, wall

BLAST, FLAME = {"blast": 2}, {"teardrop": [12, 3]}
HIDDEN = {"tags": ["hidden"]}


def warned(ruling):
    return [warning.code for warning in ruling.warnings]


class TestCover:
    @pytest.mark.parametrize("height", [0.7, 1.2])
    def test_a_bystander_never_takes_cover_away(self, height):
        scene = table(A, B, wall(height), blue("c", 17, 10.2))
        ruling = RULES.sight(scene, "a", "b")
        assert (ruling.blockers[0], ruling.level, ruling.damage_modifier) == ("c", "cover", -2)
        assert_matrix_agrees(RULES, scene)

    @pytest.mark.parametrize(("height", "cover"), [(1.2, ("cover", -2)), (0.3, ("obscured", 0))])
    def test_behind_a_hedge_a_wall_counts_and_a_kerb_does_not(self, height, cover):
        hedge = wall(1.4, 15, id="hedge", kind="soft")
        ruling = RULES.sight(table(A, B, wall(height), hedge), "a", "b")
        assert (ruling.level, ruling.damage_modifier) == cover

    @pytest.mark.parametrize(
        ("x", "modifiers"), [(19.4, {"cover": -2, "camouflage": -1}), (18, {"cover": -1})]
    )
    def test_camouflage_counts_only_in_cover(self, x, modifiers):
        scene = table(A, B | {"tags": ["camouflage"]}, wall(1.2, x))
        assert RULES.shot(scene, "a", "b").modifiers == modifiers


class TestCloseCombat:
    MELEE = A, B, red("c", 21, 10), blue("d", 20, 11), blue("e", 22, 10)

    @pytest.mark.parametrize("ask", [RULES.shot, RULES.indirect])
    def test_a_shot_may_hit_the_target_or_any_who_touch_it(self, ask):
        ruling = ask(table(*self.MELEE, red("dead", 20, 9, tags=["casualty"])), "a", "b")
        assert (ruling.allowed, ruling.may_hit) == (True, ["b", "c", "d"])

    def test_friends_that_touch_are_no_melee(self):
        assert RULES.shot(table(A, B, blue("d", 20, 11)), "a", "b").may_hit == []

    def test_a_template_warns_that_dice_may_move_it(self):
        assert warned(RULES.template(table(*self.MELEE), "a", "b", FLAME)) == ["target-engaged"]

    def test_no_direct_template_is_used_from_close_combat(self):
        scene = table(A, B, blue("c", 9, 10))
        assert warned(RULES.template(scene, "a", "b", FLAME)) == ["shooter-engaged"]
        assert RULES.aim(scene, "a", FLAME).target is None


class TestArcs:
    @pytest.mark.parametrize(
        ("facing", "arc", "allowed"),
        [(40, None, True), (70, None, False), (70, 180, True), (120, 180, False), (120, 360, True)],
    )
    def test_a_vehicle_has_90_degrees_and_a_weapon_its_own(self, facing, arc, allowed):
        scene = table(A | {"tags": ["vehicle"], "facing": facing}, B)
        assert RULES.sight(scene, "a", "b").visible
        assert RULES.shot(scene, "a", "b", arc=arc).allowed == allowed

    def test_no_weapon_widens_the_arc_of_a_prone_model(self):
        scene = table(A | {"pose": "prone", "facing": 70}, B)
        assert codes(RULES.shot(scene, "a", "b", arc=180))[0] == "out-of-arc"


@pytest.mark.parametrize(
    ("tags", "aimed"), [(["sniper"], ["b", "d"]), ([], ["b"]), (["sniper", "panicked"], ["b"])]
)
def test_a_sniper_that_aims_picks_the_nearest_of_any_unit(tags, aimed):
    others = blue("c", 21, 14, unit="u"), blue("d", 24, 20, unit="v"), blue("e", 28, 4, unit="v")
    ruling = RULES.targets(table(A | {"tags": tags}, B | {"unit": "u"}, *others), "a")
    assert (ruling.priority, ruling.aimed_priority, len(ruling.targets)) == (["b"], aimed, 4)


class TestStalk:
    SCENE = table(A, B, blue("s", 14, 10, **HIDDEN))

    def test_it_cannot_be_targeted(self):
        assert RULES.targets(self.SCENE, "a").targets == ["b"]
        for ask in RULES.shot, RULES.indirect:
            assert codes(ask(self.SCENE, "a", "s"))[0] == "target-hidden"
        assert not RULES.charge(self.SCENE, "a", "s", allowance=6).legal
        assert not RULES.watch(self.SCENE, "a", "s", [[14, 14]]).allowed

    def test_it_hides_nobody_and_no_template_hits_it(self):
        assert RULES.sight(self.SCENE, "a", "b").hidden == 0
        assert RULES.template(self.SCENE, "a", "b", FLAME).hits == ["b"]

    def test_it_neither_blocks_nor_is_blocked_but_none_may_end_touching(self):
        assert RULES.move(self.SCENE, "a", [[16, 10]], allowance=9).legal
        assert RULES.move(self.SCENE, "s", [[8, 10]], allowance=9).legal
        assert not RULES.move(self.SCENE, "a", [[13, 10]], allowance=9).legal
        assert not RULES.move(self.SCENE, "s", [[11, 10]], allowance=9).legal

    @pytest.mark.parametrize(("mover", "one"), [(HIDDEN, {}), ({}, HIDDEN), ({}, {})])
    def test_it_makes_and_needs_no_gap(self, mover, one):
        scene = table(A | mover, blue("c", 13, 11.2, **one), blue("d", 13, 8.8))
        assert RULES.move(scene, "a", [[16, 10]], allowance=9).legal == bool(mover or one)

    def test_it_is_not_rammed(self):
        scene = table(A | {"propulsion": "wheeled"}, blue("s", 14, 10, **HIDDEN), B)
        assert RULES.move(scene, "a", [[23, 10]], allowance=15).rammed == ["b"]


@pytest.mark.parametrize(("tags", "may"), [([], True), (["panicked"], False)])
def test_a_panicked_model_neither_charges_nor_waits(tags, may):
    scene = table(A | {"tags": tags}, B)
    assert RULES.charge(scene, "a", "b", allowance=10).legal == may
    watch = RULES.watch(scene, "a", "b", [[20, 14]])
    assert (watch.seen, watch.allowed) == (True, may)


def test_the_model_nearest_to_a_fallen_leader_takes_over():
    fallen = red("boss", 20, 10, tags=["leader", "casualty"])
    squad = red("far", 10, 10), fallen, red("near", 22, 10), red("next", 26, 10)
    ruling = RULES.coherency(table(*(model | {"unit": "u"} for model in squad)), "u")
    assert (ruling.stranded, warned(ruling)) == (["far"], ["no-leader"])

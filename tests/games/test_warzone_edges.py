"""Where two of Warzone's rules meet, square to the table and turned. See test_warzone_books."""

import pytest

from tests.games.test_warzone_books import WARZONE, Turned, codes

SMALL = {"base": "25mm"}
ABREAST = 25 / 25.4


@pytest.fixture(params=[0, 37.3])
def t(request):
    return Turned(request.param)


class TestFiringLane:
    def shot(self, t, *things):
        shooter = t.red("a", 0, 0, **SMALL)
        return t.ask(WARZONE, "shot", *things, t.blue("b", 10, 0), a=shooter, target="b")

    @pytest.mark.parametrize("ahead", [0, 0.05, 0.4])
    def test_the_middle_of_a_rank_may_fire(self, t, ahead):
        left, right = t.red("l", ahead, ABREAST, **SMALL), t.red("r", ahead, -ABREAST, **SMALL)
        assert self.shot(t, left, right)["allowed"]
        assert self.shot(t, left, t.piece(-2, -ABREAST / 2 - 0.25, box=[5, 0.5, 3]))["allowed"]

    @pytest.mark.parametrize(("tags", "allowed"), [([], False), (["casualty"], True)])
    def test_the_second_rank_may_not_unless_the_first_has_fallen(self, t, tags, allowed):
        rank = t.red("l", 0.75, 0.7, tags=tags, **SMALL), t.red("r", 0.75, -0.7, **SMALL)
        assert self.shot(t, *rank)["allowed"] == allowed


def test_a_shot_into_a_melee_never_falls_on_a_stalker(t):
    melee = t.blue("b", 8, 0), t.red("c", 9, 0), t.blue("stalker", 8, 1, tags=["hidden"])
    assert t.ask(WARZONE, "shot", *melee, target="b")["may_hit"] == ["b", "c"]


def test_not_even_a_charge_ends_touching_a_stalker(t):
    how = {"path": [t.at(3, 0)], "allowance": 4, "manner": "charge"}
    assert t.ask(WARZONE, "move", t.blue("b", 4, 0), **how)["legal"]
    assert not t.ask(WARZONE, "move", t.blue("b", 4, 0, tags=["hidden"]), **how)["legal"]


class TestWaiting:
    def watch(self, t, *things, **how):
        mover = t.blue("b", 20, 0)
        return t.ask(WARZONE, "watch", mover, *things, target="b", path=[t.at(22, 0)], **how)

    def test_close_combat_ends_it(self, t):
        found = self.watch(t, t.blue("c", -1, 0))
        assert (found["seen"], found["allowed"], codes(found)[0]) == (True, False, "engaged")

    @pytest.mark.parametrize(
        ("z", "tags", "allowed"),
        [(6, ["airborne", "glider"], False), (6, ["airborne"], True), (0, ["glider"], True)],
    )
    def test_a_glider_waits_only_on_the_ground(self, t, z, tags, allowed):
        assert self.watch(t, a=t.red("a", 0, 0, z, tags=tags))["allowed"] == allowed


def test_a_countercharge_needs_a_target_that_could_charge(t):
    def counter(*things):
        how = {"target": "b", "allowance": 3, "target_allowance": 3}
        return codes(t.ask(WARZONE, "countercharge", *things, **how))

    assert counter(t.blue("b", 5, 0, propulsion="walker")) == ["meet-halfway"]
    assert counter(t.blue("b", 5, 0, propulsion="tracked")) == ["cannot-charge"]
    assert counter(t.blue("b", 5, 0, tags=["panicked"])) == ["panicked"]
    assert counter(t.blue("b", 5, 0), t.red("c", 6, 0)) == ["engaged"]


class TestDeploy:
    def house(self, t, door=4, hatch=2, **more):
        ways = {"doors": [{"at": [4, 0], "size": door}], "hatches": [{"at": [2, 2], "size": hatch}]}
        return t.piece(0, 0, building={"size": [8, 8], "floors": 2, **ways, **more})

    @pytest.mark.parametrize(
        ("z", "more", "legal"),
        [
            (0, {}, True),
            (3, {}, False),
            (3, {"hatch": 3}, True),
            (3, {"hatch": 3, "door": 2}, False),
            (3, {"windows": [{"at": [-4, 0], "floor": 2, "size": 3}]}, True),
            (0, {"walls": [{"path": [[0.8, -4], [0.8, 4]], "floor": 1}]}, False),
        ],
    )
    def test_size_three_needs_a_whole_way_in(self, t, z, more, legal):
        found = t.ask(WARZONE, "deploy", self.house(t, **more), a=t.red("a", 0, 0, z, size=3))
        assert codes(found) == ["deploys" if legal else "no-way-in"]

    def test_nothing_bars_an_unseen_assailant(self, t):
        vault = t.piece(0, 0, building={"size": [8, 8]})
        assert not t.ask(WARZONE, "deploy", vault)["legal"]
        assert t.ask(WARZONE, "deploy", vault, manner="unseen-assailant")["legal"]

    @pytest.mark.parametrize(("at", "misplaced"), [((1, 0, 6), []), ((5, 0), ["c"])])
    def test_a_roof_is_an_area_of_its_own(self, t, at, misplaced):
        things, leader = (self.house(t), t.red("c", *at, unit="u")), t.red("a", 3, 0, 6, unit="u")
        assert t.ask(WARZONE, "deploy", *things, a=leader, source="u")["misplaced"] == misplaced

    @pytest.mark.parametrize(
        ("z", "tags", "legal"),
        [(3, [], True), (3.1, [], False), (18, ["glider"], True), (3, ["glider"], False)],
    )
    def test_a_flyer_starts_at_three_inches_and_a_glider_at_eighteen(self, t, z, tags, legal):
        found = t.ask(WARZONE, "deploy", a=t.red("a", 0, 0, z, tags=["airborne", *tags]))
        assert codes(found) == ["deploys" if legal else "wrong-altitude"]


class TestMelee:
    @pytest.mark.parametrize(("height", "allowed"), [(1, True), (5, False)])
    def test_no_blow_goes_through_glass(self, t, height, allowed):
        pane = t.piece(0.75, 0, box=[0.5, 12, height], traits=["transparent"])
        assert t.ask(WARZONE, "melee", pane, t.blue("b", 1.5, 0), target="b")["allowed"] == allowed

    @pytest.mark.parametrize(("size", "code"), [(3, "across-hatch"), (4, "opening-too-small")])
    def test_one_of_the_two_must_fit_the_hatch(self, t, size, code):
        things = t.house(), t.blue("b", 2.5, 0, 3, size=size)
        found = t.ask(WARZONE, "melee", *things, a=t.red("a", 0, 0, size=4), target="b")
        assert codes(found) == [code]


class TestBattering:
    def batter(self, t, door, *things, **how):
        doors = [{"id": "door", "at": [-4, 0], **door}]
        house = t.piece(4.5, 0, building={"size": [8, 8], "doors": doors})
        return t.ask(WARZONE, "melee", house, *things, target="door", **how)

    @pytest.mark.parametrize(
        ("door", "sizes", "allowed"),
        [(4, [2, 2], True), (4, [4], True), (2, [3], True), (4, [2, 3], False), (3, [2, 2], False)],
    )
    def test_the_sizes_add_up_to_the_doors_but_one_may_always_strike(self, t, door, sizes, allowed):
        a, *others = (t.red("ac"[i], 0, i - 0.5, size=size) for i, size in enumerate(sizes))
        found = self.batter(t, {"size": door}, *others, a=a)
        assert (found["allowed"], len(found["attackers"])) == (allowed, len(sizes))
        assert codes(found)[0] == ("base-contact" if allowed else "crowded")

    def test_those_on_the_other_side_do_not_count(self, t):
        found = self.batter(t, {"size": 2}, t.red("c", 1.25, 0))
        assert (found["allowed"], found["attackers"]) == (True, ["a"])

    @pytest.mark.parametrize("at", [(-0.1, 0), (0, 2), (0.6, 0, 3)])
    def test_it_needs_base_contact(self, t, at):
        assert codes(self.batter(t, {}, a=t.red("a", *at))) == ["out-of-reach"]

    def test_an_open_door_is_no_target(self, t):
        found = self.batter(t, {"open": True})
        assert (codes(found), found["attackers"]) == (["not-closed"], [])

    @pytest.mark.parametrize("z", [0, 3])
    def test_a_trapdoor_is_struck_from_either_level(self, t, z):
        house = t.piece(0, 0, building={"size": [8, 8], "hatches": [{"id": "trap", "at": [0, 0]}]})
        assert t.ask(WARZONE, "melee", house, a=t.red("a", 1, 0, z), target="trap")["allowed"]

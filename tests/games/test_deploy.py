"""Red's zone is the south 12 inches of the table, and blue's the north 12."""

import pytest

import geom
from tests.games.test_moves import GAMES, codes, model, warned
from tests.support import table

ZONES = [
    {
        "id": name,
        "kind": "deployment",
        "side": side,
        "outline": [[3, y], [45, y], [45, y + 12], [3, y + 12]],
    }
    for name, side, y in (("south", "red", 0), ("north", "blue", 36))
]
FOE = model("foe", 24, 40, facing=270)
APC = model("apc", 20, 20, "red", base={"rect": [4, 2]}, tags=["vehicle"])


def red(name, x, y, **more):
    return model(name, x, y, "red", unit="r", **more)


def deploy(game, models, terrain=(), regions=ZONES, source="r", **more):
    return geom.rules(game).deploy(table(terrain, models, regions=regions), source, **more)


def screen(x, y, size=(8, 0.5, 5), **more):
    return {"id": "screen", "box": size, "at": [x, y], **more}


@pytest.mark.parametrize("game", GAMES)
class TestEveryGame:
    @pytest.mark.parametrize(("y", "misplaced"), [(11.5, []), (11.6, ["c"])])
    def test_all_of_each_base_must_be_in_the_zone(self, game, y, misplaced):
        found = deploy(game, [red("a", 10, 10), red("c", 11, y)])
        assert (found.legal, found.misplaced) == (not misplaced, misplaced)

    def test_two_zones_that_meet_are_one(self, game):
        east = ZONES[0] | {"id": "east", "outline": [[45, 0], [48, 0], [48, 12], [45, 12]]}
        assert deploy(game, [red("a", 45, 5)], regions=[*ZONES, east]).legal

    def test_each_must_be_able_to_stand(self, game):
        found = deploy(game, [red("a", 10, 5), red("c", 10.5, 5), red("d", 12, 5)])
        assert (found.misplaced, codes(found)) == (["a", "c"], ["ends-on-model"] * 2)

    def test_a_model_is_judged_without_its_unit(self, game):
        assert deploy(game, [red("a", 10, 11), red("c", 10, 13)], source="a").legal

    def test_passengers_deploy_with_their_transport(self, game):
        rider = {"id": "a", "side": "red", "unit": "r", "aboard": "apc"}
        assert deploy(game, [APC | {"at": [20, 5]}, rider]).legal

    def test_with_no_zone_it_warns(self, game):
        assert warned(deploy(game, [red("a", 10, 20)], regions=[])) == ["no-zone"]


def test_warzone_eternal_keeps_off_enemies_and_objectives_wherever_it_deploys():
    marker = {"id": "marker", "kind": "objective", "outline": [[5, 20], [6, 20], [6, 21], [5, 21]]}

    def reasons(x, y):
        things = [red("a", x, y), FOE], [], [*ZONES, marker]
        return codes(deploy("warzone-eternal", *things, manner="alternative"))

    assert reasons(24, 38.9) == reasons(6.6, 20.5) == ["deploys"]
    assert (reasons(24, 39), reasons(6.5, 20.5)) == (["touches-enemy"], ["touches-objective"])


class TestWarzone:
    @pytest.mark.parametrize(
        ("x", "y", "pose", "reason"),
        [
            (24, 26.9, "prone", "deploys"),
            (24, 27, "prone", "near-enemy"),
            (5, 35.5, "prone", "deploys"),
            (5, 35.6, "prone", "in-enemy-zone"),
            (24, 22, "standing", "exposed"),
            (37.5, 22, "standing", "deploys"),
        ],
    )
    def test_infiltrate(self, x, y, pose, reason):
        things = [red("a", x, y, pose=pose), FOE], [screen(36, 24)]
        assert codes(deploy("warzone", *things, manner="infiltrate")) == [reason]

    @pytest.mark.parametrize(
        ("x", "y", "reason"),
        [
            (5.5, 20, "deploys"),
            (5.6, 20, "far-from-edge"),
            (37, 43, "deploys"),
            (35, 43, "near-enemy"),
        ],
    )
    def test_parachute(self, x, y, reason):
        assert codes(deploy("warzone", [red("a", x, y), FOE], manner="parachute")) == [reason]

    def test_an_unseen_assailant_goes_anywhere_that_it_fits(self):
        assert deploy("warzone", [red("a", 25, 40), FOE], manner="unseen-assailant").legal

    def test_a_squad_deploys_in_one_area_that_it_could_get_into(self):
        building = {"size": [8, 8], "doors": [{"at": [0, -4], "size": 2}]}
        house = [{"id": "house", "at": [20, 6], "building": building}]
        assert deploy("warzone", [red("a", 20, 6), red("c", 22, 6)], house).legal
        assert deploy("warzone", [red("a", 20, 6), red("c", 25, 6)], house).misplaced == ["c"]
        assert codes(deploy("warzone", [red("a", 20, 6, size=3)], house)) == ["no-way-in"]


class TestEternalWar:
    @pytest.mark.parametrize(
        ("x", "y", "legal"), [(20, 17.5, True), (20, 17.6, False), (2, 10, False)]
    )
    def test_recon_goes_six_inches_forward_and_not_sideways(self, x, y, legal):
        assert deploy("eternal-war", [red("a", x, y)], manner="recon").legal == legal

    @pytest.mark.parametrize(
        ("x", "y", "reason"),
        [(24, 26.5, "deploys"), (24, 27, "near-enemy"), (10, 22, "exposed")],
    )
    def test_outmaneuver(self, x, y, reason):
        things = [red("a", x, y), FOE], [screen(24, 31)]
        assert codes(deploy("eternal-war", *things, manner="outmaneuver")) == [reason]

    @pytest.mark.parametrize(
        ("x", "y", "tags", "reason"),
        [
            (10, 24.25, [], "deploys"),
            (10, 24, [], "near-terrain"),
            (1.9, 30, [], "off-table"),
            (24, 31.4, [], "deploys"),
            (24, 31.5, [], "near-enemy"),
            (24, 31.5, ["hidden"], "deploys"),
        ],
    )
    def test_a_landing_zone_keeps_clear(self, x, y, tags, reason):
        things = [red("a", x, y), FOE | {"tags": tags}], [screen(10, 20, (4, 0.5, 1.1))]
        assert codes(deploy("eternal-war", *things, manner="parachute")) == [reason]

    def test_passengers_leave_in_contact_and_survivors_within_three(self):
        def out(x, **more):
            return deploy("eternal-war", [APC, red("a", x, 20)], transport="apc", **more)

        assert (out(22.5).legal, out(23).legal) == (True, False)
        assert warned(out(22.5)) == ["no-exit-point"]
        assert (out(25.5, manner="wrecked").legal, out(25.6, manner="wrecked").legal) == (
            True,
            False,
        )


class TestWarsurge:
    def out(self, *models, terrain=(), **more):
        return deploy("warsurge", [APC, *models], terrain, transport="apc", **more)

    def test_a_unit_deploys_in_coherency(self):
        assert deploy("warsurge", [red("a", 5, 5), red("c", 7, 5), red("d", 12, 5)]).misplaced == [
            "d"
        ]

    @pytest.mark.parametrize(("x", "legal"), [(27.5, True), (27.6, False)])
    def test_no_part_of_a_base_ends_beyond_its_move_from_the_hull(self, x, legal):
        assert self.out(red("a", x, 20), allowance=6).legal == legal

    def test_it_must_go_round_enemies_and_walls(self):
        line = model("line", 23, 20, base={"rect": [1, 8]})
        assert self.out(red("a", 25, 20), line, allowance=12).legal
        assert not self.out(red("a", 25, 20), line, allowance=6).legal

    def test_it_cannot_get_up_where_it_could_only_drop_from(self):
        tower = [screen(25, 20, (2, 2, 3))]
        assert self.out(red("a", 25, 20), terrain=tower, allowance=12).misplaced == ["a"]

    def test_the_whole_unit_gets_out_unless_it_is_immobile(self):
        rider = {"id": "c", "side": "red", "unit": "r", "aboard": "apc"}
        assert self.out(red("a", 23, 20), rider, allowance=6).misplaced == ["c"]
        assert codes(self.out(red("a", 23, 20, tags=["immobile"]), allowance=6)) == ["immobile"]

    def test_survivors_fill_the_wreck_and_then_pack_round_it(self):
        inside = [red(f"m{i}", 18.5 + i // 2, 19.5 + i % 2) for i in range(8)]
        beside = [red("a", 22.5, 20), red("c", 23.5, 20)]
        assert self.out(*inside, *beside, manner="wrecked").legal
        assert self.out(*inside[1:], beside[0], manner="wrecked").misplaced == ["a"]
        assert self.out(*inside, beside[1], manner="wrecked").misplaced == ["c"]


@pytest.mark.parametrize(
    ("game", "arguments", "words"),
    [
        ("warzone", {"manner": "recon"}, 'manner: there is no manner of deploying "recon"'),
        ("warzone", {"transport": "apc"}, 'no rule for "transport"'),
        ("warsurge", {"manner": "wrecked"}, '"transport" is missing'),
        ("warsurge", {"transport": "apc"}, '"allowance" is missing'),
        ("eternal-war", {"transport": "apc", "manner": "recon"}, "no way out of a transport"),
        ("warfighter", {}, 'no rule for "deploy"'),
    ],
)
def test_bad_input_is_named(game, arguments, words):
    with pytest.raises(geom.GeomError, match=words):
        deploy(game, [APC, red("a", 25, 20)], **arguments).to_dict()

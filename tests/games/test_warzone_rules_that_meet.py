"""Warzone, where one rule bears on a question that another owns."""

import pytest

from tests.games.meeting import asker, blue, codes, house, red, strip

ask = asker("warzone")
A = red("a", 10, 10, facing=0)
CAR = A | {"base": {"rect": [4, 2]}, "size": 5, "propulsion": "wheeled"}


class TestTemplates:
    @pytest.mark.parametrize(("target", "hits"), [("b", ["b"]), ("c", ["b", "c"])])
    def test_a_flamer_reaches_a_roof_only_if_aimed_at_it(self, target, hits):
        models = [red("a", 14, 10), blue("b", 18, 10), blue("c", 21.5, 10, 3)]
        assert ask([house(24)], models, "template", "a", target, {"teardrop": [9, 3]}).hits == hits

    def test_a_blast_on_a_roof_spares_the_street(self):
        models = [A, blue("b", 21.5, 10, 3), blue("c", 20, 10)]
        assert ask([house(24)], models, "template", "a", "b", {"blast": 2}).hits == ["b"]

    @pytest.mark.parametrize(("target", "spared"), ["bc", "cb"])
    def test_a_ruins_floor_stops_a_blast(self, target, spared):
        ruin = {"id": "ruin", "at": [20, 20], "ruin": {"size": [8, 8], "floors": 2}}
        models = [A, blue("b", 18, 18, 3), blue("c", 18, 18, 0)]
        blast = ask([ruin], models, "template", "a", target, {"blast": 1.5})
        assert (blast.hits, blast.shielded_by) == ([target], {spared: ["ruin"]})

    def test_the_larger_model_in_a_melee_is_likelier_to_take_the_hit(self):
        """With 2 more on its d20 it wins 229 rolls of 400, and loses 153."""
        models = [A, blue("b", 20, 10), red("f", 20, 11, size=3), red("g", 20, 12.8)]
        odds = ask([], models, "odds", "a", "b", {"blast": 1.5}, hit_chance=1)
        assert odds.chance == pytest.approx({"b": 1, "f": 1, "g": 229 / 382})
        assert not odds.warnings

    @pytest.mark.parametrize(("spot", "allowed"), [([22, 10], True), ([22, 12], False)])
    def test_a_grenade_goes_straight_through_a_window(self, spot, allowed):
        table = [house(24, side=8, windows=[[-4, 0]])], [red("a", 17.5, 10, height=1.4)]
        lob = ask(*table, "indirect", "a", spot, thrown=True)
        assert (lob.allowed, lob.modifier) == (allowed, -3)


@pytest.mark.parametrize(("x", "priority"), [(17.25, ["b", "c"]), (17, ["b"])])
def test_an_enemy_who_fights_over_a_wall_may_be_passed_over(x, priority):
    wall = {"id": "wall", "box": [0.5, 6, 1], "at": [18, 16]}
    models = [A, red("f", x, 16), blue("b", 18.75, 16), blue("c", 26, 6)]
    assert ask([wall], models, "targets", "a").priority == priority


def test_a_waiting_model_fires_only_to_its_front():
    models = [A, blue("b", 4, 16)]
    assert not ask([], models, "watch", "a", "b", [[8, 16]]).allowed
    assert ask([], models, "watch", "a", "b", [[12, 16]]).allowed


class TestMoves:
    def test_a_climb_down_takes_an_action_an_inch(self):
        block, path = (
            {"id": "block", "box": [4, 4, 4], "at": [10, 10]},
            [[12.5, 10, 3], [12.5, 10, 0]],
        )
        move = ask([block], [red("a", 11.5, 10, 4)], "move", "a", path, allowance=3, actions=4)
        assert (move.legal, move.actions) == (True, 4)

    @pytest.mark.parametrize(("x", "legal"), [(14.95, True), (15.05, False)])
    def test_a_car_is_slowed_from_the_edge_of_rough_ground(self, x, legal):
        marsh = strip("marsh", 16, 30, kind="water")
        assert ask([marsh], [CAR], "move", "a", [[x, 10]], allowance=6).legal == legal

    def test_a_ram_may_end_on_its_victim_but_not_on_a_friend_or_its_match(self):
        assert not ask(
            [], [CAR, blue("b", 16, 10, size=4)], "move", "a", [[15, 10]], allowance=6
        ).legal
        assert ask([], [CAR, blue("b", 16, 10)], "move", "a", [[15, 10]], allowance=6).legal
        assert not ask([], [CAR, red("f", 16, 10)], "move", "a", [[15, 10]], allowance=6).legal

    @pytest.mark.parametrize("side", [1, -1])
    @pytest.mark.parametrize(("aside", "legal"), [(1.3, False), (2.6, True)])
    def test_a_sentry_closes_a_door(self, side, aside, legal):
        door = {"at": [-4, 0], "open": True, "height": 2.5}
        table = [house(16, side=8, doors=[door])], [A, blue("b", 12.8, 10 + side * aside)]
        assert ask(*table, "move", "a", [[15.5, 10]], allowance=6).legal == legal

    def test_a_charge_up_a_crowded_hatch_is_made_from_below(self):
        ring = [
            (1.25, 0),
            (0, 1.3),
            (-1.3, 0),
            (0, -1.3),
            (1.2, 1.2),
            (-1.2, 1.2),
            (-1.2, -1.2),
            (1.2, -1.2),
        ]
        models = [
            red("a", 18.75, 10, 0),
            *(blue(f"e{i}", 20 + x, 10 + y, 3) for i, (x, y) in enumerate(ring)),
        ]
        terrain = [house(20, side=10, floors=2, hatches=[{"at": [0, 0], "open": True}])]
        charge = ask(terrain, models, "charge", "a", "e0", allowance=3)
        assert (charge.legal, charge.path, "no-contact" in codes(charge)) == (
            True,
            [charge.start],
            False,
        )


def test_a_fight_over_a_wall_is_a_close_combat_for_every_question():
    wall = {"id": "wall", "box": [0.5, 8, 0.4], "at": [12, 10]}
    models = [red("a", 11.25, 10), blue("b", 12.75, 10), red("c", 16, 10), blue("d", 19, 16)]
    assert "shooter-engaged" in codes(ask([wall], models, "shot", "a", "d"))
    assert ask([wall], models, "shot", "c", "b").may_hit == ["b", "a"]
    assert "engaged" in codes(ask([wall], models, "charge", "b", "c", allowance=6))
    assert codes(ask([wall], models, "move", "a", [[9, 10]], allowance=6)) == ["within-allowance"]


@pytest.mark.parametrize(("x", "is_pressed"), [(16, True), (20, False)])
def test_tactical_sense_frees_the_choice_of_target(x, is_pressed):
    models = [red("a", 10, 10), blue("b", x, 10), blue("c", 30, 20)]
    targets = ask([], models, "targets", "a", weapon=["tactical-sense"])
    assert (targets.priority, "enemy-near" in codes(targets)) == (["b", "c"], is_pressed)


def test_priority_goes_by_sight_and_says_if_there_is_no_lane():
    friends = red("f", 13, 10.8), red("g", 13, 9.2)
    models = [red("a", 10, 10), *friends, blue("b", 20, 10), blue("c", 20, 25)]
    targets = ask([], models, "targets", "a")
    assert (targets.priority, codes(targets)) == (["b"], ["nearest", "no-firing-lane"])


def test_a_moving_vehicle_fires_at_a_penalty():
    models = [red("a", 10, 10, tags=["vehicle"]), blue("b", 20, 10)]
    assert ask([], models, "shot", "a", "b", weapon=["moving"]).modifiers == {"moving": -3}


@pytest.mark.parametrize(("x", "legal"), [(11, False), (8, True)])
def test_a_frightened_model_moves_no_nearer(x, legal):
    models = [red("a", 10, 10, tags=["afraid"]), blue("b", 14, 10, size=4, tags=["fearsome"])]
    assert ask([], models, "move", "a", [[x, 10]], allowance=3).legal == legal


@pytest.mark.parametrize("actions", [1, 2])
def test_a_dive_for_cover_is_one_action(actions):
    order = {"allowance": 3, "actions": actions, "manner": "dive-for-cover"}
    assert ask([], [red("a", 10, 10)], "move", "a", [[12, 10]], **order).legal == (actions == 1)


def test_a_vehicle_does_not_dive():
    move = ask([], [CAR], "move", "a", [[12, 10]], allowance=4, manner="dive-for-cover")
    assert codes(move)[0] == "cannot-dive"


def test_a_stalker_charges_with_a_further_bonus():
    models = [A | {"tags": ["hidden"]}, blue("b", 11, 10)]
    assert ask([], models, "melee", "a", "b", charged_from=[8, 10]).modifier == 2


class TestFear:
    AFRAID, BEAST = A | {"tags": ["afraid"]}, blue("b", 13, 11.5, size=4, tags=["fearsome"])

    def test_it_binds_all_of_the_way(self):
        move = ask([], [self.AFRAID, self.BEAST], "move", "a", [[17.5, 10]], allowance=4, actions=2)
        assert codes(move)[0] == "afraid"

    def test_it_bars_a_countercharge(self):
        order = {"allowance": 3, "target_allowance": 4}
        assert codes(ask([], [self.AFRAID, self.BEAST], "countercharge", "a", "b", **order)) == [
            "afraid"
        ]

    def test_its_cause_must_have_sight(self):
        wall = {"id": "wall", "box": [0.5, 8, 5], "at": [7, 10]}
        models = [self.AFRAID, self.BEAST, self.BEAST | {"id": "c", "at": [5.5, 10]}]
        assert ask([wall], models, "move", "a", [[8.5, 10]], allowance=3).legal


def test_aim_and_indirect_take_a_shots_traits():
    crowd = [blue(f"c{i}", *at) for i, at in enumerate([(24, 12), (25.2, 13), (24, 14)])]
    models = [A, blue("b", 14, 7), *crowd]
    assert len(ask([], models, "aim", "a", {"blast": 2}, weapon=["tactical-sense"]).hits) == 3
    wall = {"id": "wall", "box": [0.5, 20, 4], "at": [18, 10]}
    assert (
        ask([wall], [CAR, blue("b", 26, 10)], "indirect", "a", "b", weapon=["moving"]).modifier
        == -6
    )


def test_a_waiting_model_keeps_to_priority():
    models = [A, blue("near", 13, 7), blue("b", 22, 10)]
    assert codes(ask([], models, "watch", "a", "b", [[22, 14]]))[0] == "not-priority"
    assert ask([], models, "watch", "a", "b", [[22, 14]], weapon=["tactical-sense"]).allowed
    assert ask([], models, "watch", "a", "b", [[13, 11], [22, 14]]).allowed

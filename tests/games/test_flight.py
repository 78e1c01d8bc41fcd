"""Height bands, landings, gliders and dives. A flyer starts over (10, 10), facing east."""

import pytest

from tests.games.test_moves import A, block, charge, codes, model, move, patch, wall, warned


def flyer(z, *tags, **more):
    return A | {"at": [10, 10, z], "tags": ["airborne", *tags]} | more


class TestWarzoneEternal:
    def go(self, *arguments, **more):
        return move("warzone-eternal", *arguments, mover=flyer(0), **more)

    def test_it_ends_on_a_surface_and_off_impassable_ground(self):
        lava = [patch(13, 18, traits=["impassable"])]
        assert self.go([[19, 10]], 10, lava).legal
        assert self.go([[15, 10]], 10, lava).stopped_by == "patch"
        assert not self.go([[10, 15, 4]], 10).legal

    @pytest.mark.parametrize(
        ("west", "east", "met"), [(12, 15, False), (8, 11, True), (17, 20, True)]
    )
    def test_dangerous_ground_counts_only_at_its_ends(self, west, east, met):
        ruling = self.go([[18, 10]], 10, [patch(west, east, traits=["dangerous"])])
        assert (ruling.cost, bool(ruling.dangerous)) == (pytest.approx(8), met)

    def test_each_action_is_one_straight_line(self):
        assert self.go([[13, 10], [16, 10]], 10).legal
        assert not self.go([[13, 10], [13, 13]], 10).legal

    def test_it_lands_at_the_end_of_each_action(self):
        assert self.go([[25, 10]], 10, actions=2).legal
        lava = [patch(11, 22, traits=["impassable"])]
        assert not self.go([[25, 10]], 10, lava, actions=2).legal

    def test_it_may_not_enter_an_enclosed_piece(self):
        house = {
            "id": "house",
            "building": {"size": [6, 6]},
            "at": [16, 10],
            "traits": ["enclosed"],
        }
        assert codes(self.go([[16, 10, 0]], 10, [house]))[0] == "enclosed"

    def test_a_reposition_is_not_flown(self):
        thin = [block([0.2, 8, 3], 11)]
        assert self.go([[11.6, 10]], 10, thin, manner="reposition").stopped_by == "block"

    def test_a_flying_charge_changes_level(self):
        roof = [block([4, 4, 4], 8.5)]
        assert charge("warzone-eternal", model("b", 16, 10), 10, roof, mover=flyer(4)).legal


class TestWarzone:
    def test_each_band_takes_an_action(self):
        assert move("warzone", [[10, 10, 9], [14, 10]], 6, mover=flyer(3)).actions == 3

    @pytest.mark.parametrize(("tags", "limit"), [([], 90), (["glider"], 45)])
    def test_it_turns_so_far_in_an_action(self, tags, limit):
        assert move("warzone", [[14, 10]], 6, mover=flyer(6, *tags), facing=limit).legal
        assert not move("warzone", [[14, 10]], 6, mover=flyer(6, *tags), facing=limit + 1).legal

    def test_a_glider_never_ascends_and_drops_two_bands_an_action(self):
        glider = flyer(18, "glider")
        assert move("warzone", [[10, 10, 12]], 6, mover=glider).legal
        assert move("warzone", [[10, 10, 9]], 6, mover=glider).actions == 2
        assert codes(move("warzone", [[10, 10, 21]], 6, mover=glider))[0] == "cannot-ascend"

    def test_it_may_not_land_in_contact(self):
        foe = [model("b", 15, 10)]
        assert move("warzone", [[14, 10]], 6, others=foe, mover=flyer(3)).legal
        landing = move("warzone", [[14, 10], [14, 10, 0]], 6, others=foe, mover=flyer(3), actions=2)
        assert landing.stopped_by == "b"

    def test_there_is_no_charge_by_or_at_a_flyer_and_none_forbids_another(self):
        man, bird = model("b", 15, 10), model("f", 10, 12.5, tags=["airborne"], at=[10, 12.5, 3])
        assert codes(charge("warzone", man, 9, mover=flyer(3)))[0] == "cannot-charge"
        assert codes(charge("warzone", bird, 9))[0] == "cannot-charge"
        assert charge("warzone", man, 4, others=[bird]).legal


@pytest.mark.parametrize("game", ["warzone", "eternal-war"])
def test_a_flyer_on_the_table_warns_that_no_ground_slows_it(game):
    assert warned(move(game, [[15, 10]], 6, [patch(2, 30)], mover=flyer(0))) == ["not-in-the-air"]


class TestEternalWar:
    def go(self, z, *arguments, **more):
        return move("eternal-war", *arguments, mover=flyer(z), **more)

    @pytest.mark.parametrize(("start", "end", "actions"), [(6, 12, 2), (15, 6, 2), (6, 3, 0)])
    def test_each_band_takes_an_action_but_one_descent_is_free(self, start, end, actions):
        assert self.go(start, [[10, 10, end]], 10).actions == actions

    def test_it_may_not_both_ascend_and_descend(self):
        ruling = self.go(6, [[10, 10, 9], [14, 10], [14, 10, 6]], 10, actions=4)
        assert codes(ruling)[0] == "up-and-down"

    @pytest.mark.parametrize("path", [[[14, 10]], [[12, 10], [14, 10]], [[18, 10, 0]]])
    @pytest.mark.parametrize("piece", [wall(1), wall(2.5, traits=["impassable"])])
    def test_a_wall_in_its_own_band_stops_it_even_as_it_lands(self, piece, path):
        assert self.go(3, path, 10, [piece]).stopped_by == "wall"
        assert self.go(6, [[14, 10]], 10, [piece]).legal

    def test_a_roof_in_its_own_band_is_normal_terrain(self):
        house = [block([4, 4, 4], 16, kind="building")]
        assert self.go(6, [[16, 10], [16, 10, 4]], 8, house).legal
        assert charge("eternal-war", model("b", 16, 10), 6, house, mover=flyer(6)).legal

    def test_it_neither_lands_on_rough_ground_nor_takes_off_from_it(self):
        rubble = [patch(8, 16, "ruins")]
        assert self.go(3, [[15, 10], [15, 10, 0]], 10, rubble).stopped_by == "patch"
        assert self.go(3, [[17, 10], [17, 10, 0]], 10, rubble).legal
        assert self.go(0, [[10, 10, 3]], 10, rubble).stopped_by == "patch"


class TestFlyingVehicles:
    def go(self, z, *arguments, **more):
        return move("eternal-war", *arguments, mover=flyer(z, propulsion="flying"), **more)

    def test_it_flies_three_inches_forward_for_each_band(self):
        assert self.go(6, [[13, 10, 9]], 8).legal
        assert codes(self.go(6, [[12, 10, 9]], 8))[0] == "too-steep"
        assert self.go(6, [[18, 10], [18, 10, 3]], 8).legal

    def test_it_turns_once_in_all_its_actions(self):
        assert self.go(6, [[14, 10], [12, 14]], 9).legal
        assert (
            codes(self.go(6, [[14, 10], [14, 14], [18, 14]], 9, actions=3))[0] == "too-many-turns"
        )

    def test_it_loses_a_band_if_it_flies_less_than_its_move(self):
        assert "loses-height" in codes(self.go(6, [[14, 10]], 8))
        assert "loses-height" not in codes(self.go(6, [[18, 10]], 8))

    @pytest.mark.parametrize(("start", "end"), [(3, 0), (0, 3)], ids=["landing", "taking off"])
    def test_it_needs_a_clear_strip_as_long_as_its_move(self, start, end):
        assert self.go(start, [[20, 10, end]], 8, actions=2).legal
        assert "cannot-land" in codes(
            self.go(start, [[20, 10, end]], 8, [patch(13, 14)], actions=2)
        )


class TestChargesInTheAir:
    def go(self, mover, **target):
        return charge("eternal-war", model("b", 16, 10) | target, 6, mover=mover)

    def test_a_creature_dives_from_one_band_above(self):
        """The book's example: from band 2, five inches away, with a move of 6."""
        dive = self.go(flyer(6))
        assert (dive.legal, codes(dive)[-1]) == (True, "dive")
        assert codes(self.go(flyer(9)))[0] == "cannot-charge"

    def test_a_vtol_charges_only_in_its_own_band_and_a_flying_vehicle_never(self):
        assert self.go(flyer(3, "vehicle")).legal
        assert not self.go(flyer(6, "vehicle")).legal
        assert not self.go(flyer(3, propulsion="flying")).legal

    @pytest.mark.parametrize(("size", "highest"), [(3, 3), (4, 6), (5, 9)])
    def test_a_larger_model_reaches_a_higher_band(self, size, highest):
        mover = A | {"size": size}
        assert self.go(mover, at=[16, 10, highest], tags=["airborne"]).legal
        assert not self.go(mover, at=[16, 10, highest + 3], tags=["airborne"]).legal

    def test_to_charge_a_flying_vehicle_is_a_collision(self):
        assert "collision" in codes(
            self.go(A, at=[16, 10, 3], tags=["airborne"], propulsion="flying")
        )

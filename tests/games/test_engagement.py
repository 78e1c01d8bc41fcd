"""An outside game's own contact binds moves, charges and blows alike. The mover is at (10, 10)."""

from dataclasses import dataclass

import pytest

from geom.games import Charge, Melee, Movement, Rules, Verdict, within
from tests.support import STANDARD_MODEL, STANDARD_PAIR, table


class WithinAnInch:
    def in_contact(self, view):
        return within(view.straight, 1)


class WithinACylinder:
    def in_contact(self, view):
        return within(view.horizontal, 1) & within(view.vertical, 5)


def game(contact):
    @dataclass(frozen=True, kw_only=True)
    class Engaging(contact, Rules):
        title, levels = "Engaging", ("clear", "blocked")

        def judge(self, view):
            yield True, Verdict("clear", "clear", "It is seen.", "")

    @Engaging.ruling_for(Movement)
    class Walking(Movement):
        def may_end_touching(self, other):
            return self.is_charge

    @Engaging.ruling_for(Charge)
    class Charging(Charge):
        section, needs_nearest_seen = "Charging", False

    @Engaging.ruling_for(Melee)
    class Fighting(Melee):
        section = "Fighting"

    return Engaging()


def with_foes(terrain, *places):
    foes = [
        STANDARD_MODEL | {"id": f"foe{i}", "at": at, "side": "blue"} for i, at in enumerate(places)
    ]
    return table(terrain, [STANDARD_PAIR[0], *foes])


def test_a_move_may_pass_through_the_range_but_not_end_in_it():
    rules, scene = game(WithinAnInch), with_foes([], [13, 11.3])
    assert rules.move(scene, "a", [[16, 10]], allowance=6).legal
    assert rules.move(scene, "a", [[13, 10]], allowance=6).stopped_by == "foe0"


@pytest.mark.parametrize(
    ("contact", "crate", "dearest"),
    [
        (WithinAnInch, [2, 2, 0.85], 3.5),
        (WithinAnInch, [1.2, 1.2, 0.95], 3.75),
        (WithinACylinder, [2, 2, 4], 3.05),
    ],
)
def test_a_foe_on_a_crate_is_charged_from_the_ground(contact, crate, dearest):
    rules, scene = (
        game(contact),
        with_foes([{"id": "crate", "box": crate, "at": [15, 10]}], [15, 10]),
    )
    charge = rules.charge(scene, "a", "foe0", allowance=6)
    assert (charge.legal, charge.path[-1][2], charge.cost <= dearest) == (True, 0, True)
    assert rules.melee(scene.move("a", charge.path[-1]), "a", "foe0").allowed


def test_no_action_ends_in_range_of_foes_on_a_wall_above():
    wall = {"id": "wall", "box": [40, 2, 4], "at": [20, 11.6]}
    scene = with_foes([wall], *([13 + 1.5 * i, 11.2] for i in range(4)))
    rules = game(WithinACylinder)
    assert rules.move(scene, "a", [[21, 10]], allowance=11).legal
    assert not rules.move(scene, "a", [[21, 10]], allowance=4, actions=9).legal

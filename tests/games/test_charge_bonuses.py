"""What a charge adds to the blow that ends it."""

import pytest

from tests.games.meeting import asker, blue, codes, house, red

A, B = red("a", 10, 10), blue("b", 11, 10)


@pytest.mark.parametrize(
    ("game", "bonus"), [("warzone-eternal", 2), ("warzone", 1), ("eternal-war", 1), ("warsurge", 0)]
)
def test_on_level_ground(game, bonus):
    assert asker(game)([], [A, B], "melee", "a", "b").modifier == 0
    assert asker(game)([], [A, B], "melee", "a", "b", charged_from=[7, 10]).modifier == bonus


@pytest.mark.parametrize(("z", "bonus"), [(0, 0), (3, 1)])
def test_warzone_gives_none_between_levels(z, bonus):
    models = [red("a", 10, 10, 3), blue("b", 11, 10, 3)]
    blow = asker("warzone")([house(10)], models, "melee", "a", "b", charged_from=[8, 10, z])
    assert (blow.modifier, "no-bonus" in codes(blow)) == (bonus, not bonus)


@pytest.mark.parametrize(
    ("attacker", "start", "modifiers"),
    [
        (A | {"tags": ["vehicle"]}, [7, 10], {}),
        (A | {"tags": ["hidden"]}, [7, 10], {"charge": 1, "surprise": 1}),
        (red("a", 10, 10, 3, tags=["airborne"]), [7, 10, 6], {"charge": 4}),
        (red("a", 10, 10, 3, tags=["airborne"]), [7, 10, 3], {"charge": 1}),
        (
            red("a", 10, 10, 3, tags=["airborne", "jump-jets"]),
            [7, 10, 3],
            {"charge": 1, "vtol": -4},
        ),
    ],
)
def test_eternal_war_goes_by_who_charges(attacker, start, modifiers):
    blow = asker("eternal-war")([], [attacker, B], "melee", "a", "b", charged_from=start)
    assert blow.modifiers == modifiers


def test_eternal_war_gives_none_up_a_rise():
    step = {"id": "step", "kind": "building", "box": [4, 4, 0.5], "at": [11, 10]}
    blow = asker("eternal-war")([step], [A, B], "melee", "a", "b", charged_from=[7, 10])
    assert (blow.modifier, codes(blow)[-1]) == (0, "no-bonus")

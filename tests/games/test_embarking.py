"""Getting into a transport, and out by its exits."""

import pytest

from tests.games.meeting import asker, blue, codes, red

TRUCK = red("truck", 20, 10, base={"rect": [4, 2]}, tags=["vehicle"])
NEAR, FAR = red("near", 17.5, 10, unit="u"), red("far", 15, 10, unit="u")


def embark(game, *models, truck=TRUCK, **more):
    return asker(game)(
        [], [truck, *models], "deploy", "u", manner="embark", transport="truck", **more
    )


def test_in_warsurge_one_model_in_contact_takes_its_unit():
    assert codes(embark("warsurge", NEAR, FAR)) == ["embarks"]
    assert embark("warsurge", FAR).misplaced == ["far"]


def test_in_eternal_war_each_must_be_in_contact():
    assert embark("eternal-war", NEAR, FAR).misplaced == ["far"]


@pytest.mark.parametrize("game", ["warsurge", "eternal-war"])
def test_what_keeps_a_model_out(game):
    rider = {"id": "rider", "side": "red", "aboard": "truck"}
    assert embark(game, NEAR, rider, capacity=2).legal
    assert codes(embark(game, NEAR, rider, capacity=1)) == ["over-capacity"]
    assert codes(embark(game, NEAR, truck=TRUCK | {"side": "blue"})) == ["enemy-transport"]
    assert codes(embark(game, NEAR, blue("b", 16.5, 10))) == ["engaged"]


@pytest.mark.parametrize(
    ("exits", "others", "code"),
    [
        ([18, 10], [], "deploys"),
        ([[22, 10]], [], "not-at-exit"),
        ([[18, 10.5]], [blue("b", 17.5, 11)], "exit-blocked"),
    ],
)
def test_an_eternal_war_passenger_gets_out_at_a_free_exit(exits, others, code):
    models = [TRUCK, NEAR, *others]
    ruling = asker("eternal-war")([], models, "deploy", "near", transport="truck", exits=exits)
    assert (codes(ruling), ruling.warnings) == ([code], [])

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


@pytest.mark.parametrize(("size", "capacity", "legal"), [(3, 4, False), (1, 2, True)])
def test_eternal_war_capacity_goes_by_size(size, capacity, legal):
    riders = [{"id": name, "side": "red", "aboard": "truck", "size": size} for name in "pq"]
    assert embark("eternal-war", NEAR | {"size": size}, *riders, capacity=capacity).legal == legal


@pytest.mark.parametrize("game", ["warsurge", "eternal-war"])
def test_a_passenger_of_another_transport_must_first_get_out(game):
    rider = {"id": "rider", "side": "red", "unit": "u", "aboard": "van"}
    assert codes(embark(game, red("van", 30, 30), rider)) == ["still-aboard"]


def test_no_model_of_a_warsurge_unit_in_a_melee_embarks():
    models, order = (
        [TRUCK, NEAR, FAR, blue("b", 14, 10)],
        {"manner": "embark", "transport": "truck"},
    )
    assert codes(asker("warsurge")([], models, "deploy", "near", **order)) == ["engaged"]
    assert codes(embark("warsurge", NEAR | {"tags": ["immobile"]})) == ["immobile"]


@pytest.mark.parametrize(("model", "coherent"), [(FAR | {"at": [16, 10]}, True), (FAR, False)])
def test_those_left_outside_keep_in_coherency_with_the_transport(model, coherent):
    rider = {"id": "rider", "side": "red", "unit": "u", "aboard": "truck"}
    assert asker("warsurge")([], [TRUCK, rider, model], "coherency", "u").coherent == coherent

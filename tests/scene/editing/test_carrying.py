"""What stands upstairs in a piece goes with it, though it names no support."""

import pytest

import geom
from geom.games.check import cautions
from geom.scene.editing.patch import patched
from tests.scene.editing.pieces import BUILDING, HILL


def counter(name, at):
    return {"id": name, "kind": "objective", "circle": {"diameter": 1}, "at": at}


TOWN = {
    "terrain": [
        {"id": "house", "building": BUILDING, "at": [10, 10]},
        {"id": "hill", "hill": HILL, "at": [26, 26]},
        {"id": "crate", "box": [1, 1, 1], "at": [9, 9, 6]},
    ],
    "models": [
        {"id": "sniper", "at": {"xy": [12, 9], "near": 6}, "facing": 0},
        {"id": "lookout", "at": [9, 9, 7]},
        {"id": "porter", "at": [11, 9]},
        {"id": "kite", "at": [11, 10, 6], "tags": ["airborne"]},
    ],
    "regions": [counter("radio", {"xy": [11, 9], "near": 3}), counter("well", [10, 10])],
}


def test_what_is_upstairs_is_moved_turned_and_raised_and_the_rest_stays():
    before = geom.load(TOWN)
    move = {"terrain": {"house": {"drag": [26, 26], "rotation": 90}}}
    scene = patched(before, move | {"carry": True})
    assert scene.position("sniper") == pytest.approx((27, 28, 7))
    assert scene.models["sniper"].facing == 90
    assert scene.terrain["crate"].at == pytest.approx((27, 25, 7))
    assert scene.position("lookout") == pytest.approx((27, 25, 8))
    assert scene.regions["radio"].middle == (27, 27, None, 4)
    assert [scene.position(name) for name in ("porter", "kite")] == [(11, 9, 0), (11, 10, 6)]
    assert scene.regions["well"].form == before.regions["well"].form
    assert patched(before, move).position("sniper") == (12, 9, 0)


def test_what_the_patch_moves_itself_is_not_moved_twice():
    drags = {"terrain": {"house": {"drag": [10, 20]}}, "models": {"sniper": {"drag": [12, 19]}}}
    assert patched(geom.load(TOWN), drags | {"carry": True}).position("sniper") == (12, 19, 6)


def test_on_a_resized_piece_it_keeps_its_place_and_its_storey():
    resize = {"terrain": {"house": {"resize": [2, 1, 2], "drag": [13, 10]}}, "carry": True}
    assert patched(geom.load(TOWN), resize).position("sniper") == (12, 9, 12)


def carried(scene, **patch):
    return patched(scene, patch | {"carry": True})


@pytest.mark.parametrize("step", [1, -1])
def test_what_is_dragged_with_its_house_onto_a_hill_keeps_its_floor(step):
    town = geom.load(TOWN).add(terrain=[{"id": "mesa", "box": [9, 9, 2], "at": [10, 26]}])
    pieces = [("house", {"drag": [10, 26], "snap": 0}), ("crate", {"drag": [9, 25], "snap": 0})]
    models, regions = {"lookout": {"drag": [9, 25], "snap": 0}}, {"radio": {"drag": [11, 25]}}
    scene = carried(town, terrain=dict(pieces[::step]), models=models, regions=regions)
    assert (scene.terrain["crate"].at, scene.position("lookout")) == ((9, 25, 8), (9, 25, 9))
    assert scene.regions["radio"].middle == (11, 25, None, 5)


def test_a_copy_of_a_house_is_put_down_before_the_copy_of_its_crate():
    drags = {"crate-2": {"drag": [9, 25]}, "house-2": {"drag": [10, 26]}}
    scene = carried(geom.load(TOWN), copy={"crate-2": "crate", "house-2": "house"}, terrain=drags)
    assert scene.terrain["crate-2"].at == (9, 25, 6)


def test_it_comes_down_with_a_house_whose_hill_is_removed():
    on_hill = carried(geom.load(TOWN), terrain={"house": {"drag": [26, 26]}})
    loose = {"at": [*on_hill.position("sniper")], "rests_on": None}
    scene = carried(patched(on_hill, {"models": {"sniper": loose}}), remove=["hill"])
    assert scene.position("sniper") == (28, 25, 6)
    assert scene.regions["radio"].middle == (27, 25, None, 3)


def test_a_house_takes_nothing_that_it_was_only_put_down_over():
    scene = geom.load(TOWN).add(
        models=[{"id": "shepherd", "at": [26, 26, 1]}], regions=[counter("cairn", [27, 25, 1])]
    )
    for place in [26, 26], [10, 10]:
        scene = carried(scene, terrain={"house": {"drag": place}})
    assert scene.position("shepherd") == (26, 26, 1)
    assert scene.regions["cairn"].middle[:2] == (27, 25)


def test_a_base_on_a_slope_is_carried():
    scene = geom.load(TOWN).add(models=[{"id": "climber", "at": {"xy": [19.3, 26], "near": 1}}])
    x, y, z = scene.position("climber")
    assert 0 < z < 1
    scene = carried(scene, terrain={"hill": {"drag": [26, 25]}})
    assert scene.position("climber") == pytest.approx((x, y - 1, z))


@pytest.mark.parametrize(
    ("drag", "at"),
    [
        ({"drag": [11, 11]}, (11, 11, None, 3)),
        ({"drag": [11, 11], "near": 5.5}, (11, 11, None, 6)),
        ({"drag": [26, 26]}, (26, 26, None, 1)),
        ({"drag": [3, 30], "near": 3}, (3, 30, None, None)),
    ],
)
def test_a_dragged_counter_names_the_floor_that_it_lands_on(drag, at):
    assert patched(geom.load(TOWN), {"regions": {"radio": drag}}).regions["radio"].middle == at


def test_an_outline_cannot_be_dragged():
    scene = geom.load({"regions": [{"id": "yard", "outline": [[0, 0], [5, 0], [5, 5]]}]})
    with pytest.raises(geom.GeomError, match="only a circle can be dragged"):
        patched(scene, {"regions": {"yard": {"drag": [9, 9]}}})


def test_what_is_on_a_roof_above_a_wall_is_carried():
    house = {"size": [8, 6], "floors": 2, "walls": [[[0, -3], [0, 3]]]}
    scene = geom.load(
        {
            "terrain": [
                {"id": "house", "building": house, "at": [10, 10]},
                {"id": "bags", "box": [3, 0.5, 0.6], "at": [10, 7.25, 6]},
            ],
            "models": [{"id": "sniper", "at": {"xy": [10, 9], "near": 6}}],
            "regions": [counter("radio", {"xy": [10, 11], "near": 6})],
        }
    )
    scene = carried(scene, terrain={"house": {"drag": [20, 20]}})
    assert (scene.terrain["bags"].at, scene.position("sniper")) == ((20, 17.25, 6), (20, 19, 6))
    assert scene.regions["radio"].middle == (20, 21, None, 6)


@pytest.mark.parametrize(
    ("change", "at"),
    [
        ({"building": BUILDING | {"floors": 3}}, (12, 11, None, 9)),
        ({"building": BUILDING | {"floors": 3}, "drag": [10, 20]}, (12, 21, None, 9)),
        ({"resize": [2, 1, 1.5], "drag": [13, 10]}, (12, 11, None, 9)),
    ],
)
def test_a_counter_keeps_the_roof_of_a_reshaped_house_whatever_else_is_done_to_it(change, at):
    town = geom.load(TOWN).add(regions=[counter("flag", {"xy": [12, 11], "near": 6})])
    scene = carried(town, terrain={"house": change}, regions={"flag": {"side": "red"}})
    assert scene.regions["flag"].middle == at


def test_copies_keep_their_floors_in_a_copy_of_their_house_on_higher_ground():
    town = geom.load(TOWN).add(
        terrain=[{"id": "mesa", "box": [9, 9, 2], "at": [10, 26]}],
        models=[{"id": "clerk", "at": {"xy": [11, 11], "near": 3}, "rests_on": "house"}],
    )
    scene = carried(
        town,
        copy={f"{name}-2": name for name in ("house", "crate", "clerk", "radio")},
        terrain={"house-2": {"drag": [10, 26]}, "crate-2": {"drag": [9, 25]}},
        models={"clerk-2": {"drag": [11, 27]}},
        regions={"radio-2": {"drag": [11, 25]}},
    )
    assert (scene.terrain["crate-2"].at, scene.position("clerk-2")) == ((9, 25, 8), (11, 27, 5))
    assert scene.regions["radio-2"].middle == (11, 25, None, 5)


def test_what_is_dragged_downhill_with_its_house_stays_downstairs():
    scene = geom.load(
        {
            "terrain": [
                {"id": "mesa", "box": [9, 9, 2], "at": [10, 10]},
                {"id": "house", "building": BUILDING, "at": [10, 10], "rests_on": "mesa"},
            ],
            "models": [{"id": "porter", "at": [11, 9]}],
            "regions": [counter("well", [10, 10])],
        }
    )
    scene = carried(
        scene,
        terrain={"house": {"drag": [26, 26]}},
        models={"porter": {"drag": [27, 25], "snap": 0}},
        regions={"well": {"drag": [26, 26]}},
    )
    assert scene.position("porter") == (27, 25, 0)
    assert scene.regions["well"].middle == (26, 26, None, 0)


def test_a_dragged_region_takes_no_support():
    with pytest.raises(geom.GeomError, match="rests_on"):
        patched(geom.load(TOWN), {"regions": {"well": {"drag": [9, 9], "rests_on": "house"}}})


def test_a_counter_whose_height_is_a_little_out_is_carried():
    town = geom.load(TOWN).add(regions=[counter("flag", [12, 11, 3.2])])
    scene = carried(town, terrain={"house": {"drag": [10, 20]}})
    assert scene.regions["flag"].middle == (12, 21, None, 3)


def test_what_a_wall_is_moved_onto_slides_clear_on_its_own_storey():
    house = {"size": [10, 8], "floors": 3}
    upstairs = {"rests_on": "house"}
    scene = geom.load(
        {
            "terrain": [
                {"id": "house", "building": house, "at": [24, 24]},
                {"id": "crate", "box": [1, 1, 1], "at": {"xy": [26.7, 25], "near": 3}} | upstairs,
            ],
            "models": [
                {"id": name, "at": {"xy": xy, "near": 3}} | upstairs
                for name, xy in (("clerk", [26.9, 22]), ("cook", [25.6, 22]), ("maid", [25.5, 25]))
            ],
        }
    )
    scene = carried(scene, terrain={"house": {"building": house | {"size": [6, 8]}}})
    heights = [scene.terrain["crate"].at[2], *(scene.position(name)[2] for name in scene.models)]
    assert heights == pytest.approx([3] * 4)
    assert cautions(scene, geom.rules("warzone-eternal")) == []


@pytest.mark.parametrize("kind", ["building", "ruin"])
def test_a_counter_that_was_dragged_indoors_goes_with_the_house(kind, tmp_path):
    town = geom.load(
        {
            "terrain": [{"id": "house", kind: {"size": [6, 5]}, "at": [10, 10]}],
            "regions": [counter("well", [3, 3])],
        }
    )
    geom.save(carried(town, regions={"well": {"drag": [12, 11]}}), path := tmp_path / "town.yaml")
    scene = carried(geom.load(path), terrain={"house": {"drag": [10, 20]}})
    assert scene.regions["well"].middle == (12, 21, None, 0)


def test_a_base_plate_is_not_in_the_way_of_what_slides_clear_of_a_wall():
    house = {"size": [8, 8], "floors": 2}
    pieces = [
        {"id": "plate", "box": [12, 12, 0.1], "at": [24, 24]},
        {"id": "house", "building": house, "at": [24, 24], "rests_on": "plate"},
    ]
    clerk = {"id": "clerk", "at": [26.9, 24], "rests_on": "house"}
    scene = geom.load({"terrain": pieces, "models": [clerk]})
    scene = carried(scene, terrain={"house": {"building": house | {"size": [6, 8]}}})
    assert scene.position("clerk")[2] == pytest.approx(0.1)


def test_a_counter_upstairs_stays_in_its_house_when_the_table_is_widened():
    scene = patched(geom.load(TOWN), {"scene": {"table": [72, 36]}, "fit_regions": True})
    assert scene.regions["radio"].middle == (11, 9, None, 3)
    assert scene.regions["well"].middle[:2] == (20, 10)

"""Making one half of a table the image of the other."""

import numpy as np
import pytest
import shapely

import geom
from geom.scene.editing.patch import patched
from tests.scene.editing.pieces import BUILDING, ELL, SOLIDS, edited, table_of


@pytest.mark.parametrize("name", SOLIDS)
@pytest.mark.parametrize(
    ("half", "by", "signs"),
    [
        ("west", "reflection", [-1, 1]),
        ("south", "reflection", [1, -1]),
        ("west", "rotation", [-1, -1]),
    ],
)
def test_an_image_blocks_just_the_images_of_the_lines_that_its_piece_does(
    alone, name, half, by, signs
):
    scene, patch = alone(name), {"mirror": {"half": half, "by": by}}

    def across(points):
        return (np.asarray(points) - [24, 18, 0]) * [*signs, 1] + [24, 18, 0]

    both = patched(scene, patch)
    piece, image = both.terrain.values()
    starts = np.random.default_rng(1).uniform(*piece.bounds, (4000, 3))
    ends = starts + np.random.default_rng(2).normal(0, 0.5, starts.shape)
    blocked = both.blocked(starts, ends)
    assert blocked.any()
    assert (both.blocked(across(starts), across(ends)) == blocked).all()
    outline = shapely.transform(piece.footprint, lambda xy: (xy - [24, 18]) * signs + [24, 18])
    assert (outline ^ image.footprint).area < 1e-6
    for old, new in zip(piece.openings, image.openings, strict=True):
        assert across(old.centre) == pytest.approx(new.centre)
        turn = np.angle(complex(*np.multiply(heading(old), signs)) / complex(*heading(new)))
        assert np.sin(turn if old.kind == "hatch" else turn / 2) == pytest.approx(0, abs=1e-9)
        assert old[5:] == new[5:]


def heading(opening):
    return np.cos(np.radians(opening.facing)), np.sin(np.radians(opening.facing))


def test_mirroring_replaces_the_other_half_and_twice_is_as_once(town):
    patch = {"mirror": {"half": "south", "by": "rotation"}}
    once = patched(town, patch)
    assert "crate" not in once.terrain
    assert once.terrain["house-mirrored"].rests_on == "hill-mirrored"
    assert once.terrain["house-mirrored"].at == (27, 27, 1)
    assert once.regions["zone-mirrored"].side == "blue"
    twice = patched(once, patch)
    assert [p.form for p in twice.terrain.values()] == [p.form for p in once.terrain.values()]


@pytest.mark.parametrize("name", ["trees", "heightmap"])
def test_a_tilted_image_with_an_area_is_exact_and_its_own_image_is_the_original(alone, name):
    scene = edited(alone(name), "it", rotation=[10, 20, 30])
    there = patched(scene, {"mirror": {"half": "south"}})
    back = patched(there, {"mirror": {"half": "north"}})
    bounds = there.terrain["it-mirrored"].bounds
    assert np.sort(36 - bounds[:, 1]) == pytest.approx(scene.terrain["it"].bounds[:, 1])
    again = back.terrain["it-mirrored-mirrored"]
    assert again.solid_form == scene.terrain["it"].solid_form
    assert again.rotation == pytest.approx((10, 20, 30))
    scene = edited(alone(name), "it", area={"outline": ELL, "height": 1})
    old, new = patched(scene, {"mirror": {"half": "west"}}).terrain.values()
    x, y = old.area.outline.centroid.coords[0]
    assert new.area.outline.centroid.coords[0] == pytest.approx((48 - x, y))


def test_an_empty_half_is_refused(alone):
    with pytest.raises(geom.GeomError, match="the east half has nothing in it"):
        patched(alone("box"), {"mirror": {"half": "east"}})


@pytest.mark.parametrize(("by", "x", "facing"), [("reflection", 9, 300), ("rotation", 27, 240)])
def test_an_army_is_mirrored_to_the_other_side(by, x, facing):
    red = {"side": "red", "unit": "squad"}
    models = [
        red | {"id": "a", "at": {"xy": [9, 8], "near": 3}, "rests_on": "house", "facing": 60},
        red | {"id": "b", "aboard": "truck"},
        {"id": "truck", "side": "red", "at": [20, 4]},
    ]
    scene = table_of(models, house={"building": BUILDING, "at": [9, 9]})
    assert [*patched(scene, {"mirror": {"half": "south"}}).models] == ["a", "b", "truck"]
    patch = {"mirror": {"half": "south", "by": by, "models": True}}
    once = patched(scene, patch)
    a, b = once.models["a-mirrored"], once.models["b-mirrored"]
    assert (a.side, a.unit, b.unit, a.facing) == ("blue", "squad-mirrored", a.unit, facing)
    assert (a.rests_on, b.aboard) == ("house-mirrored", "truck-mirrored")
    assert once.position(a.id) == (x, 28, 3)
    assert patched(once, patch) == once


def test_an_image_is_named_for_its_own_side():
    model = {"id": "blue-1", "side": "blue", "unit": "blue-squad", "at": [5, 5]}
    scene = patched(table_of([model]), {"mirror": {"half": "south", "models": True}})
    assert scene.models["red-1-mirrored"].unit == "red-squad-mirrored"


def test_the_image_of_a_lone_sides_zone_is_the_enemys():
    zone = {"id": "blue-zone", "kind": "deployment", "side": "blue"}
    scene = geom.load({"regions": [zone | {"outline": [[0, 0], [36, 0], [36, 6], [0, 6]]}]})
    assert patched(scene, {"mirror": {"half": "south"}}).regions["red-zone-mirrored"].side == "red"

import itertools

import numpy as np
import pytest
from PIL import ImageColor

import geom
from geom.view import drapes
from geom.view.marks import DEAD_GROUND, shaded
from geom.view.palette import DARK
from geom.view.vtk import roofs
from geom.view.vtk.floor_plans import FloorPlans
from tests.view.test_evidence import drawn

HOUSE = {"id": "house", "at": [10, 10], "building": {"size": [8, 8], "floors": 2}}


def viewshed(piece, at=(1, 1)):
    scene = {"table": [20, 20], "terrain": [piece], "models": [{"id": "a", "at": list(at)}]}
    return geom.load(scene), drawn("viewshed", scene, source="a")[1]


@pytest.mark.parametrize("count", [2, 3, 4, 6])
def test_levels_differ_in_lightness_and_none_is_blue_or_green(count):
    colours = np.array([ImageColor.getrgb(each.colour) for each in shaded("abcdef"[:count])])
    assert (np.diff(colours @ (0.3, 0.59, 0.11)) < -30).all()
    assert (colours.argmax(axis=1) == 0).all()
    assert np.abs(colours - ImageColor.getrgb(DEAD_GROUND.colour)).max(axis=1).min() > 60


def test_cells_on_a_slope_are_one_sheet():
    _, evidence = viewshed({"id": "hill", "at": [10, 10], "hill": {"size": [14, 14], "height": 3}})
    corners = np.unique(drapes.quads(evidence.drape).reshape(-1, 3).round(6), axis=0)
    assert len(np.unique(corners[:, 2])) > 20
    assert len(corners) == len(np.unique(corners[:, :2], axis=0))


def test_floors_are_not_joined_to_each_other():
    drape = viewshed(HOUSE)[1].drape
    assert np.abs(drapes.quads(drape)[..., 2] - drape.places[:, 2:]).max() < 0.1


def test_a_png_has_a_plan_of_each_floor_with_its_colours():
    scene, evidence = viewshed(HOUSE)
    pixels = np.asarray(FloorPlans(scene, evidence).image(900, 1, DARK))
    floors = drapes.floors(scene, evidence.drape)
    assert len(floors) == 3
    for floor, third in zip(floors, np.split(pixels, 3), strict=True):
        for colour, cells in zip(
            *np.unique(floor.colours, axis=0, return_counts=True), strict=True
        ):
            assert (third == colour).all(axis=-1).sum() > 10 * cells


def test_one_level_needs_no_plans():
    assert FloorPlans(*viewshed({"id": "crate", "at": [9, 9], "box": [3, 3, 1]})).width == 0


@pytest.mark.parametrize(("at", "level"), [((1, 1), 0), ((10, 10, 3), 3)])
def test_a_translucent_building_is_shaded_on_one_floor(at, level):
    scene, evidence = viewshed(HOUSE, at)
    shown = evidence.drape.places[roofs.cells_to_show(scene, evidence, {"house"})]
    inside = shown[(np.abs(shown[:, :2] - 10) < 4).all(axis=1)]
    assert set(inside[:, 2].round()) == {level}
    assert len(shown) > len(inside)


def test_no_plan_has_two_places_in_one_cell():
    drape = drawn("viewshed", "old-town", source="marksman")[1].drape
    floors = drapes.floors(geom.load("old-town"), drape)
    assert sum(len(floor.places) for floor in floors) == len(drape.places)
    for lower, upper in itertools.pairwise(floors):
        assert len(np.unique(upper.places[:, :2], axis=0)) == len(upper.places) < len(lower.places)

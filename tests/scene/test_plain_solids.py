"""The shortcuts for walls and boxes give the triangles of the general way, in the same order."""

import numpy as np
import pytest
import shapely

from geom.meshes import carving, primitives
from geom.meshes.carving import Block, carved
from geom.scene.solids.structure import wall_outline
from geom.scene.solids.wall import Wall


def test_a_wall_with_no_openings_is_as_if_it_were_carved():
    rng = np.random.default_rng(1)
    for number in range(200):
        path = rng.uniform(-9, 9, (2 + number % 5, 2)).round(3).tolist()
        wall = Wall.read({"path": path + path[:1] * (number % 7 == 3), "height": 3})
        parts = shapely.get_parts(wall_outline(wall.path, wall.thickness, "flat"))
        whole = Block(shapely.MultiPolygon(list(parts)), 0, 3)
        assert wall.triangles().tobytes() == carved([whole], []).tobytes()


@pytest.mark.parametrize("states", [(True, True), (True, False), (False, False)])
def test_only_the_open_doors_are_cut_from_a_wall(states):
    doors = [{"at": [x, 0], "open": state} for x, state in zip((2, 6), states, strict=True)]
    wall = Wall.read({"path": [[0, 0], [8, 0]], "height": 3, "doors": doors})
    whole = Block(wall_outline(wall.path, wall.thickness, "flat"), 0, 3)
    cuts = [hole.cut() for hole in wall.holes() if hole.form.open]
    assert wall.triangles().tobytes() == carved([whole], cuts).tobytes()


def test_an_empty_outline_raises_nothing():
    assert carving.uncut(Block(shapely.Polygon(), 0, 1)).shape == (0, 3, 3)


def test_a_box_is_its_rectangle_raised():
    for length, width, height in np.random.default_rng(1).uniform(0.001, 40, (50, 3)):
        corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * [length / 2, width / 2]
        sides, tiles = primitives._edges(corners), primitives._fill_convex(corners)
        raised = primitives._raise(sides, tiles, height)
        assert primitives.box(length, width, height).tobytes() == raised.tobytes()

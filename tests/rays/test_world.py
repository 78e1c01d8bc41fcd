import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings

from geom.jit.decorators import kernel
from geom.jit.structs import records
from geom.rays.world import first_hit
from geom.scene.packed.blockers import Blockers
from geom.scene.scene import packed_scene
from tests import reference
from tests.rays.tables import near_misses, seeds, terrains
from tests.support import table

WEST, EAST = (0.0, 10.0, 1.0), (40.0, 10.0, 1.0)
ROW = [
    {"id": "far", "box": [2, 4, 2], "at": [30, 10]},
    {"id": "hedge", "kind": "soft", "box": [2, 4, 2], "at": [15, 10]},
]
HORSESHOE = [[0, 0], [9, 0], [9, 6], [6, 6], [6, 2], [2, 2], [2, 6], [0, 6]]


def stage_of(scene, **blockers):
    return packed_scene(scene).caster(Blockers(**blockers))


def met(scene, start, end, seats=(-1, -1), **blockers):
    """Each thing crossed, and how far along."""
    things, length = packed_scene(scene).things, math.dist(start, end)
    crossings = stage_of(scene, **blockers).crossings(start, end, seats)
    return [(things[thing].id, round(t * length, 3)) for t, thing in crossings]


def test_every_crossing_comes_once_and_in_order():
    models = [("a", 9.5), ("hedge", 14), ("hedge", 16), ("b", 19.5), ("far", 29), ("far", 31)]
    assert met(table(ROW), WEST, EAST) == models


def test_chosen_models_and_kinds_are_skipped():
    found = met(table(ROW), WEST, EAST, (0, -1), ignored_kinds=frozenset({"soft"}))
    assert [name for name, _ in found] == ["b", "far", "far"]
    assert met(table(), WEST, EAST, models=False) == []


def test_a_long_list_of_crossings_is_whole():
    fence = [{"id": f"p{x}", "box": [0.5, 1, 2], "at": [x, 10]} for x in range(1, 40)]
    wanted = [(f"p{x}", x + side) for x in range(1, 40) for side in (-0.25, 0.25)]
    assert met(table(fence, []), WEST, EAST) == wanted


@settings(max_examples=20)
@given(terrains, seeds)
def test_a_line_has_crossings_just_when_it_is_blocked(terrain, seed):
    scene = table(terrain, [])
    lines = np.array(near_misses(np.random.default_rng(seed), reference.triangles(terrain), 200))
    listed = [bool(met(scene, tuple(a), tuple(b))) for a, b in zip(*lines.tolist(), strict=True)]
    assert listed == scene.blocked(*lines).tolist()


@kernel
def find_first_hit(worlds, start, end):
    return first_hit(records(worlds)[0], start, end)


def test_the_first_hit_is_the_nearest_that_blocks():
    scene = table(ROW)
    every, hard = stage_of(scene), stage_of(scene, ignored_kinds=frozenset({"soft"}))
    assert find_first_hit(every.world, WEST, EAST) == pytest.approx((14 / 40, 1))
    assert find_first_hit(every.world, EAST, WEST) == pytest.approx((9 / 40, 0))
    assert find_first_hit(hard.world, WEST, EAST) == pytest.approx((29 / 40, 0))
    assert find_first_hit(every.world, WEST, (5.0, 10.0, 1.0))[1] == -1


@pytest.mark.parametrize(("gap", "blocked"), [(-0.001, True), (0.00001, True), (0.001, False)])
@pytest.mark.parametrize("base", [2, {"oval": [5, 2]}, {"rect": [5, 2]}])
def test_a_body_keeps_the_margins_at_its_side_and_top(base, gap, blocked):
    for angle in range(0, 360, 23):
        scene = table(models=[{"id": "m", "at": [20, 20], "base": base, "facing": angle}])
        for y, z in (1 + gap, 1), (0, 2 + gap):
            line = reference.placed({"rotation": angle, "at": [20, 20]}, [[-9, y, z], [9, y, z]])
            assert bool(met(scene, *map(tuple, line.tolist()))) == blocked


@pytest.fixture(scope="module", params=[HORSESHOE, HORSESHOE[::-1]], ids=["left", "right"])
def woods(request):
    area = {"outline": request.param, "height": 4}
    return stage_of(table([{"id": "woods", "kind": "woods", "area": area}]))


@pytest.mark.parametrize(
    ("start", "end", "depth"),
    [
        pytest.param((-1, 4, 1), (12, 4, 1), 5, id="re-entry"),
        pytest.param((1, 4, 1), (7, 4, 1), 2, id="ends inside"),
        pytest.param((4, 3, 1), (4, 9, 1), 0, id="in the notch"),
        pytest.param((1, 1, 1), (1, 1, 9), 3, id="upright"),
        pytest.param((4, 4, 0), (4, 4, 9), 0, id="upright in the notch"),
        pytest.param((-1, 1, 5), (12, 1, 5), 0, id="above"),
        pytest.param((1, 1, 0), (7, 1, 8), 5, id="out through the top"),
        pytest.param((-1, -1, 1), (3, 3, 1), math.sqrt(8), id="through corners"),
        pytest.param((1, 1, 1), (1, 1, 1), 0, id="no length"),
    ],
)
def test_depth_is_the_length_inside(woods, start, end, depth):
    start, end = tuple(map(float, start)), tuple(map(float, end))
    assert woods.depths(start, end) == woods.depths(end, start) == pytest.approx([depth])


def test_depth_agrees_with_shapely(woods):
    for a, b in np.random.default_rng(5).uniform(-2, 11, (300, 2, 2)).tolist():
        inside = shapely.LineString([a, b]).intersection(shapely.Polygon(HORSESHOE)).length
        assert woods.depths((*a, 1.0), (*b, 1.0)) == pytest.approx([inside], abs=1e-9)

import json

import numpy as np
import pytest

import geom
from tests.games.test_moves import GAMES, A, model
from tests.support import table

SIZE = {"base": 1, "height": 1.6}
TERRAIN = [
    {
        "id": "house",
        "building": {"size": [6, 5], "floors": 2, "windows": [{"at": [-3, 0]}]},
        "at": [16, 10],
    },
    {"id": "tower", "box": [1.2, 1.2, 6], "at": [4, 16]},
    {"id": "wall", "box": [5, 0.4, 0.9], "at": [9, 6], "rotation": 20},
    {"id": "hill", "hill": {"size": [7, 6], "height": 1.5, "slope": 30}, "at": [14, 17]},
    {"id": "wood", "kind": "woods", "area": {"outline": [[1, 1], [6, 1], [5, 5]], "height": 3}},
]
MODELS = [A, model("lookout", 4, 16, "red", unit="alpha"), model("b", 8, 12)]
ZONE = {"id": "west", "kind": "deployment", "outline": [[0, 0], [3, 0], [3, 20], [0, 20]]}


@pytest.fixture(scope="module")
def scene():
    return table(TERRAIN, MODELS, table=[22, 20], regions=[ZONE])


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("source", ["a", "lookout"])
def test_every_place_agrees_with_sight(scene, game, source):
    rules = geom.rules(game)
    view = rules.viewshed(scene, source, cell=1.3, **SIZE)
    probed = scene.add(models=[{"id": "probe", "at": [0, 0], **SIZE}])
    rulings = [
        rules.sight(probed.move("probe", {"xy": p[:2], "near": p[2]}), source, "probe")
        for p in view.places
    ]
    assert [view.levels[level] for level in view.level] == [ruling.level for ruling in rulings]
    assert view.dead_ground.tolist() == [getattr(r, "dead_ground", False) for r in rulings]
    assert len(set(view.level)) >= 3


def test_it_has_every_floor_and_nothing_inside_a_wall(scene):
    view = geom.rules("warzone").viewshed(scene, "a", cell=1, **SIZE)
    heights = [view.grid(view.places[:, 2], floor=floor)[10, 16] for floor in (0, 1, 2, -1)]
    assert heights == pytest.approx([0, 3, 6, 6])
    assert view.grid(view.places[:, 2])[10, 13] == pytest.approx(6)
    assert np.isnan(view.grid(view.level, floor=1)[10, 10])


def test_a_unit_has_the_best_of_its_models_and_counts_them(scene):
    a, lookout, both = (
        geom.rules("eternal-war").viewshed(scene, name, cell=1)
        for name in ("a", "lookout", "alpha")
    )
    assert (both.level == np.minimum(a.level, lookout.level)).all()
    assert (both.seen_by == a.seen_by + lookout.seen_by).all()
    assert both.dead_ground.any() <= lookout.dead_ground.any()


def test_a_region_is_looked_from_all_over(scene):
    view = geom.rules("warzone-eternal").viewshed(scene, "west", cell=2)
    assert (view.sources[:, 0] < 3).all()
    assert np.ptp(view.sources[:, 1]) > 17
    assert view.seen_by.max() > 10


def test_the_least_height_is_where_the_line_over_the_wall_comes():
    wall = {"id": "wall", "box": [0.01, 40, 3], "at": [15, 20]}
    view = geom.rules("warzone").viewshed(table([wall], [A]), "a", cell=1)
    heights = view.grid(view.least_height)[10]
    assert heights[12] == 0
    assert heights[[20, 30]] == pytest.approx(
        [1.8 + 1.2 * 10.5 / 5, 1.8 + 1.2 * 20.5 / 5], abs=0.02
    )


def test_json_has_null_where_nothing_is_seen(scene):
    answer = json.loads(
        json.dumps(geom.ask(scene, {"ask": "viewshed", "source": "a", "cell": 2}), allow_nan=False)
    )
    assert None in answer["least_height"]
    assert len(answer["level"]) == len(answer["places"]) == len(answer["least_height"])


def test_threads_change_nothing(scene):
    one, two = (geom.rules("warsurge").viewshed(scene, "a", cell=0.4, threads=n) for n in (1, 2))
    assert one.to_dict() == two.to_dict()


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"source": "alfa"}, "alpha"),
        ({"cell": 0.001}, "cells"),
        ({"base": 30}, "30mm"),
        ({"cell": 0}, "cell"),
    ],
)
def test_bad_input_is_named(scene, wrong, named):
    with pytest.raises(geom.GeomError, match=named):
        geom.ask(scene, {"ask": "viewshed", "source": "a"} | wrong)

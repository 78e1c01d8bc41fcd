import math

import numpy as np
import pytest
import shapely

import geom
from geom.formats.asking import put
from geom.view.evidence import Evidence
from geom.view.marks import STYLES, dashes

PAIR = {"source": "marine", "target": "legionnaire"}
CARDS = [
    {"id": f"card-{n}", "location": n, "outline": [[x, 0], [x + 6, 0], [x + 6, 6], [x, 6]]}
    for n, x in enumerate((0, 6, 12, 18), 1)
]
TRACK = {
    "game": "warfighter",
    "regions": CARDS,
    "models": [{"id": "soldier", "at": [3, 3]}, {"id": "hostile", "at": [21, 3]}],
}


def drawn(ask, scene="crossroads", **question):
    asked = put(geom.load(scene), {"ask": ask, **question})
    return asked.answer, Evidence.of(asked)


def lit(evidence, role):
    return [each.id for each in evidence.lit if each.role == role]


def paths(evidence, role):
    return [each.points for each in evidence.strokes if each.role == role]


def texts(evidence):
    return [label.text for label in evidence.labels]


@pytest.mark.parametrize("game", ["warzone-eternal", "warzone", "eternal-war", "warsurge"])
def test_sight_lines_end_where_they_are_stopped(game):
    answer, evidence = drawn("sight", game=game, **PAIR)
    assert paths(evidence, "clear") == [(x.start, x.end) for x in answer.lines if not x.blocked]
    assert paths(evidence, "blocked") == [(x.start, x.stop) for x in answer.lines if x.blocked]
    assert lit(evidence, "blocker") == answer.blockers == ["barricade"]
    assert evidence.heading == str(answer)


def test_sight_on_a_track_has_one_line_for_the_verdict():
    answer, evidence = drawn("sight", TRACK, source="soldier", target="hostile")
    assert (answer.visible, evidence.key, evidence.rays) == (True, ["seen"], ())


def test_a_line_stops_at_its_first_crossing():
    answer, evidence = drawn("line", source=[12, 20, 1], target=[12, 33, 1])
    assert paths(evidence, "blocked") == [(answer.start, answer.crossings[0].point)]
    assert lit(evidence, "blocker") == answer.blockers
    assert f"copse: {answer.depth['copse']:.3g} in deep" in texts(evidence)


def test_range_gives_the_distance_and_the_rise_from_where_a_model_is_placed():
    answer, evidence = drawn("range", source="sniper", target="razide", place={"razide": [18, 12]})
    assert texts(evidence)[:2] == [f"{answer.distance:.4g} in", "2.6 in up"]
    assert evidence.target.foot == (18, 12, 0)


@pytest.mark.parametrize("ask", ["shot", "indirect"])
@pytest.mark.parametrize(("reach", "role"), [(36, "allowed"), (6, "barred")])
def test_a_shot_is_drawn_as_allowed_or_barred(ask, reach, role):
    ends = {"source": "gunner", "target": "necromutant"}
    answer, evidence = drawn(ask, ranges={"long": reach}, **ends)
    assert (answer.allowed, evidence.key) == (role == "allowed", [role])


def test_targets_that_may_be_picked_are_told_from_the_rest():
    answer, evidence = drawn("targets", source="marine", game="warzone")
    assert lit(evidence, "allowed") == answer.priority
    assert lit(evidence, "barred") == [n for n in answer.targets if n not in answer.priority] != []


def test_the_stranded_are_picked_out():
    answer, evidence = drawn("coherency", game="warzone", unit="rifles", place={"gunner": [24, 2]})
    assert lit(evidence, "barred") == answer.stranded == ["gunner"]


def test_unit_sight_picks_out_shooters_and_the_exposed():
    answer, evidence = drawn("unit_sight", game="warsurge", source="rifles", target="cohort")
    assert (lit(evidence, "allowed"), lit(evidence, "hit")) == (answer.shooters, answer.exposed)


@pytest.mark.parametrize(
    ("ask", "question"),
    [
        ("closing", {"source": "hostile", "target": "soldier", "ranges": {"near": 1}}),
        ("move", {"source": "soldier", "path": [[9, 3]], "allowance": 1}),
    ],
)
def test_the_card_reached_is_outlined(ask, question):
    answer, evidence = drawn(ask, TRACK, **question)
    (outline,) = evidence.outlines
    assert shapely.Polygon(outline.corners) == shapely.Polygon(
        CARDS[answer.location - 1]["outline"]
    )


def test_a_template_has_its_outline_and_its_hits():
    answer, evidence = drawn("template", shape={"blast": 4}, **PAIR)
    assert list(evidence.outlines[0].corners) == answer.outline
    assert lit(evidence, "hit") == answer.hits != []


def test_scatter_runs_to_where_it_lands():
    answer, evidence = drawn("scatter", game="eternal-war", seed=3, **PAIR)
    assert paths(evidence, "path") == [(answer.start, answer.point)]


@pytest.mark.parametrize(("ask", "ends"), [("odds", PAIR), ("aim", {"source": "marine"})])
def test_each_chance_is_written_by_its_model(ask, ends):
    answer, evidence = drawn(ask, game="eternal-war", shape={"blast": 2}, hit_chance=0.5, **ends)
    assert lit(evidence, "hit") == list(answer.chance)
    name, chance = next(iter(answer.chance.items()))
    assert f"{name}: {chance:.0%}" in texts(evidence)


@pytest.mark.parametrize("shape", [{"blast": 4}, {"teardrop": [8, 3]}])
def test_aim_and_odds_lay_the_template_as_if_on_target(shape):
    asked = {"source": "marine", "shape": shape, "place": {"marine": [19, 19]}}
    aim, aimed = drawn("aim", **asked)
    template, _ = drawn("template", target=aim.target, **asked)
    for evidence in aimed, drawn("odds", target=aim.target, hit_chance=0.5, **asked)[1]:
        laid = [each.corners for each in evidence.outlines if each.role == "template"]
        assert laid == [tuple(template.outline)]


def test_a_piece_that_stops_no_drawn_line_is_named_where_the_line_meets_it():
    wall = {"id": "wall", "box": [0.5, 20, 0.3], "at": [14, 18]}
    models = [{"id": "a", "at": [5, 10]}, {"id": "b", "at": [15, 10]}]
    scene = {"game": "warzone", "terrain": [wall], "models": models}
    _, evidence = drawn("sight", scene, source="a", target="b")
    assert not paths(evidence, "blocked")
    assert [x.at for x in evidence.labels if x.of == "wall"] == [pytest.approx((13.75, 10, 0.3))]


def test_a_move_is_barred_from_where_it_stops():
    answer, evidence = drawn("move", source="marine", path=[[16, 16], [20, 16]], allowance=6)
    assert paths(evidence, "path") == [(answer.start, answer.path[0], answer.stopped_at)]
    assert paths(evidence, "barred") == [(answer.stopped_at, answer.path[1])]


def test_a_legal_charge_is_one_whole_path():
    answer, evidence = drawn("charge", source="marine", target="thrall", allowance=14)
    assert [each.points for each in evidence.strokes] == [(answer.start, *answer.path)]
    assert evidence.key == ["path"]


def test_a_watched_path_is_seen_for_the_length_of_its_intervals():
    way = [[16, 27], [16, 30], [9, 29.5]]
    answer, evidence = drawn("watch", source="sniper", target="thrall", path=way)
    lengths = [shapely.LineString(points).length for points in paths(evidence, "seen")]
    assert lengths == pytest.approx([end - start for start, end in answer.intervals])
    assert paths(evidence, "unseen")[-1][-1] == pytest.approx((9, 29.5, 0))


def test_the_matrix_joins_only_enemies_in_sight():
    models = [
        {"id": "a", "side": "x", "at": [2, 5]},
        {"id": "friend", "side": "x", "at": [2, 25]},
        {"id": "b", "side": "y", "at": [20, 5]},
    ]
    wall = {"id": "wall", "box": [1, 16, 5], "at": [10, 18]}
    _, evidence = drawn("sight_matrix", {"terrain": [wall], "models": models})
    assert [[at[:2] for at in each.points] for each in evidence.strokes] == [[(2, 5), (20, 5)]]


@pytest.mark.parametrize("game", ["warzone-eternal", "warzone", "eternal-war", "warsurge"])
def test_each_line_of_the_matrix_and_of_targets_has_the_level_that_sight_gives(game):
    scene, rules = geom.load("old-town"), geom.rules(game)
    at = {scene.position(name)[:2]: name for name in scene.models}
    matrix = drawn("sight_matrix", "old-town", game=game)[1]
    targets = drawn("targets", "old-town", game=game, source="marksman", ranges={"far": 60})[1]
    for evidence in matrix, targets:
        for (start, end), role in evidence.strokes:
            beyond = 2 * np.array(end[:2]) - start[:2]  # Where half a line is heading.
            target = at.get(end[:2]) or at[min(at, key=lambda xy: math.dist(xy, beyond))]
            assert evidence.meaning(role) == rules.sight(scene, at[start[:2]], target).level
    assert len({STYLES[role].colour for role in matrix.key}) == len(matrix.key) > 1


def test_a_models_viewshed_is_draped_by_level():
    answer, evidence = drawn("viewshed", source="sniper", cell=2)
    drape = evidence.drape
    assert np.array_equal(drape.places, answer.places)
    assert [drape.legend[i].name for i in drape.classes] == [answer.levels[i] for i in answer.level]


def test_a_units_viewshed_is_draped_by_how_many_see():
    answer, evidence = drawn("viewshed", source="rifles", cell=2)
    names = [evidence.drape.legend[i].name for i in evidence.drape.classes]
    assert names == [f"seen by {n}" if n else "unseen" for n in answer.seen_by]


def test_dashes_cover_about_half_a_path_and_reach_both_its_ends():
    path = np.array([(0, 0, 0), (6, 0, 0), (6, 5, 0)], float)
    cut = dashes(path, 0.5)
    assert sum(math.dist(*dash) for dash in cut) == pytest.approx(5.5, abs=0.5)
    assert np.allclose([cut[0, 0], cut[-1, 1]], path[[0, -1]])
    assert np.allclose(dashes(path, 0), [path[:2], path[1:]])

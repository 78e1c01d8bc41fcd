"""What a page holds, against the rulings and the scene that it was made from."""

import itertools
import json

import numpy as np
import pytest
import trimesh

import geom
from geom.formats.asking import put
from geom.games.registry import games
from geom.games.words import QUESTIONS
from geom.view.evidence import Evidence
from geom.view.page import data, page
from geom.view.page.data import table_data
from geom.view.page.rulings import saved_ruling


def contents(scene, game=None, **options):
    rules = geom.rules(game or scene.game, **options)
    return json.loads(json.dumps(page.contents(scene, Evidence.of_scene(scene), rules)))


def triangles_of(table, part):
    mesh, frame = table["meshes"][part["mesh"]], np.reshape(part["frame"], (4, 3))
    points = np.reshape(mesh["points"], (-1, 3)) @ frame[:3] + frame[3]
    return points[np.reshape(mesh["triangles"], (-1, 3))]


@pytest.fixture(scope="module")
def figure(tmp_path_factory):
    file = tmp_path_factory.mktemp("figure") / "cone.stl"
    trimesh.creation.cone(0.5, 1.6).export(file)
    return {"file": file, "units": "in"}


def crowded(seed, figure):
    """Walls, glass, a wood, a tower and a house, and models of every sort among them."""
    random = np.random.default_rng(seed)
    terrain = [
        {"box": [4, 0.4, 1]},
        {"box": [3, 0.4, 3], "traits": ["transparent"]},
        {"cylinder": {"diameter": 2, "height": 3}, "kind": "woods"},
        {"box": [3, 3, 6]},
        {"building": {"size": [5, 4], "doors": [{"at": [0, -2], "open": True}]}},
    ]
    for i, piece in enumerate(terrain):
        piece |= {"id": f"p{i}", "at": random.uniform(3, 13, 2), "rotation": random.uniform(0, 360)}
    sorts = [{}, {"pose": "prone"}, {"figure": figure}, {"tags": ["hidden"]}, {"tags": ["vehicle"]}]
    models = [
        {"id": f"m{i}", "side": str(i % 2), "unit": str(i % 4), "at": random.uniform(1, 15, 2)} | s
        for i, s in enumerate([*sorts, {}, {"at": terrain[3]["at"]}, {"at": terrain[4]["at"]}])
    ]
    models.append({"id": "rider", "side": "0", "aboard": "m4"})
    return geom.load({"table": [16, 16], "terrain": terrain, "models": models})


def assert_as_asked(scene, game, **options):
    held = contents(scene, game, **options)
    for (i, source), (j, target) in itertools.permutations(enumerate(held["ids"]), 2):
        question = {"game": game, "options": options, "source": source, "target": target}
        ruling, asked = held["pairs"][i][j], put(scene, {"ask": "sight", **question})
        sight, distance = asked.answer, put(scene, {"ask": "range", **question}).answer
        assert ruling["heading"] == str(sight)
        assert ruling["facts"][0] == f"Range: {str(distance).partition(': ')[2]}."
        reasons = [(each.text, each.section) for each in (*sight.reasons, *distance.reasons)]
        assert [(each["text"], each["section"]) for each in ruling["reasons"]] == reasons
        assert {*ruling["warnings"]} == {w.text for w in (*sight.warnings, *distance.warnings)}
        marks, drawn = ruling["marks"], Evidence.of(asked)
        assert [each["id"] for each in marks["lit"]] == sight.blockers
        assert {*marks["ghosts"]} == drawn.ghosts.ids
        assert {each["role"] for each in marks["strokes"]} == {s.role for s in drawn.strokes}
        for stroke, points in zip(marks["strokes"], sight_lines(sight), strict=bool(sight.lines)):
            assert np.array(stroke["points"]) == pytest.approx(np.array(points), abs=0.001)


def sight_lines(sight):
    return [(line.start, line.stop or line.end) for line in sight.lines]


@pytest.mark.parametrize("game", [game for game in games() if game != "warfighter"])
def test_every_pair_is_ruled_as_its_own_question_is(game, figure):
    for seed in range(2):
        assert_as_asked(crowded(seed, figure), game)


def test_pairs_follow_options_and_cards(figure):
    assert_as_asked(crowded(2, figure), "warzone", models_block=False)
    assert_as_asked(geom.load("embassy"), "warzone", buildings=True)
    assert_as_asked(geom.load("patrol"), "warfighter")


def test_a_range_that_is_refused_is_a_warning():
    ruling = contents(geom.load("crossroads"), "warfighter")["pairs"][0][1]
    assert "no range" in ruling["warnings"][-1]
    assert "no card" in ruling["warnings"][-1]


def test_pieces_and_figures_are_where_the_scene_has_them(figure):
    scene = crowded(0, figure).move("m2", facing=40)
    table = table_data(scene, geom.rules("warzone"))
    parts = {name: [*each] for name, each in itertools.groupby(table["parts"], lambda p: p["id"])}
    for name, piece in scene.terrain.items():
        drawn = triangles_of(table, parts[name][0])
        assert drawn == pytest.approx(piece.solid.triangles(), abs=0.002)
    sculpt, base, *_ = (triangles_of(table, part).reshape(-1, 3) for part in parts["m2"])
    assert sculpt[sculpt[:, 2].argmax()] - scene.position("m2") == pytest.approx(
        (0, 0, 1.6), abs=0.002
    )
    assert np.ptp(base, axis=0)[:2] == pytest.approx(scene.models["m2"].base.width, abs=0.02)
    assert "rider" not in parts


def test_a_prone_model_lies_as_its_game_has_it():
    scene = geom.load({"models": [{"id": "a", "at": [5, 5], "pose": "prone", "height": 3}]})

    def length(game):
        table = table_data(scene, geom.rules(game))
        return max(np.ptp(triangles_of(table, p)[..., 0]) for p in table["parts"] if p["id"])

    assert (length("eternal-war"), length("warzone")) == pytest.approx((3, 1.18), abs=0.01)


def test_copies_share_their_meshes(figure):
    def meshes(count):
        places = [[2 + 3 * i, y] for y in (2, 6, 10) for i in range(count)]
        terrain = [{"id": f"p{at}", "mesh": figure, "at": at} for at in places[:count]]
        models = [{"id": str(at), "at": at, "facing": at[0]} for at in places[count:]]
        models[:count] = [model | {"figure": figure} for model in models[:count]]
        scene = geom.load({"terrain": terrain, "models": models})
        return table_data(scene, geom.rules(scene.game))["meshes"]

    assert meshes(10) == meshes(1)


def test_a_very_fine_mesh_is_coarsened_and_keeps_its_shape(tmp_path, monkeypatch):
    monkeypatch.setattr(data, "_MOST_TRIANGLES", 1000)
    trimesh.creation.icosphere(5, 2).export(tmp_path / "ball.stl")
    ball = {"id": "ball", "mesh": {"file": tmp_path / "ball.stl", "units": "in"}, "at": [9, 9]}
    table = table_data(geom.load({"terrain": [ball]}), geom.rules("warzone"))
    drawn = triangles_of(table, table["parts"][-1])
    assert 500 < len(drawn) < 2000
    assert np.linalg.norm(drawn - (9, 9, 2), axis=-1) == pytest.approx(2, abs=0.02)


def test_only_a_roof_over_one_of_the_pair_is_cut_away():
    held = contents(geom.load("embassy"))

    def cut(source, target):
        ruling = held["pairs"][held["ids"].index(source)][held["ids"].index(target)]
        return {each["id"] for each in ruling["marks"]["cuts"]}

    assert (cut("breacher", "sentry"), cut("breacher", "chasseur")) == ({"house"}, set())


def test_a_table_of_too_many_models_has_no_pairs_and_says_so(monkeypatch):
    monkeypatch.setattr(page, "MOST_MODELS", 3)
    scene = geom.load("crossroads")
    assert contents(scene)["pairs"] == []
    assert "holds no rulings on pairs" in page.page(scene, Evidence.of_scene(scene))


@pytest.mark.parametrize("name", ["sight_matrix", "targets", "template", "viewshed", "line"])
def test_every_mark_of_a_saved_ruling_is_in_the_page(name):
    scene = geom.load("crossroads")
    evidence = Evidence.of(put(scene, {"ask": name, **QUESTIONS[name].example}))
    saved = json.loads(json.dumps(saved_ruling(scene, evidence), allow_nan=False))
    marks, styles = saved["marks"], table_data(scene, geom.rules(scene.game))["styles"]
    roles = [each.role for each in (*evidence.strokes, *evidence.outlines)]
    assert [each["role"] for each in marks["strokes"]] == roles
    assert {*roles} <= {*styles}
    assert (len(marks["stops"]), len(marks["lit"])) == (len(evidence.stops), len(evidence.lit))
    cells = [sheet for sheet in marks["sheets"] if sheet["opacity"] == 1]
    places = evidence.drape.places if evidence.drape else []
    assert sum(len(sheet["mesh"]["triangles"]) for sheet in cells) == 6 * len(places)
    assert {sheet["colour"] for sheet in cells} <= {each["colour"] for each in saved["swatches"]}

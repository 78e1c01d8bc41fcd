import contextvars
import functools
import io
import json
from xml.etree.ElementTree import fromstring

import jsonschema
import numpy as np
import pytest
import shapely
import trimesh
from PIL import Image

import geom
from geom.core.errors import NoRule
from geom.core.stopping import STOP, Stopped, StopSignal
from geom.formats.schemas import of_type
from geom.games.warfighter.placement import BY_KEYWORD
from geom.games.words import QUESTIONS
from geom.server import drawing, drawing_types
from geom.view.vtk.opengl import can_draw

SIGHT = {"ask": "sight", "source": "marine", "target": "legionnaire"}
HOUSE = {
    "terrain": [
        {
            "id": "house",
            "building": {
                "size": [8, 6],
                "floors": 2,
                "floor_height": 3,
                "doors": [{"id": "door", "at": [0, -3]}],
                "windows": [{"id": "window", "at": [0, 3], "floor": 2}],
            },
            "at": [10, 10],
            "rotation": 30,
        },
        {"id": "desk", "box": [1, 1, 1], "at": [8, 9, 3]},
        {"id": "yard", "box": [16, 16, 0.01], "at": [10, 10], "traits": ["passable"]},
    ],
    "models": [
        {"id": "down", "at": [10, 10]},
        {"id": "up", "at": [11, 10, 3]},
        {"id": "roof", "at": [10, 11, 6]},
        {"id": "out", "at": [25, 5], "facing": 90},
    ],
}


def plan_of(scene, **keys):
    plan = json.loads(drawing.plan(scene, **keys))
    jsonschema.validate(plan, of_type(drawing_types.PLAN))
    return plan


def by_id(rows):
    return {row["id"]: row for row in rows}


def filled(rings):
    areas = [shapely.make_valid(shapely.Polygon(ring)) for ring in rings if len(ring) > 2]
    return functools.reduce(shapely.symmetric_difference, [a.buffer(0) for a in areas])


@pytest.mark.parametrize(
    ("floor", "shown", "openings"),
    [
        (0, {"down"}, ["door"]),
        (3, {"up", "desk"}, ["window"]),
        (4.5, {"up", "desk"}, ["window"]),
        (6, {"roof"}, []),
    ],
)
def test_a_plan_shows_what_is_on_its_floor(floor, shown, openings):
    plan = plan_of(geom.load(HOUSE), floor=floor)
    assert plan["floors"] == [0, 3, 6]
    on_floor = {each["id"] for each in plan["models"] + plan["pieces"] if each["on_floor"]}
    assert on_floor == shown | {"house", "yard", "out"}
    assert [each["id"] for each in plan["openings"]] == openings


@pytest.mark.parametrize(
    ("floor", "shown"), [(0, {"under"}), (3, {"balcony", "rail", "on"})], ids=["ground", "balcony"]
)
def test_a_balcony_is_a_floor_and_a_hilltop_is_not(floor, shown):
    terrain = [
        {"id": "balcony", "box": [6, 3, 0.25], "at": [10, 10, 2.75]},
        {"id": "rail", "box": [6, 0.2, 0.8], "at": [10, 8.6, 3]},
        {"id": "mound", "box": [6, 6, 5], "at": [25, 25]},
        {"id": "hut", "box": [3, 3, 0.5], "at": [25, 25, 5]},
    ]
    models = [{"id": "under", "at": [9, 10]}, {"id": "on", "at": [11, 10, 3]}]
    plan = plan_of(geom.load({"terrain": terrain, "models": models}), floor=floor)
    assert plan["floors"] == [0, 3]
    on_floor = {each["id"] for each in plan["models"] + plan["pieces"] if each["on_floor"]}
    assert on_floor == shown | {"mound", "hut"}


@pytest.mark.parametrize("floor", [0, 3])
def test_the_walls_drawn_are_those_that_stop_lines(floor):
    scene = geom.load({"terrain": HOUSE["terrain"][:1]})
    walls = filled(plan_of(scene, floor=floor)["pieces"][0]["shapes"][-1]["rings"])
    ends = np.random.default_rng(1).uniform(4, 16, (300, 2, 2))
    lines = shapely.linestrings(ends)
    is_near, is_through = (shapely.intersects(walls.buffer(by), lines) for by in (0.02, -0.02))
    blocked = scene.blocked(*np.insert(ends, 2, floor + 0.3, axis=2).transpose(1, 0, 2))
    assert 30 < blocked.sum() < 290
    assert (blocked >= is_through).all()
    assert (blocked <= is_near).all()


def test_a_plan_follows_a_piece_a_door_and_a_model_that_change():
    scene = geom.load(HOUSE)
    plan_of(scene)
    changed = scene.move("house", at=(20, 20), rotation=90).move("out", at=(3, 4), facing=180)
    plan = plan_of(changed)
    house, out = by_id(plan["pieces"])["house"], by_id(plan["models"])["out"]
    assert house["traits"] == ["cover"]
    assert house["box"] == [[23, 16], [23, 24], [17, 24], [17, 16]]
    assert filled(house["shapes"][-1]["rings"]).bounds == (17, 16, 23, 24)
    assert filled(plan["openings"][0]["rings"]).centroid.x == pytest.approx(23, abs=0.3)
    assert filled(out["rings"]).centroid.coords[0] == pytest.approx((3, 4), abs=0.01)
    assert out["nose"][0][0] == pytest.approx([filled(out["rings"]).bounds[0], 4], abs=0.01)


@pytest.mark.parametrize("is_inside_out", [False, True])
def test_a_mesh_has_a_floor_only_where_there_is_room_under_it(tmp_path, is_inside_out):
    parts = [[-3, -3, 2.8], [3, 3, 3]], [[-3, -3, 0], [-2.5, 3, 2.8]], [[4, 0, 0], [8, 4, 5]]
    mesh = trimesh.util.concatenate([trimesh.creation.box(bounds=each) for each in parts])
    if is_inside_out:
        mesh.invert()
    mesh.export(file := tmp_path / "porch.stl")
    piece = {"id": "porch", "mesh": {"file": str(file), "units": "in", "up": "z"}, "at": [10, 10]}
    assert plan_of(geom.load({"terrain": [piece]}))["floors"] == [0, 3]


def test_a_large_heightmap_has_its_contours_round_its_summit(tmp_path):
    y, x = np.mgrid[:300, :400]
    heights = np.maximum(100 - np.hypot(x - 300, y - 100), 0)
    Image.fromarray(heights.astype(np.uint8)).save(file := tmp_path / "hill.png")
    hill = {"id": "hill", "heightmap": {"file": str(file), "size": [40, 30], "height": 4}}
    (piece,) = plan_of(geom.load({"terrain": [hill | {"at": [20, 15]}]}))["pieces"]
    contours = [filled(shape["rings"]) for shape in piece["shapes"][1:4]]
    assert [each.area for each in contours] == pytest.approx([177, 79, 20], rel=0.1)
    assert contours[-1].centroid.coords[0] == pytest.approx((30, 20), abs=0.2)


def test_trees_are_faint_only_in_a_game_in_which_they_do_not_block():
    scene = geom.load("embassy")
    (wood,) = [piece.id for piece in scene.terrain.values() if piece.kind == "woods"]
    for game, is_faint in ("warzone-eternal", True), ("warsurge", False):
        assert by_id(plan_of(scene, game=game)["pieces"])[wood]["shapes"][-1]["dashed"] == is_faint


def test_every_question_that_a_game_lists_has_marks_and_no_other_has(client):
    scene, check = (
        geom.load("crossroads"),
        jsonschema.Draft202012Validator(of_type(drawing_types.MARKS)),
    )
    games, drawn = client.get("/games").json()["games"], set()
    for game in games:
        for name in [name for name, declared in QUESTIONS.items() if declared.example is not None]:
            question = {"ask": name, **QUESTIONS[name].example, "game": game["name"]}
            if name not in game["questions"]:
                with pytest.raises(NoRule):
                    drawing.marks(scene, question)
            elif name not in drawn and (name != "scatter" or game["name"] == "warzone"):
                parts = ["answer", "plan", "3d", "side"]
                marks = json.loads(drawing.marks(scene, question, parts))
                assert marks["answer"] == json.loads(json.dumps(geom.ask(scene, question)))
                assert any(marks["plan"].values()), name
                drape = marks["plan"].pop("drape")  # These two are too long to validate.
                assert not drape or len(drape["places"]) == 3 * len(drape["classes"])
                marks["plan"]["drape"], marks["3d"]["sheets"] = None, []
                check.validate(marks)
                drawn.add(name)
    assert set(QUESTIONS) - drawn == {"closing", "placement"}
    assert [game["name"] for game in games if "closing" in game["questions"]] == ["warfighter"]


def test_marks_have_only_the_parts_and_fields_asked_for(client):
    question = SIGHT | {"fields": ["level"], "place": {"marine": [18, 3]}}
    marks = client.post("/marks", json={"scene": "crossroads", "question": question}).json()
    assert list(marks) == ["heading", "notes", "answer", "plan"]
    assert list(marks["answer"]) == ["level"]
    assert marks["plan"]["strokes"][0]["points"][0][:2] == pytest.approx([18, 3], abs=0.7)
    body = {"scene": "crossroads", "question": SIGHT, "parts": ["side"]}
    assert list(client.post("/marks", json=body).json()) == ["heading", "notes", "side"]


def test_further_questions_are_answered_as_by_ask(client):
    body = {"scene": "crossroads", "questions": [SIGHT | {"ask": "range"}, {"ask": "dance"}]}
    answers = client.post("/marks", json=body | {"question": SIGHT}).json()["answers"]
    assert answers == client.post("/ask", json=body).json()["answers"]
    assert ["error" in answer for answer in answers] == [False, True]


def test_a_name_stays_text_in_the_side_view():
    models = [{"id": "<b>&\x07", "at": [5, 5]}, {"id": "b", "at": [15, 5]}]
    question = {"ask": "sight", "source": "<b>&\x07", "target": "b"}
    side = json.loads(drawing.marks(geom.load({"models": models}), question, ["side"]))["side"]
    assert any(text.startswith("<b>&") for text in fromstring(side).itertext())


def test_a_floor_keeps_one_place_of_each_cell_of_a_drape():
    scene, fog = geom.load(HOUSE), {"ask": "viewshed", "source": "out"}

    def places(floor):
        drape = json.loads(drawing.marks(scene, fog, ["plan"], floor))["plan"]["drape"]
        points = map(tuple, np.reshape(drape["places"], (-1, 3)).tolist())
        return dict(zip(points, drape["classes"], strict=True))

    every = places(None)
    for floor in 0, 3, 6:
        shown = places(floor)
        assert shown.items() < every.items()
        assert len({at[:2] for at in shown}) == len(shown)
        assert {at for at in every if at[2] == floor} <= set(shown)
        assert max(z for _, _, z in shown) < floor + 2  # The desk's top is 1 above its floor.
        assert {z for x, y, z in shown if 10 < x < 11 and 9 < y < 11} == {floor}


@pytest.mark.parametrize("route", ["/plan", "/meshes", "/check", "/survey"])
def test_a_bare_table_is_answered_as_described(client, route):
    done = client.get("/openapi.json").json()["paths"][route]["post"]["responses"]["200"]
    reply = client.post(route, json={"scene": {"table": [12, 12]}})
    jsonschema.validate(reply.json(), done["content"]["application/json"]["schema"])


@pytest.mark.parametrize("work", [drawing.plan, drawing.survey])
def test_long_work_can_be_stopped(work):
    scene, stop = geom.load(HOUSE), StopSignal()
    drawing.check(scene)  # So that it is not the packing of the scene that stops.
    stop.set()
    context = contextvars.copy_context()
    context.run(STOP.set, stop)
    with pytest.raises(Stopped):
        context.run(work, scene)


def test_check_warns_as_the_command_does(client):
    scene = {"models": [{"id": "a", "at": [5, 5]}, {"id": "b", "at": [5.2, 5]}]}
    (warning, *_) = client.post("/check", json={"scene": scene}).json()["warnings"]
    assert "overlap" in warning["text"]


def test_each_games_default_options_are_accepted(client):
    for game in client.get("/games").json()["games"]:
        options = {key: about["default"] for key, about in game["options"]["properties"].items()}
        body = {"scene": "crossroads", "game": game["name"], "options": options}
        assert client.post("/plan", json=body).is_success


def test_the_schema_accepts_a_scene_and_a_question(client):
    schema = client.get("/schema").json()
    jsonschema.Draft202012Validator(schema["scene"]).validate(HOUSE)
    jsonschema.Draft202012Validator(schema["question"]).validate(SIGHT)


def test_the_one_file_page_is_the_one_that_draw_saves(client, tmp_path):
    geom.draw(geom.load("crossroads"), file := tmp_path / "page.html", SIGHT)
    page = client.post("/html", json={"scene": "crossroads", "question": SIGHT})
    assert page.content == file.read_bytes()


def test_a_png_is_drawn(client):
    if not can_draw():
        pytest.skip("there is no OpenGL")
    reply = client.post("/png", json={"scene": {"table": [12, 12]}})
    assert reply.headers["Content-Type"] == "image/png"
    assert np.ptp(np.asarray(Image.open(io.BytesIO(reply.content)))) > 100


@pytest.mark.parametrize(
    ("route", "body", "words"),
    [
        ("/plan", {"floor": "first"}, 'floor: "first"'),
        ("/plan", {"floor": [3]}, "floor: [3]"),
        ("/plan", {"flor": 3}, "floor"),
        ("/plan", {"game": "chess"}, 'game: there is no game "chess"'),
        ("/plan", {"options": 3}, "options: 3 is not a mapping"),
        ("/meshes", {"options": {"model_block": False}}, "models_block"),
        ("/marks", {}, '"question" is missing'),
        ("/marks", {"question": SIGHT, "parts": ["plans"]}, 'parts: there is no part "plans"'),
        ("/marks", {"question": SIGHT | {"target": "nobody"}}, '"nobody"'),
        ("/marks", {"question": SIGHT | {"fields": ["levl"]}}, "level"),
        ("/marks", {"question": SIGHT, "questions": 3}, "questions: 3"),
        ("/png", {"question": {"ask": "dance"}}, '"dance"'),
        ("/html", {"question": 3}, "question: 3 is not a mapping"),
        ("/survey", {"game": "warfighter"}, "not played on open terrain"),
        ("/check", {"game": ["warzone"]}, "there is no game"),
    ],
)
def test_bad_input_is_refused_by_name(client, route, body, words):
    reply = client.post(route, json={"scene": "crossroads"} | body)
    assert reply.status_code == 422
    assert words in reply.json()["error"]["message"]


@pytest.mark.parametrize("route", ["/plan", "/meshes", "/png", "/html", "/survey", "/check"])
def test_files_outside_the_assets_are_refused(client, route):
    scene = {"terrain": [{"id": "a", "mesh": {"file": "../secret.stl"}}]}
    assert client.post(route, json={"scene": scene}).status_code == 403


def test_a_mesh_from_the_assets_is_cured_over_http(client):
    piece = {"id": "block", "mesh": {"file": "block.stl"}, "at": [9, 9, 4]}
    client.put("/scenes/aloft", json={"terrain": [piece]})
    (warning,) = client.post("/check", json={"scene": "aloft"}).json()["warnings"]
    assert client.patch("/scenes/aloft", json=warning["cure"]["patch"]).is_success
    assert client.post("/check", json={"scene": "aloft"}).json() == {"warnings": []}
    client.delete("/scenes/aloft")


def area_of(rings):
    return functools.reduce(
        shapely.symmetric_difference, map(shapely.Polygon, rings), shapely.Polygon()
    )


@pytest.mark.parametrize("game", ["warzone-eternal", "warzone", "eternal-war", "warsurge"])
def test_shading_is_what_shot_at_and_threat_at_give_however_it_is_come_at(client, game):
    scene, rules, own = geom.load("crossroads"), geom.rules(game), {"ranges": {"pistol": 7}}
    threats = {"thrall": ({"claw": 5}, 3), "legionnaire": ({"rifle": 9}, 4)}
    listed = [{"others": [k], "ranges": r, "charge": c} for k, (r, c) in threats.items()]
    body = {"scene": "crossroads", "game": game, "source": "marine", "threats": listed, **own}
    for around in [12, 17], [16, 19]:
        found = client.post("/shading", json=body | {"around": around}).json()

    places = rules.places(scene, "marine").places
    places = places[(np.hypot(*(places[:, :2] - around).T) <= 5) & (places[:, 2] < 0.2)]
    shots = rules.shot_at(scene, "marine", places, others=[*threats], arc=360, **own)
    wanted = {
        "shoots": (shots.allowed & shots.priority).any(axis=1),
        "shot": False,
        "charged": False,
    }
    for name, (ranges, charge) in threats.items():
        ends = {"scene": scene, "source": "marine", "positions": places, "others": [name]}
        wanted["shot"] |= rules.shot_at(**ends, ranges=ranges, arc=360).incoming.allowed[:, 0]
        wanted["charged"] |= rules.threat_at(**ends, allowance=charge).charged[:, 0]
    for name, flags in wanted.items():
        assert 0 < flags.mean() < 1
        assert (shapely.contains_xy(area_of(found[name]), places[:, :2]) == flags).all()


def test_smooth_areas_hold_the_drapes_cells_and_a_side_view_fills_its_size(client):
    body = {"scene": "crossroads", "question": {"ask": "viewshed", "source": "marine"}, "floor": 0}
    drape = client.post("/marks", json=body).json()["plan"]["drape"]
    plan = client.post("/marks", json=body | {"smooth": True}).json()["plan"]
    assert plan["drape"] is None
    assert [each["name"] for each in plan["areas"]] == [each["name"] for each in drape["legend"]]
    for i, area in enumerate(plan["areas"]):
        holds = shapely.contains_xy(
            area_of(area["rings"]), np.reshape(drape["places"], (-1, 3))[:, :2]
        )
        assert (holds == (np.array(drape["classes"]) >= i)).all()

    body = {"scene": "crossroads", "question": SIGHT, "parts": ["side"], "side_size": [300, 200]}
    assert (
        fromstring(client.post("/marks", json=body).json()["side"]).get("viewBox")
        == "0 0 300.0 200.0"
    )


def test_shading_goes_by_a_flyers_height_and_an_enemys_least_range(client):
    def holds(**more):
        body = {"scene": scene, "source": "bird", "around": [10, 10], "radius": 1, **more}
        return [name for name, rings in client.post("/shading", json=body).json().items() if rings]

    bird = {"id": "bird", "at": [10, 10], "tags": ["airborne"]}
    scene = {
        "game": "warsurge",
        "terrain": [{"id": "wall", "box": [0.5, 20, 3], "at": [13, 10]}],
        "models": [bird, {"id": "guard", "at": [20, 10]}],
    }
    assert holds() == []
    assert holds(place={"bird": [10, 10, 10]}) == ["shoots", "shot"]
    assert holds(place={"bird": [10, 10, 10]}, threats=[{"min_range": 20}]) == ["shoots"]


def test_each_choice_that_a_game_lists_is_taken_by_its_question(client):
    takers = {
        "moving": ("manner", {"ask": "reach", "allowance": 2}),
        "templates": ("shape", {"ask": "template", "target": "legionnaire"}),
        "shot_traits": ("weapon", {"ask": "shot", "target": "legionnaire"}),
        "melee_traits": ("weapon", {"ask": "melee", "target": "legionnaire"}),
    }
    games = {each["name"]: each["choices"] for each in client.get("/games").json()["games"]}
    assert games.pop("warfighter")["placement"] == [*BY_KEYWORD]
    scene = geom.load("crossroads")
    for game, choices in games.items():
        for kind, (key, question) in takers.items():
            for name in choices[kind]:
                given = {key: [name] if key == "weapon" else name, "game": game, "source": "marine"}
                assert "reasons" in geom.ask(scene, question | given)

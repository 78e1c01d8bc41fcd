import base64
import functools
import io
import itertools
import pickle
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
import trimesh
from PIL import Image

import geom
from geom.formats.asking import put
from geom.view.evidence import Evidence
from geom.view.marks import STYLES
from geom.view.plan.slices import section
from geom.view.plan.symbols import OPENINGS
from geom.view.svg.diagram import svg
from geom.view.svg.section import Cut

load = functools.cache(geom.load)
PAIR = {"source": "marine", "target": "legionnaire"}
BLAST = {"shape": {"blast": 2}}
ASKS = {
    "line": ("crossroads", {"source": [2, 11, 1], "target": [24, 14, 0.5]}),
    "sight": ("crossroads", PAIR),
    "range": ("crossroads", {"source": "sniper", "target": "razide"}),
    "shot": ("embassy", {"source": "breacher", "target": "sentry"}),
    "indirect": ("trenches", {"source": "mortar", "target": "feldwebel"}),
    "targets": ("old-town", {"source": "marksman"}),
    "coherency": ("jungle", {"unit": "rangers"}),
    "unit_sight": ("highlands", {"source": "gliders", "target": "troopers"}),
    "closing": ("patrol", {"source": "guard", "target": "scout", "ranges": {"rifle": 1}}),
    "template": ("crossroads", PAIR | BLAST),
    "scatter": ("crossroads", PAIR | {"seed": 1, "distance": 3}),
    "odds": ("crossroads", PAIR | BLAST | {"hit_chance": 0.5}),
    "aim": ("crossroads", {"source": "marine"} | BLAST),
    "move": ("jungle", {"source": "ranger-1", "path": [[19, 15], [21, 18]], "allowance": 9}),
    "charge": ("crossroads", {"source": "gunner", "target": "razide", "allowance": 16}),
    "watch": ("embassy", {"source": "sentry", "target": "commander", "path": [[23, 4]]}),
    "viewshed": ("embassy", {"source": "breacher", "cell": 1}),
    "sight_matrix": ("crossroads", {}),
}


def drawn(scene, question):
    asked = put(scene, question)
    evidence = Evidence.of(asked)
    return ElementTree.fromstring(svg(asked.scene, evidence)), evidence


def words(element):
    return [text.text for text in element.iterfind(".//{*}text")]


def panels(page):
    return page.findall(".//{*}svg")


def titled(panel, title):
    return [path for path in panel.iterfind("{*}path") if path.findtext("{*}title") == title]


def assert_labels_are_apart(page):
    for panel in panels(page):
        sizes = [
            [float(rect.get(name)) for name in ("x", "y", "width", "height")]
            for rect in panel.iterfind("{*}g[@role='note']/{*}rect")
        ]
        boxes = [shapely.box(x, y, x + w, y + h) for x, y, w, h in sizes]
        frame = shapely.box(0, 0, float(panel.get("width")), float(panel.get("height")))
        assert all(map(frame.contains, boxes))
        assert not any(a.intersects(b) for a, b in itertools.combinations(boxes, 2))


@pytest.mark.parametrize("ask", ASKS)
def test_every_question_is_drawn_with_its_labels_apart(ask):
    name, question = ASKS[ask]
    scene = load(name)
    page, evidence = drawn(scene, {"ask": ask, **question})
    assert evidence.heading in " ".join(words(page))
    assert {label.text for label in evidence.labels} <= set(words(panels(page)[0]))
    assert_labels_are_apart(page)
    if ask != "sight_matrix":
        in_notebook = getattr(geom.rules(scene.game), ask)(scene, **question)._repr_svg_()
        assert in_notebook == svg(scene, evidence)


def test_a_crowd_is_labelled_without_collisions():
    crowd = [{"id": f"man-{n}", "at": [10 + 1.3 * (n % 8), 10 + 1.3 * (n // 8)]} for n in range(64)]
    scene = geom.load({"game": "warzone", "models": [model | {"unit": "mob"} for model in crowd]})
    page, _ = drawn(scene, {"ask": "coherency", "unit": "mob"})
    assert sum(text.startswith("man-") for text in words(panels(page)[0])) > 40
    assert_labels_are_apart(page)


def test_users_text_stays_text():
    name = '<b>&"$x^2$</text>'
    models = [{"id": name, "at": [5, 5], "side": "a\x07b"}]
    page = ElementTree.fromstring(geom.load({"name": name, "models": models})._repr_svg_())
    assert words(page).count(name) == 2
    assert "a\\x07b" in words(page)


def test_blocked_lines_are_dashed_in_both_views():
    page, evidence = drawn(load("crossroads"), {"ask": "sight", **PAIR})
    blocked = sum(stroke.role == "blocked" for stroke in evidence.strokes)
    assert blocked
    for panel in panels(page):
        lines = panel.findall(f"{{*}}path[@stroke='{STYLES['blocked'].colour}'][@stroke-dasharray]")
        assert len(lines) == blocked


def test_the_side_view_cuts_along_the_line_and_leaves_a_window_open():
    wall = {"path": [[10, 5], [10, 15]], "height": 3, "thickness": 0.5, "windows": [[10, 10]]}
    scene = geom.load({"terrain": [{"id": "wall", "wall": wall}]})
    asked = put(scene, {"ask": "line", "source": [14, 10, 1], "target": [4, 10, 1]})
    cut = Cut.of(scene, Evidence.of(asked))
    solid = shapely.build_area(section(cut.frame(scene.terrain["wall"].solid.triangles())))
    bounds = sorted(part.bounds for part in solid.geoms)
    assert np.allclose(bounds, [(3.75, 0, 4.25, 0.75), (3.75, 1.75, 4.25, 3)], atol=1e-3)


def test_the_side_view_of_a_watch_is_cut_through_where_the_mover_is_first_seen():
    question = {"ask": "watch", "source": "sentry", "target": "commander", "path": [[23, 4]]}
    asked = put(load("embassy").move("commander", at=(6, 5)), question)
    cut = Cut.of(asked.scene, Evidence.of(asked))
    assert asked.answer.first[0] > 7
    assert cut.frame(asked.answer.first)[2] == pytest.approx(0, abs=1e-9)


def test_the_plan_shows_the_doors_of_the_floor_that_the_ruling_is_on():
    scene, sight = load("embassy"), {"ask": "sight", "source": "breacher", "target": "sentry"}
    below = panels(drawn(scene.close("front-door"), sight)[0])[0]
    above = panels(drawn(scene.move("sentry", at=(18, 16.5, 3)), sight)[0])[0]
    assert titled(below, "front-door")[0].get("fill") == OPENINGS["closed door"].fill
    assert not titled(below, "balcony-door")
    assert titled(above, "balcony-door")[0].get("fill") == OPENINGS["open door"].fill
    assert not titled(above, "front-door")


def test_a_viewshed_has_a_pixel_for_each_place_with_north_up():
    page, evidence = drawn(load("embassy"), {"ask": "viewshed", **ASKS["viewshed"][1]})
    images = [
        np.asarray(Image.open(io.BytesIO(base64.b64decode(image.get("href").partition(",")[2]))))
        for image in page.iterfind(".//{*}image")
    ]
    drape = evidence.drape
    assert len(images) == 3
    assert sum((image[..., 3] > 0).sum() for image in images) == len(drape.places)
    ground = drape.places[:, 2] == 0
    x, y = drape.places[ground, :2].T
    pixels = images[0][np.rint(y.max() - y).astype(int), np.rint(x - x.min()).astype(int), :3]
    assert (pixels == drape.colours[ground]).all()


def test_a_sculpted_mesh_makes_a_small_file(tmp_path):
    trimesh.creation.icosphere(5, radius=80).export(tmp_path / "ball.stl")
    ball = {"id": "ball", "mesh": str(tmp_path / "ball.stl"), "at": [18, 18]}
    text = geom.load({"terrain": [ball]})._repr_svg_()
    assert all(titled(panel, "ball") for panel in panels(ElementTree.fromstring(text)))
    assert len(text) < 12_000


def test_an_empty_table_and_an_upright_line_are_drawn():
    scene = geom.load({"table": [24, 24]})
    upright = geom.rules("warzone").line(scene, (5, 5, 0), (5, 5, 30))
    for text in scene._repr_svg_(), upright._repr_svg_():
        assert len(panels(ElementTree.fromstring(text))) == 2
        assert "nan" not in text


def test_a_pickled_ruling_still_draws_itself():
    ruling = geom.rules("warzone").range(load("crossroads"), "marine", "razide")
    assert pickle.loads(pickle.dumps(ruling))._repr_svg_() == ruling._repr_svg_()


def test_another_process_draws_the_same_without_pyvista():
    code = (
        "import sys, geom; sys.modules['pyvista'] = None;"
        "sys.stdout.buffer.write(geom.load('embassy')._repr_svg_().encode())"
    )
    other = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert other.stdout.decode() == load("embassy")._repr_svg_()


def test_the_numbers_round_a_plan_are_level_with_what_is_at_those_inches():
    page = ElementTree.fromstring(geom.load({"models": [{"id": "a", "at": [12, 24]}]})._repr_svg_())
    plan = panels(page)[0]
    dot = plan.find(".//{*}circle")  # Where the model's label points.
    framed = next(group for group in page.iterfind(".//{*}g") if plan in group)
    numbers = {(each.get("text-anchor"), each.text): each for each in framed.iterfind("{*}text")}
    x, y = float(numbers["middle", "12"].get("x")), float(numbers["end", "24"].get("y"))
    assert x == pytest.approx(float(plan.get("x")) + float(dot.get("cx")), abs=0.1)
    assert y == pytest.approx(float(dot.get("cy")), abs=4)


def test_the_side_view_of_a_matrix_leaves_out_lines_that_run_elsewhere():
    page, evidence = drawn(load("highlands"), {"ask": "sight_matrix"})
    clear = f"{{*}}path[@stroke='{STYLES['in_the_open'].colour}']"
    plan, side = (len(panel.findall(clear)) for panel in panels(page))
    assert plan == sum(stroke.role == "in_the_open" for stroke in evidence.strokes) > 4 * side

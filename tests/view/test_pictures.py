import itertools
import json
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import shapely
import trimesh
from PIL import Image, ImageColor

import geom
from geom.cli import main
from geom.formats.asking import put
from geom.games.check import cautions
from geom.view import NoOpenGL, anchors, palette, save_picture, tags
from geom.view.evidence import Evidence
from geom.view.marks import STYLES, Label
from geom.view.vtk import cameras, miniatures, roofs
from geom.view.vtk.picture import add_scene, frame_ruling, unseen_plotter

SIGHT = {"ask": "sight", "source": "marine", "target": "legionnaire"}


def demo(folder, **settings):
    command = [sys.executable, "-m", "geom", "demo", "--json", "--out", str(folder / "demo.png")]
    return subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)


def pixels_of(path, colour):
    """How many there are of one colour in the middle of a picture, clear of the key and inset."""
    middle = np.asarray(Image.open(path))[200:800, 310:1200].astype(int)
    return (np.abs(middle - ImageColor.getrgb(colour)).max(axis=-1) < 12).sum()


def save_or_skip(asked, path):
    try:
        save_picture(asked, path)
    except NoOpenGL:
        pytest.skip("there is no OpenGL here")


def test_crossroads_has_no_warnings_and_shows_a_firm_ruling():
    scene, rules = geom.load("crossroads"), geom.rules("warzone-eternal")
    ruling = rules.sight(scene, "marine", "legionnaire")
    assert cautions(scene, rules) == []
    assert (ruling.level, ruling.armour_bonus, ruling.close_call) == ("heavy", 2, False)
    assert rules.shot(scene, "sniper", "razide").allowed


def test_out_draws_clear_and_blocked_lines_and_still_answers(tmp_path, capsys):
    words = ["sight", "crossroads", "marine", "legionnaire", "--json"]
    with pytest.raises(SystemExit) as ended:
        main([*words, "--out", str(tmp_path / "demo.png")])
    said = capsys.readouterr()
    if "OpenGL" in said.err:
        pytest.skip("there is no OpenGL here")
    assert (ended.value.code, json.loads(said.out)["level"]) == (0, "heavy")
    assert pixels_of(tmp_path / "demo.png", STYLES["clear"].colour) > 300
    assert pixels_of(tmp_path / "demo.png", STYLES["blocked"].colour) > 300


@pytest.mark.skipif(sys.platform != "linux", reason="OpenGL is taken away through Linux's loader")
def test_the_demo_still_rules_without_opengl(tmp_path):
    """Empty files stand in front of the libraries that VTK would draw with."""
    for name in "libEGL.so", "libEGL.so.1", "libOSMesa.so", "libOSMesa.so.6", "libOSMesa.so.8":
        (tmp_path / name).touch()
    libraries = [str(tmp_path), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
    run = demo(tmp_path, LD_LIBRARY_PATH=":".join(libraries), DISPLAY="")
    said = json.loads(run.stdout)
    assert (run.returncode, said["picture"], said["answers"][0]["level"]) == (0, None, "heavy")
    (complaint,) = [line for line in run.stderr.splitlines() if "compil" not in line.lower()]
    assert "libosmesa6" in complaint
    assert ".svg" in complaint
    assert not (tmp_path / "demo.png").exists()


def test_a_thread_draws_a_clear_ruling_between_odd_ids_with_no_blocked_lines(tmp_path):
    source, target = r"$\frac{$", "a|b"
    scene = geom.load({"models": [{"id": source, "at": [9, 9]}, {"id": target, "at": [19, 9]}]})
    asked = put(scene, SIGHT | {"source": source, "target": target})
    with ThreadPoolExecutor() as pool:
        pool.submit(save_or_skip, asked, tmp_path / "a.png").result()
    assert pixels_of(tmp_path / "a.png", STYLES["clear"].colour) > 300
    assert pixels_of(tmp_path / "a.png", STYLES["blocked"].colour) == 0


@pytest.mark.parametrize(("tags", "lowest"), [(["vehicle"], 5), (["vehicle", "airborne"], 0)])
def test_a_token_is_as_tall_as_its_model_and_a_flyer_has_a_stem(tags, lowest):
    model = {"id": "a", "at": [9, 9, 5], "base": {"rect": [4, 2]}, "height": 1.5, "tags": tags}
    scene, plotter = geom.load({"models": [model]}), unseen_plotter([16, 16])
    points = np.vstack(
        [m.points for m, _ in miniatures.draw_model(plotter, scene, scene.models["a"])]
    )
    plotter.close()
    assert (points[:, 2].min(), points[:, 2].max()) == pytest.approx((lowest, 6.5))
    assert (np.abs(points[:, :2] - 9) <= (2, 1)).all()


def test_a_name_that_is_not_a_pictures_is_refused(tmp_path):
    with pytest.raises(geom.GeomError, match=r"End it with \.png"):
        geom.draw(geom.load("crossroads"), tmp_path / "a.jpg", SIGHT)


def test_labels_about_one_point_keep_off_each_other_and_in_the_frame():
    frame, taken = (0, 0, 900, 600), (0, 0, 300, 300)
    found = tags.arrange([((320, 40), (120, 34))] * 8, frame, [taken])
    boxes = [shapely.box(*box) for box in [*found, taken]]
    assert all(shapely.box(*frame).covers(box) for box in boxes)
    assert not any(a.intersects(b) for a, b in itertools.combinations(boxes, 2))


def test_a_label_with_no_room_is_left_out():
    assert tags.arrange([((50, 50), (120, 34))], (0, 0, 100, 100)) == [None]


@pytest.mark.parametrize(("at", "expected"), [([12, 9], {"house"}), ([12, 3], set())])
def test_a_building_is_seen_through_only_when_it_hides_the_ruling(at, expected):
    house = {"id": "house", "at": [12, 9], "building": {"size": [8, 6]}}
    models = [{"id": "a", "at": [2, 2]}, {"id": "b", "at": at}]
    asked = put(
        geom.load({"terrain": [house], "models": models}),
        {"ask": "range", "source": "a", "target": "b"},
    )
    assert roofs.in_the_way(asked.scene, Evidence.of(asked), np.array([8, -20, 25])) == expected


def test_importing_the_view_loads_no_graphics():
    code = (
        "import sys, geom.view; sys.exit('pyvista' in sys.modules or 'matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_figure_stands_on_its_base(tmp_path):
    trimesh.creation.box((5, 5, 30)).export(tmp_path / "post.stl")
    model = {"id": "a", "at": [9, 9], "base": 2, "figure": str(tmp_path / "post.stl")}
    scene, plotter = geom.load({"models": [model]}), unseen_plotter([16, 16])
    parts = miniatures.draw_model(plotter, scene, scene.models["a"])
    plotter.close()
    points = np.vstack([mesh.points for mesh, _ in parts])
    assert np.ptp(points[:, :2], axis=0) == pytest.approx((2, 2), abs=0.02)


def test_a_model_in_a_translucent_building_has_a_floor_under_it():
    house = {"id": "house", "at": [12, 9], "building": {"size": [8, 6], "floors": 3}}
    scene = geom.load({"terrain": [house], "models": [{"id": "a", "at": [12, 9, 3]}]})
    plotter, evidence = unseen_plotter([160, 100]), Evidence.of_scene(scene)
    add_scene(plotter, scene, evidence)
    assert frame_ruling(plotter, scene, evidence) == {"house"}
    wide = [a for a in plotter.actors.values() if a.bounds[1] - a.bounds[0] > 3]
    tops = [actor.bounds[5] for actor in wide if actor.prop.opacity > 0.6]
    plotter.close()
    assert max(tops) == pytest.approx(3, abs=0.01)


def test_the_camera_keeps_the_source_and_target_out_of_a_covered_strip():
    random, plotter = np.random.default_rng(0), unseen_plotter([160, 88])
    for here, there in random.uniform(1, 35, (20, 2, 2)).tolist():
        scene = geom.load({"models": [{"id": "a", "at": here}, {"id": "b", "at": there}]})
        evidence = Evidence.of(put(scene, SIGHT | {"source": "a", "target": "b"}))
        cameras.overlook(plotter, scene, evidence, (0.25, 0))
        assert all(0.25 < cameras.on_screen(plotter, (1, 1), at)[0] < 1 for at in evidence.points)
    plotter.close()


def test_a_label_touches_its_own_piece():
    for piece in geom.load("old-town").terrain.values():
        if piece.solid:
            mesh = trimesh.Trimesh(**trimesh.triangles.to_kwargs(piece.solid.triangles()))
            far = (18.0, 3.0, 5.0)
            points = [anchors.on_top(piece), anchors.nearest(piece, far), far]
            gaps = trimesh.proximity.closest_point_naive(mesh, points)[1]
            assert gaps == pytest.approx([0, 0, math.dist(far, points[1])], abs=1e-4)


def test_a_piece_in_front_of_what_a_label_points_at_is_seen_through():
    crate = {"id": "crate", "at": [12, 12], "box": [1, 1, 1]}
    scene = geom.load({"terrain": [crate, {"id": "wall", "at": [12, 10], "box": [6, 1, 6]}]})
    evidence = Evidence("", labels=(Label((12, 12, 1), "crate", of="crate"),))
    assert roofs.in_the_way(scene, evidence, np.array([12, -20, 25])) == {"wall"}


def test_a_side_that_is_named_for_a_colour_has_it():
    sides = "red", "orks", "Blue"
    scene = geom.load({"models": [{"id": x, "side": x, "at": [3, 3]} for x in sides]})
    red, other, blue = (ImageColor.getrgb(palette.of_side(scene, side)) for side in sides)
    assert (np.argmax(red), np.argmax(blue)) == (0, 2)
    assert other not in (red, blue)

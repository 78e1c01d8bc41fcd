"""Pictures of a whole battle, and the choices of size, labels, theme and camera."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import geom
from geom.cli import main
from geom.formats.asking import put
from geom.view import NoOpenGL
from geom.view.naming import named
from geom.view.page.data import table_data
from geom.view.renderers import to_draw
from geom.view.vtk.picture import unseen_plotter

RUIN = {
    "id": "ruin",
    "kind": "ruins",
    "area": {"outline": [[2, 14], [9, 14], [9, 20]], "height": 5},
}
UNITS = [f"{side}-{n}" for side in ("red", "blue") for n in range(6)]
BATTLE = geom.load(
    {
        "terrain": [RUIN],
        "models": [
            {"id": f"{unit}-{i}", "unit": unit, "side": unit[:-2]}
            | {"at": [3 + n % 6 * 6, 2 + n // 6 * 24 + i * 1.5]}
            for n, unit in enumerate(UNITS)
            for i in range(5)
        ],
    }
)
SIGHT = {"ask": "sight", "source": "red-0-4", "target": "blue-0-0"}


def labels(scene, question=None, naming="auto"):
    subject = put(scene, question) if question else scene
    return [label.text for label in named(*to_draw(subject), naming).labels]


def png(path, scene=BATTLE, question=None, **options):
    try:
        geom.draw(scene, path / "a.png", question, **options)
    except NoOpenGL:
        pytest.skip("there is no OpenGL here")
    return np.asarray(Image.open(path / "a.png")).astype(int)


def test_a_few_models_are_named_and_a_crowd_has_its_units_named():
    assert labels(scene := geom.load("crossroads")) == list(scene.models)
    assert labels(BATTLE) == labels(BATTLE, {"ask": "sight_matrix"}) == UNITS
    shown = [model["label"] for model in table_data(BATTLE, geom.rules("warzone"))["models"]]
    assert [*filter(None, shown)] == UNITS


def test_a_ruling_names_its_own_models_and_only_the_other_units_near_it():
    assert labels(BATTLE, SIGHT) == ["red-0-4", "blue-0-0"]
    assert labels(BATTLE, SIGHT | {"ask": "range", "target": "red-2-4"})[-1] == "red-1"
    part = {"ask": "sight_matrix", "sources": ["red-0-0"], "targets": ["blue-0-0", "blue-1-4"]}
    assert labels(BATTLE, part, "ruling") == ["red-0-0", "blue-0-0", "blue-1-4"]
    viewshed = {"ask": "viewshed", "source": "red-0-0", "cell": 3}
    assert labels(BATTLE, viewshed) == ["red-0-0", *UNITS[1:]]


def test_a_crowd_with_no_units_is_not_buried():
    models = [{"id": f"m{n}", "at": [1 + n % 10 * 2, 1 + n // 10 * 2]} for n in range(60)]
    assert labels(geom.load({"models": models})) == []
    pairs = [{"id": f"m{n}", "unit": f"u{n // 2}", "at": [n % 20, n // 20]} for n in range(200)]
    assert len(labels(geom.load({"models": pairs}))) == 40


def test_the_labels_can_be_chosen(tmp_path):
    assert labels(BATTLE, naming="models") == list(BATTLE.models)
    assert labels(BATTLE, SIGHT, "none") == labels(BATTLE, naming="ruling") == []
    assert "rifles" in labels(geom.load("old-town"), naming="units")
    geom.draw(BATTLE, tmp_path / "a.svg", labels="Models")
    assert ">red-3-3</text>" in (tmp_path / "a.svg").read_text()


def test_a_crowd_is_drawn_without_the_volumes_of_areas():
    def heights(scene):
        plotter = geom.plot(scene, plotter=unseen_plotter([200, 200]), labels="none")
        return [round(mesh.bounds[5]) for mesh in plotter.meshes]

    assert 5 in heights(BATTLE.remove(*[*BATTLE.models][5:]))
    assert 5 not in heights(BATTLE)


def test_a_png_takes_its_size_theme_and_camera(tmp_path):
    def redness_by_half(pixels):
        is_red = pixels[..., 0] > 2 * pixels[..., 1:].max(axis=-1)
        return [half.sum() for half in np.array_split(is_red[:380], 2)]

    pixels = png(tmp_path, size=(701, 450), theme="light", camera="north")
    assert (pixels.shape, pixels[0, 0].tolist(), pixels[-1, -1].min()) == (
        (450, 701, 3),
        [255] * 3,
        255,
    )
    far, near = redness_by_half(pixels)
    assert far > 10 * near


@pytest.mark.parametrize(
    ("camera", "direction", "question"),
    [
        ("above", (0, 0, -1), None),
        ("east", (-0.67, 0, -0.74), None),
        ([45, 30], (0.61, 0.61, -0.5), SIGHT),
    ],
)
def test_plot_takes_them_too(camera, direction, question):
    own = unseen_plotter([200, 200])
    own.camera_position = "yz"
    geom.plot(
        BATTLE.remove(*[*BATTLE.models][5:30]),
        question,
        own,
        size=[640, 400],
        theme="light",
        camera=camera,
    )
    assert own.camera.direction == pytest.approx(direction, abs=0.01)
    assert (own.window_size, own.background_color.hex_rgb) == ([640, 400], "#ffffff")


def test_a_light_diagram_keeps_the_colours_of_its_heat_map_and_outlines_the_terrain(tmp_path):
    def drawn(**options):
        question = {"ask": "viewshed", "source": "red-0-0", "cell": 3}
        geom.draw(BATTLE, tmp_path / "a.svg", question, **options)
        return (tmp_path / "a.svg").read_text()

    dark, light = drawn(), drawn(theme="light", size=[430, 600])
    root = ElementTree.fromstring(light)
    assert (root.get("width"), root.get("height"), root[1].get("fill")) == ("430", "600", "#ffffff")
    assert 'fill="#fdf3be"' in dark and 'fill="#fdf3be"' in light  # noqa: PT018
    assert "<title>ruin</title>" in dark.split("<image")[1]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.png", {"size": 800}, "size: "),
        ("a.png", {"size": [50, 50]}, "200 to 4,000 pixels"),
        ("a.png", {"size": [4000, 300]}, "neither over 4 times"),
        ("a.png", {"labels": "unit"}, '"units"'),
        ("a.png", {"theme": "lihgt"}, '"light"'),
        ("a.png", {"camera": [0, -10]}, "a pitch of -10"),
        ("a.svg", {"camera": "north"}, "camera: a .svg file has no choice of that"),
        ("a.html", {"theme": "light"}, "draw a .png or .svg"),
    ],
)
def test_a_bad_choice_is_refused(name, options, message, tmp_path):
    with pytest.raises(geom.GeomError, match=re.escape(message)):
        geom.draw(BATTLE, tmp_path / name, **options)


def test_the_command_takes_them(tmp_path, capsys):
    words = ["show", "crossroads", "--size", "430x500", "--theme", "light", "--labels", "none"]
    for more, code in (["--out", str(tmp_path / "a.svg")], 0), ([], 2):
        with pytest.raises(SystemExit) as stop:
            main(words + more)
        assert (stop.value.code or 0) == code
    assert "Add --out" in capsys.readouterr().err
    text = (tmp_path / "a.svg").read_text()
    assert ('width="430"' in text, ">marine</text>" in text) == (True, False)


def test_a_matrix_of_a_crowd_has_one_line_between_two_units():
    _, evidence = to_draw(put(BATTLE, {"ask": "sight_matrix", "game": "warsurge"}))
    assert 36 <= len(evidence.strokes) <= 72

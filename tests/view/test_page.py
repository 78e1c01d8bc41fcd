import io
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image, ImageColor

import geom
from geom.formats.asking import put
from geom.view import save_picture
from geom.view.marks import STYLES
from tests.browser import chromium  # noqa: F401

MARKUP = "</script><b>$x &amp;"
YARD = {
    "name": MARKUP,
    "table": [14, 10],
    "terrain": [{"id": "wall", "box": [0.4, 4, 1], "at": [10, 5]}],
    "models": [{"id": MARKUP, "at": [2, 5]}, {"id": "red", "at": [11, 5]}],
}


class Parsed(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.words = [], set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.words.append(data)


@pytest.fixture(scope="module")
def asked():
    return put(geom.load(YARD), {"ask": "sight", "source": MARKUP, "target": "red"})


@pytest.fixture(scope="module")
def page(asked, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "ruling.html"
    save_picture(asked, path)
    return path


@pytest.fixture(scope="module")
def tab(chromium):  # noqa: F811
    return chromium.new_page(viewport={"width": 1000, "height": 560})


def load(tab, path):
    tab.goto(path.as_uri())
    tab.locator("#trouble").wait_for(state="detached")


def picture_of(tab):
    """(rows, columns, 3): the canvas, with its labels."""
    png = tab.locator("canvas").screenshot()
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


def words(tab):
    return tab.evaluate("document.getElementById('ruling').textContent")


def head_of(tab, name):
    """The pixel just under the stem of a model's label."""
    picture_of(tab)
    label = f"[...document.querySelectorAll('.label')].find((e) => e.textContent == {name!r})"
    stem = tab.evaluate(f"{label}.nextSibling.getBoundingClientRect().toJSON()")
    return stem["left"], stem["bottom"] + 8


def spread(picture, role):
    """The height and width of what is drawn in a role's colour."""
    found = np.abs(picture - ImageColor.getrgb(STYLES[role].colour)).max(axis=-1) < 40
    assert found.any(), f"nothing is drawn as {role}"
    return np.ptp(np.argwhere(found), axis=0)


def test_the_page_gives_the_ruling_and_keeps_names_as_text(asked, page):
    parsed = Parsed(page.read_text("utf-8"))
    assert {str(asked.answer), *(reason.text for reason in asked.answer.reasons)} <= {*parsed.words}
    assert "b" not in parsed.tags
    assert parsed.tags.count("script") == 2


def test_the_page_links_to_nothing(page):
    text = page.read_text("utf-8")
    assert not Parsed(text).attributes & {"src", "href"}
    assert "://" not in text


def test_a_browser_draws_the_lines_and_a_drag_turns_them(page, tab):
    load(tab, page)
    assert MARKUP in words(tab)
    assert tab.evaluate("document.querySelector('b')") is None
    picture = picture_of(tab)
    for role in "clear", "blocked":
        height, width = spread(picture, role)
        assert width > max(height, 150)
    tab.mouse.move(20, 20)
    tab.mouse.down()
    tab.mouse.move(334, 20)
    tab.mouse.up()
    height, width = spread(picture_of(tab), "clear")
    assert height > width


def test_two_clicks_or_the_keyboard_give_a_pairs_ruling(asked, page, tab):
    back = geom.rules(asked.scene.game).sight(asked.scene, "red", MARKUP)
    load(tab, page)
    assert [tab.input_value(name) for name in ("#source", "#target")] == [MARKUP, "red"]
    for name in "red", MARKUP:
        tab.mouse.click(*head_of(tab, name))
    assert all(text in words(tab) for text in (str(back), back.reasons[0].section, "Range: 8 in"))
    tab.evaluate("document.getElementById('source').focus()")
    tab.keyboard.press("ArrowUp")
    tab.keyboard.press("Tab")
    tab.keyboard.press("ArrowDown")
    assert str(asked.answer) in words(tab)
    assert spread(picture_of(tab), "blocked")[1] > 150
    assert tab.evaluate("document.querySelector('b')") is None


def test_the_mat_is_north_up_and_shows_through_glass_but_not_stone(tab, tmp_path):
    mat = Image.new("RGB", (40, 40), "blue")
    mat.paste("red", (0, 0, 20, 20))
    mat.save(tmp_path / "mat.png")

    def red_and_blue(traits):
        lid = {"id": "lid", "box": [10, 10, 0.2], "at": [5, 15], "traits": traits}
        scene = geom.load({"table": [20, 20], "mat": tmp_path / "mat.png", "terrain": [lid]})
        geom.draw(scene, tmp_path / "mat.html")
        load(tab, tmp_path / "mat.html")
        red, _, blue = picture_of(tab).transpose(2, 0, 1)
        return np.argwhere(red > blue + 120), np.argwhere(blue > red + 120)

    red, blue = red_and_blue(["transparent"])
    assert len(red) > len(blue) / 6
    assert (red.mean(axis=0) < blue.mean(axis=0) - 50).all()
    assert len(red_and_blue([])[0]) < len(red) / 20


def test_a_page_is_written_without_vtk(tmp_path):
    script = (
        "import geom, sys; geom.draw(geom.load('crossroads'), sys.argv[1]); print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, tmp_path / "table.html"]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "geom.view.page.page" in modules
    assert not {"pyvista", "vtkmodules"} & {*modules}

import os
import shutil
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

MARKUP = "</script><b>$x &amp;"
YARD = {
    "name": MARKUP,
    "table": [14, 10],
    "terrain": [{"id": "wall", "box": [0.4, 4, 1], "at": [10, 5]}],
    "models": [{"id": MARKUP, "at": [2, 5]}, {"id": "red", "at": [11, 5]}],
}
FLAGS = [
    "--headless", "--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic",
    "--no-first-run", "--disable-background-networking", "--disable-component-update",
    "--disable-sync", "--window-size=1200,900", "--virtual-time-budget=5000",
]  # fmt: skip
DRAG = """<script>setTimeout(() => {
  canvas.setPointerCapture = () => {};
  canvas.dispatchEvent(new PointerEvent("pointerdown", {clientX: 0, buttons: 1}));
  canvas.dispatchEvent(new PointerEvent("pointermove", {clientX: 314, buttons: 1}));
}, 2000)</script>"""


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


def browse(page):
    """The picture above the caption, and the document, once Chromium has opened the file."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    shot = page.with_suffix(".png")
    own = [f"--user-data-dir={page.with_suffix('')}", f"--screenshot={shot}", "--dump-dom"]
    command = [chromium, *FLAGS, *["--no-sandbox"] * is_root, *own, page.as_uri()]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120)
    return np.asarray(Image.open(shot).convert("RGB"))[:600].astype(int), Parsed(run.stdout)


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


def test_a_browser_draws_the_lines_and_a_drag_turns_them(page):
    picture, document = browse(page)
    assert MARKUP in document.words
    assert "b" not in document.tags
    assert not any(words.startswith("Turning the table needs") for words in document.words)
    for role in "clear", "blocked":
        height, width = spread(picture, role)
        assert width > max(height, 150)
    dragged = page.with_name("dragged.html")
    dragged.write_text(page.read_text("utf-8") + DRAG, "utf-8")
    height, width = spread(browse(dragged)[0], "clear")
    assert height > width


def test_show_saves_a_page_with_no_display_and_no_opengl(tmp_path):
    """Empty files stand in front of the libraries that VTK would draw with."""
    for name in "libEGL.so", "libEGL.so.1", "libOSMesa.so", "libOSMesa.so.6", "libOSMesa.so.8":
        (tmp_path / name).touch()
    libraries = [str(tmp_path), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
    settings = os.environ | {"LD_LIBRARY_PATH": ":".join(libraries), "DISPLAY": ""}
    out = tmp_path / "table.html"
    geom.save(geom.load(YARD), tmp_path / "yard.yaml")
    command = [sys.executable, "-m", "geom", "show", tmp_path / "yard.yaml", "--out", out]
    run = subprocess.run(command, env=settings, capture_output=True, text=True)
    assert (run.returncode, "WARN" in run.stderr) == (0, False)
    assert MARKUP in Parsed(out.read_text("utf-8")).words

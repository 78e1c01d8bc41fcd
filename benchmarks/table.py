"""How often the browser table shows a new ruling, and new shading, while a model is dragged."""

import itertools
import math
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

import geom

MODELS, IN_A_UNIT = 60, 5
SECONDS = 5.0
RADIUS = 2.0  # Inches. The model is dragged round a circle that starts where it stands.
STEPS = 120  # To a lap.
PATIENCE = 600_000  # Milliseconds, since kernels may have to compile.

_PIXELS = """(points) => {
  const onScreen = document.querySelector("#plan .tabletop").getScreenCTM();
  return points.map((at) => new DOMPoint(...at).matrixTransform(onScreen)).map((p) => [p.x, p.y]);
}"""
# A ruling's heading says where the model is. An area's path is replaced at each new answer.
_COUNT_FRAMES = """() => {
  const main = document.querySelector('#ruling [data-kind="main"]');
  const shown = () => [main.firstChild?.textContent, document.querySelector("#plan .areas path")];
  const counts = (window.counts = [0, 0]);
  let last = shown();
  (function count() {
    const now = shown();
    for (const i of [0, 1]) counts[i] += now[i] !== last[i];
    last = now;
    if (counts === window.counts) requestAnimationFrame(count);
  })();
}"""


def rates(table: Path | str, game: str, seconds: float = SECONDS) -> list[float]:
    """The frames a second that show a new ruling, and new shading: as a model is dragged round a
    circle, with a target; and with none, straight across ground that has not been shaded before.
    Last, those that show new fog."""
    scene = with_armies(geom.load(table), game)
    red, blue = ([m.id for m in scene.models.values() if m.side == s] for s in ("red", "blue"))
    middle = np.divide(scene.table, 2)
    source = min(red, key=lambda name: math.dist(scene.position(name)[:2], middle))
    start = np.array(scene.position(source)[:2])
    target = min(blue, key=lambda name: math.dist(scene.position(name)[:2], start))
    turns = np.linspace(0, math.tau, STEPS, endpoint=False)
    circle = start + RADIUS * np.column_stack([np.cos(turns) - 1, np.sin(turns)])
    walker = min(red, key=lambda name: scene.position(name)[0])
    x, y, _ = scene.position(walker)
    line = [[across, y] for across in np.arange(x, scene.table[0], RADIUS * turns[1])]
    with tempfile.TemporaryDirectory() as folder:
        geom.save(scene, file := Path(folder, "armies.zip"))
        with _opened(file) as page:
            page.get_by_role("button", name="Ask", exact=True).click()
            for label, choice in ("Rules", game), ("Model", source), ("Target", target):
                page.get_by_role("combobox", name=label).select_option(choice)
            found = _dragging(page, circle.tolist(), seconds)
            page.get_by_role("button", name="Done", exact=True).click()
            found += _dragging(page, np.array(line).tolist(), seconds)
            page.get_by_role("button", name="Fog", exact=True).click()
            page.get_by_role("combobox", name="Seen by").select_option(source)
            return [*found, _dragging(page, circle.tolist(), seconds)[1]]


def with_armies(scene: geom.Scene, game: str) -> geom.Scene:
    """In place of its models, two sides in huddled units, each all over its own half."""
    scene = scene.remove(*scene.models).add(models=[{"id": "any", "at": [1, 1]}])
    places, random = geom.rules(game).places(scene, "any").places, np.random.default_rng(0)
    places, models = places[places[:, 2] == 0], list[dict[str, object]]()
    for unit in range(MODELS // IN_A_UNIT):
        side, facing = (("red", 90), ("blue", 270))[unit % 2]
        half = places[(places[:, 1] > scene.table[1] / 2) == unit % 2]
        at, name = half[random.integers(len(half))], f"{side}-{unit // 2}"
        for i in range(IN_A_UNIT):
            own = places[np.linalg.norm(places - at, axis=1).argmin()]
            places = places[np.linalg.norm(places - own, axis=1) > 1.5]
            fields = {"side": side, "unit": name, "facing": facing}
            models.append({"id": f"{name}-{i}", "at": own[:2].tolist(), **fields})
    return scene.remove("any").add(models=models)


def _dragging(page: Page, path: list[list[float]], seconds: float) -> list[float]:
    """From the moment that it is picked up. The pointer is Playwright's, and goes on as soon as
    the page has taken its last move."""
    pixels = itertools.cycle(page.evaluate(_PIXELS, path))
    page.wait_for_function("""() => !document.querySelector('#ruling [aria-busy="true"]')""")
    page.mouse.move(*next(pixels))
    page.mouse.down()
    page.evaluate(_COUNT_FRAMES)
    began = time.perf_counter()
    while time.perf_counter() < began + seconds:
        page.mouse.move(*next(pixels))
    counts, taken = page.evaluate("() => window.counts"), time.perf_counter() - began
    if errors := page.locator("#ruling .error").all_inner_texts():
        raise RuntimeError(errors[0])
    page.keyboard.press("Escape")  # The model goes back, and the scene is unchanged.
    page.mouse.up()
    return [count / taken for count in counts]


@contextmanager
def _opened(table: Path | str) -> Iterator[Page]:
    command = [sys.executable, "-m", "geom", "table", str(table), "--port", "0", "--no-browser"]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            assert server.stderr
            said = server.stderr.readline()
            if not (link := re.search(r"http://\S+", said)):
                raise RuntimeError(said)
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.set_default_timeout(PATIENCE)
            page.goto(link[0])
            while not page.evaluate("async () => (await (await fetch('/health')).json()).warm"):
                time.sleep(0.2)
            yield page
        finally:
            server.kill()

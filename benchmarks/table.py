"""How often the browser table shows a new ruling, or new fog, while a model is dragged."""

import itertools
import math
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import geom

SECONDS = 5.0
RADIUS = 2.0  # Inches. The model is dragged round a circle that starts where it stands.
STEPS = 120  # To a lap.
PATIENCE = 600_000  # Milliseconds, since kernels may have to compile.

_PIXELS = """(points) => {
  const onScreen = document.querySelector("#plan .tabletop").getScreenCTM();
  return points.map((at) => new DOMPoint(...at).matrixTransform(onScreen)).map((p) => [p.x, p.y]);
}"""
# The page moves the held pointer itself, once a frame, as a mouse does. Playwright would wait for
# a round trip at each move, and so set the pace.
_COUNT_FRAMES = """async ([seconds, lap]) => {
  const tabletop = document.querySelector("#plan .tabletop");
  let frame = lap.length / 4;
  const main = document.querySelector('#ruling [data-kind="main"]');
  let [count, last] = [0, main.firstChild.textContent]; // The heading says where the model is.
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; ) {
    const [clientX, clientY] = lap[frame++ % lap.length];
    const move = { clientX, clientY, pointerId: 1, buttons: 1, bubbles: true };
    tabletop.dispatchEvent(new PointerEvent("pointermove", move));
    await new Promise(requestAnimationFrame);
    if (main.querySelector(".error")) throw new Error(main.textContent);
    if (main.firstChild.textContent !== last) count++;
    last = main.firstChild.textContent;
  }
  return count;
}"""


def rates(table: Path | str, seconds: float = SECONDS) -> Iterator[tuple[str, float]]:
    """Each tool, and the frames a second that show a new answer from it."""
    scene = geom.load(table)
    pairs = itertools.permutations(scene.models.values(), 2)
    pair = next(((a, b) for a, b in pairs if a.side != b.side and not a.aboard), None)
    if not pair:
        return
    source, target = (model.id for model in pair)
    with _opened(table) as page:
        page.get_by_role("button", name="Ask", exact=True).click()
        page.get_by_role("combobox", name="Shooter").select_option(source)
        page.get_by_role("combobox", name="Target").select_option(target)
        for tool in "Sight", "Fog":
            page.get_by_role("button", name=tool, exact=True).click()
            yield tool, _while_dragging(page, scene.position(source)[:2], seconds)


def _while_dragging(page: Page, start: tuple[float, ...], seconds: float) -> float:
    x, y = start
    turns = (math.tau * step / STEPS for step in range(STEPS))
    lap = [[x + RADIUS * (math.cos(turn) - 1), y + RADIUS * math.sin(turn)] for turn in turns]
    pixels = page.evaluate(_PIXELS, lap)
    page.mouse.move(*pixels[0])
    page.mouse.down()
    for pixel in pixels[: STEPS // 4]:
        page.mouse.move(*pixel)
    page.locator('#ruling [data-kind="main"][aria-busy="false"] small').wait_for()
    count: int = page.evaluate(_COUNT_FRAMES, [seconds, pixels])
    page.keyboard.press("Escape")  # The model goes back, and the scene is unchanged.
    page.mouse.up()
    return count / seconds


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

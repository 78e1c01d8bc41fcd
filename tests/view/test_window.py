import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import ImageColor, ImageGrab

import geom
from geom.games.registry import games
from geom.view.marks import STYLES
from geom.view.window.state import State

YARD = {
    "name": "Yard",
    "table": [14, 10],
    "terrain": [{"id": "wall", "box": [0.4, 4, 3], "at": [7, 5]}],
    "models": [
        {"id": "blue", "side": "a", "at": [2, 5], "base": 2, "height": 2},
        {"id": "red", "side": "b", "at": [12, 5], "base": 2, "height": 2},
    ],
}
BLUE, RED, OPEN_GROUND = (2, 5, 1), (12, 5, 1), (5, 9, 0)
HOUSE = {"id": "house", "at": [7, 5], "building": {"size": [5, 5], "floors": 2}}
SHOW = [sys.executable, "-m", "geom", "show"]

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs an X display")


def ruled(scene=YARD):
    state = State(geom.load(scene))
    state.click(BLUE)
    state.click(RED)
    return state


def test_two_clicks_give_the_ruling_and_light_the_blocker():
    evidence = ruled().evidence
    assert evidence.heading == "blue to red: blocked"
    assert [each.id for each in evidence.lit] == ["wall"]
    assert evidence.stops


def test_a_click_on_the_ground_or_the_same_model_chooses_nothing():
    state = State(geom.load(YARD))
    for point in OPEN_GROUND, BLUE, BLUE, OPEN_GROUND, (12, 5, 4):
        state.click(point)
    assert state.chosen == ["blue"]


def test_a_third_click_starts_a_new_pair():
    state = ruled()
    state.click(RED)
    assert not state.evidence.rays
    state.click(BLUE)
    assert state.evidence.heading.startswith("red to blue")


def test_the_ruling_follows_a_moved_model_which_stays_on_the_table():
    state = ruled()
    state.press("m")
    state.click(BLUE)
    state.click((-0.3, 5, 0))
    assert "off the table" in state.prompt
    state.click((12, 9, 0))
    assert state.scene.position("blue") == (12, 9, 0)
    assert state.evidence.heading == "blue to red: clear"


def test_a_model_is_put_on_the_floor_that_was_clicked():
    state = ruled(YARD | {"terrain": [HOUSE]})
    roof = state.scene.terrain["house"].solid_bounds[1, 2]
    state.press("m")
    state.click(BLUE)
    state.click((7, 5, roof))
    assert state.scene.position("blue") == pytest.approx((7, 5, roof))


def test_the_ruling_follows_the_game_all_the_way_round():
    state, titles = ruled(), []
    for _ in games():
        titles.append(state.evidence.game)
        state.press("g")
    assert titles == [geom.rules(game).title for game in games()]
    assert state.game == "warzone-eternal"


def test_the_eye_view_lasts_only_as_long_as_a_ruling():
    state = ruled()
    state.press("e")
    assert state.is_at_the_eye
    state.press("c")
    state.press("e")
    assert not state.is_at_the_eye
    assert "no line" in state.prompt


def test_roofs_lift_a_storey_at_a_time_and_change_no_ruling():
    state = ruled(YARD | {"terrain": [HOUSE]})
    before, cuts = state.evidence, []
    for _ in range(3):
        state.press("r")
        cuts.append(state.cuts.get("house"))
    lower, upper = sorted({room.top for room in state.scene.terrain["house"].rooms})
    assert cuts == [pytest.approx(upper, abs=0.3), pytest.approx(lower, abs=0.3), None]
    assert state.evidence == before


@on_linux
@pytest.mark.parametrize(
    ("display", "remedy"), [("", "ssh -X"), ("{}/no-screen:0", "Check the display")]
)
def test_with_no_display_it_gives_the_remedy(tmp_path, display, remedy):
    settings = os.environ | {"DISPLAY": display.format(tmp_path)}
    run = subprocess.run([*SHOW, "crossroads"], env=settings, capture_output=True, text=True)
    assert run.returncode == 2
    assert remedy in run.stderr
    assert "--out FILE.html" in run.stderr
    assert "Traceback" not in run.stderr


@contextmanager
def running(command, **settings):
    with subprocess.Popen(command, **settings) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]
    with running([*command, "-noreset"], stdout=subprocess.PIPE, text=True) as server:
        yield f":{int(server.stdout.readline())}"


def pixels_of(display, is_wanted):
    """(n, 2): where on the screen the red, green and blue satisfy `is_wanted`."""
    screen = np.asarray(ImageGrab.grab(xdisplay=display)).astype(int)
    return np.argwhere(is_wanted(*screen.transpose(2, 0, 1)))[:, ::-1]


def is_blue(r, g, b):
    return (b > 2.5 * r) & (b > 110)


def is_red(r, g, b):
    return (r > 2.5 * g) & (r > 110)


def is_like(role):
    colour = ImageColor.getrgb(STYLES[role].colour)
    return lambda *pixel: np.abs(np.dstack(pixel) - colour).max(axis=-1) < 30


def until(holds, window):
    for _ in range(900):
        if holds():
            return
        assert window.poll() is None, "the window closed"
        time.sleep(0.1)
    pytest.fail("the window did not respond")


@on_linux
def test_two_clicks_in_the_real_window_give_the_ruling(display, tmp_path):
    def xdotool(*words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=settings, capture_output=True, text=True).stdout

    def title():
        return xdotool("search", "--name", "^geom", "getwindowname").strip()

    settings = os.environ | {"DISPLAY": display}
    geom.save(geom.load(YARD), tmp_path / "yard.yaml")
    with running([*SHOW, tmp_path / "yard.yaml"], env=settings) as window:
        until(lambda: len(pixels_of(display, is_red)) > 50, window)
        assert len(pixels_of(display, is_like("blocked"))) == 0
        for found in [pixels_of(display, side) for side in (is_blue, is_red)]:
            middle = found[np.abs(found - np.median(found, axis=0)).sum(axis=1).argmin()]
            xdotool("mousemove", *middle, "click", 1)
        until(lambda: title() == "geom: blue to red: blocked", window)
        until(lambda: len(pixels_of(display, is_like("blocked"))) > 20, window)
        xdotool("key", "e")
        until(lambda: len(pixels_of(display, is_blue)) == 0, window)
        xdotool("key", "q")
        assert window.wait(60) == 0

"""A player lays out a table, with a mouse, a keyboard and fingers."""

import uuid

import httpx
import numpy as np
import pytest
import trimesh
from playwright.sync_api import expect

import geom
from tests.table.conftest import PHONE, visiting
from tests.table.pointing import click, drag, pixel

YARD = {
    "terrain": [
        {"id": "crate", "box": [4, 2, 1], "at": [10, 10]},
        {"id": "rock", "prism": {"outline": [[0, 0], [6, 0], [0, 6]], "height": 2}, "at": [20, 4]},
    ],
    "models": [{"id": "<b>scout", "at": [5, 20]}, {"id": "guard", "at": [20, 20]}],
}


@pytest.fixture(scope="module")
def server(serve):
    return serve()


@pytest.fixture(scope="module")
def page(server, chromium):
    with visiting(chromium) as visit:
        yield visit(server.link)


@pytest.fixture
def stored(server, page):
    """Starts from the yard, and gives a function that reads the server's scene."""
    address = f"{server.link}scenes/table"
    name = uuid.uuid4().hex
    httpx.put(address, json=YARD | {"name": name}, timeout=None).raise_for_status()
    expect(page.locator("h1")).to_have_text(name)
    page.locator("#plan").press("Escape")
    return lambda: httpx.get(address).json()


def item(scene, name):
    return next(each for each in [*scene["terrain"], *scene["models"]] if each["id"] == name)


def shows(page, **values):
    for label, value in values.items():
        expect(page.locator("#inspector").get_by_label(label, exact=True)).to_have_value(value)


def fill(page, label, text):
    control = page.locator("#inspector").get_by_label(label, exact=True)
    control.fill(text)
    control.press("Enter")


def pull(page, handle, to):
    handle.hover()
    page.mouse.down()
    page.mouse.move(*pixel(page, to), steps=2)
    page.mouse.up()


def test_the_palette_adds_every_typed_solid(server, page, stored):
    tiles = page.locator(".tiles button")
    tiles.evaluate_all("(buttons) => buttons.forEach((button) => button.click())")
    expect(page.locator("#items button")).to_have_count(4 + tiles.count())
    scene = stored()
    schema = httpx.get(f"{server.link}schema").json()["scene"]["$defs"]["TerrainForm"]
    unused = schema["properties"].keys() - {key for piece in scene["terrain"] for key in piece}
    assert unused <= {"mesh", "heightmap", "extra", "traits", "rotation", "rests_on"}
    assert {region["kind"] for region in scene["regions"]} == {"deployment", "objective"}


def test_handles_turn_resize_and_reshape_and_undo_takes_it_back(page, stored):
    before = stored()
    click(page, (10, 10))
    pull(page, page.locator(".handle.resize").nth(2), (14.25, 12.25))
    shows(page, Length="6", Width="3", x="11", y="10.5")
    pull(page, page.locator(".handle.turn"), (4, 10.5))
    shows(page, **{"Rotation, °": "90"})
    click(page, (21, 5))
    pull(page, page.locator(".handle.corner").nth(1), (28, 5))
    shows(page, **{"Outline: x y, x y, …": "0 0, 8 1, 0 6"})
    for _ in range(3):
        with page.expect_response("**/undo"):
            page.keyboard.press("Control+z")
    assert stored() == before


def test_a_door_is_added_slid_along_its_wall_and_opened(page, stored):
    page.get_by_label("Add building").click()
    page.get_by_role("button", name="Add door").click()
    expect(page.locator("#plan .door")).to_have_count(3)
    x, y = item(stored(), "building-1")["at"][:2]
    drag(page, (x, y - 2.5), (x + 1, y - 3.5))
    shown = page.locator("details.opening").first.get_by_label("x", exact=True)
    expect(shown).to_have_value("1")
    with page.expect_response("**/scenes/table"):
        click(page, (x + 1, y - 2.5))
    assert item(stored(), "building-1")["building"]["doors"][0] == {"at": [1, -2.5], "open": True}


def test_a_dragged_model_climbs_a_piece_rides_on_it_and_snaps_to_a_base(page, stored):
    drag(page, (5, 20), (11, 10))
    shows(page, x="11", z="1")
    drag(page, (9, 10), (9, 14))
    shows(page, Name="crate", y="14")
    assert geom.load(stored()).position("<b>scout") == pytest.approx((11, 14, 1))
    with page.expect_response("**/scenes/table"):
        drag(page, (11, 14), (18.65, 20))
    assert item(stored(), "<b>scout")["at"][0] == pytest.approx(20 - 30 / 25.4, abs=0.005)
    expect(page.locator("b")).to_have_count(0)


def test_the_keyboard_selects_moves_copies_and_deletes(page, stored):
    page.locator("#items").get_by_role("button", name="guard").press("Enter")
    for key in "ArrowRight", "ArrowRight", "Shift+ArrowUp":
        page.keyboard.press(key)
    shows(page, x="20.5", y="21")
    page.keyboard.press("Control+d")
    shows(page, Name="guard-1")
    page.keyboard.press("Delete")
    expect(page.locator("#plan .model")).to_have_count(2)


def test_a_refused_number_stays_beside_its_reason(page, stored):
    click(page, (20, 20))
    fill(page, "Diameter", "40")
    expect(page.locator("#inspector .error")).to_contain_text("40mm")
    shows(page, Diameter="40")
    fill(page, "Diameter", "40mm")
    expect(page.locator("#inspector .error")).to_have_count(0)
    assert item(stored(), "guard")["base"] == "40mm"


def test_a_trait_is_turned_off_and_half_the_table_copied(page, stored):
    click(page, (10, 10))
    page.get_by_text("Traits").click()
    page.locator("#inspector").get_by_label("cover").uncheck()
    page.get_by_label("Deselect").click()
    page.get_by_role("button", name="Turn", exact=True).click()
    expect(page.locator("#plan .piece")).to_have_count(4)
    copy = next(piece for piece in stored()["terrain"] if piece["at"][:2] == [26, 26])
    assert copy["traits"] == {"cover": False}


def test_an_uploaded_mesh_joins_the_table(server, page, stored, tmp_path):
    trimesh.creation.box([50.8, 25.4, 76.2]).export(tmp_path / "tower.stl")
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Mesh…").click()
    chooser.value.set_files(tmp_path / "tower.stl")
    shows(page, Name="tower-1")
    pieces = httpx.post(f"{server.link}plan", json={"scene": "table"}).json()["pieces"]
    bounds = next(piece["bounds"] for piece in pieces if piece["id"] == "tower-1")
    assert np.ptp(bounds, axis=0) == pytest.approx((2, 1, 3), abs=0.01)


def test_a_phone_and_a_desk_see_each_others_changes(server, page, stored, visit):
    desk, phone = page, visit(server.link, PHONE)
    assert phone.evaluate("() => document.documentElement.scrollWidth") == 390
    screen = phone.context.new_cdp_session(phone)

    def swipe(*steps):
        for kind, fingers in zip(["Start", "Move", "End"], [*steps, []], strict=True):
            points = [{"x": x, "y": y} for x, y in fingers]
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    swipe([pixel(phone, (20, 20))], [pixel(phone, (28, 28))])
    desk.locator("#items").get_by_role("button", name="guard").click()
    shows(desk, x="28", y="28")
    fill(desk, "x", "30")
    shows(phone, x="30")
    phone.get_by_label("Add hill").tap()
    expect(desk.locator("#items")).to_contain_text("hill-1")
    inch = pixel(phone, (1, 0))[0] - pixel(phone, (0, 0))[0]
    swipe([(150, 200), (250, 200)], [(100, 200), (300, 200)])
    assert pixel(phone, (1, 0))[0] - pixel(phone, (0, 0))[0] == pytest.approx(2 * inch, rel=0.01)

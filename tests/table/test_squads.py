"""Whole armies are set down and changed together: with a mouse, by keyboard alone, and by touch."""

import numpy as np
import pytest
from playwright.sync_api import expect

import geom
from tests.table.conftest import PHONE, visiting
from tests.table.laying_out import Table
from tests.table.pointing import click, drag, pixel

UNIT = {"side": "blue", "unit": "alpha", "facing": 90}
SQUAD = {
    "terrain": [{"id": "crate", "box": [1, 1, 1], "at": [20, 10]}],
    "models": [
        {"id": "a", "at": [10, 10], "tags": ["leader"], **UNIT},
        {"id": "b", "at": [12, 10], **UNIT},
        {"id": "c", "at": [14, 10], **UNIT},
        {"id": "loner", "at": [28, 28], "side": "red"},
    ],
}


def places(table):
    scene = table.scene()
    return np.array([scene.position(name)[:2] for name in scene.models])


def selected(table):
    return table.page.locator("#items [aria-pressed=true] .id")


def test_two_armies_are_set_down_by_squads_each_coherent_and_in_its_zone(table):
    table.start({"game": "eternal-war"})
    for side in "blue", "red":
        table.press(f"Add {side} zone")
        for count, base in ("20", "25"), ("3", "60 x 35mm"):
            table.press(f"Add {side} squad")
            table.page.get_by_label("Models", exact=True).fill(count)
            table.page.locator("#squad").get_by_label("Base").fill(base)
            table.press("Add the squad")
    scene, rules = table.scene(), geom.rules("eternal-war")
    assert (len(scene.models), table.warnings()) == (46, [])
    assert scene.models["red-squad-2-1"].base == ("oval", 60 / 25.4, 35 / 25.4)
    leaders = [model for model in scene.models.values() if "leader" in model.tags]
    assert [rules.coherency(scene, each.unit).coherent for each in leaders] == [True] * 4
    for model in scene.models.values():
        assert scene.footprint(f"{model.side}-zone-1").contains(model.footprint)


def test_things_are_selected_by_unit_by_shift_and_by_a_box(table):
    table.start(SQUAD)
    page = table.page
    drag(page, (11, 10), (11, 12))
    assert places(table)[:3].tolist() == [[10, 12], [12, 12], [14, 12]]
    table.press("Undo")
    click(page, (12, 10))
    click(page, (12, 10))
    expect(selected(table)).to_have_text(["alpha", "a", "b", "c"])
    page.keyboard.down("Shift")
    click(page, (10, 10))
    expect(selected(table)).to_have_text(["b", "c"])
    drag(page, (18, 6), (32, 32))
    page.keyboard.up("Shift")
    expect(selected(table)).to_have_text(["b", "c", "loner", "crate"])
    before = places(table)
    drag(page, (20, 10), (21, 13))
    assert (places(table) - before).tolist() == [[0, 0], [1, 3], [1, 3], [1, 3]]
    assert table.item("crate")["at"] == [21, 13]


def test_a_unit_is_turned_edited_formed_up_copied_and_deleted_as_one(table):
    table.start(SQUAD)
    table.pick("alpha")
    table.pull(table.page.locator(".handle.turn"), (4, 10))
    assert places(table)[:3].tolist() == [[12, 8], [12, 10], [12, 12]]
    table.shows(**{"Facing, °": "180"})
    table.fill("Diameter", "60mm")
    assert {each["code"] for each in table.warnings()} == {"models-overlap"}
    table.press("Form up")
    table.press("Duplicate")
    assert table.warnings() == []
    copies = [model for model in table.stored()["models"] if model.get("unit") == "alpha-1"]
    assert [(m["base"], m.get("tags")) for m in copies] == [("60mm", ["leader"])] + 2 * [
        ("60mm", None)
    ]
    table.pick("alpha")
    table.press("Delete")
    assert len(table.stored()["models"]) == 4


def test_a_new_leader_takes_over_from_the_old(table):
    table.start(SQUAD)
    click(table.page, (14, 10))
    table.panel.get_by_text("Tags").click()
    table.field("leader").check()
    assert [m["id"] for m in table.stored()["models"] if m.get("tags")] == ["c"]


def test_a_unit_rides_on_what_it_is_put_on_and_keeps_its_storeys(table):
    house = {"id": "house", "at": [10, 24], "building": {"size": [10, 8], "floors": 2}}
    models = [
        {"id": name, "at": {"xy": [8 + z, 24], "near": z}, **UNIT}
        for name, z in (("a", 0), ("b", 3))
    ]
    table.start({"terrain": [house], "models": models})
    table.choose_floor(0)
    table.pick("alpha")
    drag(table.page, (8, 24), (8, 23))
    table.settle()
    drag(table.page, (7, 26), (17, 26))
    scene = table.scene()
    assert [scene.position(name) for name in "ab"] == [(18, 23, 0), (21, 23, 3)]


def test_passengers_step_down_beside_their_transport_or_go_with_it(table):
    tank = {"id": "tank", "at": [33, 10], "base": {"rect": [4.5, 2.5]}}
    riders = [{"id": name, "aboard": "tank", **UNIT} for name in "abc"]
    table.start({"models": [tank, *riders]})
    table.pick("alpha")
    table.panel.get_by_text("Profile", exact=True).click()
    table.fill("Aboard", "")
    assert np.linalg.norm(places(table) - (33, 10), axis=1).max() < 7
    assert table.warnings() == []
    table.press("Undo")
    table.pick("tank")
    table.press("Delete")
    assert "models" not in table.stored()
    expect(table.page.locator("#notices")).to_contain_text("a, b, c")


def test_a_house_is_copied_with_those_in_it(table):
    house = {"id": "house", "at": [8, 8], "building": {"size": [6, 6], "floors": 2}}
    sniper = {"id": "sniper", "at": {"xy": [9, 9], "near": 3}, "rests_on": "house"}
    table.start({"terrain": [house], "models": [sniper]})
    for key in "Control+a", "Control+d":
        table.page.keyboard.press(key)
    scene = table.scene()
    offset = np.subtract(scene.position("sniper-1"), scene.terrain["house-1"].at)
    assert (offset.tolist(), scene.models["sniper-1"].rests_on) == ([1, 1, 3], "house-1")


def test_a_table_is_laid_out_and_downloaded_by_keyboard_alone(table):
    table.start({})
    page = table.page

    def keys(*names):
        for name in names:
            page.keyboard.press(name)
            table.settle()

    def go_to(name, by):
        target = page.get_by_role("button", name=name, exact=True)
        for _ in range(30):
            if target.evaluate("(each) => each === document.activeElement"):
                return
            page.keyboard.press(by)
        pytest.fail(f"{by} does not reach {name}")

    keys("Tab")
    go_to("Add building", "ArrowRight")
    keys("Tab")
    expect(table.field("Name")).to_be_focused()
    keys("Shift+Tab", "Enter", "Shift+ArrowLeft")
    table.shows(x="17")
    go_to("Resize by the north-east corner", "Tab")
    keys("Shift+ArrowRight", "Shift+ArrowRight")
    table.shows(Length="8")
    keys("r", "Enter", "Control+a")
    page.keyboard.type("keep")
    keys("Enter", "Shift+Tab", "Enter", "Tab", "Home", "Enter", "4", "Enter")
    expect(page.locator("#squad")).to_have_count(0)
    keys("Shift+ArrowUp", "n", "Delete", "n", "u", "Control+d")
    with page.expect_download() as download:
        keys("Control+s")
    scene = geom.load(download.value.path())
    assert (scene.terrain["keep"].rotation[2], len(scene.models)) == (15, 6)


def test_a_table_is_laid_out_by_touch_on_a_phone_while_a_desk_watches(table, chromium, tmp_path):
    table.start({})
    with visiting(chromium) as visit:
        phone = Table(table.server, visit(table.server.link, PHONE))
        page, screen = phone.page, phone.page.context.new_cdp_session(phone.page)

        def swipe(*steps):
            kinds = ["Start", *["Move"] * (len(steps) - 1), "End"]
            for kind, fingers in zip(kinds, [*steps, []], strict=True):
                touch = {
                    "type": f"touch{kind}",
                    "touchPoints": [{"x": x, "y": y} for x, y in fingers],
                }
                screen.send("Input.dispatchTouchEvent", touch)
            phone.settle()

        def tap(name):
            page.get_by_role("button", name=name, exact=True).tap()
            phone.settle()

        tap("Add red squad")
        tap("Add the squad")
        before = places(phone)
        swipe([pixel(page, before[0])], [pixel(page, before[0] - (0, 8))])
        assert places(phone) == pytest.approx(before - (0, 8), abs=0.1)
        expect(table.page.locator("#items")).to_contain_text("red-squad-1")

        page.get_by_label("Add building").scroll_into_view_if_needed()
        box = page.get_by_label("Add building").bounding_box()
        x, y = box["x"] + 20, box["y"] + 20
        swipe([(x, y)], [(x, y - 60)], [pixel(page, (10, 10))])
        phone.fill("Floors", "3")
        assert phone.scene().terrain["building-1"].at == pytest.approx((10, 10, 0), abs=0.1)
        for x, y in (-2, -1.5), (0, 0), (2, 1.5):  # Its handles leave it room to be dragged.
            east, north = phone.item("building-1")["at"]
            swipe(*([pixel(page, (east + x + step, north + y))] for step in (0, 2)))
            assert phone.item("building-1")["at"] == pytest.approx((east + 2, north), abs=0.1)
        tap("Select")
        swipe([pixel(page, (2, 18))], [pixel(page, (34, 34))])
        expect(page.locator("#inspector h2")).to_have_text("11 things")
        tap("Select")

        (tmp_path / "bad.stl").write_bytes(b"not a mesh")
        phone.upload("Mesh…", tmp_path / "bad.stl")
        error = page.locator(".error").filter(has_text="bad.stl")
        assert error.bounding_box()["width"] > 250
        assert page.evaluate("() => document.documentElement.scrollWidth") == 390

        inch = pixel(page, (1, 0))[0] - pixel(page, (0, 0))[0]
        swipe([(150, 200), (250, 200)], [(100, 200), (300, 200)])
        assert pixel(page, (1, 0))[0] - pixel(page, (0, 0))[0] == pytest.approx(2 * inch, rel=0.01)
        with page.expect_download() as download:
            tap("Save")
        assert len(geom.load(download.value.path()).models) == 10
        phone.http.close()


def test_what_is_added_goes_on_the_part_of_a_ruin_that_has_the_chosen_floor(table):
    table.start({})
    table.press("Add ruin")
    table.fill("x", "27")
    table.fill("y", "11")
    table.choose_floor(3)
    table.press("Add blue model")
    assert table.scene().position("blue-1")[2] == 3
    table.press("Delete")
    table.press("Add objective")
    table.press("Add crate")
    scene = table.scene()
    assert (scene.regions["objective-1"].middle.near, scene.terrain["crate-1"].at[2]) == (3, 3)
    assert table.warnings() == []


def test_a_copy_of_a_squad_upstairs_stays_by_that_house(table):
    houses = [
        {"id": name, "building": {"size": [6, 5], "floors": 2}, "at": [x, 18]}
        for name, x in (("near", 6), ("far", 30))
    ]
    models = [
        {"id": f"m{x}-{y}", "at": {"xy": [x, y], "near": 3}, **UNIT}
        for x in (4.5, 6, 7.5)
        for y in (17, 19)
    ]
    table.start({"terrain": houses, "models": models})
    table.pick("alpha")
    table.press("Duplicate")
    assert (len(places(table)), table.warnings()) == (12, [])
    assert places(table)[:, 0].max() < 14


def test_the_page_tells_of_those_for_whom_a_floor_has_no_room(table):
    hut = {"id": "hut", "building": {"size": [6, 5], "floors": 2}, "at": [18, 18]}
    table.start({"terrain": [hut]})
    table.choose_floor(3)
    table.press("Add blue squad")
    table.page.get_by_label("Models", exact=True).fill("12")
    table.page.locator("#squad").get_by_label("Base").fill("30")
    table.press("Add the squad")
    scene = table.scene()
    off = sum(abs(scene.position(name)[2] - 3) > 1 for name in scene.models)
    expect(table.page.locator("#notices")).to_contain_text(f"has no room for {off} of them")
    table.press("Dismiss")


def test_copies_of_several_units_upstairs_keep_their_layout(table):
    hall = {"id": "hall", "building": {"size": [14, 10], "floors": 2}, "at": [18, 18]}
    models = [
        {"id": side, "side": side, "unit": f"{side}s", "at": {"xy": [x, 15], "near": 3}}
        for side, x in (("blue", 12.5), ("red", 23.5))
    ]
    table.start({"terrain": [hall], "models": models})
    table.pick("blue")
    table.pick("red", modifiers=["Shift"])
    table.press("Duplicate")
    assert abs(places(table)[3] - places(table)[2]) == pytest.approx([11, 0])

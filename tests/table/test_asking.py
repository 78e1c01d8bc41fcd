"""The questions of the browser table, against the answers that geom gives in Python."""

import json
import re

import pytest
from playwright.sync_api import expect

import geom
from tests.table.conftest import PHONE, WIDE
from tests.table.playing import finding, inches
from tests.table.pointing import click, drag, pixel

MARKUP = "<img src=x onerror=alert(1)>"
SCOUT, GUARD = (10, 10), (24, 10)
TABLE = {
    "game": "warzone-eternal",
    "table": [36, 36],
    "terrain": [
        {"id": "wall", "box": [0.5, 6, 0.9], "at": [22.5, 10]},
        {"id": "tower", "box": [3, 3, 6], "at": [16, 15]},
    ],
    "models": [
        {"id": "scout", "side": "blue", "at": SCOUT, "facing": 0},
        {"id": "guard", "side": "red", "at": GUARD, "facing": 180},
        {"id": MARKUP, "side": "red", "at": [30, 10], "facing": 180},
        {"id": "fallen", "side": "red", "at": [10, 30], "tags": ["casualty"]},
    ],
    "regions": [
        {
            "id": "w",
            "kind": "deployment",
            "side": "blue",
            "outline": [[0, 0], [6, 0], [6, 36], [0, 36]],
        },
        {
            "id": "e",
            "kind": "deployment",
            "side": "red",
            "outline": [[20, 0], [36, 0], [36, 36], [20, 36]],
        },
    ],
}
SCENE = geom.load(TABLE)


@pytest.fixture(scope="module")
def server(serve, tmp_path_factory):
    file = tmp_path_factory.mktemp("asking") / "table.json"
    file.write_text(json.dumps(TABLE))
    return serve(file)


@pytest.fixture
def asking(server, visit):
    """Opens the table afresh, with the Ask tools showing."""

    def open_page(device=WIDE):
        page = visit(server.link, device)
        page.locator('body[aria-busy="false"]').wait_for()
        press(page, "Ask")
        pages.append(page)
        return page

    pages = []
    yield open_page
    pages[0].request.put(f"{server.link}scenes/table", data=TABLE)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def pick(page, label, name):
    page.get_by_role("combobox", name=label).select_option(label=name)


def expect_figures(page, *figures):
    expect(finding(page).locator(".figures b")).to_have_text([*map(str, figures)])


def ask(name, **question):
    return geom.ask(SCENE, {"ask": name, "source": "scout", **question})


def expect_ruling(page, **question):
    shot = ask("shot", **{"target": "guard", **question})
    modifier = str(shot["modifier"]).replace("-", "\N{MINUS SIGN}")
    is_seen = shot["level"] != "blocked"
    expect_figures(
        page, shot["level"], modifier if is_seen else "\N{EN DASH}", inches(shot["distance"])
    )
    for reason in shot["reasons"]:
        expect(finding(page)).to_contain_text(f"{reason['text']} {reason['section']}")
    return shot


def test_pointing_gives_the_ruling_and_it_follows_a_drag(asking):
    page = asking()
    click(page, SCOUT)
    page.mouse.move(*pixel(page, GUARD))
    assert expect_ruling(page)["modifier"] < 0
    expect(page.get_by_alt_text("Side view from scout to guard")).to_be_visible()
    expect(page.locator(".mark-label", has_text="wall")).to_be_visible()
    click(page, GUARD)

    drag(page, SCOUT, (11, 18), drop=False)
    assert expect_ruling(page, place={"scout": [11, 18]})["level"] == "blocked"
    cost = inches(ask("route", target=[11, 18], allowance=4)["cost"])
    expect(finding(page, "route")).to_contain_text(f"May not move there: costs {cost}")
    page.mouse.move(*pixel(page, (27, 14)))
    page.mouse.up()
    assert expect_ruling(page, place={"scout": [27, 14]})["level"] == "clear"
    finding(page, "route").get_by_role("button", name="Move it anyway").click()
    expect(finding(page, "choices")).to_be_visible()
    expect_ruling(page, place={"scout": [27, 14]})
    press(page, "Undo")
    expect_ruling(page)

    press(page, "Lay out")
    drag(page, SCOUT, (24.5, 10), drop=False)
    expect(finding(page, "stand")).to_contain_text("May not stand there")
    page.mouse.move(*pixel(page, (27, 14)))
    expect(finding(page, "stand")).to_contain_text(f"Seen by guard (clear), {MARKUP} (clear).")


def test_a_late_answer_is_never_shown_as_the_ruling(asking):
    page, held = asking(), []
    pick(page, "Model", "scout")
    pick(page, "Target", "guard")
    expect_ruling(page)
    expect(finding(page, "side")).to_be_visible()

    page.route("**/marks", lambda route: held.append(route))
    pick(page, "Target", MARKUP)
    expect(page.locator("#ruling .figures")).to_be_hidden()
    expect(page.locator("#plan .lines path")).to_have_count(0)
    pick(page, "Target", "guard")
    page.unroute("**/marks")
    expect_ruling(page)

    drag(page, SCOUT, (10, 8), drop=False)
    expect_ruling(page, place={"scout": [10, 8]})
    held.clear()
    page.route("**/marks", lambda route: held.append(route))
    page.mouse.move(*pixel(page, (11, 18)), steps=5)
    expect(page.locator('#ruling [data-kind="main"].stale')).to_contain_text("at 10.0, 8.0")
    asked = [route.request.post_data_json for route in held]
    assert (
        len(
            [
                each
                for each in asked
                if "answer" in each["parts"] and each["question"]["ask"] == "sight"
            ]
        )
        == 1
    )
    page.unroute("**/marks")
    expect_ruling(page, place={"scout": [11, 18]})


def test_each_tool_works_from_its_lists(asking):
    page = asking()
    pick(page, "Model", "scout")
    pick(page, "Target", "guard")
    press(page, "Template")
    page.get_by_label("Radius, in").fill("6")
    hits = ask("template", target="guard", shape={"blast": 6})["hits"]
    expect(finding(page).locator("td:first-child")).to_have_text(hits)
    expect(finding(page, "odds").locator("td")).to_have_text(["guard", "50%", MARKUP, "50%"])
    page.get_by_label("Radius, in").fill("-1")
    expect(finding(page).get_by_role("alert")).to_contain_text("-1")

    press(page, "Radius")
    page.get_by_label("Distance").fill("14")
    expect(finding(page).locator("td:first-child")).to_have_text(
        ask("within", distance=14)["partly"]
    )

    press(page, "Fog")
    pick(page, "Seen by", "red")
    expect_figures(page, f"{ask('viewshed', source='red')['share_seen']:.0%}")

    expect(page.locator("#plan .areas path").first).to_have_attribute(
        "fill-opacity", re.compile("0")
    )

    press(page, "Deploy")
    expect(finding(page)).to_contain_text("Misplaced: scout")

    press(page, "Play")
    pick(page, "Model", "scout")
    for _ in range(5):
        page.locator("#plan").press("Shift+ArrowLeft")
    expect(finding(page, "route")).to_contain_text("May not move there: costs 5 in")
    press(page, "Move it anyway")
    press(page, "Deploy")
    expect(finding(page)).to_contain_text("All are legally placed")

    with page.expect_response("**/survey") as response:
        press(page, "Survey")
    expect(finding(page)).to_contain_text(f"{response.value.json()['balance']:.2f} balance")
    with page.expect_response(
        lambda reply: '"60mm"' in (reply.request.post_data or "")
    ) as response:
        page.get_by_label("Base, mm").fill("60")
    expect(finding(page)).to_contain_text(response.value.json()["worst"])
    expect(page.locator("#ruling img")).to_have_count(0)


def test_the_game_and_its_options_can_be_switched(asking):
    page = asking()
    pick(page, "Model", "scout")
    pick(page, "Target", MARKUP)
    pick(page, "Rules", "Warzone")
    usual = expect_ruling(page, target=MARKUP, game="warzone")
    page.get_by_text("House rules").click()
    page.get_by_label("Models block").uncheck()
    changed = expect_ruling(page, target=MARKUP, game="warzone", options={"models_block": False})
    assert changed["level"] != usual["level"]

    page.get_by_label("Least seen").fill("7")
    page.keyboard.press("Enter")
    expect(page.locator("#ask-panel").get_by_role("alert")).to_contain_text("from 0 to 1")
    expect_ruling(page, target=MARKUP, game="warzone", options={"models_block": False})

    press(page, "Template")
    pick(page, "Rules", "Warfighter")
    expect(page.locator("#ruling")).to_contain_text("Under Warfighter")
    expect(page.get_by_role("button", name="Play")).to_have_attribute("aria-pressed", "true")


def test_a_phone_gets_a_ruling_by_touch_and_sees_it_in_3d(asking):
    page = asking(PHONE)
    for at in SCOUT, GUARD:
        page.touchscreen.tap(*pixel(page, at))
    expect_ruling(page)
    expect(page.locator("#ruling .figures")).to_be_in_viewport(ratio=1)
    assert page.evaluate("() => document.documentElement.scrollWidth") == 390

    press(page, "3D")
    expect(page.locator("#view-3d .label", has_text="wall")).to_have_count(1)
    press(page, "Plan")
    press(page, "Tape")
    for at in (4, 26), (24, 26):
        page.touchscreen.tap(*pixel(page, at))
    ends = [
        [float(page.get_by_label(f"{end} {axis}").input_value()) for axis in "xy"]
        for end in ("From", "To")
    ]
    tape = ask("range", source=ends[0], target=ends[1])
    assert tape["horizontal"] == pytest.approx(20, abs=0.3)
    expect_figures(page, inches(tape["distance"]), inches(tape["horizontal"]))

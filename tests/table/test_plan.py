"""What the plan shows in Chromium: units, its key, and warnings with their cures."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.table.conftest import PHONE, WIDE, visiting
from tests.table.pointing import click, drag, pixel

HILL = {"id": "hill", "hill": {"size": [16, 14], "height": 2, "top": [4, 4]}, "at": [18, 18]}
HOUSE = {"id": "house", "building": {"size": [5, 5], "hatches": [[1, 1]]}, "rests_on": "hill"}
SQUADS = [
    {
        "id": f"{side}-{n}",
        "side": side,
        "unit": f"{side}s",
        "at": [4 + n % 5 * 1.5, y + n // 5 * 1.5],
    }
    for side, y in (("blue", 3), ("red", 31))
    for n in range(10)
]
TABLE = {"terrain": [HILL, HOUSE | {"at": [21, 18, 2]}], "models": SQUADS}


@pytest.fixture(scope="module")
def opened(serve, chromium):
    """A page of each size, and a client of their scene."""
    server = serve()
    with (
        visiting(chromium) as visit,
        httpx.Client(base_url=server.address, trust_env=False) as http,
    ):
        pages = {"wide": visit(server.link, WIDE), "phone": visit(server.link, PHONE)}
        yield pages, http, f"/scenes/{http.get('/session').json()['scene']}"


@pytest.fixture
def page(opened, request):
    pages, http, path = opened
    page = pages[getattr(request, "param", "wide")]
    http.put(path, json={}).raise_for_status()
    expect(page.locator("#plan .model")).to_have_count(0)
    expect(page.locator("#warnings")).to_be_hidden()
    http.put(path, json=TABLE).raise_for_status()
    expect(page.locator("#warnings[aria-busy=false] li")).to_have_count(1)
    return page


def corners(box):
    return box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]


def are_apart(one, other):
    (a, b, c, d), (e, f, g, h) = corners(one.bounding_box()), corners(other.bounding_box())
    return c <= e or g <= a or d <= f or h <= b


@pytest.mark.parametrize("page", ["wide", "phone"], indirect=True)
def test_a_badge_opens_a_note_beside_its_piece_whose_button_cures_it(page):
    note, is_phone = page.locator("#warning-note"), page.viewport_size["width"] < 500
    press = page.touchscreen.tap if is_phone else page.mouse.click
    press(*pixel(page, (33, 8)))
    expect(note).to_be_hidden()
    left, top, right, bottom = corners(page.locator("[data-warns=house]").bounding_box())
    press((left + right) / 2, (top + bottom) / 2)
    expect(note).to_contain_text("This building overhangs the hill by")
    things = page.locator("#plan .handle, #plan [data-id=house]").all()
    assert things[1:]
    assert all(are_apart(note, thing) for thing in things)
    cure = note.get_by_role("button", name="Dig it in")
    cure.tap() if is_phone else cure.click()
    expect(page.locator(".warning-badge")).to_have_count(0)
    expect(page.locator("#warnings")).to_be_hidden()


def test_a_model_that_is_dropped_on_another_is_told_so_and_cured_by_a_click_or_a_key(page):
    drag(page, (4, 4.5), (10.3, 5))
    expect(page.locator("#warning-note")).to_contain_text("This model overlaps another.")
    page.locator("#warning-note .cure").click()
    expect(page.locator("#warnings li")).to_have_count(1)
    drag(page, (5.5, 4.5), (4.3, 3))
    page.locator("#warnings li", has_text="blue-6").locator(".cure").press("Enter")
    expect(page.locator("#warnings li")).to_have_count(1)
    expect(page.locator("#warnings button").first).to_be_focused()


def test_an_old_warning_is_greyed_and_its_cure_is_found_afresh(page, opened):
    _, http, path = opened
    held = []
    page.route(
        "**/check", lambda r: r.continue_() if "about" in r.request.post_data else held.append(r)
    )
    with page.expect_request("**/check"):
        http.patch(path, json={"terrain": {"house": {"at": [15, 18, 2]}}})
    expect(page.locator("#warnings")).to_have_attribute("aria-busy", "true")
    expect(page.locator("#warning-note")).to_be_hidden()
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        page.locator("#warnings .cure").click()
    x, _, z = http.get(path).json()["terrain"][1]["at"]
    assert (x, z < 1.75) == (15, True)
    held.pop().continue_()
    page.unroute("**/check")
    expect(page.locator("#warnings")).to_be_hidden()


def test_a_unit_is_named_once_and_a_model_only_when_it_is_chosen(page):
    names = page.locator("#plan .names text")
    expect(names).to_have_text(["blues", "reds"])
    click(page, (4, 4.5))
    expect(names).to_have_text(["blue-5", "blues", "reds"])
    drag(page, (7, 4.5), (7, 9), drop=False)
    expect(page.locator("#plan .unit").first).to_be_hidden()
    page.keyboard.press("Escape")
    page.mouse.up()
    expect(page.locator("#plan .unit").first).to_be_visible()


@pytest.mark.parametrize("page", ["phone"], indirect=True)
def test_the_key_explains_a_hatch_and_is_folded_on_a_phone(page, opened):
    expect(opened[0]["wide"].locator("#key li:visible")).to_have_text(["closed hatch"])
    expect(page.locator("#key li")).to_be_hidden()
    page.locator("#key summary").tap()
    expect(page.locator("#key li:visible")).to_have_text(["closed hatch"])
    expect(page.locator(".door title")).to_contain_text("closed hatch, in the ceiling")
    page.locator("#key summary").tap()

"""Work is saved, or outlives the page and the server, and never replaces other work unasked."""

from playwright.sync_api import expect

import geom
from tests.table.pointing import drag

FILE = """\
# Friday's game
models:
  - {id: scout, at: [5, 20], base: 25mm}  # The old sculpt
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_file_is_saved_and_reopened_and_a_draft_outlives_the_server(serve, visit, tmp_path):
    path = tmp_path / "friday.yaml"
    path.write_text(FILE)
    server = serve(path, token="sesame-sesame-sesame")
    page = visit(server.link)
    items, saved, notices = (page.locator(name) for name in ("#items", "#saved", "#notices"))
    drag(page, (5, 20), (9, 22))
    expect(saved).to_have_text("friday.yaml · not saved")
    page.get_by_label("Diameter").fill("32mm")
    page.keyboard.press("Control+s")
    expect(saved).to_have_text("friday.yaml · saved")
    assert path.read_text() == FILE.replace("5, 20", "9, 22").replace("25mm", "32mm")

    press(page, "Add hill")
    expect(items).to_contain_text("hill-1")
    server.stop()
    expect(notices).to_contain_text("The server has gone")
    server.start()
    expect(notices).to_contain_text("Your unsaved work is back")
    page.reload()
    expect(items).to_contain_text("hill-1")

    path.write_text(FILE.replace("scout", "sniper"))
    press(page, "Save")
    expect(notices).to_contain_text("has changed on disk")
    server.stop()
    server.start()
    expect(notices).to_contain_text("the table has changed since")
    page.reload()
    expect(items).to_contain_text("sniper")
    assert list(geom.load(path).models) == ["sniper"]
    press(page, "Restore my work")
    expect(items).to_contain_text("hill-1")


def test_under_plain_serve_a_page_stores_its_own_scene_and_downloads_it(serve, visit):
    page = visit(serve(plain=True).link)
    assert "#scene=" in page.url
    expect(page.get_by_text("Mesh…")).to_have_count(0)
    press(page, "File")
    press(page, "crossroads")
    expect(visit(page.url).locator("#items")).to_contain_text("legionnaire")
    with page.expect_download() as download:
        press(page, "Save")
    assert list(geom.load(download.value.path()).models) == list(geom.load("crossroads").models)

"""Work is saved, or outlives the page and the server, and never replaces other work unasked."""

import re
import socket
import zipfile

import pytest
from playwright.sync_api import expect

import geom
from geom.server import running
from tests.formats.test_zips import ROCK, zip_of
from tests.table.conftest import PHONE
from tests.table.pointing import click, drag
from tests.view.sheet_reading import Reading

FILE = """\
# Friday's game
models:
  - {id: scout, at: [5, 20], base: 25mm}  # The old sculpt
  - {id: guard, at: [15, 20]}
"""
COPIED = """async () => {
  const { lastCopy } = await import("/static/table/shell/copies.js");
  for (let i = 0; i < 3000 && !lastCopy().isWhole; i++)
    await new Promise((go) => setTimeout(go, 10));
}"""
ROCKY = "# Rocky\nterrain:\n  - {id: rock, mesh: rock.stl, at: [5, 5]}\n"


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "friday.yaml").write_text(FILE)
    return path


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path()


def open_file(page, name, content):
    press(page, "File")
    with page.expect_file_chooser() as chooser:
        press(page, "A scene file…")
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def parts(page):
    return (page.locator(name) for name in ("#items", "#saved", "#notices"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_a_file_is_saved_and_reopened_and_a_draft_outlives_the_server(serve, visit, path):
    server = serve(path, token="sésame-芝麻")
    page = visit(server.link)
    items, saved, notices = parts(page)
    drag(page, (5, 20), (9, 22))
    expect(saved).to_have_text("friday.yaml · not saved")
    page.keyboard.press("Control+s")
    expect(saved).to_have_text("friday.yaml · saved")
    assert path.read_text() == FILE.replace("[5, 20", "[9, 22")

    press(page, "Add crate")
    expect(items).to_contain_text("crate-1")
    page.evaluate(COPIED)
    server.stop()
    expect(notices).to_contain_text("The server has gone")
    press(page, "File")
    assert all(part in downloaded(page, "Scene file").read_text() for part in ("# The", "crate-1"))
    press(page, "Close")
    server.start()
    expect(notices).to_have_text(re.compile("^Your unsaved work is back.[^.]*$"))
    press(page, "Add crate")
    expect(notices).to_be_empty()

    path.write_text(FILE.replace("scout", "sniper"))
    expect(saved).to_have_text("friday.yaml · changed on disk")
    press(page, "Save")
    expect(notices).to_contain_text("has changed on disk")
    server.stop()
    server.start()
    expect(notices).to_contain_text("is not on the table")
    expect(notices).not_to_contain_text("on disk")
    expect(items).to_contain_text("sniper")
    press(page, "Restore my work")
    expect(items).to_contain_text("crate-2")
    path.unlink()
    expect(saved).to_have_text("friday.yaml · deleted from disk")


def test_another_table_replaces_neither_work_nor_the_file_unasked(serve, visit, path):
    page = visit(serve(path).link, PHONE)
    items, saved, notices = parts(page)
    press(page, "Add crate")
    press(page, "File")
    press(page, "An empty table")
    press(page, "Keep it")
    expect(items).to_contain_text("crate-1")
    press(page, "crossroads")
    assert "crate-1" in geom.load(downloaded(page, "Download it first")).terrain
    expect(items).to_contain_text("barricade")
    press(page, "Save")
    expect(notices).to_contain_text("holds another table")
    assert path.read_text() == FILE
    for part in page.locator("#name"), saved:
        assert part.evaluate("it => it.offsetWidth > 40 && it.scrollWidth <= it.offsetWidth")
    press(page, "Undo")
    expect(notices).to_be_empty()
    press(page, "Save")
    expect(saved).to_have_text("friday.yaml · saved")
    assert path.read_text().startswith("# Friday")


def test_undo_is_each_browsers_own_in_any_number_of_tabs(serve, visit, path):
    server = serve(path)
    ann, bob = visit(server.link), visit(server.link)
    drag(ann, (5, 20), (5, 25))
    expect(ann.locator("#ruling")).to_contain_text("May stand there")
    click(ann, (30, 5))
    expect(ann.locator("#ruling")).to_be_hidden()
    expect(bob.locator("#saved")).to_contain_text("not saved")
    expect(bob.get_by_role("button", name="Undo")).to_be_disabled()
    with bob.expect_response(lambda reply: reply.request.method == "PATCH"):
        drag(bob, (15, 20), (15, 25))
    for _ in range(6):
        (tab := ann.context.new_page()).goto(server.link)
    press(tab, "Undo")
    press(tab, "Save")
    expect(tab.locator("#saved")).to_have_text("friday.yaml · saved")
    assert path.read_text() == FILE.replace("15, 20", "15, 25")


def test_with_no_file_the_header_says_whether_the_table_is_downloaded(serve, visit):
    server = serve(port=free_port())
    page = visit(server.link)
    items, saved, notices = parts(page)
    expect(saved).to_have_text("no changes")
    open_file(page, "rocky.zip", zip_of({"a.yaml": ROCKY, "rock.stl": ROCK}))
    expect(items).to_contain_text("rock")
    press(page, "Add crate")
    expect(saved).to_have_text("not downloaded")
    server.stop()
    server.start()
    expect(notices).to_contain_text("Your unsaved work is back")
    assert [*geom.load(downloaded(page, "Save")).terrain] == ["rock", "crate-1"]
    expect(saved).to_have_text("downloaded")
    open_file(page, "bad.yaml", FILE.replace("[15, 20]", "[15]").encode())
    expect(page.locator("#file .error")).to_contain_text("bad.yaml cannot be opened at line 4. ")


def test_under_plain_serve_the_browser_keeps_a_zip_and_an_older_copy_only_waits(serve, visit):
    server = serve(plain=True)
    page = visit(server.link)
    expect(page.get_by_text("Mesh…")).to_have_count(0)
    open_file(page, "rocky.zip", zip_of({"a.yaml": ROCKY, "rock.stl": ROCK}))
    expect(page.locator("#items")).to_contain_text("rock")
    phone = visit(link := page.url)
    page.evaluate(COPIED)
    phone.goto("about:blank")
    press(page, "Add crate")
    expect(page.locator("#items")).to_contain_text("crate-1")
    page.goto("about:blank")
    server.stop()
    server.start()
    page.goto(link)
    expect(page.locator("#items")).to_contain_text("crate-1")
    phone.goto(link)
    expect(phone.locator("#notices")).to_contain_text("is not on the table")
    expect(phone.locator("#items")).to_contain_text("crate-1")
    files = zipfile.ZipFile(downloaded(page, "Save"))
    assert files.read("rock.stl") == ROCK
    assert files.read("a.yaml").startswith(b"# Rocky")
    press(phone, "Restore my work")
    expect(page.locator("#notices")).to_contain_text("has been replaced")
    expect(phone.locator("#items")).not_to_contain_text("crate-1")
    expect(phone.locator("#notices")).to_be_empty()


def test_a_table_with_a_bad_mat_opens_and_its_link_is_shared(serve, visit, path, monkeypatch):
    path.write_text(FILE + "mat: grass.png\n")
    path.with_name("grass.png").write_text("junk")
    read = running.Settings.read
    monkeypatch.setattr(running.Settings, "read", lambda *a: read(*a)._replace(link="http://a/"))
    page = visit(serve(path, token="sesame").link)
    expect(page.locator("#plan")).to_contain_text("scout")
    press(page, "Take the mat off")
    expect(page.locator("#warnings")).to_be_hidden()
    refusal = {"error": {"code": "bad-file", "message": "it is broken."}}
    page.route("**/plan", lambda route: route.fulfill(status=422, json=refusal), times=1)
    page.reload()
    expect(page.locator("#notices")).to_have_text("The table cannot be drawn. It is broken.")
    page.context.grant_permissions(["clipboard-read"])
    press(page, "File")
    press(page, "Copy")
    assert page.evaluate("navigator.clipboard.readText()") == "http://a/#token=sesame"
    expect(page.get_by_alt_text("The link as a QR code")).not_to_have_js_property("naturalWidth", 0)


def test_a_draft_that_the_first_release_kept_in_the_browser_is_offered_once(serve, visit, path):
    page = visit(serve(path).link)
    draft = {"scene": {"name": "Ambush"}, "base": "{}", "started": "5d41", "time": 1.7e12}
    page.evaluate("(d) => localStorage['geom draft friday.yaml'] = JSON.stringify(d)", draft)
    page.reload()
    press(page, "Restore my work")
    expect(page.locator("h1")).to_have_text("Ambush")
    expect(page.locator("#notices")).to_be_empty()
    page.reload()
    page.locator("body[aria-busy=false]").wait_for()
    expect(page.locator("#notices")).to_be_empty()


def test_a_picture_is_of_the_ruling_on_show(serve, visit):
    def diagram(words):
        expect(page.locator("#ruling")).to_contain_text(words)
        press(page, "File")
        text = downloaded(page, "Diagram").read_text()
        press(page, "Close")
        return text

    page, scene = visit(serve("crossroads").link), geom.load("crossroads")
    press(page, "Ask")
    for name in "marine", "legionnaire":
        click(page, scene.position(name)[:2])
    page.get_by_label("Weapon range").fill("1")
    page.keyboard.press("Enter")
    assert "not shoot" in diagram("May not shoot").lower()
    assert "barricade" in diagram("In the way")
    click(page, scene.position("gunner")[:2])
    assert "costs 0 to 1 in" in diagram("can reach")
    press(page, "Deploy")
    assert "deploy" in diagram("Deployment").lower()
    press(page, "File")
    assert "south Within 6" in Reading(downloaded(page, "Sheet to print")).text.replace(
        " deployment, capitol", ""
    )


@pytest.mark.parametrize("text", [ROCKY, "mat: uploads/grass.png"])
def test_a_file_without_its_mesh_or_mat_says_how_to_bring_that(serve, visit, path, text):
    page = visit(serve(path).link)
    open_file(page, "rocky.yaml", text.encode())
    expect(page.locator("#file")).to_contain_text("open that zip here")

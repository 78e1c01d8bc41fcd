"""What a player does and sees while laying out a table."""

import uuid

import httpx
from playwright.sync_api import expect

import geom
from tests.table.pointing import pixel

YARD = {
    "terrain": [
        {"id": "crate", "box": [4, 2, 1], "at": [10, 10]},
        {"id": "rock", "prism": {"outline": [[0, 0], [6, 0], [0, 6]], "height": 2}, "at": [20, 4]},
    ],
    "models": [{"id": "<b>scout", "at": [5, 20]}, {"id": "guard", "at": [20, 20]}],
}


class Table:
    def __init__(self, server, page):
        self.server, self.page, self.panel = server, page, page.locator("#inspector")
        self.http = httpx.Client(base_url=server.address, timeout=None)

    def start(self, scene):
        name = uuid.uuid4().hex
        self.choose_floor("")
        self.http.put("scenes/table", json=scene | {"name": name}).raise_for_status()
        expect(self.page.locator("h1")).to_have_text(name)
        self.page.locator("#plan").press("Escape")

    def settle(self):
        """Waits for every change that the page has begun."""
        self.page.evaluate(_SETTLE)

    def stored(self):
        self.settle()
        return self.http.get("scenes/table").json()

    def scene(self):
        return geom.load(self.stored())

    def item(self, name):
        lists = [each for each in self.stored().values() if isinstance(each, list)]
        return next(i for each in lists for i in each if isinstance(i, dict) and i["id"] == name)

    def warnings(self):
        self.settle()
        return self.http.post("check", json={"scene": "table"}).json()["warnings"]

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def pick(self, name, **how):
        self.page.locator("#items .id").get_by_text(name, exact=True).click(**how)

    def choose_floor(self, height):
        floors = self.page.locator("#floor")
        if floors.input_value() != str(height):
            with self.page.expect_response("**/plan"):
                floors.select_option(str(height))
            self.settle()

    def field(self, label):
        return self.panel.get_by_label(label, exact=True).first

    def shows(self, **values):
        for label, value in values.items():
            expect(self.field(label)).to_have_value(value)

    def fill(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")
        self.settle()

    def pull(self, handle, to):
        handle.hover()
        self.page.mouse.down()
        self.page.mouse.move(*pixel(self.page, to), steps=2)
        self.page.mouse.up()
        self.settle()

    def upload(self, button, path):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name=button).click()
        chooser.value.set_files(path)


_SETTLE = 'async () => (await import("/static/table/shell/state.js")).inTurn(async () => {})'

"""What a player does and sees while playing on the table."""

import re

from playwright.sync_api import expect

import geom
from tests.table.laying_out import Table
from tests.table.pointing import click


def inches(length):
    return f"{round(length, 2):g} in"


def signed(number):
    return f"{number:+}".replace("-", "\N{MINUS SIGN}") if number else "0"


def finding(page, kind="main"):
    """Only once it is up to date."""
    return page.locator(f'#ruling [data-kind="{kind}"][aria-busy="false"]')


class Player(Table):
    def sit_down(self, scene):
        """At a new table, or a bundled one, with the Play tool in hand and nothing picked."""
        for name in "Plan", "Lay out":
            self.page.get_by_role("button", name=name, exact=True).click()
        self.start(self.http.get(f"scenes/{scene}").json() if isinstance(scene, str) else scene)
        for name in "Ask", "Play":
            self.press(name)
        self.page.evaluate(_START_AGAIN)

    def finding(self, kind="main"):
        return finding(self.page, kind)

    def says(self, kind, text):
        expect(self.finding(kind)).to_contain_text(text)

    def rows(self, kind, rows):
        cells = [str(cell) for row in rows for cell in row]
        expect(self.finding(kind)).to_be_attached()
        expect(self.finding(kind).locator("td")).to_have_text(cells)

    def wait(self):
        self.settle()
        self.page.evaluate("() => new Promise(requestAnimationFrame)")
        expect(self.page.locator('#ruling [aria-busy="true"]')).to_have_count(0)

    def press(self, name):
        self.wait()
        super().press(name)

    def tap(self, what):
        """A model's id, or a point."""
        self.wait()
        click(self.page, self.scene().position(what)[:2] if isinstance(what, str) else what)

    def play(self, name):
        self.choose("Model", name)
        self.page.get_by_role("combobox", name="Target").select_option(index=0)
        self.says("main", f"{name} may shoot")

    def choose(self, label, name):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(label=name)

    def type(self, label, text):
        box = self.page.locator("#ask-panel").get_by_role("textbox", name=re.compile(f"^{label}"))
        box.fill(str(text))
        box.press("Enter")
        self.settle()

    def tried(self):
        """Where the model of the trial is."""
        self.says("route", "Put back")
        return self.page.evaluate(_TRIED)

    def ask(self, name, **question):
        return geom.ask(self.scene(), {"ask": name, **question})


_QUESTION = 'await import("/static/table/ask/question.js")'
_TRIED = f"async () => ({_QUESTION}).asking.trial.at"
_START_AGAIN = f"""async () => {{
  const {{ choose, pick }} = {_QUESTION};
  pick(null);
  choose({{ isUnit: false }});
}}"""

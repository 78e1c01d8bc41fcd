"""Two browsers edit, undo, save and reload at random, while the server is stopped and started.

The oracle is the table as each change was shown to its maker, with a history for each player. It
says what every undo and redo must do, what every browser must then show, and what a save holds.
For more games, set GEOM_SEEDS, as in GEOM_SEEDS=2,3,4.
"""

import math
import os
import random

import pytest
from playwright.sync_api import expect

import geom
from geom.formats.scene_file import as_mapping
from tests.table.pointing import click, drag
from tests.table.test_keeping import press

ACTS = ["add", "drag", "undo"] * 3 + ["delete", "redo", "both", "save", "reload", "restart"]
ROUNDS = 2
CELLS = [(x, y) for x in range(3, 34, 5) for y in (3, 8, 28, 33)]
"""Clear of the middle, where new things go."""

_SHOWN = """async (started) => {
  const { state } = await import("/static/table/shell/state.js");
  const { caller } = await import("/static/table/shell/api.js");
  const { revision } = await (await fetch("/scenes/table/summary")).json();
  const isBehind = () => state.revision !== revision || state.summary.revision !== revision;
  for (const since = Date.now(); caller.started !== started || isBehind(); ) {
    if (Date.now() - since > 30000) throw new Error("The page never caught up.");
    await new Promise((wake) => setTimeout(wake, 10));
  }
  return state.scene;
}"""


def items_of(scene):
    return {each["id"]: each for key in ("terrain", "models") for each in scene.get(key, [])}


def writing(page):
    def is_write(reply):
        is_edit = reply.request.method == "PATCH" and reply.status != 409
        return is_edit or reply.url.endswith(("/undo", "/redo", "/save"))

    return page.expect_response(is_write)


class Game:
    def __init__(self, server, pages, path, chance):
        self.server, self.pages, self.path, self.chance = server, pages, path, chance
        self.table, self.saved = {}, None
        self.begin()

    def begin(self):
        """A restart keeps the table, and not its history."""
        self.past, self.future = ({page: [] for page in self.pages} for _ in "ab")
        self.started = self.pages[0].request.get(f"{self.server.address}session").json()["started"]

    def shown(self, page):
        return items_of(page.evaluate(_SHOWN, self.started))

    def check(self, page):
        assert self.shown(page) == self.table
        is_saved = self.table == self.saved
        expect(page.locator("#saved")).to_contain_text(
            "· saved" if is_saved else "not saved", timeout=5000
        )

    def note(self, page, name):
        """Take just this item from what the page shows. All else must be as it was."""
        self.past[page].append((name, self.table.get(name), now := self.shown(page).get(name)))
        assert now != self.table.get(name)
        self.future[page].clear()
        self.put(name, now)

    def put(self, name, item):
        self.table = {id: each for id, each in (self.table | {name: item}).items() if each}

    def places(self):
        return {name: each["at"][:2] for name, each in self.table.items()}

    def lone_item(self):
        places = self.places()
        lone = [
            n for n, at in places.items() if sum(math.dist(at, p) < 2 for p in places.values()) == 1
        ]
        return self.chance.choice(sorted(lone)) if lone else None

    def pull(self, page, name):
        places = self.places()
        free = [cell for cell in CELLS if all(math.dist(cell, at) > 3 for at in places.values())]
        page.keyboard.press("Escape")
        drag(page, places[name], self.chance.choice(free))

    def add(self, page):
        with writing(page):
            press(page, self.chance.choice(["Add crate", "Add blue model"]))
        (name,) = self.shown(page).keys() - self.table.keys()
        self.note(page, name)

    def drag(self, page):
        if name := self.lone_item():
            with writing(page):
                self.pull(page, name)
            self.note(page, name)

    def both(self, page):
        """The other adds at once, whether or not it has heard of this one's drag."""
        if name := self.lone_item():
            other = next(each for each in self.pages if each is not page)
            with writing(page), writing(other):
                self.pull(page, name)
                other.get_by_label("Add crate").dispatch_event("click")
            self.note(page, name)
            (new,) = self.shown(other).keys() - self.table.keys()
            self.note(other, new)

    def delete(self, page):
        if name := self.lone_item():
            page.keyboard.press("Escape")
            click(page, self.places()[name])
            with writing(page):
                page.keyboard.press("Delete")
            self.note(page, name)

    def take_back(self, page, label, source, sink):
        if not source:
            return expect(page.get_by_role("button", name=label)).to_be_disabled()
        name, before, after = source.pop()
        with writing(page) as reply:
            press(page, label)
        others = (at for id, at in self.places().items() if id != name)
        is_taken = before and any(math.dist(before["at"][:2], at) < 2 for at in others)
        if is_taken and "no longer fit" in reply.value.text():
            return expect(page.locator("#notices")).to_contain_text("no longer fit")
        if (now := self.table.get(name)) != after and not (now and now == before):
            return expect(page.locator("#notices")).to_contain_text(f'"{name}" since')
        sink.append((name, now, before))
        return self.put(name, before)

    def undo(self, page):
        self.take_back(page, "Undo", self.past[page], self.future[page])

    def redo(self, page):
        self.undo(page)
        self.check(page)
        self.take_back(page, "Redo", self.future[page], self.past[page])

    def save(self, page):
        with writing(page):
            press(page, "Save")
        self.saved = items_of(as_mapping(geom.load(self.path), None))
        assert self.saved == self.table

    def reload(self, page):
        page.reload()
        page.locator("body[aria-busy=false]").wait_for()

    def restart(self, page):
        self.server.stop()
        self.server.start()
        self.begin()


@pytest.mark.parametrize("seed", os.environ.get("GEOM_SEEDS", "1").split(","))
def test_no_change_that_was_shown_as_made_is_ever_lost(serve, visit, tmp_path, seed):
    server, chance = serve(path := tmp_path / "game.yaml"), random.Random(seed)
    game = Game(server, [visit(server.link), visit(server.link)], path, chance)
    acts = [act for _ in range(ROUNDS) for act in chance.sample(ACTS, len(ACTS))]
    for act in "add", "add", *acts, "restart", "save":
        page = chance.choice(game.pages)
        print(game.pages.index(page), act)
        game.check(page)
        getattr(game, act)(page)
        game.check(page)

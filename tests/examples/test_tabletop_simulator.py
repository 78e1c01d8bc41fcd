"""The Lua example, with the game's calls faked, against a real server on loopback."""

import json
from pathlib import Path

import lupa.lua52 as lupa  # The version that the game's interpreter follows.
import numpy as np
import pytest

from geom.formats.importing.sources import convert
from tests.formats.importing.saves import cache, thing, to_world
from tests.server.conftest import serving

SCRIPT = Path(__file__).parents[2] / "examples" / "tabletop_simulator.lua"


def objects():
    """A wall along x, with a figurine on either side of it."""
    return {
        "board": thing("board", "board", (8, 1, 0)),
        "wall": thing("wall", "wall", (0, 1.5, -5)),
        "a": thing("pawn", "a", (0, 2, -12), kind=1),
        "b": thing("pawn", "b", (0, 2, 3), (0, 180, 0), kind=1),
        "c": thing("pawn", "c", (15, 2, 9), kind=1),
    }


def plain(value):
    """As in the game, an empty table becomes a list."""
    if lupa.lua_type(value) != "table":
        return value
    if all(isinstance(key, int) for key in value):
        return [plain(item) for item in value.values()]
    return {key: plain(item) for key, item in value.items()}


class Game:
    def __init__(self, client, notebook):
        self.client, self.notebook, self.objects = client, notebook, objects()
        self.calls, self.said, self.lines, self.is_down = [], [], [], False
        self.lua = lupa.LuaRuntime()
        fakes = {
            "JSON": {
                "encode": lambda value: json.dumps(plain(value)),
                "decode": lambda text: self.table(json.loads(text)),
            },
            "WebRequest": {"custom": self.request},
            "Notes": {
                "getNotebookTabs": lambda: self.table([{"title": "geom", "body": self.notebook}])
            },
            "Global": {"setVectorLines": lambda lines: setattr(self, "lines", plain(lines))},
            "Player": {"Red": {"getSelectedObjects": lambda: self.table([self.object("a")])}},
            "getObjectFromGUID": self.object,
            "broadcastToAll": lambda text, colour: self.said.append(text),
            "addHotkey": lambda label, action: setattr(self, "hotkey", action),
        }
        for name, fake in self.table(fakes).items():
            self.lua.globals()[name] = fake
        self.lua.execute(SCRIPT.read_text())
        self.lua.globals().onLoad()

    def table(self, value):
        return self.lua.table_from(value, recursive=True)

    def object(self, guid):
        if not (entry := self.objects.get(guid)):
            return None

        def position_to_world(point):
            world = to_world([point.x, point.y, point.z], entry).tolist()
            return self.table(dict(zip("xyz", world, strict=True)))

        return self.table(
            {
                "getGUID": lambda: guid,
                "getRotation": lambda: self.table({"y": entry["Transform"]["rotY"]}),
                "positionToWorld": position_to_world,
            }
        )

    def request(self, url, method, download, body, headers, callback):
        """Whatever address the script has, only the test's own server is called."""
        if self.is_down:
            return callback(self.table({"is_error": True, "error": "Cannot connect"}))
        path = url.removeprefix(self.lua.globals().SERVER)
        assert path.startswith("/")
        reply = self.client.request(method, path, content=body, headers=plain(headers))
        self.calls.append(method)
        text = reply.text if download else ""
        return callback(self.table({"response_code": reply.status_code, "text": text}))

    def press(self, target="b"):
        self.calls = []
        self.hotkey("Red", self.object(target))
        return self.said[-1]

    def ends(self):
        return np.array([[[p[k] for k in "xyz"] for p in line["points"]] for line in self.lines])


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    cache(folder / "Mods" / "Models")
    (folder / "save.json").write_text(json.dumps({"ObjectStates": [*objects().values()]}))
    convert(folder / "save.json", folder / "Mods/table.json", {"meshes": folder / "Mods/Models"})
    with serving("--assets", folder / "Mods") as client:
        yield client, (folder / "Mods/table.json").read_text()


@pytest.fixture
def game(served):
    return Game(*served)


def test_blocked_lines_are_drawn_up_to_the_wall(game):
    assert game.press().startswith("geom: blocked.")
    assert game.calls == ["PUT", "PATCH", "POST"]
    assert game.ends()[:, 1, 2] == pytest.approx([-5.25] * 5)
    assert game.ends()[:, 0, :] == pytest.approx(np.array([[-0.5, 3.5, -11.125]] * 5), abs=0.6)


def test_a_figurine_is_followed_as_it_moves_and_turns(game):
    game.press()
    game.objects["b"] = thing("pawn", "b", (20, 2, -10), (0, 90, 0))
    assert game.press().startswith("geom: clear.")
    assert game.calls == ["PATCH", "POST"]
    assert game.ends()[0, 1] == pytest.approx([20.875, 3.5, -9.5], abs=0.03)
    assert game.client.get("/scenes/tts").json()["models"][1]["facing"] == 0


def test_a_figurine_may_leave_the_table_and_return(game):
    taken = game.objects.pop("c")
    game.press()
    assert game.press().startswith("geom: blocked.")
    assert len(game.client.get("/scenes/tts").json()["models"]) == 2
    game.objects["c"] = taken
    assert game.press("c").startswith("geom: clear.")


def test_a_forgotten_scene_is_sent_again(game):
    game.press()
    game.client.delete("/scenes/tts")
    assert game.press().startswith("geom: blocked.")
    assert game.calls == ["PATCH", "PUT", "PATCH", "POST"]


def test_faults_are_announced_and_nothing_is_drawn(game):
    game.press()
    assert "imported figurine" in game.press("wall")
    game.notebook = game.notebook.replace("WALL.obj", "GONE.obj")
    assert "HTTP 422" in game.press()
    assert (game.calls, game.lines) == (["PUT"], [])
    game.is_down = True
    assert "Is geom serve running?" in game.press()
    game.notebook = "notes"
    assert "notebook tab" in game.press()

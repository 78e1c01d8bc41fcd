"""Each editor who gives a name takes back only their own changes."""

import pytest

from tests.server.test_editing import TABLE, client_of, code

HILL = {"box": [8, 8, 1], "at": [20, 20]}
START = {"models": [{"id": name, "at": [x, 3]} for name, x in (("a", 3), ("b", 9), ("c", 15))]}


class Player:
    def __init__(self, client, name):
        self._client, self._headers = client, {"Geom-Editor": name}

    def send(self, method, route="", **how):
        return self._client.request(method, TABLE + route, headers=self._headers, **how)

    def patch(self, **changes):
        return self.send("PATCH", json=changes).raise_for_status().json()

    def post(self, route, **body):
        return self.send("POST", f"/{route}", json=body)

    def open(self, content):
        return self.send("PUT", "/file", content=content).raise_for_status().json()

    @property
    def summary(self):
        return self.send("GET", "/summary").json()

    @property
    def models(self):
        return {each.pop("id"): each for each in self.send("GET").json().get("models", [])}


@pytest.fixture
def players():
    (client := client_of(None)).put(TABLE, json=START)
    return Player(client, "ann"), Player(client, "bob")


def test_undo_and_redo_leave_the_others_changes_even_to_the_same_model(players):
    ann, bob = players
    assert ann.patch(models={"a": {"at": [4, 4]}})["can_undo"]
    assert not bob.summary["can_undo"]
    bob.patch(models={"a": {"side": "red"}, "b": {"at": [9, 9]}})
    assert ann.post("undo").json()["can_redo"]
    assert (ann.models["a"], ann.models["b"]) == ({"side": "red", "at": [3, 3]}, {"at": [9, 9]})
    bob.patch(scene={"name": "Moor"})
    ann.post("redo")
    assert ann.models["a"] == {"side": "red", "at": [4, 4]}
    assert ann.send("GET").json()["name"] == "Moor"


def test_what_comes_back_has_its_place_in_the_list(players):
    ann, bob = players
    ann.patch(remove=["b"])
    bob.patch(models={"d": {"at": [1, 1]}})
    ann.post("undo")
    assert [*ann.models] == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("mine", "theirs", "words"),
    [
        ({"models": {"a": {"at": [4, 4]}}}, {"models": {"a": {"at": [5, 5]}}}, 'changed "a"'),
        ({"models": {"a": {"at": [4, 4]}}}, {"remove": ["a"]}, 'removed or renamed "a"'),
        ({"models": {"d": {"at": [4, 4]}}}, {"models": {"d": {"side": "red"}}}, 'changed "d"'),
        ({"remove": ["a"]}, {"terrain": {"a": HILL}}, '"a" would no longer fit'),
        ({"scene": {"table": [40, 40]}}, {"scene": {"table": [48, 48]}}, "the table's size"),
        (
            {"terrain": {"hill": HILL}},
            {"models": {"a": {"at": [20, 20], "rests_on": "hill"}}},
            '"a" would no longer fit',
        ),
    ],
)
def test_an_overtaken_change_is_refused_and_bars_no_earlier_one(players, mine, theirs, words):
    ann, bob = players
    ann.patch(models={"c": {"side": "blue"}})
    ann.patch(**mine)
    bob.patch(**theirs)
    before = ann.send("GET").json()
    assert words in ann.post("undo").json()["error"]["message"]
    assert ann.send("GET").json() == before
    assert not ann.post("undo").json()["can_undo"]
    assert "side" not in ann.models["c"]


def test_a_caller_with_no_name_undoes_anybodys_change(players):
    ann, _ = players
    ann.patch(remove=["a"])
    assert Player(ann._client, "").post("undo").json()["models"] == 3
    assert ann.post("undo").json()["error"]["message"] == "there is nothing to undo."


def test_a_write_meant_for_an_earlier_run_or_for_no_scene_is_refused():
    earlier, client = client_of(None).get("/session").json()["started"], client_of(None)
    client.put(TABLE, json=START)
    late = client.patch(TABLE, json={"remove": ["a"]}, headers={"Geom-Started": earlier})
    second = client.put(TABLE, json={}, headers={"If-None-Match": "*"})
    assert [code(late), code(second)] == [(503, "stopping"), (409, "name-taken")]
    assert len(client.get(TABLE).json()["models"]) == 3


def problem(reply):
    return reply.json()["error"]["message"]


def test_no_undo_reaches_into_another_table(players):
    ann, bob = players
    ann.patch(remove=["a"])
    bob.send("PUT", json={})
    assert "opened another table" in problem(ann.post("undo"))
    ann.patch(models={"d": {"at": [1, 1]}})
    assert "has changed the table" in problem(bob.post("undo"))
    assert [*ann.models] == ["d"]


@pytest.mark.parametrize(
    ("change", "at"),
    [
        ({"terrain": {"hill": {"box": [8, 8, 3]}}}, [20, 20]),
        ({"scene": {"table": [72, 48]}}, [60, 40]),
    ],
)
def test_an_undo_upsets_nothing_that_another_has_put_down(players, change, at):
    ann, bob = players
    ann.patch(terrain={"hill": HILL})
    ann.patch(**change)
    bob.patch(models={"b": {"drag": at, "snap": 0}})
    assert '"b" would no longer fit' in problem(ann.post("undo"))


def test_an_undo_of_what_has_been_renamed_says_so(players):
    ann, bob = players
    ann.patch(models={"d": {"at": [1, 1]}})
    bob.patch(rename={"d": "boss"})
    assert 'renamed "d"' in problem(ann.post("undo"))


def test_a_wall_does_not_come_back_through_a_base_that_another_has_enlarged(players):
    ann, bob = players
    ann.patch(terrain={"wall": {"box": [1, 8, 3], "at": [5, 4]}})
    ann.patch(terrain={"wall": {"drag": [25, 20]}})
    bob.patch(models={"a": {"base": "100mm"}})
    assert '"a" would no longer fit' in ann.post("undo").json()["error"]["message"]


def test_a_hill_does_not_go_from_under_anothers_objective(players):
    ann, bob = players
    ann.patch(terrain={"hill": HILL})
    bob.patch(regions={"flag": {"kind": "objective", "circle": {"diameter": 1}, "drag": [20, 20]}})
    assert '"flag" would no longer fit' in ann.post("undo").json()["error"]["message"]


def test_a_hill_goes_from_under_a_model_that_another_has_only_turned(players):
    ann, bob = players
    ann.patch(models={"a": {"at": [20, 20]}})
    ann.patch(terrain={"hill": HILL})
    bob.patch(models={"a": {"facing": 90}})
    assert ann.post("undo").status_code == 200

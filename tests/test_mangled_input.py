"""Whatever is given, the outcome is a sound answer or a GeomError."""

import copy
import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import geom
from geom.formats import schemas
from tests.formats.samples import contents, everything


class Huge(int):
    """Too long for `str`, though Hypothesis can still print it."""

    __str__ = int.__repr__

    def __repr__(self):
        return "Huge(10**5000)"


HUGE = Huge(10**5000)
NUMBERS = 0, -1, 3, 19, 100, 0.001, 1e-300, 9e5, 2**31 - 1, 1e300, HUGE, math.nan, math.inf
WORDS = "", " ", "wall", "scout", "front", "20in", "1,000", "{x}", "\0", "\ud800", "x" * 300
ATOMS = st.sampled_from([None, True, b"x", {1}, *NUMBERS, *WORDS])
KEYS = st.sampled_from(
    ["id", "at", "xy", "near", "oval", "height", "file", "scout", "", "\ud800", 1, None, (1, 2)]
) | st.just(HUGE)
JUNK = ATOMS | st.lists(ATOMS, max_size=3) | st.dictionaries(KEYS, ATOMS, max_size=2)
GAMES = "warzone-eternal", "warzone", "eternal-war", "warsurge", "warfighter"
ENDS = {"source": "scout", "target": "ogre"}
WEAPON = {"ranges": {"short": 12, "long": 36}, "min_range": 1}
PATH = [[22, 16], {"xy": [20, 17], "near": 0}]
LEAPS = [{"jump": [23, 15, 0]}, "front", {"jump": {"xy": [29, 13], "near": 0}}, "depot.hatch1"]
MOVER = {"source": "scout", "allowance": 3}
QUESTIONS = [
    {"ask": "sight", **ENDS, "close_call": True, "options": {"models_block": False}},
    {"ask": "sight", "source": [3, 3], "target": {"xy": [9, 9], "near": 1}},
    {"ask": "range", **ENDS, "ranges": {"short": 12}},
    {"ask": "shot", **ENDS, "place": {"scout": {"at": [5, 5], "facing": 9, "pose": "prone"}}},
    {"ask": "shot", **ENDS, **WEAPON, "weapon": [], "place": {"front": {"open": False}}},
    {"ask": "indirect", **ENDS, "thrown": True},
    {"ask": "indirect", **ENDS, **WEAPON, "observers": ["spy"], "earlier_shots": 1},
    {"ask": "targets", "source": "scout", **WEAPON},
    {"ask": "template", **ENDS, "shape": {"blast": 2}, "cluster": 2},
    {"ask": "template", **ENDS, "shape": {"teardrop": [8, 3]}, "weapon": []},
    {"ask": "template", **ENDS, "shape": {"outline": [[0, 0], [4, 0], [3, 3]]}},
    {"ask": "scatter", **ENDS, "rolls": [3, 15]},
    {"ask": "scatter", **ENDS, "bearing": 30, "distance": 2, "seed": 1},
    {"ask": "odds", **ENDS, "shape": {"blast": 2}, "hit_chance": 0.5},
    {"ask": "odds", **ENDS, "shape": {"blast": 2}, "hit_chance": 0.5, "distance": 2},
    {"ask": "aim", "source": "scout", "shape": {"beam": 8}},
    {"ask": "aim", "source": "scout", "shape": {"blast": 1}, "ranges": {"short": 12}},
    {"ask": "coherency", "unit": "01"},
    {"ask": "unit_sight", **ENDS, "ranges": {"short": 12}},
    {"ask": "closing", **ENDS, "ranges": {"max": 1}, "suppressed": False},
    {"ask": "within", "source": "scout", "distance": 20, "side": "no", "sight": True},
    {"ask": "within", "source": {"edge": "south"}, "distance": 9},
    {"ask": "within", "source": "wall", "distance": 9},
    {"ask": "within", "source": [20, 12], "distance": 9, "sight": True},
    {"ask": "range", "source": "scout", "target": "front"},
    {"ask": "deploy", "source": "01", "place": {"087589": [2, 1]}},
    {"ask": "deploy", "source": "scout", "manner": "parachute"},
    {"ask": "deploy", "source": "scout", "transport": "spy", "allowance": 4, "manner": "wrecked"},
    {"ask": "deploy", "source": "scout", "transport": "ogre", "allowance": 4},
    {"ask": "melee", **ENDS, "reach": 0, "weapon": []},
    {"ask": "countercharge", **ENDS, "allowance": 9, "target_allowance": 9, "path": PATH},
    {"ask": "spotting", **ENDS},
    {"ask": "shot", **ENDS, "arc": 90, "target_speed": 4},
    {"ask": "placement", "source": "scout", "keyword": "beyond", "target": "ogre", "offset": 1},
    {"ask": "move", "source": "scout", "path": PATH, "allowance": 5, "actions": 1},
    {"ask": "move", "source": "scout", "path": [[22, 16, 0]], "allowance": 5, "manner": "run"},
    {"ask": "move", **MOVER, "path": LEAPS, "actions": 3, "facing": 90},
    {"ask": "move", **MOVER, "path": ["depot.window1", [36, 15]]},
    {"ask": "stand", "source": "scout", "place": {"scout": [29, 14, 2.5]}},
    {"ask": "places", "source": "scout", "region": "far", "cell": 3},
    {"ask": "route", **MOVER, "target": [24, 16], "actions": 2, "manner": "run"},
    {"ask": "route", **MOVER, "target": "wall"},
    {"ask": "route", **MOVER, "target": {"xy": [24, 14], "near": 0}},
    {"ask": "reach", **MOVER, "actions": 1, "cell": 1},
    {"ask": "watch", "source": "ogre", "target": "scout", "path": LEAPS},
    {"ask": "charge", "source": "scout", "target": "087589", "allowance": 12},
    {"ask": "watch", "source": "ogre", "target": "scout", "path": PATH},
    {"ask": "viewshed", "source": "scout", "cell": 6, "base": "30mm", "height": 1},
    {"ask": "viewshed", "source": ["scout", "ogre"], "cell": 6, "range": 9, "fields": ["level"]},
    {"ask": "sight_at", "source": "scout", "positions": [[3, 4], [5, 6]], "others": ["ogre"]},
    {
        "ask": "shot_at",
        "source": "scout",
        "positions": [[3, 4]],
        "facings": [90],
        "ranges": {"long": 9},
    },
    {
        "ask": "threat_at",
        "source": "scout",
        "positions": [[3, 4]],
        "others": ["ogre"],
        "allowance": 6,
    },
    {"ask": "move_unit", **MOVER, "target": [9, 9], "avoid": ["falls", "wall"]},
    {"ask": "line", "source": [1, 2, 3], "target": [30, 20]},
    {"ask": "sight_matrix", "place": {"wall": {"rotation": [1, 2, 3]}, "ogre": [4, 4]}},
]
IN_EACH_GAME = [question | {"game": game} for question in QUESTIONS for game in GAMES]

# So that refusing everything cannot pass. Each is about half of the number usually answered.
FEWEST_SCENES_ANSWERED = 15
FEWEST_QUESTIONS_ANSWERED = 20


def slots(data):
    """Every container and key, though not those within an `extra`."""
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list) and key != "extra":
            yield from slots(data[key])


@st.composite
def mangled(draw, original):
    data = json.loads(json.dumps(original))
    places = list(slots(data))
    holder, key = places[draw(st.integers(0, len(places) - 1))]
    change = draw(st.sampled_from(["value"] * 4 + ["number"] * 2 + ["key", "gone"]))
    if change in ("value", "number"):
        holder[key] = copy.deepcopy(draw(JUNK if change == "value" else st.sampled_from(NUMBERS)))
    elif change == "key" and isinstance(holder, dict):
        holder[draw(KEYS)] = holder.pop(key)
    else:
        del holder[key]
    return data


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("mangled")


@pytest.fixture(scope="module")
def mapping(folder):
    return everything(folder)


@pytest.fixture(scope="module")
def scene(mapping):
    return geom.load(mapping)


def assert_explains(error):
    assert str(error).isprintable()
    assert error.code != geom.GeomError.code


def test_every_kind_of_question_is_mangled():
    names = {form["title"] for form in schemas.question()["oneOf"]}
    assert {question["ask"] for question in QUESTIONS} == names


def test_a_mangled_scene_is_refused_or_can_be_ruled_on_and_saved(mapping, folder):
    answered = []

    @settings(max_examples=200)
    @given(mangled(mapping))
    def check(data):
        try:
            scene = geom.load(data)
        except geom.GeomError as error:
            assert_explains(error)
            return
        assert geom.ask(scene, {"ask": "sight_matrix"})["ids"] == list(scene.models)
        geom.save(scene, folder / "saved.json")
        assert contents(geom.load(folder / "saved.json")) == contents(scene)
        answered.append(data)

    check()
    assert len(answered) >= FEWEST_SCENES_ANSWERED


def test_a_mangled_question_is_refused_or_answered_in_json(scene):
    answered = []

    @settings(max_examples=300)
    @given(st.sampled_from(IN_EACH_GAME).flatmap(mangled))
    def check(question):
        try:
            answer = geom.ask(scene, question)
        except geom.GeomError as error:
            assert_explains(error)
            return
        assert json.loads(json.dumps(answer, allow_nan=False)) == answer
        answered.append(question)

    check()
    assert len(answered) >= FEWEST_QUESTIONS_ANSWERED

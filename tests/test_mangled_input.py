"""Whatever is given, the outcome is a sound answer or a GeomError."""

import copy
import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import geom
from tests.formats.samples import contents, everything

ATOMS = st.sampled_from(
    [
        *(None, True, 0, -1, 3, 19, 1e-300, 9e5, 1e300, 10**400, math.nan, math.inf, b"x", {1}),
        *("", " ", "wall", "scout", "north", "20in", "1,000", "{x}", "\0", "\ud800", "x" * 300),
    ]
)
KEYS = st.sampled_from(["id", "at", "xy", "near", "oval", "height", "file", "scout", "", 1, None])
JUNK = ATOMS | st.lists(ATOMS, max_size=3) | st.dictionaries(KEYS, ATOMS, max_size=2)
ENDS = {"source": "scout", "target": "ogre"}
QUESTIONS = [
    {"ask": "sight", **ENDS, "close_call": True, "options": {"models_block": False}},
    {"ask": "sight", "source": [3, 3], "target": {"xy": [9, 9], "near": 1}},
    {"ask": "range", **ENDS, "ranges": {"short": 12}, "game": "warzone-eternal"},
    {"ask": "shot", **ENDS, "place": {"scout": {"at": [5, 5], "facing": 9, "pose": "prone"}}},
    {"ask": "line", "source": [1, 2, 3], "target": [30, 20]},
    {"ask": "matrix", "place": {"wall": {"rotation": [1, 2, 3]}, "ogre": [4, 4]}},
]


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
    if draw(st.integers(0, 7)):
        holder[key] = copy.deepcopy(draw(JUNK))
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


@settings(max_examples=200)
@given(st.data())
def test_a_mangled_scene_is_refused_or_can_be_ruled_on_and_saved(mapping, folder, data):
    try:
        scene = geom.load(data.draw(mangled(mapping)))
    except geom.GeomError as error:
        assert_explains(error)
        return
    assert geom.ask(scene, {"ask": "matrix"})["ids"] == list(scene.models)
    geom.save(scene, folder / "saved.json")
    assert contents(geom.load(folder / "saved.json")) == contents(scene)


@settings(max_examples=300)
@given(st.sampled_from(QUESTIONS).flatmap(mangled))
def test_a_mangled_question_is_refused_or_answered_in_json(scene, question):
    try:
        answer = geom.ask(scene, question)
    except geom.GeomError as error:
        assert_explains(error)
        return
    assert json.loads(json.dumps(answer, allow_nan=False)) == answer

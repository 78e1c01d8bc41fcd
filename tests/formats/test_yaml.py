"""The shortcuts for YAML, against ruamel.yaml by itself."""

import gc
import random

import pytest

from geom import GeomError
from geom.formats import documents, yaml_nodes, yaml_text
from geom.formats.documents import Document
from geom.formats.scene_file import bundled

TEXTS = [
    "a: [1, 2]\nb: {c: 1,5, id: 010, d: 'x'}\n",
    "a:\n  - b: no\n    c:\n  - 1e3\n  - [1,2, 3]\n",
    "a: |\n  x\n\n   y\nb: >\n  p\n  q\n",
    'a: &a {x: 0o17}\nb:\n  <<: *a\n  y: "p\n   q"\n',
    "a:\n- {id: w, b: [[1, -2.50],\n   [3, 1:30]], q: }\n",
]
READ_DIFFERENTLY = [
    "%YAML 1.1\n---\na: yes",
    "a:\t1",
    "a: [:b, c:, d?]",
    "a: {b: :c}",
    "a: &wall.1 [1]\nb: *wall.1",
    "a: &x?y 1",
    "a: &x 1\nb: &x 2\nc: *x",
    "a: ! 12\nb: !!str 12",
    'a: "\\ud83d\\ude00"',
    "a: \ud800",
    "a: |#\n  b",
    "a: |\n \n  b",
    "a: " + "[" * 150 + "]" * 150,
]
TYPOS = [*"a15-:,[]{} \n#\"'&*!?|>%@`\\~\t\xe9\xa0\x85\U0001f600", ": ", "- ", "\n  ", "---", ""]
WORDS = [
    *["", "a", "a b", "a ", " a", "1", "1.5", "1e3", "0x1F", "1_0", "true", "yes", "null", "~"],
    *["2020-01-01", "<<", "a: b", "a, b", "it's", '"', "\\", "a\nb", "\x85\u2028\x00", "../a.stl"],
    *["\xe9", "\U0001f600", "\U00020000", "k" * 122, "k" * 123, "k" * 128],
]


def outcome(text):
    try:
        document = Document(text, is_json=False)
    except GeomError as error:
        return str(error), error.line
    places = ("a",), ("a", 0), ("a", 0, "b", 1), ("b",), ("b", "y")
    return repr(document.data), document.data and [*map(document.line, places)]


def mistyped(rng):
    text = rng.choice(TEXTS)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(TYPOS) + text[at + rng.randrange(2) :]
    return text


def test_libyaml_changes_no_value_line_or_error(monkeypatch):
    rng = random.Random(1)
    texts = [*TEXTS, *READ_DIFFERENTLY, *(mistyped(rng) for _ in range(1500))]
    quick = {text: outcome(text) for text in texts}
    monkeypatch.setattr(documents, "compose", yaml_nodes._by_ruamel)
    assert quick == {text: outcome(text) for text in texts}


def test_ordinary_files_are_read_by_libyaml(monkeypatch):
    texts = [*TEXTS, *(path.read_text("utf-8") for path in bundled().values())]
    monkeypatch.delattr(yaml_nodes, "_by_ruamel")
    assert all(map(yaml_nodes.compose, texts))


def test_deep_nesting_does_not_overflow_the_stack_in_c():
    with pytest.raises(GeomError, match="nested too deeply"):
        Document("- " * 500_000, is_json=False)


@pytest.mark.parametrize("text", ["a: 1", "a: [1"])
def test_reading_leaves_the_collector_as_it_was(text):
    try:
        for switch in gc.disable, gc.enable:
            switch()
            outcome(text)
            assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()


def anything(rng, depth):
    match rng.randrange(4 if depth else 2):
        case 0:
            return rng.choice(WORDS)
        case 1:
            return rng.choice([None, True, False, 0, 1, -0.0, 1.0, 0.1, 1e22, 1e-7, 10**30])
        case 2:
            return [anything(rng, depth - 1) for _ in range(rng.randrange(4))]
    return {word: anything(rng, depth - 1) for word in rng.sample(WORDS, rng.randrange(4))}


@pytest.mark.parametrize("name", WORDS, ids=range(len(WORDS)))
def test_what_is_written_is_what_ruamel_would_write(name):
    rng = random.Random(name)
    items = [{"id": name, name: anything(rng, 3)} for _ in range(8)]
    data = {"name": name, "table": [1, 2.5], "terrain": items, "extra": {"a": anything(rng, 4)}}
    assert yaml_text.as_yaml(data) == yaml_text._by_ruamel(data)


def test_lines_are_folded_as_ruamel_would_fold_them(monkeypatch):
    monkeypatch.setattr(yaml_text, "_WIDTH", 40)
    for count in range(20):
        data = {"format": 1, "terrain": [{"id": "a " * count + "z", "at": [1] * count}]}
        assert yaml_text.as_yaml(data) == yaml_text._by_ruamel(data)

"""YAML text to data, and back."""

import gc
import random
from contextlib import suppress

import pytest

from geom import GeomError
from geom.formats.documents import Document
from geom.formats.yaml_text import as_yaml

WORDS = [
    *["", "a", "a b", "a ", " a", "1", "1.5", "1e3", "0x1F", "1_0", "true", "yes", "null", "~"],
    *["2020-01-01", "<<", "a: b", "a, b", "it's", '"', "\\", "a\nb", "\x85\u2028\x00", "../a.stl"],
    *["\xe9", "\U0001f600", "\U00020000", "k" * 122, "k" * 123, "k" * 128],
]


def test_deep_nesting_is_refused():
    with pytest.raises(GeomError, match="nested too deeply"):
        Document("- " * 500_000, is_json=False)


@pytest.mark.parametrize("text", ["a: 1", "a: [1"])
def test_reading_leaves_the_collector_as_it_was(text):
    try:
        for switch in gc.disable, gc.enable:
            switch()
            with suppress(GeomError):
                Document(text, is_json=False)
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
def test_what_is_written_reads_back_with_an_item_on_each_line(name):
    rng = random.Random(name)
    items = [{"id": name, "extra": {name: anything(rng, 3)}} for _ in range(8)]
    data = {"name": name, "table": [1, 2.5], "terrain": items, "extra": {"a": anything(rng, 4)}}
    text = as_yaml(data)
    assert repr(Document(text, is_json=False).data) == repr(data)
    assert text.count("\n") == len(data) + len(items)

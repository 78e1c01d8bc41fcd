import numpy as np
import pytest

import geom
from geom.cli import main
from geom.formats.asking import put
from geom.games.registry import OUR_GAMES
from geom.view.evidence import Evidence
from tests.games.crowded_tables import crowded_table
from tests.games.test_places_to_deploy import example_game
from tests.support import table

RULES = geom.rules("warzone-eternal")
MODELS = [
    {"id": "a", "side": "red", "unit": "rifles", "at": [10, 10]},
    {"id": "b", "side": "red", "unit": "rifles", "at": [10, 14], "tags": ["casualty"]},
    {"id": "c", "side": "red", "at": [10, 18]},
    {"id": "x", "side": "blue", "at": [20, 10]},
    {"id": "y", "side": "blue", "at": [20, 18]},
    {"id": "rider", "side": "blue", "aboard": "y"},
]


@pytest.mark.parametrize("game", [*OUR_GAMES, "example"])
def test_a_part_is_just_those_cells_of_the_whole(game, tmp_path):
    rules = example_game() if game == "example" else geom.rules(game)
    scene = geom.load("patrol") if game == "warfighter" else crowded_table(1, tmp_path)
    whole, rng = rules.sight_matrix(scene), np.random.default_rng(0)
    assert whole.sources == whole.targets == whole.ids
    ids, count = np.array(whole.ids), len(whole.ids)
    every = rng.permutation(count)
    for rows, columns in (
        (every[: count // 2], every[count // 2 :]),
        (every[count // 2 :], every[: count // 2]),
        (every[:-1], every[:0:-1]),
        (every, every),
        (every[:0], every),
    ):
        part = rules.sight_matrix(scene, sources=ids[rows], targets=ids[columns])
        assert (part.sources, part.targets) == (tuple(ids[rows]), tuple(ids[columns]))
        assert part.ids == part.targets
        for name, array in whole._arrays.items():
            if isinstance(array, np.ndarray):
                expected = array[np.ix_(rows, columns)]
                np.testing.assert_array_equal(getattr(part, name), expected, name, strict=True)


@pytest.mark.parametrize(
    ("names", "ids"),
    [("red", "ac"), ("rifles", "a"), ("b", "b"), (["y", "red", "a"], "yac"), ("blue", "xy")],
)
def test_a_unit_or_a_side_is_its_living_models_on_the_table(names, ids):
    answer = geom.ask(table([], MODELS), {"ask": "sight_matrix", "sources": names})
    assert (answer["sources"], answer["targets"]) == ([*ids], [*"abcxy"])


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("bleu", 'targets: there is no model, unit or side "bleu". Did you mean "blue"'),
        (["a", "rider"], 'targets: "rider" is aboard "y"'),
        ({"a": 1}, "targets: .* will not do"),
        ([["a"]], "targets: .* is not a name"),
    ],
)
def test_bad_names_are_refused(names, message):
    with pytest.raises(geom.GeomError, match=message):
        RULES.sight_matrix(table([], MODELS), targets=names)


def test_only_the_pairs_asked_about_are_judged_and_each_once():
    judged = []

    class Counting(type(RULES)):
        def judge(self, view):
            judged.extend(map(sorted, view.pairs.tolist()))
            return super().judge(view)

    Counting().sight_matrix(table([], MODELS), sources=["a", "c"], targets=["c", "a", "x"])
    assert sorted(judged) == [[0, 0], [0, 2], [0, 3], [2, 2], [2, 3]]


def test_its_picture_joins_just_those_pairs():
    question = {"ask": "sight_matrix", "sources": "x", "targets": "red"}
    strokes = Evidence.of(put(table([], MODELS), question)).strokes
    ends = [[point[:2] for point in stroke.points] for stroke in strokes]
    assert ends == [[(20, 10), (10, 10)], [(20, 10), (10, 18)]]


def test_the_command_names_its_columns(tmp_path, capsys):
    geom.save(table([], MODELS), file := tmp_path / "t.yaml")
    with pytest.raises(SystemExit):
        main(["matrix", str(file), "--sources", "red", "--targets", "y,a"])
    lines = [line.split() for line in capsys.readouterr().out.splitlines()[1:]]
    assert lines == [["1", "2"], ["2", "a", ".", "."], ["c", ".", "#"], ["Columns:", "1", "y"]]

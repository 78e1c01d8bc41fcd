"""Plates stop most of the lines that a mesh blocks, and change no answer."""

import numpy as np
import pytest

import geom
from geom.jit.lanes import LANES
from geom.meshes import frames
from geom.rays import plate_search, plating
from geom.rays.plates import NO_PLATES
from geom.rays.shapes import Placed, Shape
from geom.rays.shells import shells_of
from geom.scene.scene import packed_scene
from tests.rays.awkward import MESHES, BothWays, boulder, grazing, holed, plates_of, sheet
from tests.rays.tables import soup, through
from tests.support import table


def placed(faces, angles=(0, 0, 0), at=(0, 0, 0)):
    return Placed(Shape(faces), frames.rotation(*angles), np.array(at, float))


@pytest.mark.parametrize("name", MESHES)
@pytest.mark.parametrize(("angles", "at"), [((0, 0, 0), (0, 0, 0)), ((20, 70, 200), (900, 40, 3))])
def test_lines_that_graze_a_plate_get_the_same_answer_without_it(name, angles, at):
    rng = np.random.default_rng(len(name))
    both = BothWays(solid := placed(MESHES[name](rng), angles, at))
    plates = plates_of(both.plates)
    assert len(plates) >= 3
    with_them, without = both.blocked(*grazing(rng, solid, plates, 40_000))
    assert np.array_equal(with_them, without)
    assert 0.2 < without.mean() < 1


@pytest.mark.parametrize("name", ["closed", "inside-out", "open below", "sheet", "tower"])
def test_plates_alone_stop_most_of_the_level_lines_that_the_mesh_blocks(name):
    solid = placed(MESHES[name](np.random.default_rng(0)))
    both, trials = BothWays(solid), plate_search._trial_lines(solid.shape.bounds)
    record = both.plates
    stops = np.zeros((len(plates_of(record)), len(trials)), np.uint8)
    plate_search._try_all(record["groups"][0].copy(), trials, stops)
    stopped = np.unpackbits(stops, axis=1, bitorder="little").any(axis=0)
    ends = (trials[end].swapaxes(1, 2).reshape(len(trials) * LANES, 3) for end in ("start", "end"))
    blocked = both.blocked(*ends)[1]
    assert not (stopped & ~blocked).any()
    assert stopped.sum() > 0.6 * blocked.sum()


def test_a_plate_is_really_used():
    """Given another mesh's plates, a few scraps stop a line that they never could."""
    faces = boulder(np.random.default_rng(0))
    scraps = faces[[*faces.mean(axis=1).argmin(axis=0), *faces.mean(axis=1).argmax(axis=0)]]
    both = BothWays(placed(scraps), plate_search.find_plates(Shape(faces)))
    assert [found[0] for found in both.blocked([[0.5, -9, 1.3]], [[0.5, 9, 1.3]])] == [True, False]


@pytest.mark.parametrize("make", [sheet, boulder])
def test_a_line_through_a_pinhole_is_clear(make):
    rng = np.random.default_rng(1)
    faces, centres = holed(rng, make(rng), 12, 0.05)
    points = np.repeat(centres, 400, axis=0)
    starts, _ = through(rng, points)
    ends = points + (points - starts) / np.linalg.norm(points - starts, axis=1)[:, None] * 0.8
    with_them, without = BothWays(placed(faces)).blocked(points + (points - ends) * 12, ends)
    assert np.array_equal(with_them, without)
    assert (~without).mean() > 0.2


def test_a_line_that_stays_inside_a_mesh_is_clear():
    rng = np.random.default_rng(2)
    lines = rng.uniform([-0.6, -0.6, 0.4], [0.6, 0.6, 1.6], (2, 2000, 3))
    assert not BothWays(placed(boulder(rng))).blocked(*lines)[0].any()


@pytest.mark.parametrize(
    "faces", [[[(0, 0, 0), (1, 0, 0), (0, 1, 0)]], [[(0, 0, 0), (0, 0, 1e-3), (1e-3, 0, 0)]]]
)
def test_a_mesh_that_is_flat_or_tiny_gets_no_plates(faces):
    assert not len(plates_of(plate_search.find_plates(Shape(faces))))


def test_shells_are_told_apart_with_their_open_edges():
    rng = np.random.default_rng(3)
    closed, open_ = boulder(rng), sheet(rng) + 5
    shells = list(shells_of(rng.permutation(np.concatenate([open_, closed]))))
    assert [(len(s.triangles), len(s.open_edges)) for s in shells] == [(1280, 0), (576, 72)]


def crowded_table(folder, seed):
    rng, terrain = np.random.default_rng(seed), []
    for i, make in enumerate(MESHES.values()):
        (folder / str(i)).mkdir()
        pose = {"at": [6 + i % 4 * 8, 6 + i // 4 * 8], "rotation": [15 * (i % 5 == 0), 0, 77 * i]}
        terrain.append(soup(folder / str(i), make(rng), **pose) | {"id": f"p{i}"})
    return table(terrain, [{"id": f"m{i}", "at": rng.uniform(1, 35, 2)} for i in range(45)])


@pytest.mark.parametrize("game", ["warzone-eternal", "warzone", "eternal-war", "warsurge"])
def test_every_game_rules_the_same_with_plates_and_without(tmp_path, game, monkeypatch):
    scene, rules = crowded_table(tmp_path, len(game)), geom.rules(game)
    solids = packed_scene(scene).terrain.solids
    with monkeypatch.context() as patch:
        patch.setattr(plating, "earn", lambda *_: None)
        without = rules.sight_matrix(scene).to_dict()
    plating.earn(solids, 1e9, None)
    assert len(set(solids._plates.tolist()) - {NO_PLATES.ctypes.data}) == len(MESHES)
    assert rules.sight_matrix(scene).to_dict() == without
    assert len(np.unique(without["level"])) > 2


def test_plates_are_sought_only_once_a_table_has_been_asked_enough(tmp_path, monkeypatch):
    sought, find = [], plate_search.find_plates
    monkeypatch.setattr(plate_search, "find_plates", lambda s: sought.append(s) or find(s))
    scene, rules = crowded_table(tmp_path, 0), geom.rules("warzone-eternal")
    counts = []
    for _ in range(110):
        rules.sight_matrix(scene)
        counts.append(len(sought))
    assert (counts[0], counts[-1]) == (0, len(MESHES))
    assert max(np.diff(counts)) <= 2
    rules.sight_matrix(moved := scene.move("p0", at=[7, 7]))
    assert len(sought) == len(MESHES)
    assert NO_PLATES.ctypes.data not in packed_scene(moved).terrain.solids._plates

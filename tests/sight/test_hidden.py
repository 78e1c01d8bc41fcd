"""The hidden share, against a dense picture and against cases that can be worked by hand."""

import itertools

import numpy as np
import pytest
import trimesh

import geom
from tests.sight import dense, layouts
from tests.support import table

ACCURACY = 0.01
RULES = geom.rules("warsurge")  # It has no dead ground, so every other unit's models block.
ONE_WAY = geom.rules("warzone")

MESHES = {
    "barricade.stl": {},
    "building.stl": {},
    "bunker.stl": {},
    "container.stl": {},
    "hatch_ascii.stl": {},
    "round_tower.stl": {},
    "ruin_corner.stl": {},
    "catapult_tower.gltf": {"fit": {"height": 5}},
    "mountain.obj": {"fit": {"length": 7}},
    "stairs.obj": {"fit": {"height": 3}},
    "trees.obj": {"fit": {"height": 4}},
    "wall_broken.obj": {"fit": {"height": 3}},
    "wall_doorway.glb": {"fit": {"height": 3}},
    "wall_window.glb": {"fit": {"height": 3}},
}
FIGURES = {"spearman.stl": 1.8, "troll.stl": 2.5, "spacetruck.gltf": 1.5}


def errors(scene, source, target, truth):
    """Of the whole share, and the worst of any one blocker's."""
    ruling = RULES.sight(scene, source, target)
    found, true = ruling.hidden_by, truth.hidden_by
    alone = [abs(found.get(name, 0) - true.get(name, 0)) for name in {*found, *true}]
    return abs(ruling.hidden - truth.hidden), max(alone, default=0)


def worst_error(scene, source="a", target="b"):
    truth = dense.Table(scene).shares(source, target, 400)
    assert 0.05 < truth.hidden < 0.95
    return max(errors(scene, source, target, truth))


def boxes(random):
    return [{"box": random.uniform([1, 0.1, 0.4], [5, 2, 3]).tolist()} for _ in range(6)]


def sample_cases(shared):
    random, folder = np.random.default_rng(3), shared / "samples"
    meshes = [{"mesh": {"file": str(folder / "meshes" / f)} | more} for f, more in MESHES.items()]
    figures = [
        {"file": str(folder / "figures" / f), "fit": {"height": h}} for f, h in FIGURES.items()
    ]
    for first in itertools.cycle(meshes):
        others = [meshes[i] for i in random.choice(len(meshes), 2)]
        scene = layouts.scattered(random, [first, *others], figures)
        yield from ((scene, *case) for case in layouts.telling_pairs(random, scene, 18))


@pytest.fixture
def ring(tmp_path):
    """A figure with a hole through it."""
    torus = trimesh.creation.torus(0.8, 0.2)
    torus.apply_transform(trimesh.transformations.rotation_matrix(np.pi / 2, [1, 0, 0]))
    torus.export(tmp_path / "ring.stl")
    return {"file": str(tmp_path / "ring.stl"), "units": "in"}


def test_the_oracle_agrees_with_the_solid_angle_of_a_rectangle():
    def angle(height):  # Of half the target's near face, from eye level to that height.
        return np.arctan(0.98 * height / (2.02 * np.sqrt(0.98**2 + height**2 + 2.02**2)))

    models = [
        {"id": "a", "at": [10, 10], "eye": 1},
        {"id": "b", "at": [13, 10], "base": {"rect": [2, 2]}, "height": 5},
    ]
    scene = table([{"id": "wall", "box": [0.1, 6, 1], "at": [11.5, 10]}], models)
    share = angle(1) / (angle(1) + angle(4))
    assert dense.Table(scene).shares("a", "b").hidden == pytest.approx(share, abs=0.001)


def test_shares_are_right_on_500_pairs_over_sample_meshes_and_figures(shared):
    cases = list(itertools.islice(sample_cases(shared), 500))
    assert sum(0.02 < truth.hidden < 0.98 for *_, truth in cases) > 400
    assert sum(bool(scene.models[target].figure) for scene, _, target, _ in cases) > 100
    assert np.max([errors(*case) for case in cases]) < ACCURACY


@pytest.mark.parametrize("seed", range(4))
def test_shares_are_right_among_boxes_and_bodies(seed, ring):
    random = np.random.default_rng(seed)
    scene = layouts.scattered(random, boxes(random), [ring])
    cases = layouts.telling_pairs(random, scene, 15)
    assert len(cases) == 15
    assert np.max([errors(scene, *case) for case in cases]) < ACCURACY


def test_each_blocker_is_given_what_it_would_hide_alone():
    terrain = [
        {"id": "tall", "box": [0.2, 6, 5], "at": [13, 10]},
        {"id": "left", "box": [0.2, 3, 5], "at": [16, 11.5]},
        {"id": "behind", "box": [0.2, 6, 5], "at": [22, 10]},
    ]
    ruling = RULES.sight(table(terrain), "a", "b")
    assert ruling.hidden == 1
    assert ruling.hidden_by == pytest.approx({"tall": 1, "left": 0.5}, abs=ACCURACY)


def slit_table(random, apart, width, height, tilt):
    """Two plates just before the target, which leave a strip 0.05 wide right across it."""
    x, reach = 2 + apart - width / 2 - 0.05, 2 * max(width, height)
    middle = np.array([x, 24, 20 + height / 2])
    across = np.array([0, -np.sin(np.radians(tilt)), np.cos(np.radians(tilt))])
    offset = random.uniform(-0.35, 0.35) * min(width, height) * (x - 2) / apart
    gap = 0.05 * (x - 2) / apart
    terrain = []
    for sign in (-1, 1):
        centre = middle + across * (offset + sign * (reach + gap) / 2)
        plate = {"box": [0.001, 2 * reach, reach], "rotation": [tilt, 0, 0]}
        terrain.append({"id": f"plate{sign}", "at": centre - across * reach / 2} | plate)
    models = [
        {"id": "a", "at": [2, 24, middle[2] - 1], "eye": 1},
        {"id": "b", "at": [2 + apart, 24, 20], "base": width, "height": height},
    ]
    return table(terrain, models)


@pytest.mark.parametrize("apart", [6, 40, 400])
@pytest.mark.parametrize("size", [(0.6, 0.6), (1.2, 1.4), (1, 8), (6, 1), (7, 12)])
def test_a_strip_a_twentieth_wide_is_seen(apart, size):
    random = np.random.default_rng(apart)
    for tilt in [0, 0, 90, 90, 45, 135, *random.uniform(0, 180, 6)]:
        ruling = ONE_WAY.sight(slit_table(random, apart, *size, tilt), "a", "b")
        assert ruling.visible
        assert 0.8 < ruling.hidden < 1


@pytest.mark.parametrize(("gap", "height"), [(0.6, 4), (2, 12), (0.6, 12)])
@pytest.mark.parametrize("from_above", [False, True])
def test_a_strip_is_seen_at_the_far_end_of_a_tall_target_close_by(gap, height, from_above):
    models = [
        {"id": "a", "at": [10, 10, (height - 1) * from_above], "base": 0.5, "eye": 0.5},
        {"id": "b", "at": [12 + gap, 10, 0], "base": {"rect": [4, 4]}, "height": height},
    ]

    def sight(z, slit):
        plates = [
            {"id": "low", "box": [0.001, 30, z], "at": [9.999 + gap, 10]},
            {"id": "high", "box": [0.001, 30, 30], "at": [9.999 + gap, 10, z + slit]},
        ]
        return ONE_WAY.sight(table(plates, models), "a", "b")

    for share in np.linspace(0.6, 0.9, 12):
        z = height * (1 - share if from_above else share)
        assert sight(z, 0.05).visible
        assert sum(sight(z, 0.05).hidden_by.values()) == pytest.approx(1, abs=0.02)
        assert not sight(z, 0).visible


def test_a_flat_figure_edge_on_is_not_seen_through_a_wall(tmp_path):
    trimesh.Trimesh([[0, -1, 0], [0, 1, 0], [0, 0, 2]], [[0, 1, 2]]).export(tmp_path / "card.stl")
    card = {"file": str(tmp_path / "card.stl"), "units": "in"}
    models = [{"id": "a", "at": [10, 10]}, {"id": "b", "at": [20, 10], "figure": card}]
    wall = {"id": "wall", "box": [0.2, 9, 9], "at": [15, 10]}
    assert ONE_WAY.sight(table([], models), "a", "b").visible
    ruling = ONE_WAY.sight(table([wall], models), "a", "b")
    assert (ruling.visible, ruling.hidden_by) == (False, {"wall": 1})


def turned(degrees, x, y):
    point = complex(x, y) * np.exp(1j * np.radians(degrees))
    return [24 + point.real, 24 + point.imag]


@pytest.mark.parametrize("degrees", [0, 45, 90, 17.3, 211.9])
def test_nothing_is_seen_through_the_joints_of_a_wall(degrees):
    terrain = [
        {"id": f"brick{i}-{k}", "box": [0.01, 0.25, 0.5], "rotation": degrees}
        | {"at": [*turned(degrees, 0, i / 4), k / 2]}
        for i in range(-4, 5)
        for k in range(5)
    ]
    models = [
        {"id": "a", "at": turned(degrees, -5, 0.125)},
        {"id": "b", "at": turned(degrees, 5, 0)},
    ]
    matrix = ONE_WAY.sight_matrix(table(terrain, [m | {"at": [*m["at"], 0]} for m in models]))
    assert matrix.hidden[0, 1] == matrix.hidden[1, 0] == 1
    assert not matrix.visible[0, 1]
    assert not matrix.visible[1, 0]


def test_nothing_is_seen_into_or_out_of_a_closed_mesh(tmp_path, ring):
    trimesh.creation.icosphere(5, radius=3).export(tmp_path / "ball.stl")
    ball = {"id": "ball", "mesh": {"file": str(tmp_path / "ball.stl"), "units": "in"}}
    around = np.random.default_rng(0).uniform([0, 0, 0], [18, 48, 12], (60, 3))
    models = [{"id": f"m{i}", "at": at} for i, at in enumerate(around)]
    for shape in {}, {"figure": ring}:
        inside = {"id": "inside", "at": [24, 24, 2]} | shape
        scene = table([ball | {"at": [24, 24]}], [inside, *models])
        visible = geom.rules("warsurge", models_block=False).sight_matrix(scene).visible
        assert not visible[0, 1:].any()
        assert not visible[1:, 0].any()
        assert visible[1, 2:].all()


def test_a_part_that_pokes_through_a_wall_is_not_seen():
    scene = table([{"id": "wall", "box": [0.1, 8, 5], "at": [19.7, 10]}])
    ruling = ONE_WAY.sight(scene.move("b", at=(20, 10, 0)), "a", "b")
    assert (ruling.visible, ruling.hidden) == (False, 1)


def test_a_part_that_a_wall_cuts_off_is_not_counted_as_hidden():
    scene = table([{"id": "wall", "box": [30, 2, 5], "at": [20, 11.2]}])
    scene = scene.move("a", at=(10, 9.6, 0)).move("b", at=(20, 10, 0))
    assert RULES.sight(scene, "a", "b").hidden < ACCURACY


@pytest.mark.parametrize("base", [1, {"oval": [3, 1]}, {"rect": [3, 1]}])
def test_touching_a_wall_or_a_floor_hides_nothing(base):
    terrain = [
        {"id": "wall", "box": [30, 1, 5], "at": [20, 11]},
        {"id": "floor", "box": [30, 4, 1], "at": [20, 8.5]},
    ]
    models = [{"id": "a", "at": [10, 10, 1]}, {"id": "b", "at": [20, 10, 1], "base": base}]
    assert RULES.sight(table(terrain, models), "a", "b").hidden == 0


@pytest.mark.parametrize("base", [4, {"oval": [4, 7]}, {"rect": [4, 7]}])
@pytest.mark.parametrize(
    ("eye", "blocker"),
    [
        ([17.7, 10, 0], {"box": [0.02, 9, 1.7], "at": [17.9, 10]}),
        ([17.7, 11, 0], {"box": [0.02, 0.2, 9], "at": [17.9, 11]}),
        ([20, 10, 3.1], {"box": [9, 9, 0.02], "at": [24.8, 10, 3.05]}),
        ([20.5, 11, 9], {"box": [1, 9, 0.1], "at": [20, 10, 6]}),
        ([17.9, 10, 9], {"box": [9, 0.7, 0.1], "at": [20, 10, 6]}),
        ([20, 10, 40], {"box": [1, 9, 0.1], "at": [20.4, 10, 6]}),
    ],
)
def test_shares_are_right_from_very_near_and_from_overhead(base, eye, blocker):
    models = [
        {"id": "a", "at": eye, "base": 0.3},
        {"id": "b", "at": [20, 10, 0], "base": base, "height": 3},
    ]
    assert worst_error(table([{"id": "screen"} | blocker], models)) < ACCURACY


@pytest.mark.parametrize("eye", [[20, 10, 0], [20.4, 10.3, 2], [22.5, 10, 0]])
def test_shares_are_right_from_underneath(eye):
    models = [{"id": "a", "at": eye}, {"id": "b", "at": [20, 10, 6], "base": 4}]
    assert (
        worst_error(table([{"id": "beam", "box": [9, 1, 0.1], "at": [20, 10, 5]}], models)) < 0.01
    )


def test_a_spot_is_wholly_seen_or_wholly_hidden():
    scene = table([{"id": "wall", "box": [0.2, 6, 1], "at": [15, 10]}])
    behind, beyond = (ONE_WAY.sight(scene, "a", spot) for spot in ([16, 10], [40, 14]))
    assert (behind.visible, behind.hidden, behind.hidden_by) == (False, 1, {"wall": 1})
    assert [line.blockers for line in behind.lines] == [["wall"]]
    assert (beyond.visible, beyond.hidden, beyond.hidden_by) == (True, 0, {})


def test_a_spot_sees_from_the_ground():
    scene = table([{"id": "wall", "box": [0.02, 6, 0.5], "at": [15, 10]}])
    assert ONE_WAY.sight(scene, [10.5, 10], "b").hidden == pytest.approx(0.51, abs=0.015)


def test_turning_the_table_changes_no_share(ring):
    def shares(degrees):
        terrain = [{"id": "wall", "box": [0.3, 5, 1.1], "at": [24, 24], "rotation": degrees + 20}]
        shapes = [{}, {"base": {"oval": [2, 1]}}, {"base": {"rect": [2, 1]}}, {"figure": ring}]
        places = [(-9, 0), (-4, 1), (4, -1), (9, 0.5)]
        models = [
            {"id": f"m{i}", "at": turned(degrees, *at), "facing": degrees + 40 * i} | shape
            for i, (at, shape) in enumerate(zip(places, shapes, strict=True))
        ]
        return RULES.sight_matrix(table(terrain, models)).hidden

    first = shares(0)
    assert ((first > 0.05) & (first < 0.95)).sum() >= 6
    for degrees in 90, 33.3, 180, 287:
        assert shares(degrees) == pytest.approx(first, abs=0.002)


def test_the_matrix_matches_single_rulings_at_any_thread_count(ring):
    random = np.random.default_rng(9)
    scene = layouts.scattered(random, boxes(random), [ring], count=26)
    one, *more = (RULES.sight_matrix(scene, threads=n) for n in (1, 2, 5))
    for matrix in more:
        assert np.array_equal(matrix.hidden, one.hidden)
        assert np.array_equal(matrix.visible, one.visible)
    for i, j in itertools.permutations(range(12), 2):
        ruling = RULES.sight(scene, one.ids[i], one.ids[j])
        assert ruling.hidden == pytest.approx(one.hidden[i, j], abs=1e-6)
        assert ruling.visible == one.visible[i, j]

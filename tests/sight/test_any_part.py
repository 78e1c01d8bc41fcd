"""Sight from any part of a body to any part of another."""

import numpy as np
import pytest
import shapely
import trimesh

import geom
from geom.games import Blockers
from geom.scene.scene import packed_scene
from geom.sight.facts import Optics
from geom.sight.pair import Pair
from tests import reference
from tests.games.crowded_tables import crowded_table
from tests.sight.facts import assert_arrays_agree, pair
from tests.support import STANDARD_PAIR, table

A, B = STANDARD_PAIR


def block(name, x, y, z):
    """A box that spans three ranges."""
    size = [high - low for low, high in (x, y, z)]
    return {"id": name, "box": size, "at": [sum(x) / 2, sum(y) / 2, z[0]]}


def level_slit(z, width, x=(12, 18)):
    return [block("under", x, (5, 15), (0, z)), block("over", x, (5, 15), (z + width, 5))]


def upright_slit(y, width, x=(12, 18)):
    return [block("south", x, (5, y), (0, 5)), block("north", x, (y + width, 15), (0, 5))]


@pytest.mark.parametrize(
    "terrain",
    [level_slit(z, 0.05) for z in (0.33, 0.61, 1.37)]
    + [upright_slit(y, 0.05) for y in (9.69, 10.17, 10.31)],
)
def test_a_deep_slit_is_found_that_the_eye_and_five_points_miss(terrain):
    view = pair(table(terrain))
    assert (view.seen_either_way, view.blocked_lines) == (False, 5)
    assert view.any_part_seen
    assert not view.wholly_seen


def test_slits_that_do_not_line_up_show_nothing():
    far = [piece | {"id": f"far-{piece['id']}"} for piece in level_slit(1.5, 0.1, (16, 18))]
    assert not pair(table(level_slit(0.5, 0.1, (12, 14)) + far)).any_part_seen


@pytest.mark.parametrize(("height", "seen"), [(1.97, True), (2.01, False)])
def test_two_heads_see_each_other_over_a_wall_that_is_above_their_eyes(height, seen):
    view = pair(table([block("wall", (12, 18), (5, 15), (0, height))]))
    assert not view.seen_either_way
    assert view.any_part_seen == seen


def test_the_game_s_blockers_are_honoured():
    hedge = block("hedge", (14, 15), (5, 15), (0, 5)) | {"kind": "soft"}
    assert not pair(table([hedge])).any_part_seen
    assert pair(table([hedge]), ignored_kinds=frozenset({"soft"})).wholly_seen
    giant = {"id": "giant", "at": [15, 10], "base": 3, "height": 4, "tags": ["hidden"]}
    scene = table([], [A | {"unit": "u"}, B, giant | {"side": "red", "unit": "u"}])
    assert not pair(scene).any_part_seen
    for blockers in (
        {"models": False},
        {"squadmates": False},
        {"ignored_tags": frozenset({"hidden"})},
    ):
        assert pair(scene, **blockers).wholly_seen


@pytest.mark.parametrize("x", [10.5, 10.3])
def test_a_part_that_touches_or_pokes_through_a_wall_does_not_see(x):
    outline = [[x, 5], [x + 0.05, 5], [x + 0.05, 15], [x, 15]]
    assert not pair(
        table([{"id": "wall", "prism": {"outline": outline, "height": 5}}])
    ).any_part_seen


def test_the_tips_of_two_figures_see_each_other(tmp_path):
    trimesh.creation.cone(12.7, 50.8, sections=8).export(cone := tmp_path / "cone.stl")
    models = [model | {"figure": str(cone)} for model in STANDARD_PAIR]
    for height, seen in (1.85, True), (2.02, False):
        view = pair(table([block("wall", (11, 19), (5, 15), (0, height))], models))
        assert (view.seen_either_way, view.any_part_seen) == (False, seen)


def test_any_part_sees_a_spot():
    scene = table([block("wall", (11, 12), (5, 10.2), (0, 5))], [A])
    assert not pair(scene, "a", [20, 10]).seen
    assert pair(scene, "a", [20, 10]).wholly_seen
    assert pair(scene, [20, 10], "a").any_part_seen
    assert not pair(scene, [20, 10], "a").wholly_seen
    assert not pair(scene, "a", [20, 6]).any_part_seen


def test_the_whole_is_seen_by_parts_together():
    post = table([block("post", (11, 11.2), (9.8, 10.2), (0, 5))])
    assert pair(post).hidden == 1
    assert pair(post).wholly_seen
    kerb = table([block("kerb", (19, 19.4), (5, 15), (0, 0.3))])
    assert not pair(kerb).wholly_seen
    assert pair(kerb, "b", "a").wholly_seen
    assert pair(table([block("behind", (20.5, 21), (5, 15), (0, 5))])).wholly_seen


def _surface(model, random, count):
    """Random points on the side and top of a plain body, drawn in by contact."""
    angles = random.uniform(0, 2 * np.pi, count)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    ((shape, size),) = model["base"].items()
    if shape == "rect":
        ring /= np.abs(ring).max(axis=1, keepdims=True)
    up = np.clip(random.uniform(-0.1, 1.1, count), 0.002, 1) * model["height"]
    points = np.column_stack([ring * (np.divide(size, 2) - 0.02), up])
    return reference.placed({"at": model["at"], "rotation": model["facing"]}, points)


def _clear_count(terrain, starts, ends):
    """How many of the lines from each start to each end miss every box."""
    is_clear = np.ones((len(starts), len(ends)), bool)
    for piece in terrain:
        turn = reference.placed({"rotation": piece["rotation"]}, np.eye(3))
        p, q = ((points - piece["at"]) @ turn.T for points in (starts, ends))
        enter, leave = 0, 1
        for axis, size in enumerate(piece["box"]):
            low, span = (
                (0 if axis == 2 else -size / 2) - p[:, axis, None],
                q[:, axis] - p[:, axis, None],
            )
            with np.errstate(all="ignore"):
                one, other = low / span, (low + size) / span
            enter, leave = np.fmax(enter, np.fmin(one, other)), np.fmin(leave, np.fmax(one, other))
        is_clear &= enter > leave
    return is_clear.sum()


def _cluttered(random):
    models = [
        model
        | {"at": [model["at"][0], 10, random.choice([0, 0, 1])], "facing": random.uniform(0, 360)}
        | {"base": {random.choice(["oval", "rect"]).item(): [random.uniform(1, 2.5), 1]}}
        | {"height": random.uniform(1, 2.5)}
        for model in STANDARD_PAIR
    ]
    terrain = [
        {"id": f"p{i}", "box": random.uniform([0.2, 0.8, 0.8], [1, 2.5, 2.5]).tolist()}
        | {"at": [*random.uniform([13, 8.8], [17, 11.2]), random.choice([0, 0, 1.2])]}
        | {"rotation": random.uniform(0, 360)}
        for i in range(7)
    ]
    return terrain, models


def test_it_finds_what_dense_lines_find_and_only_by_a_line_that_is_clear():
    random, tally = np.random.default_rng(1), {"unseen": 0, "past the eye": 0}
    for _ in range(120):
        terrain, models = _cluttered(random)
        # The first is a flat footprint to geom, and a tower to the oracle.
        first, (length, width, _) = terrain[0], terrain[0]["box"]
        scene = table(
            [first | {"kind": "ruins", "box": [length, width, 0.01]}, *terrain[1:]], models
        )
        first |= {"box": [length, width, 50], "at": [*first["at"][:2], -1]}
        view = pair(scene, footprints="ruins")
        assert view.any_part_seen == pair(scene, "b", "a", footprints="ruins").any_part_seen
        if not view.any_part_seen:
            tally["unseen"] += 1
            assert not view.seen_either_way
            assert _clear_count(terrain, *(_surface(m, random, 300) for m in models)) == 0
        elif not view.seen_either_way:
            tally["past the eye"] += 1
            (line,) = view.lines_between_parts
            assert not reference.lines(
                reference.triangles(terrain), [line.start], [line.end]
            ).blocked[0]
            for model, point in zip(models, (line.start, line.end), strict=True):
                assert scene.models[model["id"]].footprint.covers(shapely.Point(point[:2]))
                assert -1e-4 <= point[2] - model["at"][2] <= model["height"] + 1e-4
    assert min(tally.values()) >= 10, tally


def test_arrays_agree_with_single_pairs(tmp_path):
    scene = crowded_table(3, tmp_path)
    seen, some, whole = np.moveaxis(
        assert_arrays_agree(
            scene,
            lambda view: np.stack(
                np.broadcast_arrays(view.seen, view.any_part_seen, view.wholly_seen), axis=-1
            ),
        ),
        -1,
        0,
    )
    assert (some == some.T).all()
    assert (some >= seen | seen.T | whole).all()
    assert whole.sum() < some.sum() < some.size
    assert (some > seen | seen.T).any()


def test_built_in_rulings_gain_no_lines():
    ruling = geom.rules("warsurge").sight(table(level_slit(0.61, 0.05)), "a", "b")
    assert not ruling.visible
    assert ruling._pair.lines_between_parts == []


def test_between_two_spots_any_part_is_seen_only_as_the_one_line_is():
    scene = geom.load({"models": [{"id": "m", "at": [3.5, 3], "base": 1, "height": 2}]})
    view = Pair(packed_scene(scene), Optics(Blockers()), [12, 14, 0], [4, 3, 0])
    assert view.any_part_seen == view.seen

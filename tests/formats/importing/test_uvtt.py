import json
import re

import numpy as np
import pytest
import shapely

import geom
from geom.scene.editing.patch import patched


def points(line):
    return [{"x": x, "y": y} for x, y in line]


def door(*ends, closed=True):
    return {"bounds": points(ends), "closed": closed}


def vtt(walls=(), doors=(), objects=(), origin=(0, 0)):
    return {
        "resolution": {"map_origin": points([origin])[0], "map_size": {"x": 10, "y": 8}},
        "line_of_sight": [*map(points, walls)],
        "objects_line_of_sight": [*map(points, objects)],
        "portals": list(doors),
    }


def is_blocked(scene, start, end, z=1):
    return scene.blocked([[*start, z]], [[*end, z]])[0]


def assert_blocks_as_drawn(scene, lines):
    """Random sight lines that cross a drawn line are blocked, and those well clear are not."""
    ends = np.random.default_rng(0).uniform((0, 0, 1), (*scene.table, 1), (4000, 2, 3))
    ends[:, 1] = ends[:, 0] + (ends[:, 1] - ends[:, 0]) / 3
    sights, drawn = shapely.linestrings(ends[..., :2]), shapely.MultiLineString(lines)
    is_free = ~shapely.dwithin(drawn, shapely.points(ends[..., :2]), 0.26).any(axis=1)
    blocked = scene.blocked(ends[:, 0], ends[:, 1])
    crosses = shapely.intersects(drawn, sights) & is_free
    assert crosses.sum() > 50
    assert blocked[crosses].all()
    assert not blocked[~shapely.dwithin(drawn, sights, 0.26)].any()


def test_the_origin_is_subtracted_and_y_flipped(imported):
    source = vtt([[(21, 31), (24, 31)]], origin=(20, 30))
    scene, report = imported(source, "--cell", "2", "--height", "50.8mm")
    assert scene.table == (20, 16)
    assert scene.terrain["wall-1"].bounds == pytest.approx(np.array([[2, 13.9, 0], [8, 14.1, 2]]))
    assert not any("--" in note for note in report["assumed"])


@pytest.mark.parametrize(
    "walls", [[[(1, 1), (4, 4)], [(5, 5), (7, 7)]], [[(1, 1), (7, 7)]]], ids=["gap", "through"]
)
def test_a_doubled_door_opens_as_one_and_closes_without_a_crack(imported, walls):
    scene, report = imported(vtt(walls, [door((4, 4), (5, 5), closed=False), door((5, 5), (4, 4))]))
    assert list(scene.openings) == ["door-1"]
    assert report["skipped"] == {"the map's door 2": "doubles another door."}
    along = np.concatenate([np.linspace(-0.01, 0.01, 201) + end for end in (4, 4.5, 5)])
    middles = np.column_stack([along, 8 - along, np.ones_like(along)])
    across = middles - (1, 1, 0), middles + np.array([1, 1, 0])
    assert scene.blocked(*across).all()
    is_inside = (along > 4.003) & (along < 4.997)
    assert not scene.open("door-1").blocked(*across)[is_inside].any()


def test_a_wall_that_meets_a_doorway_is_not_cut(imported):
    scene, _ = imported(vtt([[(4, 1), (4, 7)]], [door((4, 4), (5, 4), closed=False)]))
    assert scene.openings["door-1"].open
    assert is_blocked(scene, (3, 4), (4.5, 4))


def test_a_cave_of_short_segments_is_one_tight_wall(imported):
    angles = np.linspace(0, 2 * np.pi, 1500, endpoint=False)
    radii = 3 + 0.4 * np.sin(7 * angles) + np.random.default_rng(2).uniform(-0.02, 0.02, 1500)
    ring = np.column_stack([5 + radii * np.cos(angles), 4 + radii * np.sin(angles)])
    segments = np.stack([ring, np.roll(ring, 1, axis=0)], axis=1)
    scene, _ = imported(vtt(segments.tolist()))
    assert len(scene.terrain) == 1
    assert_blocks_as_drawn(scene, (segments * (1, -1) + (0, 8)).tolist())


def test_a_wall_of_very_many_corners_is_split_with_no_gap(imported):
    turns = np.linspace(0, 24 * np.pi, 2500)
    radii = 0.5 + turns / 23 + 0.02 * (-1) ** np.arange(2500)
    spiral = np.column_stack([5 + radii * np.cos(turns), 4 + radii * np.sin(turns)])
    scene, _ = imported(vtt([spiral.tolist()]))
    plan = shapely.union_all([piece.shadow for piece in scene.terrain.values()])
    assert len(scene.terrain) > 1
    assert plan.buffer(0.02).covers(shapely.LineString(spiral[1:-1] * (1, -1) + (0, 8)))


def test_what_is_outside_the_map_is_cut_off_and_listed(imported):
    walls = [[(20, 1), (30, 1)], [(5, 4), (15, 4)], [(0, 0), (0, 8)], [(2, 2), (2, 2)]]
    scene, report = imported(vtt(walls, [door((20, 1), (21, 1))]))
    assert len(scene.terrain) == 2
    assert max(piece.bounds[1, 0] for piece in scene.terrain.values()) == 10
    named = {f"the map's {each}" for each in ("wall 1", "wall 4", "door 1")}
    named.add("part of the map's wall 2")
    assert set(report["skipped"]) == named


def test_closed_objects_are_solid_even_if_they_cross_themselves(imported):
    bow = [(1, 1), (3, 3), (3, 1), (1, 3), (1, 1.01)]
    scene, _ = imported(vtt(objects=[bow, [(6, 1), (8, 1), (8, 3)]]))
    assert [piece.form.solid_key for piece in scene.terrain.values()] == ["prism", "prism", "wall"]


@pytest.mark.parametrize("name", ["academy_north", "headmaster_v02", "sample_map"])
def test_sample_maps_block_as_drawn(shared, imported, name):
    path = shared / f"samples/uvtt/{name}.dd2vtt"
    data, (scene, _) = json.loads(path.read_bytes()), imported(path)
    origin, doors = data["resolution"]["map_origin"], [p["bounds"] for p in data["portals"]]
    lines = [
        [(p["x"] - origin["x"], scene.table[1] - p["y"] + origin["y"]) for p in line]
        for line in data["line_of_sight"] + data.get("objects_line_of_sight", []) + doors
    ]
    for opening in scene.openings:
        scene = scene.close(opening)
    assert_blocks_as_drawn(scene, lines)


@pytest.mark.parametrize(
    "walls",
    [
        [[(5, 0), (5, 3)], [(5, 4), (5, 8)]],
        [[(0, 3), (10, 3)], [(0, 4), (10, 4)]],
    ],
    ids=["in a wall", "across a corridor"],
)
def test_the_warning_of_narrow_doors_agrees_with_a_move(imported, walls):
    def outcome(cell):
        source = vtt(walls, [door((5, 3), (5, 4), closed=False)])
        scene, report = imported(source, "--cell", cell)
        scene = scene.add(models=[{"id": "a", "at": [3 * cell, 4.5 * cell]}])
        move = geom.rules("warsurge").move(scene, "a", [[7 * cell, 4.5 * cell]], allowance=12)
        return move.legal, [warning["text"] for warning in report["warnings"]]

    is_legal, (text,) = outcome(1)
    assert not is_legal
    assert "door-1" in text
    cell = float(re.search(r"cells of ([\d.]+) in", text)[1])
    assert outcome(cell) == (True, [])
    assert not outcome(cell - 0.1)[0]


def test_scaling_as_the_warning_says_is_like_importing_with_that_cell(imported):
    walls = [[(5, 0), (5, 3)], [(5, 4), (5, 8), (1, 6)]]
    source = vtt(walls, [door((5, 3), (5, 4), closed=False), door((1, 1), (2, 2))])
    scene, report = imported(source)
    (factor,) = (warning["scale"] for warning in report["warnings"])
    scaled, (wanted, _) = patched(scene, {"scale": factor}), imported(source, "--cell", factor)
    assert scaled.table == wanted.table
    for name, piece in wanted.terrain.items():
        assert scaled.terrain[name].bounds == pytest.approx(piece.bounds, abs=0.005)
    for name, opening in wanted.openings.items():
        assert scaled.openings[name][5:] == pytest.approx(opening[5:], abs=0.005)


@pytest.mark.parametrize(
    "outline", [[(5, 1), (5, 7)], [(5, 1), (5, 7), (9, 7), (9, 1), (5, 1)]], ids=["wall", "hut"]
)
def test_an_object_drawn_through_a_doorway_is_cut(imported, outline):
    scene, _ = imported(vtt(doors=[door((5, 3), (5, 5), closed=False)], objects=[outline]))
    assert not is_blocked(scene, (1, 4), (7, 4))
    assert is_blocked(scene, (1, 2), (7, 2))
    assert is_blocked(scene.close("door-1"), (1, 4), (7, 4))


def test_a_pillar_at_the_end_of_a_door_stays_solid(imported):
    pillar = [(5, 1), (5, 3.1), (7, 3.1), (7, 1), (5, 1)]
    scene, _ = imported(vtt(doors=[door((5, 3), (5, 5))], objects=[pillar]))
    assert scene.terrain["object-1"].form.prism

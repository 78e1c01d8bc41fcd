"""What is settled in plan agrees with shapely, and with looking from every viewpoint."""

import numpy as np
import pytest
import shapely

from geom.games import Blockers
from geom.measure.body_batch import BodyBatch
from geom.scene.scene import packed_scene
from geom.sight import any_part, clear_lines
from geom.sight.facts import THERE, Optics, View
from geom.sight.pieces import Pieces
from tests.sight.facts import assert_arrays_agree, pair
from tests.sight.test_pieces import area, plot
from tests.support import STANDARD_PAIR, table

A, B = STANDARD_PAIR
POSES = [(0, 1), (90, 1), (37, 1), (0, -1), (205, -1)]
"""Degrees to turn a table about its middle; and -1 to mirror it first."""


def posed(outlines, models, degrees, hand):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))

    def moved(points):
        return (((np.array(points) - 15) * (1, hand)) @ [[cos, sin], [-sin, cos]] + 15).tolist()

    return table(
        [area(f"r{i}", moved(outline)) for i, outline in enumerate(outlines)],
        [m | {"at": moved(m["at"]), "facing": hand * m.get("facing", 0) + degrees} for m in models],
    )


def random_base(random):
    return {random.choice(["oval", "rect"]).item(): [random.uniform(1, 3.5), 1]}


def stars(random, count, size, low, high):
    angles = np.radians(np.arange(0, 360, 45))
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    return ring * random.uniform(0.2, size, (count, 8, 1)) + random.uniform(
        low, high, (count, 1, 2)
    )


def every_pair_of(scene, **blockers):
    pairs = np.column_stack(np.triu_indices(len(scene.models)))
    return View(BodyBatch.of(packed_scene(scene)), Optics(Blockers(**blockers)), pairs, 1)


@pytest.mark.parametrize(("degrees", "hand"), POSES)
@pytest.mark.parametrize(("width", "is_open"), [(0.003, True), (-0.003, False)])
def test_a_narrow_way_between_two_prongs_is_found(width, is_open, degrees, hand):
    """The only lines run close along y = 10.123, since two prongs press on it from each side."""
    north, south = 10.123 + width / 2, 10.123 - width / 2
    upper = [[12, 13], [12, north], [13, 12], [17, 12], [18, north], [18, 12.5], [23, 12.5]]
    lower = [[23, 8], [19, 8], [18.5, south], [18, 8], [13, 8], [12.5, south], [12, 7], [24, 7]]
    view = pair(
        posed([[*upper, *lower, [24, 13]]], STANDARD_PAIR, degrees, hand), footprints="ruins"
    )
    assert view.pieces("ruins").cuts_every_line.tolist() == [not is_open]
    assert view.any_part_seen == is_open
    if is_open:
        (line,) = view.lines_between_parts
        assert not view.hits(line.start, line.end)


def test_the_lines_between_bases_that_cross_agree_with_shapely():
    one = A | {"at": [11.68, 10.77], "facing": 35, "base": {"rect": [3.3, 1.85]}}
    other = B | {"at": [11.49, 11.17, 5], "facing": 106, "base": {"rect": [3.9, 1.25]}}
    outlines = stars(np.random.default_rng(0), 300, 3, 8, 15)
    scene = table([area(f"r{i}", each.tolist()) for i, each in enumerate(outlines)], [one, other])
    bases = [model.footprint.buffer(-0.018) for model in scene.models.values()]
    ruins, polygons = pair(scene).pieces("ruins"), shapely.polygons(outlines)
    meets_hull = shapely.intersects(polygons, shapely.union(*bases).convex_hull)
    np.testing.assert_array_equal(ruins.cuts_any_line, meets_hull)
    covers_shared = shapely.covers(polygons, shapely.intersection(*bases))
    assert not (ruins.cuts_every_line & ~covers_shared).any()


def test_a_base_half_in_a_footprint_has_uncut_lines_to_itself():
    for x in (5, 10), (10, 15):
        ruins = pair(table([plot("ruin", x, (5, 15))]), "a", "a").pieces("ruins")
        assert (ruins.cuts_any_line[0], ruins.cuts_every_line[0]) == (True, False)


def test_footprints_that_block_agree_with_shapely_in_every_pose():
    random, tally = np.random.default_rng(0), np.zeros(2, int)
    for _ in range(25):
        models = [
            m | {"at": [x, 15], "facing": random.uniform(0, 360), "base": random_base(random)}
            for m, x in ((A, 9), (B, 21))
        ]
        outlines = stars(random, 3, 1.3, (12.5, 13), (17.5, 17))
        answers = set()
        for pose in POSES:
            scene = posed(outlines, models, *pose)
            view = pair(scene, footprints="ruins")
            answers.add((bool(view.any_part_seen), *view.pieces("ruins").cuts_every_line))
        assert len(answers) == 1
        ruins = shapely.union_all([piece.footprint for piece in scene.terrain.values()])
        bases = [model.footprint for model in scene.models.values()]
        looks = view._looks(slice(None), THERE, False)
        verdicts, (line,) = clear_lines.settle_pairs(looks, view._panes, 1)
        assert verdicts.tolist() == [view.any_part_seen]
        if view.any_part_seen:
            assert not ruins.intersects(shapely.LineString(line))
            assert shapely.covers(bases, shapely.points(line)).all()
        else:
            p, q = (shapely.get_coordinates(b.buffer(-0.021).segmentize(0.1)) for b in bases)
            lines = shapely.linestrings(np.stack(np.broadcast_arrays(p[::2, None], q[::2]), 2))
            shapely.prepare(ruins)
            assert shapely.intersects(ruins, lines).all()
        tally[int(view.any_part_seen)] += 1
    assert tally.min() >= 5, tally


def _walled_table(seed):
    random = np.random.default_rng(seed)
    terrain = [area(f"r{i}", each.tolist()) for i, each in enumerate(stars(random, 4, 3, 6, 24))]
    for i in range(6):
        wall = {"path": [[0, 0], [4, 0], [4, 3]], "height": random.uniform(0.8, 2)}
        if i % 2:
            wall |= {"height": 3, "windows": [[2, 0]]}
        at = [*random.uniform(6, 24, 2), 1 if i == 0 else 0]
        terrain.append({"id": f"w{i}", "wall": wall, "at": at, "rotation": random.uniform(0, 360)})
    models = [
        {"id": f"m{i}", "at": [*random.uniform(3, 27, 2), 0 if i % 5 else 2]}
        | {"base": random_base(random), "facing": 50 * i, "height": random.uniform(0.6, 2.5)}
        for i in range(20)
    ]
    scene = table(terrain, models)
    crowded = packed_scene(scene).bodies["is_crowded"]
    return scene.remove(*(model["id"] for model in np.array(models)[crowded > 0][1:]))


@pytest.mark.parametrize("seed", range(3))
def test_settling_finds_what_looking_finds(seed, monkeypatch):
    def unsettled(looks, panes, points, owners, enough, threads):
        return clear_lines.Settled(np.full(len(owners), clear_lines.UNSETTLED), None)

    def facts():
        view = every_pair_of(scene, footprints="ruins")
        return view.any_part_seen, view.wholly_seen, view.pieces("cover").hides

    scene = _walled_table(seed)
    view = every_pair_of(scene, footprints="ruins")
    verdicts = clear_lines.settle_pairs(view._looks(slice(None), THERE, False), view._panes, 1)[0]
    assert np.mean(verdicts == clear_lines.UNSETTLED) < 0.2
    quick = facts()
    for module in clear_lines, any_part:
        monkeypatch.setattr(module, "settle_points", unsettled)
    monkeypatch.setattr(Pieces, "_parts_them", property(lambda self: self._cuts < 0))
    slow = facts()
    np.testing.assert_array_equal(quick[2], slow[2])
    for found, expected in zip(quick, slow, strict=True):
        assert 0 < found.sum() < found.size
        assert (found >= expected).all()
        assert (found > expected).sum() <= 2  # Slivers that fall between an eye's samples.


def test_arrays_agree_with_single_pairs_among_walls():
    scene = _walled_table(3)
    scene = scene.remove(*list(scene.models)[9:])
    found = assert_arrays_agree(
        scene,
        lambda view: np.stack([view.any_part_seen, view.wholly_seen], axis=-1),
        footprints="ruins",
    )
    assert np.ptp(found * 1, axis=(0, 1)).all()


def test_panes_cover_a_wall_but_not_its_window():
    wall = {"path": [[0, 0], [6, 0]], "height": 3, "thickness": 0.5, "windows": [[2, 0]]}
    scene = table([{"id": "wall", "wall": wall, "at": [15, 5, 1], "rotation": 90}])
    rows = pair(scene)._panes.rows
    west = rows[np.isclose(rows[:, :2, 0], 14.75).all(axis=1)]
    found = shapely.union_all(
        shapely.box(west[:, 0, 1], west[:, 2, 0], west[:, 1, 1], west[:, 2, 1])
    )
    expected = shapely.box(5, 1, 11, 4) - shapely.box(6.5, 1.75, 7.5, 2.75)
    assert (found ^ expected).area < 1e-6


def test_two_spots_on_a_footprint_s_edge_see_across_it():
    view = pair(
        table([plot("ruin", (14, 16), (5, 15))], []), [16, 10], [15, 15], footprints="ruins"
    )
    assert view.seen
    assert view.any_part_seen
    assert not view.pieces("ruins").hides.any()

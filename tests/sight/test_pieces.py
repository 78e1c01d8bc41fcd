"""Facts piece by piece, and footprints that stop lines."""

import numpy as np
import pytest
import shapely

import geom
from tests.games.crowded_tables import crowded_table
from tests.sight.facts import assert_arrays_agree, pair
from tests.support import STANDARD_PAIR, table

A, B = STANDARD_PAIR


def area(name, outline, kind="ruins"):
    return {"id": name, "kind": kind, "area": {"outline": outline, "height": 0.1}}


def plot(name, x, y, kind="ruins"):
    return area(name, [[x[0], y[0]], [x[1], y[0]], [x[1], y[1]], [x[0], y[1]]], kind)


def test_which_footprints_cut_which_lines():
    prongs = [[13, 9.9], [14, 9.9], [14, 12], [25, 12], [25, 8], [17, 8], [17, 10.3], [16, 10.3]]
    terrain = [
        plot("across", (14, 16), (5, 15)),
        plot("half", (14, 16), (10, 15)),
        plot("speck", (15, 15.1), (10.2, 10.3)),
        plot("alongside", (5, 25), (10.5, 15)),
        plot("behind", (20.5, 22), (5, 15)),
        plot("round-both", (5, 25), (5, 15)),
        area("prongs", [*prongs, [16, 7], [26, 7], [26, 13], [13, 13]]),
        plot("pond", (14, 16), (5, 15), "water"),
    ]
    ruins = pair(table(terrain)).pieces("ruins")
    assert ruins.cuts_any_line.tolist() == [True, True, True, False, False, True, True]
    assert ruins.cuts_every_line.tolist() == [True, False, False, False, False, True, True]
    assert ruins.count(ruins.cuts_every_line) == 3
    assert not ruins.any(ruins.cuts_every_line & ~ruins.cuts_any_line)


def test_a_base_that_only_touches_a_footprint_is_not_within_it():
    terrain = [plot(f"r{x}", (x, 30), (5, 15)) for x in (23, 20.5, 20.4, 19.6, 19.5)]
    target = pair(table(terrain)).pieces("ruins").target
    assert target.distance == pytest.approx([2.5, 0, 0, 0, 0], abs=1e-5)
    assert target.partly_within.tolist() == [False, False, True, True, True]
    assert target.wholly_within.tolist() == [False, False, False, False, True]
    spot = pair(table(terrain), [20, 10], "a").pieces("ruins").source
    assert spot.distance == pytest.approx([3, 0.5, 0.4, 0, 0], abs=1e-5)
    assert spot.wholly_within.tolist() == spot.partly_within.tolist() == [0, 0, 0, 1, 1]


def test_the_distance_from_each_base_to_where_the_line_crosses_a_piece():
    terrain = [
        plot("across", (12, 16), (5, 15)),
        plot("beside", (12, 16), (10.1, 15)),
        plot("round-a", (5, 13), (5, 15)),
        plot("behind", (21, 22), (5, 15)),
        area("slanting", [[13, 8], [17, 12], [17, 8]]),
    ]
    pieces, never = pair(table(terrain)).pieces("ruins"), np.inf
    assert pieces.crossing_from_source == pytest.approx([1.5, never, 0, never, 4.5])
    assert pieces.crossing_from_target == pytest.approx([3.5, never, 6.5, never, 2.5])
    back = pair(table(terrain), "b", "a").pieces("ruins")
    assert back.crossing_from_source == pytest.approx(pieces.crossing_from_target)


def test_footprints_agree_with_shapely():
    random, tally = np.random.default_rng(0), np.zeros(3, int)
    for _ in range(40):
        models = [
            model
            | {"at": random.uniform(5, 17, 2), "facing": random.uniform(0, 360)}
            | {"base": {random.choice(["oval", "rect"]).item(): [random.uniform(1, 5), 1]}}
            for model in STANDARD_PAIR
        ]
        angles = np.radians(np.arange(0, 360, 45))
        star = np.column_stack([np.cos(angles), np.sin(angles)])
        outlines = star * random.uniform(0.3, 4, (5, 8, 1)) + random.uniform(7, 15, (5, 1, 2))
        scene = table([area(f"r{i}", each.tolist()) for i, each in enumerate(outlines)], models)
        ruins, bases = pair(scene).pieces("ruins"), [m.footprint for m in scene.models.values()]
        inner = [base.buffer(-0.018) for base in bases]
        rims = [shapely.get_coordinates(base.segmentize(0.1))[::2] for base in inner]
        lines = shapely.linestrings(np.stack(np.broadcast_arrays(rims[0][:, None], rims[1]), 2))
        hull = shapely.union(*inner).convex_hull
        for i, outline in enumerate(shapely.polygons(outlines)):
            assert ruins.target.distance[i] == pytest.approx(outline.distance(bases[1]), abs=0.01)
            assert ruins.source.partly_within[i] == outline.intersects(inner[0])
            assert ruins.cuts_any_line[i] == outline.intersects(hull)
            shapely.prepare(outline)
            assert ruins.cuts_every_line[i] == shapely.intersects(outline, lines).all()
        tally += np.bincount(ruins.cuts_any_line * 1 + ruins.cuts_every_line, minlength=3)
    assert tally.min() >= 15


def test_a_piece_hides_by_itself_even_behind_another():
    terrain = [
        {"id": "tall", "box": [0.5, 6, 5], "at": [13, 10]},
        {"id": "low", "box": [0.5, 6, 1], "at": [19, 10]},
        {"id": "overlooked", "box": [0.5, 6, 1], "at": [11, 10]},
        {"id": "glass", "box": [0.5, 6, 5], "at": [15, 10], "traits": ["transparent"]},
        plot("rubble", (16, 17), (5, 15)),
    ]
    scene = table(terrain)
    assert pair(scene).pieces("cover").hides.tolist() == [True, True, False, False, False]
    assert pair(scene, footprints="ruins").pieces("cover").hides.tolist() == [1, 1, 0, 0, 1]
    assert not pair(scene, ignored_kinds=frozenset({"hard"})).pieces("cover").hides.any()


def test_with_no_such_pieces_nothing_holds():
    def fact(view):
        woods = view.pieces("woods")
        return woods.any(woods.hides | woods.cuts_any_line | (woods.target.distance > 1) | True)

    assert not assert_arrays_agree(table(), fact, footprints="woods").any()


def test_arrays_agree_with_single_pairs(tmp_path):
    def facts(view):
        cover = view.pieces("cover")
        each = [*cover.source, *cover.target, cover.cuts_any_line, cover.cuts_every_line]
        each += [cover.hides, cover.each(view.target.z), cover.each(cover.count(cover.hides))]
        return np.stack(np.broadcast_arrays(*each), axis=-1)

    found = assert_arrays_agree(crowded_table(1, tmp_path), facts, footprints="woods")
    assert np.ptp(found, axis=(0, 1, 2)).all()


def test_a_footprint_stops_the_eye_at_any_height_and_is_named():
    flyers = [model | {"at": [*model["at"], 200]} for model in STANDARD_PAIR]
    for models in STANDARD_PAIR, flyers:
        view = pair(table([plot("ruin", (14, 16), (10, 15))], models), footprints="ruins")
        assert view.hidden == pytest.approx(0.5, abs=0.01)
        assert view.from_the_eye.hidden_by == pytest.approx({"ruin": 0.5}, abs=0.01)
        assert [hit.point[0] for hit in view.hits((10, 11, 1), (20, 11, 1))] == [14]


def test_a_game_may_let_sight_by_in_one_direction_only():
    def out_of_it(view):
        return view.pieces("ruins").source.wholly_within

    scene = table([plot("ruin", (8, 12), (5, 15))])
    for name in "seen", "any_part_seen", "wholly_seen":
        found = assert_arrays_agree(
            scene,
            lambda view, name=name: getattr(view, name),
            footprints="ruins",
            sees_past=out_of_it,
        )
        assert found.tolist() == [[True, True], [False, True]]


def test_slips_are_named():
    scene = table([plot("ruin", (14, 16), (5, 15))])
    with pytest.raises(geom.GeomError, match='"ruins"'):
        pair(table()).pieces("runis")
    with pytest.raises(geom.GeomError, match="five lines"):
        _ = pair(scene, footprints="ruins").blocked_lines
    with pytest.raises(geom.GeomError, match="each piece"):
        assert_arrays_agree(
            scene, lambda v: v.seen, footprints="ruins", sees_past=lambda v: v.has_flyer
        )

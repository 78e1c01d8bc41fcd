"""Dragging, snapping, resizing, copying and mirroring, by patches."""

import numpy as np
import pytest
import shapely
import trimesh
from PIL import Image

import geom
from geom.scene.editing.patch import patched

ELL = [[0, 0], [5, 0], [5, 2], [2, 2], [2, 4], [0, 4]]
SOLIDS = {
    "box": {"box": [3, 1, 2]},
    "tilted": {"box": [3, 1, 2], "rotation": [20, 35, 50]},
    "cylinder": {"cylinder": {"diameter": 3, "height": 2}},
    "prism": {"prism": {"outline": ELL, "height": 2}, "area": {"outline": ELL[:3], "height": 3}},
    "wall": {"wall": {"path": ELL[:3], "height": 3, "doors": [[2, 0]], "windows": [[4, 0]]}},
    "building": {
        "building": {
            "size": [8, 6],
            "floors": 2,
            "walls": [[[1, -3], [1, 3]]],
            "doors": [{"id": "front", "at": [-2, -3], "open": True}, [1, 1]],
            "windows": [{"at": [4, 1], "floor": 2}],
            "hatches": [{"at": [-2, 1], "length": 2, "width": 1, "rotation": 30, "open": True}],
        }
    },
    "ruin": {"ruin": {"size": [8, 6], "windows": [[-3, -3]]}},
    "stairs": {"stairs": {"path": [[0, 0], [4, 3]], "height": 2}},
    "ramp": {"ramp": {"path": [[0, 0], [4, 3]], "height": 2}},
    "bridge": {"bridge": {"path": [[-4, -1], [4, 2]], "parapet": 0.5}},
    "hill": {"hill": {"size": [8, 6], "height": 1, "slope": 40}},
    "mound": {"hill": {"outline": ELL, "height": 1}},
    "mesa": {"hill": {"size": [8, 6], "height": 1, "top": [[0, 0], [2, 0], [0, 1]]}},
    "mesh": {"mesh": {"file": "wedge.stl"}},
    "fitted": {"mesh": {"file": "wedge.stl", "fit": {"height": 3}, "up": "y", "origin": "file"}},
    "trees": {"trees": {"size": [8, 6]}},
    "heightmap": {"heightmap": {"file": "moor.png", "size": [6, 4], "height": 2}},
}
NO_REFLECTION = "trees", "heightmap"


@pytest.fixture
def alone(tmp_path, monkeypatch):
    corners = [[0, 0, 0], [90, 0, 0], [20, 50, 0], [10, 10, 60]]
    trimesh.Trimesh(corners, [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]).export(
        tmp_path / "wedge.stl"
    )
    Image.fromarray(np.arange(12, dtype=np.uint8).reshape(3, 4) ** 2).save(tmp_path / "moor.png")
    monkeypatch.chdir(tmp_path)

    def scene(name):
        piece = {"id": "it", "at": [10, 9], "rotation": 25} | SOLIDS[name]
        return geom.load({"table": [48, 36], "terrain": [piece]})

    return scene


@pytest.mark.parametrize("name", SOLIDS)
@pytest.mark.parametrize(
    ("half", "by", "signs"),
    [
        ("west", "reflection", [-1, 1]),
        ("south", "reflection", [1, -1]),
        ("west", "rotation", [-1, -1]),
    ],
)
def test_an_image_blocks_just_the_images_of_the_lines_that_its_piece_does(
    alone, name, half, by, signs
):
    scene, patch = alone(name), {"mirror": {"half": half, "by": by}}
    if by == "reflection" and name in NO_REFLECTION:
        with pytest.raises(geom.GeomError, match=f'"it": .*{name}.* cannot be reflected'):
            patched(scene, patch)
        return

    def across(points):
        return (np.asarray(points) - [24, 18, 0]) * [*signs, 1] + [24, 18, 0]

    both = patched(scene, patch)
    piece, image = both.terrain.values()
    starts = np.random.default_rng(1).uniform(*piece.bounds, (4000, 3))
    ends = starts + np.random.default_rng(2).normal(0, 0.5, starts.shape)
    blocked = both.blocked(starts, ends)
    assert blocked.any()
    assert (both.blocked(across(starts), across(ends)) == blocked).all()
    outline = shapely.transform(piece.footprint, lambda xy: (xy - [24, 18]) * signs + [24, 18])
    assert (outline ^ image.footprint).area < 1e-6
    for old, new in zip(piece.openings, image.openings, strict=True):
        assert across(old.centre) == pytest.approx(new.centre)
        turn = np.angle(complex(*np.multiply(heading(old), signs)) / complex(*heading(new)))
        assert np.sin(turn if old.kind == "hatch" else turn / 2) == pytest.approx(0, abs=1e-9)
        assert old[5:] == new[5:]


def heading(opening):
    return np.cos(np.radians(opening.facing)), np.sin(np.radians(opening.facing))


@pytest.mark.parametrize("name", SOLIDS)
def test_every_solid_is_resized_in_its_own_frame(alone, name):
    scene = patched(alone(name), {"terrain": {"it": {"rotation": 90}}})
    by = [1.5, 1.5, 1.25] if name in ("cylinder", "stairs", "ramp", "bridge") else [2, 1.5, 1.25]
    old, new = (
        s.terrain["it"] for s in (scene, patched(scene, {"terrain": {"it": {"resize": by}}}))
    )
    grown = np.ptp(new.bounds, axis=0) / np.ptp(old.bounds, axis=0)
    has_fixed_parts = name in ("wall", "bridge", "trees")
    assert grown == pytest.approx([by[1], by[0], by[2]], rel=0.2 if has_fixed_parts else 1e-5)
    assert [each.width for each in new.openings] == [each.width for each in old.openings]


@pytest.fixture
def town():
    terrain = [
        {"id": "hill", "hill": {"size": [16, 16], "height": 1, "top": [12, 12]}, "at": [9, 9]},
        {
            "id": "house",
            "building": {"size": [6, 6], "floors": 2},
            "at": [9, 9],
            "rests_on": "hill",
        },
        {"id": "block", "box": [4, 4, 2], "at": [28, 8]},
        {"id": "crate", "box": [1, 1, 1], "at": [28, 28]},
    ]
    zone = {"id": "zone", "kind": "deployment", "side": "red", "outline": [[0, 0], [36, 0], [0, 6]]}
    models = [
        {"id": "a", "side": "red", "at": [20, 20]},
        {"id": "b", "side": "blue", "at": [24, 20]},
    ]
    return geom.load({"terrain": terrain, "models": models, "regions": [zone]})


@pytest.mark.parametrize(
    ("xy", "near", "support", "z"),
    [
        ([28, 8], None, "block", 2),
        ([30.3, 8], None, None, 0),
        ([9, 4.5], None, "hill", 1),
        ([9, 9], None, "house", 1),
        ([9, 9], 4, "house", 4),
        ([9, 9], 20, "house", 7),
    ],
)
def test_what_is_dragged_settles_on_what_is_under_it(town, xy, near, support, z):
    drag = {"drag": xy, "near": near}
    old, new = {"crate": drag}, {"new": drag | {"box": [1, 1, 1]}}
    for pieces in old, new:
        piece = patched(town, {"terrain": pieces}).terrain[next(iter(pieces))]
        assert (piece.rests_on, piece.at) == (support, pytest.approx((*xy, z)))
    for name in "a", "new":
        scene = patched(town, {"models": {name: drag}})
        assert scene.models[name].rests_on == support
        assert scene.position(name) == pytest.approx((*xy, z))


def test_a_piece_is_not_put_on_its_own_load_or_on_something_small(town):
    moved = patched(town, {"terrain": {"hill": {"drag": [9.5, 9]}, "block": {"drag": [28, 28]}}})
    assert [piece.at for piece in moved.terrain.values()][:3] == [
        (9.5, 9, 0),
        (9.5, 9, 1),
        (28, 28, 0),
    ]


def test_what_a_shrunken_support_no_longer_bears_comes_down(town):
    scene = patched(town, {"models": {"a": {"drag": [29.5, 8], "snap": 0}, "b": {"drag": [28, 8]}}})
    scene = patched(scene, {"terrain": {"block": {"resize": [0.3, 1, 2]}}})
    assert [scene.position(name) for name in "ab"] == [(29.5, 8, 0), (28, 8, 4)]


@pytest.mark.parametrize("base", ["30mm", {"oval": [3, 1.5]}, {"rect": [2, 1]}])
def test_a_snapped_base_touches_and_may_stand(town, base):
    town = patched(town, {"models": {"a": {"base": base, "facing": 20}}})
    for target, middle in ("b", [24, 20]), ("block", [28, 8]):
        for angle in np.random.default_rng(3).uniform(0, 2 * np.pi, 6):
            way = np.array([np.cos(angle), np.sin(angle)])
            xy = middle + way / np.abs(way).max() * (1.2 if target == "b" else 2.7)
            scene = patched(town, {"models": {"a": {"drag": xy.tolist(), "snap": 1.5}}})
            assert target in scene.near("a", within=0.005)
            assert geom.ask(scene, {"ask": "stand", "source": "a"})["legal"]
    far = patched(town, {"models": {"a": {"drag": [18, 20], "snap": 0.5}}})
    assert far.position("a") == (18, 20, 0)


def test_a_copy_has_openings_of_its_own_and_may_be_dragged_at_once(alone):
    patch = {"copy": {"twin": "it"}, "terrain": {"twin": {"drag": [30, 20]}}}
    scene = patched(alone("building"), patch)
    assert scene.terrain["twin"].at == (30, 20, 0)
    assert scene.openings["twin.door1"].open
    assert scene.openings["front"].piece == "it"


def test_mirroring_replaces_the_other_half_and_twice_is_as_once(town):
    patch = {"mirror": {"half": "south", "by": "rotation"}}
    once = patched(town, patch)
    assert "crate" not in once.terrain
    assert once.terrain["house-mirrored"].rests_on == "hill-mirrored"
    assert once.terrain["house-mirrored"].at == (27, 27, 1)
    assert once.regions["zone-mirrored"].side == "blue"
    twice = patched(once, patch)
    assert [p.form for p in twice.terrain.values()] == [p.form for p in once.terrain.values()]


@pytest.mark.parametrize(
    ("patch", "words"),
    [
        ({"copy": {"crate": "block"}}, 'copy.crate: the id "crate" is already taken'),
        ({"copy": {"x": "blok"}}, 'Did you mean "block"'),
        ({"terrain": {"block": {"resize": [1, 0, 1]}}}, "terrain.block.resize: .* will not do"),
        ({"terrain": {"house": {"resize": [0.01, 1, 1]}}}, "terrain.house.building: .*no room"),
        ({"terrain": {"block": {"drag": [1, 1], "at": [1, 1]}}}, "both at and drag"),
        ({"terrain": {"block": {"drag": [1, 1], "snap": 1}}}, 'no key "snap"'),
        ({"scene": {"units": "cm"}}, 'no key "units"'),
        ({"mirror": {"half": "left"}}, 'mirror.half: there is no half "left"'),
        ({"regions": {"a": {"outline": ELL}}}, 'regions.a.id: the id "a" is already taken'),
    ],
)
def test_a_bad_edit_is_refused_by_its_place(town, patch, words):
    with pytest.raises(geom.GeomError, match=words):
        patched(town, patch)

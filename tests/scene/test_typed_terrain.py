import math
import pickle

import numpy as np
import pytest
import shapely
import trimesh

import geom

WALL = {
    "path": [[0, 0], [8, 0], [8, 6]],
    "height": 3,
    "doors": [{"id": "gate", "at": [2, 0]}],
    "windows": [[5, 0]],
}
HOUSE = {
    "size": [8, 6],
    "floors": 2,
    "parapet": 0.75,
    "walls": [{"path": [[1, -3], [1, 3]], "floor": 1}],
    "doors": [[-2, -3], [1, 0]],
    "windows": [{"at": [4, 1], "floor": 2, "width": 2, "size": 1}],
    "hatches": [[-2, 1], {"at": [2.5, -1], "floor": 2, "size": 2}],
}
RUIN = {"size": [8, 6], "floors": 3, "windows": [{"at": [-2.5, -3], "floor": 2}]}
ELL = [[0, 0], [10, 0], [10, 5], [5, 5], [5, 10], [0, 10]]
SOLIDS = [
    {"wall": WALL},
    {"building": HOUSE},
    {"building": {"outline": ELL, "roof": False, "floors": 2, "floor_height": "70mm"}},
    {"ruin": RUIN},
    {"hill": {"size": [10, 7], "height": 1.5}},
    {"hill": {"size": [10, 7], "height": 2, "top": [3, 2]}},
    {"hill": {"outline": ELL, "height": 1, "slope": 30}},
]


def table(*models, **piece):
    cast = [{"id": name, "at": at} for name, at in zip("ab", models, strict=False)]
    return geom.load({"terrain": [{"id": "p", "at": [10, 10]} | piece], "models": cast})


def sees(scene, **more):
    return geom.ask(scene, {"ask": "sight", "source": "a", "target": "b"} | more)["visible"]


def height(scene, x, y, near=0):
    return scene.position({"xy": [x, y], "near": near})[2]


def test_a_door_blocks_until_it_is_opened():
    shut = table([12, 6], [12, 14], wall=WALL)
    assert not sees(shut)
    assert sees(shut.open("gate"))
    assert not sees(shut.open("gate").close("gate"))
    assert sees(shut, place={"gate": {"open": True}})
    assert not shut.openings["gate"].open


def test_a_window_shows_what_is_behind_it_until_it_is_closed():
    scene = table([15, 6], [15, 14], wall=WALL)
    assert sees(scene)
    assert not sees(scene, place={"p.window1": {"open": False}})


def test_opening_a_door_rebuilds_only_its_piece():
    scene = table(wall=WALL).add(terrain=[{"id": "crate", "box": [1, 1, 1]}])
    assert scene.open("gate").terrain["crate"] is scene.terrain["crate"]


def test_openings_turn_and_move_with_their_piece():
    openings = table(building=HOUSE).move("p", [20, 20, 1], rotation=90).openings
    assert list(openings) == ["p.door1", "p.door2", "p.window1", "p.hatch1", "p.hatch2"]
    door, _, slit, hatch, skylight = openings.values()
    assert door[1:] == ("door", "p", (22.875, 18, 2), 0, 0.25, 1.5, 2, 1, 4, 3, False)
    assert slit[1:] == ("window", "p", (19, 23.875, 5.25), 90, 0.25, 2, 1, 4, 7, 1, True)
    assert hatch[1:] == ("hatch", "p", (19, 18, 3.875), 90, 1.5, 1.5, 0.25, 1, 7, 3, False)
    assert (skylight.width, skylight.floor, skylight.ceiling) == (1, 4, math.inf)


@pytest.mark.parametrize(("width", "size"), [(0.1, 1), (0.74, 2), (0.75, 3), (4, 6)])
def test_a_window_has_the_largest_size_that_its_width_allows(width, size):
    scene = table(wall=WALL | {"windows": [{"at": [5.5, 0], "width": width}]})
    assert scene.openings["p.window1"].size == size


@pytest.mark.parametrize("end", [3, 2.875, 2.75])
def test_rooms_tile_each_storey_wherever_an_inner_wall_meets_the_outer(end):
    walls = [{"path": [[1, -end], [1, end]], "floor": 1}]
    rooms = table(building=HOUSE | {"walls": walls}).terrain["p"].rooms
    assert sorted((room.bottom, room.top, *room.outline.bounds) for room in rooms) == [
        (0, 3, 6.125, 7.125, 11, 12.875),
        (0, 3, 11, 7.125, 13.875, 12.875),
        (3, 6, 6.125, 7.125, 13.875, 12.875),
    ]


def test_a_storey_with_no_roof_is_no_room():
    assert [room.top for room in table(**SOLIDS[2]).terrain["p"].rooms] == [
        pytest.approx(70 / 25.4)
    ]


def test_models_stand_on_the_table_each_floor_and_the_roof():
    scene = table([8, 9], {"xy": [8, 9], "near": 3}, building=HOUSE)
    assert [scene.position(name)[2] for name in "ab"] == [0, 3]
    assert height(scene, 8, 9, near=9) == 6
    assert height(scene, 6.1, 9, near=9) == 6.75


def test_only_a_closed_hatch_is_stood_on():
    scene = table(building=HOUSE)
    assert height(scene, 8, 11, near=2.5) == 3
    assert height(scene.open("p.hatch1"), 8, 11, near=2.5) == 0


@pytest.mark.parametrize("seed", range(8))
def test_a_closed_building_of_any_plan_has_its_floors_and_no_leak(seed):
    rng = np.random.default_rng(seed)
    angles = np.arange(6) * math.pi / 3 + rng.uniform(-0.3, 0.3, 6)
    corners = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(4, 8, (6, 1))
    storey = rng.uniform(2.5, 4)
    doors = [{"at": ((corners[0] + corners[1]) / 2).tolist(), "floor": 2, "size": 2}]
    house = {"outline": corners, "floors": 3, "floor_height": storey, "doors": doors}
    scene = table(building=house, rotation=rng.uniform(0, 360))
    piece = scene.terrain["p"]
    vertices = piece.placed.triangles().reshape(-1, 3)
    start = np.array([10, 10, 1.5 * storey])
    assert scene.blocked([start] * len(vertices), start + 9 * (vertices - start)).all()

    door, opened = scene.openings["p.door1"], scene.open("p.door1")
    turn = math.radians(door.facing)
    out = 0.3 * np.array([math.cos(turn), math.sin(turn), 0])
    assert not piece.footprint.contains(shapely.Point(door.centre + out))
    assert not opened.blocked([door.centre - out], [door.centre + out])[0]
    assert height(opened, *door.centre[:2], near=storey) == pytest.approx(storey)
    for level in np.arange(4) * storey:
        assert height(opened, 10, 10, near=level) == pytest.approx(level)


def test_a_ruin_keeps_its_floors_at_one_corner_and_is_an_area_throughout():
    scene = table(ruin=RUIN)
    assert [height(scene, 7, 8, near) for near in (0, 3, 6, 9)] == [0, 3, 6, 6]
    assert height(scene, 13.5, 12.5, near=9) == 0
    assert height(scene, 13.9, 12.9) == 0.5
    assert scene.terrain["p"].area.outline.equals(shapely.box(6, 7, 14, 13))


def test_a_hill_rises_at_its_slope_from_the_nearest_edge():
    scene, outline = table(**SOLIDS[6], at=[0, 0]), shapely.Polygon(ELL)
    for x, y in np.random.default_rng(1).uniform(0, 10, (200, 2)):
        depth = outline.exterior.distance(spot := shapely.Point(x, y)) * outline.contains(spot)
        assert height(scene, x, y) == pytest.approx(min(1, depth / math.sqrt(3)), abs=0.006)


def test_a_hill_rises_to_its_top():
    scene = table(**SOLIDS[5])
    assert [height(scene, x, 10) for x in (10, 11.5, 13.25)] == pytest.approx([2, 2, 1])


def test_only_a_hill_solid_is_smooth_unless_told():
    assert "smooth" in table(**SOLIDS[4]).terrain["p"].traits
    assert "smooth" not in table(**SOLIDS[4], traits={"smooth": False}).terrain["p"].traits
    assert "smooth" not in table(box=[4, 4, 1], kind="hill").terrain["p"].traits


@pytest.mark.parametrize("solid", SOLIDS)
def test_each_solid_is_one_closed_skin(solid):
    triangles = table(**solid).terrain["p"].placed.triangles()
    mesh = trimesh.Trimesh(**trimesh.triangles.to_kwargs(triangles))
    assert mesh.is_volume


@pytest.mark.parametrize("suffix", ["yaml", "json"])
@pytest.mark.parametrize("kind", [None, "hard"])
@pytest.mark.parametrize("solid", SOLIDS)
def test_a_solid_its_kind_and_its_open_doors_survive_saving(solid, kind, suffix, tmp_path):
    scene = table(**solid, kind=kind)
    for name in scene.openings:
        scene = scene.open(name)
    geom.save(scene, path := tmp_path / f"scene.{suffix}")
    usual = {"wall": "hard", "building": "building", "ruin": "ruins", "hill": "hill"}
    for again in geom.load(path), pickle.loads(pickle.dumps(scene)):
        assert again.terrain["p"].kind == (kind or usual[next(iter(solid))])
        assert again.terrain["p"].form == scene.terrain["p"].form
        assert again.openings == scene.openings


@pytest.mark.parametrize(
    ("piece", "message"),
    [
        ({"wall": WALL | {"doors": [[2, 2]]}}, r"doors\[0\].at: .* on no wall.*\(2, 0\)"),
        ({"wall": WALL | {"doors": [[0.5, 0]]}}, r"doors\[0\]: .*0.25 in past the end"),
        ({"wall": WALL | {"doors": [[4.5, 0]]}}, r"windows\[0\]: it overlaps door 1"),
        ({"wall": WALL | {"height": 0.5}}, r"windows\[0\]: .*1.75 inches up a wall 0.5 high"),
        ({"wall": WALL | {"path": [[0, 0], [0, 0]]}}, "path: .* not a path"),
        ({"wall": WALL | {"doors": [{"id": "p", "at": [2, 0]}]}}, r"doors\[0\].id: .* taken"),
        ({"wall": {"path": [[0, 0], [1.5, 0]], "height": 2, "doors": [[0.75, 0]]}}, "no wall"),
        ({"wall": WALL, "rotation": [10, 0, 0]}, "rotation: .* tilted"),
        ({"building": HOUSE | {"doors": [[1.2, -3]]}}, r"doors\[0\]: .* a wall across"),
        ({"building": HOUSE | {"hatches": [[1, 1]]}}, r"hatches\[0\]: .* a wall across"),
        ({"building": HOUSE | {"hatches": [[9, 9]]}}, r"hatches\[0\].at: .* outside"),
        ({"building": HOUSE | {"floors": 1}}, r"windows\[0\].floor: there is no floor 2"),
        ({"building": HOUSE | {"roof": False}}, "parapet needs a roof"),
        ({"building": HOUSE | {"roof": False, "parapet": 0}}, r"hatches\[1\]: .* no ceiling"),
        ({"building": HOUSE | {"walls": [[[0, 0], [9, 0]]]}}, r"walls\[0\]: .* outside"),
        ({"building": {"size": [0.4, 4]}}, "no room inside"),
        ({"building": {"floors": 2}}, "no plan"),
        ({"ruin": RUIN | {"doors": [[4, 0]]}}, r"doors\[0\]: the ruin has fallen"),
        ({"hill": {"size": [4, 4], "height": 2, "slope": 20}}, "slope: .* Give 46 or more"),
        ({"hill": {"size": [4, 4], "height": 2, "top": [5, 1]}}, "top: its top overhangs"),
        ({"hill": {"outline": ELL, "height": 2, "top": [[1, 1], [2, 1], [1, 2]]}}, "inward"),
    ],
)
def test_what_does_not_fit_is_refused_with_its_place(piece, message):
    with pytest.raises(geom.GeomError, match=message):
        table(**piece)


def test_an_opening_keeps_its_id_from_later_items_and_only_opens():
    scene = table(wall=WALL)
    with pytest.raises(geom.GeomError, match="already taken"):
        scene.add(models=[{"id": "gate", "at": [1, 1]}])
    with pytest.raises(geom.GeomError, match='Did you mean "gate"'):
        scene.open("gat")
    with pytest.raises(geom.GeomError, match="is a door"):
        scene.move("gate", [1, 1])

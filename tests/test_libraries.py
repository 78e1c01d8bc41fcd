"""The objects of trimesh, pyvista and shapely go in, and come out."""

import json
import pickle

import jsonschema
import numpy as np
import pytest
import pyvista as pv
import shapely
import trimesh

import geom
from geom.formats import schemas
from geom.view.vtk.opengl import can_draw
from geom.view.vtk.picture import unseen_plotter

RULES = geom.rules("warzone-eternal")
PAIR = [{"id": "a", "side": "red", "at": [5, 10]}, {"id": "b", "side": "blue", "at": [15, 10]}]
WALLS = {
    "Trimesh": lambda: trimesh.creation.box([1, 8, 3]),
    "Scene": lambda: trimesh.Scene([trimesh.creation.box([1, 8, 3])]),
    "PolyData of quads": lambda: pv.Cube(x_length=1, y_length=8, z_length=3),
    "PolyData of strips": lambda: pv.Cube(x_length=1, y_length=8, z_length=3).triangulate().strip(),
}


def with_wall(**solid):
    return geom.load({"terrain": [{"id": "wall", "at": [10, 10], **solid}], "models": PAIR})


def bounds(scene, name):
    return scene.to_trimesh().geometry[name].bounds


@pytest.mark.parametrize("kind", WALLS)
def test_a_mesh_object_is_in_inches_with_z_up(kind):
    scene = with_wall(mesh=WALLS[kind]())
    assert bounds(scene, "wall") == pytest.approx(np.array([[9.5, 6, 0], [10.5, 14, 3]]))
    assert RULES.sight(scene, "a", "b").level == "blocked"
    assert pickle.loads(pickle.dumps(scene)) == scene


def test_units_and_up_apply_to_a_mesh_object():
    scene = with_wall(
        mesh={"file": trimesh.creation.box([25.4, 50.8, 254]), "units": "mm", "up": "y"}
    )
    assert np.ptp(bounds(scene, "wall"), axis=0) == pytest.approx([1, 10, 2], rel=1e-6)


def test_a_trimesh_scene_is_taken_with_its_transforms():
    rocks = trimesh.Scene()
    for mirror in 1, -1:
        placed = np.diag([mirror, 1, 1, 1]) @ trimesh.transformations.translation_matrix([1, 0, 1])
        rocks.add_geometry(trimesh.creation.box([4, 4, 2]), transform=placed)
    scene = with_wall(mesh=rocks).move("a", (10, 10))
    assert (np.ptp(bounds(scene, "wall")[:, 0]), scene.position("a")[2]) == pytest.approx((6, 2))


def test_the_scene_keeps_its_own_copy():
    box = trimesh.creation.box([1, 8, 3])
    scene = with_wall(mesh=box)
    box.apply_scale(0.1)
    scene.to_trimesh().geometry["wall"].apply_scale(0.1)
    assert bounds(scene, "wall")[1, 2] == pytest.approx(3)
    assert bounds(with_wall(mesh=box), "wall")[1, 2] == pytest.approx(0.3)


def test_a_figure_may_be_an_object():
    scene = geom.load(
        {"models": [{"id": "a", "at": [5, 5], "figure": trimesh.creation.cylinder(0.5, 2)}]}
    )
    assert scene.models["a"].height == pytest.approx(2)


@pytest.mark.parametrize("empty", [trimesh.Trimesh(), trimesh.Scene(), pv.PolyData(), pv.Line()])
def test_an_object_with_no_surface_is_refused(empty):
    with pytest.raises(geom.GeomError, match=r'piece "wall": mesh: .*has no faces'):
        with_wall(mesh=empty)


def test_shapely_outlines_and_paths_mean_what_their_corners_do():
    corners = [[0, 0], [4, 0], [4, 3]]
    for solid, key, shape in [
        ("prism", "outline", shapely.Polygon(corners)),
        ("prism", "outline", shapely.MultiPolygon([shapely.Polygon(corners)])),
        ("wall", "path", shapely.LineString(corners)),
    ]:
        given, typed = (with_wall(**{solid: {key: each, "height": 2}}) for each in (shape, corners))
        assert given == typed
    scene = with_wall(box=[1, 1, 1]).move("a", shapely.Point(5, 5))
    assert RULES.move(scene, "a", shapely.LineString([(5, 5), (5, 8)]), allowance=4).length == 3
    assert scene.near(shapely.LineString([(0, 10), (12, 10)])) == ["wall"]
    assert scene.near(shapely.Point()) == []


def test_a_polygon_with_a_hole_is_refused():
    ring = shapely.box(0, 0, 4, 4) - shapely.box(1, 1, 2, 2)
    with pytest.raises(geom.GeomError, match="has holes"):
        with_wall(prism={"outline": ring, "height": 2})


def test_both_exports_have_each_solid_and_body_in_place():
    town = geom.load("old-town")
    meshes, blocks = town.to_trimesh().geometry, town.to_pyvista()
    assert (
        [*meshes]
        == blocks.keys()
        == [p.id for p in town.terrain.values() if p.solid] + [*town.models]
    )
    for name, mesh in meshes.items():
        assert pytest.approx(mesh.bounds) == np.reshape(blocks[name].bounds, (3, 2)).T
    for name, model in town.models.items():
        assert meshes[name].is_volume
        assert meshes[name].bounds[0, 2] == pytest.approx(town.position(name)[2])
        assert meshes[name].bounds[:, :2].ravel() == pytest.approx(town.footprint(name).bounds)
        assert meshes[name].extents[2] == pytest.approx(model.posed_height)


def test_each_kind_of_item_has_a_footprint():
    zone = {"id": "zone", "outline": shapely.box(0, 0, 6, 2)}
    scene = with_wall(box=[1, 8, 3], rotation=90).add(regions=[zone])
    assert scene.footprint("wall").bounds == pytest.approx((6, 9.5, 14, 10.5))
    assert scene.footprint("zone").area == 12
    assert scene.footprint("a").centroid.coords[0] == pytest.approx((5, 10))
    with pytest.raises(geom.GeomError, match="zone"):
        scene.footprint("zome")


@pytest.mark.parametrize("cell", [0.5, 0.7])
def test_an_outline_holds_the_centres_of_its_cells_and_no_others(cell):
    town = geom.load("old-town")
    view = RULES.viewshed(town, "sergeant", cell=cell)
    levels = view.grid(view.level)
    y, x = (np.indices(levels.shape) + 0.5) * cell
    for index, level in enumerate(view.levels):
        assert view.outline(level).is_valid
        assert (shapely.contains_xy(view.outline(level), x, y) == (levels == index)).all()
    assert (shapely.contains_xy(view.outline(), x, y) == (levels < len(view.levels) - 1)).all()


def test_the_outline_of_a_reach_in_the_open_is_nearly_a_circle():
    scene = geom.load({"models": [{"id": "a", "at": [18, 18]}]})
    outline = RULES.reach(scene, "a", allowance=6).outline()
    radii = np.hypot(*(shapely.get_coordinates(outline) - 18).T)
    assert abs(radii - 6).max() < 0.2
    assert outline.length < 1.02 * 2 * np.pi * 6


def test_a_floor_is_counted_among_all_floors_and_not_only_those_reached():
    house = {"id": "house", "at": [18, 18], "building": {"size": [8, 8], "floors": 2}}
    scene = geom.load({"terrain": [house], "models": [{"id": "a", "at": [18, 18, 3]}]})
    reach, middle = RULES.reach(scene, "a", allowance=2), shapely.Point(18, 18)
    assert [reach.outline(floor=n).contains(middle) for n in (0, 1, -2, -1, "all")] == [
        0,
        1,
        1,
        0,
        1,
    ]
    places = RULES.places(scene, "a")
    assert places.outline(floor=2).area < 64 < places.outline(floor=0).area


@pytest.mark.parametrize("question", [{"ask": "places"}, {"ask": "reach", "allowance": 4}])
def test_json_gives_geojson_in_place_of_cells(question):
    scene, question = with_wall(box=[1, 8, 3]), question | {"source": "a"}
    answer = json.loads(json.dumps(geom.ask(scene, question | {"outline": True})))
    assert "places" not in answer
    jsonschema.validate(answer, schemas.answer_to(question["ask"]))
    assert [*geom.ask(scene, question | {"outline": True, "fields": ["outline"]})] == ["outline"]
    places = np.array(geom.ask(scene, question)["places"])
    assert shapely.contains_xy(shapely.geometry.shape(answer["outline"]), *places[:, :2].T).all()
    with pytest.raises(geom.GeomError, match="only an outline has a floor"):
        geom.ask(scene, question | {"floor": 1})


def test_a_viewshed_s_geojson_is_by_level_and_small():
    scene, question = with_wall(box=[1, 8, 3]), {"ask": "viewshed", "source": "a"}
    answer = geom.ask(scene, question | {"outline": True})
    assert shapely.geometry.shape(answer["outline"]["blocked"]).contains(shapely.Point(20, 10))
    assert len(json.dumps(answer)) * 10 < len(json.dumps(geom.ask(scene, question)))


@pytest.mark.skipif(not can_draw(), reason="there is no OpenGL")
def test_a_ruling_is_added_to_a_plotter_that_keeps_its_own_look():
    plotter = unseen_plotter([300, 200])
    plotter.background_color, mine = "white", plotter.add_mesh(pv.Sphere())
    plotter.camera_position = [(10, -20, 20), (10, 10, 0), (0, 0, 1)]
    scene, question = with_wall(box=[1, 8, 3]), {"ask": "sight", "source": "a", "target": "b"}
    assert geom.plot(scene, question, plotter) is plotter
    assert (plotter.background_color, plotter.camera.position) == ("white", (10, -20, 20))
    actors = plotter.actors.values()
    assert mine in actors
    boxes = [tuple(each.bounds) for each in actors if isinstance(each, pv.Actor)]
    assert pytest.approx((9.5, 10.5, 6, 14, 0, 3)) in boxes
    plotter.close()

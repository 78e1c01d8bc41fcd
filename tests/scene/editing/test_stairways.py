"""Stairs and ramps that are dropped near the edge of a floor."""

import pytest
import shapely
import trimesh

import geom
from tests.scene.editing.pieces import BUILDING, RUIN, edited, faults, table_of

UPPER_DOOR = BUILDING | {"doors": [{"at": [1, -2.5], "floor": 2, "open": True}]}
FLOORS = {  # A piece, where the head is dropped, the stairs' height, and a place on that floor.
    "roof": ({"building": BUILDING}, (3.3, 0.5), 6.5, (0, -0.5, 6)),
    "door": ({"building": UPPER_DOOR}, (0.6, -2.8), 3, (0, 0, 3)),
    "ruin": ({"ruin": RUIN}, (1.5, -0.8), 3, (-1, -1, 3)),
    "ruin's other edge": ({"ruin": RUIN}, (-2.4, 1.2), 3, (-1, -1, 3)),
    "box": ({"box": [5, 2.5, 2.5]}, (2.4, 1.5), 2.5, (0, 0, 2.5)),
    "tower": ({"cylinder": {"diameter": 3, "height": 4}}, (1.2, 1.2), 4, (0, 0, 4)),
    "bridge": ({"bridge": {"path": [[-5, 0], [5, 0]], "parapet": 0.5}}, (0, 1.8), 2.5, (0, 0, 2)),
    "mesh": ({"mesh": trimesh.creation.box([4, 4, 2])}, (0, -2.2), 2, (0, 0, 2)),
}


def dropped(scene, head, key="stairs", **fields):
    """They are 4 inches long, and rise eastward."""
    solid = {key: {"path": [[-2, 0], [2, 0]], "height": 3}}
    return edited(scene, "up", **solid | {"drag": [head[0] - 2, head[1]], "snap": 0.5} | fields)


@pytest.mark.parametrize(("key", "turn"), [("stairs", 0), ("stairs", 127), ("ramp", 30)])
@pytest.mark.parametrize("name", FLOORS)
def test_a_model_walks_up_them_to_the_floor(name, key, turn):
    piece, head, height, goal = FLOORS[name]
    scene = table_of(it=piece | {"rotation": turn})
    head, (x, y) = (
        scene.terrain["it"].on_table(shapely.Point(p[:2])).coords[0] for p in (head, goal)
    )
    scene = dropped(scene, head, key, near=0)
    flight = scene.terrain["up"]
    assert flight.solid_form.height == height
    foot = flight.on_table(shapely.Point(-flight.solid_form.length / 2 - 0.7, 0)).coords[0]
    scene = scene.add(models=[{"id": "a", "at": foot, "unit": "u"}])
    route = geom.rules("warsurge").route(scene, "a", [x, y, goal[2]], allowance=16)
    assert route.legal
    assert "climb" not in {reason.code for reason in route.reasons}
    assert faults(scene) == []
    again = edited(scene, "up", drag=flight.at[:2], near=0, snap=0.5).terrain["up"]
    assert again.bounds == pytest.approx(flight.bounds, abs=1e-3)


def test_they_turn_round_if_their_foot_is_at_the_edge():
    flight = dropped(table_of(it={"box": [4, 4, 2]}), (24.2, 18)).terrain["up"]
    assert (flight.at, flight.rotation[2], flight.solid_form.height) == ((22, 18, 0), 180, 2)


def test_they_rise_from_the_floor_that_their_foot_is_on():
    scene = table_of(hall={"building": {"size": [14, 8]}}, tower={"box": [4, 4, 5], "at": [27, 18]})
    flight = dropped(scene, (24.8, 18), near=3).terrain["up"]
    assert (flight.at, flight.rests_on, flight.solid_form.height) == ((23, 18, 3), "hall", 2)


@pytest.mark.parametrize(
    ("piece", "head", "snap"),
    [
        ({"box": [4, 4, 2]}, (15.8, 18), 0),
        ({"box": [4, 4, 2]}, (15, 18), 0.5),
        ({"ruin": RUIN}, (14.8, 16.3), 0.5),
        ({"wall": {"path": [[0, -3], [0, 3]], "height": 2}}, (17.7, 18), 0.5),
        ({"building": {"size": [6, 5], "floors": 2, "roof": False}}, (14.8, 18), 0.5),
    ],
)
def test_they_are_left_alone_where_there_is_no_floor_to_step_onto(piece, head, snap):
    flight = dropped(table_of(it=piece), head, snap=snap).terrain["up"]
    assert (flight.at, flight.solid_form.height) == ((head[0] - 2, head[1], 0), 3)


def test_their_foot_is_not_put_on_top_of_a_wall():
    scene = table_of(it={"box": [4, 4, 2]}, kerb={"box": [0.4, 6, 0.5], "at": [12, 18]})
    assert dropped(scene, (15.8, 18)).terrain["up"].at == (14, 18, 0)


def test_they_do_not_go_to_the_top_of_a_ruins_wall():
    ruin = {"ruin": {"size": [6, 5], "windows": [{"at": [-3, -0.5]}]}, "at": [27, 10]}
    assert dropped(table_of(it=ruin), (24, 9), snap=1.5).terrain["up"].solid_form.height == 3

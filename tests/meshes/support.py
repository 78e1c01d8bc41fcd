"""Small meshes, and what to ask of them."""

import numpy as np
import trimesh

import geom
from geom.games.check import cautions
from geom.meshes.files import read_mesh

CUBE = trimesh.creation.box(bounds=[[0, 0, 0], [1, 1, 1]])


def triangles(path):
    return read_mesh(path)[0].triangles


def bounds(path):
    corners = triangles(path).reshape(-1, 3)
    return np.round([corners.min(axis=0), corners.max(axis=0)], 3).tolist()


def area(path):
    return round(float(trimesh.triangles.area(triangles(path)).sum()), 3)


def volume(path):
    return round(float(abs(np.linalg.det(triangles(path)).sum())) / 6, 3)


def signed_volume(path):
    """Any part that is inside out counts against it."""
    return round(float(np.linalg.det(triangles(path)).sum()) / 6, 3)


def scene_of(path):
    piece = {"id": "it", "mesh": {"file": path, "units": "in"}, "at": [10, 10]}
    return geom.load({"terrain": [piece]})


def unread(path):
    """What `geom check` says was not read."""
    found = cautions(scene_of(path), geom.rules("warzone-eternal"))
    return " ".join(each.text for each in found if each.code == "partly-read")

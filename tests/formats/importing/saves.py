"""Made-up Tabletop Simulator saves, and Unity's arithmetic by quaternions."""

import re

import numpy as np
import trimesh

LOPSIDED = np.array([[0.2, 0, 0.1], [3, 0, 0.3], [0.4, 2, 0], [0.1, 0.3, 1]])


def link(name):
    return f"http://cloud-3.steamusercontent.com/ugc/12/{name.upper()}/"


def cache(folder):
    """Meshes under the names that the game gives them. The pawn's origin is not at its foot."""
    meshes = {
        "lopsided": trimesh.Trimesh(LOPSIDED, [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]),
        "board": trimesh.creation.box(bounds=[[-24, 0, -18], [24, 0.5, 18]]),
        "wall": trimesh.creation.box(bounds=[[-3, 0, -0.25], [3, 3, 0.25]]),
        "pawn": trimesh.creation.box(bounds=[[0, -0.5, 0.5], [1, 1.5, 1.25]]),
    }
    folder.mkdir(parents=True)
    for name, mesh in meshes.items():
        mesh.export(folder / (re.sub(r"\W", "", link(name)) + ".obj"))
    return meshes


def thing(mesh, guid, pos=(0, 1, 0), rot=(0, 0, 0), scale=(1, 1, 1), kind=0, **more):
    triples = {"pos": pos, "rot": rot, "scale": scale}
    return {
        "Name": "Custom_Model",
        "Nickname": mesh,
        "GUID": guid,
        "Transform": {k + a: v[i] for k, v in triples.items() for i, a in enumerate("XYZ")},
        "CustomMesh": {"MeshURL": link(mesh), "TypeIndex": kind},
    } | more


def to_world(points, entry):
    """Unity's TransformPoint: scale, turn about z, x and y, and move."""
    fields = entry["Transform"]
    points = np.multiply(points, [fields["scale" + axis] for axis in "XYZ"])
    for axis in "ZXY":
        half = np.radians(fields["rot" + axis]) / 2
        vector = np.eye(3)["XYZ".index(axis)] * np.sin(half)
        points = points + 2 * np.cross(vector, np.cross(vector, points) + np.cos(half) * points)
    return points + np.array([fields["pos" + axis] for axis in "XYZ"])


def to_scene(points, scene):
    return np.subtract(points, scene.extra["tts"]["origin"])[..., [0, 2, 1]]

"""A scene's solids and bodies, as the meshes of trimesh and pyvista."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from geom.core import units
from geom.core.errors import BadValue
from geom.meshes import frames, primitives
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.packed.packed_scene import PackedScene

if TYPE_CHECKING:
    import pyvista
    import trimesh


def as_trimesh(packed: PackedScene) -> "trimesh.Scene":
    import trimesh

    scene = trimesh.Scene()
    for name, mesh in _meshes(packed):
        scene.add_geometry(mesh, node_name=name, geom_name=name)
    return scene


def as_glb(packed: PackedScene) -> bytes:
    """In metres with y up, as glTF has it."""
    if (scene := as_trimesh(packed)).is_empty:
        raise BadValue("this table has no solid and no model, so a .glb would hold nothing.")
    matrix = np.eye(4)
    matrix[:3, :3] = frames.upright("+y").T / units.inches(1, "m")
    for mesh in scene.geometry.values():
        mesh.apply_transform(matrix)
    return bytes(scene.export(file_type="glb"))


def as_pyvista(packed: PackedScene) -> "pyvista.MultiBlock":
    import pyvista

    as_polydata = pyvista.PolyData.from_regular_faces
    return pyvista.MultiBlock({n: as_polydata(m.vertices, m.faces) for n, m in _meshes(packed)})


def _meshes(packed: PackedScene) -> Iterator[tuple[str, "trimesh.Trimesh"]]:
    """Triangles share their corners, so that a closed solid is watertight."""
    import trimesh

    solids = ((p.id, p.solid.triangles()) for p in packed.terrain.pieces if p.solid)
    bodies = zip(packed.models, packed.bodies["at"], strict=True)
    for name, triangles in (*solids, *((model.id, _body(model) + at) for model, at in bodies)):
        points = np.array(triangles).reshape(-1, 3)
        yield name, trimesh.Trimesh(points, np.arange(len(points)).reshape(-1, 3))


def _body(model: Model) -> Floats:
    """As rulings have it, about its foot: its figure, or else its base raised to its height."""
    figure = model.posed_figure
    body = (
        figure.triangles if figure else primitives.prism(model.base.outline(), model.posed_height)
    )
    return frames.transformed(body, frames.rotation(0, 0, model.facing))

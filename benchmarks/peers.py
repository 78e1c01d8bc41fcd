"""The other ray casters, each behind one interface and given its best."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
import trimesh
from numpy.typing import NDArray

import geom

Points = NDArray[np.floating[Any]]
Cast = Callable[[], NDArray[np.bool_]]


class Peer(Protocol):
    name: str
    is_threaded: bool
    most_lines: int

    def prepare(self, starts: Points, ends: Points, threads: int) -> Cast:
        """Pack the lines as the peer likes them, and return the call that casts them."""


def triangles_of(scene: geom.Scene) -> Points:
    solids = [piece.solid.triangles() for piece in scene.terrain.values() if piece.solid]
    return np.concatenate(solids)


class Open3D:
    name, is_threaded, most_lines = "Open3D", True, 10**9

    def __init__(self, triangles: Points | None = None) -> None:
        import open3d

        self._tensor = open3d.core.Tensor
        self._scene = open3d.t.geometry.RaycastingScene()
        if triangles is not None:
            self.add(triangles.reshape(-1, 3), np.arange(3 * len(triangles)).reshape(-1, 3))

    def add(self, corners: Points, faces: NDArray[np.int64]) -> None:
        arrays = corners.astype(np.float32), faces.astype(np.uint32)
        self._scene.add_triangles(*map(self._tensor, arrays))

    def prepare(self, starts: Points, ends: Points, threads: int) -> Cast:
        rays = np.empty((*np.broadcast_shapes(starts.shape, ends.shape)[:-1], 6), np.float32)
        rays[..., :3], rays[..., 3:] = starts, ends - starts
        packed = self._tensor.from_numpy(rays)
        return lambda: self._scene.test_occlusions(packed, tfar=1, nthreads=threads).numpy()

    def distances(self, start: Points, ways: Points) -> Points:
        """How far along each way the first triangle is, in lengths of that way; or infinity."""
        rays = np.empty((len(ways), 6), np.float32)
        rays[:, :3], rays[:, 3:] = start, ways
        found = self._scene.cast_rays(self._tensor.from_numpy(rays), nthreads=1)
        return np.asarray(found["t_hit"].numpy())


class Embreex:
    name, is_threaded, most_lines = "embreex", False, 10**9

    def __init__(self, triangles: Points) -> None:
        from embreex import mesh_construction, rtcore_scene

        self._scene = rtcore_scene.EmbreeScene()
        mesh_construction.TriangleMesh(self._scene, triangles.astype(np.float32))

    def prepare(self, starts: Points, ends: Points, threads: int) -> Cast:
        origins, spans, shape = _flat(starts, ends)
        limits = np.ones(len(origins), np.float32)
        run = self._scene.run
        return lambda: (run(origins, spans, dists=limits, query="OCCLUDED") != -1).reshape(shape)


class Trimesh:
    """Its own ray caster, on rtree. It is so slow that it gets only a few lines."""

    name, is_threaded, most_lines = "trimesh", False, 25

    def __init__(self, triangles: Points) -> None:
        mesh = trimesh.Trimesh(**trimesh.triangles.to_kwargs(triangles), process=False)
        self._caster = trimesh.ray.ray_triangle.RayMeshIntersector(mesh)

    def prepare(self, starts: Points, ends: Points, threads: int) -> Cast:
        origins, spans, shape = _flat(starts, ends)

        def blocks(origin: Points, span: Points) -> bool:
            points = self._caster.intersects_location([origin], [span])[0].reshape(-1, 3)
            return bool(((points - origin) @ span < span @ span).any())

        return lambda: np.array(list(map(blocks, origins, spans))).reshape(shape)


def _flat(starts: Points, ends: Points) -> tuple[Points, Points, tuple[int, ...]]:
    origins, spans = np.broadcast_arrays(starts, ends - starts)
    first, second = (np.ascontiguousarray(a, np.float32).reshape(-1, 3) for a in (origins, spans))
    return first, second, spans.shape[:-1]

"""Reads the default scene of a glTF or GLB, as a viewer shows it before any animation plays."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geom.core.errors import BadMesh, GeomError, quote
from geom.core.held_files import AnyFile
from geom.meshes.gltf_data import DRACO, MESHOPT, GltfData, Json, extension
from geom.meshes.polygons import picked
from geom.meshes.reading import AGAIN, Mesh, Unread, check_triangles
from geom.rays.shapes import Floats

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_INSTANCING, _VISIBILITY = "EXT_mesh_gpu_instancing", "KHR_node_visibility"
_READ = DRACO, *MESHOPT, _INSTANCING, _VISIBILITY, "KHR_mesh_quantization"
_NOT_GEOMETRY = re.compile(r"_(materials?|textures?|lights|techniques|animation|audio|xmp)(_|$)")
_TWO_PARENTS = Unread("a node that is placed twice", AGAIN)


def read_gltf(data: bytes, path: AnyFile) -> Mesh:
    file = GltfData(data, path)
    unread = [
        Unread(f"the extension {quote(name)}", "Export it without that extension.")
        for name in file.json.get("extensionsRequired") or ()
        if name not in _READ and not _NOT_GEOMETRY.search(name)
    ]
    try:
        nodes = _Nodes(file)
        triangles = nodes.triangles()
    except GeomError:
        raise
    except (LookupError, TypeError, ValueError):
        if unread:
            raise BadMesh(unread[0].said_of(quote(path.name))) from None
        raise
    return Mesh(triangles, (*unread, *nodes.unread))


def in_one_file(data: bytes, path: AnyFile) -> bytes:
    """With the side files that its geometry needs written into it."""
    _Nodes(file := GltfData(data, path)).triangles()
    return file.in_one_file()


class _Nodes:
    def __init__(self, file: GltfData) -> None:
        self._file = file
        self.unread: set[Unread] = set()
        nodes = file.json.get("nodes", [])
        children = {child for node in nodes for child in node.get("children", ())}
        roots = [index for index in range(len(nodes)) if index not in children]
        # A skin's joints may lie outside the scene that is shown.
        self._world = dict(self._walk(roots, only_visible=False))
        if file.json.get("scenes"):
            roots = file.item("scenes", file.json.get("scene", 0)).get("nodes", [])
        self._shown = dict(self._walk(roots, only_visible=True))

    def triangles(self) -> Floats:
        placed = [(self._file.item("nodes", i), matrix) for i, matrix in self._shown.items()]
        placed = [(node, matrix) for node, matrix in placed if "mesh" in node]
        check_triangles(sum(self._count(node) for node, _ in placed))
        parts = [np.empty((0, 3, 3))]
        for node, matrix in placed:
            for primitive in self._surfaces(node):
                parts.append(self._placed(primitive, node, matrix))
        return np.concatenate(parts)

    def _walk(self, roots: list[int], only_visible: bool) -> Iterator[tuple[int, Floats]]:
        """Each node at or under these, with the matrix from its frame to the scene's."""
        waiting, seen = [(root, np.eye(4)) for root in reversed(roots)], set()
        while waiting:
            index, above = waiting.pop()
            node = self._file.item("nodes", index)
            if only_visible and not extension(node, _VISIBILITY).get("visible", True):
                continue
            if index in seen:
                self.unread |= {_TWO_PARENTS} if only_visible else set()
                continue
            seen.add(index)
            matrix = above @ _own_matrix(node)
            waiting += [(child, matrix) for child in reversed(node.get("children", ()))]
            yield index, matrix

    def _surfaces(self, node: Json) -> list[Json]:
        """Points and lines block nothing."""
        primitives = self._file.item("meshes", node["mesh"])["primitives"]
        return [
            each
            for each in primitives
            if each.get("mode", _TRIANGLES) >= _TRIANGLES and "POSITION" in each["attributes"]
        ]

    def _count(self, node: Json) -> int:
        """Its triangles, by the accessors' own word, so that too many are refused at once."""
        total = 0
        for each in self._surfaces(node):
            listing = each.get("indices", each["attributes"]["POSITION"])
            corners = self._file.item("accessors", listing)["count"]
            total += corners // 3 if each.get("mode", _TRIANGLES) == _TRIANGLES else corners - 2
        instances = extension(node, _INSTANCING).get("attributes", {}).values()
        copies: int = max((self._file.item("accessors", i)["count"] for i in instances), default=1)
        return total * copies

    def _placed(self, primitive: Json, node: Json, matrix: Floats) -> Floats:
        attributes, indices = self._file.primitive(primitive)
        points = attributes["POSITION"] + self._morph(primitive, node)
        mode = _TRIANGLES if extension(primitive, DRACO) else primitive.get("mode", _TRIANGLES)
        order = np.arange(len(points)) if indices is None else indices.ravel().astype(np.int64)
        faces = _faces(order, mode)
        if "skin" in node and "JOINTS_0" in attributes:  # The joints alone place a skin.
            blend, matrix = self._skin_matrices(attributes, node["skin"]), np.eye(4)
            points = np.einsum("nij,nj->ni", blend[..., :3], points) + blend[..., 3]
            is_mirrored = picked(np.linalg.det(blend[..., :3]), faces).sum(axis=1) < 0
            faces = np.where(is_mirrored[:, None], faces[:, ::-1], faces)
        return _copies(picked(points, faces), matrix @ self._instances(node))

    def _morph(self, primitive: Json, node: Json) -> Floats | float:
        """How far the default weights move each point."""
        weights = node.get("weights") or self._file.item("meshes", node["mesh"]).get("weights", ())
        shift: Floats | float = 0.0
        for weight, target in zip(weights, primitive.get("targets", ()), strict=False):
            if weight and "POSITION" in target:
                shift = shift + weight * self._file.accessor(target["POSITION"])
        return shift

    def _skin_matrices(self, attributes: dict[str, Floats], index: int) -> Floats:
        """(n, 3, 4): for each point, the weighted mean of its joints' matrices."""
        skin, count = self._file.item("skins", index), len(attributes["POSITION"])
        joints = np.array([self._world[joint] for joint in skin["joints"]])
        if "inverseBindMatrices" in skin:
            unbind = self._file.accessor(skin["inverseBindMatrices"])[: len(joints)]
            joints = joints @ unbind.reshape(-1, 4, 4).transpose(0, 2, 1)
        blend, total = np.zeros((count, 3, 4)), np.zeros(count)
        for name in (name for name in attributes if name.startswith("JOINTS_")):
            weights = attributes[name.replace("JOINTS", "WEIGHTS")]
            for joint, weight in zip(attributes[name].T, weights.T, strict=True):
                blend += weight[:, None, None] * picked(joints, np.where(weight, joint, 0))[:, :3]
                total += weight
        blend[total == 0], total[total == 0] = np.eye(4)[:3], 1
        return np.asarray(blend / total[:, None, None])

    def _instances(self, node: Json) -> Floats:
        """(n, 4, 4): each copy of a node's mesh, in the node's frame."""
        given = extension(node, _INSTANCING).get("attributes", {})
        names = given.keys() & {"TRANSLATION", "ROTATION", "SCALE"}
        return _matrices(**{name.lower(): self._file.accessor(given[name]) for name in names})


def _copies(triangles: Floats, matrices: Floats) -> Floats:
    """One by each of (n, 4, 4) matrices. A mirrored one is wound again, to face outward still."""
    linear, shifts = matrices[:, :3, :3], matrices[:, None, :3, 3]
    moved = triangles.reshape(-1, 3) @ linear.transpose(0, 2, 1) + shifts
    copies = np.reshape(moved, (len(matrices), *triangles.shape))
    is_mirrored = np.linalg.det(linear) < 0
    copies[is_mirrored] = copies[is_mirrored, :, ::-1]
    return copies.reshape(-1, 3, 3)


def _faces(order: NDArray[np.int64], mode: int) -> NDArray[np.int64]:
    if mode == _TRIANGLES:
        return order.reshape(-1, 3)
    if mode == _FAN:
        return np.column_stack([order[1:-1], order[2:], order[:1].repeat(len(order[2:]))])
    if mode != _STRIP:
        raise ValueError(f"{mode} is not a primitive's mode")
    faces = np.column_stack([order[:-2], order[1:-1], order[2:]])
    faces[1::2] = faces[1::2, ::-1]
    return faces


def _own_matrix(node: Json) -> Floats:
    given = {key: node[key] for key in ("translation", "rotation", "scale") if key in node}
    matrix = np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else np.eye(4)
    return matrix @ _matrices(**given)[0] if given else matrix


def _matrices(
    translation: ArrayLike = (0, 0, 0),
    rotation: ArrayLike = (0, 0, 0, 1),
    scale: ArrayLike = (1, 1, 1),
) -> Floats:
    """(n, 4, 4): scale, then turn by a quaternion (x, y, z, w), then move."""
    shifts, factors = np.reshape(translation, (-1, 3)), np.reshape(scale, (-1, 1, 3))
    quaternions = np.reshape(rotation, (-1, 4)).astype(np.float64)
    lengths = np.linalg.norm(quaternions, axis=1, keepdims=True)
    x, y, z, w = (quaternions / np.where(lengths, lengths, 1)).T
    halves = [
        [0.5 - y * y - z * z, x * y - z * w, x * z + y * w],
        [x * y + z * w, 0.5 - x * x - z * z, y * z - x * w],
        [x * z - y * w, y * z + x * w, 0.5 - x * x - y * y],
    ]
    linear = 2 * np.transpose(halves, (2, 0, 1)) * factors
    matrices = np.tile(np.eye(4), (max(len(linear), len(shifts)), 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = linear, shifts
    return matrices

"""What slicers add to a 3MF: which volumes of an object are printed, and which are cut from it."""

from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.rays.shapes import Floats

SETTINGS = "metadata/slic3r_pe_model.config", "metadata/model_settings.config"
"""PrusaSlicer's, and that of Bambu Studio and OrcaSlicer."""


class Role(Enum):
    SOLID = auto()
    NEGATIVE = auto()
    HINT = auto()
    """It only tells the slicer how to print something else."""


_ROLES = {
    "NegativeVolume": Role.NEGATIVE,
    "ParameterModifier": Role.HINT,
    "1": Role.HINT,
    "SupportBlocker": Role.HINT,
    "SupportEnforcer": Role.HINT,
    "negative_part": Role.NEGATIVE,
    "modifier_part": Role.HINT,
    "support_blocker": Role.HINT,
    "support_enforcer": Role.HINT,
}
_CURA = "http://software.ultimaker.com/xml/cura/3mf/2015/10"
_CURA_AIDS = "anti_overhang_mesh", "cutting_mesh", "infill_mesh", "support_mesh"


class MeshPart(NamedTuple):
    points: Floats
    faces: NDArray[np.int64]

    def moved(self, matrix: Floats) -> "MeshPart":
        """By a (4, 3) matrix, as 3MF writes it. A mirror image still faces outward."""
        faces = self.faces[:, ::-1] if np.linalg.det(matrix[:3]) < 0 else self.faces
        return MeshPart(self.points @ matrix[:3] + matrix[3], faces)


def roles_of_faces(settings: Any, count: int) -> list[tuple[Role, NDArray[np.int64]]]:
    """PrusaSlicer joins an object's volumes into one mesh, and lists each one's range of faces."""
    groups, is_listed = [], np.zeros(count, bool)
    for volume in () if settings is None else settings.iterfind("*[@firstid]"):
        span = slice(int(volume.get("firstid")), int(volume.get("lastid")) + 1)
        groups.append((_role(volume), np.arange(*span.indices(count))))
        is_listed[span] = True
    return [*groups, (Role.SOLID, np.flatnonzero(~is_listed))]


def roles_of_components(settings: Any, ids: list[str]) -> list[Role]:
    """Bambu Studio lists a part for each component. Parts that share a mesh share an id."""
    roles: dict[str, list[Role]] = {}
    for part in () if settings is None else settings.iterfind("part"):
        roles.setdefault(part.get("id"), []).append(_role(part))
    return [roles[id].pop(0) if roles.get(id) else Role.SOLID for id in ids]


def _role(volume: Any) -> Role:
    said = {each.get("key"): each.get("value") for each in volume.iterfind("metadata")}
    if kind := volume.get("subtype") or said.get("volume_type"):
        return _ROLES.get(kind, Role.SOLID)
    return Role.HINT if said.get("modifier") == "1" else Role.SOLID


def is_cura_aid(element: Any) -> bool:
    """Whether Cura marks an object or a build item as a modifier, a support or a blocker."""
    said = _cura_settings(element)
    return any(said.get(key, "").lower() in ("true", "1") for key in _CURA_AIDS)


def cura_mesh_id(element: Any) -> str | None:
    """Cura moves the mesh of an object that has children into this component, but leaves its
    settings on the object."""
    return _cura_settings(element).get("mesh_node_objectid")


def _cura_settings(element: Any) -> dict[str, str]:
    said = {}
    for each in element.xpath("*[local-name() = 'settings' or local-name() = 'metadatagroup']/*"):
        prefix, _, key = (each.get("name") or each.get("key", "")).rpartition(":")
        if prefix in ("", "cura") or each.nsmap.get(prefix) == _CURA:
            said[key] = (each.text or "").strip()
    return said


def cut(solid: MeshPart, negatives: list[MeshPart]) -> MeshPart | None:
    """The solid without the negative volumes, or None if one that matters is not watertight."""
    if not (near := [each for each in negatives if _boxes_meet(solid, each)]):
        return solid
    from manifold3d import ManifoldError

    try:
        rest, *cutters = map(_manifold, (solid, *near))
    except ManifoldError:
        return None
    for cutter in cutters:
        rest -= cutter
    mesh = rest.to_mesh64()
    points = np.array(mesh.vert_properties, np.float64)[:, :3]
    return MeshPart(points, np.array(mesh.tri_verts, np.int64))


def _boxes_meet(first: MeshPart, second: MeshPart) -> bool:
    a, b = (each.points[each.faces.ravel()] for each in (first, second))
    return bool((a.min(axis=0) <= b.max(axis=0)).all() and (b.min(axis=0) <= a.max(axis=0)).all())


def _manifold(volume: MeshPart) -> Any:
    from manifold3d import Manifold, Mesh64

    is_inside_out = np.linalg.det(volume.points[volume.faces]).sum() < 0
    faces = volume.faces[:, ::-1] if is_inside_out else volume.faces
    mesh = Mesh64(np.ascontiguousarray(volume.points), np.ascontiguousarray(faces, np.uint64))
    mesh.merge()
    return Manifold(mesh)

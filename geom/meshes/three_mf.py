"""Reads the build of a 3MF, with its production extension and what slicers add to it."""

import io
from collections.abc import Iterator
from itertools import filterfalse
from typing import Any, NamedTuple
from urllib.parse import unquote
from zipfile import ZipFile

import numpy as np

from geom.core.errors import BadMesh, quote
from geom.core.held_files import AnyFile
from geom.meshes import slicers
from geom.meshes.polygons import picked
from geom.meshes.reading import AGAIN, Mesh, Unread, check_bytes, check_triangles
from geom.meshes.slicers import MeshPart, Role
from geom.rays.shapes import Floats

_PATH = "{http://schemas.microsoft.com/3dmanufacturing/production/2015/06}path"
_SUPPORTS = "support", "solidsupport"
_AS_MESH = "Export it as a plain triangle mesh, such as an STL."
_UNREAD = {
    "{*}mesh/{*}beamlattice": Unread("a beam lattice", _AS_MESH),
    "{*}mesh/{*}mirrormesh": Unread("a mirrored mesh (mirrormesh)", _AS_MESH),
    "{*}booleanshape": Unread("boolean operations", _AS_MESH),
    "{*}displacementmesh": Unread("a displacement mesh", _AS_MESH),
    "{*}levelset": Unread("a level set", _AS_MESH),
}
_KNOWN = (
    "/core/", "/production/", "/material/", "/trianglesets/", "/slice/", "/beamlattice/",
    "/booleanoperations/", "/displacement/", "/volumetric/", "/mirroring/",
)  # fmt: skip
"""The extensions that are read, change no shape, or are named where an object uses them."""
_SLICES = Unread("its true shape in a slice stack", _AS_MESH)
_MISSING = Unread("a reference to an object that it lacks", AGAIN)
_MIXED_UNITS = Unread("parts in different units", _AS_MESH)
_UNCUT = Unread(
    "a negative volume on a mesh that is not watertight",
    "Repair both in the slicer, or export the object as an STL with the cut made.",
)


class _Key(NamedTuple):
    """An id is unique only within one part of the package."""

    part: str
    id: str


def read_3mf(data: bytes, path: AnyFile) -> Mesh:
    with ZipFile(io.BytesIO(data)) as archive:
        check_bytes(sum(part.file_size for part in archive.infolist()))
        return _Package(archive).build(quote(path.name))


class _Package:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._names = {_part_name(name): name for name in archive.namelist()}
        self._unread: dict[Unread, None] = {}
        self._objects: dict[str, dict[str, Any]] = {}
        self._counts: dict[_Key, int] = {}
        self._volumes: dict[_Key, list[MeshPart]] = {}
        self._root = self._root_part()
        self._model = self._xml(self._root)
        self._unit = self._model.get("unit", "millimeter")
        self._settings = {
            _Key(self._root, each.get("id")): each
            for part in slicers.SETTINGS
            if part in self._names and archive.getinfo(self._names[part]).file_size
            for each in self._xml(part).iterfind("object")
        }

    def build(self, name: str) -> Mesh:
        self._objects[self._root] = self._resources(self._model)
        listed = self._model.findall("{*}build/{*}item")
        items = self._references(filterfalse(slicers.is_cura_aid, listed), self._root)
        check_triangles(count := sum(self._count(key) for key, _ in items))
        volumes = [each.moved(matrix) for key, matrix in items for each in self._solids(key)]
        if count and not volumes and not self._unread:
            problem = "holds only supports, modifiers or parts that are cut away"
            raise BadMesh(f"{name} {problem}. Export the model itself.")
        triangles = [np.empty((0, 3, 3)), *(points[faces] for points, faces in volumes)]
        return Mesh(np.concatenate(triangles), tuple(self._unread), self._unit)

    def _xml(self, part: str) -> Any:
        from lxml import etree

        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        return etree.fromstring(self._archive.read(self._names[part]), parser)

    def _root_part(self) -> str:
        for link in self._xml("_rels/.rels") if "_rels/.rels" in self._names else ():
            if link.get("Type", "").endswith("/3dmodel"):
                return _part_name(link.get("Target"))
        return "3d/3dmodel.model"

    def _resources(self, model: Any) -> dict[str, Any]:
        for prefix in model.get("requiredextensions", "").split():
            name = model.nsmap.get(prefix, prefix)
            if not any(known in name for known in _KNOWN):
                self._unread[Unread(f"the extension {quote(name, 200)}", _AS_MESH)] = None
        if model.get("unit", self._unit) != self._unit:
            self._unread[_MIXED_UNITS] = None
        return {each.get("id"): each for each in model.iterfind("{*}resources/{*}object")}

    def _object(self, key: _Key) -> Any:
        if key.part not in self._objects and key.part in self._names:
            self._objects[key.part] = self._resources(self._xml(key.part))
        return self._objects.get(key.part, {}).get(key.id)

    def _references(self, elements: Any, part: str) -> list[tuple[_Key, Floats]]:
        """The objects that items or components place, each with its (4, 3) matrix."""
        found = []
        for each in elements:
            key = _Key(_part_name(each.get(_PATH) or part), each.attrib["objectid"])
            numbers = each.get("transform", "").split() or np.eye(4, 3)
            if self._object(key) is None:
                self._unread[_MISSING] = None
            else:
                found.append((key, np.array(numbers, np.float64).reshape(4, 3)))
        return found

    def _components(self, key: _Key) -> list[tuple[_Key, Floats]]:
        return self._references(self._object(key).iterfind("{*}components/{*}component"), key.part)

    def _count(self, key: _Key) -> int:
        """Its triangles, before any are copied: a few nested components can make billions."""
        if key not in self._counts:
            own = sum(map(len, self._object(key).iterfind("{*}mesh/{*}triangles")))
            self._counts[key] = own + sum(self._count(each) for each, _ in self._components(key))
        return self._counts[key]

    def _solids(self, key: _Key) -> list[MeshPart]:
        """What is printed of an object, in its own frame."""
        if key not in self._volumes:
            solids, negatives = list[MeshPart](), list[MeshPart]()
            # Last first, since a negative volume cuts only what is listed before it.
            for role, volume in reversed([*self._listed(key)]):
                if role is Role.NEGATIVE:
                    negatives.append(volume)
                elif role is Role.SOLID:
                    if (rest := slicers.cut(volume, negatives)) is None:
                        self._unread[_UNCUT] = None
                    solids.append(rest or volume)
            self._volumes[key] = [each for each in reversed(solids) if len(each.faces)]
        return self._volumes[key]

    def _listed(self, key: _Key) -> Iterator[tuple[Role, MeshPart]]:
        """An object's volumes in order, without supports. The type of an assembly means nothing."""
        element, settings = self._object(key), self._settings.get(key)
        is_aid = slicers.is_cura_aid(element)
        if not is_aid and element.get("type") not in _SUPPORTS:
            self._note_unread(element)
            for points, faces in map(_volume, element.iterfind("{*}mesh")):
                for role, chosen in slicers.roles_of_faces(settings, len(faces)):
                    if len(chosen):
                        yield role, MeshPart(points, faces[chosen])
        components, aid = self._components(key), is_aid and slicers.cura_mesh_id(element)
        roles = slicers.roles_of_components(settings, [each.id for each, _ in components])
        for (component, matrix), role in zip(components, roles, strict=True):
            if role is not Role.HINT and component.id != aid:
                yield from ((role, each.moved(matrix)) for each in self._solids(component))

    def _note_unread(self, element: Any) -> None:
        for path, unread in _UNREAD.items():
            if element.find(path) is not None:
                self._unread[unread] = None
        for name, value in element.items():
            if name.endswith("}meshresolution") and value == "lowres":
                self._unread[_SLICES] = None


def _part_name(name: str) -> str:
    return unquote(name).strip("/").lower()


def _volume(mesh: Any) -> MeshPart:
    vertices = (each.attrib for each in mesh.iterfind("{*}vertices/{*}vertex"))
    triangles = (each.attrib for each in mesh.iterfind("{*}triangles/{*}triangle"))
    points = np.array([(v["x"], v["y"], v["z"]) for v in vertices], np.float64).reshape(-1, 3)
    faces = np.array([(t["v1"], t["v2"], t["v3"]) for t in triangles], np.int64).reshape(-1, 3)
    picked(points, faces)  # Refuses a corner that is not listed.
    return MeshPart(points, faces)

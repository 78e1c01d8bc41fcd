"""The objects in a Tabletop Simulator save, and their meshes on this computer."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from geom.core import limits, parsing, units
from geom.core.errors import BadFile, BadValue, GeomError, UnknownId, inside, quote, suggest
from geom.core.lazy import lazy
from geom.formats.importing.draft import Draft
from geom.formats.importing.unity import SWAP, Transform
from geom.meshes import primitives
from geom.rays.shapes import Floats, bounds_of
from geom.scene.solids.mesh_file import MeshFile

STAND_IN_SIDE = 2.0
"""Inches. A save gives no size, and a scale means nothing without its mesh."""

_FIGURINE, _DIE = 1, 2  # Each a TypeIndex.
_LINK_TAGS = re.compile(r"^(\{\w+\})+|(\{\w+\})+$")  # Such as {verifycache}.
_MARKUP = re.compile(r"\[(/?(b|i|u|s|sub|sup)|-|[0-9a-f]{6}|[0-9a-f]{8})\]", re.I)
_STEAM_HOST = re.compile(r"^https?\w*?steamusercontent\w*?(?=ugc)")

Entry = Mapping[str, Any]


class Meshes:
    """The OBJ files in a folder and below it. Nothing is fetched, and nothing else is read."""

    def __init__(self, folder: Path | None) -> None:
        if folder and not os.path.isdir(folder):
            raise BadFile(f"--meshes {quote(str(folder), 300)} is not a folder. Check the path.")
        self._is_given = folder is not None
        self._files: dict[str, list[Path]] = {}
        for path in sorted(folder.absolute().rglob("*.[oO][bB][jJ]")) if folder else ():
            self._files.setdefault(_key(path.stem), []).append(path)

    def find(self, url: str) -> Path:
        """By the name that the game caches it under, or else by the last part of the link."""
        if not self._is_given:
            raise BadFile("a save holds only links. Give the game's Mods/Models with --meshes.")
        tagged, url = url, _LINK_TAGS.sub("", url)
        last = re.split(r"[/\\]", unquote(url.partition("?")[0]).rstrip("/"))[-1]
        if cached := self._files.get(_key(tagged)) or self._files.get(_key(url)):
            return cached[0]
        named = self._files.get(_key(re.sub(r"(?i)\.obj$", "", last)), [])
        if len(named) > 1:
            raise BadFile(f"{len(named)} meshes are called {quote(last)}. Keep one.")
        if not named:
            name = re.sub(r"[\W_]", "", url)
            raise BadFile(f"there is no {name}.obj. Load the save in the game, which keeps a copy.")
        return named[0]


def _key(name: str) -> str:
    """The game keeps only a link's letters and digits. Steam's files have had several hosts."""
    return _STEAM_HOST.sub("", re.sub(r"[\W_]", "", name).lower())


@dataclass
class Thing:
    """An object, with its transform to the game's world."""

    entry: Entry
    transform: Transform
    file: Path | None = None
    lack: str = ""
    """Why it has no `file`, if a box stands in for it."""

    @lazy
    def triangles(self) -> Floats:
        """Along our axes, from the game's origin."""
        if not self.file:
            return primitives.box(*[STAND_IN_SIDE] * 3) + SWAP @ self.transform.position
        mesh = MeshFile.read({"file": self.file, "units": "in", "origin": "file"})
        return self.transform.placed(mesh.shape().triangles)

    @lazy
    def bounds(self) -> Floats:
        return bounds_of(self.triangles)


def title(entry: Entry) -> str:
    nickname = _MARKUP.sub("", str(entry.get("Nickname") or ""))
    return " ".join(nickname.split())[:40] or str(entry.get("Name") or "object")


def guid(entry: Entry) -> str:
    return str(entry.get("GUID") or "")


def label(entry: Entry) -> str:
    return f"{title(entry)} ({guid(entry)})" if guid(entry) else title(entry)


def is_figurine(entry: Entry) -> bool:
    return _has_type(entry, _FIGURINE) or str(entry.get("Name")).startswith(("Figurine_", "rpg_"))


def _has_type(entry: Entry, index: int) -> bool:
    customs = (entry.get(key) for key in ("CustomMesh", "CustomAssetbundle"))
    return str(index) in (str(c.get("TypeIndex")) for c in customs if isinstance(c, Mapping))


def entries(holder: Entry, key: str) -> list[Entry]:
    with inside(key):
        listed = parsing.listed(holder.get(key) or [], "a list of objects")
        limits.check(len(listed), limits.PIECES, "objects", "Save a smaller table.")
        return list(parsing.each(listed, lambda item, _: parsing.mapping(item), parsing.IN_PYTHON))


def bag_called(name: str, save: Entry) -> Entry:
    """By GUID or by name, at any depth."""
    bags = list(_bags(save, "ObjectStates"))
    wanted = name.strip().casefold()
    found = [bag for bag in bags if wanted in (guid(bag).casefold(), title(bag).casefold())]
    if not found:
        raise UnknownId(f"there is no bag {quote(name)}. {suggest(name, map(title, bags))}")
    if len(found) > 1:
        choices = ", ".join(map(label, found))
        raise BadValue(f"{quote(name)} could be any of {choices}. Give a GUID that only one has.")
    return found[0]


def _bags(holder: Entry, key: str) -> Iterator[Entry]:
    for entry in entries(holder, key):
        if entry.get("ContainedObjects"):
            yield entry
            yield from _bags(entry, "ContainedObjects")


def things_of(
    entry: Entry, meshes: Meshes, scene: Draft, stand_ins: bool, parent: Transform | None = None
) -> Iterator[Thing]:
    """An object and all that is attached to it. One whose mesh cannot be had has no `file`."""
    if _has_type(entry, _DIE):
        scene.skip(label(entry), "a die.")
        return
    if states := entry.get("States"):
        count = len(states) if isinstance(states, dict | list) else 1
        scene.skip(f"{count} of {label(entry)}", "other states, which are not on the table.")
    if held := entries(entry, "ContainedObjects"):
        why = "inside a bag or a deck. To lay out a bag's contents, name it with --bag."
        scene.skip(f"{len(held)} in {label(entry)}", why)
    try:
        with inside("Transform"):
            own = Transform.read(parsing.mapping(entry.get("Transform")))
    except GeomError as error:
        scene.skip(label(entry), str(error))
        if parent:  # So that a figurine is known to lack a part.
            yield Thing(entry, parent)
        return
    transform = parent.of(own) if parent else own
    yield _with_mesh(Thing(entry, transform), meshes, scene, stand_ins)
    for child in entries(entry, "ChildObjects"):
        yield from things_of(child, meshes, scene, stand_ins, transform)


def _with_mesh(thing: Thing, meshes: Meshes, scene: Draft, stand_ins: bool) -> Thing:
    may_stand_in = False
    try:
        thing.transform.pose()
        may_stand_in = _is_custom(thing.entry) and not is_figurine(thing.entry)
        found = Thing(thing.entry, thing.transform, meshes.find(_link(thing.entry)))
        units.inches(float(abs(found.bounds).max()))
    except GeomError as error:
        if may_stand_in and stand_ins:
            return Thing(thing.entry, thing.transform, lack=error.problem)
        name = label(thing.entry)
        why = error.problem + " Or add --stand-ins, for a box in its place." * may_stand_in
        scene.skip(f"the mesh of {name}" if is_figurine(thing.entry) else name, why)
        return thing
    return found


def _is_custom(entry: Entry) -> bool:
    """Whether it has a mesh of its own somewhere, as a card or a die has not."""
    return bool(entry.get("CustomMesh") or entry.get("CustomAssetbundle"))


def _link(entry: Entry) -> str:
    if entry.get("CustomAssetbundle"):
        raise BadFile("an asset bundle, which geom cannot read. Add a mesh by hand.")
    mesh = entry.get("CustomMesh")
    if not isinstance(mesh, Mapping) or not (url := str(mesh.get("MeshURL") or "").strip()):
        raise BadFile("not a custom model, so the save gives no shape.")
    return url

"""Keeps the files that callers upload, all in one folder, and says what each is."""

import io
import re
import unicodedata
from contextlib import suppress
from pathlib import Path, PureWindowsPath

import numpy as np

from geom.core import limits, stopping, units
from geom.core.errors import BadFile, BadValue, Forbidden, GeomError, quote
from geom.core.held_files import HeldFile
from geom.formats.documents import Document, decode
from geom.formats.importing import uvtt
from geom.formats.importing.draft import rounded
from geom.formats.scene_file import as_mapping, load
from geom.formats.writing import keep_in
from geom.meshes import frames
from geom.meshes.files import CONVENTIONS, read_mesh
from geom.meshes.height_grids import read_heights
from geom.rays.shapes import bounds_of
from geom.scene.solids.mesh_file import SHORTEST, TALLEST
from geom.server.json_types import Json

FOLDER = "uploads"
UPLOAD_BYTES = 128 << 20
FOLDER_BYTES = 2 << 30
FOLDER_FILES = 1_000

_MAPS = ".dd2vtt", ".df2vtt", ".uvtt"
_PICTURES = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
_SUFFIXES = *CONVENTIONS, ".asc", *_PICTURES, *_MAPS
_DEVICES = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")  # Windows opens these in any folder.
_LONGEST_STEM = 50


def upload(folder: Path, given_name: str, content: bytes) -> Json:
    """A file is read first, and is kept only if it can be used. Callers must take turns."""
    stem, suffix = _name_parts(given_name)
    if not content:
        raise BadFile(f"{quote(given_name)} is empty. Export it again.")
    if suffix in _MAPS:
        return _map(folder, stem, content)
    found = _examined(stem + suffix, content)
    return {"file": f"{FOLDER}/{keep(folder, given_name, content).name}", "warnings": []} | found


def _name_parts(given: str) -> tuple[str, str]:
    """The stem has only letters, digits, hyphens and underscores, so it is safe on any system."""
    name = PureWindowsPath(unicodedata.normalize("NFC", given.strip()))
    if (suffix := name.suffix.lower()) not in _SUFFIXES:
        remedy = f"Give a name that ends in one of {', '.join(_SUFFIXES)}."
        raise BadValue(f"{quote(given)} is not a kind of file that geom reads. {remedy}", "name")
    stem = "-".join(re.findall(r"\w+", name.stem))[:_LONGEST_STEM] or "file"
    return f"{stem}-file" if _DEVICES.fullmatch(stem) else stem, suffix


def _examined(name: str, content: bytes) -> Json:
    """It is read from memory, where it can refer to no other file."""
    file = HeldFile({name: content}, name)
    if file.suffix in _PICTURES and not _is_grey_png(name, content):
        return {"kind": "picture"}
    return _mesh(file) if file.suffix in CONVENTIONS else _heightmap(file)


def _mesh(path: HeldFile) -> Json:
    try:
        mesh, usual = read_mesh(path)
    except GeomError as error:
        if path.suffix == ".gltf":
            problem = "is damaged, or needs another file"
            error.problem = f"{quote(path.name)} {problem}. Export it again, as one .glb."
        raise
    upright = frames.transformed(mesh.triangles, frames.upright(f"+{usual.up}"))
    size = np.ptp(bounds_of(upright), axis=0) * units.inches(1, units.unit(usual.units))
    warnings = [
        {"code": "partly-read", "text": each.said_of(quote(path.name))} for each in mesh.unread
    ]
    if size.max() < SHORTEST or size[2] > TALLEST:
        sizes = " x ".join(f"{side:.3g}" for side in size)
        text = f"It comes out {sizes} inches, read in {usual.units}. Check its size."
        warnings.append({"code": "odd-size", "text": text})
    return {"kind": "mesh", "size": [float(f"{side:.6g}") for side in size], "warnings": warnings}


def _heightmap(path: HeldFile) -> Json:
    """Its size is only a suggestion, in the file's own proportions."""
    try:
        heights = read_heights(path)
    except GeomError:
        if path.suffix in _PICTURES:  # Too large or too flat for ground, it may still be a mat.
            return {"kind": "picture"}
        raise
    (rows, columns), (dx, dy) = heights.values.shape, heights.spacing or (1.0, 1.0)
    spans = (columns - 1) * dx, (rows - 1) * dy
    return {"kind": "heightmap", "size": [*rounded(36 * span / max(spans) for span in spans), 4]}


def _is_grey_png(name: str, content: bytes) -> bool:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(content), formats=[*{*_PICTURES.values()}]) as picture:
            picture.load()
            if picture.format != "PNG":
                return False
            colours = np.asarray(picture.convert("RGB"))
    except Image.DecompressionBombError:
        raise BadFile(f"{quote(name)} has too many pixels. Export a smaller one.") from None
    except (OSError, SyntaxError, ValueError):
        problem = f"{quote(name)} is not a whole PNG, JPEG or WebP picture"
        raise BadFile(f"{problem}. Export it again.") from None
    return bool((colours == colours[..., :1]).all())


def _map(folder: Path, stem: str, content: bytes) -> Json:
    """Only its picture is kept. The rest comes back as a scene."""
    data = Document(decode(content), is_json=True).data
    if not (isinstance(data, dict) and "resolution" in data):
        raise BadFile("this is not a Universal VTT map. Export it again.")
    draft = uvtt.draft(data, Path(f"{stem}.uvtt"))
    items = {"terrain": draft.terrain, "models": draft.models, "extra": draft.extra or None}
    scene = as_mapping(load({"name": stem, "table": draft.table, **items}), folder)
    kept = draft.mat and keep(folder, f"{stem}-mat{draft.mat.suffix}", draft.mat.content)
    mat = kept and f"{FOLDER}/{kept.name}"
    warnings = [each._asdict() for each in draft.warnings]
    warnings += [{"code": "not-placed", "text": text} for text in draft.left_out()]
    scene |= {"mat": mat} if mat else {}
    return {"file": mat, "kind": "map", "scene": scene, "warnings": warnings}


def keep(folder: Path, name: str, content: bytes) -> Path:
    def check_room() -> None:
        there, remedy = [*uploads.iterdir()], f"Delete some from the folder {quote(FOLDER)}."
        limits.check(len(there) + 1, FOLDER_FILES, "uploads", remedy)
        total = sum(path.lstat().st_size for path in there) + len(content)
        limits.check(total, FOLDER_BYTES, "bytes of uploads", remedy)

    if (uploads := folder / FOLDER).is_symlink():
        raise Forbidden(f"{quote(FOLDER)} is a link. Put a plain folder in its place.")
    stopping.check()
    with suppress(OSError):  # The user's data folder may be yet to be made.
        folder.mkdir(parents=True, exist_ok=True)
    return keep_in(uploads, "".join(_name_parts(name)), content, check_room)

"""Reads a grid of heights from a greyscale PNG or an ESRI ASCII grid."""

import io
import re
from typing import NamedTuple

import numpy as np

from geom.core import limits
from geom.core.errors import BadMesh, quote
from geom.core.held_files import AnyFile
from geom.meshes.reading import AGAIN, contents, plain_text
from geom.rays.shapes import Floats

_PNG = b"\x89PNG\r\n\x1a\n"
_GREY = 0  # PNG's colour type with one channel.
_TINT = 8  # Of 255: how far the channels of a grey picture may differ.
_NO_DATA = -9999.0  # ESRI's default.
_HEADER_LINE = re.compile(
    r"\s*(ncols|nrows|[xy]ll(?:corner|center)|cellsize|d[xy]|nodata_value)[ \t]+(\S+)", re.I
)


class Heights(NamedTuple):
    values: Floats
    """(rows, columns), from the north-west corner, with NaN for a gap."""
    spacing: tuple[float, float] | None
    """Between columns and between rows, in the file's own unit, if it says."""

    @property
    def relief(self) -> float:
        """From the lowest value to the highest."""
        return float(np.nanmax(self.values)) - float(np.nanmin(self.values))


def read_heights(path: AnyFile) -> Heights:
    data, name = contents(path), quote(path.name)
    if data.startswith(_PNG):
        heights = Heights(_picture(data, name), None)
    else:
        heights = _grid(plain_text(data).rstrip("\x1a"), name)
    if np.isnan(heights.values).all() or not 0 < heights.relief < np.inf:
        raise BadMesh(f"{name} is level, or all gaps. Give a heightmap with hills and hollows.")
    return heights


def _check_size(columns: int, rows: int, name: str) -> None:
    limits.check(columns * rows, limits.HEIGHTS, "cells of heightmap", f"Scale {name} down.")
    if min(columns, rows) < 2:
        raise BadMesh(f"{name} has {columns} x {rows} cells. Give at least 2 x 2.")


def _picture(data: bytes, name: str) -> Floats:
    """A wholly transparent pixel is a gap."""
    from PIL import Image

    damaged = BadMesh(f"{name} is damaged or cut off. {AGAIN}")
    if len(data) < 26 or data[12:16] != b"IHDR":
        raise damaged
    _check_size(int.from_bytes(data[16:20]), int.from_bytes(data[20:24]), name)
    is_deep = data[24] == 16
    if is_deep and data[25] != _GREY:  # Pillow would keep only the top 8 bits.
        raise BadMesh(f"{name} has 16-bit colour or alpha. Save it as 16-bit greyscale alone.")
    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            pixels = np.asarray(image if is_deep else image.convert("RGBA"))
            clear = image.info.get("transparency")
    except (OSError, SyntaxError, ValueError):
        raise damaged from None
    if is_deep:
        return np.where(pixels == clear, np.nan, pixels.astype(np.float64))
    colours, is_gap = pixels[..., :3], pixels[..., 3] == 0
    if data[25] == _GREY and clear is not None and clear <= (white := 2 ** data[24] - 1):
        # Pillow widens pixels of 2 or 4 bits to 8, but not the value that is transparent.
        is_gap = colours[..., 0] == clear * 255 // white
    if (np.ptp(colours[~is_gap], axis=-1) > _TINT).any():
        raise BadMesh(f"{name} is in colour. Give a grey picture, in which white is highest.")
    return np.where(is_gap, np.nan, colours.mean(axis=-1))


def _grid(text: str, name: str) -> Heights:
    header, start, gap_word = {}, 0, None
    while found := _HEADER_LINE.match(text, start):
        key, word, start = found[1].lower(), found[2], found.end()
        if key == "nodata_value" and not re.search(r"\d", word):  # Such as GRASS's null or *.
            gap_word, word = word.lower(), "nan"
        header[key] = _number(word, text, name)
    if not all(header.get(key, -0.5).is_integer() for key in ("ncols", "nrows")):
        remedy = "Give a PNG, or an ESRI ASCII grid, which starts with ncols and nrows."
        raise BadMesh(f"{name} is not a heightmap. {remedy}")
    columns, rows = int(header["ncols"]), int(header["nrows"])
    _check_size(columns, rows, name)
    words = text[start:].split(maxsplit=columns * rows)
    if gap_word:
        words = ["nan" if word.lower() == gap_word else word for word in words]
    values = np.array([_number(word, text, name) for word in words[: columns * rows]])
    if len(words) != columns * rows:
        held = f"only {len(words):,}" if len(words) < columns * rows else "more"
        raise BadMesh(f"{name} lists {columns} x {rows} heights, but holds {held}. {AGAIN}")
    # Some programs round the mark for a gap, such as -3.4028235e38, differently in the header.
    is_gap = np.isclose(values, header.get("nodata_value", _NO_DATA), rtol=1e-6, atol=0)
    values[is_gap | np.isinf(values)] = np.nan
    dx, dy = (header.get(key, header.get("cellsize", 0.0)) for key in ("dx", "dy"))
    if not (0 < dx < np.inf and 0 < dy < np.inf):
        raise BadMesh(f"{name} has no cellsize above 0. Add a line such as: cellsize 10")
    return Heights(values.reshape(rows, columns), (dx, dy))


def _number(word: str, text: str, name: str) -> float:
    """ArcGIS writes a decimal comma where that is the custom."""
    try:
        return float(word.replace(",", "."))
    except ValueError:
        found = re.search(rf"(?<!\S){re.escape(word)}(?!\S)", text)
        line = text.count("\n", 0, found.start() if found else 0) + 1
        raise BadMesh(f"{name} has {quote(word)} on line {line}. Give a number.") from None

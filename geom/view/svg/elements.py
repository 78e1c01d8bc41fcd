"""SVG elements, from shapes in inches. With no ids or styles, pages can share a document."""

import unicodedata
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geom.core.errors import printable
from geom.rays.shapes import Floats
from geom.scene.positions import XY
from geom.view.lettering import Box, font
from geom.view.palette import INK

_DETAIL = 0.35  # Pixels. Anything finer is left out.


def add(parent: Element, tag: str, **attributes: object) -> Element:
    """Underscores in names become hyphens, and attributes that are None are left out."""
    written = {
        name.replace("_", "-"): f"{round(value, 2):g}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
        if value is not None
    }
    return SubElement(parent, tag, written)


def write(parent: Element, at: XY, text: str, size: int, colour: str = INK) -> Element:
    """One line of text, anchored at its left middle. Pass it through `fitted` or `wrapped`."""
    element = add(parent, "text", x=at[0], y=at[1] + 0.35 * size, font_size=size, fill=colour)
    element.text = text
    return element


def width_of(text: str, size: int) -> float:
    """The width in pixels, in the widest of the fonts that the page asks for."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return size * (font(100, False).getlength(text) / 100 + 0.5 * wide)


def fitted(text: str, size: int, room: float) -> str:
    """Printable, and cut short if it is wider than the room."""
    text = printable(text)[:300]
    while len(text) > 1 and width_of(text, size) > room:
        text = text[:-2] + "…"
    return text


def wrapped(text: str, size: int, room: float) -> list[str]:
    lines: list[str] = []
    for word in (fitted(word, size, room) for word in printable(text)[:1000].split()):
        if lines and width_of(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


class Panel:
    """A rectangle of a plane (least x and y, then greatest), drawn with y upwards: to scale,
    unless y is stretched."""

    def __init__(self, window: Box, width: float, stretch: float = 1) -> None:
        self.window, self.width, self.stretch = window, width, stretch
        self.scale = width / (window[2] - window[0])
        self.height = self.scale * stretch * (window[3] - window[1])
        self.element = Element("svg", width=f"{width:.1f}", height=f"{self.height:.1f}")

    def pixels(self, points: ArrayLike) -> Floats:
        corner = self.window[0], self.window[3]
        scales = self.scale, -self.scale * self.stretch
        return np.asarray((np.asarray(points, float) - corner) * scales)

    def shows(self, shape: shapely.Geometry) -> bool:
        return bool(shape.intersects(shapely.box(*self.window)))

    def draw(self, shape: shapely.Geometry, title: str = "", /, **look: object) -> None:
        """Polygons or lines. The title shows when the pointer rests on them."""
        if not self.shows(shape.envelope):  # A ring may be filled, and lie all round the window.
            return
        parts = shapely.get_parts(shapely.transform(shape, self.pixels))
        parts = shapely.simplify(parts[shapely.length(parts) > 2 * _DETAIL], _DETAIL)
        is_polygon = shapely.get_dimensions(parts) == 2
        lines = [*shapely.get_rings(parts[is_polygon]), *parts[~is_polygon]]
        if data := "".join(_path_data(line.coords) for line in lines):
            path = add(self.element, "path", d=data, **look)
            if title:
                add(path, "title").text = fitted(title, 12, 400)


def _path_data(points: Sequence[XY]) -> str:
    pairs = [f"{round(x, 1):g} {round(y, 1):g}" for x, y in points]
    if len(pairs) > 3 and pairs[0] == pairs[-1]:
        return f"M{' '.join(pairs[:-1])}Z"
    return f"M{' '.join(pairs)}"

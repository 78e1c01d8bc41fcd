"""A page of a PDF, to draw on in black and greys. Lengths are points, from its top left."""

import functools
import textwrap
from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from geom.core.errors import printable
from geom.view.lettering import Point, font

WIDTH, HEIGHT = 595, 842
"""Of A4."""
_POINTS_AN_INCH = 72
_KEPT_TOGETHER = "\N{NO-BREAK SPACE}"


class Paper:
    """What is drawn later lies on top."""

    def __init__(self) -> None:
        self.figure = Figure(figsize=(WIDTH / _POINTS_AN_INCH, HEIGHT / _POINTS_AN_INCH))
        self._axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(HEIGHT, 0))
        self._axes.set_axis_off()

    def write(self, at: Point, text: str, size: float, **look: Any) -> None:
        """One line of `lines_of`, by default from its left end, and centred in height."""
        plain: dict[str, Any] = {"parse_math": False, "va": "center_baseline", "zorder": 1}
        self._axes.text(*at, text, size=size, **plain | look)

    def fill(self, area: shapely.Geometry, grey: float, **look: Any) -> None:
        """`grey` runs from 0, which is black, to 1."""
        rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
        paths = [Path(shapely.get_coordinates(ring), closed=True) for ring in rings]
        self._add(paths, **{"facecolor": str(grey), "linewidth": 0} | look)

    def trace(self, lines: Iterable[ArrayLike], width: float, grey: float = 0, **look: Any) -> None:
        paths = [Path(np.asarray(line, float)) for line in lines]
        self._add(paths, fill=False, edgecolor=str(grey), linewidth=width, **look)

    def _add(self, paths: list[Path], **look: Any) -> None:
        if paths:
            whole = Path.make_compound_path(*paths)
            self._axes.add_artist(PathPatch(whole, joinstyle="round", **look))


@functools.lru_cache(maxsize=4096)
def _length_in_ems(text: str, bold: bool) -> float:
    return font(100, bold).getlength(text) / 100


def length_of(text: str, size: float, bold: bool = False) -> float:
    return size * _length_in_ems(text, bold)


def lines_of(text: str, size: float, room: float, bold: bool = False) -> list[str]:
    """The whole of it, made printable, in lines that fit the room."""
    text = _KEPT_TOGETHER.join(map(printable, text.split(_KEPT_TOGETHER)))
    lines, letters = [text], int(3 * room / size)
    while letters and any(length_of(line, size, bold) > room for line in lines):
        lines, letters = textwrap.wrap(text, letters) or [""], letters - 1
    return [line.replace(_KEPT_TOGETHER, " ") for line in lines]

"""Draws a ruling's lines: clear ones whole, and blocked ones dashed up to where they stop."""

import math
from collections.abc import Iterator

import numpy as np
import pyvista as pv

from geom.sight.lines import Line
from geom.view import materials

_DASHES = 18


def draw_lines(plotter: pv.Plotter, lines: list[Line]) -> list[pv.Actor]:
    return [
        plotter.add_mesh(mesh, color=colour, lighting=False)
        for line in lines
        for mesh, colour in _marks(line)
    ]


def _marks(line: Line) -> Iterator[tuple[pv.PolyData, str]]:
    radius = max(0.012, math.dist(line.start, line.end) / 480)
    colour, last = materials.BLOCKED if line.blocked else materials.CLEAR, line.stop or line.end
    yield pv.Sphere(radius=3.5 * radius, center=last), colour
    if math.dist(line.start, last) < radius:
        return
    if line.blocked:
        dashes = pv.line_segments_from_points(np.linspace(line.start, last, 2 * _DASHES))
        yield dashes.tube(radius=radius), colour
    else:
        yield pv.Line(line.start, last).tube(radius=radius), colour

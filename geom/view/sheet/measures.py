"""Lengths, points and outlines, in the words of someone with a tape."""

import itertools
from collections.abc import Iterator

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geom.rays.shapes import Floats
from geom.scene.positions import XY

_ROUNDING = 0.011
"""A figure this near a quarter of an inch is given as that."""
_CORNER = np.radians(25)
"""An outline that bends by less is curving."""
_OFF_THE_ARC, _FEWEST_ON_AN_ARC = 0.04, 5


def inches(length: float) -> str:
    """
    >>> inches(12.99), inches(7.543), inches(-0.001)
    ('13', '7.54', '0')
    """
    quarters = round(length * 4) / 4
    return f"{quarters if abs(length - quarters) <= _ROUNDING else round(length, 2):zg}"


def from_the_edges(point: ArrayLike, table: XY) -> str:
    """Its spaces do not break, so that it stays on one line."""
    figures = (
        f"{inches(min(at, side - at))} {edges[at > side / 2]}"
        for at, side, edges in zip(np.asarray(point).tolist(), table, ("WE", "SN"), strict=True)
    )
    return ", ".join(figures).replace(" ", "\N{NO-BREAK SPACE}")


def bends_of(ring: Floats) -> Floats:
    """The radians by which an outline turns at each of its (n, 2) points."""
    sides = np.diff(ring @ (1, 1j), append=ring[0] @ (1, 1j))
    return np.asarray(abs(np.angle(sides * np.roll(sides, 1).conj())))


def round_the_outline(outline: shapely.Polygon, table: XY) -> Iterator[str]:
    """Each corner, and between two of them, any arc."""
    ring = shapely.get_coordinates(outline.simplify(0))[:-1]
    corners = np.flatnonzero(bends_of(ring) >= _CORNER).tolist() or [0]
    for start, end in itertools.pairwise([*corners, corners[0] + len(ring)]):
        run = ring.take(range(start, end + 1), axis=0, mode="wrap")
        if arc := _circle_through(run):
            yield from_the_edges(run[0], table)
            way = "anticlockwise" if shapely.LinearRing(run).is_ccw else "clockwise"
            yield f"an arc of radius {inches(arc[1])}, {way} round {from_the_edges(arc[0], table)}"
        else:
            points = shapely.LineString(run).simplify(_ROUNDING).coords[:-1]
            yield from (from_the_edges(at, table) for at in points)


def _circle_through(run: Floats) -> tuple[Floats, float] | None:
    """Its middle and its radius: in whole quarters of an inch, if those fit."""
    if len(run) < _FEWEST_ON_AN_ARC or bends_of(run)[1:-1].sum() < _CORNER:
        return None
    terms = np.column_stack([2 * run, np.ones(len(run))])
    x, y, rest = np.linalg.lstsq(terms, (run**2).sum(axis=1))[0]
    fitted = np.array([x, y, np.sqrt(rest + x * x + y * y)])
    points = np.vstack([run, (run[1:] + run[:-1]) / 2])
    for circle in np.round(4 * fitted) / 4, fitted:
        if abs(np.linalg.norm(points - circle[:2], axis=1) - circle[2]).max() <= _OFF_THE_ARC:
            return circle[:2], float(circle[2])
    return None

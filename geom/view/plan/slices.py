"""A solid's floors, and level cuts through it. They are worked out once for each shape, in its own
frame, so that copies share them and a piece moves without cutting it again."""

import weakref
from typing import NamedTuple

import numpy as np
import shapely

from geom.core import stopping
from geom.core.lazy import lazy
from geom.meshes import frames
from geom.meshes.footprints import footprint, sliced
from geom.rays.reliefs import Relief
from geom.rays.shapes import Floats, Shape
from geom.scene.terrain import Terrain

DETAIL = 0.01
"""Inches. Anything finer is left out of a plan."""
CUT_HEIGHT = 0.3
"""Above a floor: under window sills, and through a ruin's low walls."""
LEAST_FLOOR = 5.0
"""Square inches."""
HEADROOM = 1.5
"""The least rise from one floor of a mesh to the next."""

_SPECK = 0.25  # A shorter line is left out, in inches.
_LEVEL = 0.95  # The least cosine of a floor's slope.
_STEP = 0.1  # A mesh's level faces are tallied by height, in steps of this.
_MOST_SAMPLES = 200  # Along a side of a heightmap, for its contours.
_MOST_TILTS = 8


class Slice(NamedTuple):
    """Where a solid crosses a height."""

    area: shapely.Geometry
    lines: shapely.Geometry
    """The edges that close round nothing, as in an open mesh."""


class Slices:
    """Heights are from the piece's `at`. It is tilted, but not turned about z."""

    def __init__(self, piece: Terrain) -> None:
        assert piece.placed
        tilt = frames.rotation(*piece.rotation[:2], 0)
        self._triangles: Floats = _coarse(piece.placed.shape).triangles @ tilt.T
        self._cuts: dict[float, Slice] = {}
        self._decks: dict[float, shapely.Geometry] = {}

    @staticmethod
    def of(piece: Terrain) -> "Slices":
        assert piece.placed
        by_tilt, tilt = _SLICES.setdefault(piece.placed.shape, {}), piece.rotation[:2]
        if not (slices := by_tilt.get(tilt)):
            if len(by_tilt) >= _MOST_TILTS:
                by_tilt.clear()
            slices = by_tilt[tilt] = Slices(piece)
        return slices

    def cut(self, height: float) -> Slice:
        if height not in self._cuts:
            stopping.check()
            edges = section(self._triangles - np.array([0, 0, height]))
            area = shapely.build_area(edges)
            lines = shapely.line_merge(edges - area.buffer(DETAIL, quad_segs=1))
            self._cuts[height] = Slice(_plainer(area), _plainer(lines))
        return self._cuts[height]

    def deck(self, height: float) -> shapely.Geometry:
        """The level faces at a floor's height, or just under it."""
        if height not in self._decks:
            stopping.check()
            faces, heights, _ = self._level_faces
            near = faces[(heights > height - CUT_HEIGHT) & (heights < height + _STEP)]
            whole = footprint(near).buffer(4 * DETAIL, join_style="mitre")  # Joins planks.
            self._decks[height] = _plainer(whole.buffer(-4 * DETAIL, join_style="mitre"))
        return self._decks[height]

    @lazy
    def contours(self) -> list[Slice]:
        heights = self._triangles[..., 2]
        levels = np.linspace(heights.min(), heights.max(), 5)[1:] - 0.01
        return [self.cut(level) for level in levels.tolist()]

    @lazy
    def upper_floors(self) -> list[float]:
        """The heights of wide, level surfaces with room under them, lowest first."""
        _, heights, areas = self._level_faces
        steps, step_of = np.unique(np.round(heights / _STEP), return_inverse=True)
        levels, tally = steps * _STEP, np.bincount(step_of, areas)
        floors: list[float] = []
        for i in np.argsort(-tally).tolist():
            if tally[i] < LEAST_FLOOR / 2:
                break
            # Faces may be wound either way, so this may be the underside of a slab.
            is_slab = (levels >= levels[i]) & (levels < levels[i] + 0.6) & (tally > tally[i] / 2)
            top = round(float(heights[step_of == np.flatnonzero(is_slab)[-1]].max()), 2)
            is_apart = all(abs(top - other) >= HEADROOM for other in (0, *floors))
            if top > 0 and is_apart and self._has_room_under(top):
                floors.append(top)
        return sorted(floors)

    def _has_room_under(self, height: float) -> bool:
        under = self.cut(height - HEADROOM + CUT_HEIGHT).area
        return bool((self.deck(height) - under).area >= LEAST_FLOOR)

    @lazy
    def _level_faces(self) -> tuple[Floats, Floats, Floats]:
        """The triangles, their heights and their areas."""
        a, b, c = self._triangles.transpose(1, 0, 2)
        normals = np.cross(b - a, c - a)
        is_level = abs(normals[:, 2]) > _LEVEL * np.linalg.norm(normals, axis=1)
        faces = self._triangles[is_level]
        return faces, faces[..., 2].mean(axis=1), abs(normals[is_level, 2]) / 2


def section(triangles: Floats) -> shapely.Geometry:
    """The lines along which (n, 3, 3) triangles cross the plane z = 0."""
    segments = sliced(triangles[..., :2], triangles[..., 2]).round(5)
    segments = segments[(segments[:, 0] != segments[:, 1]).any(axis=1)]
    return shapely.line_merge(shapely.union_all(shapely.linestrings(segments), grid_size=1e-5))


def _coarse(shape: Shape) -> Shape:
    """A heightmap may have millions of triangles."""
    if not isinstance(shape, Relief) or max(shape._heights.shape) <= _MOST_SAMPLES:
        return shape
    rows, columns = (
        np.linspace(0, n - 1, min(n, _MOST_SAMPLES)).round().astype(int)
        for n in shape._heights.shape
    )
    heights = shape._heights[np.ix_(rows[::-1], columns)]
    coarse = Relief(heights, float(np.ptp(shape._xs)), float(np.ptp(shape._ys)))
    return coarse if coarse.count else shape


def _plainer(shape: shapely.Geometry) -> shapely.Geometry:
    parts = shapely.get_parts(shapely.simplify(shape, DETAIL))
    parts = parts[shapely.length(parts) > _SPECK]
    is_area = shapely.get_dimensions(shape) == 2
    if not is_area:
        return shapely.MultiLineString([*parts])
    # Parts that touched may overlap once they are simplified.
    return shapely.make_valid(
        shapely.MultiPolygon([*parts]), method="structure", keep_collapsed=False
    )


_SLICES: weakref.WeakKeyDictionary[Shape, dict[tuple[float, ...], Slices]]
_SLICES = weakref.WeakKeyDictionary()

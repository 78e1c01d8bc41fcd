"""The shortest way round obstacles on one level, by a graph of their common tangents."""

import functools
from collections.abc import Sequence

import numpy as np
import shapely

from geom.core.tolerances import CONTACT
from geom.measure import gaps
from geom.meshes import frames
from geom.meshes.footprints import footprint
from geom.meshes.primitives import edges_of
from geom.moves.search import NO_WAY, search
from geom.rays.shapes import Floats, Placed, Shape
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import joined
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XY
from geom.scene.terrain import Terrain

_ROUNDNESS = 6  # Segments a quarter turn. Their sag stays within contact on any usual base.
_DETAIL = CONTACT / 4
_GOAL_SPACING = 0.05
_MOST_ROUNDS = 40


class Obstacles:
    """Where a model's centre may not go. Only obstacles that prove to be in the way are drawn."""

    def __init__(self, packed: PackedScene, model: Model) -> None:
        self._packed, self._model = packed, model
        self._radius = min(model.base.length, model.base.width) / 2
        self._floor = float(packed.bodies["at"][packed.seats[model.id], 2])

    def round_terrain(self, above: float, labels: Sequence[str]) -> list[shapely.Geometry]:
        """Solids from a height to the model's head, and areas of these kinds or traits."""
        low, high = self._floor + above, self._floor + self._model.posed_height - CONTACT / 2
        shapes = []
        for piece in self._packed.terrain.pieces:
            is_avoided = any(map(piece.is_a, labels))
            if (
                piece.area
                and is_avoided
                and piece.area.bottom <= high
                and piece.area.top >= self._floor
            ):
                shapes.append(self.round(piece.area.outline, CONTACT))
            if piece.solid and piece.is_obstacle:
                shapes.append(
                    self._section(
                        piece, piece.solid, self._floor + CONTACT if is_avoided else low, high
                    )
                )
        return shapes

    def round_models(self, models: Sequence[Model]) -> list[shapely.Geometry]:
        levels = self._packed.bodies["at"][:, 2] - self._floor
        level = [
            m
            for m in models
            if -m.posed_height < levels[self._packed.seats[m.id]] < self._model.posed_height
        ]
        return list(self.round([model.footprint for model in level]))

    def round(self, outline: object, spare: float = 0.0) -> shapely.Geometry:
        grown = shapely.buffer(outline, self._radius + spare, quad_segs=_ROUNDNESS)
        return shapely.simplify(grown, _DETAIL)

    def across(self, model: Model, other: Model | Terrain | None) -> shapely.Geometry:
        """A model's base, or the gap between it and something else."""
        base = model.footprint
        return self.round(shapely.shortest_line(base, other.footprint) if other else base)

    def closing_on(self, target: Model, start: XY) -> XY:
        """Where the model touches the target in plan, going lengthwise straight at it."""
        seats = self._packed.seats
        bodies = joined(
            [self._packed.bodies[seats[m.id] : seats[m.id] + 1] for m in (self._model, target)]
        )
        bodies["at"][0, :2], way, apart = start, np.subtract(target.at[:2], start), np.empty((1, 4))
        if not way.any():
            return start
        bodies["heading"][0] = way = way / np.hypot(*way)
        gaps.measure_gaps(bodies, np.array([[0, 1]]), apart)
        if apart[0, gaps.HORIZONTAL] <= CONTACT:
            return start
        for _ in range(_MOST_ROUNDS):  # Going on by the gap can never overshoot.
            bodies["at"][0, :2] += way * apart[0, gaps.HORIZONTAL]
            gaps.measure_gaps(bodies, np.array([[0, 1]]), apart)
        x, y, _ = bodies["at"][0].tolist()
        return x, y

    def way_to(
        self, target: Model, obstacles: Sequence[shapely.Geometry], table: XY, longest: float
    ) -> list[XY] | None:
        """The waypoints that bring the model's front edge to the target's base, if any do."""
        start = np.array(self._model.at[:2])
        ring = target.footprint.buffer(self._model.base.length / 2, quad_segs=16).exterior
        room = shapely.box(self._radius, self._radius, *np.subtract(table, self._radius))
        # The model may start in contact with an obstacle, or inside an area.
        waiting = np.array([*obstacles, shapely.Polygon()], object)
        holds = shapely.intersects_xy(waiting, *start)
        waiting[holds] = shapely.buffer(waiting[holds], -CONTACT / 2)
        waiting = waiting[~shapely.intersects_xy(waiting, *start)]
        drawn = shapely.Polygon()
        for _ in range(_MOST_ROUNDS):
            if (way := _shortest(start, ring, drawn, room, longest)) is None:
                return None
            line = shapely.LineString([start, *way])
            met = shapely.intersects(waiting, line)
            if not met.any():
                return way
            drawn, waiting = shapely.union_all([drawn, *waiting[met]]), waiting[~met]
        return None

    def _section(self, piece: Terrain, solid: Placed, low: float, high: float) -> shapely.Geometry:
        if low > piece.solid_bounds[1, 2] or high < piece.solid_bounds[0, 2]:
            return shapely.Polygon()
        heights = (round(z - piece.at[2], 4) for z in (low, high))
        return piece.on_table(
            _grown_section(solid.shape, piece.rotation[:2], *heights, self._radius)
        )


@functools.lru_cache(maxsize=512)
def _grown_section(
    shape: Shape, tilt: XY, low: float, high: float, radius: float
) -> shapely.Geometry:
    below = frames.cut_at(frames.transformed(shape.triangles, frames.rotation(*tilt, 0)), high)
    between = -frames.cut_at(-below, -low)
    outline = footprint(between).simplify(_DETAIL) if len(between) else shapely.Polygon()
    return outline.buffer(radius, quad_segs=_ROUNDNESS).simplify(_DETAIL)


def _shortest(
    start: Floats,
    ring: shapely.Geometry,
    drawn: shapely.Geometry,
    room: shapely.Geometry,
    longest: float,
) -> list[XY] | None:
    """The waypoints to any free point on the ring."""
    goal = shapely.intersection(shapely.difference(ring, drawn), room)
    if goal.is_empty:
        return None
    ends = shapely.get_coordinates(
        [shapely.segmentize(goal, _GOAL_SPACING), shapely.shortest_line(goal, shapely.Point(start))]
    )[:-1]
    corners = np.concatenate(
        [[[start] * 3], _corners(drawn, room), np.repeat(ends[:, None], 3, axis=1)]
    )
    middle = shapely.get_coordinates(ring.centroid)[0]
    to_go = np.maximum(
        np.hypot(*(corners[:, 0] - middle).T) - np.hypot(*(ends - middle).T).max(), 1e-9
    )
    to_go[-len(ends) :] = 0
    inner = drawn.buffer(-1e-6, join_style="mitre")  # A way may run along an obstacle's edge.
    walls = np.empty((0, 2, 2)) if inner.is_empty else edges_of(inner)
    came_from = np.zeros(len(corners), np.int64)
    if (last := search(corners, to_go, walls, longest, came_from)) == NO_WAY:
        return None
    way: list[XY] = []
    while last:
        (x, y), last = corners[last, 0].tolist(), came_from[last]
        way.insert(0, (x, y))
    return way


def _corners(drawn: shapely.Geometry, room: shapely.Geometry) -> Floats:
    """(n, 3, 2): each outward corner that is on the table, and the corners before and after."""
    parts = [np.empty((0, 3, 2))]
    for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(drawn))):
        points = shapely.get_coordinates(ring)[:-1]
        before, after = np.roll(points, 1, axis=0), np.roll(points, -1, axis=0)
        (ax, ay), (bx, by) = (points - before).T, (after - points).T
        is_kept = (ax * by > ay * bx) & shapely.intersects_xy(room, points)
        parts.append(np.stack([points, before, after], axis=1)[is_kept])
    return np.concatenate(parts)

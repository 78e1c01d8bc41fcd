"""Finds room for labels on a picture, so that none covers another."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from geom.scene.positions import XYZ
from geom.scene.scene import Scene, on_table
from geom.view.lettering import Box, Point
from geom.view.marks import Stroke

_LEADER_LENGTHS = (26, 56, 95, 145, 210, 300)
_ANGLES = np.radians([90, 55, 125, 20, 160, -90, -50, -130, -15, -165])  # Best first.
_GAP, _MODEL_RADIUS = 4, 14
_PER_MARK, _PER_CROSSING, _PER_ANGLE = 70, 90, 5  # Penalties, in pixels of leader line.


def arrange(
    tags: Sequence[tuple[Point, Point]],
    frame: Box,
    taken: Iterable[Box] = (),
    marks: Sequence[shapely.Geometry] = (),
    *,
    leaders: Sequence[int] = _LEADER_LENGTHS,
    gap: float = _GAP,
) -> list[Box | None]:
    """A box for each tag's anchor and size, or None where there is no room. Earlier tags choose
    first. Boxes stay inside the frame and off `taken`, and avoid `marks` where they can.

    `leaders` are the lengths that a tag's line may have. With 0, the tag is on its anchor.
    """
    boxes: list[shapely.Geometry] = [shapely.box(*box) for box in taken]
    drawn: list[shapely.Geometry] = []
    busy = [*marks, *(shapely.Point(anchor).buffer(2 * gap) for anchor, _ in tags)]
    found: list[Box | None] = []
    for anchor, size in tags:
        choices, costs = _around(anchor, size, leaders)
        is_free = shapely.covers(shapely.box(*frame), choices)
        is_free &= _meetings(shapely.buffer(choices, gap, join_style="mitre"), boxes) == 0
        choices, costs = choices[is_free], costs[is_free]
        if not len(choices):
            found.append(None)
            continue
        lines = shapely.shortest_line(shapely.Point(anchor), shapely.centroid(choices))
        costs += _PER_MARK * _meetings(choices, busy + drawn)
        costs += _PER_CROSSING * _meetings(lines, boxes + drawn)
        boxes.append(choices[best := costs.argmin()])
        drawn.append(lines[best])
        found.append(boxes[-1].bounds)
    return found


def to_avoid(
    scene: Scene, strokes: Iterable[Stroke], project: Callable[[XYZ], Point]
) -> list[shapely.Geometry]:
    """The lines and the models, where they appear in a view."""
    marks = [shapely.LineString(list(map(project, each.points))) for each in strokes]
    for name, model in on_table(scene).items():
        x, y, z = scene.position(name)
        foot, head = project((x, y, z)), project((x, y, z + model.posed_height))
        marks.append(shapely.LineString([foot, head]).buffer(_MODEL_RADIUS))
    return marks


def _around(
    anchor: Point, size: Point, leaders: Sequence[int]
) -> tuple[NDArray[Any], NDArray[np.float64]]:
    """The boxes that a tag might have, and what each costs before it meets anything."""
    reach, rank = (each.ravel() for each in np.meshgrid(leaders, range(len(_ANGLES))))
    half_width, half_height = size[0] / 2, size[1] / 2
    x = anchor[0] + (reach + half_width) * (reach > 0) * np.cos(_ANGLES[rank])
    y = anchor[1] - (reach + half_height) * (reach > 0) * np.sin(_ANGLES[rank])
    boxes = shapely.box(x - half_width, y - half_height, x + half_width, y + half_height)
    # A tag on its anchor is not charged for meeting that.
    return boxes, np.where(reach, reach + _PER_ANGLE * rank, -float(_PER_MARK))


def _meetings(shapes: NDArray[Any], others: Sequence[shapely.Geometry]) -> NDArray[np.intp]:
    """How many of the others each shape meets."""
    met = shapely.STRtree(others).query(shapes, predicate="intersects")[0]
    return np.bincount(met, minlength=len(shapes))

"""Finds room for labels on a picture, so that none covers another."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import shapely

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
) -> list[Box | None]:
    """A box for each tag's anchor and size, or None where there is no room. Earlier tags choose
    first. Boxes stay inside the frame and off `taken`, and avoid `marks` where they can."""
    boxes: list[shapely.Geometry] = [shapely.box(*box) for box in taken]
    leaders: list[shapely.Geometry] = []
    busy = [*marks, *(shapely.Point(anchor).buffer(8) for anchor, _ in tags)]
    found: list[Box | None] = []
    for anchor, size in tags:
        choices = [
            (reach + _PER_ANGLE * rank, box, shapely.LineString([anchor, box.centroid]))
            for reach in _LEADER_LENGTHS
            for rank, angle in enumerate(_ANGLES)
            if shapely.box(*frame).covers(box := _beside(anchor, size, reach, angle))
            and not shapely.dwithin(box, boxes, _GAP).any()
        ]
        costs = [
            cost
            + _PER_MARK * shapely.intersects(box, busy + leaders).sum()
            + _PER_CROSSING * shapely.intersects(leader, boxes + leaders).sum()
            for cost, box, leader in choices
        ]
        if choices:
            _, box, leader = choices[int(np.argmin(costs))]
            boxes.append(box)
            leaders.append(leader)
        found.append(boxes[-1].bounds if choices else None)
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


def _beside(anchor: Point, size: Point, reach: float, angle: float) -> shapely.Polygon:
    half_width, half_height = size[0] / 2, size[1] / 2
    x = anchor[0] + (reach + half_width) * math.cos(angle)
    y = anchor[1] - (reach + half_height) * math.sin(angle)
    return shapely.box(x - half_width, y - half_height, x + half_width, y + half_height)

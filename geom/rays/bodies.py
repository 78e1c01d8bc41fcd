"""A body is an ellipse or a rectangle raised to a height, taken exactly, or else a figure mesh."""

import math
from typing import NamedTuple

from geom.core.tolerances import END_ON_PLANE, GRAZE, LIMIT
from geom.jit.decorators import inline, step
from geom.jit.lanes import ALL_LANES, Float8, least, most, root, with_sign
from geom.jit.structs import Byte, Pointer, Struct
from geom.rays.shapes import Solid, next_crossing
from geom.rays.tree import LEAST_STEP, reciprocal
from geom.rays.triangles import MISS
from geom.rays.vectors import Vec, Vec8, comes_first, dot, minus

Plan = tuple[float, float]
Interval = tuple[float, float]
"""Fractions along a line. It is empty if the first is greater than the second."""

NOBODY = -1


class Body(Struct):
    """A model's shape and place. A bare spot on the table is a body with no size."""

    at: Vec
    heading: Plan
    half_length: float
    half_width: float
    height: float
    base_height: float
    eye: float
    reach: float
    """The radius about `at`, in plan, that holds all of it."""
    top: float
    """The height above `at` that holds all of it."""
    seat: int
    """The index in `World.bodies` of the model that this represents, or NOBODY."""
    group: int
    hull: Pointer[Plan]
    """The corners, facing +x, that gaps are measured from in place of the outline."""
    hull_count: int
    is_square: Byte
    has_figure: Byte
    is_crowded: Byte
    """Whether any solid reaches into it."""
    figure: Solid


@inline
def is_round(body: Body) -> bool:
    return body.half_length == body.half_width and not (body.is_square or body.hull_count)


@inline
def half_axes(body: Body, grow: float) -> Plan:
    return max(body.half_length + grow, LIMIT), max(body.half_width + grow, LIMIT)


@inline
def in_unit_frame(body: Body, point: Vec, grow: float) -> Plan:
    """A point in the frame where the outline, grown by `grow`, is the unit circle or square."""
    cos, sin = body.heading
    x, y = point[0] - body.at[0], point[1] - body.at[1]
    length, width = half_axes(body, grow)
    return (x * cos + y * sin) / length, (y * cos - x * sin) / width


@step
def outermost(body: Body, towards: Plan, grow: float) -> Plan:
    """The grown outline's farthest point in a direction. If a whole side ties, its middle."""
    cos, sin = body.heading
    length, width = half_axes(body, grow)
    along, across = towards[0] * cos + towards[1] * sin, towards[1] * cos - towards[0] * sin
    if body.is_square:
        square_on = 1e-9 * (abs(along) + abs(across))
        x = math.copysign(length, along) if abs(along) > square_on else 0.0
        y = math.copysign(width, across) if abs(across) > square_on else 0.0
    else:
        size = math.sqrt((along * length) ** 2 + (across * width) ** 2)
        x, y = along * length * length / size, across * width * width / size
    return body.at[0] + x * cos - y * sin, body.at[1] + x * sin + y * cos


@inline
def extent(body: Body, towards: Plan, grow: float) -> float:
    """How far the grown outline goes from its centre, in a direction of length 1."""
    x, y = outermost(body, towards, grow)
    return (x - body.at[0]) * towards[0] + (y - body.at[1]) * towards[1]


@inline
def clip_to_range(start: float, end: float, low: float, high: float, part: Interval) -> Interval:
    """Cut `part` to where a coordinate, going from `start` to `end`, is from `low` to `high`."""
    if start == end:
        return part if low <= start <= high else (1.0, 0.0)
    one, other = (low - start) / (end - start), (high - start) / (end - start)
    return max(part[0], min(one, other)), min(part[1], max(one, other))


@step
def clip_to_outline(body: Body, start: Vec, end: Vec, grow: float) -> Interval:
    """The part of a line that is inside the grown outline, in plan."""
    x, y = in_unit_frame(body, start, grow)
    end_x, end_y = in_unit_frame(body, end, grow)
    if body.is_square:
        return clip_to_range(y, end_y, -1.0, 1.0, clip_to_range(x, end_x, -1.0, 1.0, (0.0, 1.0)))
    dx, dy = end_x - x, end_y - y
    size = dx * dx + dy * dy
    if size == 0:
        return (0.0, 1.0) if x * x + y * y <= 1 else (1.0, 0.0)
    spare = size - (x * dy - y * dx) ** 2
    if spare < 0:
        return 1.0, 0.0
    middle, half = -(x * dx + y * dy) / size, math.sqrt(spare) / size
    return max(middle - half, 0.0), min(middle + half, 1.0)


@step
def body_crossing(body: Body, start: Vec, end: Vec) -> float:
    """The first fraction along the line at which the body's surface blocks it, or MISS."""
    if body.has_figure:
        return next_crossing(body.figure, start, end, -1.0)
    forward = comes_first(start, end)
    a, b = (start, end) if forward else (end, start)
    floor = body.at[2]
    part = clip_to_outline(body, a, b, GRAZE)
    enter, leave = clip_to_range(a[2], b[2], floor - GRAZE, floor + body.height + GRAZE, part)
    if enter > leave or (enter == 0 and leave == 1):
        return MISS
    at_end = (GRAZE + END_ON_PLANE) / math.sqrt(dot(minus(b, a), minus(b, a)))
    if leave <= at_end or enter >= 1 - at_end:
        return MISS
    if not forward:
        enter, leave = 1 - leave, 1 - enter
    return enter if enter > 0 else leave


class SeenBody(NamedTuple):
    """A plain body, measured from an eye. It is worked out once for many directions."""

    is_square: int
    eye: Plan
    along: Plan
    across: Plan
    """The eye and the axes, in the frame where the outline is the unit circle or square."""
    heights: Plan


@inline
def seen_from(body: Body, eye: Vec, grow: float, low: float, high: float) -> SeenBody:
    """Its grown outline, between two heights above its underside."""
    (cos, sin), (length, width), floor = body.heading, half_axes(body, grow), body.at[2] - eye[2]
    along, across = (cos / length, sin / length), (-sin / width, cos / width)
    heights = floor + low, floor + high
    return SeenBody(body.is_square, in_unit_frame(body, eye, grow), along, across, heights)


@inline
def _between_planes(along: Float8, low: float, high: float) -> tuple[Float8, Float8]:
    scale = reciprocal(along)
    one, other = scale * low, scale * high
    return least(one, other), most(one, other)


@inline
def through_body(body: SeenBody, ways: Vec8) -> tuple[Float8, Float8]:
    """How far along each direction it enters and leaves. One misses if it leaves first."""
    x, y = body.eye
    dx = ways[0] * body.along[0] + ways[1] * body.along[1]
    dy = ways[0] * body.across[0] + ways[1] * body.across[1]
    if body.is_square:
        along, across = _between_planes(dx, -1 - x, 1 - x), _between_planes(dy, -1 - y, 1 - y)
        enter, leave = most(along[0], across[0]), least(along[1], across[1])
    else:
        size, aside = most(dx * dx + dy * dy, LEAST_STEP), dy * x - dx * y
        spare, scale = size - aside * aside, 1.0 / size
        middle, half = -(dx * x + dy * y) * scale, with_sign(root(abs(spare)), spare) * scale
        enter, leave = middle - half, middle + half
    below, above = _between_planes(ways[2], body.heights[0], body.heights[1])
    return most(most(enter, below), 0.0), least(leave, above)


@inline
def sift_body(body: Body, start: Vec, spans: Vec8, slack: float) -> tuple[int, int]:
    """Of eight lines from a point, those that a plain body surely blocks, and those that it may."""
    narrow, wide = min(body.half_length, body.half_width), max(body.half_length, body.half_width)
    slack *= 2 * wide / narrow  # Rounding is even in the frame where the outline is a circle.
    if min(narrow, body.height) <= 2 * slack:
        return 0, ALL_LANES
    enter, leave = through_body(seen_from(body, start, slack, -slack, body.height + slack), spans)
    deep, out = through_body(seen_from(body, start, -slack, slack, body.height - slack), spans)
    upright = abs(spans[0]) + abs(spans[1]) < slack * wide
    surely = (deep < least(out, 1.0)) & ((enter > 0.0) | (leave < 1.0))
    return surely & ~upright, (enter <= least(leave, 1.0)) | upright

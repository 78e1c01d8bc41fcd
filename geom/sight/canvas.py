"""What an eye sees of one target, as sample directions that blockers paint over.

The samples fill a window of bearing and sine of elevation, so each stands for the same solid
angle, wherever the target is: even underfoot. Painting is in float32, which is ample for a share.
A sample counts as proof of sight only once its line is checked exactly.
"""

import math
from typing import Annotated

from geom.core.tolerances import CONTACT, LIFT
from geom.ground.plane import bearing
from geom.jit.decorators import inline, step
from geom.jit.lanes import LANES, Float8, most, root
from geom.jit.structs import Pointer, Struct
from geom.measure.arcs import breadth
from geom.rays.bodies import Body, Plan, outermost
from geom.rays.vectors import Vec, Vec8, norm
from geom.sight.pattern import SIDES, Pattern, Plan8

MOST_BLOCKS = SIDES[-1] ** 2 // LANES
FAR = 1e30
_NARROW = 0.2
"""Up to this many radians, three terms give a sine or a cosine as well as float32 can."""
WHOLE = 0.0, 1.0, 0.0, 1.0


class Canvas(Struct):
    sample: Annotated[Pointer[Vec8], MOST_BLOCKS * LANES]
    """Unit directions, a tile at a time."""
    depth: Annotated[Pointer[Float8], MOST_BLOCKS * LANES]
    """The distance to the target along each direction."""
    tile_centre: Annotated[Pointer[Vec8], MOST_BLOCKS]
    outline: Annotated[Pointer[int], MOST_BLOCKS]
    """A bit for each sample that is on the target."""
    seen: Annotated[Pointer[int], MOST_BLOCKS]
    """A bit for each sample on the target that nothing has covered yet."""
    spare: Annotated[Pointer[int], MOST_BLOCKS]
    in_window: Pointer[Plan8]
    """Where the samples are, as fractions of the window."""
    eye: Vec
    aim: Vec
    """The middle of the target."""
    girth: float
    """The radius about `aim` of a ball that holds the target."""
    extent: Plan
    """The radius and half the height of an upright cylinder that holds it."""
    ahead: Plan
    bearings: Plan
    """The window's right edge, in radians left of `ahead`, and its width."""
    rises: Plan
    """The window's lower edge and its height, as sines of elevation."""
    near: float
    """A lower bound on the distance to the target, in plan."""
    far: float
    """An upper bound on the distance to any part of the target."""
    unsettled: tuple[float, float, float, float]
    """Right, left, bottom and top, as fractions of the window. No sample outside is still seen."""
    any_depth_above: float
    """A sample that meets a figure higher than this above the eye needs no nearer depth."""
    tile_radius: float
    side: int
    """The tiles along each side of the window."""
    block_count: int
    total: int
    """Samples on the target. Below zero until they are placed."""
    seen_count: int


@step
def frame(canvas: Canvas, eye: Vec, target: Body) -> None:
    """Point the canvas at a target."""
    x, y, floor = target.at
    canvas.eye, canvas.aim, canvas.total = eye, (x, y, floor + target.top / 2), -1
    canvas.girth = norm(target.reach, target.top / 2)
    canvas.ahead = ahead = bearing(eye, target)
    apart = norm(x - eye[0], y - eye[1])
    if target.has_figure:
        near = apart - target.reach
        left = math.asin(target.reach / apart) if near > 0 else math.pi
        right = -left
    else:
        back = outermost(target, (-ahead[0], -ahead[1]), -CONTACT)
        near = (back[0] - eye[0]) * ahead[0] + (back[1] - eye[1]) * ahead[1]
        right, left = breadth(target, eye, ahead, -CONTACT)
    near, far = max(near, 1e-9), apart + target.reach
    below, above = floor - eye[2], floor + target.top - eye[2]
    canvas.near, canvas.far = near, norm(far, max(-below, above)) + 2 * LIFT
    canvas.extent, canvas.unsettled = (target.reach + 2 * LIFT, target.top / 2 + 2 * LIFT), WHOLE
    low = below / norm(below, near if below < 0 else far)
    high = above / norm(above, near if above > 0 else far)
    canvas.bearings, canvas.rises = (right, left - right), (low, high - low)


@step
def spread_samples(canvas: Canvas, pattern: Pattern) -> None:
    """Fill the window with directions, none yet on the target, and none yet covered."""
    canvas.block_count = count = pattern.block_count
    window = canvas.ahead, canvas.bearings, canvas.rises
    for tile in range(count * LANES):
        canvas.sample[tile] = _direction(window, pattern.samples[tile])
    for block in range(count):
        canvas.tile_centre[block] = _direction(window, pattern.tiles[block])
        canvas.outline[block], canvas.seen[block] = 0, -1
    canvas.in_window, canvas.side, canvas.unsettled = pattern.samples, pattern.side, WHOLE
    canvas.tile_radius = _radius(canvas, 1 / pattern.side, 1 / pattern.side)


@inline
def point_along(canvas: Canvas, tile: int, lane: int, depth: float) -> Vec:
    (x, y, z), eye = canvas.sample[tile], canvas.eye
    return eye[0] + x[lane] * depth, eye[1] + y[lane] * depth, eye[2] + z[lane] * depth


@inline
def _direction(window: tuple[Plan, Plan, Plan], point: Plan8) -> Vec8:
    (x, y), bearings, rises = window
    bearing = point[0] * bearings[1] + bearings[0]
    if max(abs(bearings[0]), abs(bearings[0] + bearings[1])) < _NARROW:
        square = bearing * bearing
        sin = bearing * (1.0 + square * (-1 / 6 + square * (1 / 120)))
        cos = 1.0 + square * (-1 / 2 + square * (1 / 24))
    else:
        sin, cos = _sine_and_cosine(bearing)
    rise = point[1] * rises[1] + rises[0]
    level = root(most((1.0 - rise) * (1.0 + rise), 0.0))
    return level * (cos * x - sin * y), level * (cos * y + sin * x), rise


@inline
def _sine_and_cosine(angle: Float8) -> tuple[Float8, Float8]:
    """Taylor series for a quarter of the angle, at most pi / 4, which is then doubled twice."""
    quarter = angle * 0.25
    square = quarter * quarter
    sin = quarter * (
        1.0 + square * (-1 / 6 + square * (1 / 120 + square * (-1 / 5040 + square * (1 / 362880))))
    )
    cos = 1.0 + square * (-1 / 2 + square * (1 / 24 + square * (-1 / 720 + square * (1 / 40320))))
    for _ in range(2):
        sin, cos = 2.0 * sin * cos, 1.0 - 2.0 * sin * sin
    return sin, cos


@step
def _radius(canvas: Canvas, width: float, height: float) -> float:
    """The angular radius of a cone that holds any patch of this size in the window."""
    low, span = canvas.rises
    steepest = min(max(abs(low), abs(low + span)), 1.0)
    up = math.asin(steepest) - math.asin(steepest - span * height / 2)
    return norm(canvas.bearings[1] * width / 2, up) + 1e-6

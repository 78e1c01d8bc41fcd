"""A bundle is every line from a few starts to a few ends, such as those between two models.

Its lines lie close together, so what blocks one is tried on all the rest, a row at a time. A row
is the lines from one start, with an end in each lane. Line (i, j) is bit `8 i + j` of a mask.
"""

from typing import Annotated

from geom.rays.bodies import Body, body_crossing, is_beside, sift_body
from geom.rays.boxes import sift_boxes
from geom.rays.jit import inline, step
from geom.rays.lanes import LANES, Float8, lowest_bit, splat
from geom.rays.shapes import Solid, any_blocker, to_local
from geom.rays.solids import solids_met, sweep
from geom.rays.structs import Pointer, Struct, on_stack
from geom.rays.tree import slack
from geom.rays.triangles import MISS, Ray, sift_lines
from geom.rays.vectors import Vec, Vec8, in_lanes, minus, one_lane, taxicab, turned, with_point
from geom.rays.volumes import is_near
from geom.rays.world import World, body_blocks, is_too_deep

POINTS = 5
ROW = (1 << POINTS) - 1
COLUMN = sum(1 << LANES * i for i in range(POINTS))
EVERY_LINE = ROW * COLUMN

_PUT_OFF = 8


class Bundle(Struct):
    starts: Annotated[Pointer[Vec], POINTS]
    ends: Annotated[Pointer[Vec], POINTS]
    axis: tuple[Vec, Vec]
    reach: float
    """No line is farther from the axis in plan."""
    radius: float
    """Nor in space."""
    start_lanes: Vec8
    end_lanes: Vec8
    slack: float
    longest: float


new_bundle = on_stack(Bundle, 1)
_new_solids = on_stack(int, _PUT_OFF)
_new_masks = on_stack(int, _PUT_OFF)


@step
def clear_lines(world: World, bundle: Bundle, one_seat: int, other_seat: int) -> int:
    """The lines that nothing blocks. The bodies in the two seats do not."""
    start, end = bundle.axis
    bundle.start_lanes, bundle.end_lanes = _gathered(bundle.starts), _gathered(bundle.ends)
    bundle.longest = taxicab(minus(end, start)) + 4 * bundle.radius
    bundle.slack = slack(start, minus(end, start), 6 * bundle.radius)
    clear = _past_solids(world, bundle)
    for index in range(world.thing_count - world.first_body):
        if not clear:
            return 0
        body = world.bodies[index]
        is_in_the_way = is_beside(body, start, end, bundle.reach)
        if is_in_the_way and body_blocks(world, index, one_seat, other_seat):
            clear = _past_body(body, bundle, clear)
    for index in range(world.first_body - world.first_volume):
        volume = world.volumes[index]
        if world.blocks[world.first_volume + index] and is_near(volume, start, end, bundle.radius):
            waiting = clear
            while waiting:
                if is_too_deep(world, volume, *_ends_of(bundle, waiting)):
                    clear ^= waiting & -waiting
                waiting &= waiting - 1
    return clear


@inline
def _gathered(points: Pointer[Vec]) -> Vec8:
    lanes = in_lanes(points[0])
    for i in range(1, POINTS):
        lanes = with_point(lanes, i, points[i])
    return lanes


@inline
def _ends_of(bundle: Bundle, lines: int) -> tuple[Vec, Vec]:
    """Of the first of some lines."""
    return bundle.starts[lowest_bit(lines) >> 3], bundle.ends[lowest_bit(lines) & 7]


@inline
def _past_solids(world: World, bundle: Bundle) -> int:
    """A line that gets past a solid costs more than one that is blocked, and another solid may
    yet block it. So a solid is put off once a line has got past it."""
    clear, count, solids, masks = EVERY_LINE, 0, _new_solids(), _new_masks()
    start, end = bundle.axis
    for index in solids_met(world.solids, sweep(world.solids, start, end, bundle.radius)):
        if world.blocks[index]:
            solid = world.solids.solid[index]
            clear, waiting = _past_solid(solid, bundle, clear, clear, count < _PUT_OFF)
            if not clear:
                return 0
            if waiting:
                solids[count], masks[count], count = index, waiting, count + 1
    for i in range(count):
        if masks[i] & clear:
            clear = _past_solid(world.solids.solid[solids[i]], bundle, clear, masks[i], False)[0]
    return clear


@step
def _past_solid(
    solid: Solid, bundle: Bundle, clear: int, waiting: int, may_stop: bool
) -> tuple[int, int]:
    """Try the waiting lines. Return the lines that are still clear, and those not yet tried."""
    starts = turned(solid.axes, minus(bundle.start_lanes, solid.origin))
    ends = turned(solid.axes, minus(bundle.end_lanes, solid.origin))
    doubt = splat(bundle.slack + slack(solid.origin, solid.origin, solid.size))
    through = near = 0
    for row in range(POINTS):
        start = in_lanes(one_lane(starts, row))
        half, offset = in_lanes(solid.half), minus(solid.centre, start)
        surely, maybe = sift_boxes(offset, minus(ends, start), half, doubt)
        through, near = through | surely << LANES * row, near | maybe << LANES * row
    clear &= ~(through * solid.is_box)
    waiting &= near & clear
    while waiting:
        start, end = _ends_of(bundle, waiting)
        leaf, lane = any_blocker(solid, to_local(solid, start), to_local(solid, end))
        line, waiting = waiting & -waiting, waiting & (waiting - 1)
        if leaf >= 0:
            clear &= ~(line | _behind(solid, leaf, lane, starts, ends, doubt, bundle.longest))
            waiting &= clear
        elif may_stop:
            break
    return clear, waiting


@inline
def _behind(
    solid: Solid, leaf: int, lane: int, starts: Vec8, ends: Vec8, doubt: Float8, longest: float
) -> int:
    """The lines that one triangle surely blocks."""
    blocked = 0
    for row in range(POINTS):
        start = in_lanes(one_lane(starts, row))
        lines = Ray(start, minus(ends, start), doubt, doubt * longest)
        blocked |= sift_lines(solid.leaves[leaf], lane, lines) << LANES * row
    return blocked


@step
def _past_body(body: Body, bundle: Bundle, clear: int) -> int:
    if body.has_figure:
        return _past_solid(body.figure, bundle, clear, clear, False)[0]
    waiting = 0
    for row in range(POINTS):
        start = bundle.starts[row]
        surely, maybe = sift_body(body, start, minus(bundle.end_lanes, start), bundle.slack)
        clear, waiting = clear & ~(surely << LANES * row), waiting | maybe << LANES * row
    waiting &= clear
    while waiting:
        if body_crossing(body, *_ends_of(bundle, waiting)) != MISS:
            clear ^= waiting & -waiting
        waiting &= waiting - 1
    return clear

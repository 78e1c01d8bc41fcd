"""A bundle is every line from five starts to five ends, such as those between two models.

Its lines lie close together. So things are culled once for them all, what blocks one line is tried
on the rest, and a line is only cast if the caller asks for it. Line (i, j) is bit `8 i + j` of a
mask, so that a row, the lines from one start, is one `Float8`.
"""

from typing import Annotated

from geom.jit.decorators import inline, step
from geom.jit.lanes import ALL_LANES, LANES, Float8, least, lowest_bit, most, splat
from geom.jit.structs import Pointer, Struct, on_stack
from geom.rays.bodies import Body, body_crossing, sift_body
from geom.rays.boxes import sift_boxes, sift_in_plan
from geom.rays.plates import Plate, Plates, beam, from_plate, plate_at, plates_in, slopes_to_edges
from geom.rays.shapes import Solid, aimed_blocker, is_upright, leaf_at, new_leaf
from geom.rays.solids import solids_beside, sweep
from geom.rays.tree import probe, slack
from geom.rays.triangles import MISS, Leaf, Ray, sift_lines
from geom.rays.vectors import (
    Vec,
    Vec8,
    copies,
    in_lanes,
    minus,
    one_lane,
    scaled,
    taxicab,
    turned,
    with_point,
)
from geom.rays.volumes import is_near
from geom.rays.world import World, bodies_beside, body_blocks, is_too_deep, path_of

ENDS = 5
ROW = (1 << ENDS) - 1
COLUMN = sum(1 << LANES * i for i in range(ENDS))
EVERY_LINE = ROW * COLUMN

_ROOM = 24
_UNSIFTED = -1
_WORTH_TRYING = 0.6
"""A plate farther from the axis than this share of the radius stops too few lines to repay it."""
_SMALL = 0.25
"""A triangle shorter than this share of the bundle's radius seldom blocks two lines."""


class Obstacle(Struct):
    """A solid, volume or body near the bundle. Only meshes use `slack`, `starts` and `ends`."""

    thing: int
    lines: int
    """The lines that it may block, or _UNSIFTED."""
    slack: float
    padding: int
    """So that no vector straddles two cache lines."""
    starts: Vec8
    ends: Vec8


class Bundle(Struct):
    """Set the first five fields, call `gather`, and then `settle` the lines that matter."""

    starts: Annotated[Pointer[Vec], ENDS]
    ends: Annotated[Pointer[Vec], ENDS]
    """In each, the first three are one above another."""
    axis: tuple[Vec, Vec]
    """From the second start to the second end."""
    reach: float
    """No line is farther from the axis in plan."""
    radius: float
    """No line is farther from the axis in three dimensions."""
    unblocked: int
    """The lines that nothing has been found to block."""
    unsettled: int
    """The unblocked lines that something may yet be found to block."""
    count: int
    slack: float
    length: float
    """An upper bound on the length of any line."""
    likeliest: int
    """The obstacle that last blocked a line."""
    start_lanes: Vec8
    end_lanes: Vec8
    obstacles: Annotated[Pointer[Obstacle], _ROOM + 1]


new_bundle = on_stack(Bundle, 1)


@inline
def gather(world: World, bundle: Bundle, one_seat: int, other_seat: int) -> None:
    """Find what is near the bundle and may block it. The bodies in the two seats do not."""
    start, end = bundle.axis
    bundle.start_lanes, bundle.end_lanes = _in_lanes(bundle.starts), _in_lanes(bundle.ends)
    bundle.length = taxicab(minus(end, start)) + 2 * bundle.radius
    bundle.slack = slack(start, minus(end, start), 6 * bundle.radius)
    bundle.unblocked, bundle.count, bundle.likeliest = EVERY_LINE, 0, 0
    for index in solids_beside(world.solids, sweep(world.solids, start, end, bundle.radius)):
        if world.blocks[index]:
            _add(world, bundle, index)
            if not bundle.unblocked:
                break
    if bundle.unblocked:
        for index in bodies_beside(world, path_of(start, end, bundle.reach)):
            if bundle.unblocked and body_blocks(world, index, one_seat, other_seat):
                _add(world, bundle, world.first_body + index)
        for thing in range(world.first_volume, world.first_body):
            volume = world.volumes[thing - world.first_volume]
            if world.blocks[thing] and is_near(volume, start, end, bundle.radius):
                _add(world, bundle, thing)
    bundle.unsettled = bundle.unblocked if bundle.count else 0


@inline
def settle(world: World, bundle: Bundle, lines: int) -> None:
    """Cast the first of some lines. That may settle others too."""
    line, in_doubt = lines & -lines, 0
    for turn in range(bundle.likeliest, bundle.likeliest + bundle.count):
        index = turn - bundle.count * (turn >= bundle.count)
        obstacle = bundle.obstacles[index]
        if obstacle.lines & line:
            _try(world, bundle, obstacle, line)
        if not bundle.unblocked & line:
            bundle.unsettled, bundle.likeliest = bundle.unsettled & bundle.unblocked, index
            return
        in_doubt |= obstacle.lines
    bundle.unsettled &= bundle.unblocked & in_doubt & ~line


@inline
def _in_lanes(points: Pointer[Vec]) -> Vec8:
    lanes = in_lanes(points[0])
    for i in range(1, ENDS):
        lanes = with_point(lanes, i, points[i])
    return lanes


@inline
def _add(world: World, bundle: Bundle, thing: int) -> None:
    """A box or a plain body is sifted at once, which nearly always leaves nothing to cast."""
    obstacle = bundle.obstacles[bundle.count]
    obstacle.thing, obstacle.lines = thing, _UNSIFTED
    if thing < world.first_volume and world.solids.solid[thing].is_box:
        _sift_solid(world.solids.solid[thing], bundle, obstacle)
    elif thing < world.first_volume:
        _sift_plates(world.solids.solid[thing], world.solids.plates[thing][0], bundle)
    elif thing >= world.first_body and not world.bodies[thing - world.first_body].has_figure:
        _sift_body(world.bodies[thing - world.first_body], bundle, obstacle)
    if bundle.count < _ROOM:
        bundle.count += obstacle.lines != 0
        return
    for bit in range(ENDS * LANES):
        if obstacle.lines & bundle.unblocked & 1 << bit:
            _try(world, bundle, obstacle, 1 << bit)


@step
def _try(world: World, bundle: Bundle, obstacle: Obstacle, line: int) -> None:
    """If the obstacle blocks the line, mark it blocked, with any others found along the way."""
    start, end = bundle.starts[lowest_bit(line) >> 3], bundle.ends[lowest_bit(line) & 7]
    thing = obstacle.thing
    if world.first_volume <= thing < world.first_body:
        if is_too_deep(world, world.volumes[thing - world.first_volume], start, end):
            bundle.unblocked &= ~line
        return
    if thing < world.first_volume:
        solid = world.solids.solid[thing]
    else:
        body = world.bodies[thing - world.first_body]
        solid = body.figure
        if not body.has_figure:
            if body_crossing(body, start, end) != MISS:
                bundle.unblocked &= ~line
            return
    if obstacle.lines == _UNSIFTED:
        _sift_solid(solid, bundle, obstacle)
    if obstacle.lines & line:
        local = copies(obstacle.starts, lowest_bit(line) >> 3)
        span = minus(copies(obstacle.ends, lowest_bit(line) & 7), local)
        doubt = splat(obstacle.slack)
        boxes = probe(local, span, (doubt, doubt, doubt))
        aimed = Ray(local, span, doubt, doubt * bundle.length)
        leaf, lane = aimed_blocker(solid, boxes, aimed, start, end)
        if leaf >= 0:
            others = _behind(leaf_at(solid, leaf, new_leaf()), lane, bundle, obstacle)
            bundle.unblocked &= ~(line | others)


@step
def _sift_body(body: Body, bundle: Bundle, obstacle: Obstacle) -> None:
    blocked, near, rows = 0, 0, bundle.unblocked
    while rows:
        row = lowest_bit(rows) >> 3
        rows &= ~(ROW << LANES * row)
        start = bundle.starts[row]
        surely, maybe = sift_body(body, start, minus(bundle.end_lanes, start), bundle.slack)
        blocked, near = blocked | surely << LANES * row, near | maybe << LANES * row
    bundle.unblocked &= ~blocked
    obstacle.lines = near & bundle.unblocked


@step
def _sift_solid(solid: Solid, bundle: Bundle, obstacle: Obstacle) -> None:
    """Move the lines into its frame, and find those that meet its bounds."""
    obstacle.starts = starts = turned(solid.axes, minus(bundle.start_lanes, solid.origin))
    obstacle.ends = ends = turned(solid.axes, minus(bundle.end_lanes, solid.origin))
    obstacle.slack = bundle.slack + slack(solid.origin, (0.0, 0.0, 0.0), solid.size)
    half, doubt, through, near = in_lanes(solid.half), splat(obstacle.slack), 0, 0
    starts, ends = minus(starts, solid.centre), minus(ends, solid.centre)
    if is_upright(solid) and (most(abs(starts[2]), abs(ends[2])) < half[2] - doubt) == ALL_LANES:
        for row in range(2, ENDS):
            surely, maybe = sift_in_plan(copies(starts, row), ends, half, doubt)
            through, near = through | surely << LANES * row, near | maybe << LANES * row
        through, near = _to_rows_above(through), _to_rows_above(near)
    else:
        for row in range(ENDS):
            start = copies(starts, row)
            surely, maybe = sift_boxes(scaled(start, -1.0), minus(ends, start), half, doubt)
            through, near = through | surely << LANES * row, near | maybe << LANES * row
    bundle.unblocked &= ~(through * solid.is_box)
    obstacle.lines = near & bundle.unblocked


@inline
def _to_rows_above(lines: int) -> int:
    """Copy the third row to the first two, which are the same in plan."""
    return lines | (lines >> 2 * LANES & ROW) * (1 << LANES | 1)


@step
def _sift_plates(solid: Solid, plates: Plates, bundle: Bundle) -> None:
    """Mark the lines that a mesh's plates surely stop."""
    if not plates.group_count:
        return
    starts = turned(solid.axes, minus(bundle.start_lanes, solid.origin))
    ends = turned(solid.axes, minus(bundle.end_lanes, solid.origin))
    doubt = bundle.slack + slack(solid.origin, (0.0, 0.0, 0.0), solid.size)
    radius, unblocked = bundle.radius + doubt, bundle.unblocked
    lines = beam(solid, one_lane(starts, 1), radius, one_lane(ends, 1), radius, _WORTH_TRYING)
    for index in plates_in(plates, lines):
        plate = plate_at(plates, index)
        first, last = from_plate(plate, starts), from_plate(plate, ends)
        unblocked &= ~_crossing(plate, first, last, splat(doubt))
        if not unblocked:
            break
    bundle.unblocked = unblocked


@inline
def _crossing(plate: Plate, starts: Vec8, ends: Vec8, doubt: Float8) -> int:
    """The lines that surely cross both faces of a plate. Their ends are given `from_plate`."""
    a, b, c, d = slopes_to_edges(plate, starts, doubt)
    e, f, g, h = slopes_to_edges(plate, ends, doubt)
    within, thick = 0, plate.half[0] + doubt
    for row in range(ENDS):
        lanes = least(least(e + a[row], f + b[row]), least(g + c[row], h + d[row])) > 0.0
        within |= lanes << LANES * row
    onward = _first_lines(starts[0] < -thick) * (ends[0] > thick)
    backward = _first_lines(starts[0] > thick) * (ends[0] < -thick)
    return within & (onward | backward)


@inline
def _first_lines(rows: int) -> int:
    """Move bit i to bit 8 i."""
    return (rows & ROW) * 0x10204081 & COLUMN


@inline
def _behind(leaf: Leaf, lane: int, bundle: Bundle, obstacle: Obstacle) -> int:
    """The lines that one triangle surely blocks."""
    if leaf.longest_edge[lane] < _SMALL * bundle.radius:
        return 0
    doubt, blocked, rows = splat(obstacle.slack), 0, bundle.unblocked
    while rows:
        row = lowest_bit(rows) >> 3
        rows &= ~(ROW << LANES * row)
        start = copies(obstacle.starts, row)
        lines = Ray(start, minus(obstacle.ends, start), doubt, doubt * bundle.length)
        blocked |= sift_lines(leaf, lane, lines)[0] << LANES * row
    return blocked

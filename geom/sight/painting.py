"""Paints plain bodies onto a canvas: the target's outline, and then what covers it."""

from geom.core.tolerances import CONTACT, LIFT
from geom.jit.decorators import inline, step
from geom.jit.lanes import LANES, choose, count_bits, lowest_bit
from geom.rays.bodies import Body, SeenBody, seen_from, through_body
from geom.rays.vectors import in_lanes, minus
from geom.sight.canvas import Canvas
from geom.sight.windows import Rectangles, project, rectangle_of, seen_tiles, tiles_in


@inline
def seen_target(canvas: Canvas, target: Body) -> SeenBody:
    """It is shrunk a little at its side and foot."""
    return seen_from(target, canvas.eye, -CONTACT, LIFT, target.height)


@step
def outline_body(canvas: Canvas, target: Body) -> None:
    """Find the samples that are on a plain target."""
    seen = seen_target(canvas, target)
    for block in range(canvas.block_count):
        samples = 0
        for lane in range(LANES):
            enter, leave = through_body(seen, canvas.sample[block * LANES + lane])
            canvas.depth[block * LANES + lane] = enter
            samples |= (enter < leave) << LANES * lane
        canvas.outline[block] = samples


@step
def place_body(canvas: Canvas, body: Body, found: Rectangles) -> bool:
    """Find where a plain body may lie in the window. False if it is surely not in front."""
    (x, y, z), (east, north), reach = minus(body.at, canvas.eye), canvas.ahead, body.reach + LIFT
    ahead, left = x * east + y * north, y * east - x * north
    low, high = (
        (ahead - reach, left - reach, z - LIFT),
        (ahead + reach, left + reach, z + body.top + LIFT),
    )
    project(canvas, in_lanes(low), in_lanes(high), found)
    return found.lanes != 0


@step
def paint_body(canvas: Canvas, body: Body, place: Rectangles) -> None:
    seen = seen_from(body, canvas.eye, 0.0, 0.0, body.height)
    tiles = tiles_in(canvas, rectangle_of(place, 0))
    for row in range(tiles.first_row, tiles.last_row + 1):
        for word in range(tiles.first >> 3, (tiles.last >> 3) + 1):
            (block, lanes), covered = seen_tiles(canvas, tiles, row, word), 0
            while lanes:
                lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
                tile = block * LANES + lane
                enter, leave = through_body(seen, canvas.sample[tile])
                surface = choose(enter > 0.0, enter, leave)
                covered |= ((enter < leave) & (surface < canvas.depth[tile])) << LANES * lane
            cover(canvas, block, covered)


@inline
def cover(canvas: Canvas, block: int, samples: int) -> None:
    canvas.seen_count -= count_bits(canvas.seen[block] & samples)
    canvas.seen[block] &= ~samples

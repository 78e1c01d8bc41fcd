"""Paints plain bodies onto a canvas: the target's outline, and then what covers it."""

from geom.core.tolerances import CONTACT, LIFT
from geom.jit.decorators import inline, step
from geom.jit.lanes import LANES, Float8, choose, count_bits
from geom.rays.bodies import Body, through_body
from geom.sight.canvas import Canvas


@inline
def through_target(target: Body, canvas: Canvas, tile: int) -> tuple[Float8, Float8]:
    """Where a tile's samples enter and leave the target, shrunk a little at its side and foot."""
    return through_body(target, canvas.eye, canvas.sample[tile], -CONTACT, LIFT, target.height)


@step
def outline_body(canvas: Canvas, target: Body) -> None:
    """Find the samples that are on a plain target."""
    for tile in range(canvas.block_count * LANES):
        enter, leave = through_target(target, canvas, tile)
        canvas.depth[tile] = enter
        canvas.outline[tile // LANES] |= (enter < leave) << LANES * (tile % LANES)


@step
def paint_body(canvas: Canvas, body: Body) -> None:
    eye = canvas.eye
    for block in range(canvas.block_count):
        seen, covered = canvas.seen[block], 0
        for lane in range(LANES if seen else 0):
            tile = block * LANES + lane
            enter, leave = through_body(body, eye, canvas.sample[tile], 0.0, 0.0, body.height)
            surface = choose(enter > 0.0, enter, leave)
            covered |= ((enter < leave) & (surface < canvas.depth[tile])) << LANES * lane
        cover(canvas, block, covered)


@inline
def cover(canvas: Canvas, block: int, samples: int) -> None:
    canvas.seen_count -= count_bits(canvas.seen[block] & samples)
    canvas.seen[block] &= ~samples

"""Walks a solid's tree for a canvas, passing over the branches that can change no sample."""

import math

from geom.jit.decorators import inline, step
from geom.jit.lanes import LANES, Float8, choose, least_lane, lowest_bit
from geom.jit.loops import STACK
from geom.jit.structs import on_stack
from geom.rays.shapes import Solid, any_blocker, leaf_at, new_leaf
from geom.rays.tree import Node
from geom.rays.vectors import Vec8, dot, minus, plus, scaled, turned
from geom.sight.canvas import FAR, Canvas, point_along
from geom.sight.painting_triangles import (
    Outlook,
    Wedges,
    in_view,
    look_at,
    make_wedges,
    paint_samples,
    paint_tiles,
)
from geom.sight.windows import (
    Rectangles,
    list_samples,
    new_rectangles,
    project,
    rectangle_of,
    shrink_window,
)

PEEK, COVER, OUTLINE = range(3)
"""What a walk is for: to learn whether any triangle may be in front of the target, which needs no
samples; to cover what the solid hides; or, if it is the target, to find each sample's depth."""

_FEW = 96
"""A leaf that overlaps fewer samples than this is tried on just those."""

_WORTH_SCOUTING = 12
"""A scout pays for itself if it covers this many samples."""

_IDLE_SCOUTS = 4

_new_stack = on_stack(Rectangles, STACK)
_new_samples = on_stack(int, _FEW + LANES)
_new_outlook = on_stack(Outlook, 1)
_new_wedges = on_stack(Wedges, 1)


@step
def scout_solid(canvas: Canvas, solid: Solid) -> None:
    """Cover much of what the solid hides, cheaply. Most of a sculpted piece's area is in a few of
    its triangles, and a line to a sample is likely to find one of those."""
    outlook, wedges, idle = _new_outlook()[0], _new_wedges()[0], 0
    look_at(canvas, solid, outlook)
    for turn in range(canvas.block_count):
        block = turn * 13 % canvas.block_count  # Visits every block, in a scattered order.
        while canvas.seen[block]:
            bit, before = lowest_bit(canvas.seen[block]), canvas.seen_count
            tile, lane = block * LANES + bit // LANES, bit % LANES
            point = point_along(canvas, tile, lane, float(canvas.depth[tile][lane]))
            index = any_blocker(solid, canvas.eye, point)[0]
            if index >= 0:
                leaf = leaf_at(solid, index, new_leaf())
                make_wedges(outlook, leaf, wedges)
                paint_tiles(canvas, outlook, leaf, wedges, False)
            if before - canvas.seen_count < _WORTH_SCOUTING:
                idle += 1
                break
            idle = 0
        if idle == _IDLE_SCOUTS:
            return


@step
def walk_solid(canvas: Canvas, solid: Solid, purpose: int) -> bool:
    """True if the purpose is to PEEK, and some triangle may be in front."""
    stack, samples, top = _new_stack(), _new_samples(), 0
    outlook, wedges = _new_outlook()[0], _new_wedges()[0]
    is_in_order = purpose == OUTLINE and canvas.any_depth_above == math.inf
    if purpose == COVER:
        shrink_window(canvas)
    look_at(canvas, solid, outlook)
    _open(canvas, outlook, solid.nodes[0], stack[0])
    stack[0].node = 0
    while top >= 0 and (purpose != COVER or canvas.seen_count):
        boxes = stack[top]
        if not boxes.lanes:
            top -= 1
            continue
        lane = _nearest(boxes) if is_in_order else lowest_bit(boxes.lanes)
        boxes.lanes &= ~(1 << lane)
        child, count = solid.nodes[boxes.node].child[lane], 1
        if purpose != PEEK:
            place, enough = rectangle_of(boxes, lane), _FEW if child < 0 else 1
            count = list_samples(canvas, place, boxes.nearest[lane], samples, enough)
        if count and child >= 0:
            top += 1
            _open(canvas, outlook, solid.nodes[child], stack[top])
            stack[top].node = child
        elif count:
            leaf = leaf_at(solid, ~child, new_leaf())
            make_wedges(outlook, leaf, wedges)
            if purpose == PEEK:
                if in_view(canvas, outlook, leaf, wedges, new_rectangles()[0]):
                    return True
            elif count < _FEW:
                paint_samples(canvas, wedges, samples, count, purpose == OUTLINE)
            else:
                paint_tiles(canvas, outlook, leaf, wedges, purpose == OUTLINE)
    return False


@inline
def _nearest(boxes: Rectangles) -> int:
    """A figure is walked from front to back, so that its front settles what is behind."""
    distances = choose(boxes.lanes, boxes.nearest, FAR)
    return lowest_bit(distances <= least_lane(distances))


@inline
def _open(canvas: Canvas, outlook: Outlook, node: Node, found: Rectangles) -> None:
    low = node.bounds[0], node.bounds[1], node.bounds[2]
    half = scaled(minus((node.bounds[3], node.bounds[4], node.bounds[5]), low), 0.5)
    centre, (ahead, left, up) = (
        turned(outlook.sighted, minus(plus(low, half), outlook.eye)),
        outlook.sighted,
    )
    slack = outlook.slack
    reach = _along(half, ahead) + slack, _along(half, left) + slack, _along(half, up) + slack
    project(canvas, minus(centre, reach), plus(centre, reach), found)


@inline
def _along(half: Vec8, way: Vec8) -> Float8:
    reach: Float8 = dot(half, (abs(way[0]), abs(way[1]), abs(way[2])))
    return reach

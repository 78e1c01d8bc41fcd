"""Places a target's samples, and paints over them what is in the way.

Samples are placed only once something is found in the way, and painting stops once none is left.
"""

import math

from geom.core.tolerances import LIFT
from geom.jit.decorators import inline, step
from geom.jit.lanes import LANES, count_bits, splat
from geom.rays.bodies import Body
from geom.rays.shapes import Solid
from geom.rays.solids import solids_met, sweep
from geom.rays.world import (
    path_of,
)
from geom.sight.canvas import FAR, WHOLE, Canvas, spread_samples
from geom.sight.cut_off import drop_cut_off
from geom.sight.in_the_way import Look, bodies_near, body_at, is_foremost, is_jostled
from geom.sight.painting import outline_body, paint_body, place_body
from geom.sight.painting_plates import paint_plates
from geom.sight.painting_solids import COVER, OUTLINE, PEEK, scout_solid, walk_solid
from geom.sight.pattern import SIDES
from geom.sight.windows import new_rectangles

_FEWEST_SAMPLES = 1400  # Right to 0.01, with room to spare.

_SAMPLES_AN_INCH = 400  # A strip 0.05 wide right across the target then expects twenty.


@inline
def share_covered(canvas: Canvas) -> float:
    return 1 - canvas.seen_count / canvas.total if canvas.total > 0 else 0.0


@inline
def _is_done(look: Look, canvas: Canvas) -> bool:
    return canvas.total >= 0 and canvas.seen_count == 0 and not look.wants_evidence


@step
def paint_terrain(look: Look, canvas: Canvas, foremost: bool) -> None:
    """Every solid's large faces go on first, since they may leave no need for the detail."""
    world, target = look.world, look.bodies[look.target_row]
    shaft = sweep(world.solids, canvas.eye, canvas.aim, canvas.girth)
    has_detail = False
    for is_scouting in (True, False):
        if not (is_scouting or has_detail):
            return
        for index in solids_met(world.solids, shaft):
            solid = world.solids.solid[index]
            if _is_done(look, canvas):
                return
            if not world.blocks[index] or is_foremost(look, index) != foremost:
                continue
            if look.wants_evidence or not solid.is_detailed:
                if is_scouting:
                    _paint(look, canvas, solid, target, False, index)
            elif not is_scouting:
                walk_solid(canvas, solid, COVER)
            elif canvas.total >= 0 or walk_solid(canvas, solid, PEEK):
                has_detail = True
                place_samples(look, canvas)
                if world.solids.plates[index][0].group_count:
                    paint_plates(canvas, solid, world.solids.plates[index][0])
                else:
                    scout_solid(canvas, solid)


@step
def paint_bodies(look: Look, canvas: Canvas) -> None:
    world, reach = look.world, look.bodies[look.target_row].reach
    for index in bodies_near(look, path_of(canvas.eye, canvas.aim, reach)):
        if _is_done(look, canvas):
            return
        body = body_at(look, index)
        _paint(look, canvas, body.figure, body, not body.has_figure, world.first_body + index)


@step
def _paint(
    look: Look, canvas: Canvas, solid: Solid, body: Body, is_plain: bool, thing: int
) -> None:
    """Paint the body if it is plain, and otherwise the solid."""
    place, canvas.unsettled = new_rectangles()[0], WHOLE
    if is_plain and not place_body(canvas, body, place):
        return
    if canvas.total < 0 and not is_plain and not walk_solid(canvas, solid, PEEK):
        return
    place_samples(look, canvas)
    blocks = canvas.block_count
    if look.wants_evidence:
        for block in range(blocks):
            canvas.spare[block], canvas.seen[block] = canvas.seen[block], canvas.outline[block]
        canvas.seen_count = canvas.total
    if is_plain:
        paint_body(canvas, body, place)
    else:
        walk_solid(canvas, solid, COVER)
    if look.wants_evidence:
        look.alone[thing], canvas.seen_count = share_covered(canvas), 0
        for block in range(blocks):
            canvas.seen[block] &= canvas.spare[block]
            canvas.seen_count += count_bits(canvas.seen[block])


@step
def place_samples(look: Look, canvas: Canvas) -> None:
    """If they are not yet placed, use the coarsest pattern that puts enough on the target."""
    target = look.bodies[look.target_row]
    wanted = max(_FEWEST_SAMPLES, _SAMPLES_AN_INCH * max(2 * target.reach, target.top))
    for fineness in range(target.has_figure, len(SIDES) if canvas.total < 0 else 0):
        spread_samples(canvas, look.patterns[fineness])
        if target.has_figure:
            _outline_figure(look, canvas, target)
        else:
            outline_body(canvas, target)
        if target.is_crowded:
            drop_cut_off(look.world, canvas, target)
        canvas.total = 0
        for block in range(canvas.block_count):
            canvas.seen[block] = canvas.outline[block]
            canvas.total += count_bits(canvas.outline[block])
        canvas.seen_count = canvas.total
        if canvas.total >= wanted:
            return


@inline
def _outline_figure(look: Look, canvas: Canvas, target: Body) -> None:
    """If nothing reaches into the space round a figure, whatever hides its far side along a sample
    hides its near side too. So the first triangle found will do, unless it is down by the floor."""
    floor = target.at[2] + 2 * LIFT - canvas.eye[2]
    is_alone = floor < 0 and not (target.is_crowded or look.wants_points or is_jostled(look))
    canvas.any_depth_above = floor if is_alone else math.inf
    for tile in range(canvas.block_count * LANES):
        canvas.depth[tile] = splat(FAR)
    walk_solid(canvas, target.figure, OUTLINE)
    for tile in range(canvas.block_count * LANES):
        canvas.outline[tile // LANES] |= (canvas.depth[tile] < FAR) << LANES * (tile % LANES)
        canvas.depth[tile] = canvas.depth[tile] + LIFT  # Its sole is behind the floor, not on it.

"""The share of a target's outline that is hidden from an eye, and whether any part is seen.

Samples are placed only once something is found in the way, and painting stops once none is left.
Blockers are painted in three ranks, so that one pass gives the share that the first rank hides,
the share that all terrain hides, and the share that everything hides.
"""

import math
from typing import Annotated

from geom.core.tolerances import CONTACT, LIFT, LIMIT
from geom.jit.decorators import inline, kernel, step
from geom.jit.lanes import LANES, count_bits, lowest_bit, splat
from geom.jit.loops import DONE, State, loop
from geom.jit.structs import Byte, Pointer, Records, Struct, records
from geom.measure.gaps import Indices
from geom.rays.bodies import NOBODY, Body, body_crossing
from geom.rays.cuts import reaches_into
from geom.rays.shapes import Floats, Solid
from geom.rays.solids import solids_met, sweep
from geom.rays.triangles import MISS
from geom.rays.vectors import Vec, norm
from geom.rays.world import (
    FOREMOST,
    Corridor,
    World,
    body_blocks,
    is_on_path,
    next_body,
    path_of,
    solids_block,
)
from geom.sight.canvas import FAR, WHOLE, Canvas, frame, point_along, spread_samples
from geom.sight.cut_off import drop_cut_off
from geom.sight.five_point import head_height
from geom.sight.painting import outline_body, paint_body, place_body
from geom.sight.painting_plates import paint_plates
from geom.sight.painting_solids import COVER, OUTLINE, PEEK, scout_solid, walk_solid
from geom.sight.pattern import SIDES, Pattern
from geom.sight.screening import EVERY_PATCH, patches_behind, screen_before
from geom.sight.windows import new_rectangles

BY_FOREMOST, BY_TERRAIN, BY_ALL, SEEN = range(4)

_FEWEST_SAMPLES = 1400  # Right to 0.01, with room to spare.
_SAMPLES_AN_INCH = 400  # A strip 0.05 wide right across the target then expects twenty.
_STRIP, _FEWEST_ON_STRIP = 0.05, 6
_ZOOM, _MOST_ZOOMS = 4, 4


class Look(Struct):
    """One source looking at one target. The kernel sets the last four fields for each pair."""

    world: World
    bodies: Pointer[Body]
    patterns: Pointer[Pattern]
    touched_first: Byte
    """Whether the first rank is the solids that the target touches, instead of the FOREMOST."""
    has_overlooks: Byte
    overlooks: Pointer[Byte]
    """(bodies, world's bodies): whether each source or target ignores each blocker."""
    screens: Pointer[Body]
    """Extra bodies, each of which blocks only for some pairs."""
    screen_count: int
    drawn: Pointer[Byte]
    """(pairs, screens): whether each screen blocks for each pair."""
    wants_evidence: Byte
    alone: Pointer[float]
    """As evidence, the share that each thing, then each screen, would hide by itself."""
    points: Annotated[Pointer[Vec], 3]
    """As evidence, the rightmost, the most central and the leftmost points that are seen."""
    eye: Vec
    pair: int
    source_row: int
    target_row: int


@kernel
def measure_hidden(
    looks: Records, canvases: Records, pairs: Indices, first: int, last: int, found: Floats
) -> None:
    """For some of (n, 2) pairs, fill rows of (n, 4): BY_FOREMOST, BY_TERRAIN, BY_ALL and SEEN."""
    look: Look = records(looks)[0]
    canvas: Canvas = records(canvases)[0]
    for i in range(first, last):
        look.pair, look.source_row, look.target_row = i, pairs[i, 0], pairs[i, 1]
        source, target = look.bodies[look.source_row], look.bodies[look.target_row]
        frame(canvas, eye_of(look.world, source), target)
        look.eye = canvas.eye
        found[i, BY_FOREMOST] = found[i, BY_TERRAIN] = found[i, BY_ALL] = 0.0
        found[i, SEEN] = 1.0
        if source.seat == target.seat != NOBODY:
            continue
        if target.reach == 0:
            _look_at_spot(look, canvas, found[i])
            continue
        hiding = _rank_that_hides(look, canvas)
        for rank in range(min(hiding, BY_ALL)):
            _paint_terrain(look, canvas, rank == 0)
            found[i, rank] = _share(canvas)
        if hiding < BY_ALL:
            for rank in range(hiding, SEEN):
                found[i, rank] = 1.0
            found[i, SEEN] = 0.0
            continue
        _paint_bodies(look, canvas)
        found[i, BY_ALL] = _share(canvas)
        if look.wants_evidence:
            _place_samples(look, canvas)
        if canvas.total == 0:  # It has no outline, as a flat figure seen edge on has none.
            _look_at_spot(look, canvas, found[i])
        elif canvas.total > 0 and not (_find_seen(look, canvas) or _search_ends(look, canvas)):
            found[i, BY_ALL], found[i, SEEN] = 1.0, 0.0


@step
def _rank_that_hides(look: Look, canvas: Canvas) -> int:
    """BY_FOREMOST or BY_TERRAIN, if boxes and plates prove that those hide it all; else BY_ALL."""
    world, screen = look.world, screen_before(canvas, look.bodies[look.target_row])
    if look.wants_evidence or not screen.rise:
        return BY_ALL
    by_foremost = by_terrain = 0
    shaft = sweep(world.solids, canvas.eye, screen.centre, screen.radius)
    for index in solids_met(world.solids, shaft):
        solid, plates = world.solids.solid[index], world.solids.plates[index][0]
        if world.blocks[index] and (solid.is_box or plates.group_count):
            patches = patches_behind(solid, plates, canvas.eye, screen)
            by_terrain |= patches
            by_foremost |= patches if patches and _is_foremost(look, index) else 0
            if by_foremost == EVERY_PATCH:
                return BY_FOREMOST
    return BY_TERRAIN if by_terrain == EVERY_PATCH else BY_ALL


@inline
def _look_at_spot(look: Look, canvas: Canvas, found: Floats) -> None:
    point = eye_of(look.world, look.bodies[look.target_row])
    if _is_clear(look, canvas.eye, point):
        look.points[0] = look.points[1] = look.points[2] = point
    else:
        found[BY_ALL], found[SEEN] = 1.0, 0.0


@inline
def eye_of(world: World, body: Body) -> Vec:
    x, y, z = body.at
    return x, y, min(z + max(body.eye, LIFT), head_height(world, body))


@inline
def _share(canvas: Canvas) -> float:
    return 1 - canvas.seen_count / canvas.total if canvas.total > 0 else 0.0


@inline
def _is_done(look: Look, canvas: Canvas) -> bool:
    return canvas.total >= 0 and canvas.seen_count == 0 and not look.wants_evidence


@step
def _paint_terrain(look: Look, canvas: Canvas, foremost: bool) -> None:
    """Every solid's large faces go on first, since they may leave no need for the detail."""
    world, target = look.world, look.bodies[look.target_row]
    shaft = sweep(world.solids, canvas.eye, canvas.aim, canvas.girth)
    for is_scouting in (True, False):
        for index in solids_met(world.solids, shaft):
            solid = world.solids.solid[index]
            if _is_done(look, canvas):
                return
            if not world.blocks[index] or _is_foremost(look, index) != foremost:
                continue
            if look.wants_evidence or not solid.is_detailed:
                if is_scouting:
                    _paint(look, canvas, solid, target, False, index)
            elif not is_scouting:
                if canvas.total >= 0:
                    walk_solid(canvas, solid, COVER)
            elif canvas.total >= 0 or walk_solid(canvas, solid, PEEK):
                _place_samples(look, canvas)
                if world.solids.plates[index][0].group_count:
                    paint_plates(canvas, solid, world.solids.plates[index][0])
                else:
                    scout_solid(canvas, solid)


@step
def _is_foremost(look: Look, index: int) -> bool:
    if look.touched_first:
        return _touches(look.world.solids.solid[index], look.bodies[look.target_row])
    return look.world.blocks[index] == FOREMOST


@inline
def _touches(solid: Solid, body: Body) -> bool:
    near, z = CONTACT + LIMIT, body.at[2]
    return reaches_into(solid, body, near, z - near, z + body.height + near)


@step
def _paint_bodies(look: Look, canvas: Canvas) -> None:
    world, reach = look.world, look.bodies[look.target_row].reach
    for index in _bodies_near(look, path_of(canvas.eye, canvas.aim, reach)):
        if _is_done(look, canvas):
            return
        body = _body(look, index)
        _paint(look, canvas, body.figure, body, not body.has_figure, world.first_body + index)


@inline
def _body(look: Look, index: int) -> Body:
    """The world's bodies, and then the screens."""
    count = look.world.thing_count - look.world.first_body
    return look.world.bodies[index] if index < count else look.screens[index - count]


@step
def _counts(look: Look, index: int) -> bool:
    count = look.world.thing_count - look.world.first_body
    for row in (look.source_row, look.target_row):
        if look.has_overlooks and look.overlooks[row * count + index]:
            return False
    return body_blocks(
        look.world, index, look.bodies[look.source_row].seat, look.bodies[look.target_row].seat
    )


@inline
def _next_body_near(
    look: Look, path: Corridor, stack: Pointer[int], state: State
) -> tuple[int, State]:
    """The state's last number counts the screens, once the world's bodies are done."""
    count = look.world.thing_count - look.world.first_body
    while not state[2]:
        index, state = next_body(look.world, path, stack, state)
        if index == DONE:
            state = 0, 0, 1
        elif _counts(look, index):
            return index, state
    for screen in range(state[2] - 1, look.screen_count):
        if look.drawn[look.pair * look.screen_count + screen] and is_on_path(
            look.screens[screen], path
        ):
            return count + screen, (0, 0, screen + 2)
    return DONE, state


_bodies_near = loop(_next_body_near)
"""The index of each body or screen that may be on a path, and blocks for this pair."""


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
    _place_samples(look, canvas)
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
        look.alone[thing], canvas.seen_count = _share(canvas), 0
        for block in range(blocks):
            canvas.seen[block] &= canvas.spare[block]
            canvas.seen_count += count_bits(canvas.seen[block])


@step
def _place_samples(look: Look, canvas: Canvas) -> None:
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
    is_alone = floor < 0 and not (target.is_crowded or look.wants_evidence or _is_jostled(look))
    canvas.any_depth_above = floor if is_alone else math.inf
    for tile in range(canvas.block_count * LANES):
        canvas.depth[tile] = splat(FAR)
    walk_solid(canvas, target.figure, OUTLINE)
    for tile in range(canvas.block_count * LANES):
        canvas.outline[tile // LANES] |= (canvas.depth[tile] < FAR) << LANES * (tile % LANES)
        canvas.depth[tile] = canvas.depth[tile] + LIFT  # Its sole is behind the floor, not on it.


@inline
def _is_jostled(look: Look) -> bool:
    target = look.bodies[look.target_row]
    for _ in _bodies_near(look, path_of(target.at, target.at, target.reach + 2 * LIFT)):
        return True
    return False


@step
def _find_seen(look: Look, canvas: Canvas) -> bool:
    """Whether the line to any sample that is still seen is clear by the exact test."""
    best, (x, y) = (math.inf, math.inf, math.inf), canvas.ahead
    for block in range(canvas.block_count):
        seen = canvas.seen[block]
        while seen:
            bit = lowest_bit(seen)
            seen &= seen - 1
            tile, lane = block * LANES + bit // LANES, bit % LANES
            point = point_along(canvas, tile, lane, float(canvas.depth[tile][lane]))
            left = (point[1] - canvas.aim[1]) * x - (point[0] - canvas.aim[0]) * y
            off_level = abs(point[2] - canvas.aim[2])
            scores = left + off_level / 8, norm(left, off_level), off_level / 8 - left
            if (scores[0] < best[0] or scores[1] < best[1] or scores[2] < best[2]) and _is_clear(
                look, canvas.eye, point
            ):
                if not look.wants_evidence:
                    return True
                for k in range(3):
                    if scores[k] < best[k]:
                        look.points[k] = point
                best = min(scores[0], best[0]), min(scores[1], best[1]), min(scores[2], best[2])
    return best[0] < math.inf


@step
def _search_ends(look: Look, canvas: Canvas) -> bool:
    """Zoom in on the target's top and foot, where a visible strip could fall between samples."""
    (low, whole), total = canvas.rises, canvas.total
    for edge, is_top in ((low, False), (low + whole, True)):
        strip, span = _STRIP * max(1 - edge * edge, 0.0) ** 1.5 / canvas.near, whole
        for _ in range(_MOST_ZOOMS):
            if total * strip >= _FEWEST_ON_STRIP * span:
                break
            span /= _ZOOM
            canvas.rises = (edge - span * is_top, span)
            _paint_afresh(look, canvas)
            if _find_seen(look, canvas):
                return True
    return False


@inline
def _paint_afresh(look: Look, canvas: Canvas) -> None:
    """Paint everything again in a new window, leaving each blocker's recorded share as it was."""
    wants_evidence, look.wants_evidence, canvas.total = look.wants_evidence, 0, -1
    _place_samples(look, canvas)
    for rank in range(2):
        _paint_terrain(look, canvas, rank == 0)
    _paint_bodies(look, canvas)
    look.wants_evidence = wants_evidence


@step
def _is_clear(look: Look, eye: Vec, point: Vec) -> bool:
    if solids_block(look.world, eye, point, NOBODY):
        return False
    for index in _bodies_near(look, path_of(eye, point, 0.0)):
        if body_crossing(_body(look, index), eye, point) != MISS:
            return False
    return True

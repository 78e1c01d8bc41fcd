"""The share of a target's outline that is hidden from an eye, and whether any part is seen.

Blockers are painted in three ranks, so that one pass gives the share that the first rank hides,
the share that all terrain hides, and the share that everything hides.
"""

import math

from geom.core.tolerances import LIFT
from geom.jit.decorators import inline, kernel, step
from geom.jit.lanes import LANES, lowest_bit
from geom.jit.structs import Records, records
from geom.measure.gaps import Indices
from geom.rays.bodies import NOBODY, Body
from geom.rays.shapes import Floats, any_blocker
from geom.rays.solids import solids_met, sweep
from geom.rays.vectors import Vec, norm
from geom.rays.world import (
    World,
)
from geom.sight.canvas import Canvas, frame, point_along
from geom.sight.covering import paint_bodies, paint_terrain, place_samples, share_covered
from geom.sight.five_point import head_height
from geom.sight.in_the_way import Look, is_clear, is_foremost
from geom.sight.screening import EVERY_PATCH, patches_behind, patches_behind_bodies, screen_before

BY_FOREMOST, BY_TERRAIN, BY_ALL, SEEN = range(4)
_ALL_TOGETHER = -1

_STRIP, _FEWEST_ON_STRIP = 0.05, 6
_ZOOM, _MOST_ZOOMS = 4, 4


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
        if look.wants_points:
            look.points[4 * i] = canvas.eye
        found[i, BY_FOREMOST] = found[i, BY_TERRAIN] = found[i, BY_ALL] = 0.0
        found[i, SEEN] = 1.0
        if source.seat == target.seat != NOBODY:
            continue
        if target.reach == 0:
            _look_at_spot(look, canvas, found[i])
            continue
        hiding, has_foremost = _rank_that_hides(look, canvas)
        if hiding == _ALL_TOGETHER:
            found[i, BY_FOREMOST] = found[i, BY_TERRAIN] = math.nan
            found[i, BY_ALL], found[i, SEEN] = 1.0, 0.0
            continue
        bodies_first = look.is_hasty and look.touched_first and not has_foremost
        if bodies_first:  # They are cheap, and leave fewer samples for the terrain.
            paint_bodies(look, canvas)
        for rank in range(0 if has_foremost else 1, hiding):
            paint_terrain(look, canvas, rank == BY_FOREMOST)
            found[i, rank] = math.nan if bodies_first else share_covered(canvas)
        if hiding < BY_ALL and canvas.total:
            for rank in range(hiding, SEEN):
                found[i, rank] = 1.0
            found[i, SEEN] = 0.0
            continue
        if not bodies_first:
            paint_bodies(look, canvas)
        found[i, BY_ALL] = share_covered(canvas)
        if look.wants_points:
            place_samples(look, canvas)
        if canvas.total == 0:  # It has no outline, as a flat figure seen edge on has none.
            _look_at_spot(look, canvas, found[i])
            found[i, BY_FOREMOST], found[i, BY_TERRAIN] = _terrain_on_axis(look, canvas)
        elif canvas.total > 0 and not (_find_seen(look, canvas) or _search_ends(look, canvas)):
            found[i, BY_ALL], found[i, SEEN] = 1.0, 0.0


@step
def _rank_that_hides(look: Look, canvas: Canvas) -> tuple[int, bool]:
    """BY_FOREMOST or BY_TERRAIN, if boxes and plates prove that those hide it all, and otherwise
    BY_ALL. In haste, _ALL_TOGETHER if they and the bodies do. Also, whether any solid of the first
    rank is near the way."""
    world, screen = look.world, screen_before(canvas, look.bodies[look.target_row])
    by_foremost, by_terrain, has_foremost = 0, 0, False
    by_bodies = patches_behind_bodies(look, canvas, screen) if look.is_hasty and screen.rise else 0
    if by_bodies == EVERY_PATCH:
        return _ALL_TOGETHER, False
    for index in solids_met(
        world.solids, sweep(world.solids, canvas.eye, canvas.aim, canvas.girth)
    ):
        if not world.blocks[index]:
            continue
        is_first = is_foremost(look, index)
        has_foremost |= is_first
        if screen.rise and not look.wants_evidence and (is_first or by_terrain != EVERY_PATCH):
            solid, plates = world.solids.solid[index], world.solids.plates[index][0]
            patches = patches_behind(solid, plates, canvas.eye, screen)
            by_foremost, by_terrain = by_foremost | patches * is_first, by_terrain | patches
            if by_foremost == EVERY_PATCH:
                return BY_FOREMOST, True
            if look.is_hasty and by_terrain | by_bodies == EVERY_PATCH:
                return _ALL_TOGETHER, False
    return BY_TERRAIN if by_terrain == EVERY_PATCH else BY_ALL, has_foremost


@inline
def _terrain_on_axis(look: Look, canvas: Canvas) -> tuple[bool, bool]:
    """Whether the first rank blocks the line to the target's eye, and whether any terrain does."""
    world, point = look.world, eye_of(look.world, look.bodies[look.target_row])
    by_foremost = by_terrain = False
    for index in range(world.first_volume):
        if (
            world.blocks[index]
            and any_blocker(world.solids.solid[index], canvas.eye, point)[0] >= 0
        ):
            by_foremost, by_terrain = by_foremost or is_foremost(look, index), True
    return by_foremost, by_terrain


@inline
def _look_at_spot(look: Look, canvas: Canvas, found: Floats) -> None:
    point = eye_of(look.world, look.bodies[look.target_row])
    if is_clear(look, canvas.eye, point):
        for k in range(1, 4 * look.wants_points):
            look.points[4 * look.pair + k] = point
    else:
        found[BY_ALL], found[SEEN] = 1.0, 0.0


@inline
def eye_of(world: World, body: Body) -> Vec:
    x, y, z = body.at
    return x, y, min(z + max(body.eye, LIFT), head_height(world, body))


@step
def _find_seen(look: Look, canvas: Canvas) -> bool:
    """Whether the line to any sample that is still seen is clear by the exact test. Nearly all
    are, so if points are wanted, only the three that are chosen are tested at first."""
    if look.wants_points and _choose_seen(look, canvas, False):
        chosen, clear = range(4 * look.pair + 1, 4 * look.pair + 4), 0
        for row in chosen:
            clear += is_clear(look, canvas.eye, look.points[row])
        if clear == 3:
            return True
        for row in chosen:
            look.points[row] = math.nan, math.nan, math.nan
    return _choose_seen(look, canvas, True)


@step
def _choose_seen(look: Look, canvas: Canvas, tests_each: bool) -> bool:
    """Whether any is seen. If points are wanted, keep the best for each."""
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
            is_better = scores[0] < best[0] or scores[1] < best[1] or scores[2] < best[2]
            if is_better and (not tests_each or is_clear(look, canvas.eye, point)):
                if not look.wants_points:
                    return True
                for k in range(3):
                    if scores[k] < best[k]:
                        look.points[4 * look.pair + 1 + k] = point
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
    place_samples(look, canvas)
    for rank in range(2):
        paint_terrain(look, canvas, rank == 0)
    paint_bodies(look, canvas)
    look.wants_evidence = wants_evidence
